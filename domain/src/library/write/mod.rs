//! Making changes inside one transaction.

mod assign;
mod indirect;
mod mandate;
mod project;
mod publish;
mod trial;

use super::reply::no_version;
use super::{
    Action, Applied, AssignmentQuery, AssignmentTime, Audience, Caller, Change, Effect, Event,
    NewNote, Note, Outcome, Page, Records, Transaction,
};
use crate::harness::Harnesses;
use crate::library::store::entry_of;
use crate::model::{
    Assignment, Content, Entry, EntryKey, EntryKind, KindSet, Name, Owner, Reach, Selector, State,
    Version,
};
use crate::{Error, NextStep, Result, limits, text};

pub(super) use project::find_project;
pub(super) use trial::Trial;

/// Applies changes to one owner's config in one transaction, and checks that the caller may make
/// each.
pub(super) struct Writer<'a> {
    pub(super) tx: Box<dyn Transaction>,
    pub(super) caller: &'a Caller,
    pub(super) harnesses: &'a Harnesses,
    pub(super) kinds: &'a KindSet,
    pub(super) owner: Owner,
    pub(super) author: String,
}

pub(super) const CHANGE_CODE: &str = "change or assign a command with a shell line or \
    `allowed-tools`, which runs on colleagues' machines";

/// The outcome of a change, and the number of the entry's latest version before it.
type ChangeResult = (Outcome, u32);

