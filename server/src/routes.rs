//! Every route, with the rule for who may call it. There is no way to add one without.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::State;
use axum::handler::Handler;
use axum::routing::{MethodFilter, MethodRouter, any_service, on};
use axum::{Json, Router, middleware};
use flicker_domain::{Error, Result};
use http::Method;
use http::header::CONTENT_TYPE;

use crate::gate::{self, Gate};
use crate::{App, api, mcp, web};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub method: Method,
    /// With `{placeholders}`.
    pub path: String,
    pub rule: Rule,
}

/// Who gets past the gate. The use case then decides what they may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    Anyone,
    /// A page for someone who is not signed in yet.
    Visitor,
    SignedIn,
    KeyOrToken,
    Key,
}

#[derive(Default)]
pub(crate) struct Routes {
    list: Vec<Route>,
    router: Router<App>,
}

impl Routes {
    pub(crate) fn add<H: Handler<T, App>, T: 'static>(&mut self, method: Method, path: &str, rule: Rule, handler: H) {
        let filter = MethodFilter::try_from(method.clone()).expect("a route has an ordinary method");
        self.mount(method, path, rule, on(filter, handler));
    }

    pub(crate) fn mount(&mut self, method: Method, path: &str, rule: Rule, handler: MethodRouter<App>) {
        self.list.push(Route { method, path: path.to_owned(), rule });
        self.router = std::mem::take(&mut self.router).route(path, handler);
    }
}

/// The HTTP routes and the pages. The RPCs are in the descriptor.
pub fn routes() -> Vec<Route> {
    plain_routes(false).list
}

fn plain_routes(pages_only: bool) -> Routes {
    let mut routes = Routes::default();
    web::add(&mut routes);
    if pages_only {
        return routes;
    }
    api::add_http(&mut routes);
    routes.add(Method::POST, "/mcp", Rule::Key, mcp::handle);
    routes.add(Method::GET, "/openapi.json", Rule::Anyone, async || Json(api::openapi()));
    routes.add(Method::GET, "/healthz", Rule::Anyone, async || "ok\n");
    let metrics = async |State(app): State<App>| {
        ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.text())
    };
    routes.add(Method::GET, "/metrics", Rule::Anyone, metrics);
    routes
}

pub(crate) fn router(app: &App) -> Result<Router> {
    let mut routes = plain_routes(app.options.pages_only);
    if !app.options.pages_only {
        let library = api::grpc_service(app.clone());
        for path in api::rpc_paths() {
            routes.mount(Method::POST, &path, Rule::KeyOrToken, axum::routing::post_service(library.clone()));
        }
        add_standard_services(&mut routes, app)?;
    }
    let rules: HashMap<_, _> = routes.list.into_iter().map(|route| ((route.method, route.path), route.rule)).collect();
    let gate = middleware::from_fn_with_state(Arc::new(Gate { app: app.clone(), rules }), gate::guard);
    Ok(routes.router.fallback(gate::not_found).layer(gate).with_state(app.clone()))
}

fn add_standard_services(routes: &mut Routes, app: &App) -> Result<()> {
    let (reporter, health) = tonic_health::server::health_reporter();
    let mut stopping = app.stopping.subscribe();
    tokio::spawn(async move {
        reporter.set_service_status(api::SERVICE_NAME, tonic_health::ServingStatus::Serving).await;
        let _ = stopping.changed().await;
        for service in ["", api::SERVICE_NAME] {
            reporter.set_service_status(service, tonic_health::ServingStatus::NotServing).await;
        }
    });
    let reflection = || {
        let builder = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(flicker_proto::DESCRIPTORS);
        builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let services = [
        ("grpc.health.v1.Health", any_service(health)),
        ("grpc.reflection.v1.ServerReflection", any_service(reflection().build_v1().map_err(Error::failed)?)),
        ("grpc.reflection.v1alpha.ServerReflection", any_service(reflection().build_v1alpha().map_err(Error::failed)?)),
    ];
    for (name, service) in services {
        routes.mount(Method::POST, &format!("/{name}/{{method}}"), Rule::Anyone, service);
    }
    Ok(())
}
