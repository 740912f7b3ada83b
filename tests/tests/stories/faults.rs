//! Kills, races, hostile locks, merges, links and limits.

use std::process::Stdio;
use std::time::Instant;

use flicker_tests::{Run, Sandbox, built};

use crate::SERVER;

fn publish_many(repo: &Sandbox, description: &str) {
    for number in 0..20 {
        repo.skill_source(&format!("skill-{number}"), description);
    }
    repo.ok("harness skill publish ../source --all --pack all");
}

/// `FLICKER_KILLS` sets how many.
#[test]
fn a_kill_at_any_moment_tears_no_file_and_the_next_sync_converges() {
    let repo = Sandbox::project();
    let kills = crate::seeded::setting("FLICKER_KILLS", 12);
    publish_many(&repo, "round 0");
    repo.ok("harness assign --pack all");
    let started = Instant::now();
    repo.ok("harness sync");
    let (whole, mut landed, mut round) = (started.elapsed(), 0, 0);
    while landed < kills {
        round += 1;
        assert!(round < 20 * kills, "the kills all came too late");
        let before = repo.files();
        publish_many(&repo, &format!("round {round}"));
        repo.add(
            "mcp",
            "tracker",
            &SERVER.replace("quiet", &format!("round-{round}")),
            "",
        );
        let mut sync = repo
            .command("harness sync")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole.mul_f64(0.3 + (round % 16) as f64 / 16.0));
        sync.kill().unwrap();
        landed += u64::from(sync.wait().unwrap().code().is_none());
        let interrupted = repo.files();
        repo.ok("harness sync");
        repo.ok("harness sync --check");
        let after = repo.files();
        for (path, bytes) in interrupted
            .iter()
            .filter(|(path, _)| !path.starts_with(".flicker-agent/local/"))
        {
            assert!(
                [&before, &after]
                    .iter()
                    .any(|state| state.get(path) == Some(bytes)),
                "{path} was torn"
            );
        }
        assert!(!repo.has(".flicker-agent"));
    }
}

#[test]
fn the_empty_folders_that_a_kill_leaves_go_with_the_next_sync() {
    let repo = Sandbox::project();
    repo.skill("review", "reviewing", "");
    repo.add("mcp", "tracker", SERVER, "");
    repo.ok("harness sync");
    repo.ok("harness unassign review");
    repo.ok("harness unassign tracker");
    // Each removal was cut off at another depth.
    repo.remove(".claude/skills/review");
    for path in [
        ".agents/skills/review/SKILL.md",
        ".agents/skills/review/scripts/run.sh",
        ".codex/config.toml",
    ] {
        repo.remove(path);
    }
    for path in [".flicker-agent", ".agents/skills/users-own"] {
        repo.at(path);
    }
    repo.ok("harness sync");
    for path in [
        ".claude",
        ".agents/skills/review",
        ".codex",
        ".flicker-agent",
    ] {
        assert!(!repo.has(path), "{path} was left");
    }
    assert!(repo.has(".agents/skills/users-own"));
}

#[test]
fn a_lock_stays_until_the_one_that_takes_over_is_written() {
    let repo = Sandbox::project();
    repo.skill("review", "reviewing", "");
    repo.ok("harness sync");
    let lock = repo.read("flicker.lock");
    repo.write(
        "flicker.toml",
        repo.read("flicker.toml") + "overlay = true\n",
    );
    // A file in the scratch folder's place fails every write, and no removal.
    repo.write(".flicker-agent/local/tmp", "");
    repo.fails("harness sync");
    assert_eq!(repo.read("flicker.lock"), lock);
    repo.remove(".flicker-agent/local/tmp");
    repo.ok("harness sync");
    assert_eq!(repo.read(".flicker-agent/local/flicker.lock"), lock);
    assert!(!repo.has("flicker.lock"));
}

#[test]
fn processes_at_once_lose_nothing() {
    let repo = Sandbox::unbound();
    let together = |line: &(dyn Fn(usize) -> String + Sync)| {
        let repo = &repo;
        std::thread::scope(|scope| {
            (0..6).for_each(|number| drop(scope.spawn(move || drop(repo.ok(&line(number))))))
        });
    };
    together(&|_| "project use shop".into());
    for number in 0..6 {
        repo.write(&format!("../{number}.md"), format!("Version {number}.\n"));
    }
    together(&|number| format!("harness rule add style ../{number}.md"));
    assert_eq!(repo.json("harness history style")["total"], 6);
    together(&|_| "harness sync".into());
    repo.ok("harness sync --check");
}

#[test]
fn a_hostile_lock_touches_nothing() {
    let repo = Sandbox::project();
    repo.skill("review", "reviewing", "");
    for path in ["src/main.rs", "../outside", ".git/hooks/x"] {
        repo.write(path, "precious");
    }
    let lock = repo.read("flicker.lock");
    let digest = flicker_domain::model::Digest::of(b"precious");
    let outside = repo.root.join("../outside").canonicalize().unwrap();
    for path in [
        "src/main.rs",
        "../outside",
        ".git/hooks/x",
        ".claude/skills/x/../../../src/main.rs",
        outside.to_str().unwrap(),
    ] {
        repo.write(
            "flicker.lock",
            format!("{lock}skill/x file {path} {digest}\n"),
        );
        repo.fails("harness sync --force").says("flicker.lock");
        assert!(repo.has("src/main.rs") && repo.has("../outside") && repo.has(".git/hooks/x"));
    }
    repo.write("flicker.lock", lock.replace("format 1", "format 3"));
    repo.fails("harness sync").says("format 3").says("upgrade");
}

