//! The page on which a person types the code that their command line shows.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::DeviceRequest;

use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "device.html")]
struct Device<'a> {
    page: &'a Page,
    /// What the typed code asks for. The person sees it before they approve.
    request: Option<DeviceRequest>,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let mut request = None;
    // A code never comes from the address, so that no link can fill in someone else's.
    if page.is_form && page.refusal.is_none() {
        let accounts = &page.app.accounts;
        match accounts
            .token_request(page.caller(), page.field("code"))
            .await
        {
            Ok(found) => request = Some(found),
            Err(error) => page.refusal = Some(crate::refusal::public(error)),
        }
    }
    page.render(Device {
        page: &page,
        request,
    })
}

pub(super) async fn answer(page: &mut Page) -> Result<Done> {
    let (is_approved, notice) = match page.field("answer") {
        "approve" => (true, "Approved. You can go back to your terminal"),
        "deny" => (false, "Denied. That command line gets no token"),
        _ => return Ok(Done::Show),
    };
    page.app
        .accounts
        .answer_token_request(page.caller(), page.field("code"), is_approved)
        .await?;
    Ok(Done::go_to("/account/tokens", notice.to_owned()))
}
