//! Any assignment in the form in which a person makes it, whether it is ordinary or indirect.

use std::fmt;

use super::{Assign, Audience, Carried, IndirectAssignment, Subject, Unassign};
use crate::model::{Assignment, Target, Terms};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// For a person's own, `Everywhere` is all of their projects.
    pub audience: Audience,
    /// A pack is a live one.
    pub carried: Carried,
    pub target: Target,
    pub terms: Terms,
}

impl Placement {
    pub fn new(audience: Audience, carried: Carried, target: Target, terms: Terms) -> Self {
        Self {
            audience,
            carried,
            target,
            terms,
        }
    }

    /// Whether the two are the same assignment, whatever their terms.
    pub fn is_in_place_of(&self, other: &Self) -> bool {
        (&self.audience, &self.carried, &self.target)
            == (&other.audience, &other.carried, &other.target)
    }

    pub fn assign(&self) -> Assign {
        Assign {
            target: self.target.clone(),
            terms: Some(self.terms),
            group: self.audience.group().cloned(),
            live: self.carried.is_pack(),
            ..Assign::new(self.subject(), self.audience.reach())
        }
    }

    pub fn unassign(&self) -> Unassign {
        Unassign {
            target: self.target.clone(),
            exact: true,
            group: self.audience.group().cloned(),
            live: self.carried.is_pack(),
            ..Unassign::new(self.subject(), self.audience.reach())
        }
    }

    fn subject(&self) -> Subject {
        match &self.carried {
            Carried::Entry(key) => key.into(),
            Carried::Pack(pack) => Subject::Pack(pack.clone(), None),
        }
    }
}

impl From<&Assignment> for Placement {
    fn from(assignment: &Assignment) -> Self {
        Self::new(
            Audience::new(None, &assignment.reach),
            Carried::Entry(assignment.entry.key.clone()),
            assignment.target.clone(),
            assignment.terms,
        )
    }
}

impl From<&IndirectAssignment> for Placement {
    fn from(assignment: &IndirectAssignment) -> Self {
        let IndirectAssignment {
            audience,
            carried,
            target,
            terms,
            ..
        } = assignment.clone();
        Self::new(audience, carried, target, terms)
    }
}

/// Reads as a phrase, such as `rule/style (group backend, enforced)`.
impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (", self.carried)?;
        match &self.audience {
            Audience::Everywhere => f.write_str("every project"),
            Audience::Group(group) => write!(f, "group {group}"),
            Audience::Project(project) => write!(f, "project {project}"),
        }?;
        write!(f, "{})", self.target.details_with(self.terms))
    }
}
