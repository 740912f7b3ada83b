//! Comparing one request with what its harness should get.

use std::collections::BTreeSet;

use super::{Delivery, Verdict, Verified};
use crate::advice::is_markdown;
use crate::harness::{CapturedRequest, Harness};
use crate::in_repo::source_folder;
use crate::kinds::{Arrival, RequestSearch, SearchResult, trimmed_lines};
use crate::model::{EntryKind, RelPath};
use crate::projection::why_unprojected;
use crate::sync::{Inputs, Survey, resolve};
use crate::workspace::Workspace;
use crate::{Result, kinds, text};

/// Reports how each effective entry arrived in the request, and which entries arrived that should
/// not have.
pub(super) fn check_deliveries(
    workspace: &Workspace,
    survey: &Survey,
    harness: &Harness,
    request: &CapturedRequest,
) -> Result<Verified> {
    let Inputs {
        snapshot,
        known,
        surface,
        blobs,
        ..
    } = &survey.inputs;
    let resolved = resolve(snapshot, known, *surface);
    let effective = resolved.for_person();
    let org = resolved.org.entries();
    let rules = effective.of_kind(harness.id(), EntryKind::RULE);
    let search = RequestSearch {
        workspace,
        harness,
        request,
        request_lines: trimmed_lines(&request.text),
        expected_lines: rules
            .map(|assigned| blobs.text_of(assigned).map(trimmed_lines))
            .collect::<Result<_>>()?,
        effective,
        org,
        blobs,
        written: survey.recorded().collect(),
        loading: &|key| survey.loading(harness, key),
    };

    let (mut deliveries, mut total_bytes) = (Vec::new(), 0);
    for assigned in effective.of(harness.id()) {
        let key = assigned.key();
        let SearchResult {
            arrival,
            bytes,
            mut detail,
            fails,
        } = match why_unprojected(&survey.gaps, key, harness.id()) {
            Some(reason) => SearchResult {
                detail: reason.to_owned(),
                ..SearchResult::new(Arrival::Unprojected, 0)
            },
            None if !kinds::of(key).properties().is_in_request => continue,
            None => kinds::of(key).find_in_request(assigned, &search)?,
        };
        total_bytes += bytes;
        if arrival == Arrival::Duplicated && detail.is_empty() {
            detail = other_copies(workspace, survey, blobs.text_of(assigned)?);
        }
        deliveries.push(Delivery {
            key: key.clone(),
            arrival,
            detail,
            fails,
        });
    }

    let mut leaked = BTreeSet::new();
    for assigned in known
        .iter()
        .flat_map(|other| effective.of(other.id()).chain(org.of(other.id())))
    {
        let key = assigned.key();
        if kinds::of(key).is_leaked(assigned, &search)? && leaked.insert(key) {
            let detail = "it is meant for another harness, or is switched off".into();
            deliveries.push(Delivery {
                key: key.clone(),
                arrival: Arrival::Leaked,
                detail,
                fails: false,
            });
        }
    }
    let verdict = if deliveries.iter().any(|delivery| delivery.fails) {
        Verdict::Failed
    } else {
        Verdict::Passed
    };
    Ok(Verified {
        deliveries,
        tokens: text::tokens(total_bytes),
        ..Verified::new(harness, verdict)
    })
}

/// Names the Markdown files that repeat a text and are not Flicker's. It may be empty.
fn other_copies(workspace: &Workspace, survey: &Survey, text: &str) -> String {
    let Some(line) = text.lines().map(str::trim).max_by_key(|line| line.len()) else {
        return String::new();
    };
    let is_ours = |path: &RelPath| {
        let mut written = survey
            .recorded()
            .map(|written| survey.disk.real(&written.destination));
        path.is_within(source_folder().as_str())
            || written.any(|real| real.in_project() == Some(path))
    };
    let holders = workspace
        .tree
        .files_holding(&[line])
        .into_iter()
        .map(|(path, _)| path);
    let others: BTreeSet<_> = holders
        .filter(|path| is_markdown(path) && !is_ours(path))
        .collect();
    if others.is_empty() {
        return String::new();
    }
    format!("its text is also in {}", text::some_of(others))
}
