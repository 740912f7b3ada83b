//! Creating and editing an entry.

mod fields;
mod publish;

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use flicker_domain::content::command::Command;
use flicker_domain::content::hook::Hooks;
use flicker_domain::library::{Amend, Change, Expectation, History, Overview};
use flicker_domain::lint::{Subject, Warning, lint};
use flicker_domain::model::{EntryId, EntryKind, File, Owner, State};
use flicker_domain::{Error, ErrorKind, Result, content, text};

use super::diff::{DiffLine, diff_lines};
use super::entry;
use super::links::{entry_path, link};
use super::markdown::{self, Rendered};
use super::page::{Done, Page};
use fields::FileRow;

/// For a larger entry, only the text in the form is checked until it is published.
const CHECKED_BYTES: u64 = 4 << 20;

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor<'a> {
    page: &'a Page,
    edited: &'a Edited,
    reach: String,
    /// What has become of the entry since this edit began.
    meanwhile: Option<&'static str>,
    theirs: Vec<DiffLine>,
    files: Vec<FileRow>,
    checked: Checked,
}

/// What an editor's address names.
struct Edited {
    owner: Owner,
    kind: EntryKind,
    /// `None` for a new entry.
    id: Option<EntryId>,
    /// `None` for a new entry, and for one that has been deleted.
    history: Option<History>,
}

/// What the library would make of the form as it stands.
#[derive(Default)]
struct Checked {
    error: Option<Error>,
    findings: Vec<Warning>,
    preview: Option<Rendered>,
    command: Option<Command>,
    hooks: Option<Hooks>,
}

/// An editor's address names the version that it began from. Going Back to it restores what was
/// typed, and must not pass that off as an edit of a later version.
pub(super) fn link_to(history: &History) -> String {
    let path = entry_path(&history.entry.id) + "/edit";
    link(&path, &[("seen", &history.latest().identity())])
}

/// Says whom a new version of the entry would reach.
pub(super) fn reach_of(history: &History, overview: Option<&Overview>) -> String {
    let (entry, state) = (&history.entry, history.entry.state);
    let spread = overview.and_then(|overview| overview.spread(&entry.id.key));
    if entry.id.owner == Owner::Personal {
        "A new version reaches only you.".to_owned()
    } else if state != State::Live {
        format!("It reaches no project while its state is {state}.")
    } else {
        let projects = text::count(spread.map_or(0, |spread| spread.followers), "project");
        format!("A new version reaches {projects}.")
    }
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let edited = Edited::find(&page).await?;
    if !page.is_form {
        page.typed
            .retain(|name, _| name == "seen" || name == "pack");
        match (&edited.id, &edited.history) {
            _ if page.typed.contains_key("seen") => {}
            (Some(_), None) => drop(entry::find(&page).await?),
            (_, Some(history)) if page.is_navigation => {
                return Ok(Redirect::to(&link_to(history)).into_response());
            }
            _ => {}
        }
    }
    let (mut reach, mut theirs) = (
        "It applies nowhere until it is assigned.".to_owned(),
        Vec::new(),
    );
    let mut meanwhile = None;
    if let Some(history) = &edited.history {
        if let Some(refusal) = page
            .service()
            .refusal_to_change(history)
            .await?
            .filter(|_| !page.is_form)
        {
            return Err(refusal);
        }
        reach = reach_of(history, Some(&*page.overview().await?));
        (meanwhile, theirs) = published_meanwhile(&page, history).await?;
    } else if edited.id.is_some() {
        meanwhile = Some("It has been deleted. Publishing makes it anew, from this form alone.");
    }
    let files = fields::refresh(&mut page, &edited).await?;
    page.render(Editor {
        page: &page,
        edited: &edited,
        reach,
        meanwhile,
        theirs,
        files,
        checked: check(&page, &edited).await,
    })
}

