//! Starting a harness against a stand-in model, and reading what it sent.

use serde_json::Value;

use crate::formats::permission::folded_name;

/// The arguments, environment and files with which `verify` starts a harness.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Launch {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Files to put in the throwaway home, by relative path.
    pub home_files: Vec<(String, String)>,
    /// Set where the projector does not say how to start its harness.
    pub(crate) is_unsupported: bool,
}

/// What a harness sent to the stand-in model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CapturedRequest {
    /// Every string of the request, each on its own lines.
    pub text: String,
    /// The name and description of each skill that is listed.
    pub skills: Vec<(String, String)>,
    /// The names under which MCP servers or their tools appear, each with the bytes that it takes.
    pub tools: Vec<(String, usize)>,
    /// The prefix and the suffix around a server's name in the names of `tools`.
    pub tool_affixes: (&'static str, &'static str),
    /// Whether the harness removes HTML comments from rules.
    pub strips_comments: bool,
}

impl Launch {
    pub fn new(args: &[&str], env: &[(&str, &str)]) -> Self {
        Self {
            args: args.iter().map(|arg| (*arg).to_owned()).collect(),
            env: env
                .iter()
                .map(|(name, value)| ((*name).to_owned(), (*value).to_owned()))
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn unsupported() -> Self {
        Self {
            is_unsupported: true,
            ..Self::default()
        }
    }

    #[must_use]
    pub fn with_home_file(mut self, path: &str, text: impl Into<String>) -> Self {
        self.home_files.push((path.to_owned(), text.into()));
        self
    }
}

impl CapturedRequest {
    /// The request's text and the names of its tools, with no skills yet.
    pub fn new(request: &Value, tool_affixes: (&'static str, &'static str)) -> Self {
        let mut captured = Self {
            tool_affixes,
            ..Self::default()
        };
        captured.collect_strings(request);
        let tools = request["tools"].as_array().into_iter().flatten();
        let name = |tool: &Value| {
            tool["name"]
                .as_str()
                .or(tool["function"]["name"].as_str())
                .map(str::to_owned)
        };
        captured.tools = tools
            .filter_map(|tool| Some((name(tool)?, tool.to_string().len())))
            .collect();
        captured
    }

    /// The text from each `start` to the next `end`.
    pub fn between<'a>(
        text: &'a str,
        start: &'a str,
        end: &'a str,
    ) -> impl Iterator<Item = &'a str> {
        text.split(start)
            .skip(1)
            .map(move |rest| rest.split_once(end).map_or(rest, |(within, _)| within))
    }

    /// Reads a list of `<skill>` elements, as the Agent Skills guide for clients recommends it.
    #[must_use]
    pub fn with_skill_elements(mut self) -> Self {
        let field = |skill: &str, tag: &str| {
            let (start, end) = (format!("<{tag}>"), format!("</{tag}>"));
            let escaped = Self::between(skill, &start, &end)
                .next()
                .unwrap_or_default()
                .trim()
                .to_owned();
            let entities = [
                ("&lt;", "<"),
                ("&gt;", ">"),
                ("&quot;", "\""),
                ("&apos;", "'"),
                ("&#39;", "'"),
                ("&amp;", "&"),
            ];
            entities
                .iter()
                .fold(escaped, |text, (entity, plain)| text.replace(entity, plain))
        };
        let lists = Self::between(&self.text, "<available_skills>", "</available_skills>");
        let skills = lists.flat_map(|list| Self::between(list, "<skill>", "</skill>"));
        self.skills = skills
            .map(|skill| (field(skill, "name"), field(skill, "description")))
            .collect();
        self
    }

    /// The bytes of a server's tools, if the model is offered any.
    pub(crate) fn server_bytes(&self, name: &str) -> Option<usize> {
        let stem = folded_name(&format!("{}{name}", self.tool_affixes.0));
        let belongs_to_server = |tool: &str| {
            folded_name(tool)
                .strip_prefix(&stem)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(self.tool_affixes.1))
        };
        self.tools
            .iter()
            .filter(|(tool, _)| belongs_to_server(tool))
            .map(|(_, bytes)| *bytes)
            .reduce(|a, b| a + b)
    }

    fn collect_strings(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.text.extend([text, "\n"]),
            Value::Array(items) => items.iter().for_each(|item| self.collect_strings(item)),
            Value::Object(object) => object.values().for_each(|item| self.collect_strings(item)),
            _ => {}
        }
    }
}
