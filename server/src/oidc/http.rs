//! Calling an issuer.

use std::pin::Pin;
use std::time::Duration;

use flicker_domain::accounts::Issuer;
use flicker_domain::{Error, NextStep, Result, text};
use openidconnect::{AsyncHttpClient, HttpRequest, HttpResponse};
use serde::de::DeserializeOwned;

const ANSWER_TIME: Duration = Duration::from_secs(8);
const LARGEST_ANSWER: usize = 1 << 20;

/// A client for one issuer. It follows no redirect, so it calls only what that issuer's own
/// document names.
#[derive(Clone)]
pub(super) struct Http {
    issuer: Issuer,
    client: reqwest::Client,
}

impl Http {
    pub(super) fn new(issuer: &Issuer) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "the provider with post-quantum key exchange needs cmake to build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(ANSWER_TIME);
        if issuer.is_on_loopback() {
            builder = builder.no_proxy();
        }
        Ok(Self {
            issuer: issuer.clone(),
            client: builder.build().map_err(Error::failed)?,
        })
    }

    pub(super) async fn get_json<T: DeserializeOwned>(&self, url: &str) -> Result<T> {
        let request = http::Request::get(url).body(Vec::new());
        let answer = self
            .send(request.map_err(|error| self.down(error))?)
            .await?;
        if !answer.status().is_success() {
            return Err(self.down(format!("{url} answered {}", answer.status())));
        }
        serde_json::from_slice(answer.body()).map_err(|error| self.down(format!("{url}: {error}")))
    }

    /// The error for an issuer that gives no usable answer. A caller may see it.
    pub(super) fn down(&self, cause: impl ToString) -> Error {
        let (issuer, cause) = (&self.issuer, text::excerpt(&cause.to_string(), 300));
        tracing::warn!(%issuer, cause, "an issuer cannot be used");
        Error::unreachable(format!("the identity provider cannot be reached: {cause}"))
            .remedy(NextStep::CheckIssuer.on(issuer))
    }

    async fn send(&self, request: HttpRequest) -> Result<HttpResponse> {
        let failed = |error: reqwest::Error| {
            let first: &dyn std::error::Error = &error;
            let root = std::iter::successors(Some(first), |cause| cause.source()).last();
            self.down(root.unwrap_or(first))
        };
        let request = reqwest::Request::try_from(request).map_err(failed)?;
        if !self.issuer.may_name(request.url()) {
            return Err(self.down(format!("it names {}, which is not safe", request.url())));
        }
        let mut answer = self.client.execute(request).await.map_err(failed)?;
        if answer.status().is_server_error() {
            return Err(self.down(format!("it answered {}", answer.status())));
        }
        let mut response = HttpResponse::new(Vec::new());
        *response.status_mut() = answer.status();
        *response.headers_mut() = answer.headers().clone();
        while let Some(chunk) = answer.chunk().await.map_err(failed)? {
            response.body_mut().extend_from_slice(&chunk);
            if response.body().len() > LARGEST_ANSWER {
                return Err(self.down("its answer is larger than 1 MiB"));
            }
        }
        Ok(response)
    }
}

impl<'a> AsyncHttpClient<'a> for Http {
    type Error = Error;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse>> + Send + 'a>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(self.send(request))
    }
}
