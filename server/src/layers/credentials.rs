//! Authenticating a key, a token or a CI job, within its rate limit.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use flicker_domain::accounts::Admission;
use flicker_domain::library::Actor;
use flicker_domain::{Error, ErrorKind, Result};
use flicker_proto::{ORG_HEADER, WARNING_HEADER};
use http::{HeaderMap, HeaderValue};

use super::Refused;
use crate::app::App;
use crate::headers::{self, peer_address};
use crate::routes::Rule;

pub(super) async fn require_credential(
    State((app, rule)): State<(App, Rule)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let address = peer_address(request.extensions());
    let admission = authenticate(&app, request.headers(), address).await?;
    if rule == Rule::Key && !matches!(admission.caller().actor, Actor::Key { .. }) {
        return Err(Error::denied("this takes an org key, not a personal token").into());
    }
    let warning = admission.warning(app.accounts.now());
    request.extensions_mut().insert(admission);
    let mut response = next.run(request).await;
    if let Some(warning) = warning.and_then(|warning| HeaderValue::try_from(warning).ok()) {
        response.headers_mut().insert(WARNING_HEADER, warning);
    }
    Ok(response)
}

/// A good credential counts against its own limit, and a bad one against the limit of the address
/// that sent it.
async fn authenticate(app: &App, headers: &HeaderMap, address: String) -> Result<Admission> {
    let secret = headers::bearer(headers)?;
    // A job's token has three parts with dots between them, and no key or personal token has a dot.
    let admission = if secret.matches('.').count() == 2 {
        let org = headers.get(ORG_HEADER).and_then(|org| org.to_str().ok());
        app.accounts.admit_job(secret, org, &app.issuers).await
    } else {
        app.accounts.admit(secret).await
    };
    match admission.as_ref().map(Admission::caller) {
        Ok(caller) => app
            .by_credential
            .admit(format!("{} {}", caller.org.id, caller.name()))?,
        Err(error) if error.kind == ErrorKind::Unauthenticated => {
            app.failed_credentials.admit(address)?
        }
        Err(_) => {}
    }
    admission
}
