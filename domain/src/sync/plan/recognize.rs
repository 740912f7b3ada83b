//! Recognizes content that no lockfile records but that the library once published, and that a sync
//! may therefore replace. This is slow, so it runs only for conflicts.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::Recognized;
use super::{Cause, Conflict, Disk, Layer};
use crate::formats::Blobs;
use crate::kinds::rule;
use crate::library::{History, Library};
use crate::model::{EntryKey, EntryKind, Fingerprint, Owner, Selector};
use crate::projection::{Destination, OutputGroup};
use crate::sync::{Inputs, Lockfiles, fetch_available};
use crate::workspace::Workspace;
use crate::{Result, document, kinds, limits, text};

/// Returns the conflicting destinations whose content comes from a published version.
pub(crate) async fn recognize_published(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &Inputs,
    disk: &Disk,
    conflicts: &[Conflict],
) -> Result<Recognized> {
    let doubtful: Vec<&Conflict> = conflicts
        .iter()
        .filter(|conflict| {
            conflict.found.is_some() && matches!(conflict.cause, Cause::Edited | Cause::NotOurs)
        })
        .collect();
    let mut keys: BTreeSet<&EntryKey> = doubtful
        .iter()
        .filter_map(|conflict| conflict.holder.entry())
        .collect();
    if doubtful
        .iter()
        .any(|conflict| conflict.holder.entry().is_none())
    {
        let locked = inputs
            .lockfiles
            .iter()
            .flat_map(|(_, lockfile)| &lockfile.entries)
            .map(|locked| &locked.key);
        keys.extend(
            locked
                .chain(inputs.snapshot.rows().map(|assigned| assigned.key()))
                .filter(|key| key.is(EntryKind::RULE)),
        );
    }
    let selectors: Vec<Selector> = keys.into_iter().map(Selector::from).collect();
    let histories = library.histories(inputs.view, &selectors).await?;
    let texts = histories
        .iter()
        .filter(|history| !history.entry.id.key.entry_kind().is_folder());
    let digests: Vec<_> = texts
        .flat_map(|history| &history.versions)
        .flat_map(|version| {
            version
                .content
                .files
                .iter()
                .chain(&version.content.repaired)
        })
        .map(|file| file.print.exact)
        .collect();
    let mut blobs = Blobs::default();
    fetch_available(library, inputs.view, digests, &mut blobs).await?;

    let mut recognized = Recognized::new();
    for conflict in doubtful {
        // A match with a personal entry must not allow a committed file to be replaced.
        let visible = |history: &&History| {
            history.entry.id.owner == Owner::Org
                || matches!(conflict.layer, Layer::Personal | Layer::User)
        };
        let histories: Vec<&History> = histories.iter().filter(visible).collect();
        let is_ours = match &conflict.holder {
            OutputGroup::Entry(key) if conflict.spot.is_file() => is_published_file(
                workspace,
                conflict,
                key,
                &histories,
                &inputs.lockfiles,
                disk,
            ),
            OutputGroup::Entry(key) => {
                is_published_value(conflict, key, &histories, &blobs, inputs)
            }
            OutputGroup::Document | OutputGroup::Rules(_) => {
                is_made_of_rules(workspace, conflict, &histories, &blobs, inputs, disk)?
            }
            // Only a program reads these, and a merge leaves them with lines of both sides.
            OutputGroup::Runtime(_) if conflict.spot.is_file() => {
                let text = text_at(workspace, &conflict.spot, disk).unwrap_or_default();
                conflict.cause == Cause::Edited
                    && (inputs.lockfiles.by_layer[&conflict.layer].lockfile.merged
                        || text::merge_sides(&text).is_some())
            }
            _ => false,
        };
        if is_ours && let Some(found) = conflict.found {
            recognized.insert((conflict.spot.at(conflict.real.clone()), found));
        }
    }
    Ok(recognized)
}

/// Whether the file, or each side of a merge conflict in it, was once published or recorded.
fn is_published_file(
    workspace: &Workspace,
    conflict: &Conflict,
    key: &EntryKey,
    histories: &[&History],
    lockfiles: &Lockfiles,
    disk: &Disk,
) -> bool {
    let versions = histories
        .iter()
        .filter(|history| history.entry.id.key == *key)
        .flat_map(|history| &history.versions);
    let same_path = |path: &str| {
        !key.entry_kind().is_folder() || conflict.spot.place.as_str().ends_with(&format!("/{path}"))
    };
    let published = versions
        .flat_map(|version| version.content.projected())
        .filter(|file| same_path(file.path.as_str()));
    let known: Vec<Fingerprint> = published
        .map(|file| file.print)
        .chain(recorded(lockfiles, &conflict.spot))
        .collect();
    let is_known = |fingerprint: Fingerprint| known.iter().any(|known| known.matches(&fingerprint));
    let sides = || text::merge_sides(&text_at(workspace, &conflict.spot, disk)?);
    conflict.found.is_some_and(is_known)
        || sides().is_some_and(|sides| {
            sides
                .iter()
                .all(|side| is_known(Fingerprint::of(side.as_bytes())))
        })
}

