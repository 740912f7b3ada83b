//! Keeps revoked content from being served.

use std::collections::BTreeSet;

use super::{Mandates, Records};
use crate::model::{AssignedVersion, Digest, Name, Owner};
use crate::{Error, Result};

/// Whether the assignment would deliver revoked content.
pub(super) fn is_withheld(mandates: &Mandates, assigned: &AssignedVersion) -> bool {
    assigned.entry.id.owner == Owner::Org
        && !assigned.assignment.terms.off
        && mandates
            .revocation(assigned.key(), &assigned.version.content)
            .is_some()
}

/// Fails if one of the files is held by revoked versions alone. A file that another version or
/// entry shares is served.
pub(super) async fn refuse_files(
    records: &dyn Records,
    view: Owner,
    digests: &[Digest],
) -> Result<()> {
    let mut mandates = records.mandates_in_force().await?;
    mandates
        .entries
        .retain(|entry| !entry.revocations.is_empty());
    if mandates.entries.is_empty() {
        return Ok(());
    }

    let names: Vec<Name> = mandates
        .entries
        .iter()
        .map(|entry| entry.key.name.clone())
        .collect();
    let asked: BTreeSet<&Digest> = digests.iter().collect();
    let (mut doubtful, mut allowed) = (Vec::new(), BTreeSet::new());
    for (id, version) in records.versions_named(view, &names).await? {
        let content = &version.content;
        let files = content
            .files
            .iter()
            .chain(&content.repaired)
            .map(|file| file.print.exact)
            .filter(|digest| asked.contains(digest));
        match mandates.revocation(&id.key, content) {
            Some(revocation) if id.owner == Owner::Org => {
                doubtful.extend(files.map(|digest| (digest, id.key.clone(), revocation)))
            }
            _ => allowed.extend(files),
        }
    }
    for (digest, key, revocation) in doubtful {
        if allowed.contains(&digest) {
            continue;
        }
        let holders = records.entries_holding(view, &digest).await?;
        if holders.iter().all(|id| names.contains(&id.key.name)) {
            return Err(Error::not_found(format!(
                "v{} of {key} is revoked: {}",
                revocation.version.number, revocation.reason
            )));
        }
    }
    Ok(())
}
