//! The result of a command, independent of the format that it is printed in.

use flicker_domain::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::cell::lines_of;

/// What a command has to say.
#[derive(Default, Serialize, Deserialize)]
#[must_use]
pub(crate) struct Report {
    /// The answer in one sentence. It says so when there is nothing.
    pub(super) summary: String,
    pub(super) facts: Map<String, Value>,
    /// Whether the text format lists the facts. It usually does not, since the summary states them.
    pub(super) shows_facts: bool,
    pub(super) tables: Vec<Table>,
    /// A long text, such as a diff, by its name.
    pub(super) body: Option<(String, String)>,
    pub(super) warnings: Vec<String>,
    /// Commands to run next. The flag says whether the text format shows the command too.
    pub(super) next: Vec<(String, bool)>,
    pub(super) failed: bool,
    pub(super) wrote: bool,
    /// Output that is the same in every format, such as a completion script.
    pub(super) raw: Option<String>,
    /// The results of a command that ran in several projects, by their paths.
    #[serde(skip)]
    pub(super) projects: Vec<(String, Result<Report>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Table {
    pub(super) name: String,
    /// The first four are what TOON shows by default.
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<Value>>,
    pub(super) style: Style,
    /// How many rows to show without `--full`.
    pub(super) most: usize,
}

/// How text shows a table.
#[derive(Serialize, Deserialize)]
pub(super) enum Style {
    /// This many columns, lined up under a header.
    Aligned(usize),
    /// One line for each row, on stdout.
    Lines(Vec<String>),
    /// One line for each row, on stderr.
    Problems(Vec<String>),
    Hidden,
}

/// Builds one row of a table. `%x` uses `x`'s `Display`, `?x` does the same for an `Option`, and
/// any other value is serialised as JSON.
macro_rules! cells {
    (@[$($done:expr),*]) => { [$($done),*] };
    (@[$($done:expr),*] % $cell:expr $(, $($rest:tt)*)?) => {
        cells!(@[$($done,)* serde_json::Value::String($cell.to_string())] $($($rest)*)?)
    };
    (@[$($done:expr),*] ? $cell:expr $(, $($rest:tt)*)?) => {
        cells!(
            @[$($done,)* serde_json::Value::from($cell.as_ref().map(ToString::to_string))]
            $($($rest)*)?
        )
    };
    (@[$($done:expr),*] $cell:expr $(, $($rest:tt)*)?) => {
        cells!(@[$($done,)* serde_json::json!($cell)] $($($rest)*)?)
    };
    ($($cells:tt)*) => { cells!(@[] $($cells)*) };
}

pub(crate) use cells;

/// Returns a row's first `N` cells, so that a line formatter can bind them by name.
pub(crate) fn first_cells<const N: usize>(row: &[String]) -> &[String; N] {
    row.first_chunk()
        .expect("a formatter names no more cells than its table has columns")
}

impl Table {
    pub(crate) fn new<const N: usize>(
        name: &'static str,
        columns: &'static [&'static str; N],
        rows: impl IntoIterator<Item = [Value; N]>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            columns: columns.map(str::to_owned).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
            style: Style::Aligned(N),
            most: usize::MAX,
        }
    }

    /// Limits the text format to this many leading columns, unless `--full` is given.
    pub(crate) fn showing(self, columns: usize) -> Self {
        Self {
            style: Style::Aligned(columns),
            ..self
        }
    }

    /// Makes the text format print each row with `line`, on stdout.
    pub(crate) fn in_lines(self, line: fn(&[String]) -> String) -> Self {
        Self {
            style: Style::Lines(lines_of(&self.rows, line)),
            ..self
        }
    }

    /// Makes the text format print one of these texts for each row, on stdout. Their line breaks
    /// are kept, so the caller must see that other people's text cannot pass for Flicker's own.
    pub(crate) fn with_lines(self, lines: Vec<String>) -> Self {
        Self {
            style: Style::Lines(lines),
            ..self
        }
    }

    /// Makes the text format print each row with `line`, on stderr.
    pub(crate) fn in_problems(self, line: fn(&[String]) -> String) -> Self {
        Self {
            style: Style::Problems(lines_of(&self.rows, line)),
            ..self
        }
    }

    /// Leaves the table out of the text format, where the summary or the warnings cover it.
    pub(crate) fn hidden(self) -> Self {
        Self {
            style: Style::Hidden,
            ..self
        }
    }

    pub(crate) fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// The columns that `--fields` names, unless it names none of this table's.
    pub(super) fn chosen(&self, fields: &[String]) -> Option<Vec<usize>> {
        let chosen: Vec<usize> = fields
            .iter()
            .filter_map(|field| self.columns.iter().position(|column| column == field))
            .collect();
        (!chosen.is_empty()).then_some(chosen)
    }
}

