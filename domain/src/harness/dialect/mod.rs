//! Pieces that several harnesses' dialects have in common.

mod agents;
mod commands;
mod servers;

use serde_json::{Value, json};

use super::{Inexpressible, ToolCall};
use crate::Result;
use crate::formats::agent::Agent;
use crate::formats::frontmatter::Document;
use crate::formats::mcp;
use crate::formats::mcp::{Object, Spec};
use crate::formats::template::{Part, Template};

pub use commands::{command_as_skill, command_from_skill};
pub use servers::{
    expanded, read_server_entry, server_config, server_entry, with_braced_variables,
};

// These hold the keys and the syntax of particular harnesses, and may change in any release.
#[doc(hidden)]
pub use agents::{agent_file, agent_tools, read_agent_file};
#[doc(hidden)]
pub use commands::{command_from_braces, command_with_braces};
#[doc(hidden)]
pub use servers::without_editor_variables;

/// The type that a harness's schema gives a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A boolean.
    Switch,
    /// A number above zero.
    Number,
    /// A whole number above zero.
    Whole,
    Text,
    /// A list of strings.
    Words,
    Table,
    OneOf(&'static [&'static str]),
    /// A key that the spec's own fields decide, or that would contradict them.
    Reserved,
    /// Any number, zero included.
    Real,
    Port,
    ListOf(&'static Shape),
    /// A table with any keys, whose values have one shape.
    TableOf(&'static Shape),
    /// A table in which these keys have a shape.
    Fields(&'static [(&'static str, Shape)]),
}

/// Adds a spec's extra keys to a server entry. Refuses those that do not fit the harness's schema.
pub fn with_extras(
    mut entry: Object,
    extras: &Object,
    schema: &[(&str, Shape)],
) -> Result<Object, Inexpressible> {
    check_fields(extras, schema, "")?;
    entry.extend(extras.clone());
    Ok(entry)
}

fn check_fields(
    table: &Object,
    schema: &[(&str, Shape)],
    prefix: &str,
) -> Result<(), Inexpressible> {
    for (key, value) in table {
        let path = format!("{prefix}{key}");
        match schema.iter().find(|(name, _)| name == key) {
            Some((_, shape)) => shape.check(value, &path)?,
            None if holds_null(value) => {
                return Err(format!("its extra key `{path}` must be free of nulls").into());
            }
            None => {}
        }
    }
    Ok(())
}

impl Shape {
    /// Refuses a value of another shape. `path` names it in the reason.
    pub fn check(self, value: &Value, path: &str) -> Result<(), Inexpressible> {
        let (fits, expected) = match (self, value) {
            (Self::ListOf(shape), Value::Array(items)) => {
                return items.iter().try_for_each(|item| shape.check(item, path));
            }
            (Self::TableOf(shape), Value::Object(table)) => {
                return table
                    .iter()
                    .try_for_each(|(key, value)| shape.check(value, &format!("{path}.{key}")));
            }
            (Self::Fields(schema), Value::Object(table)) => {
                return check_fields(table, schema, &format!("{path}."));
            }
            (Self::ListOf(_), _) => (false, "a list".to_owned()),
            (Self::TableOf(_) | Self::Fields(_), _) => (false, "an object".to_owned()),
            (Self::Switch, _) => (value.is_boolean(), "true or false".to_owned()),
            (Self::Real, _) => (value.is_number(), "a number".to_owned()),
            (Self::Number, _) => (
                value.as_f64().is_some_and(|n| n > 0.0),
                "a number above zero".to_owned(),
            ),
            (Self::Whole, _) => (
                value.as_u64().is_some_and(|n| n > 0),
                "a whole number above zero".to_owned(),
            ),
            (Self::Port, _) => (
                value.as_u64().is_some_and(|n| (1..=65_535).contains(&n)),
                "a port number".to_owned(),
            ),
            (Self::Text, _) => (value.is_string(), "a string".to_owned()),
            (Self::Words, _) => (
                value
                    .as_array()
                    .is_some_and(|items| items.iter().all(Value::is_string)),
                "a list of strings".to_owned(),
            ),
            (Self::Table, _) => (
                value.is_object() && !holds_null(value),
                "an object free of nulls".to_owned(),
            ),
            (Self::OneOf(words), _) => (
                words.iter().any(|word| value == word),
                format!("one of: {}", words.join(", ")),
            ),
            (Self::Reserved, _) => (false, "left to the spec's own fields".to_owned()),
        };
        if fits {
            Ok(())
        } else {
            Err(format!("its extra key `{path}` must be {expected}").into())
        }
    }
}

