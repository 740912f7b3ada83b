//! What a projector says about its harness, as data.

use super::Scope;

/// The facts about a harness that need no code.
///
/// Start from [`Declaration::EMPTY`] with `..`, so that a field added later keeps your code
/// compiling.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// The name in `flicker.toml`, the lock and `--harness`.
    pub id: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// Its program. Being on PATH is one sign that it is installed.
    pub program: &'static str,
    /// Files that only a run of the harness creates.
    pub signs: &'static [DeclaredPath],
    /// The npm package that it ships in, which tells its version without running it.
    pub package: &'static str,

    /// The files that it may write for the shared layer, beside skills and agents.
    pub shared_files: &'static [&'static str],
    /// The files that it may write for the personal layer.
    pub personal_files: &'static [&'static str],
    pub configs: &'static [&'static ConfigFile],
    /// Files whose text its projector needs among the repo facts.
    pub inspects: &'static [&'static str],
    /// Documents that it reads only while there is no AGENTS.md. Creating one would stop it from
    /// reading them.
    pub fallback_documents: &'static [&'static str],
    pub personal_rules: PersonalRules,

    pub project_skills: SkillFolders,
    pub user_skills: SkillFolders,
    /// Whether a user's copy of a skill can win over the project's.
    pub user_skill_can_win: bool,
    pub listing: Option<Listing>,
    /// A file in a skill's folder, and the line in that file, that keep the skill off the model's
    /// list.
    pub unlisted_by: Option<(&'static str, &'static str)>,
    /// A switch in `flicker.toml` that lists its skills in the generated document.
    pub skill_index_setting: Option<&'static str>,
    pub agents: Option<AgentFolders>,
    pub claims: &'static [Claim],
}

/// A path in the project, or in the user's own folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredPath {
    Project(&'static str),
    /// `path` within the folder that `variable` names, else within `default`, which is relative to
    /// the home folder.
    User {
        variable: Option<&'static str>,
        default: &'static str,
        path: &'static str,
    },
}

/// A config file that Flicker shares with the user, and in which it owns only some keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConfigFile {
    /// Where the file is.
    pub address: DeclaredPath,
    pub syntax: Syntax,
    /// The text that a new file starts from.
    pub seed: &'static str,
    pub scopes: &'static [Scope],
    /// The keys that Flicker may own in it. `*` is any one name.
    pub keys: &'static [&'static [&'static str]],
    /// The table that holds its MCP servers, for reading them back.
    pub servers: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Toml,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonalRules {
    /// Its projector adds them through [`Projector::rules`](super::Projector::rules).
    Added,
    /// It reads this file in place of AGENTS.md, so Flicker writes AGENTS.md with the person's
    /// rules applied there.
    Override(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct SkillFolders {
    /// Where a skill goes when each harness with the same `common` folder gets the same version.
    pub common: DeclaredPath,
    /// Where it goes otherwise.
    pub own: DeclaredPath,
    /// Other folders that it reads.
    pub also_reads: &'static [DeclaredPath],
}

/// How much room the harness gives its list of skills.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// Characters left for the user's and the project's skills.
    pub chars: usize,
    /// Characters of one description.
    pub description_chars: usize,
    /// Characters that each skill costs beside its name and description.
    pub overhead_chars: usize,
    pub shedding: Shedding,
}

/// What a harness leaves out when its list of skills is too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shedding {
    /// Whole descriptions are dropped from the end of the list, where the project's skills are.
    LastDescriptions,
    /// All descriptions are shortened alike.
    ShortenEvenly,
}

#[derive(Clone, Copy, Debug)]
pub struct AgentFolders {
    pub project: DeclaredPath,
    pub user: DeclaredPath,
    /// Other folders of the project that it reads.
    pub also_reads: &'static [DeclaredPath],
    /// The file extension, including its dot.
    pub extension: &'static str,
    /// The syntax of the files, or `None` for Markdown.
    pub syntax: Option<Syntax>,
}

/// Something that the projector relies on, and how that is known.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub capability: &'static str,
    pub supported: bool,
    pub detail: &'static str,
    /// When it was verified, as YYYY-MM-DD.
    pub date: &'static str,
    /// The version of the harness that it was verified on.
    pub version: &'static str,
    pub source: &'static str,
}

