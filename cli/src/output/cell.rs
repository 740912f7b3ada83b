//! A table's cells as text.

use flicker_domain::text::{escape_controls, join};
use serde_json::Value;

pub(super) fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Array(items) => join(items.iter().map(cell_text), ", "),
        other => other.to_string(),
    }
}

/// Formats each row as a line. Control characters are escaped, since a line break in a cell could
/// fake a line of Flicker's output.
pub(super) fn lines_of(rows: &[Vec<Value>], line: fn(&[String]) -> String) -> Vec<String> {
    let escaped = |cell| escape_controls(&cell_text(cell));
    rows.iter()
        .map(|row| line(&Vec::from_iter(row.iter().map(escaped))))
        .collect()
}
