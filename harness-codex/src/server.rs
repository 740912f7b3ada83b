//! Codex expands no variable. It forwards them by name instead, and one bad entry stops it from starting.

use flicker_domain::content::mcp::{Object, Transport, without_empty};
use flicker_domain::content::template::{Part, Template};
use flicker_domain::harness::dialect::{self, Shape, literal, without_default};
use flicker_domain::harness::{Inexpressible, Server};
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
    ("tools", Shape::Table),
];

pub(crate) fn entry(server: &Server<'_>) -> Result<Object, Inexpressible> {
    let entry = match &server.spec.transport {
        Transport::Stdio { command, args, env, cwd } => {
            let (mut fixed, mut forwarded) = (Object::new(), Vec::new());
            for (name, value) in env {
                match (value.literal(), value.parts()) {
                    (Some(text), _) => drop(fixed.insert(name.clone(), text.into())),
                    (_, [only]) if without_default(only)? == name => forwarded.push(name),
                    _ => {
                        return Err(format!(
                            "it forwards a variable only whole and under its own name, and `{name}` is `{value}`"
                        )
                        .into());
                    }
                }
            }
            let args = args.iter().map(|arg| literal("args", arg)).collect::<Result<Vec<_>, _>>()?;
            let cwd = cwd.as_ref().map(|cwd| literal("cwd", cwd)).transpose()?;
            json!({"command": literal("command", command)?, "args": args, "cwd": cwd, "env": fixed, "env_vars": forwarded})
        }
        Transport::Http { sse: true, .. } => return Err("it has no SSE transport".into()),
        Transport::Http { url, headers, .. } => http_entry(url, headers)?,
    };
    dialect::with_extras(without_empty(entry), server.extras, KEYS)
}

fn http_entry(url: &Template, headers: &[(String, Template)]) -> Result<Value, Inexpressible> {
    let (mut fixed, mut forwarded, mut bearer) = (Object::new(), Object::new(), None);
    for (name, value) in headers {
        match (value.literal(), value.parts()) {
            (Some(text), _) => drop(fixed.insert(name.clone(), text.into())),
            (_, [only]) => drop(forwarded.insert(name.clone(), without_default(only)?.into())),
            (_, [Part::Text(scheme), token])
                if scheme.eq_ignore_ascii_case("Bearer ") && name.eq_ignore_ascii_case("Authorization") =>
            {
                bearer = Some(without_default(token)?);
            }
            _ => {
                return Err(format!(
                    "it takes a header from a variable only whole, or as a bearer token, and `{name}` is neither"
                )
                .into());
            }
        }
    }
    Ok(
        json!({"url": literal("url", url)?, "bearer_token_env_var": bearer, "http_headers": fixed, "env_http_headers": forwarded}),
    )
}

pub(crate) fn read(entry: &Object) -> Result<Object, Inexpressible> {
    let mut rest = entry.clone();
    dialect::refuse_disabled(&mut rest)?;
    if Value::Object(rest.clone()).to_string().contains("${") {
        return Err("Codex passes its `${…}` on as text, and other harnesses would expand it".into());
    }
    let [command, args, cwd, env, forwarded] = dialect::take(&mut rest, ["command", "args", "cwd", "env", "env_vars"]);
    let [url, bearer, headers, from_env] =
        dialect::take(&mut rest, ["url", "bearer_token_env_var", "http_headers", "env_http_headers"]);
    let name = |value: &Value| value.as_str().map(str::to_owned).ok_or("a variable's name in it is not a string");
    let [mut env, mut headers] = [env, headers].map(without_empty);
    for variable in forwarded.as_array().into_iter().flatten() {
        env.insert(name(variable)?, format!("${{{}}}", name(variable)?).into());
    }
    for (header, variable) in without_empty(from_env) {
        headers.insert(header, format!("${{{}}}", name(&variable)?).into());
    }
    headers
        .extend(bearer.as_str().map(|variable| ("Authorization".to_owned(), format!("Bearer ${{{variable}}}").into())));
    let spec = json!({"command": command, "args": args, "cwd": cwd, "env": env, "url": url, "headers": headers});
    Ok(dialect::spec_with_extras(spec, crate::DECLARATION.id, rest))
}
