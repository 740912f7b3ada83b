use std::process::Stdio;

use flicker_domain::ErrorKind;
use flicker_domain::library::{Change, Library, Publish};
use flicker_domain::model::{File, Owner};
use flicker_tests::{Run, Sandbox, Served, Team, built, built_example, contract};
use serde_json::{Value, json};

use crate::waiting::soon;

#[tokio::test]
async fn the_contract_holds_through_grpc() {
    let team = Team::on_sqlite();
    let [own, other] = [Team::MANAGER, Team::MEMBER].map(|email| team.token(email));
    let url = &team.server.url;
    let library = Team::client(url, Some(&team.key), Some(&own));
    contract::check(&library, &Team::client(url, None, Some(&other))).await;
    contract::check_mandates_and_fleet(&library).await;
    let log = team.admin.read("server.log");
    assert!(
        log.contains("Apply")
            && ![&team.key, &own]
                .iter()
                .any(|secret| log.contains(&secret[20..]))
    );
}

#[test]
fn a_fresh_sync_is_one_request_and_a_server_that_is_down_is_exit_3() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.skill("review", "asked", "");
    assert_eq!(repo.mode("../home/.config/flicker/credentials.toml"), 0o600);
    let requests = || team.admin.read("server.log").lines().count();
    let before = requests();
    repo.ok("harness sync");
    assert_eq!(requests() - before, 1);
    repo.fails("harness sync --personal")
        .says("flicker auth user");

    let mut watch = Served {
        child: repo
            .command("harness sync --watch")
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
        url: String::new(),
    };
    repo.add("rule", "style", "Be briefer.\n", "");
    soon(|| repo.read("AGENTS.md").contains("briefer"));
    team.admin.ok(&format!("admin revoke {}", team.key));
    assert_eq!(watch.child.wait().unwrap().code(), Some(1));

    drop(team);
    repo.remove("AGENTS.md");
    let before = repo.files();
    repo.run("harness sync").exits(3).says("does not answer");
    assert_eq!(repo.files(), before);
    repo.fails(&format!(
        "auth login flk_live_{} --server http://flicker.example",
        "0".repeat(48)
    ))
    .says("--insecure");
}

#[tokio::test]
async fn a_skill_of_60_mib_goes_through_and_a_larger_one_is_refused() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.set_harnesses(&["cc"]);
    let folder = repo.skill_source("big", "asked");
    for number in 0..2u8 {
        repo.write(
            &format!("{folder}/{number}.bin"),
            vec![0xF8 + number; 30 << 20],
        );
    }
    let on_terminal = format!(
        "-qec '{} harness install skill {folder}' /dev/null",
        built("flicker-under-test").display()
    );
    Run::of(
        &mut repo
            .with_real_path()
            .with("TERM", "xterm")
            .program("script", &on_terminal),
    )
    .exits(0)
    .says("Uploading");
    assert!(repo.files()[".claude/skills/big/1.bin"] == vec![0xF9; 30 << 20]);

    let bytes = bytes::Bytes::from(vec![0; 30 << 20]);
    let files = (0..100).map(|number| File {
        path: number.to_string().parse().unwrap(),
        bytes: bytes.clone(),
        executable: false,
    });
    let huge = Change::Publish(Publish::new(contract::key("skill/huge"), files.collect()));
    let refused = team
        .library()
        .apply(Owner::Org, vec![huge])
        .await
        .unwrap_err();
    assert!(
        refused.kind == ErrorKind::TooLarge && refused.message.contains("64 MiB"),
        "{refused:?}"
    );
}

#[test]
fn one_persons_library_becomes_a_teams_and_its_locks_stay_valid() {
    let repo = Sandbox::project();
    repo.add("rule", "mine", "My habit.\n", "--personal");
    repo.skill("review", "asked", "--personal");
    repo.skill("shared", "asked", "");
    repo.ok("admin backup ../backup");
    repo.fails("admin backup ../backup").says("exists");
    let admin = repo.with("FLICKER_DATABASE", "../team.db");
    admin.ok("admin restore ../backup");
    admin.fails("admin restore ../backup").says("in use");
    admin.ok("admin org rename local acme");
    admin.ok("admin member add acme me@example.com --claim-local");
    let token = admin.ok("admin token create acme me@example.com").out();
    let server = Team::serve(&admin.at("../logs"), "");
    let moved = repo.on_another_machine();
    moved.ok(&format!("auth user {token} --server {}", server.url));
    moved.ok("harness sync --personal --check");
    moved.ok("project use shop");
    moved
        .fails("harness deprecate shared")
        .says("personal token");
}

#[test]
fn the_rust_example_syncs() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "Be brief.\n", "");
    Run::of(&mut repo.program(built_example("embed_sync"), ""))
        .exits(0)
        .says("new AGENTS.md");
    repo.ok("harness sync --check");
}

