//! The pages that manage keys, members and tokens.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::{Authority, Credential, Email, KeyTerms, Membership};

use flicker_domain::library::{Role, Stage};

use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "credentials.html")]
struct Credentials<'a> {
    page: &'a Page,
    /// Whether these are the org's keys, and not the visitor's own tokens.
    are_keys: bool,
    credentials: Vec<Credential>,
}

#[derive(Template)]
#[template(path = "members.html")]
struct Members<'a> {
    page: &'a Page,
    members: Vec<Membership>,
}

pub(super) async fn keys(page: Page) -> Result<Response> {
    page.render(Credentials {
        page: &page,
        are_keys: true,
        credentials: page
            .app
            .accounts
            .keys(Authority::Caller(page.caller()))
            .await?,
    })
}

pub(super) async fn tokens(page: Page) -> Result<Response> {
    page.render(Credentials {
        page: &page,
        are_keys: false,
        credentials: page.app.accounts.own_tokens(page.caller()).await?,
    })
}

pub(super) async fn members(page: Page) -> Result<Response> {
    page.render(Members {
        page: &page,
        members: page
            .app
            .accounts
            .members(Authority::Caller(page.caller()))
            .await?,
    })
}

pub(super) async fn change_keys(page: &mut Page) -> Result<Done> {
    let accounts = &page.app.accounts;
    let authority = Authority::Caller(page.caller());
    let stage = page.optional("stage")?.unwrap_or_default();
    match page.field("do") {
        "revoke" => revoke(page).await,
        "stage" => Ok(Done::Redirect(
            format!(
                "{} is in the {stage} stage",
                accounts
                    .set_stage(authority, page.field("prefix"), stage)
                    .await?
            ),
            None,
        )),
        _ => accounts
            .create_key(
                authority,
                KeyTerms {
                    label: page.field("label").into(),
                    read_only: page.is("read_only", "on"),
                    stage,
                },
            )
            .await
            .map(Done::Secret),
    }
}

pub(super) async fn change_tokens(page: &mut Page) -> Result<Done> {
    if page.is("do", "revoke") {
        revoke(page).await
    } else {
        page.app
            .accounts
            .create_own_token(page.caller(), page.field("label"))
            .await
            .map(Done::Secret)
    }
}

pub(super) async fn change_members(page: &mut Page) -> Result<Done> {
    let accounts = &page.app.accounts;
    let authority = Authority::Caller(page.caller());
    let email = page.field("email").parse::<Email>()?;
    let message = match page.field("do") {
        "remove" => accounts
            .remove_member(authority, &email)
            .await
            .map(|()| format!("Removed {email}"))?,
        "role" => accounts
            .set_role(authority, &email, page.required("role")?)
            .await
            .map(|()| format!("Changed the role of {email}"))?,
        _ => {
            return Ok(Done::Secret(super::invitation_link(
                &page.origin,
                &accounts
                    .invite(page.caller(), &email, page.required("role")?)
                    .await?,
            )));
        }
    };
    Ok(Done::Redirect(message, None))
}

async fn revoke(page: &Page) -> Result<Done> {
    Ok(Done::Redirect(
        format!(
            "Revoked {}",
            page.app
                .accounts
                .revoke(Authority::Caller(page.caller()), page.field("prefix"))
                .await?
        ),
        None,
    ))
}
