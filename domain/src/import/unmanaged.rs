//! Reports the config that harnesses load from a project and that Flicker cannot import.

use crate::kinds::copies::is_in_a_layer;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Importer;
use crate::harness::{ConfigFile, FilePath, Harness, dialect};
use crate::model::{EntryKind, RelPath};
use crate::ports::Node;
use crate::sync::{found_value, look_at_config};
use crate::workspace::{Settings, local_folder};
use crate::{NextStep, document, limits, text};

impl Importer<'_> {
    /// Adds each such file or config key to the report's list of what is left as it is.
    pub(crate) fn name_unmanaged(&mut self) {
        let files = self.workspace.tree.project_files();
        let mut left = self.other_config();
        // Several harnesses may have one file, which is named once.
        let mut seen = BTreeSet::new();
        for harness in self.workspace.harnesses.iter() {
            left.extend(
                harness
                    .declaration()
                    .configs
                    .iter()
                    .filter(|config| seen.insert(config.address.in_project()))
                    .filter_map(|config| self.other_keys(harness, config, &files)),
            );
        }
        left.extend(self.nested_config(&files));
        left.extend(self.imported_files());
        self.report.left.extend(left);
    }

    /// Describes the files of the kinds that Flicker does not manage.
    fn other_config(&self) -> Vec<String> {
        let mut readers: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
        for harness in self.workspace.harnesses.iter() {
            for other in harness.other_config() {
                readers
                    .entry((other.path, other.holds))
                    .or_default()
                    .push(harness.title());
            }
        }
        let mut left = Vec::new();
        for ((path, holds), readers) in readers {
            let mut files = Vec::new();
            self.add_files(RelPath::fixed(path), &mut files);
            files.retain(|file| {
                !self.is_managed(file)
                    && !self.is_reported(file)
                    && !self.is_generated_from_copy(file)
            });
            if !files.is_empty() {
                let files = text::join(files, ", ");
                let readers = text::join(readers, " and ");
                let mut harnesses = self.workspace.harnesses.iter();
                let is_document = harnesses
                    .any(|harness| harness.declaration().fallback_documents.contains(&path));
                let advice = if is_document {
                    "; you can delete it once the rules say all that it does"
                } else {
                    ""
                };
                left.push(format!(
                    "{files}: Flicker does not manage {holds} for {readers}{advice}"
                ));
            }
        }
        left
    }

    /// Adds the file, or every file in the folder. A link that leads out of the project counts as a
    /// file.
    fn add_files(&self, path: RelPath, files: &mut Vec<RelPath>) {
        let tree = &self.workspace.tree;
        let file_path = FilePath::from(path.clone());
        let items = tree.list(&file_path);
        if items.is_empty()
            || path.depth() as u64 > limits::SKILL_DEPTH.max
            || path.file_name() == "node_modules"
        {
            let is_empty_folder = tree
                .look(&[&file_path])
                .iter()
                .any(|seen| seen.node == Node::Obstructed(Vec::new()));
            if tree.exists(&file_path) && !is_empty_folder {
                files.push(path);
            }
        } else {
            for item in items.iter() {
                self.add_files(path.join(&item.name), files);
            }
        }
    }

    /// Whether a sync wrote the file, or it is the document that this import adopts.
    fn is_managed(&self, file: &RelPath) -> bool {
        let path = FilePath::from(file.clone());
        let real = self.facts.real(file);
        real == self.facts.real(&document::path())
            || self
                .lockfiles
                .iter()
                .any(|(_, lockfile)| lockfile.file(&path).next().is_some())
            || self
                .report
                .adoptions
                .iter()
                .any(|(_, paths)| paths.contains(&path))
            || self
                .sync
                .adopted
                .iter()
                .any(|(_, adopted, _)| adopted.is_file() && adopted.place == path)
    }

    fn leads_to_managed(&self, link: &RelPath) -> bool {
        let real = self.workspace.tree.resolve(&link.clone().into());
        real.is_ok_and(|real| real.in_project().is_some_and(|real| self.is_managed(real)))
    }

    /// Whether an earlier sync made the file from a stored copy that this import adopts.
    fn is_generated_from_copy(&self, file: &RelPath) -> bool {
        let mut adopted = self.report.adoptions.iter().flat_map(|(_, paths)| paths);
        file.file_name().starts_with("flicker.") && adopted.any(is_in_a_layer)
    }

    /// Whether the report already says why the file is left, or that an entry has a copy of it.
    fn is_reported(&self, file: &RelPath) -> bool {
        let lines = self.report.left.iter().chain(&self.report.notices);
        let mut words = lines.flat_map(|line| line.split([' ', ':', ';', ',']));
        file.depth() > 2 && words.any(|word| word == file.as_str())
    }

    /// Describes the keys of a config file that are neither MCP servers nor written by Flicker.
    fn other_keys(
        &self,
        harness: &Harness,
        config: &ConfigFile,
        files: &[RelPath],
    ) -> Option<String> {
        let path = config.address.in_project()?;
        let file_path = self.facts.homes.place(&config.address);
        let data = match look_at_config(self.workspace, &file_path, self.lockfiles).data {
            Ok(data) => data,
            // The search for servers has said why it cannot be read.
            Err(reason) => return (!self.report.left.contains(&reason)).then_some(reason),
        };
        let written = self
            .lockfiles
            .iter()
            .flat_map(|(_, lockfile)| &lockfile.written);
        let adopted = self
            .sync
            .adopted
            .iter()
            .map(|(_, destination, _)| destination);
        let destinations: Vec<_> = written
            .map(|written| &written.destination)
            .chain(adopted)
            .filter(|destination| destination.place == file_path)
            .collect();
        let ours: Vec<&Value> = destinations
            .iter()
            .filter_map(|destination| found_value(&data, destination).ok()?)
            .collect();
        let is_partly_ours =
            |key: &String| destinations.iter().any(|one| one.key.first() == Some(key));
        let seed = dialect::parse_json(config.seed);
        let is_other = |(key, value): &(&String, &Value)| {
            *key != "$schema"
                && seed[key.as_str()].is_null()
                && Some(key.as_str()) != config.servers
                && holds_other(value, &ours)
        };
        let describe = |(key, value): (&String, &Value)| {
            let words = value
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            let is_path = |word: &&str| {
                word.ends_with(".md") || files.iter().any(|file| file.as_str() == *word)
            };
            match text::join(words.filter(is_path), ", ") {
                paths if paths.is_empty() && is_partly_ours(key) => format!("the rest of `{key}`"),
                paths if paths.is_empty() => format!("`{key}`"),
                paths => format!("`{key}` ({paths})"),
            }
        };
        let keys = text::join(
            data.as_object()?.iter().filter(is_other).map(describe),
            ", ",
        );
        (!keys.is_empty()).then(|| {
            format!(
                "{path}: Flicker does not manage {keys} for {}",
                harness.title()
            )
        })
    }

    /// Describes the config in subfolders, which a harness loads when it starts or reads a file
    /// there.
    fn nested_config(&self, files: &[RelPath]) -> Option<String> {
        let harnesses = &self.workspace.harnesses;
        let others = harnesses
            .iter()
            .flat_map(|harness| harness.other_config())
            .map(|other| RelPath::fixed(other.path));
        let loaded: BTreeSet<RelPath> = harnesses
            .project_paths()
            .into_iter()
            .chain(others)
            .collect();
        let skills: BTreeSet<_> = harnesses
            .iter()
            .flat_map(|harness| harness.declaration().project_skills.read())
            .filter_map(|folder| folder.in_project())
            .collect();
        let projects = files
            .iter()
            .filter(|file| file.file_name() == Settings::path().as_str());
        let projects: Vec<RelPath> = projects.filter_map(RelPath::parent).collect();
        let is_loaded = |below: &str| {
            let is_within = |path: &str| {
                below
                    .strip_prefix(path)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            if skills.iter().any(|folder| is_within(folder)) {
                below.ends_with(EntryKind::SKILL.main_file())
            } else {
                loaded.iter().any(|path| is_within(path.as_str()))
            }
        };
        let is_nested = |file: &&RelPath| {
            file.as_str()
                .match_indices('/')
                .any(|(at, _)| is_loaded(&file.as_str()[at + 1..]))
                && !loaded
                    .iter()
                    .chain(&projects)
                    .chain(&local_folder().parent())
                    .any(|path| file.is_within(path.as_str()))
                && !self.is_managed(file)
                && !self.leads_to_managed(file)
        };
        let nested = text::join(files.iter().filter(is_nested), ", ");
        (!nested.is_empty()).then(|| {
            let remedy = NextStep::UseProject
                .on("NAME")
                .tail(" in a subfolder to start another");
            format!("{nested}: Flicker manages config only at the project's root; {remedy}")
        })
    }

    /// Describes the files that rules include with `@`.
    fn imported_files(&self) -> Option<String> {
        let declared = self.workspace.harnesses.project_paths();
        let imported = self
            .facts
            .files
            .keys()
            .filter(|file| !declared.contains(file) && !self.is_managed(file));
        let imported = text::join(imported, ", ");
        (!imported.is_empty()).then(|| {
            format!("{imported}: a rule keeps its `@` imports, and the files stay as they are")
        })
    }
}

/// Whether a value contains anything besides the values in `ours`. Those are compared by address,
/// since an equal value under another key is the user's.
fn holds_other(value: &Value, ours: &[&Value]) -> bool {
    match value {
        _ if ours.iter().any(|own| std::ptr::eq(*own, value)) => false,
        // The next sync takes over a hook that an earlier one wrote.
        _ if dialect::generated_command(value).is_some() => false,
        Value::Object(table) => table.values().any(|inner| holds_other(inner, ours)),
        Value::Array(items) => items.iter().any(|item| holds_other(item, ours)),
        _ => true,
    }
}
