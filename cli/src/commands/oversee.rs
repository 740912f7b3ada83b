//! What lies beside the config: proposals, notes and the audit trail.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use flicker_adapters::read_file;
use flicker_domain::library::{Change, NewNote, NoteKind, Paging, ProposalState, Verdict};
use flicker_domain::model::Selector;
use flicker_domain::{Result, limits, text};

use super::writes;
use crate::args::word;
use crate::context::Context;
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Paged {
    /// How many to show, up to 1,000
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: u64,
    /// How many to skip
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: u64,
}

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

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum NoteCommand {
    /// Add a note to an entry
    Add {
        /// NAME, or KIND/NAME
        name: Selector,
        /// A Markdown file, or - for standard input
        file: PathBuf,
        /// Why the entry exists, how to operate it, or what happened
        #[arg(long, value_parser = word::<NoteKind>())]
        kind: NoteKind,
    },
    /// List an entry's notes
    List(super::Named),
}

impl Paged {
    fn paging(&self) -> Paging {
        Paging { offset: self.offset, limit: self.limit }
    }

    /// How much is shown, and the command for the rest.
    fn report(&self, shown: usize, total: u64, noun: &str, words: &str, cx: &Context) -> Report {
        let all = text::count(total as usize, noun);
        let next = self.offset + shown as u64;
        let more = (next < total).then(|| cx.suggest(format_args!("{words} --offset {next}")));
        Report::new(if shown as u64 == total { all } else { format!("{shown} of {all}") })
            .fact("total", total)
            .then(more)
    }
}

impl ProposalCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.library().await?;
        match self {
            Self::Approve(Numbered { id }) => {
                Ok(writes::report(&library.decide(id.into(), Verdict::Approve).await?, cx))
            }
            Self::Reject(Numbered { id }) => Ok(writes::report(&library.decide(id.into(), Verdict::Reject).await?, cx)),
            Self::List(paged) => {
                let page = library.proposals(paged.paging()).await?;
                let rows = page.items.iter().map(|one| cells![one.id, %one.state, one.author, one.summary.join("; "), text::timestamp(one.at), one.moved()]);
                let open = page
                    .items
                    .iter()
                    .find(|one| one.state == ProposalState::Open)
                    .map(|one| cx.suggest(format_args!("harness proposal show {}", one.id)));
                let report = paged.report(page.items.len(), page.total, "proposal", "harness proposal list", cx);
                Ok(report
                    .table(Table::new("proposals", &["id", "state", "author", "changes", "date", "moved"], rows))
                    .or_try(open))
            }
            Self::Show(Numbered { id }) => {
                let one = library.proposal(id.into()).await?;
                let decide = |verb| {
                    (one.state == ProposalState::Open).then(|| cx.suggest(format_args!("harness proposal {verb} {id}")))
                };
                let facts = cells![one.id, %one.state, one.author, text::timestamp(one.at), one.summary];
                let report = Report::new(format!("Proposal {id} is {}", one.state))
                    .facts(["id", "state", "author", "date", "changes"], facts)
                    .showing_facts();
                Ok(report
                    .warn(one.moved())
                    .or_try(if one.moved().is_none() { decide("approve") } else { None })
                    .or_try(decide("reject"))
                    .body("diff", one.diff))
            }
        }
    }
}

impl NoteCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Add { name, file, kind } => {
                let body =
                    text::with_lf(&text::decode(file.display(), &read_file(&file, limits::NOTE_BYTES)?)?).into_owned();
                writes::apply(cx, vec![Change::AddNote(NewNote { entry: name, kind, body })]).await
            }
            Self::List(super::Named { name }) => {
                let notes = cx.library().await?.notes(cx.owner(), Some(&name)).await?;
                let rows =
                    notes.iter().map(|note| cells![%note.kind, note.author, text::timestamp(note.at), note.body]);
                let table = Table::new("notes", &["kind", "author", "date", "body"], rows)
                    .in_lines(|row| format!("{} by {}, {}\n{}\n", row[0], row[1], row[2], row[3].trim_end()));
                let add = cx.suggest(format_args!("harness note add {name} FILE --kind research"));
                Ok(Report::new(format!("{} on {name}", text::count(notes.len(), "note"))).listing(table).or_try(add))
            }
        }
    }
}

pub(super) async fn log(paged: &Paged, cx: &Context) -> Result<Report> {
    let page = cx.library().await?.log(cx.owner(), paged.paging()).await?;
    let rows =
        page.items.iter().map(|event| cells![text::timestamp(event.at), event.actor, event.action, event.detail]);
    Ok(paged.report(page.items.len(), page.total, "event", "harness log", cx).table(Table::new(
        "events",
        &["date", "actor", "action", "detail"],
        rows,
    )))
}
