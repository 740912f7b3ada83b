//! The page that manages members, invitations and how people sign in.

use askama::Template;
use axum::response::Response;
use flicker_domain::accounts::{Authority, Email, Membership, OpenInvitation, SignInPolicy};
use flicker_domain::library::Role;
use flicker_domain::{Result, text};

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
        return Ok(Done::Redirect(format!("Turned passwords {state}"), None));
    }
    let email = page.field("email").parse::<Email>()?;
    let link = |secret: String| Done::Secret(super::invitation_link(&page.origin, &secret));
    let notice = match page.field("do") {
        "remove" => {
            let removal = accounts
                .remove_member_listing_keys(authority, &email)
                .await?;
            let keys = removal.warnings().join("; ");
            if keys.is_empty() {
                format!("Removed {email}")
            } else {
                format!(
                    "Removed {email}. To rotate a key, open API keys, create a new one, and revoke \
                     the old one. The {}",
                    text::excerpt(&keys, 250)
                )
            }
        }
        "role" => {
            accounts
                .set_role(authority, &email, page.required("role")?)
                .await?;
            format!("Changed the role of {email}")
        }
        "cancel" => {
            accounts.cancel_invitation(authority, &email).await?;
            format!("Cancelled the link of {email}")
        }
        "link" => {
            return accounts
                .issue_new_link(page.caller(), &email)
                .await
                .map(link);
        }
        _ => {
            let role = page.required("role")?;
            return accounts.invite(page.caller(), &email, role).await.map(link);
        }
    };
    Ok(Done::Redirect(notice, None))
}
