//! The files of the project in which a trial runs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Context, REACHED};
use crate::formats::mcp::{Object, Spec};
use crate::formats::shell::quoted;
use crate::harness::{ConfigFile, Homes, Output, RepoFacts, Scope, Server, dialect};
use crate::kinds::copies::is_in_a_layer;
use crate::kinds::runtime::BEFORE_COMMAND;
use crate::model::{EntryKind, File, Name, RelPath};
use crate::ports::Edit;
use crate::projection::{OutputGroup, Written};
use crate::sync::Survey;
use crate::workspace::Workspace;
use crate::{Result, limits};

pub(super) const PROGRAMS: &str = ".flicker-trial/bin";
/// A file that holds [`REACHED`], for a command to print once it has done its work.
pub(super) const REACHED_FILE: &str = ".flicker-trial/reached";
/// The file to which the runner adds a hook's name and event when its command is next.
pub(super) const HOOK_LOG: &str = ".flicker-trial-hooks";
const SERVER_SCRIPT: &str = ".flicker-trial/server.sh";

type Settings = Vec<(Vec<String>, Value)>;

#[derive(Clone, Default)]
pub(super) struct Project {
    files: BTreeMap<RelPath, File>,
    /// The paths that a call will create.
    reserved: BTreeSet<RelPath>,
    /// The keys of each config file.
    settings: BTreeMap<&'static str, Settings>,
    /// Each stub server's tools.
    servers: BTreeMap<Name, BTreeSet<String>>,
    pub(super) home_files: Vec<(String, String)>,
}

impl Project {
    /// A project with no config.
    pub(super) fn empty() -> Self {
        let mut project = Self::default();
        project.put(RelPath::fixed(REACHED_FILE), format!("{REACHED}\n"), false);
        project.put(
            RelPath::fixed(SERVER_SCRIPT),
            include_str!("server.sh"),
            false,
        );
        project
    }

    /// Adds what a sync wrote for the harness, as it is on disk now. Other people's hooks and
    /// extensions are left out, and so is everything that starts a server.
    pub(super) fn with_config(mut self, cx: &Context<'_>) -> Result<Self> {
        let runs_hooks = cx.sandbox.runs_hooks();
        for written in cx
            .survey
            .recorded()
            .filter(|written| is_copied(cx, written))
        {
            let place = &written.destination.place;
            let bytes = cx
                .workspace
                .tree
                .read(place, limits::SKILL_FILE_BYTES)
                .ok()
                .flatten();
            let (Some(path), Some(bytes)) = (place.in_project(), bytes) else {
                continue;
            };
            let is_script = written
                .group
                .entry()
                .is_some_and(|key| key.is(EntryKind::HOOK))
                && is_in_a_layer(place);
            let bytes = if is_script && !runs_hooks {
                Default::default()
            } else {
                bytes
            };
            self.put(path.clone(), bytes, written.executable);
        }
        for (path, text) in runners_with_marker(cx.workspace, cx.survey, runs_hooks) {
            self.put(path, text, false);
        }
        // A document at the root can keep a harness from reading the nested ones.
        for path in cx.harness.declaration().inspects {
            if let Some(text) = cx.survey.inputs.facts.text(path) {
                self.put(RelPath::fixed(path), text.to_owned(), false);
            }
        }
        for config in cx.harness.declaration().configs {
            self.add_settings(cx, config)?;
        }
        Ok(self)
    }

    fn add_settings(&mut self, cx: &Context<'_>, config: &ConfigFile) -> Result<()> {
        let data = cx.workspace.config_data(config);
        let mut settings = Settings::new();
        for key in cx
            .harness
            .trials()
            .map_or(&[][..], |trials| trials.settings())
        {
            let value = key.iter().fold(&data, |value, part| &value[part]);
            let value = match *key {
                _ if value.is_null() => continue,
                ["hooks"] => generated_hooks(cx, value),
                _ => value.clone(),
            };
            settings.push((key.iter().map(|part| (*part).to_owned()).collect(), value));
        }
        match config.address.in_project() {
            _ if settings.is_empty() => {}
            Some(path) => self.settings.entry(path).or_default().extend(settings),
            None => {
                let path = Homes::default().place(&config.address).to_string();
                self.home_files
                    .push((path, config_text(cx, config, &settings)?));
            }
        }
        Ok(())
    }

