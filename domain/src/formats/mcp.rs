//! Parsing an MCP spec, which describes one server and refers to its secrets by variable.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::frontmatter;
use super::json;
use super::template::{Part, Template};
use crate::model::Name;
use crate::{Error, Result, text};

pub type Object = Map<String, Value>;

/// The keys that various programs use to restrict which of a server's tools are available.
pub(crate) const TOOL_LIMITS: &[&str] = &[
    "enabled_tools",
    "disabled_tools",
    "disabledTools",
    "allowedTools",
    "includeTools",
    "excludeTools",
    "toolExposure",
];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spec {
    pub transport: Transport,
    pub description: Option<String>,
    pub requires: Vec<String>,
    /// Extra keys for one harness, by any of its names.
    pub extras: BTreeMap<String, Object>,
    /// Keys that Flicker does not know.
    pub unknown: Object,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    Stdio {
        command: Template,
        args: Vec<Template>,
        env: Vec<(String, Template)>,
        cwd: Option<Template>,
    },
    Http {
        url: Template,
        headers: Vec<(String, Template)>,
        sse: bool,
    },
}

impl Spec {
    /// Reads a server object, or finds the one called `name` in a pasted config.
    pub fn parse(name: &Name, source: &str) -> Result<Self> {
        Self::from_object(server_object(name, source)?)
    }

    pub fn from_object(mut object: Object) -> Result<Self> {
        let transport = take_transport(&mut object)?;
        let description =
            take_string(&mut object, "description")?.filter(|text| !text.trim().is_empty());
        let requires = object
            .shift_remove("requires")
            .as_ref()
            .map(frontmatter::list)
            .unwrap_or_default();
        let extras = take_object(&mut object, "harness")?
            .into_iter()
            .map(|(harness, keys)| match keys {
                Value::Object(keys) => Ok((harness, keys)),
                _ => Err(wrong_type(&format!("harness.{harness}"), "an object")),
            });
        Ok(Self {
            transport,
            description,
            requires,
            extras: extras.collect::<Result<_>>()?,
            unknown: object,
        })
    }

    /// The server object alone, with references as `${VAR}`.
    pub fn server(&self) -> Object {
        let table = |pairs: &[(String, Template)]| -> Object {
            pairs
                .iter()
                .map(|(key, value)| (key.clone(), value.to_string().into()))
                .collect()
        };
        let server = match &self.transport {
            Transport::Stdio {
                command,
                args,
                env,
                cwd,
            } => json!({
                "command": command.to_string(),
                "args": args.iter().map(Template::to_string).collect::<Vec<_>>(),
                "env": table(env),
                "cwd": cwd.as_ref().map(Template::to_string),
            }),
            Transport::Http { url, headers, sse } => {
                json!({"type": if *sse { "sse" } else { "http" }, "url": url.to_string(), "headers": table(headers)})
            }
        };
        let mut server = without_empty(server);
        server.extend(self.unknown.clone());
        server
    }

    /// What the harness starts or calls, to show to a person.
    pub fn launches(&self) -> String {
        match &self.transport {
            Transport::Stdio { command, args, .. } => {
                let shown =
                    |word: &Template| text::shell_word(&text::escape_controls(&word.to_string()));
                text::join([command].into_iter().chain(args).map(shown), " ")
            }
            Transport::Http { url, .. } => text::escape_controls(&url.to_string()),
        }
    }

    /// Refuses a spec that disables the server, or restricts its tools, with a key that harnesses
    /// would ignore. The error is the reason.
    pub(crate) fn refuse_ignored_limits(&self) -> Result<(), String> {
        let says =
            |key: &str, value: bool| self.unknown.get(key).is_some_and(|found| *found == value);
        if says("disabled", true) || says("enabled", false) {
            return Err("it is switched off".into());
        }
        let restricts_tools = |key: &str| match self.unknown.get(key) {
            // An empty deny list restricts nothing, while an empty allow list restricts everything.
            Some(Value::Array(tools)) if tools.is_empty() => {
                !key.starts_with("disabled") && !key.starts_with("exclude")
            }
            found => found.is_some(),
        };
        match TOOL_LIMITS.iter().find(|key| restricts_tools(key)) {
            Some(key) => Err(format!(
                "its `{key}` would be ignored, which would widen access; put it under `harness` \
                 for those that know it"
            )),
            None => Ok(()),
        }
    }

