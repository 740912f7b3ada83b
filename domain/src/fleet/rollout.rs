//! Upgrades the projects that are behind, with one branch for each remote.

use std::collections::{BTreeMap, BTreeSet};

use super::notes::{self, Notes};
use super::pull_request::PullRequests;
use super::scan::{NO_LOCK, by_remote, refuse_other_project, repository_of, scan_for};
use super::{Commit, Remotes, ScratchClone, Staged};
use crate::checkout::Checkout;
use crate::library::{FleetQuery, Library, Project, ProjectStatus};
use crate::model::{Name, Owner, Selector};
use crate::sync::{EntryUpgrade, Layer, SyncOptions, Synced};
use crate::{Error, Result, text};

const BRANCH: &str = "flicker/upgrade";

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RolloutOptions {
    /// Only these entries. Empty is all.
    pub entries: Vec<Selector>,
    pub group: Option<Name>,
    /// Pushes nothing, changes no pull request, and records no scan.
    pub dry_run: bool,
    pub pull_requests: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rollout {
    pub branch: String,
    /// The projects that were behind or could not be read, sorted by name.
    pub rows: Vec<RolloutRow>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RolloutRow {
    pub project: Name,
    pub outcome: RolloutOutcome,
    /// What it takes up, or why it does not.
    pub detail: String,
    /// The address of its pull request.
    pub pull_request: Option<String>,
}

/// In a dry run, this is what would happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum RolloutOutcome {
    Pushed,
    /// The branch has the change already.
    Unchanged,
    /// A person has closed the pull request for the same change.
    Declined,
    /// Its branch, and any pull request, had nothing left to do.
    Closed,
    /// The repository does not use Flicker yet.
    Unmanaged,
    /// The repository holds another project, or uses another library.
    Skipped,
    Failed,
}

impl RolloutOutcome {
    /// Whether a project is left behind until someone looks into it.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Skipped | Self::Failed)
    }
}

impl RolloutRow {
    fn new(project: &Name, outcome: RolloutOutcome, detail: impl ToString) -> Self {
        Self {
            project: project.clone(),
            outcome,
            detail: detail.to_string(),
            pull_request: None,
        }
    }
}

struct Roller<'a> {
    library: &'a dyn Library,
    library_id: String,
    remotes: &'a dyn Remotes,
    options: &'a RolloutOptions,
    branch: String,
    /// The projects that were asked for and are behind.
    behind: BTreeSet<Name>,
    /// The projects that were asked for.
    chosen: BTreeSet<Name>,
    projects: &'a [Project],
    rows: BTreeMap<Name, RolloutRow>,
    warnings: Vec<String>,
}

/// A failure in one project or remote stops no other.
pub async fn roll_out(
    library: &dyn Library,
    remotes: &dyn Remotes,
    options: &RolloutOptions,
) -> Result<Rollout> {
    let branch = branch_for(&options.entries);
    let query = FleetQuery {
        group: options.group.clone(),
        entries: options.entries.clone(),
        ..FleetQuery::default()
    };

    let scanned = scan_for(library, remotes, &query, Some(&branch), !options.dry_run).await?;
    let projects = library.fleet().project_details(Owner::Org, None).await?;
    let is_chosen = |project: &&Project| {
        options
            .group
            .as_ref()
            .is_none_or(|group| project.groups.contains(group))
    };
    let mut roller = Roller {
        library,
        library_id: library.whoami(Owner::Org).await?.library_id,
        remotes,
        options,
        branch,
        behind: BTreeSet::new(),
        chosen: projects
            .iter()
            .filter(is_chosen)
            .map(|project| project.name.clone())
            .collect(),
        projects: &projects,
        rows: BTreeMap::new(),
        warnings: scanned.warnings,
    };
    for status in scanned
        .statuses
        .iter()
        .filter(|status| status.project.remote.is_some())
    {
        roller.note(status);
    }
    for (remote, projects) in by_remote(&projects) {
        let is_needed = projects
            .iter()
            .any(|project| roller.behind.contains(&project.name));
        if (is_needed || scanned.with_branch.contains(&repository_of(remote)))
            && let Err(error) = roller.upgrade_remote(remote, &projects).await
        {
            for project in projects {
                if roller.chosen.contains(&project.name)
                    && (!is_needed || roller.behind.contains(&project.name))
                {
                    roller.fail(&project.name, &error);
                }
            }
        }
    }
    Ok(Rollout {
        branch: roller.branch,
        rows: roller.rows.into_values().collect(),
        warnings: roller.warnings,
    })
}

