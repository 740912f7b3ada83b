//! Finding the commands that a repository holds.

use crate::formats::command::{ARGUMENTS, Command};
use crate::harness::Inexpressible;
use crate::kinds::adoption::{COPIES_DIFFER, main_texts};
use crate::kinds::{FoundCopy, Search, routes};
use crate::model::{EntryKind, File};
use crate::{Result, text};

pub(super) fn find(search: &mut Search<'_>) {
    for harness in search.workspace.harnesses.iter() {
        for mut copy in routes::find(search, harness, EntryKind::COMMAND) {
            if copy.key.name != *copy.shown_name {
                search.left.push(format!(
                    "{}: a command needs a plain name, in no subfolder; rename it to adopt it",
                    copy.path
                ));
                continue;
            }
            let source = copy.main_text();
            copy.narrowed_by = match source.and_then(|source| Command::parse(&source).ok()) {
                Some(command) if command.runs_code() => Some("it runs code".to_owned()),
                Some(command) if command.takes_positions() => {
                    Some("each harness counts its arguments differently".to_owned())
                }
                _ => None,
            };
            // A harness that has no commands was given this one in the form of a skill.
            search
                .found
                .retain(|other| copy.path.below(&other.path).is_none());
            search.found.push(copy);
        }
    }
}

/// One file with the frontmatter of all copies, which must have the same prompt.
pub(super) fn merge(copies: &[FoundCopy<'_>]) -> Result<Vec<File>, Inexpressible> {
    let texts = main_texts(copies)?;
    let commands = texts
        .iter()
        .map(|text| Command::parse(text))
        .collect::<Result<Vec<_>>>()?;
    // Most harnesses add the arguments to a prompt that has no place for them.
    let prompt = |command: &Command| {
        let body = command.document.body().trim().trim_end_matches(ARGUMENTS);
        text::with_lf(body.trim_end()).into_owned()
    };
    let mut merged = commands[0].document.clone();
    let mut is_changed = false;
    for other in &commands[1..] {
        if prompt(other) != prompt(&commands[0]) {
            return Err(COPIES_DIFFER.into());
        }
        for key in other.document.keys() {
            match (merged.get(key), other.document.get(key)) {
                (None, Some(value)) => {
                    merged = merged.with(key, value.clone());
                    is_changed = true;
                }
                (Some(own), Some(value)) if own != value && key != "description" => {
                    return Err(COPIES_DIFFER.into());
                }
                _ => {}
            }
        }
    }
    let main = if is_changed {
        merged.to_string()
    } else {
        texts[0].clone()
    };
    Ok(vec![File::main_of(EntryKind::COMMAND, main)])
}
