//! Holding content against the checkout that it is published from.

use super::Checkout;
use crate::harness::Place;
use crate::library::Publish;
use crate::lint::{self, Check, Subject, Warning};
use crate::model::RelPath;
use crate::{Error, Result, limits, parse_word};

impl Checkout {
    /// Records what the citations point at, forgets a source that cannot be read again, and returns lint's warnings.
    /// `now` is in seconds since the Unix epoch.
    pub fn review(&self, publish: &mut Publish, off: &[Check], now: i64) -> Result<Vec<Warning>> {
        // Standard input is gone once it is read, and a sync rewrites its own copies.
        let is_lasting = |path: &str| path.starts_with('/') && !path.starts_with("/dev/") && !self.is_projected(path);
        publish.source.take_if(|source| source.address.strip_prefix("path:").is_some_and(|path| !is_lasting(path)));
        self.record_citations(publish);
        self.lint(Subject::new(publish.key.kind, &publish.files, &self.harnesses, now), off)
    }

    /// Runs the checks that neither `off` nor `flicker.toml` switches off, with citations held against this checkout.
    pub fn lint(&self, subject: Subject<'_>, off: &[Check]) -> Result<Vec<Warning>> {
        let set = self.settings()?.lint_off.into_iter().map(|name| {
            parse_word("lint check", &name).map_err(|error| Error::invalid(error.message).about("flicker.toml"))
        });
        let off = set.chain(off.iter().copied().map(Ok)).collect::<Result<Vec<_>>>()?;
        Ok(lint::lint(&Subject { cited: Some(&|path| self.cited_text(path)), ..subject }, &off))
    }

    pub(super) fn record_citations(&self, publish: &mut Publish) {
        publish.citations = lint::citations_of(&publish.files, &|path| self.cited_text(path));
    }

    /// The text of a project file that an entry cites.
    pub(super) fn cited_text(&self, path: &RelPath) -> Option<String> {
        self.read_text(&path.clone().into(), limits::TEXT_BYTES).ok().flatten()
    }

    /// Whether an absolute path lies in a folder that a sync writes.
    fn is_projected(&self, path: &str) -> bool {
        let (homes, place) = (&self.machine.homes, Place::User(path.into()));
        let folders = self.harnesses.iter().flat_map(|harness| harness.declaration().written_addresses());
        let mut folders = folders.map(|folder| homes.place(&folder)).chain([super::local_folder().into()]);
        folders.any(|folder| place.below(&Place::User(homes.absolute(&folder).into())).is_some())
    }
}
