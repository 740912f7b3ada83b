//! A lock may come from anyone, so it can name only what a projector could have written.

use super::{Record, too_new};
use crate::harness::{Harnesses, Homes, Place, Scope};
use crate::kinds::LockScope;
use crate::model::{EntryKey, RelPath};
use crate::projection::{Holder, Written};
use crate::{Error, Result, document, kinds};

impl Record {
    /// Refuses a record that names a spot which no projector writes in any of `scopes`.
    pub(crate) fn check(&self, scopes: &[Scope], harnesses: &Harnesses, homes: &Homes) -> Result<()> {
        harnesses.select(self.harnesses.iter().map(|name| name.as_str())).map_err(|error| too_new(&error))?;
        let allowed: Vec<LockScope<'_>> = scopes.iter().map(|scope| LockScope::new(*scope, harnesses, homes)).collect();
        match self.written.iter().find(|written| !allowed.iter().any(|allowed| is_allowed(written, allowed))) {
            Some(Written { spot, holder, .. }) => {
                Err(Error::invalid(format!("it names {spot}, which Flicker never writes for {holder}")))
            }
            None => Ok(()),
        }
    }
}

impl Written {
    /// Drops those that a lock may not name.
    pub(crate) fn retain_recordable(all: &mut Vec<Self>, harnesses: &Harnesses, homes: &Homes) {
        let allowed = LockScope::new(Scope::Shared, harnesses, homes);
        all.retain(|written| is_allowed(written, &allowed));
    }
}

fn is_allowed(Written { holder, spot, .. }: &Written, lock: &LockScope<'_>) -> bool {
    let kind_allows = |key: &EntryKey| kinds::of(key).may_record(&key.name, spot, lock);
    if !spot.is_file() {
        let config = lock.harnesses.config_at(&spot.place, lock.homes);
        return config.is_some_and(|config| config.scopes.contains(&lock.scope) && config.may_own(&spot.key))
            && holder.entry().is_none_or(kind_allows);
    }
    // The lock of the user's folders never leaves this machine, and the folders can be moved between two syncs.
    if lock.scope == Scope::User {
        return spot.place.in_project().is_none();
    }
    match holder {
        Holder::Entry(key) | Holder::Switch(key) => kind_allows(key) || is_on_a_route(key, &spot.place, lock),
        Holder::Document | Holder::Rules(_) => rule_files(lock).into_iter().any(|path| spot.place == path.into()),
        Holder::Settings(_) => false,
    }
}

fn is_on_a_route(key: &EntryKey, place: &Place, lock: &LockScope<'_>) -> bool {
    let mut routes = lock.harnesses.iter().flat_map(|harness| harness.routes());
    routes
        .any(|route| key.is(route.kind) && lock.homes.place(&route.folder).child(&key.name, route.extension) == *place)
}

/// The files that may hold rules.
fn rule_files(lock: &LockScope<'_>) -> Vec<RelPath> {
    let declarations = lock.harnesses.iter().map(|harness| harness.declaration());
    if lock.scope == Scope::Personal {
        let declared = declarations.flat_map(|one| one.personal_files.iter().copied().chain(one.override_file()));
        declared.map(RelPath::fixed).chain([document::personal_path()]).collect()
    } else {
        let declared = declarations.flat_map(|one| one.shared_files.iter().copied());
        declared.map(RelPath::fixed).chain([document::path(), document::path_beside()]).collect()
    }
}
