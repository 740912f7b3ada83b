//! A project's groups and remote, and renaming or deleting it.

use askama::Template;
use axum::response::Response;
use flicker_domain::library::{Change, Project, SetProject};
use flicker_domain::model::{Name, Owner};
use flicker_domain::{ErrorKind, Result, text};

use super::fleet::names_in;
use super::links::project_path;
use super::page::{Done, Page};
use super::project::find;

#[derive(Template)]
#[template(path = "project_settings.html")]
struct Settings<'a> {
    page: &'a Page,
    project: Name,
    details: Project,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let details = find(&page).await?;
    if !(page.is_form && page.is("do", "set")) {
        let path = details.path.as_ref().map(ToString::to_string);
        for (name, value) in [
            ("groups", text::join(&details.groups, ", ")),
            ("remote", details.remote.clone().unwrap_or_default()),
            ("path", path.unwrap_or_default()),
        ] {
            page.typed.insert(format!("was.{name}"), value.clone());
            page.typed.insert(name.to_owned(), value);
        }
    }
    page.render(Settings {
        page: &page,
        project: details.name.clone(),
        details,
    })
}

pub(super) async fn act(page: &mut Page) -> Result<Done> {
    let name = find(page).await?.name;
    match page.field("do") {
        "rename" => {
            let new: Name = page.field("name").trim().parse()?;
            let path = project_path(&new, "settings");
            let rename = Change::RenameProject { old: name, new };
            Ok(Done::go_to(
                path,
                page.library().apply(Owner::Org, vec![rename]).await?,
            ))
        }
        "delete" => delete(page, name).await,
        _ => {
            page.apply(Owner::Org, vec![Change::SetProject(changes(page, name)?)])
                .await
        }
    }
}

/// Only what the person changed, so that someone else's change meanwhile is kept.
fn changes(page: &Page, name: Name) -> Result<SetProject> {
    let (typed, seen) = (
        names_in(page.field("groups"))?,
        names_in(page.field("was.groups"))?,
    );
    let changed = |name: &str| {
        let typed = page.field(name).trim();
        (typed != page.field(&format!("was.{name}"))).then(|| typed.to_owned())
    };
    let mut set = SetProject::new(name);
    set.add_groups = typed
        .iter()
        .filter(|group| !seen.contains(group))
        .cloned()
        .collect();
    set.remove_groups = seen
        .iter()
        .filter(|group| !typed.contains(group))
        .cloned()
        .collect();
    set.remote = changed("remote");
    set.path = changed("path");
    Ok(set)
}

/// The first try is refused with a list of what would go too. A second goes ahead if that list is
/// still the one that the person was shown.
async fn delete(page: &mut Page, name: Name) -> Result<Done> {
    let change = |force| {
        vec![Change::DeleteProject {
            name: name.clone(),
            force,
        }]
    };
    let applied = match page.library().apply(Owner::Org, change(false)).await {
        Err(error) if error.kind == ErrorKind::Conflict && page.is("shown", &error.message) => {
            page.library().apply(Owner::Org, change(true)).await?
        }
        Err(error) if error.kind == ErrorKind::Conflict => {
            page.typed.insert("shown".into(), error.message.clone());
            return Err(error);
        }
        other => other?,
    };
    Ok(Done::go_to("/projects", applied))
}
