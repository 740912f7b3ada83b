//! The generated code that runs hooks and checks permissions, on a machine without Flicker.
//!
//! Each layer has one runner, which needs only `sh` and `awk`. It is named after the project, and a
//! harness's command looks for it from where the harness was started upwards. In a monorepo, or
//! after a `cd` into another repository, it therefore never finds another project's.

mod runner;

use serde_json::json;

use super::adoption::found_item;
use super::copies::{self, below_layer, layer_folder};
use super::{FoundCopy, Search};
use crate::formats::shell::{FIND_UPWARDS, RUNNER_IS_MISSING, quoted};
use crate::harness::dialect::{generated_command, hook_items};
use crate::harness::{Bridge, FilePath, Harness, Hook, HookSupport, Inexpressible, Scope};
use crate::model::{Fingerprint, Name, RelPath};
use crate::projection::{Builder, Destination, GapKind, OutputGroup, Runtime, Wanted};
use crate::{limits, text};

const HOOK_PROGRAM: &str = concat!(
    include_str!("json.awk"),
    include_str!("dialect.awk"),
    include_str!("hook.awk")
);
const GUARD_PROGRAM: &str = concat!(
    include_str!("json.awk"),
    include_str!("dialect.awk"),
    include_str!("shell.awk"),
    include_str!("programs.awk"),
    include_str!("guard.awk"),
);

/// The line of the runner after which a hook's own command is next.
pub(crate) const BEFORE_COMMAND: &str = "  export_root\n";

/// The one event at which a failure blocks.
pub(super) const GUARDED_EVENT: &str = "PreToolUse";

/// The folder whose files switch committed hooks off for one person.
pub(super) const OFF_FOLDER: &str = ".flicker-agent/local/off";

/// What a harness's start-up hook runs, where a project asks for one.
pub(crate) const START_COMMAND: &str = "flicker hook";

pub(super) const NO_HOOKS: &str = "it has no hooks";

