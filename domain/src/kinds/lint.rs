//! Running the lint checks on an entry's files.

use crate::advice::{
    Check, FileWarnings, MarkdownPage, Subject, Warning, check_name, claims, hidden_character,
    is_markdown, prohibitions, stale_citations,
};
use crate::formats::secrets;
use crate::model::Name;
use crate::text;

/// The warnings of every check that is not in `off`, in the order of the checks.
///
/// ```
/// use flicker_domain::harness::Harnesses;
/// use flicker_domain::lint::{Check, Subject, lint};
/// use flicker_domain::model::{File, Kind};
///
/// let files = [File::main(Kind::Rule, "Be\u{200b} brief.\n")];
/// let warnings = lint(&Subject::new(Kind::Rule, &files, &Harnesses::new([]), 0), &[]);
/// assert_eq!(warnings[0].check, Check::HiddenUnicode);
/// ```
pub fn lint(subject: &Subject<'_>, off: &[Check]) -> Vec<Warning> {
    let mut warnings = match subject.cited {
        Some(cited) => stale_citations(subject.files, subject.citations, cited),
        None => Vec::new(),
    };
    check_names(subject, &mut warnings);
    let mut harness_claims = Vec::new();
    for file in subject.files {
        let Ok(source) = text::decode("", &file.bytes) else {
            continue;
        };
        let mut file_warnings = FileWarnings {
            file: &file.path,
            warnings: &mut warnings,
        };
        check_lines(&source, &mut file_warnings);
        subject
            .entry_kind()
            .definition()
            .lint(subject, &source, &mut file_warnings);
        if is_markdown(&file.path) {
            let page = MarkdownPage::read(&source);
            prohibitions(&page, &mut file_warnings);
            harness_claims.extend(claims(&page, subject, &file.path));
        }
    }
    // A stale "cannot" keeps an agent from ever trying, so those come first.
    harness_claims.sort_by_key(|(is_negative, _)| !is_negative);
    warnings.extend(harness_claims.into_iter().map(|(_, warning)| warning));
    warnings.retain(|warning| !off.contains(&warning.check));
    warnings.sort_by_key(|warning| warning.check);
    warnings
}

fn check_names(subject: &Subject<'_>, warnings: &mut Vec<Warning>) {
    let mut entry_name = subject.name.map(Name::as_str).or(subject.folder);
    for file in subject.files {
        let mut warnings = FileWarnings {
            file: &file.path,
            warnings,
        };
        for name in entry_name.take().into_iter().chain([file.path.as_str()]) {
            check_name(name, &mut warnings);
        }
    }
}

fn check_lines(source: &str, warnings: &mut FileWarnings<'_>) {
    for (number, line) in (1..).zip(source.lines()) {
        if let Some(hidden) = hidden_character(line) {
            let code = u32::from(hidden);
            let message = format!(
                "U+{code:04X} is invisible, and can carry instructions that a reader does not see"
            );
            warnings.warn(
                Check::HiddenUnicode,
                number,
                message,
                "delete the character",
            );
        }
        if secrets::in_text(line) {
            let fix = "revoke it, and name a variable in its place";
            warnings.warn(Check::Secret, number, "this looks like a credential", fix);
        }
    }
}
