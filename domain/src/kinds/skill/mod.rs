//! A skill: a folder with SKILL.md, of which the model sees only the description until it opens the
//! skill.

mod adopt;
mod files;
mod lint;
mod project;
mod verify;

use std::collections::BTreeSet;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult, SyncedOutput,
    Targets,
};
use crate::advice::{FileWarnings, Subject};
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared, frontmatter};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, RepoFacts, SkillFolders, personal_name,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, PersonalDifference, ProjectionOptions,
};
use crate::workspace::Workspace;
use crate::{Result, text};

pub(crate) use adopt::read_files;
pub(crate) use files::check_folder;
pub use files::{
    ADDED_FILE_MARKER, from_upload, is_env_file, is_litter, is_main, name_of, scaffold,
};

/// How deep harnesses look for skills inside grouping folders.
pub(crate) const GROUPING_DEPTH: usize = 4;

pub(super) struct SkillKind;

impl EntryKind {
    pub const SKILL: Self = Self(&KindIdentity {
        base: Kind::Skill,
        word: "skill",
        main_file: "SKILL.md",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::SKILL,
    noun: "skill",
    explanation: "A SKILL.md. The model sees only its description until it opens the skill.",
    example: "---\nname: release-notes\ndescription: Use when writing release notes.\n---\n\nThe \
         steps to follow.",
    form: Form::Folder,
    folder: "skills",
    extension: "",
    is_json: false,
    runs_code: false,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: true,
    uses_runtime: false,
    is_in_request: true,
};

impl Authoring for SkillKind {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn entry_name(&self, typed: &str) -> Result<Name> {
        typed.parse()
    }

    fn name_for(&self, files: &[File], origin: &str) -> Result<Name> {
        name_of(files, origin)
    }

    fn prepare(&self, name: &Name, files: &[File]) -> Result<Prepared> {
        files::prepare(name, files)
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

    fn lint(&self, subject: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        lint::check_file(subject, source, warnings);
    }

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        super::exported_folder(assigned, blobs)
    }
}

impl Projecting for SkillKind {
    /// Returns only the files that can keep the skill off the model's list, which a version asks
    /// for only if it has a `repaired` file, or whose description must be cut.
    fn texts_to_project(&self, content: &Content, harnesses: &Harnesses) -> Vec<Digest> {
        let is_too_long = |harness| project::exceeded_limit(harness, content).is_some();
        if content.repaired.is_none() && !harnesses.iter().any(is_too_long) {
            return Vec::new();
        }
        let switches = harnesses
            .iter()
            .filter_map(|harness| harness.declaration().unlisted_by);
        let paths: Vec<&str> = switches
            .map(|(file, _)| file)
            .chain([Kind::Skill.main_file()])
            .collect();
        content
            .projected()
            .filter(|file| paths.contains(&file.path.as_str()))
            .map(|file| file.print.exact)
            .collect()
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        options: &ProjectionOptions,
    ) -> Result<()> {
        let copies = project::project(builder, effective, |assigned| assigned.key().name.clone())?;
        if !options.skill_index.is_empty() {
            builder.skill_index = copies.iter().map(project::index_line).collect();
        }
        Ok(())
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        let committed: BTreeSet<&EntryKey> = difference.held.keys().map(|(_, key)| *key).collect();
        let written_name = |assigned: &AssignedVersion| {
            let name = &assigned.key().name;
            if committed.contains(assigned.key()) {
                personal_name(name)
            } else {
                name.clone()
            }
        };
        project::project(builder, &difference.added, written_name)?;
        for harness in builder.cx.enabled.iter() {
            for assigned in difference.withdrawn(harness.id(), EntryKind::SKILL) {
                let placement = project::hide_committed(builder, difference, harness, assigned);
                builder.switch_off(assigned.key(), harness, placement);
            }
        }
        Ok(())
    }

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        let mut below = scope
            .skill_folders
            .iter()
            .filter_map(|folder| destination.place.below(folder)?.split_once('/'));
        !destination.is_file() || below.any(|(folder_name, _)| scope.allows_name(name, folder_name))
    }

    fn is_written_as(&self, _: &Name, _: &str, _: Fingerprint, _: Context<'_>) -> bool {
        false
    }

    fn has_same_effect(&self, _: &FilePath, _: &AgentFiles<'_>, _: &Workspace) -> bool {
        false
    }

    fn read_back(&self, key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        super::read_folder_back(key, output)
    }

    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult> {
        Ok(verify::find(assigned, search))
    }

    fn is_leaked(&self, assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<bool> {
        Ok(verify::is_leaked(assigned, search))
    }
}

impl Adopting for SkillKind {
    fn find(&self, search: &mut Search<'_>) {
        adopt::find(search);
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        adopt::merge(
            copies
                .iter()
                .map(|copy| copy.files.clone())
                .collect::<Result<_, _>>()?,
        )
    }

    fn shared_folders(&self, harness: &Harness) -> Option<SkillFolders> {
        Some(harness.declaration().project_skills)
    }

    fn destination(
        &self,
        copy: &FoundCopy<'_>,
        harness: &Harness,
        targets: &Targets<'_>,
    ) -> Option<FilePath> {
        let folders = harness.declaration().project_skills;
        let mut peers = targets
            .known
            .iter()
            .filter(|peer| peer.declaration().project_skills.common == folders.common);
        let is_for_all_peers =
            peers.all(|peer| targets.chosen.iter().any(|chosen| chosen.id() == peer.id()));
        let folder = if is_for_all_peers {
            folders.common
        } else {
            folders.own
        };
        Some(targets.homes.place(&folder).child(&copy.key.name, ""))
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}
