//! The lists of projects and groups, with how they stand.

use askama::Template;
use axum::response::Response;
use flicker_domain::library::{Change, FleetState, Holders, Overview, ProjectStatus, SetProject};
use flicker_domain::model::{EntryKey, Name, Owner};
use flicker_domain::{Error, Result, text};

use super::links::{link, project_path};
use super::page::{Done, Page, Pager};
use super::project;
use super::search::holds;

/// Each state, and whether it is shown even when no project is in it.
const STATES: [(FleetState, bool); 6] = [
    (FleetState::UpToDate, true),
    (FleetState::Exempt, false),
    (FleetState::Behind, true),
    (FleetState::Overdue, true),
    (FleetState::NotReached, false),
    (FleetState::NeverSeen, true),
];

#[derive(Template)]
#[template(path = "projects.html")]
struct Projects<'a> {
    page: &'a Page,
    projects: Vec<&'a ProjectStatus>,
    groups: Vec<&'a Name>,
    has_any: bool,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "groups.html")]
struct Groups<'a> {
    page: &'a Page,
    groups: Vec<(&'a Name, StateChart)>,
    pager: Pager,
}

/// How many projects are in each state, as the parts of one bar.
pub(super) struct StateChart {
    pub(super) parts: Vec<StatePart>,
    pub(super) total: usize,
}

pub(super) struct StatePart {
    pub(super) state: FleetState,
    pub(super) count: usize,
    /// Where it starts and how wide it is, in percent.
    pub(super) start: f64,
    pub(super) width: f64,
    pub(super) link: String,
}

impl StateChart {
    pub(super) fn of(overview: &Overview, group: Option<&Name>) -> Self {
        let total = STATES
            .iter()
            .map(|(state, _)| overview.count(group, *state))
            .sum();
        // A few projects among thousands must still show, so each part has a least width.
        let weight = |count: usize| {
            if count == 0 {
                0.0
            } else {
                (count as f64).max(total as f64 / 100.0)
            }
        };
        let whole: f64 = STATES
            .iter()
            .map(|(state, _)| weight(overview.count(group, *state)))
            .sum();
        let (mut parts, mut start) = (Vec::new(), 0.0);
        for (state, is_always_shown) in STATES {
            let count = overview.count(group, state);
            let width = 100.0 * weight(count) / whole.max(1.0);
            let query = [
                ("group", group.map_or("", Name::as_str)),
                ("state", &state.to_string()),
            ];
            if count > 0 || is_always_shown {
                let link = link("/projects", &query);
                parts.push(StatePart {
                    state,
                    count,
                    start,
                    width,
                    link,
                });
            }
            start += width;
        }
        Self { parts, total }
    }

    /// The answer to "are we all right?".
    pub(super) fn verdict(&self) -> String {
        let count = |state| {
            let part = self.parts.iter().find(|part| part.state == state);
            part.map_or(0, |part| part.count)
        };
        let worst = [
            FleetState::Overdue,
            FleetState::NotReached,
            FleetState::Behind,
            FleetState::NeverSeen,
        ];
        match worst.into_iter().find(|state| count(*state) > 0) {
            Some(state) => {
                let verb = match (state, count(state)) {
                    (FleetState::NeverSeen | FleetState::NotReached, 1) => "was",
                    (FleetState::NeverSeen | FleetState::NotReached, _) => "were",
                    (_, 1) => "is",
                    _ => "are",
                };
                format!(
                    "{} of {} {verb} {state}",
                    count(state),
                    text::count(self.total, "project")
                )
            }
            None => "Every project has what it should".to_owned(),
        }
    }
}

/// The class that colours a state.
pub(super) fn tint(state: &FleetState) -> &'static str {
    match state {
        FleetState::UpToDate => "good",
        FleetState::Exempt => "exempt",
        FleetState::Behind => "warn",
        FleetState::Overdue => "bad",
        FleetState::NotReached => "unreached",
        _ => "unknown",
    }
}

/// How some projects stand with an entry, as a phrase that also names them in a link.
pub(super) fn holding(holders: &Holders) -> String {
    let version = |number: Option<u32>| number.map_or("none".into(), |number| format!("v{number}"));
    let (held, wanted) = (version(holders.held), version(holders.wanted));
    let revoked = if holders.is_revoked {
        ", which is revoked"
    } else {
        ""
    };
    match holders.state {
        FleetState::NeverSeen => format!("never seen: should have {wanted}"),
        state if holders.held == holders.wanted => format!("{state}: has {held}{revoked}"),
        state => format!("{state}: has {held}{revoked}, and should have {wanted}"),
    }
}

pub(super) async fn projects(page: Page) -> Result<Response> {
    let (overview, outline) = (page.overview().await?, page.outline().await?);
    let mut found: Vec<&ProjectStatus> = match page.optional::<EntryKey>("entry")? {
        Some(key) => {
            let all = overview
                .spread(&key)
                .into_iter()
                .flat_map(|spread| &spread.holders);
            let asked = all.filter(|holders| page.is("has", holding(holders)));
            asked
                .flat_map(|holders| overview.projects_of(holders))
                .collect()
        }
        None => overview.projects().iter().collect(),
    };
    let (group, state) = (page.optional::<Name>("group")?, page.optional("state")?);
    let search = page.field("q").trim().to_lowercase();
    found.retain(|status| {
        state.is_none_or(|state| status.state == state)
            && group
                .as_ref()
                .is_none_or(|group| status.project.groups.contains(group))
            && holds(&status.project.name, &search)
    });
    found.sort_by_key(|status| status.project.name.as_str().len() != search.len());
    page.render(Projects {
        page: &page,
        pager: page.pager(found.len() as u64),
        projects: page.one_page(found),
        groups: outline.groups.keys().collect(),
        has_any: !outline.projects.is_empty(),
    })
}

pub(super) async fn create_project(page: &mut Page) -> Result<Done> {
    let name: Name = page.field("name").trim().parse()?;
    let change = Change::AddProject(name.clone());
    let applied = page.library().apply(Owner::Org, vec![change]).await?;
    Ok(Done::go_to(project_path(name, "agents"), applied))
}

pub(super) async fn groups(page: Page) -> Result<Response> {
    let (overview, outline) = (page.overview().await?, page.outline().await?);
    let names = page.one_page(outline.groups.keys()).into_iter();
    page.render(Groups {
        page: &page,
        groups: names
            .map(|name| (name, StateChart::of(&overview, Some(name))))
            .collect(),
        pager: page.pager(outline.groups.len() as u64),
    })
}

pub(super) async fn add_to_group(page: &mut Page) -> Result<Done> {
    let (group, outline): (Name, _) = (page.field("group").trim().parse()?, page.outline().await?);
    let mut changes = Vec::new();
    for name in names_in(page.field("projects"))? {
        // Setting a project would create it, and here an unknown name is more likely a slip.
        let known = outline
            .project(&name)
            .ok_or_else(|| project::unknown(&name))?;
        let mut set = SetProject::new(known.name.clone());
        set.add_groups = vec![group.clone()];
        changes.push(Change::SetProject(set));
    }
    if changes.is_empty() {
        return Err(Error::invalid("no project is named"));
    }
    page.apply(Owner::Org, changes).await
}

/// The names in a field, with commas or spaces between them.
pub(super) fn names_in(typed: &str) -> Result<Vec<Name>> {
    let words = typed.split(|c: char| c == ',' || c.is_whitespace());
    words
        .filter(|word| !word.is_empty())
        .map(str::parse)
        .collect()
}
