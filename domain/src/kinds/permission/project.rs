//! Projecting permissions: lines of each harness's policy, and its own rules where it has them.

use serde_json::json;

use crate::Result;
use crate::formats::Blobs;
use crate::formats::permission::{Action, Permission, Rule, Target, folded_name};
use crate::harness::Item;
use crate::kinds::copies::StoredCopy;
use crate::kinds::runtime::NO_HOOKS;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name};
use crate::projection::{Builder, Effective, GapKind, OutputGroup};

/// `name_of` gives the name under which a harness's own rules are written.
pub(super) fn project(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    name_of: impl Fn(&EntryKey) -> Name,
) -> Result<()> {
    builder.deliver_each(effective, EntryKind::PERMISSION, |builder, harness, assigned| {
        let (key, cx) = (assigned.key(), builder.cx);
        let permission = parse(cx.blobs, assigned)?;
        StoredCopy::of(builder, effective, harness, assigned).write(builder, assigned);
        let Some(support) = harness.hook_support() else {
            return Ok(Err(format!("{NO_HOOKS}, so nothing could check its calls").into()));
        };
        let name = name_of(key);
        let item = Item { name: &name, ..Item::new(key, cx.blobs.text_of(assigned)?) };
        let own_rules = harness.place(&item, builder.scope, cx.facts);
        let has_own_rules = builder.place(&OutputGroup::Entry(key.clone()), own_rules).is_ok();

        let servers = permission.rules.iter().filter_map(|rule| match &rule.target {
            Target::Mcp { server, .. } => Some(server.clone()),
            _ => None,
        });
        let servers: Vec<_> = servers.collect();
        let hides_servers = support.dialect.is_some_and(|dialect| dialect.hides_servers);
        if hides_servers && (permission.is_managed_only || !servers.is_empty()) {
            let reason = "it does not tell a hook which MCP server is called, so only the other \
                 rules hold";
            builder.gap(GapKind::Unprojected, key, harness.id(), reason);
        }
        let runtime = builder.runtimes.entry(harness.id().clone()).or_default();
        runtime.servers.extend(servers);
        for rule in &permission.rules {
            let prefix = rule.prefix().filter(|_| has_own_rules);
            let message = permission.message(key.name.as_str(), rule);
            for (about, regex) in rule.checks() {
                runtime.policy.push(line(rule.action, &about, &regex, prefix.is_some(), &message));
            }
            if rule.action == Action::Ask {
                runtime.ask_prefixes.extend(prefix.map(|words| words.join(" ")));
            }
        }
        if permission.is_managed_only {
            let message = permission.with_reason(format!(
                "{}allows only the MCP servers that the organization has assigned.",
                Permission::message_start(&key.name)
            ));
            runtime.policy.push(line(Action::Deny, "unapproved", ".", false, &message));
            let approved = cx.approved_servers.iter();
            let lines = approved.map(|name| format!("approve\t{}", folded_name(name.as_str())));
            runtime.policy.extend(lines);
        }
        runtime.entries.push(key.clone());
        Ok(Ok(()))
    })
}

/// One check, in the form that `guard.awk` describes.
fn line(action: Action, about: &str, regex: &str, is_native: bool, message: &str) -> String {
    let message = json!(message).to_string();
    let message = &message[1..message.len() - 1];
    format!(
        "{action}\t{about}\t{regex}\t{}\t{message}",
        u8::from(is_native)
    )
}

fn parse(blobs: &Blobs, assigned: &AssignedVersion) -> Result<Permission> {
    Permission::parse(blobs.text_of(assigned)?).map_err(|error| error.about(assigned.key()))
}

/// The rules of all permissions that a harness gets.
pub(crate) fn rules_for(
    effective: &Effective<'_>,
    harness: &Name,
    blobs: &Blobs,
) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for assigned in effective.of_kind(harness, EntryKind::PERMISSION) {
        rules.extend(parse(blobs, assigned)?.rules);
    }
    Ok(rules)
}

/// The permission that allows a harness only the org's MCP servers, if it gets one.
pub(crate) fn managed_only<'a>(
    effective: &Effective<'a>,
    harness: &Name,
    blobs: &Blobs,
) -> Option<&'a EntryKey> {
    let mut permissions = effective.of_kind(harness, EntryKind::PERMISSION);
    let found = permissions.find(|assigned| {
        // Searching the text first spares a sync from parsing each permission once more.
        blobs
            .text_of(assigned)
            .is_ok_and(|text| text.contains("mcp"))
            && parse(blobs, assigned).is_ok_and(|permission| permission.is_managed_only)
    });
    found.map(AssignedVersion::key)
}
