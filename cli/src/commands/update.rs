//! `flicker harness outdated` and `update`: comparing entries with their sources.

use clap::Args;
use flicker_domain::library::Change;
use flicker_domain::model::Selector;
use flicker_domain::sources::{self, Upstream};
use flicker_domain::{Result, text};

use super::writes;
use crate::context::Context;
use crate::output::{Report, Table, cells, in_one_line};
use crate::signals::unless_interrupted;

#[derive(Args)]
pub(crate) struct Outdated {
    /// Only this entry: NAME, or KIND/NAME
    name: Option<Selector>,
}

#[derive(Args)]
pub(crate) struct Update {
    #[command(flatten)]
    entries: Outdated,
    /// Publish nothing, and show what would change
    #[arg(long)]
    dry_run: bool,
    /// Take a package even where its version has gone down
    #[arg(long)]
    allow_downgrade: bool,
}

impl Outdated {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        self.report(false, cx).await
    }

    async fn report(self, allow_downgrade: bool, cx: &Context) -> Result<Report> {
        let all = self.fetch(allow_downgrade, cx).await?;
        let count = updates(&all).count();
        let unchecked = all
            .iter()
            .filter(|upstream| upstream.update.is_err())
            .count();
        let checked = text::count(all.len() - unchecked, "entry");
        let mut summary = match count {
            0 => format!("Nothing is outdated among {checked} with a source"),
            _ => format!("{count} of {checked} outdated"),
        };
        if unchecked > 0 {
            summary.push_str(&format!("; {unchecked} not checked"));
        }
        let mut words = self.name.map_or("harness update".to_owned(), |name| {
            format!("harness update {name}")
        });
        if allow_downgrade {
            words.push_str(" --allow-downgrade");
        }
        Ok(describe(Report::new(summary), &all).then((count > 0).then(|| cx.suggest(words))))
    }

    async fn fetch(&self, allow_downgrade: bool, cx: &Context) -> Result<Vec<Upstream>> {
        let library = cx.library().await?;
        let owner = cx.owner();
        let only = self.name.as_ref();
        unless_interrupted(async |stop| {
            let fetcher = cx.sources().stopping_at(stop);
            if allow_downgrade {
                sources::outdated_or_older(library, &fetcher, owner, only).await
            } else {
                sources::outdated(library, &fetcher, owner, only).await
            }
        })
        .await
    }
}

impl Update {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if self.dry_run {
            return self.entries.report(self.allow_downgrade, cx).await;
        }
        let all = self.entries.fetch(self.allow_downgrade, cx).await?;
        let checkout = cx.checkout()?;
        let (mut changes, mut warnings) = (Vec::new(), Vec::new());
        for (upstream, update) in updates(&all) {
            let mut publish = update.publish.clone();
            let advice = checkout.review(&mut publish, &[], flicker_adapters::now())?;
            let kept = update.kept_description.map(|writer| {
                format!("kept the rewritten description ({writer}) in place of the source's")
            });
            let remarks = kept
                .into_iter()
                .chain(advice.iter().map(ToString::to_string))
                .chain(update.warnings.iter().cloned());
            warnings.extend(remarks.map(|remark| format!("{}: {remark}", upstream.key)));
            changes.push(Change::Publish(publish));
            changes.extend(update.member_changes.iter().cloned());
        }
        let applied = cx.library().await?.apply(cx.owner(), changes).await?;
        let report = writes::report(&applied.without_lint(), cx);
        Ok(describe(report.warn(warnings), &all))
    }
}

fn updates(all: &[Upstream]) -> impl Iterator<Item = (&Upstream, &sources::Update)> {
    all.iter()
        .filter_map(|upstream| Some((upstream, upstream.update.as_ref().ok()?.as_ref()?)))
}

fn describe(report: Report, all: &[Upstream]) -> Report {
    let rows = updates(all).map(|(upstream, update)| {
        let source = update.publish.source.as_ref();
        let latest = source.and_then(|source| source.revision.as_ref());
        cells![
            %upstream.key, upstream.source.address, upstream.source.revision, latest,
            update.kept_description.is_some()
        ]
    });
    let table = Table::new(
        "entries",
        &["entry", "source", "current", "latest", "keeps_description"],
        rows,
    )
    .showing(4);
    let failed: Vec<_> = all
        .iter()
        .filter_map(|upstream| Some((upstream, upstream.update.as_ref().err()?)))
        .collect();
    // A local path often exists only on the publisher's machine, so it fails the command only if it
    // is the one source being checked.
    let should_fail = failed
        .iter()
        .any(|(upstream, _)| all.len() == 1 || !upstream.source.is_local());
    let report = report
        .listing(table)
        .fact("not_checked", failed.len())
        .warn(failed.iter().map(|(upstream, error)| {
            format!("{} is not checked: {}", upstream.key, in_one_line(error))
        }));
    report.failing_if(should_fail).body(
        "diff",
        updates(all)
            .map(|(upstream, update)| format!("# {}\n{}", upstream.key, update.diff))
            .collect(),
    )
}
