//! The files that Gemini CLI reads, and the capabilities that were verified for it.

use flicker_domain::harness::DeclaredPath::Project;
use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, OtherConfig, Route, Scope,
    SkillFolders, Syntax,
};
use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".gemini/flicker.md";
pub(crate) const PERSONAL_RULES: &str = ".gemini/flicker-personal.md";
pub(crate) const OWN_DOCUMENT: &str = "GEMINI.md";
pub(crate) const SETTINGS_PATH: &str = ".gemini/settings.json";
/// The key of the list of files that it reads rules from.
pub(crate) const RULE_FILES: &[&str] = &["context", "fileName"];

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "0.72.0");

/// Its variable takes the place of the home folder itself.
pub(crate) const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("GEMINI_CLI_HOME"),
        default: "",
        path,
    }
}

pub(crate) const COMMANDS: Route =
    Route::new(EntryKind::COMMAND, Project(".gemini/commands"), ".toml");
pub(crate) const USER_COMMANDS: Route =
    Route::new(EntryKind::COMMAND, user(".gemini/commands"), ".toml");

pub(crate) static SETTINGS: ConfigFile = ConfigFile {
    address: Project(SETTINGS_PATH),
    syntax: Syntax::Jsonc,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["mcpServers", "*"], &["hooks", "*"], RULE_FILES],
    servers: Some("mcpServers"),
};
pub(crate) static USER_SETTINGS: ConfigFile = ConfigFile {
    address: user(SETTINGS_PATH),
    scopes: &[Scope::Personal, Scope::User],
    ..SETTINGS
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new(".gemini/system.md", "system prompts"),
    OtherConfig::new(".gemini/policies", "policies"),
    OtherConfig::new(".gemini/extensions", "extensions"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    signs: &[user(".gemini/projects.json"), user(".gemini/history")],
    package: "@google/gemini-cli",
    shared_files: &[RULES],
    personal_files: &[PERSONAL_RULES],
    configs: &[&SETTINGS, &USER_SETTINGS],
    inspects: &[OWN_DOCUMENT, SETTINGS_PATH],
    project_skills: SkillFolders {
        common: Project(".agents/skills"),
        own: Project(".gemini/skills"),
        also_reads: &[],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user(".gemini/skills"),
        also_reads: &[],
    },
    agents: Some(AgentFolders {
        project: Project(".gemini/agents"),
        user: user(".gemini/agents"),
        also_reads: &[],
        extension: ".md",
        syntax: None,
    }),
    claims: &[
        Claim::seen(
            "AGENTS.md",
            "through `context.fileName` in `.gemini/settings.json`, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "targeted and personal rules",
            "files in `.gemini/` that the same list names",
            VERIFIED,
        ),
        Claim::seen(
            "scoped rules",
            "a folder's AGENTS.md on demand; the others always there, or as a pointer",
            VERIFIED,
        ),
        Claim::seen("skills", "`.agents/skills/` or `.gemini/skills/`", VERIFIED),
        Claim::lacking(
            "unlisted skills",
            "it lists a skill that has `disable-model-invocation`",
            ("2026-12-26", "0.72.0"),
        ),
        Claim::seen("MCP servers", "`.gemini/settings.json`", VERIFIED),
        Claim::lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
            ("2026-12-26", "0.72.0"),
        ),
        Claim::seen(
            "subagents",
            "`.gemini/agents/`, once the person has accepted each version",
            VERIFIED,
        ),
        Claim::seen("commands", "`.gemini/commands/`, as `/NAME`", VERIFIED),
        Claim::seen(
            "hooks and permissions",
            "`.gemini/settings.json`, when started at the project's root; it cannot ask",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
