//! Validates an untrusted lockfile, which may name only what a projector could have written.

use super::{Lockfile, too_new};
use crate::harness::{FilePath, Harnesses, Homes, Scope};
use crate::kinds::LockScope;
use crate::model::{EntryKey, RelPath};
use crate::projection::{OutputGroup, Written};
use crate::{Error, Result, document, kinds};

impl Lockfile {
    /// Refuses a lockfile that names a destination which no projector writes in any of `scopes`.
    pub(crate) fn check(
        &self,
        scopes: &[Scope],
        harnesses: &Harnesses,
        homes: &Homes,
    ) -> Result<()> {
        harnesses
            .select(self.harnesses.iter().map(|name| name.as_str()))
            .map_err(|error| too_new(&error))?;
        let allowed: Vec<LockScope<'_>> = scopes
            .iter()
            .map(|scope| LockScope::new(*scope, harnesses, homes))
            .collect();
        match self
            .written
            .iter()
            .find(|written| !allowed.iter().any(|allowed| is_allowed(written, allowed)))
        {
            Some(Written {
                destination, group, ..
            }) => Err(Error::invalid(format!(
                "it names {destination}, which Flicker never writes for {group}"
            ))),
            None => Ok(()),
        }
    }
}

impl Written {
    /// Drops the items that the shared lockfile may not name.
    pub(crate) fn retain_recordable(all: &mut Vec<Self>, harnesses: &Harnesses, homes: &Homes) {
        let allowed = LockScope::new(Scope::Shared, harnesses, homes);
        all.retain(|written| is_allowed(written, &allowed));
    }
}

fn is_allowed(
    Written {
        group, destination, ..
    }: &Written,
    lock: &LockScope<'_>,
) -> bool {
    let kind_allows = |key: &EntryKey| kinds::of(key).may_record(&key.name, destination, lock);
    if !destination.is_file() {
        let config = lock.harnesses.config_at(&destination.place, lock.homes);
        return config.is_some_and(|config| {
            config.scopes.contains(&lock.scope) && config.may_own(&destination.key)
        }) && group.entry().is_none_or(kind_allows);
    }
    // The lockfile for the user's folders never leaves this machine, and those folders can move
    // between syncs, so any path outside the project is allowed.
    if lock.scope == Scope::User {
        return destination.place.in_project().is_none();
    }
    match group {
        OutputGroup::Entry(key) | OutputGroup::Switch(key) => {
            kind_allows(key) || is_on_a_route(key, &destination.place, lock)
        }
        OutputGroup::Document | OutputGroup::Rules(_) => rule_files(lock)
            .into_iter()
            .any(|path| destination.place == path.into()),
        OutputGroup::Runtime(_) => {
            kinds::is_runtime_file(&destination.place, lock.scope)
                || rule_files(lock)
                    .into_iter()
                    .any(|path| destination.place == path.into())
        }
        OutputGroup::Settings(_) => false,
    }
}

/// Whether one of the harnesses' declared routes would write the entry to this path.
fn is_on_a_route(key: &EntryKey, path: &FilePath, lock: &LockScope<'_>) -> bool {
    let mut routes = lock.harnesses.iter().flat_map(|harness| harness.routes());
    routes.any(|route| {
        key.is(route.kind)
            && route
                .name_at(path, lock.homes)
                .is_some_and(|name| lock.allows_name(&key.name, name))
    })
}

/// The files that may hold rules, or the code that runs hooks.
fn rule_files(lock: &LockScope<'_>) -> Vec<RelPath> {
    let declarations = lock.harnesses.iter().map(|harness| harness.declaration());
    if lock.scope == Scope::Personal {
        let declared = declarations.flat_map(|declaration| {
            declaration
                .personal_files
                .iter()
                .copied()
                .chain(declaration.override_file())
        });
        declared
            .map(RelPath::fixed)
            .chain([document::personal_path()])
            .collect()
    } else {
        let declared =
            declarations.flat_map(|declaration| declaration.shared_files.iter().copied());
        declared
            .map(RelPath::fixed)
            .chain([document::path(), document::path_beside()])
            .collect()
    }
}
