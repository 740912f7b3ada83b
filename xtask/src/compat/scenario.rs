//! The same commands and requests, with each side's client against each side's server.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::machine::Machine;
use crate::shell;

const COMMANDS: &str = include_str!("commands.txt");
const LAST_COMMANDS: [&str; 2] = ["harness eject", "auth logout"];

/// Statements such as "`harness list` exits 0" that held in one run.
type Observations = BTreeSet<String>;

pub(super) fn breaks(released: &Path, current: &Path) -> Result<Vec<String>> {
    let mut breaks = Vec::new();
    let promised = observe(released, released, current, &mut breaks)?;
    let pairs = [
        ("the released client and this server", released, current),
        ("this client and the released server", current, released),
        ("this client and this server", current, current),
    ];
    for (pair, client, server) in pairs {
        let observed = observe(client, server, current, &mut breaks)?;
        breaks.extend(
            promised
                .difference(&observed)
                .map(|lost| format!("with {pair}, it is no longer so that {lost}")),
        );
    }
    println!(
        "Checked {} exit codes, JSON keys and routes with 3 pairs of client and server",
        promised.len()
    );
    Ok(breaks)
}

fn observe(
    client: &Path,
    server: &Path,
    current: &Path,
    breaks: &mut Vec<String>,
) -> Result<Observations> {
    let machine = Machine::new()?;
    let admin = |line: &str| shell::read(&mut machine.command(server, &format!("admin {line}")));
    admin("org create acme")?;
    admin("member add acme member@example.com")?;
    let key = admin("key create acme")?;
    let (_server, url) = machine.serve(server)?;
    let words = [
        ("DRAFT_KEY", admin("key create acme --stage draft")?),
        ("KEY", key.clone()),
        ("TOKEN", admin("token create acme member@example.com")?),
        ("URL", url.clone()),
    ];

    let mut observed = Observations::new();
    let run = |label: String, line: &str, observed: &mut Observations| -> Result<()> {
        let filled =
            line.split(' ')
                .map(|word| match words.iter().find(|(name, _)| *name == word) {
                    Some((_, value)) => value.as_str(),
                    None => word,
                });
        // These open the server's database themselves, so they are the server's own program.
        let program = if line.starts_with("admin ") {
            server
        } else {
            client
        };
        let output = machine
            .command(program, &filled.collect::<Vec<_>>().join(" "))
            .arg("--json")
            .output()?;
        observed.insert(format!(
            "{label} exits {}",
            output.status.code().unwrap_or(-1)
        ));
        add_keys(
            &label,
            "",
            &serde_json::from_slice(&output.stdout).unwrap_or_default(),
            observed,
        );
        Ok(())
    };
    for (number, line) in (1..)
        .zip(COMMANDS.lines())
        .filter(|(_, line)| !line.starts_with('#'))
    {
        run(format!("`{line}` (line {number})"), line, &mut observed)?;
    }
    if !machine
        .command(current, "harness sync --check")
        .output()?
        .status
        .success()
    {
        breaks.push(format!(
            "a repository that {} synced is stale under this build",
            client.display()
        ));
    }
    observe_http(&url, &key, &mut observed)?;
    for line in LAST_COMMANDS {
        run(format!("`{line}`"), line, &mut observed)?;
    }
    Ok(observed)
}

/// Asks for every route that the release had. One that is gone answers differently, even to a
/// request that is refused.
fn observe_http(url: &str, key: &str, observed: &mut Observations) -> Result<()> {
    let agent: ureq::Agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        // A server that refuses a request without reading its body may close the connection.
        .max_idle_connections(0)
        .proxy(None)
        .build()
        .into();
    let routes = fs::read_to_string(shell::root().join("tests/data/released/1/routes.txt"))?;
    for route in routes.lines() {
        let (method, path) = route
            .split_once(' ')
            .context("a route is a method and a path")?;
        let values = [
            ("{kind}", "skill"),
            ("{name}", "review"),
            ("{project}", "shop"),
            ("{id}", "1"),
        ];
        let path = values.iter().fold(path.to_owned(), |path, (name, value)| {
            path.replace(name, value)
        });
        let body = match (method, path.as_str()) {
            ("GET", _) => "",
            (_, "/mcp") => r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#,
            _ => "{}",
        };
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{url}{}", path.replace(['{', '}', '*'], "")))
            .header("authorization", format!("Bearer {key}"))
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream");
        let mut answer = agent.run(request.body(body)?)?;
        observed.insert(format!("`{route}` answers {}", answer.status()));
        let data = serde_json::from_slice(&answer.body_mut().read_to_vec()?).unwrap_or_default();
        add_keys(&format!("`{route}`"), "", &data, observed);
    }
    Ok(())
}

/// Records the path and the type of each value.
fn add_keys(label: &str, path: &str, value: &Value, observed: &mut Observations) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(items) => {
            for item in items.iter() {
                add_keys(label, &format!("{path}[]"), item, observed);
            }
            "a list"
        }
        Value::Object(object) => {
            for (key, inner) in object.iter() {
                add_keys(label, &format!("{path}.{key}"), inner, observed);
            }
            "an object"
        }
    };
    observed.insert(format!("{label} gives {kind} at `{path}`"));
}
