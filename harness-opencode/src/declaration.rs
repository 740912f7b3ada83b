//! The files that opencode reads, and the capabilities that were verified for it.

use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, OtherConfig, Route, Scope,
    SkillFolders, Syntax,
};

use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".opencode/flicker-rules.md";
pub(crate) const PERSONAL_RULES: &str = ".flicker-agent/local/opencode.md";

/// The plugins that run the hooks of the committed, the overlay and the personal layer.
pub(crate) const PLUGINS: [&str; 3] = [
    ".opencode/plugins/flicker.js",
    ".opencode/plugins/flicker-overlay.js",
    ".opencode/plugins/flicker-personal.js",
];
pub(crate) const COMMANDS: Route = Route::new(
    EntryKind::COMMAND,
    DeclaredPath::Project(".opencode/commands"),
    ".md",
);
pub(crate) const OLDER_COMMANDS: Route = Route::new(
    EntryKind::COMMAND,
    DeclaredPath::Project(".opencode/command"),
    ".md",
);
pub(crate) const USER_COMMANDS: Route =
    Route::new(EntryKind::COMMAND, user("opencode/commands"), ".md");

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "1.19.5");

const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("XDG_CONFIG_HOME"),
        default: ".config",
        path,
    }
}

const fn config(address: DeclaredPath, scopes: &'static [Scope]) -> ConfigFile {
    ConfigFile {
        address,
        syntax: Syntax::Jsonc,
        // opencode rewrites a config that has no `$schema`.
        seed: "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n",
        scopes,
        keys: &[
            &["mcp", "*"],
            &["instructions"],
            &["permission", "skill", "*"],
        ],
        servers: Some("mcp"),
    }
}

pub(crate) static ROOT_JSON: ConfigFile =
    config(DeclaredPath::Project("opencode.json"), &[Scope::Shared]);
pub(crate) static ROOT_JSONC: ConfigFile =
    config(DeclaredPath::Project("opencode.jsonc"), &[Scope::Shared]);
pub(crate) static INNER_JSON: ConfigFile = config(
    DeclaredPath::Project(".opencode/opencode.json"),
    &[Scope::Shared, Scope::Personal],
);
pub(crate) static INNER_JSONC: ConfigFile = config(
    DeclaredPath::Project(".opencode/opencode.jsonc"),
    &[Scope::Shared, Scope::Personal],
);
/// The project's config files, in the order that opencode loads them.
pub(crate) static PROJECT_CONFIGS: [&ConfigFile; 4] =
    [&ROOT_JSON, &ROOT_JSONC, &INNER_JSON, &INNER_JSONC];
pub(crate) static USER_JSON: ConfigFile = config(user("opencode/opencode.json"), &[Scope::User]);
pub(crate) static USER_JSONC: ConfigFile = config(user("opencode/opencode.jsonc"), &[Scope::User]);

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new("CLAUDE.md", "instructions beside AGENTS.md"),
    OtherConfig::new("CONTEXT.md", "instructions beside AGENTS.md"),
    OtherConfig::new(".opencode/command", "slash commands"),
    OtherConfig::new(".opencode/commands", "slash commands"),
    OtherConfig::new(".opencode/mode", "modes"),
    OtherConfig::new(".opencode/modes", "modes"),
    OtherConfig::new(".opencode/plugin", "plugins"),
    OtherConfig::new(".opencode/plugins", "plugins"),
    OtherConfig::new(".opencode/tool", "custom tools"),
    OtherConfig::new(".opencode/tools", "custom tools"),
    OtherConfig::new(".opencode/themes", "themes"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "opencode",
    title: "opencode",
    program: "opencode",
    signs: &[DeclaredPath::User {
        variable: Some("XDG_DATA_HOME"),
        default: ".local/share",
        path: "opencode/opencode.db",
    }],
    package: "opencode-ai",
    shared_files: &[RULES, PLUGINS[0]],
    personal_files: &[PERSONAL_RULES, PLUGINS[1], PLUGINS[2]],
    configs: &[
        &ROOT_JSON,
        &ROOT_JSONC,
        &INNER_JSON,
        &INNER_JSONC,
        &USER_JSON,
        &USER_JSONC,
    ],
    fallback_documents: &["CLAUDE.md"],
    project_skills: SkillFolders {
        common: DeclaredPath::Project(".agents/skills"),
        own: DeclaredPath::Project(".opencode/skills"),
        also_reads: &[
            DeclaredPath::Project(".claude/skills"),
            DeclaredPath::Project(".opencode/skill"),
        ],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user("opencode/skills"),
        also_reads: &[
            DeclaredPath::home(".claude/skills"),
            DeclaredPath::home(".opencode/skills"),
            user("opencode/skill"),
        ],
    },
    user_skill_can_win: true,
    agents: Some(AgentFolders {
        project: DeclaredPath::Project(".opencode/agents"),
        user: user("opencode/agents"),
        also_reads: &[DeclaredPath::Project(".opencode/agent")],
        extension: ".md",
        syntax: None,
    }),
    claims: &[
        Claim::seen("AGENTS.md", "whole", VERIFIED),
        Claim::seen(
            "targeted rules",
            "`instructions` in the project's config",
            VERIFIED,
        ),
        Claim::seen(
            "personal rules",
            "`instructions` in an ignored config in `.opencode/`",
            VERIFIED,
        ),
        Claim::seen(
            "skills",
            "`.agents/skills/` or `.opencode/skills/`; it reads `.claude/skills/` too",
            VERIFIED,
        ),
        Claim::seen(
            "switching a skill off",
            "`permission.skill` in the ignored config",
            VERIFIED,
        ),
        Claim::seen(
            "MCP servers",
            "`mcp` in the project's config; variables with no defaults",
            VERIFIED,
        ),
        Claim::seen(
            "personal MCP servers",
            "`mcp` in the ignored config",
            VERIFIED,
        ),
        Claim::seen(
            "subagents",
            "`.opencode/agents/`, with tool limits as denies",
            VERIFIED,
        ),
        Claim {
            source: "its documentation",
            ..Claim::lacking(
                "start-up hook",
                "only through plugins, which are code",
                ("2026-12-25", "1.19.5"),
            )
        },
        Claim::seen(
            "scoped rules",
            "a nested AGENTS.md on demand; others always, or as a pointer",
            VERIFIED,
        ),
        Claim::seen("commands", "`.opencode/commands/`, as `/NAME`", VERIFIED),
        Claim::seen("hooks", "a generated plugin", VERIFIED),
        Claim::seen(
            "permissions",
            "the same plugin; it can ask only about a command's plain start",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
