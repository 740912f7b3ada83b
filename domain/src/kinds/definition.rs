//! What a kind of entry must define. No method has a default, so leaving one out does not compile.

use serde_json::Value;

use super::{FoundCopy, RequestSearch, Search, SearchResult, Targets};
use crate::Result;
use crate::advice::{FileWarnings, Subject};
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Homes, Inexpressible, RepoFacts, Scope, SkillFolders,
    personal_name,
};
use crate::limits::Limit;
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, PersonalDifference, ProjectionOptions, Written,
};
use crate::workspace::Workspace;

/// Everything that a kind of entry implements.
pub(crate) trait Definition: Authoring + Projecting + Adopting + Sync {}

impl<T: Authoring + Projecting + Adopting + Sync> Definition for T {}

/// The plain facts about a kind.
pub(crate) struct Properties {
    pub(crate) kind: EntryKind,
    /// What a person calls one entry, such as `MCP server`.
    pub(crate) noun: &'static str,
    /// One sentence that says what to write in its main file.
    pub(crate) explanation: &'static str,
    /// A short main file to start from.
    pub(crate) example: &'static str,
    pub(crate) form: Form,
    /// The folder of its entries in an export, and among a repository's sources.
    pub(crate) folder: &'static str,
    /// What follows an entry's name there, with its dot.
    pub(crate) extension: &'static str,
    pub(crate) is_json: bool,
    /// Whether an entry can start programs on the machines that it reaches. Only managers may
    /// change the org's.
    pub(crate) runs_code: bool,
    /// Whether its entries are joined into documents, in an order that their assignments give.
    pub(crate) is_ordered: bool,
    /// Whether a description can be given apart from the text. An update from a source keeps such a
    /// description.
    pub(crate) has_own_description: bool,
    /// Whether a sync into the user's own folders writes it.
    pub(crate) is_in_user_folders: bool,
    /// Whether its entries work through the generated runner, and so share files with each other.
    pub(crate) uses_runtime: bool,
    /// Whether the model's first request can show that an entry has arrived.
    pub(crate) is_in_request: bool,
}

/// Whether an entry is one file or a folder of files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// One file, of at most this size.
    File(Limit),
    Folder,
}

/// How entries are written, checked and exported.
pub(crate) trait Authoring {
    fn properties(&self) -> &'static Properties;

    /// The name for an entry that a person calls `typed`.
    fn entry_name(&self, typed: &str) -> Result<Name>;

    /// The name that an entry with these files has if no one gives it one. `origin` is its file's
    /// or folder's name.
    fn name_for(&self, files: &[File], origin: &str) -> Result<Name>;

    /// Checks an entry's files, and reads what the library keeps about them. A kind that is one
    /// file gets just one.
    fn prepare(&self, name: &Name, files: &[File]) -> Result<Prepared>;

