//! Reading a file in the scope of each rule that is loaded on demand.

use super::attempts::example;
use super::project::Project;
use super::{Context, TrialOutcome, Tried};
use crate::Result;
use crate::formats::glob::Glob;
use crate::harness::Call;
use crate::kinds::rule::{RuleScope, has_arrived};
use crate::model::EntryKind;
use crate::projection::Loading;

pub(super) fn try_all(cx: &Context<'_>) -> Result<Vec<Tried>> {
    let mut rules = cx.entries(EntryKind::RULE);
    rules.retain(|rule| cx.survey.loading(cx.harness, rule.key()) == Some(Loading::OnDemand));
    if rules.is_empty() {
        return Ok(Vec::new());
    }

    let mut project = Project::empty().with_config(cx)?;
    let (mut tried, mut cases, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    for rule in &rules {
        let (scope, body) = RuleScope::of_version(&rule.version.content, &cx.survey.inputs.blobs)?;
        let glob = scope
            .paths
            .iter()
            .find(|glob| !glob.starts_with('!'))
            .cloned()
            .unwrap_or_default();
        let path = Glob::parse(&glob).ok().and_then(|glob| example(&glob).ok());
        let Some(path) = path.filter(|path| project.make_up(path)) else {
            tried.push(Tried::new(
                rule.key(),
                glob,
                TrialOutcome::NotChecked,
                "no file can be made up for its glob",
            ));
            continue;
        };
        let call = Call::Read(cx.absolute(&path));
        let index = calls
            .iter()
            .position(|other| *other == call)
            .unwrap_or(calls.len());
        if index == calls.len() {
            calls.push(call);
        }
        cases.push((rule.key(), glob, body, path, index));
    }

    let record = cx.run(&project, &calls);
    for (key, glob, body, path, index) in cases {
        tried.push(match &record {
            Err(error) => Tried::not_run(key, glob, TrialOutcome::Missing, error),
            Ok(record) if record.has_reached(index) != Some(true) => Tried::new(
                key,
                glob,
                TrialOutcome::NotChecked,
                format!("{path} could not be read"),
            ),
            Ok(record) => {
                let request = cx.harness.read_request(&record.requests[index + 1]);
                let outcome = if has_arrived(&body, &request) {
                    TrialOutcome::Arrived
                } else {
                    TrialOutcome::Missing
                };
                Tried::new(key, glob, outcome, format!("after {path} was read"))
            }
        });
    }
    Ok(tried)
}
