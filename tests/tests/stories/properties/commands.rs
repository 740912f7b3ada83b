//! What happens to a generated repository after its first import.

use flicker_domain::library::{Assign, Change, Library, Publish, Service, Unassign};
use flicker_domain::model::{Kind, Owner, Reach};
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
    prop_oneof![1 => Just(Command::ImportAll), 3 => any::<bool>().prop_map(|force| Command::Sync { force })]
}

impl Event {
    /// `number` makes the published content differ from every earlier version.
    pub(super) async fn happen(&self, repo: &Sandbox, library: &Service, number: usize) {
        let reach = Reach::Project("shop".parse().unwrap());
        match self {
            Self::Publish(owner, entry) => {
                let key = key(entry);
                let text = match key.kind {
                    Kind::Rule => format!("## Published {number}\n"),
                    Kind::Mcp => format!(r#"{{"command": "published-{number}"}}"#),
                    _ => format!(
                        "---\nname: {}\ndescription: Published {number}.\n---\nSteps.\n",
                        key.name
                    ),
                };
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
            Self::Harnesses(ids) => repo.write(
                "flicker.toml",
                format!("project = \"shop\"\nharnesses = {ids:?}\n"),
            ),
        }
    }
}