/// A harness's extras, with the spec's `oauth` added in its dialect unless they have their own.
///
/// `names` pairs each field that it knows with its own name for it, and `translate` spells the
/// variables in a text.
pub fn with_oauth(
    spec: &Spec,
    extras: &Object,
    names: &[(&str, &str)],
    translate: impl Fn(&Template) -> Result<String, Inexpressible>,
) -> Result<Object, Inexpressible> {
    let mut extras = extras.clone();
    if extras.contains_key("oauth") {
        return Ok(extras);
    }
    let Some(Value::Object(fields)) = spec.unknown.get("oauth") else {
        return Ok(extras);
    };
    let mut own = Object::new();
    for (field, value) in fields {
        let Some((_, name)) = names.iter().find(|(known, _)| known == field) else {
            return Err(format!(
                "it has no equivalent of `oauth.{field}`; give it its own `oauth` under `harness`"
            )
            .into());
        };
        own.insert(
            (*name).to_owned(),
            map_strings(value, &|text| translate(&Template::parse(text)?))?,
        );
    }
    if !own.is_empty() {
        extras.insert("oauth".into(), own.into());
    }
    Ok(extras)
}

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_null),
        Value::Object(object) => object.values().any(holds_null),
        _ => value.is_null(),
    }
}

/// The text of a field in which the harness expands no variable.
pub fn literal<'a>(field: &str, template: &'a Template) -> Result<&'a str, Inexpressible> {
    template
        .literal()
        .ok_or_else(|| format!("it expands no variable in `{field}`").into())
}

/// The name of a variable, for a harness with no defaults. An empty default is as good as none.
pub fn without_default(part: &Part) -> Result<&str, Inexpressible> {
    match part {
        Part::Variable { name, default } if default.as_deref().unwrap_or_default().is_empty() => {
            Ok(name)
        }
        _ => Err(format!("it has no syntax for a variable's default, as in `{part}`").into()),
    }
}

/// The name of a variable, for a harness that drops the server if the variable is not set.
pub fn required_variable(part: &Part) -> Result<&str, Inexpressible> {
    match part {
        Part::Variable {
            name,
            default: Some(default),
        } if default.is_empty() => Err(format!(
            "it drops the server where {name} is not set, which `{part}` allows"
        )
        .into()),
        _ => without_default(part),
    }
}

/// An object with each value translated.
pub fn table(
    pairs: &[(String, Template)],
    translate: impl Fn(&Template) -> Result<String, Inexpressible>,
) -> Result<Object, Inexpressible> {
    pairs
        .iter()
        .map(|(key, value)| Ok((key.clone(), translate(value)?.into())))
        .collect()
}

/// Applies `change` to every string in a value.
pub fn map_strings(
    value: &Value,
    change: &impl Fn(&str) -> Result<String, Inexpressible>,
) -> Result<Value, Inexpressible> {
    Ok(match value {
        Value::String(text) => change(text)?.into(),
        Value::Array(items) => items
            .iter()
            .map(|item| map_strings(item, change))
            .collect::<Result<_, _>>()?,
        Value::Object(object) => {
            let entries = object
                .iter()
                .map(|(key, item)| Ok((key.clone(), map_strings(item, change)?)));
            Value::Object(entries.collect::<Result<_, Inexpressible>>()?)
        }
        other => other.clone(),
    })
}

/// A spec, with the keys that only this harness knows kept as its extras.
pub fn spec_with_extras(spec: Value, harness: &str, extras: Object) -> Object {
    let mut spec = mcp::without_empty(spec);
    if !extras.is_empty() {
        spec.insert("harness".into(), json!({ harness: extras }));
    }
    spec
}

