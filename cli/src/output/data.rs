//! A report as data. JSON and TOON encode the same value, except that TOON is brief unless it is asked for more.

use serde_json::{Map, Value};

use super::{Report, Table};

const BRIEF_COLUMNS: usize = 4;
const BRIEF_ROWS: usize = 200;
const BRIEF_CELL_CHARS: usize = 240;
const BRIEF_BODY_CHARS: usize = 1_500;

pub(super) fn of(report: Report, fields: &[String], brief: bool) -> Value {
    let cut = |value: Value, most: usize| match value
        .as_str()
        .filter(|_| brief)
        .and_then(|text| Some((text, text.char_indices().nth(most)?.0)))
    {
        Some((text, end)) => {
            format!("{}… (cut, {} characters in all; add --full)", &text[..end], text.chars().count()).into()
        }
        None => value,
    };
    let mut data = Map::from_iter([("summary".to_owned(), report.summary.as_str().into())]);
    let facts = report.facts.iter().filter(|(name, _)| report.has_fact(name, fields));
    data.extend(facts.map(|(name, value)| (name.clone(), cut(value.clone(), BRIEF_BODY_CHARS))));
    let body = report.body.clone().filter(|(name, _)| report.has_fact(name, fields));
    for table in report.tables {
        let columns = table
            .chosen(fields)
            .unwrap_or_else(|| (0..table.columns.len()).take(if brief { BRIEF_COLUMNS } else { usize::MAX }).collect());
        let (Table { name, columns: names, rows, most, .. }, total) = (&table, table.rows.len());
        let shown = if brief { total.min(*most).min(BRIEF_ROWS) } else { total };
        let row = |row: &Vec<Value>| {
            columns
                .iter()
                .map(|at| (names[*at].to_owned(), cut(row[*at].clone(), BRIEF_CELL_CHARS)))
                .collect::<Map<_, _>>()
        };
        data.insert((*name).to_owned(), rows[..shown].iter().map(row).collect());
        data.extend(
            (shown < total).then(|| (format!("{name}_cut"), format!("{shown} of {total} shown; add --full").into())),
        );
    }
    data.extend(body.map(|(name, text)| (name.to_owned(), cut(text.into(), BRIEF_BODY_CHARS))));
    data.insert("warnings".into(), report.warnings.into());
    data.insert("next".into(), report.next.into_iter().map(|(command, _)| command).collect());
    data.into()
}
