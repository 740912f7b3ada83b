//! What one project's agents really get, how its guardrails hold, and how it stands.

use askama::Template;
use axum::response::Response;
use flicker_domain::harness::{Claim, Harness};
use flicker_domain::library::{
    EntryStatus, FleetState, ListedPlacement, Origins, Overview, Project, ProjectStatus, Revocation,
};
use flicker_domain::model::{AssignedVersion, EntryKey, Name, Owner, Surface};
use flicker_domain::view::{Costs, Guardrail, Hold, ProjectView, Standing};
use flicker_domain::{Error, NextStep, Result};

use super::assign::{self, AssignForm};
use super::page::{Done, Page, Pager};

const CHART_BARS: usize = 10;

#[derive(Template)]
#[template(path = "project.html")]
struct Agents<'a> {
    page: &'a Page,
    project: Name,
    harness: Name,
    rows: Vec<Row<'a>>,
    pager: Pager,
    chart: Chart,
    form: AssignForm,
    revoked: Vec<(EntryKey, Revocation)>,
}

struct Row<'a> {
    standing: &'a Standing,
    winner: Option<ListedPlacement>,
    /// Each with the reason that it lost.
    losers: Vec<(ListedPlacement, String)>,
    /// What the winner has beaten among groups and live packs, each with the reason.
    beaten: Vec<(String, String)>,
}

struct Chart {
    /// Each name, its tokens, and its share of the costliest one's in percent.
    bars: Vec<(String, u64, u64)>,
    others: usize,
    total: u64,
    budget: u64,
    rules: u64,
}

#[derive(Template)]
#[template(path = "guardrails.html")]
struct Guardrails<'a> {
    page: &'a Page,
    project: Name,
    guardrails: Vec<Guardrail>,
    overview: &'a Overview,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "project_status.html")]
struct Status<'a> {
    page: &'a Page,
    project: Name,
    status: &'a ProjectStatus,
    entries: Vec<&'a EntryStatus>,
    pager: Pager,
}

/// The project that the page's path names, perhaps by a former name.
pub(super) async fn find(page: &Page) -> Result<Project> {
    let name: Name = page.path_param("project")?;
    page.outline()
        .await?
        .project(&name)
        .cloned()
        .ok_or_else(|| unknown(&name))
}

pub(super) fn unknown(name: &Name) -> Error {
    Error::not_found(format!("there is no project named `{name}`")).remedy(NextStep::ListProjects)
}

pub(super) async fn agents(mut page: Page) -> Result<Response> {
    let project = find(&page).await?.name;
    let form = AssignForm::load(&mut page, Owner::Org, Some(&project)).await?;
    let (library, known) = (page.library(), &page.app.harnesses);
    let harness = page.optional::<String>("for")?;
    let harness = known.find_or_first(harness.as_deref())?.id().clone();
    let surface: Surface = page.optional("on")?.unwrap_or_default();
    let view = ProjectView::fetch(library, known, Owner::Personal, Some(&project)).await?;
    let all = view.standings(Some(harness.as_str()), surface)?;
    let search = page.field("q").trim().to_lowercase();
    let is_found = |one: &&Standing| one.key.to_string().to_lowercase().contains(&search);
    let found: Vec<_> = all.iter().filter(is_found).collect();

    let origins = Origins::fetch(library, Owner::Org, &project).await?;
    let revoked = origins.revoked(library, &project).await?;
    let listed = |assigned: &AssignedVersion| {
        ListedPlacement::in_snapshot(assigned, &view.snapshot, &origins, page.caller())
    };
    let mut rows = Vec::new();
    for standing in page.one_page(found.iter().copied()) {
        let winner = standing.winner.as_ref();
        let beaten = winner
            .iter()
            .flat_map(|one| origins.beaten_by(one, &harness, surface));
        let losers = standing.losers.iter();
        rows.push(Row {
            standing,
            winner: winner.map(listed),
            losers: losers
                .map(|(one, loss)| (listed(one), loss.to_string()))
                .collect(),
            beaten: beaten
                .map(|(origin, loss)| (origin, loss.to_string()))
                .collect(),
        });
    }
    page.render(Agents {
        page: &page,
        pager: page.pager(found.len() as u64),
        chart: Chart::of(Costs::of(&all)),
        project,
        harness,
        rows,
        form,
        revoked,
    })
}

