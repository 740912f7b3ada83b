//! Pieces that several harnesses' dialects have in common.

use serde_json::{Value, json};

use super::Inexpressible;
use crate::content::agent::Agent;
use crate::content::frontmatter::Document;
use crate::content::mcp::Object;
use crate::content::template::{Part, Template};

/// The type that a harness's schema gives a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    Switch,
    Number,
    Whole,
    Text,
    Words,
    Table,
    OneOf(&'static [&'static str]),
    /// A key that the spec's own fields decide, or that would contradict them.
    Reserved,
}

/// Adds a spec's extra keys to a server entry, refusing those that the harness would choke on.
pub fn with_extras(mut entry: Object, extras: &Object, schema: &[(&str, Shape)]) -> Result<Object, Inexpressible> {
    for (key, value) in extras {
        let shape = schema.iter().find(|(name, _)| name == key).map(|(_, shape)| *shape);
        let (fits, expected) = match shape {
            None => (!holds_null(value), "free of nulls".to_owned()),
            Some(Shape::Switch) => (value.is_boolean(), "true or false".to_owned()),
            Some(Shape::Number) => (value.as_f64().is_some_and(|n| n > 0.0), "a number above zero".to_owned()),
            Some(Shape::Whole) => (value.as_u64().is_some_and(|n| n > 0), "a whole number above zero".to_owned()),
            Some(Shape::Text) => (value.is_string(), "a string".to_owned()),
            Some(Shape::Words) => (
                value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
                "a list of strings".to_owned(),
            ),
            Some(Shape::Table) => (value.is_object() && !holds_null(value), "an object free of nulls".to_owned()),
            Some(Shape::OneOf(words)) => {
                (words.iter().any(|word| value == word), format!("one of: {}", words.join(", ")))
            }
            Some(Shape::Reserved) => (false, "left to the spec's own fields".to_owned()),
        };
        if !fits {
            return Err(format!("its extra key `{key}` must be {expected}").into());
        }
        entry.insert(key.clone(), value.clone());
    }
    Ok(entry)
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
    template.literal().ok_or_else(|| format!("it expands no variable in `{field}`").into())
}

/// The name of a variable, for a harness with no defaults. An empty default is as good as none.
pub fn without_default(part: &Part) -> Result<&str, Inexpressible> {
    match part {
        Part::Variable { name, default } if default.as_deref().unwrap_or_default().is_empty() => Ok(name),
        _ => Err(format!("it has no syntax for a variable's default, as in `{part}`").into()),
    }
}

/// An object with each value translated.
pub fn table(
    pairs: &[(String, Template)],
    translate: impl Fn(&Template) -> Result<String, Inexpressible>,
) -> Result<Object, Inexpressible> {
    pairs.iter().map(|(key, value)| Ok((key.clone(), translate(value)?.into()))).collect()
}

/// Applies `change` to every string in a value.
pub fn map_strings(
    value: &Value,
    change: &impl Fn(&str) -> Result<String, Inexpressible>,
) -> Result<Value, Inexpressible> {
    Ok(match value {
        Value::String(text) => change(text)?.into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, change)).collect::<Result<_, _>>()?,
        Value::Object(object) => {
            let entries = object.iter().map(|(key, item)| Ok((key.clone(), map_strings(item, change)?)));
            Value::Object(entries.collect::<Result<_, Inexpressible>>()?)
        }
        other => other.clone(),
    })
}

/// A spec, with the keys that only this harness knows kept as its extras.
pub fn spec_with_extras(spec: Value, harness: &str, extras: Object) -> Object {
    let mut spec = crate::content::mcp::without_empty(spec);
    if !extras.is_empty() {
        spec.insert("harness".into(), json!({ harness: extras }));
    }
    spec
}

/// Refuses a subagent whose definition narrows it in a way that the harness cannot.
pub fn refuse_other_limits(agent: &Agent) -> Result<(), Inexpressible> {
    match agent.other_limits().first() {
        Some(field) => {
            Err(format!("it cannot express the agent's `{field}`, and leaving that out would widen its access").into())
        }
        None => Ok(()),
    }
}

/// A subagent's definition, with the fields that only this harness knows kept as its extras.
pub fn agent_with_extras(document: Document, harness: &str, extras: Object) -> String {
    if extras.is_empty() { document } else { document.with("harness", json!({ harness: extras })) }.to_string()
}

/// Takes keys out of a server entry, each as null if it is not there.
pub fn take<const N: usize>(entry: &mut Object, keys: [&str; N]) -> [Value; N] {
    keys.map(|key| entry.shift_remove(key).unwrap_or_default())
}

/// A server that its owner switched off must not come on in the other harnesses.
pub fn refuse_disabled(entry: &mut Object) -> Result<(), Inexpressible> {
    if take(entry, ["enabled"]) == [false] { Err("it is switched off".into()) } else { Ok(()) }
}

/// A start-up hook, in the shape that hook files share.
pub fn command_hook(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

/// Server-sent events, each named by its `type`.
pub fn event_stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
        .collect()
}

/// The answer of a model that speaks the chat completions API.
pub fn chat_completions_reply(path: &str) -> Option<String> {
    let chunk = json!({"choices": [{"index": 0, "delta": {"content": "ok"}, "finish_reason": "stop"}]});
    path.ends_with("/chat/completions").then(|| format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}
