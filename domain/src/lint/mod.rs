//! Running the lint checks on entries. A warning never stops a publish.

mod project;
mod walk;

pub use crate::advice::{Check, Subject, Warning};
pub use crate::kinds::lint;
pub(crate) use project::{lint_in_project, record_citations, review};
pub use walk::Linted;
pub(crate) use walk::{lint_library, lint_source};
