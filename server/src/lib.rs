//! Flicker's team server: gRPC, HTTP, MCP and web pages on one port. Each handler only translates.

mod api;
mod app;
mod cookies;
mod headers;
mod health;
mod hs256;
mod layers;
mod limiter;
mod limits;
mod mcp;
mod metrics;
mod oidc;
mod options;
mod refusal;
mod router;
mod routes;
mod spool;
mod summaries;
mod watchers;
mod web;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use flicker_domain::accounts::Accounts;
use flicker_domain::harness::Harnesses;
use flicker_domain::library::Store;
use flicker_domain::{Error, Result};
use hyper_util::rt::TokioTimer;

pub use api::openapi;
pub use options::{Options, SingleSignOn, Tls};
/// For the test that tries every route with every credential.
#[doc(hidden)]
pub use router::routes;
#[doc(hidden)]
pub use routes::{Route, Rule};
pub use web::{invitation_link, sign_in_link};

use app::{App, Shared};
use limits::IDLE_TIME;

/// How long requests in flight get to finish.
const GRACE: Duration = Duration::from_secs(10);
pub struct Server {
    app: App,
    tls: Option<RustlsConfig>,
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
            Some(Tls { certificate, key }) => Some(
                RustlsConfig::from_pem_file(certificate, key)
                    .await
                    .map_err(|error| {
                        Error::invalid(format!(
                            "cannot use {} with {}: {error}",
                            certificate.display(),
                            key.display()
                        ))
                        .hint("pass a PEM certificate chain and its key")
                    })?,
            ),
        };
        let shared = Shared::new(store, accounts, harnesses, options).await?;
        Ok(Self {
            app: Arc::new(shared),
            tls,
        })
    }

    /// Serves until `stop` ends, then lets the requests in flight finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let failed = |error: std::io::Error| Error::failed(format!("cannot serve: {error}"));
        let service =
            router::router(&self.app)?.into_make_service_with_connect_info::<SocketAddr>();
        let (handle, app) = (Handle::new(), self.app);
        listener.set_nonblocking(true).map_err(failed)?;
        let mut server = axum_server::from_tcp(listener)
            .map_err(failed)?
            .acceptor(axum_server::accept::NoDelayAcceptor::new())
            .handle(handle.clone());
        server
            .http_builder()
            .http1()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIME);
        server
            .http_builder()
            .http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(IDLE_TIME)
            .max_concurrent_streams(256);
        tokio::spawn(async move {
            tokio::select! {
                () = stop => {}
                () = app.watchers.poll_forever(&app.accounts) => {}
            }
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
