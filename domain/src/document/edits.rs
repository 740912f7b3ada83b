//! Tracing an edited document back to the rules that it was rendered from.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use similar::{Algorithm, DiffOp};

use super::blocks::lines;
use super::split::cuts;
use super::{Part, SplitDocument};
use crate::{Result, limits, text};

/// One rule of the edited document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Revised {
    /// The index of the old rule that this is, or `None` for a new section.
    pub(crate) rule: Option<usize>,
    pub(crate) title: Option<String>,
    /// The new text, or `None` if it is unchanged.
    pub(crate) text: Option<String>,
    /// See [`Part::abuts_next`].
    pub(crate) abuts_next: bool,
}

/// One section of a document. A rule is one or more of these.
struct Piece<'a> {
    start: usize,
    title: Option<String>,
    text: &'a str,
    /// For an edited piece, the old piece that it continues.
    origin: Option<usize>,
}

/// Splits `edited` into rules, in its own order, keeping the boundaries between the rules of `old`.
/// With no old rules, each section is a new rule.
pub(crate) fn revise(old: &[Part<'_>], edited: &SplitDocument) -> Result<Vec<Revised>> {
    let mut before = String::new();
    let mut starts = Vec::new();
    for (index, part) in old.iter().enumerate() {
        starts.push(before.len());
        if index + 1 < old.len() || edited.ends_at_block {
            before += part.text.trim_start_matches(text::BOM);
            before += &part.separator("\n");
        } else {
            before += part.as_last().trim_start_matches(text::BOM);
        }
    }
    let mut old_cuts = cuts(&before);
    let mut new_cuts = cuts(&edited.text);
    limits::SECTIONS.check(
        "the document",
        new_cuts.len().saturating_sub(old_cuts.len()),
    )?;

    // A rule that does not start with a `##` heading can be found only by diffing the lines.
    let starts_without_heading: Vec<usize> = starts
        .iter()
        .copied()
        .filter(|start| !old_cuts.contains_key(start))
        .collect();
    let moved = follow_offsets(&before, &edited.text, &starts_without_heading);
    old_cuts.extend(starts_without_heading.iter().map(|start| (*start, None)));
    for start in moved.keys() {
        new_cuts.entry(*start).or_insert(None);
    }
    let old_pieces = pieces(&before, old_cuts);
    let mut pieces = pieces(&edited.text, new_cuts);
    for piece in &mut pieces {
        piece.origin = moved
            .get(&piece.start)
            .map(|start| old_pieces.partition_point(|old| old.start < *start));
    }
    match_pieces(&old_pieces, &mut pieces);

    let rule_of = |piece: &Piece<'_>| {
        piece
            .origin
            .map(|at| starts.partition_point(|start| *start <= old_pieces[at].start) - 1)
    };
    // Consecutive pieces of one rule form a run: the old rule's index, the first piece, and the
    // text so far.
    let mut runs: Vec<(Option<usize>, &Piece<'_>, String)> = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, piece) in pieces.iter().enumerate() {
        // A new section between two pieces of one rule belongs to that rule.
        let rule = rule_of(piece).or_else(|| {
            runs.last()?
                .0
                .filter(|last| pieces[index..].iter().find_map(rule_of) == Some(*last))
        });
        match runs.last_mut() {
            Some((last, _, text)) if rule.is_some() && *last == rule => *text += piece.text,
            _ => {
                // If a rule's pieces were moved apart, only the first run is still that rule.
                let is_first_run = rule.is_some_and(|rule| seen.insert(rule));
                let rule = if is_first_run { rule } else { None };
                runs.push((rule, piece, piece.text.to_owned()));
            }
        }
    }
    let count = runs.len();
    let revised = runs
        .into_iter()
        .enumerate()
        .map(|(index, (rule, first, text))| {
            let has_next = index + 1 < count || edited.ends_at_block;
            let (text, abuts_next) = text_to_publish(rule.map(|rule| old[rule]), text, has_next);
            Revised {
                rule,
                title: first.title.clone(),
                text,
                abuts_next,
            }
        });
    Ok(revised.collect())
}

/// Returns the text and the `abuts_next` with which a rule renders as `found`. The text is `None`
/// if the old rule already does. `has_next` says whether a rule or a block follows it.
fn text_to_publish(old: Option<Part<'_>>, found: String, has_next: bool) -> (Option<String>, bool) {
    let plain = Part::plain(&found);
    let abuts_next = if has_next {
        !plain.separator("\n").is_empty()
    } else {
        plain.as_last() != found
    };
    let Some(old) = old else {
        return (Some(found), abuts_next);
    };
    let gap = if has_next {
        old.separator("\n")
    } else {
        String::new()
    };
    let folded = text::with_lf(&found);
    let is_rendering = |text: &str| {
        folded.trim_start_matches(text::BOM) == text::with_lf(text).trim_start_matches(text::BOM)
    };
    if is_rendering(&format!("{}{gap}", old.text)) || (!has_next && is_rendering(old.as_last())) {
        return (None, old.abuts_next);
    }
    // The gap that rendering added is not the author's, and nor are the line ends that git may have
    // converted.
    let own = match folded.strip_suffix("\n\n") {
        Some(rest) if !gap.is_empty() && !rest.ends_with('\n') => &folded[..=rest.len()],
        _ => &folded,
    };
    (
        Some(text::with_line_end(own, text::line_end(old.text))),
        abuts_next,
    )
}

