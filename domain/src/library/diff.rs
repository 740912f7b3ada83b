//! How one version's files differ from another's.

use std::collections::BTreeMap;

use crate::formats::Blobs;
use crate::model::{Content, Digest, FileRef};
use crate::{Result, text};

/// The old and the new file at one path. Either may be absent.
pub(super) type FilePair<'a> = [Option<&'a FileRef>; 2];

pub(super) fn changed_files<'a>(old: &'a Content, new: &'a Content) -> Vec<FilePair<'a>> {
    let mut pairs: BTreeMap<_, FilePair<'a>> = BTreeMap::new();
    for (side, content) in [old, new].into_iter().enumerate() {
        for file in &content.files {
            pairs.entry(&file.path).or_default()[side] = Some(file);
        }
    }
    pairs
        .into_values()
        .filter(|[old, new]| old != new)
        .collect()
}

/// Larger files are named in a diff, and not fetched.
const DIFFED_BYTES: u64 = 1 << 20;

fn is_diffed(pair: &FilePair<'_>) -> bool {
    pair.iter().flatten().all(|file| file.size <= DIFFED_BYTES)
}

pub(super) fn digests_of(pairs: &[FilePair<'_>]) -> Vec<Digest> {
    pairs
        .iter()
        .filter(|pair| is_diffed(pair))
        .flatten()
        .flatten()
        .map(|file| file.print.exact)
        .collect()
}

pub(super) fn diff_files(pairs: &[FilePair<'_>], blobs: &Blobs) -> Result<String> {
    let mut diff = String::new();
    for pair @ [old, new] in pairs {
        let Some(path) = old.or(*new).map(|file| &file.path) else {
            continue;
        };
        if let (Some(old), Some(new)) = (old, new)
            && old.executable != new.executable
        {
            diff += &format!(
                "{path} is {} executable\n",
                if new.executable { "now" } else { "no longer" }
            );
        }
        if !is_diffed(pair) {
            diff += &format!("Large file {path} differs\n");
            continue;
        }
        let bytes = |file: &Option<&FileRef>| {
            file.map(|file| blobs.get(&file.print.exact).map(|b| &b[..]))
                .transpose()
        };
        diff += &text::unified_diff(path, bytes(old)?, bytes(new)?);
    }
    Ok(diff)
}