impl Declaration {
    pub const EMPTY: Self = Self {
        id: "",
        aliases: &[],
        title: "",
        program: "",
        signs: &[],
        package: "",
        shared_files: &[],
        personal_files: &[],
        configs: &[],
        inspects: &[],
        fallback_documents: &[],
        personal_rules: PersonalRules::Added,
        project_skills: SkillFolders::only(DeclaredPath::Project(".agents/skills")),
        user_skills: SkillFolders::only(DeclaredPath::home(".agents/skills")),
        user_skill_can_win: false,
        listing: None,
        unlisted_by: None,
        skill_index_setting: None,
        agents: None,
        claims: &[],
    };

    pub fn skills(&self, scope: Scope) -> &SkillFolders {
        if scope == Scope::User {
            &self.user_skills
        } else {
            &self.project_skills
        }
    }

    /// Every path that it names.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = DeclaredPath> {
        let agents = self.agents.map_or(&[][..], |agents| agents.also_reads);
        let read = [
            self.project_skills.also_reads,
            self.user_skills.also_reads,
            agents,
            self.signs,
        ]
        .concat();
        let inspected = [self.inspects, self.fallback_documents]
            .concat()
            .into_iter()
            .map(DeclaredPath::Project);
        self.written_addresses().chain(inspected).chain(read)
    }

    /// The files and folders that are written for it.
    pub(crate) fn written_addresses(&self) -> impl Iterator<Item = DeclaredPath> {
        let files = [self.shared_files, self.personal_files]
            .concat()
            .into_iter()
            .chain(self.override_file());
        files
            .map(DeclaredPath::Project)
            .chain(self.configs.iter().map(|config| config.address))
            .chain(
                [self.project_skills, self.user_skills]
                    .into_iter()
                    .flat_map(|folders| [folders.common, folders.own]),
            )
            .chain(
                self.agents
                    .into_iter()
                    .flat_map(|agents| [agents.project, agents.user]),
            )
    }

    pub(crate) fn override_file(&self) -> Option<&'static str> {
        match self.personal_rules {
            PersonalRules::Added => None,
            PersonalRules::Override(file) => Some(file),
        }
    }

    /// The newest version of the harness that a claim was verified on.
    pub fn verified_version(&self) -> Option<&'static str> {
        self.claims
            .iter()
            .max_by_key(|claim| claim.date)
            .map(|claim| claim.version)
    }
}

impl Claim {
    /// A capability that `version` was seen to have, in its request to a stand-in model.
    pub const fn seen(
        capability: &'static str,
        detail: &'static str,
        (date, version): (&'static str, &'static str),
    ) -> Self {
        Self {
            capability,
            supported: true,
            detail,
            date,
            version,
            source: "its request to a stand-in model",
        }
    }

    /// A capability that the documentation of `version` states, and that could not be tried.
    pub const fn read(
        capability: &'static str,
        detail: &'static str,
        verified: (&'static str, &'static str),
    ) -> Self {
        Self {
            source: "its documentation: read, not measured",
            ..Self::seen(capability, detail, verified)
        }
    }

    /// Like [`Self::seen`], for a capability that the harness was seen to lack.
    pub const fn lacking(
        capability: &'static str,
        detail: &'static str,
        verified: (&'static str, &'static str),
    ) -> Self {
        Self {
            supported: false,
            ..Self::seen(capability, detail, verified)
        }
    }
}

impl DeclaredPath {
    pub const fn home(path: &'static str) -> Self {
        Self::User {
            variable: None,
            default: "",
            path,
        }
    }

    pub fn in_project(&self) -> Option<&'static str> {
        match self {
            Self::Project(path) => Some(path),
            Self::User { .. } => None,
        }
    }
}

impl SkillFolders {
    pub const fn only(folder: DeclaredPath) -> Self {
        Self {
            common: folder,
            own: folder,
            also_reads: &[],
        }
    }

    /// Every folder that the harness reads.
    pub fn read(&self) -> impl Iterator<Item = DeclaredPath> {
        let own = (self.own != self.common).then_some(self.own);
        own.into_iter()
            .chain([self.common])
            .chain(self.also_reads.iter().copied())
    }
}

impl ConfigFile {
    pub(crate) fn may_own(&self, key: &[String]) -> bool {
        let fits = |pattern: &&[&str]| {
            pattern.len() == key.len()
                && pattern
                    .iter()
                    .zip(key)
                    .all(|(part, name)| *part == "*" || part == name)
        };
        self.keys.iter().any(fits)
    }
}

impl AgentFolders {
    pub fn folder(&self, scope: Scope) -> DeclaredPath {
        if scope == Scope::User {
            self.user
        } else {
            self.project
        }
    }
}
