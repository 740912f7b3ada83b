use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use flicker_domain::model::Name;
use serde_json::{Value, json};

use super::workload::{ALL_KINDS, fill};
use super::{peak_memory, percentile};
use crate::shell;

const RUNS: usize = 9;
/// A check that reads every file, as the first one in a clone does.
const UNCACHED: &str = "first";

/// A program, and the settings that it is timed with.
struct Tool<'a> {
    label: &'static str,
    program: &'a Path,
    file: &'static str,
    settings: String,
    sync: &'static str,
    check: &'static str,
}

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
    let ids: Vec<_> = flicker::harnesses()
        .ids()
        .iter()
        .map(Name::to_string)
        .collect();
    let own = |label, settings: &str| Tool {
        label,
        program: flicker,
        file: "flicker.toml",
        settings: settings.to_owned(),
        sync: "harness sync",
        check: "--check",
    };
    let mut tools = vec![
        own("flicker", "project = \"bench\"\n"),
        own("locked", "project = \"bench\"\nfollow = \"lock\"\n"),
        own(
            "eight",
            &format!("project = \"bench\"\nharnesses = {ids:?}\n"),
        ),
        own(ALL_KINDS, &format!("project = \"{ALL_KINDS}\"\n")),
    ];
    tools.extend(kasetto.map(|program| Tool {
        label: "kasetto",
        program,
        file: "kasetto.yaml",
        settings: format!("scope: project\nagent: [claude-code, codex, pi, opencode]\n{sources}"),
        sync: "sync",
        check: "--locked --dry-run",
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
    for (round, tool) in (0..RUNS).flat_map(|round| tools.iter().map(move |tool| (round, tool))) {
        let Tool {
            label,
            program,
            sync,
            check,
            ..
        } = tool;
        let project = new_project(format!("{label}-{round}"), tool.file, &tool.settings)?;
        fs::create_dir(project.join(".git/copy"))?;
        let phases = [
            ("cold", *program, sync.to_string()),
            ("no-op", program, sync.to_string()),
            ("check", program, format!("{sync} {check}")),
            (UNCACHED, program, format!("{sync} {check}")),
            (
                "cp -r",
                Path::new("cp"),
                "-r .claude .agents .codex AGENTS.md .git/copy".into(),
            ),
        ];
        for (phase, program, words) in phases {
            let mut command = command(program, &words, &project);
            if phase == UNCACHED {
                command.env("FLICKER_NO_STAT_CACHE", "1");
            }
            let started = Instant::now();
            shell::read(&mut command)?;
            times
                .entry((*label, phase))
                .or_default()
                .push(started.elapsed());
        }
    }
    println!(
        "{skills} skills, {skills} rules, {} servers; medians of {RUNS}",
        skills / 10
    );
    for ((tool, phase), times) in times.iter_mut() {
        println!("  {tool:9} {phase:6} {:8.1} ms", percentile(times, 50));
    }

    let project = new_project("memory".into(), tools[0].file, &tools[0].settings)?;
    let peak = peak_memory(&mut command(flicker, "harness sync", &project))?;
    println!("  flicker   cold, most resident: {peak}");
    time_permission_check(&scratch.path().join(format!("{ALL_KINDS}-0")), skills / 4)
}

/// Times the generated check on a call that it allows, so that it goes through every rule.
fn time_permission_check(project: &Path, permissions: usize) -> Result<()> {
    let settings = fs::read_to_string(project.join(".claude/settings.json"))?;
    let settings: Value = settings.parse()?;
    let guard = &settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
    let command = "git status --short && cargo test --workspace 2>&1 | tail -n 20 >log.txt";
    let call = json!({"cwd": project, "tool_name": "Bash", "tool_input": {"command": command}});
    fs::write(project.join("call.json"), call.to_string())?;
    let mut times = Vec::new();
    for _ in 0..99 {
        let mut shell = Command::new("/bin/sh");
        shell.args([
            "-c",
            guard.as_str().context("there is no permission check")?,
        ]);
        shell
            .current_dir(project)
            .stdin(fs::File::open(project.join("call.json"))?);
        let started = Instant::now();
        shell::read(&mut shell)?;
        times.push(started.elapsed());
    }
    let (rules, median) = (permissions * 3, percentile(&mut times, 50));
    println!("  a permission check of {rules} rules: {median:.1} ms");
    Ok(())
}
