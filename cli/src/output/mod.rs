//! One result value, printed as text, JSON or TOON.

mod cell;
mod data;
mod progress;
mod report;
mod text;

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::ValueEnum;
use flicker_domain::{Error, ErrorKind, Result};
pub(crate) use progress::ProgressLine;
pub(crate) use report::{Report, Table, cells, first_cells};
use serde_json::Value;
pub(crate) use text::{in_one_line, printable};

use crate::args::{Format, Global};

#[derive(Clone, Default)]
pub(crate) struct Printer {
    format: Format,
    fields: Vec<String>,
    full: bool,
}

impl Printer {
    pub(crate) fn new(global: &Global) -> Self {
        let format = if global.json {
            Format::Json
        } else {
            global.format.unwrap_or_default()
        };
        Self {
            format,
            fields: global
                .fields
                .iter()
                .map(|field| field.trim().to_owned())
                .collect(),
            full: global.full,
        }
    }

    /// Finds the output format in arguments that clap could not parse.
    pub(crate) fn from_raw_arguments() -> Self {
        let words: Vec<String> = std::env::args_os()
            .map(|word| word.to_string_lossy().into_owned())
            .collect();
        let named = words
            .iter()
            .enumerate()
            .find_map(|(at, word)| match word.as_str() {
                "--json" => Some("json".to_owned()),
                "--format" => words.get(at + 1).cloned(),
                _ => word.strip_prefix("--format=").map(str::to_owned),
            });
        let named = named.or_else(|| std::env::var("FLICKER_FORMAT").ok());
        Self {
            format: named
                .and_then(|word| Format::from_str(&word, false).ok())
                .unwrap_or_default(),
            ..Self::default()
        }
    }

    pub(crate) fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub(crate) fn report(&self, mut report: Report) -> Result<ExitCode> {
        let code = report.exit_code();
        if let Some(raw) = report.raw {
            print(&raw, "");
            return Ok(exit_code(code));
        }
        let fields = match report.check_fields(&self.fields) {
            Ok(()) => &self.fields[..],
            // The write has happened, and must not look as if it had not.
            Err(error) if report.wrote => {
                report.warnings.push(error.message);
                &[]
            }
            Err(error) => return Err(error),
        };
        match self.format {
            Format::Text => text::print_report(&report, fields, self.full),
            _ => self.print_data(&data::of(
                report,
                fields,
                self.format == Format::Toon && !self.full && fields.is_empty(),
            )),
        }
        Ok(exit_code(code))
    }

    pub(crate) fn error(&self, error: &Error) -> ExitCode {
        match self.format {
            Format::Text => print("", &text::problem("error", &error.message, &error.hints)),
            _ => self.print_data(&data::of_error(error)),
        }
        ExitCode::from(exit_code_of(error))
    }

    /// Says what is about to happen. It goes to stderr in every format.
    pub(crate) fn notice(message: &str) {
        print("", &format!("{}\n", printable(message)));
    }

    fn print_data(&self, data: &Value) {
        let toon = if self.format == Format::Toon {
            toon_format::encode_default(&data::for_toon(data)).ok()
        } else {
            None
        };
        print(
            &format!("{}\n", toon.unwrap_or_else(|| data::json(data))),
            "",
        );
    }
}

/// Set once some output could not be written. It may have held a secret that is shown only once.
static IS_OUTPUT_LOST: AtomicBool = AtomicBool::new(false);

fn print(out: &str, err: &str) {
    let written = std::io::stdout()
        .write_all(out.as_bytes())
        .and_then(|()| std::io::stdout().flush());
    // A closed pipe, as with `| head`, is not an error.
    let mut complaint = String::new();
    if let Err(error) = written
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        let is_reported = IS_OUTPUT_LOST.swap(true, Relaxed);
        if !is_reported {
            complaint = format!("error: cannot write the output: {error}\n");
        }
    }
    let _ = std::io::stderr().write_all([err, &complaint].concat().as_bytes());
}

fn exit_code_of(error: &Error) -> u8 {
    match error.kind {
        ErrorKind::Usage => 2,
        ErrorKind::Unreachable | ErrorKind::RateLimited => 3,
        _ => 1,
    }
}

fn exit_code(code: u8) -> ExitCode {
    ExitCode::from(code.max(u8::from(IS_OUTPUT_LOST.load(Relaxed))))
}
