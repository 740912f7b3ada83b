//! Two forms that commands take in several harnesses: a skill, and a prompt with braces.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::json;

use crate::formats::command::{ARGUMENTS, Command};
use crate::formats::frontmatter::Document;
use crate::harness::{Inexpressible, Item};

/// The key of a skill's `metadata` that says what the skill stands for.
const KIND_KEY: &str = "flicker-kind";
/// A harness fills nothing into a skill, but sends the typed line with it.
const ARGUMENTS_IN_WORDS: &str = "(the text after the command's name in the request)";
const MAX_NAME_CHARS: usize = 64;
const BRACED_ARGUMENTS: &str = "{{args}}";

static BRACED_SHELL_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"!\{([^`{}]*)\}").expect("the pattern is valid"));

/// The SKILL.md of a skill that only a person calls.
pub fn command_as_skill(item: &Item<'_>) -> Result<String, Inexpressible> {
    let name = item.name.as_str();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.len() > MAX_NAME_CHARS || !name.chars().all(is_allowed) {
        return Err(format!(
            "it calls a command only by up to {MAX_NAME_CHARS} letters, digits, `-` and `_`"
        )
        .into());
    }
    if item.has_skill_of_name {
        return Err("it calls a command as a skill, and a skill has the same name".into());
    }
    let command = Command::parse(item.text)?;
    let body = command
        .document
        .body()
        .replace(ARGUMENTS, ARGUMENTS_IN_WORDS);
    let skill = Document::from_body(&body)
        .spaced()
        .with("name", name)
        .with("description", command.description)
        .with("disable-model-invocation", true)
        .with("metadata", json!({KIND_KEY: "command"}));
    Ok(skill.to_string())
}

/// The command that a skill stands for, if it does.
pub fn command_from_skill(text: &str) -> Option<String> {
    let skill = Document::parse(text).ok()?;
    if skill.get("metadata")?[KIND_KEY] != "command" {
        return None;
    }
    let body = skill.body().replace(ARGUMENTS_IN_WORDS, ARGUMENTS);
    Some(
        Document::from_body(&body)
            .with("description", skill.text("description")?)
            .to_string(),
    )
}

/// The description and the prompt, with `{{args}}` for the arguments and `!{…}` for a shell line.
pub fn command_with_braces(item: &Item<'_>) -> Result<(String, String), Inexpressible> {
    let command = Command::parse(item.text)?;
    let body = command.document.body();
    if let Some(start) = ["!{", "@{"].into_iter().find(|start| body.contains(start)) {
        return Err(
            format!("it would take `{start}` for a command to run or a file to attach").into(),
        );
    }
    if command
        .shell_lines()
        .iter()
        .any(|line| line.contains(['{', '}']))
    {
        return Err("it ends a shell line at a brace".into());
    }
    item.refuse_unchecked_shell_lines(&command)?;
    let prompt = command.map_shell_lines(|line| format!("!{{{line}}}"));
    let prompt = prompt
        .trim_start_matches(['\r', '\n'])
        .replace(ARGUMENTS, BRACED_ARGUMENTS);
    Ok((command.description, prompt))
}

/// Reads such a prompt back as a command's file.
pub fn command_from_braces(
    description: Option<&str>,
    prompt: &str,
) -> Result<String, Inexpressible> {
    if prompt.contains(ARGUMENTS) {
        return Err(format!("other harnesses would fill in its `{ARGUMENTS}`").into());
    }
    let prompt = prompt.replace(BRACED_ARGUMENTS, ARGUMENTS);
    if Command::parse(&format!("Text\n{prompt}"))?.runs_code() {
        return Err("other harnesses would run what it has between `!` and backticks".into());
    }
    let body = BRACED_SHELL_LINE.replace_all(&prompt, "!`$1`");
    if body.contains("!{") || body.contains("@{") {
        return Err(
            "it attaches a file, or has a shell line that the others cannot express".into(),
        );
    }
    let body = format!("{}\n", body.trim());
    Ok(match description {
        Some(description) => Document::from_body(&body)
            .spaced()
            .with("description", description)
            .to_string(),
        None => body,
    })
}
