//! The web pages. They are rendered here, run no script, and load nothing from another host.
//!
//! A page's forms post to the page's own address. A form that works redirects; one that is refused
//! renders the page again, with what was typed and the reason.

mod account;
mod assign;
mod credentials;
mod device;
mod diff;
mod download;
mod editor;
mod entry;
mod fleet;
mod form;
mod home;
mod library;
mod links;
mod mandates;
mod markdown;
mod members;
mod messages;
mod order;
mod oversight;
mod page;
mod policy;
mod project;
mod project_settings;
mod remedies;
mod search;
mod sign_in;
mod single_sign_on;
mod unsent;

use axum::extract::DefaultBodyLimit;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use flicker_domain::Result;
use http::Method;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};

pub(crate) use links::link;
pub(crate) use page::error_page;
pub(crate) use unsent::{signed_out, signed_out_already};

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
            routes.mount(Method::GET, $path, Rule::$rule, get(async |page: Page| page::answer(Box::pin($show(page)).await)));
        };
        ($rule:ident $path:literal, $show:path, $act:path, $limit:expr) => {
            page!($rule $path, $show);
            let handler = async |mut page: Page| {
                if page.refusal.is_none() {
                    let done: Result<Done> = Box::pin($act(&mut page)).await;
                    if let Some(redirect) = page.conclude(done) {
                        return redirect;
                    }
                }
                let unsent = page.unsent();
                match (Box::pin($show(page)).await, unsent) {
                    (Err(_), Some(unsent)) => unsent.into_response(),
                    (shown, _) => page::answer(shown),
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
    page!(SignedIn "/", home::show);
    page!(SignedIn "/search", search::show);
    page!(SignedIn "/library", library::show);
    page!(SignedIn "/packs", library::packs);
    page!(SignedIn "/new/{owner}/{kind}", editor::show, editor::save, UPLOAD_BYTES);
    page!(SignedIn "/entries/{owner}/{kind}/{name}", entry::show, entry::act, 4 * FORM_BYTES);
    page!(SignedIn "/entries/{owner}/{kind}/{name}/edit", editor::show, editor::save, UPLOAD_BYTES);
    page!(SignedIn "/entries/{owner}/{kind}/{name}/download", download::file);
    page!(SignedIn "/projects", fleet::projects, fleet::create_project, FORM_BYTES);
    page!(SignedIn "/groups", fleet::groups, fleet::add_to_group, FORM_BYTES);
    page!(SignedIn "/projects/{project}/agents", project::agents, project::assign, FORM_BYTES);
    page!(SignedIn "/projects/{project}/guardrails", project::guardrails);
    page!(SignedIn "/projects/{project}/status", project::status);
    page!(SignedIn "/projects/{project}/settings", project_settings::show, project_settings::act, FORM_BYTES);
    page!(SignedIn "/order", order::show, order::swap, FORM_BYTES);
    page!(SignedIn "/mandates", mandates::show, mandates::act, FORM_BYTES);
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
