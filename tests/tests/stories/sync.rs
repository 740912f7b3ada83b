use flicker_tests::{Run, Sandbox, built, repository_file};

use crate::SERVER;

#[test]
fn the_readme_demo_installs_the_example_skill_and_leaves_the_real_library_alone() {
    let repo = Sandbox::unbound()
        .with_real_path()
        .with("FLICKER", built("flicker-under-test").to_str().unwrap());
    Run::of(&mut repo.program(repository_file("docs/examples/demo.sh"), ""))
        .exits(0)
        .says("release-notes/SKILL.md")
        .says("Fresh");
    assert!(repo.at("../home").files().is_empty());
}

#[test]
fn check_names_each_kind_of_drift_and_sync_fixes_it() {
    let repo = Sandbox::project();
    let script = ".claude/skills/review/scripts/run.sh";
    repo.skill("review", "reviewing", "");
    let faults: [(&dyn Fn(), &str); 4] = [
        (&|| repo.remove(script), "missing"),
        (&|| repo.set_mode(script, 0o644), "exec bit"),
        (
            &|| {
                drop(repo.ok(&format!(
                    "harness skill publish {}",
                    repo.skill_source("review", "asked")
                )))
            },
            "out of date",
        ),
        (
            &|| drop(repo.ok("harness unassign review")),
            "no longer assigned",
        ),
    ];
    for (plant, named) in faults {
        assert_eq!(repo.mode(script) & 0o100, 0o100);
        plant();
        let before = repo.at("..").files();
        repo.fails("harness sync --check")
            .says(named)
            .says("flicker harness sync");
        repo.ok("harness sync --dry-run").says(named);
        assert!(
            repo.at("..").files() == before,
            "a check writes nothing, in the home folder either"
        );
        repo.ok("harness sync");
        repo.ok("harness sync --check");
    }
    assert_eq!(
        Vec::from_iter(repo.files().into_keys()),
        ["flicker.lock", "flicker.toml"]
    );
}

#[test]
fn a_no_op_rewrites_nothing_and_a_crlf_checkout_is_fresh() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "## Style\n\nBe brief.\n", "");
    repo.add("rule", "own", "For one.\n", "--harness codex");
    repo.add("mcp", "tracker", SERVER, "");
    repo.skill("review", "reviewing", "")
        .says("tracker-mcp --quiet");
    for path in repo.files().into_keys() {
        repo.edit(&path, "\n", "\r\n");
    }
    let times = || {
        Vec::from_iter(
            repo.files()
                .into_keys()
                .map(|path| repo.root.join(path).metadata().unwrap().modified().unwrap()),
        )
    };
    let before = times();
    for flags in ["--check", "--check --offline", ""] {
        repo.ok(&format!("harness sync {flags}"));
    }
    assert_eq!(times(), before);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_kept_until_force_saves_it() {
    let repo = Sandbox::project();
    let path = ".claude/skills/review/SKILL.md";
    repo.skill("review", "reviewing", "");
    let time = repo.root.join(path).metadata().unwrap().modified().unwrap();
    repo.edit(path, "steps", "stops");
    std::fs::File::open(repo.root.join(path))
        .unwrap()
        .set_modified(time)
        .unwrap();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.fails("harness sync")
        .says("edited by hand")
        .says("skill publish .claude/skills/review")
        .says("--force");
    assert!(repo.read(path).contains("stops") && repo.has("AGENTS.md"));
    repo.ok("harness diff review").says("-The stops.");
    let backup = repo.json("harness sync --force")["backups"][0]["path"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(repo.read(&backup).contains("stops") && repo.read(path).contains("steps"));
    assert!(!repo.git("status --porcelain -uall").contains("backups"));
}

#[test]
fn the_users_files_are_never_ours() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", "By hand.\n");
    repo.write(".agents/skills/taken/SKILL.md", "Mine.\n");
    let before = repo.files();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.skill("review", "reviewing", "");
    for route in [
        ".flicker-agent/agent-config/AGENTS.md",
        ".claude/rules/flicker.md",
        ".codex/config.toml",
        ".pi/APPEND_SYSTEM.md",
    ] {
        assert!(repo.read(route).contains("Be brief."), "{route}");
    }
    repo.write(".agents/skills/review/notes.txt", "mine");
    repo.ok("harness sync --check");
    repo.fails(&format!(
        "harness install skill {} --force",
        repo.skill_source("taken", "asked")
    ))
    .says("did not write it");
    assert!(
        !repo.has(".claude/skills/taken"),
        "an entry in conflict is skipped whole"
    );
    for name in ["style", "review", "taken"] {
        repo.ok(&format!("harness unassign {name}"));
    }
    repo.ok("harness sync");
    for path in [".agents/skills/review/notes.txt", "flicker.lock"] {
        repo.remove(path);
    }
    assert_eq!(repo.files(), before);
}

