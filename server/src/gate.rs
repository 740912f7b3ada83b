//! The one layer that every request passes: authentication, rate and time limits, logs and metrics.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use flicker_domain::library::{Actor, Caller};
use flicker_domain::{Error, ErrorKind, Result};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, Method, StatusCode};

use crate::refusal::{Refusal, public};
use crate::{App, Rule, web};

const READ_TIME: Duration = Duration::from_secs(30);
const WRITE_TIME: Duration = Duration::from_secs(10 * 60);

pub(crate) struct Gate {
    pub(crate) app: App,
    pub(crate) rules: HashMap<(Method, String), Rule>,
}

pub(crate) async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    // A pattern, since a path can hold the secret of a link.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let method = if request.method() == Method::HEAD { Method::GET } else { request.method().clone() };
    let (started, is_grpc) = (Instant::now(), is_grpc(request.headers()));
    let (time, rule) = (
        if method == Method::GET { READ_TIME } else { WRITE_TIME },
        gate.rules.get(&(method.clone(), route.clone())).copied(),
    );

    let answer = tokio::time::timeout(time, gate.pass(rule, route != "unknown", request, next)).await;
    let response =
        match answer.unwrap_or_else(|_| Err(Error::unreachable("the request took too long").hint("try again"))) {
            Ok(response) => response,
            Err(error) if is_grpc => flicker_proto::status_of(public(error)).into_http::<Body>(),
            Err(error) if matches!(rule, Some(Rule::Visitor | Rule::SignedIn)) => web::error_page(error),
            Err(error) => Refusal(error).into_response(),
        };
    let code = response.status();
    let status = if is_grpc {
        response.headers().get("grpc-status").and_then(|code| code.to_str().ok()).unwrap_or("0")
    } else {
        code.as_str()
    };
    gate.app.metrics.record(&route, status, started.elapsed());
    tracing::info!(%method, route, status, micros = started.elapsed().as_micros() as u64);
    response
}

impl Gate {
    async fn pass(&self, rule: Option<Rule>, has_path: bool, mut request: Request, next: Next) -> Result<Response> {
        let address =
            request.extensions().get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_string()).unwrap_or_default();
        match rule {
            None if has_path => Ok(StatusCode::METHOD_NOT_ALLOWED.into_response()),
            None | Some(Rule::Anyone) => Ok(next.run(request).await),
            Some(Rule::Visitor) => {
                if request.method() == Method::POST {
                    self.app.sign_ins.admit(&address)?;
                }
                web::admit(&self.app, false, request, next).await
            }
            Some(Rule::SignedIn) => web::admit(&self.app, true, request, next).await,
            Some(rule) => {
                let caller = self.authenticate(request.headers(), &address).await?;
                if rule == Rule::Key && !matches!(caller.actor, Actor::Key { .. }) {
                    return Err(Error::denied("this takes an org key, not a personal token"));
                }
                request.extensions_mut().insert(caller);
                Ok(next.run(request).await)
            }
        }
    }

    async fn authenticate(&self, headers: &HeaderMap, address: &str) -> Result<Caller> {
        let caller = self.app.accounts.authenticate(bearer(headers)?).await;
        match &caller {
            Ok(caller) => self.app.by_credential.admit(&format!("{} {}", caller.org.id, caller.name()))?,
            Err(error) if error.kind == ErrorKind::Unauthenticated => self.app.failed_credentials.admit(address)?,
            Err(_) => {}
        }
        caller
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Result<&str> {
    let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let secret = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, secret)| secret.trim());
    secret.ok_or_else(|| Error::unauthenticated("this needs a credential").hint("send `Authorization: Bearer KEY`"))
}

pub(crate) async fn not_found(headers: HeaderMap) -> Response {
    let error = Error::not_found("there is nothing at this address");
    if is_grpc(&headers) {
        tonic::Status::unimplemented("this server has no such call").into_http::<Body>()
    } else if headers.get(http::header::ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/html")) {
        web::error_page(error)
    } else {
        Refusal(error).into_response()
    }
}

fn is_grpc(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
}
