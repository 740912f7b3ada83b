//! Holding the disk against the lock, with no library.

use super::ledger::Ledger;
use super::{Area, Checkout};
use crate::plan::{Cause, Conflict, Exceptions, Layer, Plan, States, Step};
use crate::projection::{Body, Wanted};
use crate::record::Record;
use crate::{Error, Result};

impl Checkout {
    /// The plan that would restore what the lock records. It writes nothing at all.
    pub fn check_offline(&self) -> Result<Plan> {
        let _guard = self.tree.lock(Area::Project, false)?;
        let ledger = self.project_ledger()?;
        let lock = ledger.lock().ok_or_else(|| {
            Error::not_found("there is no flicker.lock to check against")
                .hint("run `flicker harness sync`, and commit the lock")
        })?;
        lock.refuse_merged()?;
        Ok(self.plan_to_restore(lock, &ledger))
    }

    /// The committed files that an overlay leaves alone, and that are no longer as their lock says.
    pub(super) fn committed_drift(&self, ledger: &Ledger) -> Vec<Conflict> {
        let plan = self.plan_to_restore(&ledger.books[&Layer::Shared].record, ledger);
        let steps = plan.steps.into_iter().map(|Step { layer, holder, spot, real, .. }| Conflict {
            layer,
            holder,
            spot,
            real,
            cause: Cause::Committed,
            found: None,
        });
        steps
            .chain(plan.conflicts.into_iter().map(|conflict| Conflict { cause: Cause::Committed, ..conflict }))
            .collect()
    }

    fn plan_to_restore(&self, lock: &Record, ledger: &Ledger) -> Plan {
        let wanted: Vec<Wanted> = (lock.written.iter().cloned())
            .map(|was| Wanted {
                holder: was.holder,
                spot: was.spot,
                body: Body::Stored,
                print: was.print,
                executable: was.executable,
            })
            .collect();
        let states = [States { layer: Layer::Shared, wanted: &wanted, written: &lock.written, intended: &[] }];
        let mut disk = self.look_at(&states, ledger, Default::default());
        let plan = Plan::make(&states, &disk, &Exceptions::default());
        match self.refuse_unmade_links(&plan, &mut disk) {
            true => Plan::make(&states, &disk, &Exceptions::default()),
            false => plan,
        }
    }
}
