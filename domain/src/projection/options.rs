//! The project's settings that affect its projection.

use crate::document;
use crate::harness::RepoFacts;
use crate::model::Name;

/// What a project asks for besides its entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProjectionOptions {
    pub(crate) document: Ownership,
    /// The harnesses whose skills the generated document lists.
    pub(crate) skill_index: Vec<Name>,
    /// Whether the generated document points agents to Flicker's own skill.
    pub(crate) guide: bool,
    /// Whether the harnesses get a start-up hook that runs Flicker.
    pub(crate) hook: bool,
}

/// Whether AGENTS.md exists, and whether Flicker or a person wrote it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ownership {
    #[default]
    Absent,
    Ours,
    HandWritten,
}

impl Ownership {
    /// Judges AGENTS.md by its marker alone.
    pub(crate) fn of(facts: &RepoFacts) -> Self {
        match facts.files.get(&document::path()) {
            None => Self::Absent,
            Some(file) if file.text.as_deref().is_some_and(document::is_generated) => Self::Ours,
            Some(_) => Self::HandWritten,
        }
    }
}
