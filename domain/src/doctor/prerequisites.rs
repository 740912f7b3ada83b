//! Checks what each entry `requires` against this project and machine, without using the network.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Advice, Check, Finding, Level, or_else};
use crate::advice::is_markdown;
use crate::harness::Syntax;
use crate::lockfile::lock_path;
use crate::model::{EntryKind, RelPath};
use crate::ports::Host;
use crate::requires::{Profile, Requirement};
use crate::sync::Survey;
use crate::workspace::Workspace;
use crate::{NextStep, text};

/// Returns `Platform` if this machine shows signs of access to a Kubernetes cluster.
pub(crate) fn profile(host: &dyn Host) -> Profile {
    let cluster = ["KUBECONFIG", "KUBERNETES_SERVICE_HOST"]
        .iter()
        .any(|name| host.has_variable(name))
        || host.has_file("~/.kube/config");
    if cluster {
        Profile::Platform
    } else {
        Profile::Portable
    }
}

/// Returns one finding for each distinct requirement of the entries that apply here.
pub(crate) fn prerequisite_findings(
    workspace: &Workspace,
    survey: &Survey,
    host: &dyn Host,
) -> Vec<Finding> {
    let applying = survey.applying();
    let mut needed_by: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
    for assigned in applying.iter().map(|item| item.row) {
        for part in &assigned.version.content.requires {
            needed_by.entry(part).or_default().insert(assigned.key());
        }
    }
    let servers: Vec<_> = applying
        .iter()
        .map(|item| &item.row.entry)
        .filter(|entry| entry.id.key.is(EntryKind::MCP))
        .collect();
    let sources = LazyCell::new(|| project_sources(workspace, survey, host));
    let has_any = |names: &[&str]| names.iter().any(|name| host.has_variable(name));
    let finding = |(part, keys): (&str, BTreeSet<_>)| {
        let requirement = Requirement::parse(part);
        // `None` means that this machine cannot tell whether the requirement is met.
        let is_met = match requirement {
            Requirement::Program(name) => Some(host.has_program(name)),
            Requirement::Variable(name) => Some(host.has_variable(name)),
            Requirement::File(path) => Some(host.has_file(path)),
            Requirement::Dependency(name) => Some(
                sources
                    .iter()
                    .any(|path| declares_dependency(workspace, path, name)),
            ),
            Requirement::Mention(words) => {
                let mut code = sources.iter().filter(|path| !is_markdown(path));
                Some(code.any(|path| {
                    workspace
                        .cited_text(path)
                        .is_some_and(|text| text.contains(words))
                }))
            }
            Requirement::Server(name) => Some(servers.iter().any(|entry| {
                entry.id.key.name == *name || entry.pack.as_ref().is_some_and(|pack| pack == name)
            })),
            Requirement::Cluster if profile(host) == Profile::Platform => Some(true),
            Requirement::GitHub
                if has_any(&["GH_TOKEN", "GITHUB_TOKEN"])
                    || host.has_file("~/.config/gh/hosts.yml") =>
            {
                Some(true)
            }
            Requirement::Cluster
            | Requirement::GitHub
            | Requirement::Web
            | Requirement::Unknown => None,
        };
        let location = if requirement.is_machine_local() {
            format!("on {}", host.name())
        } else {
            "in this project".into()
        };
        let keys = text::some_of(keys);
        match is_met {
            Some(true) => Check::Prerequisites.ok(format!("{part} is met {location} ({keys})")),
            Some(false) => {
                let message = format!("{part} is not met {location}, and is needed by {keys}");
                Check::Prerequisites.found(Level::Warning, message, how_to_meet(requirement))
            }
            None => Check::Prerequisites
                .not_checked(format!("{part} cannot be checked {location} ({keys})")),
        }
    };
    or_else(
        needed_by.into_iter().map(finding).collect(),
        Check::Prerequisites.ok("no entry here has prerequisites"),
    )
}

