//! Other people's clients and libraries.

use flicker_tests::{Run, Sandbox, Team, repository_file};
use serde_json::json;

fn node(repo: &Sandbox, script: &str, arguments: &str) -> Run {
    Run::of(&mut node_command(repo, script, arguments))
}

pub(crate) fn node_command(repo: &Sandbox, script: &str, arguments: &str) -> std::process::Command {
    // Node looks for packages beside a script, and a copy in the sandbox has them linked in.
    repo.write(
        "../node/script.mjs",
        std::fs::read(repository_file("tests/data").join(script)).unwrap(),
    );
    if !repo.has("../node/node_modules") {
        repo.link(
            "../node/node_modules",
            &crate::provided("FLICKER_E2E_NODE_MODULES"),
        );
    }
    repo.with_real_path()
        .program("node", &format!("../node/script.mjs {arguments}"))
}

#[test]
fn the_official_toon_library_decodes_each_result_to_its_json() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    let awkward = "## a, b: \"c\" [1]{x}\n\n- true\n\t007 \\ é 😀 -1e3\n";
    repo.add("rule", "null", "first", "");
    repo.add("rule", "null", awkward, "--note='- 12, x'");
    repo.add("mcp", "true", r#"{"command": "x", "args": ["${A}"]}"#, "");
    repo.skill("007", "a, b: c", "");
    repo.ok("harness note add null AGENTS.md --kind research");
    repo.with("FLICKER_API_KEY", &team.draft_key())
        .add("rule", "null", "third", "");
    let steady = [
        "",
        "project list",
        "project use shop",
        "auth list",
        "auth whoami",
        "org set acme",
        "skill uninstall",
        "admin org create x",
        "admin key list x",
        "admin member list x",
        "harness install skill ../source/007",
        "harness skill new fresh",
        "harness skill publish ../source/007",
        "harness rule add again ../source/file",
        "harness mcp add true ../source/file",
        "harness assign null",
        "harness unassign again",
        "harness publish null",
        "harness deprecate again",
        "harness delete gone",
        "harness diff",
        "harness diff null --from 1",
        "harness sync --check",
        "harness sync --dry-run",
        "harness sync",
        "harness list",
        "harness list --library",
        "harness list --fields name,harnesses",
        "harness show null",
        "harness history null",
        "harness why true",
        "harness import --all",
        "harness doctor",
        "harness verify",
        "harness capabilities",
        "harness outdated",
        "harness update",
        "harness lint fresh",
        "harness export --out ../out",
        "harness proposal list",
        "harness proposal show 1",
        "harness proposal reject 1",
        "harness note list null",
        "harness log",
        "harness show gone",
        "harness --bogus",
        "harness eject",
        "auth logout",
    ];
    // The first run makes the change, so that the two that are compared find the same state.
    let results = steady.map(|line| {
        ["json", "json", "toon"]
            .map(|format| repo.run(&format!("{line} --full --format {format}")).out)
    });
    repo.write("../results.json", json!(results[..]).to_string());
    node(&repo, "decode-toon.mjs", "../results.json")
        .exits(0)
        .says(&format!("{} equal", steady.len()));
}

#[test]
fn the_official_mcp_client_uses_every_tool_and_the_probe_passes_real_servers() {
    let team = Team::on_sqlite();
    let repo = team.checkout().with_real_path().with("KEY", &team.key);
    let everything = format!(
        "{}/.bin/mcp-server-everything",
        crate::provided("FLICKER_E2E_NODE_MODULES")
    );
    repo.add(
        "mcp",
        "everything",
        &json!({"command": everything}).to_string(),
        "",
    );
    repo.add(
        "mcp",
        "library",
        &json!({"url": format!("{}/mcp", team.server.url), "headers": {"Authorization": "Bearer ${KEY}"}}).to_string(),
        "",
    );
    node(&repo, "use-mcp.mjs", &format!("{}/mcp", team.server.url))
        .exits(0)
        .says("used 5 tools");
    repo.ok("harness sync");
    let findings = repo.json("harness doctor --probe")["findings"]
        .as_array()
        .unwrap()
        .clone();
    let probed: Vec<_> = findings
        .iter()
        .filter(|finding| finding["check"] == "probe")
        .collect();
    assert!(
        probed.len() == 2 && probed.iter().all(|finding| finding["level"] == "ok"),
        "{probed:#?}"
    );
}

