//! Installing a harness's plugin as a pack.

use flicker_tests::Sandbox;
use serde_json::json;

use crate::generated_hooks::{CODEX, commands, fire, project};
use crate::hooks::hook;
use crate::skill;

const COMMAND: &str = ".pi/prompts/ship.md";

/// Writes a Claude Code plugin with one part of each kind.
fn write_plugin(folder: &Sandbox, name: &str) {
    let manifest = json!({"name": name, "description": "Ships things", "lspServers": {"go": {}}});
    let server = json!({"command": "${CLAUDE_PLUGIN_ROOT}/bin/tool.sh", "args": ["serve"]});
    for (path, text) in [
        (".claude-plugin/plugin.json", manifest.to_string().as_str()),
        (
            "commands/ship.md",
            "Ship $ARGUMENTS. See ${CLAUDE_PLUGIN_ROOT}/bin/tool.sh\n",
        ),
        (
            "skills/release/SKILL.md",
            "---\nname: release\ndescription: Use when releasing.\n---\nSteps.\n",
        ),
        (
            "agents/checker.md",
            "---\nname: checker\ndescription: Checks.\n---\nCheck.\n",
        ),
        (
            "hooks/hooks.json",
            &hook(
                "SessionStart",
                "",
                "${CLAUDE_PLUGIN_ROOT}/bin/tool.sh start",
            ),
        ),
        (
            ".mcp.json",
            &json!({"mcpServers": {"shipper": server}}).to_string(),
        ),
        (
            "bin/tool.sh",
            "#!/bin/sh\necho >\"$HOME/ran\"\n. \"$CLAUDE_PLUGIN_ROOT/lib.sh\"\n",
        ),
        ("lib.sh", "echo \"tool $1\"\n"),
    ] {
        folder.write(path, text);
    }
    folder.set_mode("bin/tool.sh", 0o755);
}

fn git_source(repo: &Sandbox, path: &str) -> Sandbox {
    let source = repo.at(path);
    source.git("init -q -b main");
    source
}

