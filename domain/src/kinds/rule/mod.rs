//! A rule: Markdown that is loaded on every turn.

mod personal;
mod project;
mod verify;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult, SyncedOutput,
    Targets, every_text, exported_file, name_from_file,
};
use crate::advice::{FileWarnings, Subject};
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
use crate::{Error, NextStep, Result, document, limits, text};

pub(crate) use project::{common_layout, part};

pub(super) struct RuleKind;

impl EntryKind {
    pub const RULE: Self = Self(&KindIdentity {
        base: Kind::Rule,
        word: "rule",
        main_file: "rule.md",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::RULE,
    noun: "rule",
    explanation: "Markdown that is loaded on every turn. Its first heading describes it.",
    example: "## Testing\n\nRun the tests before each commit.",
    form: Form::File(limits::TEXT_BYTES),
    folder: "rules",
    extension: ".md",
    is_json: false,
    runs_code: false,
    is_ordered: true,
    has_own_description: false,
    is_in_user_folders: false,
};

impl Authoring for RuleKind {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn entry_name(&self, typed: &str) -> Result<Name> {
        typed.parse()
    }

    fn name_for(&self, _: &[File], origin: &str) -> Result<Name> {
        name_from_file(origin)
    }

    fn prepare(&self, name: &Name, files: &[File]) -> Result<Prepared> {
        let bytes = &files[0].bytes;
        limits::TEXT_BYTES.check("the rule", bytes.len())?;
        let body = text::decode("the rule", bytes)?;
        if let Some(marker) = document::reserved_line(&body) {
            return Err(Error::invalid(format!(
                "the rule holds a line that Flicker generates: {marker}"
            ))
            .remedy(
                NextStep::Import
                    .lead("remove that line, or ")
                    .tail(" to publish edits to a generated AGENTS.md"),
            ));
        }
        let title = document::title(&body)
            .map_or_else(|| name.to_string(), |title| text::excerpt(&title, 200));
        // A byte-order mark stays, so that an imported file is written back with it.
        let mark = if bytes.starts_with(text::BOM.as_bytes()) {
            text::BOM
        } else {
            ""
        };
        Ok(Prepared::single(
            EntryKind::RULE,
            format!("{mark}{body}"),
            title,
        ))
    }

    fn check_publish(&self, _: &PublishCheck<'_>) -> Result<()> {
        Ok(())
    }

    fn describe(&self, name: &Name, _: &str, _: &str) -> Result<String> {
        Err(Error::invalid("a rule is described by its title").remedy(
            NextStep::PublishFile
                .on(format!("rule/{name}"))
                .with("FILE")
                .lead("change its first heading, then "),
        ))
    }

    fn tokens(&self, _: &Name, content: &Content) -> Option<u64> {
        Some(text::tokens(
            content.files.iter().map(|file| file.size as usize).sum(),
        ))
    }

    fn lint(&self, _: &Subject<'_>, _: &str, _: &mut FileWarnings<'_>) {}

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        Ok(exported_file(assigned.key(), blobs.text_of(assigned)?))
    }
}

impl Projecting for RuleKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        every_text(content)
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        options: &ProjectionOptions,
    ) -> Result<()> {
        project::project(builder, effective, options)
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        personal::project(builder, difference)
    }

    /// A file of rules is recorded for all of them together, and never for one.
    fn may_record(&self, _: &Name, destination: &Destination, _: &LockScope<'_>) -> bool {
        !destination.is_file()
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, files: &AgentFiles<'_>, _: &Workspace) -> bool {
        document::differ_in_spacing_only(files.earlier, files.current)
    }

    fn read_back(&self, _: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        Some(vec![File::main(Kind::Rule, (output.text_in_document)()?)])
    }

    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult> {
        verify::find(assigned, search)
    }

    /// A committed rule that one person switches off still arrives, with a notice that says so.
    fn is_leaked(&self, assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<bool> {
        let is_committed = search
            .org
            .get(search.harness.id(), assigned.key())
            .is_some();
        Ok(search.expected(assigned.key()).is_none()
            && !is_committed
            && verify::is_too_frequent(assigned, search)?)
    }
}

/// Rules have no files of their own to find. An import makes them from the sections of AGENTS.md.
impl Adopting for RuleKind {
    fn find(&self, _: &mut Search<'_>) {}

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        copies[0].files.clone()
    }

    fn shared_folders(&self, _: &Harness) -> Option<SkillFolders> {
        None
    }

    fn destination(&self, _: &FoundCopy<'_>, _: &Harness, _: &Targets<'_>) -> Option<FilePath> {
        None
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}
