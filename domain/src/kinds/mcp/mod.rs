//! An MCP server, which a harness starts or calls. Projectors take its spec, so that is parsed in
//! `formats::mcp`.

mod adopt;

use std::collections::{BTreeMap, btree_map};

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use super::definition::{Adopting, Authoring, Projecting, Properties};
use super::permission::managed_only;
use super::{
    Form, FoundCopy, LockScope, PublishCheck, RequestSearch, Search, SearchResult, SyncedOutput,
    Targets, every_text, exported_file, name_from_file,
};
use crate::advice::{Check, FileWarnings, Subject};
use crate::formats::mcp::{Object, Spec, portable_name, server_object};
use crate::formats::{Blobs, Prepared, secrets};
use crate::harness::{
    AgentFiles, FilePath, Harness, Harnesses, Inexpressible, Output, RepoFacts, Scope, Server,
    SkillFolders, personal_name,
};
use crate::model::{
    AssignedVersion, Content, Digest, EntryKey, EntryKind, File, Fingerprint, Kind, KindIdentity,
    Name,
};
use crate::projection::{
    Builder, Context, Destination, Effective, PersonalDifference, ProjectionOptions, Written,
};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, limits, text};

pub(super) struct McpKind;

impl EntryKind {
    pub const MCP: Self = Self(&KindIdentity {
        base: Kind::Mcp,
        word: "mcp",
        main_file: "server.json",
    });
}

const PROPERTIES: Properties = Properties {
    kind: EntryKind::MCP,
    noun: "MCP server",
    explanation: "The server object as JSON, with each secret as ${VARIABLE}.",
    example: r#"{"command": "my-server", "env": {"TOKEN": "${TOKEN}"}}"#,
    form: Form::File(limits::SPEC_BYTES),
    folder: "mcp",
    extension: ".json",
    is_json: true,
    runs_code: true,
    is_ordered: false,
    has_own_description: true,
    is_in_user_folders: true,
    uses_runtime: false,
    is_in_request: true,
};

impl Authoring for McpKind {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn entry_name(&self, typed: &str) -> Result<Name> {
        portable_name(typed)
    }

    fn name_for(&self, _: &[File], origin: &str) -> Result<Name> {
        name_from_file(origin)
    }

    fn prepare(&self, name: &Name, files: &[File]) -> Result<Prepared> {
        let bytes = &files[0].bytes;
        limits::SPEC_BYTES.check("the MCP spec", bytes.len())?;
        let object = server_object(name, &text::decode("the MCP spec", bytes)?)?;
        let spec = Spec::from_object(object.clone())?;
        let description = spec.description.clone().unwrap_or_else(|| name.to_string());
        let mut prepared = Prepared::single(
            EntryKind::MCP,
            format!("{:#}\n", Value::Object(object)),
            description,
        );
        prepared.content.requires = spec.all_requirements();
        prepared.warnings = spec.warnings();
        prepared.check_description()?;
        Ok(prepared)
    }

    fn check_publish(&self, publish: &PublishCheck<'_>) -> Result<()> {
        let body = publish
            .prepared
            .blobs
            .main_text(Kind::Mcp, &publish.prepared.content)?;
        for harness in Spec::parse(publish.name, body)?.extras.keys() {
            publish
                .harnesses
                .find(harness)
                .map_err(|error| Error::invalid(error.message).about("`harness`"))?;
        }
        let literals = secrets::in_spec(&serde_json::from_str(body).unwrap_or_default());
        if publish.refuses_credentials && !literals.is_empty() {
            let fields = text::some_of(literals.iter().map(|field| format!("`{field}`")));
            return Err(secrets::refusal(fields));
        }
        Ok(())
    }

    fn describe(&self, name: &Name, main: &str, description: &str) -> Result<String> {
        let mut object = server_object(name, main)?;
        object.insert("description".into(), description.into());
        Ok(Value::Object(object).to_string())
    }

    /// A server costs its tool schemas, which only the running server knows.
    fn tokens(&self, _: &Name, _: &Content) -> Option<u64> {
        None
    }

    fn lint(&self, _: &Subject<'_>, source: &str, warnings: &mut FileWarnings<'_>) {
        check_escaped_controls(source, warnings);
    }

