//! Gemini CLI reads no AGENTS.md and no folder of rules, only the files that a setting lists.

use flicker_domain::document;
use flicker_domain::harness::{
    Inexpressible, Item, Obstacle, Output, Placement, RepoFacts, Scope, Situation, dialect,
};
use flicker_domain::model::RelPath;
use serde_json::Value;

use crate::declaration::{
    OWN_DOCUMENT, PERSONAL_RULES, RULE_FILES, RULES, SETTINGS, SETTINGS_PATH, USER_SETTINGS,
};

const DOCUMENT: &str = "AGENTS.md";

/// The items that make it read AGENTS.md.
pub(crate) fn document(facts: &RepoFacts) -> Placement {
    // With the import and the setting together, it would read the file twice.
    if imports_document(facts) || project_names(facts) == DOCUMENT {
        return Ok(Vec::new());
    }
    listed(DOCUMENT, facts)
}

pub(crate) fn file(text: &str, scope: Scope, facts: &RepoFacts) -> Placement {
    let path = if scope == Scope::Personal {
        PERSONAL_RULES
    } else {
        RULES
    };
    let text = document::with_imports_from(text, &facts.real(&RelPath::fixed(path)), |file| {
        facts.files.contains_key(file)
    });
    let mut outputs = vec![Output::file(path, text)];
    if scope == Scope::Personal {
        refuse_single_name(facts)?;
        // The user's list counts wherever the project has none.
        outputs.extend(
            [OWN_DOCUMENT, path].map(|name| USER_SETTINGS.append_default(RULE_FILES, name)),
        );
    } else {
        outputs.extend(listed(path, facts)?);
    }
    Ok(outputs)
}

/// It loads a folder's AGENTS.md on demand, if the setting has that name.
pub(crate) fn scoped(item: &Item<'_>, facts: &RepoFacts) -> Placement {
    if !item.is_nested_document || imports_document(facts) {
        return item.unsupported();
    }
    document(facts)
}

/// The project's list takes the place of the user's, so it names the personal file too. It saves
/// its memories under the first name, which therefore stays its own.
fn listed(path: &str, facts: &RepoFacts) -> Placement {
    refuse_single_name(facts)?;
    Ok([OWN_DOCUMENT, path, PERSONAL_RULES]
        .map(|name| SETTINGS.append_default(RULE_FILES, name))
        .into())
}

fn refuse_single_name(facts: &RepoFacts) -> Result<(), Inexpressible> {
    if project_names(facts).is_string() {
        return Err(
            format!("`context.fileName` in {SETTINGS_PATH} is one name; make it a list").into(),
        );
    }
    Ok(())
}

fn project_names(facts: &RepoFacts) -> Value {
    let text = facts.text(SETTINGS_PATH).unwrap_or_default();
    names(&dialect::parse_json(text)).clone()
}

fn names(settings: &Value) -> &Value {
    &settings[RULE_FILES[0]][RULE_FILES[1]]
}

fn imports_document(facts: &RepoFacts) -> bool {
    let text = facts.text(OWN_DOCUMENT).unwrap_or_default();
    document::imports_of(text, &RelPath::fixed(OWN_DOCUMENT)).contains(&document::path())
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<Obstacle> {
    let (facts, mut obstacles) = (situation.facts, Vec::new());
    let project = project_names(facts);
    if situation.wrote(&[PERSONAL_RULES])
        && project.is_array()
        && !dialect::lists(&project, PERSONAL_RULES)
    {
        obstacles.push(Obstacle::new(
            format!("`context.fileName` in {SETTINGS_PATH} leaves your personal rules out"),
            format!("add \"{PERSONAL_RULES}\" to that list"),
        ));
    }
    let is_link = facts.real(&RelPath::fixed(OWN_DOCUMENT)) == facts.real(&document::path());
    if let (Some(own), Some(common)) = (facts.text(OWN_DOCUMENT), facts.text(DOCUMENT))
        && !is_link
        && dialect::lists(&project, DOCUMENT)
        && (imports_document(facts)
            || document::without_sections_of(common, own).as_deref() != Some(common))
    {
        obstacles.push(Obstacle::new(
            format!("{OWN_DOCUMENT} repeats rules of {DOCUMENT}, so Gemini CLI gets them twice"),
            format!("take them out of {OWN_DOCUMENT}"),
        ));
    }
    obstacles
}
