//! The one place that reads variables and finds folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flicker_domain::checkout::{Checkout, Machine, Settings};
use flicker_domain::harness::{Harness, Harnesses};
use flicker_domain::plan::Plan;
use flicker_domain::{Error, Result};

use crate::files::{Failure, private_scratch};
use crate::tree::git::Repository;
use crate::tree::staged;
use crate::{Folder, TextFormats};

/// Where a command runs: a folder, and a set of variables.
///
/// This publishes a rule to the embedded library, and syncs a project:
///
/// ```
/// use flicker_adapters::{Environment, LibraryChoice};
/// use flicker_domain::checkout::SyncOptions;
/// use flicker_domain::harness::Harnesses;
/// use flicker_domain::library::{Assign, Change, Publish};
/// use flicker_domain::model::{EntryKey, Owner, Reach};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let (home, project) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// let harnesses = Harnesses::new([std::sync::Arc::new(flicker_harness_pi::Pi) as _]);
/// let variables = [("HOME".to_owned(), home.path().display().to_string())];
/// let environment = Environment::new(project.path().to_owned(), variables);
///
/// let library = environment.connect(&harnesses, &LibraryChoice::default()).await?;
/// let rule: EntryKey = "rule/style".parse()?;
/// let changes = vec![
///     Change::AddProject("shop".parse()?),
///     Change::Publish(Publish::text(rule.clone(), "Be brief.\n")),
///     Change::Assign(Assign::new(&rule, Reach::Everywhere)),
/// ];
/// library.apply(Owner::Org, changes).await?;
///
/// let checkout = environment.checkout(&harnesses)?;
/// checkout.bind(&"shop".parse()?)?;
/// checkout.sync(&*library, &SyncOptions::default()).await?;
/// assert!(std::fs::read_to_string(project.path().join("AGENTS.md"))?.contains("Be brief."));
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Environment {
    folder: PathBuf,
    variables: BTreeMap<String, String>,
}

impl Environment {
    /// Returns the environment of this process.
    pub fn current() -> Result<Self> {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Ok(Self::new(
            std::env::current_dir().cannot("open", Path::new("."))?,
            variables,
        ))
    }

