//! The second step of a sync: applying precedence to the assignments.

use crate::harness::Harnesses;
use crate::library::Snapshot;
use crate::model::Surface;
use crate::projection::Effective;

/// What each harness should get.
pub(crate) struct Resolved<'a> {
    pub(crate) org: OrgEffective<'a>,
    /// The result with the person's own assignments included, if they have any.
    personal: Option<Effective<'a>>,
}

/// What the org's assignments alone give. Only [`resolve`] makes one, so it holds nothing personal.
pub(crate) struct OrgEffective<'a>(Effective<'a>);

#[tracing::instrument(level = "debug", skip_all)]
pub(crate) fn resolve<'a>(
    snapshot: &'a Snapshot,
    harnesses: &Harnesses,
    surface: Surface,
) -> Resolved<'a> {
    let has_personal = snapshot.has_personal();
    Resolved {
        org: OrgEffective(Effective::new(
            snapshot.org.rows().iter(),
            harnesses,
            surface,
        )),
        personal: has_personal.then(|| Effective::new(snapshot.rows(), harnesses, surface)),
    }
}

impl<'a> Resolved<'a> {
    pub(crate) fn has_personal(&self) -> bool {
        self.personal.is_some()
    }

    /// What the person should get, from the org and from their own config.
    pub(crate) fn for_person(&self) -> &Effective<'a> {
        self.personal.as_ref().unwrap_or(&self.org.0)
    }
}

impl<'a> OrgEffective<'a> {
    pub(crate) fn entries(&self) -> &Effective<'a> {
        &self.0
    }
}
