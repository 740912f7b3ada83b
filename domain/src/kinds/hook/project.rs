//! Projecting hooks: one call of the runner for each command.

use serde_json::json;

use super::files::references;
use crate::formats::hook::{HOOK_DIR, Handler, Hooks};
use crate::formats::shell::{quoted, with_variable_quoted};
use crate::harness::{Asking, Harness, Hook, HookDialect, HookSupport, Output, Scope};
use crate::kinds::copies::StoredCopy;
use crate::kinds::runtime::{self, NO_HOOKS, OFF_FOLDER};
use crate::model::{AssignedVersion, EntryKind, RelPath};
use crate::projection::{
    Builder, Destination, Effective, GapKind, OutputGroup, PersonalDifference, Placed,
};
use crate::{Result, text};

/// The fields of a handler that change when it runs, or whether it can block. A harness that
/// ignored one would do more than its author meant.
const NATIVE_FIELDS: &[&str] = &["if", "async", "asyncRewake"];

/// The fields of a command that every harness takes or can do without.
const COMMON_FIELDS: &[&str] = &["type", "command", "timeout", "statusMessage"];

/// One version of a hook, on its way to one harness.
struct Delivery<'a> {
    assigned: &'a AssignedVersion,
    harness: &'a Harness,
    support: HookSupport,
    hooks: &'a Hooks,
    folder: &'a RelPath,
}

pub(super) fn project(builder: &mut Builder<'_>, effective: &Effective<'_>) -> Result<()> {
    builder.deliver_each(effective, EntryKind::HOOK, |builder, harness, assigned| {
        let source = builder.cx.blobs.text_of(assigned)?;
        let hooks = Hooks::parse(source).map_err(|error| error.about(assigned.key()))?;
        let copy = StoredCopy::of(builder, effective, harness, assigned);
        copy.write(builder, assigned);
        let Some(support) = harness.hook_support() else {
            return Ok(Err(NO_HOOKS.into()));
        };
        Ok(Delivery {
            assigned,
            harness,
            support,
            hooks: &hooks,
            folder: &copy.inner_path,
        }
        .place(builder))
    })
}

/// Why a harness cannot run a handler, if it cannot.
pub(crate) fn unsupported(handler: &Handler, harness: &Harness) -> Option<String> {
    let Some(support) = harness.hook_support() else {
        return Some(NO_HOOKS.to_owned());
    };
    if let Some(own) = &handler.harness {
        return (*harness.id() != **own).then(|| format!("it is written in the dialect of {own}"));
    }
    if !support.events.contains(&handler.event.as_str()) {
        return Some(format!("it has no {} event", handler.event));
    }
    if support.is_native {
        return None;
    }
    if handler.command().is_none() {
        return Some(format!(
            "it runs no hook of the type {}",
            handler.fields["type"]
        ));
    }
    if support.dialect.is_some() && handler.awk_matcher().is_none() {
        return Some(
            "it takes no matcher with a count, a lazy repetition or a class such as `\\s`".into(),
        );
    }
    let is_set = |field: &&&str| {
        handler
            .fields
            .get(**field)
            .is_some_and(|value| *value != false)
    };
    if let Some(field) = NATIVE_FIELDS.iter().find(is_set) {
        return Some(format!("it would ignore `{field}`"));
    }
    let names = handler
        .listed_names()
        .filter(|_| handler.is_about_tools())?;
    let is_missing = names
        .iter()
        .all(|name| support.missing_tools.contains(name));
    is_missing.then(|| format!("it has no {} tool", names.join(" or ")))
}

/// A handler's command as one line for `sh`. `variables` are expanded in its `args`.
pub(crate) fn shell_command(handler: &Handler, variables: &[&str]) -> Option<String> {
    let command = handler.command()?;
    let Some(arguments) = handler.fields.get("args").and_then(|args| args.as_array()) else {
        let command = variables
            .iter()
            .fold(command.to_owned(), |command, variable| {
                with_variable_quoted(&command, variable)
            });
        return Some(
            match handler.fields.get("shell").and_then(|shell| shell.as_str()) {
                Some("bash") => format!("bash -c {}", quoted(&command)),
                _ => command,
            },
        );
    };
    let word = |word: &str| {
        variables.iter().fold(quoted(word), |word, variable| {
            word.replace(
                &format!("${{{variable}}}"),
                &format!("'\"${{{variable}}}\"'"),
            )
        })
    };
    let arguments = arguments.iter().filter_map(|argument| argument.as_str());
    Some(text::join(
        [command].into_iter().chain(arguments).map(word),
        " ",
    ))
}