/// Whether the config value is what a sync would write for some published version of the entry.
fn is_published_value(
    conflict: &Conflict,
    key: &EntryKey,
    histories: &[&History],
    blobs: &Blobs,
    inputs: &Inputs,
) -> bool {
    let Some(found) = conflict.found else {
        return false;
    };
    let no_servers = BTreeSet::new();
    let cx = inputs.context(blobs, &no_servers);
    let own = histories
        .iter()
        .filter(|history| history.entry.id.key == *key);
    own.flat_map(|history| &history.versions)
        .filter_map(|version| blobs.main_text_of(key.entry_kind(), &version.content).ok())
        .any(|main| kinds::of(key).is_written_as(&key.name, main, found, cx))
}

/// Whether a document consists only of published rules, so that replacing it loses no edit.
fn is_made_of_rules(
    workspace: &Workspace,
    conflict: &Conflict,
    histories: &[&History],
    blobs: &Blobs,
    inputs: &Inputs,
    disk: &Disk,
) -> Result<bool> {
    let Some(found) = text_at(workspace, &conflict.spot, disk) else {
        return Ok(false);
    };
    let (mut origins, mut texts) = (Vec::new(), Vec::new());
    for history in histories
        .iter()
        .filter(|history| history.entry.id.key.is(EntryKind::RULE))
    {
        for version in &history.versions {
            let Ok(part) = rule::part(version, blobs) else {
                continue;
            };
            origins.push((&history.entry.id.key, version.number));
            texts.push(part.text);
        }
    }
    for assigned in inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| assigned.key().is(EntryKind::RULE))
    {
        // These rules are in no history: the repository's own, and those that were read back.
        if (assigned.is_in_repo() || inputs.following.recovered.contains(assigned.key()))
            && let Ok(part) = rule::part(&assigned.version, &inputs.blobs)
        {
            origins.push((assigned.key(), assigned.version.number));
            texts.push(part.text);
        }
    }
    // This returns the indexes of the rules in `texts` that make up the whole text, if any do.
    let split_into_rules = |text: &str| {
        // A harness's rule file may need frontmatter in order to be loaded.
        let body = rule::body_of(text);
        let text = if conflict.holder == OutputGroup::Document || !document::is_generated(&body) {
            text
        } else {
            &body
        };
        let from_root = || {
            document::with_imports_from_root(
                text,
                conflict.real.in_project().unwrap_or(&document::path()),
            )
        };
        document::tile(text, &texts)
            .or_else(|| document::tile(&from_root(), &texts))
            .filter(|indexes| !indexes.is_empty())
    };
    if let Some(sides) = text::merge_sides(&found) {
        let was_written = |side: &str| {
            recorded(&inputs.lockfiles, &conflict.spot)
                .any(|fingerprint| fingerprint.matches(&Fingerprint::of(side.as_bytes())))
        };
        return Ok(sides
            .iter()
            .all(|side| was_written(side) || split_into_rules(side).is_some()));
    }
    let Some(indexes) = split_into_rules(&found) else {
        return Ok(false);
    };
    let lockfile = &inputs.lockfiles.by_layer[&conflict.layer].lockfile;
    if lockfile.merged || conflict.cause == Cause::NotOurs {
        return Ok(true);
    }
    // With no sign of a merge, a rule that was only deleted or moved is an edit to keep.
    let text_of: BTreeMap<_, _> = origins.iter().copied().zip(&texts).collect();
    let locked: BTreeSet<_> = lockfile
        .entries
        .iter()
        .filter_map(|locked| text_of.get(&(&locked.key, locked.version)))
        .collect();
    let present: BTreeSet<&EntryKey> = indexes.iter().map(|index| origins[*index].0).collect();
    let assigned: BTreeSet<&EntryKey> = inputs
        .snapshot
        .rows()
        .map(|assigned| assigned.key())
        .collect();
    let lacks = |key: &EntryKey| {
        conflict.holder == OutputGroup::Document && assigned.contains(key) && !present.contains(key)
    };
    let has_other_version = indexes
        .iter()
        .any(|index| !locked.contains(&&texts[*index]));
    let has_deleted_rule = lockfile
        .document_rules()
        .iter()
        .any(|(rule, _)| lacks(&rule.key));
    Ok(has_other_version && !has_deleted_rule)
}

/// The text of a file or of a key.
pub(crate) fn text_at(
    workspace: &Workspace,
    destination: &Destination,
    disk: &Disk,
) -> Option<String> {
    if destination.is_file() {
        return workspace
            .read_text(disk.real(destination), limits::TEXT_BYTES)
            .ok()?;
    }
    Some(disk.value_at(destination)?.as_str()?.to_owned())
}

/// Returns every fingerprint that a lockfile records for the destination.
fn recorded<'a>(
    lockfiles: &'a Lockfiles,
    destination: &'a Destination,
) -> impl Iterator<Item = Fingerprint> + 'a {
    lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.written)
        .filter(move |written| written.destination == *destination)
        .map(|written| written.fingerprint)
}
