//! The library's use cases, over a store.

mod contents;
mod edits;
mod fleet;
mod outline;
mod placements;
mod proposals;
mod snapshot;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use async_trait::async_trait;

use super::write::Writer;
use super::{
    Action, Actor, Applied, AssignmentQuery, Caller, Change, EntryQuery, Event, History, Identity,
    Library, Listed, MandateChange, Mandates, Note, Outcome, Page, Paging, Proposal, Publish,
    Records, Revision, Snapshot, Stage, Store, Submission, Verdict, write,
};
use crate::advice::Subject;
use crate::formats::Blobs;
use crate::harness::Harnesses;
use crate::model::{Assignment, Digest, KindSet, Name, Owner, Reach, Selector};
use crate::{Error, ErrorKind, Result, kinds, limits};
pub use contents::ContentReader;
pub use edits::Expectation;
pub use outline::Outline;
pub use placements::{ListedPlacement, PlacementQuery};
use proposals::{read_proposal, read_proposals};

/// The library's use cases, each with its authorization, for one caller.
#[derive(Clone)]
pub struct Service {
    store: Arc<dyn Store>,
    harnesses: Harnesses,
    caller: Caller,
    kinds: KindSet,
    shows_revoked: bool,
    proposes: bool,
}

impl Service {
    pub fn new(store: Arc<dyn Store>, harnesses: Harnesses, caller: Caller) -> Self {
        Self {
            store,
            harnesses,
            caller,
            kinds: KindSet::default(),
            shows_revoked: false,
            proposes: false,
        }
    }

    /// Shows the caller these kinds of entry, in place of the four of the first release.
    #[must_use]
    pub fn with_kinds(self, kinds: KindSet) -> Self {
        Self { kinds, ..self }
    }

    /// Lets the caller read the text of revoked versions. It is for pages that people read, and
    /// never for a client that writes files.
    #[must_use]
    #[doc(hidden)]
    pub fn showing_revoked(self) -> Self {
        Self {
            shows_revoked: true,
            ..self
        }
    }

    /// Turns each write to the org's config into a proposal.
    #[must_use]
    pub fn proposing(self, proposes: bool) -> Self {
        Self { proposes, ..self }
    }

    /// Refuses a key whose writes do not take effect at once. `act` completes "a key cannot …".
    fn must_be_autonomous(&self, act: &str) -> Result<()> {
        match self.caller.stage() {
            Stage::Autonomous => Ok(()),
            stage => Err(Error::denied(format!(
                "a key in the {stage} stage cannot {act}"
            ))),
        }
    }

    /// Removes the proposal's bases whose kinds the caller has not asked for.
    fn without_unknown_bases(&self, mut proposal: Proposal) -> Proposal {
        proposal
            .bases
            .retain(|base| self.kinds.has_kind_of(&base.key));
        proposal
    }

    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    fn records(&self, view: Owner) -> Result<Box<dyn Records>> {
        self.caller.may_read(view)?;
        Ok(self.store.read(&self.caller))
    }

