//! Whether the code that entries cite is still as it was.

use super::{Check, Finding, Level, or_else};
use crate::library::Library;
use crate::model::{FileRef, Row};
use crate::sync::{Survey, fetch_available, needs_any};
use crate::workspace::Workspace;
use crate::{Result, advice};

pub(crate) async fn citation_findings(
    workspace: &Workspace,
    library: &dyn Library,
    survey: &Survey,
) -> Result<Vec<Finding>> {
    if survey.inputs.settings.lint_off.contains(&advice::Check::Citation.to_string()) {
        return Ok(vec![Check::Citations.not_checked("flicker.toml switches it off")]);
    }
    let mut rows: Vec<&Row> = survey.applying().iter().map(|item| item.row).collect();
    rows.dedup_by(|a, b| a.same_content(b));
    let markdown = |row: &Row| -> Vec<FileRef> {
        row.version.content.projected().filter(|file| advice::is_markdown(&file.path)).cloned().collect()
    };
    let mut blobs = survey.inputs.blobs.clone();
    let digests = rows.iter().flat_map(|row| markdown(row)).map(|file| file.print.exact).collect();
    let damaged = fetch_available(library, survey.inputs.view, digests, &mut blobs).await?;
    let mut findings = Vec::new();
    for row in rows {
        if needs_any(row, &damaged) {
            let message = format!("the content of {} in the library is damaged", row.key());
            findings.push(Check::Drift.found(Level::Hard, message, "publish the same files again, which repairs it"));
            continue;
        }
        let files = markdown(row).iter().map(|file| blobs.file(file)).collect::<Result<Vec<_>>>()?;
        for warning in advice::stale_citations(&files, &row.version.citations, &|path| workspace.cited_text(path)) {
            let message = format!("{} ({}:{}): {}", row.key(), warning.file, warning.line, warning.message);
            findings.push(Check::Citations.found(Level::Warning, message, warning.fix));
        }
    }
    Ok(or_else(findings, Check::Citations.ok("no `file:line` citation is stale")))
}
