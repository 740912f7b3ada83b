//! What issuers publish, kept for a while, and checking tokens against it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use flicker_domain::accounts::{Claims, Issuer, Signatures};
use flicker_domain::{Error, Result, text};
use openidconnect::core::{
    CoreIdToken, CoreIdTokenClaims, CoreIdTokenVerifier, CoreJsonWebKeySet,
    CoreJwsSigningAlgorithm as Algorithm,
};
use openidconnect::{ClaimsVerificationError, ClientId, IssuerUrl, Nonce};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::Instant;

use super::http::Http;

/// How long a key that its issuer has withdrawn can still be accepted.
const KEEP_TIME: Duration = Duration::from_secs(15 * 60);
/// The least time between two fetches from one issuer, however many bad tokens arrive.
const FETCH_INTERVAL: Duration = Duration::from_millis(250);
/// Only a public key can be published, so no algorithm with a shared secret is here.
const ALGORITHMS: [Algorithm; 9] = [
    Algorithm::RsaSsaPkcs1V15Sha256,
    Algorithm::RsaSsaPkcs1V15Sha384,
    Algorithm::RsaSsaPkcs1V15Sha512,
    Algorithm::RsaSsaPssSha256,
    Algorithm::RsaSsaPssSha384,
    Algorithm::RsaSsaPssSha512,
    Algorithm::EcdsaP256Sha256,
    Algorithm::EcdsaP384Sha384,
    Algorithm::EdDsa,
];

#[derive(Default)]
pub(crate) struct Issuers(Mutex<BTreeMap<Issuer, Arc<KnownIssuer>>>);

pub(super) struct KnownIssuer {
    issuer: Issuer,
    pub(super) http: Http,
    /// It is kept apart from `last_fetch`, so that good tokens never wait for a slow fetch.
    kept: watch::Sender<Option<Fetch<Arc<Published>>>>,
    last_fetch: tokio::sync::Mutex<Option<Fetch<Result<Arc<Published>>>>>,
}

#[derive(Clone)]
struct Fetch<T> {
    ended: Instant,
    result: T,
}

pub(super) struct Published {
    /// The discovery document. A CI platform's lacks the endpoints for signing people in.
    pub(super) document: Value,
    /// The issuer, exactly as its tokens write it.
    name: IssuerUrl,
    keys: CoreJsonWebKeySet,
}

/// What a token must hold, besides its issuer and a signature.
pub(super) enum Expected<'a> {
    /// An ID token for this client, from the sign-in with this nonce, that has not expired.
    SignIn(&'a ClientId, &'a Nonce),
    /// The use case checks a job's audience and time.
    Job,
}

impl Issuers {
    pub(super) fn get(&self, issuer: &Issuer) -> Result<Arc<KnownIssuer>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = all.get(issuer) {
            return Ok(known.clone());
        }
        let known = Arc::new(KnownIssuer {
            issuer: issuer.clone(),
            http: Http::new(issuer)?,
            kept: watch::Sender::default(),
            last_fetch: tokio::sync::Mutex::default(),
        });
        all.insert(issuer.clone(), known.clone());
        Ok(known)
    }
}

impl KnownIssuer {
    /// Checks a token. If no kept key fits its signature, the issuer may have a new one.
    pub(super) async fn verify(
        &self,
        token: &CoreIdToken,
        expected: Expected<'_>,
    ) -> Result<CoreIdTokenClaims> {
        let mut checked = self.published().await?.verify(token, &expected);
        if let Err(ClaimsVerificationError::SignatureVerification(_)) = checked {
            checked = self.fetch_again().await?.verify(token, &expected);
        }
        checked.map_err(|error| {
            let reason = match error {
                ClaimsVerificationError::SignatureVerification(_) => {
                    "it is not signed by one of the issuer's published keys".to_owned()
                }
                ClaimsVerificationError::Expired(_) => "it has expired".to_owned(),
                other => text::excerpt(&other.to_string(), 300),
            };
            Error::unauthenticated(format!("the ID token is refused: {reason}"))
        })
    }

    pub(super) async fn published(&self) -> Result<Arc<Published>> {
        let kept = self.kept.borrow().clone();
        match kept.filter(|kept| kept.ended.elapsed() < KEEP_TIME) {
            Some(kept) => Ok(kept.result),
            None => self.fetch_again().await,
        }
    }

    /// Returns the result of a fetch that ends after this call began. Callers that wait together
    /// share one.
    pub(super) async fn fetch_again(&self) -> Result<Arc<Published>> {
        let asked = Instant::now();
        let mut last_fetch = self.last_fetch.lock().await;
        if let Some(last) = &*last_fetch {
            if last.ended > asked {
                return last.result.clone();
            }
            tokio::time::sleep_until(last.ended + FETCH_INTERVAL).await;
        }
        let result = self.fetch().await.map(Arc::new);
        let ended = Instant::now();
        if let Ok(published) = &result {
            let result = published.clone();
            self.kept.send_replace(Some(Fetch { ended, result }));
        }
        last_fetch.insert(Fetch { ended, result }).result.clone()
    }

    async fn fetch(&self) -> Result<Published> {
        let (http, issuer) = (&self.http, &self.issuer);
        let address = format!("{issuer}/.well-known/openid-configuration");
        let document: Value = http.get_json(&address).await?;
        let name = document["issuer"].as_str().unwrap_or_default();
        if name.parse::<Issuer>().ok().as_ref() != Some(issuer) {
            return Err(http.down(format!("{address} is about another issuer, {name:?}")));
        }
        let Some(keys) = document["jwks_uri"].as_str() else {
            return Err(http.down(format!("{address} has no jwks_uri")));
        };
        Ok(Published {
            name: IssuerUrl::new(name.to_owned()).map_err(|error| http.down(error))?,
            keys: http.get_json(keys).await?,
            document,
        })
    }
}

impl Published {
    fn verify(
        &self,
        token: &CoreIdToken,
        expected: &Expected<'_>,
    ) -> Result<CoreIdTokenClaims, ClaimsVerificationError> {
        let verifier = |client: ClientId| {
            CoreIdTokenVerifier::new_public_client(client, self.name.clone(), self.keys.clone())
                .set_allowed_algs(ALGORITHMS)
        };
        match *expected {
            Expected::SignIn(client, nonce) => {
                token.claims(&verifier(client.clone()), nonce).cloned()
            }
            Expected::Job => {
                // No token had expired at the epoch, which is the default time.
                let verifier = verifier(ClientId::new(String::new()))
                    .require_audience_match(false)
                    .set_time_fn(Default::default);
                token.claims(&verifier, |_: Option<&Nonce>| Ok(())).cloned()
            }
        }
    }
}

#[async_trait]
impl Signatures for Issuers {
    fn claimed_issuer(&self, token: &str) -> Result<Issuer> {
        let claims = unchecked_claims(token)?;
        let issuer = claims
            .get("iss")
            .and_then(Value::as_str)
            .unwrap_or_default();
        issuer.parse().map_err(|_| malformed())
    }

    async fn signed_claims(&self, issuer: &Issuer, token: &str) -> Result<Claims> {
        let parsed: CoreIdToken = token.parse().map_err(|_| malformed())?;
        self.get(issuer)?.verify(&parsed, Expected::Job).await?;
        unchecked_claims(token)
    }
}

fn unchecked_claims(token: &str) -> Result<Claims> {
    let decoded = jsonwebtoken::dangerous::insecure_decode(token).map_err(|_| malformed())?;
    Ok(decoded.claims)
}

fn malformed() -> Error {
    Error::unauthenticated("this is not a signed ID token with an issuer, a subject and an expiry")
}
