//! One top-level field of frontmatter, as it was typed.

use serde_json::Value;

use crate::formats::yaml;
use crate::text;

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// `None` for comments above the first key.
    pub(super) key: Option<String>,
    pub(super) source: String,
    pub(super) value: Value,
    /// The field's line number in the original file, counted from 1.
    pub(super) line: usize,
    /// Whether this is a description whose examples hold lines that look like keys.
    pub(super) runs_on: bool,
}

impl Field {
    pub(super) fn written(key: &str, value: Value, line_end: &str, line: usize) -> Self {
        let source = text::with_line_end(&yaml::field(key, &value), line_end);
        Self {
            key: Some(key.into()),
            source,
            value,
            line,
            runs_on: false,
        }
    }

    /// Why a YAML parser would not give the author what they typed.
    pub(super) fn misreading(&self, key: &str, parsed: Option<&Value>) -> Option<&'static str> {
        if self.runs_on {
            return Some("runs on into lines that YAML reads as other keys");
        }
        let Some(parsed) = parsed else {
            return Some("is not valid YAML");
        };
        let typed = self
            .source
            .split_once(':')
            .map_or("", |(_, value)| value.trim());
        let plain = !typed.starts_with(['"', '\'', '|', '>', '&', '*', '!']);
        let starts_with_comment = typed.starts_with('#') && typed.len() > 1;
        let has_comment = || starts_with_comment || self.as_typed().contains(" #");
        match (key, parsed) {
            ("description", Value::String(_))
                if plain && !typed.starts_with('#') && has_comment() =>
            {
                Some("is cut short at ` #`")
            }
            ("description", Value::Null) if has_comment() && !typed.starts_with("# ") => {
                Some("is cut short at ` #`")
            }
            ("name" | "description", Value::String(_) | Value::Null) => None,
            ("name" | "description", _) => Some("is not read as text"),
            _ => None,
        }
    }

    /// The value's lines, joined as YAML folds them.
    pub(super) fn as_typed(&self) -> String {
        let value = self.source.split_once(':').map_or("", |(_, value)| value);
        if self.runs_on {
            return text::with_lf(value.trim()).into_owned();
        }
        let lines = value
            .split('\n')
            .enumerate()
            .filter(|(index, line)| *index == 0 || !line.starts_with('#'));
        let mut words: Vec<&str> = lines
            .map(|(_, line)| line.trim())
            .filter(|line| !line.is_empty())
            .collect();
        if words.len() > 1 && matches!(words[0], ">" | ">-" | "|" | "|-") {
            words.remove(0);
        }
        let typed = words.join(" ");
        let unquoted = ['"', '\'']
            .iter()
            .find_map(|quote| typed.strip_prefix(*quote)?.strip_suffix(*quote));
        unquoted.map_or_else(|| typed.clone(), str::to_owned)
    }
}

/// Splits the YAML before each line that starts a top-level key. The values are not parsed yet.
pub(super) fn split_fields(source: &str, first_line: usize) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut rest = source;
    for (index, line) in source.split_inclusive('\n').enumerate() {
        let key = line.split_once(':').and_then(|(key, value)| {
            let key = key.trim_end().trim_matches(['"', '\'']);
            let spaced = value.is_empty() || value.starts_with(char::is_whitespace);
            (yaml::is_plain_key(key) && (spaced || matches!(key, "name" | "description")))
                .then(|| key.to_owned())
        });
        match fields.last_mut() {
            Some(field) if key.is_none() || continues_examples(field, rest) => {
                field.runs_on |= key.is_some();
                field.source.push_str(line);
            }
            _ => fields.push(Field {
                key,
                source: line.into(),
                value: Value::Null,
                line: first_line + index,
                runs_on: false,
            }),
        }
        rest = &rest[line.len()..];
    }
    fields
}

/// Whether the text after a description is still part of its `<example>` blocks.
fn continues_examples(field: &Field, rest: &str) -> bool {
    if field.key.as_deref() != Some("description") || !rest.contains("</example>") {
        return false;
    }
    let is_open = field.source.rfind("<example>") > field.source.rfind("</example>");
    let after_label = rest
        .strip_prefix("Examples:")
        .or_else(|| rest.strip_prefix("Example:"));
    is_open || after_label.is_some_and(|after| after.trim_start().starts_with("<example>"))
}
