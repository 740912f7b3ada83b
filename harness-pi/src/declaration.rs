//! The files that Pi reads, and the capabilities that were verified for it.

use flicker_domain::harness::{
    Claim, ConfigFile, Declaration, DeclaredPath, OtherConfig, PersonalRules, Route, Scope,
    SkillFolders, Syntax,
};

use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".pi/APPEND_SYSTEM.md";
/// The extensions that run the hooks of the committed, the overlay and the personal layer.
pub(crate) const EXTENSIONS: [&str; 3] = [
    ".pi/extensions/flicker.js",
    ".pi/extensions/flicker-overlay.js",
    ".pi/extensions/flicker-personal.js",
];
pub(crate) const PROMPTS_FOLDER: &str = ".pi/prompts";
pub(crate) const COMMANDS: Route = Route::new(
    EntryKind::COMMAND,
    DeclaredPath::Project(PROMPTS_FOLDER),
    ".md",
);
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, user("prompts"), ".md");

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "1.10.0");

pub(crate) const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("PI_CODING_AGENT_DIR"),
        default: ".pi/agent",
        path,
    }
}

pub(crate) static SERVERS: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".pi/mcp.json"),
    syntax: Syntax::Json,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["mcpServers", "*"]],
    servers: Some("mcpServers"),
};

pub(crate) static USER_SERVERS: ConfigFile = ConfigFile {
    address: user("mcp.json"),
    scopes: &[Scope::User],
    ..SERVERS
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new("CLAUDE.md", "instructions beside AGENTS.md"),
    OtherConfig::new("AGENTS.override.md", "instructions in place of AGENTS.md"),
    OtherConfig::new(".pi/SYSTEM.md", "system prompts"),
    OtherConfig::new(".pi/APPEND_SYSTEM.md", "system prompts"),
    OtherConfig::new(".pi/settings.json", "settings"),
    OtherConfig::new(".pi/prompts", "slash commands"),
    OtherConfig::new(".pi/extensions", "extensions"),
    OtherConfig::new(".pi/themes", "themes"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "pi",
    title: "Pi",
    program: "pi",
    signs: &[user("auth.json"), user("sessions")],
    package: "@earendil-works/pi-coding-agent",
    shared_files: &[RULES, EXTENSIONS[0]],
    personal_files: &[EXTENSIONS[1], EXTENSIONS[2]],
    configs: &[&SERVERS, &USER_SERVERS],
    fallback_documents: &["CLAUDE.md"],
    personal_rules: PersonalRules::Override("AGENTS.override.md"),
    project_skills: SkillFolders {
        common: DeclaredPath::Project(".agents/skills"),
        own: DeclaredPath::Project(".pi/skills"),
        also_reads: &[],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user("skills"),
        also_reads: &[],
    },
    unlisted_by: Some(("SKILL.md", "disable-model-invocation: true")),
    claims: &[
        Claim::seen("AGENTS.md", "whole", VERIFIED),
        Claim::seen(
            "targeted rules",
            "`.pi/APPEND_SYSTEM.md`, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "personal rules",
            "an ignored `AGENTS.override.md`",
            VERIFIED,
        ),
        Claim::seen("skills", "`.agents/skills/` or `.pi/skills/`", VERIFIED),
        Claim::seen(
            "switching a skill off",
            "an ignored `.ignore` in its folder",
            VERIFIED,
        ),
        Claim::seen(
            "MCP servers",
            "`.pi/mcp.json`; variables only in `env` and `headers`, with no defaults",
            VERIFIED,
        ),
        Claim::lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
            ("2026-12-25", "1.10.0"),
        ),
        Claim::lacking("subagents", "none built in", ("2026-12-25", "1.10.0")),
        Claim {
            source: "its documentation",
            ..Claim::lacking(
                "start-up hook",
                "only through extensions, which are code",
                ("2026-12-25", "1.10.0"),
            )
        },
        Claim::seen(
            "scoped rules",
            "always there under their scope, or as a pointer",
            VERIFIED,
        ),
        Claim::seen(
            "commands",
            "`.pi/prompts/`, as `/NAME`, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "hooks",
            "a generated extension, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "permissions",
            "the same extension, when started at the project's root",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
