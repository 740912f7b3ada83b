//! What a project's default branch was seen to hold.

use strum::{Display, EnumString, VariantNames};

use crate::lockfile::Lockfile;
use crate::model::Name;
use crate::{Error, Result, limits, text};

/// How many of a commit's ancestors are kept, and how many digits of each.
const ANCESTORS: usize = 20;
const ANCESTOR_DIGITS: usize = 12;

/// One look at the lock on a project's default branch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    pub project: Name,
    pub seen_by: SeenBy,
    /// When the library was told of it.
    pub seen_at: i64,
    /// Empty if the remote has never been reached.
    pub commit: String,
    pub committed_at: i64,
    /// Some of the commits before it, nearest first. They may be shortened.
    pub ancestors: Vec<String>,
    /// The lock, or those of its lines that say what the project has. Empty if there is a problem
    /// with it.
    pub lock: String,
    /// Why the remote could not be read, or why its lock does not count. It is empty if all is
    /// well.
    pub problem: String,
    /// Whether the last scan failed to reach the remote. The other fields are then from before.
    pub is_unreached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SeenBy {
    /// A manager's git has read the remote.
    Scan,
    /// The project's own CI has told of its checkout.
    Report,
}

impl Sighting {
    pub fn new(project: Name, seen_by: SeenBy) -> Self {
        Self {
            project,
            seen_by,
            seen_at: 0,
            commit: String::new(),
            committed_at: 0,
            ancestors: Vec::new(),
            lock: String::new(),
            problem: String::new(),
            is_unreached: false,
        }
    }

    /// Returns what to keep of a sighting that a client has sent, given the one before. It is
    /// `None` for a report of an older commit.
    pub(crate) fn following(
        mut self,
        earlier: Option<Self>,
        library_id: &str,
        now: i64,
    ) -> Result<Option<Self>> {
        self.problem = text::excerpt(&self.problem, 500);
        self.seen_at = now;
        let has_problem = self.is_unreached || !self.problem.is_empty();
        if has_problem && self.seen_by == SeenBy::Report {
            return Err(Error::invalid("a report needs a lock"));
        }
        if self.is_unreached {
            let earlier = earlier.unwrap_or_else(|| Self::new(self.project, SeenBy::Scan));
            return Ok(Some(Self {
                problem: self.problem,
                is_unreached: true,
                ..earlier
            }));
        }
        self.ancestors.truncate(ANCESTORS);
        let is_id = |id: &String| {
            (ANCESTOR_DIGITS..=64).contains(&id.len())
                && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        if !self.ancestors.iter().chain([&self.commit]).all(is_id) {
            return Err(Error::invalid("a commit is named by its hexadecimal id"));
        }
        for ancestor in &mut self.ancestors {
            ancestor.truncate(ANCESTOR_DIGITS);
        }
        // A commit that is dated in the future must not keep later reports out.
        self.committed_at = self.committed_at.min(now);
        self.lock = if has_problem {
            String::new()
        } else {
            Self::summary_of(&self.lock, library_id)?
        };
        let is_outdated = self.seen_by == SeenBy::Report
            && earlier.is_some_and(|earlier| self.is_older_than(&earlier));
        Ok((!is_outdated).then_some(self))
    }

    /// Checks a lock, and returns the lines that say what the project has.
    pub(crate) fn summary_of(lock: &str, library_id: &str) -> Result<String> {
        limits::RECORD_BYTES.check("the lock", lock.len())?;
        let lock = Lockfile::parse(lock).map_err(|error| error.about("flicker.lock"))?;
        lock.refuse_merged()?;
        if lock.library_id != library_id {
            return Err(Error::conflict(format!(
                "flicker.lock belongs to another library, {}",
                lock.library_id
            )));
        }
        let summary = lock.summary();
        limits::TEXT_BYTES.check("the list of the lock's entries", summary.len())?;
        Ok(summary)
    }

    /// Ancestry decides where either commit shows it, since two commits can have the same time.
    fn is_older_than(&self, other: &Self) -> bool {
        let follows = |later: &Self, earlier: &Self| {
            later
                .ancestors
                .iter()
                .any(|id| earlier.commit.starts_with(id))
        };
        if self.commit == other.commit || follows(self, other) {
            return false;
        }
        follows(other, self) || self.committed_at < other.committed_at
    }
}