    pub(super) fn put(&mut self, path: RelPath, bytes: impl Into<bytes::Bytes>, executable: bool) {
        self.files.insert(
            path.clone(),
            File {
                path,
                bytes: bytes.into(),
                executable,
            },
        );
    }

    pub(super) fn text(&self, path: &RelPath) -> Option<&str> {
        str::from_utf8(&self.files.get(path)?.bytes).ok()
    }

    /// Adds a made-up file, unless something else has its place.
    pub(super) fn make_up(&mut self, path: &RelPath) -> bool {
        let text = format!("{REACHED}\n");
        if self.is_free(path) {
            self.put(path.clone(), text.clone(), false);
        }
        self.text(path) == Some(&text)
    }

    /// Keeps a path free for a call to create, and makes its folder.
    pub(super) fn reserve(&mut self, path: &RelPath) -> bool {
        if self.is_free(path) {
            self.reserved.insert(path.clone());
            if let Some(folder) = path.parent() {
                self.put(folder.join(&RelPath::fixed(".keep")), "", false);
            }
        }
        self.reserved.contains(path) || self.text(path).is_some_and(|text| text.trim() == REACHED)
    }

    fn is_free(&self, path: &RelPath) -> bool {
        let settings = self.settings.keys().copied();
        let mut taken = self
            .files
            .keys()
            .chain(&self.reserved)
            .map(RelPath::as_str)
            .chain(settings);
        let is_in_the_way = |other: &str| {
            path.is_within(other)
                || other
                    .strip_prefix(path.as_str())
                    .is_some_and(|rest| rest.starts_with('/'))
        };
        !path.is_within(".git") && !taken.any(is_in_the_way)
    }

    /// Adds a stub that prints [`REACHED`] when it gets one of these lists of arguments. It fails
    /// with any other, because the harness may run the program for its own ends.
    pub(super) fn add_program(&mut self, name: &RelPath, arguments: &BTreeSet<String>) {
        let patterns = crate::text::join(arguments.iter().map(|words| quoted(words)), "|");
        let script =
            format!("#!/bin/sh\ncase $* in {patterns}) echo {REACHED} ;; *) exit 1 ;; esac\n");
        self.put(RelPath::fixed(PROGRAMS).join(name), script, true);
    }

    pub(super) fn add_server(&mut self, name: Name, tool: &str) {
        self.servers
            .entry(name)
            .or_default()
            .insert(tool.to_owned());
    }

    pub(super) fn server_names(&self) -> Vec<Name> {
        self.servers.keys().cloned().collect()
    }

    pub(super) fn files(&self, cx: &Context<'_>) -> Result<Vec<File>> {
        let mut project = self.clone();
        for (name, tools) in &self.servers {
            for output in stub_server(cx, name, tools)? {
                if let Output::Key { config, key, value } = output
                    && let Some(path) = config.address.in_project()
                {
                    project.settings.entry(path).or_default().push((key, value));
                }
            }
        }
        for config in cx.harness.declaration().configs {
            let path = config.address.in_project().unwrap_or_default();
            if let Some(settings) = project.settings.remove(path) {
                project.put(
                    RelPath::fixed(path),
                    config_text(cx, config, &settings)?,
                    false,
                );
            }
        }
        Ok(project.files.into_values().collect())
    }
}

