//! What is written, and will not load.

use super::{Check, Finding, Level, or_else};
use crate::checkout::budget::GROUPING_DEPTH;
use crate::checkout::{Checkout, Host, Survey};
use crate::harness::{Harness, Place, Situation};
use crate::model::Kind;
use crate::{limits, text};

impl Checkout {
    pub(super) fn reach(&self, survey: &Survey, host: &dyn Host) -> Vec<Finding> {
        let mut findings = Vec::new();
        for harness in survey.harnesses().iter() {
            let gaps = survey.gaps.iter().filter(|gap| gap.harness == *harness.id());
            let mut own: Vec<_> = gaps
                .map(|gap| {
                    Check::Reach.found(
                        Level::Warning,
                        gap.to_string(),
                        format!("run `flicker harness why {}`", gap.key),
                    )
                })
                .collect();
            if !survey.inputs.user {
                own.extend(self.obstacles(survey, harness));
                own.extend(self.shadows(survey, harness));
            }
            let mut own = or_else(own, Check::Reach.ok("nothing known keeps it from loading its config"));
            own.extend(self.version_finding(harness, host));
            findings.extend(own.into_iter().map(|finding| finding.of(harness)));
        }
        let ignored = self.ignored_shared_paths(survey, true);
        findings.extend(ignored.map(|message| {
            Check::Reach.found(Level::Warning, message, "run `git check-ignore -v PATH` to find the rule")
        }));
        findings
    }

    fn obstacles(&self, survey: &Survey, harness: &Harness) -> Vec<Finding> {
        let places =
            survey.recorded().map(|written| &written.spot.place).filter(|place| survey.is_written_for(harness, place));
        let written: Vec<_> = places.filter_map(Place::in_project).cloned().collect();
        let servers: Vec<_> =
            survey.delivered(harness).filter(|key| key.kind == Kind::Mcp).map(|key| key.name.clone()).collect();
        let situation = Situation {
            facts: &survey.inputs.facts,
            written: &written,
            servers: &servers,
            owns_document: survey.owns_document(),
            in_subfolder: self.machine.in_subfolder,
            config: &|config| self.config_data(config),
            read: &|path| self.read_text(&Place::User(path.into()), limits::TEXT_BYTES).ok().flatten(),
        };
        harness
            .obstacles(&situation)
            .into_iter()
            .map(|obstacle| Check::Reach.found(Level::Warning, obstacle.problem, obstacle.next))
            .collect()
    }

    /// Skills in the user's folders that have the name of one of ours.
    fn shadows(&self, survey: &Survey, harness: &Harness) -> Vec<Finding> {
        let declaration = harness.declaration();
        let folders = declaration.user_skills.read().map(|folder| self.machine.homes.place(&folder));
        let theirs: Vec<_> =
            folders.flat_map(|folder| self.skills_in(&folder, &Default::default(), GROUPING_DEPTH)).collect();
        let mut findings = Vec::new();
        for row in survey.effective().of_kind(harness.id(), Kind::Skill).filter(|_| declaration.user_skill_can_win) {
            let folder = format!("/{}/{}", row.key().name, Kind::Skill.main_file());
            let copies = theirs.iter().filter_map(|skill| {
                skill.unmanaged.as_ref().filter(|at| row.key().name == *skill.name || at.as_str().ends_with(&folder))
            });
            let is_ours = |place: &&Place| {
                let bytes = self.tree.read(place, limits::SKILL_MAIN_BYTES).ok().flatten().unwrap_or_default();
                row.version
                    .content
                    .main(Kind::Skill)
                    .is_ok_and(|main| main.print.matches(&crate::model::Fingerprint::of(&bytes)))
            };
            for place in copies.filter(|place| !is_ours(place)) {
                let enforced = row.assignment.terms.enforced;
                let message =
                    format!("{place} can shadow {}{}", row.key(), if enforced { ", which is enforced" } else { "" });
                let next = format!(
                    "remove or rename {}, or run `flicker harness sync --user` if Flicker wrote it",
                    text::shell_word(place.as_str())
                );
                findings.push(Check::Reach.found(if enforced { Level::Hard } else { Level::Warning }, message, next));
            }
        }
        findings
    }

    fn version_finding(&self, harness: &Harness, host: &dyn Host) -> Option<Finding> {
        let declaration = harness.declaration();
        let verified = declaration.verified_version().filter(|_| host.has_program(declaration.program))?;
        let numbers =
            |version: &str| -> Vec<u64> { version.split(['.', '-']).map_while(|part| part.parse().ok()).collect() };
        match host.installed_version(declaration) {
            None => Some(Check::Reach.not_checked("its version cannot be told without running it")),
            Some(installed) => (numbers(&installed) > numbers(verified)).then(|| {
                let message =
                    format!("version {installed} is newer than {verified}, which its claims were verified on");
                Check::Reach.found(
                    Level::Warning,
                    message,
                    format!("run `flicker harness verify --harness {}`", harness.id()),
                )
            }),
        }
    }
}
