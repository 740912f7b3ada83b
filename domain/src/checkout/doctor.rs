//! Holding a checkout and its machine against what should be, and saying what is fine too.

mod citations;
mod drift;
mod prerequisites;
mod privacy;
mod probe;
mod reach;

pub use probe::{Probed, ProbedTool, Prober};

use super::{Budget, Checkout, Host, Survey, SyncOptions, local_folder};
use crate::harness::Harness;
use crate::library::Library;
use crate::model::{Name, Reach};
use crate::requires::Profile;
use crate::{Result, text};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    pub findings: Vec<Finding>,
    pub budget: Budget,
    pub profile: Profile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub check: Check,
    pub level: Level,
    pub harness: Option<Name>,
    pub message: String,
    /// What to do about it.
    pub next: Option<String>,
}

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Ok,
    #[strum(serialize = "not checked")]
    NotChecked,
    Warning,
    Hard,
}

impl Checkout {
    /// It writes nothing, and starts the MCP servers only if it is given a prober.
    pub async fn doctor(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        host: &dyn Host,
        prober: Option<&dyn Prober>,
    ) -> Result<Diagnosis> {
        let profile = prerequisites::profile(host);
        let tracked = self.tracked_local_files()?;
        if !tracked.is_empty() {
            let untrack = format!("run `git rm -r --cached {}`", local_folder());
            let mut findings = vec![Check::Privacy.found(
                Level::Hard,
                format!("git tracks personal files: {}", text::some_of(&tracked)),
                untrack,
            )];
            let others =
                [Check::Drift, Check::McpRegistration, Check::Scope, Check::Prerequisites, Check::Reach, Check::Budget];
            findings.extend(
                others.map(|check| check.not_checked("the local records cannot be trusted while git tracks them")),
            );
            return Ok(Diagnosis { findings, budget: Budget::default(), profile });
        }
        let survey = self.survey(library, options).await?;
        let budget = self.budget(&survey);
        let mut findings = drift::findings(&survey);
        findings.extend(scope(&survey));
        findings.extend(self.privacy(&survey));
        findings.extend(self.prerequisites(&survey, host));
        findings.extend(self.reach(&survey, host));
        findings.extend(budget_findings(&budget));
        findings.extend(self.citations(library, &survey).await?);
        if let Some(prober) = prober {
            findings.extend(probe::findings(&survey, prober).await);
        }
        findings.sort_by_key(|finding| finding.check);
        Ok(Diagnosis { findings, budget, profile })
    }
}

fn scope(survey: &Survey) -> Vec<Finding> {
    let misplaced =
        survey.inputs.snapshot.rows().filter(|row| {
            row.entry.project_only && row.assignment.reach == Reach::Everywhere && !row.assignment.terms.off
        });
    let findings = misplaced.map(|row| {
        let next = format!("run `flicker harness unassign {} --org-wide{}`", row.key(), row.assignment.owner.flag());
        Check::Scope.found(Level::Hard, format!("{} is project-only, and is assigned everywhere", row.key()), next)
    });
    or_else(findings.collect(), Check::Scope.ok("no project-only entry is assigned everywhere"))
}

fn budget_findings(budget: &Budget) -> Vec<Finding> {
    let next = "shorten the dearest descriptions, or run `flicker harness unassign NAME`";
    let mut findings: Vec<_> =
        budget.warnings().into_iter().map(|warning| Check::Budget.found(Level::Warning, warning, next)).collect();
    for own in budget.harnesses.iter().filter(|own| own.index_tokens() <= budget.limit && own.falls_off.is_empty()) {
        let (index, user, limit, rules) = (own.index_tokens(), own.user_tokens, budget.limit, own.rule_tokens);
        let message = format!(
            "estimated tokens: {index} of {limit} for skill descriptions ({user} from user folders), {rules} for rules"
        );
        findings.push(Finding { harness: Some(own.harness.clone()), ..Check::Budget.ok(message) });
    }
    findings
}

fn or_else(findings: Vec<Finding>, fine: Finding) -> Vec<Finding> {
    if findings.is_empty() { vec![fine] } else { findings }
}

impl Check {
    fn found(self, level: Level, message: impl Into<String>, next: impl Into<String>) -> Finding {
        Finding { level, next: Some(next.into()), ..self.ok(message) }
    }

    fn ok(self, message: impl Into<String>) -> Finding {
        Finding { check: self, level: Level::Ok, harness: None, message: message.into(), next: None }
    }

    fn not_checked(self, message: impl Into<String>) -> Finding {
        Finding { level: Level::NotChecked, ..self.ok(message) }
    }
}

impl Finding {
    fn of(self, harness: &Harness) -> Self {
        Self { harness: Some(harness.id().clone()), ..self }
    }
}

impl Diagnosis {
    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}
