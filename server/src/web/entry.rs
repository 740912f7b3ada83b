//! An entry's page: its text, versions and notes.

use askama::Template;
use axum::response::Response;
use flicker_domain::library::{Amend, Change, History, NewNote, Note};
use flicker_domain::model::{Content, EntryId, EntryKey, Owner, Selector, Version};
use flicker_domain::{Error, Result, text};

use super::page::{Done, Page, Pager};

/// A larger file is named, and not shown.
const SHOWN_BYTES: u64 = 1 << 20;

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage<'a> {
    page: &'a Page,
    history: &'a History,
    version: &'a Version,
    versions: Vec<&'a Version>,
    pager: Pager,
    file: &'a str,
    /// `None` if it is large, or is not text.
    body: Option<String>,
    diff: Vec<DiffLine>,
    notes: Vec<Note>,
    mandates: Vec<String>,
}

pub(super) struct DiffLine {
    pub(super) class: &'static str,
    pub(super) text: String,
}

/// Splits a unified diff into lines, each with the class that colours it.
pub(super) fn diff_lines(diff: &str) -> Vec<DiffLine> {
    let lines: Vec<&str> = diff.lines().collect();
    // A changed line can itself start with `---` or `+++`, so a file's header is known as a whole.
    let starts_header = |at: usize| match lines[at..] {
        [old, new, hunk, ..] => {
            old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@")
        }
        _ => false,
    };
    let class = |at: usize| match lines[at].as_bytes() {
        _ if starts_header(at) || starts_header(at.saturating_sub(1)) => "at",
        [b'@' | b'#', ..] => "at",
        [b'+', ..] => "added",
        [b'-', ..] => "removed",
        _ => "same",
    };
    (0..lines.len())
        .map(|at| DiffLine {
            class: class(at),
            text: lines[at].to_owned(),
        })
        .collect()
}

/// Returns the history of the entry that the page's path names.
pub(super) async fn find(page: &Page) -> Result<History> {
    let id = EntryId {
        owner: page.path_param("owner")?,
        key: EntryKey::new(page.path_param("kind")?, page.path_param("name")?),
    };
    let histories = page
        .library()
        .histories(Owner::Personal, &[Selector::from(&id.key)])
        .await?;
    histories
        .into_iter()
        .find(|history| history.entry.id == id)
        .ok_or_else(|| Error::not_found(format!("the library has no {}", id.key)))
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (library, history) = (page.library(), find(&page).await?);
    let id = &history.entry.id;
    let version = history.version(page.optional("version")?.unwrap_or(history.entry.latest))?;
    let file = Some(page.field("file"))
        .filter(|file| !file.is_empty())
        .unwrap_or(id.key.entry_kind().main_file());
    let is_shown = version
        .content
        .files
        .iter()
        .any(|own| own.path.as_str() == file && own.size <= SHOWN_BYTES);
    let body = if is_shown {
        library
            .file_text(id.owner, &version.content, file)
            .await
            .ok()
    } else {
        None
    };
    let earlier: Option<&Content> = history
        .version(version.number - 1)
        .ok()
        .map(|earlier| &earlier.content);
    let diff = match earlier {
        Some(earlier) => diff_lines(&library.diff(id.owner, earlier, &version.content).await?),
        None => Vec::new(),
    };
    let notes = library
        .notes(id.owner, Some(&Selector::from(&id.key)))
        .await?;
    let mandates = match library.mandates(Owner::Org, &[]).await?.of(&id.key) {
        Some(mandates) if id.owner == Owner::Org => mandates.descriptions(),
        _ => Vec::new(),
    };
    let versions = history
        .versions
        .iter()
        .rev()
        .skip(page.paging().offset as usize)
        .take(page.paging().limit as usize)
        .collect();
    page.render(EntryPage {
        page: &page,
        history: &history,
        version,
        versions,
        pager: page.pager(history.versions.len() as u64),
        file,
        body,
        diff,
        notes,
        mandates,
    })
}

pub(super) async fn act(page: &mut Page) -> Result<Done> {
    let id = find(page).await?.entry.id;
    let entry = Selector::from(&id.key);
    let change = match page.field("do") {
        "publish" => {
            let mut amend = Amend::new(entry);
            amend.from_version = page.optional("from")?;
            Change::Amend(amend)
        }
        "deprecate" => Change::Deprecate(entry),
        "note" => Change::AddNote(NewNote {
            entry,
            kind: page.required("kind")?,
            body: text::with_lf(page.field("body")).into_owned(),
        }),
        "delete" => {
            let applied = page
                .library()
                .apply(id.owner, vec![Change::Delete(entry)])
                .await?;
            return Ok(Done::Redirect(
                Page::summarize(&applied),
                Some(
                    if id.owner == Owner::Org {
                        "/library"
                    } else {
                        "/settings/my-agents"
                    }
                    .into(),
                ),
            ));
        }
        _ => return Err(Error::invalid("the form does not say what to do")),
    };
    page.apply(id.owner, vec![change]).await
}

#[test]
fn a_changed_line_is_never_shown_as_a_header() {
    let lines = diff_lines("--- a\n+++ b\n@@ -1 +1 @@\n--- old\n+++ new\n");
    let classes: Vec<_> = lines.iter().map(|line| line.class).collect();
    assert_eq!(classes, ["at", "at", "at", "removed", "added"]);
}
