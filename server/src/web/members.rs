//! The page that manages members, invitations and how people sign in.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::accounts::{Authority, Email, Membership, OpenInvitation, SignInPolicy};
use flicker_domain::library::Role;

use super::messages::Notice;
use super::page::{Done, Page};

#[derive(Template)]
#[template(path = "members.html")]
struct Members<'a> {
    page: &'a Page,
    members: Vec<Membership>,
    invitations: Vec<OpenInvitation>,
    policy: SignInPolicy,
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (accounts, authority) = (&page.app.accounts, Authority::Caller(page.caller()));
    page.render(Members {
        page: &page,
        members: accounts.members(authority).await?,
        invitations: accounts.open_invitations(authority).await?,
        policy: accounts.sign_in_policy(authority).await?,
    })
}

pub(super) async fn change(page: &mut Page) -> Result<Done> {
    let (accounts, authority) = (&page.app.accounts, Authority::Caller(page.caller()));
    if page.is("do", "passwords") {
        let state = if page.is("passwords", "on") {
            "on"
        } else {
            "off"
        };
        accounts
            .allow_passwords_in_session(page.session(), state == "on")
            .await?;
        return Ok(Done::notice(format!("Turned passwords {state}")));
    }
    let email = page.field("email").parse::<Email>()?;
    let link = |secret: String| Done::Secret(super::invitation_link(&page.origin, &secret));
    let is_self = email.as_str() == page.caller().name();
    match page.field("do") {
        "remove" => {
            let removal = accounts
                .remove_member_listing_keys(authority, &email)
                .await?;
            let mut notice = Notice::from(format!("Removed {email}"));
            notice.warnings = removal.warnings();
            if !notice.warnings.is_empty() {
                notice.message +=
                    ". To rotate a key, open API keys, create a new one, and revoke the old one";
            }
            Ok(Done::Redirect(notice, is_self.then(|| "/sign-in".into())))
        }
        "role" => {
            let role = page.required("role")?;
            accounts.set_role(authority, &email, role).await?;
            // Someone who is no longer a manager cannot see this page.
            let next = (is_self && role == Role::Member).then(|| "/".into());
            Ok(Done::Redirect(
                format!("Made {email} a {role}").into(),
                next,
            ))
        }
        "cancel" => {
            accounts.cancel_invitation(authority, &email).await?;
            Ok(Done::notice(format!("Cancelled the link of {email}")))
        }
        "link" => {
            page.refuse_repeat().await?;
            accounts
                .issue_new_link(page.caller(), &email)
                .await
                .map(link)
        }
        _ => {
            page.refuse_repeat().await?;
            let role = page.required("role")?;
            accounts.invite(page.caller(), &email, role).await.map(link)
        }
    }
}
