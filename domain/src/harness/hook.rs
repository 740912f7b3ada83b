//! What a projector says about its harness's hooks, and the hooks that it is given.
//!
//! Every hook and the permission check run through one generated shell script, which gives each
//! script the same input in every harness. A projector only has to make its harness call that.

use serde_json::{Value, json};

use super::{Output, Scope};
use crate::formats::mcp::Object;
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
    /// in that folder. Hooks get the project's root in this variable, in every harness.
    pub start_variable: Option<&'static str>,
    /// The shell that it runs its own hooks with, if that is not `sh`.
    pub shell: Option<&'static str>,
    pub asking: Asking,
    /// Whether `hooks.json` is its own format, so that it takes every type of hook and every field,
    /// and nothing has to be translated.
    pub is_native: bool,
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
    pub event: String,
    pub matcher: Option<String>,
    /// Its object in the shape of `hooks.json`. Its `command` is ready to run.
    pub handler: Object,
    /// Whether it is the permission check, whose every failure must block the call.
    pub is_guard: bool,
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
        }
    }
}

impl Hook {
    /// The hook as an item of its event's list in `hooks.json`.
    pub fn group(&self) -> Value {
        match &self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [self.handler]}),
            None => json!({"hooks": [self.handler]}),
        }
    }
}

impl Bridge<'_> {
    /// A JavaScript module that lies two folders below the project's root, and the list of hooks
    /// that it reads. No text of a user's is in the module.
    ///
    /// `paths` has the module's path for the committed, the overlay and the personal layer. `code`
    /// defines `TOOLS`, and calls the functions of `bridge.js` at the harness's events.
    pub fn javascript(&self, paths: [&'static str; 3], code: &str) -> Vec<Output> {
        let [committed, overlay, personal] = paths;
        let path = match self.scope {
            Scope::Personal => personal,
            _ if self.is_overlay => overlay,
            _ => committed,
        };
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
