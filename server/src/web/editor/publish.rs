//! Turning an editor's form into a publish.

use flicker_domain::content::permission::Permission;
use flicker_domain::content::{rule, skill};
use flicker_domain::library::Publish;
use flicker_domain::model::{Content, DescribedBy, EntryKey, EntryKind, File, Name, State};
use flicker_domain::{Error, Result, text};

use super::Edited;
use super::fields::{changed_texts, is_changed};
use crate::web::links::part;
use crate::web::page::Page;

const PERMISSION_FIELDS: [&str; 5] = ["deny", "ask", "reason", "description", "managed"];

pub(super) async fn of(page: &Page, edited: &Edited) -> Result<Publish> {
    let latest = edited.history.as_ref().map(|history| history.latest());
    let old = latest
        .map(|version| version.content.clone())
        .unwrap_or_default();
    let mut publish = if edited.kind.is_folder() && !page.uploads.is_empty() {
        let (folder, files) = skill::from_upload(&page.uploads, &old)?;
        let name = name_of(page, edited, &files, folder.as_deref().unwrap_or_default())?;
        Publish::new(EntryKey::new(edited.kind, name), files)
    } else {
        from_text(page, edited, &old).await?
    };
    if edited.kind.is_folder() {
        change_files(page, &mut publish.files)?;
    }
    let paths = page.field("paths").trim();
    if is_changed(page, "paths") && (latest.is_some() || !paths.is_empty()) {
        let paths = Vec::from_iter((!paths.is_empty()).then(|| paths.to_owned()));
        publish.files = rule::with_paths(publish.files, &paths)?;
    }
    if is_changed(page, "pack") {
        publish.pack = page.optional("pack")?;
        publish.no_pack = publish.pack.is_none();
    }
    if is_changed(page, "project_only") {
        publish.project_only = Some(page.is("project_only", "on"));
    }
    publish.note = page.field("note").trim().to_owned();
    publish.draft = page.is("draft", "on") || edited.dormant_state() == Some(State::Draft);
    // What was accepted once is not refused for a change to its settings.
    publish.allow_literal = page.is("literal", "on") || (latest.is_some() && !is_edited(page));
    Ok(publish)
}

/// Whether the form changes any of the entry's files.
fn is_edited(page: &Page) -> bool {
    is_changed(page, "body")
        || !page.uploads.is_empty()
        || !page.field("new_path").is_empty()
        || changed_texts(page).next().is_some()
}

async fn from_text(page: &Page, edited: &Edited, old: &Content) -> Result<Publish> {
    let (owner, kind) = (edited.owner, edited.kind);
    let mut main = old.clone();
    main.files
        .retain(|file| file.path.as_str() == kind.main_file());
    let stored = page.library().files(owner, &main).await?.pop();
    let main = match (typed_text(page, kind)?, stored) {
        (Some(typed), stored) if !typed.trim().is_empty() => {
            File::main_of(kind, with_line_ends_of(stored.as_ref(), &typed))
        }
        (None, Some(stored)) => stored,
        _ => return Err(Error::invalid("the text is empty")),
    };
    let key = EntryKey::new(
        kind,
        name_of(page, edited, std::slice::from_ref(&main), "")?,
    );
    let text = text::decode(kind.main_file(), &main.bytes)?.into_owned();
    let mut publish = page
        .library()
        .rewrite(owner, key, text, DescribedBy::Human)
        .await?;
    publish.files[0] = main;
    Ok(publish)
}

/// The main file's new text, or `None` if the person has left it alone.
fn typed_text(page: &Page, kind: EntryKind) -> Result<Option<String>> {
    if kind != EntryKind::PERMISSION || page.typed.contains_key("body") {
        return Ok(is_changed(page, "body").then(|| page.field("body").to_owned()));
    }
    if !PERMISSION_FIELDS.iter().any(|name| is_changed(page, name)) {
        return Ok(None);
    }
    let rules = |name| {
        let lines = page
            .field(name)
            .lines()
            .filter(|line| !line.trim().is_empty());
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let managed = if page.is("managed", "on") {
        "managed-only"
    } else {
        ""
    };
    let mut texts = vec![("mcp", managed)];
    texts.extend(["reason", "description"].map(|name| (name, page.field(name).trim())));
    texts.retain(|(_, text)| !text.is_empty());
    Permission::file_with(&rules("deny"), &rules("ask"), &texts).map(Some)
}

/// A typed name comes before the frontmatter's, and that before an uploaded folder's.
fn name_of(page: &Page, edited: &Edited, files: &[File], folder: &str) -> Result<Name> {
    let kind = edited.kind;
    match (&edited.id, page.field("name").trim()) {
        (Some(id), _) => Ok(id.key.name.clone()),
        (None, "") if kind.is_named_by_content() || !folder.is_empty() => {
            kind.name_for(files, folder)
        }
        (None, "") => Err(Error::invalid("the name is missing")),
        (None, typed) => match Name::slug(typed).filter(|_| kind.is_named_by_content()) {
            Some(slug) => Ok(slug),
            None => kind.entry_name(typed),
        },
    }
}

fn change_files(page: &Page, files: &mut Vec<File>) -> Result<()> {
    let new_path = page.field("new_path").trim().to_owned();
    if files.iter().any(|file| file.path.as_str() == new_path) {
        return Err(Error::invalid(format!(
            "there already is a file {new_path}"
        )));
    }
    if new_path.is_empty() && !page.field("new_text").trim().is_empty() {
        return Err(Error::invalid("the new file has no path"));
    }
    let new = (!new_path.is_empty()).then(|| (new_path.clone(), page.field("new_text")));
    for (path, typed) in changed_texts(page).chain(new) {
        let old = files
            .extract_if(.., |file| file.path.as_str() == path)
            .next();
        let is_new_executable =
            path == new_path && (page.is("new_exec", "on") || typed.starts_with("#!"));
        files.push(File {
            path: path.parse()?,
            bytes: with_line_ends_of(old.as_ref(), typed).into(),
            executable: old.map_or(is_new_executable, |old| old.executable),
        });
    }
    files.retain(|file| !page.is(&format!("remove.{}", part(&file.path)), "on"));
    for file in files {
        let field = format!("exec.{}", part(&file.path));
        if is_changed(page, &field) {
            file.executable = page.is(&field, "on");
        }
    }
    Ok(())
}

/// A browser sends every line end as CRLF, whatever the file had.
fn with_line_ends_of(old: Option<&File>, typed: &str) -> String {
    let old = old.map(|file| String::from_utf8_lossy(&file.bytes));
    text::with_line_end(typed, old.map_or("\n", |old| text::line_end(&old)))
}
