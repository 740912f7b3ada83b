//! Finding a rule in a request.

use super::scope::RuleScope;
use crate::harness::CapturedRequest;
use crate::kinds::{Arrival, RequestSearch, SearchResult, trimmed_lines};
use crate::model::AssignedVersion;
use crate::projection::Loading;
use crate::{Result, text};

pub(super) fn find(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<SearchResult> {
    match (search.loading)(assigned.key()) {
        Some(Loading::OnDemand) => return Ok(SearchResult::new(Arrival::OnDemand, 0)),
        Some(Loading::Pointer) => return find_pointer(assigned, search),
        _ => {}
    }
    let passages = passages(assigned, search)?;
    let has_arrived = |passage: &String| occurrences(&search.request_lines, passage) > 0;
    let bytes = passages
        .iter()
        .filter(|passage| has_arrived(passage))
        .map(String::len)
        .sum();
    if passages.iter().all(has_arrived) {
        let arrival = if is_too_frequent(assigned, search)? {
            Arrival::Duplicated
        } else {
            Arrival::Delivered
        };
        return Ok(SearchResult::new(arrival, bytes));
    }
    // A harness whose own document has some of the paragraphs is given only the others.
    let rule = text::with_lf(search.blobs.text_of(assigned)?);
    let mut paragraphs = rule
        .split("\n\n")
        .flat_map(|paragraph| passages_of(paragraph, search.request));
    if paragraphs.all(|paragraph| has_arrived(&paragraph)) {
        return Ok(SearchResult {
            detail: "its paragraphs arrive apart".into(),
            ..SearchResult::new(Arrival::Delivered, rule.len())
        });
    }
    let first_line = passages
        .first()
        .and_then(|passage| passage.lines().nth(1))
        .unwrap_or_default();
    let start = format!("\n{}", &first_line[..first_line.floor_char_boundary(80)]);
    let arrival = if search.request_lines.contains(&start) {
        Arrival::CutShort
    } else {
        Arrival::Missing
    };
    Ok(SearchResult::new(arrival, bytes))
}

fn find_pointer(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<SearchResult> {
    let (scope, _) = RuleScope::of_version(&assigned.version.content, search.blobs)?;
    let start = scope.pointer_start();
    let line = search
        .request_lines
        .lines()
        .find(|line| line.starts_with(&start));
    Ok(SearchResult {
        detail: "as a pointer to its file".into(),
        ..SearchResult::of_size(line.map(str::len))
    })
}

/// Whether a request holds all of this text, apart from the comments that the harness takes out.
pub(crate) fn has_arrived(text: &str, request: &CapturedRequest) -> bool {
    let lines = trimmed_lines(&request.text);
    passages_of(text, request)
        .iter()
        .all(|passage| lines.contains(&passage[1..]))
}

/// Whether the rule's longest passage is in the request more often than in the rules that should be
/// there.
pub(super) fn is_too_frequent(
    assigned: &AssignedVersion,
    search: &RequestSearch<'_>,
) -> Result<bool> {
    let longest = passages(assigned, search)?
        .into_iter()
        .max_by_key(String::len);
    Ok(longest.is_some_and(|passage| {
        occurrences(&search.request_lines, &passage) > occurrences(&search.expected_lines, &passage)
    }))
}

/// The rule's lines, in runs between the comments that the harness takes out.
fn passages(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<Vec<String>> {
    Ok(passages_of(search.blobs.text_of(assigned)?, search.request))
}

fn passages_of(text: &str, request: &CapturedRequest) -> Vec<String> {
    let mut passages = vec![String::new()];
    let mut in_comment = false;
    for line in trimmed_lines(text).lines().skip(1) {
        in_comment |= request.strips_comments && line.starts_with("<!--");
        match passages.last_mut() {
            Some(passage) if !in_comment => passage.extend(["\n", line]),
            _ => passages.push(String::new()),
        }
        in_comment &= !line.contains("-->");
    }
    passages.retain(|passage| !passage.is_empty());
    passages
}

/// Counts the occurrences of a passage that end at the end of a line, or at a tag that the harness
/// added.
fn occurrences(lines: &str, passage: &str) -> usize {
    let ends = |at: usize| {
        matches!(
            lines.as_bytes().get(at + passage.len()),
            None | Some(b'\n' | b'<')
        )
    };
    memchr::memmem::find_iter(lines.as_bytes(), passage)
        .filter(|at| ends(*at))
        .count()
}
