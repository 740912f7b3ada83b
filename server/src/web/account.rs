//! The page on which a person changes their password or their org.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::{SessionView, SignInMethod};

use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "account.html")]
struct Account<'a> {
    page: &'a Page,
    session: SessionView,
}

pub(super) async fn show(page: Page) -> Result<Response> {
    page.render(Account {
        page: &page,
        session: page.app.accounts.view_session(page.session()).await?,
    })
}

pub(super) async fn change(page: &mut Page) -> Result<Done> {
    let accounts = &page.app.accounts;
    if page.is("do", "switch") {
        let session = accounts
            .switch_org(page.session(), &page.required("org")?)
            .await?;
        return Ok(Done::SignedIn(session, "/".into()));
    }
    accounts
        .change_password(
            page.session(),
            page.field("current"),
            page.field("password"),
        )
        .await?;
    let notice = "Changed your password, and ended your other sessions";
    Ok(Done::notice(notice.to_owned()))
}
