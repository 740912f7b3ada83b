//! `flicker harness diff`: showing what a sync would change, or how two versions differ.

use clap::Args;
use flicker_domain::model::Selector;
use flicker_domain::{Result, text};

use crate::context::{Access, Context};
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Diff {
    /// Only this entry: NAME, or KIND/NAME
    name: Option<Selector>,
    /// Compare from this version; the one before `--to` by default
    #[arg(long, value_name = "N", requires = "name")]
    from: Option<u32>,
    /// Compare to this version; the latest by default
    #[arg(long, value_name = "N", requires = "name")]
    to: Option<u32>,
}

impl Diff {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match &self.name {
            Some(name) if self.from.or(self.to).is_some() => self.versions(name, cx).await,
            _ => self.pending(cx).await,
        }
    }

    async fn versions(&self, name: &Selector, cx: &Context) -> Result<Report> {
        let library = cx.library().await?;
        let history = library.history(cx.owner(), name).await?;
        let to = self.to.unwrap_or(history.entry.latest);
        let from = self.from.unwrap_or(to.saturating_sub(1).max(1));
        let diff = library
            .diff(
                cx.owner(),
                &history.version(from)?.content,
                &history.version(to)?.content,
            )
            .await?;
        let summary = format!(
            "{} v{from} and v{to} {}",
            history.entry.id.key,
            if diff.is_empty() {
                "are the same"
            } else {
                "differ"
            }
        );
        Ok(Report::new(summary)
            .facts(["from", "to"], cells![from, to])
            .body("diff", diff))
    }

    async fn pending(&self, cx: &Context) -> Result<Report> {
        let library = cx.project_library(Access::Check).await?;
        let (survey, diffs) = cx
            .checkout()?
            .diff(library, &cx.sync_options(), self.name.as_ref())
            .await?;
        if diffs.is_empty()
            && let Some(name) = self.name.as_ref()
            && survey.entry_named(name).is_err()
        {
            // An unknown name must be an error, and not an empty diff.
            library.history(cx.owner(), name).await?;
        }
        let summary = if diffs.is_empty() {
            "A sync would change nothing".into()
        } else {
            format!("A sync would change {}", text::count(diffs.len(), "item"))
        };
        let changes = Table::new(
            "changes",
            &["state", "entry", "path"],
            diffs
                .iter()
                .map(|(step, _)| cells![%step.drift, %step.holder, %step.spot]),
        );
        let edited = diffs
            .iter()
            .filter(|(step, _)| step.drift == flicker_domain::plan::Drift::Edited);
        let edited = edited.map(|(step, _)| {
            format!(
                "{} was edited by hand, so only `sync --force` would change it",
                step.spot
            )
        });
        let report = Report::new(summary)
            .listing(changes.hidden())
            .warn(edited)
            .warn(&survey.plan.conflicts);
        Ok(report
            .or_try((!diffs.is_empty()).then(|| cx.suggest("harness sync")))
            .body("diff", diffs.into_iter().map(|(_, diff)| diff).collect()))
    }
}
