//! Publishing versions of entries, and setting their state.

use std::collections::BTreeSet;

use super::{ChangeResult, Writer};
use crate::formats::Prepared;
use crate::kinds::{PublishCheck, rule};
use crate::library::store::entry_of;
use crate::library::{Action, Amend, Audience, IndirectAssignment, Outcome, Publish};
use crate::model::{
    Assignment, Content, Entry, EntryId, EntryKind, File, Owner, Reach, Source, State, Version,
};
use crate::{Error, NextStep, Remedy, Result, kinds, limits, text};

impl Writer<'_> {
    pub(super) async fn publish(&self, publish: &Publish) -> Result<ChangeResult> {
        self.authorize_entry(&publish.key).await?;
        let existing = entry_of(&*self.tx, self.owner, &publish.key).await?;
        if !publish.key.is(EntryKind::RULE) {
            return self.save(existing, publish, false).await;
        }
        let mut earlier = None;
        if let Some(entry) = &existing {
            // The text of an unscoped version has no say, so it is not read.
            let content = self.version(entry, entry.latest).await?.content;
            let files = if rule::has_scope(&content) {
                self.files(&content).await
            } else {
                Ok(Vec::new())
            };
            // Publishing must go on working while the stored content is damaged, since that repairs
            // it.
            earlier = files.ok();
        }
        let files = rule::with_scope(&publish.key, publish.files.clone(), earlier.as_deref());
        let publish = Publish {
            files: files.map_err(|error| error.about(&publish.key))?,
            ..publish.clone()
        };
        let (mut outcome, before) = self.save(existing, &publish, false).await?;
        if outcome.changed && rule::unused_paths_line(&publish.files).is_some() {
            let problem = format!(
                "{} stays unscoped, although its frontmatter names paths",
                publish.key
            );
            outcome.warn(problem, NextStep::ScopeRule.lead("to scope it, "));
        }
        Ok((outcome, before))
    }

    /// The author's files of a version.
    async fn files(&self, content: &Content) -> Result<Vec<File>> {
        let digests: Vec<_> = content.files.iter().map(|file| file.print.exact).collect();
        let blobs = self.tx.contents(self.owner, &digests).await?;
        blobs.files(&content.files)
    }

    pub(super) async fn amend(&self, amend: &Amend) -> Result<ChangeResult> {
        let entry = self.own_entry(&amend.entry).await?;
        let from = self
            .version(&entry, amend.from_version.unwrap_or(entry.latest))
            .await?;
        let files = self.files(&from.content).await;
        let mut files = files.map_err(|error| error.about(&entry.id.key))?;
        let mut described_by = from.described_by;
        if let Some(description) = amend
            .description
            .as_ref()
            .filter(|new| !from.content.described || **new != from.content.description)
        {
            files = kinds::describe(&entry.id.key, files, description)?;
            described_by = amend.described_by;
        }
        let note = match (&amend.from_version, amend.note.is_empty()) {
            (Some(number), true) => format!("Same as version {number}"),
            _ => amend.note.clone(),
        };
        let publish = Publish {
            note,
            described_by,
            source: amend.from_version.and(from.source),
            citations: from.citations,
            pack: amend.pack.clone(),
            no_pack: amend.no_pack,
            project_only: amend.project_only,
            // This content was already accepted when it was first published.
            allow_literal: true,
            abuts_next: from.content.abuts_next,
            draft: amend.keeps_state && entry.state == State::Draft,
            ..Publish::new(entry.id.key.clone(), files)
        };
        self.save(Some(entry), &publish, !amend.keeps_state).await
    }

    /// Stores the entry, with a new version if its content changed. `goes_live` makes it live
    /// whatever its state was.
    async fn save(
        &self,
        existing: Option<Entry>,
        publish: &Publish,
        goes_live: bool,
    ) -> Result<ChangeResult> {
        let key = &publish.key;
        let Prepared {
            content,
            blobs,
            warnings,
        } = self.check(publish).map_err(|error| error.about(key))?;
        self.authorize_content(key, &content)?;
        if let Some(entry) = &existing {
            self.authorize_version(entry, entry.latest).await?;
        }
        self.refuse_revoked(key, &content).await?;
        let previous_version = existing.as_ref().map_or(0, |entry| entry.latest);
        let unchanged = match &existing {
            Some(entry) => {
                // The same files still make a new version if they now need a repair that the stored
                // version lacks.
                let stored = self.version(entry, previous_version).await?.content;
                stored.digest() == content.digest()
                    && (stored.repaired.is_some() || content.repaired.is_none())
            }
            None => false,
        };
        if publish.base.is_some_and(|base| base != previous_version) && !unchanged {
            return Err(Error::conflict(format!(
                "{key} has moved on to version {previous_version} since this edit began"
            ))
            .remedy(
                NextStep::ShowEntry
                    .on(key)
                    .tail(" to see it, and make the edit again on top of it"),
            ));
        }

        let old_state = existing.as_ref().map(|entry| entry.state);
        if publish.draft && old_state == Some(State::Live) {
            return Err(Error::invalid(format!(
                "{key} is live, so a new version cannot be a draft; nothing was changed"
            ))
            .remedy(
                NextStep::DoNotDraft
                    .tail(" to publish it now, or publish the draft under another name"),
            ));
        }
        let state = match old_state {
            _ if goes_live => State::Live,
            Some(state @ (State::Live | State::Deprecated)) => state,
            _ if publish.draft || !content.described => State::Draft,
            _ => State::Live,
        };
        let earlier_pack = if publish.no_pack {
            None
        } else {
            existing.as_ref().and_then(|entry| entry.pack.clone())
        };
        let entry = Entry {
            id: EntryId {
                owner: self.owner,
                key: key.clone(),
            },
            state,
            pack: publish.pack.clone().or(earlier_pack),
            project_only: publish
                .project_only
                .or(existing.as_ref().map(|entry| entry.project_only))
                .unwrap_or(false),
            source: source_to_follow(
                existing.as_ref().and_then(|entry| entry.source.clone()),
                publish.source.clone(),
            ),
            latest: previous_version + u32::from(!unchanged),
        };
        let changed = existing.as_ref() != Some(&entry);
        let tokens = kinds::of(key).tokens(&key.name, &content);
        let described = content.described;
        let mut assignments = if existing.is_some() {
            self.own_assignments(key).await?
        } else {
            Vec::new()
        };
        assignments.retain(|assignment| assignment.entry == entry.id && !assignment.terms.off);
        let mut carriers = Vec::new();
        if existing.is_some() || entry.pack.is_some() {
            carriers = self.carriers(&entry).await?;
            self.change_pack(&entry, existing.as_ref().and_then(|old| old.pack.as_ref()))
                .await?;
        }
        if old_state.is_some_and(|old| old != state) {
            self.note_time(Audience::Everywhere, key).await?;
        }
        if changed {
            self.tx.put_entry(&entry).await?;
        }
        if !unchanged {
            let version = Version {
                number: entry.latest,
                content,
                described_by: publish.described_by,
                source: publish.source.clone(),
                citations: publish.citations.clone(),
                note: publish.note.clone(),
                author: self.author.clone(),
                created_at: self.tx.now(),
            };
            self.tx.add_version(&entry.id, &version, &blobs).await?;
        }
        let repaired = unchanged && self.tx.repair_contents(&entry.id, &blobs).await?;
        let message = if repaired && !changed {
            format!("Repaired the stored content of {key} v{previous_version}")
        } else {
            describe_change(existing.as_ref(), &entry, &assignments, &carriers)
        };
        let changed = changed || repaired;

        let mut outcome = Outcome {
            warnings,
            tokens,
            ..Outcome::new(Action::Publish, changed, message).about(&entry)
        };
        warn_of_state(&mut outcome, &entry, described);
        if !unchanged {
            warn_of_pins(&mut outcome, &entry, &assignments, &carriers);
        }
        if entry.project_only
            && assignments
                .iter()
                .any(|assignment| assignment.reach == Reach::Everywhere)
        {
            outcome.warnings.push(format!(
                "{key} is project-only, yet it is assigned everywhere"
            ));
        }
        Ok((outcome, previous_version))
    }

    fn check(&self, publish: &Publish) -> Result<Prepared> {
        let source = publish
            .source
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        limits::REMARK_BYTES.check("the note", publish.note.len().max(source.len()))?;
        if publish.note.contains('\0') {
            return Err(Error::invalid("the note is not text"));
        }
        let mut prepared = kinds::prepare(&publish.key, &publish.files)?;
        prepared.content.abuts_next = publish.abuts_next && publish.key.entry_kind().is_ordered();
        kinds::of(&publish.key).check_publish(&PublishCheck {
            name: &publish.key.name,
            prepared: &prepared,
            harnesses: self.harnesses,
            refuses_credentials: self.owner == Owner::Org && !publish.allow_literal,
        })?;
        Ok(prepared)
    }
}

