//! Caches a person's assignments, so that a sync without `--personal` can rebuild the personal
//! layer.

use super::contents::needed_digests;
use std::collections::BTreeSet;

use bytes::Bytes;

use super::{Inputs, Lockfiles, fetch_available, needs_any};
use crate::formats::Blobs;
use crate::library::Library;
use crate::model::{AssignedVersion, Digest, EntryKey, Owner, PersonalAssignments};
use crate::ports::PersonalCache;
use crate::sync::plan::lost_personal;
use crate::sync::{Layer, LockFinding, SyncOptions};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, limits};

/// Prepares the next cache from freshly fetched personal assignments. If none were fetched, it puts
/// the cached ones into the snapshot instead.
pub(crate) async fn refresh_cache(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    options: &SyncOptions,
) -> Result<()> {
    let (mut old, old_bytes) = read_cache(workspace, &inputs.lockfiles)?.unwrap_or_default();
    if old.library_id != inputs.snapshot.library_id {
        if !old.personal.rows.is_empty() && inputs.snapshot.personal.is_none() {
            inputs.notices.push(
                "your own config here is from another library, so it is left out; add it to this \
                 one as personal config"
                    .into(),
            );
        }
        old = PersonalCache::default();
    }
    let project = inputs.project.as_ref();
    old.personal.rows.retain(|assigned| {
        assigned
            .assignment
            .reach
            .project()
            .is_none_or(|own| Some(own) == project)
    });
    let Some(mut personal) = inputs.snapshot.personal.take() else {
        let is_changed = remove_revoked(library, &mut old, inputs).await?;
        let old_bytes = if is_changed {
            encode(workspace, &old)?
        } else {
            old_bytes
        };
        inputs.blobs.extend(old.blobs);
        inputs.snapshot.personal = Some(old.personal);
        inputs.cache = Some(old_bytes);
        return Ok(());
    };
    for lapse in personal
        .lapses
        .iter()
        .filter(|lapse| !old.personal.lapses.contains(lapse))
    {
        inputs.notices.push(format!(
            "the org deleted {}, so your own assignment of it has lapsed",
            lapse.key
        ));
    }

    // The assignments of an entry that the library has damaged or lost stay as they were.
    let mut available = old.blobs.clone();
    let damaged = fetch_available(
        library,
        Owner::Personal,
        digests_of(&personal.rows),
        &mut available,
    )
    .await?;
    let damaged = personal
        .rows
        .iter()
        .filter(|assigned| needs_any(assigned, &damaged));
    let mut stay: BTreeSet<EntryKey> = damaged.map(|assigned| assigned.key().clone()).collect();
    inputs
        .damaged
        .extend(stay.iter().map(|key| (Layer::Personal, key.clone())));
    remove_revoked(library, &mut old, inputs).await?;
    inputs.lost = lost_personal(library, &old, &personal.rows).await?;
    if !options.force {
        stay.extend(inputs.lost.iter().map(|lost| lost.key.clone()));
    }
    personal
        .rows
        .retain(|assigned| !stay.contains(assigned.key()));
    personal.rows.extend(
        old.personal
            .rows
            .into_iter()
            .filter(|assigned| stay.contains(assigned.key())),
    );

    let mut blobs = Blobs::default();
    for digest in digests_of(&personal.rows) {
        blobs.insert(available.get(&digest)?.clone());
    }
    let cache = PersonalCache {
        library_id: inputs.snapshot.library_id.clone(),
        personal,
        blobs,
    };
    let bytes = encode(workspace, &cache)?;
    inputs.blobs.extend(cache.blobs);
    inputs.snapshot.personal = Some(cache.personal);
    inputs.cache = Some(bytes);
    Ok(())
}

/// Returns the bytes of the cache, which are empty if it holds nothing.
fn encode(workspace: &Workspace, cache: &PersonalCache) -> Result<Bytes> {
    if cache.personal == PersonalAssignments::default() {
        return Ok(Bytes::new());
    }
    let bytes = workspace.formats.encode_kept(cache);
    limits::KEPT_BYTES.check("your own config", bytes.len())?;
    Ok(bytes)
}

/// Drops the cached assignments of the org's entries whose content has been revoked since. Returns
/// whether there were any.
async fn remove_revoked(
    library: &dyn Library,
    cache: &mut PersonalCache,
    inputs: &mut Inputs,
) -> Result<bool> {
    let is_orgs = |assigned: &AssignedVersion| {
        assigned.entry.id.owner == Owner::Org && !assigned.assignment.terms.off
    };
    if !cache.personal.rows.iter().any(is_orgs) {
        return Ok(false);
    }
    let mandates = library.mandates(inputs.view, &[]).await?;
    let count = cache.personal.rows.len();
    cache.personal.rows.retain(|assigned| {
        let (key, version) = (assigned.key(), &assigned.version);
        match mandates.revocation(key, &version.content) {
            Some(revocation) if is_orgs(assigned) => {
                inputs.following.findings.push(LockFinding::revoked(
                    key,
                    version.number,
                    &revocation.reason,
                ));
                false
            }
            _ => true,
        }
    });
    Ok(cache.personal.rows.len() < count)
}

/// Reads the cache, or else its spare copy, and returns it with its bytes.
fn read_cache(
    workspace: &Workspace,
    lockfiles: &Lockfiles,
) -> Result<Option<(PersonalCache, Bytes)>> {
    for path in lockfiles.cache_paths() {
        let Some(bytes) = workspace.tree.read(&path, limits::KEPT_BYTES)? else {
            continue;
        };
        let cache = workspace
            .formats
            .decode_kept(bytes.clone())
            .and_then(refuse_incomplete);
        let remedy = NextStep::Sync.lead("delete it, then ").personal(true);
        return Ok(Some((
            cache.map_err(|error| error.about(&path).remedy(remedy))?,
            bytes,
        )));
    }
    Ok(None)
}

/// Rejects a truncated cache. One can still decode, but then has no assignments or lacks their
/// content, which comes last in the file.
fn refuse_incomplete(cache: PersonalCache) -> Result<PersonalCache> {
    let has_content = digests_of(&cache.personal.rows)
        .iter()
        .all(|digest| cache.blobs.contains(digest));
    if cache.personal == PersonalAssignments::default() || !has_content {
        return Err(Error::invalid("it is damaged"));
    }
    Ok(cache)
}

fn digests_of(assignments: &[AssignedVersion]) -> Vec<Digest> {
    let delivering = assignments
        .iter()
        .filter(|assigned| !assigned.assignment.terms.off);
    delivering.flat_map(needed_digests).collect()
}
