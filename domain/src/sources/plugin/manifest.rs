//! What a plugin's manifest and default folders say that it holds.

use regex_lite::Regex;
use serde_json::{Value, json};

use super::folder::Folder;
use crate::Result;
use crate::formats::glob::Glob;
use crate::harness::PluginFormat;

/// The parts that no other harness could take: a manifest's key, its default place, and a noun.
const NOT_CARRIED: &[(&str, &str, &str)] = &[
    (
        "extensions",
        "extensions",
        "extensions, which are code for one harness",
    ),
    ("themes", "themes", "themes"),
    ("apps", ".app.json", "hosted apps"),
    ("lspServers", ".lsp.json", "language servers"),
    ("outputStyles", "output-styles", "output styles"),
    ("monitors", "monitors", "monitors"),
    ("userConfig", "settings.json", "settings"),
    ("bin", "bin", "programs for the PATH"),
    (
        "rules",
        "rules",
        "rules, which no harness loads from a plugin",
    ),
];

pub(super) struct Manifest<'a> {
    folder: &'a Folder<'a>,
    /// Its keys, with those of the marketplace's listing where it has none.
    pub(super) fields: Value,
    adds_to_defaults: bool,
    /// Whether the parts that it does not name are left out.
    is_exhaustive: bool,
}

impl<'a> Manifest<'a> {
    /// A plugin that has the manifests of several harnesses is read by the first.
    pub(super) fn read(
        folder: &'a Folder<'a>,
        formats: &[PluginFormat],
        listing: &Value,
    ) -> Result<Self> {
        let mut manifest = Self {
            folder,
            fields: json!({}),
            adds_to_defaults: false,
            is_exhaustive: false,
        };
        for format in formats {
            let Some(data) = folder.json(format.manifest)?.filter(Value::is_object) else {
                continue;
            };
            manifest.adds_to_defaults = format.adds_to_defaults;
            manifest.fields = data.clone();
            if let Some(key) = format.key {
                manifest.is_exhaustive = data[key].is_object();
                manifest.fields = data[key].as_object().cloned().unwrap_or_default().into();
                manifest.fields["name"] = data["name"].clone();
                manifest.fields["description"] = data["description"].clone();
            }
            break;
        }
        for (key, value) in listing.as_object().into_iter().flatten() {
            if manifest.fields[key].is_null() {
                manifest.fields[key] = value.clone();
            }
        }
        // A marketplace can cut one folder into several plugins, each with the skills that it
        // lists.
        manifest.adds_to_defaults &= listing["skills"].is_null();
        Ok(manifest)
    }

    /// The folders that hold skills, or are skills.
    pub(super) fn skill_folders(&self) -> Vec<String> {
        let mut places = self.places("skills", &["skills"], self.adds_to_defaults);
        if places.is_empty() && !self.is_exhaustive && self.folder.has("SKILL.md") {
            places.push(".".to_owned());
        }
        places
    }

    pub(super) fn command_files(&self) -> Vec<String> {
        let mut files = self.markdown_files("commands");
        if files.is_empty() || !self.fields["prompts"].is_null() {
            files.extend(self.markdown_files("prompts"));
        }
        files
    }

    pub(super) fn markdown_files(&self, key: &str) -> Vec<String> {
        let places = self.places(key, &[key], false);
        let mut files: Vec<_> = places
            .iter()
            .flat_map(|place| self.folder.walk(place))
            .collect();
        files.retain(|file| {
            file.ends_with(".md") && !file.ends_with("README.md") && !self.is_excluded(key, file)
        });
        files.sort();
        files.dedup();
        files
    }

    /// The JSON objects of a part: those in its files, and those in the manifest itself.
    pub(super) fn objects(&self, key: &str, defaults: &[&str]) -> Result<Vec<Value>> {
        let mut objects: Vec<Value> = self
            .items(key)
            .filter(|item| item.is_object())
            .cloned()
            .collect();
        for path in self.places(key, defaults, self.adds_to_defaults) {
            objects.extend(self.folder.json(&path)?);
        }
        Ok(objects)
    }

    /// Whether a pattern with `!` in front takes this path out of a part.
    pub(super) fn is_excluded(&self, key: &str, path: &str) -> bool {
        let patterns = self
            .items(key)
            .filter_map(|item| item.as_str()?.strip_prefix('!'));
        patterns
            .filter_map(regex_of)
            .any(|regex| regex.is_match(path))
    }

    /// Names the paths that the manifest has for a part, and that the plugin lacks.
    pub(super) fn missing_paths(&self) -> Vec<&str> {
        let keys = [
            "skills",
            "commands",
            "prompts",
            "agents",
            "hooks",
            "mcpServers",
        ];
        let paths = keys
            .into_iter()
            .flat_map(|key| self.items(key))
            .filter_map(Value::as_str);
        paths
            .filter(|path| !path.contains(['!', '*']) && !self.folder.has(path))
            .collect()
    }

    pub(super) fn not_carried(&self) -> Vec<&'static str> {
        let has = |key: &str, place: &str| !self.fields[key].is_null() || self.folder.has(place);
        NOT_CARRIED
            .iter()
            .filter(|(key, place, _)| has(key, place))
            .map(|(.., noun)| *noun)
            .collect()
    }

    fn items(&self, key: &str) -> impl Iterator<Item = &Value> {
        match &self.fields[key] {
            Value::Array(items) => items.iter(),
            Value::Null => [].iter(),
            single => std::slice::from_ref(single).iter(),
        }
    }

    /// The paths of a part that exist, with globs expanded.
    fn places(&self, key: &str, defaults: &[&str], adds: bool) -> Vec<String> {
        let mut places = Vec::new();
        if !self.is_exhaustive && (adds || self.fields[key].is_null()) {
            places.extend(defaults.iter().map(|path| (*path).to_owned()));
        }
        for path in self
            .items(key)
            .filter_map(Value::as_str)
            .filter(|path| !path.starts_with('!'))
        {
            let path = path.trim_start_matches("./").trim_end_matches('/');
            match path.find('*').zip(regex_of(path)) {
                Some((at, regex)) => {
                    let top = path[..at].rsplit_once('/').map_or("", |(top, _)| top);
                    places.extend(
                        self.folder
                            .walk(top)
                            .into_iter()
                            .filter(|found| regex.is_match(found)),
                    );
                }
                None => places.push(path.to_owned()),
            }
        }
        places.retain(|path| self.folder.has(path));
        places.sort();
        places.dedup();
        places
    }
}

fn regex_of(glob: &str) -> Option<Regex> {
    let regex = Glob::parse(glob.trim_start_matches("./")).ok()?.regex();
    Regex::new(&format!("^{regex}(/.*)?$")).ok()
}
