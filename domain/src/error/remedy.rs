//! What to do about a problem, as data, so that each user interface can offer it in its own way.

use strum::{Display, EnumString};

/// A next step, in a sentence that reads `{lead}STEP{tail}`. The lead and the tail name no command,
/// flag or page.
///
/// Its `Display` is the sentence for a command line, which is what the released `hints` fields
/// hold.
///
/// ```
/// use flicker_domain::{Error, NextStep};
///
/// let error = Error::not_found("there is no such entry").remedy(NextStep::ListEntries.tail(" to see them"));
/// assert_eq!(error.remedies[0].step, NextStep::ListEntries);
/// assert_eq!(error.hints, ["run `flicker harness list --library` to see them"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    pub step: NextStep,
    /// What the step is taken on: an entry as `KIND/NAME`, a project, a harness or a proposal. It
    /// may be empty.
    pub subject: String,
    /// A second value, for the steps that say so.
    pub detail: String,
    /// Whether the step is on the person's own config.
    pub is_personal: bool,
    /// Whether the step is on the user's own folders, and not on a project.
    pub is_for_user_folders: bool,
    pub lead: String,
    pub tail: String,
}

/// Something that a person can do next: run a command, or repeat the request with other options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum NextStep {
    ListEntries,
    ListApplying,
    /// The subject is the entry. The detail is an org, if it is not the current one.
    ShowEntry,
    ShowHistory,
    ExplainEntry,
    StartSkill,
    /// The subject is the kind and the name, and the detail the file.
    PublishFile,
    /// Like [`Self::PublishFile`], without assigning the entry.
    PublishUnassignedFile,
    /// The subject is its source. The detail is a folder in that, if any.
    PublishSkill,
    /// The subject is the kind, and the detail the source.
    Install,
    MakeLive,
    Deprecate,
    Assign,
    /// The detail is the version.
    MovePin,
    UnassignHere,
    UnassignPack,
    /// The detail is the project. Without one, it is for every project.
    Unassign,
    Update,
    Downgrade,
    ListProposals,
    RejectProposal,
    ListProjects,
    UseProject,
    Sync,
    ForceSync,
    StartOverlay,
    EndOverlay,
    AddHarness,
    CheckOffline,
    Import,
    ImportAll,
    Rebind,
    ProbeServers,
    Verify,
    StoreKey,
    StoreToken,
    CreateOrg,
    /// The subject is the org, and the detail the email.
    AddMember,
    ClaimLocalConfig,
    ListKeys,
    ActAsOrg,
    ActAsPerson,
    DoNotEnforce,
    DoNotDraft,
    AllowLiteral,
    UseWritableKey,
    NameEntry,
    DoNotNameEntry,
    NameProject,
    ChooseSkills,
    ChooseFolder,
    StayInProject,
    ImportDocumentAlone,
    /// The subject is the entries to take up. Without one, it is all.
    Upgrade,
    LiftRevocation,
    /// The subject is the project.
    FollowLock,
    SyncOffline,
    PutInLibrary,
    ScopeRule,
    ChoosePlugin,
    RunHooks,
    /// The subject is the entry, and the detail the group.
    UnassignGroup,
    ForceDeleteProject,
    /// The subject is the project, and the detail the group.
    JoinGroup,
    SetRemote,
    Force,
    Prune,
    ExportLibrary,
    SignInOnWeb,
    /// The subject is the org, and the detail the email.
    ResetPassword,
    /// The subject is the email.
    Unbind,
    NameOrg,
    ListTrusts,
    /// The subject is an identity provider that does not answer.
    CheckIssuer,
}

impl NextStep {
    pub fn on(self, subject: impl ToString) -> Remedy {
        Remedy::from(self).on(subject)
    }

    pub fn lead(self, words: impl ToString) -> Remedy {
        Remedy::from(self).lead(words)
    }

    pub fn tail(self, words: impl ToString) -> Remedy {
        Remedy::from(self).tail(words)
    }
}

impl From<NextStep> for Remedy {
    fn from(step: NextStep) -> Self {
        let [subject, detail, lead, tail] = <[String; 4]>::default();
        Self {
            step,
            subject,
            detail,
            is_personal: false,
            is_for_user_folders: false,
            lead,
            tail,
        }
    }
}

impl Remedy {
    #[must_use]
    pub fn on(self, subject: impl ToString) -> Self {
        Self {
            subject: subject.to_string(),
            ..self
        }
    }

    #[must_use]
    pub fn with(self, detail: impl ToString) -> Self {
        Self {
            detail: detail.to_string(),
            ..self
        }
    }

    #[must_use]
    pub fn lead(self, words: impl ToString) -> Self {
        Self {
            lead: words.to_string(),
            ..self
        }
    }

    #[must_use]
    pub fn tail(self, words: impl ToString) -> Self {
        Self {
            tail: words.to_string(),
            ..self
        }
    }

    #[must_use]
    pub fn personal(self, is_personal: bool) -> Self {
        Self {
            is_personal,
            ..self
        }
    }

    #[must_use]
    pub(crate) fn for_user_folders(self, is_for_user_folders: bool) -> Self {
        Self {
            is_for_user_folders,
            ..self
        }
    }
}
