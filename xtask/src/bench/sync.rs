use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;
use flicker_adapters::{Environment, LibraryChoice, write_new_files};
use flicker_domain::library::{Assign, Change, Publish};
use flicker_domain::model::{EntryKey, File, Owner, Reach};

use super::percentile;
use crate::shell;

const RUNS: usize = 9;

pub(super) async fn run(flicker: &Path, kasetto: Option<&Path>, skills: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let home = scratch.path().join("home");
    let source = scratch.path().join("source");
    fill(&home, &source, skills).await?;
    let sources: String = ["skills", "instructions", "mcps"]
        .map(|kind| {
            format!(
                "{kind}:\n  - source: {}\n    {kind}: \"*\"\n",
                source.display()
            )
        })
        .concat();
    let mut tools = vec![(
        flicker,
        "flicker.toml",
        "project = \"bench\"\n".to_owned(),
        "harness sync",
        "--check",
    )];
    tools.push((
        flicker,
        "flicker.toml",
        "project = \"bench\"\nfollow = \"lock\"\n".to_owned(),
        "harness sync",
        "--check",
    ));
    tools.extend(kasetto.map(|path| {
        (
            path,
            "kasetto.yaml",
            format!("scope: project\nagent: [claude-code, codex, pi, opencode]\n{sources}"),
            "sync",
            "--locked --dry-run",
        )
    }));
    let command = |program: &Path, words: &str, folder: &Path| {
        let mut command = Command::new(program);
        command
            .args(words.split(' '))
            .current_dir(folder)
            .env_clear()
            .env("HOME", &home);
        command.envs([
            ("PATH", "/usr/bin:/bin"),
            ("KASETTO_NO_UPDATE_CHECK", "1"),
            ("BENCH_KEY", "dummy"),
        ]);
        command
    };
    let new_project = |name: String, file: &str, settings: &str| -> Result<_> {
        let folder = scratch.path().join(name);
        shell::read(Command::new("git").args(["init", "-q"]).arg(&folder))?;
        Ok(fs::write(folder.join(file), settings).map(|()| folder)?)
    };

    let mut times: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (round, (program, file, settings, sync, check)) in
        (0..RUNS).flat_map(|round| tools.iter().map(move |tool| (round, tool)))
    {
        let tool = if settings.contains("follow") {
            "locked"
        } else {
            file.split('.').next().unwrap_or_default()
        };
        let project = new_project(format!("{tool}-{round}"), file, settings)?;
        fs::create_dir(project.join(".git/copy"))?;
        let phases = [
            ("cold", *program, sync.to_string()),
            ("no-op", program, sync.to_string()),
            ("check", program, format!("{sync} {check}")),
        ];
        for (phase, program, words) in phases.into_iter().chain([(
            "cp -r",
            Path::new("cp"),
            "-r .claude .agents .codex AGENTS.md .git/copy".into(),
        )]) {
            let started = Instant::now();
            shell::read(&mut command(program, &words, &project))?;
            times
                .entry((tool, phase))
                .or_default()
                .push(started.elapsed());
        }
    }
    println!(
        "{skills} skills, {skills} rules, {} servers; medians of {RUNS}",
        skills / 10
    );
    for ((tool, phase), times) in times.iter_mut() {
        println!("  {tool:8} {phase:6} {:8.1} ms", percentile(times, 50));
    }

    let mut sync = command(
        flicker,
        "harness sync",
        &new_project("memory".into(), tools[0].1, &tools[0].2)?,
    )
    .stdout(Stdio::null())
    .stderr(Stdio::null())
    .spawn()?;
    let mut peak = String::new();
    while sync.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", sync.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .map_or(peak, |size| size.trim().to_owned());
    }
    println!("  flicker  cold, most resident: {peak}");
    Ok(())
}

/// Puts the same entries in a library and in a folder.
async fn fill(home: &Path, source: &Path, skills: usize) -> Result<()> {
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
    let mut changes = vec![Change::AddProject("bench".parse()?)];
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
    let environment = Environment::new(
        source.to_owned(),
        [("HOME".into(), home.display().to_string())],
    );
    let library = environment
        .connect(&flicker::harnesses(), &LibraryChoice::default())
        .await?;
    library.apply(Owner::Org, changes).await?;
    library.close().await;
    Ok(())
}
