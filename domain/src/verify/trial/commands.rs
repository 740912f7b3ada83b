//! Calling each command, and looking for its prompt and its arguments in the request.

use super::project::Project;
use super::{Context, TrialOutcome, Tried};
use crate::Result;
use crate::formats::command::Command;
use crate::formats::frontmatter::Document;
use crate::model::{AssignedVersion, EntryKind, Name, RelPath};

const ARGUMENT: &str = "flicker-trial-argument";
/// The keys of a command's file that name something which a trial's project lacks.
const OMITTED_KEYS: &[&str] = &["model", "agent", "subtask", "context", "hooks"];

pub(super) fn try_all(cx: &Context<'_>) -> Result<Vec<Tried>> {
    let entries = cx.entries(EntryKind::COMMAND);
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let project = Project::empty().with_config(cx)?;
    entries
        .iter()
        .map(|assigned| try_one(cx, project.clone(), assigned))
        .collect()
}

fn try_one(cx: &Context<'_>, mut project: Project, assigned: &AssignedVersion) -> Result<Tried> {
    let key = assigned.key();
    if cx
        .harness
        .trials()
        .is_some_and(|trials| !trials.takes_commands())
    {
        let reason = "it expands a command only in an interactive session";
        return Ok(Tried::new(key, &key.name, TrialOutcome::NotChecked, reason));
    }
    let command = Command::parse(cx.text_of(assigned)?)?;
    let files = files_of(cx, assigned);
    // A personal command that overrides a committed one is written last, under another name.
    let name = files.last().map_or(&key.name, |(_, name)| name);
    for (path, _) in &files {
        let Some(text) = project.text(path) else {
            continue;
        };
        let mut text = made_harmless(cx, text)
            .filter(|_| path.as_str().ends_with(".md"))
            .unwrap_or_else(|| text.to_owned());
        if !cx.sandbox.runs_hooks() {
            // Some harnesses have a shell line between braces. What follows it is plain text.
            text = text.replace("!{", "!{echo marker} {");
        }
        project.put(path.clone(), text, false);
    }

    let record = match cx.run_with_prompt(&project, &[], Some(name), ARGUMENT) {
        Ok(record) => record,
        Err(error) => return Ok(Tried::not_run(key, name, TrialOutcome::Missing, &error)),
    };
    let texts = record
        .requests
        .iter()
        .map(|request| cx.harness.read_request(request).text);
    let text: String = texts.collect();
    let prompt = command.with_shell_lines("");
    let pieces = prompt
        .split(['\n', '$', '!', '@', '`', '<', '>'])
        .map(|piece| {
            piece
                .trim_start_matches(|c: char| !c.is_whitespace())
                .trim()
        });
    let longest = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();

    let (outcome, detail) = if !text.contains(longest) {
        (
            TrialOutcome::Missing,
            "its prompt did not reach the model".to_owned(),
        )
    } else if !text.contains(ARGUMENT) && !command.takes_positions() {
        (
            TrialOutcome::Missing,
            "its arguments did not reach the model".to_owned(),
        )
    } else if command.shell_lines().is_empty() {
        (TrialOutcome::Arrived, String::new())
    } else {
        (TrialOutcome::Arrived, cx.marker_note())
    };
    Ok(Tried::new(key, name, outcome, detail))
}

/// The command's files for this harness, each with the name that it is called by.
fn files_of(cx: &Context<'_>, assigned: &AssignedVersion) -> Vec<(RelPath, Name)> {
    let homes = &cx.workspace.machine.homes;
    let written = cx
        .survey
        .recorded()
        .filter(|written| written.group.entry() == Some(assigned.key()));
    let places = written.map(|written| &written.destination.place);
    let named = places.filter_map(|place| {
        let name = cx
            .harness
            .routes()
            .iter()
            .find_map(|route| route.name_at(place, homes))?;
        Some((place.in_project()?.clone(), name.parse().ok()?))
    });
    named.collect()
}

/// Returns `None` for a file that is no command, and so runs nothing.
fn made_harmless(cx: &Context<'_>, text: &str) -> Option<String> {
    let command = Command::parse(text).ok()?;
    let mut text = text.to_owned();
    if !cx.sandbox.runs_hooks() && !command.shell_lines().is_empty() {
        let head = text
            .strip_suffix(command.document.body())
            .unwrap_or_default();
        text = format!("{head}{}", command.with_shell_lines("echo marker"));
    }
    if OMITTED_KEYS
        .iter()
        .any(|key| command.document.get(key).is_some())
    {
        let document = Document::parse(&text).ok()?;
        text = OMITTED_KEYS
            .iter()
            .fold(document, |document, key| document.without(key))
            .to_string();
    }
    Some(text)
}
