//! Answering from the stat cache, and filling it after a sync.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;

use flicker_adapters::now;
use flicker_adapters::stat_cache::{CachedSync, Recording, StatCache, TreeState};
use flicker_domain::checkout::{Checkout, Survey, SyncOptions, Synced};
use flicker_domain::{Result, text};

use super::plans;
use crate::context::{Access, Context, DueFill};
use crate::output::Report;

/// The name of the result that lists the files which a commit must hold, one on each line.
const COMMITTED_FILES: &str = "committed files";

/// A command whose report the cache holds.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Cached {
    Sync,
    Check,
    Staged,
}

impl Cached {
    /// The report, if it takes no library to know that it still holds.
    pub(super) fn report_at_once(self, cx: &Context) -> Option<Report> {
        let report = if self == Self::Staged {
            staged_report(cx)
        } else {
            let (cache, cached) = load(cx).filter(|(_, cached)| cached.revision().is_none())?;
            self.report_if_same(&cache, &cached)
        };
        cx.is_cache_outdated.set(report.is_none());
        report
    }

    /// The report, if it still holds.
    pub(super) async fn report(self, cx: &Context) -> Result<Option<Report>> {
        if cx.is_cache_outdated.get() {
            return Ok(None);
        }
        if self == Self::Staged {
            return Ok(staged_report(cx));
        }
        let Some((cache, cached)) = load(cx) else {
            return Ok(None);
        };
        let report = self.report_if_same(&cache, &cached);
        let Some(revision) = cached.revision().filter(|_| report.is_some()) else {
            return Ok(report);
        };
        let access = if self == Self::Sync {
            Access::Sync
        } else {
            Access::Check
        };
        let is_current = cx
            .library_for(access)
            .await?
            .is_at(cx.owner(), &revision)
            .await?;
        Ok(report.filter(|_| is_current))
    }

    fn report_if_same(self, cache: &StatCache, cached: &CachedSync) -> Option<Report> {
        let report = cached.result(&self.to_string())?;
        let holds = match cache.compare_tree(cached) {
            TreeState::Changed => false,
            // A full sync stores the new stamps.
            TreeState::Touched if self == Self::Sync => false,
            _ if self == Self::Staged => {
                cache.is_staged_as_on_disk(cached.result(COMMITTED_FILES)?.lines())
            }
            _ => true,
        };
        holds.then(|| serde_json::from_str(report).ok())?
    }
}

fn load(cx: &Context) -> Option<(StatCache, CachedSync)> {
    let cache = cx.stat_cache()?;
    let cached = cache.load()?;
    (!cache.has_library_changed(&cached)).then_some((cache, cached))
}

/// What is staged depends on no library and no person, so either everyday sync can vouch for it.
fn staged_report(cx: &Context) -> Option<Report> {
    ["flicker sync", "flicker sync --personal"]
        .into_iter()
        .find_map(|sync| {
            let cache = cx.stat_cache_for(sync)?;
            Cached::Staged.report_if_same(&cache, &cache.load()?)
        })
}

/// Syncs, and sees that the cache is filled. `is_plain` says that it has no option, such as
/// `--force`, that the next sync will lack.
pub(super) async fn sync(
    cache: &StatCache,
    options: &SyncOptions,
    is_plain: bool,
    cx: &Context,
) -> Result<Report> {
    let recorded = RecordedSync::run(cache.record(), options, cx).await?;
    if is_plain && recorded.had_nothing_to_do() {
        return Ok(recorded.save(cx));
    }
    if !recorded.done.survey.plan.conflicts.is_empty() {
        return Ok(recorded.report);
    }
    cx.due_fill
        .set(Some(DueFill::after(&recorded.done.survey, true)));
    Ok(recorded.into_report())
}

/// Has the cache of a plain sync filled, after another command that synced. A commit usually
/// follows.
pub(super) fn fill_after_command(survey: &Survey, cx: &Context) {
    cx.due_fill.set(Some(DueFill::after(survey, false)));
}

/// Fills the cache after a command that wrote. It waits until the report is out of the way, since
/// that is large.
pub(crate) async fn fill_if_due(cx: &Context) {
    let Some(due) = cx.due_fill.take() else {
        return;
    };
    if due.keeps_flags || (cx.global.org.is_none() && cx.global.project.is_none()) {
        return fill(due.is_large, cx).await;
    }
    let mut plain = cx.in_folder(cx.environment.folder().to_owned());
    (plain.global.org, plain.global.project) = (None, None);
    fill(due.is_large, &plain).await;
    plain.finish().await;
}

/// The reads of a sync that wrote are from before its writes, so a dry run makes them again.
async fn fill(is_large: bool, cx: &Context) {
    let Some(cache) = cx.stat_cache() else {
        return;
    };
    let mut recording = cache.record();
    if is_large {
        recording = recording.on_this_thread();
    }
    let mut options = cx.sync_options();
    options.dry_run = true;
    if let Ok(recorded) = RecordedSync::run(recording, &options, cx).await
        && recorded.had_nothing_to_do()
    {
        drop(recorded.save(cx));
    }
}

struct RecordedSync<'a> {
    recording: Recording<'a>,
    checkout: Checkout,
    /// The process is about to end, and freeing every path would take a tenth of its run time.
    done: ManuallyDrop<Synced>,
    report: Report,
}

impl<'a> RecordedSync<'a> {
    async fn run(recording: Recording<'a>, options: &SyncOptions, cx: &Context) -> Result<Self> {
        let checkout = recording.checkout().for_project(cx.global.project.clone());
        let done = checkout
            .sync_opening(cx.library_for(Access::Sync), options)
            .await?;
        Ok(Self {
            report: plans::synced_in(&checkout, &done, cx),
            done: ManuallyDrop::new(done),
            recording,
            checkout,
        })
    }

    /// Frees the rest, so that a second survey takes no more memory than the first.
    fn into_report(self) -> Report {
        drop(ManuallyDrop::into_inner(self.done));
        self.report
    }

    fn had_nothing_to_do(&self) -> bool {
        self.done.survey.is_fresh() && self.done.survey.files().is_empty()
    }

    /// Stores what each cached command would say, and returns what the sync said.
    fn save(self, cx: &Context) -> Report {
        let survey = &self.done.survey;
        let mut results = BTreeMap::new();
        let mut add = |command: Cached, report: &Report| {
            results.extend(serde_json::to_string(report).map(|json| (command.to_string(), json)));
        };
        // A fresh project has nothing to fix, so these reports name no command.
        add(Cached::Sync, &self.report);
        add(Cached::Check, &plans::surveyed(survey, ""));
        if let Some((plan, files)) = self.checkout.check_surveyed(survey) {
            add(Cached::Staged, &plans::staged(&plan, ""));
            results.insert(COMMITTED_FILES.to_owned(), text::join(files, "\n"));
        }
        let library = cx
            .open_connection()
            .map(|library| (library, survey.revision()));
        self.recording.save(library, survey.expires(now()), results);
        self.report
    }
}
