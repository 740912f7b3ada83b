//! Handing a repository back. It needs no library, so that leaving always works.

use std::collections::BTreeSet;

use super::backups::copy_of;
use super::ledger::Ledger;
use super::{Area, Checkout, Edit, Settings, configs, guide};
use crate::document::{self, Block};
use crate::harness::{Place, Syntax};
use crate::model::Digest;
use crate::plan::{Layer, Node, found_value};
use crate::projection::{HOOK_COMMAND, Holder, Spot};
use crate::record::{FOUND, Record, Written};
use crate::{Error, Result, limits};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ejected {
    /// The files that lost their markers.
    pub cleaned: Vec<Place>,
    pub removed: Vec<Place>,
    /// Copies of the files that lost something which a person wrote.
    pub backups: Vec<Place>,
}

impl Checkout {
    /// Leaves the generated files as ordinary ones, and takes away every marker, record and setting of ours.
    pub fn eject(&self) -> Result<Ejected> {
        let _guard = self.tree.lock(Area::Project, true)?;
        let ledger = self.project_ledger()?;
        ledger.lock().map_or(Ok(()), Record::refuse_merged)?;
        let mut ejected = Ejected::default();
        let document = Spot::file(document::path());
        let written = ledger.records().flat_map(|(_, record)| &record.written);
        let mut marked: BTreeSet<&Spot> =
            written.filter(|written| written.holder.entry().is_none()).map(|written| &written.spot).collect();
        marked.extend(self.tree.resolve(&document.place).is_ok().then_some(&document));
        for spot in marked {
            if spot.is_file() {
                self.clean_file(&spot.place, &ledger, &mut ejected)?;
            } else {
                self.clean_key(spot, &ledger, &mut ejected)?;
            }
        }
        self.remove_own_skill(&ledger, &mut ejected)?;

        self.tree.release_excludes()?;
        self.remove_settings(&ledger, &mut ejected)?;
        let personal = [ledger.books[&Layer::Personal].place.clone(), ledger.kept_place()];
        let spares = personal.iter().filter_map(|place| ledger.spare_of(place));
        let books = ledger.books.values().flat_map(|book| [book.intent_place.clone(), book.place.clone()]);
        for place in spares.chain(books).chain([ledger.kept_place()]).filter(|place| self.tree.exists(place)) {
            let real = self.tree.resolve(&place)?;
            self.tree.remove(&[&real])?;
            ejected.removed.push(real);
        }
        self.tree.tidy()?;
        Ok(ejected)
    }

    /// Removes those files of Flicker's own skill that no one has edited.
    fn remove_own_skill(&self, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
        for (_, record) in ledger.records() {
            let Some(locked) = record.entries.iter().find(|locked| guide::is_guide(locked)) else { continue };
            let holder = Holder::Entry(locked.key.clone());
            let is_ours = |written: &&Written| {
                let was_found = record.scaffolds.contains(&(written.spot.place.clone(), FOUND.to_owned()));
                written.holder == holder && written.spot.is_file() && !was_found
            };
            for written in record.written.iter().filter(is_ours) {
                for seen in self.tree.look(&[&written.spot.place]) {
                    if matches!(seen.node, Node::File { print, .. } if print.matches(&written.print)) {
                        self.replace(&seen.real, String::new(), seen.digest(), ejected)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn remove_settings(&self, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
        let place = Place::from(Settings::path());
        let (bytes, found @ Some(_)) = self.read_for_update(&place, limits::TEXT_BYTES)? else { return Ok(()) };
        let text = String::from_utf8_lossy(&bytes);
        let is_set_by_a_command = |key: &String| ["project", "overlay", "guide", "hook"].contains(&key.as_str());
        let data = self.formats.parse(Syntax::Toml, &text).ok();
        let has_only_our_keys =
            data.as_ref().and_then(|data| data.as_object()).is_some_and(|table| table.keys().all(is_set_by_a_command));
        if !has_only_our_keys || !self.formats.comments(Syntax::Toml, &text).is_empty() {
            self.save(&place, &bytes, ledger, ejected)?;
        }
        self.replace(&place, String::new(), found, ejected)
    }

    fn clean_file(&self, place: &Place, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
        let (bytes, found) = self.read_for_update(place, limits::TEXT_BYTES)?;
        let Ok(old) = std::str::from_utf8(&bytes) else { return Ok(()) };
        let new = plain(old).map_err(|error| error.about(place))?;
        if new == old {
            return Ok(());
        }
        if guide::has_edited_block(old) {
            self.save(place, &bytes, ledger, ejected)?;
        }
        self.replace(place, new, found, ejected)
    }

    fn clean_key(&self, spot: &Spot, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
        let seen = self.look_at_config(&spot.place, ledger);
        let data = seen.data.map_err(|reason| Error::invalid(reason).hint("mend it, then run the command again"))?;
        let (Some(old), Ok(Some(value))) = (seen.text, found_value(&data, spot)) else { return Ok(()) };
        let cleaned = value.as_str().map(plain).transpose()?.map(serde_json::Value::from);
        let edit = match &cleaned {
            Some(cleaned) if cleaned != value => Edit::Set(&spot.key, cleaned),
            None if spot.item.is_some() && value.to_string().contains(HOOK_COMMAND) => {
                Edit::RemoveItem(&spot.key, value)
            }
            _ => return Ok(()),
        };
        if value.as_str().is_some_and(guide::has_edited_block) {
            self.save(&spot.place, old.as_bytes(), ledger, ejected)?;
        }
        let config = self.declared(&spot.place)?;
        let mut scaffolds = configs::scaffolds_of(ledger).remove(&spot.place).unwrap_or_default();
        let new = self.formats.edit(config.syntax, &old, &[edit], &mut scaffolds)?;
        let new = if configs::is_bare(config, &new, &scaffolds) { String::new() } else { new };
        self.replace(&spot.place, new, Some(Digest::of(old.as_bytes())), ejected)
    }

    /// Gives a file this text, or removes it if that is empty.
    fn replace(&self, place: &Place, text: String, found: Option<Digest>, ejected: &mut Ejected) -> Result<()> {
        let update = self.text_update(place, text, found)?.precious();
        self.tree.update(std::slice::from_ref(&update))?;
        ejected.cleaned.retain(|cleaned| *cleaned != update.place);
        if update.file.is_some() { &mut ejected.cleaned } else { &mut ejected.removed }.push(update.place);
        Ok(())
    }

    fn save(&self, place: &Place, bytes: &[u8], ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
        let backup = copy_of(ledger, &self.tree.resolve(place)?, bytes.to_vec().into())?;
        self.tree.update(&self.backup_updates(std::slice::from_ref(&backup))?)?;
        ejected.backups.push(backup.place);
        Ok(())
    }
}

fn plain(generated: &str) -> Result<String> {
    Ok(document::without_markers(&document::remove_block(generated, Block::Guide)?))
}
