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
    /// Which of the old rules it is. `None` is a new section.
    pub(crate) rule: Option<usize>,
    pub(crate) title: Option<String>,
    /// The new text, unless it is as it was.
    pub(crate) text: Option<String>,
    pub(crate) abuts_next: bool,
}

struct Piece<'a> {
    start: usize,
    title: Option<String>,
    text: &'a str,
    /// For an edited piece, the old piece that it continues.
    origin: Option<usize>,
}

/// The rules of `edited`, in its order, keeping the boundaries of `old`. With no old rules, each
/// section is new.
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

    // A rule that starts with no `##` has only its lines to be known by.
    let headless: Vec<usize> = starts
        .iter()
        .copied()
        .filter(|start| !old_cuts.contains_key(start))
        .collect();
    let moved = follow_offsets(&before, &edited.text, &headless);
    old_cuts.extend(headless.iter().map(|start| (*start, None)));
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
            _ => runs.push((
                rule.filter(|rule| seen.insert(*rule)),
                piece,
                piece.text.to_owned(),
            )),
        }
    }
    let count = runs.len();
    let revised = runs
        .into_iter()
        .enumerate()
        .map(|(index, (rule, first, text))| {
            let followed = index + 1 < count || edited.ends_at_block;
            let (text, abuts_next) = settle(rule.map(|rule| old[rule]), text, followed);
            Revised {
                rule,
                title: first.title.clone(),
                text,
                abuts_next,
            }
        });
    Ok(revised.collect())
}

/// The text to publish, if any, so that rendering gives back `found`.
fn settle(old: Option<Part<'_>>, found: String, followed: bool) -> (Option<String>, bool) {
    let plain = Part::plain(&found);
    let abuts_next = if followed {
        !plain.separator("\n").is_empty()
    } else {
        plain.as_last() != found
    };
    let Some(old) = old else {
        return (Some(found), abuts_next);
    };
    let gap = if followed {
        old.separator("\n")
    } else {
        String::new()
    };
    let folded = text::with_lf(&found);
    let is_rendering = |text: &str| {
        folded.trim_start_matches(text::BOM) == text::with_lf(text).trim_start_matches(text::BOM)
    };
    if is_rendering(&format!("{}{gap}", old.text)) || (!followed && is_rendering(old.as_last())) {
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

/// Pairs pieces by their whole text, then by title, then by likeness to the one that stood in their
/// place.
fn match_pieces(old: &[Piece<'_>], new: &mut [Piece<'_>]) {
    let mut free: BTreeSet<usize> = (0..old.len()).collect();
    for origin in new.iter().filter_map(|piece| piece.origin) {
        free.remove(&origin);
    }
    let by_text = |piece: &Piece<'_>| Some(text::with_lf(piece.text).trim().to_owned());
    let by_title = |piece: &Piece<'_>| piece.title.clone();
    for key in [&by_text as &dyn Fn(&Piece<'_>) -> Option<String>, &by_title] {
        let mut candidates: BTreeMap<Option<String>, VecDeque<usize>> = BTreeMap::new();
        for &at in free.iter() {
            candidates.entry(key(&old[at])).or_default().push_back(at);
        }
        for piece in new.iter_mut().filter(|piece| piece.origin.is_none()) {
            piece.origin = candidates
                .get_mut(&key(piece))
                .and_then(VecDeque::pop_front)
                .filter(|at| free.remove(at));
        }
    }
    let mut expected = 0;
    for piece in new {
        if piece.origin.is_none()
            && free.contains(&expected)
            && retitled(old[expected].text, piece.text)
        {
            free.remove(&expected);
            piece.origin = Some(expected);
        }
        expected = piece.origin.map_or(expected, |origin| origin + 1);
    }
}

/// Whether at least half of the lines below the old heading are still there.
fn retitled(old: &str, new: &str) -> bool {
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

/// Where the lines at some offsets of `old` now start in `new`, as new offset to old offset.
fn follow_offsets(old: &str, new: &str, offsets: &[usize]) -> BTreeMap<usize, usize> {
    if offsets.is_empty() {
        return BTreeMap::new();
    }
    let filled = |text| {
        lines(text)
            .map(|(at, line)| (at, line.trim_end()))
            .filter(|(_, line)| !line.is_empty())
            .unzip()
    };
    let ((old_at, old_lines), (new_at, new_lines)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
        (filled(old), filled(new));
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
        moved.extend(now.map(|now| (start(new_at[now]), offset)));
    }
    moved
}
