//! Getting a personal token with a code that the person types in a browser.

use std::time::{Duration, Instant};

use flicker_domain::accounts::Lifetime;
use flicker_domain::{ErrorKind, Result};
use flicker_proto::v1;
use flicker_proto::v1::sign_in_service_client::SignInServiceClient;

use super::Remote;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A request that waits for the person's approval.
pub struct TokenRequest {
    /// Where the person types the code.
    pub url: String,
    pub code: String,
    secret: String,
    ends: Instant,
}

impl Remote {
    /// Asks for a token in this org, or else in that of the person's session.
    #[doc(hidden)]
    pub async fn request_token(
        &self,
        label: &str,
        org: Option<&str>,
        lifetime: Lifetime,
    ) -> Result<TokenRequest> {
        let request = v1::RequestTokenRequest {
            label: label.to_owned(),
            org: org.map(str::to_owned),
            token_seconds: u32::try_from(lifetime.seconds()).ok(),
        };
        let mut client = SignInServiceClient::new(self.channel.clone());
        let answer = self.answer(client.request_token(request)).await?;
        Ok(TokenRequest {
            url: answer
                .url
                .unwrap_or(format!("{}/device", self.login.server)),
            code: answer.code,
            secret: answer.secret,
            ends: Instant::now() + Duration::from_secs(answer.code_seconds.into()),
        })
    }

    /// Waits until the person has approved, and returns the token.
    #[doc(hidden)]
    pub async fn await_token(&self, request: TokenRequest) -> Result<String> {
        let mut client = SignInServiceClient::new(self.channel.clone());
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let secret = request.secret.clone();
            let call = client.collect_token(v1::CollectTokenRequest { secret });
            match self.answer(call).await {
                Ok(v1::CollectTokenResponse { token: Some(token) }) => return Ok(token),
                Ok(_) => {}
                // The request is in the database, so it outlasts a restart of the server.
                Err(error)
                    if matches!(error.kind, ErrorKind::Unreachable | ErrorKind::RateLimited)
                        && Instant::now() < request.ends => {}
                Err(error) => return Err(error),
            }
        }
    }
}
