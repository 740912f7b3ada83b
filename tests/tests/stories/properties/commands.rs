//! What happens to a generated repository after its first import.

use super::{Mode, Project};
use flicker_domain::Result;
use flicker_domain::checkout::{Checkout, SyncOptions, Synced};
use flicker_domain::library::{Assign, Change, Library, Publish, Service, Unassign};
use flicker_domain::model::{Owner, Reach};
use flicker_tests::Sandbox;
use flicker_tests::contract::key;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

const ENTRIES: [&str; 8] = [
    "rule/shop.build",
    "rule/new",
    "skill/alpha",
    "skill/beta",
    "mcp/alpha",
    "mcp/beta",
    "agent/alpha",
    "agent/beta",
];

/// A change to the library or the settings, which gives the next command something to do.
#[derive(Clone, Debug)]
pub(super) enum Event {
    Publish(Owner, &'static str),
    Unassign(Owner, &'static str),
    Harnesses(Vec<&'static str>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Command {
    ImportAll,
    Sync { force: bool },
    SyncOffline,
    Upgrade { force: bool },
}

pub(super) fn events() -> impl Strategy<Value = Event> {
    let entry = || {
        (
            prop_oneof![3 => Just(Owner::Org), 1 => Just(Owner::Personal)],
            select(&ENTRIES[..]),
        )
    };
    prop_oneof![
        3 => entry().prop_map(|(owner, entry)| Event::Publish(owner, entry)),
        2 => entry().prop_map(|(owner, entry)| Event::Unassign(owner, entry)),
        1 => subsequence(vec!["cc", "codex", "pi", "opencode"], 1..4).prop_map(Event::Harnesses),
    ]
}

pub(super) fn commands() -> impl Strategy<Value = Command> {
    prop_oneof![
        2 => Just(Command::ImportAll),
        4 => any::<bool>().prop_map(|force| Command::Sync { force }),
        1 => Just(Command::SyncOffline),
        3 => any::<bool>().prop_map(|force| Command::Upgrade { force }),
    ]
}

impl Command {
    /// Runs it in a checkout of the project.
    pub(super) async fn run(
        self,
        project: &Project,
        checkout: &Checkout,
        dry_run: bool,
    ) -> Result<Synced> {
        let library = &project.library;
        let mut options = SyncOptions::default();
        options.dry_run = dry_run;
        options.offline = matches!(self, Self::SyncOffline);
        options.personal = !options.offline;
        options.force = matches!(
            self,
            Self::Sync { force: true } | Self::Upgrade { force: true }
        );
        match self {
            Self::ImportAll => {
                let imported = checkout
                    .import(library, project.import_all_options(dry_run))
                    .await?;
                Ok(imported.synced.or(imported.dry_run).unwrap())
            }
            Self::Upgrade { .. } if project.mode != Mode::FollowsLibrary => {
                checkout.upgrade(library, &[], &options).await
            }
            _ => checkout.sync(library, &options).await,
        }
    }
}

impl Event {
    /// `number` makes the published content differ from every earlier version.
    pub(super) async fn happen(&self, repo: &Sandbox, library: &Service, number: usize) {
        let reach = Reach::Project("shop".parse().unwrap());
        match self {
            Self::Publish(owner, entry) => {
                let key = key(entry);
                let text = crate::seeded::entry_text(&key, &format!("published-{number}"));
                let changes = vec![
                    Change::Publish(Publish::text(key.clone(), text)),
                    Change::Assign(Assign::new(&key, reach)),
                ];
                library.apply(*owner, changes).await.unwrap();
            }
            // The entry may not be assigned, and then nothing happens.
            Self::Unassign(owner, entry) => {
                _ = library
                    .apply(
                        *owner,
                        vec![Change::Unassign(Unassign::new(&key(entry), reach))],
                    )
                    .await;
            }
            Self::Harnesses(ids) => {
                let settings = repo.read("flicker.toml");
                let others = settings
                    .split_inclusive('\n')
                    .filter(|line| !line.starts_with("harnesses"));
                repo.write(
                    "flicker.toml",
                    format!("harnesses = {ids:?}\n{}", String::from_iter(others)),
                );
            }
        }
    }
}
