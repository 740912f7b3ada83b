//! Flicker's own skill, which a sync adds to the library's entries when a project asks for it.

use crate::formats::Blobs;
use crate::library::Snapshot;
use crate::model::{
    AssignedVersion, Assignment, EntryId, EntryKey, EntryKind, File, Fingerprint, Owner, Reach,
    Version,
};
use crate::projection::LockedEntry;
use crate::{Result, kinds};

/// The text of the skill that `flicker skill install` writes.
pub const GUIDE_SKILL: &str = include_str!("own_skill.md");

/// The version number of Flicker's own skill. No version from a library has this number.
const BUILT_IN: u32 = 0;

/// Whether the lockfile entry is Flicker's own skill.
pub(crate) fn is_guide(locked: &LockedEntry) -> bool {
    locked.version == BUILT_IN && !locked.is_in_repo
}

/// Adds the skill as an assignment of the org's, unless the org assigns a skill of that name
/// itself.
pub(crate) fn add_own_skill(snapshot: &mut Snapshot, blobs: &mut Blobs) -> Result<()> {
    let id = EntryId {
        owner: Owner::Org,
        key: EntryKey::new(EntryKind::SKILL, "flicker".parse()?),
    };
    if snapshot
        .org
        .rows()
        .iter()
        .any(|assigned| assigned.entry.id == id)
    {
        return Ok(());
    }
    let prepared = kinds::prepare(&id.key, &[File::main_of(EntryKind::SKILL, GUIDE_SKILL)])?;
    blobs.extend(prepared.blobs);
    let (target, terms) = Default::default();
    let assignment = Assignment {
        owner: Owner::Org,
        reach: Reach::Everywhere,
        entry: id,
        target,
        terms,
        position: 0,
    };
    let version = Version::unpublished(BUILT_IN, prepared.content);
    snapshot
        .org
        .extend(vec![AssignedVersion::with_version(assignment, version)]);
    Ok(())
}

/// Whether this skill is wanted, and the file has it as an earlier release wrote it. It stays until
/// it is installed again.
pub(crate) fn is_earlier_own_skill(found: &Fingerprint, wanted: &Fingerprint) -> bool {
    const RELEASED: [&str; 1] =
        ["6a44e24292e83848d01b841362b2053451dfc04e7180d61e2f9b79ccf8f44c4a"];
    RELEASED
        .iter()
        .any(|digest| digest.parse() == Ok(found.folded))
        && *wanted == Fingerprint::of(GUIDE_SKILL.as_bytes())
}
