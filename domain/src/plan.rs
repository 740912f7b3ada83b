//! What a sync would change, and what it refuses to.

pub use crate::ports::{Node, Seen};
pub use crate::projection::{Destination, Gap, GapKind, Loading, OutputGroup};
pub use crate::sync::{
    Cause, Conflict, Drift, EntryUpgrade, Layer, LockFinding, LockFindingKind, Plan, Step,
    UpgradeAction,
};

// Programs that were written against the first release use these names.
pub use self::{Destination as Spot, OutputGroup as Holder};
