//! The frontmatter of a skill or a subagent.

use super::{Check, Sheet, Subject};
use crate::content::frontmatter::{self, Document};
use crate::limits;
use crate::model::{Kind, Name};
use crate::requires::Requirement;

const OCCASIONS: &[&str] = &[
    "when",
    "whenever",
    "if",
    "before",
    "after",
    "during",
    "while",
    "trigger",
    "triggers",
    "triggered",
    "asked",
    "asks",
    "proactively",
];

pub(super) fn check(subject: &Subject<'_>, source: &str, sheet: &mut Sheet<'_>) {
    let document = match Document::parse(source) {
        Ok(document) => document,
        Err(error) => return sheet.warn(Check::Spec, 1, error.message, error.hints.concat()),
    };
    let line = |key| document.line_of(key).or(document.line_of("metadata")).unwrap_or(1);
    for part in document.extension("requires").map(frontmatter::list).unwrap_or_default() {
        if Requirement::parse(&part) == Requirement::Unknown {
            let fix = "write bin:, cli:, env:, file:, dep:, plug: or mcp: with a name, or cluster, external:github or external:web";
            sheet.warn(
                Check::Requires,
                line("requires"),
                format!("`{part}` is not a requirement that can be checked"),
                fix,
            );
        }
    }
    if subject.kind != Kind::Skill {
        return;
    }
    specification(&document, subject.folder, sheet);
    if document.text("description").is_some_and(|description| !says_when(description))
        && document.get("disable-model-invocation") != Some(&true.into())
    {
        let message = "the description never says when to use the skill, and it is all that the model sees";
        sheet.warn(Check::WhenToUse, line("description"), message, "add a sentence that starts with \"Use when\"");
    }
    if document.extension("tier").is_some_and(|tier| tier != "concept" && tier != "subject") {
        sheet.warn(
            Check::Tier,
            line("tier"),
            "`tier` is neither `concept` nor `subject`",
            "use one of the two, or leave it out",
        );
    }
    if document.extension("agents").is_some() {
        sheet.warn(
            Check::AgentsKey,
            line("agents"),
            "a skill does not name its agents",
            "remove `agents`, and list the skill in each agent's `skills`",
        );
    }
}

fn specification(document: &Document, folder: Option<&str>, sheet: &mut Sheet<'_>) {
    let line = |key| document.line_of(key).unwrap_or(1);
    for repair in &document.repairs {
        let at = document.keys().find(|key| repair.starts_with(&format!("`{key}`"))).map_or(1, line);
        sheet.warn(
            Check::Spec,
            at,
            format!("some harnesses would drop or misread this: {repair}"),
            "start the file with `---`, and put each value in double quotes",
        );
    }
    match document.text("name") {
        None => sheet.warn(Check::Spec, 1, "`name` is missing", "add `name:` with the folder's name"),
        Some(name)
            if Name::slug(name).is_none_or(|slug| slug != *name)
                || name.chars().count() as u64 > limits::SKILL_NAME_CHARS.max =>
        {
            sheet.warn(
                Check::Spec,
                line("name"),
                "`name` is not up to 64 lower-case letters, digits and single hyphens",
                "rename the skill",
            );
        }
        Some(name) if folder.is_some_and(|folder| folder != name) => {
            sheet.warn(
                Check::Spec,
                line("name"),
                format!("`name` is `{name}`, which is not the folder's name"),
                "make the two the same",
            );
        }
        Some(_) => {}
    }
    if document.text("description").is_none() {
        sheet.warn(
            Check::Spec,
            line("description"),
            "`description` is missing",
            "say what the skill does and when to use it",
        );
    }
    for (key, most) in [("description", limits::ADVISED_DESCRIPTION_CHARS), ("compatibility", 500)] {
        if document.text(key).is_some_and(|text| text.chars().count() > most) {
            sheet.warn(
                Check::Spec,
                line(key),
                format!("`{key}` is longer than {most} characters"),
                "move the detail into the body",
            );
        }
    }
    if document.get("metadata").is_some_and(|metadata| !metadata.is_object()) {
        sheet.warn(Check::Spec, line("metadata"), "`metadata` is not a map", "write it as indented `key: value` lines");
    }
}

/// Only English is judged.
fn says_when(description: &str) -> bool {
    let lower = description.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_purpose = |pair: &[&str]| {
        matches!(pair, ["use" | "used" | "invoke" | "apply", "for" | "to" | "on" | "this" | "it" | "with" | "in"])
    };
    words.iter().any(|word| OCCASIONS.contains(word) || !word.is_ascii()) || words.windows(2).any(is_purpose)
}
