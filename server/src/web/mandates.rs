//! Setting and lifting requirements and revocations.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{Change, EntryMandates, MandateChange};
use flicker_domain::model::{Owner, Selector};

use super::page::{Done, Page, Pager, unknown_action};

#[derive(Template)]
#[template(path = "mandates.html")]
struct Mandates<'a> {
    page: &'a Page,
    entries: Vec<EntryMandates>,
    pager: Pager,
}

/// Lists them all, since a mandate can outlive its entry's page.
pub(super) async fn show(page: Page) -> Result<Response> {
    let mut all = page.library().mandates(Owner::Org, &[]).await?.entries;
    all.retain(|one| one.required.is_some() || !one.revocations.is_empty());
    all.sort_by(|a, b| a.key.cmp(&b.key));
    page.render(Mandates {
        page: &page,
        pager: page.pager(all.len() as u64),
        entries: page.one_page(all),
    })
}

pub(super) async fn act(page: &mut Page) -> Result<Done> {
    let change = change_of(page, page.required("entry")?)?;
    page.apply(Owner::Org, vec![Change::Mandate(change)]).await
}

pub(super) fn change_of(page: &Page, entry: Selector) -> Result<MandateChange> {
    let version = page.optional("number")?;
    Ok(match page.field("do") {
        "require" => MandateChange::Require {
            entry,
            by: page.required("date")?,
        },
        "revoke" => MandateChange::Revoke {
            entry,
            version,
            reason: page.required("reason")?,
        },
        "lift_requirement" => MandateChange::LiftRequirement { entry },
        "lift_revocation" => MandateChange::LiftRevocation { entry, version },
        _ => return Err(unknown_action()),
    })
}
