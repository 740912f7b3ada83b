//! Telling a document that git merged from one that a person edited.

use std::collections::BTreeMap;

use super::blocks::is_reserved;
use super::render::{ENFORCED_LABEL, ORG_HEADING};
use super::{Block, remove_block};
use crate::text;

/// Matches the whole document as a sequence of rule texts, and returns their indexes in `rules`,
/// last first. Returns `None` if some text belongs to no rule. Blank lines and what rendering adds
/// around rules are ignored.
pub(crate) fn tile(document: &str, rules: &[&str]) -> Option<Vec<usize>> {
    let document = remove_block(&remove_block(document, Block::Index).ok()?, Block::Guide).ok()?;
    let document = non_blank_lines(&document);
    let rules: Vec<Vec<&str>> = rules.iter().map(|rule| non_blank_lines(rule)).collect();
    let mut by_first_line: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, first) in rules
        .iter()
        .enumerate()
        .filter_map(|(index, lines)| Some((index, *lines.first()?)))
    {
        by_first_line.entry(first).or_default().push(index);
    }

    // `reached[n]` is set if the first `n` lines can be matched. It holds the line at which the
    // last match began, and the rule that matched, or `None` for a generated line.
    let mut reached: Vec<Option<(usize, Option<usize>)>> = vec![None; document.len() + 1];
    reached[0] = Some((0, None));
    for (at, line) in document.iter().enumerate() {
        if reached[at].is_none() {
            continue;
        }
        for &rule in by_first_line.get(line).into_iter().flatten() {
            if document[at..].starts_with(&rules[rule]) {
                reached[at + rules[rule].len()].get_or_insert((at, Some(rule)));
            }
        }
        if is_reserved(line) || [ORG_HEADING, ENFORCED_LABEL].contains(line) {
            reached[at + 1].get_or_insert((at, None));
        }
    }
    let (mut at, mut used) = (document.len(), Vec::new());
    while at > 0 {
        let (from, rule) = reached[at]?;
        used.extend(rule);
        at = from;
    }
    Some(used)
}

fn non_blank_lines(text: &str) -> Vec<&str> {
    text.trim_start_matches(text::BOM)
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect()
}
