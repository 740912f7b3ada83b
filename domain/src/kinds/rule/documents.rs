//! Finding the rules that people keep for one harness: its own document, and its rule files. The
//! same text for several harnesses becomes one rule.

use super::scope::{RuleScope, body_of, kept_unscoped, main_text, with_scope};
use crate::harness::{FilePath, Harness, Inexpressible, Rules, Scope};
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
                Err(Inexpressible(mut reason)) => {
                    if !search.enabled.ids().contains(harness.id()) {
                        let remedy = NextStep::AddHarness.on(harness.id());
                        reason = format!(
                            "{reason}; {} gets nothing else here; {remedy}",
                            harness.id()
                        );
                    }
                    search.left.push(format!("{path}: {reason}"));
                }
            }
        }
    }
    for harness in search.workspace.harnesses.iter() {
        for copy in routes::find(search, harness, KIND) {
            add_rule_file(search, copy, &mut seen);
        }
    }
}

/// Returns `None` for a file that says nothing, or that is AGENTS.md under another name. It fails
/// with the reason if the file has to stay.
fn read_document<'a>(
    search: &Search<'a>,
    harness: &'a Harness,
    name: &'static str,
) -> Result<Option<FoundCopy<'a>>, Inexpressible> {
    let (tree, location) = (&search.workspace.tree, RelPath::fixed(name));
    let path = FilePath::from(location.clone());
    let Some(bytes) = tree.read(&path, limits::TEXT_BYTES)? else {
        return Ok(None);
    };
    let source = text::decode("it", &bytes)?;
    let real = tree.resolve(&path)?;
    if source.trim().is_empty() {
        return Ok(None);
    }
    if real != path || real == search.facts.real(&document::path()).into() {
        return Err("it is one file with another, through a link".into());
    }
    if document::imports_of(&source, &location).contains(&document::path()) {
        return Err("it imports AGENTS.md".into());
    }
    if document::has_only_imports(&source) {
        return Err("it only imports other files".into());
    }
    if let Some(user) = file_that_needs(search, &location) {
        return Err(format!("{user} leads to it, and would break without it").into());
    }
    harness.reads_document(search.facts)?;
    let key = EntryKey::new(KIND, search.project.clone());
    Ok(Some(FoundCopy {
        destinations: vec![(Destination::file(path.clone()), Fingerprint::of(&bytes))],
        files: Ok(vec![File::main_of(KIND, source.into_owned())]),
        ..FoundCopy::new(key, harness.id().as_str(), harness, path)
    }))
}

/// Finds a link to the document, or a file that imports it.
fn file_that_needs(search: &Search<'_>, document: &RelPath) -> Option<RelPath> {
    let tree = &search.workspace.tree;
    let at_root = tree
        .project_files()
        .into_iter()
        .filter(|file| file.depth() == 1);
    let mut others = at_root
        .chain(search.facts.files.keys().cloned())
        .filter(|file| file != document);
    others.find(|file| {
        let source = search
            .facts
            .files
            .get(file)
            .and_then(|facts| facts.text.as_deref());
        let imports = document::imports_of(source.unwrap_or_default(), &search.facts.real(file));
        imports.contains(document)
            || tree.resolve(&file.clone().into()).ok() == Some(document.clone().into())
    })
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
        (Some(_), _) => {
            let rest = document::without_equal_sections(&source, text);
            if let Err(Inexpressible(reason)) = check_own_rule(search, &copy, &rest) {
                return search.left.push(format!("{}: {reason}", copy.path));
            }
            let key = search.new_key(KIND, &copy.shown_name);
            let remedy = search.how_to_widen(&key);
            copy.narrowed_by = Some(format!(
                "the other harnesses have not had this text so far; {remedy}"
            ));
            add(search, copy, RuleScope::default(), rest, seen);
        }
    }
}

/// Fails if the harness would not get all of this text as a rule for it alone.
fn check_own_rule(
    search: &Search<'_>,
    copy: &FoundCopy<'_>,
    text: &str,
) -> Result<(), Inexpressible> {
    let mut imports = document::imports_of(text, &document::path());
    imports.retain(|file| search.workspace.tree.exists(&file.clone().into()));
    if !imports.is_empty() && !copy.harness.expands_imports_in_rules() {
        let files = text::some_of(imports);
        return Err(format!("it imports {files}, which a rule for this harness cannot do").into());
    }
    let rules = Rules {
        text,
        common_file: None,
        own_text: Some(text),
    };
    copy.harness
        .rules(&rules, Scope::Shared, search.facts)
        .map(drop)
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
    if document::imports_of(&body, &document::path()).contains(&document::path()) {
        search
            .left
            .push(format!("{}: it imports AGENTS.md", copy.path));
    } else if search.document.as_ref().is_some_and(is_repeat) {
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
    let links = text::some_of(document::relative_links(&body));
    if !links.is_empty() && copy.path.as_str().contains('/') {
        copy.notices.push(format!(
            "the text of {} moves to other folders, so make its links start at the \
             project's root: {links}",
            copy.path
        ));
    }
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
