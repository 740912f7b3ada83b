//! What each release stored, and the API that it had. A release adds a folder to `tests/data/released`; none changes.

use flicker_tests::{Sandbox, repository_file};
use prost::Message;
use prost_types::FileDescriptorSet;

fn releases() -> Vec<std::path::PathBuf> {
    let all: Vec<_> =
        repository_file("tests/data/released").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!all.is_empty());
    all
}

#[test]
fn what_a_release_stored_opens_whole() {
    for release in releases() {
        let stored = |name: &str| std::fs::read(release.join(name)).unwrap();
        for from_backup in [false, true] {
            let repo = Sandbox::unbound();
            repo.write("flicker.toml", "project = \"shop\"\n");
            repo.write("flicker.lock", stored("flicker.lock"));
            repo.write(".flicker-agent/local/personal.rows", stored("personal.rows"));
            match from_backup {
                true => drop(repo.ok(&format!("admin restore {}", release.join("backup").display()))),
                false => repo.write("../home/.local/share/flicker/library.db", stored("library.db")),
            }
            repo.ok("harness sync");
            assert_eq!(repo.read("flicker.lock").as_bytes(), stored("flicker.lock"));
            assert!(repo.read("AGENTS.override.md").contains("My habit."));
            repo.ok("harness history style").says("2 versions");
            repo.ok("harness note list style").says("Why.");
            repo.ok("admin member list local").says("member@example.com");
            repo.write("../home/.config/flicker/credentials.toml", stored("credentials.toml"));
            repo.ok("auth list").says("flk_live_").says("flk_usr_").says("127.0.0.1");
        }
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let repo = Sandbox::project();
    let path = "../home/.local/share/flicker/library.db";
    let mut bytes = repo.at("..").files()[&path[3..]].clone();
    let at = bytes.windows(7).position(|window| window == b"format1").unwrap();
    bytes[at + 6] = b'9';
    repo.write(path, bytes);
    repo.fails("harness list").says("library.db").says("format 9");
    repo.write("../home/.config/flicker/credentials.toml", "format = 9\n");
    repo.fails("auth list").says("credentials.toml").says("format 9");
}

/// Each field and call, spelled with all that a client depends on.
fn promises(descriptors: &[u8]) -> Vec<String> {
    let files = FileDescriptorSet::decode(descriptors).unwrap().file;
    let fields = files.iter().flat_map(|file| &file.message_type).flat_map(|message| {
        message.field.iter().map(|f| {
            format!(
                "{}.{} = {} {:?} {:?} {} {}",
                message.name(),
                f.name(),
                f.number(),
                f.label(),
                f.r#type(),
                f.type_name(),
                f.proto3_optional()
            )
        })
    });
    let calls = files.iter().flat_map(|file| &file.service).flat_map(|service| {
        service.method.iter().map(|m| {
            format!(
                "{}/{} {} {} {} {}",
                service.name(),
                m.name(),
                m.client_streaming(),
                m.input_type(),
                m.server_streaming(),
                m.output_type()
            )
        })
    });
    fields.chain(calls).collect()
}

#[test]
fn the_proto_files_only_change_compatibly() {
    let today = promises(flicker_proto::DESCRIPTORS);
    for promise in
        releases().iter().flat_map(|release| promises(&std::fs::read(release.join("descriptors.bin")).unwrap()))
    {
        assert!(today.contains(&promise), "this was released, and is gone or changed: {promise}");
    }
}
