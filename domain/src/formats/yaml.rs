//! Writing YAML that every parser reads the same way, in the layout that formatters leave alone.

use serde_json::Value;

/// `key: value`, with tables and lists as indented blocks. Each line ends with LF.
pub(super) fn field(key: &str, value: &Value) -> String {
    let label = scalar(&key.into());
    match block(value) {
        Some(block) => block.lines().fold(format!("{label}:\n"), |text, line| {
            format!("{text}  {line}\n")
        }),
        None => format!("{label}: {}\n", scalar(value)),
    }
}

/// The lines of a table or a list that is not empty.
fn block(value: &Value) -> Option<String> {
    let item = |item: &Value| {
        let text = block(item).unwrap_or_else(|| scalar(item));
        format!("- {}\n", text.trim_end().replace('\n', "\n  "))
    };
    match value {
        Value::Object(table) if !table.is_empty() => {
            Some(table.iter().map(|(key, value)| field(key, value)).collect())
        }
        Value::Array(items) if !items.is_empty() => Some(items.iter().map(item).collect()),
        _ => None,
    }
}

/// JSON is YAML, once the characters that only YAML forbids or treats as line breaks are escaped.
fn scalar(value: &Value) -> String {
    let special = |c| {
        matches!(
            c,
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
    };
    let needs_escape = |c: char| special(c) || c.is_control() || c == '\\';
    match value.as_str() {
        Some(word) if is_plain_word(word) => word.into(),
        Some(text) if text.contains('"') && !text.contains(needs_escape) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        _ => {
            let escape = |c: char| {
                if special(c) {
                    format!("\\u{:04x}", u32::from(c))
                } else {
                    c.into()
                }
            };
            value.to_string().chars().map(escape).collect()
        }
    }
}

fn is_plain_word(word: &str) -> bool {
    let keyword = [
        "true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
    ];
    is_plain_key(word) && !keyword.contains(&word.to_lowercase().as_str())
}

pub(super) fn is_plain_key(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
}