    async fn writer(&self, owner: Owner) -> Result<Writer<'_>> {
        self.caller.may_write(owner)?;
        let tx = self.store.write(&self.caller).await?;
        Ok(Writer {
            tx,
            caller: &self.caller,
            harnesses: &self.harnesses,
            kinds: &self.kinds,
            owner,
            author: self.caller.name().to_owned(),
        })
    }

    async fn write(&self, owner: Owner, submission: Submission) -> Result<Applied> {
        let Submission {
            changes,
            propose,
            expected,
        } = submission;
        let is_proposal = propose || self.proposes;
        if is_proposal && owner == Owner::Personal {
            return Err(Error::usage(
                "only a change to the org's config can be proposed",
            ));
        }
        let writer = self.writer(owner).await?;
        if let Some(expected) = expected
            && writer.tx.revision(owner).await? != expected
        {
            return Err(Error::new(
                ErrorKind::Busy,
                "the library changed while this command ran",
            )
            .hint("run the command again"));
        }
        self.make(writer, changes, is_proposal).await
    }

    /// Applies, proposes or only logs the changes, as the request and the key's stage require.
    async fn make(
        &self,
        writer: Writer<'_>,
        changes: Vec<Change>,
        is_proposal: bool,
    ) -> Result<Applied> {
        if is_proposal || self.caller.stage() != Stage::Autonomous {
            return self.record_without_applying(writer, changes).await;
        }
        let now = writer.tx.now();
        let outcomes = writer.make_all(&changes).await?;
        let mut applied = writer.commit(outcomes).await?;
        self.lint(changes, &mut applied.outcomes, now).await?;
        Ok(applied)
    }

    /// Runs work that takes much CPU time. No transaction may be open meanwhile.
    async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let work = Box::new(move || drop(sender.send(work())));
        self.store.run_blocking(work).await;
        receiver.try_recv().map_err(Error::failed)
    }

    /// Gives the outcome of each publish lint's warnings.
    async fn lint(&self, changes: Vec<Change>, outcomes: &mut [Outcome], now: i64) -> Result<()> {
        if !changes
            .iter()
            .any(|change| matches!(change, Change::Publish(_)))
        {
            return Ok(());
        }
        let harnesses = self.harnesses.clone();
        let lint_all = move || {
            let mut by_entry: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
            for change in changes {
                if let Change::Publish(Publish { key, files, .. }) = change {
                    let subject = Subject::of_entry(&key, &files, &harnesses, now);
                    let warnings = kinds::lint(&subject, &[]);
                    by_entry.entry(key).or_default().push_back(warnings);
                }
            }
            by_entry
        };
        let mut by_entry = self.run_blocking(lint_all).await?;
        for outcome in outcomes
            .iter_mut()
            .filter(|one| one.action == Action::Publish)
        {
            let entry = outcome.entry.as_ref();
            let own = entry.and_then(|entry| by_entry.get_mut(&entry.key)?.pop_front());
            outcome
                .warnings
                .extend(own.iter().flatten().map(ToString::to_string));
        }
        Ok(())
    }
}

#[async_trait]
impl Library for Service {
    fn kinds(&self) -> KindSet {
        self.kinds.clone()
    }

    fn fleet(&self) -> &dyn super::Fleet {
        self
    }

    async fn whoami(&self, view: Owner) -> Result<Identity> {
        self.caller.may_read(view)?;
        Ok(Identity {
            org: self.caller.org.slug.clone(),
            library_id: self.caller.org.library_id.clone(),
            name: self.caller.name().to_owned(),
            role: self.caller.member().map(|member| member.role),
            read_only: matches!(
                self.caller.actor,
                Actor::Key {
                    read_only: true,
                    ..
                }
            ),
            stage: self.caller.stage(),
        })
    }