fn branch_for(entries: &[Selector]) -> String {
    let names: BTreeSet<&Name> = entries.iter().map(|entry| &entry.name).collect();
    if names.is_empty() {
        return BRANCH.to_owned();
    }
    // Git refuses `..` anywhere in a branch's name, and `.` or `.lock` at its end.
    let names = text::join(names, "-").replace("..", "-");
    let names = &names[..names.floor_char_boundary(200)];
    let end = if names.ends_with('.') || names.ends_with(".lock") {
        "-"
    } else {
        ""
    };
    format!("{BRANCH}-{names}{end}")
}

impl Roller<'_> {
    fn note(&mut self, status: &ProjectStatus) {
        let name = &status.project.name;
        let Some(sighting) = &status.sighting else {
            return;
        };
        let outcome = match sighting.problem.as_str() {
            "" => {
                return self
                    .behind
                    .extend(status.behind().next().map(|_| name.clone()));
            }
            _ if sighting.is_unreached => RolloutOutcome::Failed,
            NO_LOCK => RolloutOutcome::Unmanaged,
            _ => RolloutOutcome::Skipped,
        };
        self.rows.insert(
            name.clone(),
            RolloutRow::new(name, outcome, &sighting.problem),
        );
    }

    /// Keeps any earlier failure of the project, since that is nearer to the cause.
    fn fail(&mut self, project: &Name, error: &Error) {
        let reason = text::join(
            [&error.message].into_iter().chain(error.plain_hints()),
            "; ",
        );
        self.rows
            .entry(project.clone())
            .or_insert_with(|| RolloutRow::new(project, RolloutOutcome::Failed, reason));
    }

    async fn upgrade_remote(&mut self, remote: &str, projects: &[&Project]) -> Result<()> {
        let branch = self.branch.clone();
        let clone = self.remotes.scratch_clone(remote, &branch)?;
        if clone.default_branch() == branch {
            return Err(Error::conflict(format!("{branch} is its default branch")));
        }
        let elsewhere = self.projects.iter().find(|other| {
            other.remote.is_some()
                && !projects.contains(other)
                && clone
                    .unmerged()
                    .iter()
                    .any(|commit| commit.upgrades(&other.name))
        });
        if let Some(other) = elsewhere {
            return Err(Error::conflict(format!(
                "{branch} has an upgrade of {}, whose remote is another",
                other.name
            ))
            .hint("give both projects the same remote, or merge or delete that branch"));
        }
        let mut notes = Notes::default();
        let mut staged = Staged::default();
        let mut on_branch = Vec::new();
        for project in projects {
            // A rebuilt branch must keep what a run for another group has put on it.
            let is_on_branch = clone
                .unmerged()
                .iter()
                .any(|commit| commit.upgrades(&project.name));
            on_branch.extend(is_on_branch.then_some(&project.name));
            if !self.behind.contains(&project.name)
                && (!is_on_branch || self.chosen.contains(&project.name))
            {
                continue;
            }
            let checkout = clone.checkout(project.path.as_ref());
            match self.upgrade_project(project, checkout).await {
                Ok(upgrades) => {
                    let before = std::mem::replace(&mut staged, clone.stage()?);
                    if staged.changes != before.changes {
                        notes.projects.push((project.name.clone(), upgrades));
                    }
                }
                Err(error) => {
                    self.fail(&project.name, &error);
                    clone.discard()?;
                }
            }
        }

        let mut pull_requests = None;
        if self.options.pull_requests {
            pull_requests = Some(PullRequests::fetch(self.remotes.forge(remote)?, &branch)?);
        }
        if !notes.projects.is_empty() {
            return self.publish(&*clone, &notes, &staged, pull_requests.as_ref());
        }
        let is_sure = projects.iter().all(|project| {
            self.rows
                .get(&project.name)
                .is_none_or(|row| !row.outcome.is_failure())
        });
        let unmerged = clone.unmerged();
        if !is_sure || !unmerged.iter().all(Commit::is_ours) {
            return Ok(());
        }
        let Some(pull_requests) = pull_requests else {
            // Deleting the branch would close its pull request, as if a person had declined it.
            if !unmerged.is_empty() {
                self.warnings.push(format!(
                    "{branch} of {remote} holds nothing that is still wanted, so do not \
                     merge it; a rollout with pull requests deletes it"
                ));
            }
            return Ok(());
        };
        let open = pull_requests.open();
        if !self.options.dry_run {
            open.map(|open| pull_requests.close(open)).transpose()?;
            if !unmerged.is_empty() {
                clone.delete_branch()?;
            }
        }
        for name in on_branch {
            let mut row =
                RolloutRow::new(name, RolloutOutcome::Closed, "nothing is left to take up");
            row.pull_request = open.map(|open| open.url.clone());
            self.rows.insert(name.clone(), row);
        }
        Ok(())
    }

    /// Changes the project's files in the clone, unless any of that would go wrong.
    async fn upgrade_project(
        &mut self,
        project: &Project,
        checkout: Result<Checkout>,
    ) -> Result<Vec<EntryUpgrade>> {
        let checkout = checkout?;
        let settings = checkout.settings()?;
        refuse_other_project(project, settings.project.as_ref())?;
        if checkout.library_id().as_ref() != Some(&self.library_id) {
            return Err(Error::conflict("its flicker.lock is not this library's"));
        }
        if settings.overlay {
            return Err(Error::conflict(
                "its flicker.toml sets an overlay, which changes no tracked file",
            ));
        }
        let run = async |dry_run| -> Result<Synced> {
            let options = SyncOptions {
                dry_run,
                ..SyncOptions::default()
            };
            if settings.follows_lock {
                checkout
                    .upgrade(self.library, &self.options.entries, &options)
                    .await
            } else {
                checkout.sync(self.library, &options).await
            }
        };
        let survey = run(true).await?.survey;
        if !survey.plan.conflicts.is_empty() {
            return Err(Error::conflict(text::some_of(&survey.plan.conflicts)));
        }
        let old = &survey.inputs.lockfiles.by_layer[&Layer::Shared].lockfile;
        let new = survey
            .new_lockfiles
            .get(&Layer::Shared)
            .and_then(Option::as_ref)
            .map_or(old, |(new, _)| new);
        if new.format() != old.format() {
            return Err(Error::conflict(format!(
                "the upgrade would change its lock from format {} to {}",
                old.format(),
                new.format()
            ))
            .hint(
                "sync it in a checkout, once everyone there has a flicker that reads that format",
            ));
        }
        let upgrades = run(false).await?.survey.upgrades().to_vec();
        let written = new
            .written
            .iter()
            .filter_map(|written| written.destination.place.in_project().cloned());
        let ignored = checkout.ignored(&Vec::from_iter(written));
        if !ignored.is_empty() {
            self.warnings.push(format!(
                "{}: its repository ignores {}, so people get that only when they sync",
                project.name,
                text::some_of(ignored)
            ));
        }
        if settings.follows_lock {
            Ok(upgrades)
        } else {
            notes::between(self.library, old, new).await
        }
    }

    /// Pushes the staged change and offers it for review, as far as that is needed and allowed.
    fn publish(
        &mut self,
        clone: &dyn ScratchClone,
        notes: &Notes,
        staged: &Staged,
        pull_requests: Option<&PullRequests<'_>>,
    ) -> Result<()> {
        let declined = pull_requests.and_then(|all| all.declined(notes));
        let outcome = match clone.unmerged() {
            _ if declined.is_some() => RolloutOutcome::Declined,
            commits
                if commits
                    .iter()
                    .any(|commit| commit.has_changes_of(staged) && commit.makes(notes)) =>
            {
                RolloutOutcome::Unchanged
            }
            commits if commits.iter().all(Commit::is_ours) => RolloutOutcome::Pushed,
            _ => {
                return Err(Error::conflict(format!(
                    "{} has someone else's commit, so it is left as it is",
                    self.branch
                ))
                .hint("merge or delete that branch"));
            }
        };
        let mut url = declined
            .or(pull_requests.and_then(PullRequests::open))
            .map(|one| one.url.clone());
        if !self.options.dry_run && outcome != RolloutOutcome::Declined {
            if outcome == RolloutOutcome::Pushed {
                clone.push(&notes.commit_message(staged))?;
            }
            let offered = pull_requests
                .map(|all| all.offer(notes, clone.default_branch()))
                .transpose();
            url = offered
                .map_err(|error| error.about("its branch is pushed, but not its pull request"))?;
        }
        for (project, upgrades) in &notes.projects {
            let detail = text::some_of(
                upgrades
                    .iter()
                    .map(|upgrade| upgrade.headline().replace('`', "")),
            );
            self.rows.insert(
                project.clone(),
                RolloutRow {
                    pull_request: url.clone(),
                    ..RolloutRow::new(project, outcome, detail)
                },
            );
        }
        Ok(())
    }
}

#[test]
fn any_entrys_name_makes_a_valid_branch() {
    let branch = |names: &[&str]| {
        branch_for(&Vec::from_iter(
            names.iter().map(|name| name.parse().unwrap()),
        ))
    };
    assert_eq!(branch(&[]), "flicker/upgrade");
    assert_eq!(branch(&["rule/b", "a"]), "flicker/upgrade-a-b");
    assert_eq!(branch(&["a..b.lock"]), "flicker/upgrade-a-b.lock-");
}
