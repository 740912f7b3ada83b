//! Checking entries against their sources for updates.

use std::collections::BTreeMap;

use super::{Address, Fetched, Sources, choose, plugin, read};
use crate::kinds::rule;
use crate::library::{Change, EntryQuery, Library, Listed, Publish};
use crate::model::{DescribedBy, EntryId, EntryKey, EntryKind, Owner, Selector, Source};
use crate::{Error, NextStep, Result, kinds, text};

/// The result of comparing an entry with its source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upstream {
    pub key: EntryKey,
    pub source: Source,
    /// `None` if it is up to date. An error says why that is not known.
    pub update: Result<Option<Update>>,
}

/// A new version from an entry's source, ready to publish.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    pub publish: Publish,
    pub diff: String,
    /// Who rewrote the description that is kept.
    pub kept_description: Option<DescribedBy>,
    /// The changes to the other entries of a plugin's pack, which belong in the same batch.
    pub member_changes: Vec<Change>,
    /// What of the source is left out.
    pub warnings: Vec<String>,
}

/// Compares the owner's entries, or one of them, with their sources. Each source is fetched once. A
/// package whose version has gone down is an error.
pub async fn outdated(
    library: &dyn Library,
    sources: &dyn Sources,
    owner: Owner,
    only: Option<&Selector>,
) -> Result<Vec<Upstream>> {
    let mut all = outdated_or_older(library, sources, owner, only).await?;
    for upstream in &mut all {
        if let Some(lower) = lower_version(upstream) {
            let key = &upstream.key;
            let current = upstream.source.revision.as_deref().unwrap_or_default();
            upstream.update = Err(Error::conflict(format!(
                "its source now has version {lower}, which is lower than {current}"
            ))
            .remedy(NextStep::Downgrade.on(key).lead("if that is meant, ")));
        }
    }
    Ok(all)
}

/// The new version of a package, if it is below the one that the entry came from.
fn lower_version(upstream: &Upstream) -> Option<semver::Version> {
    let version = |source: &Source| source.revision.as_deref()?.parse::<semver::Version>().ok();
    let Ok(Some(update)) = &upstream.update else {
        return None;
    };
    let new = version(update.publish.source.as_ref()?)?;
    (new < version(&upstream.source)?).then_some(new)
}

/// The same as [`outdated`], with a lower version of a package taken as an update too.
pub async fn outdated_or_older(
    library: &dyn Library,
    sources: &dyn Sources,
    owner: Owner,
    only: Option<&Selector>,
) -> Result<Vec<Upstream>> {
    let mut listed = library
        .all_entries(owner, &EntryQuery::owned_by(owner))
        .await?;
    if let Some(selector) = only {
        // A plugin's hook has the plugin's name, and no source of its own.
        let has_source =
            |item: &Listed| selector.matches(&item.entry.id.key) && item.entry.source.is_some();
        if listed.iter().any(has_source) {
            listed.retain(has_source);
        }
        listed = vec![selector.pick(listed, |item| &item.entry.id)?];
        if listed[0].entry.source.is_none() {
            return Err(
                Error::not_found(format!("{selector} has no recorded source")).remedy(
                    NextStep::Install
                        .on("KIND")
                        .with("SOURCE")
                        .tail(" to give it one"),
                ),
            );
        }
    }
    let mut opened = BTreeMap::new();
    let mut all = Vec::new();
    for item in &listed {
        let Some(source) = &item.entry.source else {
            continue;
        };
        let address = Address::recorded(&source.address);
        let mut update = match opened
            .entry(&source.address)
            .or_insert_with(|| sources.open(&address.to_string()))
        {
            Ok(fetched) if item.entry.id.key.is(EntryKind::PLUGIN) => {
                plugin::update::find(library, item, source, sources, &**fetched).await
            }
            Ok(fetched) => find_update(library, item, source, &**fetched).await,
            Err(error) => Err(error.clone()),
        };
        let is_bulk_update = only.is_none() && update.as_ref().is_ok_and(Option::is_some);
        if is_bulk_update
            && address.is_on_this_machine()
            && !caller_chose_source(library, owner, item, source).await?
        {
            let key = &item.entry.id.key;
            update = Err(Error::denied(format!(
                "someone else named {} as its source, and that is on your machine",
                source.address
            ))
            .remedy(NextStep::Update.on(key).lead("to publish what it holds, ")));
        }
        all.push(Upstream {
            key: item.entry.id.key.clone(),
            source: source.clone(),
            update,
        });
    }
    Ok(all)
}

