//! What two documents have in common.

use super::split::cuts;
use super::without_markers;
use crate::text;

/// The document without the sections that `other` holds too, for a model that gets both. `None` if
/// nothing is left.
pub fn without_sections_of(document: &str, other: &str) -> Option<String> {
    let other = without_markers(other);

    let mut lines: Vec<&str> = document.split_inclusive('\n').collect();
    let count = lines.len();
    for section in sections(&other).into_iter().map(filled_lines) {
        // A heading alone may stand above other text in the document.
        if section.iter().any(|line| !line.starts_with('#')) {
            remove_run(&mut lines, &section);
        }
    }
    let mut rest = lines.concat();
    if lines.len() < count {
        rest = format!("{}{}", rest.trim_end(), text::line_end(document));
    }
    let other_lines = filled_lines(&other);
    let is_repeated_heading = |line: &&str| line.starts_with('#') && other_lines.contains(line);
    let has_only_repeated_headings = filled_lines(&without_markers(&rest))
        .iter()
        .all(is_repeated_heading);
    if has_only_repeated_headings {
        None
    } else {
        Some(rest)
    }
}

/// The document without the sections that are the same in `other`. A section that differs in any
/// way stays whole, since its lines may depend on each other for their meaning.
pub(crate) fn without_equal_sections(document: &str, other: &str) -> String {
    let other = without_markers(other);
    let theirs: Vec<_> = sections(&other).into_iter().map(filled_lines).collect();
    let mut own = sections(document);
    own.retain(|section| !theirs.contains(&filled_lines(section)));
    format!("{}{}", own.concat().trim_end(), text::line_end(document))
}

fn sections(document: &str) -> Vec<&str> {
    let starts: Vec<usize> = cuts(document).into_keys().chain([document.len()]).collect();
    starts
        .windows(2)
        .map(|bounds| &document[bounds[0]..bounds[1]])
        .collect()
}

/// Removes the first occurrence of the lines in `run` that ends a paragraph, with the blank lines
/// in it and after it. Its heading stays if more text stands under that.
fn remove_run(lines: &mut Vec<&str>, run: &[&str]) {
    let filled: Vec<usize> = (0..lines.len())
        .filter(|at| !lines[*at].trim().is_empty())
        .collect();
    let is_text = |at: usize| {
        lines
            .get(at)
            .is_some_and(|line| !line.trim().is_empty() && !line.starts_with(['#', '<']))
    };
    let is_run = |window: &[usize]| {
        let found = window.iter().map(|at| lines[*at].trim_end());
        found.eq(run.iter().copied()) && !is_text(window[run.len() - 1] + 1)
    };
    if let Some(first) = filled.windows(run.len()).position(is_run) {
        let end = filled
            .get(first + run.len())
            .copied()
            .unwrap_or(lines.len());
        let keeps_heading = run[0].starts_with('#') && is_text(end);
        lines.drain(filled[first + usize::from(keeps_heading)]..end);
    }
}

/// Whether two documents are the same but for their blank lines.
pub(crate) fn differ_in_spacing_only(one: &str, other: &str) -> bool {
    filled_lines(one) == filled_lines(other)
}

/// Returns the non-blank lines, without trailing whitespace.
pub(super) fn filled_lines(text: &str) -> Vec<&str> {
    text.trim_start_matches(text::BOM)
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}

#[test]
fn what_is_left_of_a_section_keeps_its_heading_and_a_paragraph_stays_whole() {
    let other = "## Style\n\n- Tabs.\n";
    let list = "## Style\n\n- Tabs.\n- Cents.\n";
    assert_eq!(without_sections_of(list, other).as_deref(), Some(list));
    assert_eq!(
        without_sections_of("# Shop\n\n## Style\n\n- Tabs.\n\nCents.\n", other).as_deref(),
        Some("# Shop\n\n## Style\n\nCents.\n")
    );
}
