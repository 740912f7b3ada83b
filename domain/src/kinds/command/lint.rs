//! What in a command does not carry over to every harness.

use std::collections::BTreeSet;

use crate::advice::{Check, FileWarnings};
use crate::formats::command::Command;

/// The keys of the frontmatter that mean the same everywhere, or need to mean nothing.
const PORTABLE_KEYS: &[&str] = &[
    "name",
    "description",
    "argument-hint",
    "disable-model-invocation",
    "requires",
    "metadata",
];

const SHELL_LINE: (&str, &str) = (
    "only some harnesses run a shell line, and the others send it as text",
    "ask the model to run the command",
);
const FILE_REFERENCE: (&str, &str) = (
    "only some harnesses attach a file that follows `@`",
    "ask the model to read the file",
);
const POSITION: (&str, &str) = (
    "`$` and a digit stands for a different argument in each harness",
    "use $ARGUMENTS, or spell an amount without `$`",
);

pub(super) fn check(source: &str, warnings: &mut FileWarnings<'_>) {
    let command = match Command::parse(source) {
        Ok(command) => command,
        Err(error) => return warnings.refusal(&error),
    };
    let document = &command.document;
    for key in document.keys().filter(|key| !PORTABLE_KEYS.contains(key)) {
        let line = document.line_of(key).unwrap_or(1);
        let message = format!("`{key}` has an effect in some harnesses only");
        warnings.warn(
            Check::Portability,
            line,
            message,
            "leave it out, or make sure that the command works without it",
        );
    }
    let body_start = source.len() - document.body().len();
    let kinds = [SHELL_LINE, FILE_REFERENCE, POSITION];
    for (offsets, (message, fix)) in command.unportable_offsets().into_iter().zip(kinds) {
        // A few of each are enough, and counting the lines for every one would be slow.
        let line_of = |offset: &usize| crate::text::line_at(source, body_start + offset);
        for line in offsets.iter().take(5).map(line_of).collect::<BTreeSet<_>>() {
            warnings.warn(Check::Portability, line, message, fix);
        }
    }
}