    /// What the spec sets that some harnesses will not get.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Err(reason) = self.refuse_ignored_limits() {
            warnings.push(format!("no harness gets this server: {reason}"));
        }
        let is_handled_elsewhere = |key: &str| {
            ["oauth", "name", "disabled", "enabled"].contains(&key) || TOOL_LIMITS.contains(&key)
        };
        for key in self.unknown.keys().filter(|key| !is_handled_elsewhere(key)) {
            warnings.push(format!(
                "Flicker does not know `{key}`, so it is not translated for each harness"
            ));
        }
        for key in TOOL_LIMITS
            .iter()
            .chain(&["oauth"])
            .filter(|key| !self.unknown.contains_key(**key))
        {
            let harnesses = self
                .extras
                .iter()
                .filter(|(_, keys)| keys.contains_key(*key))
                .map(|(harness, _)| harness);
            let harnesses = text::join(harnesses, " and ");
            if !harnesses.is_empty() {
                warnings.push(format!("`{key}` applies only to {harnesses}"));
            }
        }
        warnings
    }

    /// The names of the variables that it refers to.
    pub fn variables(&self) -> Vec<String> {
        let name = |part: &Part| match part {
            Part::Variable { name, .. } => Some(name.clone()),
            Part::Text(_) => None,
        };
        self.templates()
            .into_iter()
            .flat_map(Template::parts)
            .filter_map(name)
            .collect()
    }

    fn templates(&self) -> Vec<&Template> {
        match &self.transport {
            Transport::Stdio {
                command,
                args,
                env,
                cwd,
            } => [command]
                .into_iter()
                .chain(args)
                .chain(cwd)
                .chain(env.iter().map(|(_, value)| value))
                .collect(),
            Transport::Http { url, headers, .. } => [url]
                .into_iter()
                .chain(headers.iter().map(|(_, v)| v))
                .collect(),
        }
    }

    /// The declared requirements, plus the server's program and each variable that has no default.
    pub(crate) fn all_requirements(&self) -> Vec<String> {
        let mut all = self.requires.clone();
        if let Transport::Stdio { command, .. } = &self.transport {
            all.extend(command.literal().map(|command| format!("bin:{command}")));
        }
        all.extend(
            self.templates()
                .into_iter()
                .flat_map(Template::required)
                .map(|name| format!("env:{name}")),
        );
        all.sort();
        all.dedup();
        all
    }
}

impl Transport {
    /// Whether both start or call the same server, whatever the order of their variables or
    /// headers.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let sorted = |transport: &Self| {
            let mut sorted = transport.clone();
            let (Self::Stdio { env: pairs, .. } | Self::Http { headers: pairs, .. }) = &mut sorted;
            pairs.sort_by(|a, b| a.0.cmp(&b.0));
            sorted
        };
        sorted(self) == sorted(other)
    }
}

/// The object without its nulls, empty lists and empty tables.
pub fn without_empty(value: Value) -> Object {
    let Value::Object(mut object) = value else {
        return Object::new();
    };
    object.retain(|_, value| !value.is_null() && *value != json!([]) && *value != json!({}));
    object
}

/// Turns a server's name into a valid entry name, with `_` for each character that is not allowed.
/// Harnesses do the same, so its tools keep their names.
pub(crate) fn portable_name(name: &str) -> Result<Name> {
    name.parse().or_else(|error| {
        let portable = name
            .trim()
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        portable
            .trim_start_matches(['_', '-'])
            .parse()
            .map_err(|_| error)
    })
}