/// The shell command that finds the layer's runner, and starts it with these arguments.
pub(super) fn command(
    builder: &Builder<'_>,
    support: HookSupport,
    event: &str,
    arguments: &[&str],
) -> String {
    let failure = if event == GUARDED_EVENT { 2 } else { 1 };
    let path = runner_path(builder);
    let runner = quoted(path.as_str());
    // The runner always ends the shell, so the message also covers a file that was cut short.
    let fail = |name: &str| format!(r#"echo "{name}{RUNNER_IS_MISSING}" >&2; exit {failure}"#);
    if support
        .dialect
        .is_some_and(|dialect| dialect.expands_variables)
    {
        let escape = |word: &&str| quoted(&word.replace('\\', r"\\").replace('$', r"\0044"));
        let arguments = text::join(arguments.iter().map(escape), " ");
        let script = format!("d=.; [ -f {path} ] && . ./{path}; {}", fail(path.as_str()));
        return format!("/bin/sh -c '{script}' {runner} escaped {arguments}");
    }
    let script = format!(
        r#"d=$1; {FIND_UPWARDS}; [ -f "$d/$0" ] && . "$d/$0"; {}"#,
        fail("$0")
    );
    let start = match support.start_variable {
        Some(variable) => format!("${{{variable}:-$PWD}}"),
        None => "$PWD".to_owned(),
    };
    let arguments = text::join(arguments.iter().map(|word| quoted(word)), " ");
    format!(r#"/bin/sh -c '{script}' {runner} "{start}" {arguments}"#)
}

/// The folder of the committed runner, and of what it reads.
pub(crate) fn committed_folder() -> RelPath {
    RelPath::fixed(copies::COMMITTED).join(&RelPath::fixed("run"))
}

/// Whether a lock of this scope may name the path as part of the runtime.
pub(crate) fn is_runtime_file(path: &FilePath, scope: Scope) -> bool {
    below_layer(path, scope)
        .is_some_and(|below| below.starts_with("run/") || below == ".gitattributes")
}

/// Adds the code that the layer's hooks and permissions need, once all of them are placed.
pub(crate) fn finish(builder: &mut Builder<'_>) {
    let runtimes = std::mem::take(&mut builder.runtimes);
    if runtimes.is_empty() {
        return;
    }
    let mut files = vec![(runner_path(builder), runner::text(builder, &runtimes))];
    if runtimes.values().any(|runtime| !runtime.hooks.is_empty()) {
        files.push((run_file(builder, "hook.awk"), HOOK_PROGRAM.to_owned()));
    }
    if runtimes.values().any(|runtime| !runtime.policy.is_empty()) {
        files.push((run_file(builder, "guard.awk"), GUARD_PROGRAM.to_owned()));
    }
    if layer_folder(builder).as_str() == copies::COMMITTED {
        let attributes = "# Scripts do not run if git gives them other line ends.\n* -text\n";
        let path = layer_folder(builder).join(&RelPath::fixed(".gitattributes"));
        files.push((path, attributes.to_owned()));
    }
    for (path, text) in files {
        builder.push(Wanted::file(OutputGroup::Runtime(None), path.into(), text));
    }
    for harness in builder.cx.enabled.iter() {
        let Some(runtime) = runtimes.get(harness.id()) else {
            continue;
        };
        if let Err(reason) = add_for_harness(builder, harness, runtime) {
            for key in &runtime.entries {
                builder.gap(GapKind::Unprojected, key, harness.id(), reason.clone());
            }
        }
    }
}

fn add_for_harness(
    builder: &mut Builder<'_>,
    harness: &Harness,
    runtime: &Runtime,
) -> Result<(), Inexpressible> {
    let (id, scope, facts) = (harness.id(), builder.scope, builder.cx.facts);
    let group = OutputGroup::Runtime(Some(id.clone()));
    let mut hooks = runtime.hooks.clone();
    if !runtime.policy.is_empty() {
        // The command stays the same whatever the policy says, so that it is approved only once.
        let support = harness.hook_support().ok_or(NO_HOOKS)?;
        let arguments = ["guard", id.as_str(), &support.asking.to_string()];
        let command = command(builder, support, GUARDED_EVENT, &arguments);
        let guard = Hook {
            event: support
                .dialect
                .map_or(GUARDED_EVENT, |dialect| dialect.own_event(GUARDED_EVENT))
                .to_owned(),
            matcher: None,
            handler: [
                ("type".into(), json!("command")),
                ("command".into(), json!(command)),
            ]
            .into_iter()
            .collect(),
            is_guard: true,
            is_own: false,
        };
        builder.place(&group, harness.place_hook(&guard, scope, facts))?;
        hooks.insert(0, guard);
        let policy = format!(
            "# Generated by Flicker for guard.awk.\n{}\nend\n",
            runtime.policy.join("\n")
        );
        let path = run_file(builder, &format!("{id}.policy"));
        builder.push(Wanted::file(group.clone(), path.into(), policy));
    }
    let bridge = Bridge {
        hooks: &hooks,
        ask_prefixes: &runtime.ask_prefixes,
        table: &run_file(builder, &format!("{id}.hooks")),
        scope,
        is_overlay: facts.overlay,
    };
    builder.place(&group, Ok(harness.bridge(&bridge)))
}

/// The files of a harness, apart from its configs, that may be wholly made of generated hooks.
pub(crate) fn files_for_hooks(harness: &Harness) -> impl Iterator<Item = RelPath> + use<> {
    let files = harness.declaration().shared_files.iter();
    files
        .filter(|path| path.ends_with(".json"))
        .map(|path| RelPath::fixed(path))
}

/// Whether a harness's committed hooks or policy hold this text.
pub(super) fn mentions(search: &Search<'_>, harness: &Harness, text: &str) -> bool {
    let in_run_folder =
        [".hooks", ".policy"].map(|extension| committed_folder().child(harness.id(), extension));
    let read = |path: RelPath| {
        search
            .workspace
            .read_text(&path.into(), limits::TEXT_BYTES)
            .ok()?
    };
    let configs = search.project_configs(harness).into_iter();
    let mut texts = configs.map(|(_, _, data)| data["hooks"].to_string()).chain(
        files_for_hooks(harness)
            .chain(in_run_folder)
            .filter_map(read),
    );
    texts.any(|found| found.contains(text))
}

/// Adds to each copy that was found from `start` on the generated hooks that have run it so far, so
/// that the next sync replaces them. `text` is what their commands hold.
pub(super) fn claim_hooks(
    search: &mut Search<'_>,
    start: usize,
    text: impl Fn(&FoundCopy<'_>) -> String,
) {
    for index in start..search.found.len() {
        let copy = &search.found[index];
        let claimed = hooks_holding(search, copy.harness, &text(copy));
        search.found[index].destinations.extend(claimed);
    }
}

fn hooks_holding(
    search: &Search<'_>,
    harness: &Harness,
    text: &str,
) -> Vec<(Destination, Fingerprint)> {
    let mut hooks = Vec::new();
    for (_, path, data) in search.project_configs(harness) {
        for (event, item) in hook_items(&data) {
            if generated_command(item).is_some_and(|command| command.contains(text)) {
                hooks.push(found_item(&path, &["hooks", event], item));
            }
        }
    }
    hooks.retain(|(destination, _)| !search.written.contains(destination));
    hooks
}

fn runner_path(builder: &Builder<'_>) -> RelPath {
    let project = builder.cx.project.map_or("project", Name::as_str);
    run_file(builder, &format!("{project}.sh"))
}

fn run_file(builder: &Builder<'_>, name: &str) -> RelPath {
    let path = format!("{}/run/{name}", layer_folder(builder));
    path.parse().expect("a name is a valid part of a path")
}
