//! Reading the request headers that several parts of the server need.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Request};
use flicker_domain::model::KindSet;
use flicker_domain::{Error, Result};
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use http::{Extensions, HeaderMap};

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

/// Returns the client's IP address, which is the key for rate limits before authentication.
pub(crate) fn peer_address(extensions: &Extensions) -> String {
    let peer = extensions.get::<ConnectInfo<SocketAddr>>();
    peer.map(|peer| peer.ip().to_string()).unwrap_or_default()
}

/// Whether a browser says that a page of another site made this request.
pub(crate) fn has_foreign_origin(request: &Request, public_url: Option<&str>) -> bool {
    let Some(origin) = request.headers().get(ORIGIN) else {
        return false;
    };
    let origin = origin.to_str().unwrap_or_default();
    let is_of_host = origin
        .split_once("://")
        .is_some_and(|(_, authority)| authority == host(request.headers(), request.uri()));
    !is_of_host && public_url.is_none_or(|url| url.trim_end_matches('/') != origin)
}

pub(crate) fn wants_html(headers: &HeaderMap) -> bool {
    let accept = headers.get(ACCEPT);
    accept.is_some_and(|accept| accept.as_bytes().starts_with(b"text/html"))
}
