//! The token with which a CI job proves who it is.

use std::time::Duration;

use flicker_domain::accounts::is_loopback;
use flicker_domain::{Error, Result};
use serde::Deserialize;
use url::Url;

use crate::Environment;
use crate::remote::use_ring;

const ANSWER_TIME: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
struct Issued {
    value: String,
}

impl Environment {
    /// Asks GitHub Actions for the job's token, if `FLICKER_ID_AUDIENCE` says to and this is such a
    /// job.
    pub(crate) async fn github_job_token(&self) -> Result<Option<String>> {
        let Some(audience) = self.variable("FLICKER_ID_AUDIENCE") else {
            return Ok(None);
        };
        let address = self.variable("ACTIONS_ID_TOKEN_REQUEST_URL");
        let Some((address, secret)) = address.zip(self.variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN"))
        else {
            if self.variable("GITHUB_ACTIONS").is_none() {
                return Ok(None);
            }
            return Err(
                Error::unauthenticated("GitHub Actions gives this job no ID token")
                    .hint("give the job `permissions: id-token: write`")
                    .hint("a pull request from a fork gets none, so check it with `--offline`"),
            );
        };
        let mut url = Url::parse(address)
            .ok()
            .filter(|url| url.scheme() == "https" || is_loopback(url))
            .ok_or_else(|| Error::invalid("ACTIONS_ID_TOKEN_REQUEST_URL is not an https URL"))?;
        url.query_pairs_mut()
            .append_pair("audience", audience.trim());

        let failed = |cause: String| {
            Error::unreachable(format!("GitHub Actions gave no ID token: {cause}"))
                .hint("try again")
        };
        let answer = get(url, secret).await;
        let answer = answer.map_err(|error| failed(error.without_url().to_string()))?;
        // The parser's own message could quote a token.
        let issued: Issued =
            serde_json::from_slice(&answer).map_err(|_| failed("its answer holds none".into()))?;
        Ok(Some(issued.value))
    }
}

async fn get(url: Url, secret: &str) -> reqwest::Result<bytes::Bytes> {
    use_ring();
    let mut client = reqwest::Client::builder().timeout(ANSWER_TIME);
    if is_loopback(&url) {
        client = client.no_proxy();
    }
    let answer = client.build()?.get(url).bearer_auth(secret).send().await?;
    answer.error_for_status()?.bytes().await
}
