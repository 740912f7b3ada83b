//! `flicker harness doctor`: reporting drift, and whatever keeps config from loading.

use clap::Args;
use flicker_adapters::{McpProber, ThisHost};
use flicker_domain::checkout::{Level, Prober};
use flicker_domain::{Result, text};

use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, first_cells};
use crate::signals::unless_interrupted;

#[derive(Args)]
pub(crate) struct Doctor {
    /// Also start or call each MCP server, and list what it offers
    #[arg(long)]
    probe: bool,
}

impl Doctor {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let host = ThisHost::new(cx.environment.clone());
        let prober = McpProber::new(cx.environment.clone());
        let library = cx.project_library(Access::Check).await?;
        let (checkout, options) = (cx.checkout()?, cx.sync_options());
        let diagnosis = checkout.doctor(
            library,
            &options,
            &host,
            self.probe.then_some(&prober as &dyn Prober),
        );
        let diagnosis = if self.probe {
            unless_interrupted(async |_| diagnosis.await).await
        } else {
            diagnosis.await
        }?;

        let findings = diagnosis.findings.iter().map(|finding| {
            let message = finding.harness.as_ref().map_or_else(
                || finding.message.clone(),
                |harness| format!("{harness}: {}", finding.message),
            );
            cells![%finding.level, %finding.check, message, finding.next, ?finding.harness]
        });
        let line = |row: &[String]| {
            let [level, check, message, next] = first_cells(row);
            let next = if next.is_empty() {
                String::new()
            } else {
                format!("\n{:31}next: {next}", "")
            };
            format!("{level:<11}  {check:<16}  {message}{next}")
        };
        let budget = &diagnosis.budget;
        let skills = budget.skills.iter().map(|skill| {
            let scope = if skill.in_user_folders {
                "user"
            } else {
                "project"
            };
            cells![skill.name, skill.tokens, scope, ?skill.unmanaged]
        });
        let skills =
            Table::new("skills", &["skill", "tokens", "scope", "unmanaged"], skills).at_most(10);
        let [hard, warnings, unchecked] =
            [Level::Hard, Level::Warning, Level::NotChecked].map(|level| diagnosis.count(level));
        let counts = format!(
            "{}, {}, {unchecked} not checked",
            text::count(hard, "hard finding"),
            text::count(warnings, "warning")
        );
        let report = Report::new(format!(
            "{counts}. This machine's profile: {}",
            diagnosis.profile
        ))
        .facts(["hard", "profile"], cells![hard, %diagnosis.profile])
        .facts(
            ["description_tokens", "budget_tokens", "rule_tokens"],
            cells![budget.index_tokens(), budget.limit, budget.rule_tokens()],
        )
        .listing(
            Table::new(
                "findings",
                &["level", "check", "message", "next", "harness"],
                findings,
            )
            .in_lines(line),
        );
        Ok(report
            .table(skills)
            .failing_if(hard > 0)
            .or_try(cx.suggest(if hard > 0 {
                "harness sync"
            } else {
                "harness verify"
            })))
    }
}
