//! Which of a source's skills are meant.

use std::collections::BTreeMap;

use super::{Choice, Collected, Collection, Fetched, read};
use crate::kinds::skill;
use crate::model::{EntryKind, RelPath};
use crate::{Error, NextStep, Result, text};

/// A skill's folder. `None` is the source itself.
type Folder = Option<RelPath>;

pub(super) fn skills(fetched: &dyn Fetched, choice: &Choice) -> Result<Collection> {
    let mut collection = Collection::default();
    let mut folders = fetched.skill_folders(choice.path.as_ref())?;
    let is_one_skill = folders == [choice.path.clone()];
    if !is_one_skill {
        let submodules = text::some_of(fetched.submodules());
        if !submodules.is_empty() {
            collection.warnings.push(format!(
                "submodules are not fetched; install any skill in {submodules} from its own \
                     repository"
            ));
        }
    }
    if folders.is_empty() {
        let error = Error::not_found(format!("{} holds no SKILL.md", fetched.address()));
        return Err(match collection.warnings.pop() {
            Some(about_submodules) => error.hint(about_submodules),
            None => error.remedy(NextStep::StartSkill.tail(" to start a skill")),
        });
    }
    let inner = if is_one_skill {
        inner_skills(fetched, choice.path.as_ref())
    } else {
        Vec::new()
    };
    if choice.all || !choice.skills.is_empty() {
        folders.extend(inner);
    } else if !inner.is_empty() {
        let names = text::join(by_name(fetched, inner).keys(), ", ");
        collection.warnings.push(
            NextStep::ChooseSkills
                .lead(format!(
                    "it holds more skills: {names}; to install them as separate skills, "
                ))
                .to_string(),
        );
    }

    let named = by_name(fetched, folders);
    for (name, folders) in wanted(fetched, &named, choice, &collection.warnings)? {
        match read_one_of(fetched, name, folders, &mut collection.warnings) {
            Ok(skill) => collection.collected.push(skill),
            Err(error) => collection.refused.push(error),
        }
    }
    Ok(collection)
}

/// The folders of the source that hold a skill of this name.
pub(super) fn folders_named(fetched: &dyn Fetched, name: &str) -> Vec<Folder> {
    let mut folders = fetched.skill_folders(None).unwrap_or_default();
    if folders == [None] {
        folders.extend(inner_skills(fetched, None));
    }
    by_name(fetched, folders).remove(name).unwrap_or_default()
}

/// A repository that is a skill may keep more of them in `skills/`.
fn inner_skills(fetched: &dyn Fetched, top: Option<&RelPath>) -> Vec<Folder> {
    let skills = RelPath::fixed("skills");
    fetched
        .skill_folders(Some(&top.map_or(skills.clone(), |top| top.join(&skills))))
        .unwrap_or_default()
}

/// Groups skill folders by the skill's name, or by the folder's name if the skill cannot be read.
fn by_name(fetched: &dyn Fetched, folders: Vec<Folder>) -> BTreeMap<String, Vec<Folder>> {
    let mut named: BTreeMap<String, Vec<Folder>> = BTreeMap::new();
    for folder in folders {
        let own = fetched.name(folder.as_ref());
        let declared = fetched
            .main_file(folder.as_ref())
            .and_then(|main| skill::name_of(&[main], &own));
        named
            .entry(declared.map_or(own, |name| name.to_string()))
            .or_default()
            .push(folder);
    }
    named
}

/// Returns the name and folders of each skill that `choice` selects. `remarks` become hints if it
/// names a skill that is not there.
fn wanted<'a>(
    fetched: &dyn Fetched,
    named: &'a BTreeMap<String, Vec<Folder>>,
    choice: &Choice,
    remarks: &[String],
) -> Result<Vec<(&'a str, Vec<Folder>)>> {
    let count = text::count(named.len(), "skill");
    let listing = format!(
        "{} holds {count}: {}",
        fetched.address(),
        text::join(named.keys(), ", ")
    );
    if choice.skills.is_empty() {
        if !choice.all && named.len() > 1 {
            return Err(Error::conflict(listing)
                .remedy(NextStep::ChooseSkills.tail(" for each one that you want")));
        }
        return Ok(named
            .iter()
            .map(|(name, folders)| (name.as_str(), folders.clone()))
            .collect());
    }
    let find = |wanted: &String| {
        if let Some((name, folders)) = named.get_key_value(wanted) {
            return Ok((name.as_str(), folders.clone()));
        }
        let by_folder = named.iter().find_map(|(name, folders)| {
            let own: Vec<Folder> = folders
                .iter()
                .filter(|folder| fetched.name(folder.as_ref()) == *wanted)
                .cloned()
                .collect();
            (!own.is_empty()).then_some((name.as_str(), own))
        });
        let unknown =
            Error::not_found(format!("there is no skill named `{wanted}`")).hint(&listing);
        by_folder.ok_or_else(|| remarks.iter().fold(unknown, Error::hint))
    };
    choice.skills.iter().map(find).collect()
}

/// Reads the skill called `name` from one of the folders that hold it. Copies that differ are an
/// error, unless a visible folder has the skill and only dot folders differ from it.
fn read_one_of(
    fetched: &dyn Fetched,
    name: &str,
    mut folders: Vec<Folder>,
    warnings: &mut Vec<String>,
) -> Result<Collected> {
    let is_hidden = |folder: &Folder| {
        folder
            .as_ref()
            .is_some_and(|path| path.as_str().starts_with('.'))
    };
    folders.sort_by_key(|folder| (is_hidden(folder), folder.as_ref().map(RelPath::depth)));
    let first = read(fetched, EntryKind::SKILL, None, folders[0].as_ref())?;
    let differs = |folder: &&Folder| {
        !fetched
            .folder(folder.as_ref())
            .is_ok_and(|other| other.files == first.publish.files)
    };
    let others: Vec<&Folder> = folders[1..].iter().filter(differs).collect();
    if others.is_empty() {
        return Ok(first);
    }
    let shown = |folder: &Folder| folder.as_ref().map_or(".".to_owned(), RelPath::to_string);
    let taken = shown(&folders[0]);
    let rest = text::join(others.iter().map(|folder| shown(folder)), " and ");
    // Repositories keep copies for each harness in dot folders, so a plain path stands for those.
    if !is_hidden(&folders[0]) && others.iter().all(|folder| is_hidden(folder)) {
        warnings.push(
            NextStep::ChooseFolder
                .lead(format!(
                    "`{name}` is taken from {taken}, and differs in {rest}; for another, "
                ))
                .to_string(),
        );
        return Ok(first);
    }
    Err(Error::conflict(format!(
        "{taken} and {rest} hold different skills named `{name}`"
    ))
    .remedy(NextStep::ChooseFolder))
}
