//! Putting every route together, each behind the layers that its rule calls for.

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, post_service};
use axum::{Json, Router};
use flicker_domain::{Error, Result};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Method};

use crate::app::App;
use crate::refusal::{Refusal, no_such_address};
use crate::routes::{Route, Routes, Rule};
use crate::{api, headers, health, layers, mcp, web};

/// The HTTP routes and the pages. The RPCs are in the descriptor.
pub fn routes() -> Vec<Route> {
    plain_routes(false)
        .into_handlers()
        .map(|(route, _)| route)
        .collect()
}

fn plain_routes(pages_only: bool) -> Routes {
    let mut routes = Routes::default();
    web::add(&mut routes);
    if pages_only {
        return routes;
    }
    api::add_http(&mut routes);
    routes.add(Method::POST, "/mcp", Rule::Key, mcp::handle);
    routes.add(Method::GET, "/openapi.json", Rule::Anyone, async || {
        Json(api::openapi())
    });
    routes.add(Method::GET, "/healthz", Rule::Anyone, async || "ok\n");
    routes.add(Method::GET, "/readyz", Rule::Anyone, health::readiness);
    let metrics = async |State(app): State<App>| {
        (
            [(
                CONTENT_TYPE,
                "application/openmetrics-text; version=1.0.0; charset=utf-8",
            )],
            app.metrics.text(),
        )
    };
    routes.add(Method::GET, "/metrics", Rule::Anyone, metrics);
    routes
}

pub(crate) fn router(app: &App) -> Result<Router> {
    let mut routes = plain_routes(app.options.pages_only);
    if !app.options.pages_only {
        for (route, handler) in api::rpcs(app) {
            routes.push(route, handler);
        }
        add_standard_services(&mut routes, app)?;
    }
    let mut router = Router::new()
        .fallback_service(layers::with_page_headers(any(not_found)).with_state(app.clone()));
    for (route, handler) in routes.into_handlers() {
        router = router.route(&route.path, layers::guarded(app, &route, handler));
    }
    Ok(layers::observed(router, app).with_state(app.clone()))
}

/// Adds gRPC's health and reflection services.
fn add_standard_services(routes: &mut Routes, app: &App) -> Result<()> {
    let (reporter, health) = tonic_health::server::health_reporter();
    tokio::spawn(health::report(app.clone(), reporter));
    let reflection = || {
        let builder = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(flicker_proto::DESCRIPTORS);
        builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let services = [
        ("grpc.health.v1.Health", post_service(health)),
        (
            "grpc.reflection.v1.ServerReflection",
            post_service(reflection().build_v1().map_err(Error::failed)?),
        ),
        (
            "grpc.reflection.v1alpha.ServerReflection",
            post_service(reflection().build_v1alpha().map_err(Error::failed)?),
        ),
    ];
    for (name, service) in services {
        routes.mount(
            Method::POST,
            &format!("/{name}/{{method}}"),
            Rule::Anyone,
            service,
        );
    }
    Ok(())
}

async fn not_found(headers: HeaderMap) -> Response {
    let error = no_such_address();
    if headers::is_grpc(&headers) {
        tonic::Status::unimplemented("this server has no such call").into_http::<Body>()
    } else if headers::wants_html(&headers) {
        web::error_page(error)
    } else {
        Refusal(error).into_response()
    }
}