    fn export(
        &self,
        assigned: &AssignedVersion,
        harness: Option<&Harness>,
        blobs: &Blobs,
    ) -> Result<Vec<File>> {
        let (name, source) = (&assigned.key().name, blobs.text_of(assigned)?);
        let mut server: Object = serde_json::from_str(source).unwrap_or_default();
        server.shift_remove("harness");
        if let Some(harness) = harness {
            server.extend(harness.extras(&Spec::parse(name, source)?));
        }
        Ok(exported_file(
            assigned.key(),
            &format!("{:#}\n", Value::Object(server)),
        ))
    }
}

impl Projecting for McpKind {
    fn texts_to_project(&self, content: &Content, _: &Harnesses) -> Vec<Digest> {
        every_text(content)
    }

    fn project(
        &self,
        builder: &mut Builder<'_>,
        effective: &Effective<'_>,
        _: &ProjectionOptions,
    ) -> Result<()> {
        place_servers(builder, effective, &Effective::default())
    }

    fn project_personal(
        &self,
        builder: &mut Builder<'_>,
        difference: &PersonalDifference<'_>,
    ) -> Result<()> {
        let mut committed = difference.org.clone();
        committed.retain(|harness, assigned| difference.is_held(harness, assigned.key()));
        let mut added = difference.added.clone();
        for harness in builder.cx.enabled.iter().map(Harness::id) {
            let Some(permission) = managed_only(difference.org, harness, builder.cx.blobs) else {
                continue;
            };
            for assigned in difference.added.of_kind(harness, EntryKind::MCP) {
                let reason = format!("{permission} allows only the servers that the org assigns");
                builder.deliver(assigned, harness, Err(reason.into()));
            }
            added.retain(|other, _| other != harness);
        }
        place_servers(builder, &added, &committed)?;
        for harness in builder.cx.enabled.iter() {
            for key in difference
                .withdrawn(harness.id(), EntryKind::MCP)
                .map(AssignedVersion::key)
            {
                // A personal server takes the place of the committed one by itself.
                if difference.mine.get(harness.id(), key).is_none() {
                    builder.switch_off(
                        key,
                        harness,
                        harness.hide_server(&key.name, builder.cx.facts),
                    );
                }
            }
        }
        Ok(())
    }

    fn commands(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn may_record(&self, name: &Name, destination: &Destination, scope: &LockScope<'_>) -> bool {
        destination.item.is_some()
            || destination
                .key
                .last()
                .is_some_and(|last| scope.allows_name(name, last))
    }

    fn is_written_as(&self, name: &Name, main: &str, found: Fingerprint, cx: Context<'_>) -> bool {
        let Ok(spec) = Spec::parse(name, main) else {
            return false;
        };
        let mut outputs = cx.known.iter().flat_map(|harness| {
            let server = Server {
                name,
                spec: &spec,
                extras: &harness.extras(&spec),
                replaces: None,
            };
            harness
                .server(&server, Scope::Shared, cx.facts)
                .unwrap_or_default()
        });
        outputs.any(|output| match output {
            Output::Key { value, .. } => Fingerprint::of_value(&value) == found,
            _ => false,
        })
    }

    fn has_same_effect(&self, _: &FilePath, _: &AgentFiles<'_>, _: &Workspace) -> bool {
        false
    }

    fn read_back(&self, _: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
        let spec = output
            .written
            .iter()
            .find_map(|Written { destination, .. }| {
                let config = output.workspace.declared(&destination.place).ok()?;
                let mut harnesses = output.workspace.harnesses.iter();
                let harness =
                    harnesses.find(|harness| harness.declaration().configs.contains(&config))?;
                harness
                    .read_server((output.value_at)(destination)?.as_object()?)
                    .ok()
            })?;
        Some(vec![File::main(
            Kind::Mcp,
            format!("{:#}\n", Value::Object(spec)),
        )])
    }

    fn find_in_request(
        &self,
        assigned: &AssignedVersion,
        search: &RequestSearch<'_>,
    ) -> Result<SearchResult> {
        let names = [
            assigned.key().name.clone(),
            personal_name(&assigned.key().name),
        ];
        let mut result = SearchResult::of_size(
            names
                .iter()
                .find_map(|name| search.request.server_bytes(name.as_str())),
        );
        if !result.is_present() {
            result.detail = NextStep::ProbeServers
                .tail(" to see whether it starts")
                .to_string();
        }
        Ok(result)
    }

    fn is_leaked(&self, assigned: &AssignedVersion, search: &RequestSearch<'_>) -> Result<bool> {
        Ok(search.expected(assigned.key()).is_none()
            && self.find_in_request(assigned, search)?.is_present())
    }
}

impl Adopting for McpKind {
    fn find(&self, search: &mut Search<'_>) {
        for harness in search.workspace.harnesses.iter() {
            adopt::find(search, harness);
        }
    }

