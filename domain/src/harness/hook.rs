//! What a projector says about its harness's hooks, and the hooks that it is given.
//!
//! Every hook and the permission check run through one generated shell script, which gives each
//! script the same input in every harness. A projector only has to make its harness call that.

use serde_json::{Value, json};

use super::{Inexpressible, Output, RepoFacts, Scope};
use crate::formats::mcp::Object;
use crate::formats::shell::quoted;
use crate::model::RelPath;

/// How a harness runs hooks. Start from [`HookSupport::new`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HookSupport {
    /// The events that it has, by their names in `hooks.json`.
    pub events: &'static [&'static str],
    /// The common tools that it lacks, so that a matcher for them alone would never match.
    pub missing_tools: &'static [&'static str],
    /// The variable in which it tells a hook where it was started. Without one, it must run hooks
    /// in that folder. Where the harness runs another's hooks too, this tells them to step aside.
    pub start_variable: Option<&'static str>,
    /// The shell that it runs its own hooks with, if that is not `sh`.
    pub shell: Option<&'static str>,
    pub asking: Asking,
    /// Whether `hooks.json` is its own format, so that it takes every type of hook and every field,
    /// and nothing has to be translated.
    pub is_native: bool,
    /// How its hooks' input and answers differ from the common ones, if they do.
    pub dialect: Option<&'static HookDialect>,
}

/// The words that a harness uses with its hooks. The runner translates them, and decides itself
/// whether a matcher applies. Start from [`HookDialect::COMMON`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HookDialect {
    /// Its own name and the common name of each event that differs.
    pub events: &'static [(&'static str, &'static str)],
    /// Its own name and the common name of each tool that differs.
    pub tools: &'static [(&'static str, &'static str)],
    /// The fields of the input that differ: a tool's common name or `*`, the field's own path with
    /// dots, and its common name.
    pub fields: &'static [(&'static str, &'static str, &'static str)],
    /// The path of the field that holds a shell command's output.
    pub output_field: &'static str,
    /// The paths of the fields that name an MCP call's server and its tool.
    pub server_fields: Option<(&'static str, &'static str)>,
    /// The character between the server and the tool, if only an MCP tool's name has one.
    pub server_separator: Option<char>,
    /// Whether its input leaves out which server a tool belongs to.
    pub hides_servers: bool,
    /// The JSON that adds context. `%s` is the text, and `%e` its own name for the event.
    pub context: &'static str,
    /// The events at which status 2 does not take a reason to the model, each with JSON that does.
    pub blocks: &'static [(&'static str, &'static str)],
    /// Whether it fills in each `$NAME` in its config before a shell sees it. It must then run its
    /// hooks at the project's root.
    pub expands_variables: bool,
}

/// Which calls a harness can hold until a person approves them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Asking {
    /// Any call, when a hook tells it to.
    Any,
    /// The commands that plainly start with a rule's [`prefix`], through rules of its own.
    ///
    /// [`prefix`]: crate::content::permission::Rule::prefix
    Plain,
    Never,
}

/// One command that a harness is to run at one event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hook {
    /// The harness's own name for it.
    pub event: String,
    pub matcher: Option<String>,
    /// Its object in the shape of `hooks.json`. Its `command` is ready to run.
    pub handler: Object,
    /// Whether it is the permission check, whose every failure must block the call.
    pub is_guard: bool,
    /// Whether it was written for this harness, so that its fields mean what they do there.
    pub is_own: bool,
}

/// All hooks of one layer, for a harness that runs them through generated code.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bridge<'a> {
    pub hooks: &'a [Hook],
    /// The start of each command that a permission asks about.
    pub ask_prefixes: &'a [String],
    /// Where the list of hooks goes.
    pub(crate) table: &'a RelPath,
    pub(crate) scope: Scope,
    pub(crate) is_overlay: bool,
}

/// A reason that a harness will not run the project's hooks, and the next step that fixes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HookObstacle {
    pub problem: String,
    pub next: String,
    /// Whether someone has switched hooks off, as opposed to a step that is still to be taken.
    pub is_setting: bool,
}

impl HookObstacle {
    /// A missing approval, or a starting folder.
    pub fn new(problem: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            next: next.into(),
            is_setting: false,
        }
    }

    pub fn setting(problem: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            is_setting: true,
            ..Self::new(problem, next)
        }
    }
}

