//! The pages for signing in, accepting an invitation and signing out.

use askama::Template;
use axum::response::Response;
use flicker_domain::accounts::{Invitation, Proof};
use flicker_domain::{Error, Result};

use super::links::link;
use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    page: &'a Page,
    invitation: Option<Invitation>,
}

impl SignIn<'_> {
    /// Where single sign-on begins, if the server has it.
    fn single_sign_on(&self) -> Option<String> {
        let page = self.page;
        page.app.options.single_sign_on.as_ref()?;
        let invitation: String = page.path_param("secret").unwrap_or_default();
        let query = [
            ("next", page.field("next")),
            ("org", page.field("org")),
            ("invitation", &invitation),
        ];
        Some(link("/sso/start", &query))
    }

    /// The form also appears at the addresses of single sign-on, which take none.
    fn action(&self) -> String {
        match self.invitation {
            Some(_) => self.page.path.clone(),
            None => link("/sign-in", &[("next", self.page.field("next"))]),
        }
    }
}

pub(super) async fn form(page: Page) -> Result<Response> {
    page.render(SignIn {
        page: &page,
        invitation: None,
    })
}

/// The sign-in page, with the reason that single sign-on failed.
pub(super) fn refused(mut page: Page, error: Error) -> Result<Response> {
    page.refusal = Some(crate::refusal::public(error));
    page.render(SignIn {
        page: &page,
        invitation: None,
    })
}

pub(super) async fn submit(page: &mut Page) -> Result<Done> {
    let org = Some(page.field("org").trim()).filter(|org| !org.is_empty());
    let accounts = &page.app.accounts;
    let session = accounts.sign_in(page.field("email"), page.field("password"), org);
    Ok(Done::SignedIn(session.await?, next_path(page)))
}

/// Where to go after signing in. Only a path on this site is accepted, so that a link cannot
/// redirect someone elsewhere.
pub(super) fn next_path(page: &Page) -> String {
    let next = page.field("next");
    let is_ours = next.starts_with('/')
        && !next.contains("//")
        && next
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/-_.%".contains(c));
    if is_ours { next } else { "/" }.to_owned()
}

pub(super) async fn invitation(page: Page) -> Result<Response> {
    let secret: String = page.path_param("secret")?;
    page.render(SignIn {
        page: &page,
        invitation: Some(page.app.accounts.invitation(&secret).await?),
    })
}

pub(super) async fn accept(page: &mut Page) -> Result<Done> {
    let secret: String = page.path_param("secret")?;
    let (password, token) = (page.field("password"), page.field("personal_token"));
    let session = page
        .app
        .accounts
        .accept_with_token(&secret, password, token);
    Ok(Done::SignedIn(session.await?, "/".into()))
}

pub(super) async fn enter(page: Page) -> Result<Response> {
    let secret: String = page.path_param("secret")?;
    let session = page.app.accounts.follow_link(&secret).await?;
    page.redirect_with_session(Some(session), "/")
}

pub(super) async fn leave(page: Page) -> Result<Response> {
    if let Some(error) = page.refusal {
        return Err(error);
    }
    page.app.accounts.sign_out(page.session()).await?;
    page.redirect_with_session(None, "/sign-in")
}
