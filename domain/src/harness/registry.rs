//! The set of projectors that a program was built with.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use super::{ConfigFile, DeclaredPath, FilePath, Homes, Projector};
use crate::formats::mcp::{Object, Spec};
use crate::model::{Name, RelPath};
use crate::{Error, Result, text};

/// The projectors that a program was built with.
#[derive(Clone)]
pub struct Harnesses(Arc<[Harness]>);

/// One harness: its id and its projector.
#[derive(Clone)]
pub struct Harness {
    id: Name,
    projector: Arc<dyn Projector>,
}

impl Harnesses {
    /// # Panics
    /// If a projector's id is not a valid name.
    pub fn new(projectors: impl IntoIterator<Item = Arc<dyn Projector>>) -> Self {
        let harness = |projector: Arc<dyn Projector>| Harness {
            id: projector
                .declaration()
                .id
                .parse()
                .expect("a projector's id is a valid name"),
            projector,
        };
        Self(projectors.into_iter().map(harness).collect())
    }

    /// Returns these harnesses with one more added. It replaces one that has the same id.
    #[must_use]
    pub fn with(&self, projector: Arc<dyn Projector>) -> Self {
        let id = projector.declaration().id;
        Self::new(
            self.iter()
                .filter(|harness| harness.id != *id)
                .map(|harness| harness.projector.clone())
                .chain([projector]),
        )
    }

    pub fn find(&self, name: &str) -> Result<&Harness> {
        self.iter()
            .find(|harness| harness.answers_to(name))
            .ok_or_else(|| {
                let known = text::join(self.iter().map(Harness::id), ", ");
                Error::usage(format!("{name:?} is not a harness; use one of: {known}"))
            })
    }

    pub fn find_or_first(&self, name: Option<&str>) -> Result<&Harness> {
        self.find(
            name.or(self.first().map(|first| first.id.as_str()))
                .unwrap_or_default(),
        )
    }

    /// The named ones, once each, in the order that they were registered.
    pub fn select(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let ids = names
            .into_iter()
            .map(|name| Ok(self.find(name.as_ref())?.id()))
            .collect::<Result<BTreeSet<_>>>()?;
        Ok(Self(
            self.iter()
                .filter(|harness| ids.contains(harness.id()))
                .cloned()
                .collect(),
        ))
    }

    /// The harnesses that a project is written for when nothing says which.
    pub fn default_set(&self) -> Self {
        self.default_set_with(&[])
    }

    /// The harnesses that decide where a project's files go: the default set, and those that the
    /// project enables.
    pub(crate) fn default_set_with(&self, enabled: &[Name]) -> Self {
        let counts =
            |harness: &&Harness| harness.is_in_default_set() || enabled.contains(harness.id());
        Self(self.iter().filter(counts).cloned().collect())
    }

    pub fn ids(&self) -> Vec<Name> {
        self.iter().map(|harness| harness.id.clone()).collect()
    }

    /// The environment variables that move a harness's user folders.
    pub fn folder_variables(&self) -> BTreeSet<&'static str> {
        let variable = |path| match path {
            DeclaredPath::User { variable, .. } => variable,
            DeclaredPath::Project(_) => None,
        };
        self.iter()
            .flat_map(|harness| harness.declared_paths())
            .filter_map(variable)
            .collect()
    }

    /// The files and folders of a project that repo facts must cover.
    pub fn project_paths(&self) -> BTreeSet<RelPath> {
        let declared = self.iter().flat_map(|harness| harness.declared_paths());
        let declared = declared
            .filter_map(|path| path.in_project())
            .map(RelPath::fixed);
        declared
            .chain([crate::document::path(), crate::document::path_beside()])
            .collect()
    }

    /// Those of [`Self::project_paths`] whose text is needed.
    pub fn inspected_paths(&self) -> BTreeSet<RelPath> {
        let declared = self.iter().map(|harness| harness.declaration());
        let declared = declared.flat_map(|declaration| {
            [declaration.inspects, declaration.fallback_documents].concat()
        });
        declared
            .map(RelPath::fixed)
            .chain([crate::document::path()])
            .collect()
    }

    pub fn configs(&self) -> impl Iterator<Item = &'static ConfigFile> {
        self.iter()
            .flat_map(|harness| harness.declaration().configs)
            .copied()
    }

    /// The declaration of a config file. A user's file is known by its name too, since its folder
    /// can be moved.
    pub fn config_at(&self, file_path: &FilePath, homes: &Homes) -> Option<&'static ConfigFile> {
        let by_name = |config: &&ConfigFile| match (config.address, file_path) {
            (DeclaredPath::User { path, .. }, FilePath::User(file_path)) => file_path
                .strip_suffix(path)
                .is_some_and(|rest| rest.ends_with('/')),
            _ => false,
        };
        self.configs()
            .find(|config| homes.place(&config.address) == *file_path)
            .or_else(|| self.configs().find(by_name))
    }
}

impl Deref for Harnesses {
    type Target = [Harness];

    fn deref(&self) -> &[Harness] {
        &self.0
    }
}

impl Harness {
    pub fn id(&self) -> &Name {
        &self.id
    }

    pub fn title(&self) -> &'static str {
        self.declaration().title
    }

    /// The files and folders that are written for it.
    pub(crate) fn written_addresses(&self) -> impl Iterator<Item = DeclaredPath> {
        self.declaration()
            .written_addresses()
            .chain(self.routes().iter().map(|route| route.folder))
    }

    /// Every path that it names.
    fn declared_paths(&self) -> impl Iterator<Item = DeclaredPath> {
        self.declaration()
            .addresses()
            .chain(self.routes().iter().map(|route| route.folder))
    }

    /// The spec's extra keys for this harness, under its id or any alias.
    pub(crate) fn extras(&self, spec: &Spec) -> Object {
        spec.extras
            .iter()
            .filter(|(name, _)| self.answers_to(name))
            .flat_map(|(_, keys)| keys.clone())
            .collect()
    }

    fn answers_to(&self, name: &str) -> bool {
        self.id == *name || self.declaration().aliases.contains(&name)
    }
}

impl Deref for Harness {
    type Target = dyn Projector;

    fn deref(&self) -> &Self::Target {
        &*self.projector
    }
}