impl Report {
    pub(crate) fn new(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            ..Self::default()
        }
    }

    /// The result of a command that may have changed something.
    pub(crate) fn of_write(summary: impl Into<String>) -> Self {
        Self {
            wrote: true,
            ..Self::new(summary)
        }
    }

    pub(crate) fn of_projects(summary: String, projects: Vec<(String, Result<Self>)>) -> Self {
        Self {
            projects,
            ..Self::of_write(summary)
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        !self.failed
    }

    /// The exit code, which for several projects is the highest of theirs.
    pub(super) fn exit_code(&self) -> u8 {
        let codes = self.projects.iter().map(|(_, result)| match result {
            Ok(report) => report.exit_code(),
            Err(error) => super::exit_code_of(error),
        });
        codes.max().unwrap_or(u8::from(self.failed))
    }

    pub(crate) fn adding_to_summary(mut self, sentence: &str) -> Self {
        self.summary = format!("{}. {sentence}", self.summary);
        self
    }

    pub(crate) fn raw(text: String) -> Self {
        Self {
            raw: Some(text),
            ..Self::default()
        }
    }

    pub(crate) fn fact(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.facts.insert(name.to_owned(), value.into());
        self
    }

    pub(crate) fn facts<const N: usize>(mut self, names: [&str; N], values: [Value; N]) -> Self {
        self.facts
            .extend(names.map(str::to_owned).into_iter().zip(values));
        self
    }

    pub(crate) fn showing_facts(self) -> Self {
        Self {
            shows_facts: true,
            ..self
        }
    }

    pub(crate) fn table(mut self, table: Table) -> Self {
        self.tables.push(table);
        self
    }

    /// Leaves one of its tables out of the text format.
    pub(crate) fn hiding(mut self, name: &str) -> Self {
        for table in self.tables.iter_mut().filter(|table| table.name == name) {
            table.style = Style::Hidden;
        }
        self
    }

    /// Adds the table that is the main result, and its number of rows as the fact `total`.
    pub(crate) fn listing(self, table: Table) -> Self {
        self.fact("total", table.rows.len()).table(table)
    }

    pub(crate) fn body(self, name: &'static str, text: String) -> Self {
        Self {
            body: Some((name.to_owned(), text)),
            ..self
        }
    }

    pub(crate) fn warn(mut self, warnings: impl IntoIterator<Item = impl ToString>) -> Self {
        self.warnings
            .extend(warnings.into_iter().map(|warning| warning.to_string()));
        self
    }

    /// Suggests a command that has to be run next. Every format shows it.
    pub(crate) fn then(mut self, command: impl Into<Option<String>>) -> Self {
        self.next
            .extend(command.into().map(|command| (command, true)));
        self
    }

    /// Makes the suggested commands work from the folder above a project.
    pub(crate) fn in_folder(mut self, path: &str) -> Self {
        if path != "." {
            let path = flicker_domain::text::shell_word(path);
            for (command, _) in &mut self.next {
                *command = format!("(cd {path} && {command})");
            }
        }
        self
    }

    /// Suggests a command that an agent may want next. Only JSON and TOON show it.
    pub(crate) fn or_try(mut self, command: impl Into<Option<String>>) -> Self {
        self.next
            .extend(command.into().map(|command| (command, false)));
        self
    }

    pub(crate) fn failing_if(self, failed: bool) -> Self {
        Self {
            failed: self.failed || failed,
            ..self
        }
    }

    /// Merges in the report of a later step, whose suggested commands replace this one's.
    pub(crate) fn and(mut self, later: Self) -> Self {
        self.summary = if self.summary.is_empty() {
            later.summary
        } else {
            format!("{}. {}", self.summary, later.summary)
        };
        self.facts.extend(later.facts);
        self.tables.extend(later.tables);
        self.warnings.extend(later.warnings);
        Self {
            next: later.next,
            failed: self.failed || later.failed,
            wrote: self.wrote || later.wrote,
            ..self
        }
    }

    /// The names that `--fields` can choose from, here or in any of the projects' reports.
    fn field_names(&self) -> Vec<&str> {
        let columns = self.tables.iter().flat_map(|table| &table.columns);
        let mut names: Vec<&str> = columns
            .chain(self.facts.keys())
            .chain(self.body.iter().map(|(name, _)| name))
            .map(String::as_str)
            .collect();
        for (_, result) in &self.projects {
            if let Ok(report) = result {
                names.extend(report.field_names());
            }
        }
        names
    }

    pub(super) fn check_fields(&self, fields: &[String]) -> Result<()> {
        let mut known = self.field_names();
        let Some(unknown) = fields.iter().find(|field| !known.contains(&field.as_str())) else {
            return Ok(());
        };
        known.sort_unstable();
        known.dedup();
        Err(
            Error::usage(format!("`{unknown}` is not a field of this result"))
                .hint(format!("pass `--fields` with some of: {}", known.join(","))),
        )
    }

    /// Whether to print a fact. `--fields` filters the facts only if it names no table's column.
    pub(super) fn has_fact(&self, name: &str, fields: &[String]) -> bool {
        fields.is_empty()
            || self
                .tables
                .iter()
                .any(|table| table.chosen(fields).is_some())
            || fields.iter().any(|field| field == name)
    }
}
