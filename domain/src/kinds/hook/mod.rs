//! A hook: commands that a harness runs at its events, alone or in a folder with their scripts.

mod adopt;
mod files;
mod project;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Arrival, Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult,
    SyncedOutput, Targets, adoption, copies, exported_folder, name_from_file, read_folder_back,
};
use crate::Result;
use crate::advice::{FileWarnings, Subject};
use crate::formats::hook::Hooks;
use crate::formats::json;
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, RepoFacts, SkillFolders,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, PersonalDifference, ProjectionOptions,
};
use crate::workspace::Workspace;

pub(crate) use project::{shell_command, unsupported};

pub(super) struct HookKind;

impl EntryKind {
    pub const HOOK: Self = Self(&KindIdentity {
        base: Kind::Rule,
        word: "hook",
        main_file: "hooks.json",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::HOOK,
    noun: "hook",
    explanation: "A hooks.json, with the commands to run at each event.",
    example: r#"{"hooks": {"PostToolUse": [{"matcher": "Edit|Write", "hooks": [
  {"type": "command", "command": "make check >&2 || exit 2"}
]}]}}"#,
    form: Form::Folder,
    folder: "hooks",
    extension: "",
    is_json: true,
    runs_code: true,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: false,
    uses_runtime: true,
    is_in_request: false,
};

impl Authoring for HookKind {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn entry_name(&self, typed: &str) -> Result<Name> {
        typed.parse()
    }

    fn name_for(&self, _: &[File], origin: &str) -> Result<Name> {
        name_from_file(origin)
    }

    fn prepare(&self, _: &Name, files: &[File]) -> Result<Prepared> {
        files::prepare(files)
    }

    fn check_publish(&self, publish: &PublishCheck<'_>) -> Result<()> {
        files::check_publish(publish)
    }

    fn describe(&self, _: &Name, main: &str, description: &str) -> Result<String> {
        json::with_description(main, description)
    }

    fn tokens(&self, _: &Name, _: &Content) -> Option<u64> {
        None
    }

    fn lint(&self, subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        if warnings.file.as_str() == EntryKind::HOOK.main_file() {
            files::lint(subject, source, warnings);
        }
    }

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        exported_folder(assigned, blobs)
    }
}

impl Projecting for HookKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        content
            .main_of(EntryKind::HOOK)
            .iter()
            .map(|main| main.print.exact)
            .collect()
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        project::project(builder, effective)
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        project::project(builder, &difference.added)?;
        project::switch_off_withdrawn(builder, difference)
    }

    fn commands(&self, main: &str) -> Vec<String> {
        let handlers = Hooks::parse(main).unwrap_or_default().handlers;
        handlers
            .iter()
            .map(|handler| {
                let mut what = project::shell_command(handler, &[]);
                let what =
                    what.get_or_insert_with(|| serde_json::json!(handler.fields).to_string());
                format!("{}: {what}", handler.occasion())
            })
            .collect()
    }

    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        if !destination.is_file() {
            return destination.item.is_some() && destination.key[0] == "hooks";
        }
        let key = EntryKey::new(EntryKind::HOOK, name.clone());
        copies::may_record(&key, destination, scope.scope)
            || project::is_switch(destination, scope.scope)
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, _: &AgentFiles<'_>, _: &Workspace) -> bool {
        false
    }

    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        read_folder_back(key, output)
    }

    fn find_in_request(&self, _: &AssignedVersion, _: &RequestSearch<'_>) -> Result<SearchResult> {
        Ok(SearchResult::new(Arrival::Unlisted, 0))
    }

    fn is_leaked(&self, _: &AssignedVersion, _: &RequestSearch<'_>) -> Result<bool> {
        Ok(false)
    }
}

impl Adopting for HookKind {
    fn find(&self, search: &mut Search<'_>) {
        adopt::find(search);
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        adoption::same_files(copies)
    }

    fn shared_folders(&self, _: &Harness) -> Option<SkillFolders> {
        None
    }

    /// A stored copy stays where it is, and anything else has no file of its own.
    fn destination(&self, copy: &FoundCopy<'_>, _: &Harness, _: &Targets<'_>) -> Option<FilePath> {
        Some(copy.path.clone())
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}
