//! The addresses of pages.

use flicker_domain::library::{Audience, Carried};
use flicker_domain::model::{EntryId, EntryKey, Owner};

pub(crate) fn link(path: &str, query: &[(&str, &str)]) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query.iter().filter(|(_, value)| !value.is_empty()))
        .finish();
    if query.is_empty() {
        path.to_owned()
    } else {
        format!("{path}?{query}")
    }
}

/// Percent-encodes a name for use as one segment of a path.
pub(super) fn part(name: impl ToString) -> String {
    url::form_urlencoded::byte_serialize(name.to_string().as_bytes()).collect()
}

pub(super) fn entry_path(id: &EntryId) -> String {
    format!(
        "/entries/{}/{}/{}",
        id.owner,
        id.key.entry_kind(),
        part(&id.key.name)
    )
}

pub(super) fn org_entry_path(key: &EntryKey) -> String {
    entry_path(&EntryId {
        owner: Owner::Org,
        key: key.clone(),
    })
}

/// The page that lists an owner's assignments.
pub(super) fn assignments_path(owner: &Owner) -> &'static str {
    match owner {
        Owner::Org => "/settings/agents",
        Owner::Personal => "/settings/my-agents",
    }
}

pub(super) fn project_path(project: impl ToString, tab: &str) -> String {
    format!("/projects/{}/{tab}", part(project))
}

/// The page that shows what a project gets, or who is in a group.
pub(super) fn audience_path(audience: &Audience) -> String {
    match audience {
        Audience::Project(project) => project_path(project, "agents"),
        Audience::Group(group) => link("/projects", &[("group", group.as_str())]),
        _ => "/projects".to_owned(),
    }
}

/// The list of a pack's entries, for a live pack.
pub(super) fn pack_path(carried: &Carried) -> String {
    match carried {
        Carried::Pack(pack) => link("/library", &[("pack", pack.as_str())]),
        _ => "/library".to_owned(),
    }
}
