//! The pages for signing in, accepting an invitation and signing out.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::Invitation;

use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    page: &'a Page,
    invitation: Option<Invitation>,
}

pub(super) async fn form(page: Page) -> Result<Response> {
    page.render(SignIn {
        page: &page,
        invitation: None,
    })
}

pub(super) async fn submit(page: &mut Page) -> Result<Done> {
    let org = Some(page.field("org").trim()).filter(|org| !org.is_empty());
    let session = page
        .app
        .accounts
        .sign_in(page.field("email"), page.field("password"), org)
        .await?;
    // Only a path on this site is accepted, so that a link cannot redirect someone elsewhere.
    let is_ours = |next: &&str| {
        next.starts_with('/')
            && !next.contains("//")
            && next
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "/-_.%".contains(c))
    };
    Ok(Done::SignedIn(
        session,
        Some(page.field("next"))
            .filter(is_ours)
            .unwrap_or("/library")
            .to_owned(),
    ))
}

pub(super) async fn invitation(page: Page) -> Result<Response> {
    page.render(SignIn {
        page: &page,
        invitation: Some(
            page.app
                .accounts
                .invitation(&page.path_param::<String>("secret")?)
                .await?,
        ),
    })
}

pub(super) async fn accept(page: &mut Page) -> Result<Done> {
    Ok(Done::SignedIn(
        page.app
            .accounts
            .accept(
                &page.path_param::<String>("secret")?,
                page.field("password"),
            )
            .await?,
        "/library".into(),
    ))
}

pub(super) async fn enter(page: Page) -> Result<Response> {
    page.redirect_with_session(
        Some(
            page.app
                .accounts
                .follow_link(&page.path_param::<String>("secret")?)
                .await?,
        ),
        "/library",
    )
}

pub(super) async fn leave(page: Page) -> Result<Response> {
    page.app
        .accounts
        .sign_out(page.visitor.as_ref().map_or("", |visitor| &visitor.session))
        .await?;
    page.redirect_with_session(None, "/sign-in")
}
