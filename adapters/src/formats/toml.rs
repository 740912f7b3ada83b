//! Editing TOML. `toml_edit` normalises line ends, so its changes are carried over to the user's
//! lines by a diff.

use std::collections::BTreeSet;

use flicker_domain::checkout::Edit;
use flicker_domain::{Error, Result, text};
use serde_json::Value;
use similar::ChangeTag;
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, Table};
use toml_parser::lexer::TokenKind;

use super::scaffold;

struct Editor<'a> {
    scaffolds: &'a mut BTreeSet<String>,
    /// The user's comments that were attached to removed items. They stay in the file.
    comments: BTreeSet<String>,
}

/// Parses TOML. An error gives only the line's number, since the line may hold a secret.
pub(super) fn parse(source: &str) -> Result<Value> {
    toml::from_str(source).map_err(|error| {
        let line = source.as_bytes()[..error.span().map_or(0, |span| span.start)]
            .iter()
            .filter(|byte| **byte == b'\n')
            .count()
            + 1;
        Error::invalid(format!("{} at line {line}", error.message().trim()))
    })
}

pub(super) fn comments(source: &str) -> Vec<String> {
    let tokens = toml_parser::Source::new(source)
        .lex()
        .filter(|token| token.kind() == TokenKind::Comment);
    tokens
        .map(|token| {
            source[token.span().start()..token.span().end()]
                .trim_end()
                .to_owned()
        })
        .collect()
}

/// The length of the comments at the top that are about the file, and not about its first key.
/// Nothing goes above them.
fn header_length(source: &str) -> usize {
    let (mut header, mut offset) = (0, 0);
    for line in source.split_inclusive('\n') {
        offset += line.len();
        match line.trim() {
            // Editors read a directive such as `#:schema` only at the very top.
            directive if directive.starts_with("#:") => header = offset,
            "" if !source[..offset].trim().is_empty() => header = offset,
            comment if comment.is_empty() || comment.starts_with('#') => {}
            _ => return header,
        }
    }
    if source.trim().is_empty() {
        0
    } else {
        source.len()
    }
}

