//! The core types: entries, versions, assignments, and their names, paths and digests.

mod assignment;
mod date;
mod digest;
mod entry;
mod key;
mod kind;
mod name;
mod path;

pub(crate) use assignment::repositioned;
pub use assignment::{
    AssignedVersion, Assignment, Lapse, OrgAssignments, PersonalAssignments, Reach, Surface,
    Target, Terms,
};
pub(crate) use date::DAY_SECONDS;
pub use date::Date;
pub use digest::{Digest, Fingerprint};
pub use entry::{
    Citation, Content, DescribedBy, Entry, File, FileRef, Owner, Source, State, Version,
};
pub use key::{EntryId, EntryKey, Selector};
pub(crate) use kind::KindIdentity;
pub use kind::{EntryKind, Kind, KindSet};
pub use name::Name;
pub use path::RelPath;
pub(crate) use path::normalized;

// Programs that were written against the first release use these names.
pub use self::{
    AssignedVersion as Row, OrgAssignments as OrgRows, PersonalAssignments as PersonalRows,
};
