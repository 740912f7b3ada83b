//! A subagent, to which the model delegates. Projectors take its definition, so that is parsed in
//! `formats::agent`.

mod adopt;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult, SyncedOutput,
    Targets, every_text, exported_file, name_from_file,
};
use crate::advice::{FileWarnings, Subject, check_frontmatter};
use crate::formats::agent::{Agent, declared_name, misspelled_limits, refuse_hidden_limits};
use crate::formats::frontmatter::Document;
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared, frontmatter};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, RepoFacts, SkillFolders,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, GapKind, OutputGroup, PersonalDifference, Placed,
    ProjectionOptions, Wanted, Written,
};
use crate::text::single_spaced;
use crate::workspace::Workspace;
use crate::{Result, limits, text};

pub(super) struct AgentKind;

impl EntryKind {
    pub const AGENT: Self = Self(&KindIdentity {
        base: Kind::Agent,
        word: "agent",
        main_file: "agent.md",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::AGENT,
    noun: "subagent",
    explanation: "Frontmatter that says when to delegate to it, and then its prompt.",
    example: "---\ndescription: Use after each change, to review it.\n---\n\nReview the change.",
    form: Form::File(limits::SPEC_BYTES),
    folder: "agents",
    extension: ".md",
    is_json: false,
    // Its frontmatter can name servers and hooks.
    runs_code: true,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: true,
    uses_runtime: false,
    is_in_request: true,
};

impl Authoring for AgentKind {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn entry_name(&self, typed: &str) -> Result<Name> {
        typed.parse()
    }

    fn name_for(&self, files: &[File], origin: &str) -> Result<Name> {
        let document = files
            .first()
            .and_then(|file| Document::parse(&String::from_utf8_lossy(&file.bytes)).ok());
        match document.and_then(|document| Name::slug(document.text("name")?)) {
            Some(declared) => Ok(declared),
            None => name_from_file(origin),
        }
    }

    fn prepare(&self, name: &Name, files: &[File]) -> Result<Prepared> {
        let bytes = &files[0].bytes;
        limits::SPEC_BYTES.check("the agent", bytes.len())?;
        let source = text::decode("the agent", bytes)?;
        let Agent {
            description,
            mut document,
            ..
        } = Agent::parse(&source)?;
        refuse_hidden_limits(&document)?;
        let mut repairs = std::mem::take(&mut document.repairs);
        if declared_name(&document, name).is_none() {
            repairs.push(format!("its `name` is set to `{name}`"));
            document = document.with("name", name.as_str());
        }
        let mut prepared = Prepared::single(EntryKind::AGENT, source.into_owned(), description);
        prepared.content.requires = document.requires();
        if !repairs.is_empty() {
            prepared.content.repaired = Some(
                prepared
                    .blobs
                    .add(&File::main(Kind::Agent, document.to_string())),
            );
            prepared.warnings.push(format!(
                "the frontmatter is repaired where it is projected: {}",
                repairs.join("; ")
            ));
        }
        prepared.warnings.extend(misspelled_limits(&document));
        prepared.check_description()?;
        Ok(prepared)
    }

    fn check_publish(&self, _: &PublishCheck<'_>) -> Result<()> {
        Ok(())
    }

    fn describe(&self, _: &Name, main: &str, description: &str) -> Result<String> {
        frontmatter::with_description(main, description)
    }

    fn tokens(&self, name: &Name, content: &Content) -> Option<u64> {
        Some(text::tokens(
            name.as_str().len() + content.description.len(),
        ))
    }

    fn lint(&self, _: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        check_frontmatter(source, warnings);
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

impl Projecting for AgentKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        every_text(content)
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        builder.deliver_each(effective, EntryKind::AGENT, |builder, harness, assigned| {
            let agent = Agent::parse(builder.cx.blobs.text_of(assigned)?)?;
            Ok(place_agent(builder, harness, assigned, &agent))
        })
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        let mut new = difference.added.clone();
        new.retain(|harness, assigned| !difference.is_held(harness, assigned.key()));
        self.project(builder, &new, &ProjectionOptions::default())?;

        let reason = "the committed subagent cannot be replaced or switched off for one person";
        for harness in builder.cx.enabled.iter() {
            for key in difference
                .withdrawn(harness.id(), EntryKind::AGENT)
                .map(AssignedVersion::key)
            {
                if difference.mine.get(harness.id(), key).is_some() {
                    builder.gap(GapKind::Unprojected, key, harness.id(), reason);
                }
                builder.switch_off(key, harness, Err(reason.into()));
            }
        }
        Ok(())
    }

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        let mut folders = scope
            .harnesses
            .iter()
            .filter_map(|harness| harness.declaration().agents);
        !destination.is_file()
            || folders.any(|folders| {
                scope
                    .homes
                    .place(&folders.project)
                    .child(name, folders.extension)
                    == destination.place
            })
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(
        &self,
        path: &FilePath,
        files: &AgentFiles<'_>,
        workspace: &Workspace,
    ) -> bool {
        readers_of(path, workspace).any(|harness| harness.is_same_agent(files))
    }

    fn read_back(&self, _: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        let workspace = output.workspace;
        let definition = output
            .written
            .iter()
            .find_map(|Written { destination, .. }| {
                let source = workspace
                    .read_text(&destination.place, limits::TEXT_BYTES)
                    .ok()??;
                readers_of(&destination.place, workspace).find_map(|harness| {
                    adopt::definition_in(workspace, harness, &source).ok()?.ok()
                })
            })?;
        Some(vec![File::main(Kind::Agent, definition)])
    }

    /// A harness lists a subagent as its name and then its description.
    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult> {
        let agent = Agent::parse(search.blobs.text_of(assigned)?)?;
        const SEPARATORS: [char; 6] = [':', ' ', '{', '*', '-', '>'];
        let name = agent.shown_name(&assigned.key().name);
        let description = single_spaced(&assigned.version.content.description);
        let start = text::excerpt(&description, 40);
        let request = single_spaced(&search.request.text);
        let is_listed = request.match_indices(name).any(|(at, _)| {
            let after_name = request[at + name.len()..].trim_start_matches(SEPARATORS);
            after_name.starts_with(start.trim_start_matches(SEPARATORS).trim_end_matches('…'))
        });
        Ok(SearchResult::of_size(
            is_listed.then_some(name.len() + description.len()),
        ))
    }

    fn is_leaked(&self, assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<bool> {
        Ok(search.expected(assigned.key()).is_none()
            && self.find_in_request(assigned, search)?.is_present())
    }
}

impl Adopting for AgentKind {
    fn find(&self, search: &mut Search<'_>) {
        for harness in search.workspace.harnesses.iter() {
            adopt::find(search, harness);
        }
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        Ok(vec![File::main(Kind::Agent, adopt::merge(copies)?)])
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
        if harness.id() != copy.harness.id() {
            return None;
        }
        let folders = harness.declaration().agents?;
        Some(
            targets
                .homes
                .place(&folders.project)
                .child(&copy.key.name, folders.extension),
        )
    }

    fn extras(&self, _: &Name, files: &[File], harness: &Harness) -> Result<Object> {
        Ok(Agent::parse(&String::from_utf8_lossy(&files[0].bytes))?.extras(harness.id().as_str()))
    }
}

/// Adds the subagent's file for one harness, or says why the harness cannot take it.
fn place_agent(
    builder: &mut Builder<'_>,
    harness: &Harness,
    assigned: &AssignedVersion,
    agent: &Agent,
) -> Placed {
    let key = assigned.key();
    let text = harness.agent(&key.name, agent)?;
    let folders = harness
        .declaration()
        .agents
        .ok_or("it declares no folder for subagents")?;
    let path = builder
        .cx
        .facts
        .homes
        .place(&folders.folder(builder.scope))
        .child(&key.name, folders.extension);
    if !harness.prefers_own(EntryKind::AGENT) && builder.take_from_another(harness, assigned) {
        return Ok(());
    }
    builder.writable(&path)?;
    builder.note_copy(harness, assigned, Some(path.clone()));
    builder.push(Wanted::file(OutputGroup::Entry(key.clone()), path, text));
    Ok(())
}

/// The harnesses whose folder for subagents holds this file.
fn readers_of<'a>(
    path: &'a FilePath,
    workspace: &'a Workspace,
) -> impl Iterator<Item = &'a Harness> {
    workspace.harnesses.iter().filter(|harness| {
        let mut folders = harness
            .declaration()
            .agents
            .into_iter()
            .flat_map(|folders| [folders.project, folders.user]);
        folders.any(|folder| {
            path.below(&workspace.machine.homes.place(&folder))
                .is_some()
        })
    })
}
