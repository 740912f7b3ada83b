//! `flicker harness require` and `revoke`: how an org insists, whatever a project's lock says.

use clap::Args;
use flicker_domain::library::MandateChange;
use flicker_domain::model::{Date, Selector};
use flicker_domain::{Error, NextStep, Result};

use super::writes;
use crate::context::Context;
use crate::output::Report;

#[derive(Args)]
pub(crate) struct Require {
    /// NAME, or KIND/NAME. It may have been deleted
    name: Selector,
    /// The day (YYYY-MM-DD, UTC) from which checks fail without it
    #[arg(long, value_name = "DATE", required_unless_present = "lift")]
    by: Option<Date>,
    /// Withdraw the requirement
    #[arg(long, conflicts_with = "by")]
    lift: bool,
}

#[derive(Args)]
pub(crate) struct Revoke {
    /// NAME, or KIND/NAME. It may have been deleted
    name: Selector,
    /// This version alone, and not every version so far
    #[arg(long = "version", value_name = "N")]
    number: Option<u32>,
    /// Why, as every check will show it
    #[arg(long, value_name = "TEXT", required_unless_present = "lift")]
    reason: Option<String>,
    /// Withdraw the revocation
    #[arg(long, conflicts_with = "reason")]
    lift: bool,
}

impl Require {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let entry = self.name;
        let change = match self.by {
            Some(by) => MandateChange::Require { entry, by },
            None => MandateChange::LiftRequirement { entry },
        };
        apply(change, cx).await
    }
}

impl Revoke {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let (entry, version) = (self.name, self.number);
        let change = match self.reason {
            Some(reason) => MandateChange::Revoke {
                entry,
                version,
                reason,
            },
            None => MandateChange::LiftRevocation { entry, version },
        };
        apply(change, cx).await
    }
}

async fn apply(change: MandateChange, cx: &Context) -> Result<Report> {
    if cx.global.personal {
        return Err(
            Error::usage("only the org can require or revoke an entry").remedy(NextStep::ActAsOrg)
        );
    }
    let applied = cx.library().await?.change_mandates(vec![change]).await?;
    Ok(writes::report(&applied, cx))
}
