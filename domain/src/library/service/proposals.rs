//! Holding a write for a manager, and deciding on it.

use std::collections::BTreeMap;

use super::Service;
use crate::library::proposal::{WARNING, as_planned};
use crate::library::write::{Trial, Writer};
use crate::library::{
    Action, Applied, Change, Effect, Outcome, Page, Paging, Proposal, ProposalState, Records,
    Stage, Verdict,
};
use crate::model::{Name, Owner};
use crate::{Error, NextStep, Result, text};

impl Service {
    /// Makes the changes in a transaction that is rolled back, then stores a proposal or logs them,
    /// as the key's stage requires.
    pub(super) async fn record_without_applying(
        &self,
        writer: Writer<'_>,
        changes: Vec<Change>,
    ) -> Result<Applied> {
        let mut trial = writer.try_all(&changes).await?;
        let at = writer.tx.now();
        drop(writer);

        let seal = trial.seal();
        self.lint(changes, &mut trial.outcomes, at).await?;
        if self.caller.stage() == Stage::Shadow {
            return self.log_shadowed(trial.outcomes).await;
        }
        if trial.changed().next().is_none() {
            let (effect, outcomes) = (Effect::Applied, trial.outcomes);
            return Ok(Applied { effect, outcomes });
        }
        let (diff, trial) = self.run_blocking(move || (trial.diff(), trial)).await?;
        let proposal = Proposal {
            id: 0,
            author: self.caller.name().to_owned(),
            at,
            state: ProposalState::Open,
            summary: trial.summary(),
            diff: diff?,
            bases: trial.bases.clone(),
        };

        let writer = self.writer(Owner::Org).await?;
        let mut same = None;
        for id in writer.tx.open_proposals(Some(&seal)).await? {
            let other = writer.tx.proposals(Some(id), Paging::first(1)).await?.items;
            if other.iter().any(|other| other.author == proposal.author) {
                same = Some(id);
            }
        }
        let id = match same {
            Some(id) => id,
            None => {
                let id = writer.tx.add_proposal(&proposal, &trial.effective).await?;
                writer.tx.seal_proposal(id, &seal).await?;
                let messages =
                    text::join(trial.changed().map(|one| as_planned(&one.message)), "; ");
                writer
                    .log("propose", format!("Proposal {id}: {messages}"))
                    .await?;
                id
            }
        };
        writer.tx.commit().await?;
        let (effect, outcomes) = (Effect::Proposed(id), trial.outcomes);
        Ok(Applied { effect, outcomes })
    }

    async fn log_shadowed(&self, outcomes: Vec<Outcome>) -> Result<Applied> {
        let writer = self.writer(Owner::Org).await?;
        for outcome in &outcomes {
            writer
                .log("shadow", format!("Not applied: {}", outcome.message))
                .await?;
        }
        writer.tx.commit().await?;
        let effect = Effect::Shadowed;
        Ok(Applied { effect, outcomes })
    }

    pub(super) async fn decide_proposal(&self, id: u64, verdict: Verdict) -> Result<Applied> {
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
        let mut decision = Outcome::new(action, true, format!("Proposal {id} is {state}"));
        if verdict == Verdict::Approve {
            writer.author.clone_from(&proposal.author);
            outcomes = make_as_shown(&writer, &proposal).await?.outcomes;
            let revoked = writer.tx.revoked_keys(&[&proposal.author]).await?;
            decision
                .warnings
                .extend(revoked.iter().map(|key| was_revoked(key)));
        }
        writer.tx.close_proposal(id, state).await?;
        outcomes.push(decision);
        writer.commit(outcomes).await
    }
}

/// Makes a proposal's changes, and fails unless they do what its reviewer was shown.
async fn make_as_shown(writer: &Writer<'_>, proposal: &Proposal) -> Result<Trial> {
    let id = proposal.id;
    let out_of_date = |reason: String| {
        let remedy = NextStep::RejectProposal.on(id);
        Error::conflict(format!(
            "proposal {id} is out of date, and cannot be approved, since {reason}"
        ))
        .remedy(remedy.tail(", and have it proposed again"))
    };
    if let Some(moved) = proposal.moved() {
        return Err(out_of_date(moved));
    }
    let trial = writer
        .try_all(&writer.tx.proposed_changes(id).await?)
        .await?;
    let is_as_shown = match writer.tx.seal_of(id).await? {
        Some(seal) => trial.seal() == seal,
        None => trial.is_like(proposal)?,
    };
    if is_as_shown {
        return Ok(trial);
    }
    let mut unseen = trial.summary();
    unseen.retain(|line| !proposal.summary.contains(line));
    Err(out_of_date(if unseen.is_empty() {
        "what it changes is no longer as it was when it was proposed".to_owned()
    } else {
        format!(
            "it would now do what it does not show: {}",
            text::some_of(unseen)
        )
    }))
}

fn was_revoked(key: &str) -> String {
    format!("{key}, the key that proposed this, has been revoked")
}

pub(super) async fn read_proposal(records: &dyn Records, id: u64) -> Result<Proposal> {
    read_proposals(records, Some(id), Paging::first(1))
        .await?
        .items
        .pop()
        .ok_or_else(|| {
            Error::not_found(format!("there is no proposal {id}")).remedy(NextStep::ListProposals)
        })
}

/// Reads proposals, with what has happened since: each base's latest version, and a warning on an
/// open one whose key was revoked.
pub(super) async fn read_proposals(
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
    let authors: Vec<&str> = page.items.iter().map(|one| one.author.as_str()).collect();
    let revoked = records.revoked_keys(&authors).await?;
    for proposal in &mut page.items {
        if proposal.state == ProposalState::Open && revoked.contains(&proposal.author) {
            let warning = format!("{WARNING}{}", was_revoked(&proposal.author));
            proposal.summary.insert(0, warning);
        }
    }
    Ok(page)
}
