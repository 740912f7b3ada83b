//! Turning the copies that were found into one entry each. What cannot be carried over whole is left as it is.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Intake;
use super::rules::clashes;
use super::search::Found;
use crate::content::agent::Agent;
use crate::content::mcp::{Object, Spec};
use crate::content::{self, secrets};
use crate::harness::{Inexpressible, Scope, Server};
use crate::library::{Amend, Change, History, Publish};
use crate::model::{EntryKey, File, Fingerprint, Kind, Owner, RelPath, Selector};
use crate::plan::Layer;
use crate::projection::Holder;
use crate::record::Written;
use crate::{Result, text};

const DIFFERENT: &str = "its copies differ; make them the same or delete one, then import again";

impl Intake<'_> {
    pub(super) async fn take_the_rest(&mut self) -> Result<()> {
        let found = self.search();
        let mut copies: BTreeMap<EntryKey, Vec<Found<'_>>> = BTreeMap::new();
        for copy in self.without_managed(found) {
            copies.entry(copy.key.clone()).or_default().push(copy);
        }
        let histories =
            self.library.histories(Owner::Org, &copies.keys().map(Selector::from).collect::<Vec<_>>()).await?;
        for (key, copies) in copies {
            let places: Vec<_> = copies.iter().map(|copy| copy.place.clone()).collect();
            match self.merge(&key, &copies, &histories) {
                Err(Inexpressible(reason)) => {
                    self.report.left.push(format!("{key} in {}: {reason}", text::join(places, " and ")))
                }
                Ok(publish) => {
                    self.take(publish, places);
                    // A skill with no description was loading, so it must not become a draft.
                    self.changes.push(Change::Amend(Amend::new(Selector::from(&key))));
                    copies.into_iter().try_for_each(|copy| self.claim(copy))?;
                }
            }
        }
        Ok(())
    }

    /// Drops what Flicker wrote, and what git ignores: that is someone's own, and must not become the org's.
    fn without_managed<'f>(&mut self, mut found: Vec<Found<'f>>) -> Vec<Found<'f>> {
        let records = self.ledger.records().filter(|(layer, _)| self.foreign.is_none() || *layer != Layer::Shared);
        let guide = self
            .foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            .filter(|locked| crate::checkout::guide::is_guide(locked));
        let guide: BTreeSet<&EntryKey> = guide.map(|locked| &locked.key).collect();
        let written = records
            .flat_map(|(_, record)| &record.written)
            .filter(|written| !matches!(written.holder, Holder::Switch(_)));
        let managed: BTreeSet<_> =
            written.map(|written| (self.facts.real_place(&written.spot.place), &written.spot.key)).collect();
        found.retain(|copy| {
            !guide.contains(&copy.key)
                && !copy
                    .spots
                    .iter()
                    .any(|(spot, _)| managed.contains(&(self.facts.real_place(&spot.place), &spot.key)))
        });

        let real = |spot: &crate::projection::Spot| self.checkout.tree.resolve(&spot.place).ok()?.in_project().cloned();
        let paths: Vec<RelPath> =
            found.iter().flat_map(|copy| &copy.spots).filter_map(|(spot, _)| real(spot)).collect();
        let ignored = self.checkout.tree.ignoring(&paths).ignored;
        found.retain_mut(|copy| {
            let stays: Vec<bool> =
                copy.spots.iter().map(|(spot, _)| !real(spot).is_some_and(|path| ignored.contains(&path))).collect();
            if !stays.contains(&true) {
                self.report
                    .left
                    .push(format!("{} in {}: git ignores it, so it is taken to be yours alone", copy.key, copy.place));
                return false;
            }
            let [mut spots, mut files] = [stays.iter(), stays.iter()];
            copy.spots.retain(|_| spots.next() == Some(&true));
            copy.files.iter_mut().for_each(|all| all.retain(|_| files.next() == Some(&true)));
            true
        });
        found
    }

    fn merge(&self, key: &EntryKey, copies: &[Found<'_>], histories: &[History]) -> Result<Publish, Inexpressible> {
        let each = copies.iter().map(|copy| copy.files.clone()).collect::<Result<Vec<_>, _>>()?;
        let texts: Vec<_> = each.iter().flatten().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
        let files = match key.kind {
            Kind::Mcp => vec![File::main(key.kind, self.merge_servers(key, copies, &texts)?)],
            Kind::Agent => vec![File::main(key.kind, merge_agents(key, copies, &texts)?)],
            _ => merge_skills(each.clone())?,
        };
        for file in &files {
            if let Some(line) = String::from_utf8_lossy(&file.bytes).lines().position(secrets::in_text) {
                return Err(format!(
                    "line {} of {} looks like a credential, and none is copied into the library",
                    line + 1,
                    file.path
                )
                .into());
            }
        }
        let publish = Publish { note: "Imported".into(), ..Publish::new(key.clone(), files) };
        match clashes(&publish, histories)? {
            true => Err(
                "the library already has a different entry of that name; rename this one, or publish it over that one"
                    .into(),
            ),
            false => Ok(publish),
        }
    }

    fn merge_servers(
        &self,
        key: &EntryKey,
        copies: &[Found<'_>],
        texts: &[impl AsRef<str>],
    ) -> Result<String, Inexpressible> {
        let mut merged = Object::new();
        let mut transports = Vec::new();
        for text in texts {
            let object: Object = serde_json::from_str(text.as_ref()).map_err(|error| error.to_string())?;
            if let Some(field) = secrets::in_spec(&object.clone().into()).first() {
                return Err(format!(
                    "`{field}` looks like a literal credential; make it a variable, then import again"
                )
                .into());
            }
            transports.push(Spec::from_object(object.clone())?.transport);
            for (field, value) in object {
                match (merged.get_mut(&field), value) {
                    (Some(Value::Object(all)), Value::Object(own)) if field == "harness" => all.extend(own),
                    (None, value) => drop(merged.insert(field, value)),
                    _ => {}
                }
            }
        }
        if !transports.iter().all(|transport| transport.is_same(&transports[0])) {
            return Err(DIFFERENT.into());
        }
        let spec = Spec::from_object(merged.clone())?;
        for harness in copies.iter().map(|copy| copy.harness) {
            let server = Server { name: &key.name, spec: &spec, extras: &harness.extras(&spec), replaces: None };
            harness.server(&server, Scope::Shared, self.facts)?;
        }
        Ok(Value::Object(merged).to_string())
    }

    /// Marks a copy as ours to rewrite or move.
    fn claim(&mut self, copy: Found<'_>) -> Result<()> {
        let holder = Holder::Entry(copy.key);
        for (spot, print) in copy.spots {
            let written = Written { holder: holder.clone(), spot, print, executable: false };
            if written.is_recordable(&self.checkout.harnesses, &self.facts.homes) {
                self.adopted.push((written.holder, written.spot, print));
            } else if written.spot.is_file() {
                self.moved.push((written.holder, self.checkout.tree.resolve(&written.spot.place)?, print));
            }
        }
        Ok(())
    }
}

fn merge_skills(mut copies: Vec<Vec<File>>) -> Result<Vec<File>, Inexpressible> {
    let outline = |files: &[File]| -> BTreeSet<_> {
        files.iter().map(|file| (file.path.clone(), Fingerprint::of(&file.bytes).folded)).collect()
    };
    let mut merged = copies.swap_remove(0);
    for other in copies {
        if outline(&other) != outline(&merged) {
            return Err(DIFFERENT.into());
        }
        merged.iter_mut().zip(other).for_each(|(file, other)| file.executable |= other.executable);
    }
    Ok(merged)
}

fn merge_agents(key: &EntryKey, copies: &[Found<'_>], texts: &[impl AsRef<str>]) -> Result<String, Inexpressible> {
    let agents = texts.iter().map(|text| Agent::parse(text.as_ref())).collect::<Result<Vec<_>>>()?;
    let essence = |agent: &Agent| {
        let set = |tools: &[String]| tools.iter().cloned().collect::<BTreeSet<_>>();
        (
            agent.description.clone(),
            text::with_lf(agent.prompt.trim()).into_owned(),
            agent.tools.as_deref().map(set),
            set(&agent.disallowed_tools),
        )
    };
    if !agents.iter().all(|agent| essence(agent) == essence(&agents[0])) {
        return Err(DIFFERENT.into());
    }
    let extras: Object =
        agents.iter().filter_map(|agent| agent.document.get("harness")?.as_object().cloned()).flatten().collect();
    let first = agents[0].document.clone();
    let merged =
        if extras.is_empty() { texts[0].as_ref().to_owned() } else { first.with("harness", extras).to_string() };
    let prepared = content::prepare(key, &[File::main(key.kind, merged.clone())])?;
    let agent = Agent::parse(prepared.blobs.main_text(key.kind, &prepared.content)?)?;
    copies.iter().try_for_each(|copy| copy.harness.agent(&key.name, &agent).map(drop))?;
    Ok(merged)
}