pub(super) async fn save(page: &mut Page) -> Result<Done> {
    if page.is("do", "check") {
        return Ok(Done::Show);
    }
    if page.is("needs_files", "on") && page.uploads.is_empty() && !page.is("without_files", "on") {
        return Err(
            Error::invalid("a browser forgets picked files when it shows a form again")
                .hint("pick them again, or tick “Publish without them”"),
        );
    }
    let edited = Edited::find(page).await?;
    let mut publish = publish::of(page, &edited).await?;
    let key = publish.key.clone();
    let base = page.optional("base")?.unwrap_or(0);
    let expectation = match page.optional("seen")? {
        Some(seen) => Some(Expectation::Latest(key.clone(), seen)),
        None if base == 0 => Some(Expectation::NoEntry(key.clone())),
        None => {
            publish.base = Some(base);
            None
        }
    };
    let mut changes = vec![Change::Publish(publish)];
    if page.is("live", "on") {
        changes.push(Change::Amend(Amend::new((&key).into())));
    }
    let owner = edited.owner;
    match page
        .service()
        .apply_if(owner, expectation.as_slice(), changes)
        .await
    {
        Ok(applied) => Ok(Done::go_to(entry_path(&EntryId { owner, key }), applied)),
        Err(error) if error.kind != ErrorKind::Conflict => Err(error),
        Err(error) if edited.id.is_none() => {
            Err(error.hint("choose another name, or edit that one"))
        }
        Err(_) if edited.has_moved_on(page) => {
            let latest = edited.history.as_ref().map(History::latest);
            let author = latest.map_or("someone else", |version| &version.author);
            Err(Error::conflict(format!(
                "this entry was changed by {author} after you opened it, so your edit is not \
                 published yet"
            ))
            .hint("that change is shown below; work it into your text, then publish again"))
        }
        Err(error) => Err(error),
    }
}

impl Edited {
    async fn find(page: &Page) -> Result<Self> {
        let id = page
            .path
            .starts_with("/entries/")
            .then(|| entry::id_of(page));
        let id = id.transpose()?;
        let history = match &id {
            Some(id) => entry::history_of(page, id).await?,
            None => None,
        };
        Ok(Self {
            owner: page.path_param("owner")?,
            kind: page.path_param("kind")?,
            id,
            history,
        })
    }

    /// Whether the entry is no longer the one that the form began from.
    fn has_moved_on(&self, page: &Page) -> bool {
        let Some(history) = &self.history else {
            return true;
        };
        match (page.field("seen"), page.field("base")) {
            ("", "") => false,
            ("", base) => base != history.entry.latest.to_string(),
            (seen, _) => seen != history.latest().identity(),
        }
    }

    /// The entry's state, unless it is live.
    fn dormant_state(&self) -> Option<State> {
        let state = self.history.as_ref()?.entry.state;
        (state != State::Live).then_some(state)
    }
}

/// Compares the version that the form began from with the latest.
async fn published_meanwhile(
    page: &Page,
    history: &History,
) -> Result<(Option<&'static str>, Vec<DiffLine>)> {
    let began_from = history
        .versions
        .iter()
        .find(|version| match page.field("seen") {
            "" => page.is("base", version.number),
            seen => version.identity() == seen,
        });
    let is_fresh = page.field("seen").is_empty() && page.field("base").is_empty();
    if is_fresh || began_from == Some(history.latest()) {
        return Ok((None, Vec::new()));
    }
    let what = match began_from {
        Some(_) => "Someone has published it since you began.",
        None => "It has been deleted and made anew since you began.",
    };
    let old = began_from
        .map(|version| version.content.clone())
        .unwrap_or_default();
    let owner = history.entry.id.owner;
    let diff = page
        .library()
        .diff(owner, &old, &history.latest().content)
        .await?;
    Ok((Some(what), diff_lines(&diff)))
}

async fn check(page: &Page, edited: &Edited) -> Checked {
    let (kind, body) = (edited.kind, text::with_lf(page.field("body")));
    let mut checked = Checked::default();
    if body.trim().is_empty() && !(kind == EntryKind::PERMISSION && page.typed.contains_key("deny"))
    {
        return checked;
    }
    checked.preview = kind
        .main_file()
        .ends_with(".md")
        .then(|| markdown::render(&body));
    checked.command = Command::parse(&body)
        .ok()
        .filter(|_| kind == EntryKind::COMMAND);
    checked.hooks = Hooks::parse(&body).ok().filter(|_| kind == EntryKind::HOOK);
    let stored = edited
        .history
        .iter()
        .flat_map(|history| &history.latest().content.files);
    let mut files = vec![File::main_of(kind, body.into_owned())];
    if stored.map(|file| file.size).sum::<u64>() <= CHECKED_BYTES {
        let prepared = publish::of(page, edited).await.and_then(|publish| {
            files = publish.files;
            content::prepare(&publish.key, &files)
        });
        checked.error = prepared.err().filter(|_| page.refusal.is_none());
    }
    let (harnesses, now) = (&page.app.harnesses, page.app.accounts.now());
    checked.findings = lint(&Subject::of_kind(kind, &files, harnesses, now), &[]);
    checked
}
