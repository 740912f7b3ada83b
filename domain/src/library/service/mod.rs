//! The library's use cases, over a store.

mod fleet;
mod snapshot;

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;

use super::write::Writer;
use super::{
    Action, Actor, Applied, AssignmentQuery, Caller, Change, Effect, EntryQuery, Event, History,
    Identity, Library, Listed, MandateChange, Mandates, Note, Outcome, Page, Paging, Proposal,
    ProposalState, Records, Revision, Snapshot, Stage, Store, Submission, Verdict, revoked, write,
};
use crate::formats::Blobs;
use crate::harness::Harnesses;
use crate::model::{Assignment, Digest, KindSet, Name, Owner, Reach, Selector};
use crate::{Error, ErrorKind, NextStep, Result, limits};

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
        if is_proposal || self.caller.stage() != Stage::Autonomous {
            return self.record_without_applying(writer, changes).await;
        }
        let outcomes = writer.make_all(&changes).await?;
        writer.commit(outcomes).await
    }

    /// Makes the changes in a transaction that is rolled back, then stores a proposal or logs them,
    /// as the key's stage requires.
    async fn record_without_applying(
        &self,
        trial: Writer<'_>,
        changes: Vec<Change>,
    ) -> Result<Applied> {
        let (outcomes, proposal) = trial.propose(&changes).await?;
        drop(trial);

        let writer = self.writer(Owner::Org).await?;
        let effect = match self.caller.stage() {
            Stage::Draft | Stage::Autonomous if proposal.summary.is_empty() => Effect::Applied,
            Stage::Draft | Stage::Autonomous => {
                let id = writer.tx.add_proposal(&proposal, &changes).await?;
                writer
                    .log(
                        "propose",
                        format!("Proposal {id}: {}", proposal.summary.join("; ")),
                    )
                    .await?;
                Effect::Proposed(id)
            }
            Stage::Shadow => {
                for outcome in &outcomes {
                    writer
                        .log("shadow", format!("Not applied: {}", outcome.message))
                        .await?;
                }
                Effect::Shadowed
            }
        };
        writer.tx.commit().await?;
        Ok(Applied { effect, outcomes })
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

    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        let records = self.records(view)?;
        if !self.shows_revoked {
            revoked::refuse_files(&*records, view, digests).await?;
        }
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
        self.caller.may_write(Owner::Org)?;
        self.caller.must_manage("approve or reject a proposal")?;
        self.must_be_autonomous("approve or reject proposals")?;
        if self.proposes {
            return Err(Error::usage(
                "a decision on a proposal cannot itself be proposed",
            ));
        }
        let mut writer = self.writer(Owner::Org).await?;
        let proposal = read_proposal(&*writer.tx, id).await?;
        let (action, state) = match verdict {
            Verdict::Approve => (Action::Approve, ProposalState::Approved),
            Verdict::Reject => (Action::Reject, ProposalState::Rejected),
        };
        let settled = format!("Proposal {id} is already {}", proposal.state);
        if proposal.state == state {
            return writer
                .commit(vec![Outcome::new(action, false, settled)])
                .await;
        } else if proposal.state != ProposalState::Open {
            return Err(Error::conflict(settled));
        }
        let mut outcomes = Vec::new();
        if verdict == Verdict::Approve {
            if let Some(moved) = proposal.moved() {
                return Err(Error::conflict(format!(
                    "proposal {id} cannot be approved, since {moved}"
                ))
                .remedy(
                    NextStep::RejectProposal
                        .on(id)
                        .tail(", and have it proposed again"),
                ));
            }
            writer.author = proposal.author;
            outcomes = writer
                .make_all(&writer.tx.proposed_changes(id).await?)
                .await?;
        }
        writer.tx.close_proposal(id, state).await?;
        outcomes.push(Outcome::new(
            action,
            true,
            format!("Proposal {id} is {state}"),
        ));
        writer.commit(outcomes).await
    }
}

async fn read_proposal(records: &dyn Records, id: u64) -> Result<Proposal> {
    read_proposals(records, Some(id), Paging::first(1))
        .await?
        .items
        .pop()
        .ok_or_else(|| {
            Error::not_found(format!("there is no proposal {id}")).remedy(NextStep::ListProposals)
        })
}

/// Reads proposals, and sets `now` in each base to the entry's latest version.
async fn read_proposals(
    records: &dyn Records,
    id: Option<u64>,
    paging: Paging,
) -> Result<Page<Proposal>> {
    let mut page = records.proposals(id, paging).await?;
    let names: Vec<Name> = page
        .items
        .iter()
        .flat_map(|p| &p.bases)
        .map(|base| base.key.name.clone())
        .collect();
    let entries = records.entries_named(Owner::Org, &names).await?;
    let latest: BTreeMap<_, _> = entries
        .into_iter()
        .map(|entry| (entry.id.key, entry.latest))
        .collect();
    for base in page
        .items
        .iter_mut()
        .flat_map(|proposal| &mut proposal.bases)
    {
        base.now = latest.get(&base.key).copied().unwrap_or(0);
    }
    Ok(page)
}
