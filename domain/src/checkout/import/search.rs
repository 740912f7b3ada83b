//! Finding the skills, MCP servers and subagents that a repository holds.

use std::collections::BTreeSet;

use super::Intake;
use crate::checkout::FolderItem;
use crate::content::frontmatter::Document;
use crate::content::{self, mcp, skill};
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
    /// What its harness calls it.
    pub(super) shown_name: String,
    pub(super) has_ignored_files: bool,
    /// Why it cannot be moved.
    pub(super) fixed_by: Option<String>,
}

impl<'a> Found<'a> {
    fn new(key: EntryKey, shown_name: &str, harness: &'a Harness, place: Place) -> Self {
        let (spots, files, shown_name) = (Vec::new(), Ok(Vec::new()), shown_name.to_owned());
        Self { key, harness, place, spots, files, shown_name, has_ignored_files: false, fixed_by: None }
    }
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
        for item in self.list_or_name(parent) {
            let (folder, name) = (parent.join(&item.name), item.name.as_str());
            if !item.is_folder {
                self.name_loose_skill(&folder);
                continue;
            }
            let items = self.list_or_name(&folder);
            let holds_skill = items.iter().any(|file| skill::is_main(file.name.as_str()));
            if items.is_empty() {
                continue;
            } else if name.starts_with('.') {
                self.report
                    .left
                    .push(format!("{folder}: only some harnesses read a folder whose name starts with a dot"));
            } else if holds_skill {
                match self.read_skill(harness, &folder, name) {
                    Ok(skill) => found.push(skill),
                    Err(error) => self.report.left.push(format!("{folder}: {error}")),
                }
            } else if depth > 1 {
                self.search_skills(harness, &folder, depth - 1, found);
            } else {
                self.report.left.push(format!("{folder}: it is too deep to be searched for skills"));
            }
        }
    }

    /// The items of a folder. One that a link leads out of the project to is named instead.
    fn list_or_name(&mut self, folder: &Place) -> Vec<FolderItem> {
        if let Err(error) = self.checkout.tree.resolve(folder) {
            self.report.left.push(error.message);
        }
        self.checkout.tree.list(folder)
    }

    fn name_loose_skill(&mut self, file: &Place) {
        let text =
            file.as_str().ends_with(".md").then(|| self.checkout.read_text(file, limits::SKILL_MAIN_BYTES).ok()?);
        if text
            .flatten()
            .is_some_and(|text| Document::parse(&text).is_ok_and(|main| main.text("description").is_some()))
        {
            self.report.left.push(format!("{file}: make it the SKILL.md of a folder of its own to adopt it"));
        }
    }

    fn read_skill(&self, harness: &'a Harness, folder: &Place, folder_name: &str) -> Result<Found<'a>> {
        let mut files = Vec::new();
        self.read_folder(folder, None, &mut files, &mut 0)?;
        files.iter().try_for_each(|file| content::refuse_lfs_pointer(&file.path, &file.bytes))?;
        let key = EntryKey { kind: Kind::Skill, name: skill::name_of(&files, folder_name)? };
        let spots =
            files.iter().map(|file| (Spot::file(folder.join(&file.path)), Fingerprint::of(&file.bytes))).collect();
        Ok(Found { spots, files: Ok(files), ..Found::new(key, folder_name, harness, folder.clone()) })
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
            tree.resolve(&place)?;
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
            for (shown_name, entry) in data[table].as_object().into_iter().flatten() {
                let Ok(name) = mcp::portable_name(shown_name) else {
                    self.report
                        .left
                        .push(format!("{place}: {shown_name:?} cannot be an entry's name; rename that server"));
                    continue;
                };
                let spec = entry
                    .as_object()
                    .ok_or_else(|| "it is not an object".into())
                    .and_then(|entry| harness.read_server(entry));
                let files = spec.map(|spec| vec![File::main(Kind::Mcp, serde_json::Value::Object(spec).to_string())]);
                let spot = Spot { place: place.clone(), key: vec![table.to_owned(), shown_name.clone()], item: None };
                let (key, spots) = (EntryKey { kind: Kind::Mcp, name }, vec![(spot, Fingerprint::of_value(entry))]);
                found.push(Found { spots, files, ..Found::new(key, shown_name, harness, place.clone()) });
            }
        }
    }

    fn search_agents(&mut self, harness: &'a Harness, found: &mut Vec<Found<'a>>) {
        let Some(folders) = harness.declaration().agents else { return };
        for folder in
            [&folders.project].into_iter().chain(folders.also_reads).map(|folder| self.facts.homes.place(folder))
        {
            for item in self.list_or_name(&folder) {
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
                    let document = neutral.as_ref().ok().and_then(|text| Document::parse(text).ok());
                    let shown_name = document.as_ref().and_then(|document| document.text("name")).unwrap_or(stem);
                    let name = shown_name.parse().ok().or_else(|| Name::slug(document.as_ref()?.text("name")?));
                    let key = EntryKey { kind: Kind::Agent, name: name.map_or_else(|| stem.parse(), Ok)? };
                    let spots = vec![(Spot::file(place.clone()), Fingerprint::of(&bytes))];
                    let files = neutral.map(|text| vec![File::main(Kind::Agent, text)]);
                    Ok(Found { spots, files, ..Found::new(key, shown_name, harness, place.clone()) })
                };
                match read() {
                    Ok(agent) => found.push(agent),
                    Err(error) => self.report.left.push(format!("{place}: {error}")),
                }
            }
        }
    }
}
