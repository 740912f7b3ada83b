//! Reading a harness's plugin as a pack of entries that every harness can get.
//!
//! The pack has the plugin's name. One entry of the kind `plugin` lists the others, holds the files
//! that they reach into, and alone records the source.

mod folder;
mod manifest;
mod marketplace;
mod members;
mod root;
pub(super) mod update;

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Choice, Collected, Collection, Fetched, Sources};
use crate::kinds::plugin::Record;
use crate::library::{EntryQuery, Library, Publish};
use crate::model::{Digest, EntryKey, EntryKind, Name, Owner, Source};
use crate::{Error, NextStep, Result, kinds};
use folder::Folder;
use manifest::Manifest;
use members::{Member, Members};
use root::Root;

/// The entries that a library has, each with its pack.
pub type Packs = BTreeMap<EntryKey, Option<Name>>;

pub async fn packs(library: &dyn Library, owner: Owner) -> Result<Packs> {
    let listed = library
        .all_entries(owner, &EntryQuery::owned_by(owner))
        .await?;
    Ok(listed
        .into_iter()
        .map(|item| (item.entry.id.key, item.entry.pack))
        .collect())
}

/// Reads the plugin that a source is, or the one that `choice` takes from a marketplace. The entry
/// of the kind `plugin` comes first. An entry whose name is taken in `packs` gets another.
pub fn collect_plugin(
    sources: &dyn Sources,
    fetched: &dyn Fetched,
    choice: &Choice,
    packs: &Packs,
) -> Result<Collection> {
    let formats = sources.plugin_formats();
    let top = Folder {
        fetched,
        root: choice.path.clone(),
    };
    if !top.is_folder(".") {
        return Err(
            Error::invalid(format!("{} is not a folder", fetched.address()))
                .hint("name the folder of a plugin, or of a marketplace"),
        );
    }
    let listing = marketplace::choose(&top, formats, choice.plugin.as_deref())?;
    let address = listing
        .as_ref()
        .and_then(|listing| listing.address.as_ref());
    let other = address
        .map(|address| sources.open(&address.to_string()))
        .transpose()?;
    let mut folder = match &other {
        Some(other) => Folder {
            fetched: &**other,
            root: None,
        },
        None => top,
    };
    if let Some(listing) = &listing {
        if !folder.is_folder(&listing.path) {
            return Err(Error::not_found(format!(
                "{} has no folder `{}`",
                folder.fetched.address(),
                listing.path
            )));
        }
        folder.root = folder.locate(&listing.path)?;
    }

    let fields = listing
        .as_ref()
        .map_or(&Value::Null, |listing| &listing.fields);
    let manifest = Manifest::read(&folder, formats, fields)?;
    let listed_as = listing.as_ref().map(|listing| listing.name.clone());
    let own_name = listed_as
        .clone()
        .or(manifest.fields["name"].as_str().map(str::to_owned));
    let own_name = own_name.unwrap_or_else(|| folder.fetched.name(folder.root.as_ref()));
    let name = name_of(&own_name, choice)?;

    let root = Root::new(&folder, &name, formats);
    let mut members = Members {
        folder: &folder,
        manifest: &manifest,
        root: &root,
        plugin: &name,
        own_name: &own_name,
        packs,
        found: Vec::new(),
        warnings: Vec::new(),
    };
    members.read_all();
    let Members {
        found,
        mut warnings,
        ..
    } = members;
    warnings.extend(
        manifest
            .not_carried()
            .iter()
            .map(|part| format!("not carried: its {part}")),
    );
    warnings.extend(
        manifest
            .missing_paths()
            .iter()
            .map(|path| format!("not carried: `{path}` is not in the plugin")),
    );
    if found.is_empty() {
        let error = Error::not_found(format!(
            "{own_name} has no skill, command, subagent, hook or MCP server to carry"
        ));
        return Err(warnings.into_iter().fold(error, Error::hint));
    }

    let description = manifest.fields["description"].as_str().unwrap_or_default();
    let record = record_of(&found, description, listed_as)?.file();
    let mut tree = if root.is_used() {
        folder.fetched.folder(folder.root.as_ref())?
    } else {
        Default::default()
    };
    members::refuse_lfs_pointers(&tree.files)?;
    tree.files.retain(|file| file.path != record.path);
    tree.files.push(record);

    let key = EntryKey::new(EntryKind::PLUGIN, name.clone());
    let source = Source {
        address: fetched.address(),
        path: choice.path.clone(),
        revision: folder.fetched.revision(),
        digest: kinds::prepare(&key, &tree.files)?.content.digest(),
    };
    let described_by = source.described_by();
    let publish = |key, files| Publish {
        described_by,
        pack: Some(name.clone()),
        ..Publish::new(key, files)
    };
    let mut collected = vec![Collected {
        publish: Publish {
            source: Some(source),
            ..publish(key, tree.files)
        },
        left_out: tree.left_out,
    }];
    collected.extend(
        found
            .into_iter()
            .map(|member| Collected::new(publish(member.key, member.files))),
    );
    Ok(Collection {
        collected,
        refused: Vec::new(),
        warnings,
    })
}

fn name_of(own_name: &str, choice: &Choice) -> Result<Name> {
    if let Some(wanted) = choice
        .plugin
        .as_deref()
        .filter(|wanted| *wanted != own_name)
    {
        return Err(Error::not_found(format!(
            "the source is the plugin `{own_name}`, and has none named `{wanted}`"
        )));
    }
    // A package's name can have a scope in front.
    let slug = || Name::slug(own_name.rsplit('/').next().unwrap_or_default());
    choice.name.clone().or_else(slug).ok_or_else(|| {
        Error::invalid(format!("`{own_name}` cannot be the name of a pack"))
            .remedy(NextStep::NameEntry)
    })
}

fn record_of(members: &[Member], description: &str, listed_as: Option<String>) -> Result<Record> {
    let mut digests = String::new();
    for member in members {
        digests += &kinds::prepare(&member.key, &member.files)?
            .content
            .digest()
            .to_string();
    }
    let entries = members
        .iter()
        .map(|member| (member.original.to_string(), member.key.clone()));
    Ok(Record {
        description: description.to_owned(),
        listed_as,
        entries: entries.collect(),
        digest: Digest::of(digests.as_bytes()).to_string(),
    })
}
