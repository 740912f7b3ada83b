//! The commands, flags and values that each binary's help lists.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell;

pub(super) fn breaks(released: &Path, current: &Path) -> Result<Vec<String>> {
    let mut promised = BTreeSet::new();
    let mut offered = BTreeSet::new();
    collect(released, &[], &mut promised)?;
    collect(current, &[], &mut offered)?;
    ensure!(
        promised.contains("flicker harness sync --check"),
        "the release's help was not understood"
    );
    println!("Checked {} commands, flags and values", promised.len());
    Ok(promised
        .difference(&offered)
        .map(|gone| format!("`{gone}` is gone"))
        .collect())
}

/// Adds a command, its flags and their values, and the same for each command below it.
fn collect(binary: &Path, words: &[&str], found: &mut BTreeSet<String>) -> Result<()> {
    let help = shell::read(Command::new(binary).args(words).arg("-h").env_clear())?;
    let command = [&["flicker"], words].concat().join(" ");
    let (mut section, mut flag) = ("", "");
    for line in help.lines() {
        let Some(first) = line.split_whitespace().next() else {
            continue;
        };
        if !line.starts_with(' ') {
            section = line;
            flag = "";
        } else if lists_commands(section, line) {
            collect(binary, &[words, &[first]].concat(), found)?;
        } else if section != "Examples:" {
            if first.starts_with('-') {
                flag = line
                    .split_whitespace()
                    .find(|word| word.starts_with("--"))
                    .unwrap_or(first);
                found.insert(format!("{command} {flag}"));
            }
            for label in ["[possible values: ", "[aliases: ", "[alias: ", "[env: "] {
                let listed = line
                    .split_once(label)
                    .and_then(|(_, rest)| rest.split_once(']'));
                for value in listed
                    .into_iter()
                    .flat_map(|(values, _)| values.split(", "))
                {
                    found.insert(format!("{command} {flag} {value}"));
                }
            }
        }
    }
    found.insert(command);
    Ok(())
}

/// Commands may be listed under any heading but these. A line that is indented further goes on from
/// the one before.
fn lists_commands(section: &str, line: &str) -> bool {
    let is_other = ["Arguments:", "Options:", "Global options:", "Examples:"].contains(&section);
    !is_other
        && !line.starts_with("   ")
        && !line.starts_with("  -")
        && !line.starts_with("  help ")
}
