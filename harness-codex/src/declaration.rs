//! The files that Codex reads, and the capabilities that were verified for it.

use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, Listing, OtherConfig,
    PersonalRules, Route, Scope, Shedding, SkillFolders, Syntax,
};

use flicker_domain::model::EntryKind;

/// The file of a skill, and the line in it, that keep the skill off the model's list.
pub(crate) const SKILL_POLICY: (&str, &str) =
    ("agents/openai.yaml", "allow_implicit_invocation: false");

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "0.177.3");

const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("CODEX_HOME"),
        default: ".codex",
        path,
    }
}

pub(crate) static CONFIG: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".codex/config.toml"),
    syntax: Syntax::Toml,
    seed: "",
    scopes: &[Scope::Shared],
    keys: &[
        &["mcp_servers", "*"],
        &["developer_instructions"],
        &["hooks", "*"],
        &["project_doc_max_bytes"],
        &["features", "omit_skill_descriptions"],
    ],
    servers: Some("mcp_servers"),
};

pub(crate) static USER_CONFIG: ConfigFile = ConfigFile {
    address: user("config.toml"),
    scopes: &[Scope::Personal, Scope::User],
    keys: &[
        &["mcp_servers", "*"],
        &["skills", "config"],
        &["features", "omit_skill_descriptions"],
    ],
    ..CONFIG
};

pub(crate) static HOOKS: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".codex/hooks.json"),
    syntax: Syntax::Json,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["hooks", "*"]],
    servers: None,
};

/// Codex has no hooks file for one person in one project.
pub(crate) static USER_HOOKS: ConfigFile = ConfigFile {
    address: user("hooks.json"),
    scopes: &[Scope::Personal],
    ..HOOKS
};

pub(crate) const COMMAND_RULES: Route = Route::new(
    EntryKind::PERMISSION,
    DeclaredPath::Project(".codex/rules"),
    ".rules",
)
.with_prefix("flicker.");
pub(crate) const COMMANDS: Route = Route::new(
    EntryKind::COMMAND,
    DeclaredPath::Project(".codex/skills"),
    "",
);
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, user("skills"), "");

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new("AGENTS.override.md", "instructions in place of AGENTS.md"),
    OtherConfig::new(".codex/rules", "rules that allow commands"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "codex",
    title: "Codex",
    program: "codex",
    signs: &[user("installation_id"), user("sessions")],
    package: "@openai/codex",
    configs: &[&CONFIG, &USER_CONFIG, &HOOKS, &USER_HOOKS],
    personal_rules: PersonalRules::Override("AGENTS.override.md"),
    project_skills: SkillFolders {
        common: DeclaredPath::Project(".agents/skills"),
        own: DeclaredPath::Project(".codex/skills"),
        also_reads: &[],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user("skills"),
        also_reads: &[],
    },
    // It lists both copies, and the model may open either.
    user_skill_can_win: true,
    listing: Some(Listing {
        chars: 20_000,
        description_chars: 1_024,
        overhead_chars: 40,
        shedding: Shedding::ShortenEvenly,
    }),
    unlisted_by: Some(SKILL_POLICY),
    skill_index_setting: Some("codex_skill_index"),
    agents: Some(AgentFolders {
        project: DeclaredPath::Project(".codex/agents"),
        user: user("agents"),
        also_reads: &[],
        extension: ".toml",
        syntax: Some(Syntax::Toml),
    }),
    claims: &[
        Claim::seen(
            "AGENTS.md",
            "up to `project_doc_max_bytes`, which is raised as needed",
            VERIFIED,
        ),
        Claim::seen(
            "targeted rules",
            "`developer_instructions` in `.codex/config.toml`",
            VERIFIED,
        ),
        Claim::seen(
            "personal rules",
            "an ignored `AGENTS.override.md`",
            VERIFIED,
        ),
        Claim::seen(
            "skills",
            "`.agents/skills/` or `.codex/skills/`, with `omit_skill_descriptions = false`",
            VERIFIED,
        ),
        Claim::seen(
            "switching a skill off",
            "`[[skills.config]]` in the user's config",
            VERIFIED,
        ),
        Claim::seen(
            "MCP servers",
            "`.codex/config.toml`; variables only by name, in `env` and `headers`",
            VERIFIED,
        ),
        Claim::lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
            ("2026-12-25", "0.177.3"),
        ),
        Claim::seen(
            "subagents",
            "`.codex/agents/`, for those with no limit on their tools",
            VERIFIED,
        ),
        Claim::seen(
            "start-up hook",
            "`.codex/hooks.json`, once it is approved in Codex",
            ("2026-12-25", "0.177.3"),
        ),
        Claim::seen(
            "scoped rules",
            "always there under their scope, or as a pointer",
            VERIFIED,
        ),
        Claim::seen(
            "commands",
            "an unlisted skill in `.codex/skills/`, as `$NAME`",
            VERIFIED,
        ),
        Claim::seen(
            "hooks",
            "`.codex/hooks.json`, once each is approved in Codex",
            VERIFIED,
        ),
        Claim::seen(
            "permissions",
            "`.codex/rules/`, and a hook once it is approved in Codex",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
