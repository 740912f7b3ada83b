//! The tower layers that run before a handler. A route's [`Rule`] decides which ones it gets.

mod bodies;
mod credentials;
mod observe;
mod sessions;

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::error_handling::HandleErrorLayer;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use flicker_domain::Error;
use http::{HeaderValue, Method, header};
use tower::timeout::TimeoutLayer;
use tower::{BoxError, ServiceBuilder};
use tower_http::set_header::SetResponseHeaderLayer;

pub(crate) use observe::observed;

use crate::app::App;
use crate::refusal::{Refusal, status};
use crate::routes::{Route, Rule};
use crate::{headers, web};

const READ_TIME: Duration = Duration::from_secs(30);
const WRITE_TIME: Duration = Duration::from_secs(10 * 60);
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; \
                              form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// An error from a layer. It is carried in the response's extensions until [`render_refusal`]
/// formats it.
#[derive(Clone)]
struct Refused(Error);

/// Wraps a handler in the layers that its route calls for. The layer that is added last sees a
/// request first.
pub(crate) fn guarded(app: &App, route: &Route, handler: MethodRouter<App>) -> MethodRouter<App> {
    let app = app.clone();
    let has_caller = !matches!(route.rule, Rule::Anyone | Rule::Visitor);
    let handler = if has_caller && route.method != Method::GET {
        let state = (app.clone(), route.body);
        handler.route_layer(from_fn_with_state(state, bodies::receive_whole))
    } else {
        handler
    };
    let authenticated = match route.rule {
        Rule::Anyone => handler,
        Rule::Visitor => {
            handler.route_layer(from_fn_with_state(app.clone(), sessions::admit_visitor))
        }
        Rule::SignedIn => {
            handler.route_layer(from_fn_with_state(app.clone(), sessions::require_session))
        }
        Rule::KeyOrToken | Rule::Key => handler.route_layer(from_fn_with_state(
            (app.clone(), route.rule),
            credentials::require_credential,
        )),
    };
    let is_page = matches!(route.rule, Rule::Visitor | Rule::SignedIn);
    let too_slow = async |_: BoxError| {
        Refused(Error::unreachable("the request took too long").hint("try again"))
    };
    let limits = ServiceBuilder::new()
        .layer(from_fn_with_state(is_page, render_refusal))
        .layer(HandleErrorLayer::new(too_slow))
        .layer(TimeoutLayer::new(if route.method == Method::GET {
            READ_TIME
        } else {
            WRITE_TIME
        }));
    let limited = authenticated.route_layer(limits);
    if is_page {
        with_page_headers(limited.route_layer(from_fn_with_state(app, sessions::clear_notice)))
    } else {
        limited
    }
}

/// Adds the headers that keep a browser from running, framing or storing a page.
pub(crate) fn with_page_headers(handler: MethodRouter<App>) -> MethodRouter<App> {
    let set =
        |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    let headers = ServiceBuilder::new()
        .layer(set(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .layer(set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(set(header::REFERRER_POLICY, "same-origin"))
        .layer(set(header::CACHE_CONTROL, "no-store"));
    handler.layer::<_, Infallible>(headers)
}

/// Formats a layer's error as a gRPC status, an HTML page or JSON, to suit the caller.
async fn render_refusal(State(is_page): State<bool>, request: Request, next: Next) -> Response {
    let is_grpc = headers::is_grpc(request.headers());
    let mut response = next.run(request).await;
    match response.extensions_mut().remove() {
        None => response,
        Some(Refused(error)) if is_grpc => status(error).into_http::<Body>(),
        Some(Refused(error)) if is_page => web::error_page(error),
        Some(Refused(error)) => Refusal(error).into_response(),
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        axum::Extension(self).into_response()
    }
}
