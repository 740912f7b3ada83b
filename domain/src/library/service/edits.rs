//! Writes by a person who has been looking at the library. Each takes effect only if what they saw
//! still holds.

use super::Service;
use super::placements::find_placement;
use crate::library::store::entry_of;
use crate::library::write::{CHANGE_CODE, reserved_entry};
use crate::library::{
    Amend, Applied, Assign, Audience, Carried, Change, History, Placement, Records,
};
use crate::model::{EntryId, EntryKey, Owner, Selector};
use crate::{Error, Result};

/// Something about the writer's own config that a write depends on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Expectation {
    NoEntry(EntryKey),
    /// The entry's latest version has this [`crate::model::Version::identity`].
    Latest(EntryKey, String),
    /// The assignment exists, with these terms.
    Placed(Placement),
    /// There is no assignment in this one's place, unless it has the same terms.
    Vacant(Placement),
}

#[doc(hidden)]
impl Service {
    /// Like [`crate::library::Library::apply`], and a conflict unless each expectation holds.
    pub async fn apply_if(
        &self,
        owner: Owner,
        expectations: &[Expectation],
        changes: Vec<Change>,
    ) -> Result<Applied> {
        let writer = self.writer(owner).await?;
        for expectation in expectations {
            expectation.check(&*writer.tx, owner).await?;
        }
        self.make(writer, changes, self.proposes && owner == Owner::Org)
            .await
    }

    /// Publishes an earlier version again. Unlike an [`Amend`], it leaves the entry's state alone.
    pub async fn roll_back(
        &self,
        id: &EntryId,
        to: u32,
        note: &str,
        expectations: &[Expectation],
    ) -> Result<Applied> {
        let amend = Amend {
            from_version: Some(to),
            note: note.to_owned(),
            keeps_state: true,
            ..Amend::new(Selector::from(&id.key))
        };
        self.apply_if(id.owner, expectations, vec![Change::Amend(amend)])
            .await
    }

    /// Makes the assignment `new`, in place of `old` if the person was editing that. `assign` is
    /// `new`'s own, with any further options.
    pub async fn place(
        &self,
        owner: Owner,
        old: Option<Placement>,
        new: &Placement,
        mut assign: Assign,
    ) -> Result<Applied> {
        let mut expectations = Vec::new();
        let moved = old.as_ref().filter(|old| !old.is_in_place_of(new));
        if old.is_none() || moved.is_some() {
            expectations.push(Expectation::Vacant(new.clone()));
        }
        // A rule keeps its position when only its harness or its surface changes.
        if let Some(old) = moved
            && (&old.audience, &old.carried) == (&new.audience, &new.carried)
            && !matches!(new.audience, Audience::Group(_))
            && let Some(key) = new
                .carried
                .entry()
                .filter(|key| key.entry_kind().is_ordered())
        {
            assign.before = Some(key.name.clone());
        }
        let mut changes = vec![Change::Assign(assign)];
        changes.extend(moved.map(|old| Change::Unassign(old.unassign())));
        expectations.extend(old.map(Expectation::Placed));
        self.apply_if(owner, &expectations, changes).await
    }

    /// The refusal that a change to this entry would get from who the caller is, if any.
    pub async fn refusal_to_change(&self, history: &History) -> Result<Option<Error>> {
        let EntryId { owner, key } = &history.entry.id;
        if *owner == Owner::Personal || self.caller.is_manager() {
            return Ok(self.caller.may_write(*owner).err());
        }
        let records = self.records(Owner::Org)?;
        let carriers = records
            .fleet()
            .indirect_of(&Carried::all_of(&history.entry))
            .await?;
        let mut assignments = history.assignments.clone();
        assignments.retain(|assignment| assignment.owner == Owner::Org);
        let reserved = reserved_entry(key, &assignments, !carriers.is_empty()).or(history
            .latest()
            .content
            .runs_code(key)
            .then_some(CHANGE_CODE));
        Ok(reserved.and_then(|act| self.caller.must_manage(act).err()))
    }
}

impl Expectation {
    async fn check(&self, records: &dyn Records, owner: Owner) -> Result<()> {
        let problem = match self {
            Self::NoEntry(key) => {
                let latest = latest_identity(records, owner, key).await?;
                latest.map(|_| format!("there already is a {key}"))
            }
            Self::Latest(key, seen) => match latest_identity(records, owner, key).await? {
                None => Some(format!(
                    "someone else has deleted {key} since you opened it"
                )),
                Some(latest) if latest == *seen => None,
                Some(_) => Some(format!(
                    "someone else has published {key} since you opened it"
                )),
            },
            Self::Placed(seen) => match find_placement(records, owner, seen).await? {
                None => Some(format!("someone else has removed the assignment {seen}")),
                Some(now) if now == *seen => None,
                Some(now) => Some(format!("someone else has changed the assignment to {now}")),
            },
            Self::Vacant(new) => {
                let now = find_placement(records, owner, new).await?;
                now.filter(|now| now != new)
                    .map(|now| format!("there already is the assignment {now}"))
            }
        };
        problem.map_or(Ok(()), |problem| Err(Error::conflict(problem)))
    }
}

async fn latest_identity(
    records: &dyn Records,
    owner: Owner,
    key: &EntryKey,
) -> Result<Option<String>> {
    let Some(entry) = entry_of(records, owner, key).await? else {
        return Ok(None);
    };
    let version = records.version(&entry.id, entry.latest).await?;
    Ok(version.map(|version| version.identity()))
}
