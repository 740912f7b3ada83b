//! What a sync would change, as a diff.

use crate::library::Library;
use crate::model::{EntryKind, Selector};
use crate::projection::OutputGroup;
use crate::sync::{
    Drift, Step, Survey, SyncOptions, bytes_of, fetch_missing, opened, readable_value,
};
use crate::workspace::Workspace;
use crate::{Result, limits, sync, text};

/// Each step with its diff from the disk to what is wanted. Edits by hand are shown as `--force`
/// would undo them.
pub(crate) async fn diff(
    workspace: &Workspace,
    library: &dyn Library,
    options: &SyncOptions,
    entry: Option<&Selector>,
) -> Result<(Survey, Vec<(Step, String)>)> {
    let mut survey = sync::survey(
        workspace,
        opened(library),
        &SyncOptions {
            force: true,
            ..options.clone()
        },
    )
    .await?;
    let is_rule =
        |selector: &Selector| {
            survey.inputs.snapshot.rows().any(|assigned| {
                assigned.key().is(EntryKind::RULE) && selector.matches(assigned.key())
            })
        };
    let shown = |step: &&Step| match (entry, &step.holder) {
        (None, _) => true,
        (Some(selector), OutputGroup::Document | OutputGroup::Rules(_)) => is_rule(selector),
        (Some(selector), group) => group.entry().is_some_and(|key| selector.matches(key)),
    };
    let steps: Vec<Step> = survey.plan.steps.iter().filter(shown).cloned().collect();
    let digests = steps.iter().filter_map(Step::stored_content).collect();
    fetch_missing(
        library,
        survey.inputs.view,
        digests,
        &mut survey.inputs.blobs,
    )
    .await?;
    let diffs = steps
        .into_iter()
        .map(|step| diff_step(workspace, &survey, &step).map(|diff| (step, diff)))
        .collect::<Result<_>>()?;
    Ok((survey, diffs))
}

fn diff_step(workspace: &Workspace, survey: &Survey, step: &Step) -> Result<String> {
    if step.drift == Drift::ExecBit {
        return Ok(format!("{} has the wrong executable bit\n", step.spot));
    }
    let old = if matches!(step.drift, Drift::New | Drift::Missing) {
        None
    } else if step.spot.is_file() {
        workspace.tree.read(&step.real, limits::RECORD_BYTES)?
    } else {
        // Only the key is shown, since the lines around it may hold the user's secrets.
        survey
            .disk
            .value_at(&step.spot)
            .map(|value| readable_value(value).into())
    };
    let new = step
        .wanted
        .as_ref()
        .map(|wanted| bytes_of(survey, wanted))
        .transpose()?;
    Ok(text::unified_diff(
        &step.spot,
        old.as_deref(),
        new.as_deref(),
    ))
}
