//! Finding the hooks that a repository's config files hold, with their scripts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::{Value, json};

use super::files::is_script;
use crate::formats::hook::{HOOK_DIR, Hooks};
use crate::formats::shell::quoted;
use crate::harness::{FilePath, Harness, HookSupport, Inexpressible, Scope, dialect};
use crate::kinds::adoption::found_item;
use crate::kinds::{FoundCopy, Search, copies, routes, runtime, skill};
use crate::model::{EntryKind, File, RelPath};
use crate::text;

const OWN_DIALECT: &str = "it is written in that harness's own dialect";

/// The ways in which a script finds files from its own place, which a copy would not find.
const SELF_REFERENCES: &[&str] = &[
    "$0",
    "${0",
    "BASH_SOURCE",
    "__file__",
    "__dirname",
    "import.meta",
    "__FILE__",
];

/// A word that may be a path from the project's root: after a variable, after git's answer for the
/// root, or by itself. The groups are what stands before the root, the variable and the path.
static PATH_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let root = r#"(?:\$\{?(\w+)\}?|\$\(git rev-parse --show-toplevel\))("?)/"#;
    Regex::new(&format!(
        r#"(^|[\s;&|(])("?)(?:{root})?(?:\./)?([\w.][\w./-]*)"#
    ))
    .expect("the pattern is valid")
});

pub(super) fn find(search: &mut Search<'_>) {
    let folder = copies::committed_folder(EntryKind::HOOK);
    let start = search.found.len();
    let call = |harness: &Harness, copy: &str| format!(" hook {} {} ", harness.id(), quoted(copy));
    copies::find(search, EntryKind::HOOK, &folder, |search, harness, name| {
        runtime::mentions(search, harness, &call(harness, &format!("hooks/{name}")))
    });
    runtime::claim_hooks(search, start, |copy| {
        let below = copies::below_layer(&copy.path, Scope::Shared);
        call(copy.harness, below.unwrap_or_default())
    });
    for harness in search.workspace.harnesses.iter() {
        let Some(support) = harness.hook_support() else {
            continue;
        };
        for mut copy in routes::find(search, harness, EntryKind::HOOK) {
            copy.key = search.new_key(EntryKind::HOOK, &copy.shown_name);
            copy.narrowed_by = Some(OWN_DIALECT.to_owned());
            search.found.push(copy);
        }
        for (_, path, data) in search.project_configs(harness) {
            for (event, group) in dialect::hook_items(&data) {
                let item = Group {
                    harness,
                    support,
                    path: &path,
                    event,
                    value: group,
                    group: as_group(group),
                };
                let copy = item.read(search);
                search.found.extend(copy);
            }
        }
    }
}

/// One item of an event's list.
struct Group<'a, 'v> {
    harness: &'a Harness,
    support: HookSupport,
    path: &'v FilePath,
    event: &'v str,
    value: &'v Value,
    /// The same, in the shape of `hooks.json`.
    group: Value,
}

/// Some harnesses list each command by itself, with its matcher.
fn as_group(item: &Value) -> Value {
    let Some(mut handler) = item
        .as_object()
        .filter(|item| !item.contains_key("hooks"))
        .cloned()
    else {
        return item.clone();
    };
    match handler.shift_remove("matcher") {
        Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
        None => json!({"hooks": [handler]}),
    }
}