pub(super) fn edit(
    source: &str,
    edits: &[Edit<'_>],
    scaffolds: &mut BTreeSet<String>,
) -> Result<String> {
    let line_end = text::line_end(source);
    let lacks_line_end = !source.is_empty() && !source.ends_with('\n');
    let whole = format!("{source}{}", if lacks_line_end { line_end } else { "" });
    let (header, source) = whole.split_at(header_length(&whole));
    let mut document: DocumentMut = text::with_lf(source)
        .parse()
        .map_err(|error: toml_edit::TomlError| Error::invalid(error.message()))?;
    let before = document.to_string();
    if before != text::with_lf(source) {
        return Err(Error::invalid(
            "editing it would move other lines; put the dotted keys of each table next to each \
             other",
        ));
    }
    let mut editor = Editor {
        scaffolds,
        comments: BTreeSet::new(),
    };
    for edit in edits {
        match *edit {
            Edit::Set(key, value) => editor.put(document.as_item_mut(), key, value, false)?,
            Edit::Append(key, value) => editor.put(document.as_item_mut(), key, value, true)?,
            Edit::Remove(key) => editor.remove(document.as_item_mut(), key, None),
            Edit::RemoveItem(key, value) => editor.remove(document.as_item_mut(), key, Some(value)),
        }
    }

    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let after = document.to_string();
    let mut new = header.to_owned();
    for change in similar::TextDiff::from_lines(&before, &after).iter_all_changes() {
        match (change.tag(), change.old_index()) {
            (ChangeTag::Delete, _) if !editor.comments.contains(change.value().trim()) => {}
            (_, Some(index)) => new += lines.get(index).copied().unwrap_or_default(),
            (_, None) => new += &text::with_line_end(change.value(), line_end),
        }
    }
    match new.strip_suffix(line_end) {
        Some(without_line_end) if lacks_line_end => Ok(without_line_end.to_owned()),
        _ => Ok(new),
    }
}

impl Editor<'_> {
    /// Sets `key` to `value` or, with `as_item`, appends `value` to the list at `key`. Missing
    /// parents are created.
    fn put(
        &mut self,
        mut parent: &mut Item,
        key: &[String],
        value: &Value,
        as_item: bool,
    ) -> Result<()> {
        let no_container =
            || Error::invalid(format!("`{}` has no table or list to go in", key.join(".")));
        let (name, above) = key.split_last().ok_or_else(no_container)?;
        for (depth, part) in above.iter().enumerate() {
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            let empty = if parent.is_table() {
                implicit.into()
            } else {
                toml_edit::value(InlineTable::new())
            };
            parent = parent
                .as_table_like_mut()
                .ok_or_else(no_container)?
                .entry(part)
                .or_insert_with(|| {
                    self.scaffolds.insert(scaffold("made", &key[..=depth]));
                    empty
                });
        }
        let as_section = parent.is_table() && value.is_object();
        let table = parent.as_table_like_mut().ok_or_else(no_container)?;
        let value = convert(value)?;
        let section = || {
            value
                .as_inline_table()
                .cloned()
                .unwrap_or_default()
                .into_table()
        };
        match (table.get_mut(name), as_item) {
            (Some(Item::ArrayOfTables(sections)), true) => sections.push(section()),
            (Some(list), true) => list.as_array_mut().ok_or_else(no_container)?.push(value),
            (None, true) => {
                self.scaffolds.insert(scaffold("made", key));
                table.insert(
                    name,
                    if as_section {
                        ArrayOfTables::from_iter([section()]).into()
                    } else {
                        toml_edit::value(Array::from_iter([value]))
                    },
                );
            }
            (Some(Item::Table(old)), false) if as_section => {
                self.keep_comments_in(old);
                old.clear();
                old.extend(section());
            }
            (Some(old), false) => {
                let decor = old
                    .as_value()
                    .map(|old| old.decor().clone())
                    .unwrap_or_default();
                *old = toml_edit::value(value);
                if let Some(new) = old.as_value_mut() {
                    *new.decor_mut() = decor;
                }
            }
            (None, false) => {
                let item = if as_section {
                    section().into()
                } else {
                    toml_edit::value(value)
                };
                table.insert(name, item);
            }
        }
        Ok(())
    }

    /// Removes `key` or, given `item`, an equal element of the list at `key`. A container that
    /// Flicker created is removed too once it is empty.
    fn remove(&mut self, root: &mut Item, key: &[String], item: Option<&Value>) {
        let Some((name, above)) = key.split_last() else {
            return;
        };
        let Some(table) = above
            .iter()
            .try_fold(&mut *root, |item, part| {
                item.as_table_like_mut()?.get_mut(part)
            })
            .and_then(Item::as_table_like_mut)
        else {
            return;
        };
        let equals_item = |text: String| {
            parse(&format!("it = {text}")).is_ok_and(|data| Some(&data["it"]) == item)
        };
        let (emptied, is_empty) = match (table.get_mut(name), item) {
            (Some(Item::ArrayOfTables(sections)), Some(_)) => {
                let at = sections.iter().position(|section| {
                    equals_item(section.clone().into_inline_table().to_string())
                });
                if let Some(at) = at {
                    self.keep_comments_in(&sections.remove(at));
                }
                (key, sections.is_empty())
            }
            (Some(Item::Value(toml_edit::Value::Array(list))), Some(_)) => {
                let at = list
                    .iter()
                    .position(|element| equals_item(element.clone().decorated("", "").to_string()));
                if let Some(at) = at {
                    list.remove(at);
                }
                (key, list.is_empty())
            }
            (Some(_), None) => {
                if let Some(key) = table.key(name) {
                    self.keep_comments(key.leaf_decor());
                }
                if let Some(Item::Table(old)) = table.remove(name) {
                    self.keep_comments_in(&old);
                }
                (above, table.is_empty())
            }
            _ => return,
        };
        if is_empty && self.scaffolds.remove(&scaffold("made", emptied)) {
            self.remove(root, emptied, None);
        }
    }

    fn keep_comments_in(&mut self, table: &Table) {
        self.keep_comments(table.decor());
        for (name, item) in table {
            if let Some(key) = table.key(name) {
                self.keep_comments(key.leaf_decor());
            }
            if let Some(inner) = item.as_table() {
                self.keep_comments_in(inner);
            }
        }
    }

    fn keep_comments(&mut self, decor: &Decor) {
        let above = decor
            .prefix()
            .and_then(|prefix| prefix.as_str())
            .unwrap_or_default();
        self.comments.extend(
            above
                .lines()
                .map(str::trim)
                .filter(|line| line.starts_with('#'))
                .map(str::to_owned),
        );
    }
}

fn convert(value: &Value) -> Result<toml_edit::Value> {
    serde::Serialize::serialize(value, toml_edit::ser::ValueSerializer::new())
        .map_err(Error::invalid)
}
