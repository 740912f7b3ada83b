//! A hook's files: checking them, and finding the scripts that its commands name.

use super::project::unsupported;
use crate::advice::{Check, FileWarnings, Subject};
use crate::formats::hook::{HOOK_DIR, Handler, Hooks};
use crate::formats::shell::reference_length;
use crate::formats::{Blobs, Prepared, secrets};
use crate::harness::Harnesses;
use crate::kinds::{PublishCheck, skill};
use crate::model::{Content, EntryKind, File};
use crate::{Error, Result, limits, text};

const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "pl"];

/// A path that a command reaches through `${HOOK_DIR}`.
pub(super) struct Reference<'a> {
    pub(super) path: &'a str,
    /// Whether it is the program that the command starts with.
    is_program: bool,
}

pub(super) fn references(command: &str) -> Vec<Reference<'_>> {
    let mut found = Vec::new();
    for (at, _) in command.match_indices('$') {
        let Some(length) = reference_length(&command[at..], HOOK_DIR) else {
            continue;
        };
        let rest = &command[at + length..];
        let is_quoted = command[..at].ends_with(['"', '\'']) && !rest.starts_with(['"', '\'']);
        let Some(rest) = rest.trim_start_matches(['"', '\'']).strip_prefix('/') else {
            continue;
        };
        let ends_path = |c: char| "\"'".contains(c) || (!is_quoted && " \t\n;&|<>()`".contains(c));
        let path = rest.split(ends_path).next().unwrap_or_default();
        if !path.contains(['$', '*', '?']) {
            let is_program = command[..at].trim_matches([' ', '"', '\'']).is_empty();
            found.push(Reference { path, is_program });
        }
    }
    found
}

pub(super) fn is_script(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension))
}

pub(super) fn prepare(files: &[File]) -> Result<Prepared> {
    let main_file = EntryKind::HOOK.main_file();
    skill::check_folder(files)?;
    let mut files = files.to_vec();
    let main = files
        .iter_mut()
        .find(|file| file.path.as_str() == main_file)
        .ok_or_else(|| {
            Error::invalid(format!("there is no {main_file}"))
                .hint("put it at the top of the folder, beside its scripts")
        })?;
    limits::SPEC_BYTES.check(main_file, main.bytes.len())?;
    let source = text::with_lf(&text::decode(main_file, &main.bytes)?).into_owned();
    let hooks = Hooks::parse(&source)?;
    main.bytes = source.into();

    files.iter_mut().for_each(repair_script);
    for handler in &hooks.handlers {
        check_scripts(handler, &mut files)?;
    }
    let mut blobs = Blobs::default();
    let references = blobs.add_all(&files);
    let mut occasions: Vec<_> = hooks.handlers.iter().map(Handler::occasion).collect();
    occasions.dedup();
    let description = hooks
        .description
        .filter(|description| !description.trim().is_empty());
    let content = Content {
        files: references,
        description: description.unwrap_or_else(|| format!("Runs at {}", text::some_of(occasions))),
        described: true,
        ..Content::default()
    };
    let mut prepared = Prepared {
        content,
        blobs,
        warnings: Vec::new(),
    };
    prepared.check_description()?;
    Ok(prepared)
}

/// A script does not start if an editor gave it a byte-order mark or CRLF line ends.
fn repair_script(file: &mut File) {
    let Ok(source) = text::decode("", &file.bytes) else {
        return;
    };
    if source.starts_with("#!") || file.path.as_str().ends_with(".sh") {
        file.bytes = text::with_lf(&source).into_owned().into();
    }
}