/// Describes what a publish changed. An entry is shared by the whole library, so the message names
/// the projects that get a new version.
fn describe_change(
    old: Option<&Entry>,
    new: &Entry,
    assignments: &[Assignment],
    carriers: &[IndirectAssignment],
) -> String {
    let (key, number, state) = (&new.id.key, new.latest, new.state);
    let mut message = match old.filter(|old| old.latest == number) {
        None if state == State::Live => format!("Published {key} v{number}"),
        None => format!("Published {key} v{number} ({state})"),
        Some(old) if old.state != state => format!("{key} v{number} is now {state}"),
        Some(old) if old != new => {
            format!("Updated the settings of {key}; its content is unchanged at v{number}")
        }
        Some(_) => return format!("{key} is unchanged at v{number}"),
    };
    let unpinned = assignments
        .iter()
        .filter(|assignment| assignment.terms.pin.is_none());
    let mut reached: BTreeSet<_> = unpinned
        .map(|assignment| Audience::new(None, &assignment.reach))
        .collect();
    let following = carriers
        .iter()
        .filter(|carrier| carrier.terms.pin.is_none() && !carrier.terms.off);
    reached.extend(following.map(|carrier| carrier.audience.clone()));
    if state == State::Live && old.is_none_or(|old| old.latest != number) && !reached.is_empty() {
        let projects = reached.iter().map(|audience| match audience {
            Audience::Everywhere => "every project".to_owned(),
            Audience::Group(_) => audience.phrase(),
            Audience::Project(project) => project.to_string(),
        });
        message += &format!(", for {}", text::some_of(projects));
    }
    match old {
        Some(old) => message + &describe_settings(old, new),
        None => message,
    }
}

