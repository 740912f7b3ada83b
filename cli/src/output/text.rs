//! A report for people: data on stdout, warnings and hints on stderr.

use std::io::IsTerminal;

use flicker_domain::Error;
use flicker_domain::text::{escape_controls, excerpt, is_display_control, join, single_spaced};

use super::cell::cell_text;
use super::report::Style;
use super::{Report, Table, print};

const CELL_CHARS: usize = 100;

pub(super) fn print_report(report: &Report, fields: &[String], full: bool) {
    for (path, result) in &report.projects {
        print(&format!("## {}\n", escape_controls(path)), "");
        match result {
            Ok(report) => print_report(report, fields, full),
            Err(error) => print(
                "",
                &problem("error", &format!("{path}: {}", error.message), &error.hints),
            ),
        }
        print("\n", "");
    }
    let (mut out, mut err) = (String::new(), String::new());
    let is_column = |name: &str| {
        report
            .tables
            .iter()
            .any(|table| table.columns.iter().any(|column| column == name))
    };
    let facts = report.facts.iter().filter(|(name, value)| {
        if fields.is_empty() {
            report.shows_facts && !cell_text(value).is_empty()
        } else {
            fields.contains(name) && !is_column(name)
        }
    });
    out += &aligned(
        facts
            .map(|(name, value)| {
                vec![
                    format!("{}:", name.replace('_', " ")),
                    single_spaced(&cell_text(value)),
                ]
            })
            .collect(),
    );
    for table in report.tables.iter().filter(|table| !table.rows.is_empty()) {
        let most = if full { usize::MAX } else { table.most };
        let rows = || {
            let shown = table.rows.iter().take(most);
            shown.map(|row| row.iter().map(cell_text).collect::<Vec<_>>())
        };
        let lines = |lines: &[String]| join(lines.iter().take(most), "\n") + "\n";
        match (table.chosen(fields), &table.style) {
            (Some(columns), _) => out += &grid(table, &columns, rows(), usize::MAX),
            (None, Style::Aligned(_)) if full => {
                out += &grid(
                    table,
                    &Vec::from_iter(0..table.columns.len()),
                    rows(),
                    usize::MAX,
                )
            }
            (None, Style::Aligned(count)) => {
                out += &grid(table, &Vec::from_iter(0..*count), rows(), CELL_CHARS)
            }
            (None, Style::Lines(all)) => out += &lines(all),
            (None, Style::Problems(all)) => err += &lines(all),
            (None, Style::Hidden) => continue,
        }
        if table.rows.len() > table.most && !full {
            out += &format!(
                "… and {} more; add --full to see them\n",
                table.rows.len() - table.most
            );
        }
    }
    let mut out = printable(&out);
    match report
        .body
        .as_ref()
        .filter(|(name, text)| !text.is_empty() && report.has_fact(name, fields))
    {
        // The body may be piped on, so nothing else follows it on stdout.
        Some((_, text)) => {
            out += if out.is_empty() { "" } else { "\n" };
            out += &if std::io::stdout().is_terminal() {
                printable(text)
            } else {
                text.clone()
            };
            out += if text.ends_with('\n') { "" } else { "\n" };
            if !report.shows_facts {
                err += &format!("{}\n", report.summary);
            }
        }
        None if !report.summary.is_empty() => out += &printable(&format!("{}\n", report.summary)),
        None => {}
    }
    err.extend(
        report
            .warnings
            .iter()
            .map(|warning| problem("warning", warning, &[])),
    );
    err.extend(
        report
            .next
            .iter()
            .filter(|(_, for_people)| *for_people)
            .map(|(command, _)| format!("hint: run `{command}`\n")),
    );
    print(&out, &printable(&err));
}

pub(super) fn problem(level: &str, message: &str, hints: &[String]) -> String {
    let hints = hints
        .iter()
        .map(|hint| format!("hint: {}\n", escape_controls(hint)));
    format!(
        "{level}: {}\n{}",
        escape_controls(message),
        hints.collect::<String>()
    )
}

/// An error with its hints, for a report that has other things to say too.
pub(crate) fn in_one_line(error: &Error) -> String {
    join([&error.message].into_iter().chain(&error.hints), "; ")
}

/// Replaces control characters, so that text from other people cannot control the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(
        |c: char| is_display_control(c) && !matches!(c, '\n' | '\t'),
        "\u{fffd}",
    )
}

fn grid(
    table: &Table,
    columns: &[usize],
    rows: impl Iterator<Item = Vec<String>>,
    most_chars: usize,
) -> String {
    let header = columns
        .iter()
        .map(|at| table.columns[*at].replace('_', " ").to_uppercase())
        .collect();
    aligned(
        [header]
            .into_iter()
            .chain(rows.map(|row| {
                columns
                    .iter()
                    .map(|at| excerpt(&row[*at], most_chars))
                    .collect()
            }))
            .collect(),
    )
}

fn aligned(rows: Vec<Vec<String>>) -> String {
    let widest = |at: usize| {
        rows.iter()
            .map(|row| row[at].chars().count())
            .max()
            .unwrap_or(0)
            .min(CELL_CHARS)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let line = |row: &Vec<String>| {
        format!(
            "{}\n",
            join(
                row.iter()
                    .zip(&widths)
                    .map(|(cell, width)| format!("{cell:width$}")),
                "  "
            )
            .trim_end()
        )
    };
    rows.iter().map(line).collect()
}
