//! The lint checks that are for skills alone.

use std::collections::BTreeSet;

use super::is_main;
use crate::advice::{
    Check, FileWarnings, MarkdownPage, Subject, broken_links, check_frontmatter, is_markdown,
};
use crate::formats::frontmatter::Document;
use crate::harness::Harnesses;
use crate::limits;
use crate::model::Name;

/// Words which suggest that a description says when to use the skill.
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

pub(super) fn check_file(subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
    check_paths(source, subject.harnesses, warnings);
    if is_main(warnings.file.as_str()) {
        check_fields(subject, source, warnings);
    }
    if is_markdown(warnings.file) {
        broken_links(&MarkdownPage::read(source), subject.files, warnings);
    }
}

fn check_fields(subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
    let Some(document) = check_frontmatter(source, warnings) else {
        return;
    };
    let line = |key| {
        document
            .line_of(key)
            .or(document.line_of("metadata"))
            .unwrap_or(1)
    };
    check_specification(&document, subject.folder, warnings);
    if document
        .text("description")
        .is_some_and(|description| !says_when(description))
        && !super::files::asks_to_be_unlisted(&document)
    {
        let message =
            "the description never says when to use the skill, and it is all that the model sees";
        warnings.warn(
            Check::WhenToUse,
            line("description"),
            message,
            "add a sentence that starts with \"Use when\"",
        );
    }
    if document
        .extension("tier")
        .is_some_and(|tier| tier != "concept" && tier != "subject")
    {
        warnings.warn(
            Check::Tier,
            line("tier"),
            "`tier` is neither `concept` nor `subject`",
            "use one of the two, or leave it out",
        );
    }
    if document.extension("agents").is_some() {
        warnings.warn(
            Check::AgentsKey,
            line("agents"),
            "a skill does not name its agents",
            "remove `agents`, and list the skill in each agent's `skills`",
        );
    }
}

/// Checks the frontmatter against the Agent Skills specification.
fn check_specification(document: &Document, folder: Option<&str>, warnings: &mut FileWarnings<'_>) {
    let line = |key| document.line_of(key).unwrap_or(1);
    for repair in &document.repairs {
        let at = document
            .keys()
            .find(|key| repair.starts_with(&format!("`{key}`")))
            .map_or(1, line);
        warnings.warn(
            Check::Spec,
            at,
            format!("some harnesses would drop or misread this: {repair}"),
            "start the file with `---`, and put each value in double quotes",
        );
    }
    match document.text("name") {
        None => warnings.warn(
            Check::Spec,
            1,
            "`name` is missing",
            "add `name:` with the folder's name",
        ),
        Some(name)
            if Name::slug(name).is_none_or(|slug| slug != *name)
                || name.chars().count() as u64 > limits::SKILL_NAME_CHARS.max =>
        {
            warnings.warn(
                Check::Spec,
                line("name"),
                "`name` is not up to 64 lower-case letters, digits and single hyphens",
                "rename the skill",
            );
        }
        Some(name) if folder.is_some_and(|folder| folder != name) => {
            warnings.warn(
                Check::Spec,
                line("name"),
                format!("`name` is `{name}`, which is not the folder's name"),
                "make the two the same",
            );
        }
        Some(_) => {}
    }
    if document.text("description").is_none() {
        warnings.warn(
            Check::Spec,
            line("description"),
            "`description` is missing",
            "say what the skill does and when to use it",
        );
    }
    for (key, max_chars) in [
        ("description", limits::ADVISED_DESCRIPTION_CHARS),
        ("compatibility", 500),
    ] {
        if document
            .text(key)
            .is_some_and(|text| text.chars().count() > max_chars)
        {
            warnings.warn(
                Check::Spec,
                line(key),
                format!("`{key}` is longer than {max_chars} characters"),
                "move the detail into the body",
            );
        }
    }
    if document
        .get("metadata")
        .is_some_and(|metadata| !metadata.is_object())
    {
        warnings.warn(
            Check::Spec,
            line("metadata"),
            "`metadata` is not a map",
            "write it as indented `key: value` lines",
        );
    }
}

/// Whether a description says when to use the skill. Only English can be checked, so a description
/// with a non-ASCII word passes.
fn says_when(description: &str) -> bool {
    let lower = description.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let is_purpose = |pair: &[&str]| {
        matches!(
            pair,
            [
                "use" | "used" | "invoke" | "apply",
                "for" | "to" | "on" | "this" | "it" | "with" | "in"
            ]
        )
    };
    words
        .iter()
        .any(|word| OCCASIONS.contains(word) || !word.is_ascii())
        || words.windows(2).any(is_purpose)
}

/// Finds paths that name one harness's skills folder.
fn check_paths(source: &str, harnesses: &Harnesses, warnings: &mut FileWarnings<'_>) {
    let folders = harnesses
        .iter()
        .flat_map(|harness| harness.declaration().project_skills.read());
    let folders: BTreeSet<&str> = folders.filter_map(|folder| folder.in_project()).collect();
    for folder in folders {
        for (at, _) in source.match_indices(folder) {
            let rest = source[at..]
                .split(|c: char| c.is_whitespace() || "`'\")".contains(c))
                .next()
                .unwrap_or_default();
            // A skill that only speaks of such a folder names no file in it.
            let names_a_file = rest[folder.len()..].strip_prefix('/').is_some_and(|below| {
                below
                    .split_once('/')
                    .is_some_and(|(skill, file)| skill.parse::<Name>().is_ok() && !file.is_empty())
            });
            if names_a_file {
                let message = format!("{rest} exists only where the skill is written to {folder}");
                let line = crate::text::line_at(source, at);
                warnings.warn(
                    Check::HarnessPath,
                    line,
                    message,
                    "write the path relative to the skill's own folder",
                );
            }
        }
    }
}
