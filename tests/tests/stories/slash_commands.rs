//! Commands, which a person calls by name.

use flicker_tests::Sandbox;

const FILES: [&str; 4] = [
    ".claude/commands/review.md",
    ".codex/skills/review/SKILL.md",
    ".pi/prompts/review.md",
    ".opencode/commands/review.md",
];

#[test]
fn a_command_is_written_for_every_harness_and_listed_to_no_model() {
    let repo = Sandbox::project();
    repo.add(
        "command",
        "review",
        "Review $ARGUMENTS: \"all\" of it.\n",
        "",
    )
    .omits("tokens");
    repo.ok("harness sync");
    for path in FILES {
        assert!(repo.read(path).contains("\"all\" of it."), "{path}");
    }
    assert!(
        repo.read(FILES[0])
            .contains("disable-model-invocation: true")
    );
    assert!(
        repo.read(".codex/skills/review/agents/openai.yaml")
            .contains("allow_implicit_invocation: false")
    );
    repo.ok("harness doctor")
        .omits("without their descriptions");
    repo.ok("harness unassign review");
    repo.ok("harness sync");
    assert!(FILES.iter().all(|path| !repo.has(path)));
}

#[test]
fn lint_names_what_does_not_carry_over() {
    let text = "---\nmodel: opus\n---\nFix $1.\nSee @README.md.\nNow: !`date`\n";
    Sandbox::project()
        .add("command", "review", text, "")
        .says("command.md:2: `model`")
        .says("command.md:4: `$` and a digit")
        .says("command.md:5: only some harnesses attach")
        .says("command.md:6: only some harnesses run");
}

#[test]
fn a_shell_line_is_shown_and_is_unprojected_where_it_would_get_round_a_rule() {
    let repo = Sandbox::project();
    repo.add("command", "review", "The keys: !`cat .env`\n", "");
    repo.ok("harness sync").says("command/review runs cat .env");
    assert!(repo.has(FILES[3]));
    repo.ok("harness permission add secrets --deny 'Read(.env)'");
    repo.ok("harness sync").says("could get round Read(.env)");
    assert!(repo.has(FILES[0]) && !repo.has(FILES[3]));
}

#[test]
fn a_skill_keeps_its_name_and_a_hand_made_command_its_file() {
    let repo = Sandbox::project();
    repo.write(FILES[2], "Mine.\n");
    repo.add("command", "review", "Review.\n", "");
    repo.fails("harness sync").says(FILES[2]);
    assert_eq!(repo.read(FILES[2]), "Mine.\n");
    repo.remove(FILES[2]);
    repo.skill("review", "asked", "")
        .says("a skill has the same name");
    assert!(!repo.has(FILES[0]) && repo.has(FILES[2]));
}

#[test]
fn a_personal_command_stays_out_of_git() {
    let repo = Sandbox::project();
    repo.ok("harness sync");
    repo.commit();
    repo.add("command", "review", "Mine.\n", "--personal");
    repo.ok("harness sync --personal");
    assert!(FILES.iter().all(|path| repo.has(path)));
    assert_eq!(repo.git("status --porcelain"), "");
}
