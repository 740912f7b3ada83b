//! Authenticating web pages by their session cookie. Keys and tokens are not accepted here.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use flicker_domain::accounts::SESSION_SECONDS;
use flicker_domain::{Error, ErrorKind, Result};
use http::Method;

use super::Refused;
use crate::app::App;
use crate::cookies::{self, NOTICE, SignedIn};
use crate::headers::{has_foreign_origin, peer_address};
use crate::web;

/// A session is renewed once it has less than this left, so that not every page view is a write.
const RENEW_BELOW_SECONDS: i64 = SESSION_SECONDS * 9 / 10;

/// Guards the pages that need no session: it rate-limits signing in, and refuses cross-site forms.
pub(super) async fn admit_visitor(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response, Refused> {
    if request.method() == Method::POST || request.uri().path().starts_with("/sso/") {
        app.sign_ins.admit(peer_address(request.extensions()))?;
    }
    refuse_other_sites(&app, &request)?;
    Ok(next.run(request).await)
}

pub(super) async fn require_session(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refused> {
    refuse_other_sites(&app, &request)?;
    let Some(claims) = app.cookies.claims(request.headers()) else {
        return ask_to_sign_in(&app, request).await;
    };
    let caller = match app.accounts.resume(&claims.sid).await {
        Ok(caller) => caller,
        Err(error) if error.kind == ErrorKind::Unauthenticated => {
            return ask_to_sign_in(&app, request).await;
        }
        Err(error) => return Err(error.into()),
    };
    app.by_credential.admit(claims.sid.clone())?;
    let needs_renewal =
        request.method() != Method::POST && claims.exp - app.accounts.now() < RENEW_BELOW_SECONDS;
    let renewed = if needs_renewal {
        Some(app.accounts.renew(&claims.sid).await?)
    } else {
        None
    };

    request.extensions_mut().insert(SignedIn {
        caller,
        session: claims.sid,
    });
    let mut response = next.run(request).await;
    if renewed.is_some() {
        app.cookies.sign(&mut response, renewed)?;
    }
    Ok(response)
}

/// A notice is shown on the first page after a form, and on no later one.
pub(super) async fn clear_notice(State(app): State<App>, request: Request, next: Next) -> Response {
    let had_notice = cookies::read(request.headers(), NOTICE).is_some();
    let mut response = next.run(request).await;
    if had_notice && !response.status().is_redirection() {
        app.cookies.set(&mut response, NOTICE, "");
    }
    response
}

/// A redirect would lose what was typed in a form, so a form is given back instead.
async fn ask_to_sign_in(app: &App, request: Request) -> Result<Response, Refused> {
    let path = request.uri().path();
    if path == "/sign-out" {
        return Ok(web::signed_out_already(app));
    }
    if request.method() == Method::POST {
        app.failed_credentials
            .admit(peer_address(request.extensions()))?;
        return Ok(web::signed_out(app, request).await);
    }
    Ok(Redirect::to(&web::link("/sign-in", &[("next", path)])).into_response())
}

fn refuse_other_sites(app: &App, request: &Request) -> Result<()> {
    if request.method() == Method::POST
        && is_from_another_site(request, app.options.public_url.as_deref())
    {
        return Err(Error::denied("this form was sent from another site"));
    }
    Ok(())
}

/// Checks the `Sec-Fetch-Site` header, or else `Origin`. Unlike the form token, this also protects
/// the forms that are sent before there is a session.
fn is_from_another_site(request: &Request, public_url: Option<&str>) -> bool {
    match request.headers().get("sec-fetch-site") {
        Some(site) => site != "same-origin" && site != "none",
        None => has_foreign_origin(request, public_url),
    }
}
