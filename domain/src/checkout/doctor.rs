//! Holding a checkout and its machine against what should be, and saying what is fine too.

mod prerequisites;
mod probe;
mod reach;

use std::collections::{BTreeMap, BTreeSet};

pub use probe::{Probed, ProbedTool, Prober};

use super::survey::fetch_missing;
use super::{Budget, Checkout, Host, Survey, SyncOptions, local_folder};
use crate::harness::{Harness, Place};
use crate::library::Library;
use crate::model::{FileRef, Kind, Name, Reach, RelPath, Row};
use crate::plan::{Drift, Layer};
use crate::projection::Holder;
use crate::requires::Profile;
use crate::{Result, lint, text};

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
        let mut findings = drift(&survey);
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

    fn privacy(&self, survey: &Survey) -> Vec<Finding> {
        let personal = survey
            .inputs
            .ledger
            .records()
            .filter(|(layer, _)| *layer == Layer::Personal)
            .flat_map(|(_, record)| &record.written);
        let real = personal.map(|written| survey.disk.real(&written.spot)).filter(|real| self.tree.exists(real));
        let paths: Vec<RelPath> =
            real.filter_map(Place::in_project).cloned().collect::<BTreeSet<_>>().into_iter().collect();
        if paths.is_empty() {
            return vec![Check::Privacy.ok("there is no personal file in this project")];
        }
        let ignoring = self.tree.ignoring(&paths);
        if !ignoring.checked {
            return vec![Check::Privacy.not_checked("this is not a git repository, or git cannot be run")];
        }
        let exposed = paths.iter().filter(|path| !ignoring.ignored.contains(path)).map(|path| {
            match survey.inputs.facts.is_tracked(path) {
                true => (
                    format!("git tracks {path}, which is personal"),
                    format!("run `git rm --cached {}`", text::shell_word(path.as_str())),
                ),
                false => (
                    format!("git does not ignore {path}, which is personal"),
                    "remove any `!` rule for it, then run `flicker harness sync`".into(),
                ),
            }
        });
        let findings = exposed.map(|(message, next)| Check::Privacy.found(Level::Hard, message, next)).collect();
        or_else(findings, Check::Privacy.ok(format!("git ignores {}", text::count(paths.len(), "personal file"))))
    }

    async fn citations(&self, library: &dyn Library, survey: &Survey) -> Result<Vec<Finding>> {
        if survey.inputs.settings.lint_off.contains(&lint::Check::Citation.to_string()) {
            return Ok(vec![Check::Citations.not_checked("flicker.toml switches it off")]);
        }
        let mut rows: Vec<&Row> = survey.applying().iter().map(|item| item.row).collect();
        rows.dedup_by(|a, b| a.same_content(b));
        let markdown = |row: &Row| -> Vec<FileRef> {
            row.version.content.projected().filter(|file| lint::is_markdown(&file.path)).cloned().collect()
        };
        let mut blobs = survey.inputs.blobs.clone();
        let digests = rows.iter().flat_map(|row| markdown(row)).map(|file| file.print.exact).collect();
        fetch_missing(library, survey.inputs.view, digests, &mut blobs).await?;
        let mut findings = Vec::new();
        for row in rows {
            let files = markdown(row).iter().map(|file| blobs.file(file)).collect::<Result<Vec<_>>>()?;
            for warning in lint::stale_citations(&files, &row.version.citations, &|path| self.cited_text(path)) {
                let message = format!("{} ({}:{}): {}", row.key(), warning.file, warning.line, warning.message);
                findings.push(Check::Citations.found(Level::Warning, message, warning.fix));
            }
        }
        Ok(or_else(findings, Check::Citations.ok("no `file:line` citation is stale")))
    }

    /// The text of a project file that an entry cites.
    pub fn cited_text(&self, path: &RelPath) -> Option<String> {
        self.read_text(&path.clone().into(), crate::limits::TEXT_BYTES).ok().flatten()
    }
}

fn drift(survey: &Survey) -> Vec<Finding> {
    let is_server = |holder: &Holder| matches!(holder, Holder::Entry(key) if key.kind == Kind::Mcp);
    let sync = format!(
        "run `flicker harness sync{}{}`",
        if survey.inputs.user { " --user" } else { "" },
        survey.inputs.view.flag()
    );
    let mut findings = Vec::new();
    for harness in survey.inputs.known.iter() {
        let concerns = |place: &Place| survey.is_written_for(harness, place);
        let mut groups: BTreeMap<(bool, Drift), Vec<_>> = BTreeMap::new();
        for step in survey.plan.steps.iter().filter(|step| concerns(&step.spot.place)) {
            groups.entry((is_server(&step.holder), step.drift)).or_default().push(&step.spot);
        }
        let mut own = Vec::new();
        for ((server, drift), spots) in groups {
            let (check, state) = match (server, drift) {
                (true, Drift::New | Drift::Missing) => (Check::McpRegistration, "assigned but not registered"),
                (true, Drift::NoLongerAssigned) => {
                    (Check::McpRegistration, "no longer assigned, and still being launched")
                }
                _ => (Check::Drift, drift.phrase()),
            };
            own.push(check.found(Level::Hard, format!("{state}: {}", text::some_of(spots)), &sync));
        }
        for conflict in survey.plan.conflicts.iter().filter(|conflict| concerns(&conflict.spot.place)) {
            let check = if is_server(&conflict.holder) && conflict.cause != crate::plan::Cause::Edited {
                Check::McpRegistration
            } else {
                Check::Drift
            };
            own.push(check.found(Level::Hard, conflict.to_string(), conflict.hints().join("; ")));
        }
        if survey.harnesses().ids().contains(harness.id()) {
            let servers = survey.delivered(harness).filter(|key| key.kind == Kind::Mcp).count();
            let fine = [
                Check::Drift.ok("its files match the library"),
                Check::McpRegistration.ok(format!("{} registered", text::count(servers, "server"))),
            ];
            let fine: Vec<_> =
                fine.into_iter().filter(|ok| !own.iter().any(|finding| finding.check == ok.check)).collect();
            own.extend(fine);
        }
        findings.extend(own.into_iter().map(|finding| finding.of(harness)));
    }
    let records = survey.stale_records();
    if !records.is_empty() || (!survey.is_fresh() && findings.iter().all(|finding| finding.level == Level::Ok)) {
        let places = survey
            .plan
            .steps
            .iter()
            .map(|step| &step.spot)
            .chain(survey.plan.conflicts.iter().map(|conflict| &conflict.spot));
        let stale = if records.is_empty() { text::some_of(places) } else { records.join(", ") };
        findings.push(Check::Drift.found(Level::Hard, format!("out of date: {stale}"), sync));
    }
    findings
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