impl HookSupport {
    pub const fn new(events: &'static [&'static str], asking: Asking) -> Self {
        Self {
            events,
            missing_tools: &[],
            start_variable: None,
            shell: None,
            asking,
            is_native: false,
            dialect: None,
        }
    }
}

impl HookDialect {
    pub const COMMON: Self = Self {
        events: &[],
        tools: &[],
        fields: &[],
        output_field: "",
        server_fields: None,
        server_separator: None,
        hides_servers: false,
        context: r#"{"hookSpecificOutput":{"hookEventName":"%e","additionalContext":"%s"}}"#,
        blocks: &[],
        expands_variables: false,
    };

    pub(crate) fn own_event<'a>(&self, event: &'a str) -> &'a str {
        let found = self.events.iter().find(|(_, common)| *common == event);
        found.map_or(event, |(own, _)| own)
    }

    pub(crate) fn common_event<'a>(&self, event: &'a str) -> &'a str {
        let found = self.events.iter().find(|(own, _)| *own == event);
        found.map_or(event, |(_, common)| common)
    }
}

impl Hook {
    /// The hook for a config that applies to every project. It does nothing unless `folder`, which
    /// is a word for the shell, is the project's root.
    pub fn only_in(&self, folder: &str, facts: &RepoFacts) -> Result<Self, Inexpressible> {
        if facts.homes.root.contains('$') {
            return Err("it would take the `$` in the project's path for a variable".into());
        }
        let (mut hook, root) = (self.clone(), quoted(&facts.homes.root));
        let command = self.command_for_one_project()?;
        hook.handler["command"] = json!(format!("[ {folder} -ef {root} ] || exit 0; {command}"));
        Ok(hook)
    }

    /// The command that a projector puts behind a test of the folder, in a config that applies to
    /// every project. A hook of another type has no place for that test, and is refused.
    #[doc(hidden)]
    pub fn command_for_one_project(&self) -> Result<&str, Inexpressible> {
        let field = |key: &str| self.handler.get(key).and_then(Value::as_str);
        match (field("type"), field("command")) {
            (Some("command") | None, Some(command)) => Ok(command),
            _ => Err("only a command can be kept to one project in the user's own config".into()),
        }
    }

    /// The seconds that it may take, which is 600 unless it says otherwise.
    pub fn timeout(&self) -> u64 {
        self.handler
            .get("timeout")
            .and_then(Value::as_u64)
            .unwrap_or(600)
    }

    /// The hook as an item of its event's list in `hooks.json`.
    pub fn group(&self) -> Value {
        match &self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [self.handler]}),
            None => json!({"hooks": [self.handler]}),
        }
    }
}

impl Bridge<'_> {
    /// Chooses among the paths for the committed, the overlay and the personal layer.
    pub fn path(&self, [committed, overlay, personal]: [&'static str; 3]) -> &'static str {
        match self.scope {
            Scope::Personal => personal,
            _ if self.is_overlay => overlay,
            _ => committed,
        }
    }

    /// A JavaScript module that lies two folders below the project's root, and the list of hooks
    /// that it reads. No text of a user's is in the module.
    ///
    /// `paths` has the module's path for the committed, the overlay and the personal layer. `code`
    /// defines `TOOLS`, and calls the functions of `bridge.js` at the harness's events.
    #[doc(hidden)]
    pub fn javascript(&self, paths: [&'static str; 3], code: &str) -> Vec<Output> {
        let path = self.path(paths);
        let module = format!(
            "{}\nconst TABLE = {};\n{}{code}",
            include_str!("imports.js"),
            json!(self.table.as_str()),
            include_str!("bridge.js"),
        );
        let line = |hook: &Hook| {
            let mut line = json!({"event": hook.event, "isGuard": hook.is_guard});
            if let Some(matcher) = &hook.matcher {
                line["matcher"] = json!(matcher);
            }
            for key in ["timeout", "command"] {
                if let Some(value) = hook.handler.get(key) {
                    line[key] = value.clone();
                }
            }
            line
        };
        let table = format!(
            "{{\"askPrefixes\": {}, \"hooks\": [\n{}\n]}}\n",
            json!(self.ask_prefixes),
            crate::text::join(self.hooks.iter().map(line), ",\n"),
        );
        vec![
            Output::file(path, module),
            Output::File {
                path: self.table.clone(),
                text: table,
            },
        ]
    }
}
