//! Turns the steps of a plan into changes to the library.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Comparison, PlannedAction};
use super::setup::{Declared, Item, fingerprint};
use crate::library::{
    Amend, Carried, Change, IndirectAssignment, Library, Placement, Publish, SetProject, Subject,
};
use crate::model::{Digest, EntryKey, Owner, State, Terms};
use crate::{Error, Result};

/// The number that each new version will have, by its entry and the fingerprint of its content.
type Numbers = BTreeMap<(EntryKey, Digest), u32>;

/// It takes the files out of the comparison, so that they are held only once.
pub(super) async fn changes_for(
    library: &dyn Library,
    comparison: &mut Comparison,
    note: &str,
) -> Result<Vec<Change>> {
    let mut changes = project_changes(comparison);
    let assigned: Vec<Declared> = comparison
        .folder
        .setup
        .assignments
        .iter()
        .filter(|declared| comparison.steps.contains_key(&declared.item()))
        .cloned()
        .collect();

    // For each entry to publish, this has the pinned contents that the library lacks.
    let mut entries: BTreeMap<EntryKey, BTreeSet<Digest>> = BTreeMap::new();
    for (item, (action, _)) in &comparison.steps {
        match (item, action) {
            (Item::Content(key), PlannedAction::Prune) => {
                changes.push(Change::Deprecate(key.into()))
            }
            (Item::Content(key) | Item::Settings(key), _) => {
                entries.extend([(key.clone(), BTreeSet::new())])
            }
            _ => {}
        }
    }
    for declared in &assigned {
        if let (Carried::Entry(key), Some(content)) =
            (&declared.assignment.carried, declared.pinned)
            && stored_number(comparison, declared).is_none()
        {
            entries.entry(key.clone()).or_default().insert(content);
        }
    }
    let mut numbers = Numbers::new();
    for (key, pinned) in entries {
        let published = entry_changes(library, comparison, &key, &pinned, &mut numbers).await;
        changes.extend(published.map_err(|error| error.about(&key))?);
    }
    for change in &mut changes {
        if let Change::Publish(publish) = change {
            note.clone_into(&mut publish.note);
        }
    }

    for declared in &assigned {
        let mut terms = declared.assignment.terms;
        if let (Carried::Entry(key), Some(content)) =
            (&declared.assignment.carried, declared.pinned)
        {
            terms.pin = stored_number(comparison, declared)
                .or(numbers.get(&(key.clone(), content)).copied());
        }
        changes.push(assign(&declared.assignment, terms));
    }
    let orders = comparison.folder.setup.items();
    for (item, (action, _)) in &comparison.steps {
        match (item, action) {
            (Item::Assignment(audience, carried, target), PlannedAction::Prune) => {
                let placement = Placement::new(
                    audience.clone(),
                    carried.clone(),
                    target.clone(),
                    Terms::default(),
                );
                changes.push(Change::Unassign(placement.unassign()));
            }
            (Item::Order(audience), _) => {
                let rules = orders[item]
                    .split(' ')
                    .map(str::parse)
                    .collect::<Result<_>>()?;
                changes.push(audience.arrange(rules));
            }
            _ => {}
        }
    }
    Ok(changes)
}

fn project_changes(comparison: &Comparison) -> Vec<Change> {
    let mut changes = Vec::new();
    for item in comparison.steps.keys() {
        let Item::Project(name) = item else { continue };
        let mut set = SetProject::new(name.clone());
        if let Some(old) = comparison.stored.setup.projects.get(name) {
            set.remove_groups.clone_from(&old.groups);
        }
        // A project that is pruned only leaves its groups.
        if let Some(new) = comparison.folder.setup.projects.get(name) {
            set.add_groups.clone_from(&new.groups);
            set.remote = Some(new.remote.clone().unwrap_or_default());
            set.path = Some(
                new.path
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            );
        }
        changes.push(Change::SetProject(set));
    }
    changes
}

