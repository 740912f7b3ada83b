//! Flicker's own skill, and the block in AGENTS.md that points agents to it.

use super::{Area, Checkout, SyncOptions, Synced, facts};
use crate::content::{self, Blobs};
use crate::document::{self, Block};
use crate::harness::Place;
use crate::library::{Library, OrgRows, Snapshot};
use crate::model::{Assignment, DescribedBy, Entry, EntryId, EntryKey, File, Kind, Owner, Reach, Row, State, Version};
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
        if facts::ownership(&facts, &ledger.books[&Layer::Shared].record) == Ownership::HandWritten && !settings.overlay
        {
            self.set_block(installed)?;
        }
        let switch = |on: bool| on.then_some(true.into());
        self.change_settings(&[("guide", switch(installed)), ("hook", switch(hook.unwrap_or(settings.hook)))])?;
        self.sync_locked(std::future::ready(Ok(library)), &SyncOptions::default()).await.map(Some)
    }

    fn set_block(&self, present: bool) -> Result<()> {
        let place = Place::from(document::path());
        let bytes = self.tree.read(&place, limits::TEXT_BYTES)?.unwrap_or_default();
        let old = std::str::from_utf8(&bytes)
            .map_err(|_| Error::invalid("AGENTS.md is not UTF-8 text").hint("save it as UTF-8"))?;
        let new = if present {
            document::add_block(old, Block::Guide, document::GUIDE)
        } else {
            document::remove_block(old, Block::Guide)
        };
        match new.map_err(|error| error.about(&place))? {
            new if new == old => Ok(()),
            new => self
                .tree
                .write(&[super::NewFile { precious: true, ..super::NewFile::text(self.tree.resolve(&place)?, new) }]),
        }
    }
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
        version: Version {
            number: BUILT_IN,
            content: prepared.content,
            described_by: DescribedBy::Upstream,
            source: None,
            citations: Vec::new(),
            note: String::new(),
            author: "flicker".into(),
            created_at: 0,
        },
    };
    snapshot.org = OrgRows::split([snapshot.org.rows(), &[row]].concat()).0;
    Ok(())
}
