//! The pages that list the org's assignments and a person's own.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{Audience, EntryQuery, Listed, ListedPlacement, PlacementQuery};
use flicker_domain::model::{Name, Owner};

use super::assign::{self, AssignForm};
use super::page::{Done, Page, Pager};

#[derive(Template)]
#[template(path = "policy.html")]
struct Policy<'a> {
    page: &'a Page,
    owner: Owner,
    assignments: Vec<ListedPlacement>,
    pager: Pager,
    groups: Vec<Name>,
    /// The person's own entries.
    entries: Vec<Listed>,
    form: AssignForm,
}

pub(super) async fn show_org(page: Page) -> Result<Response> {
    show(page, Owner::Org).await
}

pub(super) async fn show_own(page: Page) -> Result<Response> {
    show(page, Owner::Personal).await
}

pub(super) async fn change_org(page: &mut Page) -> Result<Done> {
    assign::act(page, Owner::Org, None).await
}

pub(super) async fn change_own(page: &mut Page) -> Result<Done> {
    assign::act(page, Owner::Personal, None).await
}

async fn show(mut page: Page, owner: Owner) -> Result<Response> {
    let form = AssignForm::load(&mut page, owner, None).await?;
    let outline = page.outline().await?;
    let mut query = PlacementQuery::default();
    query.audience = page.optional::<Audience>("in")?;
    query.search = page.field("q").to_owned();
    let found = page
        .service()
        .placements(owner, &outline, &query, page.paging())
        .await?;
    let mut entries = Vec::new();
    if owner == Owner::Personal {
        entries = page
            .library()
            .all_entries(owner, &EntryQuery::owned_by(owner))
            .await?;
    }
    page.render(Policy {
        page: &page,
        owner,
        assignments: found.items,
        pager: page.pager(found.total),
        groups: outline
            .groups
            .keys()
            .filter(|_| owner == Owner::Org)
            .cloned()
            .collect(),
        entries,
        form,
    })
}