impl Delivery<'_> {
    /// Adds each handler that the harness can run, and reports the others.
    fn place(&self, builder: &mut Builder<'_>) -> Placed {
        let (key, id) = (self.assigned.key(), self.harness.id());
        let (mut hooks, mut outputs, mut reasons) = (Vec::new(), Vec::new(), Vec::new());
        for handler in &self.hooks.handlers {
            if let Some(reason) = unsupported(handler, self.harness) {
                reasons.push(reason);
                continue;
            }
            if handler.command().is_none() {
                self.report_other_readers(builder);
            }
            let hook = self.hook(builder, handler);
            outputs.extend(
                self.harness
                    .place_hook(&hook, builder.scope, builder.cx.facts)?,
            );
            hooks.push(hook);
        }
        reasons.dedup();
        if hooks.is_empty() {
            return Err(reasons.join(", and ").into());
        }
        builder.place(&OutputGroup::Entry(key.clone()), Ok(outputs))?;
        if !reasons.is_empty() {
            let reason = format!(
                "{}, so it runs only a part of the hook",
                reasons.join(", and ")
            );
            builder.gap(GapKind::Unprojected, key, id, reason);
        }
        let runtime = builder.runtimes.entry(id.clone()).or_default();
        runtime.hooks.extend(hooks);
        runtime.entries.push(key.clone());
        Ok(())
    }

    /// Only a command goes through the runner, which can step aside for another harness.
    fn report_other_readers(&self, builder: &mut Builder<'_>) {
        for other in builder
            .cx
            .enabled
            .iter()
            .filter(|other| other.runs_hooks_of(self.harness))
        {
            let reason = format!(
                "it reads the hooks of {}, and may run one that is not a command",
                self.harness.title()
            );
            builder.gap(GapKind::Leak, self.assigned.key(), other.id(), reason);
        }
    }

    fn hook(&self, builder: &Builder<'_>, handler: &Handler) -> Hook {
        let is_own = handler.harness.is_some();
        let dialect = self.support.dialect.unwrap_or(&HookDialect::COMMON);
        let event = dialect.common_event(&handler.event);
        let is_translated = self.support.dialect.is_some() && !is_own;
        let supports = builder
            .cx
            .known
            .iter()
            .filter_map(|harness| harness.hook_support());
        let variables = supports.filter_map(|support| support.start_variable);
        let variables: Vec<&str> = variables.chain([HOOK_DIR, "PROJECT_DIR"]).collect();
        let mut fields = handler.fields.clone();
        if let Some(command) = shell_command(handler, &variables) {
            let options = self.options(builder.scope, handler);
            let matcher = handler
                .awk_matcher()
                .filter(|_| is_translated)
                .unwrap_or_default();
            let mut arguments = vec![
                "hook",
                self.harness.id().as_str(),
                self.folder.as_str(),
                event,
                &options,
                &matcher,
                &command,
            ];
            let files = &self.assigned.version.content.files;
            for reference in references(handler.command().unwrap_or_default()) {
                let is_file = files
                    .iter()
                    .any(|file| file.path.as_str() == reference.path);
                arguments.extend(is_file.then_some(reference.path));
            }
            fields["command"] = json!(runtime::command(builder, self.support, event, &arguments));
            fields.retain(|field, _| {
                COMMON_FIELDS.contains(&field.as_str())
                    || ((self.support.is_native || is_own)
                        && !matches!(field.as_str(), "args" | "shell"))
            });
        }
        Hook {
            event: if is_own {
                &handler.event
            } else {
                dialect.own_event(event)
            }
            .to_owned(),
            matcher: handler.matcher.clone().filter(|_| !is_translated),
            handler: fields,
            is_guard: false,
            is_own,
        }
    }

    /// The runner's options for one handler.
    fn options(&self, scope: Scope, handler: &Handler) -> String {
        let is_native = self.support.is_native
            || handler.harness.is_some()
            || (self.hooks.has_native_input && self.support.dialect.is_none());
        let is_left_out = |tool| {
            !is_native
                && handler.is_about_tools()
                && !handler.matches(tool)
                && !handler.matches("apply_patch")
        };
        let may_match_patch = !is_left_out("Edit") || !is_left_out("Write");
        let options = [
            (
                "optional",
                scope == Scope::Shared && !self.assigned.assignment.terms.enforced,
            ),
            ("native", is_native),
            (
                "cannot-ask",
                !is_native && self.support.asking != Asking::Any,
            ),
            ("no-Edit", may_match_patch && is_left_out("Edit")),
            ("no-Write", may_match_patch && is_left_out("Write")),
        ];
        let set = options.iter().filter(|(_, is_set)| *is_set);
        text::join(set.map(|(option, _)| option), ",")
    }
}

/// The runner skips a committed hook that is not enforced while a file with its name exists.
pub(super) fn switch_off_withdrawn(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
) -> Result<()> {
    for harness in builder.cx.enabled.iter() {
        for assigned in difference.withdrawn(harness.id(), EntryKind::HOOK) {
            let key = assigned.key();
            let hooks = Hooks::parse(builder.cx.blobs.text_of(assigned)?)?;
            let is_native = harness
                .hook_support()
                .is_some_and(|support| support.is_native);
            let placement = if is_native
                && hooks
                    .handlers
                    .iter()
                    .any(|handler| handler.command().is_none())
            {
                Err(
                    "only a hook that is made of commands can be switched off for one person"
                        .into(),
                )
            } else {
                Ok(vec![Output::File {
                    path: RelPath::fixed(OFF_FOLDER)
                        .child(harness.id(), "")
                        .child(&key.name, ""),
                    text: format!("While this file exists, {key} does not run here.\n"),
                }])
            };
            builder.switch_off(key, harness, placement);
        }
    }
    Ok(())
}

pub(super) fn is_switch(destination: &Destination, scope: Scope) -> bool {
    scope == Scope::Personal
        && destination
            .place
            .in_project()
            .is_some_and(|path| path.is_within(OFF_FOLDER))
}
