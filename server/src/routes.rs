//! The route table. Every route must be added with a rule for who may call it.

use axum::handler::Handler;
use axum::routing::{MethodFilter, MethodRouter, on};
use http::Method;

use crate::app::App;
use crate::limits::BodyLimit;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub method: Method,
    /// The path pattern, which may hold `{placeholders}`.
    pub path: String,
    pub rule: Rule,
    pub(crate) body: BodyLimit,
}

/// Who gets to a route's handler. The use case then decides what they may do.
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
pub(crate) struct Routes(Vec<(Route, MethodRouter<App>)>);

impl Routes {
    pub(crate) fn add<H: Handler<T, App>, T: 'static>(
        &mut self,
        method: Method,
        path: &str,
        rule: Rule,
        handler: H,
    ) {
        let filter =
            MethodFilter::try_from(method.clone()).expect("a route has an ordinary method");
        self.mount(method, path, rule, on(filter, handler));
    }

    pub(crate) fn mount(
        &mut self,
        method: Method,
        path: &str,
        rule: Rule,
        handler: MethodRouter<App>,
    ) {
        let body = match rule {
            Rule::Visitor | Rule::SignedIn => BodyLimit::Form,
            _ => BodyLimit::Json,
        };
        let path = path.to_owned();
        self.push(
            Route {
                method,
                path,
                rule,
                body,
            },
            handler,
        );
    }

    pub(crate) fn push(&mut self, route: Route, handler: MethodRouter<App>) {
        self.0.push((route, handler));
    }

    pub(crate) fn into_handlers(self) -> impl Iterator<Item = (Route, MethodRouter<App>)> {
        self.0.into_iter()
    }
}
