//! The gRPC client's connection to a server: TLS, credentials and timeouts.

mod cache;
mod fleet;
mod library;
mod sign_in;

use std::time::Duration;

use flicker_domain::accounts::is_loopback;
use flicker_domain::model::{KindSet, Owner};
use flicker_domain::{Error, ErrorKind, NextStep, Result};
use flicker_proto::v1::fleet_service_client::FleetServiceClient;
use flicker_proto::v1::library_service_client::LibraryServiceClient;
use flicker_proto::v1::mandate_service_client::MandateServiceClient;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Response, Status};
use url::Url;

pub(crate) use cache::Cache;
pub use sign_in::TokenRequest;

use crate::{Login, Progress, Warnings};

const ANSWER_TIME: Duration = Duration::from_secs(20);
const WRITE_TIME: Duration = Duration::from_secs(10 * 60);

/// What a certificate needs, since the errors of TLS do not say.
pub(crate) const CERTIFICATE_HINT: &str = "SSL_CERT_FILE names the certificate of a private \
    authority; the server's own must name the host, and not be marked as an authority's (CA:TRUE)";

/// A snapshot comes in one message, and lists every file of every skill.
const LARGEST_ANSWER: usize = 256 << 20;

pub struct Remote {
    channel: Channel,
    client: LibraryServiceClient<Channel>,
    mandate_client: MandateServiceClient<Channel>,
    fleet_client: FleetServiceClient<Channel>,
    proposes: bool,
    login: Login,
    cache: Option<Cache>,
    progress: Option<Progress>,
    warnings: Option<Warnings>,
    kinds: KindSet,
}

