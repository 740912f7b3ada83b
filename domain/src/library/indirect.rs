//! Assignments to groups, and assignments of live packs. A project's snapshot has ordinary
//! assignments in their place.

use std::fmt;
use std::str::FromStr;

use super::Change;
use super::{EntryMandates, Project};
use crate::model::{Assignment, Date, Entry, EntryId, EntryKey, Name, Owner, Reach, Target, Terms};
use crate::requires::Profile;
use crate::{Error, Result};

/// The projects that one of the org's assignments is for. As text it is `org`, `group/NAME` or
/// `project/NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Audience {
    Everywhere,
    Group(Name),
    Project(Name),
}

/// What an assignment gives. As text it is `KIND/NAME` or `pack/NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Carried {
    Entry(EntryKey),
    /// Whichever of the org's entries are in the pack at the time.
    Pack(Name),
}

/// One of the org's assignments that names a group, a live pack, or both. There is at most one for
/// each audience, entry or pack, and target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndirectAssignment {
    pub audience: Audience,
    pub carried: Carried,
    /// Leaves out those of a pack's entries whose requirements it does not meet.
    pub profile: Option<Profile>,
    pub target: Target,
    pub terms: Terms,
    pub position: u32,
    /// The day from which it binds locked projects, if it is enforced.
    pub by: Option<Date>,
    /// The later days for the entries that have joined an enforced pack since.
    pub later: Vec<EntryDeadline>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryDeadline {
    pub key: EntryKey,
    pub by: Date,
}

impl Audience {
    /// A group, if there is one, and otherwise the reach.
    pub(crate) fn new(group: Option<&Name>, reach: &Reach) -> Self {
        match (group, reach) {
            (Some(group), _) => Self::Group(group.clone()),
            (None, Reach::Everywhere) => Self::Everywhere,
            (None, Reach::Project(project)) => Self::Project(project.clone()),
        }
    }

    /// Every audience that the project is in.
    pub(crate) fn all_of(project: &Project) -> Vec<Self> {
        let groups = project.groups.iter().cloned().map(Self::Group);
        groups
            .chain([Self::Everywhere, Self::Project(project.name.clone())])
            .collect()
    }

    pub(crate) fn includes(&self, project: &Project) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Group(group) => project.groups.contains(group),
            Self::Project(name) => project.name == *name,
        }
    }

    pub(crate) fn group(&self) -> Option<&Name> {
        match self {
            Self::Group(group) => Some(group),
            _ => None,
        }
    }

    /// The reach that its assignments have in a snapshot.
    pub(crate) fn reach(&self) -> Reach {
        match self {
            Self::Project(project) => Reach::Project(project.clone()),
            _ => Reach::Everywhere,
        }
    }

    /// Reads as a phrase, such as `group backend`.
    pub(crate) fn phrase(&self) -> String {
        match self {
            Self::Everywhere => "org-wide".to_owned(),
            Self::Group(group) => format!("group {group}"),
            Self::Project(project) => format!("org, project {project}"),
        }
    }

    /// The change that puts its rules in this order.
    #[doc(hidden)]
    pub fn arrange(&self, rules: Vec<Name>) -> Change {
        match self {
            Self::Group(group) => Change::ArrangeGroup {
                group: group.clone(),
                rules,
            },
            _ => Change::Arrange {
                reach: self.reach(),
                rules,
            },
        }
    }
}

impl Carried {
    /// The entry itself, and its pack.
    pub(crate) fn all_of(entry: &Entry) -> Vec<Self> {
        let pack = entry.pack.clone().map(Self::Pack);
        [Self::Entry(entry.id.key.clone())]
            .into_iter()
            .chain(pack)
            .collect()
    }

    /// The entry that is named, unless this is a pack.
    pub(crate) fn entry(&self) -> Option<&EntryKey> {
        match self {
            Self::Entry(key) => Some(key),
            Self::Pack(_) => None,
        }
    }

    pub(crate) fn is_pack(&self) -> bool {
        matches!(self, Self::Pack(_))
    }