#[test]
fn the_python_example_writes_what_a_sync_would() {
    let team = Team::on_sqlite();
    let repo = team
        .checkout()
        .with("PYTHONPATH", &crate::provided("FLICKER_E2E_PYTHON_PATH"))
        .with("FLICKER_API_KEY", &team.key);
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok(&format!(
        "harness skill publish {}",
        repo.skill_source("review", "asked")
    ));
    repo.ok("harness assign review");
    let arguments = format!(
        "{} {} shop",
        repository_file("docs/examples/client.py").display(),
        team.server.url.trim_start_matches("http://")
    );
    Run::of(&mut repo.program(crate::provided("FLICKER_E2E_PYTHON"), &arguments))
        .exits(0)
        .says("features.omit_skill_descriptions");
    let changes = repo.json("harness sync")["changes"].clone();
    assert!(
        changes
            .as_array()
            .unwrap()
            .iter()
            .all(|change| change["entry"] == "settings:codex"),
        "{changes}"
    );
}

#[test]
fn prettier_changes_nothing_that_a_sync_generates() {
    let repo = Sandbox::project().with_real_path();
    let prettier = format!(
        "{}/.bin/prettier",
        crate::provided("FLICKER_E2E_NODE_MODULES")
    );
    repo.write("AGENTS.md", "# Shop\n\n## Build\n\n- Run make.\n");
    repo.write(
        "opencode.jsonc",
        "{\n  // Ours.\n  \"share\": \"disabled\",\n}\n",
    );
    repo.ok("harness import");
    repo.add(
        "rule",
        "everywhere",
        "## Review\n\n1. Two approvals.\n",
        "--org-wide",
    );
    repo.add("rule", "aimed", "Be brief.\n", "--harness opencode");
    repo.add(
        "mcp",
        "local",
        r#"{"command": "x", "args": ["a", "b"], "env": {"K": "${K}"}}"#,
        "",
    );
    repo.add(
        "mcp",
        "long",
        &json!({"command": "x", "args": vec!["an-argument"; 12]}).to_string(),
        "",
    );
    repo.add(
        "mcp",
        "remote",
        r#"{"url": "https://example.com/mcp", "headers": {"X-Key": "${K}"}}"#,
        "",
    );
    repo.add(
        "agent",
        "reader",
        "---\nname: reader\ndescription: Reads.\ntools: Read\n---\n\nRead.\n",
        "",
    );
    repo.skill("review", "asked", "");
    repo.ok("skill install");
    repo.ok("harness sync");
    let before = repo.files();
    Run::of(&mut repo.program(prettier, "--write ."))
        .exits(0)
        .says("AGENTS.md")
        .says(".mcp.json");
    for (path, bytes) in before {
        assert_eq!(
            repo.read(&path),
            String::from_utf8(bytes).unwrap(),
            "{path}"
        );
    }
}

#[test]
fn a_client_trusts_a_tls_server_only_by_its_certificate() {
    let team = Team::on_sqlite();
    let subject =
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    Run::of(&mut team.admin.with_real_path().program(
        "openssl",
        &format!("req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem {subject}"),
    ))
    .exits(0);
    let server = Team::serve(&team.admin, "--tls-cert cert.pem --tls-key key.pem");
    let login = format!("auth login {} --server {}", team.key, server.url);
    team.admin
        .run(&login)
        .exits(3)
        .says("SSL_CERT_FILE")
        .omits("does not answer");
    team.admin
        .with("SSL_CERT_FILE", "cert.pem")
        .ok(&login)
        .says("https://");
}

#[test]
fn a_client_that_is_generated_from_the_openapi_description_works() {
    let team = Team::on_sqlite();
    let repo = team.checkout().with(
        "PYTHONPATH",
        &format!("{}:.", crate::provided("FLICKER_E2E_PYTHON_PATH")),
    );
    repo.write(
        "openapi.json",
        team.http("GET", "/openapi.json", "", "").text,
    );
    repo.write("config.json", r#"{"post_hooks": []}"#);
    let python = |line: &str| {
        Run::of(&mut repo.program(crate::provided("FLICKER_E2E_PYTHON"), line)).exits(0)
    };
    python(
        "-m openapi_python_client generate --path openapi.json --config config.json --meta none \
         --output-path generated --fail-on-warning",
    );
    let script = repository_file("tests/data/generated-client.py");
    python(&format!(
        "{} {} {}",
        script.display(),
        team.server.url,
        team.key
    ));
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").contains("From a generated client."));
}
