//! Authenticating a key or a token, within its rate limit.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use flicker_domain::library::{Actor, Caller};
use flicker_domain::{Error, ErrorKind, Result};
use http::HeaderMap;

use super::{Refused, peer_address};
use crate::app::App;
use crate::headers;

pub(super) async fn require_key_or_token(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let address = peer_address(&request);
    let caller = authenticate(&app, request.headers(), address).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub(super) async fn require_key(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let address = peer_address(&request);
    let caller = authenticate(&app, request.headers(), address).await?;
    if !matches!(caller.actor, Actor::Key { .. }) {
        return Err(Error::denied("this takes an org key, not a personal token").into());
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

/// A good credential counts against its own limit, and a bad one against the limit of the address
/// that sent it.
async fn authenticate(app: &App, headers: &HeaderMap, address: String) -> Result<Caller> {
    let caller = app.accounts.authenticate(headers::bearer(headers)?).await;
    match &caller {
        Ok(caller) => app
            .by_credential
            .admit(format!("{} {}", caller.org.id, caller.name()))?,
        Err(error) if error.kind == ErrorKind::Unauthenticated => {
            app.failed_credentials.admit(address)?
        }
        Err(_) => {}
    }
    caller
}
