//! `flicker fleet`: who has what, and rolling upgrades out.

use clap::{Args, Subcommand};
use flicker_domain::fleet::{self, RolloutOptions, RolloutOutcome};
use flicker_domain::library::{FleetQuery, FleetState, ProjectStatus};
use flicker_domain::model::{Date, Name, Selector};
use flicker_domain::{Result, text};
use serde_json::{Value, json};

use crate::context::Context;
use crate::output::{Report, Table, cells};
use crate::signals::unless_interrupted;

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// List each project, and how it stands against the library
    Status(Status),
    /// Record what this project's default branch has, from its CI
    Report,
    /// Upgrade the projects that are behind, with one branch for each remote
    Upgrade(Upgrade),
}

#[derive(Args)]
pub(crate) struct Status {
    /// Show which version of this entry each project has
    #[arg(long, value_name = "NAME")]
    entry: Option<Selector>,
    /// Only the projects in this group
    #[arg(long)]
    group: Option<Name>,
    /// First read the lock on each remote's default branch
    #[arg(long)]
    scan: bool,
    /// Exit 1 if a project is overdue, or is not known while something is due
    #[arg(long)]
    check: bool,
}

#[derive(Args)]
pub(crate) struct Upgrade {
    /// Only these entries, on a branch of their own: NAME, or KIND/NAME
    names: Vec<Selector>,
    /// Only the projects in this group
    #[arg(long)]
    group: Option<Name>,
    /// Push nothing, and say what would be pushed
    #[arg(long)]
    dry_run: bool,
    /// Open, update or close each branch's pull request, with `gh` or `glab`
    #[arg(long)]
    pr: bool,
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Status(command) => command.run(cx).await,
            Self::Report => report(cx).await,
            Self::Upgrade(command) => command.run(cx).await,
        }
    }
}

impl Status {
    async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.org_library().await?;
        let mut query = FleetQuery::default();
        query.group.clone_from(&self.group);
        query.entries.extend(self.entry.clone());
        let (statuses, mut warnings) = if self.scan {
            let scanned = unless_interrupted(async |stop| {
                fleet::scan(library, &cx.remotes(stop), &query).await
            })
            .await?;
            (scanned.statuses, scanned.warnings)
        } else {
            (library.fleet().status(&query).await?, Vec::new())
        };
        for status in &statuses {
            let problem = status
                .sighting
                .as_ref()
                .map(|sighting| &sighting.problem)
                .filter(|problem| !problem.is_empty());
            warnings.extend(problem.map(|problem| format!("{}: {problem}", status.project.name)));
        }

        let mut states: Vec<FleetState> = statuses.iter().map(|status| status.state).collect();
        states.sort();
        let counts = states
            .chunk_by(PartialEq::eq)
            .map(|same| format!("{} {}", same.len(), same[0]));
        let mut summary = text::count(statuses.len(), "project");
        if !statuses.is_empty() {
            summary += &format!(": {}", text::join(counts, ", "));
        }
        let failing = text::some_of(
            statuses
                .iter()
                .filter(|status| status.fails)
                .map(|status| &status.project.name),
        );
        if self.check && !failing.is_empty() {
            summary += &format!(". The check fails for {failing}");
        }
        let group = self
            .group
            .map(|group| format!(" --group {group}"))
            .unwrap_or_default();
        let entry = self
            .entry
            .map(|entry| format!(" {entry}"))
            .unwrap_or_default();
        let is_behind = statuses
            .iter()
            .any(|status| status.behind().next().is_some());
        let is_unseen = !self.scan && states.contains(&FleetState::NeverSeen);
        let columns = &[
            "project", "state", "detail", "since", "commit", "seen", "seen_by", "groups", "fails",
            "entries",
        ];
        Ok(Report::new(summary)
            .listing(Table::new("projects", columns, statuses.iter().map(row)).showing(7))
            .warn(warnings)
            .failing_if(self.check && !failing.is_empty())
            .then(is_unseen.then(|| cx.suggest(format_args!("fleet status --scan{group}"))))
            .then(is_behind.then(|| cx.suggest(format_args!("fleet upgrade{entry}{group} --pr")))))
    }
}

