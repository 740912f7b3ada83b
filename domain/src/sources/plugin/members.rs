//! Turning a plugin's parts into entries.

use serde_json::{Value, json};

use super::Packs;
use super::folder::Folder;
use super::manifest::Manifest;
use super::root::Root;
use crate::formats::frontmatter::Document;
use crate::formats::mcp::Object;
use crate::formats::refuse_lfs_pointer;
use crate::kinds::skill;
use crate::model::{EntryKey, EntryKind, File, Name, RelPath};
use crate::{Error, Result, kinds, text};

/// One entry of a plugin's pack.
pub(super) struct Member {
    /// Its key in the plugin itself.
    pub(super) original: EntryKey,
    pub(super) key: EntryKey,
    pub(super) files: Vec<File>,
}

pub(super) struct Members<'a> {
    pub(super) folder: &'a Folder<'a>,
    pub(super) manifest: &'a Manifest<'a>,
    pub(super) root: &'a Root<'a>,
    pub(super) plugin: &'a Name,
    /// What the plugin calls itself.
    pub(super) own_name: &'a str,
    pub(super) packs: &'a Packs,
    pub(super) found: Vec<Member>,
    pub(super) warnings: Vec<String>,
}

impl Members<'_> {
    /// A part that cannot be read is named, and does not stop the others.
    pub(super) fn read_all(&mut self) {
        // The other parts may name their tools.
        let outcome = self.read_servers();
        self.note("its MCP servers", outcome);
        for place in self.manifest.skill_folders() {
            let outcome = self.read_skills(&place);
            self.note(&place, outcome);
        }
        for path in self.manifest.command_files() {
            let outcome = self.read_markdown(EntryKind::COMMAND, &path);
            self.note(&path, outcome);
        }
        for path in self.manifest.markdown_files("agents") {
            let outcome = self.read_markdown(EntryKind::AGENT, &path);
            self.note(&path, outcome);
        }
        let outcome = self.read_hooks();
        self.note("its hooks", outcome);
    }

    fn note(&mut self, part: &str, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.warnings
                .push(format!("not carried: {part}: {}", error.message));
        }
    }

    fn read_skills(&mut self, place: &str) -> Result<()> {
        let within = self.folder.locate(place)?;
        for path in self.folder.fetched.skill_folders(within.as_ref())? {
            let shown = match (&path, &self.folder.root) {
                (Some(path), Some(root)) => path.below(root.as_str()).unwrap_or("."),
                (path, _) => path.as_ref().map_or(".", RelPath::as_str),
            };
            if !self.manifest.is_excluded("skills", shown) {
                let outcome = self.read_skill(path.as_ref());
                self.note(shown, outcome);
            }
        }
        Ok(())
    }

    fn read_skill(&mut self, path: Option<&RelPath>) -> Result<()> {
        let fetched = self.folder.fetched;
        let mut files = fetched.folder(path)?.files;
        for file in files
            .iter_mut()
            .filter(|file| file.path.as_str().ends_with(".md"))
        {
            if let Ok(source) = str::from_utf8(&file.bytes) {
                file.bytes = self.root.in_prose(source).into();
            }
        }
        let name = EntryKind::SKILL.name_for(&files, &fetched.name(path))?;
        self.add(EntryKey::new(EntryKind::SKILL, name), files)
    }

    fn read_markdown(&mut self, kind: EntryKind, path: &str) -> Result<()> {
        let files = vec![File::main_of(
            kind,
            self.root.in_prose(&self.folder.text(path)?),
        )];
        // A file in a subfolder has that folder in its name.
        let below = path.split_once('/').map_or(path, |(_, below)| below);
        let name = kind.name_for(&files, &below.replace('/', "-"))?;
        self.add(EntryKey::new(kind, name), files)
    }

    fn read_servers(&mut self) -> Result<()> {
        for file in self.manifest.objects("mcpServers", &[".mcp.json"])? {
            let servers = file.get("mcpServers").unwrap_or(&file).as_object();
            for (name, spec) in servers.into_iter().flatten() {
                let outcome = self.read_server(name, spec);
                self.note(&format!("the MCP server `{name}`"), outcome);
            }
        }
        Ok(())
    }

    fn read_server(&mut self, name: &str, spec: &Value) -> Result<()> {
        let spec = spec
            .as_object()
            .ok_or_else(|| Error::invalid("it is not an object"))?;
        let name = EntryKind::MCP.entry_name(name)?;
        let mut spec = self.root.server(spec.clone())?;
        if let Some(Value::String(variable)) = spec.shift_remove("bearer_token_env_var")
            && let Value::Object(headers) = spec.entry("headers").or_insert(json!({}))
        {
            headers.insert(
                "Authorization".into(),
                json!(format!("Bearer ${{{variable}}}")),
            );
        }
        let main = File::main_of(EntryKind::MCP, format!("{:#}\n", json!(spec)));
        self.add(EntryKey::new(EntryKind::MCP, name), vec![main])
    }

    fn read_hooks(&mut self) -> Result<()> {
        let mut events = Object::new();
        for file in self
            .manifest
            .objects("hooks", &["hooks/hooks.json", "hooks.json"])?
        {
            self.root.add_hooks(&file, &mut events)?;
        }
        if events.is_empty() {
            return Ok(());
        }
        let main = File::main_of(EntryKind::HOOK, format!("{:#}\n", json!({"hooks": events})));
        self.add(
            EntryKey::new(EntryKind::HOOK, self.plugin.clone()),
            vec![main],
        )
    }

    /// A harness puts the plugin's name in front of its tools and commands, and a pack has neither.
    fn without_prefixes(&self, source: &str) -> String {
        let mut source = source.replace(&format!("/{}:", self.own_name), "/");
        for Member { original, key, .. } in self
            .found
            .iter()
            .filter(|member| member.key.is(EntryKind::MCP))
        {
            let prefixed = format!("mcp__plugin_{}_{}__", self.own_name, original.name);
            source = source.replace(&prefixed, &format!("mcp__{}__", key.name));
        }
        source
    }

    fn add(&mut self, original: EntryKey, mut files: Vec<File>) -> Result<()> {
        refuse_lfs_pointers(&files)?;
        let kind = original.entry_kind();
        for main in files
            .iter_mut()
            .filter(|file| file.path.as_str() == kind.main_file())
        {
            if let (Ok(source), false) = (str::from_utf8(&main.bytes), kind == EntryKind::MCP) {
                main.bytes = self.without_prefixes(source).into();
            }
        }
        if let Some(earlier) = self.found.iter().find(|member| member.original == original) {
            // A manifest may name a part that is in its default place too.
            if earlier.key != original {
                rename(&earlier.key, &mut files)?;
            }
            return if earlier.files == files {
                Ok(())
            } else {
                Err(Error::conflict(format!(
                    "the plugin has another {original}"
                )))
            };
        }
        let key = self.free_key(&original)?;
        if key != original {
            self.warnings.push(format!(
                "the library has another {original}, so the plugin's is {key}"
            ));
            rename(&key, &mut files)?;
        }
        kinds::prepare(&key, &files)?;
        self.found.push(Member {
            original,
            key,
            files,
        });
        Ok(())
    }

    /// An entry that is not the plugin's is never replaced, and a name that was given stays.
    fn free_key(&self, original: &EntryKey) -> Result<EntryKey> {
        let name = format!("{}-{}", self.plugin, original.name).replace(['.', '_'], "-");
        let prefixed = EntryKey::new(original.entry_kind(), name.parse()?);
        let is_ours = |key: &EntryKey| {
            self.packs
                .get(key)
                .is_some_and(|pack| pack.as_ref() == Some(self.plugin))
        };
        let keys = [original, &prefixed];
        let own = keys.into_iter().find(|key| is_ours(key));
        let free = own.or(keys.into_iter().find(|key| !self.packs.contains_key(key)));
        free.cloned().ok_or_else(|| {
            Error::conflict(format!("the library has both {original} and {prefixed}"))
        })
    }
}

pub(super) fn refuse_lfs_pointers(files: &[File]) -> Result<()> {
    files
        .iter()
        .try_for_each(|file| refuse_lfs_pointer(file.path.as_str(), &file.bytes))
}

/// Changes the name that a skill or a subagent gives itself.
fn rename(key: &EntryKey, files: &mut [File]) -> Result<()> {
    if !key.is(EntryKind::SKILL) && !key.is(EntryKind::AGENT) {
        return Ok(());
    }
    let is_main = |file: &&mut File| key.is(EntryKind::AGENT) || skill::is_main(file.path.as_str());
    for main in files.iter_mut().filter(is_main) {
        let document = Document::parse(&text::decode("it", &main.bytes)?)?;
        main.bytes = document.with("name", key.name.as_str()).to_string().into();
    }
    Ok(())
}
