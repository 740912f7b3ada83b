//! The released client, in a project that has a group and a live pack, and has been renamed.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::broken;
use super::machine::Machine;
use crate::shell;

pub(super) fn breaks(released: &Path, current: &Path) -> Result<Vec<String>> {
    let machine = Machine::new()?;
    let run = |program, line: &str| shell::read(&mut machine.command(program, line));
    let _server = machine.join(released, current)?;
    fs::remove_file(machine.folder.join("repo/AGENTS.md"))?;
    for line in [
        "project set shop --group web",
        "harness rule add style ../source/style.md --group web",
        "harness skill publish ../source/notes --pack kit",
        "harness assign --pack kit --live",
        "project rename shop store",
    ] {
        run(current, line)?;
    }
    run(released, "harness sync")?;

    let document = fs::read_to_string(machine.folder.join("repo/AGENTS.md"))?;
    let org_rules = document
        .split_once("## Organization rules")
        .unwrap_or_default()
        .1;
    let promises = [
        (
            org_rules.contains("Use tabs."),
            "the released client writes a group's rule among the org's",
        ),
        (
            machine.folder.join("repo/.claude/skills/notes").exists(),
            "the released client syncs a live pack",
        ),
        (
            run(current, "harness sync --check").is_ok(),
            "both clients write the same files for a group",
        ),
    ];
    Ok(broken(promises))
}
