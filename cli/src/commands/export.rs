//! `flicker harness export` and `eject`: turning managed config into ordinary files.

use std::path::PathBuf;

use clap::Args;
use flicker_adapters::stat_cache::StatCache;
use flicker_adapters::write_new_files;
use flicker_domain::checkout::export_notes;
use flicker_domain::{Result, text};

use crate::context::{Access, Context};
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Export {
    /// The folder to write in. No file in it is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write every entry's notes
    #[arg(long)]
    notes: bool,
}

impl Export {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.project_library(Access::Use).await?;
        let project = cx.checkout()?.project()?;
        let mut files = cx.checkout()?.export(library, cx.owner()).await?;
        if self.notes {
            files.extend(export_notes(library, cx.owner()).await?);
        }
        write_new_files(&self.out, &files)?;
        let summary = format!(
            "Exported {} of {project} to {}",
            text::count(files.len(), "file"),
            self.out.display()
        );
        Ok(Report::of_write(summary).listing(
            Table::new(
                "files",
                &["path"],
                files.iter().map(|file| cells![%file.path]),
            )
            .hidden(),
        ))
    }
}

pub(super) fn eject(cx: &Context) -> Result<Report> {
    let settings = cx.checkout()?.settings();
    let ejected = cx.checkout()?.eject()?;
    StatCache::remove_all(cx.checkout()?.machine());
    let cleaned = ejected.cleaned.iter().map(|path| cells!["cleaned", %path]);
    let removed = ejected.removed.iter().map(|path| cells!["removed", %path]);
    let rows: Vec<_> = cleaned
        .chain(removed)
        .chain(ejected.backups.iter().map(|path| cells!["saved", %path]))
        .collect();
    let summary = if rows.is_empty() {
        "Flicker manages nothing here"
    } else if settings.is_ok_and(|settings| settings.has_no_library) {
        "The generated files are now yours"
    } else {
        "The generated files are now yours. The library is unchanged"
    };
    Ok(Report::of_write(summary)
        .listing(Table::new("files", &["action", "path"], rows).in_lines(|row| row.join("  "))))
}
