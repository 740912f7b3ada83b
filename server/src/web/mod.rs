//! The web pages. They are rendered here, run no script, and load nothing from another host.
//!
//! A page's forms post to the page's own address. A form that works redirects; one that is refused
//! renders the page again, with what was typed and the reason.

mod account;
mod credentials;
mod device;
mod editor;
mod entry;
mod form;
mod library;
mod members;
mod oversight;
mod page;
mod policy;
mod project;
mod remedies;
mod sign_in;
mod single_sign_on;

use axum::extract::DefaultBodyLimit;
use axum::response::Redirect;
use axum::routing::{get, post};
use flicker_domain::Result;
use http::Method;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};

pub(crate) use page::{error_page, link};

use crate::limits::BodyLimit;
use crate::routes::{Routes, Rule};
use page::{Done, Page};

const FORM_BYTES: usize = 2 << 20;
const UPLOAD_BYTES: usize = BodyLimit::Form.bytes();

pub fn invitation_link(server: &str, secret: &str) -> String {
    format!("{}/invite/{secret}", server.trim_end_matches('/'))
}

pub fn sign_in_link(server: &str, secret: &str) -> String {
    format!("{}/enter/{secret}", server.trim_end_matches('/'))
}

pub(crate) fn add(routes: &mut Routes) {
    macro_rules! page {
        ($rule:ident $path:literal, $show:path) => {
            routes.mount(Method::GET, $path, Rule::$rule, get(async |page: Page| page::answer($show(page).await)));
        };
        ($rule:ident $path:literal, $show:path, $act:path, $limit:expr) => {
            page!($rule $path, $show);
            let handler = async |mut page: Page| {
                let done: Result<Done> = $act(&mut page).await;
                match page.conclude(done) {
                    Some(redirect) => redirect,
                    None => page::answer($show(page).await),
                }
            };
            routes.mount(Method::POST, $path, Rule::$rule, post(handler).layer(DefaultBodyLimit::max($limit)));
        };
    }
    page!(Visitor "/sign-in", sign_in::form, sign_in::submit, 16 << 10);
    page!(Visitor "/invite/{secret}", sign_in::invitation, sign_in::accept, 16 << 10);
    page!(Visitor "/enter/{secret}", sign_in::enter);
    page!(Visitor "/sso/start", single_sign_on::start);
    page!(Visitor "/sso/callback", single_sign_on::callback);
    page!(SignedIn "/library", library::show);
    page!(SignedIn "/new/{owner}/{kind}", editor::show, editor::save, UPLOAD_BYTES);
    page!(SignedIn "/entries/{owner}/{kind}/{name}", entry::show, entry::act, 4 * FORM_BYTES);
    page!(SignedIn "/entries/{owner}/{kind}/{name}/edit", editor::show, editor::save, UPLOAD_BYTES);
    page!(SignedIn "/projects", project::list, project::create, FORM_BYTES);
    page!(SignedIn "/projects/{project}/agents", project::show, project::act, FORM_BYTES);
    page!(SignedIn "/proposals", oversight::proposals);
    page!(SignedIn "/proposals/{id}", oversight::proposal, oversight::decide, FORM_BYTES);
    page!(SignedIn "/settings/agents", policy::show_org, policy::change_org, FORM_BYTES);
    page!(SignedIn "/settings/my-agents", policy::show_own, policy::change_own, FORM_BYTES);
    page!(SignedIn "/settings/keys", credentials::keys, credentials::change_keys, FORM_BYTES);
    page!(SignedIn "/settings/members", members::show, members::change, FORM_BYTES);
    page!(SignedIn "/settings/audit", oversight::audit);
    page!(SignedIn "/account/tokens", credentials::tokens, credentials::change_tokens, FORM_BYTES);
    page!(SignedIn "/account/sign-in", account::show, account::change, FORM_BYTES);
    page!(SignedIn "/device", device::show, device::answer, FORM_BYTES);
    routes.add(
        Method::POST,
        "/sign-out",
        Rule::SignedIn,
        async |page: Page| page::answer(sign_in::leave(page).await),
    );
    routes.add(Method::GET, "/", Rule::SignedIn, async || {
        Redirect::to("/library")
    });
    let asset = |kind, text: &'static str| {
        async move || ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=300")], text)
    };
    routes.add(
        Method::GET,
        "/assets/app.css",
        Rule::Anyone,
        asset(
            "text/css; charset=utf-8",
            include_str!("../../assets/app.css"),
        ),
    );
    routes.add(
        Method::GET,
        "/assets/icon.svg",
        Rule::Anyone,
        asset("image/svg+xml", include_str!("../../assets/icon.svg")),
    );
}
