//! Finding the skills, MCP servers and subagents that a repository holds.

use std::collections::BTreeSet;

use super::Intake;
use crate::content::frontmatter::Document;
use crate::content::skill;
use crate::harness::{Harness, Inexpressible, Place, Scope};
use crate::model::{EntryKey, File, Fingerprint, Kind, Name, RelPath};
use crate::plan::Node;
use crate::projection::Spot;
use crate::{Result, limits, text};

/// One copy of an entry, in one harness's place for it.
pub(super) struct Found<'a> {
    pub(super) key: EntryKey,
    pub(super) harness: &'a Harness,
    /// Its folder or file.
    pub(super) place: Place,
    pub(super) spots: Vec<(Spot, Fingerprint)>,
    /// In no harness's dialect, or why it cannot be put so.
    pub(super) files: Result<Vec<File>, Inexpressible>,
}

impl<'a> Intake<'a> {
    pub(super) fn search(&mut self) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        let mut searched = BTreeSet::new();
        let harnesses = &self.checkout.harnesses;
        // A folder that several harnesses read is put down to the one that it is written for.
        let folders = harnesses
            .iter()
            .flat_map(|h| [(h, h.declaration().project_skills.common), (h, h.declaration().project_skills.own)]);
        for (harness, folder) in
            folders.chain(harnesses.iter().flat_map(|h| h.declaration().project_skills.read().map(move |f| (h, f))))
        {
            let folder = self.facts.homes.place(&folder);
            if searched.insert(self.facts.real_place(&folder)) {
                self.search_skills(harness, &folder, crate::checkout::budget::GROUPING_DEPTH, &mut found);
            }
        }
        for harness in harnesses.iter() {
            self.search_servers(harness, &mut found);
            self.search_agents(harness, &mut found);
        }
        found
    }

    fn search_skills(&mut self, harness: &'a Harness, parent: &Place, depth: usize, found: &mut Vec<Found<'a>>) {
        let tree = &self.checkout.tree;
        for item in tree.list(parent).into_iter().filter(|item| item.is_folder && !item.name.as_str().starts_with('.'))
        {
            let folder = parent.join(&item.name);
            if !tree.list(&folder).iter().any(|file| skill::is_main(file.name.as_str())) {
                if depth > 1 {
                    self.search_skills(harness, &folder, depth - 1, found);
                }
                continue;
            }
            let mut files = Vec::new();
            match self
                .read_folder(&folder, None, &mut files, &mut 0)
                .and_then(|()| skill::name_of(&files, item.name.as_str()))
            {
                Ok(name) => {
                    let spots = files
                        .iter()
                        .map(|file| (Spot::file(folder.join(&file.path)), Fingerprint::of(&file.bytes)))
                        .collect();
                    found.push(Found {
                        key: EntryKey { kind: Kind::Skill, name },
                        harness,
                        place: folder,
                        spots,
                        files: Ok(files),
                    });
                }
                Err(error) => self.report.left.push(format!("{folder}: {error}")),
            }
        }
    }

    fn read_folder(
        &self,
        top: &Place,
        below: Option<&RelPath>,
        files: &mut Vec<File>,
        bytes_read: &mut usize,
    ) -> Result<()> {
        let tree = &self.checkout.tree;
        for item in tree.list(&below.map_or_else(|| top.clone(), |below| top.join(below))) {
            let path = below.map_or_else(|| item.name.clone(), |below| below.join(&item.name));
            let place = top.join(&path);
            limits::SKILL_DEPTH.check(&place, path.depth())?;
            if item.is_folder {
                self.read_folder(top, Some(&path), files, bytes_read)?;
            } else if let Some(bytes) =
                tree.read(&place, limits::SKILL_FILE_BYTES)?.filter(|bytes| !skill::is_litter(&path, bytes))
            {
                *bytes_read += bytes.len();
                limits::SKILL_BYTES.check(top, *bytes_read)?;
                limits::SKILL_FILES.check(top, files.len() + 1)?;
                let executable =
                    tree.look(&[&place]).iter().any(|seen| matches!(seen.node, Node::File { executable: true, .. }));
                files.push(File { path, bytes, executable });
            }
        }
        Ok(())
    }

    fn search_servers(&mut self, harness: &'a Harness, found: &mut Vec<Found<'a>>) {
        for config in harness.declaration().configs.iter().filter(|config| config.scopes.contains(&Scope::Shared)) {
            let (Some(table), place) = (config.servers, self.facts.homes.place(&config.address)) else { continue };
            let data = self.checkout.look_at_config(&place, self.ledger).data.unwrap_or_else(|reason| {
                self.report.left.push(reason);
                serde_json::Value::Null
            });
            for (name, entry) in data[table].as_object().into_iter().flatten() {
                let Ok(name) = name.parse::<Name>() else {
                    self.report.left.push(format!("{place}: {name:?} cannot be an entry's name; rename that server"));
                    continue;
                };
                let spec = entry
                    .as_object()
                    .ok_or_else(|| "it is not an object".into())
                    .and_then(|entry| harness.read_server(entry));
                let files = spec.map(|spec| vec![File::main(Kind::Mcp, serde_json::Value::Object(spec).to_string())]);
                let spot = Spot { place: place.clone(), key: vec![table.to_owned(), name.to_string()], item: None };
                let spots = vec![(spot, Fingerprint::of_value(entry))];
                found.push(Found {
                    key: EntryKey { kind: Kind::Mcp, name },
                    harness,
                    place: place.clone(),
                    spots,
                    files,
                });
            }
        }
    }

    fn search_agents(&mut self, harness: &'a Harness, found: &mut Vec<Found<'a>>) {
        let Some(folders) = harness.declaration().agents else { return };
        for folder in
            [&folders.project].into_iter().chain(folders.also_reads).map(|folder| self.facts.homes.place(folder))
        {
            for item in self.checkout.tree.list(&folder) {
                let place = folder.join(&item.name);
                let Some(stem) = item.name.as_str().strip_suffix(folders.extension).filter(|_| !item.is_folder) else {
                    self.report.left.extend(
                        item.is_folder.then(|| format!("{place}: move its subagents up into {folder} to adopt them")),
                    );
                    continue;
                };
                let read = || -> Result<_> {
                    let bytes = self.checkout.tree.read(&place, limits::SPEC_BYTES)?.unwrap_or_default();
                    let source = text::decode(&place, &bytes)?;
                    let parsed =
                        folders.syntax.map(|syntax| self.checkout.formats.parse(syntax, &source)).transpose()?;
                    let neutral = harness.read_agent(&source, parsed.as_ref());
                    let declared =
                        neutral.as_ref().ok().and_then(|text| Document::parse(text).ok()?.text("name")?.parse().ok());
                    let key = EntryKey { kind: Kind::Agent, name: declared.map_or_else(|| stem.parse(), Ok)? };
                    let (spots, files) = (
                        vec![(Spot::file(place.clone()), Fingerprint::of(&bytes))],
                        neutral.map(|text| vec![File::main(Kind::Agent, text)]),
                    );
                    Ok(Found { key, harness, place: place.clone(), spots, files })
                };
                match read() {
                    Ok(agent) => found.push(agent),
                    Err(error) => self.report.left.push(format!("{place}: {error}")),
                }
            }
        }
    }
}
