//! The extension point: one [`Projector`] for each harness. It describes, and never touches a disk.

mod adoption;
mod declaration;
pub mod dialect;
mod facts;
mod hook;
mod output;
mod overlap;
mod plugin;
mod registry;
mod request;
mod route;
mod trial;

use serde_json::Value;

use crate::Result;
use crate::formats::agent::Agent;
use crate::formats::frontmatter::Document;
use crate::formats::mcp::{Object, Spec};
use crate::model::{Name, RelPath};

pub use adoption::{Adoption, FoundRule, OtherConfig};
pub use declaration::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, Listing, PersonalRules, Shedding,
    SkillFolders, Syntax,
};
pub use facts::{FileFacts, FilePath, Homes, RepoFacts};
pub use hook::{Asking, Bridge, Hook, HookDialect, HookObstacle, HookSupport};
pub use output::{Inexpressible, Output, Placement, Scope, personal_name};
pub use overlap::Overlap;
pub use plugin::PluginFormat;
pub use registry::{Harness, Harnesses};
pub use request::{CapturedRequest, Launch};
pub use route::{Item, Route};
pub use trial::{Call, ToolCall, TrialStart, Trials};

/// Everything that Flicker knows about one harness. Every method is a pure function.
pub trait Projector: Send + Sync {
    fn declaration(&self) -> &'static Declaration;

    /// Whether it is one of the harnesses that every project's files are laid out for, enabled or
    /// not.
    ///
    /// Adding such a projector to a program can move committed files. One that returns `false`
    /// changes nothing until a project enables it, and is not enabled in a project that names no
    /// harness.
    fn is_in_default_set(&self) -> bool {
        true
    }

