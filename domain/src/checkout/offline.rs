//! Holding the disk against the lock, with no library.

use super::{Area, Checkout};
use crate::plan::{Layer, Plan, Recognized, States};
use crate::projection::{Body, Wanted};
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
        if lock.merged {
            return Err(Error::conflict("flicker.lock has an unresolved merge conflict")
                .hint("run `flicker harness sync` to mend it"));
        }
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
        Ok(Plan::make(&states, &self.look_at(&states, &ledger, Default::default()), &Recognized::new(), false))
    }
}
