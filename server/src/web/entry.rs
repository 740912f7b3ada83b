//! An entry's page: its text, its versions, who has it, and its notes.

use std::sync::Arc;

use askama::Template;
use axum::response::Response;
use flicker_domain::content::permission::Permission;
use flicker_domain::content::rule;
use flicker_domain::library::{
    Amend, Change, EntryMandates, Expectation, History, Holders, ListedPlacement, NewNote, Note,
    Overview,
};
use flicker_domain::model::{
    Content, EntryId, EntryKey, EntryKind, FileRef, Owner, Selector, Version,
};
use flicker_domain::{Error, Result, text};

use super::diff::{DiffLine, diff_lines};
use super::links::link;
use super::markdown::{self, Rendered};
use super::page::{Done, Page, Pager};
use super::{editor, mandates};

/// A larger file can only be downloaded.
const SHOWN_BYTES: u64 = 1 << 20;
const SHOWN_ASSIGNMENTS: usize = 20;
const SHOWN_PROJECTS: usize = 5;

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage<'a> {
    page: &'a Page,
    history: &'a History,
    version: &'a Version,
    pager: Pager,
    file: &'a str,
    /// `None` if it is large, or is not text.
    body: Option<String>,
    rendered: Option<Rendered>,
    permission: Option<Permission>,
    paths: Vec<String>,
    /// The version that `diff` starts from.
    compared: u32,
    diff: Vec<DiffLine>,
    notes: Vec<Note>,
    mandates: Option<EntryMandates>,
    assignments: flicker_domain::library::Page<ListedPlacement>,
    /// `None` for a person's own entry.
    overview: Option<Arc<Overview>>,
    /// Why the visitor may not change the entry, if they may not.
    reserved: Option<Error>,
}

/// The entry that the page's path names.
pub(super) fn id_of(page: &Page) -> Result<EntryId> {
    Ok(EntryId {
        owner: page.path_param("owner")?,
        key: EntryKey::new(page.path_param("kind")?, page.path_param("name")?),
    })
}

pub(super) async fn history_of(page: &Page, id: &EntryId) -> Result<Option<History>> {
    let selectors = [Selector::from(&id.key)];
    let histories = page
        .library()
        .histories(Owner::Personal, &selectors)
        .await?;
    Ok(histories
        .into_iter()
        .find(|history| history.entry.id == *id))
}

pub(super) async fn find(page: &Page) -> Result<History> {
    let id = id_of(page)?;
    let history = history_of(page, &id).await?;
    history.ok_or_else(|| Error::not_found(format!("the library has no {}", id.key)))
}

pub(super) fn file_in<'a>(content: &'a Content, path: &str) -> Result<&'a FileRef> {
    let found = content.files.iter().find(|file| file.path.as_str() == path);
    found.ok_or_else(|| Error::not_found("that version has no such file"))
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (library, history) = (page.library(), find(&page).await?);
    let (id, kind) = (&history.entry.id, history.entry.id.key.entry_kind());
    let version = history.version(page.optional("version")?.unwrap_or(history.entry.latest))?;
    let content = &version.content;
    let file = match page.field("file") {
        "" => kind.main_file(),
        named => file_in(content, named)?.path.as_str(),
    };
    let mut body = None;
    if content
        .files
        .iter()
        .any(|own| own.path.as_str() == file && own.size <= SHOWN_BYTES)
    {
        body = library.file_text(id.owner, content, file).await.ok();
    }
    let markdown = body
        .as_deref()
        .filter(|_| file.to_lowercase().ends_with(".md"));
    let permission = body.as_deref().filter(|_| kind == EntryKind::PERMISSION);
    let mut paths = Vec::new();
    if kind == EntryKind::RULE && content.files.len() > 1 {
        let files = library.files(id.owner, content).await;
        paths = files
            .and_then(|files| rule::paths_of(&files))
            .unwrap_or_default();
    }
    let compared = page.optional("compare")?.unwrap_or(version.number - 1);
    let mut diff = Vec::new();
    if compared > 0 {
        let earlier = &history.version(compared)?.content;
        diff = diff_lines(&library.diff(id.owner, earlier, content).await?);
    }
    let (mut mandates, mut overview) = (None, None);
    if id.owner == Owner::Org {
        mandates = library
            .mandates(Owner::Org, &[])
            .await?
            .of(&id.key)
            .cloned();
        overview = Some(page.overview().await?);
    }
    let outline = page.outline().await?;
    page.render(EntryPage {
        page: &page,
        history: &history,
        version,
        pager: page.pager(history.versions.len() as u64),
        file,
        rendered: markdown.map(markdown::render),
        permission: permission.and_then(|body| Permission::parse(body).ok()),
        body,
        paths,
        compared,
        diff,
        notes: library
            .notes(id.owner, Some(&Selector::from(&id.key)))
            .await?,
        mandates,
        assignments: page
            .service()
            .placements_of(&history, &outline, SHOWN_ASSIGNMENTS)
            .await?,
        overview,
        reserved: page.service().refusal_to_change(&history).await?,
    })
}

