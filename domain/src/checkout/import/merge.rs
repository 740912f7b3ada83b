//! Making one entry of the copies that several harnesses have of it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Intake;
use super::rules::clashes;
use super::search::Found;
use crate::content::agent::Agent;
use crate::content::mcp::{Object, Spec};
use crate::content::{self, secrets};
use crate::harness::{Inexpressible, Output, Scope, Server};
use crate::library::{History, Publish};
use crate::model::{EntryKey, File, Fingerprint, Kind};
use crate::{Result, text};

const DIFFERENT: &str = "its copies differ; make them the same or delete one, then import again";

impl Intake<'_> {
    pub(super) fn merge(
        &self,
        key: &EntryKey,
        copies: &[Found<'_>],
        histories: &[History],
    ) -> Result<Publish, Inexpressible> {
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
        let spec = Spec::from_object(merged.clone())?;
        spec.refuse_ignored_limits()?;
        for (Found { harness, .. }, own) in copies.iter().zip(transports) {
            let server = Server { name: &key.name, spec: &spec, extras: &harness.extras(&spec), replaces: None };
            // A dialect may have no words for a detail, so a copy also agrees if it is what its harness would be given.
            let gives_own = |output: &Output| match output {
                Output::Key { value: Value::Object(entry), .. } => harness
                    .read_server(entry)
                    .is_ok_and(|given| Spec::from_object(given).is_ok_and(|given| given.transport.is_same(&own))),
                _ => false,
            };
            match harness.server(&server, Scope::Shared, self.facts) {
                outputs if spec.transport.is_same(&own) => drop(outputs?),
                Ok(outputs) if outputs.iter().any(gives_own) => {}
                _ => return Err(DIFFERENT.into()),
            }
        }
        Ok(Value::Object(merged).to_string())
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
    for (Found { harness, .. }, own) in copies.iter().zip(&agents) {
        // A dialect may word the same limits in another way.
        let given = || Agent::parse(&harness.read_agent(&harness.agent(&key.name, &agents[0]).ok()?, None).ok()?).ok();
        if essence(own) != essence(&agents[0]) && given().is_none_or(|given| essence(&given) != essence(own)) {
            return Err(DIFFERENT.into());
        }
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
