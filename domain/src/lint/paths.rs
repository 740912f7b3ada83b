//! Paths in a skill that name one harness's skills folder.

use std::collections::BTreeSet;

use super::{Check, Sheet};
use crate::harness::Harnesses;

pub(super) fn check(source: &str, harnesses: &Harnesses, sheet: &mut Sheet<'_>) {
    let folders = harnesses.iter().flat_map(|harness| harness.declaration().project_skills.read());
    let folders: BTreeSet<&str> = folders.filter_map(|folder| folder.in_project()).collect();
    for folder in folders {
        for (at, _) in source.match_indices(folder) {
            let rest =
                source[at..].split(|c: char| c.is_whitespace() || "`'\")".contains(c)).next().unwrap_or_default();
            // A skill that only speaks of such a folder names no file in it.
            let names_a_file = rest[folder.len()..].strip_prefix('/').is_some_and(|below| {
                below
                    .split_once('/')
                    .is_some_and(|(skill, file)| skill.parse::<crate::model::Name>().is_ok() && !file.is_empty())
            });
            if names_a_file {
                let message = format!("{rest} exists only where the skill is written to {folder}");
                let line = source[..at].matches('\n').count() + 1;
                sheet.warn(Check::HarnessPath, line, message, "write the path relative to the skill's own folder");
            }
        }
    }
}
