//! Finds out what projects' default branches hold, from their remotes or from a project's own CI.

use std::collections::{BTreeMap, BTreeSet};

use super::{CheckedOut, CommitFiles, RemoteRequest, Remotes};
use crate::library::{FleetQuery, Library, Project, ProjectStatus, SeenBy, Sighting};
use crate::lockfile::lock_path;
use crate::model::{Name, Owner, RelPath};
use crate::workspace::Settings;
use crate::{Error, NextStep, Result, text};

/// The problem of a repository that does not use Flicker yet.
pub(super) const NO_LOCK: &str = "its default branch has no flicker.lock";

/// How many bytes of locks are sent in one call.
const BATCH_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scanned {
    pub statuses: Vec<ProjectStatus>,
    pub warnings: Vec<String>,
    /// The repositories that have the branch which was asked for.
    pub(super) with_branch: BTreeSet<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reported {
    pub project: Name,
    pub commit: String,
    /// Why nothing was recorded, if nothing was.
    pub left_out: Option<String>,
}

/// Reads the lock of each project that has a remote, records it if the credential may, and returns
/// the fleet's status.
pub async fn scan(
    library: &dyn Library,
    remotes: &dyn Remotes,
    query: &FleetQuery,
) -> Result<Scanned> {
    scan_for(library, remotes, query, None, true).await
}

pub(super) async fn scan_for(
    library: &dyn Library,
    remotes: &dyn Remotes,
    query: &FleetQuery,
    branch: Option<&str>,
    records: bool,
) -> Result<Scanned> {
    let identity = library.whoami(Owner::Org).await?;
    // A mistyped name, or a credential that may not ask, is refused before any remote is read.
    library.fleet().status(query).await?;
    let mut projects = library.fleet().project_details(Owner::Org, None).await?;
    projects.retain(|project| {
        query
            .group
            .as_ref()
            .is_none_or(|group| project.groups.contains(group))
    });

    let mut scanned = Scanned::default();
    let without_remote = projects.iter().filter(|project| project.remote.is_none());
    let without_remote = text::some_of(without_remote.map(|project| &project.name));
    if !without_remote.is_empty() {
        let remedy = NextStep::SetRemote.on("NAME");
        scanned.warnings.push(format!(
            "not scanned, for lack of a remote: {without_remote}; {remedy}"
        ));
    }

    let by_remote = by_remote(&projects);
    let request = |(remote, projects): (&&str, &Vec<&Project>)| RemoteRequest {
        remote: (*remote).to_owned(),
        paths: projects
            .iter()
            .flat_map(|project| report_paths().map(|file| project.path_of(&file)))
            .collect(),
        branch: branch.map(str::to_owned),
    };
    let answers = remotes.read(&by_remote.iter().map(request).collect::<Vec<_>>())?;
    let mut sightings = Vec::new();
    for ((remote, projects), answer) in by_remote.iter().zip(answers) {
        if answer.as_ref().is_ok_and(|found| found.has_branch) {
            scanned.with_branch.insert(repository_of(remote));
        }
        for project in projects {
            sightings.push(match &answer {
                Ok(found) => sighting_of(project, found, SeenBy::Scan, &identity.library_id),
                Err(error) => Sighting {
                    problem: format!("cannot read {remote}: {}", error.message),
                    is_unreached: true,
                    ..Sighting::new(project.name.clone(), SeenBy::Scan)
                },
            });
        }
    }

    if records && identity.writes_at_once() {
        for batch in batches(sightings) {
            library.fleet().record_sightings(batch).await?;
        }
        scanned.statuses = library.fleet().status(query).await?;
    } else {
        scanned.statuses = status_with(library, query, sightings).await?;
        scanned.warnings.extend(
            records.then(|| "this key may not write, so the scan is not recorded".to_owned()),
        );
    }
    Ok(scanned)
}

/// The status as it would be with these sightings. Each call's answer counts for its own batch.
async fn status_with(
    library: &dyn Library,
    query: &FleetQuery,
    sightings: Vec<Sighting>,
) -> Result<Vec<ProjectStatus>> {
    let mut query = query.clone();
    let mut batches = batches(sightings).into_iter();
    query.unrecorded = batches.next().unwrap_or_default();
    let mut statuses = library.fleet().status(&query).await?;
    for batch in batches.filter(|batch| !batch.is_empty()) {
        let projects: BTreeSet<Name> = batch
            .iter()
            .map(|sighting| sighting.project.clone())
            .collect();
        let is_in_batch = |status: &ProjectStatus| projects.contains(&status.project.name);
        query.unrecorded = batch;
        let answer = library.fleet().status(&query).await?;
        statuses.retain(|status| !is_in_batch(status));
        statuses.extend(answer.into_iter().filter(is_in_batch));
        statuses.sort_by(|a, b| a.project.name.cmp(&b.project.name));
    }
    Ok(statuses)
}

/// Splits the sightings so that each part fits in one call. The last may be empty.
fn batches(sightings: Vec<Sighting>) -> Vec<Vec<Sighting>> {
    let (mut batches, mut batch, mut bytes) = (Vec::new(), Vec::new(), 0);
    for sighting in sightings {
        // A sighting without a lock takes some room too.
        bytes += sighting.lock.len() + 1_000;
        batch.push(sighting);
        if bytes > BATCH_BYTES {
            batches.push(std::mem::take(&mut batch));
            bytes = 0;
        }
    }
    batches.push(batch);
    batches
}

/// The projects of each repository, under the first spelling of its address.
pub(super) fn by_remote(projects: &[Project]) -> BTreeMap<&str, Vec<&Project>> {
    let mut spellings: BTreeMap<String, &str> = BTreeMap::new();
    let mut by_remote: BTreeMap<&str, Vec<&Project>> = BTreeMap::new();
    for project in projects {
        if let Some(remote) = &project.remote {
            let first = spellings.entry(repository_of(remote)).or_insert(remote);
            by_remote.entry(first).or_default().push(project);
        }
    }
    by_remote
}

/// The host and the path, which all of the usual spellings of a remote share.
pub(super) fn repository_of(remote: &str) -> String {
    let (scheme, rest) = remote.split_once("://").unwrap_or(("", remote));
    let separators: &[char] = if scheme.is_empty() {
        &[':', '/']
    } else {
        &['/']
    };
    let (authority, path) = rest.split_once(separators).unwrap_or((rest, ""));
    let mut host = authority.rsplit('@').next().unwrap_or(authority);
    if scheme.ends_with("ssh") {
        host = host.rsplit_once(':').map_or(host, |(host, _port)| host);
    }
    let path = path.trim_matches('/');
    let path = path
        .strip_suffix(".git")
        .unwrap_or(path)
        .trim_end_matches('/');
    format!("{}/{path}", host.to_ascii_lowercase())
}

/// The files of a project that say what it has.
pub fn report_paths() -> [RelPath; 2] {
    [lock_path(), Settings::path()]
}

/// Records what a checkout's commit holds, if that is one of the default branch.
pub async fn report(
    library: &dyn Library,
    project: &Name,
    checked_out: &CheckedOut,
) -> Result<Reported> {
    let mut reported = Reported {
        project: project.clone(),
        commit: checked_out.files.commit.id.clone(),
        left_out: checked_out.off_default.clone(),
    };
    if reported.left_out.is_some() {
        return Ok(reported);
    }
    let library_id = library.whoami(Owner::Org).await?.library_id;
    let known = library
        .fleet()
        .project_details(Owner::Org, Some(project))
        .await?
        .pop();
    // The files were read from the project's own folder.
    let project = Project {
        path: None,
        ..known.unwrap_or_else(|| Project::new(project.clone()))
    };
    let sighting = sighting_of(&project, &checked_out.files, SeenBy::Report, &library_id);
    if !sighting.problem.is_empty() {
        return Err(Error::conflict(sighting.problem).about(&project.name));
    }
    reported.left_out = library
        .fleet()
        .record_sightings(vec![sighting])
        .await?
        .pop();
    Ok(reported)
}

fn sighting_of(
    project: &Project,
    found: &CommitFiles,
    seen_by: SeenBy,
    library_id: &str,
) -> Sighting {
    let mut sighting = Sighting::new(project.name.clone(), seen_by);
    sighting.commit.clone_from(&found.commit.id);
    sighting.committed_at = found.commit.at;
    sighting.ancestors.clone_from(&found.commit.ancestors);
    match lock_of(project, found, library_id) {
        Ok(lock) => sighting.lock = lock,
        Err(error) => sighting.problem = error.message,
    }
    sighting
}

fn lock_of(project: &Project, found: &CommitFiles, library_id: &str) -> Result<String> {
    let [lock, settings] = report_paths().map(|file| found.files.get(&project.path_of(&file)));
    let lock = lock.ok_or_else(|| Error::not_found(NO_LOCK))?;
    let settings = text::decode(Settings::path(), settings.map_or(&[], |bytes| &bytes[..]))?;
    let settings: toml::Table = settings
        .parse()
        .map_err(|_| Error::invalid("its flicker.toml cannot be read"))?;
    let named = settings.get("project").and_then(toml::Value::as_str);
    refuse_other_project(project, named.map(str::parse).transpose()?.as_ref())?;
    Sighting::summary_of(&text::decode(lock_path(), lock)?, library_id)
}

pub(super) fn refuse_other_project(project: &Project, named: Option<&Name>) -> Result<()> {
    match named {
        Some(named) if project.is_called(named) => Ok(()),
        Some(named) => Err(Error::conflict(format!(
            "its flicker.toml names another project, {named}"
        ))),
        None => Err(Error::conflict("its flicker.toml names no project")),
    }
}

#[test]
fn the_spellings_of_a_remote_name_one_repository() {
    for remote in [
        "git@Example.com:a/b.git",
        "ssh://git@example.com:2222/a/b",
        "https://example.com/a/b.git/",
    ] {
        assert_eq!(repository_of(remote), "example.com/a/b");
    }
    for remote in ["/srv/a.git", "file:///srv/a/", "/srv/a/.git"] {
        assert_eq!(repository_of(remote), "/srv/a");
    }
}

#[test]
fn no_batch_is_much_larger_than_the_limit() {
    let sighting = Sighting {
        lock: "x".repeat(BATCH_BYTES / 3),
        ..Sighting::new("shop".parse().unwrap(), SeenBy::Scan)
    };
    let sizes = Vec::from_iter(batches(vec![sighting; 7]).iter().map(Vec::len));
    assert_eq!(sizes, [3, 3, 1]);
}
