//! The words of the manual, as types.

mod assignment;
mod digest;
mod entry;
mod name;
mod path;

pub use assignment::{Assignment, Reach, Row, Surface, Target, Terms};
pub use digest::{Digest, Fingerprint};
pub use entry::{
    Citation, Content, DescribedBy, Entry, EntryId, EntryKey, File, FileRef, Kind, Owner, Selector, Source, State,
    Version,
};
pub use name::Name;
pub use path::RelPath;
