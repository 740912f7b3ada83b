//! Moments at which something of the user's could be lost.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use flicker_tests::{Sandbox, Team};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::SERVER;
use crate::waiting::{holds_a_lock, soon};

fn add_personal_config(repo: &Sandbox) {
    repo.add("rule", "style", "Use tabs.\n", "");
    repo.ok("harness sync");
    repo.commit();
    repo.add("rule", "mine", "My own habit.\n", "--personal");
    repo.skill("private", "I ask", "--personal");
    repo.ok("harness sync --personal");
}

#[test]
fn an_edit_made_while_a_sync_waits_for_its_server_is_a_conflict() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "One.\n", "");
    repo.ok("harness sync");
    let elsewhere = repo.at("../elsewhere");
    elsewhere.ok("project use blog");
    elsewhere.add("rule", "style", "Two.\n", "--no-assign");

    let server = Pid::from_child(&team.server.child);
    kill_process(server, Signal::STOP).unwrap();
    let sync = repo
        .with("FLICKER_NO_STAT_CACHE", "1")
        .command("harness sync")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    soon(|| holds_a_lock(sync.id()));
    // The sync reads its files as soon as it has the lock. An edit before that must give the same
    // result.
    std::thread::sleep(Duration::from_millis(300));
    let edited = format!("{}Typed meanwhile.\n", repo.read("AGENTS.md"));
    repo.write("AGENTS.md", &edited);
    kill_process(server, Signal::CONT).unwrap();

    let output = sync.wait_with_output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.code() == Some(1) && said.contains("AGENTS.md was edited by hand"),
        "{said}"
    );
    assert_eq!(repo.read("AGENTS.md"), edited);
}

#[test]
fn a_source_that_the_user_linked_in_is_never_removed() {
    for drops_the_harness in [false, true] {
        let repo = Sandbox::project();
        let skill = "---\nname: aa\ndescription: Use when asked.\n---\nThe steps.\n";
        repo.write("skills/aa/SKILL.md", skill);
        repo.link(".claude/skills/aa", "../../skills/aa");
        repo.ok("harness install skill ./skills/aa");
        let said = if drops_the_harness {
            repo.set_harnesses(&["codex"]);
            repo.ok("harness sync")
        } else {
            repo.ok("harness unassign aa");
            repo.ok("harness sync")
        };
        said.says("kept skills/aa/SKILL.md");
        assert_eq!(repo.read("skills/aa/SKILL.md"), skill);
        repo.ok("harness sync --check");
    }
}

#[test]
fn output_names_the_file_behind_a_link() {
    let repo = Sandbox::project();
    repo.write("ctx/main.md", "## Build\n\nRun make.\n");
    repo.link("AGENTS.md", "ctx/main.md");
    repo.ok("harness import").says("change  ctx/main.md");
    assert!(repo.root.join("AGENTS.md").is_symlink());
}

#[test]
fn a_library_that_went_back_is_a_conflict() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "One.\n", "");
    repo.ok("admin backup ../backup");
    repo.add("rule", "style", "Two.\n", "");
    repo.add("rule", "mine", "My own habit.\n", "--personal");
    repo.ok("harness sync --personal");

    let restored = repo.on_another_machine();
    restored.ok("admin restore ../backup");
    let before = repo.files();
    restored
        .fails("harness sync --personal")
        .says("the library has gone back")
        .says("rule/style")
        .says("rule/mine");
    let mut after = repo.files();
    after.retain(|path, _| !path.contains("/backups/"));
    assert!(
        after == before,
        "{:?}",
        after
            .keys()
            .filter(|path| after.get(*path) != before.get(*path))
            .collect::<Vec<_>>()
    );

    restored.ok("harness sync --personal --force").says("Saved");
    let everything = repo.all_text();
    assert!(everything.contains("Two.") && everything.contains("My own habit."));
}

