//! The org's config as either side has it, and the items by which the two are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::library::{Audience, Carried, IndirectAssignment, Project};
use crate::model::{Content, Digest, EntryKey, Name, State, Target, Terms};
use crate::text;

#[derive(Default)]
pub(super) struct Setup {
    pub(super) entries: BTreeMap<EntryKey, EntrySetup>,
    pub(super) projects: BTreeMap<Name, Project>,
    /// Those of each audience are in the order of its rules.
    pub(super) assignments: Vec<Declared>,
}

#[derive(Clone)]
pub(super) struct EntrySetup {
    pub(super) content: Content,
    pub(super) settings: EntrySettings,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct EntrySettings {
    pub(super) state: State,
    pub(super) pack: Option<Name>,
    pub(super) project_only: bool,
}

/// One of the org's assignments, of any sort.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) assignment: IndirectAssignment,
    /// The content that it is pinned to. A number would mean nothing in another library.
    pub(super) pinned: Option<Digest>,
}

/// Something that one side can change without the other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    Project(Name),
    Content(EntryKey),
    Settings(EntryKey),
    Assignment(Audience, Carried, Target),
    /// Its value is the names of the audience's rules, with spaces between them.
    Order(Audience),
}

/// Identifies content whatever its line ends are, since git may have converted them.
pub(super) fn fingerprint(content: &Content) -> Digest {
    let mut files: Vec<_> = content
        .files
        .iter()
        .map(|file| format!("{} {} {}", file.path, file.print.folded, file.executable))
        .collect();
    files.sort();
    Digest::of(format!("{}\n{}", files.join("\n"), content.abuts_next).as_bytes())
}

/// Enough of a digest to tell two contents of one entry apart.
fn short(digest: Digest) -> String {
    format!("{digest:.20}")
}

impl Setup {
    pub(super) fn items(&self) -> BTreeMap<Item, String> {
        let mut items = BTreeMap::new();
        for (name, project) in &self.projects {
            items.insert(Item::Project(name.clone()), project.settings());
        }
        for (key, entry) in &self.entries {
            items.insert(
                Item::Content(key.clone()),
                short(fingerprint(&entry.content)),
            );
            items.insert(Item::Settings(key.clone()), entry.settings.to_string());
        }
        let mut orders: BTreeMap<&Audience, Vec<&Name>> = BTreeMap::new();
        let mut ordered = BTreeSet::new();
        for declared in &self.assignments {
            items.insert(declared.item(), declared.value());
            let IndirectAssignment {
                audience, carried, ..
            } = &declared.assignment;
            if let Carried::Entry(key) = carried
                && key.entry_kind().is_ordered()
                && ordered.insert((audience, key))
            {
                orders.entry(audience).or_default().push(&key.name);
            }
        }
        for (audience, rules) in orders {
            items.insert(Item::Order(audience.clone()), text::join(rules, " "));
        }
        items
    }
}

impl Declared {
    pub(super) fn item(&self) -> Item {
        let IndirectAssignment {
            audience,
            carried,
            target,
            ..
        } = self.assignment.clone();
        Item::Assignment(audience, carried, target)
    }

    fn value(&self) -> String {
        let terms = Terms {
            pin: None,
            ..self.assignment.terms
        };
        let mut value = format!("assigned{}", Target::default().details_with(terms));
        value.extend(
            self.assignment
                .profile
                .map(|profile| format!(", {profile} profile")),
        );
        value.extend(
            self.pinned
                .map(|content| format!(", pinned to {}", short(content))),
        );
        value
    }

    /// Its terms, for people.
    pub(super) fn description(&self) -> String {
        self.assignment.to_string()
    }
}

impl Default for EntrySettings {
    fn default() -> Self {
        Self {
            state: State::Live,
            pack: None,
            project_only: false,
        }
    }
}

impl fmt::Display for EntrySettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.state)?;
        if let Some(pack) = &self.pack {
            write!(f, ", in pack {pack}")?;
        }
        f.write_str(if self.project_only {
            ", project-only"
        } else {
            ""
        })
    }
}

/// The name that people see, and that the library's record has. A change to it would make every
/// record forget the item.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Project(name) => write!(f, "project {name}"),
            Self::Content(key) => key.fmt(f),
            Self::Settings(key) => write!(f, "settings of {key}"),
            Self::Assignment(audience, carried, target) => {
                write!(
                    f,
                    "{carried} in {audience}{}",
                    target.details_with(Terms::default())
                )
            }
            Self::Order(audience) => write!(f, "order of the rules in {audience}"),
        }
    }
}