pub(super) async fn act(page: &mut Page) -> Result<Done> {
    let id = find(page).await?.entry.id;
    let entry = Selector::from(&id.key);
    let seen = page
        .optional("seen")?
        .map(|seen| Expectation::Latest(id.key.clone(), seen));
    let change = match (page.field("do"), page.optional("from")?) {
        ("publish", Some(from)) => {
            let note = page.field("note").trim();
            let applied = page.service().roll_back(&id, from, note, seen.as_slice());
            return Ok(Done::notice(applied.await?));
        }
        ("publish", None) => Change::Amend(Amend::new(entry)),
        ("deprecate", _) => Change::Deprecate(entry),
        ("delete", _) => Change::Delete(entry),
        ("note", _) => Change::AddNote(NewNote {
            entry,
            kind: page.required("kind")?,
            body: text::with_lf(page.field("body")).into_owned(),
        }),
        _ => Change::Mandate(mandates::change_of(page, entry)?),
    };
    let applied = page
        .service()
        .apply_if(id.owner, seen.as_slice(), vec![change])
        .await?;
    Ok(match (page.field("do"), id.owner) {
        ("delete", Owner::Org) => Done::go_to("/library", applied),
        ("delete", Owner::Personal) => Done::go_to("/settings/my-agents", applied),
        _ => Done::notice(applied),
    })
}

impl EntryPage<'_> {
    fn editor_link(&self) -> String {
        editor::link_to(self.history)
    }

    /// The address of a file of this version, on this page or at `/download` below it.
    fn file_link(&self, suffix: &str, file: &str) -> String {
        let version = self.version.number.to_string();
        let path = format!("{}{suffix}", self.page.path);
        link(&path, &[("version", &version), ("file", file)])
    }

    fn is_revoked(&self, version: &Version) -> bool {
        let mandates = self.mandates.as_ref();
        mandates.is_some_and(|mandates| mandates.revocation(version.content.digest()).is_some())
    }

    fn holders(&self) -> &[Holders] {
        let key = &self.history.entry.id.key;
        let spread = self.overview.as_ref().and_then(|all| all.spread(key));
        spread.map_or(&[], |spread| &spread.holders)
    }

    fn first_projects(&self, holders: &Holders) -> Vec<String> {
        let all = self
            .overview
            .iter()
            .flat_map(|all| all.projects_of(holders));
        let first = all.take(SHOWN_PROJECTS);
        first
            .map(|status| status.project.name.to_string())
            .collect()
    }

    fn projects_link(&self, holders: &Holders) -> String {
        let key = self.history.entry.id.key.to_string();
        link(
            "/projects",
            &[("entry", &key), ("has", &super::fleet::holding(holders))],
        )
    }

    fn reach(&self) -> String {
        editor::reach_of(self.history, self.overview.as_deref())
    }

    /// The versions that assignments hold projects at, other than the latest.
    fn pinned(&self) -> String {
        let direct = self.history.assignments.iter().map(|one| one.terms.pin);
        let listed = self
            .assignments
            .items
            .iter()
            .map(|one| one.placement.terms.pin);
        let pins: std::collections::BTreeSet<u32> = direct.chain(listed).flatten().collect();
        let older = pins
            .into_iter()
            .filter(|pin| *pin != self.history.entry.latest);
        text::some_of(older.map(|pin| format!("v{pin}")))
    }
}
