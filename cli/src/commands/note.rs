//! `flicker harness note`: what people write down about an entry.

use std::path::PathBuf;

use clap::Subcommand;
use flicker_adapters::read_file;
use flicker_domain::library::{Change, NewNote, Note, NoteKind};
use flicker_domain::model::Selector;
use flicker_domain::{Result, limits, text};

use super::writes;
use crate::args::word;
use crate::context::Context;
use crate::output::{Report, Table, cells};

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

impl NoteCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Add { name, file, kind } => {
                let body = text::with_lf(&text::decode(
                    file.display(),
                    &read_file(&file, limits::NOTE_BYTES)?,
                )?)
                .into_owned();
                writes::apply(
                    cx,
                    vec![Change::AddNote(NewNote {
                        entry: name,
                        kind,
                        body,
                    })],
                )
                .await
            }
            Self::List(super::Named { name }) => {
                let notes = cx.library().await?.notes(cx.owner(), Some(&name)).await?;
                let rows = notes.iter().map(
                    |note| cells![%note.kind, note.author, text::timestamp(note.at), note.body],
                );
                let table = Table::new("notes", &["kind", "author", "date", "body"], rows)
                    .with_lines(notes.iter().map(described).collect());
                let add = cx.suggest(format_args!("harness note add {name} FILE --kind research"));
                Ok(
                    Report::new(format!("{} on {name}", text::count(notes.len(), "note")))
                        .listing(table)
                        .or_try(add),
                )
            }
        }
    }
}

/// A note in the text format. Its lines are indented, so that none can pass for Flicker's own.
fn described(note: &Note) -> String {
    let author = text::escape_controls(&note.author);
    let date = text::timestamp(note.at);
    let mut lines = format!("{} by {author}, {date}\n", note.kind);
    for line in note.body.trim_end().lines() {
        lines += format!("  {line}").trim_end();
        lines += "\n";
    }
    lines
}
