//! Translating MCP specs to and from Codex's config. Codex forwards variables by name instead of
//! expanding them, and does not start if one entry is invalid.

use flicker_domain::content::mcp::{Object, Transport, without_empty};
use flicker_domain::content::template::{Part, Template};
use flicker_domain::harness::dialect::{self, Shape, literal, without_default};
use flicker_domain::harness::{Adoption, Inexpressible, Server};
use serde_json::{Value, json};

const KEYS: &[(&str, Shape)] = &[
    ("command", Shape::Reserved),
    ("args", Shape::Reserved),
    ("env", Shape::Reserved),
    ("env_vars", Shape::Reserved),
    ("cwd", Shape::Reserved),
    ("url", Shape::Reserved),
    ("bearer_token", Shape::Reserved),
    ("bearer_token_env_var", Shape::Reserved),
    ("http_headers", Shape::Reserved),
    ("env_http_headers", Shape::Reserved),
    ("enabled", Shape::Switch),
    ("required", Shape::Switch),
    ("startup_timeout_sec", Shape::Number),
    ("startup_timeout_ms", Shape::Whole),
    ("tool_timeout_sec", Shape::Number),
    ("enabled_tools", Shape::Words),
    ("disabled_tools", Shape::Words),
    ("scopes", Shape::Words),
    (
        "tools",
        Shape::TableOf(&Shape::Fields(&[
            ("approval_mode", APPROVAL),
            ("output_token_limit", Shape::Whole),
        ])),
    ),
    ("default_tools_approval_mode", APPROVAL),
    ("supports_parallel_tool_calls", Shape::Switch),
    (
        "startup_readiness",
        Shape::OneOf(&["connection", "catalog"]),
    ),
    (
        "omit_tools_from",
        Shape::ListOf(&Shape::OneOf(&["code_mode", "deferred", "direct"])),
    ),
    ("tool_input_schema_max_bytes", Shape::Whole),
    ("name", Shape::Text),
    ("environment_id", Shape::Text),
    ("auth", Shape::OneOf(&["oauth", "chatgpt", "ema_auth"])),
    ("oauth", Shape::Fields(OAUTH_KEYS)),
    ("oauth_resource", Shape::Text),
    ("http_headers_helper", Shape::Text),
    // Codex takes it only beside a helper's absolute path, which no committed config can know.
    ("http_headers_helper_env_vars", Shape::Reserved),
];

const APPROVAL: Shape = Shape::OneOf(&["auto", "prompt", "writes", "approve"]);

const OAUTH_KEYS: &[(&str, Shape)] = &[
    ("client_id", Shape::Text),
    ("client_secret", Shape::Text),
    ("callback_port", Shape::Port),
    ("callback_url", Shape::Text),
];

/// Each OAuth field's name in a spec, and its name in Codex.
const OAUTH_NAMES: &[(&str, &str)] = &[
    ("clientId", "client_id"),
    ("clientSecret", "client_secret"),
    ("callbackPort", "callback_port"),
    ("scopes", "scopes"),
];

/// The keys that only an HTTP server may have. Codex does not start if a stdio server has one.
const HTTP_KEYS: &[&str] = &["auth", "oauth", "oauth_resource", "http_headers_helper"];

pub(crate) fn entry(server: &Server<'_>) -> Result<Object, Inexpressible> {
    let entry = match &server.spec.transport {
        Transport::Stdio {
            command,
            args,
            env,
            cwd,
        } => {
            let (mut fixed, mut forwarded) = (Object::new(), Vec::new());
            for (name, value) in env {
                match (value.literal(), value.parts()) {
                    (Some(text), _) => {
                        fixed.insert(name.clone(), text.into());
                    }
                    (_, [only]) if without_default(only)? == name => forwarded.push(name),
                    _ => {
                        return Err(format!(
                            "it forwards a variable only whole and under its own name, and \
                             `{name}` is `{value}`"
                        )
                        .into());
                    }
                }
            }
            let args = args
                .iter()
                .map(|arg| literal("args", arg))
                .collect::<Result<Vec<_>, _>>()?;
            let cwd = cwd.as_ref().map(|cwd| literal("cwd", cwd)).transpose()?;
            json!({
                "command": literal("command", command)?,
                "args": args,
                "cwd": cwd,
                "env": fixed,
                "env_vars": forwarded,
            })
        }
        Transport::Http { sse: true, .. } => return Err("it has no SSE transport".into()),
        Transport::Http { url, headers, .. } => http_entry(url, headers)?,
    };
    let extras = extras(server)?;
    if let Some(key) = HTTP_KEYS
        .iter()
        .find(|key| extras.contains_key(**key) && entry.get("url").is_none())
    {
        return Err(format!("it takes `{key}` only for a server with a `url`").into());
    }
    dialect::with_extras(without_empty(entry), &extras, KEYS)
}

