//! The home page, which says whether all is well.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{Event, FleetState, Outline, Paging, Proposal};
use flicker_domain::model::Owner;

use super::fleet::StateChart;
use super::page::Page;

const SHOWN_PROPOSALS: usize = 5;
const SHOWN_EVENTS: u64 = 8;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: &'a Page,
    outline: &'a Outline,
    chart: StateChart,
    is_any_unseen: bool,
    proposals: flicker_domain::library::Page<Proposal>,
    events: Vec<Event>,
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let latest = Paging::first(SHOWN_EVENTS);
    let overview = page.overview().await?;
    page.render(Home {
        page: &page,
        outline: &*page.outline().await?,
        chart: StateChart::of(&overview, None),
        is_any_unseen: overview.count(None, FleetState::NeverSeen) > 0,
        proposals: page.service().open_proposals(SHOWN_PROPOSALS).await?,
        events: page.library().log(Owner::Org, latest).await?.items,
    })
}
