//! One search over entries, projects, packs and groups.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{EntryQuery, Listed, Paging};
use flicker_domain::model::{Name, Owner};

use super::page::Page;

const SHOWN: usize = 10;

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    page: &'a Page,
    entries: flicker_domain::library::Page<Listed>,
    projects: Found<'a>,
    packs: Found<'a>,
    groups: Found<'a>,
}

struct Found<'a> {
    first: Vec<&'a Name>,
    total: usize,
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (outline, typed) = (page.outline().await?, page.field("q"));
    let mut query = EntryQuery::default();
    query.search = typed.to_owned();
    let paging = Paging::first(SHOWN as u64);
    page.render(Search {
        page: &page,
        entries: page
            .service()
            .search(Owner::Personal, query, paging)
            .await?,
        projects: Found::among(
            outline.projects.iter().map(|one| &one.name),
            "project/",
            typed,
        ),
        packs: Found::among(outline.packs.keys(), "pack/", typed),
        groups: Found::among(outline.groups.keys(), "group/", typed),
    })
}

impl<'a> Found<'a> {
    /// The search may start with `prefix`. An exact match comes first.
    fn among(names: impl Iterator<Item = &'a Name>, prefix: &str, typed: &str) -> Self {
        let typed = typed.trim().to_lowercase();
        let wanted = typed.strip_prefix(prefix).unwrap_or(&typed);
        let mut first: Vec<_> = names.filter(|name| holds(name, wanted)).collect();
        let total = first.len();
        first.sort_by_key(|name| name.as_str().len() != wanted.len());
        first.truncate(SHOWN);
        Self { first, total }
    }
}

/// Whether a name holds a text that is in lower case, whatever its own case is.
pub(super) fn holds(name: &Name, lower_case: &str) -> bool {
    let name = name.as_str();
    name.contains(lower_case)
        || (name.contains(char::is_uppercase) && name.to_lowercase().contains(lower_case))
}