pub(super) async fn assign(page: &mut Page) -> Result<Done> {
    let project = find(page).await?.name;
    assign::act(page, Owner::Org, Some(&project)).await
}

pub(super) async fn guardrails(page: Page) -> Result<Response> {
    let project = find(&page).await?.name;
    let view = ProjectView::fetch(
        page.library(),
        &page.app.harnesses,
        Owner::Org,
        Some(&project),
    );
    let all = view.await?.guardrails()?;
    page.render(Guardrails {
        page: &page,
        project,
        pager: page.pager(all.len() as u64),
        guardrails: page.one_page(all),
        overview: &*page.overview().await?,
    })
}

pub(super) async fn status(page: Page) -> Result<Response> {
    let (project, overview) = (find(&page).await?.name, page.overview().await?);
    let status = overview
        .project(&project)
        .ok_or_else(|| unknown(&project))?;
    page.render(Status {
        page: &page,
        project,
        status,
        entries: page.one_page(&status.entries),
        pager: page.pager(status.entries.len() as u64),
    })
}

impl Guardrails<'_> {
    /// Says whether the project has this version yet, with the class that colours that.
    fn arrival(&self, guardrail: &Guardrail) -> (&'static str, &'static str) {
        let holders = self
            .overview
            .holders_with(guardrail.assigned.key(), &self.project);
        match holders.map(|holders| (holders.state, holders.held)) {
            None | Some((FleetState::NeverSeen, _)) => ("never seen", "unknown"),
            Some((FleetState::Behind | FleetState::Overdue, _)) => {
                ("waiting for an upgrade", "warn")
            }
            Some((_, Some(_))) => ("in the last lock seen", "good"),
            Some((_, None)) => ("not in the last lock seen", "unknown"),
        }
    }

    /// Whether the project's last lock shows that nothing is written for this harness.
    fn is_unused(&self, harness: &Harness) -> bool {
        let used = self.overview.harnesses_of(&self.project);
        used.is_some_and(|used| !used.contains(harness.id()))
    }

    /// Each reason that a guardrail does not wholly hold, with the harnesses that it is about.
    fn reasons<'g>(&self, guardrail: &'g Guardrail) -> Vec<(String, &'g str)> {
        let mut reasons: Vec<(String, &str)> = Vec::new();
        for (harness, hold) in self.page.app.harnesses.iter().zip(&guardrail.holds) {
            let (Hold::InPart(reason) | Hold::Not(reason)) = hold else {
                continue;
            };
            if self.is_unused(harness) {
                continue;
            }
            match reasons.iter_mut().find(|(_, other)| other == reason) {
                Some((titles, _)) => *titles += &format!(", {}", harness.title()),
                None => reasons.push((harness.title().to_owned(), reason)),
            }
        }
        reasons
    }

    fn claims(&self, harness: &Harness) -> Vec<&'static Claim> {
        let claims = harness.declaration().claims.iter();
        claims
            .filter(|claim| ["hooks", "permissions"].contains(&claim.capability))
            .collect()
    }
}

impl Chart {
    fn of(costs: Costs) -> Self {
        let skills = &costs.skills;
        let highest = skills.first().map_or(1, |(_, tokens)| *tokens).max(1);
        let bar = |(name, tokens): &(Name, u64)| {
            (name.to_string(), *tokens, (tokens * 100 / highest).max(1))
        };
        Self {
            bars: skills.iter().take(CHART_BARS).map(bar).collect(),
            others: skills.len().saturating_sub(CHART_BARS),
            total: skills.iter().map(|(_, tokens)| tokens).sum(),
            budget: costs.budget,
            rules: costs.rules,
        }
    }
}
