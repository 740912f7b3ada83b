use clap::Args;
use flicker_domain::library::Change;
use flicker_domain::model::Selector;
use flicker_domain::sources::{self, Upstream};
use flicker_domain::{Result, text};

use super::writes;
use crate::context::Context;
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Update {
    /// Only this entry: NAME, or KIND/NAME
    name: Option<Selector>,
}

impl Update {
    pub(super) async fn outdated(self, cx: &Context) -> Result<Report> {
        let all = self.fetch(cx).await?;
        let (count, unchecked) = (updates(&all).count(), all.iter().filter(|one| one.update.is_err()).count());
        let checked = text::count(all.len() - unchecked, "entry");
        let mut summary = match count {
            0 => format!("Nothing is outdated among {checked} with a source"),
            _ => format!("{count} of {checked} outdated"),
        };
        summary.extend((unchecked > 0).then(|| format!("; {unchecked} not checked")));
        let words = self.name.map_or("harness update".to_owned(), |name| format!("harness update {name}"));
        Ok(describe(Report::new(summary), &all).then((count > 0).then(|| cx.suggest(words))))
    }

    pub(super) async fn update(self, cx: &Context) -> Result<Report> {
        let (all, checkout) = (self.fetch(cx).await?, cx.checkout()?);
        let (mut changes, mut warnings) = (Vec::new(), Vec::new());
        for (upstream, update) in updates(&all) {
            let mut publish = update.publish.clone();
            let advice = checkout.review(&mut publish, &[], flicker_adapters::now())?;
            let kept = (update.kept_description)
                .map(|writer| format!("kept the rewritten description ({writer}) in place of the source's"));
            let remarks = kept.into_iter().chain(advice.iter().map(ToString::to_string));
            warnings.extend(remarks.map(|remark| format!("{}: {remark}", upstream.key)));
            changes.push(Change::Publish(publish));
        }
        Ok(describe(writes::apply(cx, changes).await?.warn(warnings), &all))
    }

    async fn fetch(&self, cx: &Context) -> Result<Vec<Upstream>> {
        sources::outdated(cx.library().await?, &cx.sources(), cx.owner(), self.name.as_ref()).await
    }
}

fn updates(all: &[Upstream]) -> impl Iterator<Item = (&Upstream, &sources::Update)> {
    all.iter().filter_map(|upstream| Some((upstream, upstream.update.as_ref().ok()?.as_ref()?)))
}

fn describe(report: Report, all: &[Upstream]) -> Report {
    let rows = updates(all).map(|(upstream, update)| {
        let now = update.publish.source.as_ref().and_then(|source| source.revision.as_ref());
        cells![%upstream.key, upstream.source.address, upstream.source.revision, now, update.kept_description.is_some()]
    });
    let table = Table::new("entries", &["entry", "source", "current", "latest", "keeps_description"], rows).showing(4);
    let failed: Vec<_> = all.iter().filter_map(|upstream| Some((upstream, upstream.update.as_ref().err()?))).collect();
    // A path is often on the machine of whoever published it, and no other.
    let is_fault = failed.iter().any(|(upstream, _)| all.len() == 1 || !upstream.source.is_local());
    let report = report
        .listing(table)
        .fact("not_checked", failed.len())
        .warn(failed.iter().map(|(upstream, error)| format!("{} is not checked: {error}", upstream.key)));
    report
        .failing_if(is_fault)
        .body("diff", updates(all).map(|(upstream, update)| format!("# {}\n{}", upstream.key, update.diff)).collect())
}
