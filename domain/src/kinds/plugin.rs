//! A plugin: the record of a pack that came from one source, and the files that the pack's hooks,
//! servers and commands reach into. `sources::plugin` makes the pack.

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::{
    Arrival, Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult,
    SyncedOutput, Targets, adoption, copies, exported_folder, name_from_file, read_folder_back,
    skill,
};
use crate::advice::{FileWarnings, Subject};
use crate::formats::mcp::Object;
use crate::formats::{Blobs, Prepared, json};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, RepoFacts, SkillFolders,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name, RelPath,
};
use crate::projection::{
    Builder, Context, Destination, Effective, GapKind, PersonalDifference, ProjectionOptions,
};
use crate::workspace::Workspace;
use crate::{Error, Result, text};

/// The folder of every layer's plugins. It is the same for all, since the pack's entries name it.
const FOLDER: &str = ".flicker-agent/plugins";

pub(super) struct PluginKind;

impl EntryKind {
    pub const PLUGIN: Self = Self(&KindIdentity {
        base: Kind::Skill,
        word: "plugin",
        main_file: "flicker-plugin.json",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::PLUGIN,
    noun: "plugin",
    explanation: "The list of a plugin's entries, which installing it writes.",
    example: r#"{"description": "Review tools", "entries": {"command/review": "command/review"}}"#,
    form: Form::Folder,
    folder: "plugins",
    extension: "",
    is_json: true,
    runs_code: true,
    is_ordered: false,
    has_own_description: false,
    is_in_user_folders: false,
    uses_runtime: false,
    is_in_request: false,
};

/// The main file of a plugin entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) description: String,
    /// The plugin's name in its marketplace, if it came from one.
    pub(crate) listed_as: Option<String>,
    /// The entries of its pack, each with its key in the plugin itself.
    pub(crate) entries: Vec<(String, EntryKey)>,
    /// A digest of those entries' content, so that the record changes whenever they do.
    pub(crate) digest: String,
}

impl Record {
    pub(crate) fn parse(source: &str) -> Result<Self> {
        let mut record = Self::default();
        json::read(source, |top| {
            for (key, node) in top.fields("a plugin's record")? {
                match key {
                    "description" => record.description = node.text(key)?.to_owned(),
                    "listed_as" => record.listed_as = Some(node.text(key)?.to_owned()),
                    "digest" => record.digest = node.text(key)?.to_owned(),
                    "entries" => {
                        for (original, entry) in node.fields(key)? {
                            record
                                .entries
                                .push((original.to_owned(), entry.text(original)?.parse()?));
                        }
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(record)
    }

    pub(crate) fn file(&self) -> File {
        let entries = self.entries.iter();
        let entries: Object = entries
            .map(|(original, key)| (original.clone(), key.to_string().into()))
            .collect();
        let mut record = serde_json::json!({
            "description": self.description,
            "entries": entries,
            "digest": self.digest,
        });
        if let Some(name) = &self.listed_as {
            record["listed_as"] = name.as_str().into();
        }
        File::main_of(EntryKind::PLUGIN, format!("{record:#}\n"))
    }
}

/// Where a plugin's files are in a project.
pub(crate) fn folder_of(name: &Name) -> RelPath {
    RelPath::fixed(FOLDER).child(name, "")
}

impl Authoring for PluginKind {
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
        skill::check_folder(files)?;
        let main_file = EntryKind::PLUGIN.main_file();
        let main = files.iter().find(|file| file.path.as_str() == main_file);
        let main = main.ok_or_else(|| Error::invalid(format!("there is no {main_file}")))?;
        let record = Record::parse(&text::decode(main_file, &main.bytes)?)?;
        let mut prepared = Prepared::default();
        prepared.content.files = prepared.blobs.add_all(files);
        prepared.content.description = match record.description.trim() {
            "" => name.to_string(),
            description => text::excerpt(description, 1_000),
        };
        prepared.content.described = true;
        Ok(prepared)
    }

    fn check_publish(&self, _: &PublishCheck<'_>) -> Result<()> {
        Ok(())
    }

    fn describe(&self, _: &Name, _: &str, _: &str) -> Result<String> {
        Err(Error::invalid("a plugin is described by its source"))
    }

    fn tokens(&self, _: &Name, _: &Content) -> Option<u64> {
        None
    }

    fn lint(&self, _: &Subject<'_>, _: &str, _: &mut FileWarnings<'_>) {}

    fn export(
        &self,
        assigned: &AssignedVersion,
        _: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        exported_folder(assigned, blobs)
    }
}

impl Projecting for PluginKind {
    fn texts_to_project(&self, _: &Content, _: &Harnesses) -> Vec<Digest> {
        Vec::new()
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        let mut written = std::collections::BTreeMap::new();
        builder.deliver_each(effective, EntryKind::PLUGIN, |builder, _, assigned| {
            let (folder, digest) = (
                folder_of(&assigned.key().name),
                assigned.version.content.digest(),
            );
            match written.get(&folder) {
                Some(other) if *other == digest => {}
                Some(_) => {
                    return Ok(Err(
                        "another harness gets another version, and a project holds only one".into(),
                    ));
                }
                None => copies::write_files(builder, &folder, assigned),
            }
            written.insert(folder, digest);
            Ok(Ok(()))
        })
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        let mut new = difference.added.clone();
        new.retain(|_, assigned| difference.written_name(assigned.key()) == assigned.key().name);
        for harness in builder.cx.enabled.iter().map(Harness::id) {
            for assigned in difference.added.of_kind(harness, EntryKind::PLUGIN) {
                if new.get(harness, assigned.key()).is_none() {
                    let reason =
                        "the committed files of a plugin cannot be replaced for one person";
                    builder.gap(GapKind::Unprojected, assigned.key(), harness, reason);
                }
            }
        }
        self.project(builder, &new, &ProjectionOptions::default())
    }

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn may_record(&self, name: &Name, destination: &Destination, _: &LockScope<'_>) -> bool {
        destination.is_file() && destination.place.below(&folder_of(name).into()).is_some()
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

impl Adopting for PluginKind {
    fn find(&self, search: &mut Search<'_>) {
        copies::find_for_all(search, EntryKind::PLUGIN, &RelPath::fixed(FOLDER));
    }

    fn merge(&self, copies: &[FoundCopy<'_>], _: &RepoFacts) -> Result<Vec<File>, Inexpressible> {
        adoption::same_files(copies)
    }

    fn shared_folders(&self, _: &Harness) -> Option<SkillFolders> {
        None
    }

    fn destination(&self, copy: &FoundCopy<'_>, _: &Harness, _: &Targets<'_>) -> Option<FilePath> {
        Some(copy.path.clone())
    }

    fn extras(&self, _: &Name, _: &[File], _: &Harness) -> Result<Object> {
        Ok(Object::new())
    }
}
