//! Finds entries with equal content, as importing many repositories leaves.

use std::collections::BTreeMap;

use super::Listed;

/// Groups the entries of one kind whose latest versions have the same files, apart from line ends.
/// Entries that have no equal are left out.
pub fn duplicates(listed: &[Listed]) -> Vec<Vec<&Listed>> {
    let mut groups: BTreeMap<_, Vec<&Listed>> = BTreeMap::new();
    for item in listed {
        let files: Vec<_> = item
            .version
            .content
            .files
            .iter()
            .map(|file| (&file.path, file.print.folded))
            .collect();
        groups
            .entry((item.entry.id.key.entry_kind(), files))
            .or_default()
            .push(item);
    }
    let mut groups: Vec<_> = groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect();
    groups.sort_by_key(|group| &group[0].entry.id);
    groups
}
