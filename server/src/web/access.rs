//! Cookies, and what keeps other sites away from them.

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use flicker_domain::accounts::{SESSION_SECONDS, Session};
use flicker_domain::library::Caller;
use flicker_domain::model::Digest;
use flicker_domain::{Error, ErrorKind, Result};
use http::header::{self, COOKIE, HOST, ORIGIN, SET_COOKIE};
use http::{HeaderMap, HeaderValue, Method};
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

use crate::App;

const SESSION: &str = "flicker_session";
pub(super) const NOTICE: &str = "flicker_notice";
const POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(crate) struct Cookies {
    encoding: EncodingKey,
    decoding: DecodingKey,
    pub(super) secure: bool,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sid: String,
    exp: i64,
}

/// Someone whose cookie holds a session that is still good.
#[derive(Clone)]
pub(super) struct SignedIn {
    pub(super) caller: Caller,
    pub(super) session: String,
}

impl Cookies {
    pub(crate) fn new(key: &str, secure: bool) -> Result<Self> {
        let (encoding, decoding) = (EncodingKey::from_secret(key.as_bytes()), DecodingKey::from_secret(key.as_bytes()));
        Ok(Self { encoding: encoding.map_err(Error::failed)?, decoding: decoding.map_err(Error::failed)?, secure })
    }

    /// Sets the sign-in cookie or, with no session, clears it.
    pub(super) fn sign(&self, response: &mut Response, session: Option<Session>) -> Result<()> {
        let token = session.map(|session| {
            jsonwebtoken::encode(
                &Header::default(),
                &Claims { sid: session.id, exp: session.expires_at },
                &self.encoding,
            )
        });
        self.set(response, SESSION, &token.transpose().map_err(Error::failed)?.unwrap_or_default());
        Ok(())
    }

    /// An empty value clears the cookie.
    pub(super) fn set(&self, response: &mut Response, name: &str, value: &str) {
        let lifetime = cookie::time::Duration::seconds(if value.is_empty() { 0 } else { SESSION_SECONDS });
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.secure)
            .max_age(lifetime);
        if let Ok(value) = HeaderValue::try_from(cookie.build().encoded().to_string()) {
            response.headers_mut().append(SET_COOKIE, value);
        }
    }

    fn claims(&self, headers: &HeaderMap) -> Option<Claims> {
        Some(jsonwebtoken::decode(read(headers, SESSION)?, &self.decoding, &Validation::default()).ok()?.claims)
    }
}

impl SignedIn {
    /// What each form must send back. Only a page of ours can know it.
    pub(super) fn form_token(&self) -> String {
        Digest::of(format!("form {}", self.session).as_bytes()).to_string()
    }
}

pub(super) fn read(headers: &HeaderMap, name: &str) -> Option<String> {
    let mut cookies = headers
        .get_all(COOKIE)
        .iter()
        .filter_map(|header| header.to_str().ok())
        .flat_map(Cookie::split_parse_encoded)
        .flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

/// The gate's part for pages. A key or a token opens none of them.
pub(crate) async fn admit(app: &App, needs_sign_in: bool, mut request: Request, next: Next) -> Result<Response> {
    let is_post = request.method() == Method::POST;
    if is_post && is_from_another_site(&request, app.options.public_url.as_deref()) {
        return Err(Error::denied("this form was sent from another site"));
    }
    let (claims, had_notice) = (app.cookies.claims(request.headers()), read(request.headers(), NOTICE).is_some());
    let mut renewed = None;
    if needs_sign_in {
        let caller = app.accounts.resume(claims.as_ref().map_or("", |claims| &claims.sid)).await;
        let (claims, caller) = match (claims, caller) {
            (Some(claims), Ok(caller)) => (claims, caller),
            (_, Err(error)) if error.kind != ErrorKind::Unauthenticated => return Err(error),
            _ if is_post => {
                return Err(Error::unauthenticated("you are signed out")
                    .hint("go back to copy what you typed, then sign in again"));
            }
            _ => {
                return Ok(secured(
                    Redirect::to(&super::page::link("/sign-in", &[("next", request.uri().path())])).into_response(),
                ));
            }
        };
        app.by_credential.admit(&claims.sid)?;
        if !is_post && claims.exp - (jsonwebtoken::get_current_timestamp() as i64) < SESSION_SECONDS * 9 / 10 {
            renewed = Some(app.accounts.renew(&claims.sid).await?);
        }
        request.extensions_mut().insert(SignedIn { caller, session: claims.sid });
    }
    let mut response = next.run(request).await;
    if renewed.is_some() {
        app.cookies.sign(&mut response, renewed)?;
    }
    if had_notice && !response.status().is_redirection() {
        app.cookies.set(&mut response, NOTICE, "");
    }
    Ok(secured(response))
}

pub(super) fn secured(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

pub(super) fn host<'a>(headers: &'a HeaderMap, uri: &'a http::Uri) -> &'a str {
    headers
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .or(uri.authority().map(|authority| authority.as_str()))
        .unwrap_or_default()
}

/// Browsers say where a request comes from. This also covers the forms that come before any session.
fn is_from_another_site(request: &Request, public_url: Option<&str>) -> bool {
    let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let is_ours = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, authority)| authority == host(request.headers(), request.uri()))
            || public_url.is_some_and(|url| url.trim_end_matches('/') == origin)
    };
    header("sec-fetch-site").map_or_else(
        || header(ORIGIN.as_str()).is_some_and(|origin| !is_ours(origin)),
        |site| !matches!(site, "same-origin" | "none"),
    )
}
