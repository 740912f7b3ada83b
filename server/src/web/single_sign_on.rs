//! The two addresses of single sign-on: the one that leaves for the provider, and the one that it
//! returns to.

use axum::response::{IntoResponse, Redirect, Response};
use flicker_domain::accounts::Session;
use flicker_domain::{Error, Result};
use serde::{Deserialize, Serialize};

use super::page::Page;
use super::sign_in;
use crate::cookies::SIGN_ON;
use crate::oidc::{Flow, Provider};

const SIGN_ON_SECONDS: i64 = 10 * 60;

/// A sign-on in progress. The browser keeps it, so that any replica can finish it.
#[derive(Serialize, Deserialize)]
struct SignOn {
    flow: Flow,
    next: String,
    org: Option<String>,
    invitation: Option<String>,
    exp: i64,
}

pub(super) async fn start(page: Page) -> Result<Response> {
    let (url, flow) = match provider(&page)?.begin().await {
        Ok(begun) => begun,
        Err(error) => return sign_in::refused(page, error),
    };
    let sign_on = SignOn {
        flow,
        next: sign_in::next_path(&page),
        org: page.optional("org")?,
        invitation: page.optional("invitation")?,
        exp: page.app.accounts.now() + SIGN_ON_SECONDS,
    };
    let mut response = Redirect::to(&url).into_response();
    page.app
        .cookies
        .set_signed(&mut response, SIGN_ON, &sign_on)?;
    Ok(response)
}

pub(super) async fn callback(page: Page) -> Result<Response> {
    let app = page.app.clone();
    let mut response = match finish(&page, &provider(&page)?).await {
        Ok((session, next)) => page.redirect_with_session(Some(session), &next)?,
        Err(error) => sign_in::refused(page, error)?,
    };
    app.cookies.set(&mut response, SIGN_ON, "");
    Ok(response)
}

/// Returns the new session, and the path to go on to.
async fn finish(page: &Page, provider: &Provider<'_>) -> Result<(Session, String)> {
    let cookie = page.sign_on.as_deref().unwrap_or_default();
    let sign_on: SignOn = page.app.cookies.verified(cookie).ok_or_else(|| {
        Error::unauthenticated("this browser began no sign-in in the last ten minutes")
            .hint("sign in again")
    })?;
    let person = provider
        .finish(sign_on.flow, |name| page.field(name))
        .await?;
    let (org, invitation) = (sign_on.org.as_deref(), sign_on.invitation.as_deref());
    let session = page.app.accounts.sign_in_vouched(&person, org, invitation);
    Ok((session.await?, sign_on.next))
}

fn provider(page: &Page) -> Result<Provider<'_>> {
    let settings = page.app.options.single_sign_on.as_ref();
    Ok(Provider {
        settings: settings.ok_or_else(|| Error::not_found("this server has no single sign-on"))?,
        issuers: &page.app.issuers,
        callback: format!("{}/sso/callback", page.origin.trim_end_matches('/')),
    })
}
