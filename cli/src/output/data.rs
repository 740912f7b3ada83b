//! A report as data. JSON and TOON encode the same value, except that TOON is brief unless it is
//! asked for more.

use flicker_domain::Error;
use flicker_domain::text::is_display_control;
use serde_json::{Map, Value};

use super::{Report, Table};

const BRIEF_COLUMNS: usize = 4;
const BRIEF_ROWS: usize = 200;
const BRIEF_CELL_CHARS: usize = 240;
const BRIEF_BODY_CHARS: usize = 1_500;

/// Converts a report to data. With `brief`, long text is cut and tables lose rows and columns.
pub(super) fn of(report: Report, fields: &[String], brief: bool) -> Value {
    let cut = |value: Value, most: usize| match value
        .as_str()
        .and_then(|text| Some((text, text.char_indices().nth(most)?.0)))
    {
        Some((text, end)) if brief => format!(
            "{}… (cut, {} characters in all; add --full)",
            &text[..end],
            text.chars().count()
        )
        .into(),
        _ => value,
    };
    let mut data = Map::from_iter([("summary".to_owned(), report.summary.as_str().into())]);
    let facts = report
        .facts
        .iter()
        .filter(|(name, _)| report.has_fact(name, fields));
    data.extend(facts.map(|(name, value)| (name.clone(), cut(value.clone(), BRIEF_BODY_CHARS))));
    let body = report
        .body
        .clone()
        .filter(|(name, _)| report.has_fact(name, fields));
    let mut projects = Vec::new();
    for (path, result) in report.projects {
        let (code, mut own) = match result {
            Ok(report) => (report.exit_code(), of(report, fields, brief)),
            Err(error) => (super::exit_code_of(&error), of_error(&error)),
        };
        own["path"] = path.into();
        own["exit_code"] = code.into();
        projects.push(own);
    }
    if !projects.is_empty() {
        data.insert("projects".into(), projects.into());
    }
    for table in report.tables {
        let columns = table.chosen(fields).unwrap_or_else(|| {
            (0..table.columns.len())
                .take(if brief { BRIEF_COLUMNS } else { usize::MAX })
                .collect()
        });
        let Table {
            name,
            columns: names,
            rows,
            most,
            ..
        } = &table;
        let total = table.rows.len();
        let shown = if brief {
            total.min(*most).min(BRIEF_ROWS)
        } else {
            total
        };
        let row = |row: &Vec<Value>| {
            columns
                .iter()
                .map(|at| {
                    (
                        names[*at].to_owned(),
                        cut(row[*at].clone(), BRIEF_CELL_CHARS),
                    )
                })
                .collect::<Map<_, _>>()
        };
        data.insert(name.clone(), rows[..shown].iter().map(row).collect());
        if shown < total {
            data.insert(
                format!("{name}_cut"),
                format!("{shown} of {total} shown; add --full").into(),
            );
        }
    }
    data.extend(body.map(|(name, text)| (name, cut(text.into(), BRIEF_BODY_CHARS))));
    data.insert("warnings".into(), report.warnings.into());
    data.insert(
        "next".into(),
        report
            .next
            .into_iter()
            .map(|(command, _)| command)
            .collect(),
    );
    data.into()
}

/// Whether this is a control character that the encoders do not escape, though a terminal acts on
/// it.
fn needs_escape(c: char) -> bool {
    c >= '\u{7f}' && is_display_control(c)
}

pub(super) fn json(data: &Value) -> String {
    escaped(&format!("{data:#}"))
}

/// TOON has no escape for those characters, so its strings spell them out.
pub(super) fn for_toon(data: &Value) -> Value {
    match data {
        Value::String(text) => escaped(text).into(),
        Value::Array(items) => items.iter().map(for_toon).collect(),
        Value::Object(table) => table
            .iter()
            .map(|(key, value)| (key.clone(), for_toon(value)))
            .collect(),
        other => other.clone(),
    }
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Converts an error to data. `hints` is the HTTP API's name for the list, and `next` repeats it
/// for programs that rely on that name.
pub(super) fn of_error(error: &Error) -> Value {
    serde_json::json!({
        "error": error.message,
        "kind": error.kind.to_string(),
        "next": error.hints,
        "hints": error.hints,
    })
}
