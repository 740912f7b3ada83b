//! Translating MCP specs to and from Pi's config. Pi expands `$VAR` in `env` and `headers`, and
//! runs a value that starts with `!` as a command.

use flicker_domain::content::mcp::{Object, Transport, without_empty};
use flicker_domain::content::template::{Part, Template};
use flicker_domain::harness::dialect::{self, Shape, literal};
use flicker_domain::harness::{Inexpressible, Server};
use serde_json::{Value, json};

const KEYS: &[(&str, Shape)] = &[
    ("type", Shape::Reserved),
    ("command", Shape::Reserved),
    ("args", Shape::Reserved),
    ("env", Shape::Reserved),
    ("cwd", Shape::Reserved),
    ("url", Shape::Reserved),
    ("headers", Shape::Reserved),
    ("enabled", Shape::Switch),
    ("timeout", Shape::Number),
    ("description", Shape::Text),
    ("exposure", EXPOSURE),
    ("toolExposure", Shape::TableOf(&EXPOSURE)),
    ("oauth", Shape::Fields(OAUTH_KEYS)),
];

const EXPOSURE: Shape = Shape::OneOf(&[
    "codemode",
    "codemode-deferred",
    "deferred",
    "direct",
    "hidden",
]);

const OAUTH_KEYS: &[(&str, Shape)] = &[
    ("clientId", Shape::Text),
    ("clientSecret", Shape::Text),
    ("clientName", Shape::Text),
    ("clientRegistration", Shape::OneOf(&["auto", "dcr", "cimd"])),
    ("callbackPort", Shape::Port),
    ("callbackUrl", Shape::Text),
    ("scope", Shape::Text),
    ("authServerMetadataUrl", Shape::Text),
];

/// Each OAuth field's name in a spec, and its name in Pi.
const OAUTH_NAMES: &[(&str, &str)] = &[
    ("clientId", "clientId"),
    ("clientSecret", "clientSecret"),
    ("callbackPort", "callbackPort"),
    ("scopes", "scope"),
    ("authServerMetadataUrl", "authServerMetadataUrl"),
];

pub(crate) fn entry(server: &Server<'_>) -> Result<Object, Inexpressible> {
    if !server
        .name
        .as_str()
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
    {
        return Err("a server's name may hold only ASCII letters, digits, `_` and `-`".into());
    }
    let mut entry = without_empty(match &server.spec.transport {
        Transport::Stdio {
            command,
            args,
            env,
            cwd,
        } => json!({
            "command": path("command", command)?,
            "args": args.iter().map(|arg| path("args", arg)).collect::<Result<Vec<_>, _>>()?,
            "env": dialect::table(&without_optional(env), translate)?,
            "cwd": cwd.as_ref().map(|cwd| path("cwd", cwd)).transpose()?,
        }),
        Transport::Http { sse: true, .. } => return Err("it has no SSE transport".into()),
        Transport::Http { url, headers, .. } => {
            json!({
                "type": "http",
                "url": literal("url", url)?,
                "headers": dialect::table(headers, translate)?,
            })
        }
    });
    // By default, this line is all that the model sees of the server.
    entry.insert(
        "description".into(),
        server
            .spec
            .description
            .as_deref()
            .unwrap_or(server.name.as_str())
            .into(),
    );
    dialect::with_extras(
        entry,
        &dialect::with_oauth(server.spec, server.extras, OAUTH_NAMES, translate)?,
        KEYS,
    )
}

/// The text of a field in which Pi expands nothing but a leading `~/`.
fn path(field: &str, value: &Template) -> Result<String, Inexpressible> {
    match value.parts() {
        [Part::Variable { name, .. }, Part::Text(below)]
            if name == "HOME" && below.starts_with('/') =>
        {
            Ok(format!("~{below}"))
        }
        _ => literal(field, value).map(str::to_owned),
    }
}

/// A server inherits Pi's environment, so `"VAR": "${VAR:-}"` needs no entry. With one, an unset
/// VAR would stop it.
fn without_optional(env: &[(String, Template)]) -> Vec<(String, Template)> {
    env.iter()
        .filter(|(name, value)| value.to_string() != format!("${{{name}:-}}"))
        .cloned()
        .collect()
}

/// Writes a value in Pi's syntax, escaping each literal `$` and a leading `!`.
fn translate(value: &Template) -> Result<String, Inexpressible> {
    let escaped = value.translate(|part| match part {
        Part::Text(text) => Ok(text.replace('$', "$$")),
        variable => dialect::required_variable(variable).map(|name| format!("${{{name}}}")),
    })?;
    Ok(if escaped.starts_with('!') {
        format!("${escaped}")
    } else {
        escaped
    })
}

/// Converts a server in Pi's config to a spec.
pub(crate) fn read(entry: &Object) -> Result<Object, Inexpressible> {
    let mut rest = entry.clone();
    dialect::refuse_disabled(&mut rest)?;
    let [_, command, args, cwd, url, env, headers, description] = dialect::take(
        &mut rest,
        [
            "type",
            "command",
            "args",
            "cwd",
            "url",
            "env",
            "headers",
            "description",
        ],
    );
    if [&command, &args, &cwd, &url]
        .iter()
        .any(|value| value.to_string().contains("${"))
    {
        return Err("Pi passes its `${…}` on as text, and other harnesses would expand it".into());
    }
    let from_home = |text: &str| {
        Ok(text
            .strip_prefix("~/")
            .map_or(text.to_owned(), |below| format!("${{HOME}}/{below}")))
    };
    let path = |value: Value| dialect::map_strings(&value, &from_home);
    let command = path(command)?;
    let args = path(args)?;
    let cwd = path(cwd)?;
    let neutral = |table: Value| dialect::map_strings(&table, &read_value);
    let spec = json!({
        "command": command, "args": args, "cwd": cwd, "env": neutral(env)?, "url": url,
        "headers": neutral(headers)?, "description": description,
    });
    Ok(dialect::spec_with_extras(spec, crate::DECLARATION.id, rest))
}

/// Converts a value from Pi's syntax: `$VAR` becomes `${VAR}`, and escapes are removed.
fn read_value(value: &str) -> Result<String, Inexpressible> {
    if value.starts_with('!') || value.contains("$${") {
        return Err(
            "one of its values runs a command or escapes a variable, which no other harness can do"
                .into(),
        );
    }
    let (mut neutral, mut rest) = (String::new(), value);
    while let Some((before, after)) = rest.split_once('$') {
        neutral += before;
        let name = after
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        let (text, used) = match after.chars().next() {
            Some(escaped @ ('$' | '!')) => (escaped.to_string(), 1),
            Some(first) if !name.is_empty() && !first.is_ascii_digit() => {
                (format!("${{{name}}}"), name.len())
            }
            _ => ("$".to_owned(), 0),
        };
        neutral += &text;
        rest = &after[used..];
    }
    Ok(neutral + rest)
}
