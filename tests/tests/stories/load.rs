//! Large and unfinished requests, and what stock clients expect of the server.

use std::io::Write;
use std::net::TcpStream;
use std::time::{Duration, SystemTime};

use flicker_domain::library::{Change, Library, NewNote, Publish};
use flicker_domain::model::{File, Owner};
use flicker_proto::v1;
use flicker_proto::v1::library_service_client::LibraryServiceClient;
use flicker_proto::v1::note_service_client::NoteServiceClient;
use flicker_tests::contract::{key, publish};
use flicker_tests::{Sandbox, Team, request};
use serde_json::json;

const MIB: usize = 1 << 20;

/// The most memory that the server has had resident, in MiB.
fn peak_memory(team: &Team) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", team.server.child.id()));
    let status = status.unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    line.unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<usize>()
        .unwrap()
        / 1024
}

fn with_key<M>(team: &Team, message: M) -> tonic::Request<M> {
    let mut request = tonic::Request::new(message);
    let bearer = format!("Bearer {}", team.key).parse().unwrap();
    request.metadata_mut().insert("authorization", bearer);
    request
}

fn skill_with(name: &str, bytes: Vec<u8>) -> Change {
    let main = format!("---\nname: {name}\ndescription: Use when asked.\n---\nSteps.\n");
    let files = [("SKILL.md", main.into_bytes()), ("data.bin", bytes)].map(|(path, bytes)| File {
        path: path.parse().unwrap(),
        bytes: bytes.into(),
        executable: false,
    });
    Change::Publish(Publish::new(key(&format!("skill/{name}")), files.into()))
}

#[tokio::test]
async fn unfinished_uploads_hold_no_memory_and_keep_no_one_waiting() {
    let team = Team::on_sqlite();
    let before = peak_memory(&team);
    let unfinished = |_| {
        let mut stream = TcpStream::connect(team.server.url.trim_start_matches("http://")).unwrap();
        let (key, length) = (&team.key, 11 * MIB);
        let head = format!("Host: x\r\nAuthorization: Bearer {key}\r\nContent-Length: {length}");
        write!(
            stream,
            "POST /agent-config/changes HTTP/1.1\r\n{head}\r\n\r\n"
        )
        .unwrap();
        stream.write_all(&vec![b' '; length - 1]).unwrap();
        stream
    };
    let streams: Vec<_> = (0..20).map(unfinished).collect();
    assert!(peak_memory(&team) - before < 60, "220 MiB were sent");

    let client = team.library();
    let write = client.apply(Owner::Org, vec![skill_with("big", vec![0xFF; 4 * MIB])]);
    // An unfinished request is given up on only after 30 seconds.
    tokio::time::timeout(Duration::from_secs(20), write)
        .await
        .unwrap()
        .unwrap();
    drop(streams);
}

#[tokio::test]
async fn a_sync_of_more_than_it_holds_at_once_is_whole_and_finds_damage() {
    let mut team = Team::on_sqlite();
    let client = team.library();
    let content = |number: u8| {
        let mut bytes = vec![0xF0 + number; 17 * MIB + 1];
        bytes[9 * MIB..][..6].copy_from_slice(&[b'm', b'a', b'r', b'k', b'-', b'0' + number]);
        bytes
    };
    let repo = team.checkout();
    for number in 0..3 {
        let change = skill_with(&format!("s{number}"), content(number));
        client.apply(Owner::Org, vec![change]).await.unwrap();
        repo.ok(&format!("harness assign s{number}"));
    }
    repo.set_harnesses(&["claude"]);
    let path = |number| format!(".claude/skills/s{number}/data.bin");
    let planned = repo.json("harness sync --dry-run")["files"].clone();
    assert_eq!(repo.json("harness sync")["files"], planned);
    let files = repo.files();
    for number in 0..3 {
        assert!(planned.to_string().contains(&path(number)));
        assert!(files[&path(number)] == content(number));
    }
    repo.ok("harness sync --check");

    team.server.child.kill().unwrap();
    team.admin.ok("admin backup ../damaged.db");
    let mut bytes = std::fs::read(team.admin.root.join("../damaged.db")).unwrap();
    let at = bytes.windows(6).position(|window| window == b"mark-1");
    bytes[at.unwrap()] = b'M';
    team.admin.write("../damaged.db", bytes);
    team.server = Team::serve(&team.admin, "--database ../damaged.db");
    let other = team.checkout();
    other.write("flicker.toml", repo.read("flicker.toml"));
    other.fails("harness sync").says("skill/s1");
    assert!(other.has(&path(0)) && !other.has(&path(1)) && other.has(&path(2)));
}

