//! Making a plugin's references to its own folder work in every harness.

use std::cell::Cell;

use serde_json::{Value, json};

use super::folder::Folder;
use crate::formats::hook::Hooks;
use crate::formats::mcp::Object;
use crate::formats::shell::{quoted, reference_length};
use crate::harness::PluginFormat;
use crate::kinds::{hook, plugin};
use crate::model::{Name, RelPath};
use crate::{Error, Result, text};

/// Shell code that sets `$d` to the nearest folder upwards that holds `$0`. It has no braces, which
/// a harness would take for a variable of its own.
const FIND_PLUGIN: &str =
    r#"d=$(pwd); while [ ! -d "$d/$0" ] && [ "$d" != / ]; do d=$(dirname "$d"); done"#;

pub(super) struct Root<'a> {
    folder: &'a Folder<'a>,
    name: &'a Name,
    /// Where the plugin's files will be in a project.
    path: RelPath,
    variables: Vec<&'static str>,
    data_variables: Vec<&'static str>,
    is_used: Cell<bool>,
}

impl<'a> Root<'a> {
    pub(super) fn new(folder: &'a Folder<'a>, name: &'a Name, formats: &[PluginFormat]) -> Self {
        Self {
            folder,
            name,
            path: plugin::folder_of(name),
            variables: formats
                .iter()
                .filter_map(|format| format.root_variable)
                .collect(),
            data_variables: formats
                .iter()
                .filter_map(|format| format.data_variable)
                .collect(),
            is_used: Cell::new(false),
        }
    }

    /// Whether anything that was rewritten so far needs the plugin's files.
    pub(super) fn is_used(&self) -> bool {
        self.is_used.get()
    }

    /// Text for a model, which works from the project's root.
    pub(super) fn in_prose(&self, text: &str) -> String {
        self.split(text).join(self.path.as_str())
    }

    /// Adds the hooks of one file to `events`.
    pub(super) fn add_hooks(&self, file: &Value, events: &mut Object) -> Result<()> {
        let file = json!({"hooks": file.get("hooks").unwrap_or(file)});
        if file["hooks"].as_object().is_some_and(Object::is_empty) {
            return Ok(());
        }
        for mut handler in Hooks::parse(&file.to_string())?.handlers {
            if let Some(command) = handler.command() {
                handler.fields["command"] = json!(self.anchored(command));
            }
            let variables = [&self.variables[..], &self.data_variables].concat();
            if let Some(command) = hook::shell_command(&handler, &variables) {
                handler
                    .fields
                    .retain(|field, _| field != "args" && field != "shell");
                handler.fields["command"] = json!(match self.split(&command).len() {
                    1 if !self
                        .data_variables
                        .iter()
                        .any(|name| command.contains(name)) =>
                        command,
                    _ => format!(
                        "{}; {command}",
                        self.exports(&format!("$PROJECT_DIR/{}", self.path))
                    ),
                });
            }
            let mut group = json!({});
            if let Some(matcher) = handler.matcher {
                group["matcher"] = json!(matcher);
            }
            group["hooks"] = json!([handler.fields]);
            if let Value::Array(groups) = events.entry(handler.event).or_insert(json!([])) {
                groups.push(group);
            }
        }
        Ok(())
    }

    /// Has a shell start a server that reaches into the plugin, since no harness can name a path
    /// from the project's root.
    pub(super) fn server(&self, mut spec: Object) -> Result<Object> {
        let Some(command) = spec.get("command").and_then(Value::as_str) else {
            return Ok(spec);
        };
        let arguments = spec
            .get("args")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let words = [command]
            .into_iter()
            .chain(arguments.filter_map(Value::as_str));
        let words: Vec<String> = words.map(|word| self.anchored(word)).collect();
        let folder = spec
            .get("cwd")
            .and_then(Value::as_str)
            .map(|cwd| self.anchored(cwd));
        let mut env = spec
            .get("env")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();

        let is_inside = |text: &str| self.split(text).len() > 1;
        let mut script = format!("{FIND_PLUGIN}; {}", self.exports("$d/$0"));
        let plain_length = script.len();
        for (name, value) in env.clone() {
            if let Some(value) = value.as_str().filter(|value| is_inside(value)) {
                script += &format!("; export {}={}", quoted(&name), self.word(value)?);
                env.shift_remove(&name);
            }
        }
        if let Some(folder) = folder.filter(|folder| is_inside(folder)) {
            script += &format!("; cd {} || exit", self.word(&folder)?);
            spec.shift_remove("cwd");
        }
        // The words after the last one in the plugin stay arguments, and so keep their variables.
        let inline = words
            .iter()
            .rposition(|word| is_inside(word))
            .map_or(0, |last| last + 1);
        if inline == 0 && script.len() == plain_length {
            return Ok(spec);
        }
        script += "; exec";
        for word in &words[..inline] {
            script += &format!(" {}", self.word(word)?);
        }
        script += r#" "$@""#;
        let start = ["-c".to_owned(), script, self.path.to_string()];
        spec.insert("command".into(), json!("sh"));
        spec.insert("args".into(), json!([&start, &words[inline..]].concat()));
        if spec.contains_key("env") {
            spec.insert("env".into(), env.into());
        }
        Ok(spec)
    }

    /// Shell code that sets the variables which a plugin's programs expect.
    fn exports(&self, root: &str) -> String {
        let data = format!("$HOME/.local/share/flicker/plugins/{}", self.name);
        let roots = self
            .variables
            .iter()
            .map(|name| format!(r#"{name}="{root}""#));
        let others = self
            .data_variables
            .iter()
            .map(|name| format!(r#"{name}="{data}""#));
        format!(
            r#"mkdir -p "{data}"; export {}"#,
            text::join(roots.chain(others), " ")
        )
    }

    /// One word of the shell code that starts a server.
    fn word(&self, text: &str) -> Result<String> {
        let pieces = self.split(text);
        if pieces.iter().any(|piece| piece.contains("${")) {
            return Err(Error::invalid(format!(
                "`{text}` has a variable that cannot be combined with the plugin's folder"
            )));
        }
        let quote = |piece: &&str| {
            if piece.is_empty() && pieces.len() > 1 {
                String::new()
            } else {
                quoted(piece)
            }
        };
        Ok(text::join(pieces.iter().map(quote), r#""$d/$0""#))
    }

    /// Starts a relative path to one of the plugin's own files from the plugin's folder.
    fn anchored(&self, text: &str) -> String {
        let first_word = text.split(' ').next().unwrap_or_default();
        let is_own = (text == "." || text.starts_with("./")) && self.folder.has(first_word);
        match self.variables.first() {
            Some(variable) if is_own => format!("${{{variable}}}{}", &text[1..]),
            _ => text.to_owned(),
        }
    }

    /// The pieces of a text between its references to the plugin's folder.
    fn split<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (at, _) in text.match_indices('$') {
            if let Some(length) = self
                .variables
                .iter()
                .find_map(|name| reference_length(&text[at..], name))
            {
                pieces.push(&text[start..at]);
                start = at + length;
                self.is_used.set(true);
            }
        }
        pieces.push(&text[start..]);
        pieces
    }
}
