//! `flicker harness proposal`: changes that wait for a manager's decision.

use clap::{Args, Subcommand};
use flicker_domain::library::{ProposalState, Verdict};
use flicker_domain::{Result, text};

use super::paged::Paged;
use super::writes;
use crate::context::Context;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum ProposalCommand {
    /// List proposals, newest first
    List(Paged),
    /// Show what a proposal would change
    Show(Numbered),
    /// Apply a proposal
    Approve(Numbered),
    /// Close a proposal without applying it
    Reject(Numbered),
}

#[derive(Args)]
pub(crate) struct Numbered {
    /// The proposal's number
    id: u32,
}

impl ProposalCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.library().await?;
        match self {
            Self::Approve(Numbered { id }) => Ok(writes::report(
                &library.decide(id.into(), Verdict::Approve).await?,
                cx,
            )),
            Self::Reject(Numbered { id }) => Ok(writes::report(
                &library.decide(id.into(), Verdict::Reject).await?,
                cx,
            )),
            Self::List(paged) => {
                let page = library.proposals(paged.paging()).await?;
                let rows = page.items.iter().map(|proposal| {
                    let changes = proposal.summary.join("; ");
                    let date = text::timestamp(proposal.at);
                    let moved = proposal.moved();
                    cells![proposal.id, %proposal.state, proposal.author, changes, date, moved]
                });
                let open = page
                    .items
                    .iter()
                    .find(|proposal| proposal.state == ProposalState::Open)
                    .map(|proposal| {
                        cx.suggest(format_args!("harness proposal show {}", proposal.id))
                    });
                let report = paged.report(
                    page.items.len(),
                    page.total,
                    "proposal",
                    "harness proposal list",
                    cx,
                );
                Ok(report
                    .table(Table::new(
                        "proposals",
                        &["id", "state", "author", "changes", "date", "moved"],
                        rows,
                    ))
                    .or_try(open))
            }
            Self::Show(Numbered { id }) => {
                let proposal = library.proposal(id.into()).await?;
                let decide = |verb| {
                    (proposal.state == ProposalState::Open)
                        .then(|| cx.suggest(format_args!("harness proposal {verb} {id}")))
                };
                let date = text::timestamp(proposal.at);
                let facts =
                    cells![proposal.id, %proposal.state, proposal.author, date, proposal.summary];
                let report = Report::new(format!("Proposal {id} is {}", proposal.state))
                    .facts(["id", "state", "author", "date", "changes"], facts)
                    .showing_facts();
                Ok(report
                    .warn(proposal.moved())
                    .or_try(if proposal.moved().is_none() {
                        decide("approve")
                    } else {
                        None
                    })
                    .or_try(decide("reject"))
                    .body("diff", proposal.diff))
            }
        }
    }
}
