//! The runner's text: its fixed part, and what depends on the project's harnesses.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::shell::quoted;
use crate::harness::{HookDialect, HookSupport};
use crate::model::Name;
use crate::projection::{Builder, Runtime};
use crate::text;

const FIXED_PART: &str = include_str!("runner.sh");

pub(super) fn text(builder: &Builder<'_>, runtimes: &BTreeMap<Name, Runtime>) -> String {
    let cx = builder.cx;
    let supports = cx.known.iter().filter_map(|harness| harness.hook_support());
    let variables = supports
        .filter(|support| support.is_native)
        .filter_map(|support| support.start_variable);
    let exports = text::join(
        variables.map(|variable| format!(" {variable}=\"$root\"")),
        "",
    );

    let mut cases = String::new();
    for harness in cx.enabled.iter() {
        let (Some(runtime), Some(support)) = (runtimes.get(harness.id()), harness.hook_support())
        else {
            continue;
        };
        let mut lines = String::new();
        // Such a harness has its own copy of each hook that is meant for it.
        for other in cx
            .enabled
            .iter()
            .filter(|other| other.runs_hooks_of(harness))
        {
            if let Some(variable) = other
                .hook_support()
                .and_then(|support| support.start_variable)
            {
                lines += &format!("      [ -z \"${{{variable}-}}\" ] || exit 0\n");
            }
        }
        if let Some(dialect) = support.dialect {
            let approved = cx.approved_servers.iter().map(Name::as_str);
            let servers = approved.chain(runtime.servers.iter().map(String::as_str));
            lines += &format!(
                "      DIALECT={}\n",
                quoted(&table(support, dialect, servers.collect()))
            );
        }
        if !lines.is_empty() {
            cases += &format!("    {})\n{lines}      ;;\n", harness.id());
        }
    }
    // Nothing runs before the last line, so a file that was cut short runs nothing.
    format!(
        "{FIXED_PART}\nexport_root() {{\n  export PROJECT_DIR=\"$root\"{exports}\n}}\n\n\
         prepare() {{\n  export DIALECT=\n  case $1 in\n{cases}  esac\n}}\n\nmain \"$@\"\n"
    )
}

/// The lines that `dialect.awk` describes.
fn table(support: HookSupport, dialect: &HookDialect, servers: BTreeSet<&str>) -> String {
    let mut lines = vec![format!("output\t\t{}", dialect.output_field)];
    for (own, common) in dialect.tools {
        lines.push(format!("tool\t{own}\t{common}"));
    }
    for (tool, own, common) in dialect.fields {
        lines.push(format!("field\t{tool} {own}\t{common}"));
    }
    if let Some((server, tool)) = dialect.server_fields {
        lines.push(format!("mcp\tserver\t{server}\nmcp\ttool\t{tool}"));
    }
    if let Some(separator) = dialect.server_separator {
        lines.push(format!("mcp\tseparator\t{separator}"));
        lines.extend(servers.iter().map(|server| format!("server\t{server}")));
    }
    let contexts = support
        .events
        .iter()
        .map(|event| ("context", *event, dialect.context));
    let blocks = dialect
        .blocks
        .iter()
        .map(|(event, json)| ("block", *event, *json));
    for (answer, event, json) in contexts.chain(blocks) {
        let json = json.replace("%e", dialect.own_event(event));
        lines.push(format!("{answer}\t{event}\t{json}"));
    }
    lines.join("\n")
}
