//! `flicker harness verify` and `capabilities`: what reaches each harness, and what its projector
//! claims to support.

use clap::Args;
use flicker_adapters::ThrowawaySandbox;
use flicker_domain::checkout::{Arrival, HarnessRun, Verdict, Verified};
use flicker_domain::model::EntryKey;
use flicker_domain::{Result, text};

use crate::context::{Access, Context};
use crate::output::{Printer, Report, Table, cells, first_cells};
use crate::signals::unless_interrupted;

#[derive(Args)]
pub(crate) struct Verify {
    /// Start only this harness; it can be given several times
    #[arg(long, value_delimiter = ',')]
    harness: Vec<String>,
    /// Run hooks' own commands and commands' shell lines, in place of a marker
    #[arg(long)]
    run_hooks: bool,
}

impl Verify {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let checkout = cx.checkout()?;
        let library = cx.project_library(Access::Check).await?;
        checkout.project()?;
        let (survey, all) = unless_interrupted(async |stop| {
            let sandbox =
                ThrowawaySandbox::new(cx.environment.clone(), &cx.harnesses, Box::new(announce))?
                    .stopping_at(stop)
                    .running_hooks(self.run_hooks);
            let options = cx.sync_options();
            let names = Vec::from_iter(self.harness.iter().map(String::as_str));
            checkout
                .verify_each(library, &options, &names, &sandbox)
                .await
        })
        .await?;

        let deliveries = all.iter().flat_map(|verified| {
            verified
                .deliveries
                .iter()
                .map(move |delivery| (verified, delivery))
        });
        let deliveries = deliveries.map(|(verified, delivery)| {
            let result = delivery.arrival.to_string().replace('_', " ");
            cells![%verified.harness, %delivery.key, result, delivery.detail]
        });
        let trials = all.iter().flat_map(|verified| {
            verified.tried.iter().map(|tried| {
                let result = tried.outcome.to_string().replace('_', " ");
                cells![%verified.harness, %tried.key, tried.subject, result, tried.detail]
            })
        });
        let trials = Table::new(
            "trials",
            &["harness", "entry", "subject", "result", "detail"],
            trials,
        )
        .in_lines(|row| {
            let [harness, entry, subject, result, detail] = first_cells(row);
            let separator = if detail.is_empty() { "" } else { "; " };
            format!("{harness}: {entry}: {subject}: {result}{separator}{detail}")
        });
        let harnesses = all.iter().map(|verified| {
            let (result, detail) = verdict(verified);
            cells![%verified.harness, result, verified.tokens, detail]
        });
        let count = |wanted: &str| {
            all.iter()
                .filter(|verified| verdict(verified).0 == wanted)
                .count()
        };
        let failed = count("failed");
        let report = Report::new(format!(
            "{} passed, {failed} failed, {} not checked. Tokens are estimates",
            count("passed"),
            count("not checked")
        ))
        .table(Table::new(
            "entries",
            &["harness", "entry", "result", "detail"],
            deliveries,
        ))
        .table(trials)
        .table(
            Table::new(
                "harnesses",
                &["harness", "result", "tokens", "detail"],
                harnesses,
            )
            .in_lines(|row| {
                let [harness, result, tokens, detail] = first_cells(row);
                if result == "not checked" {
                    format!("{harness}: not checked: {detail}")
                } else {
                    format!("{harness}: {result}: {detail}; the config adds about {tokens} tokens")
                }
            }),
        );
        let next = if survey.is_fresh() {
            "harness doctor"
        } else {
            "harness sync"
        };
        Ok(report
            .warn((!survey.is_fresh()).then_some("this checkout is stale"))
            .failing_if(failed > 0)
            .then((failed > 0).then(|| cx.suggest(next))))
    }
}

fn announce(harness_run: &HarnessRun<'_>) {
    let servers = harness_run.launches.iter().map(|(name, launches)| {
        format!("\n  it will start or call the MCP server {name}: {launches}")
    });
    Printer::notice(&format!(
        "Starting {} in a copy of this project{}",
        harness_run.harness.title(),
        text::join(servers, "")
    ));
}

/// Returns the `result` and `detail` cells of a harness's row.
fn verdict(verified: &Verified) -> (&'static str, String) {
    let is_tried = |key: &EntryKey| verified.tried.iter().any(|tried| tried.key == *key);
    let mut deliveries: Vec<_> = verified.deliveries.iter().collect();
    // An entry that no first request can show is counted with the trials.
    deliveries.retain(|delivery| delivery.fails || !is_tried(&delivery.key));
    let whole = deliveries
        .iter()
        .filter(|delivery| delivery.arrival == Arrival::Delivered)
        .count();
    let mut arrived = format!(
        "{whole} of {} delivered once and whole",
        text::count(deliveries.len(), "entry")
    );
    if !verified.tried.is_empty() {
        if deliveries.is_empty() {
            arrived.clear();
        } else {
            arrived += "; ";
        }
        let failed = verified
            .tried
            .iter()
            .filter(|tried| tried.outcome.fails())
            .count();
        arrived += &format!(
            "{failed} of {} failed",
            text::count(verified.tried.len(), "trial")
        );
    }
    match &verified.verdict {
        Verdict::Passed => ("passed", arrived),
        Verdict::Failed => ("failed", arrived),
        Verdict::Broken(reason) => ("failed", reason.clone()),
        Verdict::NotChecked => (
            "not checked",
            verified.not_checked_reason.unwrap_or_default().into(),
        ),
    }
}

pub(super) fn capabilities(cx: &Context) -> Report {
    let claims = cx.harnesses.iter().flat_map(|harness| {
        harness
            .declaration()
            .claims
            .iter()
            .map(move |claim| (harness.id(), claim))
    });
    let rows: Vec<_> = claims
        .map(|(harness, claim)| {
            cells![
                %harness, claim.capability, claim.supported, claim.detail, claim.version,
                claim.date, claim.source
            ]
        })
        .collect();
    let summary = format!(
        "{} about {}",
        text::count(rows.len(), "claim"),
        text::count(cx.harnesses.len(), "harness")
    );
    let table = Table::new(
        "claims",
        &[
            "harness",
            "capability",
            "supported",
            "detail",
            "version",
            "date",
            "source",
        ],
        rows,
    );
    Report::new(summary)
        .listing(table)
        .or_try("flicker harness verify".to_owned())
}
