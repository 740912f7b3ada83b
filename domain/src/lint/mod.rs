//! Running the lint checks on entries. A warning never stops a publish.

mod project;
mod walk;

use std::collections::BTreeMap;

use crate::advice::{
    FileWarnings, MarkdownPage, claims, hidden_character, is_markdown, prohibitions,
    stale_citations,
};
use crate::formats::secrets;
use crate::harness::Harnesses;
use crate::library::{Action, Applied, Change, Library, Publish};
use crate::model::Owner;
use crate::{Result, text};

pub use crate::advice::{Check, Subject, Warning};
pub(crate) use project::{lint_in_project, record_citations, review};
pub use walk::Linted;
pub(crate) use walk::{lint_library, lint_source};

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

/// Makes the changes for a caller that has no project at hand. The outcome of each publish gets
/// lint's warnings. `now` is in seconds since the Unix epoch.
pub async fn apply_with_warnings(
    library: &dyn Library,
    harnesses: &Harnesses,
    owner: Owner,
    changes: Vec<Change>,
    now: i64,
) -> Result<Applied> {
    let mut warnings = BTreeMap::new();
    for change in &changes {
        if let Change::Publish(Publish { key, files, .. }) = change {
            warnings.insert(
                key.clone(),
                lint(
                    &Subject::of_kind(key.entry_kind(), files, harnesses, now),
                    &[],
                ),
            );
        }
    }
    let mut applied = library.apply(owner, changes).await?;
    for outcome in applied
        .outcomes
        .iter_mut()
        .filter(|outcome| outcome.action == Action::Publish)
    {
        let own = outcome
            .entry
            .as_ref()
            .and_then(|entry| warnings.remove(&entry.key));
        outcome
            .warnings
            .extend(own.iter().flatten().map(ToString::to_string));
    }
    Ok(applied)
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
