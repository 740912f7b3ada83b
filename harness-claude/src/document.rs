//! When Claude Code reads AGENTS.md, and when it silently does not.

use flicker_domain::document;
use flicker_domain::harness::{Item, Obstacle, Output, Placement, RepoFacts, Situation};
use flicker_domain::model::RelPath;

use crate::declaration::{CLAUDE_FILES, DOCUMENT_COPY, IGNORED_DOCUMENT_COPY, RULES, SCOPED_RULES};

/// How far Claude Code follows imports.
const IMPORT_HOPS: usize = 4;

/// What one CLAUDE file does to AGENTS.md.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Hides,
    Imports,
    /// It is a link to AGENTS.md, or says all that it does.
    Repeats,
}

/// Returns a rule file with the parts of AGENTS.md that Claude Code would miss because a CLAUDE
/// file hides it. Returns nothing if Claude Code gets all of it anyway.
pub(crate) fn reveal(document: &str, facts: &RepoFacts) -> Vec<Output> {
    let effects = effects(facts, document);
    if effects.is_empty() || effects.iter().any(|(_, effect)| *effect != Effect::Hides) {
        return Vec::new();
    }
    let mut rest = document.to_owned();
    for text in effects.iter().filter_map(|(path, _)| facts.text(path)) {
        // A CLAUDE.md that was kept after its import still holds those rules.
        let Some(missing) = document::without_sections_of(&rest, text) else {
            return Vec::new();
        };
        rest = missing;
    }
    let ignored = effects
        .iter()
        .all(|(path, _)| facts.file(path).is_some_and(|file| file.ignored));
    vec![rule_file(
        if ignored {
            IGNORED_DOCUMENT_COPY
        } else {
            DOCUMENT_COPY
        },
        &rest,
        facts,
    )]
}

/// Builds a rule file, with its imports rewritten. Rules are written relative to the project's
/// root, but Claude Code resolves an import relative to the file that holds it.
pub(crate) fn rule_file(path: &'static str, text: &str, facts: &RepoFacts) -> Output {
    let location = facts.real(&RelPath::fixed(path));
    Output::file(
        path,
        document::with_imports_from(text, &location, |file| facts.files.contains_key(file)),
    )
}

/// Builds a rule file that Claude Code loads once a matching file is read.
pub(crate) fn scoped_rule(item: &Item<'_>, facts: &RepoFacts) -> Placement {
    // Any CLAUDE file at the root keeps it from reading a nested AGENTS.md.
    if item.is_nested_document && CLAUDE_FILES.iter().all(|path| facts.file(path).is_none()) {
        return Ok(Vec::new());
    }
    let location = facts.real(&RelPath::fixed(RULES));
    let body =
        document::with_imports_from(item.text, &location, |file| facts.files.contains_key(file));
    SCOPED_RULES.file(item.name, item.with_paths_list(&body))
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<Obstacle> {
    let Some(document) = situation.facts.text("AGENTS.md") else {
        return Vec::new();
    };
    let effects = effects(situation.facts, document);
    let path_with = |wanted| {
        effects
            .iter()
            .find(|(_, effect)| *effect == wanted)
            .map(|(path, _)| (*path).to_owned())
    };
    if path_with(Effect::Repeats).is_some()
        || situation.wrote(&[DOCUMENT_COPY, IGNORED_DOCUMENT_COPY])
    {
        return Vec::new();
    }
    if let Some(path) = path_with(Effect::Imports) {
        let problem = format!(
            "{path} imports AGENTS.md, and the import is lost when Claude Code starts in a \
             subfolder"
        );
        return vec![Obstacle::new(
            problem,
            format!("make {path} a link to AGENTS.md, or delete it if it holds nothing else"),
        )];
    }
    // `~/.claude/CLAUDE.md` is the user's own file, which hides nothing.
    let user_file = format!("{}/.claude/CLAUDE.md", situation.facts.homes.home);
    let mut above = situation.ancestors().skip(1).flat_map(|folder| {
        CLAUDE_FILES
            .iter()
            .map(move |name| format!("{folder}/{name}"))
    });
    let hiding = path_with(Effect::Hides).or_else(|| {
        above.find(|path| {
            *path != user_file && (situation.read)(path).is_some_and(|text| !is_blank(&text))
        })
    });
    let obstacle = |path| {
        Obstacle::new(
            format!("{path} hides AGENTS.md from Claude Code"),
            "delete it, or put `@AGENTS.md` in a CLAUDE.md here",
        )
    };
    hiding.map(obstacle).into_iter().collect()
}

/// Returns the effect on AGENTS.md of each CLAUDE file that exists and is not blank.
fn effects(facts: &RepoFacts, document: &str) -> Vec<(&'static str, Effect)> {
    let effect = |path: &&'static str| {
        if facts.real(&RelPath::fixed(path)) == facts.real(&document::path()) {
            return Some((*path, Effect::Repeats));
        }
        match facts.file(path)?.text.as_deref() {
            Some(text) if is_blank(text) => None,
            Some(_) if imports_document(&RelPath::fixed(path), facts, IMPORT_HOPS) => {
                Some((*path, Effect::Imports))
            }
            Some(text) if document::without_sections_of(document, text).is_none() => {
                Some((*path, Effect::Repeats))
            }
            _ => Some((*path, Effect::Hides)),
        }
    };
    CLAUDE_FILES.iter().filter_map(effect).collect()
}

fn is_blank(text: &str) -> bool {
    without_comments(text).trim().is_empty()
}

/// Whether a file imports AGENTS.md under any of its names, by itself or through other files.
fn imports_document(file: &RelPath, facts: &RepoFacts, hops: usize) -> bool {
    let Some(text) = facts.text(file.as_str()) else {
        return false;
    };
    document::imports_of(text, &facts.real(file))
        .iter()
        .any(|imported| {
            facts.real(imported) == facts.real(&document::path())
                || (hops > 1 && imports_document(imported, facts, hops - 1))
        })
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next();
    first
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after)))
        .collect()
}
