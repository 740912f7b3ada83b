//! Gives each harness an entry once, although some read the files that are written for others.

use std::collections::BTreeMap;

use super::{Builder, GapKind, OutputGroup, Placed};
use crate::harness::{FilePath, Harness, Placement, Scope};
use crate::model::{AssignedVersion, Digest, EntryKey, EntryKind, Name};

/// Where each entry of a layer is written. It stays empty unless a harness reads another's files.
pub(super) type Copies = BTreeMap<EntryKey, Vec<EntryCopy>>;

pub(super) struct EntryCopy {
    /// `None` if the harness gets the entry from a file that no harness has to itself.
    path: Option<FilePath>,
    content: Digest,
    /// The harnesses that get the entry from here.
    readers: Vec<Name>,
}

impl Builder<'_> {
    /// Adds an entry's output for a harness, unless it gets the same from another's file.
    pub(crate) fn place_once(
        &mut self,
        harness: &Harness,
        assigned: &AssignedVersion,
        placement: Placement,
    ) -> Placed {
        let key = assigned.key();
        let group = OutputGroup::Entry(key.clone());
        if !self.has_overlap {
            return self.place(&group, placement);
        }
        let outputs = placement?;
        let path = self.first_path(&outputs);
        let is_taken = path.is_some()
            && self
                .copies
                .get(key)
                .into_iter()
                .flatten()
                .any(|copy| copy.path == path);
        let needs_own = path.is_none() || (harness.prefers_own(key.entry_kind()) && !is_taken);
        if !needs_own && self.take_from_another(harness, assigned) {
            return Ok(());
        }
        if let Some(path) = path.as_ref().filter(|_| is_taken) {
            return Err(format!("{path} has another harness's version of it").into());
        }
        self.place(&group, Ok(outputs))?;
        self.note_copy(harness, assigned, path);
        Ok(())
    }

    /// Has the harness get this version from another's file, if it reads one that has it.
    pub(crate) fn take_from_another(
        &mut self,
        harness: &Harness,
        assigned: &AssignedVersion,
    ) -> bool {
        let (key, facts) = (assigned.key(), self.cx.facts);
        let mut copies = self.copies.get_mut(key).into_iter().flatten();
        let found = copies.find(|copy| {
            copy.path
                .as_ref()
                .is_some_and(|path| harness.also_reads(key.entry_kind(), path, facts))
                && copy.content == assigned.version.content.digest()
        });
        found
            .map(|copy| copy.readers.push(harness.id().clone()))
            .is_some()
    }

    /// The file with this entry that the harness reads, and that is written for another.
    pub(crate) fn file_of_another(&self, harness: &Harness, key: &EntryKey) -> Option<&FilePath> {
        let mut paths = self
            .copies
            .get(key)?
            .iter()
            .filter_map(|copy| copy.path.as_ref());
        paths.find(|path| harness.also_reads(key.entry_kind(), path, self.cx.facts))
    }

    /// Records that the harness gets this version from its own file.
    pub(crate) fn note_copy(
        &mut self,
        harness: &Harness,
        assigned: &AssignedVersion,
        path: Option<FilePath>,
    ) {
        if self.has_overlap {
            self.copies
                .entry(assigned.key().clone())
                .or_default()
                .push(EntryCopy {
                    path,
                    content: assigned.version.content.digest(),
                    readers: vec![harness.id().clone()],
                });
        }
    }

    /// Keeps each copy from the harnesses that read it and that it is not for, or reports a leak.
    pub(super) fn close_overlaps(&mut self) {
        let cx = self.cx;
        for (key, copies) in std::mem::take(&mut self.copies) {
            let kind = key.entry_kind();
            for harness in cx.enabled.iter() {
                let own = copies
                    .iter()
                    .find(|copy| copy.readers.contains(harness.id()));
                for copy in copies
                    .iter()
                    .filter(|copy| !copy.readers.contains(harness.id()))
                {
                    let Some(path) = copy
                        .path
                        .as_ref()
                        .filter(|path| harness.also_reads(kind, path, cx.facts))
                    else {
                        continue;
                    };
                    let consequence = match own {
                        Some(_) if harness.prefers_own(kind) => continue,
                        Some(own) if own.content == copy.content => "so gets it twice".to_owned(),
                        Some(_) => "so gets another version beside its own".to_owned(),
                        None => match self.exclude(harness, &key) {
                            Ok(()) => continue,
                            Err(reason) => reason.0,
                        },
                    };
                    self.gap(
                        GapKind::Leak,
                        &key,
                        harness.id(),
                        format!("it reads {path} too, and {consequence}"),
                    );
                }
            }
        }
    }

    fn exclude(&mut self, harness: &Harness, key: &EntryKey) -> Placed {
        if !key.is(EntryKind::MCP) || self.scope != Scope::Shared {
            return Err("nothing there can be kept from it".into());
        }
        let placement = harness.exclude_server(&key.name, self.cx.facts);
        self.place(&OutputGroup::Entry(key.clone()), placement)
    }
}
