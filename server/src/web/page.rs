//! What every page has: who is asking, what they typed, and what to tell them.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use askama::Template;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::response::{Html, IntoResponse, Redirect, Response};
use bytes::Bytes;
use flicker_domain::accounts::Session;
use flicker_domain::library::{Caller, Change, Library, Outline, Overview, Paging, Service};
use flicker_domain::model::{KindSet, Name, Owner};
use flicker_domain::{Error, Result, text};
use http::{Method, StatusCode};

use super::form::Form;
use super::links::link;
use super::messages::Notice;
use super::unsent::Unsent;
use crate::app::App;
use crate::cookies::{self, NOTICE, SIGN_ON, SignedIn};
use crate::{headers, refusal};

const ROWS: u64 = 50;
/// The parts of a query that say which rows a page shows. A form on the page keeps them.
const KEPT_IN_QUERY: [&str; 7] = ["page", "for", "on", "q", "in", "whose", "next"];

pub(super) struct Page {
    pub(super) app: App,
    pub(super) visitor: Option<SignedIn>,
    library: Option<Service>,
    pub(super) path: String,
    /// The address of this server, as the visitor knows it.
    pub(super) origin: String,
    /// The values of the route's placeholders.
    parts: BTreeMap<String, String>,
    query: BTreeMap<String, String>,
    /// The query's fields for a GET. For a POST, the form's fields and the query's navigation
    /// parameters.
    pub(super) typed: BTreeMap<String, String>,
    pub(super) uploads: Vec<(String, Bytes)>,
    /// Whether a browser asks, which has a Back button.
    pub(super) is_navigation: bool,
    /// Whether the request is a form, and not a link.
    pub(super) is_form: bool,
    pub(super) notice: Option<Notice>,
    /// The cookie of a single sign-on in progress.
    pub(super) sign_on: Option<String>,
    pub(super) refusal: Option<Error>,
    /// What to show once, in the answer to a form.
    pub(super) secret: Option<String>,
    has_earlier_figures: AtomicBool,
}

/// How a form that worked ends.
pub(super) enum Done {
    /// Shows the notice on the page at the given path, or on this page for `None`.
    Redirect(Notice, Option<String>),
    /// Starts the session, and redirects to the path.
    SignedIn(Session, String),
    /// Renders the page again, with a secret that is shown only once.
    Secret(String),
    /// Renders the page again, with what was typed, as the next step of its form.
    Show,
}

/// Where in a long list a page is.
pub(super) struct Pager {
    pub(super) range: String,
    pub(super) previous: Option<String>,
    pub(super) next: Option<String>,
    /// The address of the last page, if this one is past it.
    pub(super) last_if_past: Option<String>,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    title: &'static str,
    error: Error,
}

pub(crate) fn error_page(error: Error) -> Response {
    let status = refusal::status_of(error.kind);
    let error = refusal::public(error);
    let html = ErrorPage {
        title: status.canonical_reason().unwrap_or("Error"),
        error,
    }
    .render()
    .unwrap_or_default();
    (status, Html(html)).into_response()
}

pub(super) fn answer(result: Result<Response>) -> Response {
    result.unwrap_or_else(error_page)
}

/// The error for a form whose `do` field names nothing that its page does.
pub(super) fn unknown_action() -> Error {
    Error::invalid("the form does not say what to do")
}

pub(super) fn date(seconds: &i64) -> String {
    text::timestamp(*seconds)
        .replace('T', " ")
        .get(..16)
        .unwrap_or_default()
        .to_owned()
        + " UTC"
}

impl Done {
    /// Shows the notice on the form's own page.
    pub(super) fn notice(notice: impl Into<Notice>) -> Self {
        Self::Redirect(notice.into(), None)
    }

    pub(super) fn go_to(path: impl Into<String>, notice: impl Into<Notice>) -> Self {
        Self::Redirect(notice.into(), Some(path.into()))
    }
}

impl Page {
    pub(super) fn caller(&self) -> &Caller {
        &self
            .visitor
            .as_ref()
            .expect("the session layer lets no visitor reach a page that has a caller")
            .caller
    }

    pub(super) fn library(&self) -> &dyn Library {
        self.service()
    }

    pub(super) fn service(&self) -> &Service {
        self.library
            .as_ref()
            .expect("the session layer lets no visitor reach a page that has a library")
    }