fn pieces(text: &str, cuts: BTreeMap<usize, Option<String>>) -> Vec<Piece<'_>> {
    let ends: Vec<usize> = cuts.keys().skip(1).copied().chain([text.len()]).collect();
    cuts.into_iter()
        .zip(ends)
        .map(|((start, title), end)| Piece {
            start,
            title,
            text: &text[start..end],
            origin: None,
        })
        .collect()
}

/// Sets the `origin` of new pieces. They are matched by their whole text, then by title, and then
/// by similarity to the old piece at the same position.
fn match_pieces(old: &[Piece<'_>], new: &mut [Piece<'_>]) {
    let mut unmatched: BTreeSet<usize> = (0..old.len()).collect();
    for origin in new.iter().filter_map(|piece| piece.origin) {
        unmatched.remove(&origin);
    }
    let by_text = |piece: &Piece<'_>| Some(text::with_lf(piece.text).trim().to_owned());
    let by_title = |piece: &Piece<'_>| piece.title.clone();
    for key in [&by_text as &dyn Fn(&Piece<'_>) -> Option<String>, &by_title] {
        let mut candidates: BTreeMap<Option<String>, VecDeque<usize>> = BTreeMap::new();
        for &at in unmatched.iter() {
            candidates.entry(key(&old[at])).or_default().push_back(at);
        }
        for piece in new.iter_mut().filter(|piece| piece.origin.is_none()) {
            piece.origin = candidates
                .get_mut(&key(piece))
                .and_then(VecDeque::pop_front);
            if let Some(origin) = piece.origin {
                unmatched.remove(&origin);
            }
        }
    }
    let mut expected = 0;
    for piece in new {
        if piece.origin.is_none()
            && unmatched.contains(&expected)
            && is_retitled(old[expected].text, piece.text)
        {
            unmatched.remove(&expected);
            piece.origin = Some(expected);
        }
        expected = piece.origin.map_or(expected, |origin| origin + 1);
    }
}

/// Whether at least half of the lines below the old heading are still there.
fn is_retitled(old: &str, new: &str) -> bool {
    let body = |text: &str| -> BTreeSet<String> {
        text.lines()
            .skip(1)
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    };
    let old = body(old);
    !old.is_empty() && 2 * old.intersection(&body(new)).count() >= old.len()
}

/// Finds where the lines at some offsets of `old` now start in `new`. Returns a map from new offset
/// to old offset.
fn follow_offsets(old: &str, new: &str, offsets: &[usize]) -> BTreeMap<usize, usize> {
    if offsets.is_empty() {
        return BTreeMap::new();
    }
    let (old_at, old_lines) = non_blank_lines(old);
    let (new_at, new_lines) = non_blank_lines(new);
    let ops = similar::capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines);
    let mut moved = BTreeMap::new();
    for &offset in offsets {
        let line = old_at.partition_point(|at| *at < offset);
        let Some(op) = ops.get(ops.partition_point(|op| op.old_range().end <= line)) else {
            continue;
        };
        let into = line - op.old_range().start;
        // Lines that were cut from the top of a rule leave it starting at its first kept line,
        // unless that is a heading.
        let kept = |at: usize| {
            new_lines
                .get(at)
                .is_some_and(|line: &&str| !line.starts_with("## "))
        };
        let now = match *op {
            DiffOp::Delete { new_index, .. } => Some(new_index).filter(|at| kept(*at)),
            _ => Some(op.new_range().start + into).filter(|at| op.new_range().contains(at)),
        };
        let leading_blank_lines = &old[offset..old_at[line]];
        let start = |at: usize| {
            new[..at]
                .strip_suffix(leading_blank_lines)
                .map_or(at, str::len)
        };
        if let Some(now) = now {
            moved.insert(start(new_at[now]), offset);
        }
    }
    moved
}

/// Returns the offsets of the non-blank lines, and those lines without trailing whitespace.
fn non_blank_lines(text: &str) -> (Vec<usize>, Vec<&str>) {
    lines(text)
        .map(|(at, line)| (at, line.trim_end()))
        .filter(|(_, line)| !line.is_empty())
        .unzip()
}
