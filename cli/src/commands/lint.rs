//! `flicker harness lint`: checking a path, an entry or the whole library.

use clap::Args;
use flicker_domain::NextStep;
use flicker_domain::lint::Linted;
use flicker_domain::lint::Warning;
use flicker_domain::model::{EntryKind, Selector};
use flicker_domain::sources::Sources;
use flicker_domain::{Error, Result, text};

use crate::args::LintFlags;
use crate::args::entry_kind;
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, first_cells};

#[derive(Args)]
pub(crate) struct Lint {
    /// A folder of skills, a file, or an entry; the whole library by default
    #[arg(value_name = "DIR|NAME")]
    subject: Option<String>,
    /// What a single file is
    #[arg(long, value_parser = entry_kind(), default_value = "rule")]
    kind: EntryKind,
    #[command(flatten)]
    flags: LintFlags,
}

impl Lint {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let checkout = cx.checkout()?;
        let off = &self.flags.lint_off;
        let now = flicker_adapters::now();
        let linted = match self.subject.as_deref() {
            Some(path) if std::path::Path::new(path).exists() => checkout.lint_source(
                &*cx.sources().open(&format!("path:{path}"))?,
                path,
                self.kind,
                off,
                now,
            )?,
            name => {
                let only = name.map(entry_named).transpose()?;
                checkout
                    .lint_library(
                        cx.project_library(Access::Use).await?,
                        cx.owner(),
                        only.as_ref(),
                        off,
                        now,
                    )
                    .await?
            }
        };
        let mut rows = Vec::new();
        for Linted {
            prefix, warnings, ..
        } in &linted
        {
            for Warning {
                check,
                file,
                line,
                message,
                fix,
                ..
            } in warnings
            {
                rows.push(
                    cells![format!("{prefix}{file}:{line}"), %check, message, fix, %file, line],
                );
            }
        }
        let found = if rows.is_empty() {
            "No warnings".to_owned()
        } else {
            text::count(rows.len(), "warning")
        };
        let table = Table::new(
            "findings",
            &["at", "check", "message", "fix", "file", "line"],
            rows,
        );
        let table = table.in_lines(|row| {
            let [at, check, message, fix] = first_cells(row);
            format!("{at}: {message} [{check}]\n  fix: {fix}")
        });
        Ok(
            Report::new(format!("{found} in {}", text::count(linted.len(), "entry")))
                .listing(table),
        )
    }
}

fn entry_named(name: &str) -> Result<Selector> {
    name.parse().map_err(|_| {
        Error::not_found(format!("{name} is neither a path nor an entry"))
            .remedy(NextStep::ListEntries)
    })
}
