//! Running the lint checks on entries. A warning never stops a publish.

mod project;
mod walk;

use crate::Result;
use crate::harness::Harnesses;
use crate::library::{Applied, Change, Library};
use crate::model::Owner;

pub use crate::advice::{Check, Subject, Warning};
pub use crate::kinds::lint;
pub(crate) use project::{lint_in_project, record_citations, review};
pub use walk::Linted;
pub(crate) use walk::{lint_library, lint_source};

/// The same as [`Library::apply`], which gives each publish lint's warnings itself.
pub async fn apply_with_warnings(
    library: &dyn Library,
    _harnesses: &Harnesses,
    owner: Owner,
    changes: Vec<Change>,
    _now: i64,
) -> Result<Applied> {
    library.apply(owner, changes).await
}
