//! `--recursive`: running a command in every project at or below this folder.

use flicker_domain::{Error, Result, text};

use super::fill_if_due;
use crate::context::Context;
use crate::output::Report;

/// Returns one report for all projects, with the worst of their exit codes. A failure in one does
/// not stop the others.
pub(super) async fn in_each_project(
    cx: &Context,
    command: impl AsyncFn(&Context) -> Result<Report>,
) -> Result<Report> {
    let folders = cx.environment.projects_below();
    if folders.is_empty() {
        return Err(
            Error::not_found("there is no flicker.toml at or below this folder")
                .hint("run `flicker project use NAME` at the top of each project"),
        );
    }
    let mut parts = Vec::new();
    for folder in folders {
        let below = folder
            .strip_prefix(cx.environment.folder())
            .unwrap_or(&folder);
        let path = match below.display().to_string() {
            path if path.is_empty() => ".".to_owned(),
            path => path,
        };
        let project = cx.in_folder(folder);
        let report = command(&project)
            .await
            .map(|report| report.in_folder(&path));
        parts.push((path, report));
        fill_if_due(&project).await;
        project.finish().await;
    }
    let failed = parts
        .iter()
        .filter(|(_, result)| !result.as_ref().is_ok_and(Report::has_passed))
        .count();
    let projects = text::count(parts.len(), "project");
    let summary = if failed == 0 {
        format!("{projects}, of which none failed")
    } else {
        format!("{failed} of {projects} failed")
    };
    Ok(Report::of_projects(summary, parts).fact("failed", failed))
}
