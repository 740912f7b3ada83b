//! Checking citations, which are `file:line` references from an entry into the project.

use std::collections::BTreeMap;

use super::{Check, MarkdownPage, Warning, is_markdown};
use crate::model::{Citation, Digest, File, RelPath};
use crate::text;

/// Reads a file of the project.
pub(crate) type CitedText<'a> = &'a dyn Fn(&RelPath) -> Option<String>;

/// One citation. It is written at `line` of the entry's `file`, and points at `lines` of `path`.
struct Reference {
    file: RelPath,
    line: usize,
    /// The citation as it is written.
    text: String,
    path: RelPath,
    /// The first and last cited line, counted from 1.
    lines: (usize, usize),
}

/// What each citation points at now, to be kept with a version.
pub(crate) fn citations_of(files: &[File], cited: CitedText<'_>) -> Vec<Citation> {
    let found: BTreeMap<_, _> = references(files)
        .into_iter()
        .filter_map(|reference| Some((reference.text.clone(), reference.target(files, cited)?)))
        .collect();
    found
        .into_iter()
        .map(|(reference, digest)| Citation { reference, digest })
        .collect()
}

/// The citations whose target is gone, or is not what `published` recorded.
pub(crate) fn stale_citations(
    files: &[File],
    published: &[Citation],
    cited: CitedText<'_>,
) -> Vec<Warning> {
    let stale = |reference: Reference| {
        let recorded = published
            .iter()
            .find(|citation| citation.reference == reference.text)
            .map(|citation| citation.digest);
        let state = match reference.target(files, cited) {
            None => "is gone",
            Some(now) if recorded.is_some_and(|digest| digest != now) => {
                "has changed since this was published"
            }
            Some(_) => return None,
        };
        let message = format!("{} {state}", reference.text);
        let fix = "check the text and its line numbers against the code; any edit that you then \
             publish records the code anew"
            .into();
        Some(Warning {
            check: Check::Citation,
            file: reference.file,
            line: reference.line,
            message,
            fix,
        })
    };
    references(files).into_iter().filter_map(stale).collect()
}

fn references(files: &[File]) -> Vec<Reference> {
    let mut found = Vec::new();
    for file in files.iter().filter(|file| is_markdown(&file.path)) {
        for passage in
            MarkdownPage::read(&text::decode("", &file.bytes).unwrap_or_default()).passages
        {
            for (line, words) in (passage.line..).zip(passage.text.lines()) {
                let words = words.split(|c: char| c.is_whitespace() || "()[],;\"'".contains(c));
                found.extend(words.filter_map(|word| {
                    Reference::parse(word.trim_end_matches(['.', ':']), &file.path, line)
                }));
            }
        }
    }
    found
}

impl Reference {
    fn parse(word: &str, file: &RelPath, line: usize) -> Option<Self> {
        let (path, lines) = word.split_once(':')?;
        let path: RelPath = path.trim_start_matches("./").parse().ok()?;
        let (_, extension) = path.file_name().rsplit_once('.')?;
        let is_host = [
            "com", "org", "net", "io", "dev", "local", "internal", "test", "example",
        ]
        .contains(&extension);
        let lines = lines.split(':').next()?;
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        let lines = (
            first.parse().ok().filter(|first| *first > 0)?,
            last.parse().ok()?,
        );
        let is_file = extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && !is_host
            && !path.as_str().contains(['@', '<', '{', '=']);
        (is_file && lines.0 <= lines.1).then(|| Self {
            file: file.clone(),
            line,
            text: word.to_owned(),
            path,
            lines,
        })
    }

    /// The digest of the cited lines, in the entry's own files or else the project's.
    fn target(&self, files: &[File], cited: CitedText<'_>) -> Option<Digest> {
        let own = files
            .iter()
            .find(|file| file.path == self.path)
            .map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let source = own.or_else(|| cited(&self.path))?;
        let lines: Vec<&str> = source.lines().map(str::trim).collect();
        Some(Digest::of(
            lines
                .get(self.lines.0 - 1..self.lines.1)?
                .join("\n")
                .as_bytes(),
        ))
    }
}