/// JSON as it is pasted from a README: with comments, trailing commas, or a Markdown fence around
/// it.
fn parse_pasted(source: &str) -> Result<Value> {
    let parsed = json::syntax_tree(source).map_err(|error| {
        Error::invalid(format!("the MCP spec is not valid JSON: {error}"))
            .hint(r#"write it as {"command": "my-server", "args": []} or {"url": "https://…"}"#)
    })?;
    Ok(parsed.map(Value::from).unwrap_or_default())
}

/// Returns the server's JSON object. The source may be that object, a table of servers, or a config
/// with `mcpServers`. From a table it takes the server called `name`, or else the only one.
pub(crate) fn server_object(name: &Name, source: &str) -> Result<Object> {
    let value = parse_pasted(source)?;
    let Value::Object(mut object) = value else {
        return Err(wrong_type("the MCP spec", "an object"));
    };
    if ["command", "url"]
        .iter()
        .any(|key| object.get(*key).is_some_and(Value::is_string))
    {
        return Ok(object);
    }
    let is_server = |value: &Value| value.get("command").is_some() || value.get("url").is_some();
    let mut servers = if object.contains_key("mcpServers") {
        take_object(&mut object, "mcpServers")?
    } else if !object.is_empty() && object.values().all(is_server) {
        std::mem::take(&mut object)
    } else {
        return Ok(object);
    };
    let choices = text::some_of(servers.keys());
    let only = if servers.len() == 1 {
        servers.values().next().cloned()
    } else {
        None
    };
    let renamed = servers
        .iter()
        .find(|(key, _)| portable_name(key).as_ref() == Ok(name))
        .map(|(_, server)| server.clone());
    let Some(Value::Object(mut server)) = servers.shift_remove(name.as_str()).or(renamed).or(only)
    else {
        return Err(
            Error::invalid(format!("the file holds no server named `{name}`"))
                .hint(format!("use one of its names as the entry's: {choices}")),
        );
    };
    for key in ["requires", "harness", "description"] {
        if let Some(value) = object.shift_remove(key) {
            server.entry(key).or_insert(value);
        }
    }
    Ok(server)
}

fn take_transport(object: &mut Object) -> Result<Transport> {
    let declared = take_string(object, "type")?;
    let (transport, inapplicable_keys) = match (
        take_template(object, "command")?,
        take_template(object, "url")?,
        declared.as_deref(),
    ) {
        (Some(mut command), None, None | Some("stdio")) => {
            // No shell starts a server, so most harnesses would look for a folder named `~`.
            if let Some(below) = command.to_string().strip_prefix("~/") {
                command = Template::parse(&format!("${{HOME}}/{below}"))?;
            }
            let args = match object.shift_remove("args") {
                Some(Value::Array(args)) => args
                    .iter()
                    .map(|arg| scalar("args", arg))
                    .collect::<Result<_>>()?,
                None | Some(Value::Null) => Vec::new(),
                Some(_) => return Err(wrong_type("`args`", "a list of strings")),
            };
            let env = take_table(object, "env")?;
            let cwd = take_template(object, "cwd")?;
            (
                Transport::Stdio {
                    command,
                    args,
                    env,
                    cwd,
                },
                ["headers", "environment"].as_slice(),
            )
        }
        (None, Some(url), None | Some("http" | "streamable-http" | "sse")) => {
            if !["http://", "https://", "${"]
                .iter()
                .any(|start| url.to_string().starts_with(start))
            {
                return Err(wrong_type("`url`", "an http:// or https:// address"));
            }
            let sse = declared.as_deref() == Some("sse");
            (
                Transport::Http {
                    url,
                    headers: take_table(object, "headers")?,
                    sse,
                },
                ["args", "env", "cwd"].as_slice(),
            )
        }
        (Some(_), Some(_), _) => {
            return Err(
                Error::invalid("the MCP spec has both `command` and `url`").hint("keep one")
            );
        }
        (None, None, _) => {
            return Err(
                Error::invalid("the MCP spec has neither `command` nor `url`")
                    .hint("add the program to start, or the address to call"),
            );
        }
        (_, _, Some(declared)) => {
            return Err(Error::invalid(format!(
                "`type` is {declared:?}, which does not fit this server"
            ))
            .hint("use `stdio` with `command`, and `http` or `sse` with `url`, or leave it out"));
        }
    };
    for key in inapplicable_keys {
        if !without_empty(json!({*key: object.shift_remove(*key)})).is_empty() {
            return Err(
                Error::invalid(format!("`{key}` has no meaning for this kind of server")).hint(
                    "a program takes `command`, `args`, `env` and `cwd`; an address takes `url` \
                     and `headers`",
                ),
            );
        }
    }
    Ok(transport)
}

fn take_string(object: &mut Object, key: &str) -> Result<Option<String>> {
    match object.shift_remove(key) {
        Some(Value::String(text)) => Ok(Some(text)),
        None | Some(Value::Null) => Ok(None),
        Some(_) => Err(wrong_type(&format!("`{key}`"), "a string")),
    }
}

fn take_template(object: &mut Object, key: &str) -> Result<Option<Template>> {
    take_string(object, key)?
        .filter(|text| !text.trim().is_empty())
        .as_deref()
        .map(Template::parse)
        .transpose()
}

fn take_object(object: &mut Object, key: &str) -> Result<Object> {
    match object.shift_remove(key) {
        Some(Value::Object(inner)) => Ok(inner),
        None | Some(Value::Null) => Ok(Object::new()),
        Some(_) => Err(wrong_type(&format!("`{key}`"), "an object")),
    }
}

fn take_table(object: &mut Object, key: &str) -> Result<Vec<(String, Template)>> {
    take_object(object, key)?
        .into_iter()
        .map(|(name, value)| Ok((name, scalar(key, &value)?)))
        .collect()
}

/// Reads a string, number or boolean as text. People write ports and switches unquoted, but
/// harnesses need strings.
fn scalar(key: &str, value: &Value) -> Result<Template> {
    match value {
        Value::String(text) => Template::parse(text),
        Value::Number(_) | Value::Bool(_) => Template::parse(&value.to_string()),
        _ => Err(wrong_type(&format!("each value in `{key}`"), "a string")),
    }
}

fn wrong_type(what: &str, expected: &str) -> Error {
    Error::invalid(format!("{what} must be {expected}"))
        .hint("correct the spec, then run the command again")
}
