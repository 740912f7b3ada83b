use serde_json::json;

use crate::Sandbox;

/// Writes commands, hooks, permissions and scoped rules, as each harness's users do by hand.
pub fn write_hand_made_config(repo: &Sandbox) {
    let group = |matcher: &str, command: &str| {
        json!([{
            "matcher": matcher,
            "hooks": [{"type": "command", "command": command}],
        }])
    };
    let claude = json!({
        "permissions": {"allow": ["Bash"], "deny": ["Bash(touch denied *)", "Read(./.env)"]},
        "hooks": {
            "PostToolUse": group("Edit|Write", "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/after-edit.sh"),
            "SessionStart": group("", "echo CONTEXT-cc-X"),
        },
        "model": "opus",
    });
    let codex = json!({"hooks": {"SessionStart": group("startup", "echo CONTEXT-codex-X")}});
    let opencode = json!({"permission": {"bash": {"*": "allow", "touch denied *": "deny"}}});
    let command = "---\ndescription: Review a file\n---\nCOMMAND-X $ARGUMENTS\n";
    for (path, text) in [
        ("AGENTS.md", "# Shop\n\nROOT-X\n"),
        ("web/AGENTS.md", "NESTED-X\n"),
        ("web/page.txt", "A page.\n"),
        ("api/route.txt", "A route.\n"),
        (".claude/settings.json", &format!("{claude:#}\n")),
        (
            ".claude/hooks/after-edit.sh",
            "#!/bin/sh\necho EDITED-X >&2\nexit 2\n",
        ),
        (
            ".claude/rules/api.md",
            "---\npaths:\n  - \"api/**\"\n---\nSCOPED-X\n",
        ),
        (".claude/commands/review.md", command),
        (".codex/hooks.json", &format!("{codex:#}\n")),
        (
            ".codex/rules/team.rules",
            "prefix_rule(pattern = [\"touch\", \"denied\"], decision = \"forbidden\")\n",
        ),
        (".pi/prompts/review.md", command),
        (".opencode/commands/review.md", command),
        ("opencode.json", &format!("{opencode:#}\n")),
    ] {
        repo.write(path, text);
    }
    repo.set_mode(".claude/hooks/after-edit.sh", 0o755);
}
