//! Finding a skill in a request.

use super::project;
use crate::harness::personal_name;
use crate::kinds::request::single_spaced;
use crate::kinds::{Arrival, RequestSearch, Sighting};
use crate::limits;
use crate::model::{Kind, Owner, Row};
use crate::projection::Holder;

/// A harness may cut a description a little before its limit, to make room for an ellipsis.
const CUT_SLACK: usize = 16;

pub(super) fn find(row: &Row, search: &RequestSearch<'_>) -> Sighting {
    let sighting = find_listing(row, search);
    let limit = search.harness.declaration().listing.map_or(usize::MAX, |listing| listing.description_chars);
    let is_past_limit = row.version.content.description.chars().count() > limit;
    match sighting.arrival {
        Arrival::Missing if is_kept_off_the_list(row, search) => Sighting::new(Arrival::Unlisted, 0),
        Arrival::CutShort if is_past_limit && sighting.bytes + CUT_SLACK >= limit => {
            let detail = format!("the harness sends at most {limit} characters of a description");
            Sighting { detail, fails: false, ..sighting }
        }
        _ => sighting,
    }
}

pub(super) fn is_leaked(row: &Row, search: &RequestSearch<'_>) -> bool {
    let is_unwanted = match search.expected(row.key()) {
        // The person's own version has another name, so the committed one can arrive beside it.
        Some(expected) => is_renamed(expected, search) && !is_renamed(row, search),
        None => true,
    };
    is_unwanted && find_listing(row, search).is_present()
}

fn find_listing(row: &Row, search: &RequestSearch<'_>) -> Sighting {
    let content = &row.version.content;
    let (name, declared_name) = if is_renamed(row, search) {
        (personal_name(&row.key().name), None)
    } else {
        (row.key().name.clone(), content.declared_name.as_deref())
    };
    let listed = search.request.skills.iter().filter(|(listed, _)| name == **listed || declared_name == Some(listed));
    let sent: Vec<String> = listed.map(|(_, sent)| single_spaced(sent)).collect();
    let bytes = sent.iter().map(|sent| name.as_str().len() + sent.len()).sum();

    let description = single_spaced(&content.description);
    if sent.iter().any(|sent| sent.starts_with(&description)) {
        Sighting::new(if sent.len() > 1 { Arrival::Duplicated } else { Arrival::Delivered }, bytes)
    } else if sent.iter().any(|sent| description.starts_with(sent.trim_end_matches(['…', '.']))) {
        Sighting::new(Arrival::CutShort, bytes)
    } else {
        Sighting::new(Arrival::Missing, 0)
    }
}

/// Whether this is a person's skill, written beside the committed one that it replaces.
fn is_renamed(row: &Row, search: &RequestSearch<'_>) -> bool {
    let main = format!("/{}/{}", personal_name(&row.key().name), Kind::Skill.main_file());
    let holder = Holder::Entry(row.key().clone());
    row.assignment.owner == Owner::Personal
        && search.written.iter().any(|written| written.holder == holder && written.spot.place.as_str().ends_with(&main))
}

/// Whether the skill asks not to be listed, in its frontmatter or in the harness's own way.
fn is_kept_off_the_list(row: &Row, search: &RequestSearch<'_>) -> bool {
    if project::is_unlisted(row, search.blobs) {
        return true;
    }
    let Some((file, switch)) = search.harness.declaration().unlisted_by else { return false };
    let own = search.written.iter().filter(|written| written.holder.entry() == Some(row.key()));
    own.map(|written| &written.spot.place)
        .filter(|place| place.as_str().ends_with(file))
        .filter_map(|place| search.workspace.read_text(place, limits::SKILL_MAIN_BYTES).ok()?)
        .any(|text| text.lines().any(|line| line.trim() == switch))
}