fn how_to_meet(requirement: Requirement<'_>) -> Advice {
    match requirement {
        Requirement::Program(name) => format!("install {name}, or put it on PATH").into(),
        Requirement::Variable(name) => format!("set {name} where the harness runs").into(),
        Requirement::File(path) => format!("create {path}").into(),
        Requirement::Dependency(name) => format!("add {name} to the project's dependencies").into(),
        Requirement::Mention(words) => format!("use {words} in the project").into(),
        Requirement::Server(name) => NextStep::Assign
            .on(text::shell_word(&format!("mcp/{name}")))
            .into(),
        Requirement::Cluster | Requirement::GitHub | Requirement::Web | Requirement::Unknown => {
            "".into()
        }
    }
}

/// Returns the project's files without its agent config, so that an entry cannot satisfy its own
/// requirement.
fn project_sources(workspace: &Workspace, survey: &Survey, host: &dyn Host) -> Vec<RelPath> {
    let ours = workspace
        .harnesses
        .project_paths()
        .into_iter()
        .chain([lock_path()]);
    let ours: Vec<RelPath> = ours.map(|path| survey.inputs.facts.real(&path)).collect();
    let mut files = host.project_files();
    files.retain(|file| !ours.iter().any(|path| file.is_within(path.as_str())));
    files
}

/// Whether the file is a manifest that declares this dependency.
fn declares_dependency(workspace: &Workspace, path: &RelPath, name: &str) -> bool {
    let source = || workspace.cited_text(path).unwrap_or_default();
    let in_data = |syntax| {
        workspace
            .formats
            .parse(syntax, &source())
            .is_ok_and(|data| lists_dependency(&data, false, name))
    };
    let in_lines = |declared: &dyn Fn(&str) -> bool| {
        source()
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with(['#', '/']))
            .any(declared)
    };
    match path.file_name() {
        "package.json" => in_data(Syntax::Json),
        "Cargo.toml" | "pyproject.toml" | "Pipfile" => in_data(Syntax::Toml),
        "go.mod" => in_lines(&|line| {
            let module = line
                .trim_start_matches("require")
                .split_whitespace()
                .next()
                .unwrap_or_default();
            module.contains('.') && (module == name || module.ends_with(&format!("/{name}")))
        }),
        "mix.exs" => in_lines(&|line| line.contains(&format!("{{:{name},"))),
        file if file == "Gemfile" || file.ends_with(".gemspec") => in_lines(&|line| {
            (line.starts_with("gem") || line.contains("dependency"))
                && line.split(['"', '\'']).nth(1) == Some(name)
        }),
        file if file.starts_with("requirements") && file.ends_with(".txt") => {
            in_lines(&|line| is_package(line, name))
        }
        _ => false,
    }
}

/// Whether a table or list of dependencies, at any depth, names the package. `in_dependencies` says
/// whether `value` is itself such a table or list.
fn lists_dependency(value: &Value, in_dependencies: bool, name: &str) -> bool {
    match value {
        Value::Object(table) => table.iter().any(|(key, inner)| {
            let is_dependency_section = key.to_lowercase().contains("dependenc")
                || matches!(key.as_str(), "packages" | "dev-packages");
            let renamed = in_dependencies && inner["package"] == name;
            (in_dependencies && is_package(key, name))
                || renamed
                || lists_dependency(
                    inner,
                    is_dependency_section || (in_dependencies && inner.is_array()),
                    name,
                )
        }),
        Value::Array(items) => {
            in_dependencies
                && items
                    .iter()
                    .filter_map(Value::as_str)
                    .any(|item| is_package(item, name))
        }
        _ => false,
    }
}

/// Whether a specifier such as `Foo_Bar>=1` names the package. Like package indexes, this ignores
/// case and treats `_` as `-`.
fn is_package(specifier: &str, name: &str) -> bool {
    let fold = |name: &str| name.to_lowercase().replace('_', "-");
    specifier
        .split(|c: char| c.is_whitespace() || "<>=!~;[(".contains(c))
        .next()
        .is_some_and(|first| fold(first) == fold(name))
}