    pub fn new(folder: PathBuf, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            folder,
            variables: variables.into_iter().collect(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns a variable's value. An empty variable counts as not set.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    /// The variables that choose a library or prove who is asking.
    pub(crate) fn library_variables(&self) -> Vec<(&String, &String)> {
        let is_about_library = |name: &str| {
            name.starts_with("FLICKER_") && !["FLICKER_FORMAT", "FLICKER_LOG"].contains(&name)
        };
        let all = self.variables.iter();
        all.filter(|(name, _)| is_about_library(name)).collect()
    }

    /// The embedded library's file.
    pub fn library_path(&self) -> Result<PathBuf> {
        Ok(self
            .own_folder("XDG_DATA_HOME", ".local/share")?
            .join("library.db"))
    }

    /// The nearest folder with a `flicker.toml`, up to the top of the repository. With none, the
    /// folder itself.
    pub fn project_root(&self) -> &Path {
        let top = Repository::around(&self.folder).map(|repository| repository.top);
        let mut candidates = self
            .folder
            .ancestors()
            .take_while(|folder| top.as_ref().is_none_or(|top| folder.starts_with(top)));
        candidates
            .find(|folder| has_settings(folder))
            .unwrap_or(&self.folder)
    }

    /// The same environment, for a command that runs in another folder.
    #[must_use]
    #[doc(hidden)]
    pub fn in_folder(&self, folder: PathBuf) -> Self {
        Self {
            folder,
            variables: self.variables.clone(),
        }
    }

    /// The folders at or below this one that have a `flicker.toml`, sorted. A repository inside
    /// another is not searched, and no link is followed.
    #[doc(hidden)]
    pub fn projects_below(&self) -> Vec<PathBuf> {
        let is_searched = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_nested = || {
                path.join(".git").exists() && path.parent().and_then(Repository::around).is_some()
            };
            // The last is how build tools mark their output.
            let is_generated = || {
                [".git", "node_modules"]
                    .iter()
                    .any(|name| entry.file_name() == *name)
                    || path.join("CACHEDIR.TAG").exists()
            };
            entry.depth() == 0 || (entry.file_type().is_dir() && !is_generated() && !is_nested())
        };
        let folders = walkdir::WalkDir::new(&self.folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_searched)
            .flatten();
        folders
            .map(walkdir::DirEntry::into_path)
            .filter(|folder| has_settings(folder))
            .collect()
    }

    /// The checkout that the folder is in.
    pub fn checkout(&self, harnesses: &Harnesses) -> Result<Checkout> {
        self.checkout_at(self.project_root(), harnesses)
    }

    pub fn checkout_at(&self, root: &Path, harnesses: &Harnesses) -> Result<Checkout> {
        let folder = Folder::new(root, &self.home()?)?;
        let machine = self.machine(&folder, harnesses)?;
        Ok(Checkout::new(
            Arc::new(folder),
            Arc::new(TextFormats),
            harnesses.clone(),
            machine,
        ))
    }

    /// A folder of the library as code. No link in it may lead outside.
    #[doc(hidden)]
    pub fn library_folder(&self, path: &Path, create: bool) -> Result<Folder> {
        let path = self.folder.join(path);
        if create {
            std::fs::create_dir_all(&path).cannot("create", &path)?;
        }
        Folder::new(&path, &self.home()?)
    }

    /// Checks the files that git has staged against the staged lock. It needs no library.
    pub fn check_staged(&self, harnesses: &Harnesses) -> Result<Plan> {
        let scratch = private_scratch()?;
        let copy = staged::copy(
            self.project_root(),
            self.variable("GIT_INDEX_FILE"),
            harnesses,
            scratch.path(),
            |copy| {
                self.checkout_at(copy, harnesses)
                    .map(|checkout| checkout.locked_paths())
                    .unwrap_or_default()
            },
        )?;
        self.checkout_at(&copy, harnesses)?.check_offline()
    }

    /// Collects what a sync needs to know about this machine, without running any harness.
    pub fn machine(&self, folder: &Folder, harnesses: &Harnesses) -> Result<Machine> {
        let to_text = |path: &Path| path.to_string_lossy().into_owned();
        let mut machine = Machine::default();
        machine.homes.root = to_text(folder.root());
        machine.homes.repository = to_text(
            folder
                .repository()
                .map_or(folder.root(), Repository::main_top),
        );
        machine.homes.home = to_text(&self.home()?);
        let variables = harnesses.folder_variables().into_iter().filter_map(|name| {
            Some((
                name.to_owned(),
                to_text(&self.folder.join(self.variable(name)?)),
            ))
        });
        machine.homes.variables = variables.collect();
        machine.state_folder = to_text(&self.own_folder("XDG_STATE_HOME", ".local/state")?);
        machine.spare_folder = folder.spare_folder().map(|folder| to_text(&folder));
        machine.in_subfolder = self
            .folder
            .canonicalize()
            .is_ok_and(|here| here != folder.root());
        let is_installed = |harness: &&Harness| {
            let declaration = harness.declaration();
            declaration
                .signs
                .iter()
                .any(|sign| Path::new(machine.homes.place(sign).as_str()).exists())
                || self.program(declaration.program).is_some()
        };
        machine.detected = harnesses
            .iter()
            .filter(is_installed)
            .map(|harness| harness.id().clone())
            .collect();
        Ok(machine)
    }

    /// Replaces each variable's value in a program's output with `${NAME}`. Values under four bytes
    /// are left alone, since they would match ordinary text.
    pub(crate) fn redact<'a>(
        &self,
        printed: &str,
        variables: impl IntoIterator<Item = &'a String>,
    ) -> String {
        let values = variables
            .into_iter()
            .filter_map(|name| Some((name, self.variable(name).filter(|value| value.len() >= 4)?)));
        values.fold(printed.to_owned(), |text, (name, value)| {
            text.replace(value, &format!("${{{name}}}"))
        })
    }

    /// Finds a program on `PATH`.
    pub(crate) fn program(&self, name: &str) -> Option<PathBuf> {
        which::which_in(name, self.variable("PATH"), &self.folder).ok()
    }

    pub(crate) fn home(&self) -> Result<PathBuf> {
        let home = self.variable("HOME").map(|home| self.folder.join(home));
        home.ok_or_else(|| {
            Error::failed("HOME is not set").hint("set it to the folder that holds your settings")
        })
    }

    /// Flicker's folder under an XDG base folder. By that specification, a relative path counts as
    /// not set.
    pub(crate) fn own_folder(&self, variable: &str, default: &str) -> Result<PathBuf> {
        let configured = self
            .variable(variable)
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        let base = match configured {
            Some(folder) => folder,
            None => self.home()?.join(default),
        };
        Ok(base.join("flicker"))
    }
}

/// Whether the folder has a `flicker.toml`, even one that is a broken link.
fn has_settings(folder: &Path) -> bool {
    let settings = folder.join(Settings::path().as_str());
    settings.symlink_metadata().is_ok()
}
