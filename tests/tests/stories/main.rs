//! Whole-product stories, in one binary.

mod accounts;
mod adapters;
mod added_harnesses;
mod added_imports;
mod adoption;
mod agent_tools;
mod agents;
mod approvals;
mod compatibility;
mod configs;
mod crates;
mod delivery;
mod doctor;
mod every_kind;
mod expiry;
mod faults;
mod fleet;
mod fleet_properties;
mod forms;
mod generated_hooks;
mod groups;
mod harness_sets;
mod honesty;
mod hooked_tree;
mod hooks;
mod import;
mod import_cycles;
mod in_repo;
mod init;
mod invitations;
mod keyless;
mod leaks;
mod library;
mod library_folder;
mod load;
mod locked;
mod locked_histories;
mod locked_week;
mod losses;
mod manual;
mod many_projects;
mod model;
mod page_edits;
mod page_jobs;
mod page_truth;
mod permissions;
mod personal;
mod plugins;
mod properties;
mod released_library;
mod repository;
mod rules_of_access;
mod scoped_rules;
mod seeded;
mod server;
mod single_sign_on;
mod slash_commands;
mod sources;
mod spellings;
mod stat_cache;
mod sync;
mod waiting;
mod web;
mod widening;

pub(crate) const SERVER: &str = r#"{"command": "tracker-mcp", "args": ["--quiet"], "env": {"TRACKER_TOKEN": "${TRACKER_TOKEN}"}}"#;
pub(crate) const AGENT: &str =
    "---\nname: reviewer\ndescription: Reviews a change.\n---\nReview it.\n";
/// Where the default harnesses keep a project's MCP servers.
pub(crate) const SERVER_FILES: [&str; 4] = [
    ".mcp.json",
    ".codex/config.toml",
    ".pi/mcp.json",
    "opencode.json",
];

/// The text of a `SKILL.md`.
pub(crate) fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Use when asked.\n---\n{body}\n")
}
