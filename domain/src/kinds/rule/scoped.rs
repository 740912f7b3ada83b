//! Projecting scoped rules: on demand where a harness can do that, and else with its other rules.

use std::collections::{BTreeMap, BTreeSet};

use super::project::part;
use super::scope::{RuleScope, is_scoped};
use crate::document::Part;
use crate::formats::Blobs;
use crate::harness::{Harness, Item, Scope};
use crate::kinds::copies::StoredCopy;
use crate::model::{AssignedVersion, Digest, EntryKey, EntryKind, Name, RelPath};
use crate::projection::{Builder, Effective, Loading, OutputGroup, Wanted};
use crate::{Result, document};

/// A longer rule is left to a pointer where it cannot be loaded on demand. This is about 500
/// tokens.
pub(crate) const LONGEST_INLINE_BYTES: usize = 2_000;

/// What is left for the harnesses' own routes, once the scoped rules are placed.
#[derive(Default)]
pub(super) struct Scoped {
    on_demand: BTreeSet<(Name, EntryKey)>,
    pointers: BTreeMap<(EntryKey, Digest), String>,
}

impl Scoped {
    /// Adds each scoped rule's stored copy, and delivers those that a harness loads on demand.
    /// `name_of` gives the name to write a rule under.
    pub(super) fn place(
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        name_of: impl Fn(&EntryKey) -> Name,
    ) -> Result<Self> {
        let (cx, mut scoped) = (builder.cx, Self::default());
        let mut nested = BTreeMap::new();
        for harness in cx.enabled.iter() {
            for assigned in effective
                .of_kind(harness.id(), EntryKind::RULE)
                .filter(|assigned| is_scoped(assigned))
            {
                let (key, content) = (assigned.key(), &assigned.version.content);
                let group = OutputGroup::Entry(key.clone());
                let (scope, body) = RuleScope::of_version(content, cx.blobs)?;
                let copy = StoredCopy::of(builder, effective, harness, assigned);
                // A folder has one AGENTS.md, which the first rule for it gets.
                let document = nested_document(builder, effective, assigned, &scope)
                    .filter(|path| *nested.entry(path.clone()).or_insert(key) == key);
                if copy.is_new {
                    builder.push(Wanted::file(
                        group.clone(),
                        copy.path.clone().into(),
                        scope.with_frontmatter(&body),
                    ));
                    if let Some(path) = &document {
                        builder.push(Wanted::file(
                            group.clone(),
                            path.clone().into(),
                            body.clone(),
                        ));
                    }
                }

                let name = name_of(key);
                let item = Item {
                    name: &name,
                    paths: &scope.paths,
                    is_nested_document: document.is_some(),
                    ..Item::new(key, &body)
                };
                let loading = if builder
                    .place_once(
                        harness,
                        assigned,
                        harness.place(&item, builder.scope, cx.facts),
                    )
                    .is_ok()
                {
                    builder.deliver(assigned, harness.id(), Ok(()));
                    scoped.on_demand.insert((harness.id().clone(), key.clone()));
                    Loading::OnDemand
                } else if body.len() > LONGEST_INLINE_BYTES {
                    let pointer = scope.pointer(&document.unwrap_or(copy.path));
                    scoped
                        .pointers
                        .insert((key.clone(), content.digest()), pointer);
                    Loading::Pointer
                } else {
                    Loading::Always
                };
                builder.note_loading(key, harness.id(), loading);
            }
        }
        Ok(scoped)
    }

    /// Whether the harness has the rule already, on demand.
    pub(super) fn is_delivered(&self, harness: &Harness, assigned: &AssignedVersion) -> bool {
        is_scoped(assigned)
            && self
                .on_demand
                .contains(&(harness.id().clone(), assigned.key().clone()))
    }

    /// The text of each rule, or the pointer to it.
    pub(super) fn parts<'a>(
        &'a self,
        rules: &[&AssignedVersion],
        blobs: &'a Blobs,
    ) -> Result<Vec<Part<'a>>> {
        let pointer = |assigned: &AssignedVersion| {
            let version = is_scoped(assigned)
                .then(|| (assigned.key().clone(), assigned.version.content.digest()))?;
            self.pointers.get(&version)
        };
        let part = |assigned: &&AssignedVersion| match pointer(assigned) {
            Some(pointer) => Ok(Part::plain(pointer)),
            None => part(&assigned.version, blobs),
        };
        rules.iter().map(part).collect()
    }
}

/// The AGENTS.md that a rule for a folder is written as. Every harness reads that file when it
/// starts there, so it must be one that they all get, and that may be committed.
fn nested_document(
    builder: &Builder<'_>,
    effective: &Effective<'_>,
    assigned: &AssignedVersion,
    scope: &RuleScope,
) -> Option<RelPath> {
    let cx = builder.cx;
    let is_for_all = cx
        .known
        .iter()
        .all(|harness| effective.gives(harness.id(), assigned));
    let is_committed = builder.scope == Scope::Shared && !cx.facts.overlay;
    let folder = scope
        .folder
        .as_ref()
        .filter(|_| is_for_all && is_committed)?;
    Some(folder.join(&document::path()))
}
