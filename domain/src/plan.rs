//! What a sync would change, and what it refuses to.

pub use crate::ports::{Node, Seen};
pub use crate::projection::{Gap, GapKind, Holder, Spot};
pub use crate::sync::{Cause, Conflict, Drift, Layer, Plan, Step};