fn extras(server: &Server<'_>) -> Result<Object, Inexpressible> {
    let as_text = |value: &Template| literal("oauth", value).map(str::to_owned);
    let mut extras = dialect::with_oauth(server.spec, server.extras, OAUTH_NAMES, as_text)?;
    let Some(Value::Object(oauth)) = extras.get_mut("oauth") else {
        return Ok(extras);
    };
    if oauth.contains_key("client_secret") && !oauth.contains_key("client_id") {
        return Err("it takes an OAuth client secret only with a client id".into());
    }
    // Its scopes are a list, and stand beside `oauth`.
    if let Some(Value::String(scopes)) = oauth.shift_remove("scopes") {
        extras
            .entry("scopes")
            .or_insert(scopes.split_whitespace().collect());
    }
    Ok(extras)
}

pub(crate) fn limit_on(adoption: &Adoption<'_>) -> Option<String> {
    let tools = adoption
        .extras
        .get("tools")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(Object::values);
    let mut modes = tools
        .map(|tool| &tool["approval_mode"])
        .chain(adoption.extras.get("default_tools_approval_mode"));
    let asks = modes.any(|mode| mode == "prompt" || mode == "writes");
    adoption
        .tool_limit()
        .or_else(|| asks.then(|| "its tools need approval".to_owned()))
}

fn http_entry(url: &Template, headers: &[(String, Template)]) -> Result<Value, Inexpressible> {
    let mut fixed = Object::new();
    let mut forwarded = Object::new();
    let mut bearer = None;
    for (name, value) in headers {
        match (value.literal(), value.parts()) {
            (Some(text), _) => {
                fixed.insert(name.clone(), text.into());
            }
            (_, [only]) => {
                forwarded.insert(name.clone(), without_default(only)?.into());
            }
            (_, [Part::Text(scheme), token])
                if scheme.eq_ignore_ascii_case("Bearer ")
                    && name.eq_ignore_ascii_case("Authorization") =>
            {
                bearer = Some(dialect::required_variable(token)?);
            }
            _ => {
                return Err(format!(
                    "it takes a header from a variable only whole, or as a bearer token, and \
                     `{name}` is neither"
                )
                .into());
            }
        }
    }
    Ok(json!({
        "url": literal("url", url)?,
        "bearer_token_env_var": bearer,
        "http_headers": fixed,
        "env_http_headers": forwarded,
    }))
}

/// Converts a server in Codex's config to a spec.
pub(crate) fn read(entry: &Object) -> Result<Object, Inexpressible> {
    let mut rest = entry.clone();
    dialect::refuse_disabled(&mut rest)?;
    if Value::Object(rest.clone()).to_string().contains("${") {
        return Err(
            "Codex passes its `${…}` on as text, and other harnesses would expand it".into(),
        );
    }
    let [command, args, cwd, env, forwarded] =
        dialect::take(&mut rest, ["command", "args", "cwd", "env", "env_vars"]);
    let [url, bearer, headers, from_env] = dialect::take(
        &mut rest,
        [
            "url",
            "bearer_token_env_var",
            "http_headers",
            "env_http_headers",
        ],
    );
    let name = |value: &Value| {
        value
            .as_str()
            .map(str::to_owned)
            .ok_or("a variable's name in it is not a string")
    };
    let [mut env, mut headers] = [env, headers].map(without_empty);
    for variable in forwarded.as_array().into_iter().flatten() {
        env.insert(name(variable)?, format!("${{{}}}", name(variable)?).into());
    }
    for (header, variable) in without_empty(from_env) {
        headers.insert(header, format!("${{{}}}", name(&variable)?).into());
    }
    if let Some(variable) = bearer.as_str() {
        let value = format!("Bearer ${{{variable}}}");
        headers.insert("Authorization".to_owned(), value.into());
    }
    let spec = json!({
        "command": command,
        "args": args,
        "cwd": cwd,
        "env": env,
        "url": url,
        "headers": headers,
    });
    Ok(dialect::spec_with_extras(spec, crate::DECLARATION.id, rest))
}
