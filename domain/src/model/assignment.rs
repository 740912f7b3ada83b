//! Assignments, which say where an entry applies.

use std::fmt;

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Entry, EntryId, EntryKey, Name, Owner, State, Version};

/// How a harness is being run.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantNames,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Surface {
    /// A person at a harness.
    #[default]
    Operator,
    /// An unattended agent working on a checkout.
    Runtime,
}

/// Which projects an assignment applies in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Everywhere,
    Project(Name),
}

/// Whom an assignment is aimed at. `None` is everyone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub harness: Option<Name>,
    pub surface: Option<Surface>,
}

/// How an assignment applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Terms {
    /// The version to keep. Without one, the assignment follows the latest.
    pub pin: Option<u32>,
    /// Whether this org assignment overrules personal ones.
    pub enforced: bool,
    /// Whether the assignment switches the entry off. It has the same precedence as any other, and
    /// where it wins, nothing is projected.
    pub off: bool,
}

/// Puts an entry in a scope, which is an owner together with a reach. A scope holds at most one
/// assignment for each kind, name and target.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assignment {
    pub owner: Owner,
    pub reach: Reach,
    pub entry: EntryId,
    pub target: Target,
    pub terms: Terms,
    /// Orders the rules of a scope.
    pub position: u32,
}

/// An assignment with the entry and version that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssignedVersion {
    pub assignment: Assignment,
    pub entry: Entry,
    pub version: Version,
}

impl Reach {
    pub fn project(&self) -> Option<&Name> {
        match self {
            Self::Everywhere => None,
            Self::Project(name) => Some(name),
        }
    }

    /// The flag that selects this reach, with its leading space.
    pub fn flag(&self) -> String {
        self.project().map_or(" --org-wide".to_owned(), |project| {
            format!(" --project {project}")
        })
    }
}

impl From<Option<Name>> for Reach {
    fn from(project: Option<Name>) -> Self {
        project.map_or(Self::Everywhere, Self::Project)
    }
}

impl Target {
    pub(crate) fn includes(&self, harness: &Name, surface: Surface) -> bool {
        self.harness.as_ref().is_none_or(|own| own == harness)
            && self.surface.is_none_or(|own| own == surface)
    }

    /// Whether it is aimed at every harness and surface that `other` is.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        (self.harness.is_none() || self.harness == other.harness)
            && (self.surface.is_none() || self.surface == other.surface)
    }

    /// The end of a phrase about an assignment, such as `, codex only, pinned to v2`.
    pub(crate) fn details_with(&self, terms: Terms) -> String {
        let details = [
            self.harness
                .as_ref()
                .map(|harness| format!("{harness} only")),
            self.surface.map(|surface| format!("{surface} only")),
            terms.pin.map(|pin| format!("pinned to v{pin}")),
            terms.enforced.then(|| "enforced".to_owned()),
            terms.off.then(|| "off".to_owned()),
        ];
        details
            .iter()
            .flatten()
            .map(|detail| format!(", {detail}"))
            .collect()
    }

    /// Whether some harness and surface would see both assignments.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        fn meet<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        meet(&self.harness, &other.harness) && meet(&self.surface, &other.surface)
    }

    /// A sort key in which a harness outranks a surface.
    pub(crate) fn specificity(&self) -> [bool; 2] {
        [self.harness.is_some(), self.surface.is_some()]
    }
}

impl Assignment {
    /// The org's enforced assignment that beats this personal one, in at least one project.
    pub fn overruled_by<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        let candidates = || {
            others
                .iter()
                .filter(|other| other.owner == Owner::Org && other.entry.key == self.entry.key)
        };
        let shares_a_project = |other: &Self| {
            other.reach == self.reach || [&other.reach, &self.reach].contains(&&Reach::Everywhere)
        };
        let is_replaced_here = |other: &Self| {
            candidates().any(|own| {
                own.reach == self.reach
                    && own.target == other.target
                    && own.replaces_enforced(other)
            })
        };
        let mut enforced = candidates()
            .filter(|other| other.terms.enforced && other.target.overlaps(&self.target));
        enforced.find(|other| {
            self.owner == Owner::Personal && shares_a_project(other) && !is_replaced_here(other)
        })
    }

    /// Whether this plain project assignment of the org takes the place of `other`, an enforced
    /// org-wide one.
    pub(crate) fn replaces_enforced(&self, other: &Self) -> bool {
        (self.owner, other.owner) == (Owner::Org, Owner::Org)
            && self.entry.key == other.entry.key
            && self.reach != Reach::Everywhere
            && other.reach == Reach::Everywhere
            && other.terms.enforced
            && self.target.overlaps(&other.target)
    }
}

