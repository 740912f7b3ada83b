//! The route table. Every route must be added with a rule for who may call it.

use axum::handler::Handler;
use axum::routing::{MethodFilter, MethodRouter, on};
use flicker_domain::Error;
use http::Method;

use crate::app::App;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub method: Method,
    /// The path pattern, which may hold `{placeholders}`.
    pub path: String,
    pub rule: Rule,
    pub(crate) body: BodyLimit,
}

/// `ProjectCheckout` carries a few documents of up to 8 MiB. Other messages are far smaller.
pub(crate) const LARGEST_MESSAGE: usize = 16 << 20;

/// What a route's body is, which decides how large it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyLimit {
    Json,
    Form,
    /// One gRPC message.
    Message,
    /// The gRPC messages of one write.
    Write,
}

impl BodyLimit {
    pub(crate) const fn bytes(self) -> usize {
        match self {
            // A rule of 8 MiB, with room for its escapes.
            Self::Json => 12 << 20,
            // A skill of 64 MiB, with room for the names of its files.
            Self::Form => 70 << 20,
            // gRPC puts five bytes before a message.
            Self::Message => LARGEST_MESSAGE + 5,
            // 96 MiB of content, with room for what describes it.
            Self::Write => 128 << 20,
        }
    }

    pub(crate) fn error(self) -> Error {
        match self {
            Self::Json => Error::too_large("the body is past the limit of 12 MiB")
                .hint("send a large skill through gRPC"),
            Self::Form => {
                Error::too_large("the form is past its size limit, which is 64 MiB for a skill")
            }
            Self::Message => Error::too_large("a message is past the limit of 16 MiB"),
            Self::Write => Error::too_large(
                "the write is past the limits of 64 MiB for a skill and 96 MiB in all",
            ),
        }
    }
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
