//! Finding the rules that people keep for one harness: its own document, and its rule files. The
//! same text for several harnesses becomes one rule.

use super::scope::{RuleScope, body_of, kept_unscoped, main_text, with_scope};
use crate::harness::{FilePath, Harness};
use crate::kinds::{FoundCopy, Search, routes};
use crate::model::{EntryKey, EntryKind, File, Fingerprint, RelPath};
use crate::projection::Destination;
use crate::{NextStep, Result, document, limits, text};

const KIND: EntryKind = EntryKind::RULE;

/// The rules that were found so far, each with its scope and its text.
type Seen = Vec<(RuleScope, String, EntryKey)>;

pub(super) fn find(search: &mut Search<'_>) {
    let mut seen = Seen::new();
    // The text that every harness will get, and the rule that has it unless that is AGENTS.md.
    let mut common = search.document.clone().map(|text| (text, None));
    for harness in search.workspace.harnesses.iter() {
        for path in harness.own_documents() {
            match read_document(search, harness, path) {
                Ok(Some(copy)) => add_document(search, copy, &mut common, &mut seen),
                Ok(None) => {}
                Err(error) => search.left.push(format!("{path}: {error}")),
            }
        }
    }
    for harness in search.workspace.harnesses.iter() {
        for copy in routes::find(search, harness, KIND) {
            add_rule_file(search, copy, &mut seen);
        }
    }
}

/// Returns `None` for a file that says nothing, or that only leads to another.
fn read_document<'a>(
    search: &Search<'a>,
    harness: &'a Harness,
    name: &'static str,
) -> Result<Option<FoundCopy<'a>>> {
    let (tree, location) = (&search.workspace.tree, RelPath::fixed(name));
    let path = FilePath::from(location.clone());
    let Some(bytes) = tree.read(&path, limits::TEXT_BYTES)? else {
        return Ok(None);
    };
    let source = text::decode("it", &bytes)?;
    if source.trim().is_empty()
        || tree.resolve(&path)? != path
        || document::imports_of(&source, &location).contains(&document::path())
    {
        return Ok(None);
    }
    let key = EntryKey::new(KIND, search.project.clone());
    Ok(Some(FoundCopy {
        destinations: vec![(Destination::file(path.clone()), Fingerprint::of(&bytes))],
        files: Ok(vec![File::main_of(KIND, source.into_owned())]),
        ..FoundCopy::new(key, harness.id().as_str(), harness, path)
    }))
}

/// Adds what a document says beyond the common text. The first one is that text, if there is none.
fn add_document<'a>(
    search: &mut Search<'a>,
    mut copy: FoundCopy<'a>,
    common: &mut Option<(String, Option<EntryKey>)>,
    seen: &mut Seen,
) {
    let source = main_text(copy.files.as_deref().unwrap_or_default());
    let Some((text, holder)) = common else {
        let key = add(search, copy, RuleScope::default(), source.clone(), seen);
        *common = Some((source, Some(key)));
        return;
    };
    match (document::without_sections_of(&source, text), holder) {
        (None, None) => search.repeats.push(copy),
        (None, Some(key)) => search.found.push(FoundCopy {
            key: key.clone(),
            ..copy
        }),
        (Some(rest), _) => {
            let remedy = NextStep::Assign.on("NAME").lead("to give it to all, ");
            copy.narrowed_by = Some(format!(
                "the other harnesses have not had this text so far; {remedy}"
            ));
            add(search, copy, RuleScope::default(), rest, seen);
        }
    }
}

fn add_rule_file<'a>(search: &mut Search<'a>, mut copy: FoundCopy<'a>, seen: &mut Seen) {
    let mut source = main_text(copy.files.as_deref().unwrap_or_default());
    if let Some(location) = copy.path.in_project() {
        source = document::with_imports_from_root(&source, location);
    }
    let scope = match (&copy.files, RuleScope::of_frontmatter(&source)) {
        (Ok(_), Ok(scope)) => scope,
        (_, scope) => {
            copy.key = search.new_key(KIND, &copy.shown_name);
            copy.files = copy
                .files
                .and(scope.map(|_| Vec::new()).map_err(Into::into));
            return search.found.push(copy);
        }
    };
    if !scope.is_empty() {
        add(search, copy, scope, source, seen);
        return;
    }
    let body = body_of(&source);
    let is_repeat = |document: &String| document::without_sections_of(&body, document).is_none();
    if search.document.as_ref().is_some_and(is_repeat) {
        search.repeats.push(copy);
    } else if !body.trim().is_empty() {
        add(search, copy, scope, body, seen);
    }
}

/// Adds a copy under the key of an earlier one that says the same, or else under a new key.
fn add<'a>(
    search: &mut Search<'a>,
    mut copy: FoundCopy<'a>,
    scope: RuleScope,
    source: String,
    seen: &mut Seen,
) -> EntryKey {
    let body = text::with_lf(body_of(&source).trim()).into_owned();
    let same = seen
        .iter()
        .find(|(other, text, _)| *other == scope && *text == body);
    copy.key = same.map_or_else(
        || search.new_key(KIND, &copy.shown_name),
        |(_, _, key)| key.clone(),
    );
    let (key, files) = (copy.key.clone(), vec![File::main_of(KIND, source)]);
    copy.files = if scope.is_empty() {
        Ok(kept_unscoped(files))
    } else {
        with_scope(&key, files, None).map_err(Into::into)
    };
    seen.push((scope, body, key.clone()));
    search.found.push(copy);
    key
}
