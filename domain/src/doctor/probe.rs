//! Checks that each MCP server starts and serves what it advertises.

use async_trait::async_trait;

use super::{Check, Finding, Level, or_else};
use crate::formats::mcp::Spec;
use crate::sync::Survey;
use crate::{Result, text};

/// Phrases in a tool's description that show that the tool is not implemented.
const UNFINISHED: &[&str] = &[
    "not yet implemented",
    "not implemented",
    "unimplemented",
    "coming soon",
    "is a stub",
    "todo:",
];

/// Starts or calls servers, and lists what they offer. It calls no tool, and leaves no process
/// behind.
#[async_trait]
pub trait Prober: Send + Sync {
    /// Returns one result for each spec, in order, within a time limit. An error says why the
    /// server did not start.
    async fn probe(&self, specs: &[&Spec]) -> Vec<Result<Probed, String>>;
}

/// What one MCP server offered when it was probed.
#[derive(Clone, Debug, Default)]
pub struct Probed {
    pub tools: Vec<ProbedTool>,
    /// The advertised capabilities whose list call went wrong, and how.
    pub broken: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug)]
pub struct ProbedTool {
    pub name: String,
    pub description: String,
    /// The size of the tool's schema, from which its cost in tokens is estimated.
    pub schema_bytes: usize,
}

pub(crate) async fn findings(survey: &Survey, prober: &dyn Prober) -> Vec<Finding> {
    let servers = survey.servers();
    let answers = prober
        .probe(&servers.iter().map(|(_, spec)| spec).collect::<Vec<_>>())
        .await;
    let mut findings = Vec::new();
    for ((assigned, spec), answer) in servers.iter().zip(answers) {
        let key = assigned.key();
        let warn = |message: String, next: &str| {
            Check::Probe.found(Level::Warning, format!("{key} {message}"), next)
        };
        let probed = match answer {
            Ok(probed) => probed,
            Err(reason) => {
                findings.push(warn(
                    format!("failed to start: {reason}"),
                    &format!("try it by hand: {}", spec.launches()),
                ));
                continue;
            }
        };
        let mut warnings = Vec::new();
        for (capability, problem) in &probed.broken {
            warnings.push(warn(
                format!("advertises {capability}, but {capability}/list {problem}"),
                "have the server serve it, or stop advertising it",
            ));
        }
        for tool in probed
            .tools
            .iter()
            .filter(|tool| is_unmarked_stub(&tool.description))
        {
            let message = format!(
                "describes its tool {} as unimplemented, and does not mark it [UNAVAILABLE]",
                tool.name
            );
            warnings.push(warn(
                message,
                "have the server remove the tool, or start its description with [UNAVAILABLE]",
            ));
        }
        let tokens = text::tokens(probed.tools.iter().map(|tool| tool.schema_bytes).sum());
        let cost = format!(
            "offers {}, whose schemas cost an estimated {tokens} tokens",
            text::count(probed.tools.len(), "tool")
        );
        if let Some(last) = warnings.last_mut() {
            last.message += &format!("; it {cost}");
        }
        findings.extend(or_else(warnings, Check::Probe.ok(format!("{key} {cost}"))));
    }
    or_else(findings, Check::Probe.ok("no MCP server applies here"))
}

/// Whether a tool's description says that it is unfinished, but lacks the `[UNAVAILABLE]` mark.
fn is_unmarked_stub(description: &str) -> bool {
    let lower = description.to_lowercase();
    !description.contains("[UNAVAILABLE]") && UNFINISHED.iter().any(|words| lower.contains(words))
}