/// Whether the entry is personal, or the caller published a version from this source. Without this
/// check, a colleague or an agent could make a bare `update` publish any file on the caller's
/// machine.
async fn caller_chose_source(
    library: &dyn Library,
    owner: Owner,
    item: &Listed,
    source: &Source,
) -> Result<bool> {
    let me = library.whoami(owner).await?.name;
    let history = library
        .history(owner, &Selector::from(&item.entry.id.key))
        .await?;
    let mut mine = history
        .versions
        .iter()
        .filter(|version| version.author == me)
        .flat_map(|version| &version.source);
    Ok(owner == Owner::Personal
        || mine.any(|own| (&own.address, &own.path) == (&source.address, &source.path)))
}

/// Returns the update that the source offers, or `None` if its content is unchanged. A description
/// that was rewritten in the library is kept.
async fn find_update(
    library: &dyn Library,
    Listed { entry, version }: &Listed,
    source: &Source,
    fetched: &dyn Fetched,
) -> Result<Option<Update>> {
    let key = &entry.id.key;
    let found = read(
        fetched,
        key.entry_kind(),
        Some(&key.name),
        source.path.as_ref(),
    );
    let mut publish = found
        .map_err(|error| moved_error(fetched, &entry.id, source).unwrap_or(error))?
        .publish;
    if publish.key != *key {
        return Err(
            Error::conflict(format!("its source now calls it {}", publish.key))
                .hint("install it again under that name"),
        );
    }
    if publish
        .source
        .as_ref()
        .is_some_and(|new| new.digest == source.digest)
    {
        return Ok(None);
    }
    let rewritten = kinds::of(key).properties().has_own_description
        && version.described_by != DescribedBy::Upstream
        && version.content.digest() != source.digest;
    let upstream_description = kinds::prepare(key, &publish.files)?.content.description;
    let kept_description = (rewritten && upstream_description != version.content.description)
        .then_some(version.described_by);
    if let Some(described_by) = kept_description {
        publish.files = kinds::describe(key, publish.files, &version.content.description)?;
        publish.described_by = described_by;
    }
    if rule::has_scope(&version.content) && key.is(EntryKind::RULE) {
        let earlier = library.files(entry.id.owner, &version.content).await?;
        publish.files = rule::with_scope(key, publish.files, Some(&earlier))?;
    }
    let diff = library
        .diff_to(
            entry.id.owner,
            &version.content,
            kinds::prepare(key, &publish.files)?,
        )
        .await?;
    let publish = Publish {
        note: super::UPDATE_NOTE.into(),
        base: Some(entry.latest),
        ..publish
    };
    Ok(Some(Update {
        publish,
        diff,
        kept_description,
        member_changes: Vec::new(),
        warnings: Vec::new(),
    }))
}

/// Says where a skill is now, if its source has it in another folder.
fn moved_error(fetched: &dyn Fetched, entry: &EntryId, source: &Source) -> Option<Error> {
    if !entry.key.is(EntryKind::SKILL) {
        return None;
    }
    let folders = choose::folders_named(fetched, entry.key.name.as_str());
    if folders.contains(&source.path) {
        return None;
    }
    let now = folders.first()?.as_ref().map_or(".", |path| path.as_str());
    let address = text::shell_word(&source.address);
    let path = text::shell_word(now);
    let remedy = NextStep::PublishSkill
        .on(address)
        .with(path)
        .personal(entry.owner.is_personal());
    Some(
        Error::not_found(format!("it has moved to {now} in its source"))
            .remedy(remedy.lead("to follow it, ")),
    )
}