/// Refuses a command whose script is not among the files, and makes the others executable.
fn check_scripts(handler: &Handler, files: &mut [File]) -> Result<()> {
    for Reference { path, is_program } in references(handler.command().unwrap_or_default()) {
        let path = path.trim_start_matches("./");
        match files.iter_mut().find(|file| file.path.as_str() == path) {
            Some(file) => file.executable |= is_program || file.bytes.starts_with(b"#!"),
            None if (is_program || is_script(path)) && !path.contains(' ') => {
                return Err(Error::invalid(format!(
                    "line {}: the hook has no file {path}",
                    handler.line
                ))
                .hint("name the folder that holds both hooks.json and its scripts"));
            }
            None => {}
        }
    }
    Ok(())
}

pub(super) fn check_publish(publish: &PublishCheck<'_>) -> Result<()> {
    let Prepared { blobs, content, .. } = publish.prepared;
    let source = blobs.main_text_of(EntryKind::HOOK, content)?;
    for handler in Hooks::parse(source)?.handlers {
        check_event(&handler, publish.harnesses)?;
    }
    match source.lines().position(secrets::in_text) {
        Some(index) if publish.refuses_credentials => {
            Err(secrets::refusal(format_args!("line {}", index + 1)))
        }
        _ => Ok(()),
    }
}

/// A harness drops a whole file over one event that it does not know.
fn check_event(handler: &Handler, harnesses: &Harnesses) -> Result<()> {
    if let Some(own) = &handler.harness {
        let found = harnesses
            .find(own)
            .ok()
            .filter(|harness| *harness.id() == **own);
        return found.map(drop).ok_or_else(|| {
            Error::invalid(format!(
                "`harness` is `{own}`, which is not the id of a harness"
            ))
        });
    }
    let supports = harnesses
        .iter()
        .filter_map(|harness| harness.hook_support());
    let known: Vec<&str> = supports
        .flat_map(|support| support.events)
        .copied()
        .collect();
    let distance =
        |event: &&&str| strsim::osa_distance(&event.to_lowercase(), &handler.event.to_lowercase());
    match known.iter().min_by_key(distance) {
        Some(nearest) if !known.contains(&handler.event.as_str()) => Err(Error::invalid(format!(
            "line {}: no harness has an event named `{}`",
            handler.line, handler.event
        ))
        .hint(format!("the nearest name is `{nearest}`"))),
        _ => Ok(()),
    }
}

pub(super) fn lint(subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
    let hooks = match Hooks::parse(source) {
        Ok(hooks) => hooks,
        Err(error) => return warnings.refusal(&error),
    };
    for handler in &hooks.handlers {
        if let Err(error) = check_event(handler, subject.harnesses) {
            warnings.refusal(&error);
            continue;
        }
        for harness in subject.harnesses.default_set().iter() {
            if let Some(reason) =
                unsupported(handler, harness).filter(|_| handler.harness.is_none())
            {
                let message = format!("{} does not run this hook: {reason}", harness.title());
                warnings.warn(
                    Check::Portability,
                    handler.line,
                    message,
                    "do not rely on it there",
                );
            }
        }
        let is_one_line =
            |command: &&str| !command.contains(['\n', '#']) && !handler.fields.contains_key("args");
        if handler
            .command()
            .filter(is_one_line)
            .is_some_and(|command| shlex::split(command).is_none())
        {
            warnings.warn(
                Check::Spec,
                handler.line,
                "a quote in the command is never closed",
                "close it",
            );
        }
        let names = handler
            .listed_names()
            .filter(|_| handler.is_about_tools() && handler.harness.is_none());
        for name in names.unwrap_or_default() {
            let is_server = name
                .strip_prefix("mcp__")
                .is_some_and(|rest| !rest.contains("__"));
            let fix = match name {
                _ if is_server => format!("write `{name}__.*` for all of that server's tools"),
                _ if name.chars().all(|c| c.is_ascii_lowercase()) => {
                    "tool names start with a capital, as `Bash` does".to_owned()
                }
                _ => continue,
            };
            warnings.warn(
                Check::Spec,
                handler.line,
                format!("the matcher `{name}` matches no tool"),
                fix,
            );
        }
    }
}
