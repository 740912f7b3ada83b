//! Finds entries with equal content, as importing many repositories leaves.

use std::collections::BTreeMap;

use crate::formats::Blobs;
use crate::library::{Library, Listed};
use crate::model::{Digest, Owner};
use crate::sync::fetch_available;
use crate::{Result, text};

/// Groups the entries of one kind whose latest versions have the same files, apart from line ends.
/// Entries that have no equal are left out.
pub async fn duplicates<'a>(
    library: &dyn Library,
    view: Owner,
    listed: &'a [Listed],
) -> Result<Vec<Vec<&'a Listed>>> {
    // An imported rule ends with a blank line unless it was the last section, so rules are compared
    // by their trimmed text.
    let rules = listed
        .iter()
        .filter(|item| item.entry.id.key.entry_kind().is_ordered());
    let digests = rules
        .flat_map(|item| &item.version.content.files)
        .map(|file| file.print.exact);
    let mut blobs = Blobs::default();
    fetch_available(library, view, digests.collect(), &mut blobs).await?;

    let mut groups: BTreeMap<_, Vec<&Listed>> = BTreeMap::new();
    for item in listed {
        let (kind, content) = (item.entry.id.key.entry_kind(), &item.version.content);
        let files: Vec<_> = match blobs.main_text_of(kind, content) {
            Ok(rule) if kind.is_ordered() => {
                vec![(
                    kind.main_file(),
                    Digest::of(text::with_lf(rule.trim()).as_bytes()),
                )]
            }
            _ => content
                .files
                .iter()
                .map(|file| (file.path.as_str(), file.print.folded))
                .collect(),
        };
        groups.entry((kind, files)).or_default().push(item);
    }
    let mut groups: Vec<_> = groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect();
    groups.sort_by_key(|group| &group[0].entry.id);
    Ok(groups)
}
