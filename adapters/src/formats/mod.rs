//! Parsing and editing config files, and encoding the cache of personal assignments.

mod cache;
mod json;
mod toml;

use std::collections::BTreeSet;

use bytes::Bytes;
use flicker_domain::checkout::{Edit, Formats, PersonalCache};
use flicker_domain::harness::Syntax;
use flicker_domain::model::Fingerprint;
use flicker_domain::text::BOM;
use flicker_domain::{Error, Result};
use serde_json::{Value, json};

pub struct TextFormats;

impl Formats for TextFormats {
    fn parse(&self, syntax: Syntax, text: &str) -> Result<Value> {
        let text = text.trim_start_matches(BOM);
        let data = match syntax {
            _ if text.trim().is_empty() => json!({}),
            Syntax::Toml => toml::parse(text)?,
            Syntax::Jsonc => json::parse_with_comments(text)?,
            _ => serde_json::from_str(text).map_err(Error::invalid)?,
        };
        if data.is_object() {
            Ok(data)
        } else {
            Err(Error::invalid("line 1 does not start an object"))
        }
    }

    fn edit(
        &self,
        syntax: Syntax,
        text: &str,
        edits: &[Edit<'_>],
        scaffolds: &mut BTreeSet<String>,
    ) -> Result<String> {
        let mut expected = self.parse(syntax, text)?;
        for edit in edits.iter() {
            apply(&mut expected, edit);
        }
        let body = text.trim_start_matches(BOM);
        let new = if syntax == Syntax::Toml {
            toml::edit(body, edits, scaffolds)?
        } else {
            json::edit(body, edits, scaffolds)?
        };
        // The file is the user's, so the new text is parsed again and refused unless it holds
        // exactly the expected data.
        let fingerprint = |data| Fingerprint::of_value(&without_empty_tables(data));
        if self
            .parse(syntax, &new)
            .is_ok_and(|found| fingerprint(found) == fingerprint(expected))
        {
            Ok([&text[..text.len() - body.len()], &new].concat())
        } else {
            Err(Error::invalid(
                "one key cannot be edited safely, because of its layout or a duplicate key",
            ))
        }
    }

    fn replace_items(
        &self,
        syntax: Syntax,
        text: &str,
        key: &[String],
        items: &[(usize, &Value)],
    ) -> Result<String> {
        if syntax == Syntax::Toml {
            return Err(Error::invalid("an item of a TOML list cannot be replaced"));
        }
        let body = text.trim_start_matches(BOM);
        Ok([
            &text[..text.len() - body.len()],
            &json::replace_items(body, key, items)?,
        ]
        .concat())
    }

    fn comments(&self, syntax: Syntax, text: &str) -> Vec<String> {
        let text = text.trim_start_matches(BOM);
        if syntax == Syntax::Toml {
            toml::comments(text)
        } else {
            json::comments(text)
        }
    }

    fn encode_kept(&self, cache: &PersonalCache) -> Bytes {
        cache::encode(cache)
    }

    fn decode_kept(&self, bytes: Bytes) -> Result<PersonalCache> {
        cache::decode(bytes)
    }
}

/// Names a change that an editor made to fit a key in, so that removing the key can undo it. `what`
/// is `made` for a container that it created, or `opened` for one that it spread over several
/// lines.
fn scaffold(what: &str, key: &[String]) -> String {
    format!("{what}:{}", key.join("/"))
}

/// Applies an edit to parsed data, to predict the editor's result. A removed key becomes an empty
/// table, which the comparison ignores.
fn apply(data: &mut Value, edit: &Edit<'_>) {
    let (Edit::Set(key, _) | Edit::Remove(key) | Edit::Append(key, _) | Edit::RemoveItem(key, _)) =
        edit;
    let slot = key.iter().try_fold(data, |value, part| {
        Some(value.as_object_mut()?.entry(part).or_insert(json!({})))
    });
    match (edit, slot) {
        (Edit::Set(_, value), Some(slot)) => *slot = (*value).clone(),
        (Edit::Remove(_), Some(slot)) => *slot = json!({}),
        (Edit::Append(_, value), Some(Value::Array(items))) => items.push((*value).clone()),
        (Edit::Append(_, value), Some(slot)) => *slot = json!([value]),
        (Edit::RemoveItem(_, value), Some(Value::Array(items))) => {
            if let Some(at) = items.iter().rposition(|item| item == *value) {
                items.remove(at);
            }
        }
        _ => {}
    }
}

fn without_empty_tables(data: Value) -> Value {
    let Value::Object(table) = data else {
        return data;
    };
    let inner = table
        .into_iter()
        .map(|(key, value)| (key, without_empty_tables(value)));
    inner
        .filter(|(_, value)| *value != json!({}) && *value != json!([]))
        .collect()
}
