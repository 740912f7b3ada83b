use clap::Subcommand;
use flicker_domain::{Error, Result};

use crate::context::Context;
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
                Error::usage("Flicker's own skill is installed for the whole project").hint("leave out `--personal`")
            );
        }
        let checkout = cx.checkout()?;
        let (installed, hook, summary) = match self {
            Self::Install { hook } => (true, hook.then_some(true), "Flicker's skill is installed"),
            Self::Uninstall { hook: true } => {
                (checkout.settings()?.guide, Some(false), "The start-up hook is not installed")
            }
            Self::Uninstall { hook: false } => (false, Some(false), "Flicker's skill is not installed"),
        };
        let Some(synced) = checkout.set_guide(cx.library().await?, installed, hook).await? else {
            return Ok(Report::of_write(summary));
        };
        let lacking = synced
            .survey
            .harnesses()
            .iter()
            .filter(|_| hook == Some(true))
            .filter_map(|harness| Some((harness.id(), harness.start_hook("").err()?)));
        let report = Report::of_write(summary)
            .warn(lacking.map(|(harness, reason)| format!("the hook is unprojected for {harness}: {}", reason.0)));
        Ok(report.and(super::plans::synced(&synced, cx)?))
    }
}