#[test]
fn the_cache_drops_what_was_used_least_recently() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    let old = |number: u64| format!("../home/.cache/flicker/v1-other/{number}");
    for number in 0..3 {
        repo.write(&old(number), "");
        let file = std::fs::File::create(repo.root.join(old(number))).unwrap();
        file.set_len(200 * MIB as u64).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(number))
            .unwrap();
    }
    let _ = std::fs::remove_file(repo.home.join(".cache/flicker/v1-trimmed"));
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync");
    assert_eq!(
        [0, 1, 2].map(|number| repo.has(&old(number))),
        [false, true, true]
    );
}

#[tokio::test]
async fn a_stock_client_reads_large_notes_and_gets_one_status_for_too_much() {
    let team = Team::on_sqlite();
    let note = |number: u8| {
        Change::AddNote(NewNote {
            entry: "style".parse().unwrap(),
            kind: "runbook".parse().unwrap(),
            body: number.to_string().repeat(1_000_000),
        })
    };
    let changes = [publish("rule/style", "Be brief.\n")]
        .into_iter()
        .chain((0..5).map(note));
    let client = team.library();
    client.apply(Owner::Org, changes.collect()).await.unwrap();
    let (mut firsts, mut next) = (String::new(), Some(0));
    while let Some(offset) = next {
        let request = v1::PageNotesRequest {
            offset,
            ..Default::default()
        };
        let mut client = NoteServiceClient::new(team.channel());
        let page = client
            .page_notes(with_key(&team, request))
            .await
            .unwrap()
            .into_inner();
        firsts.extend(page.notes.iter().map(|note| &note.body[..1]));
        next = page.next_offset;
    }
    assert_eq!(firsts, "01234");

    let mut client = LibraryServiceClient::new(team.channel());
    let view = Some("x".repeat(17 * MIB));
    let write = v1::ApplyRequest {
        view: view.clone(),
        ..Default::default()
    };
    let write = client
        .apply(with_key(&team, futures_util::stream::iter([write])))
        .await;
    let read = client
        .who_am_i(with_key(&team, v1::ViewRequest { view }))
        .await;
    for status in [write.unwrap_err(), read.unwrap_err()] {
        assert_eq!(status.code(), tonic::Code::ResourceExhausted, "{status}");
        assert!(status.message().contains("16 MiB"));
    }
}

#[test]
fn mcp_marks_its_tools_and_refuses_another_origin() {
    let team = Team::on_sqlite();
    let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).to_string();
    let from = |origin: &str| {
        let headers = [
            ("authorization", format!("Bearer {}", team.key)),
            ("content-type", "application/json".into()),
            ("accept", "application/json, text/event-stream".into()),
            ("origin", origin.into()),
        ];
        request("POST", &format!("{}/mcp", team.server.url), &headers, &list)
    };
    from("https://other.example").is(403, "another site");
    from("null").is(403, "another site");
    let tools = from(&team.server.url).json()["result"]["tools"].clone();
    assert_eq!(tools.as_array().unwrap().len(), 5);
    for tool in tools.as_array().unwrap() {
        let hints = &tool["annotations"];
        if tool["name"] == "publish" || tool["name"] == "add_note" {
            assert!(hints["readOnlyHint"] == false && hints["destructiveHint"] == false);
        } else {
            assert_eq!(hints["readOnlyHint"], true);
        }
    }
}

#[test]
fn a_database_in_memory_is_refused_and_makes_no_file() {
    let operator = Sandbox::unbound();
    for location in [
        "sqlite::memory:",
        ":memory:",
        "sqlite://:memory:",
        "sqlite:x?mode=memory",
    ] {
        let run = operator.run(&format!("admin org create acme --database {location}"));
        run.exits(2).says("in memory");
    }
    assert!(operator.files().is_empty());
}