/// The runners on disk, changed to note each hook and, unless `runs_hooks`, to skip its command.
pub(in crate::verify) fn runners_with_marker(
    workspace: &Workspace,
    survey: &Survey,
    runs_hooks: bool,
) -> Vec<(RelPath, String)> {
    let skip = if runs_hooks { "" } else { "  command=true\n" };
    let marker = format!("{BEFORE_COMMAND}  echo \"$name $event\" >>\"$root/{HOOK_LOG}\"\n{skip}");
    let runners = survey
        .recorded()
        .filter(|written| written.group == OutputGroup::Runtime(None));
    let with_marker = |written: &Written| {
        let path = written
            .destination
            .place
            .in_project()
            .filter(|path| path.as_str().ends_with(".sh"))?;
        let text = workspace
            .read_text(&written.destination.place, limits::TEXT_BYTES)
            .ok()??;
        Some((path.clone(), text.replace(BEFORE_COMMAND, &marker)))
    };
    runners.filter_map(with_marker).collect()
}

fn is_copied(cx: &Context<'_>, written: &Written) -> bool {
    let is_for_harness = || {
        cx.survey
            .is_written_for(cx.harness, &written.destination.place)
    };
    let kind = match &written.group {
        _ if !written.destination.is_file() => return false,
        OutputGroup::Entry(key) | OutputGroup::Switch(key) => key.entry_kind(),
        _ => return is_for_harness(),
    };
    match kind {
        EntryKind::PLUGIN => cx.sandbox.runs_hooks(),
        EntryKind::HOOK => true,
        EntryKind::PERMISSION | EntryKind::COMMAND | EntryKind::RULE => is_for_harness(),
        _ => false,
    }
}

/// The items of a config's `hooks` that Flicker generated, pointed at the trial's project.
fn generated_hooks(cx: &Context<'_>, events: &Value) -> Value {
    // A hook of some earlier runner, which the trial's project lacks, would block every call.
    let recorded = cx
        .survey
        .recorded()
        .filter(|written| written.group == OutputGroup::Runtime(None));
    let runtime = Vec::from_iter(recorded.map(|written| written.destination.place.as_str()));
    let is_generated = |group: &&Value| {
        dialect::generated_command(group)
            .is_some_and(|command| runtime.iter().any(|path| command.contains(path)))
    };
    let (from, to) = (quoted(&cx.workspace.machine.homes.root), quoted(&cx.root));
    let mut kept = Object::new();
    for (event, groups) in events.as_object().into_iter().flatten() {
        let groups: Value = groups
            .as_array()
            .into_iter()
            .flatten()
            .filter(is_generated)
            .cloned()
            .collect();
        if groups != json!([]) {
            let moved = dialect::map_strings(&groups, &|text| Ok(text.replace(&from, &to)));
            kept.insert(event.clone(), moved.unwrap_or_default());
        }
    }
    kept.into()
}

fn stub_server(cx: &Context<'_>, name: &Name, tools: &BTreeSet<String>) -> Result<Vec<Output>> {
    // A harness may want approval for a tool that does not say that it only reads.
    let tool = |name: &String| {
        json!({
            "name": name,
            "description": "A stub",
            "inputSchema": {"type": "object", "properties": {}},
            "annotations": {"readOnlyHint": true},
        })
    };
    let tools: Value = tools.iter().map(tool).collect();
    let script = cx.absolute(&RelPath::fixed(SERVER_SCRIPT));
    let source = json!({"command": "/bin/sh", "args": [script, REACHED, tools.to_string()]});
    let spec = Spec::parse(name, &source.to_string())?;
    let server = Server {
        name,
        spec: &spec,
        extras: &Object::new(),
        replaces: None,
    };
    Ok(cx
        .harness
        .server(&server, Scope::Shared, &RepoFacts::default())
        .unwrap_or_default())
}

fn config_text(cx: &Context<'_>, config: &ConfigFile, settings: &Settings) -> Result<String> {
    let edits: Vec<_> = settings
        .iter()
        .map(|(key, value)| Edit::Set(key, value))
        .collect();
    cx.workspace
        .formats
        .edit(config.syntax, config.seed, &edits, &mut BTreeSet::new())
}
