//! Giving a form back when its own page cannot be shown, so that nothing typed is lost.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::Request;
use axum::response::{Html, IntoResponse, Response};
use flicker_domain::Error;
use http::StatusCode;

use super::form::Form;
use crate::app::App;
use crate::{refusal, spool};

/// How much of a form is read from someone who is not signed in.
const KEPT_BYTES: usize = 2 << 20;
const NEVER_SHOWN: [&str; 4] = ["token", "password", "current", "personal_token"];
/// The fields that hold what a person wrote. The others are sent again unseen.
const WRITTEN: [&str; 8] = [
    "name", "body", "deny", "ask", "reason", "note", "new_text", "label",
];

#[derive(Template)]
#[template(path = "unsent.html")]
pub(super) struct Unsent {
    pub(super) error: Error,
    pub(super) fields: BTreeMap<String, String>,
    /// The form token of the present session. It is empty without one.
    pub(super) token: String,
    pub(super) is_local: bool,
}

#[derive(Template)]
#[template(path = "signed_out.html")]
struct SignedOut {
    is_local: bool,
}

/// Answers "Sign out" from someone whose sign-in has ended. It is a 401, like any such form.
pub(crate) fn signed_out_already(app: &App) -> Response {
    let page = SignedOut {
        is_local: app.options.pages_only,
    };
    let html = Html(page.render().unwrap_or_default());
    (StatusCode::UNAUTHORIZED, html).into_response()
}

/// Answers a form from someone whose sign-in has ended.
pub(crate) async fn signed_out(app: &App, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let mut form = Form::default();
    if let Ok(mut start) = spool::start_of_form(body, KEPT_BYTES).await {
        form = Form::read(Request::from_parts(head, std::mem::take(&mut start.body))).await;
    }
    let unsent = Unsent {
        error: Error::unauthenticated("you are signed out, so nothing was changed"),
        fields: form.fields,
        token: String::new(),
        is_local: app.options.pages_only,
    };
    unsent.into_response()
}

impl Unsent {
    fn is_written(&self, name: &str) -> bool {
        WRITTEN.contains(&name) || name.starts_with("file.")
    }
}

impl IntoResponse for Unsent {
    fn into_response(mut self) -> Response {
        self.fields
            .retain(|name, _| !NEVER_SHOWN.contains(&name.as_str()));
        let status = refusal::status_of(self.error.kind);
        (status, Html(self.render().unwrap_or_default())).into_response()
    }
}
