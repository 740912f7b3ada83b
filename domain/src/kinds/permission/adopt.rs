//! Finding the rules with which a repository's own config denies something, or asks about it.

use serde_json::json;

use crate::formats::permission::{Action, Permission, Rule};
use crate::harness::{FilePath, FoundRule, Harness};
use crate::kinds::adoption::found_item;
use crate::kinds::{FoundCopy, Search, copies, routes, runtime};
use crate::model::{EntryKey, EntryKind, File, Fingerprint, RelPath};
use crate::projection::Destination;
use crate::{limits, text};

const KIND: EntryKind = EntryKind::PERMISSION;

pub(super) fn find(search: &mut Search<'_>) {
    let start = search.found.len();
    copies::find(
        search,
        KIND,
        &copies::committed_folder(KIND),
        |search, harness, name| {
            runtime::mentions(search, harness, &Permission::message_start(name))
        },
    );
    runtime::claim_hooks(search, start, |copy| {
        format!(" guard {} ", copy.harness.id())
    });
    for harness in search.workspace.harnesses.iter() {
        let has = rules_in_force(search, harness);
        for (config, path, data) in search.project_configs(harness) {
            let found = harness.read_permissions(config, &data);
            let copy = from_config(search, harness, &path, found, &has);
            search.found.extend(copy);
        }
        for mut copy in routes::find(search, harness, KIND) {
            let source = copy.main_text();
            let permission = source.and_then(|source| Permission::parse(&source).ok());
            if permission
                .is_some_and(|permission| permission.rules.iter().all(|rule| has.contains(rule)))
            {
                continue;
            }
            copy.key = search.new_key(KIND, &format!("{} {}", harness.id(), copy.shown_name));
            // Such a file can hold comments and rules that allow, which are the user's.
            copy.is_only_copied = true;
            let copy = with_explanation(search, copy);
            search.found.push(copy);
        }
    }
}

/// The rules that Flicker's permissions give the harness already.
fn rules_in_force(search: &Search<'_>, harness: &Harness) -> Vec<Rule> {
    let folder = copies::committed_folder(KIND);
    let read = |name: &RelPath| {
        let entry = name.as_str().strip_suffix(KIND.properties().extension)?;
        let path = FilePath::from(folder.join(name));
        let source = search
            .workspace
            .read_text(&path, limits::SPEC_BYTES)
            .ok()??;
        let is_given = runtime::mentions(search, harness, &Permission::message_start(entry));
        Permission::parse(&source).ok().filter(|_| is_given)
    };
    let files = search.workspace.tree.list(&folder.clone().into());
    files
        .iter()
        .filter_map(|item| read(&item.name))
        .flat_map(|permission| permission.rules)
        .collect()
}

fn from_config<'a>(
    search: &mut Search<'a>,
    harness: &'a Harness,
    path: &FilePath,
    found: Vec<FoundRule>,
    has: &[Rule],
) -> Option<FoundCopy<'a>> {
    let (mut deny, mut ask, mut destinations) = (Vec::new(), Vec::new(), Vec::new());
    for FoundRule { action, text, list } in found {
        match Rule::parse(action, &text) {
            Ok(rule) if has.contains(&rule) => continue,
            Ok(_) => destinations.extend(list.map(|list| found_item(path, list, &json!(text)))),
            Err(error) => {
                search.left.push(format!("{path}: {}", error.message));
                continue;
            }
        }
        if action == Action::Deny {
            deny.push(text)
        } else {
            ask.push(text)
        }
    }
    if deny.is_empty() && ask.is_empty() {
        return None;
    }
    let is_only_copied = destinations.is_empty();
    if is_only_copied {
        destinations.push((Destination::file(path.clone()), Fingerprint::of(&[])));
    }
    let key: EntryKey = search.new_key(KIND, harness.id().as_str());
    let source = Permission::file_of(&deny, &ask, None);
    Some(with_explanation(
        search,
        FoundCopy {
            destinations,
            files: source
                .map(|source| vec![File::main_of(KIND, source)])
                .map_err(Into::into),
            is_only_copied,
            ..FoundCopy::new(key, "permissions", harness, path.clone())
        },
    ))
}

fn with_explanation<'a>(search: &Search<'_>, mut copy: FoundCopy<'a>) -> FoundCopy<'a> {
    let remedy = search.how_to_widen(&copy.key);
    copy.narrowed_by = Some(format!(
        "the other harnesses have not had these rules so far; {remedy}"
    ));
    let permission = copy
        .main_text()
        .and_then(|main| Permission::parse(&main).ok());
    if let Some(permission) = permission.filter(|_| copy.is_only_copied) {
        copy.notices.push(format!(
            "the rules in {} stay yours; {} has a copy of {}, and of no other",
            copy.path,
            copy.key,
            text::join(&permission.rules, ", ")
        ));
    }
    copy
}
