//! How each project stands against the library.

use std::fmt;

use strum::{Display, EnumString};

use super::Sighting;
use crate::library::Project;
use crate::model::{Date, EntryKey, Name, Selector};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FleetQuery {
    /// Only the projects in this group.
    pub group: Option<Name>,
    /// Only these entries, and only the projects that have or should have one of them. Empty is
    /// all.
    pub entries: Vec<Selector>,
    /// Sightings that count for this answer alone, from a caller who may not record them.
    pub unrecorded: Vec<Sighting>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[non_exhaustive]
pub enum FleetState {
    #[strum(serialize = "up to date")]
    UpToDate,
    /// It is pinned to another version of something that the org insists on, or has opted out.
    #[strum(serialize = "exempt")]
    Exempt,
    #[strum(serialize = "behind")]
    Behind,
    #[strum(serialize = "never seen")]
    NeverSeen,
    #[strum(serialize = "not reached")]
    NotReached,
    /// It lacks what is enforced or required by now, or it holds revoked content.
    #[strum(serialize = "overdue")]
    Overdue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProjectStatus {
    pub project: Project,
    pub state: FleetState,
    /// Whether it fails a check: it is overdue, or nothing is known of it while something is due.
    pub fails: bool,
    /// The last sighting, without its lock.
    pub sighting: Option<Sighting>,
    /// The entries that are not up to date, and those that were asked about.
    pub entries: Vec<EntryStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryStatus {
    pub key: EntryKey,
    pub state: FleetState,
    /// The version that the project has.
    pub held: Option<u32>,
    /// The version that the library gives it.
    pub wanted: Option<u32>,
    pub is_revoked: bool,
    /// When the project fell behind in it, if the library knows that.
    pub since: Option<i64>,
    /// The day by which the project must have caught up.
    pub due: Option<Date>,
}

impl FleetState {
    pub(crate) fn is_behind(self) -> bool {
        matches!(self, Self::Behind | Self::Overdue)
    }
}

impl ProjectStatus {
    pub fn new(project: Project) -> Self {
        Self {
            project,
            state: FleetState::NeverSeen,
            fails: false,
            sighting: None,
            entries: Vec::new(),
        }
    }

    /// The entries that an upgrade would take up.
    pub fn behind(&self) -> impl Iterator<Item = &EntryStatus> {
        self.entries.iter().filter(|entry| entry.state.is_behind())
    }
}

impl EntryStatus {
    pub fn new(key: EntryKey) -> Self {
        Self {
            key,
            state: FleetState::UpToDate,
            held: None,
            wanted: None,
            is_revoked: false,
            since: None,
            due: None,
        }
    }

    /// Whether it is behind although it has the right version, since its assignment or its place
    /// among the rules has changed.
    #[doc(hidden)]
    pub fn is_arranged_differently(&self) -> bool {
        self.state.is_behind() && !self.is_revoked && self.held == self.wanted
    }
}

/// Reads as a phrase, such as `rule/style (v1 to v2, due 2027-03-01)`.
impl fmt::Display for EntryStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (", self.key)?;
        match (self.state, self.held, self.wanted) {
            (_, Some(held), _) if self.is_revoked => write!(f, "v{held} is revoked"),
            (FleetState::Exempt, Some(held), _) => write!(f, "pinned to v{held}"),
            (FleetState::Exempt, None, _) => f.write_str("switched off"),
            (FleetState::UpToDate, Some(held), _) => write!(f, "v{held}"),
            (FleetState::UpToDate, None, _) => f.write_str("absent"),
            (FleetState::NeverSeen, _, Some(wanted)) => write!(f, "should have v{wanted}"),
            (FleetState::NeverSeen, _, None) => f.write_str("should not have it"),
            _ if self.is_arranged_differently() => f.write_str("assigned or ordered differently"),
            (_, Some(held), Some(wanted)) => write!(f, "v{held} to v{wanted}"),
            (_, None, Some(wanted)) => write!(f, "new at v{wanted}"),
            (_, Some(held), None) => write!(f, "v{held} is to go"),
            (_, None, None) => f.write_str("absent"),
        }?;
        if let Some(due) = self.due {
            write!(f, ", due {due}")?;
        }
        f.write_str(")")
    }
}
