//! The authorization code flow with PKCE.

use flicker_domain::accounts::Vouched;
use flicker_domain::{Error, Result, text};
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
    CoreUserInfoClaims,
};
use openidconnect::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RequestTokenError, Scope, TokenResponse,
};
use serde::{Deserialize, Serialize};

use super::Issuers;
use super::issuers::{Expected, KnownIssuer, Published};
use crate::options::SingleSignOn;

/// A client with the endpoints of a discovery document.
type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// The operator's provider, as one visitor's requests use it.
pub(crate) struct Provider<'a> {
    pub(crate) settings: &'a SingleSignOn,
    pub(crate) issuers: &'a Issuers,
    pub(crate) callback: String,
}

/// The secrets of one sign-in, which the browser that began it keeps.
#[derive(Serialize, Deserialize)]
pub(crate) struct Flow {
    state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

impl Provider<'_> {
    /// Returns where to send the browser.
    pub(crate) async fn begin(&self) -> Result<(String, Flow)> {
        let known = self.issuers.get(&self.settings.issuer)?;
        // If the provider is down, our page can say so, and the browser's could not.
        let client = self.client(&known, &*known.fetch_again().await?)?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state, nonce) = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                CsrfToken::new_random,
                Nonce::new_random,
            )
            .add_scope(Scope::new("email".into()))
            .set_pkce_challenge(challenge)
            .url();
        if !self.settings.issuer.may_name(&url) {
            return Err(known.http.down("its authorization endpoint is not safe"));
        }
        let flow = Flow {
            state,
            nonce,
            verifier,
        };
        Ok((url.into(), flow))
    }

    /// Checks what the browser brought back. `field` gives the callback's parameters, each of which
    /// is empty if it is missing.
    pub(crate) async fn finish<'f>(
        &self,
        flow: Flow,
        field: impl Fn(&str) -> &'f str,
    ) -> Result<Vouched> {
        let issuer = &self.settings.issuer;
        if field("state") != flow.state.secret() {
            return Err(refused(
                "its state is not that of the sign-in that this browser began",
            ));
        }
        if !field("iss").is_empty() && field("iss").parse().ok().as_ref() != Some(issuer) {
            return Err(refused("it comes from another issuer"));
        }
        if !field("error").is_empty() {
            let said = format!("{} {}", field("error"), field("error_description"));
            return Err(refused(&format!("the provider said: {said}")));
        }

        let known = self.issuers.get(issuer)?;
        let client = self.client(&known, &*known.published().await?)?;
        let exchange = client
            .exchange_code(AuthorizationCode::new(field("code").to_owned()))
            .map_err(|error| known.http.down(error))?
            .set_pkce_verifier(flow.verifier);
        let tokens = match exchange.request_async(&known.http).await {
            Ok(tokens) => tokens,
            Err(RequestTokenError::Request(error)) => return Err(error),
            Err(RequestTokenError::ServerResponse(said)) => {
                return Err(refused(&format!(
                    "the provider did not take its code: {said}"
                )));
            }
            Err(_) => return Err(refused("the provider's answer holds no valid ID token")),
        };
        let token = tokens
            .id_token()
            .ok_or_else(|| refused("the provider sent no ID token"))?;
        let expected = Expected::SignIn(client.client_id(), &flow.nonce);
        let claims = known.verify(token, expected).await?;

        let subject = claims.subject();
        let mut email = (claims.email().cloned(), claims.email_verified());
        // In this flow, a provider may give the address only at its userinfo endpoint.
        if email.1.is_none()
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(subject.clone()))
        {
            let info: CoreUserInfoClaims = request
                .request_async(&known.http)
                .await
                .map_err(|error| known.http.down(format!("its userinfo endpoint: {error}")))?;
            email = (info.email().cloned(), info.email_verified());
        }
        let verified = match &email {
            (Some(address), Some(true)) => Some(address.as_str()),
            _ => None,
        };
        Ok(Vouched::new(issuer.clone(), subject, verified))
    }

    fn client(&self, known: &KnownIssuer, published: &Published) -> Result<Client> {
        let metadata = CoreProviderMetadata::deserialize(&published.document)
            .map_err(|error| known.http.down(format!("its discovery document: {error}")))?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let callback = RedirectUrl::new(self.callback.clone()).map_err(Error::invalid)?;
        let client = CoreClient::from_provider_metadata(
            metadata,
            ClientId::new(self.settings.client_id.clone()),
            Some(ClientSecret::clone(&self.settings.client_secret)),
        );
        let auth_type = if takes_basic {
            AuthType::BasicAuth
        } else {
            AuthType::RequestBody
        };
        Ok(client.set_redirect_uri(callback).set_auth_type(auth_type))
    }
}

fn refused(reason: &str) -> Error {
    let reason = text::excerpt(reason, 300);
    Error::unauthenticated(format!("this sign-in is refused: {reason}")).hint("sign in again")
}