    pub(super) async fn outline(&self) -> Result<Arc<Outline>> {
        let now = self.app.accounts.now();
        self.app.summaries.outline(self.service(), now).await
    }

    pub(super) async fn overview(&self) -> Result<Arc<Overview>> {
        let project: Option<Name> = self.path_param("project").ok();
        let library = self.app.library(self.caller().clone(), KindSet::all());
        let (summaries, now) = (&self.app.summaries, self.app.accounts.now());
        let figures = summaries.overview(library, project.as_ref(), now).await?;
        self.has_earlier_figures
            .fetch_or(figures.is_earlier, Relaxed);
        Ok(figures.overview)
    }

    /// Whether what the page says of the fleet is from before the latest change.
    pub(super) fn has_earlier_figures(&self) -> bool {
        self.has_earlier_figures.load(Relaxed)
    }

    /// Refuses a form that has been sent before, as a reload does. Its answer held a secret.
    pub(super) async fn refuse_repeat(&self) -> Result<()> {
        let nonce = self.field("nonce");
        if nonce.is_empty() || self.app.accounts.use_nonce(nonce).await? {
            return Ok(());
        }
        Err(
            Error::conflict("this form has been sent already, so nothing new was made").hint(
                "a secret is shown only once; if you have lost it, end it below and make another",
            ),
        )
    }

    /// The session's secret, which is empty for someone who is not signed in.
    pub(super) fn session(&self) -> &str {
        self.visitor.as_ref().map_or("", |visitor| &visitor.session)
    }

    /// Returns the CSRF token that this session's forms must carry.
    pub(super) fn token(&self) -> String {
        self.visitor
            .as_ref()
            .map(SignedIn::form_token)
            .unwrap_or_default()
    }

    /// Returns a field's value, or the empty string if it is missing.
    pub(super) fn field(&self, name: &str) -> &str {
        self.typed.get(name).map_or("", String::as_str)
    }

    pub(super) fn is(&self, name: &str, value: impl ToString) -> bool {
        self.field(name) == value.to_string()
    }

    /// A field that may be left empty.
    pub(super) fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let typed = Some(self.field(name).trim()).filter(|typed| !typed.is_empty());
        typed
            .map(|typed| {
                typed.parse().map_err(|_| {
                    Error::invalid(format!(
                        "{:?} is not a valid {name}",
                        text::excerpt(typed, 60)
                    ))
                })
            })
            .transpose()
    }

    pub(super) fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Error::invalid(format!("the {name} is missing")))
    }

    /// Parses one of the route's placeholders. An invalid value is a "not found" error.
    pub(super) fn path_param<T: FromStr>(&self, name: &str) -> Result<T> {
        self.parts
            .get(name)
            .and_then(|part| part.parse().ok())
            .ok_or_else(refusal::no_such_address)
    }

    pub(super) fn paging(&self) -> Paging {
        let number = self.field("page").parse::<u32>().unwrap_or(1).max(1);
        Paging {
            offset: u64::from(number - 1) * ROWS,
            limit: ROWS,
        }
    }

    /// The rows of a list that belong on this page.
    pub(super) fn one_page<T>(&self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let rest = all.into_iter().skip(self.paging().offset as usize);
        rest.take(ROWS as usize).collect()
    }

    pub(super) fn pager(&self, total: u64) -> Pager {
        let offset = self.paging().offset;
        let (number, last) = (offset / ROWS + 1, total.div_ceil(ROWS));
        let to = |number: u64| self.with("page", &number.to_string());
        let is_past_end = total > 0 && offset >= total;
        let range = format!("{}–{} of {total}", offset + 1, total.min(offset + ROWS));
        Pager {
            range: if total > ROWS && !is_past_end {
                range
            } else {
                String::new()
            },
            previous: (number > 1).then(|| to(number - 1)),
            next: (number < last).then(|| to(number + 1)),
            last_if_past: is_past_end.then(|| to(last)),
        }
    }

    /// This page's address, with one part of its query changed.
    pub(super) fn with(&self, name: &str, value: &str) -> String {
        let others = self
            .query
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(other, _)| *other != name && *other != "page");
        link(
            &self.path,
            &others.chain([(name, value)]).collect::<Vec<_>>(),
        )
    }

    pub(super) async fn apply(&self, owner: Owner, changes: Vec<Change>) -> Result<Done> {
        Ok(Done::notice(self.library().apply(owner, changes).await?))
    }

    /// The page that gives this form back, for when its own page cannot be shown.
    pub(super) fn unsent(&self) -> Option<Unsent> {
        Some(Unsent {
            error: self.refusal.clone().filter(|_| self.visitor.is_some())?,
            fields: self.typed.clone(),
            token: self.token(),
            is_local: self.app.options.pages_only,
        })
    }

    /// The redirect that ends a form, or `None` if the page is to be shown again.
    pub(super) fn conclude(&mut self, done: Result<Done>) -> Option<Response> {
        match done {
            Ok(Done::Redirect(notice, target)) => {
                let kept_query = KEPT_IN_QUERY
                    .map(|name| (name, self.query.get(name).map_or("", String::as_str)));
                let mut response =
                    Redirect::to(&target.unwrap_or_else(|| link(&self.path, &kept_query)))
                        .into_response();
                self.app
                    .cookies
                    .set(&mut response, NOTICE, &notice.to_cookie());
                return Some(response);
            }
            Ok(Done::SignedIn(session, target)) => {
                return Some(answer(self.redirect_with_session(Some(session), &target)));
            }
            Ok(Done::Secret(secret)) => {
                (self.secret, self.typed) = (Some(secret), self.query.clone())
            }
            Ok(Done::Show) => {}
            Err(error) => self.refusal = Some(refusal::public(error)),
        }
        None
    }

    /// Redirects to `target`, setting the session cookie or, for `None`, clearing it.
    pub(super) fn redirect_with_session(
        &self,
        session: Option<Session>,
        target: &str,
    ) -> Result<Response> {
        let mut response = Redirect::to(target).into_response();
        self.app
            .cookies
            .sign(&mut response, session)
            .map(|()| response)
    }

    pub(super) fn render(&self, template: impl Template) -> Result<Response> {
        let status = self
            .refusal
            .as_ref()
            .map_or(StatusCode::OK, |error| refusal::status_of(error.kind));
        Ok((status, Html(template.render().map_err(Error::failed)?)).into_response())
    }
}

