//! Finding the MCP servers that a repository's config files hold.

use serde_json::Value;

use crate::Result;
use crate::formats::mcp::{Object, Spec, portable_name};
use crate::formats::secrets;
use crate::harness::{Harness, Inexpressible, Output, RepoFacts, Scope, Server};
use crate::kinds::adoption::{COPIES_DIFFER, main_texts};
use crate::kinds::{FoundCopy, Search};
use crate::model::{EntryKey, File, Fingerprint, Kind};
use crate::projection::Destination;

pub(super) fn find<'a>(search: &mut Search<'a>, harness: &'a Harness) {
    for config in harness
        .declaration()
        .configs
        .iter()
        .filter(|config| config.scopes.contains(&Scope::Shared))
    {
        let (Some(table), path) = (config.servers, search.facts.homes.place(&config.address))
        else {
            continue;
        };
        // A file that several harnesses have counts as the first one's that the project has.
        let has_it = |other: &&Harness| {
            other
                .declaration()
                .configs
                .iter()
                .any(|other| other.address == config.address)
        };
        let first = search
            .enabled
            .iter()
            .chain(search.workspace.harnesses.iter())
            .find(has_it);
        if first.is_some_and(|first| first.id() != harness.id()) {
            continue;
        }
        let data = (search.read_config)(&path).unwrap_or_else(|reason| {
            search.left.push(reason);
            Value::Null
        });
        for (shown_name, entry) in data[table].as_object().into_iter().flatten() {
            let Ok(name) = portable_name(shown_name) else {
                search.left.push(format!(
                    "{path}: {shown_name:?} cannot be an entry's name; rename that server"
                ));
                continue;
            };
            let spec = entry
                .as_object()
                .ok_or_else(|| "it is not an object".into())
                .and_then(|entry| harness.read_server(entry));
            let files =
                spec.map(|spec| vec![File::main(Kind::Mcp, Value::Object(spec).to_string())]);
            let destination = Destination {
                place: path.clone(),
                key: vec![table.to_owned(), shown_name.clone()],
                item: None,
            };
            let key = EntryKey {
                kind: Kind::Mcp,
                name,
            };
            let destinations = vec![(destination, Fingerprint::of_value(entry))];
            search.found.push(FoundCopy {
                destinations,
                files,
                ..FoundCopy::new(key, shown_name, harness, path.clone())
            });
        }
    }
}

/// One spec with the fields of all copies, which must start or call the same server.
pub(super) fn merge(copies: &[FoundCopy<'_>], facts: &RepoFacts) -> Result<String, Inexpressible> {
    let mut merged = Object::new();
    let mut transports = Vec::new();
    for text in main_texts(copies)? {
        let object: Object = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        if let Some(field) = secrets::in_spec(&object.clone().into()).first() {
            return Err(format!(
                "`{field}` looks like a literal credential; make it a variable, then import again"
            )
            .into());
        }
        transports.push(Spec::from_object(object.clone())?.transport);
        for (field, value) in object {
            match (merged.get_mut(&field), value) {
                (Some(Value::Object(all)), Value::Object(own)) if field == "harness" => {
                    all.extend(own)
                }
                (None, value) => {
                    merged.insert(field, value);
                }
                _ => {}
            }
        }
    }
    let spec = Spec::from_object(merged.clone())?;
    spec.refuse_ignored_limits()?;
    for (FoundCopy { harness, .. }, own) in copies.iter().zip(transports) {
        let server = Server {
            name: &copies[0].key.name,
            spec: &spec,
            extras: &harness.extras(&spec),
            replaces: None,
        };
        // A dialect may be unable to express a detail, so a copy also agrees if it equals what its
        // harness would be given.
        let gives_own = |output: &Output| match output {
            Output::Key {
                value: Value::Object(entry),
                ..
            } => harness.read_server(entry).is_ok_and(|given| {
                Spec::from_object(given).is_ok_and(|given| given.transport.is_same(&own))
            }),
            _ => false,
        };
        match harness.server(&server, Scope::Shared, facts) {
            outputs if spec.transport.is_same(&own) => {
                outputs?;
            }
            Ok(outputs) if outputs.iter().any(gives_own) => {}
            _ => return Err(COPIES_DIFFER.into()),
        }
    }
    Ok(Value::Object(merged).to_string())
}