#[test]
fn targeted_entries_go_where_only_their_harness_reads() {
    let repo = Sandbox::project();
    repo.write(
        "flicker.toml",
        "project = \"shop\"\ncodex_skill_index = true\n",
    );
    repo.add(
        "rule",
        "big",
        &"A long rule.\n".repeat(3_000),
        "--org-wide --enforced",
    );
    repo.skill("for-codex", "in Codex", "--harness codex");
    repo.skill("for-claude", "in Claude", "--harness claude");
    assert!(repo.has(".codex/skills/for-codex") && !repo.has(".agents/skills"));
    assert!(
        repo.read("opencode.json")
            .contains(r#""for-claude": "deny""#)
    );
    assert!(
        repo.read(".codex/config.toml")
            .contains("project_doc_max_bytes = 98304")
    );
    assert!(
        [
            "## Organization rules",
            "Enforced",
            ".codex/skills/for-codex/SKILL.md"
        ]
        .iter()
        .all(|text| repo.read("AGENTS.md").contains(text))
    );

    repo.set_harnesses(&["pi"]);
    repo.ok("harness sync");
    assert_eq!(
        Vec::from_iter(repo.files().into_keys()),
        ["AGENTS.md", "flicker.lock", "flicker.toml"]
    );
    repo.ok("harness sync --add-harness codex");
    assert!(repo.read("flicker.toml").contains("codex") && repo.has(".codex/skills/for-codex"));
}

#[test]
fn a_claude_file_that_hides_the_document_gets_it_a_copy() {
    let repo = Sandbox::project();
    let copy = ".claude/rules/flicker-agents.md";
    repo.add("rule", "style", "Be brief.\n", "");
    for (claude, needs_copy) in [
        ("", false),
        ("Mine.\n", true),
        ("@AGENTS.md\n", false),
        ("`@AGENTS.md`\n", true),
        ("<!-- none -->\n", false),
    ] {
        repo.ok("harness sync");
        repo.write("CLAUDE.md", claude);
        repo.ok("harness sync");
        assert_eq!(repo.has(copy), needs_copy, "{claude:?}");
    }
    repo.write(".gitignore", "CLAUDE.local.md\n");
    repo.commit();
    repo.write("CLAUDE.local.md", "Mine.\n");
    repo.ok("harness sync");
    assert!(repo.has(".claude/rules/flicker-agents-local.md"));
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn export_and_eject_leave_ordinary_files() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Be brief.\n", "--org-wide");
    repo.add("rule", "own", "For one.\n", "--harness codex");
    repo.add("mcp", "tracker", SERVER, "");
    repo.skill("review", "reviewing", "");
    repo.ok("harness export --out ../out");
    let exported = repo.at("../out").files();
    let expected = [
        "AGENTS.md",
        "mcp/tracker.json",
        "only/codex/rules/own.md",
        "rules/style.md",
        "skills/review/SKILL.md",
        "skills/review/scripts/run.sh",
    ];
    assert_eq!(Vec::from_iter(exported.keys()), expected);
    assert_eq!(
        repo.mode("../out/skills/review/scripts/run.sh") & 0o100,
        0o100
    );
    repo.ok("skill install --hook");
    repo.on_another_machine().ok("harness eject");
    for (path, bytes) in repo.files().into_iter().chain(exported) {
        assert!(
            !format!("{path}{}", String::from_utf8_lossy(&bytes))
                .to_lowercase()
                .contains("flicker"),
            "{path}"
        );
    }
    assert!(
        repo.read("AGENTS.md").contains("Be brief.")
            && repo.read(".codex/config.toml").contains("For one.")
            && repo.has(".claude/skills/review")
    );
}

#[tokio::test]
async fn a_program_can_sync_on_another_task() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Be brief.\n", "");
    let harnesses = flicker::harnesses();
    let environment = repo.environment();
    let checkout = environment.checkout(&harnesses).unwrap();
    let library = environment
        .connect(&harnesses, &Default::default())
        .await
        .unwrap();
    let task = tokio::spawn(async move {
        checkout.sync(&*library, &Default::default()).await.unwrap();
        checkout
            .survey(&*library, &Default::default())
            .await
            .unwrap()
            .is_fresh()
    });
    assert!(task.await.unwrap() && repo.read("AGENTS.md").contains("Be brief."));
}
