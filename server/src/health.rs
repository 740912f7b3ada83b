//! Liveness and readiness. A server is alive while it answers, and ready while its database does
//! too.

use std::time::Duration;

use axum::extract::State;
use http::StatusCode;
use tonic_health::ServingStatus::{NotServing, Serving};
use tonic_health::server::HealthReporter;

use crate::api::SERVICE_NAME;
use crate::app::App;

const ANSWER_TIME: Duration = Duration::from_secs(2);
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) async fn readiness(State(app): State<App>) -> (StatusCode, &'static str) {
    if is_ready(&app).await {
        (StatusCode::OK, "ok\n")
    } else {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database does not answer\n",
        )
    }
}

/// Keeps gRPC's health service up to date until the server stops. The empty name stands for
/// liveness, and the library service's name for readiness.
pub(crate) async fn report(app: App, reporter: HealthReporter) {
    let mut stopping = app.stopping.subscribe();
    let report_readiness = async {
        let mut was_ready = true;
        reporter.set_service_status(SERVICE_NAME, Serving).await;
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            if is_ready(&app).await != was_ready {
                was_ready = !was_ready;
                tracing::warn!(is_ready = was_ready, "the database's state has changed");
                let status = if was_ready { Serving } else { NotServing };
                reporter.set_service_status(SERVICE_NAME, status).await;
            }
        }
    };
    tokio::select! {
        _ = stopping.changed() => {}
        () = report_readiness => {}
    }
    for service in ["", SERVICE_NAME] {
        reporter.set_service_status(service, NotServing).await;
    }
}

async fn is_ready(app: &App) -> bool {
    let checked = tokio::time::timeout(ANSWER_TIME, app.store.check_ready()).await;
    matches!(checked, Ok(Ok(())))
}