impl FromRequest<App> for Page {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut head, body) = request.into_parts();
        let parts = RawPathParams::from_request_parts(&mut head, app)
            .await
            .map_err(|_| error_page(refusal::no_such_address()))?;
        let query: BTreeMap<_, _> =
            url::form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes())
                .into_owned()
                .collect();
        let visitor = head.extensions.remove::<SignedIn>();
        let scheme = if app.cookies.secure { "https" } else { "http" };
        let mut page = Self {
            app: app.clone(),
            library: visitor.as_ref().map(|visitor| {
                app.library(visitor.caller.clone(), KindSet::all())
                    .showing_revoked()
            }),
            visitor,
            path: head.uri.path().to_owned(),
            origin: app.options.public_url.clone().unwrap_or_else(|| {
                format!("{scheme}://{}", headers::host(&head.headers, &head.uri))
            }),
            parts: parts
                .iter()
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            // A form's meaning comes from its body alone, or a box that was unticked would stay
            // ticked.
            typed: if head.method == Method::POST {
                BTreeMap::new()
            } else {
                query.clone()
            },
            query,
            uploads: Vec::new(),
            notice: cookies::read(&head.headers, NOTICE).map(|value| Notice::from_cookie(&value)),
            is_navigation: headers::wants_html(&head.headers),
            is_form: head.method == Method::POST,
            sign_on: cookies::read(&head.headers, SIGN_ON),
            refusal: None,
            secret: None,
            has_earlier_figures: AtomicBool::new(false),
        };
        if head.method == Method::POST {
            let form = Form::read(Request::from_parts(head, body)).await;
            page.typed = form.fields;
            page.uploads = form.uploads;
            page.refusal = form.error;
            if page.refusal.is_none()
                && page.visitor.is_some()
                && page.field("token") != page.token()
            {
                let message = "this form is from an earlier sign-in, so nothing was changed";
                let hint = format!(
                    "you are now in {}; check it, and send it again",
                    page.caller().org.slug
                );
                page.refusal = Some(Error::denied(message).hint(hint));
            }
            let kept_query = page
                .query
                .clone()
                .into_iter()
                .filter(|(name, _)| KEPT_IN_QUERY.contains(&name.as_str()));
            page.typed.extend(kept_query);
        }
        Ok(page)
    }
}