    /// What it reads of the other harnesses' files.
    fn overlap(&self) -> &'static Overlap {
        &Overlap::NONE
    }

    /// The files in which people keep rules for this harness alone, which an import adopts.
    fn own_documents(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether an `@` import works in the output of [`Self::rules`].
    fn expands_imports_in_rules(&self) -> bool {
        false
    }

    /// Fails if something in the checkout keeps AGENTS.md from it, in spite of
    /// [`Self::reveal_document`].
    fn reads_document(&self, _facts: &RepoFacts) -> Result<(), Inexpressible> {
        Ok(())
    }

    /// Delivers rules that AGENTS.md does not carry.
    ///
    /// It is not asked for [`Scope::Personal`] when it declares [`PersonalRules::Override`].
    fn rules(&self, rules: &Rules<'_>, scope: Scope, facts: &RepoFacts) -> Placement;

    /// Delivers our AGENTS.md another way, where something in the checkout keeps the harness from
    /// reading it.
    fn reveal_document(&self, _document: &str, _facts: &RepoFacts) -> Vec<Output> {
        Vec::new()
    }

    /// Settings that the harness needs in order to load what it is given.
    fn settings(&self, _load: &Load, _scope: Scope) -> Vec<Output> {
        Vec::new()
    }

    /// Keeps a skill that lies in one of its folders from the model.
    fn hide_skill(&self, skill: &HiddenSkill<'_>, scope: Scope, facts: &RepoFacts) -> Placement;

    /// Keeps a skill that says `disable-model-invocation: true` off the model's list, while people
    /// can still call it. A harness that reads that key itself needs nothing.
    fn unlist_skill(
        &self,
        _skill: &HiddenSkill<'_>,
        _scope: Scope,
        _facts: &RepoFacts,
    ) -> Placement {
        Ok(Vec::new())
    }

    /// The length, in UTF-16 units, past which it drops a skill for its description. It then gets a
    /// copy with a shorter one, in its own folder.
    fn longest_description(&self) -> Option<usize> {
        None
    }

    /// The name by which the harness tells servers apart. Of several servers with the same
    /// identity, it is given only the first.
    fn server_identity(&self, name: &Name) -> String {
        name.to_string()
    }

    /// Delivers an MCP server.
    fn server(&self, server: &Server<'_>, scope: Scope, facts: &RepoFacts) -> Placement;

    /// Switches a committed server off for one person.
    fn hide_server(&self, _name: &Name, _facts: &RepoFacts) -> Placement {
        Err("it has no way to switch a project's server off for one person".into())
    }

    /// Switches off, for everyone, a server that is written for another harness in a file which
    /// this one reads too.
    fn exclude_server(&self, _name: &Name, _facts: &RepoFacts) -> Placement {
        Err("it has no way to switch a server off".into())
    }

    /// The text of a subagent's file. Its tool access must be no wider than the definition's.
    fn agent(&self, _name: &Name, _agent: &Agent) -> Result<String, Inexpressible> {
        Err("it has no subagents".into())
    }

    /// Delivers an entry of a kind that has no method of its own here. Match on [`Item::kind`].
    fn place(&self, item: &Item<'_>, _scope: Scope, _facts: &RepoFacts) -> Placement {
        item.unsupported()
    }

    /// How it runs hooks. Without them, it gets neither hooks nor permissions.
    fn hook_support(&self) -> Option<HookSupport> {
        None
    }

    /// Puts one hook into its config. A harness that has a [`Self::bridge`] needs nothing here,
    /// and runs only commands.
    fn place_hook(&self, hook: &Hook, _scope: Scope, _facts: &RepoFacts) -> Placement {
        if !hook.handler.contains_key("command") {
            return Err("it runs no hook but a command".into());
        }
        Ok(Vec::new())
    }

    /// Code that runs all of a layer's hooks. Its files must be among the declared ones.
    fn bridge(&self, _bridge: &Bridge<'_>) -> Vec<Output> {
        Vec::new()
    }

    /// The item that takes the place of a removed one, in a config whose lists must keep their
    /// positions.
    fn list_placeholder(&self, _config: &ConfigFile) -> Option<Value> {
        None
    }

    /// The folders that [`Self::place`] writes in.
    fn routes(&self) -> &'static [Route] {
        &[]
    }

    /// Reads one of the files on its routes back, as the main file of an entry of that kind.
    /// `None` says that the file is of no such entry, and needs no mention.
    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        Some(Ok(item.text.to_owned()))
    }

    /// The rules in one of its config files that deny something, or ask about it.
    fn read_permissions(&self, _config: &ConfigFile, _data: &Value) -> Vec<FoundRule> {
        Vec::new()
    }

    /// Whether a subagent's file, as an earlier release wrote it, has the same effect as today's
    /// and so can stay.
    fn is_same_agent(&self, files: &AgentFiles<'_>) -> bool {
        match (
            Document::parse(files.earlier),
            Document::parse(files.current),
        ) {
            (Ok(earlier), Ok(current)) => earlier.says_the_same(&current),
            _ => false,
        }
    }

    /// The folder that the harness creates, as a lock, while it rewrites this config file.
    fn config_lock(&self, _config: &ConfigFile, _path: &FilePath) -> Option<FilePath> {
        None
    }

    /// Describes a restriction that this harness puts on something being imported, and that the
    /// other harnesses would not enforce.
    fn limit_on(&self, _adoption: &Adoption<'_>) -> Option<String> {
        None
    }

    /// What else it loads from a project. An import names each of these, since it cannot adopt
    /// them.
    fn other_config(&self) -> &'static [OtherConfig] {
        &[]
    }

    /// Runs `command` at start-up, and shows the model what it prints.
    fn start_hook(&self, _command: &str) -> Placement {
        Err("it has no start-up hooks".into())
    }

    /// Reads one of its own server entries back as a spec, with references as `${VAR}`.
    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible>;

    /// Reads one of its own subagent files back as a definition that [`Agent::parse`] takes.
    /// `parsed` is the file's data when its folder declares a [`Syntax`].
    fn read_agent(&self, _text: &str, _parsed: Option<&Value>) -> Result<String, Inexpressible> {
        Err("it has no subagents".into())
    }

    /// Why what was written will not load on this machine, and what to do about it.
    fn obstacles(&self, _situation: &Situation<'_>) -> Vec<Obstacle> {
        Vec::new()
    }

    /// How its plugins are packaged, if their parts are plain files.
    fn plugin_format(&self) -> Option<PluginFormat> {
        None
    }

    /// Why the project's hooks, and with them its permissions, will not run on this machine.
    fn hook_obstacles(&self, _situation: &Situation<'_>) -> Vec<HookObstacle> {
        Vec::new()
    }

    /// Without this, `verify` reports its guardrails and commands as not checked.
    fn trials(&self) -> Option<&dyn Trials> {
        None
    }

    /// How to start it once, offline, against a stand-in model at `model_url`, with `root` trusted.
    ///
    /// Only `verify` uses this method and the next three. Without them, it reports the harness as
    /// not checked.
    fn launch(&self, _model_url: &str, _root: &str) -> Launch {
        Launch::unsupported()
    }

    /// The files of a home folder that say that the person has accepted the project's subagents.
    /// `agents` has the text of each one's file.
    fn agent_approvals(&self, _root: &str, _agents: &[String]) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The event stream that answers a request to `path`, if that is where it asks its model.
    fn model_reply(&self, _path: &str) -> Option<String> {
        None
    }

    /// What a request to its model holds.
    fn read_request(&self, request: &Value) -> CapturedRequest {
        CapturedRequest::new(request, ("", ""))
    }
}

/// The rules that a projector is asked to deliver.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules<'a> {
    /// All of the rules, rendered as one file.
    pub text: &'a str,
    /// A file that Flicker writes with those that every harness gets, for a harness that can point
    /// to files.
    pub common_file: Option<&'a RelPath>,
    /// The rest, which are for this harness alone.
    pub own_text: Option<&'a str>,
}

