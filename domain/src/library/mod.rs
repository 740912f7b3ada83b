//! The library: what a caller can ask of it, and the one implementation of its rules.

mod absent;
mod caller;
mod change;
mod diff;
mod expand;
mod fleet;
mod indirect;
mod mandate;
mod origins;
mod placement;
mod preview;
mod project;
mod proposal;
mod reply;
mod revoked;
mod service;
mod store;
mod write;

use async_trait::async_trait;

use crate::formats::{Blobs, Prepared};
use crate::model::{
    Assignment, Content, DescribedBy, Digest, EntryKey, File, KindSet, Name, Owner, Selector,
};
use crate::{Error, Result, kinds, text};

pub use crate::model::{Lapse, OrgAssignments, PersonalAssignments};
pub(crate) use absent::NO_LIBRARY;
pub use absent::NoLibrary;
pub use caller::{Actor, Caller, Member, Org, Role, Stage};
pub use change::{Amend, Assign, Change, NewAssignment, NewNote, Publish, Subject, Unassign};
pub(crate) use expand::{Claim, settle};
pub use fleet::{
    EntryStatus, Fleet, FleetQuery, FleetState, FolderRecord, ProjectStatus, RecordedItem, SeenBy,
    Sighting, Submission,
};
pub(crate) use indirect::enforcement_deadline;
pub use indirect::{Audience, Carried, EntryDeadline, IndirectAssignment};
pub use mandate::{
    Deadline, EntryMandates, MandateChange, Mandates, RequiredVersion, Revocation, VersionDigests,
};
pub use project::{Project, SetProject};
pub use proposal::{Base, Proposal, ProposalState, Verdict};
pub use reply::{
    Action, Applied, AssignmentQuery, Effect, EntryQuery, Event, History, Identity, Listed, Note,
    NoteKind, Outcome, Page, Paging, Revision, Snapshot,
};
pub use service::Service;
pub use store::{Records, Store, Transaction};

// Only Flicker's own store, server and command use these.
#[doc(hidden)]
pub use self::{
    fleet::{AssignmentTime, FleetRecords, FleetWrites, Holders, Overview, Spread},
    origins::Origins,
    placement::Placement,
    project::parse_remote,
    service::{ContentReader, Expectation, ListedPlacement, Outline, PlacementQuery},
};

/// What comes before the day in the message for an enforced assignment.
const BINDS_FROM: &str = "; it binds locked projects from ";

/// One org's library, as one caller sees it, whether embedded or behind a server.
///
/// A `view` of [`Owner::Org`] shows the org's config; [`Owner::Personal`] adds the caller's own. A
/// caller whose credential cannot act as the owner that it asks for is denied, and is never given
/// the other one.
#[async_trait]
pub trait Library: Send + Sync {
    /// The kinds of entry that it shows. Entries of any other kind are left out of every answer.
    fn kinds(&self) -> KindSet {
        KindSet::default()
    }

    /// Its groups and live packs, and what it has seen of its projects.
    fn fleet(&self) -> &dyn Fleet {
        &fleet::NoFleet
    }

    async fn whoami(&self, view: Owner) -> Result<Identity>;

    async fn projects(&self, view: Owner) -> Result<Vec<Name>>;

    /// Lists the entries that match the query, sorted by kind, name and owner.
    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>>;

    /// Every visible entry that one of the selectors matches. Those that match nothing are left
    /// out.
    async fn histories(&self, view: Owner, selectors: &[Selector]) -> Result<Vec<History>>;

    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>>;

    /// Returns the assignments that apply everywhere and, if a project is given, that project's.
    async fn snapshot(&self, view: Owner, project: Option<&Name>) -> Result<Snapshot>;

    /// Whether the view is still at this revision.
    async fn is_at(&self, view: Owner, revision: &Revision) -> Result<bool> {
        Ok(self.snapshot(view, None).await?.revision == *revision)
    }

    /// Returns the content with these digests. Fails unless a visible entry holds each of them.
    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs>;

    /// Makes all of the changes, in order, or none.
    async fn apply(&self, owner: Owner, changes: Vec<Change>) -> Result<Applied>;

    /// Returns once the view is at a revision other than `since`.
    async fn changed(&self, view: Owner, since: &Revision) -> Result<Revision>;

    /// The owner's audit trail, newest first.
    async fn log(&self, owner: Owner, paging: Paging) -> Result<Page<Event>>;

    /// The notes on one entry, or on all, oldest first.
    async fn notes(&self, view: Owner, entry: Option<&Selector>) -> Result<Vec<Note>>;

    /// Lists the proposals, newest first.
    async fn proposals(&self, paging: Paging) -> Result<Page<Proposal>>;

    async fn proposal(&self, id: u64) -> Result<Proposal>;

