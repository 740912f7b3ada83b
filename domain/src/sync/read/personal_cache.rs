//! A person's rows as they were last fetched, from which a plain sync rebuilds the personal layer.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::{Inputs, Ledger, fetch_available, needs_any};
use crate::formats::Blobs;
use crate::library::Library;
use crate::model::{Digest, EntryKey, Owner, PersonalRows, Row};
use crate::ports::Kept;
use crate::sync::plan::lost_personal;
use crate::sync::{Layer, SyncOptions};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, limits};

/// Keeps freshly fetched personal rows, or puts the kept ones into a snapshot that has none.
pub(crate) async fn refresh_kept(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    options: &SyncOptions,
) -> Result<()> {
    let (mut old, old_bytes) = read_kept(workspace, &inputs.ledger)?.unwrap_or_default();
    if old.library_id != inputs.snapshot.library_id {
        if !old.personal.rows.is_empty() && inputs.snapshot.personal.is_none() {
            inputs.notices.push(
                "your own config here is from another library, so it is left out; add it to this one as personal config".into(),
            );
        }
        old = Kept::default();
    }
    let project = inputs.project.as_ref();
    old.personal.rows.retain(|row| row.assignment.reach.project().is_none_or(|own| Some(own) == project));
    let Some(mut personal) = inputs.snapshot.personal.take() else {
        inputs.blobs.extend(old.blobs);
        inputs.snapshot.personal = Some(old.personal);
        inputs.kept = Some(old_bytes);
        return Ok(());
    };
    for lapse in personal.lapses.iter().filter(|lapse| !old.personal.lapses.contains(lapse)) {
        inputs.notices.push(format!("the org deleted {}, so your own assignment of it has lapsed", lapse.key));
    }

    // The rows of an entry that the library has damaged or lost stay as they were.
    let mut available = old.blobs.clone();
    let damaged = fetch_available(library, Owner::Personal, digests_of(&personal.rows), &mut available).await?;
    let damaged = personal.rows.iter().filter(|row| needs_any(row, &damaged));
    let mut stay: BTreeSet<EntryKey> = damaged.map(|row| row.key().clone()).collect();
    inputs.damaged.extend(stay.iter().map(|key| (Layer::Personal, key.clone())));
    inputs.lost = lost_personal(library, &old, &personal.rows).await?;
    if !options.force {
        stay.extend(inputs.lost.iter().map(|lost| lost.key.clone()));
    }
    personal.rows.retain(|row| !stay.contains(row.key()));
    personal.rows.extend(old.personal.rows.into_iter().filter(|row| stay.contains(row.key())));

    let mut blobs = Blobs::default();
    for digest in digests_of(&personal.rows) {
        blobs.insert(available.get(&digest)?.clone());
    }
    let kept = Kept { library_id: inputs.snapshot.library_id.clone(), personal, blobs };
    let bytes =
        if kept.personal == PersonalRows::default() { Bytes::new() } else { workspace.formats.encode_kept(&kept) };
    limits::KEPT_BYTES.check("your own config", bytes.len())?;
    inputs.blobs.extend(kept.blobs);
    inputs.snapshot.personal = Some(kept.personal);
    inputs.kept = Some(bytes);
    Ok(())
}

fn read_kept(workspace: &Workspace, ledger: &Ledger) -> Result<Option<(Kept, Bytes)>> {
    let own = ledger.kept_place();
    for place in [Some(own.clone()), ledger.spare_of(&own)].into_iter().flatten() {
        let Some(bytes) = workspace.tree.read(&place, limits::KEPT_BYTES)? else { continue };
        let kept = workspace.formats.decode_kept(bytes.clone()).and_then(refuse_incomplete);
        let remedy = NextStep::Sync.lead("delete it, then ").personal(true);
        return Ok(Some((kept.map_err(|error| error.about(&place).remedy(remedy))?, bytes)));
    }
    Ok(None)
}

/// A file that was cut short can still decode. It then has no rows, or lacks their content, which comes last.
fn refuse_incomplete(kept: Kept) -> Result<Kept> {
    let has_content = digests_of(&kept.personal.rows).iter().all(|digest| kept.blobs.contains(digest));
    if kept.personal == PersonalRows::default() || !has_content {
        return Err(Error::invalid("it is damaged"));
    }
    Ok(kept)
}

fn digests_of(rows: &[Row]) -> Vec<Digest> {
    let delivering = rows.iter().filter(|row| !row.assignment.terms.off);
    delivering.flat_map(|row| row.version.content.projected()).map(|file| file.print.exact).collect()
}
