//! Creating and editing an entry.

use askama::Template;
use axum::response::Response;
use flicker_domain::content::{rule, skill};
use flicker_domain::library::{Change, Publish};
use flicker_domain::model::{
    Content, DescribedBy, EntryId, EntryKey, EntryKind, File, Name, Owner,
};
use flicker_domain::{Error, ErrorKind, Result, text};

use super::entry::{self, DiffLine};
use super::page::{Done, Page, entry_path};

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor<'a> {
    page: &'a Page,
    owner: Owner,
    kind: EntryKind,
    /// `None` for a new entry.
    id: Option<EntryId>,
    base: u32,
    /// What someone else published while this edit was under way.
    theirs: Vec<DiffLine>,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let (owner, kind) = (page.path_param("owner")?, page.path_param("kind")?);
    let history = if page.path_param::<Name>("name").is_ok() {
        Some(entry::find(&page).await?)
    } else {
        None
    };
    let mut theirs = Vec::new();
    if let Some(history) = &history {
        let latest = &history.latest().content;
        match page.optional::<u32>("base")? {
            Some(base) if page.refusal.is_some() => {
                theirs = entry::diff_lines(
                    &page
                        .library()
                        .diff(owner, &history.version(base)?.content, latest)
                        .await?,
                )
            }
            _ => {
                let body = page
                    .library()
                    .file_text(owner, latest, EntryKind::main_file(kind))
                    .await?;
                let pack = history
                    .entry
                    .pack
                    .as_ref()
                    .map(Name::to_string)
                    .unwrap_or_default();
                let project_only = if history.entry.project_only { "on" } else { "" }.to_owned();
                let fields = [
                    ("body".into(), body),
                    ("paths".into(), paths_of(&page, owner, kind, latest).await?),
                    ("pack".into(), pack),
                    ("project_only".into(), project_only),
                ];
                page.typed.extend(fields);
            }
        }
    }
    let (id, base) = history
        .map(|history| (history.entry.id, history.entry.latest))
        .unzip();
    page.render(Editor {
        page: &page,
        owner,
        kind,
        id,
        base: base.unwrap_or(0),
        theirs,
    })
}

pub(super) async fn save(page: &mut Page) -> Result<Done> {
    let owner = page.path_param("owner")?;
    let kind = page.path_param("kind")?;
    let edited = page.path_param::<Name>("name").ok();
    let old = if edited.is_some() {
        entry::find(page).await?.latest().content.clone()
    } else {
        Content::default()
    };
    let mut publish = if EntryKind::is_folder(kind) && !page.uploads.is_empty() {
        publish_from_upload(page, kind, &old, edited.clone())?
    } else {
        publish_from_text(page, owner, kind, &old, edited.clone()).await?
    };
    let paths = page.field("paths").trim();
    if page.typed.contains_key("paths") && paths != paths_of(page, owner, kind, &old).await? {
        let paths = Vec::from_iter((!paths.is_empty()).then(|| paths.to_owned()));
        publish.files = rule::with_paths(publish.files, &paths)?;
    }
    publish.note = page.field("note").trim().to_owned();
    publish.pack = page.optional("pack")?;
    publish.no_pack = publish.pack.is_none();
    publish.base = Some(page.optional("base")?.unwrap_or(0));
    publish.draft = page.is("draft", "on");
    publish.project_only = Some(page.is("project_only", "on"));
    publish.allow_literal = page.is("literal", "on");
    let id = EntryId {
        owner,
        key: publish.key.clone(),
    };
    let applied = page
        .library()
        .apply(owner, vec![Change::Publish(publish)])
        .await
        .map_err(|error| match (error.kind, edited) {
            (ErrorKind::Conflict, None) => {
                Error::conflict(format!("there already is a {}", id.key))
                    .hint("choose another name, or edit that one")
            }
            (ErrorKind::Conflict, Some(_)) => Error::conflict(
                "someone else published this entry while you were editing it, so yours is not \
                 published yet",
            )
            .hint("their changes are shown below; work them into your text, then publish again"),
            _ => error,
        })?;
    Ok(Done::Redirect(
        Page::summarize(&applied),
        Some(entry_path(&id)),
    ))
}

/// A rule's globs, as its form shows them.
async fn paths_of(page: &Page, owner: Owner, kind: EntryKind, content: &Content) -> Result<String> {
    if kind != EntryKind::RULE || content.files.len() < 2 {
        return Ok(String::new());
    }
    let files = page.library().files(owner, content).await?;
    Ok(rule::paths_of(&files)?.join(", "))
}

async fn publish_from_text(
    page: &Page,
    owner: Owner,
    kind: EntryKind,
    old: &Content,
    edited: Option<Name>,
) -> Result<Publish> {
    // A browser sends every line end as CRLF, whatever the file had.
    let had_crlf = old.files.iter().any(|file| {
        file.path.as_str() == kind.main_file() && file.print.exact != file.print.folded
    });
    let body = text::with_line_end(page.field("body"), if had_crlf { "\r\n" } else { "\n" });
    if body.trim().is_empty() {
        return Err(Error::invalid("the text is empty"));
    }
    let name = match edited {
        Some(name) => name,
        None if kind.is_named_by_content() => {
            kind.name_for(&[File::main_of(kind, body.clone())], page.field("name"))?
        }
        None => page.field("name").trim().parse()?,
    };
    page.library()
        .rewrite(owner, EntryKey::new(kind, name), body, DescribedBy::Human)
        .await
}

fn publish_from_upload(
    page: &Page,
    kind: EntryKind,
    old: &Content,
    edited: Option<Name>,
) -> Result<Publish> {
    let (folder, files) = skill::from_upload(&page.uploads, old)?;
    let name = match edited {
        Some(name) => name,
        None => kind.name_for(&files, folder.as_deref().unwrap_or(page.field("name")))?,
    };
    Ok(Publish::new(EntryKey::new(kind, name), files))
}
