//! What all requests share.

use std::sync::Arc;

use flicker_domain::Result;
use flicker_domain::accounts::Accounts;
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Caller, Service, Store};
use flicker_domain::model::KindSet;
use tokio::sync::watch;

use crate::cookies::Cookies;
use crate::limiter::Limiter;
use crate::metrics::Metrics;
use crate::oidc::Issuers;
use crate::options::Options;
use crate::spool::LargeBodies;
use crate::summaries::Summaries;
use crate::watchers::Watchers;

pub(crate) type App = Arc<Shared>;

/// The server's state. What outlasts a request is only counters, queues and caches, so replicas
/// share nothing but the database.
pub(crate) struct Shared {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) accounts: Accounts,
    pub(crate) harnesses: Harnesses,
    pub(crate) options: Options,
    pub(crate) cookies: Cookies,
    pub(crate) by_credential: Limiter,
    /// Both of these count by the peer's address.
    pub(crate) failed_credentials: Limiter,
    pub(crate) sign_ins: Limiter,
    pub(crate) large_bodies: LargeBodies,
    pub(crate) issuers: Issuers,
    pub(crate) summaries: Summaries,
    pub(crate) watchers: Watchers,
    pub(crate) metrics: Metrics,
    pub(crate) stopping: watch::Sender<bool>,
}

impl Shared {
    pub(crate) async fn new(
        store: Arc<dyn Store>,
        accounts: Accounts,
        harnesses: Harnesses,
        options: Options,
    ) -> Result<Self> {
        let is_https = options.tls.is_some()
            || options
                .public_url
                .as_ref()
                .is_some_and(|url| url.starts_with("https:"));
        Ok(Self {
            cookies: Cookies::new(&accounts.signing_key().await?, is_https)?,
            by_credential: Limiter::new(options.rate_limit, options.rate_limit),
            failed_credentials: Limiter::new(100, 2_000),
            sign_ins: Limiter::new(2, 100),
            large_bodies: LargeBodies::new(),
            issuers: Issuers::default(),
            summaries: Summaries::default(),
            watchers: Watchers::default(),
            metrics: Metrics::new(),
            stopping: watch::Sender::new(false),
            store,
            accounts,
            harnesses,
            options,
        })
    }

    /// Returns the library as this caller sees it, limited to the kinds of entry that it
    /// understands.
    pub(crate) fn library(&self, caller: Caller, kinds: KindSet) -> Service {
        Service::new(self.store.clone(), self.harnesses.clone(), caller).with_kinds(kinds)
    }
}
