//! A span, a log line and metrics for each request.

use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use tower_http::trace::TraceLayer;

use crate::app::App;
use crate::headers;

pub(crate) fn observed(router: Router<App>, app: &App) -> Router<App> {
    let span = |request: &Request| {
        let route = route_of(request);
        tracing::info_span!("request", method = %request.method(), route)
    };
    // `record` writes the one line for a request, so the layer's own events are switched off.
    let spans = TraceLayer::new_for_http()
        .make_span_with(span)
        .on_request(())
        .on_response(())
        .on_eos(())
        .on_failure(());
    router
        .layer(from_fn_with_state(app.clone(), record))
        .layer(spans)
}

async fn record(State(app): State<App>, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let route = route_of(&request).to_owned();
    let is_grpc = headers::is_grpc(request.headers());
    let response = next.run(request).await;

    let http_status = response.status();
    let status = if is_grpc {
        response
            .headers()
            .get("grpc-status")
            .and_then(|code| code.to_str().ok())
            .unwrap_or("0")
    } else {
        http_status.as_str()
    };
    app.metrics.record(&route, status, started.elapsed());
    tracing::info!(status, micros = started.elapsed().as_micros() as u64);
    response
}

/// The route's pattern, since the path itself can hold the secret of a link.
fn route_of(request: &Request) -> &str {
    request
        .extensions()
        .get::<MatchedPath>()
        .map_or("unknown", MatchedPath::as_str)
}
