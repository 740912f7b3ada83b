//! What an org insists on, whatever a project's lock says: dates for enforcement, required versions
//! and revocations.

use crate::lockfile::LockedAssignment;
use crate::model::{
    Assignment, Content, Date, Digest, EntryKey, Name, Reach, Selector, Target, Version,
};

/// The org's mandates, as they stand on one day.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mandates {
    /// The day by the library's clock, so that every machine judges a date alike.
    pub today: Date,
    pub entries: Vec<EntryMandates>,
}

/// The mandates for one kind and name. They are kept apart from the entry, and so outlive it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryMandates {
    pub key: EntryKey,
    pub deadlines: Vec<Deadline>,
    pub required: Option<RequiredVersion>,
    pub revocations: Vec<Revocation>,
    /// The versions of each earlier entry of this name, oldest first.
    pub deleted: Vec<VersionDigests>,
}

/// The day from which an enforced assignment binds locked projects. One that has none binds
/// already.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deadline {
    pub reach: Reach,
    pub target: Target,
    pub by: Date,
}

/// The state of an entry on the day that it was required, which locked projects must catch up with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequiredVersion {
    pub by: Date,
    /// The number that the version had.
    pub version: u32,
    /// How many versions the name had had, counting deleted ones. Unlike a number, this is never
    /// reused.
    pub ordinal: u32,
    /// Whether it was assigned org-wide.
    pub is_everywhere: bool,
    /// The projects that differed from that. Where it did not apply, it is required to be gone.
    pub exceptions: Vec<Name>,
}

/// A version that no project may have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revocation {
    pub version: VersionDigests,
    pub reason: String,
}

/// What identifies a version, without its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VersionDigests {
    pub number: u32,
    /// See [`Content::digest`].
    pub content: Digest,
    /// The digest of each file as harnesses get it, with LF line ends.
    pub files: Vec<Digest>,
}

/// A change to the mandates. Only a manager may make one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MandateChange {
    /// Moves the day from which an enforced assignment binds.
    Enforce {
        entry: Selector,
        reach: Reach,
        target: Target,
        by: Date,
    },
    Require {
        entry: Selector,
        by: Date,
    },
    LiftRequirement {
        entry: Selector,
    },
    /// Revokes one version or, with `None`, every version so far.
    Revoke {
        entry: Selector,
        version: Option<u32>,
        reason: String,
    },
    LiftRevocation {
        entry: Selector,
        version: Option<u32>,
    },
}

impl Mandates {
    pub fn new(today: Date, entries: Vec<EntryMandates>) -> Self {
        Self { today, entries }
    }

    /// The answer of a library that keeps no mandates.
    pub fn none() -> Self {
        Self::new(Date::at(0), Vec::new())
    }

    pub fn of(&self, key: &EntryKey) -> Option<&EntryMandates> {
        self.entries.iter().find(|entry| entry.key == *key)
    }

    /// The revocation of this content, if it is revoked.
    pub(crate) fn revocation(&self, key: &EntryKey, content: &Content) -> Option<&Revocation> {
        self.of(key)?.revocation(content.digest())
    }
}

impl EntryMandates {
    pub fn new(key: EntryKey) -> Self {
        Self {
            key,
            deadlines: Vec::new(),
            required: None,
            revocations: Vec::new(),
            deleted: Vec::new(),
        }
    }

    /// Whether it asks anything of a project. Deleted versions alone do not.
    pub fn is_in_force(&self) -> bool {
        !self.deadlines.is_empty() || self.required.is_some() || !self.revocations.is_empty()
    }

    /// One phrase for each mandate, for people.
    #[doc(hidden)]
    pub fn descriptions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Deadline { reach, by, .. } in &self.deadlines {
            let projects = reach.project().map_or("every project", Name::as_str);
            lines.push(format!("enforced in {projects} from {by}"));
        }
        if let Some(required) = &self.required {
            lines.push(format!(
                "v{} is required from {}",
                required.version, required.by
            ));
        }
        for Revocation { version, reason } in &self.revocations {
            lines.push(format!("v{} is revoked: {reason}", version.number));
        }
        lines
    }

    pub fn revocation(&self, content: Digest) -> Option<&Revocation> {
        self.revocations
            .iter()
            .find(|revocation| revocation.version.content == content)
    }

    pub(crate) fn deadline_of(&self, assignment: &Assignment) -> Option<Date> {
        let deadline = self
            .deadlines
            .iter()
            .find(|deadline| deadline.is_for(assignment))?;
        Some(deadline.by)
    }

    /// Sets or removes the deadline of an assignment.
    pub(crate) fn set_deadline(&mut self, assignment: &Assignment, by: Option<Date>) {
        self.deadlines
            .retain(|deadline| !deadline.is_for(assignment));
        if let Some(by) = by {
            self.deadlines.push(Deadline::new(
                assignment.reach.clone(),
                assignment.target.clone(),
                by,
            ));
        }
    }
}

impl Deadline {
    pub fn new(reach: Reach, target: Target, by: Date) -> Self {
        Self { reach, target, by }
    }

    fn is_for(&self, assignment: &Assignment) -> bool {
        self.reach == assignment.reach && self.target == assignment.target
    }
}

impl RequiredVersion {
    /// A requirement that the entry is gone everywhere.
    pub fn new(by: Date) -> Self {
        Self {
            by,
            version: 0,
            ordinal: 0,
            is_everywhere: false,
            exceptions: Vec::new(),
        }
    }

    /// Whether a project's assignments of the entry meet it. `offered` are those that the library
    /// has for the project, and `ordinal` places a version among all that the name has had.
    pub(crate) fn is_met(
        &self,
        project: &Name,
        held: &[LockedAssignment],
        offered: &[LockedAssignment],
        ordinal: impl Fn(&LockedAssignment) -> u32,
    ) -> bool {
        let contents = |list: &[LockedAssignment]| {
            list.iter()
                .filter_map(LockedAssignment::delivered)
                .collect::<std::collections::BTreeSet<_>>()
        };
        let offered = contents(offered);
        if contents(held) == offered {
            return true;
        }
        let delivered = || held.iter().filter(|locked| !locked.terms.off);
        let mut others = delivered().filter(|locked| {
            locked
                .content
                .is_none_or(|content| !offered.contains(&content))
        });
        if self.applies_in(project) {
            delivered().next().is_some() && others.all(|locked| ordinal(locked) >= self.ordinal)
        } else {
            // A later version may have been assigned after the requirement.
            others.all(|locked| ordinal(locked) > self.ordinal)
        }
    }

    pub(crate) fn applies_in(&self, project: &Name) -> bool {
        self.is_everywhere != self.exceptions.contains(project)
    }
}

impl Revocation {
    pub fn new(version: VersionDigests, reason: String) -> Self {
        Self { version, reason }
    }
}

impl VersionDigests {
    pub fn new(number: u32, content: Digest, files: Vec<Digest>) -> Self {
        Self {
            number,
            content,
            files,
        }
    }

    pub(crate) fn of(version: &Version) -> Self {
        let files = version
            .content
            .projected()
            .map(|file| file.print.folded)
            .collect();
        Self::new(version.number, version.content.digest(), files)
    }
}