    fn merge(
        &self,
        copies: &[FoundCopy<'_>],
        facts: &RepoFacts,
    ) -> Result<Vec<File>, Inexpressible> {
        Ok(vec![File::main(Kind::Mcp, adopt::merge(copies, facts)?)])
    }

    fn shared_folders(&self, _: &Harness) -> Option<SkillFolders> {
        None
    }

    fn destination(&self, _: &FoundCopy<'_>, _: &Harness, _: &Targets<'_>) -> Option<FilePath> {
        None
    }

    fn extras(&self, name: &Name, files: &[File], harness: &Harness) -> Result<Object> {
        Ok(harness.extras(&Spec::parse(
            name,
            &String::from_utf8_lossy(&files[0].bytes),
        )?))
    }
}

/// Places each harness's servers. `committed` has the servers that personal ones of the same name
/// replace.
fn place_servers(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    committed: &Effective<'_>,
) -> Result<()> {
    let cx = builder.cx;
    // Most versions go to every harness, so each is parsed once.
    let version_of = |assigned: &AssignedVersion| {
        (
            assigned.key().name.clone(),
            assigned.version.content.digest(),
        )
    };
    let mut specs = BTreeMap::new();
    for harness in cx.enabled.iter().map(Harness::id) {
        for assigned in effective
            .of_kind(harness, EntryKind::MCP)
            .chain(committed.of_kind(harness, EntryKind::MCP))
        {
            if let btree_map::Entry::Vacant(vacant) = specs.entry(version_of(assigned)) {
                let spec = cx
                    .blobs
                    .text_of(assigned)
                    .and_then(|text| Spec::parse(&assigned.key().name, text));
                vacant.insert(spec.map_err(|error| error.about(assigned.key()))?);
            }
        }
    }

    let mut taken: BTreeMap<(Name, String), EntryKey> = BTreeMap::new();
    builder.deliver_each(effective, EntryKind::MCP, |builder, harness, assigned| {
        let (key, spec) = (assigned.key(), &specs[&version_of(assigned)]);
        if let Err(reason) = spec.refuse_ignored_limits() {
            return Ok(Err(reason.into()));
        }
        let identity = (harness.id().clone(), harness.server_identity(&key.name));
        if let Some(other) = taken.get(&identity) {
            return Ok(Err(format!(
                "it cannot tell this name from that of {other}"
            )
            .into()));
        }
        let replaces = committed
            .get(harness.id(), key)
            .map(|replaced| &specs[&version_of(replaced)]);
        let server = Server {
            name: &key.name,
            spec,
            extras: &harness.extras(spec),
            replaces,
        };
        let shared = builder
            .file_of_another(harness, key)
            .filter(|_| !harness.prefers_own(EntryKind::MCP));
        if let Some(path) = shared.filter(|_| !server.extras.is_empty()) {
            return Ok(Err(format!(
                "it shares {path} with another harness, so it cannot have keys of its own"
            )
            .into()));
        }
        let placed = builder.place_once(
            harness,
            assigned,
            harness.server(&server, builder.scope, cx.facts),
        );
        if placed.is_ok() {
            taken.insert(identity, key.clone());
        }
        Ok(placed)
    })
}

/// Warns of control characters in the spec's strings, other than its description. JSON writes them
/// as escapes, so each string has to be parsed.
fn check_escaped_controls(spec: &str, warnings: &mut FileWarnings<'_>) {
    let mut scanner = Scanner::new(spec, &ScannerOptions::default());
    let mut last_string = String::new();
    let mut follows_colon = false;
    while let Ok(Some(token)) = scanner.scan() {
        let is_description = follows_colon && last_string == "description";
        follows_colon = token == Token::Colon;
        let Token::String(value) = token else {
            continue;
        };
        let is_escaped =
            |c: &char| text::is_display_control(*c) && (c.is_control() || !spec.contains(*c));
        if !is_description && let Some(control) = value.chars().find(is_escaped) {
            let message = format!(
                "U+{:04X} in a value can disguise what the server runs",
                u32::from(control)
            );
            let line = text::line_at(spec, scanner.token_start());
            warnings.warn(Check::HiddenUnicode, line, message, "delete the character");
        }
        last_string = value.into_owned();
    }
}
