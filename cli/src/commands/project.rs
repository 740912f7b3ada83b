//! `flicker project`: binding a folder to a project, and managing the projects.

use clap::Subcommand;
use flicker_domain::library::{
    Applied, Change, Effect, Library, Project, SetProject, parse_remote,
};
use flicker_domain::model::{Name, Owner, Reach};
use flicker_domain::{Error, ErrorKind, Result, text};

use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, first_cells};

#[derive(Subcommand)]
#[command(defer = true)]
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
    /// Set a project's groups and repository, creating the project if need be
    Set {
        /// The project's name
        name: Name,
        /// Join this group
        #[arg(long, value_name = "GROUP")]
        group: Vec<Name>,
        /// Leave this group
        #[arg(long, value_name = "GROUP")]
        no_group: Vec<Name>,
        /// Where git finds its repository; an empty text removes it
        #[arg(long, value_name = "URL")]
        remote: Option<String>,
        /// Its folder in that repository; `.` is the top
        #[arg(long, value_name = "DIR")]
        path: Option<String>,
    },
    /// Rename a project; checkouts that have the old name go on working
    Rename {
        /// Its present name
        old: Name,
        /// Its new name
        new: Name,
    },
    /// Delete a project
    Delete {
        /// The project's name
        name: Name,
        /// Delete its assignments and settings too
        #[arg(long)]
        force: bool,
    },
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Use { name, locked } => bind(&name, locked, cx).await,
            Self::List => list(cx).await,
            Self::Set {
                name,
                group,
                no_group,
                remote,
                path,
            } => {
                let mut set = SetProject::new(name);
                (set.add_groups, set.remove_groups, set.path) = (group, no_group, path);
                set.remote = remote.map(|typed| checked_remote(&typed, cx)).transpose()?;
                change(Change::SetProject(set), cx).await
            }
            Self::Rename { old, new } => change(Change::RenameProject { old, new }, cx).await,
            Self::Delete { name, force } => change(Change::DeleteProject { name, force }, cx).await,
        }
    }
}

async fn change(change: Change, cx: &Context) -> Result<Report> {
    let applied = cx
        .org_library()
        .await?
        .apply(Owner::Org, vec![change])
        .await?;
    Ok(super::writes::report(&applied, cx))
}

/// Makes the path of a local repository absolute, and keeps a password from being sent at all.
fn checked_remote(typed: &str, cx: &Context) -> Result<String> {
    let local = cx
        .environment
        .folder()
        .join(typed)
        .canonicalize()
        .ok()
        .filter(|_| !typed.is_empty() && !typed.starts_with('/'));
    let typed = local
        .as_ref()
        .map_or(typed.into(), |path| path.to_string_lossy());
    Ok(parse_remote(&typed)?.unwrap_or_default())
}

async fn list(cx: &Context) -> Result<Report> {
    let library = cx.library().await?;
    let mut projects = library.fleet().project_details(cx.owner(), None).await?;
    if projects.is_empty() {
        // A server of the first release has only their names.
        projects = library
            .projects(cx.owner())
            .await?
            .into_iter()
            .map(Project::new)
            .collect();
    }
    let bound = cx.checkout()?.bound_project()?;
    let rows = projects.iter().map(|project| {
        let groups: Vec<_> = project.groups.iter().map(Name::as_str).collect();
        let is_current = bound.as_ref().is_some_and(|name| project.is_called(name));
        cells![%project.name, is_current, groups, project.remote, ?project.path]
    });
    let table = Table::new(
        "projects",
        &["name", "current", "groups", "remote", "path"],
        rows,
    )
    .in_lines(|row| {
        let [name, current, groups] = first_cells(row);
        let marker = if current == "yes" { "*" } else { " " };
        if groups.is_empty() {
            format!("{marker} {name}")
        } else {
            format!("{marker} {name} ({groups})")
        }
    });
    Ok(Report::new(text::count(projects.len(), "project"))
        .listing(table)
        .or_try("flicker project use NAME".to_owned()))
}

async fn bind(name: &Name, locked: bool, cx: &Context) -> Result<Report> {
    let enclosing_root =
        Some(cx.environment.project_root()).filter(|root| *root != cx.environment.folder());
    let checkout = cx.checkout_at(cx.environment.folder())?;
    let before = checkout.settings()?.project.filter(|before| before != name);
    let library = cx.project_library(Access::Use).await?;
    let created = !cx.has_no_library()? && !library.has_project(Owner::Org, name).await?;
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
    if !library.has_project(Owner::Org, name).await? {
        create(library, name).await?;
    }
    Ok(())
}
