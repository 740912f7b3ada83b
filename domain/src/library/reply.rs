//! What a library is asked for, and what it answers.

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Role, Stage};
use crate::advice::Warning;
use crate::model::{
    AssignedVersion, Assignment, Entry, EntryId, Kind, KindSet, Lapse, Name, OrgAssignments, Owner,
    PersonalAssignments, Reach, State, Version,
};
use crate::{Error, NextStep, Remedy, Result, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub org: Name,
    pub library_id: String,
    /// A member's email, or a key's prefix.
    pub name: String,
    /// `None` for a key.
    pub role: Option<Role>,
    pub read_only: bool,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging {
    pub offset: u64,
    pub limit: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// How many there are on all pages.
    pub total: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryQuery {
    pub owner: Option<Owner>,
    pub kind: Option<Kind>,
    /// Only entries of these kinds. Unlike `kind`, it can name any.
    pub kinds: Option<KindSet>,
    pub state: Option<State>,
    pub pack: Option<Name>,
    /// Words that the name or the description must all hold, in any case.
    pub search: String,
    pub(crate) ranks_names: bool,
}

impl EntryQuery {
    /// Whether the entries whose name is the search come first. Only the pages ask for that.
    #[doc(hidden)]
    pub fn ranks_names(&self) -> bool {
        self.ranks_names
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssignmentQuery {
    pub owner: Option<Owner>,
    pub reach: Option<Reach>,
    /// The names of the entries. Empty is any.
    pub names: Vec<Name>,
    /// Only assignments of entries of these kinds.
    pub kinds: Option<KindSet>,
    pub(crate) entries: Option<EntryQuery>,
}

/// An entry with its latest version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub entry: Entry,
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    pub entry: Entry,
    /// Oldest first, and never empty.
    pub versions: Vec<Version>,
    pub assignments: Vec<Assignment>,
}

/// Identifies the state of a view. Equal revisions mean equal contents, and revisions have no
/// order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub String);

/// The assignments that a sync works from, at one revision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub library_id: String,
    pub revision: Revision,
    pub org: OrgAssignments,
    /// Present in the personal view alone.
    pub personal: Option<PersonalAssignments>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    pub effect: Effect,
    /// What happened or, when the effect is not [`Effect::Applied`], would have.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Effect {
    Applied,
    /// The changes were checked and logged but not made, because the key is in the shadow stage.
    Shadowed,
    /// The changes wait for a manager, as the proposal with this id.
    Proposed(u64),
}

impl Effect {
    pub fn proposal(self) -> Option<u64> {
        match self {
            Self::Proposed(id) => Some(id),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    pub action: Action,
    pub entry: Option<EntryId>,
    /// The entry's latest version afterwards.
    pub version: Option<u32>,
    /// False when things already were as asked.
    pub changed: bool,
    /// What a published entry adds to every request, as an estimate.
    pub tokens: Option<u64>,
    pub message: String,
    /// A warning that has a remedy ends with it, worded for the command line.
    pub warnings: Vec<String>,
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    AddProject,
    Publish,
    Deprecate,
    Delete,
    Assign,
    Unassign,
    Arrange,
    AddNote,
    Approve,
    Reject,
    /// One that a later release added.
    Other,
    Require,
    Revoke,
    SetProject,
    RenameProject,
    DeleteProject,
}

/// One line of the audit trail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: i64,
    pub actor: String,
    pub action: String,
    pub detail: String,
}

/// Text about an entry, for people. It is never projected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub entry: EntryId,
    pub kind: NoteKind,
    pub body: String,
    pub author: String,
    pub at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum NoteKind {
    Research,
    Runbook,
    AgentRun,
}

impl Paging {
    pub const MAX: u64 = 1_000;

    pub fn first(limit: u64) -> Self {
        Self { offset: 0, limit }
    }

    pub(super) fn bounded(self) -> Self {
        Self {
            offset: self.offset.min(i64::MAX as u64),
            limit: self.limit.clamp(1, Self::MAX),
        }
    }
}

impl<T> Page<T> {
    /// Reads every page.
    pub async fn all<F: Future<Output = Result<Self>>>(
        read: impl Fn(Paging) -> F,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        loop {
            let page = read(Paging {
                offset: items.len() as u64,
                limit: Paging::MAX,
            })
            .await?;
            let last = page.items.is_empty();
            items.extend(page.items);
            if last || items.len() as u64 >= page.total {
                return Ok(items);
            }
        }
    }
}

impl EntryQuery {
    pub fn owned_by(owner: Owner) -> Self {
        Self {
            owner: Some(owner),
            ..Self::default()
        }
    }
}

impl AssignmentQuery {
    /// An alias of [`Self::in_scope`], kept for compatibility.
    pub fn cell(owner: Owner, reach: Reach) -> Self {
        Self::in_scope(owner, reach)
    }

    /// Selects one owner's assignments that have exactly this reach.
    pub(crate) fn in_scope(owner: Owner, reach: Reach) -> Self {
        Self {
            owner: Some(owner),
            reach: Some(reach),
            ..Self::default()
        }
    }

    pub fn named(names: Vec<Name>) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    /// What the assignments' entries must match. Only [`super::Service::placements`] asks for it.
    #[doc(hidden)]
    pub fn entries(&self) -> Option<&EntryQuery> {
        self.entries.as_ref()
    }
}

impl History {
    pub fn latest(&self) -> &Version {
        self.versions.last().expect("an entry has a version")
    }

    pub fn version(&self, number: u32) -> Result<&Version> {
        self.versions
            .iter()
            .find(|version| version.number == number)
            .ok_or_else(|| no_version(&self.entry, number))
    }
}

pub(super) fn no_version(entry: &Entry, number: u32) -> Error {
    let key = &entry.id.key;
    Error::not_found(format!(
        "{key} has no version {number}; its latest is {}",
        entry.latest
    ))
    .remedy(
        NextStep::ShowHistory
            .on(key)
            .personal(entry.id.owner.is_personal()),
    )
}

impl Revision {
    pub fn new(org_stamp: i64, personal_stamp: Option<i64>) -> Self {
        Self(text::join(
            [org_stamp]
                .iter()
                .chain(&personal_stamp)
                .map(|stamp| format!("{stamp:x}")),
            ".",
        ))
    }
}

impl Snapshot {
    pub(crate) fn empty(library_id: String) -> Self {
        Self::new(
            library_id,
            Revision::default(),
            Owner::Org,
            Vec::new(),
            Vec::new(),
        )
    }

    /// The org's view drops any assignment that is not wholly the org's.
    pub fn new(
        library_id: String,
        revision: Revision,
        view: Owner,
        assignments: Vec<AssignedVersion>,
        lapses: Vec<Lapse>,
    ) -> Self {
        let (org, personal) = OrgAssignments::split(assignments);
        Self {
            library_id,
            revision,
            org,
            personal: (view == Owner::Personal).then_some(PersonalAssignments {
                rows: personal,
                lapses,
            }),
        }
    }

    /// Returns the org's assignments and then the person's, each with its entry and version.
    pub fn rows(&self) -> impl Iterator<Item = &AssignedVersion> + Clone {
        self.org
            .rows()
            .iter()
            .chain(self.personal.iter().flat_map(|personal| &personal.rows))
    }

    pub(crate) fn has_personal(&self) -> bool {
        self.personal
            .as_ref()
            .is_some_and(|personal| !personal.rows.is_empty())
    }
}

impl Outcome {
    pub fn new(action: Action, changed: bool, message: String) -> Self {
        Self {
            action,
            entry: None,
            version: None,
            changed,
            tokens: None,
            message,
            warnings: Vec::new(),
            remedies: Vec::new(),
        }
    }

    /// The warnings without their remedies, for a user interface that words those itself.
    #[doc(hidden)]
    pub fn plain_warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(|warning| {
            let mut stripped = self
                .remedies
                .iter()
                .filter_map(|remedy| warning.strip_suffix(&format!("; {remedy}")));
            stripped.next().unwrap_or(warning)
        })
    }

    pub(super) fn warn(&mut self, problem: String, remedy: Remedy) {
        self.warnings.push(format!("{problem}; {remedy}"));
        self.remedies.push(remedy);
    }

    pub(super) fn about(self, entry: &Entry) -> Self {
        Self {
            entry: Some(entry.id.clone()),
            version: Some(entry.latest),
            ..self
        }
    }
}

impl Applied {
    /// Leaves out lint's warnings. It is for a caller that has linted the same files with a
    /// project's settings, which the library does not know.
    #[must_use]
    #[doc(hidden)]
    pub fn without_lint(mut self) -> Self {
        for outcome in &mut self.outcomes {
            outcome
                .warnings
                .retain(|line| !Warning::is_written_in(line));
        }
        self
    }
}

impl Identity {
    /// Whether its writes take effect, and are neither refused nor only proposed.
    pub(crate) fn writes_at_once(&self) -> bool {
        !self.read_only && self.stage == Stage::Autonomous
    }
}