    async fn decide(&self, id: u64, verdict: Verdict) -> Result<Applied>;

    /// Returns every mandate that is in force, and all that is kept for the entries with these
    /// names.
    async fn mandates(&self, _view: Owner, _names: &[Name]) -> Result<Mandates> {
        Ok(Mandates::none())
    }

    /// Makes all of the changes to the org's mandates, or none.
    async fn change_mandates(&self, _changes: Vec<MandateChange>) -> Result<Applied> {
        Err(Error::failed(
            "this library keeps no dates, requirements or revocations",
        ))
    }
}

impl dyn Library + '_ {
    pub async fn history(&self, view: Owner, selector: &Selector) -> Result<History> {
        selector.pick(
            self.histories(view, std::slice::from_ref(selector)).await?,
            |history| &history.entry.id,
        )
    }

    /// Whether a project has this name, or once had it.
    pub async fn has_project(&self, view: Owner, name: &Name) -> Result<bool> {
        // A server of the first release has only the list of names.
        let details = self.fleet().project_details(view, Some(name)).await?;
        Ok(!details.is_empty() || self.projects(view).await?.contains(name))
    }

    pub async fn all_entries(&self, view: Owner, query: &EntryQuery) -> Result<Vec<Listed>> {
        Page::all(|paging| self.entries(view, query, paging)).await
    }

    pub async fn all_assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
    ) -> Result<Vec<Assignment>> {
        Page::all(|paging| self.assignments(view, query, paging)).await
    }

    /// A unified diff of the author's files from one version to another.
    pub async fn diff(&self, view: Owner, old: &Content, new: &Content) -> Result<String> {
        self.diff_to(
            view,
            old,
            Prepared {
                content: new.clone(),
                ..Prepared::default()
            },
        )
        .await
    }

    /// Like [`Self::diff`], to content that the library may not hold yet.
    pub(crate) async fn diff_to(
        &self,
        view: Owner,
        old: &Content,
        mut new: Prepared,
    ) -> Result<String> {
        let pairs = diff::changed_files(old, &new.content);
        let mut digests = diff::digests_of(&pairs);
        digests.retain(|digest| !new.blobs.contains(digest));
        new.blobs.extend(self.contents(view, &digests).await?);
        diff::diff_files(&pairs, &new.blobs)
    }

    /// The author's files of a version.
    pub async fn files(&self, view: Owner, content: &Content) -> Result<Vec<File>> {
        let blobs = self
            .contents(
                view,
                &content
                    .files
                    .iter()
                    .map(|file| file.print.exact)
                    .collect::<Vec<_>>(),
            )
            .await?;
        blobs.files(&content.files)
    }

    /// Builds a [`Publish`] that replaces the text of an entry's main file. An existing skill keeps
    /// its other files. `writer` is credited with the description only if that changes.
    pub async fn rewrite(
        &self,
        owner: Owner,
        key: EntryKey,
        text: String,
        writer: DescribedBy,
    ) -> Result<Publish> {
        let histories = self.histories(owner, &[Selector::from(&key)]).await?;
        let mut publish = Publish {
            described_by: writer,
            ..Publish::text(key, text)
        };
        if let Some(latest) = histories
            .iter()
            .find(|history| history.entry.id.owner == owner)
            .map(History::latest)
        {
            let others = latest
                .content
                .files
                .iter()
                .filter(|file| file.path != publish.files[0].path)
                .cloned()
                .collect();
            publish.files.extend(
                self.files(
                    owner,
                    &Content {
                        files: others,
                        ..Content::default()
                    },
                )
                .await?,
            );
            // The library works the scope out again, so that an edit of the frontmatter counts.
            publish
                .files
                .retain(|file| !kinds::rule::is_scope_file(&publish.key, file));
            publish.abuts_next = latest.content.abuts_next;
            publish.citations.clone_from(&latest.citations);
            let described = kinds::prepare(&publish.key, &publish.files)
                .map(|prepared| prepared.content.description);
            if described.is_ok_and(|description| description == latest.content.description) {
                publish.described_by = latest.described_by;
            }
        }
        Ok(publish)
    }

    /// The text of one of a version's files, as its author wrote it.
    pub async fn file_text(&self, view: Owner, content: &Content, path: &str) -> Result<String> {
        let file = content.files.iter().find(|file| file.path.as_str() == path);
        let digest = file
            .ok_or_else(|| Error::not_found(format!("that version has no file {path:?}")))?
            .print
            .exact;
        Ok(text::decode(path, self.contents(view, &[digest]).await?.get(&digest)?)?.into_owned())
    }
}

// Programs that were written against the first release use these names.
pub use self::{OrgAssignments as OrgRows, PersonalAssignments as PersonalRows};
