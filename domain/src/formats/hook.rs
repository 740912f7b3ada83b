//! The `hooks.json` of a hook entry: which commands run at which events.

use super::permission::{Action, Rule};
use regex_lite::Regex;

use super::json::{self, Node};
use super::mcp::Object;
use crate::{Error, Result, limits};

/// The variable that holds the folder of a hook's own files.
pub(crate) const HOOK_DIR: &str = "HOOK_DIR";

/// The events that are about one tool call, and whose matcher therefore names tools.
const TOOL_EVENTS: &[&str] = &[
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
];

/// The content of a `hooks.json`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hooks {
    pub handlers: Vec<Handler>,
    pub description: Option<String>,
    /// Whether the commands talk to the harness in its own form, with nothing translated.
    pub(crate) has_native_input: bool,
}

/// One thing that runs at one event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handler {
    pub event: String,
    /// `None` matches everything.
    pub matcher: Option<String>,
    /// Its object as it was written, with `type`, `command`, `timeout` and the like.
    pub fields: Object,
    pub(crate) line: usize,
    /// The one harness that it is for, whose own events, fields, input and answers it has.
    pub(crate) harness: Option<String>,
}

impl Hooks {
    pub fn parse(source: &str) -> Result<Self> {
        let mut hooks = Self::default();
        json::read(source, |top| {
            let mut harness = None;
            for (key, node) in top.fields("a hook's file")? {
                match key {
                    "harness" => harness = Some(node.text("`harness`")?.to_owned()),
                    _ => hooks.read_field(key, node)?,
                }
            }
            for handler in &mut hooks.handlers {
                handler.harness.clone_from(&harness);
            }
            Ok(())
        })?;
        if hooks.handlers.is_empty() {
            return Err(Error::invalid("it runs nothing").hint(
                r#"write it as {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "…"}]}]}}"#,
            ));
        }
        Ok(hooks)
    }

    fn read_field(&mut self, key: &str, node: Node<'_>) -> Result<()> {
        match key {
            "hooks" => {
                for (event, groups) in node.fields("`hooks`")? {
                    self.read_event(event, groups)?;
                }
            }
            "description" => self.description = Some(node.text("`description`")?.to_owned()),
            "input" if node.to_value() == "native" => self.has_native_input = true,
            "input" => return Err(node.error(r#"`input` can only be "native""#)),
            "$schema" => {}
            // People often paste the events without the key around them.
            _ if key.starts_with(char::is_uppercase) => self.read_event(key, node)?,
            _ => return Err(node.unknown_key(key, "`hooks`, `description`, `input` and `harness`")),
        }
        Ok(())
    }

    fn read_event(&mut self, event: &str, groups: Node<'_>) -> Result<()> {
        for group in groups.items(format_args!("`{event}`"))? {
            let (mut matcher, mut handlers) = (None, None);
            for (key, node) in group.fields(format_args!("each item of `{event}`"))? {
                match key {
                    "matcher" => matcher = read_matcher(node)?,
                    "hooks" => handlers = Some(node.items("`hooks`")?),
                    "description" | "id" | "name" => {}
                    "sequential" if node.to_value() == false => {}
                    _ => return Err(node.unknown_key(key, "`matcher` and `hooks`")),
                }
            }
            let handlers = handlers.ok_or_else(|| group.error("this item has no `hooks` list"))?;
            for node in handlers {
                limits::HOOK_HANDLERS.check("it", self.handlers.len() + 1)?;
                self.handlers.push(Handler {
                    event: event.to_owned(),
                    matcher: matcher.clone(),
                    fields: read_handler(node)?,
                    line: node.line(),
                    harness: None,
                });
            }
        }
        Ok(())
    }
}

impl Handler {
    /// The shell command, unless it is of another type, such as a prompt or a web request.
    pub fn command(&self) -> Option<&str> {
        let command = self.fields.get("command")?.as_str();
        command.filter(|_| self.fields["type"] == "command")
    }

    pub(crate) fn is_about_tools(&self) -> bool {
        TOOL_EVENTS.contains(&self.event.as_str())
    }

    /// The names that its matcher lists, if it is a plain list and not a regular expression.
    pub(crate) fn listed_names(&self) -> Option<Vec<&str>> {
        let matcher = self.matcher.as_deref()?;
        is_plain_list(matcher).then(|| matcher.split('|').collect())
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        match (self.listed_names(), &self.matcher) {
            (Some(names), _) => names.contains(&name),
            (None, Some(matcher)) => Regex::new(matcher).is_ok_and(|regex| regex.is_match(name)),
            (None, None) => true,
        }
    }

    /// Its matcher as a regular expression for awk. It is `None` if awk has no such syntax.
    pub(crate) fn awk_matcher(&self) -> Option<String> {
        let matcher = self.matcher.as_deref().unwrap_or_default();
        if self.listed_names().is_some() {
            return Some(format!("^({matcher})$"));
        }
        let matcher = with_ranges(&matcher.replace("(?:", "("));
        let has_class = matcher
            .split('\\')
            .skip(1)
            .any(|rest| rest.starts_with(char::is_alphanumeric));
        let has_other = ["{", "*?", "+?", "[["]
            .iter()
            .any(|syntax| matcher.contains(syntax));
        (!has_class && !has_other).then_some(matcher)
    }

    /// Its event and matcher, for people.
    pub(crate) fn occasion(&self) -> String {
        match &self.matcher {
            Some(matcher) => format!("{}({matcher})", self.event),
            None => self.event.clone(),
        }
    }
}

/// Spells `\d` and `\w` as ranges, within brackets too.
fn with_ranges(regex: &str) -> String {
    let (mut spelled, mut is_in_brackets) = (String::new(), false);
    let mut chars = regex.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            is_in_brackets = c == '[' || (is_in_brackets && c != ']');
            spelled.push(c);
            continue;
        }
        let ranges = match chars.next() {
            Some('d') => "0-9",
            Some('w') => "A-Za-z0-9_",
            other => {
                spelled.push(c);
                spelled.extend(other);
                continue;
            }
        };
        if is_in_brackets {
            spelled += ranges;
        } else {
            spelled += &format!("[{ranges}]");
        }
    }
    spelled
}

