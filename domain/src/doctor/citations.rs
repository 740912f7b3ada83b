//! Checks that the code which entries cite has not changed since they were published.

use super::{Check, Finding, Level, or_else};
use crate::library::Library;
use crate::model::{AssignedVersion, FileRef};
use crate::sync::{REPAIR, Survey, damaged_message, fetch_available, needs_any};
use crate::workspace::Workspace;
use crate::{Result, advice};

/// Warns of stale citations, and reports the entries whose content turns out to be damaged.
pub(crate) async fn citation_findings(
    workspace: &Workspace,
    library: &dyn Library,
    survey: &Survey,
) -> Result<Vec<Finding>> {
    if survey
        .inputs
        .settings
        .lint_off
        .contains(&advice::Check::Citation.to_string())
    {
        return Ok(vec![
            Check::Citations.not_checked("flicker.toml switches it off"),
        ]);
    }
    let mut assignments: Vec<&AssignedVersion> =
        survey.applying().iter().map(|item| item.row).collect();
    assignments.dedup_by(|a, b| a.same_content(b));
    let markdown = |assigned: &AssignedVersion| -> Vec<FileRef> {
        assigned
            .version
            .content
            .projected()
            .filter(|file| advice::is_markdown(&file.path))
            .cloned()
            .collect()
    };
    let mut blobs = survey.inputs.blobs.clone();
    let digests = assignments
        .iter()
        .flat_map(|assigned| markdown(assigned))
        .map(|file| file.print.exact)
        .collect();
    let damaged = fetch_available(library, survey.inputs.view, digests, &mut blobs).await?;
    let mut findings = Vec::new();
    for assigned in assignments {
        if needs_any(assigned, &damaged) {
            let message = damaged_message(assigned.key());
            findings.push(Check::Drift.found(Level::Hard, message, REPAIR));
            continue;
        }
        let files = blobs.files(&markdown(assigned))?;
        for warning in advice::stale_citations(&files, &assigned.version.citations, &|path| {
            workspace.cited_text(path)
        }) {
            let message = format!(
                "{} ({}:{}): {}",
                assigned.key(),
                warning.file,
                warning.line,
                warning.message
            );
            findings.push(Check::Citations.found(Level::Warning, message, warning.fix));
        }
    }
    Ok(or_else(
        findings,
        Check::Citations.ok("no `file:line` citation is stale"),
    ))
}