impl Remote {
    /// Checks the server's address. The connection is opened on first use.
    pub fn new(login: &Login) -> Result<Self> {
        let malformed = || {
            Error::usage(format!("{:?} is not a server's address", login.server))
                .hint("write it as https://HOST or http://127.0.0.1:PORT")
        };
        let url = Url::parse(&login.server)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none());
        let url = url.ok_or_else(malformed)?;
        let mut endpoint = Endpoint::from_shared(url.to_string()).map_err(|_| malformed())?;
        if url.scheme() == "https" {
            let tls = endpoint.tls_config(ClientTlsConfig::new().with_native_roots());
            endpoint = tls.map_err(|error| {
                Error::failed(format!("cannot set up TLS: {error}"))
                    .hint("set SSL_CERT_FILE to the certificates to trust")
            })?;
        } else if !is_loopback(&url) && !login.insecure {
            return Err(Error::invalid(format!(
                "plain HTTP would show the credential to the network on its way to {}",
                login.server
            ))
            .hint("use https://, or pass `--insecure`"));
        }
        let channel = endpoint
            .connect_timeout(Duration::from_secs(5))
            .http2_keep_alive_interval(ANSWER_TIME)
            .initial_stream_window_size(4 << 20)
            .initial_connection_window_size(8 << 20)
            .connect_lazy();
        let mandate_client =
            MandateServiceClient::new(channel.clone()).max_decoding_message_size(LARGEST_ANSWER);
        let fleet_client =
            FleetServiceClient::new(channel.clone()).max_decoding_message_size(LARGEST_ANSWER);
        let client =
            LibraryServiceClient::new(channel.clone()).max_decoding_message_size(LARGEST_ANSWER);
        Ok(Self {
            channel,
            client,
            mandate_client,
            fleet_client,
            proposes: false,
            login: login.clone(),
            cache: None,
            progress: None,
            warnings: None,
            kinds: KindSet::default(),
        })
    }

    /// Asks for these kinds of entry, in place of the four of the first release.
    #[must_use]
    pub fn with_kinds(self, kinds: KindSet) -> Self {
        Self { kinds, ..self }
    }

    /// Turns each write to the org's config into a proposal.
    #[must_use]
    pub(crate) fn proposing(self, proposes: bool) -> Self {
        Self { proposes, ..self }
    }

    #[must_use]
    pub(crate) fn with_cache(self, cache: Cache) -> Self {
        Self {
            cache: Some(cache.of_server(&self.login.server)),
            ..self
        }
    }

    #[must_use]
    pub(crate) fn with_progress(self, progress: Option<Progress>) -> Self {
        Self { progress, ..self }
    }

    /// Passes on what the server warns of, such as a credential in its last week.
    #[must_use]
    #[doc(hidden)]
    pub fn with_warnings(self, warnings: Option<Warnings>) -> Self {
        Self { warnings, ..self }
    }

    /// Returns the credential to send for a view. A member who has only a token uses it for the
    /// org's view too, where the server allows it to read and nothing more.
    fn secret(&self, view: Owner) -> Result<&str> {
        let Login { key, token, .. } = &self.login;
        let missing = || {
            Error::denied("`--personal` needs a personal token, and this org has none here")
                .hint("run `flicker auth user TOKEN`")
        };
        let secret = match view {
            Owner::Org => key.as_deref().or(token.as_deref()),
            Owner::Personal => token.as_deref(),
        };
        secret.ok_or_else(missing)
    }

    fn request<M>(&self, view: Owner, message: M) -> Result<Request<M>> {
        self.request_for(&self.kinds, view, message)
    }

    /// Builds an authenticated request that asks only for entries of these kinds.
    fn request_for<M>(&self, kinds: &KindSet, view: Owner, message: M) -> Result<Request<M>> {
        let bearer =
            format!("Bearer {}", self.secret(view)?).parse::<tonic::metadata::AsciiMetadataValue>();
        let mut bearer = bearer
            .map_err(|_| Error::unauthenticated("the credential contains invalid characters"))?;
        bearer.set_sensitive(true);
        let mut request = Request::new(message);
        request.metadata_mut().insert("authorization", bearer);
        request.metadata_mut().insert(
            flicker_proto::KINDS_HEADER,
            kinds.to_string().parse().map_err(Error::failed)?,
        );
        if let Some(org) = &self.login.org {
            let invalid = |_| Error::usage(format!("{org:?} is not an org's name"));
            let org = org.parse().map_err(invalid)?;
            request
                .metadata_mut()
                .insert(flicker_proto::ORG_HEADER, org);
        }
        Ok(request)
    }

    async fn answer<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T> {
        Ok(self.message_of(self.within(ANSWER_TIME, call).await?))
    }

    /// Returns `None` for a server of the first release, which has no such call.
    async fn answer_if_served<T>(
        &self,
        time: Duration,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<Option<T>> {
        let if_served = async {
            match call.await {
                Err(status) if status.code() == Code::Unimplemented => Ok(None),
                answer => answer.map(Some),
            }
        };
        let response = self.within(time, if_served).await?;
        Ok(response.map(|response| self.message_of(response)))
    }

    /// Unwraps an answer, and passes its warning on.
    fn message_of<T>(&self, response: Response<T>) -> T {
        let warning = response.metadata().get(flicker_proto::WARNING_HEADER);
        if let Some(warning) = warning.and_then(|warning| warning.to_str().ok())
            && let Some(listener) = &self.warnings
        {
            listener(warning);
        }
        response.into_inner()
    }

    async fn within<T>(
        &self,
        time: Duration,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T> {
        let answer = tokio::time::timeout(time, call)
            .await
            .unwrap_or_else(|_| Err(Status::deadline_exceeded("it took too long")));
        answer.map_err(|status| self.error_of(&status))
    }

    /// Converts a gRPC status. For a connection failure, it names the server and the root cause.
    fn error_of(&self, status: &Status) -> Error {
        let error = flicker_proto::error_of(status);
        if error.kind != ErrorKind::Unreachable || error.has_remedy(NextStep::CheckIssuer) {
            return error;
        }
        let cause =
            std::iter::successors(std::error::Error::source(status), |cause| cause.source()).last();
        let inner = cause.and_then(|cause| cause.downcast_ref::<std::io::Error>()?.get_ref());
        if let Some(tls) = inner.and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            let message = format!("TLS with {} failed: {tls}", self.login.server);
            return Error::unreachable(message).hint(CERTIFICATE_HINT);
        }
        Error::unreachable(format!(
            "{} does not answer: {}",
            self.login.server,
            cause.map_or(error.message, ToString::to_string)
        ))
        .hint(
            "try again, or run `flicker harness sync --check --offline` to check the files \
             without it",
        )
    }
}

/// Gives the HTTP client its cryptography, unless the program has chosen some already.
pub(crate) fn use_ring() {
    #[allow(
        deprecated,
        reason = "the provider with post-quantum key exchange needs cmake to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
