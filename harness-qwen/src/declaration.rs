//! The files that Qwen Code reads, and the capabilities that were verified for it.

use flicker_domain::harness::DeclaredPath::Project;
use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, OtherConfig, Overlap, Route, Scope,
    SkillFolders, Syntax,
};
use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".qwen/rules/flicker.md";
pub(crate) const PERSONAL_RULES: &str = ".qwen/rules/flicker-personal.md";
pub(crate) const OWN_DOCUMENT: &str = "QWEN.md";
pub(crate) const SETTINGS_PATH: &str = ".qwen/settings.json";
/// The key of the names of the documents that it reads. Without it, it reads AGENTS.md too.
pub(crate) const DOCUMENT_NAMES: &[&str] = &["context", "fileName"];
pub(crate) const EXCLUDED_SERVERS: &[&str] = &["mcp", "excluded"];

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "0.24.4");

pub(crate) const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("QWEN_HOME"),
        default: ".qwen",
        path,
    }
}

pub(crate) const SCOPED_RULES: Route =
    Route::new(EntryKind::RULE, Project(".qwen/rules"), ".md").with_prefix("flicker.");
pub(crate) const COMMANDS: Route = Route::new(EntryKind::COMMAND, Project(".qwen/commands"), ".md");
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, user("commands"), ".md");

pub(crate) static SETTINGS: ConfigFile = ConfigFile {
    address: Project(SETTINGS_PATH),
    syntax: Syntax::Jsonc,
    // It rewrites a file that has no version.
    seed: "{\n  \"$version\": 4\n}\n",
    scopes: &[Scope::Shared],
    keys: &[
        &["mcpServers", "*"],
        &["hooks", "*"],
        EXCLUDED_SERVERS,
        DOCUMENT_NAMES,
    ],
    servers: Some("mcpServers"),
};
pub(crate) static USER_SETTINGS: ConfigFile = ConfigFile {
    address: user("settings.json"),
    scopes: &[Scope::Personal, Scope::User],
    ..SETTINGS
};

pub(crate) static OVERLAP: Overlap = {
    let mut overlap = Overlap::NONE;
    // It expands no variable in that file, so each server is in its own settings too.
    overlap.paths = &[(EntryKind::MCP, Project(".mcp.json"))];
    overlap.prefers_own = &[EntryKind::SKILL, EntryKind::MCP];
    overlap.documents = &[OWN_DOCUMENT];
    overlap
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new(".qwen/QWEN.local.md", "instructions beside AGENTS.md"),
    OtherConfig::new(".qwen/commands", "commands that are not Markdown"),
    OtherConfig::new(".qwen/system.md", "system prompts"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "qwen",
    title: "Qwen Code",
    program: "qwen",
    signs: &[user("projects"), user("usage_record.jsonl")],
    package: "@qwen-code/qwen-code",
    shared_files: &[RULES],
    personal_files: &[PERSONAL_RULES],
    configs: &[&SETTINGS, &USER_SETTINGS],
    inspects: &[OWN_DOCUMENT, SETTINGS_PATH],
    project_skills: SkillFolders {
        common: Project(".agents/skills"),
        own: Project(".qwen/skills"),
        also_reads: &[],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user("skills"),
        also_reads: &[],
    },
    unlisted_by: Some(("SKILL.md", "disable-model-invocation: true")),
    agents: Some(AgentFolders {
        project: Project(".qwen/agents"),
        user: user("agents"),
        also_reads: &[],
        extension: ".md",
        syntax: None,
    }),
    claims: &[
        Claim::seen("AGENTS.md", "whole, and beside QWEN.md", VERIFIED),
        Claim::seen(
            "targeted and personal rules",
            "`.qwen/rules/`; `@` imports stay text",
            VERIFIED,
        ),
        Claim::seen("scoped rules", "`.qwen/rules/`, on demand", VERIFIED),
        Claim::seen("skills", "`.agents/skills/` or `.qwen/skills/`", VERIFIED),
        Claim::seen(
            "MCP servers",
            "`.qwen/settings.json`, with no defaults, once the person has approved each",
            VERIFIED,
        ),
        Claim::lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
            ("2026-12-26", "0.24.4"),
        ),
        Claim::seen("subagents", "`.qwen/agents/`", VERIFIED),
        Claim::seen("commands", "`.qwen/commands/`, as `/NAME`", VERIFIED),
        Claim::seen(
            "hooks and permissions",
            "`.qwen/settings.json`, when started at the project's root",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
