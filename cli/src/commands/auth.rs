//! `flicker auth` and `flicker org`: managing the credentials stored on this machine.

use clap::{Args, Subcommand};
use flicker_adapters::{CREDENTIAL_VARIABLES, Credentials, Login, Remote, ThisHost, read_file};
use flicker_domain::accounts::{Credential, KEY_START, LOCAL, Lifetime, TOKEN_START};
use flicker_domain::checkout::Host;
use flicker_domain::library::Library;
use flicker_domain::model::Owner;
use flicker_domain::{Error, ErrorKind, Result, limits, text};

use crate::context::{Access, Context};
use crate::output::{Printer, Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Store an org key or, with `--web`, get a personal token; then make its org current
    Login(LogIn),
    /// Store your personal token
    User(Store),
    /// List the stored credentials, by prefix
    List,
    /// Show your identity and role
    Whoami,
    /// Forget the current org's credentials or, with `--personal`, its token alone
    Logout,
}

#[derive(Args)]
pub(crate) struct Store {
    /// The secret, or - to read it from standard input
    secret: String,
    #[command(flatten)]
    server: ServerFlag,
}

#[derive(Args)]
pub(crate) struct LogIn {
    /// The key, or - to read it from standard input
    #[arg(required_unless_present = "web", conflicts_with_all = ["web", "expires"])]
    secret: Option<String>,
    /// Print a code to type in a browser where you are signed in, on any machine
    #[arg(long)]
    web: bool,
    /// How long the token lasts, such as 90d or 12h; 30d by default
    #[arg(long, value_name = "DURATION")]
    expires: Option<Lifetime>,
    #[command(flatten)]
    server: ServerFlag,
}

#[derive(Args)]
struct ServerFlag {
    /// The server; else FLICKER_SERVER, the current org's, or one on this machine
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum OrgCommand {
    /// Use this org where no lock names a library; `local` is the embedded one
    Set {
        /// The org's slug
        slug: String,
    },
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Login(log_in) => log_in.run(cx).await,
            Self::User(store) => store.run(Owner::Personal, cx).await,
            Self::List => list(cx),
            Self::Logout => logout(cx),
            Self::Whoami => {
                // This must also work in a clone whose lock names a library that is not available.
                let (connection, is_other_library) = match cx.connection(Access::Use).await {
                    Err(error) if error.kind == ErrorKind::Conflict => {
                        (cx.connection(Access::IgnoringLock).await?, true)
                    }
                    here => (here?, false),
                };
                let who = connection.whoami(cx.owner()).await?;
                let stage = who.role.is_none().then_some(who.stage);
                let server = connection.server.as_deref().unwrap_or("embedded");
                let facts = cells![
                    %who.org, who.name, ?who.role, who.read_only, ?stage, server, who.library_id
                ];
                let report = Report::new(format!("You are {} in {}", who.name, who.org));
                Ok(report
                    .facts(
                        [
                            "org",
                            "name",
                            "role",
                            "read_only",
                            "stage",
                            "server",
                            "library_id",
                        ],
                        facts,
                    )
                    .warn(is_other_library.then_some(
                        "flicker.lock belongs to another library, which is not available here",
                    ))
                    .showing_facts())
            }
        }
    }
}

impl LogIn {
    async fn run(self, cx: &Context) -> Result<Report> {
        let server = self.server;
        if let Some(secret) = self.secret {
            return Store { secret, server }.run(Owner::Org, cx).await;
        }
        let mut login = server.login(cx)?;
        let remote = Remote::new(&login)?;
        let machine = ThisHost::new(cx.environment.clone()).name();
        let label = format!("flicker on {machine}");
        let lifetime = self.expires.unwrap_or(Lifetime::THIRTY_DAYS);
        let request = remote
            .request_token(&label, cx.global.org.as_deref(), lifetime)
            .await?;
        Printer::notice(&format!(
            "Open {} in a browser, and type this code within ten minutes: {}",
            request.url, request.code
        ));
        login.token = Some(remote.await_token(request).await?);
        keep(login, Owner::Personal, true, cx).await
    }
}

impl ServerFlag {
    fn login(&self, cx: &Context) -> Result<Login> {
        let stored = Credentials::load(&cx.environment)?;
        let mut login = match &self.server {
            Some(server) => Login::at(server, false),
            None => stored.default_login(&cx.environment),
        };
        login.insecure |= cx.global.insecure;
        Ok(login)
    }
}

