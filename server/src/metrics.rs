//! Request counts and durations, in the Prometheus format.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Labels<const N: usize> = [(&'static str, String); N];

/// Labels hold route patterns, and never a name, an org or a secret.
pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram, fn() -> Histogram>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let buckets: fn() -> Histogram = || Histogram::new(exponential_buckets(0.0005, 3.0, 10));
        let mut registry = Registry::with_prefix("flicker");
        let requests = Family::default();
        let seconds = Family::new_with_constructor(buckets);
        registry.register(
            "requests",
            "Requests, by route and by HTTP or gRPC status",
            requests.clone(),
        );
        registry.register(
            "request_seconds",
            "Time until the answer began",
            seconds.clone(),
        );
        Self {
            registry,
            requests,
            seconds,
        }
    }

    pub(crate) fn record(&self, route: &str, status: &str, took: Duration) {
        self.requests
            .get_or_create(&[("route", route.to_owned()), ("status", status.to_owned())])
            .inc();
        self.seconds
            .get_or_create(&[("route", route.to_owned())])
            .observe(took.as_secs_f64());
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .map(|()| text)
            .unwrap_or_default()
    }
}
