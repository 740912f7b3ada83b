//! `flicker init`: from a folder with no project to a synced one.

use std::path::Path;

use clap::Args;
use flicker_adapters::Credentials;
use flicker_domain::checkout::{InitOptions, Initialized};
use flicker_domain::model::Name;
use flicker_domain::{Error, Result, text};

use super::{cached, import};
use crate::context::{Access, Context};
use crate::output::{Report, cells};

#[derive(Args)]
pub(crate) struct Init {
    /// Change nothing, and say what would be adopted and which files would change
    #[arg(long)]
    dry_run: bool,
}

impl Init {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if cx.global.personal {
            return Err(
                Error::usage("`init` sets a repository up for everyone who clones it")
                    .hint("leave out `--personal`"),
            );
        }
        let checkout = cx.checkout()?;
        if let Some(project) = checkout.settings()?.project {
            return Ok(already_bound(&project, cx));
        }
        let homes = &checkout.machine().homes;
        let (root, home) = (Path::new(&homes.root), Path::new(&homes.home));
        if home.canonicalize().is_ok_and(|home| home == root) {
            return Err(Error::usage(
                "this is your home folder, whose agent config is no project's",
            )
            .hint("run `flicker init` at the top of a repository"));
        }
        let library = match (&cx.global.org, self.dry_run) {
            (None, _) => None,
            (Some(_), true) => Some(cx.library_for(Access::Check).await?),
            (Some(_), false) => Some(cx.library_for(Access::Use).await?),
        };
        let mut options = InitOptions::default();
        options.dry_run = self.dry_run;
        let done = checkout.init(library, options).await?;
        let imported = import::report(&done.imported, self.dry_run, cx)?;
        if done.imported.synced.is_none() && !self.dry_run {
            // The new project waits for a manager, so nothing was written.
            let init = match cx.global.project {
                Some(_) => cx.suggest("init"),
                None => cx.suggest(format_args!("init --project {}", done.project)),
            };
            return Ok(imported.then(init));
        }
        if let Some(synced) = done.imported.synced.as_ref().filter(|_| !self.dry_run) {
            cached::fill_after_command(&synced.survey, cx);
        }
        let is_below_top = homes.root.starts_with(&format!("{}/", homes.repository))
            && !root.join(".git").exists();
        let below_top = format!(
            "this is only a subfolder of the repository at {}; to set that up instead, run \
             `flicker init` there, after `flicker harness eject` here",
            homes.repository
        );
        Ok(self
            .report(&done, imported, cx)
            .warn(is_below_top.then_some(below_top))
            .warn(self.team_suggestion(&done.project, cx)))
    }

    fn report(&self, done: &Initialized, imported: Report, cx: &Context) -> Report {
        let project = &done.project;
        let verb = if self.dry_run {
            "Would set up"
        } else {
            "Set up"
        };
        let summary = match &cx.global.org {
            Some(org) => format!("{verb} project {project}, locked to the library of {org}"),
            None => format!("{verb} project {project}, with its config in this repository"),
        };
        let paths: Vec<_> = done.to_commit.iter().map(|path| path.as_str()).collect();
        let words = text::join(paths.iter().map(|path| text::shell_word(path)), " ");
        let git = cx.git();
        let next = if self.dry_run {
            Some(cx.suggest("init"))
        } else {
            (!paths.is_empty()).then(|| format!("{git} add {words} && git commit"))
        };
        Report::of_write(summary)
            .facts(["project", "commit"], cells![%project, paths])
            .and(imported)
            .then(next)
    }

    /// Someone who has a team's credential may have meant to use that team's library.
    fn team_suggestion(&self, project: &Name, cx: &Context) -> Option<String> {
        if cx.global.org.is_some() {
            return None;
        }
        let stored = Credentials::load(&cx.environment).ok()?;
        let org = text::shell_word(stored.current()?);
        let how = if self.dry_run {
            format!("run `flicker init --org {org}`")
        } else {
            format!(
                "remove `library` from flicker.toml and run `flicker project use {project} \
                 --locked --org {org}`"
            )
        };
        Some(format!(
            "this uses nothing from the library of {org}; to join that, {how}"
        ))
    }
}

fn already_bound(project: &Name, cx: &Context) -> Report {
    let root = cx.environment.project_root();
    let place = if root == cx.environment.folder() {
        "This folder is already bound to".to_owned()
    } else {
        format!(
            "This folder is inside {}, which is bound to",
            root.display()
        )
    };
    Report::new(format!("{place} project {project}, so nothing was changed"))
        .fact("project", project.as_str())
        .then("flicker sync".to_owned())
}