#[test]
fn one_sync_fixes_a_merge() {
    let repo = Sandbox::project();
    repo.add("rule", "base", "## Base\n", "");
    repo.add("mcp", "base", SERVER, "");
    repo.ok("harness sync");
    repo.commit();
    for (branch, other) in [("left", None), ("right", Some("left"))] {
        repo.git(&format!("checkout -q -b {branch} main"));
        if let Some(other) = other {
            repo.ok(&format!("harness deprecate rule/{other}"));
        }
        repo.add("rule", branch, &format!("## {branch}\n"), "");
        repo.add("mcp", "base", &SERVER.replace("quiet", branch), "");
        repo.skill("review", branch, "");
        repo.commit();
    }
    repo.try_git("merge left").exits(1).says("flicker.lock");
    repo.ok("harness publish left");
    repo.fails("harness sync --check --offline")
        .says("merge conflict");
    repo.ok("harness sync");
    repo.ok("harness sync --check");
    assert!(!repo.all_text().contains("<<<<"));
    assert!(
        repo.read("AGENTS.md")
            .ends_with("## Base\n\n## left\n\n## right\n")
    );
}

#[test]
fn a_clone_whose_library_is_not_here_changes_nothing_until_it_is_rebound() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "No heading.", "");
    repo.add("rule", "tests", "## Tests\n", "");
    repo.add("rule", "own", "For one.\n", "--harness pi");
    repo.add("mcp", "tracker", SERVER, "");
    repo.add("agent", "reviewer", crate::AGENT, "");
    repo.skill("review", "reviewing", "--harness codex");
    let clone = repo.on_another_machine();
    let mut before = repo.files();
    for line in [
        "harness sync",
        "harness import",
        "harness rule add x flicker.toml",
        "project use shop",
    ] {
        clone
            .fails(line)
            .says("flicker auth")
            .says("--check --offline")
            .says("import --all --rebind");
    }
    assert_eq!(clone.files(), before);
    clone.ok("harness sync --check --offline");
    clone.ok("harness import --all --rebind");
    clone.ok("harness sync --check");
    before.insert("flicker.lock".into(), clone.read("flicker.lock").into());
    assert_eq!(clone.files(), before);
    clone.ok("harness show style").says("No heading.");
}

#[test]
fn links_inside_the_project_are_kept_and_one_that_leaves_it_is_a_conflict() {
    for (link, target) in [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")] {
        let repo = Sandbox::project();
        repo.write(target, "## Build\n\nRun make.\n");
        repo.link(link, target);
        repo.link(".claude/skills", "../.agents/skills");
        repo.ok("harness import");
        repo.add("rule", "style", "Be brief.\n", "");
        repo.skill("review", "reviewing", "");
        repo.ok("harness sync --check");
        assert!(
            repo.root.join(link).is_symlink()
                && repo.root.join(".claude/skills").is_symlink()
                && !repo.has(".claude/rules")
        );
        assert!(
            repo.read(target).contains("Be brief.") && repo.has(".agents/skills/review/SKILL.md")
        );
    }
    let repo = Sandbox::project();
    let outside = repo.at("../outside");
    repo.link(".claude", "../outside");
    repo.fails(&format!(
        "harness install skill {}",
        repo.skill_source("review", "asked")
    ))
    .says("leads out of the project");
    assert!(outside.files().is_empty());
}

#[test]
fn each_limit_is_refused_by_name_under_a_memory_cap() {
    let repo = Sandbox::project().with_real_path();
    let sparse = |path: &str, mib: u64| {
        std::fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(repo.root.join(path))
            .unwrap()
            .set_len(mib << 20)
            .unwrap()
    };
    let refused = |line: &str, limit: &str| {
        let capped = format!(
            "-c 'ulimit -d 150000; exec {} harness {line}'",
            built("flicker-under-test").display()
        );
        Run::of(&mut repo.program("sh", &capped))
            .exits(1)
            .says(limit);
    };
    let skill = |limit: &str, spoil: &dyn Fn(&str)| {
        spoil(&repo.skill_source("big", "asked"));
        refused("skill publish ../source/big", limit);
        repo.remove("../source/big");
    };
    let head = |folder: &str, fields: String| {
        repo.write(
            &format!("{folder}/SKILL.md"),
            format!("---\n{fields}\n---\n"),
        )
    };
    skill("32 MiB", &|folder| sparse(&format!("{folder}/data"), 4_000));
    skill("64 MiB", &|folder| {
        (0..9).for_each(|number| sparse(&format!("{folder}/{number}"), 30))
    });
    skill("2 MiB", &|folder| sparse(&format!("{folder}/SKILL.md"), 3));
    skill("10,000 files", &|folder| {
        (0..10_000).for_each(|number| sparse(&format!("{folder}/{number}"), 0))
    });
    skill("depth 32", &|folder| {
        repo.write(&format!("{folder}/{}x", "d/".repeat(33)), "")
    });
    skill("64 KiB", &|folder| {
        head(folder, format!("x: {}", "y".repeat(70_000)))
    });
    skill("16,384", &|folder| {
        head(folder, format!("description: {}", "y".repeat(17_000)))
    });
    skill("64 characters", &|folder| {
        head(folder, format!("name: {}", "y".repeat(65)))
    });
    sparse("../huge", 4_000);
    refused("rule add x ../huge", "8 MiB");
    refused("rule add x /dev/zero", "8 MiB");
    refused("mcp add x ../huge", "1 MiB");
    refused("agent add x ../huge", "1 MiB");
    repo.write("AGENTS.md", "## A\n".repeat(2_001));
    refused("import", "2,000 sections");
    sparse("AGENTS.md", 4_000);
    refused("import", "8 MiB");
    assert_eq!(repo.json("harness list --library")["total"], 0);
    repo.add("mcp", "tracker", SERVER, "");
    sparse(".mcp.json", 4_000);
    refused("sync", "8 MiB");
}