#[test]
fn a_harness_that_keeps_rewriting_its_config_loses_no_write() {
    let repo = Sandbox::project();
    repo.write("../home/.claude.json", "{}");
    let is_done = AtomicBool::new(false);
    let rewrite_until_done = || {
        let [file, next, lock] =
            ["", ".next", ".lock"].map(|end| repo.home.join(format!(".claude.json{end}")));
        let mut writes = 0;
        while !is_done.load(Relaxed) {
            if std::fs::create_dir(&lock).is_ok() {
                let mut config: Value =
                    serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
                config[format!("write{writes}")] = json!(true);
                std::fs::write(&next, config.to_string()).unwrap();
                std::fs::rename(&next, &file).unwrap();
                std::fs::remove_dir(&lock).unwrap();
                writes += 1;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        writes
    };
    let (writes, runs) = std::thread::scope(|scope| {
        let harness = scope.spawn(rewrite_until_done);
        let publish = |round| {
            repo.write(
                "../spec.json",
                format!(r#"{{"command": "server-{round}"}}"#),
            );
            [
                repo.run("harness mcp add mine ../spec.json --personal"),
                repo.run("harness sync --personal"),
            ]
        };
        let runs: Vec<_> = (0..6).flat_map(publish).collect();
        is_done.store(true, Relaxed);
        (harness.join().unwrap(), runs)
    });
    for run in runs {
        run.exits(0);
    }
    let config = repo.read("../home/.claude.json");
    assert!(writes > 0 && config.contains("server-5"));
    assert!(
        (0..writes).all(|write| config.contains(&format!("\"write{write}\""))),
        "{config}"
    );
}

#[test]
fn damaged_personal_assignments_are_refused_by_name() {
    let repo = Sandbox::project();
    add_personal_config(&repo);
    let path = ".flicker-agent/local/personal.rows";
    let whole = repo.files()[path].clone();
    for length in [0, whole.len() / 2] {
        repo.write(path, &whole[..length]);
        let before = repo.files();
        repo.fails("harness sync")
            .says("personal.rows")
            .says("it is damaged");
        assert_eq!(repo.files(), before);
    }
    repo.remove(path);
    repo.ok("harness sync --personal");
    assert_eq!(repo.files()[path], whole);
}

#[test]
fn a_personal_server_is_still_ours_after_git_clean() {
    let repo = Sandbox::project();
    repo.write("../home/.claude.json", "{\"theirs\": 1}");
    add_personal_config(&repo);
    repo.add("mcp", "tracker", SERVER, "--personal");
    repo.ok("harness sync --personal");
    assert!(repo.read("../home/.claude.json").contains("tracker"));
    repo.git("clean -xfdq");
    repo.ok("harness unassign tracker --personal");
    repo.ok("harness sync --personal");
    assert_eq!(repo.read("../home/.claude.json"), "{\"theirs\": 1}");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn personal_files_stay_ignored_when_their_project_is_moved() {
    let repo = Sandbox::unbound();
    let project = repo.at("apps/old");
    repo.write(".gitignore", "source/\n");
    project.write("flicker.toml", "project = \"shop\"\n");
    project.ok("project use shop");
    add_personal_config(&project);
    repo.git("mv apps/old apps/new");
    assert_eq!(repo.git("ls-files --others --exclude-standard"), "");
    repo.at("apps/new").ok("harness sync");
    assert_eq!(repo.git("ls-files --others --exclude-standard"), "");
    assert!(
        repo.read("apps/new/AGENTS.override.md")
            .contains("My own habit.")
    );
    assert!(!repo.read(".git/info/exclude").contains("apps/old"));
}

#[test]
fn a_copy_of_a_checkout_leaves_the_originals_personal_server_alone() {
    let repo = Sandbox::project();
    add_personal_config(&repo);
    repo.add("mcp", "tracker", SERVER, "--personal");
    repo.ok("harness sync --personal");
    assert!(repo.read("../home/.claude.json").contains("tracker"));
    assert!(
        repo.with_real_path()
            .program("cp", "-r . ../copy")
            .status()
            .unwrap()
            .success()
    );
    let copy = repo.at("../copy");
    copy.ok("harness sync");
    let config = repo.read_json("../home/.claude.json");
    for checkout in [&repo, &copy] {
        assert!(
            config["projects"][checkout.root.to_str().unwrap()]["mcpServers"]["tracker"]
                .is_object(),
            "{config}"
        );
        checkout.ok("harness sync --personal --check");
    }
}

#[test]
fn damaged_content_is_named_and_a_publish_repairs_it() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Use tabs.\n", "");
    let source = repo.skill_source("review", "asked");
    repo.write(&format!("{source}/notes.txt"), "These bytes are whole.\n");
    repo.ok(&format!("harness install skill {source}"));
    repo.ok("admin backup ../backup");
    let damaged = repo.at("../other").on_another_machine();
    damaged.ok("admin restore ../backup");
    let data = damaged.at(damaged.home.join(".local/share/flicker").to_str().unwrap());
    let mut changed = 0;
    for (name, mut bytes) in data.files() {
        while let Some(at) = bytes.windows(9).position(|window| window == b"are whole") {
            bytes[at] = b'A';
            changed += 1;
        }
        data.write(&name, bytes);
    }
    assert!(changed > 0);

    damaged.write("flicker.toml", "project = \"shop\"\n");
    damaged
        .fails("harness sync")
        .says("skill/review")
        .says("its content in the library is damaged");
    assert!(damaged.read("AGENTS.md").contains("Use tabs."));
    damaged
        .fails("admin backup ../second-backup")
        .says("skill/review");
    damaged
        .ok(&format!("harness skill publish {source}"))
        .says("Repaired the stored content");
    damaged.ok("harness sync");
    assert_eq!(
        damaged.read(".agents/skills/review/notes.txt"),
        "These bytes are whole.\n"
    );
}

#[test]
fn no_config_file_grows_past_what_can_be_read_again() {
    let repo = Sandbox::project();
    repo.set_harnesses(&["cc"]);
    let elsewhere = repo.at("../elsewhere");
    elsewhere.ok("project use blog");
    for number in 0..9 {
        let spec = json!({"command": "server", "args": ["word ".repeat(200_000)]});
        elsewhere.add(
            "mcp",
            &format!("big{number}"),
            &spec.to_string(),
            "--no-assign",
        );
    }
    let assigned = (0..9).map(|number| repo.run(&format!("harness assign big{number}")));
    for run in assigned {
        run.exits(0);
    }
    repo.fails("harness sync").says(".mcp.json").says("8 MiB");
    assert!(!repo.has(".mcp.json"));
    repo.ok("harness unassign big0");
    repo.ok("harness sync");
    repo.ok("harness sync --check");
}

#[test]
fn a_comment_inside_a_managed_key_outlasts_the_key() {
    let repo = Sandbox::project();
    repo.add("mcp", "tracker", SERVER, "");
    repo.ok("harness sync");
    repo.edit(
        ".codex/config.toml",
        "command =",
        "# Ask before changing this.\ncommand =",
    );
    repo.edit("opencode.json", "\"type\"", "// And this.\n\"type\"");
    repo.ok("harness unassign tracker");
    repo.ok("harness sync");
    let everything = repo.all_text();
    assert!(everything.contains("Ask before changing this.") && everything.contains("And this."));
}

#[test]
fn eject_keeps_the_backups() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Use tabs.\n", "");
    repo.ok("harness sync");
    repo.edit("AGENTS.md", "tabs", "my own words");
    repo.ok("harness sync --force");
    repo.ok("harness eject");
    assert!(repo.all_text().contains("my own words"));
}

#[test]
fn a_scoped_rule_that_the_library_has_lost_is_a_conflict() {
    let repo = Sandbox::project();
    repo.set_harnesses(&["cc"]);
    repo.add("rule", "api", "One.\n", "--paths 'api/**'");
    repo.ok("admin backup ../backup");
    repo.add("rule", "api", "Two.\n", "--paths 'api/**'");
    repo.ok("harness sync");

    let restored = repo.on_another_machine();
    restored.ok("admin restore ../backup");
    restored
        .fails("harness sync")
        .says("the library has gone back");
    assert!(repo.all_text().contains("Two.") && !repo.all_text().contains("One."));
}

#[test]
fn a_revocation_does_not_hit_a_later_entry_with_the_same_number() {
    let repo = Sandbox::project();
    repo.skill("review", "Use when the first text applies.", "");
    repo.ok("harness revoke review --version 1 --reason Injected");
    repo.ok("harness unassign review");
    repo.ok("harness delete review");
    repo.skill("review", "Use when the clean text applies.", "");
    repo.ok("harness sync");

    let main = ".claude/skills/review/SKILL.md";
    repo.edit(main, "clean", "edited");
    let newest = repo.skill_source("review", "Use when the newest text applies.");
    repo.ok(&format!("harness skill publish {newest}"));
    repo.fails("harness sync")
        .says("edited by hand")
        .omits("Injected");
    assert!(repo.read(main).contains("edited"));
}
