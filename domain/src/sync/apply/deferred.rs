//! Fetching the content to write. What is too much to hold in memory is deferred: it is fetched
//! once to check it, and again, mostly from the cache, when its files are written.

use std::collections::{BTreeMap, BTreeSet};

use super::writes::Deferred;
use crate::Result;
use crate::formats::Blobs;
use crate::library::Library;
use crate::model::Digest;
use crate::sync::{Step, Survey, fetch_available};
use crate::workspace::Workspace;

const BATCH_BYTES: u64 = 32 << 20;

/// Fetches all content before anything is written, so that a library that goes away leaves the disk
/// untouched. Returns the digests that the library could not give.
pub(crate) async fn fetch_content(
    library: &dyn Library,
    survey: &mut Survey,
) -> Result<BTreeSet<Digest>> {
    let digests = survey.plan.steps.iter().filter_map(Step::stored_content);
    let mut batches = batches(survey, digests.collect()).into_iter();
    let (view, kept) = (survey.inputs.view, batches.next().unwrap_or_default());
    let mut damaged = fetch_available(library, view, kept, &mut survey.inputs.blobs).await?;
    for batch in batches {
        damaged.extend(fetch_available(library, view, batch, &mut Blobs::default()).await?);
    }
    Ok(damaged)
}

pub(super) async fn write(
    workspace: &Workspace,
    library: &dyn Library,
    survey: &Survey,
    files: &[Deferred],
) -> Result<()> {
    for batch in batches(survey, files.iter().map(|file| file.content).collect()) {
        let blobs = library.contents(survey.inputs.view, &batch).await?;
        let mut updates = Vec::new();
        for deferred in files.iter().filter(|file| blobs.contains(&file.content)) {
            let mut update = deferred.update.clone();
            if let Some(file) = &mut update.file {
                file.bytes = blobs.get(&deferred.content)?.clone();
            }
            updates.push(update);
        }
        workspace.tree.update(&updates)?;
    }
    Ok(())
}

/// Splits the contents that are not at hand into batches, the smallest contents first.
fn batches(survey: &Survey, mut digests: BTreeSet<Digest>) -> Vec<Vec<Digest>> {
    digests.retain(|digest| !survey.inputs.blobs.contains(digest));
    if digests.is_empty() {
        return Vec::new();
    }
    let rows = survey.inputs.snapshot.rows();
    let files = rows.flat_map(|row| &row.version.content.files);
    let sizes: BTreeMap<_, _> = files.map(|file| (&file.print.exact, file.size)).collect();
    let with_size = |digest| (sizes.get(&digest).copied().unwrap_or(0), digest);
    let by_size: BTreeSet<_> = digests.into_iter().map(with_size).collect();

    let (mut batches, mut batch, mut bytes) = (Vec::new(), Vec::new(), 0);
    for (size, digest) in by_size {
        if bytes + size > BATCH_BYTES && !batch.is_empty() {
            batches.push(std::mem::take(&mut batch));
            bytes = 0;
        }
        batch.push(digest);
        bytes += size;
    }
    batches.push(batch);
    batches
}
