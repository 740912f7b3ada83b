//! Gemini CLI's subagents. It drops one over any key that it does not know, and leaves one out
//! until the person has accepted that very file.

use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::harness::{Inexpressible, Obstacle, Situation, dialect};
use flicker_domain::model::Name;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::declaration::{DECLARATION, user};
use crate::hooks::TOOLS;

const APPROVALS: &str = ".gemini/acknowledgments/agents.json";
const KEYS: &[&str] = &[
    "kind",
    "display_name",
    "tools",
    "mcp_servers",
    "model",
    "temperature",
    "max_turns",
    "timeout_mins",
];

pub(crate) fn file(name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if !name.as_str().chars().all(is_allowed) {
        return Err(
            "a subagent's name can have only lower-case letters, digits, `-` and `_`".into(),
        );
    }
    let extras = agent.extras(DECLARATION.id);
    if let Some(key) = extras.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("it would drop the subagent over its extra key `{key}`").into());
    }
    let tools = dialect::agent_tools(agent, &extras, TOOLS, |server, tool| {
        format!("mcp_{server}_{tool}")
    })?;
    Ok(dialect::agent_file(name.as_str(), agent, tools, extras))
}

pub(crate) fn approvals(root: &str, agents: &[String]) -> Vec<(String, String)> {
    let accepted: Map<_, _> = agents
        .iter()
        .filter_map(|source| approval(source))
        .collect();
    vec![(APPROVALS.to_owned(), json!({root: accepted}).to_string())]
}

/// The agent's name, and the hash that is kept once its file is accepted.
fn approval(source: &str) -> Option<(String, Value)> {
    let name = Document::parse(source).ok()?.text("name")?.to_owned();
    Some((name, const_hex::encode(Sha256::digest(source)).into()))
}

pub(crate) fn obstacle(situation: &Situation<'_>) -> Option<Obstacle> {
    let root = &situation.facts.homes.root;
    let accepted = situation.json(&user(APPROVALS));
    let paths = situation
        .written
        .iter()
        .filter(|path| path.below(".gemini/agents").is_some());
    let approvals =
        paths.filter_map(|path| approval(&(situation.read)(&format!("{root}/{path}"))?));
    let waiting: Vec<_> = approvals
        .filter(|(name, hash)| accepted[root][name] != *hash)
        .map(|(name, _)| name)
        .collect();
    (!waiting.is_empty()).then(|| {
        Obstacle::new(
            format!(
                "Gemini CLI leaves out the subagents that you have not accepted as they are \
                 now: {}",
                waiting.join(", ")
            ),
            "run `gemini` here once, and accept them",
        )
    })
}
