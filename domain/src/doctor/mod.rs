//! Diagnoses a checkout and its machine. Checks that pass are reported as well as those that fail.

mod citations;
mod drift;
mod prerequisites;
mod privacy;
mod probe;
mod reach;

use crate::budget::{Budget, budget};
use crate::harness::Harness;
use crate::library::Library;
use crate::model::{Name, Reach};
use crate::ports::Host;
use crate::projection::Loading;
use crate::requires::Profile;
use crate::sync::{Survey, SyncOptions, opened, tracked_local_files};
use crate::workspace::{Workspace, local_folder};
use crate::{NextStep, Remedy, Result, sync, text};
use citations::citation_findings;
use prerequisites::prerequisite_findings;
use privacy::privacy_findings;
use reach::reach_findings;

pub use probe::{Probed, ProbedTool, Prober};

/// Everything that `doctor` found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    pub findings: Vec<Finding>,
    pub budget: Budget,
    pub profile: Profile,
}

/// One result of a check, which may be a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub check: Check,
    pub level: Level,
    pub harness: Option<Name>,
    pub message: String,
    /// What to do about it.
    pub next: Option<String>,
    /// The steps in `next` that Flicker itself can take, as data.
    pub remedies: Vec<Remedy>,
}

/// The check that a finding comes from. Findings are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    Drift,
    #[strum(serialize = "mcp registration")]
    McpRegistration,
    Scope,
    Privacy,
    Prerequisites,
    Reach,
    Budget,
    Citations,
    Probe,
    Guardrails,
}

/// How serious a finding is, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Ok,
    #[strum(serialize = "not checked")]
    NotChecked,
    Warning,
    /// An error that must be fixed.
    Hard,
}

/// Runs every check. It writes nothing, and starts the MCP servers only if it is given a prober.
pub(crate) async fn doctor(
    workspace: &Workspace,
    library: &dyn Library,
    options: &SyncOptions,
    host: &dyn Host,
    prober: Option<&dyn Prober>,
) -> Result<Diagnosis> {
    let profile = prerequisites::profile(host);
    let tracked = tracked_local_files(workspace)?;
    if !tracked.is_empty() {
        let untrack = format!("run `git rm -r --cached {}`", local_folder());
        let mut findings = vec![Check::Privacy.found(
            Level::Hard,
            format!("git tracks personal files: {}", text::some_of(&tracked)),
            untrack,
        )];
        let mut others = vec![
            Check::Drift,
            Check::McpRegistration,
            Check::Scope,
            Check::Prerequisites,
            Check::Reach,
            Check::Budget,
            Check::Citations,
            Check::Guardrails,
        ];
        if prober.is_some() {
            others.push(Check::Probe);
        }
        findings.extend(others.into_iter().map(|check| {
            check.not_checked("the local lockfiles cannot be trusted while git tracks them")
        }));
        return Ok(Diagnosis {
            findings,
            budget: Budget::default(),
            profile,
        });
    }
    let survey = sync::survey(workspace, opened(library), options).await?;
    let budget = budget(workspace, &survey);
    let mut findings = drift::findings(&survey);
    findings.extend(scope_findings(&survey));
    findings.extend(privacy_findings(workspace, &survey));
    findings.extend(prerequisite_findings(workspace, &survey, host));
    findings.extend(reach_findings(workspace, &survey, host));
    findings.extend(budget_findings(&budget));
    findings.extend(citation_findings(workspace, library, &survey).await?);
    if let Some(prober) = prober {
        findings.extend(probe::findings(&survey, prober).await);
    }
    findings.sort_by_key(|finding| finding.check);
    Ok(Diagnosis {
        findings,
        budget,
        profile,
    })
}