#[test]
fn the_openapi_description_is_true() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync");
    let api = team.http("GET", "/openapi.json", "", "").json();
    let assign = r#"{"subject": {"entry": "tracker"}, "project": "shop"}"#;
    let digest = flicker_domain::model::Digest::of(b"Be brief.\n").to_string();
    let sighting = json!({
        "project": "shop",
        "seen_by": "report",
        "commit": "a".repeat(40),
        "lock": repo.read("flicker.lock"),
    });
    let sightings = json!({"sightings": [sighting]}).to_string();
    let mut operations: Vec<_> = api["paths"]
        .as_object()
        .unwrap()
        .iter()
        .flat_map(|(path, item)| {
            item.as_object()
                .unwrap()
                .iter()
                .map(move |(method, about)| (method.to_uppercase(), path, about))
        })
        .collect();
    operations.sort_by_key(|(method, path, _)| {
        (
            ["POST", "GET", "DELETE"]
                .iter()
                .position(|other| other == method),
            (method == "DELETE") == path.contains("entries"),
        )
    });
    for (method, path, about) in &operations {
        let body = match path.rsplit('/').next().unwrap() {
            _ if method == "GET" => "",
            "entries" => r#"{"kind": "mcp", "name": "tracker", "body": {"command": "tracker"}}"#,
            "changes" if path.starts_with("/fleet") => {
                r#"{"changes": [{"change": {"add_project": "third"}}]}"#
            }
            "changes" => r#"{"changes": [{"add_project": "other"}]}"#,
            "sightings" => &sightings,
            "mandates" => {
                r#"{"changes": [{"action": "require", "entry": "tracker", "by": "2030-01-01"}]}"#
            }
            _ => assign,
        };
        let filled = path
            .replace("{kind}", "mcp")
            .replace("{name}", "tracker")
            .replace("{number}", "1")
            .replace("{id}", "config")
            .replace("{digest}", &digest);
        let answer = team.http(
            method,
            &format!(
                "{filled}{}",
                if path.ends_with("effective") {
                    "?project=shop"
                } else {
                    ""
                }
            ),
            &team.key,
            body,
        );
        assert_eq!(answer.status, 200, "{method} {path}: {}", answer.text);
        if let Some(content) = about["responses"]["200"]["content"].get("application/json") {
            fits(&api, &content["schema"], &answer.json());
        }
        fits(
            &api,
            &about["responses"]["default"]["content"]["application/json"]["schema"],
            &team.http(method, &filled, "", "").json(),
        );
    }
    assert_eq!(
        operations.len(),
        flicker_server::routes()
            .iter()
            .filter(|route| route.rule == flicker_server::Rule::KeyOrToken)
            .count()
    );
    assert!(
        team.http("GET", "/metrics", "", "")
            .text
            .contains(r#"flicker_requests_total{route="/whoami",status="200"} 1"#)
    );
    assert_eq!(team.http("GET", "/nothing", "", "").status, 404);
}

fn fits(api: &Value, schema: &Value, value: &Value) {
    let schema = schema["$ref"]
        .as_str()
        .map_or(schema, |reference| api.pointer(&reference[1..]).unwrap());
    match (
        schema["type"]
            .as_str()
            .unwrap_or_else(|| panic!("{value} is not described")),
        value,
    ) {
        ("object", Value::Object(fields)) => {
            for name in schema["required"].as_array().into_iter().flatten() {
                assert!(
                    fields.contains_key(name.as_str().unwrap()),
                    "{value} lacks {name}"
                );
            }
            for (name, field) in fields {
                fits(api, &schema["properties"][name], field);
            }
        }
        ("array", Value::Array(items)) => items
            .iter()
            .for_each(|item| fits(api, &schema["items"], item)),
        ("string", Value::String(_))
        | ("integer", Value::Number(_))
        | ("boolean", Value::Bool(_)) => {}
        (kind, _) => panic!("{value} is no {kind}"),
    }
}

#[test]
fn a_server_limits_its_rate_and_stops_cleanly() {
    let mut team = Team::on_sqlite();
    team.server = Team::serve(&team.admin, "--rate-limit 1");
    assert!((0..20).any(|_| team.http("GET", "/whoami", &team.key, "").status == 429));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&team.server.child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    assert!(team.server.child.wait().unwrap().success());
}

#[tokio::test]
async fn health_and_reflection_need_no_credential() {
    use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
    use tonic_reflection::pb::v1::{
        ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    };

    let team = Team::on_sqlite();
    let service = "flicker.v1.LibraryService".to_owned();
    let channel = team.channel();
    let mut health = tonic_health::pb::health_client::HealthClient::new(channel.clone());
    let status = health
        .check(tonic_health::pb::HealthCheckRequest {
            service: service.clone(),
        })
        .await
        .unwrap()
        .into_inner()
        .status();
    assert_eq!(
        status,
        tonic_health::pb::health_check_response::ServingStatus::Serving
    );
    let request = ServerReflectionRequest {
        host: String::new(),
        message_request: Some(MessageRequest::ListServices(String::new())),
    };
    let answers = ServerReflectionClient::new(channel)
        .server_reflection_info(futures_util::stream::iter([request]))
        .await;
    assert!(
        format!(
            "{:?}",
            answers.unwrap().into_inner().message().await.unwrap()
        )
        .contains(&service)
    );
}

#[test]
fn a_client_believes_no_path_from_a_server_and_no_content_from_its_cache() {
    use flicker_proto::{Wire, v1};

    for path in ["../outside", "/etc/passwd", "a/.git/config", "a\\b"] {
        let file = v1::FileRef {
            path: path.into(),
            digest: "0".repeat(64),
            ..Default::default()
        };
        assert!(
            flicker_domain::model::FileRef::from_wire(file).is_err(),
            "{path}"
        );
    }
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.skill("review", "asked", "");
    let (before, cache) = (repo.files(), repo.at("../home/.cache"));
    for path in cache.files().into_keys() {
        cache.write(&path, "damaged");
    }
    repo.remove(".claude");
    repo.ok("harness sync");
    assert_eq!(repo.files(), before);
}
