//! Whole-product stories, in one binary.

mod accounts;
mod adapters;
mod added_harnesses;
mod adoption;
mod agents;
mod compatibility;
mod configs;
mod crates;
mod delivery;
mod doctor;
mod every_kind;
mod faults;
mod generated_hooks;
mod harness_sets;
mod honesty;
mod hooked_tree;
mod hooks;
mod import;
mod import_cycles;
mod in_repo;
mod leaks;
mod library;
mod locked;
mod locked_histories;
mod locked_week;
mod losses;
mod many_projects;
mod model;
mod permissions;
mod personal;
mod plugins;
mod properties;
mod repository;
mod rules_of_access;
mod scoped_rules;
mod seeded;
mod server;
mod slash_commands;
mod sources;
mod sync;
mod waiting;
mod web;
mod widening;

pub(crate) const SERVER: &str = r#"{"command": "tracker-mcp", "args": ["--quiet"], "env": {"TRACKER_TOKEN": "${TRACKER_TOKEN}"}}"#;
pub(crate) const AGENT: &str =
    "---\nname: reviewer\ndescription: Reviews a change.\n---\nReview it.\n";
