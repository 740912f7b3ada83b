//! Flicker's own skill, and the block in AGENTS.md that points agents to it.

use super::backups::copy_of;
use super::ledger::Ledger;
use super::{Area, Checkout, FileAction, FileChange, NewFile, SyncOptions, Synced, Update, facts};
use crate::content::{self, Blobs};
use crate::document::{self, Block};
use crate::harness::Place;
use crate::library::{Library, OrgRows, Snapshot};
use crate::model::{Assignment, Entry, EntryId, EntryKey, File, Kind, Owner, Reach, Row, State, Version};
use crate::plan::Layer;
use crate::projection::Ownership;
use crate::record::Locked;
use crate::{Error, Result, limits};

/// The text of the skill that `flicker skill install` writes.
pub const GUIDE_SKILL: &str = include_str!("guide.md");

/// No version from a library has this number.
const BUILT_IN: u32 = 0;

impl Checkout {
    /// Switches the skill and its block on or off, and syncs. `hook` is the start-up hook; `None` leaves it as it is.
    pub async fn set_guide(
        &self,
        library: &dyn Library,
        installed: bool,
        hook: Option<bool>,
    ) -> Result<Option<Synced>> {
        let _guard = self.tree.lock(Area::Project, true)?;
        let settings = self.settings()?;
        if !installed && settings.project.is_none() && self.library_id().is_none() {
            return Ok(None);
        }
        let ledger = self.project_ledger()?;
        let (facts, _) = self.facts(&ledger);
        let is_hand_written = facts::ownership(&facts, &ledger.books[&Layer::Shared].record) == Ownership::HandWritten;
        let backups = if is_hand_written && !settings.overlay { self.set_block(installed, &ledger)? } else { None };
        let switch = |on: bool| on.then_some(true.into());
        let settings = vec![("guide", switch(installed)), ("hook", switch(hook.unwrap_or(settings.hook)))];
        let options = SyncOptions { settings, ..SyncOptions::default() };
        let mut synced = self.sync_locked(std::future::ready(Ok(library)), &options).await?;
        if let Some(backups) = backups {
            let path = facts.real(&document::path()).to_string();
            synced.survey.files.insert(0, FileChange { action: FileAction::Change, path, from: None });
            synced.backups.extend(backups);
        }
        Ok(Some(synced))
    }

    /// Adds the block to a hand-written AGENTS.md, or removes it. Returns the backups, if that changed the file.
    fn set_block(&self, present: bool, ledger: &Ledger) -> Result<Option<Vec<Place>>> {
        let place = Place::from(document::path());
        let (bytes, found) = self.read_for_update(&place, limits::TEXT_BYTES)?;
        let old = std::str::from_utf8(&bytes)
            .map_err(|_| Error::invalid("AGENTS.md is not UTF-8 text").hint("save it as UTF-8"))?;
        let new = if present {
            document::add_block(old, Block::Guide, document::GUIDE)
        } else {
            document::remove_block(old, Block::Guide)
        };
        let new = new.map_err(|error| error.about(&place))?;
        if document::differ_in_spacing_only(old, &new) {
            return Ok(None);
        }
        let real = self.tree.resolve(&place)?;
        let backups = Vec::from_iter(has_edited_block(old).then(|| copy_of(ledger, &real, bytes.clone())).transpose()?);
        self.tree.update(&self.backup_updates(&backups)?)?;
        self.tree.update(&[Update::write(NewFile::text(real, new), found).precious()])?;
        Ok(Some(backups.into_iter().map(|backup| backup.place).collect()))
    }
}

/// Whether the document's block holds something other than what Flicker puts there.
pub(super) fn has_edited_block(text: &str) -> bool {
    Block::Guide.is_in(text)
        && !document::add_block(text, Block::Guide, document::GUIDE)
            .is_ok_and(|ours| document::differ_in_spacing_only(text, &ours))
}

pub(super) fn is_guide(locked: &Locked) -> bool {
    locked.version == BUILT_IN
}

/// Adds the skill as a row of the org's, unless the org assigns a skill of that name itself.
pub(super) fn add_skill(snapshot: &mut Snapshot, blobs: &mut Blobs) -> Result<()> {
    let id = EntryId { owner: Owner::Org, key: EntryKey { kind: Kind::Skill, name: "flicker".parse()? } };
    if snapshot.org.rows().iter().any(|row| row.entry.id == id) {
        return Ok(());
    }
    let prepared = content::prepare(&id.key, &[File::main(Kind::Skill, GUIDE_SKILL)])?;
    blobs.extend(prepared.blobs);
    let (target, terms) = Default::default();
    let row = Row {
        assignment: Assignment {
            owner: Owner::Org,
            reach: Reach::Everywhere,
            entry: id.clone(),
            target,
            terms,
            position: 0,
        },
        entry: Entry { id, state: State::Live, pack: None, project_only: false, source: None, latest: BUILT_IN },
        version: Version::unpublished(BUILT_IN, prepared.content),
    };
    snapshot.org = OrgRows::split([snapshot.org.rows(), &[row]].concat()).0;
    Ok(())
}
