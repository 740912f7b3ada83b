//! Finding the subagents that a repository holds.

use std::collections::BTreeSet;

use crate::formats::agent::Agent;
use crate::formats::frontmatter::Document;
use crate::formats::mcp::Object;
use crate::harness::{FilePath, Harness, Inexpressible};
use crate::kinds::adoption::{COPIES_DIFFER, main_texts};
use crate::kinds::{FoundCopy, Search};
use crate::model::{EntryKey, EntryKind, File, Fingerprint, Kind, Name};
use crate::projection::Destination;
use crate::workspace::Workspace;
use crate::{Result, kinds, limits, text};

pub(super) fn find<'a>(search: &mut Search<'a>, harness: &'a Harness) {
    let Some(folders) = harness.declaration().agents else {
        return;
    };
    for folder in [&folders.project].into_iter().chain(folders.also_reads) {
        let folder = search.facts.homes.place(folder);
        for item in search.list(&folder) {
            let path = folder.join(&item.name);
            if item.is_folder {
                search.left.push(format!(
                    "{path}: move its subagents up into {folder} to adopt them"
                ));
            } else if let Some(stem) = item.name.as_str().strip_suffix(folders.extension) {
                match read_agent(search.workspace, harness, &path, stem) {
                    Ok(agent) => search.found.push(agent),
                    Err(error) => search.left.push(format!("{path}: {error}")),
                }
            }
        }
    }
}

/// Reads one subagent file as a copy of an entry. `stem` is the file's name without its extension.
fn read_agent<'a>(
    workspace: &Workspace,
    harness: &'a Harness,
    path: &FilePath,
    stem: &str,
) -> Result<FoundCopy<'a>> {
    let bytes = workspace
        .tree
        .read(path, limits::SPEC_BYTES)?
        .unwrap_or_default();
    let definition = definition_in(workspace, harness, &text::decode(path, &bytes)?)?;
    let document = definition
        .as_ref()
        .ok()
        .and_then(|text| Document::parse(text).ok());
    let declared = document.as_ref().and_then(|document| document.text("name"));
    let shown_name = declared.unwrap_or(stem);
    let name = match shown_name.parse().ok().or_else(|| Name::slug(declared?)) {
        Some(name) => name,
        None => stem.parse()?,
    };
    let mut found = FoundCopy::new(
        EntryKey::new(EntryKind::AGENT, name),
        shown_name,
        harness,
        path.clone(),
    );
    found.destinations = vec![(Destination::file(path.clone()), Fingerprint::of(&bytes))];
    found.files = definition.map(|text| vec![File::main(Kind::Agent, text)]);
    Ok(found)
}

/// Reads a file in the harness's dialect. The inner error says why a file that parses cannot be
/// carried over.
pub(super) fn definition_in(
    workspace: &Workspace,
    harness: &Harness,
    source: &str,
) -> Result<Result<String, Inexpressible>> {
    let syntax = harness
        .declaration()
        .agents
        .and_then(|folders| folders.syntax);
    let parsed = syntax
        .map(|syntax| workspace.formats.parse(syntax, source))
        .transpose()?;
    Ok(harness.read_agent(source, parsed.as_ref()))
}

/// One definition with the extra fields of all copies, which must have the same prompt and the same
/// tools.
pub(super) fn merge(copies: &[FoundCopy<'_>]) -> Result<String, Inexpressible> {
    let (key, texts) = (&copies[0].key, main_texts(copies)?);
    let agents = texts
        .iter()
        .map(|text| Agent::parse(text))
        .collect::<Result<Vec<_>>>()?;
    let compared_fields = |agent: &Agent| {
        let set = |tools: &[String]| tools.iter().cloned().collect::<BTreeSet<_>>();
        (
            agent.description.clone(),
            text::with_lf(agent.prompt.trim()).into_owned(),
            agent.tools.as_deref().map(set),
            set(&agent.disallowed_tools),
        )
    };
    for (FoundCopy { harness, .. }, own) in copies.iter().zip(&agents) {
        // A dialect may word the same limits in another way, so a copy also agrees if it equals the
        // first one after a round trip through its own harness.
        let round_tripped = || {
            Agent::parse(
                &harness
                    .read_agent(&harness.agent(&key.name, &agents[0]).ok()?, None)
                    .ok()?,
            )
            .ok()
        };
        if compared_fields(own) != compared_fields(&agents[0])
            && round_tripped()
                .is_none_or(|round_tripped| compared_fields(&round_tripped) != compared_fields(own))
        {
            return Err(COPIES_DIFFER.into());
        }
    }
    let extras: Object = agents
        .iter()
        .filter_map(|agent| agent.document.get("harness")?.as_object().cloned())
        .flatten()
        .collect();
    let first = agents[0].document.clone();
    let merged = if extras.is_empty() {
        texts[0].clone()
    } else {
        first.with("harness", extras).to_string()
    };
    let prepared = kinds::prepare(key, &[File::main(Kind::Agent, merged.clone())])?;
    let agent = Agent::parse(prepared.blobs.main_text(Kind::Agent, &prepared.content)?)?;
    copies
        .iter()
        .try_for_each(|copy| copy.harness.agent(&key.name, &agent).map(drop))?;
    Ok(merged)
}
