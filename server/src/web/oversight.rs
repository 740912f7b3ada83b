//! The pages for proposals and the audit trail.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{Event, Proposal, Verdict};
use flicker_domain::model::Owner;

use super::diff::{DiffLine, diff_lines};
use super::page::{Done, Page, Pager, unknown_action};

#[derive(Template)]
#[template(path = "proposals.html")]
struct Proposals<'a> {
    page: &'a Page,
    proposals: Vec<Proposal>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "proposal.html")]
struct OneProposal<'a> {
    page: &'a Page,
    diff: Vec<DiffLine>,
    proposal: Proposal,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct Audit<'a> {
    page: &'a Page,
    events: Vec<Event>,
    pager: Pager,
}

pub(super) async fn proposals(page: Page) -> Result<Response> {
    let found = page.library().proposals(page.paging()).await?;
    page.render(Proposals {
        page: &page,
        proposals: found.items,
        pager: page.pager(found.total),
    })
}

pub(super) async fn proposal(page: Page) -> Result<Response> {
    let proposal = page
        .library()
        .proposal(page.path_param::<u32>("id")?.into())
        .await?;
    page.render(OneProposal {
        page: &page,
        diff: diff_lines(&proposal.diff),
        proposal,
    })
}

pub(super) async fn decide(page: &mut Page) -> Result<Done> {
    let verdict = match page.field("do") {
        "approve" => Verdict::Approve,
        "reject" => Verdict::Reject,
        _ => return Err(unknown_action()),
    };
    let id = page.path_param::<u32>("id")?.into();
    Ok(Done::notice(page.library().decide(id, verdict).await?))
}

pub(super) async fn audit(page: Page) -> Result<Response> {
    let found = page.library().log(Owner::Org, page.paging()).await?;
    page.render(Audit {
        page: &page,
        events: found.items,
        pager: page.pager(found.total),
    })
}