fn row(status: &ProjectStatus) -> [Value; 10] {
    let sighting = status
        .sighting
        .as_ref()
        .filter(|sighting| !sighting.commit.is_empty());
    let since = status
        .behind()
        .filter_map(|entry| entry.since)
        .min()
        .map(Date::at);
    let groups: Vec<_> = status.project.groups.iter().map(Name::as_str).collect();
    let entries = status.entries.iter().map(|entry| {
        json!({
            "entry": entry.key.to_string(),
            "state": entry.state.to_string(),
            "version": entry.held,
            "wanted": entry.wanted,
            "revoked": entry.is_revoked,
            "since": entry.since.map(text::timestamp),
            "due": entry.due.map(|due| due.to_string()),
        })
    });
    cells![
        %status.project.name,
        %status.state,
        text::some_of(&status.entries),
        ?since,
        sighting.map(|sighting| short(&sighting.commit)),
        sighting.map(|sighting| text::timestamp(sighting.seen_at)),
        ?sighting.map(|sighting| sighting.seen_by),
        groups,
        status.fails,
        Vec::from_iter(entries)
    ]
}

fn short(commit: &str) -> &str {
    commit.get(..12).unwrap_or(commit)
}

async fn report(cx: &Context) -> Result<Report> {
    let project = cx.checkout()?.project()?;
    let checked_out = cx
        .remotes(Default::default())
        .checked_out(cx.environment.project_root())?;
    let reported = fleet::report(cx.org_library().await?, &project, &checked_out).await?;
    let summary = match &reported.left_out {
        Some(reason) => format!("Nothing was recorded: {reason}"),
        None => format!("Recorded what {project} has at {}", short(&reported.commit)),
    };
    let facts = cells![%project, reported.commit, reported.left_out.is_none()];
    Ok(Report::of_write(summary).facts(["project", "commit", "recorded"], facts))
}

impl Upgrade {
    async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.org_library().await?;
        let mut options = RolloutOptions::default();
        (options.entries, options.group) = (self.names, self.group);
        (options.dry_run, options.pull_requests) = (self.dry_run, self.pr);
        let rollout = unless_interrupted(async |stop| {
            fleet::roll_out(library, &cx.remotes(stop), &options).await
        })
        .await?;

        let rows = rollout.rows.iter().map(|row| {
            let outcome = match row.outcome {
                RolloutOutcome::Pushed if self.dry_run => "would push".to_owned(),
                RolloutOutcome::Closed if self.dry_run => "would close".to_owned(),
                outcome => outcome.to_string(),
            };
            cells![%row.project, outcome, row.detail, row.pull_request]
        });
        let pushed = rollout
            .rows
            .iter()
            .filter(|row| row.outcome == RolloutOutcome::Pushed)
            .count();
        let mut summary = match pushed {
            0 => "Nothing to push".to_owned(),
            _ if self.dry_run => format!(
                "Would push {} for {}",
                rollout.branch,
                text::count(pushed, "project")
            ),
            _ => format!(
                "Pushed {} for {}",
                rollout.branch,
                text::count(pushed, "project")
            ),
        };
        let failures: Vec<_> = rollout
            .rows
            .iter()
            .filter(|row| row.outcome.is_failure())
            .collect();
        if !failures.is_empty() {
            summary += &format!(
                "; {} could not be upgraded",
                text::count(failures.len(), "project")
            );
        }
        let table = Table::new(
            "projects",
            &["project", "outcome", "detail", "pull_request"],
            rows,
        );
        Ok(Report::of_write(summary)
            .facts(["branch", "dry_run"], cells![rollout.branch, self.dry_run])
            .listing(table.showing(if self.pr { 4 } else { 3 }))
            .warn(&rollout.warnings)
            .warn(
                failures
                    .iter()
                    .map(|row| format!("{}: {}", row.project, row.detail)),
            )
            .failing_if(!failures.is_empty()))
    }
}
