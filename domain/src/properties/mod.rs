//! What each of our own parsers promises for any input. Each function panics where its promise is
//! broken. The tests call them on generated text, and `domain/fuzz` on whatever libFuzzer finds.

#[cfg(test)]
mod found;
#[cfg(test)]
mod generated;
#[cfg(test)]
mod precedence;

use crate::document::{Layout, Marker, Part, Revised, SplitDocument};
use crate::formats::frontmatter::Document;
use crate::formats::mcp::Spec;
use crate::formats::secrets;
use crate::kinds::skill;
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, File, Kind};
use crate::{document, kinds, text};

/// A projected SKILL.md needs no more repair, and has the description that the library lists.
pub fn frontmatter(source: &str) {
    let files = [File::main(Kind::Skill, source.to_owned())];
    let Ok(name) = skill::name_of(&files, "x") else {
        return;
    };
    let key = EntryKey {
        kind: Kind::Skill,
        name,
    };
    let Ok(prepared) = kinds::prepare(&key, &files) else {
        return;
    };
    let projected = Document::parse(
        prepared
            .blobs
            .main_text(Kind::Skill, &prepared.content)
            .unwrap(),
    )
    .unwrap();
    assert_eq!(projected.repairs, Vec::<String>::new());
    assert_eq!(
        projected.text("description"),
        Some(prepared.content.description.trim())
    );
}

/// An imported document is rendered back byte for byte. After a NUL comes an edit of it, whose
/// words are all kept.
pub fn sections(source: &str) {
    let (original, edited) = source.split_once('\0').unwrap_or((source, source));
    let Some(rules) = import(&[], original) else {
        return;
    };
    let parts: Vec<Part<'_>> = rules.iter().map(|rule| part_of(rule, &[])).collect();
    let render = |parts: &[Part<'_>]| Layout::of(parts.to_vec()).render(Marker::Importable);

    assert_eq!(document::without_markers(&render(&parts)), original);

    let Some(revised) = import(&parts, edited) else {
        return;
    };
    let again: Vec<Part<'_>> = revised.iter().map(|rule| part_of(rule, &parts)).collect();
    let words = |text: &str| text::join(text.replace(text::BOM, "").split_whitespace(), "");
    assert_eq!(
        words(&document::without_markers(&render(&again))),
        words(edited)
    );
}

/// `None` for text that an import refuses, or of which Flicker wrote a part.
fn import(old: &[Part<'_>], source: &str) -> Option<Vec<Revised>> {
    text::decode("", source.as_bytes())
        .ok()
        .filter(|text| !text.trim_start_matches(text::BOM).trim().is_empty())?;
    let is_plain = document::reserved_line(source).is_none();
    is_plain.then(|| {
        document::revise(
            old,
            &SplitDocument {
                text: source.into(),
                ..SplitDocument::default()
            },
        )
        .ok()
    })?
}

fn part_of<'a>(rule: &'a Revised, old: &[Part<'a>]) -> Part<'a> {
    let text = rule
        .text
        .as_deref()
        .unwrap_or_else(|| old[rule.rule.unwrap()].text);
    Part {
        abuts_next: rule.abuts_next,
        ..Part::plain(text)
    }
}

/// A lock that parses is written back as one that says the same.
pub fn lock(source: &str) {
    let Ok(lockfile) = Lockfile::parse(source) else {
        return;
    };
    let again = Lockfile::parse(&lockfile.to_string()).unwrap();
    assert_eq!(again.to_string(), lockfile.to_string());
    assert!(
        lockfile
            .written
            .iter()
            .all(|written| again.written.contains(written))
    );
}

/// A spec that is published can be read again, and its server object means the same server.
pub fn spec(source: &str) {
    let key: EntryKey = "mcp/x".parse().unwrap();
    let Ok(prepared) = kinds::prepare(&key, &[File::main(Kind::Mcp, source.to_owned())]) else {
        return;
    };
    let spec = Spec::parse(
        &key.name,
        prepared
            .blobs
            .main_text(Kind::Mcp, &prepared.content)
            .unwrap(),
    )
    .unwrap();
    assert_eq!(
        Spec::from_object(spec.server()).unwrap().transport,
        spec.transport
    );
    secrets::in_spec(&spec.server().into());
}
