use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use flicker_adapters::{Folder, TextFormats};
use flicker_domain::Result;
use flicker_domain::checkout::Checkout;
use flicker_domain::harness::FilePath;
use flicker_domain::library::{EntryQuery, Library, Paging};
use flicker_domain::model::{Owner, Selector};
use flicker_tests::Sandbox;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::commands::{Command, commands, events};
use super::{Project, projects};
use crate::hooked_tree::{Hook, HookedTree};
use crate::seeded;

/// An edit by hand while a command runs.
#[derive(Clone, Copy, Debug)]
struct Edit {
    /// How many of the command's reads or writes come before it.
    after: usize,
    counts_reads: bool,
    file: Index,
}

/// Makes the next edit when its moment has come.
struct Editor {
    repo: Sandbox,
    next: Mutex<Option<Edit>>,
    typed: Mutex<Vec<String>>,
}

fn edits() -> impl Strategy<Value = Option<Edit>> {
    let moment = prop_oneof![(0..150usize, Just(true)), (0..10usize, Just(false))];
    let edit = (moment, any::<Index>()).prop_map(|((after, counts_reads), file)| Edit {
        after,
        counts_reads,
        file,
    });
    proptest::option::weighted(0.8, edit)
}

#[test]
fn every_byte_of_the_users_stays_in_a_file_the_library_or_a_named_backup() {
    let steps = vec((events(), commands(), edits()), 0..5);
    seeded::check(
        (projects(), edits(), steps, edits()),
        async |(project, during_import, steps, during_eject)| {
            let mut history = History::new(Project::new(project).await);
            history.run(Some(Command::ImportAll), during_import).await;
            for (number, (event, command, edit)) in steps.into_iter().enumerate() {
                event
                    .happen(&history.project.repo, &history.project.library, number)
                    .await;
                history.run(Some(command), edit).await;
            }
            history.run(None, during_eject).await;
        },
    );
}

struct History {
    project: Project,
    tree: Arc<HookedTree<Editor>>,
    checkout: Checkout,
    /// The words that the repository held at first.
    planted: BTreeSet<String>,
    /// The files that the user's links lead to.
    sources: Vec<String>,
    named_backups: BTreeSet<String>,
}

impl History {
    fn new(project: Project) -> Self {
        let (repo, harnesses) = (&project.repo, flicker::harnesses());
        let folder = Folder::new(&repo.root, &repo.home).unwrap();
        let machine = repo.environment().machine(&folder, &harnesses).unwrap();
        let hook = Editor {
            repo: repo.clone(),
            next: Mutex::default(),
            typed: Mutex::default(),
        };
        let tree = Arc::new(HookedTree { folder, hook });
        let checkout = Checkout::new(tree.clone(), Arc::new(TextFormats), harnesses, machine);

        let text = repo.all_text();
        let words = text
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .filter(|word| word.starts_with("planted-"));
        let sources = repo
            .files()
            .into_keys()
            .filter(|path| path.starts_with("sources/"))
            .collect();
        Self {
            planted: words.map(str::to_owned).collect(),
            sources,
            named_backups: BTreeSet::new(),
            project,
            tree,
            checkout,
        }
    }

    /// Runs a command or, with `None`, ejects. A command may refuse, but it must lose nothing.
    async fn run(&mut self, command: Option<Command>, edit: Option<Edit>) {
        *self.tree.hook.next.lock().unwrap() = edit;
        let backups: Result<Vec<FilePath>> = match command {
            Some(command) => command
                .run(&self.project, &self.checkout, false)
                .await
                .map(|synced| synced.backups),
            None => self.checkout.eject().map(|ejected| ejected.backups),
        };
        self.named_backups
            .extend(backups.iter().flatten().map(FilePath::to_string));

        let mut kept = self.library_text().await;
        for (path, bytes) in self.project.repo.files() {
            if !path.starts_with(".flicker-agent/local/backups/")
                || self.named_backups.contains(&path)
            {
                kept.push_str(&String::from_utf8_lossy(&bytes));
            }
        }
        for word in self
            .planted
            .iter()
            .chain(self.tree.hook.typed.lock().unwrap().iter())
        {
            assert!(
                kept.contains(word),
                "{command:?} lost {word}, and gave {backups:?}"
            );
        }
        for source in &self.sources {
            assert!(
                self.project.repo.has(source),
                "{command:?} removed {source}"
            );
        }
    }

    /// The content of every version of the org's entries.
    async fn library_text(&self) -> String {
        let library = &self.project.library;
        let entries = library
            .entries(
                Owner::Org,
                &EntryQuery::default(),
                Paging::first(Paging::MAX),
            )
            .await
            .unwrap();
        let selectors: Vec<_> = entries
            .items
            .iter()
            .map(|listed| Selector::from(&listed.entry.id.key))
            .collect();
        let mut digests = Vec::new();
        for history in library.histories(Owner::Org, &selectors).await.unwrap() {
            let files = history
                .versions
                .iter()
                .flat_map(|version| &version.content.files);
            digests.extend(files.map(|file| file.print.exact));
        }
        let blobs = library.contents(Owner::Org, &digests).await.unwrap();
        digests
            .iter()
            .map(|digest| String::from_utf8_lossy(blobs.get(digest).unwrap()))
            .collect()
    }
}

impl Editor {
    fn count(&self) {
        let mut next = self.next.lock().unwrap();
        match &mut *next {
            Some(Edit { after: 0, file, .. }) => {
                self.edit(*file);
                *next = None;
            }
            Some(edit) => edit.after -= 1,
            None => {}
        }
    }

    fn edit(&self, file: Index) {
        let is_editable = |path: &String| {
            [".md", ".sh", "config.toml", ".json"]
                .iter()
                .any(|end| path.ends_with(end))
                && !path.contains("/local/")
        };
        let files: Vec<String> = self.repo.files().into_keys().filter(is_editable).collect();
        if files.is_empty() {
            return;
        }
        let path = file.get(&files);
        let mut typed = self.typed.lock().unwrap();
        let old = self.repo.read(path);
        let word = format!("typed-{}-word", typed.len());
        let new = match path.rsplit('.').next() {
            Some("json") if old.contains('"') => old.replacen('{', &format!("{{\"{word}\": 1,"), 1),
            Some("json") => format!("{{\"{word}\": 1}}"),
            Some("toml") => format!("{old}# {word}\n"),
            _ => format!("{old}{word}\n"),
        };
        self.repo.write(path, new);
        typed.push(word);
    }
}

impl Hook for Editor {
    fn before_read(&self) {
        if self
            .next
            .lock()
            .unwrap()
            .is_some_and(|edit| edit.counts_reads)
        {
            self.count();
        }
    }

    fn before_write(&self) -> Result<()> {
        self.count();
        Ok(())
    }
}
