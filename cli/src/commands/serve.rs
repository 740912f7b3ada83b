//! `flicker serve` and `flicker ui`: running the server.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;

use std::sync::Arc;

use clap::Args;
use flicker_adapters::{DEFAULT_SERVER, Database};
use flicker_domain::accounts::Issuer;
use flicker_domain::{Error, Result};
use flicker_server::{Options, Server, SingleSignOn, Tls};

use super::admin::DatabaseFlag;
use crate::context::Context;
use crate::output::Report;

#[derive(Args)]
pub(crate) struct Serve {
    /// The address and port
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_SERVER.trim_start_matches("http://"))]
    listen: String,
    #[command(flatten)]
    database: DatabaseFlag,
    /// The certificate chain, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The address that people use, when a proxy stands in front
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Requests a second for each credential, on each replica; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Options::default().rate_limit)]
    rate_limit: u32,
    /// The OpenID Connect provider that people sign in with
    #[arg(long, value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<Issuer>,
    /// This server's client there. Its secret is in FLICKER_OIDC_CLIENT_SECRET
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
}

#[derive(Args)]
pub(crate) struct Ui {
    /// Print the sign-in link, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The port on this machine; any free one by default
    #[arg(long, default_value_t = 0)]
    port: u16,
}

impl Serve {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let mut options = Options::default();
        options.public_url = self.public_url;
        options.rate_limit = self.rate_limit;
        options.tls = self
            .tls_cert
            .zip(self.tls_key)
            .map(|(certificate, key)| Tls::from_pem_files(certificate, key));
        if let Some((issuer, client_id)) = self.oidc_issuer.zip(self.oidc_client_id) {
            let secret = cx
                .environment
                .variable("FLICKER_OIDC_CLIENT_SECRET")
                .ok_or_else(|| {
                    Error::usage("single sign-on needs the client's secret")
                        .hint("put it in FLICKER_OIDC_CLIENT_SECRET")
                })?;
            let secret = secret.trim().to_owned();
            options.single_sign_on = Some(SingleSignOn::new(issuer, client_id, secret));
        }
        let database = self.database.open(cx, true).await?;
        let (listener, address) = listen(&self.listen)?;
        let url = format!(
            "{}://{address}",
            if options.tls.is_some() {
                "https"
            } else {
                "http"
            }
        );
        serve(
            database,
            options,
            listener,
            cx,
            Report::new(format!("Listening on {url}")).fact("url", url),
        )
        .await
    }
}

impl Ui {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let database = Database::open(&cx.environment.library_path()?.to_string_lossy()).await?;
        let (listener, address) = listen(&format!("127.0.0.1:{}", self.port))?;
        let link = flicker_server::sign_in_link(
            &format!("http://{address}"),
            &database.accounts().local_link().await?,
        );
        let opened = self.no_open || open::that_detached(&link).is_ok();
        let report = Report::new("This link signs you in once. Press Ctrl-C to stop")
            .warn((!opened).then_some("no browser could be opened"));
        let mut options = Options::default();
        options.pages_only = true;
        serve(database, options, listener, cx, report.body("url", link)).await
    }
}

/// Prints `ready`, then serves until Ctrl-C or SIGTERM.
async fn serve(
    database: Database,
    options: Options,
    listener: TcpListener,
    cx: &Context,
    ready: Report,
) -> Result<Report> {
    let server = Server::new(
        Arc::new(database.clone()),
        database.accounts(),
        cx.harnesses.clone(),
        options,
    )
    .await?;
    let stop = crate::signals::interrupted();
    cx.printer.report(ready)?;
    server.serve(listener, stop).await?;
    database.close().await;
    Ok(Report::raw(String::new()))
}

fn listen(address: &str) -> Result<(TcpListener, SocketAddr)> {
    let bound = TcpListener::bind(address)
        .and_then(|listener| listener.local_addr().map(|address| (listener, address)));
    bound.map_err(|error| {
        Error::failed(format!("cannot listen on {address}: {error}"))
            .hint("pass another address and port")
    })
}
