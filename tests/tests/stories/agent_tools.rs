//! A subagent's limits on its tools, in the harnesses that have their own names for those.

use flicker_tests::Sandbox;

use crate::added_harnesses::project_for;

fn agent_with(fields: &str) -> String {
    format!("---\ndescription: Helps.\n{fields}\n---\nHelp with all of it.\n")
}

#[test]
fn a_list_of_tools_for_one_harness_undoes_no_limit() {
    for (harness, shell, read, extension) in [
        ("copilot", "execute", "read", "agent.md"),
        ("gemini", "run_shell_command", "read_file", "md"),
        ("qwen", "run_shell_command", "read_file", "md"),
    ] {
        let repo = project_for(harness);
        let add = |name: &str, limit: &str, own: &str| {
            let fields = format!("{limit}\nharness:\n  {harness}:\n    tools: [{own}]");
            repo.add("agent", name, &agent_with(&fields), "");
        };
        let wider = "its own `tools` allows more";
        let refused = [
            (
                "planner",
                "permissionMode: plan",
                shell,
                "it cannot express the agent's `permissionMode`",
            ),
            (
                "denied",
                "disallowedTools: Bash",
                shell,
                "it cannot express `disallowedTools`",
            ),
            ("wider", "tools: Read", shell, wider),
            ("starred", "tools: Read", "'*'", wider),
            ("empty", "tools: Read", "", wider),
        ];
        for (name, limit, own, _) in refused {
            add(name, limit, own);
        }
        add(
            "narrower",
            "tools: Read, Bash",
            &format!("{read}, own_tool"),
        );
        let mut said = repo.ok("harness sync");
        for (name, _, _, reason) in refused {
            said = said.says(&format!(
                "agent/{name} is unprojected for {harness}: {reason}"
            ));
        }
        let folder = harness.replace("copilot", "github");
        let written = repo.read(&format!(".{folder}/agents/narrower.{extension}"));
        assert!(
            written.contains("own_tool") && !written.contains(shell),
            "{written}"
        );
    }
}

#[test]
fn an_import_leaves_a_subagent_that_would_lose_its_disallowed_tools() {
    let repo = Sandbox::project();
    let agent = agent_with(
        "name: helper\ntools: [read_file, run_shell_command, web_search]\n\
         disallowedTools: [run_shell_command]",
    );
    repo.write(".qwen/agents/helper.md", &agent);
    repo.ok("harness import --all")
        .says("`disallowedTools` beside its own `tools`");
    assert_eq!(repo.read(".qwen/agents/helper.md"), agent);
}

#[test]
fn an_import_takes_a_star_for_every_tool() {
    let repo = project_for("gemini");
    let agent = agent_with("name: helper\ntools: ['*']");
    repo.write(".gemini/agents/helper.md", agent);
    repo.ok("harness import --all")
        .says("Imported 1 entry")
        .omits("unprojected");
    assert!(repo.read(".gemini/agents/helper.md").contains('*'));
}

#[test]
fn copilot_gets_edit_only_for_a_subagent_that_may_both_edit_and_write() {
    let repo = project_for("copilot");
    for (name, fields) in [
        ("editor", "tools: Read, Edit"),
        ("writer", "tools: Edit, Write\ndisallowedTools: Edit"),
        ("both", "tools: Edit, Write"),
    ] {
        repo.add("agent", name, &agent_with(fields), "");
    }
    repo.ok("harness sync")
        .says("agent/editor is unprojected for copilot: it grants `Edit` only together")
        .says("agent/writer is unprojected for copilot: it grants `Write` only together");
    let written = repo.read(".github/agents/both.agent.md");
    assert_eq!(written.matches("edit").count(), 1, "{written}");

    let agent = agent_with("tools: [read, edit]");
    repo.write(".github/agents/found.agent.md", agent);
    repo.ok("harness import --all");
    repo.ok("harness show found").says("Read, Edit, Write");
}
