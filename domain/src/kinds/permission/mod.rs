//! A permission: what an agent must not do, or must ask about first. One generated check enforces
//! it in every harness, and a harness's own rules stand behind that where they hold.

mod adopt;
mod project;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Arrival, Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult,
    SyncedOutput, Targets, adoption, copies, every_text, exported_file, name_from_file,
};
use crate::advice::{FileWarnings, Subject};
use crate::formats::json;
use crate::formats::mcp::Object;
use crate::formats::permission::Permission;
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
use crate::{Result, limits, text};

pub(crate) use project::{managed_only, rules_for};

pub(super) struct PermissionKind;

impl EntryKind {
    pub const PERMISSION: Self = Self(&KindIdentity {
        base: Kind::Rule,
        word: "permission",
        main_file: "permission.json",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::PERMISSION,
    noun: "permission",
    explanation: "JSON with the rules to deny or to ask about, and the reason that the model is given.",
    example: r#"{"deny": ["Read(.env)"], "reason": "It holds credentials."}"#,
    form: Form::File(limits::SPEC_BYTES),
    folder: "permissions",
    extension: ".json",
    is_json: true,
    runs_code: true,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: false,
    uses_runtime: true,
    is_in_request: false,
};

impl Authoring for PermissionKind {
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
        limits::SPEC_BYTES.check("the permission", files[0].bytes.len())?;
        let source = text::with_lf(&text::decode("the permission", &files[0].bytes)?).into_owned();
        let permission = Permission::parse(&source)?;
        let summary = || text::excerpt(&permission.summary(), 200);
        let description = permission.description.clone().unwrap_or_else(summary);
        let mut prepared = Prepared::single(EntryKind::PERMISSION, source, description);
        prepared.check_description()?;
        Ok(prepared)
    }

    fn check_publish(&self, _: &PublishCheck<'_>) -> Result<()> {
        Ok(())
    }

    fn describe(&self, _: &Name, main: &str, description: &str) -> Result<String> {
        json::with_description(main, description)
    }

    fn tokens(&self, _: &Name, _: &Content) -> Option<u64> {
        None
    }

    fn lint(&self, _: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        let permission = match Permission::parse(source) {
            Ok(permission) => permission,
            Err(error) => return warnings.refusal(&error),
        };
        for rule in permission
            .rules
            .iter()
            .filter(|rule| rule.is_exact_command())
        {
            let written = rule.to_string();
            let line = source
                .lines()
                .position(|line| line.contains(&written))
                .unwrap_or(0)
                + 1;
            let message = format!("{rule} does not match the same command with more arguments");
            warnings.warn(
                crate::advice::Check::Spec,
                line,
                message,
                "end it with ` *` if it should",
            );
        }
    }

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        Ok(exported_file(assigned.key(), blobs.text_of(assigned)?))
    }
}

impl Projecting for PermissionKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        every_text(content)
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        project::project(builder, effective, |key| key.name.clone())
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        project::project(builder, &difference.added, |key| {
            difference.written_name(key)
        })?;
        for harness in builder.cx.enabled.iter() {
            for assigned in difference.withdrawn(harness.id(), EntryKind::PERMISSION) {
                let reason = "a person can add to a committed permission, but cannot lift it";
                builder.switch_off(assigned.key(), harness, Err(reason.into()));
            }
        }
        Ok(())
    }

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        let key = EntryKey::new(EntryKind::PERMISSION, name.clone());
        destination.item.is_some() || copies::may_record(&key, destination, scope.scope)
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, _: &AgentFiles<'_>, _: &Workspace) -> bool {
        false
    }

    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        Some(vec![File::main_of(
            EntryKind::PERMISSION,
            copies::read_text_back(key, output)?,
        )])
    }

    fn find_in_request(&self, _: &AssignedVersion, _: &RequestSearch<'_>) -> Result<SearchResult> {
        Ok(SearchResult::new(Arrival::Unlisted, 0))
    }

    fn is_leaked(&self, _: &AssignedVersion, _: &RequestSearch<'_>) -> Result<bool> {
        Ok(false)
    }
}

impl Adopting for PermissionKind {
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
