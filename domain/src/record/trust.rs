//! A lock may come from anyone, so it can name only what a projector could have written.

use super::{Record, Written};
use crate::harness::{Address, Harnesses, Homes, Place, Scope};
use crate::model::{EntryKey, Kind};
use crate::projection::{Holder, personal_name};
use crate::{Error, Result, document};

impl Record {
    /// Refuses a record that names a spot which no projector writes in any of `scopes`.
    pub(crate) fn check(&self, scopes: &[Scope], harnesses: &Harnesses, homes: &Homes) -> Result<()> {
        harnesses.select(self.harnesses.iter().map(|name| name.as_str())).map_err(|error| super::too_new(&error))?;
        let allowed: Vec<Allowed<'_>> = scopes.iter().map(|scope| Allowed::new(*scope, harnesses, homes)).collect();
        match self.written.iter().find(|written| !allowed.iter().any(|allowed| allowed.covers(written))) {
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
        let allowed = Allowed::new(Scope::Shared, harnesses, homes);
        all.retain(|written| allowed.covers(written));
    }
}

struct Allowed<'a> {
    scope: Scope,
    harnesses: &'a Harnesses,
    homes: &'a Homes,
    skill_folders: Vec<Place>,
}

impl<'a> Allowed<'a> {
    fn new(scope: Scope, harnesses: &'a Harnesses, homes: &'a Homes) -> Self {
        let folders = harnesses.iter().map(|harness| harness.declaration().skills(scope));
        let skill_folders =
            folders.flat_map(|folders| [folders.common, folders.own]).map(|folder| homes.place(&folder)).collect();
        Self { scope, harnesses, homes, skill_folders }
    }

    fn covers(&self, Written { holder, spot, .. }: &Written) -> bool {
        if !spot.is_file() {
            let named = |key: &EntryKey| {
                key.kind != Kind::Mcp
                    || spot.item.is_some()
                    || spot.key.last().is_some_and(|last| self.is_name(key, last))
            };
            let config = self.harnesses.config_at(&spot.place, self.homes);
            return config.is_some_and(|config| config.scopes.contains(&self.scope) && config.may_own(&spot.key))
                && holder.entry().is_none_or(named);
        }
        // The record of the user's folders never leaves this machine, and the folders can be moved between two syncs.
        if self.scope == Scope::User {
            return spot.place.in_project().is_none();
        }
        let declarations = self.harnesses.iter().map(|harness| harness.declaration());
        match holder.entry() {
            Some(key) if key.kind == Kind::Skill => {
                let mut folder_names =
                    self.skill_folders.iter().filter_map(|folder| spot.place.below(folder)?.split_once('/'));
                folder_names.any(|(name, _)| self.is_name(key, name))
            }
            Some(key) => declarations.filter_map(|declaration| declaration.agents).any(|agents| {
                key.kind == Kind::Agent
                    && self.homes.place(&agents.project).child(&key.name, agents.extension) == spot.place
            }),
            None if matches!(holder, Holder::Settings(_)) => false,
            None => {
                let personal = self.scope == Scope::Personal;
                let ours = if personal {
                    vec![document::personal_path()]
                } else {
                    vec![document::path(), document::path_beside()]
                };
                let files = declarations.flat_map(|declaration| {
                    let own = if personal { declaration.personal_files } else { declaration.shared_files };
                    own.iter().copied().chain(declaration.override_file().filter(|_| personal))
                });
                files
                    .map(|path| self.homes.place(&Address::Project(path)))
                    .chain(ours.into_iter().map(Place::from))
                    .any(|place| place == spot.place)
            }
        }
    }

    fn is_name(&self, key: &EntryKey, name: &str) -> bool {
        key.name == *name || (self.scope == Scope::Personal && personal_name(&key.name) == *name)
    }
}
