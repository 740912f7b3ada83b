//! `flicker harness sync`: writing the harnesses' files, checking them, or watching for changes.

use std::collections::BTreeSet;
use std::mem::ManuallyDrop;
use std::time::Duration;

use clap::Args;
use flicker_domain::checkout::{SyncOptions, lock_path, source_folder};
use flicker_domain::library::NoLibrary;
use flicker_domain::model::Surface;
use flicker_domain::plan::Layer;
use flicker_domain::{Error, ErrorKind, Result, text};

use super::cached::{self, Cached};
use super::plans::{
    checked, dry_run, is_clean, partly_staged, staged, surveyed, synced, with_unapproved,
};
use super::recursive;
use crate::args::{set_flags, word};
use crate::context::{Access, Context};
use crate::output::{Printer, Report};

const RETRY_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct Sync {
    /// Write nothing, and exit 1 if anything is stale
    #[arg(long, conflicts_with_all = ["dry_run", "force", "watch"])]
    check: bool,
    /// Use no library: take its entries from the committed files, checked against flicker.lock
    #[arg(long, conflicts_with_all = ["watch", "user", "overlay", "no_overlay", "surface", "add_harness"]
    )]
    offline: bool,
    /// Check what git has staged, and not the files
    // Clap waives a required flag that conflicts with a given one, so their conflicts are repeated.
    #[arg(
        long,
        requires_all = ["offline", "check"],
        conflicts_with_all = [
            "dry_run", "force", "watch", "user", "overlay", "no_overlay", "surface", "add_harness",
        ]
    )]
    staged: bool,
    /// Write nothing, and say what would change
    #[arg(long, conflicts_with = "watch")]
    dry_run: bool,
    /// Overwrite hand edits, after saving a backup
    #[arg(long)]
    force: bool,
    /// Keep all output out of git, from now on
    #[arg(long, conflicts_with_all = ["no_overlay", "user"])]
    overlay: bool,
    /// Stop keeping output out of git
    #[arg(long, conflicts_with = "user")]
    no_overlay: bool,
    /// Write what applies everywhere into the harnesses' user folders
    #[arg(long)]
    user: bool,
    /// Sync again whenever the library changes
    #[arg(long)]
    watch: bool,
    /// `runtime` is an overlay for an unattended agent, for this run alone
    #[arg(long, value_parser = word::<Surface>())]
    surface: Option<Surface>,
    /// Write for this harness too, from now on
    #[arg(long, value_name = "HARNESS", value_delimiter = ',')]
    add_harness: Vec<String>,
    /// Every project at or below this folder
    #[arg(long, conflicts_with_all = ["watch", "user", "project"])]
    recursive: bool,
}

impl Sync {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if self.recursive {
            recursive::in_each_project(cx, async |cx| self.in_project(cx).await).await
        } else {
            self.in_project(cx).await
        }
    }

    /// The report, if the stat cache can give it with no runtime and no library.
    pub(super) fn report_at_once(&self, cx: &Context) -> Option<Report> {
        self.cached()
            .filter(|_| !self.recursive)?
            .report_at_once(cx)
    }

    /// Which of the reports in the stat cache is this command's, if any.
    fn cached(&self) -> Option<Cached> {
        if self.has_own_options() || self.user || self.dry_run || self.watch {
            return None;
        }
        match (self.check, self.offline, self.staged) {
            (false, false, _) => Some(Cached::Sync),
            (true, false, _) => Some(Cached::Check),
            (true, true, true) => Some(Cached::Staged),
            _ => None,
        }
    }

    /// Whether it has options that the next sync will not have.
    fn has_own_options(&self) -> bool {
        self.force
            || self.overlay
            || self.no_overlay
            || self.surface.is_some()
            || !self.add_harness.is_empty()
    }

    async fn in_project(&self, cx: &Context) -> Result<Report> {
        if let Some(cached) = self.cached()
            && let Some(report) = cached.report(cx).await?
        {
            return Ok(report);
        }
        let checkout = cx.checkout()?;
        if self.offline && self.check {
            // An overlay is never staged.
            return if self.staged && !checkout.settings()?.overlay {
                check_staged(cx)
            } else {
                check_offline(cx).await
            };
        }
        let mut options = cx.sync_options();
        options.force = self.force;
        options.offline = self.offline;
        options.user = self.user;
        options.surface = self.surface.unwrap_or_default();
        options.dry_run = self.dry_run;
        options.overlay = (self.overlay || self.no_overlay).then_some(self.overlay);
        options.add_harnesses.clone_from(&self.add_harness);
        let access = match (self.user, self.check || self.dry_run) {
            (true, _) => Access::IgnoringLock,
            (_, true) => Access::Check,
            _ => Access::Sync,
        };
        let library = cx.library_for(access);
        if self.watch {
            if !self.user && cx.has_no_library()? {
                return Err(Error::usage("this repository has no library to watch")
                    .hint("run `flicker harness sync` after you edit a source"));
            }
            library.await?;
            return watch(&options, cx).await;
        }
        let sync = cx.suggest(self.real_sync());
        // The results are never freed. The process is about to end, and freeing every path would
        // take a tenth of its run time.
        if self.check {
            let survey = ManuallyDrop::new(checkout.survey_opening(library, &options).await?);
            return Ok(surveyed(&survey, &sync));
        }
        let is_cached = !(self.dry_run || self.user || self.offline || self.surface.is_some());
        if is_cached && let Some(cache) = cx.stat_cache() {
            return cached::sync(&cache, &options, !self.has_own_options(), cx).await;
        }
        let done = ManuallyDrop::new(checkout.sync_opening(library, &options).await?);
        if self.dry_run {
            Ok(dry_run(&done.survey).or_try(sync))
        } else {
            synced(&done, cx)
        }
    }

    /// Returns the command that performs the sync which this check or dry run previews.
    fn real_sync(&self) -> String {
        let switches = set_flags(&[
            (self.user, "--user"),
            (self.overlay, "--overlay"),
            (self.no_overlay, "--no-overlay"),
            (self.force, "--force"),
            (self.offline, "--offline"),
            (self.surface == Some(Surface::Runtime), "--surface runtime"),
        ]);
        let added: String = self
            .add_harness
            .iter()
            .map(|harness| format!(" --add-harness {harness}"))
            .collect();
        format!("harness sync{switches}{added}")
    }
}

