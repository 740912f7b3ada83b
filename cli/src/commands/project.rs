//! `flicker project`: binding a folder to a project, and listing the projects.

use clap::Subcommand;
use flicker_domain::library::{Applied, Change, Effect, Library};
use flicker_domain::model::{Name, Owner, Reach};
use flicker_domain::{Error, ErrorKind, Result, text};

use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, first_cells};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Bind this folder to a project, creating the project if need be
    Use {
        /// The project's name
        name: Name,
        /// Follow the lock, so that only `harness upgrade` changes the org's config here
        #[arg(long)]
        locked: bool,
    },
    /// List the library's projects
    List,
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Use { name, locked } => bind(&name, locked, cx).await,
            Self::List => {
                let projects = cx.library().await?.projects(cx.owner()).await?;
                let bound = cx.checkout()?.bound_project()?;
                let rows = projects
                    .iter()
                    .map(|name| cells![%name, bound.as_ref() == Some(name)]);
                let table = Table::new("projects", &["name", "current"], rows).in_lines(|row| {
                    let [name, current] = first_cells(row);
                    let marker = if current == "yes" { "*" } else { " " };
                    format!("{marker} {name}")
                });
                Ok(Report::new(text::count(projects.len(), "project"))
                    .listing(table)
                    .or_try("flicker project use NAME".to_owned()))
            }
        }
    }
}

async fn bind(name: &Name, locked: bool, cx: &Context) -> Result<Report> {
    let enclosing_root =
        Some(cx.environment.project_root()).filter(|root| *root != cx.environment.folder());
    let checkout = cx.checkout_at(cx.environment.folder())?;
    let before = checkout.settings()?.project.filter(|before| before != name);
    let library = cx.project_library(Access::Use).await?;
    let created = !cx.has_no_library()? && !library.projects(Owner::Org).await?.contains(name);
    if created {
        let applied = create(library, name).await?;
        if applied.effect != Effect::Applied {
            return Ok(super::writes::report(&applied, cx));
        }
    }
    let changed = if locked {
        checkout.bind_locked(library, name).await?
    } else {
        checkout.bind(name)?
    };
    let mut summary = match (created, changed) {
        (true, _) => format!("Created project {name}, and bound this folder to it"),
        (false, true) => format!("Bound this folder to project {name}"),
        (false, false) => format!("This folder is already bound to project {name}"),
    };
    if locked {
        summary += "; it follows its lock";
    }
    let next = if created {
        "harness install skill SOURCE"
    } else {
        "harness sync"
    };
    Ok(Report::of_write(summary)
        .facts(["project", "created"], cells![%name, created])
        .warn(enclosing_root.map(|root| {
            format!(
                "this is now a project of its own, inside the one at {}",
                root.display()
            )
        }))
        .warn(before.map(|before| {
            format!("the next sync replaces the config of {before} here with that of {name}")
        }))
        .or_try(cx.suggest(next))
        .or_try(cx.suggest("harness import --all --dry-run")))
}

async fn create(library: &dyn Library, name: &Name) -> Result<Applied> {
    library
        .apply(Owner::Org, vec![Change::AddProject(name.clone())])
        .await
        .map_err(|error| match error.kind {
            ErrorKind::Denied => Error::denied(format!(
                "there is no project named {name}, and this credential cannot create one"
            ))
            .hint("run `flicker project list`, or ask someone with an org key to create it"),
            _ => error,
        })
}

/// A repository with no library has not made itself known to the person's, which must know a
/// project before it can assign to it.
pub(super) async fn create_for_person(reach: &Reach, cx: &Context) -> Result<()> {
    let Some(name) = reach.project().filter(|_| cx.global.personal) else {
        return Ok(());
    };
    let settings = cx.checkout()?.settings()?;
    if !settings.has_no_library || cx.global.project.is_some() {
        return Ok(());
    }
    let library = cx.library().await?;
    if !library.projects(Owner::Org).await?.contains(name) {
        create(library, name).await?;
    }
    Ok(())
}
