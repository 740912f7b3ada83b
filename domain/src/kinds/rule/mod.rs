//! A rule: Markdown that is loaded on every turn or, if it is scoped, for the files that it is
//! about.

mod adopt;
mod documents;
mod personal;
mod project;
mod repeats;
mod scope;
mod scoped;
mod verify;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult, SyncedOutput,
    Targets, every_text, exported_file, name_from_file,
};
use super::{copies, routes};
use crate::advice::{Check, FileWarnings, Subject};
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
pub(crate) use scope::{
    RuleScope, body_of, has_scope, is_scope_file, is_scoped, kept_unscoped, source_text,
    unused_paths_line, with_scope, without_scoped,
};
pub use scope::{paths_of, with_paths};

pub(crate) use verify::has_arrived;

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
    uses_runtime: false,
    is_in_request: true,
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
        let key = EntryKey::new(EntryKind::RULE, name.clone());
        let main = files.iter().find(|file| !is_scope_file(&key, file));
        let bytes = &main.unwrap_or(&files[0]).bytes;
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
        let scope = RuleScope::of_files(files)?.filter(|scope| !scope.is_empty());
        let scoped_body = scope.as_ref().map(|_| body_of(&body));
        let title = document::title(scoped_body.as_deref().unwrap_or(&body))
            .map_or_else(|| name.to_string(), |title| text::excerpt(&title, 200));
        let source = text::decode_with_bom("the rule", bytes)?;
        let mut prepared = Prepared::single(EntryKind::RULE, source, title);
        if let Some((scope, body)) = scope.zip(scoped_body) {
            if body.trim().is_empty() {
                return Err(Error::invalid("the rule has no text below its frontmatter"));
            }
            prepared
                .content
                .files
                .push(prepared.blobs.add(&scope.file()));
            // A program that knows no scopes loads this text, and so still states the scope.
            let stated = File::main_of(EntryKind::RULE, scope.stated(&body));
            prepared.content.repaired = Some(prepared.blobs.add(&stated));
        }
        Ok(prepared)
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
        let size = content.main_of(EntryKind::RULE).map_or(0, |main| main.size);
        // What a scoped rule costs depends on the harness.
        (!has_scope(content)).then(|| text::tokens(size as usize))
    }

    fn lint(&self, subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        if !subject.is_published {
            if let Err(error) = RuleScope::of_frontmatter(source) {
                warnings.refusal(&error);
            }
        } else if let Some(line) = unused_paths_line(subject.files) {
            let message = "its frontmatter names paths, but the rule is loaded for every file";
            warnings.warn(
                Check::Unscoped,
                line,
                message,
                NextStep::ScopeRule.lead("to scope it, ").to_string(),
            );
        }
    }

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        if is_scoped(assigned) {
            let (scope, body) = RuleScope::of_version(&assigned.version.content, blobs)?;
            return Ok(exported_file(
                assigned.key(),
                &scope.with_frontmatter(&body),
            ));
        }
        Ok(exported_file(assigned.key(), blobs.text_of(assigned)?))
    }
}

impl Projecting for RuleKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        let mut digests = every_text(content);
        if has_scope(content) {
            digests.extend(content.files.iter().map(|file| file.print.exact));
        }
        digests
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

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    /// Only a scoped rule has files of its own. The others are recorded all together.
    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        let key = EntryKey::new(EntryKind::RULE, name.clone());
        !destination.is_file()
            || is_nested_document(&destination.place)
            || copies::may_record(&key, destination, scope.scope)
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, files: &AgentFiles<'_>, _: &Workspace) -> bool {
        document::differ_in_spacing_only(files.earlier, files.current)
    }

    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        if let Some(source) = copies::read_text_back(key, output) {
            return with_scope(key, vec![File::main(Kind::Rule, source)], None).ok();
        }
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

/// Whether it is the AGENTS.md of a subfolder.
pub(crate) fn is_nested_document(path: &FilePath) -> bool {
    path.in_project().is_some_and(|path| {
        path.depth() > 1
            && path.file_name() == document::path().as_str()
            && !path.as_str().starts_with(".flicker-agent/")
    })
}

/// An import makes rules from the sections of AGENTS.md by itself.
impl Adopting for RuleKind {
    fn find(&self, search: &mut Search<'_>) {
        adopt::find(search);
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        copies[0].files.clone()
    }

    fn shared_folders(&self, _: &Harness) -> Option<SkillFolders> {
        None
    }

    fn destination(
        &self,
        copy: &FoundCopy<'_>,
        harness: &Harness,
        targets: &Targets<'_>,
    ) -> Option<FilePath> {
        // A harness's own document is named in many places, and none of them needs it to exist.
        let is_own_document = copy.harness.own_documents().contains(&copy.path.as_str());
        if is_own_document
            || is_nested_document(&copy.path)
            || copies::holder_of(&copy.key, &copy.path).is_some()
        {
            return Some(copy.path.clone());
        }
        routes::destination(copy, harness, targets)
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}