/// Compares the files with the lock and, where the repository has sources, with what those give.
async fn check_offline(cx: &Context) -> Result<Report> {
    let checkout = cx.checkout()?;
    let plan = checkout.check_offline()?;
    if !checkout.has_own_entries() {
        return Ok(checked(
            &plan,
            &[],
            "flicker.lock",
            &cx.suggest("harness sync"),
        ));
    }
    let sync = cx.suggest("harness sync --offline");
    let mut options = SyncOptions::default();
    options.offline = true;
    match checkout.survey(NoLibrary::get(), &options).await {
        Ok(mut survey) => {
            survey
                .plan
                .steps
                .retain(|step| step.layer != Layer::Personal);
            survey
                .plan
                .conflicts
                .retain(|conflict| conflict.layer != Layer::Personal);
            let mut stale = survey.stale_records();
            stale.retain(|path| path.ends_with(lock_path().as_str()));
            let report = checked(&survey.plan, &stale, "flicker.lock and the sources", &sync);
            Ok(with_unapproved(report.warn(&survey.notices), &survey, true))
        }
        // The files that differ say more than the text that is missing because of them.
        Err(error) if !is_clean(&plan) => {
            Ok(checked(&plan, &[], "flicker.lock", &sync).warn([error.message]))
        }
        Err(error) => Err(error),
    }
}

fn check_staged(cx: &Context) -> Result<Report> {
    let plan = cx.environment.check_staged(&cx.harnesses)?;
    // The files on disk are read only to explain a failure.
    let is_only_unstaged = !is_clean(&plan)
        && cx
            .checkout()?
            .check_offline()
            .is_ok_and(|plan| is_clean(&plan));
    if !is_only_unstaged {
        return Ok(staged(&plan, &cx.suggest("harness sync")));
    }
    let paths = plan.steps.iter().map(|step| step.real_spot().place).chain(
        plan.conflicts
            .iter()
            .map(|conflict| conflict.spot.place.clone()),
    );
    let sources = cx.environment.project_root().join(source_folder().as_str());
    let paths = paths.chain(sources.exists().then(|| source_folder().into()));
    let paths: BTreeSet<String> = paths.map(|path| text::shell_word(path.as_str())).collect();
    let add = format!(
        "{} add {} {}",
        cx.git(),
        lock_path(),
        text::join(paths, " ")
    );
    Ok(partly_staged(&plan, add))
}

/// Syncs and prints a report whenever the library changes, until it is interrupted. After the first
/// sync, it keeps retrying while the server is unreachable.
async fn watch(options: &SyncOptions, cx: &Context) -> Result<Report> {
    let (checkout, library) = (cx.checkout()?, cx.library().await?);
    let follow = async {
        let (mut started, mut is_down) = (false, false);
        loop {
            let round = async {
                let done = checkout.sync(library, options).await?;
                started = true;
                is_down = false;
                cx.clear_progress();
                cx.printer.report(synced(&done, cx)?)?;
                library.changed(cx.owner(), done.survey.revision()).await
            };
            let Err(error) = round.await else { continue };
            let is_retried = match error.kind {
                ErrorKind::Busy => true,
                ErrorKind::Unreachable | ErrorKind::RateLimited => started,
                _ => false,
            };
            if !is_retried {
                return Err(error);
            }
            if !is_down {
                is_down = true;
                Printer::notice(&format!("warning: {error}; still trying"));
            }
            tokio::time::sleep(RETRY_TIME).await;
        }
    };
    tokio::select! {
        failed = follow => failed,
        () = crate::signals::interrupted() => Ok(Report::raw(String::new())),
    }
}
