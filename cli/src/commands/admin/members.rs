//! `flicker admin member`.

use clap::Subcommand;
use flicker_adapters::DEFAULT_SERVER;
use flicker_domain::accounts::{Accounts, Authority, Email, Enrolment};
use flicker_domain::library::Role;
use flicker_domain::{Result, text};

use super::{InOrg, Person};
use crate::args::word;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum MemberCommand {
    /// Add a member or change their role, and print a link that lets them sign in
    Add {
        #[command(flatten)]
        person: Person,
        /// Their role; `member` for someone new by default
        #[arg(long, value_parser = word::<Role>())]
        role: Option<Role>,
        /// Make the personal config of the embedded library theirs
        #[arg(long)]
        claim_local: bool,
        /// Forget a member's password in this org, so that the link sets a new one
        #[arg(long)]
        reset_password: bool,
        /// The server's address, for the link
        #[arg(
            long,
            value_name = "URL",
            env = "FLICKER_SERVER",
            default_value = DEFAULT_SERVER,
            hide_env_values = true
        )]
        server: String,
    },
    /// Remove a member, and end their tokens and sign-ins
    Remove(Person),
    /// List an org's members
    List(InOrg),
    /// List the links that have not been used yet
    Invitations(InOrg),
    /// Void a person's link
    Uninvite(Person),
    /// Let another account at the provider sign in with an address, in every org
    Unbind {
        /// The address
        email: Email,
    },
}

impl MemberCommand {
    pub(super) async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Add {
                person:
                    Person {
                        org: InOrg { slug },
                        email,
                    },
                role,
                claim_local,
                reset_password,
                server,
            } => {
                let (role, secret) = accounts
                    .add_member(
                        &slug,
                        &email,
                        Enrolment {
                            role,
                            claim_local,
                            reset_password,
                        },
                    )
                    .await?;
                let link = flicker_server::invitation_link(&server, &secret);
                let report = Report::of_write(format!(
                    "{email} is a {role} of {slug}. This link signs them in once, within 7 days: \
                     {link}"
                ));
                let mut tokens = Vec::new();
                if reset_password {
                    tokens = accounts.tokens_of(&slug, &email).await?;
                }
                let warning = (!tokens.is_empty()).then(|| {
                    format!(
                        "their tokens still work: {}; if someone else had their password, end each \
                         with `flicker admin revoke PREFIX`",
                        tokens.join(", ")
                    )
                });
                Ok(report
                    .warn(warning)
                    .facts(["email", "role", "invitation"], cells![%email, %role, link])
                    .or_try(format!(
                        "flicker admin token create {slug} {}",
                        text::shell_word(email.as_str())
                    )))
            }
            Self::Remove(Person { org, email }) => {
                let slug = &org.slug;
                let removal = accounts
                    .remove_member_listing_keys(Authority::Admin(slug), &email)
                    .await?;
                let mut warnings = removal.warnings();
                if !warnings.is_empty() {
                    warnings.push(format!(
                        "to rotate a key, run `flicker admin key create {slug}`, put the new one \
                         where the old one is used, then run `flicker admin revoke PREFIX`"
                    ));
                }
                let made = removal
                    .made
                    .iter()
                    .map(|key| cells![key.prefix, key.label, true]);
                let others = removal
                    .others
                    .iter()
                    .map(|key| cells![key.prefix, key.label, false]);
                let keys = Table::new(
                    "keys",
                    &["prefix", "label", "made_by_them"],
                    made.chain(others),
                );
                Ok(Report::of_write(format!("Removed {email} from {slug}"))
                    .table(keys.hidden())
                    .warn(warnings))
            }
            Self::Invitations(org) => {
                let open = accounts
                    .open_invitations(Authority::Admin(&org.slug))
                    .await?;
                let rows = open.iter().map(|one| {
                    let from = one.issued_by.as_deref().unwrap_or("admin");
                    cells![one.email, %one.role, from, text::timestamp(one.expires_at)]
                });
                let table = Table::new("invitations", &["email", "role", "from", "expires"], rows);
                Ok(Report::new(text::count(open.len(), "open invitation")).listing(table))
            }
            Self::Uninvite(Person { org, email }) => {
                accounts
                    .cancel_invitation(Authority::Admin(&org.slug), &email)
                    .await?;
                Ok(Report::of_write(format!("Cancelled the link of {email}")))
            }
            Self::Unbind { email } => {
                accounts.unbind(&email).await?;
                Ok(Report::of_write(format!(
                    "Unbound {email}. The next account that signs in with it verified is bound \
                     to it"
                )))
            }
            Self::List(org) => {
                let members = accounts.members(Authority::Admin(&org.slug)).await?;
                let rows = members
                    .iter()
                    .map(|member| cells![member.email, %member.role, member.accepted]);
                Ok(
                    Report::new(text::count(members.len(), "member")).listing(Table::new(
                        "members",
                        &["email", "role", "signed_up"],
                        rows,
                    )),
                )
            }
        }
    }
}
