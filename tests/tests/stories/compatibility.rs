//! What each release stored, and the API that it had. A release adds a folder to
//! `tests/data/released`; none changes.

use flicker_adapters::Database;
use flicker_tests::released::check_team;
use flicker_tests::{Run, Sandbox, built_example, repository_file};
use prost::Message;
use prost_types::FileDescriptorSet;

fn releases() -> Vec<std::path::PathBuf> {
    let all: Vec<_> = repository_file("tests/data/released")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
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
            repo.write(
                ".flicker-agent/local/personal.rows",
                stored("personal.rows"),
            );
            if from_backup {
                drop(repo.ok(&format!(
                    "admin restore {}",
                    release.join("backup").display()
                )))
            } else {
                repo.write(
                    "../home/.local/share/flicker/library.db",
                    stored("library.db"),
                )
            }
            repo.ok("harness sync");
            // AGENTS.md is missing here, so it is written anew, with today's blank lines.
            let without_document = |lock: &str| {
                lock.lines()
                    .filter(|line| !line.starts_with("rules file AGENTS.md"))
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            let released = String::from_utf8(stored("flicker.lock")).unwrap();
            assert_eq!(
                without_document(&repo.read("flicker.lock")),
                without_document(&released)
            );
            assert!(repo.read("AGENTS.override.md").contains("My habit."));
            repo.ok("harness history style").says("2 versions");
            repo.ok("harness note list style").says("Why.");
            repo.ok("admin member list local")
                .says("member@example.com");
            repo.write(
                "../home/.config/flicker/credentials.toml",
                stored("credentials.toml"),
            );
            repo.ok("auth list")
                .says("flk_live_")
                .says("flk_usr_")
                .says("127.0.0.1");
        }
    }
}

#[test]
fn the_second_releases_groups_mandates_and_library_folder_open_whole() {
    let (repo, release) = (Sandbox::unbound(), repository_file("tests/data/released/2"));
    repo.ok(&format!(
        "admin restore {}",
        release.join("backup").display()
    ));
    repo.ok("project list").says("shop (backend)");
    repo.ok("harness show security").says("2099-01-01");
    repo.ok("harness show style").says("outdated");
    repo.ok("fleet status").says("1 up to date");
    repo.ok("admin key list local").says("CI");
    repo.ok("admin trust list local").says("namespace_path");
    unpack(&release.join("library-folder.tar.gz"), &repo.root);
    repo.ok("library plan library --check");
    repo.ok("harness proposal approve 1");
}

#[tokio::test]
async fn the_releases_team_keeps_its_keys_tokens_and_passwords() {
    let (sandbox, release) = (Sandbox::unbound(), repository_file("tests/data/released/1"));
    let open = async |name: &str| {
        let path = sandbox.root.join(name);
        Database::open(path.to_str().unwrap()).await.unwrap()
    };
    sandbox.write("team.db", std::fs::read(release.join("team.db")).unwrap());
    check_team(open("team.db").await, "sqlite", true).await;
    let restored = open("restored.db").await;
    restored
        .restore(&release.join("team.backup"))
        .await
        .unwrap();
    check_team(restored, "sqlite", false).await;
}

fn unpack(archive: &std::path::Path, folder: &std::path::Path) {
    let archive = flate2::read::GzDecoder::new(std::fs::File::open(archive).unwrap());
    tar::Archive::new(archive).unpack(folder).unwrap();
}

/// A repository as the release left it and committed it, with its library and git's excludes.
fn synced_by(release: &std::path::Path, name: &str) -> Sandbox {
    let repo = Sandbox::unbound();
    unpack(
        &release.join(format!("{name}.tar.gz")),
        &repo.root.join(".."),
    );
    let stored = |name: &str| std::fs::read(repo.root.join("..").join(name)).unwrap();
    repo.write(".git/info/exclude", stored("exclude"));
    repo.write(
        "../home/.local/share/flicker/library.db",
        stored("library.db"),
    );
    repo.commit();
    repo
}

#[test]
fn a_repository_that_a_release_synced_is_fresh_and_a_sync_changes_nothing_in_it() {
    for release in releases() {
        for name in ["all-kinds", "overlay", "one-harness"] {
            let repo = synced_by(&release, name);
            let before = repo.files();
            assert!(before.contains_key("AGENTS.md"), "{name}");
            repo.ok("harness sync --check");
            repo.ok("harness sync --check --offline");
            repo.ok("harness sync").says("Up to date");
            repo.ok("harness sync --personal").says("Up to date");
            assert_eq!(repo.files(), before, "{name}");
            assert_eq!(repo.git("status --porcelain"), "", "{name}");
        }
    }
}

#[test]
fn programs_written_against_the_release_compile_and_run() {
    let repo = Sandbox::project();
    let run = |name: &str, line: &str| {
        Run::of(&mut repo.program(built_example(&format!("released_{name}")), line))
    };
    repo.add("rule", "style", "Be brief.\n", "");
    run("embed_sync", "").exits(0).says("new AGENTS.md");
    repo.write("../source/rule.md", "For Quill.\n");
    run(
        "fifth_harness",
        "harness rule add own ../source/rule.md --harness quill",
    )
    .exits(0);
    run("fifth_harness", "harness sync --add-harness quill").exits(0);
    assert!(repo.read(".quill/rules/flicker.md").contains("For Quill."));
    run("public_types", "").exits(0).says("enums");
}

#[test]
fn every_released_route_is_still_there() {
    let today: Vec<_> = flicker_server::routes()
        .iter()
        .map(|route| format!("{} {}", route.method, route.path))
        .collect();
    for release in releases() {
        for route in std::fs::read_to_string(release.join("routes.txt"))
            .unwrap()
            .lines()
        {
            assert!(
                today.iter().any(|it| it == route),
                "{route} was released, and is gone"
            );
        }
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let repo = Sandbox::project();
    let path = "../home/.local/share/flicker/library.db";
    let mut bytes = repo.at("..").files()[&path[3..]].clone();
    let at = bytes
        .windows(7)
        .position(|window| window == b"format4")
        .unwrap();
    bytes[at + 6] = b'9';
    repo.write(path, bytes);
    repo.fails("harness list")
        .says("library.db")
        .says("format 9");
    repo.write("../home/.config/flicker/credentials.toml", "format = 9\n");
    repo.fails("auth list")
        .says("credentials.toml")
        .says("format 9");
}

/// Each field and call, spelled with all that a client depends on.
fn promises(descriptors: &[u8]) -> Vec<String> {
    let files = FileDescriptorSet::decode(descriptors).unwrap().file;
    let fields = files
        .iter()
        .flat_map(|file| &file.message_type)
        .flat_map(|message| {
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
    let calls = files
        .iter()
        .flat_map(|file| &file.service)
        .flat_map(|service| {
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
    for promise in releases()
        .iter()
        .flat_map(|release| promises(&std::fs::read(release.join("descriptors.bin")).unwrap()))
    {
        assert!(
            today.contains(&promise),
            "this was released, and is gone or changed: {promise}"
        );
    }
}