/// A clause for each setting that differs.
fn describe_settings(old: &Entry, new: &Entry) -> String {
    let mut clauses = String::new();
    if old.state != new.state && old.latest != new.latest {
        clauses += &format!("; it is now {}", new.state);
    }
    match (&old.pack, &new.pack) {
        (None, Some(pack)) => clauses += &format!("; it is now in pack {pack}"),
        (Some(was), None) => clauses += &format!("; it is no longer in pack {was}"),
        (Some(was), Some(pack)) if was != pack => {
            clauses += &format!("; it is now in pack {pack}, in place of {was}");
        }
        _ => {}
    }
    if old.project_only != new.project_only {
        let word = if new.project_only { "now" } else { "no longer" };
        clauses += &format!("; it is {word} project-only");
    }
    if let Some(source) = &new.source {
        // A new version from the same place has a new revision too, which goes without saying.
        let is_same = |was: &Source| {
            let is_same_place = was.address == source.address && was.path == source.path;
            was == source || (is_same_place && old.latest != new.latest)
        };
        if !old.source.as_ref().is_some_and(is_same) {
            clauses += &format!("; its source is now {source}");
        }
    }
    clauses
}

fn warn_of_state(outcome: &mut Outcome, entry: &Entry, described: bool) {
    let key = &entry.id.key;
    match entry.state {
        State::Draft if !described => outcome.warn(
            format!("{key} has no description, so it is a draft"),
            make_live(entry),
        ),
        State::Deprecated => outcome.warn(
            format!("{key} is deprecated, so it is not projected"),
            make_live(entry),
        ),
        State::Live if !described => outcome.warnings.push(format!(
            "{key} has no description, so its first line serves as one"
        )),
        _ => {}
    }
}

pub(super) fn warn_unless_live(outcome: &mut Outcome, entry: &Entry) {
    if entry.state != State::Live {
        let problem = format!(
            "{} is not projected while it is {}",
            entry.id.key, entry.state
        );
        outcome.warn(problem, make_live(entry));
    }
}

fn make_live(entry: &Entry) -> Remedy {
    NextStep::MakeLive
        .on(&entry.id.key)
        .personal(entry.id.owner.is_personal())
        .tail(" to make it live")
}

fn warn_of_pins(
    outcome: &mut Outcome,
    entry: &Entry,
    assignments: &[Assignment],
    carriers: &[IndirectAssignment],
) {
    let direct = assignments
        .iter()
        .filter(|one| one.terms.pin.is_some())
        .map(|one| format!("({one})"));
    let indirect = carriers
        .iter()
        .filter(|one| one.terms.pin.is_some())
        .map(|one| format!("({one})"));
    let pinned = text::some_of(direct.chain(indirect));
    if pinned.is_empty() {
        return;
    }
    let (key, latest) = (&entry.id.key, entry.latest);
    let remedy = NextStep::MovePin
        .on(key)
        .with(latest)
        .personal(entry.id.owner.is_personal());
    outcome.warn(
        format!("pinned assignments do not get v{latest} of {key}: {pinned}"),
        remedy.tail(" to move this project's pin"),
    );
}

/// Returns the source that `update` should follow. Publishing an edited local copy keeps the
/// repository or package that the entry came from.
fn source_to_follow(old: Option<Source>, new: Option<Source>) -> Option<Source> {
    match (old, new) {
        (Some(old), Some(new)) if new.is_local() && !old.is_local() => Some(old),
        (old, new) => new.or(old),
    }
}
