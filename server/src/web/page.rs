//! What every page has: who is asking, what they typed, and what to tell them.

use std::collections::BTreeMap;
use std::str::FromStr;

use askama::Template;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::response::{Html, IntoResponse, Redirect, Response};
use bytes::Bytes;
use flicker_domain::accounts::Session;
use flicker_domain::library::{Applied, Caller, Change, Library, Paging, Service};
use flicker_domain::model::{EntryId, KindSet, Owner};
use flicker_domain::{Error, Result, text};
use http::{Method, StatusCode};

use super::form::Form;
use crate::app::App;
use crate::cookies::{self, NOTICE, SIGN_ON, SignedIn};
use crate::{headers, refusal};

const ROWS: u64 = 50;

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
    /// Whether the request is a form, and not a link.
    pub(super) is_form: bool,
    pub(super) notice: Option<String>,
    /// The cookie of a single sign-on in progress.
    pub(super) sign_on: Option<String>,
    pub(super) refusal: Option<Error>,
    /// What to show once, in the answer to a form.
    pub(super) secret: Option<String>,
}

/// How a form that worked ends.
pub(super) enum Done {
    /// Shows the notice on the page at the given path, or on this page for `None`.
    Redirect(String, Option<String>),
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

pub(crate) fn link(path: &str, query: &[(&str, &str)]) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query.iter().filter(|(_, value)| !value.is_empty()))
        .finish();
    if query.is_empty() {
        path.to_owned()
    } else {
        format!("{path}?{query}")
    }
}

/// Percent-encodes a name for use as one segment of a path.
pub(super) fn part(name: impl ToString) -> String {
    url::form_urlencoded::byte_serialize(name.to_string().as_bytes()).collect()
}

pub(super) fn entry_path(id: &EntryId) -> String {
    format!(
        "/entries/{}/{}/{}",
        id.owner,
        id.key.entry_kind(),
        part(&id.key.name)
    )
}

pub(super) fn date(seconds: &i64) -> String {
    text::timestamp(*seconds)
        .replace('T', " ")
        .get(..16)
        .unwrap_or_default()
        .to_owned()
        + " UTC"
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
        self.library
            .as_ref()
            .expect("the session layer lets no visitor reach a page that has a library")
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
            .ok_or_else(|| Error::not_found("there is nothing at this address"))
    }

    pub(super) fn paging(&self) -> Paging {
        let number = self.field("page").parse::<u32>().unwrap_or(1).max(1);
        Paging {
            offset: u64::from(number - 1) * ROWS,
            limit: ROWS,
        }
    }

    pub(super) fn pager(&self, total: u64) -> Pager {
        let offset = self.paging().offset;
        let number = self.paging().offset / ROWS + 1;
        let to = |number: u64| self.with("page", &number.to_string());
        Pager {
            range: if total > ROWS {
                format!(
                    "{}–{} of {total}",
                    total.min(offset + 1),
                    total.min(offset + ROWS)
                )
            } else {
                String::new()
            },
            previous: (number > 1).then(|| to(number - 1)),
            next: (offset + ROWS < total).then(|| to(number + 1)),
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
        Ok(Done::Redirect(
            Self::summarize(&self.library().apply(owner, changes).await?),
            None,
        ))
    }

    /// Joins the messages and warnings of a write into one notice.
    pub(super) fn summarize(applied: &Applied) -> String {
        text::join(
            applied.outcomes.iter().flat_map(|outcome| {
                [outcome.message.as_str()]
                    .into_iter()
                    .chain(outcome.plain_warnings())
            }),
            ". ",
        )
    }

    /// The redirect that ends a form, or `None` if the page is to be shown again.
    pub(super) fn conclude(&mut self, done: Result<Done>) -> Option<Response> {
        match done {
            Ok(Done::Redirect(message, target)) => {
                let kept_query = ["page", "for", "on"]
                    .map(|name| (name, self.query.get(name).map_or("", String::as_str)));
                let mut response =
                    Redirect::to(&target.unwrap_or_else(|| link(&self.path, &kept_query)))
                        .into_response();
                self.app
                    .cookies
                    .set(&mut response, NOTICE, &text::excerpt(&message, 450));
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
            .map_err(|_| error_page(Error::not_found("there is nothing at this address")))?;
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
            notice: cookies::read(&head.headers, NOTICE),
            is_form: head.method == Method::POST,
            sign_on: cookies::read(&head.headers, SIGN_ON),
            refusal: None,
            secret: None,
        };
        if head.method == Method::POST {
            let form = Form::read(Request::from_parts(head, body))
                .await
                .map_err(error_page)?;
            page.typed = form.fields;
            page.uploads = form.uploads;
            if page.visitor.is_some() && page.field("token") != page.token() {
                return Err(error_page(
                    Error::denied("this form is from another site, or from an earlier sign-in")
                        .hint("load its page again"),
                ));
            }
            let kept_query = page
                .query
                .clone()
                .into_iter()
                .filter(|(name, _)| ["page", "for", "on", "next"].contains(&name.as_str()));
            page.typed.extend(kept_query);
        }
        Ok(page)
    }
}
