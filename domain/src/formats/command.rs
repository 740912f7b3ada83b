//! A command: a prompt that a person calls by name, with `$ARGUMENTS` for what they type after it.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::frontmatter::{self, Document};
use crate::{Error, Result, text};

pub const ARGUMENTS: &str = "$ARGUMENTS";

/// The keys of the frontmatter with which a command can start programs unasked.
const KEYS_THAT_RUN_CODE: &[&str] = &["allowed-tools", "hooks"];

fn pattern(regex: &str) -> Regex {
    Regex::new(regex).expect("the pattern is valid")
}

/// A placeholder between `!` and the backtick can be replaced by nothing, which joins the two.
static SHELL_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"```!\s*([\s\S]*?)```|!(?:\$\w+)*`([^`]+)`"));
static FILE_REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^\w`])@([\w~./$][^\s`,]*)"));
static POSITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$(\d+|ARGUMENTS\[\d+\])"));

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Command {
    /// The frontmatter's description, or else the start of the first line.
    pub description: String,
    /// The file, with its frontmatter repaired where it needs that.
    pub document: Document,
}

impl Command {
    pub fn parse(source: &str) -> Result<Self> {
        let mut document = Document::parse(source)?;
        if let Some(hint @ Value::Array(_)) = document.get("argument-hint") {
            // YAML reads `[file]` as a list, although it is meant as text.
            let hint = format!("[{}]", frontmatter::list(hint).join(", "));
            document = document.with("argument-hint", hint);
        }
        let first_line = document.first_body_line().ok_or_else(|| {
            Error::invalid("the command has no prompt").hint("write it below the frontmatter")
        })?;
        let description = document
            .text("description")
            .map_or_else(|| text::excerpt(first_line, 100), str::to_owned);
        Ok(Self {
            description,
            document,
        })
    }

    /// A document with `body`, the description and those of these keys that the command sets.
    pub fn with_keys(&self, body: &str, keys: &[&str]) -> Document {
        let mut document = Document::from_body(body)
            .spaced()
            .with("description", self.description.as_str());
        for key in keys {
            if let Some(value) = self.document.get(key) {
                document = document.with(key, value.clone());
            }
        }
        document
    }

    /// The commands that some harnesses run, to put their output into the prompt.
    pub fn shell_lines(&self) -> Vec<&str> {
        let found = self.find('!', &SHELL_LINE);
        found.into_iter().map(|(_, line)| line.trim()).collect()
    }

    /// The paths after `@`, whose files some harnesses attach.
    pub fn file_references(&self) -> Vec<&str> {
        let found = self.find('@', &FILE_REFERENCE).into_iter();
        found.map(|(_, path)| path.trim_end_matches('.')).collect()
    }

    /// Whether it takes single arguments by their position, which each harness counts differently.
    pub fn takes_positions(&self) -> bool {
        !self.find('$', &POSITION).is_empty()
    }

    pub(crate) fn runs_code(&self) -> bool {
        !self.shell_lines().is_empty() || !self.keys_that_run_code().is_empty()
    }

    pub(crate) fn keys_that_run_code(&self) -> Vec<&'static str> {
        let keys = KEYS_THAT_RUN_CODE.iter().copied();
        // A repair of the frontmatter must not hide a key that a harness would still read.
        keys.filter(|key| {
            self.document.get(key).is_some() || self.document.mistyped_line_of(key).is_some()
        })
        .collect()
    }

    /// The offset in the body of each shell line, file reference and positional argument.
    pub(crate) fn unportable_offsets(&self) -> [Vec<usize>; 3] {
        [('!', &SHELL_LINE), ('@', &FILE_REFERENCE), ('$', &POSITION)].map(|(sign, regex)| {
            let found = self.find(sign, regex);
            found.into_iter().map(|(offset, _)| offset).collect()
        })
    }

    /// The body with the command of each shell line replaced.
    pub(crate) fn with_shell_lines(&self, command: &str) -> String {
        let mut body = self.document.body().to_owned();
        for (offset, line) in self.find('!', &SHELL_LINE).into_iter().rev() {
            body.replace_range(offset..offset + line.len(), command);
        }
        body
    }

    /// The body with each whole shell line replaced by what `change` makes of its command.
    pub(crate) fn map_shell_lines(&self, change: impl Fn(&str) -> String) -> String {
        let replace = |found: &Captures<'_>| {
            change(
                found
                    .get(1)
                    .or(found.get(2))
                    .map_or("", |line| line.as_str().trim()),
            )
        };
        SHELL_LINE
            .replace_all(self.document.body(), replace)
            .into_owned()
    }

    /// The offset and text of the group of each match. Most bodies lack the `sign` that a match
    /// needs, and then the pattern is not even compiled.
    fn find(&self, sign: char, regex: &LazyLock<Regex>) -> Vec<(usize, &str)> {
        let body = self.document.body();
        if !body.contains(sign) {
            return Vec::new();
        }
        let groups = regex
            .captures_iter(body)
            .filter_map(|found| found.get(1).or(found.get(2)));
        groups
            .map(|group| (group.start(), group.as_str()))
            .collect()
    }
}
