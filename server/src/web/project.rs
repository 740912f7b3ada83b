//! Projects, and what each one's agents really get.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::Change;
use flicker_domain::model::{Assignment, Name, Owner, Reach};
use flicker_domain::view::{Costs, ProjectView, Standing};

use super::page::{Done, Page, Pager, part};
use super::policy::{self, Choices};

const CHART_BARS: usize = 10;

#[derive(Template)]
#[template(path = "projects.html")]
struct Projects<'a> {
    page: &'a Page,
    projects: Vec<Name>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "project.html")]
struct Agents<'a> {
    page: &'a Page,
    project: Name,
    harness: &'a Name,
    standings: &'a [Standing],
    pager: Pager,
    chart: Chart,
    choices: Choices,
}

struct Chart {
    /// Each name, its tokens, and its share of the costliest one's in percent.
    bars: Vec<(String, u64, u64)>,
    others: usize,
    total: u64,
    budget: u64,
    rules: u64,
}

pub(super) async fn list(page: Page) -> Result<Response> {
    let mut all = page.library().projects(Owner::Org).await?;
    all.retain(|name| {
        name.as_str()
            .to_lowercase()
            .contains(&page.field("q").trim().to_lowercase())
    });
    page.render(Projects {
        page: &page,
        pager: page.pager(all.len() as u64),
        projects: one_page(&page, &all).to_vec(),
    })
}

pub(super) async fn create(page: &mut Page) -> Result<Done> {
    let name: Name = page.field("name").trim().parse()?;
    let applied = page
        .library()
        .apply(Owner::Org, vec![Change::AddProject(name.clone())])
        .await?;
    Ok(Done::Redirect(
        Page::summarize(&applied),
        Some(format!("/projects/{}/agents", part(name))),
    ))
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (project, known): (Name, _) = (page.path_param("project")?, &page.app.harnesses);
    let harness = known
        .find_or_first(Some(page.field("for")).filter(|name| !name.is_empty()))?
        .id();
    let view = ProjectView::fetch(page.library(), known, Owner::Personal, Some(&project)).await?;
    let all = view.standings(
        Some(harness.as_str()),
        page.optional("on")?.unwrap_or_default(),
    )?;
    let standings = one_page(&page, &all);
    let pager = page.pager(all.len() as u64);
    let choices = Choices::load(&page, Owner::Org).await?;
    page.render(Agents {
        page: &page,
        project,
        harness,
        standings,
        pager,
        chart: Chart::of(Costs::of(&all)),
        choices,
    })
}

pub(super) async fn act(page: &mut Page) -> Result<Done> {
    policy::change(
        page,
        Owner::Org,
        Reach::Project(page.path_param("project")?),
    )
    .await
}

fn one_page<'a, T>(page: &Page, all: &'a [T]) -> &'a [T] {
    let rest = all.get(page.paging().offset as usize..).unwrap_or_default();
    &rest[..rest.len().min(page.paging().limit as usize)]
}

impl Agents<'_> {
    /// Whether this page can change the assignment, which must be the org's and for this project.
    fn is_own(&self, assignment: &Assignment) -> bool {
        assignment.owner == Owner::Org && assignment.reach != Reach::Everywhere
    }
}

impl Chart {
    fn of(
        Costs {
            skills,
            rules,
            budget,
            ..
        }: Costs,
    ) -> Self {
        let highest = skills.first().map_or(1, |(_, tokens)| *tokens).max(1);
        let bar = |(name, tokens): &(Name, u64)| {
            (name.to_string(), *tokens, (tokens * 100 / highest).max(1))
        };
        Self {
            bars: skills.iter().take(CHART_BARS).map(bar).collect(),
            others: skills.len().saturating_sub(CHART_BARS),
            total: skills.iter().map(|(_, tokens)| tokens).sum(),
            budget,
            rules,
        }
    }
}
