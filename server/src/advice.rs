//! Lint's warnings for what is published with no CLI to give them.

use flicker_domain::Result;
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Applied, Change, Library};
use flicker_domain::lint::{self, Subject};
use flicker_domain::model::Owner;

/// Makes one change. The outcome of a publish gets the warnings.
pub(crate) async fn apply(library: &dyn Library, known: &Harnesses, owner: Owner, change: Change) -> Result<Applied> {
    let now = jsonwebtoken::get_current_timestamp() as i64;
    let warnings = match &change {
        Change::Publish(publish) => lint::lint(&Subject::new(publish.key.kind, &publish.files, known, now), &[]),
        _ => Vec::new(),
    };
    let mut applied = library.apply(owner, vec![change]).await?;
    if let Some(outcome) = applied.outcomes.first_mut() {
        outcome.warnings.extend(warnings.iter().map(ToString::to_string));
    }
    Ok(applied)
}