    /// Refuses content that is valid, but that this library or owner must not hold.
    fn check_publish(&self, publish: &PublishCheck<'_>) -> Result<()>;

    /// Returns the text of the main file with its description replaced.
    fn describe(&self, name: &Name, main: &str, description: &str) -> Result<String>;

    /// The estimated tokens that a version adds to every request, or `None` if its content does not
    /// show that.
    fn tokens(&self, name: &Name, content: &Content) -> Option<u64>;

    /// Runs the checks that are for this kind alone on one of an entry's files.
    fn lint(&self, subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>);

    /// The files that `export` writes: for one harness or, with `None`, for any.
    fn export(
        &self,
        assigned: &AssignedVersion,
        harness: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>>;
}

/// How entries are written for the harnesses, and how that output is recognized and read back.
pub(crate) trait Projecting {
    /// Returns the digests of the files that projecting a version has to read. Other files are
    /// fetched only when they must be written.
    fn texts_to_project(&self, content: &Content, harnesses: &Harnesses) -> Vec<Digest>;

    /// Adds the entries to a layer that is written whole: the org's, or the one in the user's own
    /// folders.
    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        options: &ProjectionOptions,
    ) -> Result<()>;

    /// Adds one person's entries to the personal layer, and switches off the committed ones that
    /// they withdraw.
    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()>;

    /// The commands that an entry with this main file runs, apart from an MCP server's own.
    fn commands(&self, main: &str) -> Vec<String>;

    /// Whether a lock may list `destination` as output of the entry `name`. The folders of the
    /// projectors' routes are allowed whatever this returns.
    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool;

    /// Whether `found` is the fingerprint of the config value that some harness would be given for
    /// a version whose main file is `main`.
    fn is_written_as(&self, name: &Name, main: &str, found: Fingerprint, cx: Context<'_>) -> bool;

    /// Whether a file that an earlier release wrote has the same effect as today's, and so can
    /// stay.
    fn has_same_effect(
        &self,
        path: &FilePath,
        files: &AgentFiles<'_>,
        workspace: &Workspace,
    ) -> bool;

    /// The entry's files as they can be published again, read from its output. `None` if that
    /// cannot be done.
    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>>;

    /// Looks for an entry that should be in a harness's request to its model.
    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult>;

    /// Whether the request holds a version that this harness should not get.
    fn is_leaked(&self, assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<bool>;
}

/// How `import --all` turns a repository's own files into entries.
pub(crate) trait Adopting {
    /// Adds each copy of an entry that the repository holds, and names what cannot be adopted.
    fn find(&self, search: &mut Search<'_>);

    /// Merges the copies of one entry into its files, or says why that cannot be done. `copies` is
    /// not empty.
    fn merge(
        &self,
        copies: &[FoundCopy<'_>],
        facts: &RepoFacts,
    ) -> Result<Vec<File>, Inexpressible>;

    /// This harness's folders for entries of this kind, if other harnesses may read them too.
    fn shared_folders(&self, harness: &Harness) -> Option<SkillFolders>;

    /// Where a sync would write a copy for one harness, if it is a file or a folder.
    fn destination(
        &self,
        copy: &FoundCopy<'_>,
        harness: &Harness,
        targets: &Targets<'_>,
    ) -> Option<FilePath>;

    /// The keys of an entry that only this harness knows.
    fn extras(&self, name: &Name, files: &[File], harness: &Harness) -> Result<Object>;
}

/// A version that is about to be published.
pub(crate) struct PublishCheck<'a> {
    pub(crate) name: &'a Name,
    pub(crate) prepared: &'a Prepared,
    pub(crate) harnesses: &'a Harnesses,
    /// Whether to refuse what looks like a credential. It is set when others will get the entry and
    /// its author has not allowed literals.
    pub(crate) refuses_credentials: bool,
}

/// The layer that a lock is checked for.
pub(crate) struct LockScope<'a> {
    pub(crate) scope: Scope,
    pub(crate) harnesses: &'a Harnesses,
    pub(crate) homes: &'a Homes,
    /// The folders that skills are written to, worked out once for a lock of many lines.
    pub(crate) skill_folders: Vec<FilePath>,
}

/// What the last sync left of one entry.
pub(crate) struct SyncedOutput<'a> {
    pub(crate) workspace: &'a Workspace,
    /// What the last sync recorded as written for the entry.
    pub(crate) written: &'a [&'a Written],
    /// The value that a config file now has for one of our keys.
    pub(crate) value_at: &'a dyn Fn(&Destination) -> Option<Value>,
    /// The entry's text in the generated document.
    pub(crate) text_in_document: &'a dyn Fn() -> Option<String>,
}

impl<'a> LockScope<'a> {
    pub(crate) fn new(scope: Scope, harnesses: &'a Harnesses, homes: &'a Homes) -> Self {
        let folders = harnesses
            .iter()
            .map(|harness| harness.declaration().skills(scope));
        let folders = folders.flat_map(|folders| [folders.common, folders.own]);
        Self {
            scope,
            harnesses,
            homes,
            skill_folders: folders.map(|folder| homes.place(&folder)).collect(),
        }
    }

    /// Whether output for the entry `name` may be called `written_as`.
    pub(crate) fn allows_name(&self, name: &Name, written_as: &str) -> bool {
        name == written_as || (self.scope == Scope::Personal && personal_name(name) == *written_as)
    }
}