#[test]
fn a_plugin_becomes_a_pack_whose_root_works_from_any_folder() {
    let repo = project();
    write_plugin(&repo.at("../plugin"), "shipping");
    repo.ok("harness install plugin ../plugin")
        .says("not carried")
        .says("hook/shipping runs");
    assert!(!repo.home.join("ran").exists());
    repo.ok("harness sync --check");
    let listed = repo.ok("harness list --library --pack shipping").out();
    for name in ["ship", "release", "checker", "shipper", "hook"] {
        assert!(listed.contains(name), "{listed}");
    }
    assert!(
        repo.read(COMMAND)
            .contains("See .flicker-agent/plugins/shipping/bin/tool.sh")
    );

    repo.remove("../plugin");
    let folder = repo.at("src/deep").with_real_path();
    fire(&folder, &commands(&repo, CODEX, "SessionStart")[0], "{}")
        .exits(0)
        .says("tool start");
    let servers = repo.read_json(".mcp.json");
    let server = &servers["mcpServers"]["shipper"];
    let arguments = server["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap());
    let mut start = folder.program(server["command"].as_str().unwrap(), "");
    flicker_tests::Run::of(start.args(arguments))
        .exits(0)
        .says("tool serve");
}

#[test]
fn a_marketplace_may_point_at_another_repository_which_updates_follow() {
    let repo = project();
    let (market, plugin) = (
        git_source(&repo, "../market"),
        git_source(&repo, "../plugin"),
    );
    write_plugin(&plugin, "shipping");
    plugin.commit();
    let url = format!("file://{}", plugin.root.display());
    let listing = json!({"name": "market", "plugins": [
        {"name": "shipping", "source": {"source": "url", "url": url}},
        {"name": "notes", "source": "./notes"},
    ]});
    market.write(".claude-plugin/marketplace.json", listing.to_string());
    market.write("notes/commands/note.md", "Note.\n");
    market.commit();

    let install = format!(
        "harness install plugin git+file://{}",
        market.root.display()
    );
    let run = repo.run(&install);
    assert!(
        run.code != Some(0) && run.err.contains("notes") && run.err.contains("--plugin"),
        "{run:?}"
    );
    repo.ok(&format!("{install} --plugin shipping"));
    assert!(repo.has(COMMAND) && !repo.has(".pi/prompts/note.md"));
    repo.ok("harness outdated").omits("plugin/shipping");

    plugin.edit("commands/ship.md", "Ship", "Send");
    plugin.write("commands/undo.md", "Undo.\n");
    plugin.remove("agents");
    plugin.commit();
    repo.ok("harness outdated").says("shipping");
    repo.ok("harness update plugin/shipping");
    repo.ok("harness sync");
    assert!(repo.read(COMMAND).contains("Send") && repo.has(".pi/prompts/undo.md"));
    assert!(!repo.has(".claude/agents/checker.md"));
}

#[test]
fn codex_plugins_and_pi_packages_are_read_too() {
    let repo = project();
    repo.write(
        "../one/.codex-plugin/plugin.json",
        r#"{"name": "one", "skills": "./skills/"}"#,
    );
    repo.write("../one/skills/first/SKILL.md", skill("first", "Steps."));
    let package = json!({
        "name": "@team/two",
        "scripts": {"postinstall": "echo >$HOME/ran"},
        "pi": {"skills": ["./abilities"], "prompts": ["./prompts"], "extensions": ["./index.ts"]},
    });
    repo.write("../two/package.json", package.to_string());
    repo.write(
        "../two/abilities/second/SKILL.md",
        skill("second", "Steps."),
    );
    repo.write("../two/prompts/ship.md", "Ship.\n");
    repo.write("../two/index.ts", "");
    repo.ok("harness install plugin ../one");
    repo.ok("harness install plugin ../two")
        .says("not carried")
        .says("extensions");
    for path in [
        ".claude/skills/first",
        ".claude/skills/second",
        ".claude/commands/ship.md",
    ] {
        assert!(repo.has(path), "{path}");
    }
    assert!(!repo.home.join("ran").exists());
}

#[test]
fn a_plugin_never_replaces_an_entry_of_the_library() {
    let repo = project();
    repo.add("command", "ship", "Ours.\n", "");
    write_plugin(&repo.at("../plugin"), "shipping");
    repo.run("harness install plugin ../plugin --pack other")
        .exits(2)
        .says("--name");
    repo.ok("harness install plugin ../plugin")
        .says("command/shipping-ship");
    assert!(repo.read(COMMAND).contains("Ours.") && repo.has(".pi/prompts/shipping-ship.md"));
}

#[test]
fn a_plugin_can_be_personal_or_the_repositorys_own() {
    for flags in ["--personal", "--in-repo"] {
        let repo = project();
        repo.ok("harness sync");
        repo.commit();
        write_plugin(&repo.at("../plugin"), "shipping");
        repo.ok(&format!("harness install plugin ../plugin {flags}"));
        assert!(
            repo.has(COMMAND) && repo.has(".flicker-agent/plugins/shipping/lib.sh"),
            "{flags}"
        );
        assert_eq!(
            repo.git("status --porcelain").is_empty(),
            flags == "--personal"
        );
        repo.ok("harness sync --check");
    }
}

#[test]
fn a_plugins_parts_name_each_other_as_the_pack_has_them() {
    let repo = project();
    let plugin = repo.at("../plugin");
    write_plugin(&plugin, "shipping");
    plugin.write(
        "hooks/hooks.json",
        hook("PreToolUse", "mcp__plugin_shipping_shipper__.*", "exit 2"),
    );
    plugin.write("commands/ship.md", "Then suggest /shipping:release.\n");
    repo.ok("harness install plugin ../plugin");
    assert!(repo.read(CODEX).contains("\"mcp__shipper__.*\""));
    assert!(repo.read(COMMAND).contains("suggest /release."));
    repo.ok("harness unassign plugin/shipping")
        .says("unassign --pack shipping");
}

#[test]
fn a_plugins_lfs_pointers_are_never_published() {
    let repo = project();
    let plugin = repo.at("../plugin");
    write_plugin(&plugin, "shipping");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    plugin.write("skills/release/model.bin", pointer);
    repo.fails("harness install plugin ../plugin")
        .says("Git LFS pointer");
    repo.ok("harness list --library").omits("release");
}

#[test]
fn a_plugins_server_keeps_the_names_of_its_tools_and_no_part_is_dropped_unsaid() {
    let repo = project();
    repo.skill("release", "Use for our own releases.", "");
    let plugin = repo.at("../plugin");
    write_plugin(&plugin, "shipping");
    plugin.write(".mcp.json", r#"{"My Server": {"command": "serve"}}"#);
    plugin.write(
        "commands/ship.md",
        "Call mcp__plugin_shipping_My_Server__go.\n",
    );
    plugin.write(
        "skills/twin/SKILL.md",
        "---\nname: release\ndescription: Use for others.\n---\nMore.\n",
    );
    repo.ok("harness install plugin ../plugin")
        .says("the plugin has another skill/release");
    assert!(repo.read(COMMAND).contains("Call mcp__My_Server__go."));
}