impl AssignedVersion {
    /// A live entry with this version, for an assignment that does not come from a library's
    /// answer.
    pub(crate) fn with_version(assignment: Assignment, version: Version) -> Self {
        let entry = Entry {
            id: assignment.entry.clone(),
            state: State::Live,
            pack: None,
            project_only: false,
            source: None,
            latest: version.number,
        };
        Self {
            assignment,
            entry,
            version,
        }
    }

    pub fn key(&self) -> &EntryKey {
        &self.entry.id.key
    }

    /// The file or folder of an entry that the repository itself owns. Such an entry has the
    /// version number 0.
    fn repository_path(&self) -> Option<&str> {
        match &self.version.source {
            Some(source) if self.version.number == 0 => Some(&source.address),
            _ => None,
        }
    }

    pub fn is_in_repo(&self) -> bool {
        self.repository_path().is_some()
    }

    /// Says where it comes from: its scope and terms, or its path in the repository.
    pub(crate) fn origin(&self) -> String {
        self.repository_path()
            .map_or_else(|| self.assignment.to_string(), str::to_owned)
    }

    /// Whether both assignments deliver the same version of the same entry.
    pub(crate) fn same_content(&self, other: &Self) -> bool {
        // A lock can hold a number that the library has used again, and sources have none.
        std::ptr::eq(self, other)
            || (self.entry.id == other.entry.id
                && self.version.number == other.version.number
                && self.version.content.files == other.version.content.files)
    }
}

/// Reads as a phrase, such as `org, project acme, codex only, pinned to v2`.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.owner, &self.reach) {
            (Owner::Org, Reach::Everywhere) => f.write_str("org-wide")?,
            (Owner::Personal, Reach::Everywhere) => f.write_str("personal, everywhere")?,
            (owner, Reach::Project(project)) => write!(f, "{owner}, project {project}")?,
        }
        f.write_str(&self.target.details_with(self.terms))
    }
}

/// Assignments in which the org assigns its own entries: all that the shared layer is made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OrgAssignments(Vec<AssignedVersion>);

/// One person's assignments. Nothing that builds committed files accepts them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PersonalAssignments {
    /// The assignments, each with its entry and version.
    pub rows: Vec<AssignedVersion>,
    pub lapses: Vec<Lapse>,
}

/// A personal assignment that was removed when the org deleted its entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lapse {
    pub key: EntryKey,
    pub at: i64,
}

impl OrgAssignments {
    pub(crate) fn retain(&mut self, keep: impl FnMut(&AssignedVersion) -> bool) {
        self.0.retain(keep);
    }

    pub(crate) fn take(&mut self) -> Vec<AssignedVersion> {
        std::mem::take(&mut self.0)
    }

    pub(crate) fn versions_mut(&mut self) -> impl Iterator<Item = (&EntryKey, &mut Version)> {
        self.0
            .iter_mut()
            .map(|assigned| (&assigned.entry.id.key, &mut assigned.version))
    }

    /// Adds those of the assignments that are wholly the org's.
    pub(crate) fn extend(&mut self, assignments: Vec<AssignedVersion>) {
        self.0.extend(Self::split(assignments).0.0);
    }

    /// Separates the org's assignments of its own entries from the rest.
    pub(crate) fn split(mut assignments: Vec<AssignedVersion>) -> (Self, Vec<AssignedVersion>) {
        let is_personal = |assigned: &mut AssignedVersion| {
            [assigned.assignment.owner, assigned.entry.id.owner].contains(&Owner::Personal)
        };
        let others = assignments.extract_if(.., is_personal).collect();
        (Self(assignments), others)
    }

    /// Returns the assignments, each with its entry and version.
    pub fn rows(&self) -> &[AssignedVersion] {
        &self.0
    }
}

/// Pairs rules, which are in their new order, with the positions that they have between them.
pub(crate) fn repositioned<T>(
    rules: Vec<T>,
    position_of: impl Fn(&T) -> u32,
) -> impl Iterator<Item = (T, u32)> {
    let mut positions: Vec<u32> = rules.iter().map(position_of).collect();
    positions.sort_unstable();
    rules.into_iter().zip(positions)
}
