//! The entries that the sync benchmark writes.

use std::path::Path;

use anyhow::Result;
use flicker_adapters::{Environment, LibraryChoice, write_new_files};
use flicker_domain::library::{Assign, Change, Publish};
use flicker_domain::model::{EntryKey, File, KindSet, Owner, Reach};
use serde_json::json;

/// The project that gets commands, hooks, permissions and scoped rules too.
pub(super) const ALL_KINDS: &str = "all-kinds";

/// Puts the same entries in a library and in a folder.
pub(super) async fn fill(home: &Path, source: &Path, skills: usize) -> Result<()> {
    let prose = |seed: usize, lines: usize| {
        (0..lines)
            .map(|line| {
                format!(
                    "Step {line} of task {seed}: build the service, run its tests and review the \
                     schema.\n"
                )
            })
            .collect::<String>()
    };
    let mut changes = vec![
        Change::AddProject("bench".parse()?),
        Change::AddProject(ALL_KINDS.parse()?),
    ];
    let mut add = |entry: String, folder: String, files: Vec<(String, String)>| -> Result<()> {
        let files = files.into_iter().map(|(path, text)| {
            Ok(File {
                executable: path.ends_with(".sh"),
                path: path.parse()?,
                bytes: text.into(),
            })
        });
        let (key, files): (EntryKey, Vec<_>) = (entry.parse()?, files.collect::<Result<_>>()?);
        write_new_files(&source.join(folder), &files)?;
        changes.extend([
            Change::Publish(Publish::new(key.clone(), files)),
            Change::Assign(Assign::new(&key, Reach::Project("bench".parse()?))),
            Change::Assign(Assign::new(&key, Reach::Project(ALL_KINDS.parse()?))),
        ]);
        Ok(())
    };
    for n in 0..skills {
        let main = format!(
            "---\nname: skill-{n}\ndescription: Use when task {n} needs its steps followed in \
             order.\n---\n{}",
            prose(n, 25)
        );
        let files = [
            ("SKILL.md", main),
            ("references/guide.md", prose(n, 50)),
            ("scripts/run.sh", format!("#!/bin/sh\necho {n}\n")),
        ];
        add(
            format!("skill/skill-{n}"),
            format!("skills/skill-{n}"),
            files.map(|(path, text)| (path.to_owned(), text)).into(),
        )?;
        add(
            format!("rule/rule-{n}"),
            "instructions".into(),
            vec![(
                format!("rule-{n}.md"),
                format!("## Rule {n}\n\n{}", prose(n, 5)),
            )],
        )?;
    }
    for n in 0..skills / 10 {
        let spec = format!(
            r#"{{"mcpServers": {{"server-{n}": {{"command": "server", "args": ["{n}"], "env": {{"BENCH_KEY": "${{BENCH_KEY}}"}}}}}}}}"#
        );
        add(
            format!("mcp/server-{n}"),
            "mcps".into(),
            vec![(format!("server-{n}.json"), spec)],
        )?;
    }
    for n in 0..skills / 4 {
        let handler = json!({"command": format!("make check-{n}")});
        let hook = json!({"PostToolUse": [{"matcher": "Edit|Write", "hooks": [handler]}]});
        let rules = [
            format!("Bash(deploy-{n} --force *)"),
            format!("Read(secret-{n}.env)"),
            format!("Edit(/gen-{n}/**)"),
        ];
        for (kind, text) in [
            ("command", format!("Do $ARGUMENTS.\n{}", prose(n, 10))),
            ("hook", hook.to_string()),
            ("permission", json!({"deny": rules}).to_string()),
            (
                "rule",
                format!("---\npaths: [src/{n}/**]\n---\n{}", prose(n, 5)),
            ),
        ] {
            let key: EntryKey = format!("{kind}/more-{n}").parse()?;
            changes.extend([
                Change::Publish(Publish::text(key.clone(), text)),
                Change::Assign(Assign::new(&key, Reach::Project(ALL_KINDS.parse()?))),
            ]);
        }
    }
    let mut choice = LibraryChoice::default();
    choice.kinds = KindSet::all();
    let environment = Environment::new(
        source.to_owned(),
        [("HOME".into(), home.display().to_string())],
    );
    let library = environment.connect(&flicker::harnesses(), &choice).await?;
    library.apply(Owner::Org, changes).await?;
    library.close().await;
    Ok(())
}
