//! Config files: reading the keys that a plan is about, and working out their new text.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::ledger::Ledger;
use super::{Checkout, Edit};
use crate::harness::{ConfigFile, Place};
use crate::model::Fingerprint;
use crate::plan::{Disk, Plan, SeenConfig, Step, found_value};
use crate::projection::Body;
use crate::record::Written;
use crate::{Error, Result, limits, text};

/// The scaffold that says that a sync created the file itself.
pub(super) const MADE_FILE: &str = "file";

/// A config file's next text.
#[derive(Clone, Debug)]
pub(super) struct Rewrite {
    pub(super) place: Place,
    pub(super) real: Place,
    pub(super) old: Option<String>,
    pub(super) new: Option<String>,
}

pub(super) type Scaffolds = BTreeMap<Place, BTreeSet<String>>;

impl Checkout {
    pub(super) fn look_at_config(&self, place: &Place, ledger: &Ledger) -> SeenConfig {
        let mut seen = SeenConfig { real: place.clone(), text: None, mended: None, data: Ok(Value::Null) };
        let mut earlier = None;
        while let Err(error) = self.read_config(place, ledger, &mut seen) {
            // A running harness may be halfway through writing it, so only a text that stays the same is refused.
            if seen.text == earlier {
                seen.data = Err(error.message);
                break;
            }
            earlier = seen.text.take();
        }
        seen
    }

    /// The data of a config file, or null if it is missing or unreadable.
    pub(super) fn config_data(&self, config: &ConfigFile) -> Value {
        let text = self.read_text(&self.machine.homes.place(&config.address), limits::TEXT_BYTES).ok().flatten();
        text.and_then(|text| self.formats.parse(config.syntax, &text).ok()).unwrap_or_default()
    }

    fn read_config(&self, place: &Place, ledger: &Ledger, seen: &mut SeenConfig) -> Result<()> {
        let config = self.declared(place)?;
        seen.real = self.tree.resolve(place)?;
        let Some(bytes) = self.tree.read(place, limits::TEXT_BYTES)? else { return Ok(()) };
        let text = String::from_utf8(bytes.into()).map_err(|_| Error::invalid(format!("{place} is not UTF-8 text")))?;
        let text = seen.text.insert(text);
        let parsed = self.formats.parse(config.syntax, text).or_else(|error| {
            seen.mended = self.side_of_our_conflict(config, place, text, ledger);
            self.formats.parse(config.syntax, seen.mended.as_ref().ok_or(error)?)
        });
        seen.data = Ok(parsed.map_err(|error| Error::invalid(format!("{place} does not parse: {}", error.message)))?);
        Ok(())
    }

    /// One side of a merge conflict, if the sides differ in nothing but keys that we wrote.
    fn side_of_our_conflict(
        &self,
        config: &ConfigFile,
        place: &Place,
        source: &str,
        ledger: &Ledger,
    ) -> Option<String> {
        let [ours, theirs] = text::merge_sides(source)?;
        let written: Vec<&Written> =
            ledger.records().flat_map(|(_, record)| &record.written).filter(|w| w.spot.place == *place).collect();
        let without_ours = |side: &str| {
            let data = self.formats.parse(config.syntax, side).ok()?;
            let mut removals = BTreeMap::new();
            for Written { spot, print, .. } in &written {
                let value = found_value(&data, spot).ok()?.filter(|value| Fingerprint::of_value(value) == *print);
                removals.extend(value.map(|value| {
                    (
                        spot,
                        if spot.item.is_some() { Edit::RemoveItem(&spot.key, value) } else { Edit::Remove(&spot.key) },
                    )
                }));
            }
            let mut scaffolds = scaffolds_of(ledger).remove(place).unwrap_or_default();
            let rest =
                self.formats.edit(config.syntax, side, &removals.into_values().collect::<Vec<_>>(), &mut scaffolds);
            Some(squeezed(&rest.ok()?))
        };
        (without_ours(&ours)? == without_ours(&theirs)?).then_some(ours)
    }

    /// The new text of each config file that the plan touches, or the first file that cannot take its edits.
    pub(super) fn rewrites(
        &self,
        plan: &Plan,
        disk: &Disk,
        scaffolds: &mut Scaffolds,
    ) -> Result<Vec<Rewrite>, (Place, String)> {
        let mut rewrites: Vec<Rewrite> = Vec::new();
        for (place, seen) in &disk.configs {
            let steps: Vec<&Step> =
                plan.steps.iter().filter(|step| !step.spot.is_file() && step.real == seen.real).collect();
            let Ok(data) = &seen.data else { continue };
            if (steps.is_empty() && seen.mended.is_none()) || rewrites.iter().any(|rewrite| rewrite.real == seen.real) {
                continue;
            }
            let cannot = |error: Error| (seen.real.clone(), format!("{place} cannot be edited: {}", error.message));
            let config = self.declared(place).map_err(cannot)?;
            let scaffolds = scaffolds.entry(place.clone()).or_default();
            if seen.text.is_none() {
                *scaffolds = [MADE_FILE.to_owned()].into();
            }
            let start = seen.mended.as_deref().or(seen.text.as_deref()).unwrap_or(config.seed);
            let mut edits: Vec<Edit<'_>> = steps.iter().filter_map(|step| edit_of(step, data)).collect();
            // Additions go first, so that a table is not taken down only to be built again.
            edits.sort_by_key(|edit| matches!(edit, Edit::Remove(_) | Edit::RemoveItem(..)));
            let new = self.formats.edit(config.syntax, start, &edits, scaffolds).map_err(cannot)?;
            limits::TEXT_BYTES.check("with these servers it", new.len()).map_err(cannot)?;
            let is_bare = is_bare(config, &new, scaffolds);
            rewrites.push(Rewrite {
                place: place.clone(),
                real: seen.real.clone(),
                old: seen.text.clone(),
                new: (!is_bare).then_some(new),
            });
        }
        Ok(rewrites)
    }

    pub(super) fn declared(&self, place: &Place) -> Result<&'static ConfigFile> {
        let config = self.harnesses.config_at(place, &self.machine.homes);
        config.ok_or_else(|| Error::failed(format!("no projector declares the config file {place}")))
    }
}

pub(super) fn scaffolds_of(ledger: &Ledger) -> Scaffolds {
    let mut scaffolds = Scaffolds::new();
    for (place, what) in ledger.records().flat_map(|(_, record)| &record.scaffolds) {
        scaffolds.entry(place.clone()).or_default().insert(what.clone());
    }
    scaffolds
}

/// Whether a file that a sync created is back to how it started, and so can go.
pub(super) fn is_bare(config: &ConfigFile, text: &str, scaffolds: &BTreeSet<String>) -> bool {
    scaffolds.contains(MADE_FILE) && squeezed(text) == squeezed(config.seed)
}

fn edit_of<'a>(step: &'a Step, data: &'a Value) -> Option<Edit<'a>> {
    let key = &step.spot.key;
    Some(match (step.wanted.as_ref().map(|wanted| &wanted.body), step.spot.item) {
        (Some(Body::Value(value) | Body::Default(value)), None) => Edit::Set(key, value),
        (Some(Body::Value(value)), Some(_)) => Edit::Append(key, value),
        (None, None) => Edit::Remove(key),
        (None, Some(_)) => Edit::RemoveItem(key, found_value(data, &step.spot).ok()??),
        _ => return None,
    })
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
