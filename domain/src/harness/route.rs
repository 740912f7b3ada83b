//! How a projector takes the kinds of entry that have no method of their own.

use serde_json::json;

use super::{DeclaredPath, FilePath, Homes, Inexpressible, Output, Placement, dialect};
use crate::formats::command::Command;
use crate::formats::permission::Rule;
use crate::model::{EntryKey, EntryKind, Name, RelPath};

/// One version of an entry, for a projector to place.
///
/// A rule comes here only if it is scoped, and should be refused unless the harness loads it on
/// demand. A permission comes here for the harness's own rules, if it has any that hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item<'a> {
    pub kind: EntryKind,
    /// The name to write it under.
    pub name: &'a Name,
    /// The text of its main file.
    pub text: &'a str,
    /// The globs of a scoped rule.
    pub paths: &'a [String],
    /// Whether a scoped rule is written as its folder's AGENTS.md too.
    pub is_nested_document: bool,
    /// Whether the harness gets a skill with a command's name.
    pub has_skill_of_name: bool,
    /// The permission rules that a command must not get round.
    pub restrictions: &'a [Rule],
    /// The route on which a file was found, when it is read back.
    pub route: Option<&'static Route>,
}

/// A folder in which a projector writes the entries of one kind, each under the entry's name.
///
/// A lock may name only what a projector declares, so an entry that is placed elsewhere cannot be
/// synced twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub kind: EntryKind,
    pub folder: DeclaredPath,
    /// The file extension, including its dot. Without one, each entry has a folder.
    pub extension: &'static str,
    /// What goes before the name, in a folder where people keep files of their own.
    pub prefix: &'static str,
}

impl<'a> Item<'a> {
    pub(crate) fn new(key: &'a EntryKey, text: &'a str) -> Self {
        Self {
            kind: key.entry_kind(),
            name: &key.name,
            text,
            paths: &[],
            is_nested_document: false,
            has_skill_of_name: false,
            restrictions: &[],
            route: None,
        }
    }

    /// Refuses a command whose shell lines could get round a rule, in a harness that runs them
    /// without asking any hook.
    pub fn refuse_unchecked_shell_lines(&self, command: &Command) -> Result<(), Inexpressible> {
        let lines = command.shell_lines();
        let applies = |rule: &&Rule| lines.iter().any(|line| rule.may_apply_to_command(line));
        match self.restrictions.iter().find(applies) {
            Some(rule) => Err(format!(
                "it would run the shell line unchecked, which could get round {rule}"
            )
            .into()),
            None => Ok(()),
        }
    }

    /// A scoped rule's globs with commas between them, for a harness that cannot leave files out.
    pub fn joined_paths(&self) -> Result<String, Inexpressible> {
        if self.paths.iter().any(|glob| glob.starts_with('!')) {
            return Err("it has no glob that leaves files out".into());
        }
        Ok(self.paths.join(","))
    }

    /// A scoped rule's file, with its globs as the list `paths`.
    pub fn with_paths_list(&self, body: &str) -> String {
        // With a glob that is not quoted, the rule would always be loaded.
        let globs: String = self
            .paths
            .iter()
            .map(|glob| format!("\n  - {}", json!(glob)))
            .collect();
        dialect::with_frontmatter(&format!("paths:{globs}"), body)
    }

    /// The answer of a projector whose harness has nothing like this kind.
    pub fn unsupported(&self) -> Placement {
        Err(format!("it takes no {} entries", self.kind).into())
    }
}

impl Route {
    pub const fn new(kind: EntryKind, folder: DeclaredPath, extension: &'static str) -> Self {
        Self {
            kind,
            folder,
            extension,
            prefix: "",
        }
    }

    #[must_use]
    pub const fn with_prefix(self, prefix: &'static str) -> Self {
        Self { prefix, ..self }
    }

    /// The file of the entry with this name, holding `text`.
    pub fn file(&self, name: &Name, text: impl Into<String>) -> Placement {
        Ok(vec![self.output(self.file_name(name)?, text.into())])
    }

    /// The files in the folder of the entry with this name, each with its path there and its text.
    pub fn files(&self, name: &Name, files: Vec<(&'static str, String)>) -> Placement {
        let folder = self.file_name(name)?;
        let output = |(path, text)| self.output(folder.join(&RelPath::fixed(path)), text);
        Ok(files.into_iter().map(output).collect())
    }

    /// The name of the entry that has this path, or has it in its folder.
    pub(crate) fn name_at<'a>(&self, path: &'a FilePath, homes: &Homes) -> Option<&'a str> {
        let below = path.below(&homes.place(&self.folder))?;
        let file_name = match below.split_once('/') {
            Some((folder, _)) if self.extension.is_empty() => folder,
            Some(_) => return None,
            None => below,
        };
        file_name
            .strip_prefix(self.prefix)?
            .strip_suffix(self.extension)
    }

    fn file_name(&self, name: &Name) -> crate::Result<RelPath> {
        [self.prefix, name.as_str(), self.extension]
            .concat()
            .parse()
    }

    fn output(&self, path: RelPath, text: String) -> Output {
        match self.folder.in_project() {
            Some(folder) => Output::File {
                path: RelPath::fixed(folder).join(&path),
                text,
            },
            None => Output::UserFile {
                folder: self.folder,
                path,
                text,
            },
        }
    }
}
