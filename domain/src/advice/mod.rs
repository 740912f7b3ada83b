//! The checks that lint runs. A warning never stops a publish.

mod citations;
mod file_names;
mod markdown;
mod prose;
mod unicode;

use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::formats::frontmatter::Document;
use crate::harness::Harnesses;
use crate::model::{Citation, DAY_SECONDS, EntryKey, EntryKind, File, Kind, Name, RelPath};
use crate::requires::Requirement;

pub(crate) use citations::{CitedText, citations_of, stale_citations};
pub(crate) use file_names::check_name;
pub(crate) use markdown::{MarkdownPage, broken_links};
pub(crate) use prose::{claims, prohibitions};
pub(crate) use unicode::hidden_character;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantNames,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Check {
    /// The Agent Skills specification.
    Spec,
    BrokenLink,
    HiddenUnicode,
    Secret,
    WhenToUse,
    Tier,
    Requires,
    AgentsKey,
    HarnessClaim,
    Prohibition,
    Citation,
    /// A path that holds only where one harness keeps the skill.
    HarnessPath,
    /// Something that works in some harnesses only, or differently in each.
    Portability,
    /// A rule that names paths, and is loaded everywhere all the same.
    Unscoped,
    /// A name that Windows or macOS cannot check out as it is.
    FileName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    pub check: Check,
    pub file: RelPath,
    pub line: usize,
    pub message: String,
    pub fix: String,
}

/// The entry to lint: its files, and the context that the checks need.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub kind: Kind,
    pub files: &'a [File],
    /// The name of a skill's folder, if it is in one.
    pub folder: Option<&'a str>,
    /// The entry's name, if it has one yet.
    pub(crate) name: Option<&'a Name>,
    /// What its citations pointed at when it was last published.
    pub citations: &'a [Citation],
    /// The entry's kind, if it was added after the first release. `kind` then holds only its base
    /// kind.
    pub(crate) later_kind: Option<EntryKind>,
    /// Reads the project's files. Without a checkout it is `None`, and citations are not checked.
    pub(crate) cited: Option<CitedText<'a>>,
    pub(crate) harnesses: &'a Harnesses,
    /// Whether the files are those of a version in the library.
    pub(crate) is_published: bool,
    /// Days since the Unix epoch.
    pub(crate) today: i64,
}

impl<'a> Subject<'a> {
    /// Makes a subject with no folder or citations. `now` is in seconds since the Unix epoch.
    pub fn new(kind: Kind, files: &'a [File], harnesses: &'a Harnesses, now: i64) -> Self {
        Self::of_kind(kind.into(), files, harnesses, now)
    }

    /// Like [`Self::new`], for an entry of any kind.
    pub fn of_kind(kind: EntryKind, files: &'a [File], harnesses: &'a Harnesses, now: i64) -> Self {
        Self {
            kind: kind.base(),
            later_kind: (!kind.is_released()).then_some(kind),
            files,
            folder: None,
            name: None,
            citations: &[],
            cited: None,
            is_published: false,
            harnesses,
            today: now / DAY_SECONDS,
        }
    }

    /// A subject for the files of an entry.
    pub(crate) fn of_entry(
        key: &'a EntryKey,
        files: &'a [File],
        harnesses: &'a Harnesses,
        now: i64,
    ) -> Self {
        Self {
            name: Some(&key.name),
            ..Self::of_kind(key.entry_kind(), files, harnesses, now)
        }
    }

    pub(crate) fn entry_kind(&self) -> EntryKind {
        self.later_kind.unwrap_or(self.kind.into())
    }
}

/// Checks the frontmatter that any kind may have. Returns it, if it can be read.
pub(crate) fn check_frontmatter(source: &str, warnings: &mut FileWarnings<'_>) -> Option<Document> {
    let document = match Document::parse(source) {
        Ok(document) => document,
        Err(error) => {
            warnings.warn(Check::Spec, 1, error.message, error.hints.concat());
            return None;
        }
    };
    let line = document
        .line_of("requires")
        .or(document.line_of("metadata"))
        .unwrap_or(1);
    for part in document.requires() {
        if Requirement::parse(&part) == Requirement::Unknown {
            let message = format!("`{part}` is not a requirement that can be checked");
            let fix = "write bin:, cli:, env:, file:, dep:, plug: or mcp: with a name, \
                       or cluster, external:github or external:web";
            warnings.warn(Check::Requires, line, message, fix);
        }
    }
    Some(document)
}

pub(crate) fn is_markdown(path: &RelPath) -> bool {
    path.as_str()
        .rsplit_once('.')
        .is_some_and(|(_, extension)| {
            ["md", "mdx", "markdown"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        })
}

/// Collects the warnings of one file.
pub(crate) struct FileWarnings<'a> {
    pub(crate) file: &'a RelPath,
    pub(crate) warnings: &'a mut Vec<Warning>,
}

impl FileWarnings<'_> {
    /// Reports an error that a publish would fail with, at the line that it names.
    pub(crate) fn refusal(&mut self, error: &crate::Error) {
        let located = error
            .message
            .strip_prefix("line ")
            .and_then(|rest| rest.split_once(": "));
        let located = located.and_then(|(line, message)| Some((line.parse().ok()?, message)));
        let (line, message) = located.unwrap_or((1, &error.message));
        let fix = error.hints.first().map_or("correct it", String::as_str);
        self.warn(Check::Spec, line, message, fix);
    }

    pub(crate) fn warn(
        &mut self,
        check: Check,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.warnings.push(Warning {
            check,
            file: self.file.clone(),
            line,
            message: message.into(),
            fix: fix.into(),
        });
    }
}

impl Warning {
    /// Whether a line is a warning as `Display` writes it.
    pub(crate) fn is_written_in(line: &str) -> bool {
        let mut checks = <Check as strum::VariantArray>::VARIANTS.iter();
        checks.any(|check| line.contains(&format!(" [{check}]; ")))
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}:{}: {} [{}]; {}",
            self.file, self.line, self.message, self.check, self.fix
        )
    }
}