    async fn projects(&self, view: Owner) -> Result<Vec<Name>> {
        self.records(view)?.projects().await
    }

    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        limits::REMARK_BYTES.check("the search", query.search.len())?;
        let query = EntryQuery {
            kinds: Some(self.kinds.limited_to(query.kinds.as_ref())),
            ..query.clone()
        };
        self.records(view)?
            .entries(view, &query, paging.bounded())
            .await
    }

    async fn histories(&self, view: Owner, selectors: &[Selector]) -> Result<Vec<History>> {
        let records = self.records(view)?;
        let mut found = BTreeMap::new();
        for selectors in selectors.chunks(Paging::MAX as usize) {
            let query = AssignmentQuery::named(
                selectors
                    .iter()
                    .map(|selector| selector.name.clone())
                    .collect(),
            );
            let mut histories = BTreeMap::new();
            for entry in records.entries_named(view, &query.names).await? {
                let key = &entry.id.key;
                if self.kinds.has_kind_of(key)
                    && selectors.iter().any(|selector| selector.matches(key))
                {
                    histories.insert(
                        entry.id.clone(),
                        History {
                            entry,
                            versions: vec![],
                            assignments: vec![],
                        },
                    );
                }
            }
            for (id, version) in records.versions_named(view, &query.names).await? {
                histories
                    .entry(id)
                    .and_modify(|history| history.versions.push(version));
            }
            for assignment in Page::all(|paging| records.assignments(view, &query, paging)).await? {
                histories
                    .entry(assignment.entry.clone())
                    .and_modify(|history| history.assignments.push(assignment));
            }
            found.extend(histories);
        }
        // An entry may be deleted between two of the reads above.
        Ok(found
            .into_values()
            .filter(|history| !history.versions.is_empty())
            .collect())
    }

    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>> {
        let records = self.records(view)?;
        let mut query = AssignmentQuery {
            kinds: Some(self.kinds.limited_to(query.kinds.as_ref())),
            ..query.clone()
        };
        if let Some(Reach::Project(name)) = &mut query.reach
            && let Some(project) = records.fleet().project(name).await?
        {
            *name = project.name;
        }
        records.assignments(view, &query, paging.bounded()).await
    }

    async fn snapshot(&self, view: Owner, project: Option<&Name>) -> Result<Snapshot> {
        let records = self.records(view)?;
        // The revision is read first. Assignments that are newer than their revision cost one more
        // fetch, while older ones would stay stale.
        let revision = records.revision(view).await?;
        let (mut assignments, mut lapses) = snapshot::read(&*records, view, project).await?;
        assignments.retain(|assigned| self.kinds.has_kind_of(assigned.key()));

        lapses.retain(|lapse| self.kinds.has_kind_of(&lapse.key));
        Ok(Snapshot::new(
            self.caller.org.library_id.clone(),
            revision,
            view,
            assignments,
            lapses,
        ))
    }

    async fn is_at(&self, view: Owner, revision: &Revision) -> Result<bool> {
        Ok(self.records(view)?.revision(view).await? == *revision)
    }

    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        let records = self.records_with(view, digests).await?;
        let blobs = records.contents(view, digests).await?;
        digests
            .iter()
            .try_for_each(|digest| blobs.get(digest).map(drop))?;
        Ok(blobs)
    }

    async fn apply(&self, owner: Owner, changes: Vec<Change>) -> Result<Applied> {
        limits::BATCH_CHANGES.check("this write", changes.len())?;
        self.write(
            owner,
            Submission {
                changes,
                ..Submission::default()
            },
        )
        .await
    }

    async fn changed(&self, view: Owner, since: &Revision) -> Result<Revision> {
        self.caller.may_read(view)?;
        self.store.changed(&self.caller, view, since).await
    }

    async fn log(&self, owner: Owner, paging: Paging) -> Result<Page<Event>> {
        self.caller.may_review(owner)?;
        self.records(owner)?.events(owner, paging.bounded()).await
    }

    async fn notes(&self, view: Owner, entry: Option<&Selector>) -> Result<Vec<Note>> {
        let records = self.records(view)?;
        let entry = match entry {
            Some(selector) => Some(
                write::find(&*records, view, selector, &self.kinds)
                    .await?
                    .id,
            ),
            None => None,
        };
        let mut notes = records.notes(view, entry.as_ref()).await?;
        notes.retain(|note| self.kinds.has_kind_of(&note.entry.key));
        Ok(notes)
    }

    async fn proposals(&self, paging: Paging) -> Result<Page<Proposal>> {
        self.caller.may_review(Owner::Org)?;
        let Page { items, total } =
            read_proposals(&*self.records(Owner::Org)?, None, paging.bounded()).await?;
        Ok(Page {
            items: items
                .into_iter()
                .map(|proposal| self.without_unknown_bases(proposal))
                .collect(),
            total,
        })
    }

    async fn proposal(&self, id: u64) -> Result<Proposal> {
        self.caller.may_review(Owner::Org)?;
        Ok(self.without_unknown_bases(read_proposal(&*self.records(Owner::Org)?, id).await?))
    }

    async fn mandates(&self, view: Owner, names: &[Name]) -> Result<Mandates> {
        let records = self.records(view)?;
        let mut mandates = records.mandates_in_force().await?;
        for names in names.chunks(Paging::MAX as usize) {
            let named = records.mandates_named(names).await?;
            mandates
                .entries
                .extend(named.into_iter().filter(|entry| !entry.is_in_force()));
        }
        mandates
            .entries
            .retain(|entry| self.kinds.has_kind_of(&entry.key));
        Ok(mandates)
    }

    async fn change_mandates(&self, changes: Vec<MandateChange>) -> Result<Applied> {
        limits::BATCH_CHANGES.check("this write", changes.len())?;
        self.caller.may_write(Owner::Org)?;
        if self.proposes {
            return self
                .apply(
                    Owner::Org,
                    changes.into_iter().map(Change::Mandate).collect(),
                )
                .await;
        }
        self.must_be_autonomous("set a date, or require or revoke an entry")?;
        let writer = self.writer(Owner::Org).await?;
        let mut outcomes = Vec::new();
        for change in &changes {
            outcomes.push(writer.change_mandate(change).await?);
        }
        writer.commit(outcomes).await
    }

    async fn decide(&self, id: u64, verdict: Verdict) -> Result<Applied> {
        self.decide_proposal(id, verdict).await
    }
}
