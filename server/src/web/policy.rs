//! The pages that list and change the org's assignments and a person's own.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{
    Assign, AssignmentQuery, Change, EntryQuery, Listed, Paging, Subject, Unassign,
};
use flicker_domain::model::{Assignment, Name, Owner, Reach, Target, Terms};

use super::page::{Done, Page, Pager, link, part};

#[derive(Template)]
#[template(path = "policy.html")]
struct Policy<'a> {
    page: &'a Page,
    owner: Owner,
    /// Each assignment, with the org's assignment that overrules it, if there is one.
    assignments: Vec<(Assignment, Option<Assignment>)>,
    pager: Pager,
    /// The person's own entries.
    entries: Vec<Listed>,
    choices: Choices,
}

/// What the form for an assignment offers.
pub(super) struct Choices {
    pub(super) entries: Vec<String>,
    pub(super) projects: Vec<Name>,
}

impl Choices {
    pub(super) async fn load(page: &Page, view: Owner) -> Result<Self> {
        let listed = page
            .library()
            .entries(view, &EntryQuery::default(), Paging::first(Paging::MAX))
            .await?;
        let mut entries: Vec<_> = listed
            .items
            .iter()
            .map(|item| item.entry.id.key.to_string())
            .collect();
        entries.dedup();
        Ok(Self {
            entries,
            projects: page.library().projects(view).await?,
        })
    }
}

pub(super) async fn show_org(page: Page) -> Result<Response> {
    show(page, Owner::Org).await
}

pub(super) async fn show_own(page: Page) -> Result<Response> {
    show(page, Owner::Personal).await
}

pub(super) async fn change_org(page: &mut Page) -> Result<Done> {
    change(page, Owner::Org, page.optional("project")?.into()).await
}

pub(super) async fn change_own(page: &mut Page) -> Result<Done> {
    change(page, Owner::Personal, page.optional("project")?.into()).await
}

async fn show(page: Page, owner: Owner) -> Result<Response> {
    let library = page.library();
    let mut query = AssignmentQuery::default();
    query.owner = Some(owner);
    let found = library.assignments(owner, &query, page.paging()).await?;
    let (mut candidates, mut entries) = (Vec::new(), Vec::new());
    if owner == Owner::Personal {
        entries = library
            .all_entries(owner, &EntryQuery::owned_by(owner))
            .await?;
    }
    if owner == Owner::Personal && !found.items.is_empty() {
        candidates = library
            .all_assignments(
                Owner::Org,
                &AssignmentQuery::named(
                    found
                        .items
                        .iter()
                        .map(|assignment| assignment.entry.key.name.clone())
                        .collect(),
                ),
            )
            .await?;
    }
    let assignments = found
        .items
        .iter()
        .map(|assignment| {
            (
                assignment.clone(),
                assignment.overruled_by(&candidates).cloned(),
            )
        })
        .collect();
    page.render(Policy {
        page: &page,
        owner,
        assignments,
        pager: page.pager(found.total),
        entries,
        choices: Choices::load(&page, owner).await?,
    })
}

pub(super) async fn change(page: &Page, owner: Owner, reach: Reach) -> Result<Done> {
    let subject = Subject::Entry(page.field("entry").trim().parse()?);
    let target = Target {
        harness: page.optional("harness")?,
        surface: page.optional("surface")?,
    };
    let change = if page.is("do", "unassign") {
        let mut unassign = Unassign::new(subject, reach);
        unassign.target = target;
        unassign.exact = true;
        Change::Unassign(unassign)
    } else {
        let mut assign = Assign::new(subject, reach);
        assign.target = target;
        assign.terms = Some(Terms {
            pin: page.optional("pin")?,
            enforced: page.is("enforced", "on"),
            off: page.is("off", "on"),
        });
        Change::Assign(assign)
    };
    page.apply(owner, vec![change]).await
}

/// The fields that name an assignment and its terms.
pub(super) fn fields(assignment: &Assignment) -> Vec<(&'static str, String)> {
    let switch = |on: bool| on.then(|| "on".to_owned());
    let fields = [
        ("entry", Some(assignment.entry.key.to_string())),
        ("project", assignment.reach.project().map(Name::to_string)),
        (
            "harness",
            assignment.target.harness.as_ref().map(Name::to_string),
        ),
        (
            "surface",
            assignment.target.surface.map(|surface| surface.to_string()),
        ),
        ("pin", assignment.terms.pin.map(|pin| pin.to_string())),
        ("enforced", switch(assignment.terms.enforced)),
        ("off", switch(assignment.terms.off)),
    ];
    fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}

/// The page whose form changes an assignment, with that form filled in.
pub(super) fn editor_link(assignment: &Assignment) -> String {
    let path = match (assignment.owner, assignment.reach.project()) {
        (Owner::Personal, _) => "/settings/my-agents".to_owned(),
        (Owner::Org, None) => "/settings/agents".to_owned(),
        (Owner::Org, Some(project)) => format!("/projects/{}/agents", part(project)),
    };
    link(
        &path,
        &fields(assignment)
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .collect::<Vec<_>>(),
    ) + "#assign"
}

/// Whether to offer a form that changes the assignment. The use case checks the permission again.
pub(super) fn may_change(page: &Page, assignment: &Assignment) -> bool {
    assignment.reserved_as(&[]).is_none() || page.caller().is_manager()
}
