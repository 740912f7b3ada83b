//! Creating and editing an entry.

use askama::Template;
use axum::response::Response;
use flicker_domain::content::skill;
use flicker_domain::library::{Change, Publish};
use flicker_domain::model::{Content, DescribedBy, EntryId, EntryKey, File, Kind, Name, Owner, RelPath};
use flicker_domain::{Error, ErrorKind, Result, text};

use super::entry::{self, DiffLine};
use super::page::{Done, Page, entry_path};
use crate::advice;

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor<'a> {
    page: &'a Page,
    owner: Owner,
    kind: Kind,
    /// `None` for a new entry.
    id: Option<EntryId>,
    base: u32,
    /// What someone else published while this edit was under way.
    theirs: Vec<DiffLine>,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let (owner, kind) = (page.placed("owner")?, page.placed("kind")?);
    let history = if page.placed::<Name>("name").is_ok() { Some(entry::find(&page).await?) } else { None };
    let mut theirs = Vec::new();
    if let Some(history) = &history {
        let latest = &history.latest().content;
        match page.optional::<u32>("base")?.filter(|_| page.refusal.is_some()) {
            Some(base) => {
                theirs = entry::diff_lines(&page.library().diff(owner, &history.version(base)?.content, latest).await?)
            }
            None => {
                let body = page.library().file_text(owner, latest, Kind::main_file(kind)).await?;
                let pack = history.entry.pack.as_ref().map(Name::to_string).unwrap_or_default();
                let project_only = if history.entry.project_only { "on" } else { "" }.to_owned();
                page.typed.extend([
                    ("body".into(), body),
                    ("pack".into(), pack),
                    ("project_only".into(), project_only),
                ]);
            }
        }
    }
    let (id, base) = history.map(|history| (history.entry.id, history.entry.latest)).unzip();
    page.render(Editor { page: &page, owner, kind, id, base: base.unwrap_or(0), theirs })
}

pub(super) async fn save(page: &mut Page) -> Result<Done> {
    let (owner, kind, edited) = (page.placed("owner")?, page.placed("kind")?, page.placed::<Name>("name").ok());
    let old = if edited.is_some() { entry::find(page).await?.latest().content.clone() } else { Content::default() };
    let mut publish = match kind {
        Kind::Skill if !page.uploads.is_empty() => uploaded(page, &old, edited.clone())?,
        _ => typed(page, owner, kind, &old, edited.clone()).await?,
    };
    (publish.note, publish.pack, publish.base) =
        (page.field("note").trim().to_owned(), page.optional("pack")?, Some(page.optional("base")?.unwrap_or(0)));
    (publish.draft, publish.project_only, publish.allow_literal) =
        (page.is("draft", "on"), Some(page.is("project_only", "on")), page.is("literal", "on"));
    publish.no_pack = publish.pack.is_none();
    let id = EntryId { owner, key: publish.key.clone() };
    let applied =
        advice::apply(page.library(), &page.app.harnesses, owner, Change::Publish(publish)).await.map_err(|error| {
            match (error.kind, edited) {
                (ErrorKind::Conflict, None) => Error::conflict(format!("there already is a {}", id.key))
                    .hint("choose another name, or edit that one"),
                (ErrorKind::Conflict, Some(_)) => Error::conflict(
                    "someone else published this entry while you were editing it, so yours is not published yet",
                )
                .hint("their changes are shown below; work them into your text, then publish again"),
                _ => error,
            }
        })?;
    Ok(Done::Said(Page::retell(&applied), Some(entry_path(&id))))
}

async fn typed(page: &Page, owner: Owner, kind: Kind, old: &Content, edited: Option<Name>) -> Result<Publish> {
    // A browser sends every line end as CRLF, whatever the file had.
    let had_crlf =
        old.files.iter().any(|file| file.path.as_str() == kind.main_file() && file.print.exact != file.print.folded);
    let body = text::with_line_end(page.field("body"), if had_crlf { "\r\n" } else { "\n" });
    if body.trim().is_empty() {
        return Err(Error::invalid("the text is empty"));
    }
    let name = match edited {
        Some(name) => name,
        None if kind == Kind::Skill => skill::name_of(&[File::main(kind, body.clone())], page.field("name"))?,
        None => page.field("name").trim().parse()?,
    };
    page.library().rewrite(owner, EntryKey { kind, name }, body, DescribedBy::Human).await
}

/// A browser names each file of a folder by its path from that folder's own name, and sends no exec bit.
fn uploaded(page: &Page, old: &Content, edited: Option<Name>) -> Result<Publish> {
    let top = page.uploads[0]
        .0
        .split_once('/')
        .map(|(top, _)| format!("{top}/"))
        .filter(|top| page.uploads.iter().all(|(path, _)| path.starts_with(top)));
    let mut files = Vec::new();
    for (path, bytes) in page.uploads.iter().filter(|(path, _)| !path.split('/').any(|part| part == ".git")) {
        let path: RelPath = path[top.as_ref().map_or(0, String::len)..].parse()?;
        if skill::is_env_file(path.file_name()) {
            return Err(Error::invalid(format!("{path} usually holds credentials, which everyone would get"))
                .hint("upload the folder without it"));
        }
        let executable =
            old.files.iter().find(|file| file.path == path).map_or(bytes.starts_with(b"#!"), |file| file.executable);
        files.extend((!skill::is_litter(&path, bytes)).then(|| File { path, bytes: bytes.clone(), executable }));
    }
    let name = edited.map_or_else(|| skill::name_of(&files, top.as_deref().unwrap_or(page.field("name"))), Ok)?;
    Ok(Publish::new(EntryKey { kind: Kind::Skill, name }, files))
}
