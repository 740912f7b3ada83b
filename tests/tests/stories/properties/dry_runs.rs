use std::collections::{BTreeMap, BTreeSet};

use flicker_domain::checkout::{FileAction, FileChange};
use proptest::collection::vec;

use super::commands::{Command, commands, events};
use super::{Project, projects};
use crate::seeded;

#[test]
fn a_dry_run_lists_exactly_what_the_real_run_does_and_a_second_run_does_nothing() {
    seeded::check(
        (projects(), vec((events(), commands()), 0..4)),
        async |(project, steps)| {
            let project = Project::new(project).await;
            compare_runs(&project, Command::ImportAll).await;
            for (number, (event, command)) in steps.into_iter().enumerate() {
                event.happen(&project.repo, &project.library, number).await;
                compare_runs(&project, command).await;
            }
        },
    );
}

async fn compare_runs(project: &Project, command: Command) {
    let before = snapshot(project);
    let planned = run(project, command, true).await;
    assert_eq!(snapshot(project), before, "the dry run wrote");
    let done = run(project, command, false).await;
    assert_eq!(done, planned);

    let after = snapshot(project);
    let mut changed = BTreeSet::new();
    for path in before.keys().chain(after.keys()) {
        match (before.get(path), after.get(path)) {
            (None, _) => _ = changed.insert((FileAction::Create, path.clone())),
            (_, None) => _ = changed.insert((FileAction::Delete, path.clone())),
            (old, new) if old != new => _ = changed.insert((FileAction::Change, path.clone())),
            _ => {}
        }
    }
    let mut listed = BTreeSet::new();
    for file in done.iter().flatten().cloned() {
        match file.from {
            Some(from) => {
                listed.extend([(FileAction::Delete, from), (FileAction::Create, file.path)])
            }
            None => _ = listed.insert((file.action, file.path)),
        }
    }
    assert_eq!(listed, changed);
    assert_eq!(
        run(project, command, false).await.unwrap_or_default(),
        [],
        "the second run had work to do"
    );
}

/// The files that a command lists, or its refusal.
async fn run(
    project: &Project,
    command: Command,
    dry_run: bool,
) -> Result<Vec<FileChange>, String> {
    let synced = command.run(project, &project.checkout, dry_run).await;
    synced
        .map(|synced| synced.survey.files().to_vec())
        .map_err(|error| error.message)
}

/// Every file of the project and the home folder, and git's excludes, by the path that a command
/// would give.
fn snapshot(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let repo = &project.repo;
    let mut files = repo.files();
    files.insert(
        ".git/info/exclude".into(),
        repo.read(".git/info/exclude").into(),
    );
    if repo.has(".git/flicker") {
        let spares = repo.at(".git/flicker").files().into_iter();
        files.extend(spares.map(|(path, bytes)| (format!(".git/flicker/{path}"), bytes)));
    }
    let in_home = repo.at("../home").files().into_iter();
    files.extend(in_home.map(|(path, bytes)| (repo.home.join(path).display().to_string(), bytes)));
    files
}
