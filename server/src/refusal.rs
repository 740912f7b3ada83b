//! Errors on their way to an HTTP caller.

use axum::Json;
use axum::response::{IntoResponse, Response};
use flicker_domain::{Error, ErrorKind, NextStep};
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use serde_json::{Value, json};

/// An error on its way out as JSON.
pub(crate) struct Refusal(pub(crate) Error);

/// Returns an error that is safe to show. An internal failure is logged, and replaced by a generic
/// message.
pub(crate) fn public(error: Error) -> Error {
    let is_about_issuer = error.has_remedy(NextStep::CheckIssuer);
    if is_about_issuer || !matches!(error.kind, ErrorKind::Failed | ErrorKind::Unreachable) {
        return error;
    }
    tracing::error!(%error);
    Error::new(
        error.kind,
        "the server could not do it, and its log says why",
    )
    .hint("try again")
}

pub(crate) fn no_such_address() -> Error {
    Error::not_found("there is nothing at this address")
}

pub(crate) fn not_authenticated() -> Error {
    Error::unauthenticated("the request was not authenticated")
}

pub(crate) fn status(error: Error) -> tonic::Status {
    flicker_proto::status_of(public(error))
}

pub(crate) fn as_json(error: &Error) -> Value {
    let remedies = flicker_proto::remedies_as_json(error);
    json!({
        "error": error.message,
        "kind": error.kind.to_string(),
        "hints": error.hints,
        "remedies": remedies,
    })
}

pub(crate) fn status_of(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::Usage | ErrorKind::Invalid => StatusCode::BAD_REQUEST,
        ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::Conflict | ErrorKind::Busy => StatusCode::CONFLICT,
        ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
        ErrorKind::Denied => StatusCode::FORBIDDEN,
        ErrorKind::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorKind::Unreachable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = public(self.0);
        let mut response = (status_of(error.kind), Json(as_json(&error))).into_response();
        let headers = response.headers_mut();
        if error.kind == ErrorKind::Unauthenticated {
            headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        } else if error.kind == ErrorKind::RateLimited {
            headers.insert(RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

#[test]
fn a_lost_race_is_a_conflict() {
    let refusal = Refusal(Error::new(ErrorKind::Busy, "the library has changed"));
    assert_eq!(refusal.into_response().status(), StatusCode::CONFLICT);
}
