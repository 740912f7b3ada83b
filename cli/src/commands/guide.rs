//! `flicker skill`: installing and removing Flicker's own skill and its start-up hook.

use clap::Subcommand;
use flicker_domain::{Error, Result};

use crate::context::{Access, Context};
use crate::output::Report;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Add Flicker's own skill, and a short block in AGENTS.md that points to it
    Install {
        /// Also say what is stale when a harness starts, where it has hooks
        #[arg(long)]
        hook: bool,
    },
    /// Remove the skill, the block and the hook
    Uninstall {
        /// Remove the hook alone
        #[arg(long)]
        hook: bool,
    },
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if cx.global.personal {
            return Err(
                Error::usage("Flicker's own skill is installed for the whole project")
                    .hint("leave out `--personal`"),
            );
        }
        let checkout = cx.checkout()?;
        // A `hook` of `None` leaves the hook as it is.
        let (installed, hook, summary) = match self {
            Self::Install { hook } => (true, hook.then_some(true), "Flicker's skill is installed"),
            Self::Uninstall { hook: true } => (
                checkout.settings()?.guide,
                Some(false),
                "The start-up hook is not installed",
            ),
            Self::Uninstall { hook: false } => {
                (false, Some(false), "Flicker's skill is not installed")
            }
        };
        let Some(synced) = checkout
            .set_guide(cx.project_library(Access::Use).await?, installed, hook)
            .await?
        else {
            return Ok(Report::of_write(summary));
        };
        let mut report = Report::of_write(summary);
        if hook == Some(true) {
            for harness in synced.survey.harnesses().iter() {
                if let Err(reason) = harness.start_hook("") {
                    report = report.warn([format!(
                        "the hook cannot be installed for {}: {}",
                        harness.id(),
                        reason.0
                    )]);
                }
            }
        }
        Ok(report.and(super::plans::synced(&synced, cx)?))
    }
}
