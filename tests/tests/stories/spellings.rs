//! Names that macOS or Windows take for the same file, or cannot take at all.

use std::collections::BTreeSet;
use std::sync::Arc;

use flicker_adapters::{Folder, LibraryChoice, TextFormats};
use flicker_domain::Result;
use flicker_domain::checkout::{
    Area, Checkout, FolderItem, Guard, Ignoring, NewFile, SyncOptions, WorkTree,
};
use flicker_domain::harness::FilePath;
use flicker_domain::limits::Limit;
use flicker_domain::model::RelPath;
use flicker_domain::plan::Seen;
use flicker_tests::Sandbox;

use crate::AGENT;

/// A work tree that keeps the case of a name and ignores it, as macOS does.
struct CaseBlind(Folder, Sandbox);

impl CaseBlind {
    fn on_disk(&self, path: &FilePath) -> FilePath {
        let FilePath::Project(path) = path else {
            return path.clone();
        };
        let mut parts: Vec<String> = Vec::new();
        for part in path.as_str().split('/') {
            let items = std::fs::read_dir(self.1.root.join(parts.join("/")));
            let mut names = items
                .into_iter()
                .flatten()
                .map(|item| item.unwrap().file_name());
            let found = names.find(|name| name.eq_ignore_ascii_case(part));
            parts.push(found.map_or(part.into(), |name| name.into_string().unwrap()));
        }
        FilePath::Project(parts.join("/").parse().unwrap())
    }
}

macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> $result {
            self.0.$method($($name),*)
        }
    )*};
}

impl WorkTree for CaseBlind {
    forward! {
        lock(area: Area, exclusive: bool) -> Result<Guard>;
        resolve(path: &FilePath) -> Result<FilePath>;
        remove(paths: &[&FilePath]) -> Result<()>;
        prune(paths: &[&FilePath]) -> ();
        set_executable(path: &FilePath, executable: bool) -> Result<()>;
        tidy() -> Result<()>;
        ignoring(paths: &[RelPath]) -> Ignoring;
        tracked(paths: &[RelPath]) -> Result<BTreeSet<RelPath>>;
        excludes() -> Result<Option<BTreeSet<RelPath>>>;
        set_excludes(paths: &BTreeSet<RelPath>) -> Result<()>;
        release_excludes() -> Result<()>;
    }

    fn look(&self, paths: &[&FilePath]) -> Vec<Seen> {
        let look = |path: &&FilePath| Seen {
            real: (*path).clone(),
            node: self.0.look(&[&self.on_disk(path)]).remove(0).node,
        };
        paths.iter().map(look).collect()
    }

    fn exists(&self, path: &FilePath) -> bool {
        self.0.exists(&self.on_disk(path))
    }

    fn read(&self, path: &FilePath, limit: Limit) -> Result<Option<bytes::Bytes>> {
        self.0.read(&self.on_disk(path), limit)
    }

    fn list(&self, folder: &FilePath) -> Vec<FolderItem> {
        self.0.list(&self.on_disk(folder))
    }

    fn write(&self, files: &[NewFile]) -> Result<()> {
        files.iter().cloned().try_for_each(|mut file| {
            file.place = self.on_disk(&file.place);
            self.0.write(&[file])
        })
    }

    fn update(&self, updates: &[flicker_domain::checkout::Update]) -> Result<()> {
        let (removals, mut writes): (Vec<_>, Vec<_>) = updates
            .iter()
            .cloned()
            .partition(|update| update.file.is_none());
        self.0.update(&removals)?;
        for update in &mut writes {
            update.place = self.on_disk(&update.place);
            update.file.as_mut().unwrap().place = update.place.clone();
        }
        self.0.update(&writes)
    }
}

#[tokio::test]
async fn a_file_that_is_renamed_by_case_alone_survives_where_case_is_ignored() {
    let repo = Sandbox::project();
    let source = repo.skill_source("review", "asked");
    repo.write(&format!("{source}/Notes/Guide.md"), "Same.\n");
    repo.write(&format!("{source}/README.md"), "Old.\n");
    repo.ok(&format!("harness install skill {source}"));
    repo.remove(&format!("{source}/Notes"));
    repo.remove(&format!("{source}/README.md"));
    repo.write(&format!("{source}/notes/Guide.md"), "Same.\n");
    repo.write(&format!("{source}/readme.md"), "New.\n");
    repo.ok(&format!("harness skill publish {source}"));

    let harnesses = flicker::harnesses();
    let environment = repo.environment();
    let folder = Folder::new(&repo.root, &repo.home).unwrap();
    let machine = environment.machine(&folder, &harnesses).unwrap();
    let library = environment
        .connect(&harnesses, &LibraryChoice::default())
        .await
        .unwrap();
    let tree = Arc::new(CaseBlind(folder, repo.clone()));
    let checkout = Checkout::new(tree, Arc::new(TextFormats), harnesses, machine);
    let done = checkout
        .sync(&*library, &SyncOptions::default())
        .await
        .unwrap();

    assert_eq!(done.survey.plan.conflicts, []);
    assert_eq!(repo.read(".agents/skills/review/notes/Guide.md"), "Same.\n");
    assert_eq!(repo.read(".agents/skills/review/readme.md"), "New.\n");
    assert!(!repo.has(".agents/skills/review/README.md"));
    repo.ok("sync --check");
}

#[test]
fn a_second_file_that_differs_only_in_case_is_refused_and_the_first_stays() {
    let repo = Sandbox::project();
    repo.add("command", "Ship", "Ship it.\n", "");
    repo.add("agent", "reviewer", AGENT, "");
    repo.ok("sync");
    let before = repo.files();
    repo.add("command", "ship", "Ship that.\n", "");
    repo.fails("sync")
        .says("would be one file on macOS and Windows");
    assert_eq!(repo.files(), before);
    repo.ok("harness unassign command/Ship");
    repo.ok("sync");
}

#[test]
fn a_name_with_decomposed_accents_is_the_one_that_people_type() {
    let repo = Sandbox::project();
    repo.add("rule", "cafe\u{301}", "Be brief.\n", "");
    repo.ok("harness show café").says("Be brief.");

    let source = repo.skill_source("menu", "asked");
    repo.write(&format!("{source}/cafe\u{301}.md"), "One.\n");
    repo.run(&format!("harness lint {source}"))
        .exits(0)
        .says("git on macOS renames");
    repo.write(&format!("{source}/Café.md"), "Two.\n");
    repo.fails(&format!("harness skill publish {source}"))
        .says("apart from case or Unicode form");
}

#[test]
fn lint_warns_of_names_that_windows_cannot_check_out() {
    let repo = Sandbox::project();
    let source = repo.skill_source("review", "asked");
    repo.write(&format!("{source}/aux/why?.md"), "Because.\n");
    repo.ok(&format!("harness skill publish {source}"))
        .says("Windows cannot check out \"aux\"")
        .says("Windows cannot check out \"why?.md\"");
    repo.add("command", "con", "Do it.\n", "")
        .says("[file-name]");
    repo.add("command", "nul", "Do it.\n", "--lint-off file-name")
        .omits("[file-name]");
}