/// Reports the project-only entries that are assigned everywhere.
fn scope_findings(survey: &Survey) -> Vec<Finding> {
    let misplaced = survey.inputs.snapshot.rows().filter(|assigned| {
        assigned.entry.project_only
            && assigned.assignment.reach == Reach::Everywhere
            && !assigned.assignment.terms.off
    });
    let findings = misplaced.map(|assigned| {
        let next = NextStep::Unassign
            .on(assigned.key())
            .personal(assigned.assignment.owner.is_personal());
        Check::Scope.found(
            Level::Hard,
            format!(
                "{} is project-only, and is assigned everywhere",
                assigned.key()
            ),
            next,
        )
    });
    or_else(
        findings.collect(),
        Check::Scope.ok("no project-only entry is assigned everywhere"),
    )
}

fn budget_findings(budget: &Budget) -> Vec<Finding> {
    let next = NextStep::UnassignHere
        .on("NAME")
        .lead("shorten the costliest descriptions, or ");
    let mut findings: Vec<_> = budget
        .warnings()
        .into_iter()
        .map(|warning| Check::Budget.found(Level::Warning, warning, next.clone()))
        .collect();
    for usage in budget
        .harnesses
        .iter()
        .filter(|usage| usage.index_tokens() <= budget.limit && usage.falls_off.is_empty())
    {
        let index = usage.index_tokens();
        let user = usage.user_tokens;
        let limit = budget.limit;
        let rules = usage.rule_tokens;
        let message = format!(
            "estimated tokens: {index} of {limit} for skill descriptions ({user} from user \
             folders), {rules} for rules"
        );
        findings.push(Finding {
            harness: Some(usage.harness.clone()),
            ..Check::Budget.ok(message)
        });
    }
    for usage in &budget.harnesses {
        for (loading, how) in [
            (Loading::OnDemand, "loaded on demand"),
            (Loading::Always, "always loaded"),
            (Loading::Pointer, "always named by a pointer"),
        ] {
            let rules = usage.scoped_rules.iter().filter(|(_, own)| *own == loading);
            let rules = text::some_of(rules.map(|(key, _)| key));
            if !rules.is_empty() {
                findings.push(Finding {
                    harness: Some(usage.harness.clone()),
                    ..Check::Budget.ok(format!("scoped rules {how}: {rules}"))
                });
            }
        }
    }
    findings
}

/// Returns `findings`, or just `pass` if there are none.
fn or_else(findings: Vec<Finding>, pass: Finding) -> Vec<Finding> {
    if findings.is_empty() {
        vec![pass]
    } else {
        findings
    }
}

/// What to do about a finding.
#[derive(Clone)]
enum Advice {
    Words(String),
    Remedies(Vec<Remedy>),
}

impl From<String> for Advice {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&str> for Advice {
    fn from(words: &str) -> Self {
        Self::Words(words.to_owned())
    }
}

impl From<Remedy> for Advice {
    fn from(remedy: Remedy) -> Self {
        Self::Remedies(vec![remedy])
    }
}

impl From<Vec<Remedy>> for Advice {
    fn from(remedies: Vec<Remedy>) -> Self {
        Self::Remedies(remedies)
    }
}

impl Check {
    fn found(self, level: Level, message: impl Into<String>, next: impl Into<Advice>) -> Finding {
        let (next, remedies) = match next.into() {
            Advice::Words(words) => (words, Vec::new()),
            Advice::Remedies(remedies) => (text::join(&remedies, "; "), remedies),
        };
        Finding {
            level,
            next: Some(next),
            remedies,
            ..self.ok(message)
        }
    }

    fn ok(self, message: impl Into<String>) -> Finding {
        Finding {
            check: self,
            level: Level::Ok,
            harness: None,
            message: message.into(),
            next: None,
            remedies: Vec::new(),
        }
    }

    fn not_checked(self, message: impl Into<String>) -> Finding {
        Finding {
            level: Level::NotChecked,
            ..self.ok(message)
        }
    }
}

impl Finding {
    /// Attributes the finding to a harness.
    fn of(self, harness: &Harness) -> Self {
        Self {
            harness: Some(harness.id().clone()),
            ..self
        }
    }
}

impl Diagnosis {
    pub fn count(&self, level: Level) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    }
}
