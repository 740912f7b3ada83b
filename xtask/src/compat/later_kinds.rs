//! The released client, with a library that holds kinds of entry which it does not know.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::broken;
use super::machine::Machine;
use crate::shell;

const HOOK: &str = r#"{"hooks": {"Stop": [{"hooks": [{"command": "echo later-hook"}]}]}}"#;

pub(super) fn breaks(released: &Path, current: &Path) -> Result<Vec<String>> {
    let machine = Machine::new()?;
    let run = |program, line: &str| shell::read(&mut machine.command(program, line));
    let add = |program, kind: &str, name: &str, text: &str| {
        fs::write(machine.folder.join("entry"), text)?;
        run(program, &format!("harness {kind} add {name} ../entry"))
    };
    let files_with = |word: &str| {
        let line = format!("grep --untracked --files-with-matches {word}");
        run(Path::new("git"), &line).unwrap_or_default()
    };

    let _server = machine.join(released, current)?;
    add(
        released,
        "rule",
        "hooks.json",
        &HOOK.replace("later-hook", "only-text"),
    )?;
    add(current, "hook", "check", HOOK)?;
    add(current, "command", "ship", "later-command !`date`\n")?;
    add(
        current,
        "permission",
        "safe",
        r#"{"deny": ["Bash(later-permission *)"]}"#,
    )?;
    add(
        current,
        "rule",
        "api",
        "---\npaths: [api/**]\n---\nscoped-rule\n",
    )?;

    let mut promises = Vec::new();
    run(released, "harness sync")?;
    let listed = run(released, "harness list --library")?;
    promises.push((
        !files_with("only-text").is_empty() && !files_with("scoped-rule").is_empty(),
        "the released client syncs the kinds that it knows",
    ));
    promises.push((
        files_with("later-").is_empty()
            && !["check", "ship", "safe"]
                .iter()
                .any(|name| listed.contains(name)),
        "the released client sees no later kind",
    ));
    run(current, "harness sync")?;
    promises.push((
        files_with("later-hook").contains("settings.json")
            && !files_with("only-text").contains("settings.json"),
        "only what was published as a hook runs",
    ));
    let refusal = machine.command(released, "harness sync").output()?;
    promises.push((
        !refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("upgrade"),
        "the released client says to upgrade for a lock that names a later kind",
    ));
    Ok(broken(promises))
}