impl<'a> Group<'a, '_> {
    /// Returns `None` for an item that is empty, or that Flicker generated.
    fn read(&self, search: &Search<'a>) -> Option<FoundCopy<'a>> {
        let (destination, fingerprint) = found_item(self.path, &["hooks", self.event], self.value);
        let handlers = self.group["hooks"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let commands = || {
            handlers
                .iter()
                .filter_map(|handler| handler["command"].as_str())
        };
        let is_ours = |command: &str| {
            dialect::is_generated_hook(command) || command == runtime::START_COMMAND
        };
        if self.value["hooks"] == json!([])
            || search.written.contains(&destination)
            || commands().any(is_ours)
        {
            return None;
        }
        let mut scripts = BTreeMap::new();
        let files = self.files(search, &mut scripts);
        let description = match scripts.keys().next() {
            Some(script) => script
                .file_name()
                .split('.')
                .next()
                .unwrap_or_default()
                .to_owned(),
            None => format!(
                "{} {}",
                self.event,
                self.value["matcher"].as_str().unwrap_or_default()
            ),
        };
        let key = search.new_key(EntryKind::HOOK, &description);
        let mut notices = Vec::new();
        if !scripts.is_empty() {
            let originals = text::join(scripts.keys(), " and ");
            notices.push(format!(
                "{key} now runs its own copy of {originals}, and edits of the original do nothing; \
                 delete it unless something else uses it"
            ));
        }
        let paths = commands().flat_map(|command| PATH_WORD.captures_iter(command));
        for path in paths.filter_map(|found| found[5].parse::<RelPath>().ok()) {
            if is_script(path.as_str())
                && !scripts.contains_key(&path)
                && search.workspace.tree.exists(&path.clone().into())
            {
                notices.push(format!(
                    "{key} runs {path} where it is, since a copy might not work; so the hook \
                     works only in a repository that has that file"
                ));
            }
        }
        let remedy = search.how_to_widen(&key);
        Some(FoundCopy {
            destinations: vec![(destination, fingerprint)],
            files,
            narrowed_by: Some(match self.support.dialect {
                Some(_) => OWN_DIALECT.to_owned(),
                None => format!("the other harnesses have not run it so far; {remedy}"),
            }),
            notices,
            ..FoundCopy::new(key, self.event, self.harness, self.path.clone())
        })
    }

    /// The entry's files. Each script that is copied is added to `scripts`, by its original path.
    fn files(
        &self,
        search: &Search<'_>,
        scripts: &mut BTreeMap<RelPath, File>,
    ) -> Result<Vec<File>, Inexpressible> {
        let mut group = self.group.clone();
        for handler in group
            .get_mut("hooks")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            let Some(command) = handler["command"]
                .as_str()
                .filter(|_| handler["args"].is_null())
            else {
                continue;
            };
            handler["command"] = self.with_scripts_copied(search, command, scripts).into();
            if let Some(shell) = self.support.shell {
                handler["shell"] = shell.into();
            }
        }
        let mut main = json!({"hooks": {self.event: [group]}});
        let hooks = Hooks::parse(&main.to_string())
            .map_err(|error| error.message.replace("line 1: ", ""))?;
        if self.support.dialect.is_some() {
            main["harness"] = self.harness.id().as_str().into();
        } else if !self.support.events.contains(&self.event) {
            return Err(format!("{} has no {} event", self.harness.title(), self.event).into());
        }
        if !self.support.is_native
            && self.support.dialect.is_none()
            && hooks
                .handlers
                .iter()
                .any(|handler| handler.is_about_tools())
        {
            // It was written for this harness's own tool calls, and must go on getting those.
            main["input"] = "native".into();
        }
        let mut files = vec![File::main_of(EntryKind::HOOK, format!("{main:#}\n"))];
        files.extend(scripts.values().cloned());
        Ok(files)
    }

    /// Points each mention of one of the project's scripts at its copy in the hook's folder.
    fn with_scripts_copied(
        &self,
        search: &Search<'_>,
        command: &str,
        scripts: &mut BTreeMap<RelPath, File>,
    ) -> String {
        // After a `cd` to anywhere else, a relative path is not the project's.
        let goes_elsewhere = command.contains("cd ") && !command.contains("cd \"$");
        let replace = |found: &Captures<'_>| {
            let part = |group| found.get(group).map_or("", |part| part.as_str());
            let variable = found.get(3).map(|variable| variable.as_str());
            let is_from_root = match found.get(4) {
                Some(_) => variable.is_none() || variable == self.support.start_variable,
                None => !goes_elsewhere,
            };
            let path = part(5).parse::<RelPath>().ok().filter(|_| is_from_root);
            let Some((path, script)) =
                path.and_then(|path| Some((path.clone(), read_script(search, &path)?)))
            else {
                return part(0).to_owned();
            };
            if scripts
                .iter()
                .any(|(other, file)| *other != path && file.path == script.path)
            {
                return part(0).to_owned();
            }
            let word = format!(
                "{}{}${{{HOOK_DIR}}}{}/{}",
                part(1),
                part(2),
                part(4),
                script.path
            );
            scripts.insert(path, script);
            word
        };
        PATH_WORD.replace_all(command, replace).into_owned()
    }
}

/// Reads a script that works from any folder. One that finds other files from its own place stays
/// where it is, and so does one that git ignores or that lies outside a folder for hooks.
fn read_script(search: &Search<'_>, path: &RelPath) -> Option<File> {
    let tree = &search.workspace.tree;
    let folder = path.parent()?;
    let is_for_hooks =
        path.as_str().starts_with('.') || path.as_str().to_lowercase().contains("hook");
    if !is_for_hooks || skill::is_env_file(path.file_name()) {
        return None;
    }
    let bytes = tree
        .read(&path.clone().into(), crate::limits::SPEC_BYTES)
        .ok()??;
    let source = text::decode("", &bytes).ok()?;
    let names_neighbour = tree.list(&folder.into()).iter().any(|item| {
        let name = item.name.as_str();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let imports = [
            format!("import {stem}"),
            format!("from {stem}"),
            format!("./{stem}"),
        ];
        name != path.file_name()
            && !stem.is_empty()
            && imports.iter().any(|import| source.contains(import))
    });
    let is_tied = names_neighbour
        || source.contains("\"../")
        || source.contains("'../")
        || SELF_REFERENCES
            .iter()
            .any(|reference| source.contains(reference));
    let is_ignored = || !tree.ignoring(std::slice::from_ref(path)).ignored.is_empty();
    if !(is_script(path.as_str()) || source.starts_with("#!")) || is_tied || is_ignored() {
        return None;
    }
    let executable = source.starts_with("#!");
    Some(File {
        path: path.file_name().parse().ok()?,
        bytes,
        executable,
    })
}