impl Store {
    async fn run(self, owner: Owner, cx: &Context) -> Result<Report> {
        let typed = if self.secret == "-" {
            text::decode("the input", &read_file("-".as_ref(), limits::REMARK_BYTES)?)?.into_owned()
        } else {
            self.secret
        };
        let secret = typed.trim().to_owned();
        let (start, what) = start_and_name(owner);
        if !secret.starts_with(start) {
            return Err(
                Error::invalid(format!("this is not {what}, which starts with {start}")).hint(
                    "store a key with `flicker auth login KEY`, and a token with `flicker auth \
                     user TOKEN`",
                ),
            );
        }
        let mut login = self.server.login(cx)?;
        match owner {
            Owner::Org => login.key = Some(secret),
            Owner::Personal => login.token = Some(secret),
        }
        keep(login, owner, owner == Owner::Org, cx).await
    }
}

/// How an owner's secret starts, and what it is called.
fn start_and_name(owner: Owner) -> (&'static str, &'static str) {
    match owner {
        Owner::Org => (KEY_START, "an org key"),
        Owner::Personal => (TOKEN_START, "a personal token"),
    }
}

/// Stores a credential once its server has accepted it.
async fn keep(login: Login, owner: Owner, makes_current: bool, cx: &Context) -> Result<Report> {
    let remote = Remote::new(&login)?.with_warnings(Some(cx.warning_listener()));
    let who = remote.whoami(owner).await?;
    let (_, what) = start_and_name(owner);
    let summary = format!("Stored {what} for {} at {}", who.org, login.server);
    let report = Report::of_write(summary).facts(["org", "server"], cells![%who.org, login.server]);
    Credentials::update(&cx.environment, |credentials| {
        let displaced = credentials.store(&who, login).map(|name| {
            format!(
                "the earlier credentials for {}, from another server or library, are kept as \
                 `{name}`; `flicker auth logout --org {name}` forgets them",
                who.org
            )
        });
        // An org on a server may be called `local`, which `select` takes for the embedded library.
        if makes_current && who.org != *LOCAL {
            credentials.select(who.org.as_str())?;
        }
        let report = report.warn(displaced);
        Ok(report.or_try(format!("flicker harness sync{}", owner.flag())))
    })
}

impl OrgCommand {
    pub(super) fn run(self, cx: &Context) -> Result<Report> {
        let Self::Set { slug } = self;
        Credentials::update(&cx.environment, |credentials| {
            credentials.select(&slug)?;
            Ok(Report::of_write(format!("The current org is {slug}"))
                .fact("org", slug)
                .or_try("flicker auth whoami".to_owned()))
        })
    }
}

fn list(cx: &Context) -> Result<Report> {
    let stored = Credentials::load(&cx.environment)?;
    let prefix = |secret: &Option<String>| {
        secret
            .as_deref()
            .and_then(Credential::prefix_of)
            .map(str::to_owned)
    };
    let rows = stored.orgs().iter().map(|(org, login)| {
        cells![
            org,
            stored.current() == Some(org),
            prefix(&login.key),
            prefix(&login.token),
            login.server
        ]
    });
    let summary = match stored.orgs().len() {
        0 => "No credentials are stored, so commands use the embedded library".to_owned(),
        count => format!("Credentials for {}", text::count(count, "org")),
    };
    let set = CREDENTIAL_VARIABLES
        .into_iter()
        .filter(|name| cx.environment.variable(name).is_some());
    let report = Report::new(summary).listing(Table::new(
        "orgs",
        &["org", "current", "key", "token", "server"],
        rows,
    ));
    Ok(report
        .warn(set.map(|name| format!("{name} is set, and is used first")))
        .or_try("flicker auth login KEY".to_owned()))
}

fn logout(cx: &Context) -> Result<Report> {
    Credentials::update(&cx.environment, |credentials| {
        let named = cx
            .global
            .org
            .clone()
            .or(credentials.current().map(str::to_owned));
        let org = match named {
            Some(org) if credentials.forget(&org, cx.owner()) => org,
            _ => return Ok(Report::of_write("There are no credentials to forget")),
        };
        let what = if credentials.orgs().contains_key(&org) {
            "your token"
        } else {
            "the credentials"
        };
        let other = if credentials.current().is_none() {
            credentials.orgs().keys().next()
        } else {
            None
        };
        Ok(Report::of_write(format!("Forgot {what} for {org}"))
            .then(other.map(|other| format!("flicker org set {other}"))))
    })
}
