//! The pages that manage keys and tokens.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::{Authority, KeyTerms, Lifetime, ListedCredential, Trust};
use flicker_domain::library::Stage;

use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "credentials.html")]
struct Credentials<'a> {
    page: &'a Page,
    /// Whether these are the org's keys, and not the visitor's own tokens.
    are_keys: bool,
    credentials: Vec<ListedCredential>,
    trusts: Vec<Trust>,
}

pub(super) async fn keys(page: Page) -> Result<Response> {
    let (accounts, authority) = (&page.app.accounts, Authority::Caller(page.caller()));
    page.render(Credentials {
        page: &page,
        are_keys: true,
        credentials: accounts.list_keys(authority).await?,
        trusts: accounts.trusts(authority).await?,
    })
}

pub(super) async fn tokens(page: Page) -> Result<Response> {
    page.render(Credentials {
        page: &page,
        are_keys: false,
        credentials: page.app.accounts.list_own_tokens(page.caller()).await?,
        trusts: Vec::new(),
    })
}

pub(super) async fn change_keys(page: &mut Page) -> Result<Done> {
    let (accounts, authority) = (&page.app.accounts, Authority::Caller(page.caller()));
    let stage = page.optional("stage")?.unwrap_or_default();
    match page.field("do") {
        "revoke" => revoke(page).await,
        "stage" => {
            let prefix = accounts
                .set_stage(authority, page.field("prefix"), stage)
                .await?;
            let notice = format!("{prefix} is in the {stage} stage");
            Ok(Done::notice(notice))
        }
        "remove_trust" => {
            accounts
                .remove_trust(authority, page.required("trust")?)
                .await?;
            Ok(Done::notice(
                "Removed the trust. Its jobs are refused from now on".to_owned(),
            ))
        }
        _ => {
            page.refuse_repeat().await?;
            let terms = KeyTerms {
                label: page.field("label").into(),
                read_only: page.is("read_only", "on"),
                stage,
            };
            let secret = accounts.create_key_lasting(authority, terms, lifetime(page)?);
            secret.await.map(Done::Secret)
        }
    }
}

pub(super) async fn change_tokens(page: &mut Page) -> Result<Done> {
    if page.is("do", "revoke") {
        return revoke(page).await;
    }
    page.refuse_repeat().await?;
    let accounts = &page.app.accounts;
    let secret =
        accounts.create_own_token_lasting(page.caller(), page.field("label"), lifetime(page)?);
    secret.await.map(Done::Secret)
}

fn lifetime(page: &Page) -> Result<Option<Lifetime>> {
    match page.field("expires").trim() {
        "" => Ok(None),
        typed => typed.parse().map(Some),
    }
}

async fn revoke(page: &Page) -> Result<Done> {
    let (accounts, authority) = (&page.app.accounts, Authority::Caller(page.caller()));
    let prefix = accounts.revoke(authority, page.field("prefix")).await?;
    Ok(Done::notice(format!("Revoked {prefix}")))
}
