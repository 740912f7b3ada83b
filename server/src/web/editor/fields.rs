//! An editor's fields. Each carries a digest of what it first showed, so that a save changes only
//! what the person changed.

use std::collections::{BTreeMap, BTreeSet};

use flicker_domain::content::permission::{Action, Permission};
use flicker_domain::content::rule;
use flicker_domain::library::History;
use flicker_domain::model::{Digest, EntryKind, FileRef, Name};
use flicker_domain::{Result, text};

use super::Edited;
use crate::web::links::part;
use crate::web::page::Page;

const LISTED_FILES: usize = 200;
/// Only so many of the other files get a text area, each up to this size.
const EDITED_FILES: usize = 20;
const EDITED_BYTES: u64 = 64 << 10;

/// One of an entry's files, other than its main one. Its fields are `file.ID`, `exec.ID` and
/// `remove.ID`.
pub(super) struct FileRow {
    pub(super) path: String,
    pub(super) id: String,
    pub(super) has_text: bool,
}

impl FileRow {
    pub(super) fn field(&self, what: &str) -> String {
        format!("{what}.{}", self.id)
    }
}

pub(super) fn is_changed(page: &Page, name: &str) -> bool {
    match page.typed.get(&format!("was.{name}")) {
        Some(was) => *was != digest_of(page.field(name)),
        None => page.typed.contains_key(name),
    }
}

/// The paths and texts of the files whose text areas were changed.
pub(super) fn changed_texts(page: &Page) -> impl Iterator<Item = (String, &str)> {
    page.typed.iter().filter_map(|(name, text)| {
        let id = name
            .strip_prefix("file.")
            .filter(|_| is_changed(page, name))?;
        let (path, _) = url::form_urlencoded::parse(id.as_bytes()).next()?;
        Some((path.into_owned(), text.as_str()))
    })
}

/// Gives each field that the person has not changed its present value, and returns the files to
/// list. A form that was sent is from then on an edit of the latest version.
pub(super) async fn refresh(page: &mut Page, edited: &Edited) -> Result<Vec<FileRow>> {
    let mut paths = BTreeSet::new();
    let (mut seen, mut base) = (String::new(), 0);
    if let Some(history) = &edited.history {
        for (name, value) in present_values(page, history).await? {
            if !is_changed(page, &name) {
                page.typed.insert(format!("was.{name}"), digest_of(&value));
                page.typed.insert(name, value);
            }
        }
        paths.extend(other_files(history).map(|file| file.path.to_string()));
        (seen, base) = (history.latest().identity(), history.entry.latest);
    } else {
        page.typed.retain(|name, _| !name.starts_with("was."));
    }
    page.typed.insert("base".into(), base.to_string());
    if page.is_form || page.field("seen").is_empty() {
        page.typed.insert("seen".into(), seen);
    }
    paths.extend(changed_texts(page).map(|(path, _)| path));
    let row = |path: String| {
        let id = part(&path);
        let has_text = page.typed.contains_key(&format!("file.{id}"));
        FileRow { path, id, has_text }
    };
    Ok(paths.into_iter().map(row).collect())
}

fn other_files(history: &History) -> impl Iterator<Item = &FileRef> {
    let kind = history.entry.id.key.entry_kind();
    let files = history.latest().content.files.iter();
    let others =
        files.filter(move |file| kind.is_folder() && file.path.as_str() != kind.main_file());
    others.take(LISTED_FILES)
}

async fn present_values(page: &Page, history: &History) -> Result<BTreeMap<String, String>> {
    let (entry, content) = (&history.entry, &history.latest().content);
    let (owner, kind) = (entry.id.owner, entry.id.key.entry_kind());
    let ticked = |is_on: bool| if is_on { "on" } else { "" }.to_owned();
    let mut values = BTreeMap::new();
    let mut set = |name: &str, value: String| drop(values.insert(name.to_owned(), value));
    set(
        "pack",
        entry.pack.as_ref().map(Name::to_string).unwrap_or_default(),
    );
    set("project_only", ticked(entry.project_only));

    let body = page
        .library()
        .file_text(owner, content, kind.main_file())
        .await?;
    if kind == EntryKind::PERMISSION {
        let permission = Permission::parse(&body)?;
        for action in [Action::Deny, Action::Ask] {
            let rules = permission.rules.iter().filter(|rule| rule.action == action);
            set(&action.to_string(), text::join(rules, "\n"));
        }
        set("reason", permission.reason.unwrap_or_default());
        set("description", permission.description.unwrap_or_default());
        set("managed", ticked(permission.is_managed_only));
    } else {
        set("body", body);
    }
    if kind == EntryKind::RULE {
        let files = page.library().files(owner, content).await?;
        set("paths", rule::paths_of(&files)?.join(", "));
    }

    let small = other_files(history).filter(|file| file.size <= EDITED_BYTES);
    let small: Vec<_> = small.take(EDITED_FILES).collect();
    let digests: Vec<_> = small.iter().map(|file| file.print.exact).collect();
    let blobs = page.library().contents(owner, &digests).await?;
    for file in small {
        let text = std::str::from_utf8(blobs.get(&file.print.exact)?).ok();
        // A browser would alter these characters, and so the file would seem to have been edited.
        if let Some(text) = text.filter(|text| !text::with_lf(text).contains(['\0', '\r'])) {
            set(&format!("file.{}", part(&file.path)), text.to_owned());
        }
    }
    for file in other_files(history) {
        set(
            &format!("exec.{}", part(&file.path)),
            ticked(file.executable),
        );
    }
    Ok(values)
}

/// A browser sends every line end as CRLF, whatever it was given.
fn digest_of(value: &str) -> String {
    format!("{:.16}", Digest::of(text::with_lf(value).as_bytes()))
}
