//! When Claude Code reads AGENTS.md, and when it silently does not.

use flicker_domain::harness::{Obstacle, Output, RepoFacts, Situation};
use flicker_domain::model::RelPath;
use flicker_domain::{document, text};

use crate::declaration::{CLAUDE_FILES, DOCUMENT_COPY, IGNORED_DOCUMENT_COPY};

/// What one CLAUDE file does to AGENTS.md.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Hides,
    Imports,
    /// It is a link to AGENTS.md, or says the same.
    Repeats,
}

pub(crate) fn reveal(document: &str, facts: &RepoFacts) -> Vec<Output> {
    let effects = effects(facts, document);
    if effects.is_empty() || effects.iter().any(|(_, effect)| *effect != Effect::Hides) {
        return Vec::new();
    }
    let ignored = effects.iter().all(|(path, _)| facts.file(path).is_some_and(|file| file.ignored));
    vec![Output::file(if ignored { IGNORED_DOCUMENT_COPY } else { DOCUMENT_COPY }, document)]
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<Obstacle> {
    let Some(document) = situation.facts.file("AGENTS.md").and_then(|file| file.text.as_deref()) else {
        return Vec::new();
    };
    let effects = effects(situation.facts, document);
    let with = |wanted| effects.iter().find(|(_, effect)| *effect == wanted).map(|(path, _)| (*path).to_owned());
    if with(Effect::Repeats).is_some() || situation.wrote(&[DOCUMENT_COPY, IGNORED_DOCUMENT_COPY]) {
        return Vec::new();
    }
    if let Some(path) = with(Effect::Imports) {
        let problem =
            format!("{path} imports AGENTS.md, and the import is lost when Claude Code starts in a subfolder");
        return vec![Obstacle::new(
            problem,
            format!("make {path} a link to AGENTS.md, or delete it if it holds nothing else"),
        )];
    }
    // `~/.claude/CLAUDE.md` is the user's own file, which hides nothing.
    let user_file = format!("{}/.claude/CLAUDE.md", situation.facts.homes.home);
    let mut above = situation
        .ancestors()
        .skip(1)
        .flat_map(|folder| CLAUDE_FILES.iter().map(move |name| format!("{folder}/{name}")));
    let hiding = with(Effect::Hides).or_else(|| {
        above.find(|path| *path != user_file && (situation.read)(path).is_some_and(|text| !is_blank(&text)))
    });
    let obstacle = |path| {
        Obstacle::new(
            format!("{path} hides AGENTS.md from Claude Code"),
            "delete it, or put `@AGENTS.md` in a CLAUDE.md here",
        )
    };
    hiding.map(obstacle).into_iter().collect()
}

fn effects(facts: &RepoFacts, document: &str) -> Vec<(&'static str, Effect)> {
    let plain =
        |text: &str| text::with_lf(document::without_markers(text).trim_start_matches(text::BOM).trim()).into_owned();
    let effect = |path: &&'static str| {
        if facts.real(&RelPath::fixed(path)) == facts.real(&document::path()) {
            return Some((*path, Effect::Repeats));
        }
        match facts.file(path)?.text.as_deref() {
            Some(text) if is_blank(text) => None,
            Some(text) if imports(text, path) => Some((*path, Effect::Imports)),
            Some(text) if plain(text) == plain(document) => Some((*path, Effect::Repeats)),
            _ => Some((*path, Effect::Hides)),
        }
    };
    CLAUDE_FILES.iter().filter_map(effect).collect()
}

fn is_blank(text: &str) -> bool {
    without_comments(text).trim().is_empty()
}

/// An import is relative to its file, and means nothing inside code or a comment.
fn imports(text: &str, path: &str) -> bool {
    let spellings: &[&str] = if path.contains('/') { &["@../AGENTS.md"] } else { &["@AGENTS.md", "@./AGENTS.md"] };
    without_comments(&document::without_code(text)).split_whitespace().any(|word| spellings.contains(&word))
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after))).collect()
}
