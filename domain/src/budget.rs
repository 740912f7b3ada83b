//! Estimates the tokens that config adds to every request. Exceeding the budget only warns.

use std::collections::BTreeMap;

use crate::formats::frontmatter::Document;
use crate::harness::{FilePath, Harness, Listing, Scope, Shedding};
use crate::kinds::skill::GROUPING_DEPTH;
use crate::lookup::LookupSet;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name, RelPath};
use crate::projection::{Loading, Written};
use crate::sync::Survey;
use crate::workspace::{DEFAULT_BUDGET_TOKENS, Workspace};
use crate::{limits, text};

/// The token cost of a project's config. All figures are estimates: UTF-8 bytes divided by four.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Budget {
    pub limit: u64,
    /// Each skill once, costliest first.
    pub skills: Vec<SkillCost>,
    pub harnesses: Vec<HarnessBudget>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SkillCost {
    pub name: String,
    pub tokens: u64,
    pub in_user_folders: bool,
    /// Where it is, if Flicker does not manage it here.
    pub unmanaged: Option<FilePath>,
    description_chars: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HarnessBudget {
    pub harness: Name,
    pub project_tokens: u64,
    pub user_tokens: u64,
    pub rule_tokens: u64,
    /// The skills whose descriptions the harness shortens or drops because of its own limit.
    pub falls_off: Vec<String>,
    /// How it gets each scoped rule. `rule_tokens` counts only what is always there.
    pub scoped_rules: Vec<(EntryKey, Loading)>,
}

/// Adds up, for each harness, its rules and the skill descriptions in every folder that it reads.
pub(crate) fn budget(workspace: &Workspace, survey: &Survey) -> Budget {
    let effective = survey.effective();
    let mut ours: Vec<&Written> = survey.recorded().collect();
    // With no step to take, what was written is what will be, and need not be counted twice.
    if !survey.plan.steps.is_empty() {
        ours.extend(
            survey
                .inputs
                .lockfiles
                .iter()
                .flat_map(|(_, lockfile)| &lockfile.written),
        );
    }
    let mains = ours.iter().filter(|written| {
        written
            .destination
            .place
            .as_str()
            .ends_with(EntryKind::SKILL.main_file())
    });
    let ours: LookupSet<&str> = mains
        .flat_map(|written| {
            [
                written.destination.place.as_str(),
                survey.disk.real(&written.destination).as_str(),
            ]
        })
        .collect();
    let mut folders = BTreeMap::new();
    let mut skills = LookupSet::default();
    let mut harnesses = Vec::new();
    for harness in survey.harnesses().iter() {
        let managed = effective.of_kind(harness.id(), EntryKind::SKILL);
        let mut listed =
            unmanaged_skills(workspace, harness, survey.inputs.user, &ours, &mut folders);
        listed.extend(managed.map(|assigned| {
            SkillCost::new(
                assigned.key().name.as_str(),
                &assigned.version.content.description,
                survey.inputs.user,
                None,
            )
        }));
        listed.sort_by(|a, b| (!a.in_user_folders, &a.name).cmp(&(!b.in_user_folders, &b.name)));
        let total = |user: bool| {
            listed
                .iter()
                .filter(|skill| skill.in_user_folders == user)
                .map(|skill| skill.tokens)
                .sum()
        };
        let rules = || effective.of_kind(harness.id(), EntryKind::RULE);
        harnesses.push(HarnessBudget {
            harness: harness.id().clone(),
            project_tokens: total(false),
            user_tokens: total(true),
            rule_tokens: rules()
                .map(|assigned| rule_tokens(survey, harness, assigned))
                .sum(),
            scoped_rules: rules()
                .map(AssignedVersion::key)
                .filter_map(|key| Some((key.clone(), survey.loading(harness, key)?)))
                .collect(),
            falls_off: harness
                .declaration()
                .listing
                .map(|listing| falls_off(&listed, listing))
                .unwrap_or_default(),
        });
        skills.extend(listed);
    }
    let mut skills = Vec::from_iter(skills);
    skills
        .sort_by(|a, b| (b.tokens, &a.name, &a.unmanaged).cmp(&(a.tokens, &b.name, &b.unmanaged)));
    let limit = if survey.inputs.user {
        DEFAULT_BUDGET_TOKENS
    } else {
        survey.inputs.settings.budget_tokens
    };
    Budget {
        limit,
        skills,
        harnesses,
    }
}

fn rule_tokens(survey: &Survey, harness: &Harness, assigned: &AssignedVersion) -> u64 {
    /// A pointer is one sentence with the rule's globs and a path.
    const POINTER_TOKENS: u64 = 35;
    match survey.loading(harness, assigned.key()) {
        Some(Loading::OnDemand) => 0,
        Some(Loading::Pointer) => POINTER_TOKENS,
        Some(Loading::Always) => {
            let main = assigned.version.content.main_of(EntryKind::RULE);
            text::tokens(main.map_or(0, |main| main.size as usize))
        }
        _ => assigned
            .version
            .content
            .always_loaded_tokens(assigned.key()),
    }
}

/// The skills that a harness finds and that are not ours, once for each real path.
fn unmanaged_skills(
    workspace: &Workspace,
    harness: &Harness,
    user_only: bool,
    ours: &LookupSet<&str>,
    seen: &mut BTreeMap<FilePath, Vec<SkillCost>>,
) -> Vec<SkillCost> {
    let scopes = [Scope::User]
        .into_iter()
        .chain((!user_only).then_some(Scope::Shared));
    let folders = scopes
        .flat_map(|scope| harness.declaration().skills(scope).read())
        .map(|folder| workspace.machine.homes.place(&folder));
    let found = folders.flat_map(|folder| {
        seen.entry(folder.clone())
            .or_insert_with(|| skills_in(workspace, &folder, ours, GROUPING_DEPTH))
            .clone()
    });
    found
        .map(|skill| (skill.unmanaged.clone(), skill))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// Finds the skills in a folder, up to `depth` levels down, except those whose main file is in
/// `ours`.
pub(crate) fn skills_in(
    workspace: &Workspace,
    folder: &FilePath,
    ours: &LookupSet<&str>,
    depth: usize,
) -> Vec<SkillCost> {
    let mut skills = Vec::new();
    let main_file = RelPath::fixed(EntryKind::SKILL.main_file());
    for item in workspace
        .tree
        .list(folder)
        .iter()
        .filter(|item| item.is_folder && !item.name.as_str().starts_with('.'))
    {
        let inner = folder.join(&item.name);
        let main = inner.join(&main_file);
        if ours.contains(main.as_str()) {
            continue;
        }
        let Ok(Some(source)) = workspace.read_text(&main, limits::SKILL_MAIN_BYTES) else {
            if depth > 1 {
                skills.extend(skills_in(workspace, &inner, ours, depth - 1));
            }
            continue;
        };
        let real = workspace
            .tree
            .resolve(&main)
            .ok()
            .filter(|real| !ours.contains(real.as_str()));
        if let (Ok(document), Some(real)) = (Document::parse(&source), real) {
            let name = document.text("name").unwrap_or(item.name.as_str());
            let description = document.text("description");
            skills.push(SkillCost::new(
                name,
                description.unwrap_or_default(),
                folder.in_project().is_none(),
                Some(real),
            ));
        }
    }
    skills
}

impl SkillCost {
    fn new(
        name: &str,
        description: &str,
        in_user_folders: bool,
        unmanaged: Option<FilePath>,
    ) -> Self {
        let tokens = text::tokens(name.len() + description.len());
        let description_chars = description.chars().count();
        Self {
            name: name.to_owned(),
            tokens,
            in_user_folders,
            unmanaged,
            description_chars,
        }
    }
}

impl HarnessBudget {
    pub fn index_tokens(&self) -> u64 {
        self.project_tokens + self.user_tokens
    }
}

impl Budget {
    /// The largest description index that any harness gets.
    pub fn index_tokens(&self) -> u64 {
        self.harnesses
            .iter()
            .map(HarnessBudget::index_tokens)
            .max()
            .unwrap_or(0)
    }

    pub fn rule_tokens(&self) -> u64 {
        self.harnesses
            .iter()
            .map(|harness| harness.rule_tokens)
            .max()
            .unwrap_or(0)
    }

    pub fn warnings(&self) -> Vec<String> {
        let costliest = text::some_of(
            self.skills
                .iter()
                .map(|skill| format!("{} ({})", skill.name, skill.tokens)),
        );
        let over = (self.index_tokens() > self.limit).then(|| {
            format!(
                "skill descriptions cost an estimated {} tokens, over the budget of {}; \
                 costliest: {costliest}",
                self.index_tokens(),
                self.limit
            )
        });
        let cut = self
            .harnesses
            .iter()
            .filter(|harness| !harness.falls_off.is_empty())
            .map(|harness| {
                format!(
                    "{}'s own limit cuts or drops the descriptions of {}",
                    harness.harness,
                    text::some_of(&harness.falls_off)
                )
            });
        over.into_iter().chain(cut).collect()
    }
}

/// The skills whose descriptions a harness's own limit cuts or drops.
fn falls_off(skills: &[SkillCost], listing: Listing) -> Vec<String> {
    let name_chars: usize = skills
        .iter()
        .map(|skill| skill.name.chars().count() + listing.overhead_chars)
        .sum();
    let length = |skill: &SkillCost| skill.description_chars.min(listing.description_chars);
    let mut chars_left = listing.chars.saturating_sub(name_chars);
    let even_share = if skills.iter().map(length).sum::<usize>() > chars_left {
        chars_left / skills.len()
    } else {
        usize::MAX
    };
    let mut cut = Vec::new();
    for skill in skills {
        let fits = match listing.shedding {
            Shedding::ShortenEvenly => length(skill) <= even_share,
            Shedding::LastDescriptions => length(skill) <= chars_left,
        };
        // Once one description does not fit, the harness drops all that follow.
        chars_left = chars_left.saturating_sub(length(skill));
        if !fits || skill.description_chars > listing.description_chars {
            cut.push(skill.name.clone());
        }
    }
    cut
}