/// Refuses a subagent whose definition narrows it in a way that the harness cannot.
pub fn refuse_other_limits(agent: &Agent) -> Result<(), Inexpressible> {
    match agent.other_limits().first() {
        Some(field) => Err(format!(
            "it cannot express the agent's `{field}`, and leaving that out would widen its access"
        )
        .into()),
        None => Ok(()),
    }
}

/// A subagent's definition, with the fields that only this harness knows kept as its extras.
pub fn agent_with_extras(document: Document, harness: &str, extras: Object) -> String {
    if extras.is_empty() {
        document
    } else {
        document.with("harness", json!({ harness: extras }))
    }
    .to_string()
}

/// Takes keys out of a server entry, each as null if it is not there.
pub fn take<const N: usize>(entry: &mut Object, keys: [&str; N]) -> [Value; N] {
    keys.map(|key| entry.shift_remove(key).unwrap_or_default())
}

/// Removes the `enabled` key, and refuses the server if that was `false`. A server that its owner
/// switched off must not start in the other harnesses.
pub fn refuse_disabled(entry: &mut Object) -> Result<(), Inexpressible> {
    if take(entry, ["enabled"]) == [false] {
        Err("it is switched off".into())
    } else {
        Ok(())
    }
}

/// A start-up hook, in the shape that hook files share.
pub fn command_hook(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

/// Formats the values as server-sent events, each named by its `type`.
pub fn event_stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap_or_default()
            )
        })
        .collect()
}

/// The answer of a model that speaks the chat completions API.
pub fn chat_completions_reply(path: &str) -> Option<String> {
    let chunk =
        json!({"choices": [{"index": 0, "delta": {"content": "ok"}, "finish_reason": "stop"}]});
    path.ends_with("/chat/completions")
        .then(|| format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}

/// The answer in which a model that speaks the chat completions API calls a tool.
pub fn chat_completions_call(id: &str, call: &ToolCall) -> String {
    let function = json!({"name": call.name, "arguments": call.input.to_string()});
    let calls = json!([{"index": 0, "id": id, "type": "function", "function": function}]);
    let choice = json!({"index": 0, "delta": {"tool_calls": calls}, "finish_reason": "tool_calls"});
    format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [choice]}))
}

/// A word that `sh` takes as it is.
pub fn shell_quoted(word: &str) -> String {
    crate::formats::shell::quoted(word)
}

/// A server's or a tool's name, with `_` for each character that is not an ASCII letter or digit.
#[doc(hidden)]
pub fn folded_tool_name(name: &str) -> String {
    crate::formats::permission::folded_name(name)
}

/// A rule's file, with the lines of `fields` as its frontmatter.
#[doc(hidden)]
pub fn with_frontmatter(fields: &str, body: &str) -> String {
    // Below the frontmatter, a byte-order mark would be part of the text.
    let body = body.trim_start_matches(['\u{feff}', '\r', '\n']);
    format!("---\n{fields}\n---\n\n{body}")
}

/// Each item in the `hooks` table of a config, with the event whose list has it.
pub(crate) fn hook_items(data: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let events = data["hooks"].as_object().into_iter().flatten();
    events.flat_map(|(event, items)| {
        let items = items.as_array().into_iter().flatten();
        items.map(move |item| (event.as_str(), item))
    })
}

/// The command of an item in an event's list of hooks, if Flicker generated it.
pub(crate) fn generated_command(item: &Value) -> Option<&str> {
    let handler = item["hooks"].get(0).unwrap_or(item);
    let command = handler["command"]
        .as_str()
        .filter(|_| item["hooks"].get(1).is_none());
    command.filter(|command| is_generated_hook(command))
}

/// Whether a hook's command is one that Flicker generated.
pub fn is_generated_hook(command: &str) -> bool {
    command.contains(&format!(
        r#"{}" >&2; exit "#,
        crate::formats::shell::RUNNER_IS_MISSING
    ))
}

/// The data of JSON text that may have comments, or null if it does not parse.
pub fn parse_json(text: &str) -> Value {
    crate::formats::json::read(text, |top| Ok(top.to_value())).unwrap_or_default()
}

/// The strings in a list. A value that is not a list has none.
pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// Whether a value is a list that has this string.
pub fn lists(list: &Value, word: &str) -> bool {
    strings(list).any(|item| item == word)
}
