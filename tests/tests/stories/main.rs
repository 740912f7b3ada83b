//! Whole-product stories, in one binary.

mod agents;
mod compatibility;
mod configs;
mod doctor;
mod faults;
mod honesty;
mod import;
mod leaks;
mod library;
mod model;
mod personal;
mod repository;
mod rules_of_access;
mod server;
mod sources;
mod sync;
mod web;

pub(crate) const SERVER: &str =
    r#"{"command": "tracker-mcp", "args": ["--quiet"], "env": {"TRACKER_TOKEN": "${TRACKER_TOKEN}"}}"#;
pub(crate) const AGENT: &str = "---\nname: reviewer\ndescription: Reviews a change.\n---\nReview it.\n";
