//! Handing a repository back. It needs no library, so that leaving always works.

use std::collections::BTreeSet;

use super::{Area, Checkout, Edit, NewFile, Settings, configs, guide, ledger::Ledger};
use crate::document::{self, Block};
use crate::harness::Place;
use crate::model::Fingerprint;
use crate::plan::{Node, found_value};
use crate::projection::{HOOK_COMMAND, Holder, Spot};
use crate::record::Record;
use crate::{Error, Result, limits};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ejected {
    /// The files that lost their markers.
    pub cleaned: Vec<Place>,
    pub removed: Vec<Place>,
}

impl Checkout {
    /// Leaves the generated files as ordinary ones, and takes away every marker, record and setting of ours.
    pub fn eject(&self) -> Result<Ejected> {
        let _guard = self.tree.lock(Area::Project, true)?;
        let ledger = self.project_ledger()?;
        ledger.lock().map_or(Ok(()), Record::refuse_merged)?;
        let written: Vec<_> = ledger.records().flat_map(|(_, record)| &record.written).collect();
        let mut ejected = Ejected::default();
        let document = Spot::file(document::path());
        let marked = written.iter().filter(|written| written.holder.entry().is_none()).map(|written| &written.spot);
        for spot in
            marked.chain(self.tree.resolve(&document.place).is_ok().then_some(&document)).collect::<BTreeSet<_>>()
        {
            let changed = if spot.is_file() { self.clean_file(&spot.place)? } else { self.clean_key(spot, &ledger)? };
            ejected.cleaned.extend(changed.then(|| spot.place.clone()));
        }

        let guides = ledger.records().flat_map(|(_, record)| &record.entries).filter(|locked| guide::is_guide(locked));
        let guides: Vec<Holder> = guides.map(|locked| Holder::Entry(locked.key.clone())).collect();
        let own_skill = written.iter().filter(|written| guides.contains(&written.holder) && written.spot.is_file());
        ejected.removed = self.remove_unchanged(own_skill.map(|written| (&written.spot.place, written.print)))?;

        self.tree.release_excludes()?;
        let books = ledger.books.values().flat_map(|book| [book.intent_place.clone(), book.place.clone()]);
        for place in books.chain([ledger.kept_place(), Settings::path().into()]).filter(|place| self.tree.exists(place))
        {
            self.tree.remove(&[&self.tree.resolve(&place)?])?;
            ejected.removed.push(place);
        }
        self.tree.tidy()?;
        Ok(ejected)
    }

    /// Removes those of the files that still hold what they did.
    pub(super) fn remove_unchanged<'a>(
        &self,
        files: impl Iterator<Item = (&'a Place, Fingerprint)>,
    ) -> Result<Vec<Place>> {
        let (places, prints): (Vec<_>, Vec<_>) = files.unzip();
        let seen = self.tree.look(&places).into_iter().zip(prints);
        let unchanged = seen.filter(|(seen, old)| matches!(seen.node, Node::File { print, .. } if print.matches(old)));
        let unchanged: Vec<Place> = unchanged.map(|(seen, _)| seen.real).collect();
        self.tree.remove(&unchanged.iter().collect::<Vec<_>>())?;
        Ok(unchanged)
    }

    fn clean_file(&self, place: &Place) -> Result<bool> {
        let bytes = self.tree.read(place, limits::TEXT_BYTES)?.unwrap_or_default();
        let Ok(old) = std::str::from_utf8(&bytes) else { return Ok(false) };
        let new = plain(old).map_err(|error| error.about(place))?;
        match self.tree.resolve(place)? {
            _ if new == old => return Ok(false),
            real if new.is_empty() => self.tree.remove(&[&real])?,
            real => self.tree.write(&[NewFile { precious: true, ..NewFile::text(real, new) }])?,
        }
        Ok(true)
    }

    fn clean_key(&self, spot: &Spot, ledger: &Ledger) -> Result<bool> {
        let seen = self.look_at_config(&spot.place, ledger);
        let data = seen.data.map_err(|reason| Error::invalid(reason).hint("mend it, then run the command again"))?;
        let (Some(old), Ok(Some(value))) = (seen.text, found_value(&data, spot)) else { return Ok(false) };
        let cleaned = value.as_str().map(plain).transpose()?.map(serde_json::Value::from);
        let edit = match &cleaned {
            Some(cleaned) if cleaned != value => Edit::Set(&spot.key, cleaned),
            None if spot.item.is_some() && value.to_string().contains(HOOK_COMMAND) => {
                Edit::RemoveItem(&spot.key, value)
            }
            _ => return Ok(false),
        };
        let config = self.declared(&spot.place)?;
        let mut scaffolds = configs::scaffolds_of(ledger).remove(&spot.place).unwrap_or_default();
        match self.formats.edit(config.syntax, &old, &[edit], &mut scaffolds)? {
            new if configs::is_bare(config, &new, &scaffolds) => self.tree.remove(&[&seen.real])?,
            new => self.tree.write(&[NewFile { precious: true, ..NewFile::text(seen.real, new) }])?,
        }
        Ok(true)
    }
}

fn plain(generated: &str) -> Result<String> {
    Ok(document::without_markers(&document::remove_block(generated, Block::Guide)?))
}
