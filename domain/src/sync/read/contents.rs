//! Fetching content from the library, where some of it may be damaged.

use crate::kinds::rule::is_scoped;
use std::collections::BTreeSet;

use crate::formats::Blobs;
use crate::library::Library;
use crate::model::{AssignedVersion, Digest, EntryKey, Owner};
use crate::{ErrorKind, Result};

/// What to do about damaged content.
pub(crate) const REPAIR: &str = "publish the same files again, which repairs it";

pub(crate) fn damaged_message(key: &EntryKey) -> String {
    format!("the content of {key} in the library is damaged")
}

/// Adds the content that `blobs` lacks.
pub(crate) async fn fetch_missing(
    library: &dyn Library,
    view: Owner,
    digests: Vec<Digest>,
    blobs: &mut Blobs,
) -> Result<()> {
    let digests = lacking(digests, blobs);
    if !digests.is_empty() {
        blobs.extend(library.contents(view, &digests).await?);
    }
    Ok(())
}

/// Adds as much of the missing content as the library can supply, and returns the digests of the
/// rest.
pub(crate) async fn fetch_available(
    library: &dyn Library,
    view: Owner,
    digests: Vec<Digest>,
    blobs: &mut Blobs,
) -> Result<BTreeSet<Digest>> {
    let mut damaged = BTreeSet::new();
    // One missing digest fails a whole request, so a failed request is split in half and retried.
    let mut requests = vec![lacking(digests, blobs)];
    while let Some(mut request) = requests.pop() {
        match fetch_missing(library, view, request.clone(), blobs).await {
            Ok(()) => {}
            Err(error) if error.kind != ErrorKind::NotFound => return Err(error),
            Err(_) if request.len() == 1 => damaged.extend(request),
            Err(_) => requests.extend([request.split_off(request.len() / 2), request]),
        }
    }
    Ok(damaged)
}

/// Whether harnesses get one of these digests from the assignment.
pub(crate) fn needs_any(assigned: &AssignedVersion, digests: &BTreeSet<Digest>) -> bool {
    !digests.is_empty() && needed_digests(assigned).any(|digest| digests.contains(&digest))
}

/// The content that a sync reads for the assignment. A scoped rule has a form for the harnesses
/// that always load it, and is given to the others from its author's text.
pub(crate) fn needed_digests(assigned: &AssignedVersion) -> impl Iterator<Item = Digest> {
    let content = &assigned.version.content;
    let originals = content.files.iter().filter(|_| is_scoped(assigned));
    content
        .projected()
        .chain(originals)
        .map(|file| file.print.exact)
}

fn lacking(mut digests: Vec<Digest>, blobs: &Blobs) -> Vec<Digest> {
    digests.retain(|digest| !blobs.contains(digest));
    digests.sort_unstable();
    digests.dedup();
    digests
}