fn is_plain_list(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_|-".contains(c))
}

fn read_matcher(node: Node<'_>) -> Result<Option<String>> {
    let matcher = node.text("`matcher`")?.trim();
    if matches!(matcher, "" | "*") {
        return Ok(None);
    }
    if matcher.contains(' ') && Rule::parse(Action::Deny, matcher).is_ok() {
        return Err(node
            .error(format_args!(
                "`{matcher}` is a permission's rule, and a matcher sees only the tool's name"
            ))
            .hint("name the tool alone, and let the script look at the call"));
    }
    // These forms are Rust's alone, and JavaScript would refuse them.
    let has_flags = matcher
        .match_indices("(?")
        .any(|(at, _)| !matcher[at + 2..].starts_with(':'));
    let problem = match Regex::new(matcher) {
        _ if has_flags => "harnesses differ on each `(?` other than `(?:`".to_owned(),
        Err(error) => error.to_string(),
        Ok(_) => return Ok(Some(matcher.to_owned())),
    };
    Err(node
        .error(format_args!(
            "`{matcher}` is not a valid matcher: {problem}"
        ))
        .hint("write tool names such as `Edit|Write`, or a regular expression such as `mcp__.*`"))
}

fn read_handler(handler: Node<'_>) -> Result<Object> {
    let mut fields = Object::new();
    for (key, node) in handler.fields("each item of `hooks`")? {
        let value = node.to_value();
        match key {
            "command" => {
                let length = node.text("`command`")?.len();
                let checked = limits::HOOK_COMMAND_BYTES.check("`command`", length);
                checked.map_err(|error| node.locate(error))?;
            }
            "type" | "prompt" | "url" | "if" | "shell" | "statusMessage" => {
                node.text(format_args!("`{key}`"))?;
            }
            "timeout" if value.as_u64().is_none_or(|seconds| seconds == 0) => {
                return Err(node.error("`timeout` must be a whole number of seconds, from 1 up"));
            }
            "async" | "asyncRewake" | "once" if !value.is_boolean() => {
                return Err(node.error(format_args!("`{key}` must be true or false")));
            }
            "args" => {
                for argument in node.items("`args`")? {
                    argument.text("each of `args`")?;
                }
            }
            _ => {}
        }
        fields.insert(key.to_owned(), value);
    }
    if !fields.contains_key("type") {
        fields.shift_insert(0, "type".to_owned(), "command".into());
    }
    let needed = match fields["type"].as_str().unwrap_or_default() {
        "command" => "command",
        "prompt" | "agent" => "prompt",
        "http" => "url",
        "mcp_tool" => "tool",
        other => {
            return Err(handler
                .error(format_args!("`{other}` is not a type of hook"))
                .hint("use `command`, `prompt`, `agent`, `http` or `mcp_tool`"));
        }
    };
    let text = fields.get(needed).and_then(|value| value.as_str());
    if text.is_none_or(|text| text.trim().is_empty()) {
        return Err(handler.error(format_args!("this hook has no `{needed}`")));
    }
    Ok(fields)
}

#[test]
fn a_class_means_the_same_to_awk_within_brackets() {
    assert_eq!(
        with_ranges(r"mcp__[-\w]+__\d"),
        "mcp__[-A-Za-z0-9_]+__[0-9]"
    );
    assert_eq!(with_ranges(r"\[\d\\d"), r"\[[0-9]\\d");
}
