//! What the kinds work with while `verify` looks for entries in a harness's request to its model.

use crate::formats::Blobs;
use crate::harness::{CapturedRequest, Harness};
use crate::model::{AssignedVersion, EntryKey};
use crate::projection::{Effective, Loading, Written};
use crate::text;
use crate::workspace::Workspace;

/// One request, and what should be in it.
pub(crate) struct RequestSearch<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) harness: &'a Harness,
    pub(crate) request: &'a CapturedRequest,
    /// The request's text, as [`trimmed_lines`] gives it.
    pub(crate) request_lines: String,
    /// The rules that should arrive, in the same form.
    pub(crate) expected_lines: String,
    /// What the person should get.
    pub(crate) effective: &'a Effective<'a>,
    /// What the org's assignments alone would give.
    pub(crate) org: &'a Effective<'a>,
    pub(crate) blobs: &'a Blobs,
    pub(crate) written: Vec<&'a Written>,
    /// How the harness gets a rule, if it is scoped.
    pub(crate) loading: &'a dyn Fn(&EntryKey) -> Option<Loading>,
}

/// How an entry arrived.
pub(crate) struct SearchResult {
    pub(crate) arrival: Arrival,
    /// How much of the request it takes.
    pub(crate) bytes: usize,
    pub(crate) detail: String,
    /// Whether this result makes `verify` fail for the harness.
    pub(crate) fails: bool,
}

/// Whether and how an entry appears in a harness's request to its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Arrival {
    Delivered,
    CutShort,
    Duplicated,
    Missing,
    /// It arrived, although it is meant for another harness or is switched off.
    Leaked,
    Unprojected,
    /// The skill asks not to be listed.
    Unlisted,
    /// The rule is rightly absent until a matching file is read.
    OnDemand,
}

impl RequestSearch<'_> {
    /// The version of the entry that this harness should get.
    pub(crate) fn expected(&self, key: &EntryKey) -> Option<&AssignedVersion> {
        self.effective.get(self.harness.id(), key)
    }
}

impl SearchResult {
    pub(crate) fn new(arrival: Arrival, bytes: usize) -> Self {
        let fails = matches!(arrival, Arrival::Missing | Arrival::CutShort);
        Self {
            arrival,
            bytes,
            detail: String::new(),
            fails,
        }
    }

    /// An entry that takes these bytes or, with `None`, is missing.
    pub(crate) fn of_size(bytes: Option<usize>) -> Self {
        bytes.map_or(Self::new(Arrival::Missing, 0), |bytes| {
            Self::new(Arrival::Delivered, bytes)
        })
    }

    pub(crate) fn is_present(&self) -> bool {
        !matches!(self.arrival, Arrival::Missing | Arrival::Unlisted)
    }
}

/// Each line that holds something, trimmed, with a line break before it.
pub(crate) fn trimmed_lines(text: &str) -> String {
    // A copy of a rule in another folder has its imports start by going up to the project's root.
    let mut text = text.to_owned();
    while text.contains("@../") {
        text = text.replace("@../", "@");
    }
    text.trim_start_matches(text::BOM)
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .flat_map(|line| ["\n", line])
        .collect()
}
