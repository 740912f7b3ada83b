//! Following a plugin's source, for all entries of its pack at once.

use super::{collect_plugin, packs};
use crate::kinds::plugin::Record;
use crate::library::{Assign, Change, Library, Listed, Publish, Unassign};
use crate::model::{Content, EntryKind, Selector, Source, Terms};
use crate::sources::{Choice, Fetched, Sources, Update};
use crate::{Result, kinds};

/// Returns the update that the source offers. An entry that the plugin has gained is assigned
/// wherever the plugin is, and one that it has lost is unassigned there.
pub(crate) async fn find(
    library: &dyn Library,
    Listed { entry, version }: &Listed,
    source: &Source,
    sources: &dyn Sources,
    fetched: &dyn Fetched,
) -> Result<Option<Update>> {
    let (owner, key) = (entry.id.owner, &entry.id.key);
    let old = library
        .file_text(owner, &version.content, EntryKind::PLUGIN.main_file())
        .await?;
    let old = Record::parse(&old)?;
    let choice = Choice {
        path: source.path.clone(),
        name: Some(key.name.clone()),
        plugin: old.listed_as.clone(),
        ..Choice::default()
    };
    let packs = packs(library, owner).await?;
    let collection = collect_plugin(sources, fetched, &choice, &packs)?;
    let note = crate::sources::UPDATE_NOTE.to_owned();
    let publishes = collection.collected.into_iter().map(|entry| Publish {
        note: note.clone(),
        ..entry.publish
    });
    let mut members: Vec<Publish> = publishes.collect();
    let mut publish = members.remove(0);
    if publish
        .source
        .as_ref()
        .is_some_and(|new| new.digest == source.digest)
    {
        return Ok(None);
    }
    publish.base = Some(entry.latest);

    let mut diff = library
        .diff_to(
            owner,
            &version.content,
            kinds::prepare(key, &publish.files)?,
        )
        .await?;
    let assignments = library.history(owner, &key.into()).await?.assignments;
    let assignments: Vec<_> = assignments
        .iter()
        .filter(|assignment| assignment.owner == owner)
        .collect();
    let mut member_changes = Vec::new();
    for member in &members {
        let mut earlier = Content::default();
        if packs.contains_key(&member.key) {
            let versions = library
                .history(owner, &Selector::from(&member.key))
                .await?
                .versions;
            let latest = versions.into_iter().max_by_key(|version| version.number);
            earlier = latest.map(|version| version.content).unwrap_or_default();
        }
        let own = library
            .diff_to(owner, &earlier, kinds::prepare(&member.key, &member.files)?)
            .await?;
        if !own.is_empty() {
            diff += &format!("# {}\n{own}", member.key);
        }
        member_changes.push(Change::Publish(member.clone()));
        if old.entries.iter().all(|(_, key)| *key != member.key) {
            // A pinned plugin takes up nothing new.
            for assignment in assignments
                .iter()
                .filter(|assignment| assignment.terms.pin.is_none())
            {
                let mut assign = Assign::new(&member.key, assignment.reach.clone());
                assign.target = assignment.target.clone();
                assign.terms = Some(Terms {
                    pin: None,
                    ..assignment.terms
                });
                member_changes.push(Change::Assign(assign));
            }
        }
    }
    for (_, lost) in &old.entries {
        if !packs.contains_key(lost) || members.iter().any(|member| member.key == *lost) {
            continue;
        }
        diff += &format!("# {lost} is no longer in the plugin\n");
        for own in library.history(owner, &lost.into()).await?.assignments {
            let is_with_plugin = assignments
                .iter()
                .any(|assignment| assignment.reach == own.reach);
            if own.owner == owner && own.terms.pin.is_none() && is_with_plugin {
                member_changes.push(Change::Unassign(Unassign {
                    target: own.target,
                    exact: true,
                    ..Unassign::new(lost, own.reach)
                }));
            }
        }
    }
    Ok(Some(Update {
        publish,
        diff,
        kept_description: None,
        member_changes,
        warnings: collection.warnings,
    }))
}