/// How much a harness is given.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Load {
    pub skills: usize,
    /// The size of the AGENTS.md that Flicker writes, if it writes one.
    pub document_bytes: usize,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HiddenSkill<'a> {
    /// The name of its folder.
    pub name: &'a Name,
    /// The `name` in its frontmatter.
    pub listed_as: &'a str,
    pub folder: &'a FilePath,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Server<'a> {
    pub name: &'a Name,
    pub spec: &'a Spec,
    /// The spec's extra keys for this harness.
    pub extras: &'a Object,
    /// The committed server of this name that a personal one takes the place of.
    pub replaces: Option<&'a Spec>,
}

/// Two renderings of one version of a subagent.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct AgentFiles<'a> {
    pub earlier: &'a str,
    pub current: &'a str,
    /// The data of a config file, or null.
    pub config: &'a dyn Fn(&ConfigFile) -> Value,
}

/// What `doctor` knows when it asks a harness for [`Obstacle`]s.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Situation<'a> {
    pub facts: &'a RepoFacts,
    /// The project's paths that hold something for this harness.
    pub written: &'a [RelPath],
    /// The project's servers that this harness gets.
    pub servers: &'a [Name],
    /// Whether AGENTS.md is ours.
    pub owns_document: bool,
    /// Whether the command runs below the project's root, as the harness then would.
    pub in_subfolder: bool,
    /// The data of a config file, or null.
    pub config: &'a dyn Fn(&ConfigFile) -> Value,
    /// The text of a file at an absolute path.
    pub read: &'a dyn Fn(&str) -> Option<String>,
}

/// A reason that a harness will not load what was written, and the next step that fixes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub problem: String,
    pub next: String,
}

impl Obstacle {
    pub fn new(problem: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            next: next.into(),
        }
    }
}

impl Situation<'_> {
    /// Whether something was written at or below one of these paths.
    pub fn wrote(&self, paths: &[&str]) -> bool {
        self.written
            .iter()
            .any(|written| paths.iter().any(|path| written.is_within(path)))
    }

    /// Names the servers that `mcp.allowed` leaves out, in any of these configs that has such a
    /// list.
    #[doc(hidden)]
    pub fn unlisted_servers(&self, configs: &[&ConfigFile]) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        for config in configs {
            let allowed = &(self.config)(config)["mcp"]["allowed"];
            let is_left_out =
                |name: &&Name| allowed.is_array() && !dialect::lists(allowed, name.as_str());
            let names = crate::text::join(self.servers.iter().filter(is_left_out), ", ");
            if !names.is_empty() {
                let path = self.facts.homes.place(&config.address);
                obstacles.push(Obstacle::new(
                    format!("`mcp.allowed` in {path} leaves out {names}"),
                    "add each to that list",
                ));
            }
        }
        obstacles
    }

    /// The project's root and each folder above it, as absolute paths.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.facts.homes.root.as_str()), |path| {
            Some(path.rsplit_once('/')?.0)
        })
    }

    /// The data of a JSON file that is none of its declared configs, or null.
    pub fn json(&self, path: &DeclaredPath) -> Value {
        let homes = &self.facts.homes;
        dialect::parse_json(&(self.read)(&homes.absolute(&homes.place(path))).unwrap_or_default())
    }

    /// The obstacle that `disableAllHooks` is, if the first of these files that has it sets it.
    #[doc(hidden)]
    pub fn disabled_hooks(&self, files: &[DeclaredPath]) -> Option<HookObstacle> {
        let switch = |file| Some((file, self.json(file)["disableAllHooks"].as_bool()?));
        let (file, is_set) = files.iter().find_map(switch)?;
        let path = self.facts.homes.place(file);
        is_set.then(|| {
            HookObstacle::setting(
                format!("`disableAllHooks` in {path} switches every hook off"),
                format!("remove `disableAllHooks` from {path}"),
            )
        })
    }

    /// An obstacle for each project server that a user config also defines under `table`.
    pub fn merged_servers(&self, user_config: &ConfigFile, table: &str) -> Vec<Obstacle> {
        let config = (self.config)(user_config);
        let path = self.facts.homes.place(&user_config.address);
        let merged = self
            .servers
            .iter()
            .filter(|name| config[table].get(name.as_str()).is_some());
        let obstacle = |name| {
            let problem = format!(
                "{path} also defines the MCP server `{name}`, which is merged with ours key by key"
            );
            Obstacle::new(problem, format!("rename or remove `{name}` in {path}"))
        };
        merged.map(obstacle).collect()
    }
}

// Programs that were written against the first release use these names.
pub use self::{CapturedRequest as Heard, DeclaredPath as Address, FilePath as Place};
