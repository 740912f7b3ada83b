//! The writes that a library takes.

use super::{FolderRecord, MandateChange, NoteKind, SetProject};
use crate::model::{
    Citation, Date, DescribedBy, EntryKey, File, Name, Reach, Selector, Source, Target, Terms,
};
use crate::requires::Profile;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Creates the project, unless it exists.
    AddProject(Name),
    Publish(Publish),
    Amend(Amend),
    Deprecate(Selector),
    Delete(Selector),
    Assign(Assign),
    Unassign(Unassign),
    /// Puts these rules of a scope in this order. They swap positions among themselves, and other
    /// rules do not move.
    Arrange {
        reach: Reach,
        rules: Vec<Name>,
    },
    AddNote(NewNote),
    SetProject(SetProject),
    /// The old name goes on leading to the project.
    RenameProject {
        old: Name,
        new: Name,
    },
    /// Without `force`, it is refused if anything would go with the project.
    DeleteProject {
        name: Name,
        force: bool,
    },
    /// Like [`Self::Arrange`], for the rules of a group.
    ArrangeGroup {
        group: Name,
        rules: Vec<Name>,
    },
    Mandate(MandateChange),
    RecordFolder(FolderRecord),
}

/// New content for an entry, which is created if need be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publish {
    pub key: EntryKey,
    pub files: Vec<File>,
    pub note: String,
    pub described_by: DescribedBy,
    pub source: Option<Source>,
    pub citations: Vec<Citation>,
    pub pack: Option<Name>,
    /// Takes the entry out of its pack, unless `pack` names one.
    pub no_pack: bool,
    pub project_only: Option<bool>,
    pub draft: bool,
    /// Lets an org's MCP spec or hook hold what looks like a credential.
    pub allow_literal: bool,
    /// See [`Content::abuts_next`](Content::abuts_next).
    pub abuts_next: bool,
    /// The latest version that the author saw, 0 for none. If there is a newer one, the write is
    /// refused.
    pub base: Option<u32>,
}

/// Makes an entry live, optionally with a version made from one that it has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Amend {
    pub entry: Selector,
    pub from_version: Option<u32>,
    pub description: Option<String>,
    pub described_by: DescribedBy,
    pub project_only: Option<bool>,
    pub pack: Option<Name>,
    pub no_pack: bool,
    pub note: String,
    /// Leaves a draft or a deprecated entry so. It has no form on the wire, so only
    /// [`super::Service::roll_back`] sets it.
    pub(crate) keeps_state: bool,
}

/// What is assigned or unassigned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Entry(Selector),
    /// The pack's entries, or those of them that a profile can use.
    Pack(Name, Option<Profile>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assign {
    pub subject: Subject,
    pub reach: Reach,
    pub target: Target,
    /// `None` keeps the terms of an assignment that exists.
    pub terms: Option<Terms>,
    /// The rule to go in front of.
    pub before: Option<Name>,
    /// The group to assign to. It takes the place of `reach`.
    pub group: Option<Name>,
    /// Whether to follow the pack, so that entries which join it apply and those which leave stop.
    pub live: bool,
    /// The day from which an enforced assignment binds locked projects, in place of two weeks from
    /// now.
    pub by: Option<Date>,
}

/// An [`Assign`] that has no subject yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewAssignment {
    pub reach: Reach,
    pub target: Target,
    pub terms: Option<Terms>,
    pub before: Option<Name>,
    pub group: Option<Name>,
    pub by: Option<Date>,
}

/// Removes the subject's assignments from a scope: all of them, or those with the harness or
/// surface that `target` names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unassign {
    pub subject: Subject,
    pub reach: Reach,
    pub target: Target,
    /// Whether only the assignment with exactly this `target` is removed. Otherwise, a part that
    /// `target` leaves out matches any value.
    pub exact: bool,
    /// The group to unassign from. It takes the place of `reach`.
    pub group: Option<Name>,
    /// Whether to remove only the live pack, and leave the assignments that name its entries.
    pub live: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewNote {
    pub entry: Selector,
    pub kind: NoteKind,
    pub body: String,
}

impl Change {
    /// Whether a library of the first release can make it.
    #[doc(hidden)]
    pub fn is_released(&self) -> bool {
        match self {
            Self::Assign(assign) => assign.group.is_none() && !assign.live && assign.by.is_none(),
            Self::Unassign(unassign) => unassign.group.is_none() && !unassign.live,
            Self::AddProject(_)
            | Self::Publish(_)
            | Self::Amend(_)
            | Self::Deprecate(_)
            | Self::Delete(_)
            | Self::Arrange { .. }
            | Self::AddNote(_) => true,
            _ => false,
        }
    }
}

impl Publish {
    pub fn new(key: EntryKey, files: Vec<File>) -> Self {
        Self {
            key,
            files,
            note: String::new(),
            described_by: DescribedBy::Human,
            source: None,
            citations: Vec::new(),
            pack: None,
            no_pack: false,
            project_only: None,
            draft: false,
            allow_literal: false,
            abuts_next: false,
            base: None,
        }
    }

    /// An entry that is a single file of text.
    pub fn text(key: EntryKey, text: impl Into<bytes::Bytes>) -> Self {
        let file = File::main_of(key.entry_kind(), text);
        Self::new(key, vec![file])
    }

    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.bytes.len()).sum()
    }
}

impl Amend {
    pub fn new(entry: Selector) -> Self {
        let (described_by, note) = (DescribedBy::Human, String::new());
        Self {
            entry,
            from_version: None,
            description: None,
            described_by,
            project_only: None,
            pack: None,
            no_pack: false,
            note,
            keeps_state: false,
        }
    }
}

impl Assign {
    pub fn new(subject: impl Into<Subject>, reach: Reach) -> Self {
        Self {
            subject: subject.into(),
            reach,
            target: Target::default(),
            terms: None,
            before: None,
            group: None,
            live: false,
            by: None,
        }
    }
}

impl NewAssignment {
    pub fn new(reach: Reach) -> Self {
        Self {
            reach,
            target: Target::default(),
            terms: None,
            before: None,
            group: None,
            by: None,
        }
    }

    pub fn of(&self, subject: impl Into<Subject>) -> Assign {
        let Self {
            reach,
            target,
            terms,
            before,
            group,
            by,
        } = self.clone();
        Assign {
            subject: subject.into(),
            reach,
            target,
            terms,
            before,
            group,
            live: false,
            by,
        }
    }
}

impl Unassign {
    pub fn new(subject: impl Into<Subject>, reach: Reach) -> Self {
        Self {
            subject: subject.into(),
            reach,
            target: Target::default(),
            exact: false,
            group: None,
            live: false,
        }
    }
}

impl From<&EntryKey> for Subject {
    fn from(key: &EntryKey) -> Self {
        Self::Entry(key.into())
    }
}

impl From<Selector> for Subject {
    fn from(selector: Selector) -> Self {
        Self::Entry(selector)
    }
}
