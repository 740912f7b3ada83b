//! The signed cookies of a session and of a single sign-on in progress, and the one that carries a
//! notice across a redirect.

use axum::response::Response;
use cookie::{Cookie, SameSite};
use flicker_domain::accounts::{SESSION_SECONDS, Session};
use flicker_domain::library::Caller;
use flicker_domain::model::Digest;
use flicker_domain::{Error, Result};
use http::header::{COOKIE, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const SESSION: &str = "flicker_session";
pub(crate) const NOTICE: &str = "flicker_notice";
pub(crate) const SIGN_ON: &str = "flicker_sign_on";

pub(crate) struct Cookies {
    encoding: EncodingKey,
    decoding: DecodingKey,
    pub(crate) secure: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Claims {
    /// The id of the session.
    pub(crate) sid: String,
    pub(crate) exp: i64,
}

/// Someone whose cookie holds a session that is still good.
#[derive(Clone)]
pub(crate) struct SignedIn {
    pub(crate) caller: Caller,
    pub(crate) session: String,
}

impl Cookies {
    pub(crate) fn new(key: &str, secure: bool) -> Result<Self> {
        crate::hs256::install();
        let encoding = EncodingKey::from_secret(key.as_bytes());
        let decoding = DecodingKey::from_secret(key.as_bytes());
        Ok(Self {
            encoding: encoding.map_err(Error::failed)?,
            decoding: decoding.map_err(Error::failed)?,
            secure,
        })
    }

    /// Sets the sign-in cookie or, with no session, clears it.
    pub(crate) fn sign(&self, response: &mut Response, session: Option<Session>) -> Result<()> {
        let Some(session) = session else {
            self.set(response, SESSION, "");
            return Ok(());
        };
        let claims = Claims {
            sid: session.id,
            exp: session.expires_at,
        };
        self.set_signed(response, SESSION, &claims)
    }

    /// `value` must have the field `exp`, which is when it expires.
    pub(crate) fn set_signed(
        &self,
        response: &mut Response,
        name: &str,
        value: &impl Serialize,
    ) -> Result<()> {
        let token = jsonwebtoken::encode(&Header::default(), value, &self.encoding);
        self.set(response, name, &token.map_err(Error::failed)?);
        Ok(())
    }

    /// An empty value clears the cookie.
    pub(crate) fn set(&self, response: &mut Response, name: &str, value: &str) {
        let lifetime =
            cookie::time::Duration::seconds(if value.is_empty() { 0 } else { SESSION_SECONDS });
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

    pub(crate) fn claims(&self, headers: &HeaderMap) -> Option<Claims> {
        self.verified(&read(headers, SESSION)?)
    }

    /// Reads a cookie's value, if we signed it and it has not expired.
    pub(crate) fn verified<T: DeserializeOwned>(&self, value: &str) -> Option<T> {
        let token = jsonwebtoken::decode(value, &self.decoding, &Validation::default());
        Some(token.ok()?.claims)
    }
}

impl SignedIn {
    /// What each form must send back. Only a page of ours can know it.
    pub(crate) fn form_token(&self) -> String {
        Digest::of(format!("form {}", self.session).as_bytes()).to_string()
    }
}

pub(crate) fn read(headers: &HeaderMap, name: &str) -> Option<String> {
    let mut cookies = headers
        .get_all(COOKIE)
        .iter()
        .filter_map(|header| header.to_str().ok())
        .flat_map(Cookie::split_parse_encoded)
        .flatten();
    cookies
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().to_owned())
}