impl Writer<'_> {
    pub(super) async fn make_all(&self, changes: &[Change]) -> Result<Vec<Outcome>> {
        Ok(self
            .make_each(changes)
            .await?
            .into_iter()
            .map(|(outcome, _)| outcome)
            .collect())
    }

    /// Logs each change in the audit trail, advances the owner's revision, and commits.
    pub(super) async fn commit(self, mut outcomes: Vec<Outcome>) -> Result<Applied> {
        for outcome in outcomes.iter().filter(|outcome| outcome.changed) {
            self.log(&outcome.action.to_string(), outcome.message.clone())
                .await?;
        }
        if outcomes.iter().any(|outcome| outcome.changed) {
            self.tx.touch(self.owner).await?;
        }
        self.tx.commit().await?;
        // An approved proposal may touch kinds that the caller does not know. The message still
        // names them.
        for outcome in &mut outcomes {
            outcome
                .entry
                .take_if(|entry| !self.kinds.has_kind_of(&entry.key));
        }
        Ok(Applied {
            effect: Effect::Applied,
            outcomes,
        })
    }

    pub(super) async fn log(&self, action: &str, detail: String) -> Result<()> {
        let event = Event {
            at: self.tx.now(),
            actor: self.caller.name().into(),
            action: action.into(),
            detail,
        };
        self.tx.log(self.owner, &event).await
    }

    async fn make_each(&self, changes: &[Change]) -> Result<Vec<ChangeResult>> {
        let unversioned = |outcome: Outcome| {
            let version = outcome.version.unwrap_or(0);
            (outcome, version)
        };
        let mut made = Vec::new();
        for change in changes {
            match change {
                Change::Publish(publish) => made.push(self.publish(publish).await?),
                Change::Amend(amend) => made.push(self.amend(amend).await?),
                Change::AddProject(name) => made.push(unversioned(self.add_project(name).await?)),
                Change::Deprecate(selector) => {
                    made.push(unversioned(self.deprecate(selector).await?))
                }
                Change::Delete(selector) => made.push(unversioned(self.delete(selector).await?)),
                Change::Assign(assign) => {
                    made.extend(self.assign(assign).await?.into_iter().map(unversioned))
                }
                Change::Unassign(unassign) => {
                    made.extend(self.unassign(unassign).await?.into_iter().map(unversioned))
                }
                Change::Arrange { reach, rules } => {
                    made.push(unversioned(self.arrange(reach, rules).await?))
                }
                Change::AddNote(note) => made.push(unversioned(self.add_note(note).await?)),
                Change::SetProject(set) => {
                    made.extend(self.set_project(set).await?.into_iter().map(unversioned))
                }
                Change::RenameProject { old, new } => {
                    made.push(unversioned(self.rename_project(old, new).await?))
                }
                Change::DeleteProject { name, force } => {
                    made.push(unversioned(self.delete_project(name, *force).await?))
                }
                Change::ArrangeGroup { group, rules } => {
                    made.push(unversioned(self.arrange_group(group, rules).await?))
                }
                Change::Mandate(change) => {
                    made.push(unversioned(self.change_mandate(change).await?))
                }
                Change::RecordFolder(record) => {
                    self.must_manage_org("keep the library in a folder")?;
                    self.tx.fleet_writes().put_folder(record).await?;
                }
            }
        }
        Ok(made)
    }

    async fn deprecate(&self, selector: &Selector) -> Result<Outcome> {
        let entry = self.own_entry(selector).await?;
        let changed = entry.state != State::Deprecated;
        self.tx
            .put_entry(&Entry {
                state: State::Deprecated,
                ..entry.clone()
            })
            .await?;
        if changed {
            self.note_time(Audience::Everywhere, &entry.id.key).await?;
        }
        let message = if changed {
            format!(
                "Deprecated {}; its assignments and history stay",
                entry.id.key
            )
        } else {
            format!("{} is already deprecated", entry.id.key)
        };
        Ok(Outcome::new(Action::Deprecate, changed, message).about(&entry))
    }

    async fn delete(&self, selector: &Selector) -> Result<Outcome> {
        let entry = match self.own_entry(selector).await {
            Err(error) if error.kind == crate::ErrorKind::NotFound => {
                return Ok(Outcome::new(
                    Action::Delete,
                    false,
                    format!("There is no entry named {selector} to delete"),
                ));
            }
            found => found?,
        };
        let key = &entry.id.key;
        let assignments: Vec<_> = self
            .own_assignments(key)
            .await?
            .into_iter()
            .filter(|assignment| assignment.entry == entry.id)
            .collect();
        if let Some(assignment) = assignments.first() {
            let project = assignment.reach.project().map_or("", Name::as_str);
            let unassign = NextStep::Unassign
                .on(key)
                .with(project)
                .personal(self.owner.is_personal());
            let scopes = text::some_of(
                assignments
                    .iter()
                    .map(|assignment| format!("({assignment})")),
            );
            return Err(
                Error::conflict(format!("{key} is still assigned: {scopes}"))
                    .remedy(unassign.tail(" first"))
                    .remedy(NextStep::Deprecate.on(key).lead("or ")),
            );
        }
        let mut carriers = self.carriers(&entry).await?;
        carriers.retain(|carrier| !carrier.carried.is_pack());
        if let Some(group) = carriers
            .first()
            .and_then(|carrier| carrier.audience.group())
        {
            let scopes = text::some_of(carriers.iter().map(|carrier| format!("({carrier})")));
            return Err(
                Error::conflict(format!("{key} is still assigned: {scopes}"))
                    .remedy(NextStep::UnassignGroup.on(key).with(group).tail(" first"))
                    .remedy(NextStep::Deprecate.on(key).lead("or ")),
            );
        }
        self.note_time(Audience::Everywhere, key).await?;
        self.remember_deleted(&entry).await?;
        self.tx.delete_entry(&entry.id).await?;
        Ok(Outcome::new(Action::Delete, true, format!("Deleted {key}")).about(&entry))
    }

    async fn add_note(&self, note: &NewNote) -> Result<Outcome> {
        limits::NOTE_BYTES.check("the note", note.body.len())?;
        if note.body.trim().is_empty() || note.body.contains('\0') {
            return Err(Error::invalid("the note is empty, or is not text"));
        }
        let entry = self.require_owned(self.find(&note.entry).await?)?;
        let (kind, key) = (note.kind, &entry.id.key);
        let known = self.tx.notes(self.owner, Some(&entry.id)).await?;
        if known
            .last()
            .is_some_and(|last| (last.kind, &last.body) == (kind, &note.body))
        {
            return Ok(Outcome::new(
                Action::AddNote,
                false,
                format!("{key} already has this note"),
            )
            .about(&entry));
        }
        let (body, author) = (note.body.clone(), self.author.clone());
        self.tx
            .add_note(&Note {
                entry: entry.id.clone(),
                kind,
                body,
                author,
                at: self.tx.now(),
            })
            .await?;
        let message = format!(
            "Added a note ({kind}) to {key}: {}",
            text::excerpt(&note.body, 80)
        );
        Ok(Outcome::new(Action::AddNote, true, message).about(&entry))
    }

    async fn find(&self, selector: &Selector) -> Result<Entry> {
        find(&*self.tx, self.owner, selector, self.kinds).await
    }

    /// An entry that the writer owns and may change.
    async fn own_entry(&self, selector: &Selector) -> Result<Entry> {
        let entry = self.require_owned(self.find(selector).await?)?;
        self.authorize_entry(&entry.id.key).await?;
        self.authorize_version(&entry, entry.latest).await?;
        Ok(entry)
    }

    /// Requires a manager for the org's version of a command if it runs code. Other kinds do so in
    /// all of their versions, or in none.
    async fn authorize_version(&self, entry: &Entry, number: u32) -> Result<()> {
        if entry.id.key.is(EntryKind::COMMAND) && !self.caller.is_manager() {
            let version = self.version(entry, number).await?;
            self.authorize_content(&entry.id.key, &version.content)?;
        }
        Ok(())
    }

    fn authorize_content(&self, key: &EntryKey, content: &Content) -> Result<()> {
        if self.owner == Owner::Org && content.runs_code(key) {
            self.caller.must_manage(CHANGE_CODE)?;
        }
        Ok(())
    }

    fn require_owned(&self, entry: Entry) -> Result<Entry> {
        if entry.id.owner != self.owner {
            return Err(
                Error::denied(format!("{} is the org's, not yours", entry.id.key))
                    .remedy(NextStep::ActAsOrg),
            );
        }
        Ok(entry)
    }

    /// Requires a manager for an org entry that runs code, is enforced, or reaches projects that it
    /// does not name.
    async fn authorize_entry(&self, key: &EntryKey) -> Result<()> {
        if self.owner == Owner::Personal || self.caller.is_manager() {
            return Ok(());
        }
        let is_carried = match entry_of(&*self.tx, Owner::Org, key).await? {
            Some(entry) => !self.carriers(&entry).await?.is_empty(),
            None => false,
        };
        let assignments = self.own_assignments(key).await?;
        reserved_entry(key, &assignments, is_carried)
            .map_or(Ok(()), |act| self.caller.must_manage(act))
    }

    /// Refuses a change that only the org has, unless a manager makes it for the org.
    fn must_manage_org(&self, act: &str) -> Result<()> {
        if self.owner == Owner::Personal {
            return Err(Error::usage(format!("only the org can {act}")).remedy(NextStep::ActAsOrg));
        }
        self.caller.must_manage(act)
    }

    /// Records that what the org gives an audience has changed, so that a project can be said to be
    /// behind since then.
    async fn note_time(
        &self,
        audience: Audience,
        subject: &(impl ToString + Sync + ?Sized),
    ) -> Result<()> {
        if self.owner == Owner::Personal {
            return Ok(());
        }
        let time = AssignmentTime::new(audience, subject.to_string(), self.tx.now());
        self.tx.fleet_writes().put_assignment_time(&time).await
    }

    /// The writer's assignments, in every scope, for entries with this kind and name.
    async fn own_assignments(&self, key: &EntryKey) -> Result<Vec<Assignment>> {
        let mut assignments = self.visible_assignments(key).await?;
        assignments.retain(|assignment| assignment.owner == self.owner);
        Ok(assignments)
    }

    async fn visible_assignments(&self, key: &EntryKey) -> Result<Vec<Assignment>> {
        let query = AssignmentQuery::named(vec![key.name.clone()]);
        let mut assignments =
            Page::all(|paging| self.tx.assignments(self.owner, &query, paging)).await?;
        assignments.retain(|assignment| assignment.entry.key == *key);
        Ok(assignments)
    }

    async fn version(&self, entry: &Entry, number: u32) -> Result<Version> {
        self.tx
            .version(&entry.id, number)
            .await?
            .ok_or_else(|| no_version(entry, number))
    }
}

/// If only a manager may change the org's entry of this name, returns the words that complete "only
/// a manager can …". `assignments` are the org's.
pub(super) fn reserved_entry(
    key: &EntryKey,
    assignments: &[Assignment],
    is_carried: bool,
) -> Option<&'static str> {
    let binds_others = |one: &Assignment| one.reach == Reach::Everywhere || one.terms.enforced;
    if key.entry_kind().runs_code() {
        Some(
            "change config that runs on colleagues' machines, such as MCP servers, subagents, \
             hooks and permissions",
        )
    } else if assignments.iter().any(binds_others) {
        Some("change an entry that is assigned org-wide or enforced")
    } else {
        is_carried.then_some("change an entry that a group or a live pack carries")
    }
}

pub(super) async fn find(
    records: &dyn Records,
    view: Owner,
    selector: &Selector,
    kinds: &KindSet,
) -> Result<Entry> {
    let mut entries = records
        .entries_named(view, std::slice::from_ref(&selector.name))
        .await?;
    // A caller that names a kind knows it. A bare name means only the kinds that the caller has
    // asked for.
    entries.retain(|entry| selector.kind.is_some() || kinds.has_kind_of(&entry.id.key));
    selector.pick(entries, |entry| &entry.id)
}
