//! A command: a prompt that only a person calls, by its name.

mod adopt;
mod lint;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Arrival, Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult,
    SyncedOutput, Targets, every_text, exported_file, name_from_file, permission, routes,
};
use crate::advice::{FileWarnings, Subject};
use crate::formats::command::Command;
use crate::formats::frontmatter;
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, Item, RepoFacts, SkillFolders,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, GapKind, PersonalDifference, ProjectionOptions,
};
use crate::workspace::Workspace;
use crate::{Result, limits, text};

/// The requirement that marks a version which runs code. The library keeps requirements with each
/// version, so it can tell such a version without reading its text.
const NEEDS_SHELL: &str = "bin:sh";

pub(super) struct CommandKind;

impl EntryKind {
    pub const COMMAND: Self = Self(&KindIdentity {
        base: Kind::Skill,
        word: "command",
        main_file: "command.md",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::COMMAND,
    noun: "command",
    explanation: "A prompt that a person calls by name. $ARGUMENTS is what they type after it.",
    example: "---\ndescription: Review a file\n---\n\nReview $ARGUMENTS for mistakes.",
    form: Form::File(limits::SPEC_BYTES),
    folder: "commands",
    extension: ".md",
    is_json: false,
    // Only some versions do, which `runs_code` below tells.
    runs_code: false,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: true,
    uses_runtime: false,
    is_in_request: true,
};

pub(super) fn runs_code(content: &Content) -> bool {
    content.requires.iter().any(|part| part == NEEDS_SHELL)
}

impl Authoring for CommandKind {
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
        limits::SPEC_BYTES.check("the command", files[0].bytes.len())?;
        let source = text::decode("the command", &files[0].bytes)?.into_owned();
        let command = Command::parse(&source)?;
        let mut prepared =
            Prepared::single(EntryKind::COMMAND, source, command.description.clone());
        prepared.content.requires = command.document.requires();
        if command.runs_code() && !runs_code(&prepared.content) {
            prepared.content.requires.push(NEEDS_SHELL.to_owned());
        }
        prepared.check_description()?;
        Ok(prepared)
    }

    fn check_publish(&self, _: &PublishCheck<'_>) -> Result<()> {
        Ok(())
    }

    fn describe(&self, _: &Name, main: &str, description: &str) -> Result<String> {
        frontmatter::with_description(main, description)
    }

    /// No model is told about a command.
    fn tokens(&self, _: &Name, _: &Content) -> Option<u64> {
        None
    }

    fn lint(&self, _: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        lint::check(source, warnings);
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

impl Projecting for CommandKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        every_text(content)
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        place_commands(builder, effective, effective, |key| key.name.clone())
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        place_commands(builder, &difference.added, difference.mine, |key| {
            difference.written_name(key)
        })?;
        for harness in builder.cx.enabled.iter() {
            for assigned in difference.withdrawn(harness.id(), EntryKind::COMMAND) {
                let key = assigned.key();
                let reason = match difference.mine.get(harness.id(), key) {
                    Some(_) => format!(
                        "the committed command keeps its name, and yours is `{}`",
                        difference.written_name(key)
                    ),
                    None => "a committed command cannot be switched off for one person".to_owned(),
                };
                builder.gap(GapKind::Leak, key, harness.id(), reason);
            }
        }
        Ok(())
    }

    fn commands(&self, main: &str) -> Vec<String> {
        let Ok(command) = Command::parse(main) else {
            return Vec::new();
        };
        let keys = command.keys_that_run_code().into_iter().map(|key| {
            format!(
                "{key}: {}",
                command.document.get(key).cloned().unwrap_or_default()
            )
        });
        command
            .shell_lines()
            .into_iter()
            .map(str::to_owned)
            .chain(keys)
            .collect()
    }

    /// A command has files on the projectors' routes alone.
    fn may_record(&self, _: &Name, _: &Destination, _: &LockScope<'_>) -> bool {
        false
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, _: &AgentFiles<'_>, _: &Workspace) -> bool {
        false
    }

    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        let workspace = output.workspace;
        let main = workspace.harnesses.iter().find_map(|harness| {
            let mut paths = output
                .written
                .iter()
                .map(|written| &written.destination.place);
            let homes = &workspace.machine.homes;
            let (path, route) = paths.find_map(|path| {
                let mut routes = harness.routes().iter();
                Some((
                    path,
                    routes.find(|route| route.name_at(path, homes).is_some())?,
                ))
            })?;
            let source = workspace.read_text(path, limits::SPEC_BYTES).ok()??;
            harness
                .read_item(&Item {
                    route: Some(route),
                    ..Item::new(key, &source)
                })?
                .ok()
        })?;
        Some(vec![File::main_of(EntryKind::COMMAND, main)])
    }

    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult> {
        let name = &assigned.key().name;
        let skill = EntryKey::new(EntryKind::SKILL, name.clone());
        // A harness may have a skill of its own with this name.
        let start = text::excerpt(&assigned.version.content.description, 40);
        let is_it = |(listed, description): &(String, String)| {
            *name == **listed && description.starts_with(start.trim_end_matches('…'))
        };
        let mut listed = search.request.skills.iter();
        if search.expected(&skill).is_none() && listed.any(is_it) {
            let detail =
                "it is listed to the model, although only people should call it".to_owned();
            return Ok(SearchResult {
                detail,
                ..SearchResult::new(Arrival::Leaked, 0)
            });
        }
        Ok(SearchResult::new(Arrival::Unlisted, 0))
    }

    fn is_leaked(&self, _: &AssignedVersion, _: &RequestSearch<'_>) -> Result<bool> {
        Ok(false)
    }
}

impl Adopting for CommandKind {
    fn find(&self, search: &mut Search<'_>) {
        adopt::find(search);
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        adopt::merge(copies)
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
        routes::destination(copy, harness, targets)
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}

/// Places the commands among `entries`. `all` has everything that the harnesses get beside them.
fn place_commands(
    builder: &mut Builder<'_>,
    entries: &Effective<'_>,
    all: &Effective<'_>,
    name_of: impl Fn(&EntryKey) -> Name,
) -> Result<()> {
    let cx = builder.cx;
    for harness in cx.enabled.iter() {
        let commands: Vec<_> = entries.of_kind(harness.id(), EntryKind::COMMAND).collect();
        if commands.is_empty() {
            continue;
        }
        let restrictions = permission::rules_for(all, harness.id(), cx.blobs)?;
        for assigned in commands {
            let (key, name) = (assigned.key(), name_of(assigned.key()));
            let skill = EntryKey::new(EntryKind::SKILL, name.clone());
            let item = Item {
                name: &name,
                has_skill_of_name: all.get(harness.id(), &skill).is_some(),
                restrictions: &restrictions,
                ..Item::new(key, cx.blobs.text_of(assigned)?)
            };
            let placement = harness.place(&item, builder.scope, cx.facts);
            let placed = builder.place_once(harness, assigned, placement);
            builder.deliver(assigned, harness.id(), placed);
        }
    }
    Ok(())
}
