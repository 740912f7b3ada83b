//! Works out what applying a folder would change, and applies it.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::changes_for;
use super::folder::{Folder, Unchecked};
use super::reach::Reaches;
use super::setup::{Declared, EntrySettings, Item, fingerprint};
use super::stored::Stored;
use crate::harness::Harnesses;
use crate::library::{
    Applied, Carried, Change, Effect, FolderRecord, Library, Publish, RecordedItem, Revision,
    Submission,
};
use crate::model::{Content, EntryKey, Name, Owner, State};
use crate::ports::WorkTree;
use crate::{Error, ErrorKind, NextStep, Result, kinds, text};

/// How often an apply starts over because the library has changed meanwhile.
const MOST_ATTEMPTS: usize = 3;

/// The recorded value of an entry that the folder has lost, once that has been pruned.
const PRUNED: &str = "pruned";

const OUTDATED: &str = "this copy of the folder is not from its last export, so each \
                        difference counts as a conflict; merge that export into it";

/// The recorded item that holds the number of the folder's last export.
const EXPORT: &str = "export";

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlanOptions {
    /// Takes the folder's side in a conflict.
    pub force: bool,
    /// Unassigns and deprecates what the folder once held and now lacks.
    pub prune: bool,
    /// A remark for the history of each new version.
    pub note: String,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub changes: Vec<PlannedChange>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedChange {
    pub action: PlannedAction,
    /// An entry, its settings, a project, an assignment, or the order of some rules.
    pub subject: String,
    /// Whether the library has changed it too, and the plan is not forced.
    pub is_conflict: bool,
    /// How many projects it reaches.
    pub projects: usize,
    /// A unified diff from the library to the folder.
    pub diff: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum PlannedAction {
    Add,
    Change,
    Prune,
}

/// The folder beside the library.
pub(super) struct Comparison {
    pub(super) folder: Folder,
    pub(super) stored: Stored,
    /// What is to change, and whether the library has changed it too.
    pub(super) steps: BTreeMap<Item, (PlannedAction, bool)>,
    /// What to record for the folder, unless the library has just that.
    record: Option<FolderRecord>,
    warnings: Vec<String>,
}

/// Says what [`apply`] would do, and changes nothing.
pub async fn plan(
    library: &dyn Library,
    tree: &dyn WorkTree,
    harnesses: &Harnesses,
    options: &PlanOptions,
) -> Result<Plan> {
    let comparison = Comparison::new(
        library,
        &Unchecked::read(tree, harnesses)?,
        harnesses,
        options,
    )
    .await?;
    let reaches = Reaches::new(&comparison);
    let [old_items, new_items] =
        [&comparison.stored.setup, &comparison.folder.setup].map(|setup| {
            let mut items = setup.items();
            items.extend(
                setup
                    .assignments
                    .iter()
                    .map(|declared| (declared.item(), declared.description())),
            );
            items
        });
    let mut changes = Vec::new();
    for (item, (action, is_contested)) in &comparison.steps {
        let diff = match (item, action) {
            // The settings of a new entry need no mention while they are the usual ones.
            (Item::Settings(_), PlannedAction::Add)
                if new_items[item] == EntrySettings::default().to_string() =>
            {
                continue;
            }
            (Item::Content(_), PlannedAction::Prune) => format!("-{item}\n+{item}, deprecated\n"),
            (Item::Content(key), _) => comparison.content_diff(library, key).await?,
            _ => {
                let pinned = comparison.pinned_diff(library, item).await?;
                let line = |sign, items: &BTreeMap<Item, String>| {
                    items.get(item).map(|value| format!("{sign}{value}\n"))
                };
                line('-', &old_items)
                    .into_iter()
                    .chain(line('+', &new_items))
                    .chain(pinned)
                    .collect()
            }
        };
        changes.push(PlannedChange {
            action: *action,
            subject: item.to_string(),
            is_conflict: *is_contested && !options.force,
            projects: reaches.of(item),
            diff,
        });
    }
    Ok(Plan {
        changes,
        warnings: comparison.warnings,
    })
}

/// Makes the library match the folder in one transaction, and writes nothing to the folder. It
/// returns the library's answer and the warnings.
pub async fn apply(
    library: &dyn Library,
    tree: &dyn WorkTree,
    harnesses: &Harnesses,
    options: &PlanOptions,
) -> Result<(Applied, Vec<String>)> {
    let unchecked = Unchecked::read(tree, harnesses)?;
    let mut attempts = 0;
    loop {
        attempts += 1;
        let mut comparison = Comparison::new(library, &unchecked, harnesses, options).await?;
        let contested = comparison
            .steps
            .iter()
            .filter(|(_, (_, is_contested))| *is_contested);
        let contested = text::some_of(contested.map(|(item, _)| item));
        if !contested.is_empty() && !options.force {
            let is_outdated = comparison
                .warnings
                .iter()
                .any(|warning| warning == OUTDATED);
            return Err(Error::conflict(format!(
                "both the folder and the library have changed {contested}; nothing was applied"
            ))
            .remedy(NextStep::Force.lead("to take the folder's, "))
            .hint(if is_outdated {
                OUTDATED
            } else {
                "to keep the library's, make the folder say the same"
            }));
        }
        let mut changes = changes_for(library, &mut comparison, &options.note).await?;
        let (expected, record, warnings) = comparison.finish();
        changes.extend(record.map(Change::RecordFolder));
        if changes.is_empty() {
            return Ok((
                Applied {
                    effect: Effect::Applied,
                    outcomes: Vec::new(),
                },
                warnings,
            ));
        }
        match library
            .fleet()
            .submit(Submission {
                changes,
                propose: false,
                expected,
            })
            .await
        {
            Err(error) if error.kind == ErrorKind::Busy && attempts < MOST_ATTEMPTS => {}
            applied => return Ok((applied?, warnings)),
        }
    }
}

impl Comparison {
    async fn new(
        library: &dyn Library,
        unchecked: &Unchecked,
        harnesses: &Harnesses,
        options: &PlanOptions,
    ) -> Result<Self> {
        let stored = Stored::read(library, unchecked.pinned()).await?;
        let mut folder = unchecked.check(&stored, harnesses)?;
        let id = &unchecked.manifest.id;
        let recorded = library.fleet().folder_record(id).await?;
        let base: BTreeMap<&str, &str> = recorded
            .items
            .iter()
            .map(|item| (item.name.as_str(), item.value.as_str()))
            .collect();
        let mut warnings = std::mem::take(&mut folder.warnings);
        warnings.extend(drop_assignments_of_pruned(
            &mut folder,
            &base,
            options.prune,
        ));

        let (theirs, ours) = (stored.setup.items(), folder.setup.items());
        let mut steps = BTreeMap::new();
        let mut next: BTreeMap<String, String> = BTreeMap::new();
        let (mut kept, mut lacking) = (Vec::new(), Vec::new());
        for (item, value) in &ours {
            let name = item.to_string();
            let current = theirs.get(item).map(String::as_str);
            // An entry that comes back is compared with the library as it is.
            let base = base
                .get(name.as_str())
                .copied()
                .and_then(|base| if base == PRUNED { current } else { Some(base) });
            let action = if current.is_some() {
                PlannedAction::Change
            } else {
                PlannedAction::Add
            };
            match judge(item, value, current, base) {
                Verdict::Same => {}
                Verdict::LibraryChanged => kept.push(item),
                Verdict::FolderChanged { is_contested } => {
                    steps.extend([(item.clone(), (action, is_contested))])
                }
            }
            next.insert(name, value.clone());
        }
        for (item, current) in theirs.iter().filter(|(item, _)| !ours.contains_key(item)) {
            let name = item.to_string();
            let Some(base) = base.get(name.as_str()).copied() else {
                continue;
            };
            let has_effect = match item {
                Item::Content(key) => {
                    base != PRUNED && stored.setup.entries[key].settings.state != State::Deprecated
                }
                Item::Project(name) => !stored.setup.projects[name].groups.is_empty(),
                Item::Assignment(..) => true,
                Item::Settings(_) | Item::Order(_) => false,
            };
            if has_effect && options.prune {
                steps.insert(item.clone(), (PlannedAction::Prune, base != current));
            } else if has_effect {
                lacking.push(item);
            }
            if !options.prune {
                next.insert(name, base.to_owned());
            } else if matches!(item, Item::Content(_) | Item::Settings(_)) {
                next.insert(name, PRUNED.to_owned());
            }
        }
        if !kept.is_empty() {
            warnings.push(format!(
                "only the library has changed these, so they stay as it has them: {}",
                text::some_of(kept)
            ));
        }
        if !lacking.is_empty() {
            let remedy = NextStep::Prune.lead("to unassign and deprecate them, ");
            warnings.push(format!(
                "the folder no longer has {}; {remedy}",
                text::some_of(lacking)
            ));
        }
        // The record is of another copy, so it cannot tell whose change a difference is.
        let is_outdated = !base.is_empty() && export_of(&recorded) != unchecked.manifest.export;
        if is_outdated && !steps.is_empty() {
            for (_, is_contested) in steps.values_mut() {
                *is_contested = true;
            }
            warnings.push(OUTDATED.to_owned());
        }
        let record = Some(record_of(id, unchecked.manifest.export, next))
            .filter(|record| *record != recorded && !(is_outdated && steps.is_empty()));
        Ok(Self {
            folder,
            stored,
            steps,
            record,
            warnings,
        })
    }

    /// Frees the two sides, which are large, and returns what is still needed of them.
    fn finish(self) -> (Option<Revision>, Option<FolderRecord>, Vec<String>) {
        (Some(self.stored.revision), self.record, self.warnings)
    }

    /// The assignments as they will be once the steps are taken.
    pub(super) fn assignments_after(&self) -> impl Iterator<Item = &Declared> {
        let changes = |declared: &&Declared| self.steps.contains_key(&declared.item());
        let staying = self
            .stored
            .setup
            .assignments
            .iter()
            .filter(move |declared| !changes(declared));
        staying.chain(self.folder.setup.assignments.iter().filter(changes))
    }

    async fn content_diff(&self, library: &dyn Library, key: &EntryKey) -> Result<String> {
        let old = self
            .stored
            .setup
            .entries
            .get(key)
            .map(|entry| &entry.content);
        diff(library, old, &self.folder.publishes[key]).await
    }

    /// The text under `versions/` that an assignment is pinned to, if applying would publish it.
    async fn pinned_diff(&self, library: &dyn Library, item: &Item) -> Result<Option<String>> {
        let Item::Assignment(_, Carried::Entry(key), _) = item else {
            return Ok(None);
        };
        let versions = self.stored.versions(key);
        let mut unpublished = self
            .folder
            .pinned
            .iter()
            .filter(|((of, content), _)| {
                of == key
                    && versions
                        .iter()
                        .all(|version| fingerprint(&version.content) != *content)
            })
            .peekable();
        if unpublished.peek().is_none() {
            return Ok(None);
        }
        let declared = self
            .folder
            .setup
            .assignments
            .iter()
            .find(|declared| declared.item() == *item);
        let Some(declared) = declared else {
            return Ok(None);
        };
        let Some((_, publish)) =
            unpublished.find(|((_, content), _)| declared.pinned == Some(*content))
        else {
            return Ok(None);
        };
        let old = declared
            .assignment
            .terms
            .pin
            .and_then(|pin| self.stored.version(key, pin));
        diff(library, old.map(|version| &version.content), publish)
            .await
            .map(Some)
    }
}

async fn diff(library: &dyn Library, old: Option<&Content>, publish: &Publish) -> Result<String> {
    let new = kinds::prepare(&publish.key, &publish.files)?;
    let nothing = Content::default();
    let old = old.unwrap_or(&nothing);
    match library.diff_to(Owner::Org, old, new.clone()).await {
        // The library does not hand out the text of a revoked version.
        Err(error) if error.kind == ErrorKind::NotFound => {
            library.diff_to(Owner::Org, &nothing, new).await
        }
        diff => diff,
    }
}

pub(super) fn export_of(record: &FolderRecord) -> u32 {
    let item = record.items.iter().find(|item| item.name == EXPORT);
    item.and_then(|item| item.value.parse().ok()).unwrap_or(0)
}

pub(super) fn record_of(
    id: &Name,
    export: u32,
    mut items: BTreeMap<String, String>,
) -> FolderRecord {
    items.insert(EXPORT.to_owned(), export.to_string());
    let items = items
        .into_iter()
        .map(|(name, value)| RecordedItem { name, value });
    FolderRecord {
        id: id.clone(),
        items: items.collect(),
    }
}

/// An entry whose files are gone is unassigned when it is pruned, even if `library.toml` still
/// lists it.
fn drop_assignments_of_pruned(
    folder: &mut Folder,
    base: &BTreeMap<&str, &str>,
    prunes: bool,
) -> Option<String> {
    let mut dropped = BTreeSet::new();
    let entries = &folder.setup.entries;
    folder.setup.assignments.retain(|declared| {
        let Carried::Entry(key) = &declared.assignment.carried else {
            return true;
        };
        let is_pruned = !entries.contains_key(key)
            && base
                .get(key.to_string().as_str())
                .is_some_and(|base| prunes || *base == PRUNED);
        dropped.extend(is_pruned.then(|| key.clone()));
        !is_pruned
    });
    (!dropped.is_empty()).then(|| {
        format!(
            "library.toml assigns what has no files any more, which has no effect: {}",
            text::some_of(dropped)
        )
    })
}

enum Verdict {
    Same,
    LibraryChanged,
    FolderChanged { is_contested: bool },
}

/// Compares an item of the folder with the library's, and with the one that was last recorded.
fn judge(item: &Item, ours: &str, theirs: Option<&str>, base: Option<&str>) -> Verdict {
    if matches!(item, Item::Order(_)) {
        return judge_order(ours, theirs.unwrap_or_default(), base);
    }
    match Some(ours) {
        ours if ours == theirs => Verdict::Same,
        ours if ours == base => Verdict::LibraryChanged,
        _ => Verdict::FolderChanged {
            is_contested: theirs != base,
        },
    }
}

/// Each side may have rules that the other lacks, so only the order of the shared ones counts.
fn judge_order(ours: &str, theirs: &str, base: Option<&str>) -> Verdict {
    fn words(order: &str) -> Vec<&str> {
        order.split_whitespace().collect()
    }
    let agree = |one: &[&str], other: &[&str]| {
        let [in_one, in_other] = [one, other].map(BTreeSet::from_iter);
        one.iter()
            .filter(|name| in_other.contains(name))
            .eq(other.iter().filter(|name| in_one.contains(name)))
    };
    let (ours, mut theirs, base) = (words(ours), words(theirs), base.map(words));
    let has_library_moved = !agree(&theirs, base.as_ref().unwrap_or(&ours));
    // A rule that is newly assigned goes last, unless it is moved.
    let assigned: BTreeSet<&str> = theirs
        .iter()
        .chain(base.iter().flatten())
        .copied()
        .collect();
    let added: Vec<&str> = ours
        .iter()
        .copied()
        .filter(|name| !assigned.contains(name))
        .collect();
    theirs.extend(&added);
    if agree(&ours, &theirs) {
        Verdict::Same
    } else if base.is_some_and(|base| agree(&ours, &[base, added].concat())) {
        Verdict::LibraryChanged
    } else {
        Verdict::FolderChanged {
            is_contested: has_library_moved,
        }
    }
}
