//! The text of a rollout's commit and pull request, and the marks by which a later run knows them.

use std::collections::BTreeSet;

use super::{Commit, Staged};
use crate::Result;
use crate::library::Library;
use crate::lockfile::Lockfile;
use crate::model::{Digest, EntryKey, Name, Owner, Selector};
use crate::sync::{EntryUpgrade, UpgradeAction};
use crate::text;

const PROJECT: &str = "Flicker-Project: ";
const CHANGE: &str = "Flicker-Change: ";
const PATCH: &str = "Flicker-Patch: ";
const TREE: &str = "Flicker-Tree: ";

/// GitHub refuses a body of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

/// What one commit takes up, in each of its projects.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) projects: Vec<(Name, Vec<EntryUpgrade>)>,
}

impl Notes {
    /// Identifies what is taken up, whatever else has happened in the repository. If this changes,
    /// every pull request that a team has declined is opened again.
    pub(super) fn change(&self) -> String {
        let mut text = String::new();
        for (project, upgrades) in &self.projects {
            for upgrade in upgrades {
                let content = upgrade
                    .versions
                    .last()
                    .map(|version| version.content.digest().to_string());
                let (from, to) = (upgrade.from.unwrap_or(0), upgrade.to.unwrap_or(0));
                let content = content.unwrap_or_default();
                text += &format!(
                    "{project} {} {from} {to} {content} {}\n",
                    upgrade.key, upgrade.detail
                );
            }
        }
        short_digest(&text)
    }

    pub(super) fn title(&self) -> String {
        let upgrades = self.projects.iter().flat_map(|(_, upgrades)| upgrades);
        let keys: BTreeSet<&EntryKey> = upgrades.map(|upgrade| &upgrade.key).collect();
        match keys.len() {
            0 => "Sync the agent config".to_owned(),
            1 | 2 => format!(
                "Upgrade the agent config: {}",
                text::excerpt(&text::join(keys, ", "), 150)
            ),
            count => format!("Upgrade the agent config: {count} entries"),
        }
    }

    /// A Markdown list. Each text from the library stays within one of its items.
    fn list(&self) -> String {
        let mut lines = Vec::new();
        for (project, upgrades) in &self.projects {
            lines.push(format!("In project `{project}`:\n"));
            for upgrade in upgrades {
                lines.push(format!("- {}", upgrade.headline()));
                lines.extend(
                    Some(upgrade.notes())
                        .filter(|notes| !notes.is_empty())
                        .map(|notes| format!("  - {}", text::escape_controls(&notes))),
                );
            }
            if upgrades.is_empty() {
                lines
                    .push("- The generated files are brought in line with the library.".to_owned());
            }
            lines.push(String::new());
        }
        let list = lines.join("\n");
        if list.len() > MOST_BYTES {
            return format!("{}…\n", &list[..list.floor_char_boundary(MOST_BYTES)]);
        }
        list
    }

    pub(super) fn commit_message(&self, staged: &Staged) -> String {
        let projects = text::join(
            self.projects
                .iter()
                .map(|(project, _)| format!("{PROJECT}{project}\n")),
            "",
        );
        format!(
            "{}\n\n{}\n{projects}{CHANGE}{}\n{PATCH}{}\n{TREE}{}\n",
            self.title(),
            self.list(),
            self.change(),
            short_digest(&staged.changes),
            staged.tree
        )
    }

    pub(super) fn body(&self) -> String {
        format!("{}\n{}\n", self.list(), self.marker())
    }

    /// The line by which a pull request is known to be for this change.
    pub(super) fn marker(&self) -> String {
        format!("<!-- {CHANGE}{} -->", self.change())
    }
}

impl Commit {
    fn trailers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.message
            .lines()
            .filter_map(move |line| line.strip_prefix(name))
    }

    /// Whether a rollout made it, and nobody has amended or rebased it since.
    pub(super) fn is_ours(&self) -> bool {
        self.trailers(TREE).any(|tree| tree == self.tree)
    }

    pub(super) fn makes(&self, notes: &Notes) -> bool {
        self.trailers(CHANGE).any(|change| change == notes.change())
    }

    /// Whether it changes the same files from and to the same content. If so, it merges cleanly.
    pub(super) fn has_changes_of(&self, staged: &Staged) -> bool {
        self.trailers(PATCH)
            .any(|patch| patch == short_digest(&staged.changes))
    }

    pub(super) fn upgrades(&self, project: &Name) -> bool {
        self.trailers(PROJECT).any(|name| project == name)
    }
}

fn short_digest(text: &str) -> String {
    format!("{:.24}", Digest::of(text.as_bytes()))
}

/// What a sync has taken up in a project that follows the library.
pub(super) async fn between(
    library: &dyn Library,
    old: &Lockfile,
    new: &Lockfile,
) -> Result<Vec<EntryUpgrade>> {
    let version = |lock: &Lockfile, key: &EntryKey| {
        let own = lock
            .entries
            .iter()
            .filter(|locked| locked.key == *key && locked.version > 0);
        own.map(|locked| locked.version).max()
    };
    let mut keys: BTreeSet<&EntryKey> = old
        .entries
        .iter()
        .chain(&new.entries)
        .map(|locked| &locked.key)
        .collect();
    keys.retain(|key| version(old, key) != version(new, key));
    let selectors: Vec<_> = keys.iter().copied().map(Selector::from).collect();
    let histories = library.histories(Owner::Org, &selectors).await?;
    let upgrade = |key: &EntryKey| {
        let (from, to) = (version(old, key), version(new, key));
        let history = histories
            .iter()
            .filter(|history| history.entry.id.key == *key);
        let is_taken_up = |number| {
            Some(number) == to || (from.is_some_and(|from| from < number) && Some(number) < to)
        };
        let versions = history
            .flat_map(|history| &history.versions)
            .filter(|version| is_taken_up(version.number));
        let action = match (from, to) {
            (None, _) => UpgradeAction::New,
            (_, None) => UpgradeAction::Removed,
            _ => UpgradeAction::Changed,
        };
        EntryUpgrade {
            key: key.clone(),
            action,
            from,
            to,
            detail: String::new(),
            versions: versions.cloned().collect(),
        }
    };
    Ok(keys.into_iter().map(upgrade).collect())
}

#[test]
fn the_mark_of_a_change_keeps_its_form() {
    let upgrade = EntryUpgrade {
        key: EntryKey::new(crate::model::EntryKind::RULE, "style".parse().unwrap()),
        action: UpgradeAction::Removed,
        from: Some(2),
        to: None,
        detail: String::new(),
        versions: Vec::new(),
    };
    let projects = vec![("shop".parse().unwrap(), vec![upgrade])];
    let digest = Digest::of(b"shop rule/style 2 0  \n").to_string();
    assert_eq!(Notes { projects }.change(), digest[..24]);
}