    /// The names of the entries, and those of the packs.
    pub(crate) fn split<'a>(all: impl Iterator<Item = &'a Self>) -> (Vec<Name>, Vec<Name>) {
        let (mut names, mut packs) = (Vec::new(), Vec::new());
        for carried in all {
            match carried {
                Self::Entry(key) => names.push(key.name.clone()),
                Self::Pack(pack) => packs.push(pack.clone()),
            }
        }
        (names, packs)
    }
}

impl EntryDeadline {
    pub fn new(key: EntryKey, by: Date) -> Self {
        Self { key, by }
    }
}

impl IndirectAssignment {
    pub fn new(audience: Audience, carried: Carried) -> Self {
        Self {
            audience,
            carried,
            profile: None,
            target: Target::default(),
            terms: Terms::default(),
            position: 0,
            by: None,
            later: Vec::new(),
        }
    }

    /// Whether it names the entry, or the pack that the entry is in.
    pub fn names(&self, entry: &Entry) -> bool {
        entry.id.owner == Owner::Org
            && match &self.carried {
                Carried::Entry(key) => *key == entry.id.key,
                Carried::Pack(pack) => entry.pack.as_ref() == Some(pack),
            }
    }

    /// The ordinary assignment that it stands for, for one of its entries.
    pub(crate) fn ordinary(&self, key: &EntryKey) -> Assignment {
        Assignment {
            owner: Owner::Org,
            reach: self.audience.reach(),
            entry: EntryId {
                owner: Owner::Org,
                key: key.clone(),
            },
            target: self.target.clone(),
            terms: self.terms,
            position: 0,
        }
    }
}

/// The day from which an enforced assignment in a project's snapshot binds, or `None` if it binds
/// already. `direct` has the entry's own assignments, and `indirect` those that reach the project.
pub(crate) fn enforcement_deadline<'a>(
    enforced: &Assignment,
    entry: &Entry,
    direct: impl IntoIterator<Item = &'a Assignment>,
    indirect: impl IntoIterator<Item = &'a IndirectAssignment>,
    mandates: Option<&EntryMandates>,
) -> Option<Date> {
    let key = &entry.id.key;
    let is_alike = |other: &Assignment| {
        other.terms.enforced
            && (&other.entry, &other.reach, other.terms.off)
                == (&enforced.entry, &enforced.reach, enforced.terms.off)
            && other.target.overlaps(&enforced.target)
    };
    let mut deadlines = Vec::new();
    for assignment in indirect {
        if assignment.names(entry) && is_alike(&assignment.ordinary(key)) {
            let later = assignment.later.iter().find(|later| later.key == *key);
            deadlines.push(later.map(|later| later.by).max(assignment.by));
        }
    }
    if deadlines.is_empty() {
        return mandates?.deadline_of(enforced);
    }
    let direct = direct.into_iter().filter(|other| is_alike(other));
    deadlines.extend(direct.map(|other| mandates?.deadline_of(other)));
    deadlines.into_iter().min().flatten()
}

/// Reads as a phrase, such as `group backend, live pack tools, enforced`.
impl fmt::Display for IndirectAssignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.audience.phrase())?;
        if let Carried::Pack(pack) = &self.carried {
            write!(f, ", live pack {pack}")?;
        }
        if let Some(profile) = self.profile {
            write!(f, ", {profile} profile")?;
        }
        f.write_str(&self.target.details_with(self.terms))
    }
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everywhere => f.write_str("org"),
            Self::Group(group) => write!(f, "group/{group}"),
            Self::Project(project) => write!(f, "project/{project}"),
        }
    }
}

impl FromStr for Audience {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/') {
            None if text == "org" => Ok(Self::Everywhere),
            Some(("group", name)) => Ok(Self::Group(name.parse()?)),
            Some(("project", name)) => Ok(Self::Project(name.parse()?)),
            _ => Err(Error::invalid(
                "an audience is `org`, `group/NAME` or `project/NAME`",
            )),
        }
    }
}

impl fmt::Display for Carried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(key) => key.fmt(f),
            Self::Pack(pack) => write!(f, "pack/{pack}"),
        }
    }
}

impl FromStr for Carried {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.strip_prefix("pack/") {
            Some(pack) => Ok(Self::Pack(pack.parse()?)),
            None => Ok(Self::Entry(text.parse()?)),
        }
    }
}
