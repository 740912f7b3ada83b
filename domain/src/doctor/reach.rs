//! Finds config that is assigned to a harness but that the harness will not load.

use super::{Check, Finding, Level, or_else};
use crate::budget::skills_in;
use crate::harness::{FilePath, Harness, Situation};
use crate::kinds::skill::GROUPING_DEPTH;
use crate::model::{EntryKey, EntryKind, Fingerprint};
use crate::ports::Host;
use crate::sync::{Survey, ignored_shared_paths};
use crate::workspace::Workspace;
use crate::{NextStep, kinds, limits, text};

pub(crate) fn reach_findings(
    workspace: &Workspace,
    survey: &Survey,
    host: &dyn Host,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for harness in survey.harnesses().iter() {
        let gaps = survey
            .gaps
            .iter()
            .filter(|gap| gap.harness == *harness.id());
        let mut harness_findings: Vec<_> = gaps
            .map(|gap| {
                Check::Reach.found(
                    Level::Warning,
                    gap.to_string(),
                    NextStep::ExplainEntry.on(&gap.key),
                )
            })
            .collect();
        if !survey.inputs.user {
            harness_findings.extend(obstacle_findings(workspace, survey, harness));
            harness_findings.extend(shadow_findings(workspace, survey, harness));
        }
        let mut harness_findings = or_else(
            harness_findings,
            Check::Reach.ok("nothing known keeps it from loading its config"),
        );
        harness_findings.extend(version_finding(harness, host));
        findings.extend(
            harness_findings
                .into_iter()
                .map(|finding| finding.of(harness)),
        );
    }
    let ignored = ignored_shared_paths(workspace, survey);
    findings.extend(ignored.map(|message| {
        Check::Reach.found(
            Level::Warning,
            message,
            "run `git check-ignore -v PATH` to find the rule",
        )
    }));
    findings
}

/// Asks the harness's projector what would keep the harness from loading the synced files.
fn obstacle_findings(workspace: &Workspace, survey: &Survey, harness: &Harness) -> Vec<Finding> {
    let paths = survey
        .recorded()
        .map(|written| &written.destination.place)
        .filter(|file_path| survey.is_written_for(harness, file_path));
    let written: Vec<_> = paths.filter_map(FilePath::in_project).cloned().collect();
    let servers: Vec<_> = survey
        .delivered(harness)
        .filter(|key| key.is(EntryKind::MCP))
        .map(|key| key.name.clone())
        .collect();
    let situation = Situation {
        facts: &survey.inputs.facts,
        written: &written,
        servers: &servers,
        owns_document: survey.owns_document(),
        in_subfolder: workspace.machine.in_subfolder,
        config: &|config| workspace.config_data(config),
        read: &|path| {
            workspace
                .read_text(&FilePath::User(path.into()), limits::TEXT_BYTES)
                .ok()
                .flatten()
        },
    };
    let obstacles = harness.obstacles(&situation).into_iter();
    let findings = obstacles
        .map(|obstacle| Check::Reach.found(Level::Warning, obstacle.problem, obstacle.next));
    findings
        .chain(guardrail_findings(survey, harness, &situation))
        .collect()
}

/// Names the hooks and permissions that something on this machine defeats. A setting that defeats
/// an enforced one is an error.
fn guardrail_findings(
    survey: &Survey,
    harness: &Harness,
    situation: &Situation<'_>,
) -> Vec<Finding> {
    let delivered = survey.delivered(harness);
    let keys: Vec<_> = delivered
        .filter(|key| kinds::of(key).properties().uses_runtime)
        .collect();
    if keys.is_empty() {
        return Vec::new();
    }
    let effective = survey.effective();
    let is_enforced = |key: &&&EntryKey| {
        effective
            .get(harness.id(), key)
            .is_some_and(|assigned| assigned.assignment.terms.enforced)
    };
    let enforced = text::some_of(keys.iter().filter(is_enforced));
    let defeated = if enforced.is_empty() {
        text::some_of(&keys)
    } else {
        format!("the enforced {enforced}")
    };

    let mut findings = Vec::new();
    for obstacle in harness.hook_obstacles(situation) {
        let level = if obstacle.is_setting && !enforced.is_empty() {
            Level::Hard
        } else {
            Level::Warning
        };
        let message = format!("{}, which defeats {defeated}", obstacle.problem);
        findings.push(Check::Guardrails.found(level, message, obstacle.next));
    }
    or_else(
        findings,
        Check::Guardrails.ok("nothing known keeps its hooks and permissions from running"),
    )
}

/// Reports skills in the user's folders that can override a synced skill of the same name.
fn shadow_findings(workspace: &Workspace, survey: &Survey, harness: &Harness) -> Vec<Finding> {
    let declaration = harness.declaration();
    let folders = declaration
        .user_skills
        .read()
        .map(|folder| workspace.machine.homes.place(&folder));
    let theirs: Vec<_> = folders
        .flat_map(|folder| skills_in(workspace, &folder, &Default::default(), GROUPING_DEPTH))
        .collect();
    let mut findings = Vec::new();
    if declaration.user_skill_can_win {
        for assigned in survey.effective().of_kind(harness.id(), EntryKind::SKILL) {
            let folder = assigned.key().main_suffix();
            let copies = theirs.iter().filter_map(|skill| {
                skill.unmanaged.as_ref().filter(|at| {
                    assigned.key().name == *skill.name || at.as_str().ends_with(&folder)
                })
            });
            let has_same_content = |path: &&FilePath| {
                let bytes = workspace
                    .tree
                    .read(path, limits::SKILL_MAIN_BYTES)
                    .ok()
                    .flatten()
                    .unwrap_or_default();
                assigned
                    .version
                    .content
                    .main_of(EntryKind::SKILL)
                    .is_ok_and(|main| main.print.matches(&Fingerprint::of(&bytes)))
            };
            for path in copies.filter(|path| !has_same_content(path)) {
                let enforced = assigned.assignment.terms.enforced;
                let message = format!(
                    "{path} can shadow {}{}",
                    assigned.key(),
                    if enforced { ", which is enforced" } else { "" }
                );
                let next = NextStep::Sync
                    .lead(format!(
                        "remove or rename {}, or ",
                        text::shell_word(path.as_str())
                    ))
                    .tail(" if Flicker wrote it")
                    .for_user_folders(true);
                findings.push(Check::Reach.found(
                    if enforced {
                        Level::Hard
                    } else {
                        Level::Warning
                    },
                    message,
                    next,
                ));
            }
        }
    }
    findings
}

/// Warns if the installed harness is newer than the version that its projector was verified on.
fn version_finding(harness: &Harness, host: &dyn Host) -> Option<Finding> {
    let declaration = harness.declaration();
    if !host.has_program(declaration.program) {
        return None;
    }
    let verified = declaration.verified_version()?;
    let numbers = |version: &str| -> Vec<u64> {
        version
            .split(['.', '-'])
            .map_while(|part| part.parse().ok())
            .collect()
    };
    match host.installed_version(declaration) {
        None => Some(Check::Reach.not_checked("its version cannot be told without running it")),
        Some(installed) => (numbers(&installed) > numbers(verified)).then(|| {
            let message = format!(
                "version {installed} is newer than {verified}, the last version that Flicker was \
                 tested with"
            );
            Check::Reach.found(Level::Warning, message, NextStep::Verify.on(harness.id()))
        }),
    }
}
