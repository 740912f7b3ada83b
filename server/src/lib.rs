//! Flicker's team server: gRPC, HTTP, MCP and web pages on one port. Each handler only translates.

mod advice;
mod api;
mod gate;
mod limiter;
mod mcp;
mod metrics;
mod refusal;
mod routes;
mod web;

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use flicker_domain::accounts::Accounts;
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Caller, Service, Store};
use flicker_domain::{Error, Result};
use hyper_util::rt::TokioTimer;
use tokio::sync::{Semaphore, watch};

pub use api::openapi;
/// For the test that tries every route with every credential.
#[doc(hidden)]
pub use routes::{Route, Rule, routes};
pub use web::{invitation_link, sign_in_link};

use limiter::Limiter;
use metrics::Metrics;

/// How long requests in flight get to finish.
const GRACE: Duration = Duration::from_secs(10);
const IDLE_TIME: Duration = Duration::from_secs(30);
/// Each large write is held in memory whole.
const LARGE_WRITES: usize = 4;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub tls: Option<Tls>,
    /// The address that people use, when it is not the one in their requests.
    pub public_url: Option<String>,
    /// Requests a second for each credential. 0 is no limit.
    pub rate_limit: u32,
    /// Serves the web pages, and no API.
    pub pages_only: bool,
}

#[derive(Clone, Debug)]
pub struct Tls {
    certificate: PathBuf,
    key: PathBuf,
}

impl Tls {
    pub fn from_pem_files(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key }
    }
}

pub struct Server {
    app: App,
    tls: Option<RustlsConfig>,
}

type App = Arc<Shared>;

/// Nothing here outlasts a request but counters, so replicas need only their database.
struct Shared {
    store: Arc<dyn Store>,
    accounts: Accounts,
    harnesses: Harnesses,
    options: Options,
    cookies: web::Cookies,
    by_credential: Limiter,
    /// Both of these count by the peer's address.
    failed_credentials: Limiter,
    sign_ins: Limiter,
    large_writes: Semaphore,
    metrics: Metrics,
    stopping: watch::Sender<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { tls: None, public_url: None, rate_limit: 20_000, pages_only: false }
    }
}

impl Server {
    pub async fn new(
        store: Arc<dyn Store>,
        accounts: Accounts,
        harnesses: Harnesses,
        options: Options,
    ) -> Result<Self> {
        let tls = match &options.tls {
            None => None,
            Some(Tls { certificate, key }) => {
                Some(RustlsConfig::from_pem_file(certificate, key).await.map_err(|error| {
                    Error::invalid(format!("cannot use {} with {}: {error}", certificate.display(), key.display()))
                        .hint("pass a PEM certificate chain and its key")
                })?)
            }
        };
        let secure = tls.is_some() || options.public_url.as_ref().is_some_and(|url| url.starts_with("https:"));
        let shared = Shared {
            cookies: web::Cookies::new(&accounts.signing_key().await?, secure)?,
            by_credential: Limiter::new(options.rate_limit, options.rate_limit),
            failed_credentials: Limiter::new(100, 2_000),
            sign_ins: Limiter::new(2, 100),
            large_writes: Semaphore::new(LARGE_WRITES),
            metrics: Metrics::new(),
            stopping: watch::Sender::new(false),
            store,
            accounts,
            harnesses,
            options,
        };
        Ok(Self { app: Arc::new(shared), tls })
    }

    /// Serves until `stop` ends, then lets the requests in flight finish.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()> + Send + 'static) -> Result<()> {
        let failed = |error: std::io::Error| Error::failed(format!("cannot serve: {error}"));
        let service = routes::router(&self.app)?.into_make_service_with_connect_info::<SocketAddr>();
        let (handle, app) = (Handle::new(), self.app);
        listener.set_nonblocking(true).map_err(failed)?;
        let mut server = axum_server::from_tcp(listener)
            .map_err(failed)?
            .acceptor(axum_server::accept::NoDelayAcceptor::new())
            .handle(handle.clone());
        server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
        server
            .http_builder()
            .http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(IDLE_TIME)
            .max_concurrent_streams(256);
        tokio::spawn(async move {
            stop.await;
            tracing::info!("stopping");
            app.stopping.send_replace(true);
            handle.graceful_shutdown(Some(GRACE));
        });
        match self.tls {
            None => server.serve(service).await,
            Some(tls) => {
                server
                    .map(|plain| axum_server::tls_rustls::RustlsAcceptor::new(tls).acceptor(plain))
                    .serve(service)
                    .await
            }
        }
        .map_err(failed)
    }
}

impl Shared {
    fn library(&self, caller: Caller) -> Service {
        Service::new(self.store.clone(), self.harnesses.clone(), caller)
    }
}
