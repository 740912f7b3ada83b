//! Server entries that have the same keys as a spec.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use super::{map_strings, spec_with_extras};
use crate::formats::mcp::{Object, Spec};
use crate::formats::template::{Part, Template};
use crate::harness::{ConfigFile, Inexpressible, Scope};

const KEYS: &[&str] = &["type", "command", "args", "env", "cwd", "url", "headers"];

/// A variable with no braces. One in lower case is taken to be a script's own, which no harness has
/// in its environment and so leaves alone.
static BARE_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$([A-Z_][A-Z0-9_]*)\b").expect("the pattern is valid"));

/// The config that takes a scope's servers, in a harness that has only a committed file and the
/// user's own for them.
pub fn server_config(
    scope: Scope,
    project: &'static ConfigFile,
    user: &'static ConfigFile,
) -> Result<&'static ConfigFile, Inexpressible> {
    match scope {
        Scope::Shared => Ok(project),
        Scope::User => Ok(user),
        Scope::Personal => Err(
            "it has no MCP config for one person in one project; `sync --user` reaches it".into(),
        ),
    }
}

/// The spec's own fields, with each part of each text spelled by `translate`.
pub fn server_entry(
    spec: &Spec,
    translate: impl Fn(&Part) -> Result<String, Inexpressible>,
) -> Result<Object, Inexpressible> {
    let mut entry = spec.server();
    entry.retain(|key, _| !spec.unknown.contains_key(key));
    for value in entry.values_mut() {
        *value = map_strings(value, &|text| Template::parse(text)?.translate(&translate))?;
    }
    Ok(entry)
}

/// One part of a text, for a harness that expands `$NAME` as well as `${NAME}`.
pub fn expanded(part: &Part) -> Result<String, Inexpressible> {
    match part {
        Part::Text(text) => match BARE_VARIABLE.captures(text) {
            Some(found) => Err(format!(
                "it would expand `{}`; write `${{{}}}` if that is meant",
                &found[0], &found[1]
            )
            .into()),
            None => Ok(text.clone()),
        },
        variable => Ok(variable.to_string()),
    }
}

/// A text of such a harness, with its variables as a spec has them.
pub fn with_braced_variables(text: &str) -> Result<String, Inexpressible> {
    Ok(BARE_VARIABLE.replace_all(text, "$${$1}").into_owned())
}

/// Reads an entry back as a spec. `read` rewrites each text, and the keys that a spec lacks become
/// the harness's extras.
pub fn read_server_entry(
    entry: Object,
    harness: &str,
    read: impl Fn(&str) -> Result<String, Inexpressible>,
) -> Result<Object, Inexpressible> {
    let (mut spec, extras): (Object, Object) = entry
        .into_iter()
        .partition(|(key, _)| KEYS.contains(&key.as_str()));
    spec.retain(|key, value| key != "type" || value == "http" || value == "sse");
    Ok(spec_with_extras(
        map_strings(&Value::Object(spec), &read)?,
        harness,
        extras,
    ))
}

/// A text of an editor's, with `${env:NAME}` as `${NAME}`.
pub fn without_editor_variables(text: &str) -> Result<String, Inexpressible> {
    if let Some(start) = ["${input:", "${workspace", "${config:"]
        .into_iter()
        .find(|start| text.contains(start))
    {
        return Err(format!("only an editor fills in its `{start}…}}`").into());
    }
    Ok(text
        .replace("${env:", "${")
        .replace("${userHome}", "${HOME}"))
}
