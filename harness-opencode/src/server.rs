//! Translating MCP specs to and from opencode's config. opencode substitutes `{env:VAR}` and
//! `{file:PATH}` in the config's text, and does not start if one entry is invalid.

use flicker_domain::content::mcp::{Object, Spec, Transport, without_empty};
use flicker_domain::content::template::{Part, Template};
use flicker_domain::harness::Inexpressible;
use flicker_domain::harness::dialect::{self, Shape};
use serde_json::{Value, json};

const KEYS: &[(&str, Shape)] = &[
    ("type", Shape::Reserved),
    ("command", Shape::Reserved),
    ("environment", Shape::Reserved),
    ("cwd", Shape::Reserved),
    ("url", Shape::Reserved),
    ("headers", Shape::Reserved),
    ("enabled", Shape::Switch),
    ("timeout", Shape::Whole),
];

const OAUTH: Shape = Shape::Fields(&[
    ("clientId", Shape::Text),
    ("clientSecret", Shape::Text),
    ("scope", Shape::Text),
    ("callbackPort", Shape::Port),
    ("redirectUri", Shape::Text),
]);

/// Each OAuth field's name in a spec, and its name in opencode.
const OAUTH_NAMES: &[(&str, &str)] = &[
    ("clientId", "clientId"),
    ("clientSecret", "clientSecret"),
    ("callbackPort", "callbackPort"),
    ("scopes", "scope"),
];

pub(crate) fn entry(spec: &Spec, extras: &Object) -> Result<Object, Inexpressible> {
    let entry = match &spec.transport {
        Transport::Stdio {
            command,
            args,
            env,
            cwd,
        } => json!({
            "type": "local",
            "command": std::iter::once(command)
                .chain(args)
                .map(translate)
                .collect::<Result<Vec<_>, _>>()?,
            "environment": dialect::table(env, translate)?,
            "cwd": cwd.as_ref().map(translate).transpose()?,
        }),
        Transport::Http { url, headers, .. } => {
            json!({
                "type": "remote",
                "url": translate(url)?,
                "headers": dialect::table(headers, translate)?,
            })
        }
    };
    let extras = dialect::with_oauth(spec, extras, OAUTH_NAMES, translate)?;
    if let Some(oauth) = extras.get("oauth").filter(|oauth| **oauth != false) {
        OAUTH.check(oauth, "oauth")?;
    }
    let entry = dialect::with_extras(without_empty(entry), &extras, KEYS)?;
    if Value::Object(entry.clone()).to_string().contains("{file:") {
        Err("it would read the text `{file:…}` as a reference to a file".into())
    } else {
        Ok(entry)
    }
}

fn translate(value: &Template) -> Result<String, Inexpressible> {
    value.translate(|part| match part {
        Part::Text(text) if text.contains("{env:") => {
            Err("it would read the text `{env:…}` as a variable; write `${VAR}`".into())
        }
        Part::Text(text) => Ok(text.clone()),
        variable => dialect::without_default(variable).map(|name| format!("{{env:{name}}}")),
    })
}

/// Whether `new` sets every field that `old` does. opencode merges entries of one name field by
/// field.
pub(crate) fn covers(new: &Object, old: &Object) -> bool {
    old.iter().all(|(key, value)| match (new.get(key), value) {
        (Some(Value::Object(new)), Value::Object(old)) => covers(new, old),
        (found, _) => found.is_some(),
    })
}

/// Converts a server in opencode's config to a spec.
pub(crate) fn read(entry: &Object) -> Result<Object, Inexpressible> {
    let mut rest = entry.clone();
    dialect::refuse_disabled(&mut rest)?;
    let [_, words, env, cwd, url, headers] = dialect::take(
        &mut rest,
        ["type", "command", "environment", "cwd", "url", "headers"],
    );
    let (command, args) = words
        .as_array()
        .and_then(|words| words.split_first())
        .unzip();
    let spec = json!({
        "command": command,
        "args": args,
        "env": env,
        "cwd": cwd,
        "url": url,
        "headers": headers,
    });
    Ok(dialect::spec_with_extras(
        dialect::map_strings(&spec, &read_value)?,
        crate::DECLARATION.id,
        rest,
    ))
}

fn read_value(value: &str) -> Result<String, Inexpressible> {
    if value.contains("{file:") || value.contains("${") {
        Err(
            "one of its values holds `{file:…}` or `${…}`, which mean something else in other \
             harnesses"
                .into(),
        )
    } else {
        Ok(value.replace("{env:", "${"))
    }
}
