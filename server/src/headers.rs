//! Reading the request headers that several parts of the server need.

use flicker_domain::model::KindSet;
use flicker_domain::{Error, Result};
use http::HeaderMap;
use http::header::{AUTHORIZATION, CONTENT_TYPE, HOST};

pub(crate) fn bearer(headers: &HeaderMap) -> Result<&str> {
    let given = headers
        .get(AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    match given {
        Some((scheme, secret)) if scheme.eq_ignore_ascii_case("bearer") => Ok(secret.trim()),
        _ => Err(Error::unauthenticated("this needs a credential")
            .hint("send `Authorization: Bearer KEY`")),
    }
}

/// The kinds of entry that the client understands. One that says nothing gets those of the first
/// release.
pub(crate) fn kinds(headers: &HeaderMap) -> KindSet {
    let words = headers
        .get(flicker_proto::KINDS_HEADER)
        .and_then(|value| value.to_str().ok());
    words.map(KindSet::from_words).unwrap_or_default()
}

pub(crate) fn is_grpc(headers: &HeaderMap) -> bool {
    headers
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
}

pub(crate) fn host<'a>(headers: &'a HeaderMap, uri: &'a http::Uri) -> &'a str {
    headers
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .or(uri.authority().map(|authority| authority.as_str()))
        .unwrap_or_default()
}
