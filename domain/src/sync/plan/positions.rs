//! Editing a list whose items must keep their positions, because a harness approves them by that.

use serde_json::Value;

use super::{Step, found_value};
use crate::ports::Edit;
use crate::projection::Body;

/// One such list, before and after a sync.
pub(super) struct StableList<'a> {
    pub(super) key: &'a [String],
    old: &'a [Value],
    new: Vec<&'a Value>,
}

impl<'a> StableList<'a> {
    /// Applies steps that are all about one list. A removed item leaves a placeholder, which a new
    /// item may take. Placeholders at the end are dropped.
    pub(super) fn after(steps: &[&'a Step], data: &'a Value, placeholder: &'a Value) -> Self {
        let key = steps[0].spot.key.as_slice();
        let old = key.iter().fold(data, |value, part| &value[part]);
        let old = old.as_array().map_or(&[][..], Vec::as_slice);
        let mut new: Vec<&Value> = old.iter().collect();

        for step in steps.iter().filter(|step| step.wanted.is_none()) {
            let Ok(Some(found)) = found_value(data, &step.spot) else {
                continue;
            };
            if let Some(index) = old.iter().position(|item| std::ptr::eq(item, found)) {
                new[index] = placeholder;
            }
        }
        for wanted in steps.iter().filter_map(|step| step.wanted.as_ref()) {
            let (Body::Value(item) | Body::Default(item)) = &wanted.body else {
                continue;
            };
            match new.iter().position(|other| *other == placeholder) {
                Some(index) => new[index] = item,
                None => new.push(item),
            }
        }
        while new.last() == Some(&placeholder) {
            new.pop();
        }
        Self { key, old, new }
    }

    pub(super) fn replacements(&self) -> Vec<(usize, &'a Value)> {
        let indexes = 0..self.old.len().min(self.new.len());
        let changed = indexes.filter(|index| self.old[*index] != *self.new[*index]);
        changed.map(|index| (index, self.new[index])).collect()
    }

    /// The edits at the list's end, which follow the replacements.
    pub(super) fn edits(&self) -> Vec<Edit<'a>> {
        let added = self.new.iter().skip(self.old.len());
        let removed = self.old.iter().skip(self.new.len()).rev();
        let added = added.map(|item| Edit::Append(self.key, item));
        added
            .chain(removed.map(|item| Edit::RemoveItem(self.key, item)))
            .collect()
    }
}
