//! Finding a skill in a request.

use super::project;
use crate::harness::personal_name;
use crate::kinds::{Arrival, RequestSearch, SearchResult};
use crate::limits;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Owner};
use crate::projection::OutputGroup;
use crate::text::single_spaced;

/// A harness may cut a description a little before its limit, to make room for an ellipsis.
const CUT_SLACK: usize = 16;

pub(super) fn find(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> SearchResult {
    let result = find_listing(assigned, search);
    let limit = search
        .harness
        .declaration()
        .listing
        .map_or(usize::MAX, |listing| listing.description_chars);
    let is_past_limit = assigned.version.content.description.chars().count() > limit;
    match result.arrival {
        Arrival::Missing if is_kept_off_the_list(assigned, search) => {
            SearchResult::new(Arrival::Unlisted, 0)
        }
        Arrival::CutShort if is_past_limit && result.bytes + CUT_SLACK >= limit => {
            let detail = format!("the harness sends at most {limit} characters of a description");
            SearchResult {
                detail,
                fails: false,
                ..result
            }
        }
        _ => result,
    }
}

pub(super) fn is_leaked(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> bool {
    let is_unwanted = match search.expected(assigned.key()) {
        // The person's own version has another name, so the committed one can arrive beside it.
        Some(expected) => is_renamed(expected, search) && !is_renamed(assigned, search),
        None => true,
    };
    is_unwanted && find_listing(assigned, search).is_present()
}

fn find_listing(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> SearchResult {
    let content = &assigned.version.content;
    let (name, declared_name) = if is_renamed(assigned, search) {
        (personal_name(&assigned.key().name), None)
    } else {
        (
            assigned.key().name.clone(),
            content.declared_name.as_deref(),
        )
    };
    let listed = search
        .request
        .skills
        .iter()
        .filter(|(listed, _)| name == **listed || declared_name == Some(listed));
    let sent: Vec<String> = listed.map(|(_, sent)| single_spaced(sent)).collect();
    let bytes = sent
        .iter()
        .map(|sent| name.as_str().len() + sent.len())
        .sum();

    let description = single_spaced(&content.description);
    if sent.iter().any(|sent| sent.starts_with(&description)) {
        SearchResult::new(
            if sent.len() > 1 {
                Arrival::Duplicated
            } else {
                Arrival::Delivered
            },
            bytes,
        )
    } else if sent
        .iter()
        .any(|sent| description.starts_with(sent.trim_end_matches(['…', '.'])))
    {
        SearchResult::new(Arrival::CutShort, bytes)
    } else {
        SearchResult::new(Arrival::Missing, 0)
    }
}

/// Whether this is a person's skill, written beside the committed one that it replaces.
fn is_renamed(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> bool {
    let main = EntryKey::new(EntryKind::SKILL, personal_name(&assigned.key().name)).main_suffix();
    let group = OutputGroup::Entry(assigned.key().clone());
    assigned.assignment.owner == Owner::Personal
        && search.written.iter().any(|written| {
            written.group == group && written.destination.place.as_str().ends_with(&main)
        })
}

/// Whether the skill asks not to be listed, in its frontmatter or in the harness's own way.
fn is_kept_off_the_list(assigned: &AssignedVersion, search: &RequestSearch<'_>) -> bool {
    if project::is_unlisted(assigned, search.blobs) {
        return true;
    }
    let Some((file, switch)) = search.harness.declaration().unlisted_by else {
        return false;
    };
    let own = search
        .written
        .iter()
        .filter(|written| written.group.entry() == Some(assigned.key()));
    own.map(|written| &written.destination.place)
        .filter(|path| path.as_str().ends_with(file))
        .filter_map(|path| {
            search
                .workspace
                .read_text(path, limits::SKILL_MAIN_BYTES)
                .ok()?
        })
        .any(|text| text.lines().any(|line| line.trim() == switch))
}
