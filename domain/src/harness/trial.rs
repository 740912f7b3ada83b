//! What `verify` needs in order to have its stand-in model call tools in a harness.

use serde_json::Value;

use super::Launch;
use crate::model::Name;

/// How to try guardrails, commands and scoped rules in one harness.
pub trait Trials: Send + Sync {
    /// How to start it with the project's hooks approved. It must run every call that no rule
    /// restricts, and refuse one that it would ask about.
    fn launch(&self, start: &TrialStart<'_>) -> Launch;

    /// Whether it expands a command in a prompt that it is started with.
    fn takes_commands(&self) -> bool {
        true
    }

    /// Whether the model may answer this request with a call, as it may not one for a title.
    fn offers_tools(&self, request: &Value) -> bool {
        request["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty())
    }

    /// The call of its own tool that does this, if it has one. `request` shows which tools it
    /// offers.
    fn tool_call(&self, call: &Call, request: &Value) -> Option<ToolCall>;

    /// The event stream in which its model makes the call.
    fn reply(&self, id: &str, call: &ToolCall) -> String;

    /// The keys of its project config that decide whether hooks and permissions hold. They are
    /// copied for a trial, so none of them may start a program, apart from `hooks`.
    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[]
    }
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TrialStart<'a> {
    pub model_url: &'a str,
    /// The project's absolute path.
    pub root: &'a str,
    /// The command that the person calls, if any.
    pub command: Option<&'a Name>,
    /// What the person types, after the command's name if there is one.
    pub text: &'a str,
    /// The MCP servers in the project's config.
    pub servers: &'a [Name],
}

/// Something that the stand-in model does. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call {
    Shell(String),
    Read(String),
    /// Creates a file that holds `x`.
    Write(String),
    /// Changes the line `x` to `y`, in a file that has been read.
    Edit(String),
    Mcp {
        server: String,
        tool: String,
    },
}

/// A call in a harness's own terms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolCall {
    pub name: String,
    pub input: Value,
}

impl<'a> TrialStart<'a> {
    /// The prompt, in a harness whose commands start with `sign`.
    pub fn prompt(&self, sign: char) -> String {
        match self.command {
            Some(name) => format!("{sign}{name} {}", self.text),
            None => self.text.to_owned(),
        }
    }
}

impl ToolCall {
    pub fn new(name: impl Into<String>, input: Value) -> Self {
        Self {
            name: name.into(),
            input,
        }
    }
}