/// The library's version with the content that an assignment is pinned to.
fn stored_number(comparison: &Comparison, declared: &Declared) -> Option<u32> {
    let Carried::Entry(key) = &declared.assignment.carried else {
        return None;
    };
    let same = comparison
        .stored
        .versions(key)
        .iter()
        .filter(|version| Some(fingerprint(&version.content)) == declared.pinned);
    same.map(|version| version.number)
        .max_by_key(|number| Some(*number) == declared.assignment.terms.pin)
}

/// Publishes the pinned versions that are missing and then the latest, and sets the entry's state.
async fn entry_changes(
    library: &dyn Library,
    comparison: &mut Comparison,
    key: &EntryKey,
    pinned: &BTreeSet<Digest>,
    numbers: &mut Numbers,
) -> Result<Vec<Change>> {
    let Comparison {
        folder,
        stored,
        steps,
        ..
    } = comparison;
    let (old, new) = (stored.setup.entries.get(key), folder.setup.entries.get(key));
    let side_for = |item| {
        if steps.contains_key(&item) {
            new.or(old)
        } else {
            old.or(new)
        }
    };
    let gone = || Error::conflict("the library has deleted it, and the folder has no files for it");
    let content = &side_for(Item::Content(key.clone()))
        .ok_or_else(gone)?
        .content;
    let settings = &side_for(Item::Settings(key.clone()))
        .ok_or_else(gone)?
        .settings;
    let old_state = old.map(|old| old.settings.state);
    if settings.state == State::Draft && old_state.is_some_and(|state| state != State::Draft) {
        return Err(
            Error::invalid("an entry cannot become a draft again").hint("deprecate it instead")
        );
    }

    let own = folder
        .publishes
        .remove(key)
        .filter(|_| old.is_none() || steps.contains_key(&Item::Content(key.clone())));
    let latest = match own {
        Some(publish) => publish,
        None => {
            let files = library.files(Owner::Org, content).await?;
            Publish {
                allow_literal: true,
                abuts_next: content.abuts_next,
                ..Publish::new(key.clone(), files)
            }
        }
    };
    let earlier = pinned
        .iter()
        .filter(|digest| **digest != fingerprint(content));
    let earlier = earlier
        .filter_map(|digest| Some((*digest, folder.pinned.remove(&(key.clone(), *digest))?)));
    let mut changes = Vec::new();
    // An entry comes back before it is published, or the publish would warn that it is deprecated.
    let is_restored = settings.state == State::Live && old_state == Some(State::Deprecated);
    if is_restored {
        changes.push(Change::Amend(Amend::new(key.into())));
    }
    let first_number = stored.latest.get(key).map_or(1, |latest| latest + 1);
    for ((digest, publish), number) in earlier
        .chain([(fingerprint(content), latest)])
        .zip(first_number..)
    {
        numbers.insert((key.clone(), digest), number);
        changes.push(Change::Publish(Publish {
            pack: settings.pack.clone(),
            no_pack: true,
            project_only: Some(settings.project_only),
            draft: settings.state == State::Draft,
            ..publish
        }));
    }
    // A publish keeps the state of an entry, and makes a draft of a new one that has no
    // description.
    match settings.state {
        State::Live if old_state.map_or(!content.described, |state| state == State::Draft) => {
            changes.push(Change::Amend(Amend::new(key.into())))
        }
        State::Deprecated if old_state != Some(State::Deprecated) => {
            changes.push(Change::Deprecate(key.into()))
        }
        _ => {}
    }
    Ok(changes)
}

fn assign(assignment: &IndirectAssignment, terms: Terms) -> Change {
    let mut assign = Placement {
        terms,
        ..assignment.into()
    }
    .assign();
    if let Subject::Pack(_, profile) = &mut assign.subject {
        *profile = assignment.profile;
    }
    Change::Assign(assign)
}
