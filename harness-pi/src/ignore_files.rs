//! Finding skills and commands that Pi silently drops, because an ignore file in their folder
//! matches them.

use std::collections::{BTreeMap, BTreeSet};

use flicker_domain::harness::{Obstacle, Situation};
use flicker_domain::model::RelPath;
use flicker_domain::text;
use wildmatch::WildMatch;

use crate::declaration::{DECLARATION, PROMPTS_FOLDER};

/// The ignore files, in the order that Pi reads them. The last pattern that matches decides.
const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".fdignore"];

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<Obstacle> {
    let mut hidden: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for folder in DECLARATION
        .project_skills
        .read()
        .filter_map(|folder| folder.in_project())
    {
        let names = situation
            .written
            .iter()
            .filter_map(|path| path.below(folder)?.strip_suffix("/SKILL.md"));
        for name in names.filter(|name| !name.contains('/')) {
            let main = format!("{name}/SKILL.md");
            let hiding = last_match(situation, folder, &[name, &main])
                .or_else(|| last_match(situation, &format!("{folder}/{name}"), &["SKILL.md"]));
            if let Some(file) = hiding {
                hidden.entry(file).or_default().insert(name);
            }
        }
    }
    for name in situation
        .written
        .iter()
        .filter_map(|path| path.below(PROMPTS_FOLDER))
    {
        if let Some(file) = last_match(situation, PROMPTS_FOLDER, &[name]) {
            hidden.entry(file).or_default().insert(name);
        }
    }
    let obstacle = |(file, names): (String, BTreeSet<&str>)| {
        let kind = if file.starts_with(PROMPTS_FOLDER) {
            "commands"
        } else {
            "skills"
        };
        let problem = format!(
            "{file} makes Pi drop these {kind}: {}",
            text::some_of(names)
        );
        Obstacle::new(
            problem,
            "move its patterns to the .gitignore at the project's root, which Pi does not obey",
        )
    };
    hidden.into_iter().map(obstacle).collect()
}

/// The ignore file in `folder` that hides one of `paths`, unless it is the one that switches a
/// skill off on purpose.
fn last_match(situation: &Situation<'_>, folder: &str, paths: &[&str]) -> Option<String> {
    let mut hiding = vec![None; paths.len()];
    for file in IGNORE_FILES.map(|name| format!("{folder}/{name}")) {
        let Some(text) = (situation.read)(&format!("{}/{file}", situation.facts.homes.root)) else {
            continue;
        };
        if text == "*\n"
            && file.ends_with("/.ignore")
            && situation
                .written
                .iter()
                .map(RelPath::as_str)
                .any(|path| path == file)
        {
            continue;
        }
        for line in text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let pattern = WildMatch::new(
                line.trim_start_matches('!')
                    .trim_start_matches("**/")
                    .trim_matches('/'),
            );
            for (path, hiding) in paths.iter().zip(&mut hiding) {
                if pattern.matches(path)
                    || path
                        .rsplit('/')
                        .next()
                        .is_some_and(|name| pattern.matches(name))
                {
                    *hiding = (!line.starts_with('!')).then(|| file.clone());
                }
            }
        }
    }
    hiding.into_iter().flatten().next()
}
