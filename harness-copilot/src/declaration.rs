//! The files that Copilot reads, and the capabilities that were verified for it.

use flicker_domain::harness::DeclaredPath::Project;
use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, Listing, OtherConfig, Overlap,
    Route, Scope, Shedding, SkillFolders, Syntax,
};
use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".github/instructions/flicker.instructions.md";
pub(crate) const PERSONAL_RULES: &str = ".github/instructions/flicker-personal.instructions.md";
pub(crate) const OWN_DOCUMENT: &str = ".github/copilot-instructions.md";
const DOCUMENTS: &[&str] = &["CLAUDE.md", "GEMINI.md", OWN_DOCUMENT];
/// The hooks of the committed, the overlay and the personal layer.
pub(crate) const HOOK_FILES: [&str; 3] = [
    ".github/hooks/flicker.json",
    ".github/hooks/flicker-overlay.json",
    ".github/hooks/flicker-personal.json",
];
/// It drops a skill whose description is longer.
pub(crate) const LONGEST_DESCRIPTION: usize = 1_024;

/// The date on which the claims were verified, and the version of the CLI.
const VERIFIED: (&str, &str) = ("2026-12-29", "1.0.102");
/// VS Code's pages name no version, so this has the CLI's from the day on which they were read.
const READ: (&str, &str) = ("2026-12-26", "1.0.102");

pub(crate) const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("COPILOT_HOME"),
        default: ".copilot",
        path,
    }
}

pub(crate) const SCOPED_RULES: Route = Route::new(
    EntryKind::RULE,
    Project(".github/instructions"),
    ".instructions.md",
)
.with_prefix("flicker.");
pub(crate) const COMMANDS: Route = Route::new(EntryKind::COMMAND, Project(".github/skills"), "");
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, user("skills"), "");
/// Only VS Code has these, so they are adopted and never written.
pub(crate) const PROMPTS: Route =
    Route::new(EntryKind::COMMAND, Project(".github/prompts"), ".prompt.md");
pub(crate) const HOOKS: Route =
    Route::new(EntryKind::HOOK, Project(".github/hooks"), ".json").with_prefix("flicker.");

/// This is the one file for servers that the CLI and VS Code both read.
pub(crate) static SERVERS: ConfigFile = ConfigFile {
    address: Project(".mcp.json"),
    syntax: Syntax::Json,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["mcpServers", "*"]],
    servers: Some("mcpServers"),
};
/// The CLI ignores this while the one above exists. An import moves its servers there.
pub(crate) static FALLBACK_SERVERS: ConfigFile = ConfigFile {
    address: Project(".github/mcp.json"),
    ..SERVERS
};
/// The CLI never reads this. An import moves its servers too.
static EDITOR_SERVERS: ConfigFile = ConfigFile {
    address: Project(".vscode/mcp.json"),
    syntax: Syntax::Jsonc,
    keys: &[&["servers", "*"]],
    servers: Some("servers"),
    ..SERVERS
};
pub(crate) static USER_SERVERS: ConfigFile = ConfigFile {
    address: user("mcp-config.json"),
    scopes: &[Scope::User],
    ..SERVERS
};

pub(crate) const DISABLED_SERVERS: &str = "disabledMcpServers";
pub(crate) static SETTINGS: ConfigFile = ConfigFile {
    address: Project(".github/copilot/settings.json"),
    syntax: Syntax::Jsonc,
    keys: &[&[DISABLED_SERVERS]],
    servers: None,
    ..SERVERS
};
pub(crate) static LOCAL_SETTINGS: ConfigFile = ConfigFile {
    address: Project(".github/copilot/settings.local.json"),
    scopes: &[Scope::Personal],
    ..SETTINGS
};

static SHADOWS: &[[&ConfigFile; 2]] = &[[&SERVERS, &FALLBACK_SERVERS]];

pub(crate) static OVERLAP: Overlap = {
    let mut overlap = Overlap::NONE;
    overlap.paths = &[
        (EntryKind::RULE, Project(".claude/rules")),
        (EntryKind::COMMAND, Project(".claude/commands")),
        (EntryKind::AGENT, Project(".claude/agents")),
        (EntryKind::HOOK, Project(".claude/settings.json")),
        (EntryKind::HOOK, Project(".claude/settings.local.json")),
    ];
    overlap.prefers_own = &[EntryKind::SKILL, EntryKind::AGENT];
    overlap.documents = DOCUMENTS;
    overlap.shadows = SHADOWS;
    overlap
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new(
        ".github/agents",
        "subagents whose names do not end in .agent.md",
    ),
    OtherConfig::new(".github/chatmodes", "chat modes"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "copilot",
    title: "Copilot",
    program: "copilot",
    signs: &[user("session-state"), user("session-store.db")],
    package: "@github/copilot",
    shared_files: &[RULES, HOOK_FILES[0]],
    personal_files: &[PERSONAL_RULES, HOOK_FILES[1], HOOK_FILES[2]],
    configs: &[
        &SERVERS,
        &FALLBACK_SERVERS,
        &EDITOR_SERVERS,
        &USER_SERVERS,
        &SETTINGS,
        &LOCAL_SETTINGS,
    ],
    inspects: DOCUMENTS,
    project_skills: SkillFolders {
        common: Project(".agents/skills"),
        own: Project(".github/skills"),
        also_reads: &[Project(".claude/skills")],
    },
    user_skills: SkillFolders {
        common: DeclaredPath::home(".agents/skills"),
        own: user("skills"),
        also_reads: &[],
    },
    listing: Some(Listing {
        chars: 15_000,
        description_chars: LONGEST_DESCRIPTION,
        overhead_chars: 95,
        shedding: Shedding::LastDescriptions,
    }),
    unlisted_by: Some(("SKILL.md", "disable-model-invocation: true")),
    agents: Some(AgentFolders {
        project: Project(".github/agents"),
        user: user("agents"),
        also_reads: &[],
        extension: ".agent.md",
        syntax: None,
    }),
    claims: &[
        Claim::seen(
            "AGENTS.md",
            "whole, and beside CLAUDE.md and GEMINI.md",
            VERIFIED,
        ),
        Claim::seen(
            "targeted and personal rules",
            "`.github/instructions/`, unless Claude Code's files have them; `@` imports stay text",
            VERIFIED,
        ),
        Claim::seen("scoped rules", "the same folders, on demand", VERIFIED),
        Claim::seen(
            "skills",
            "`.agents/skills/` or `.github/skills/`; a description is cut to 1,024 characters",
            VERIFIED,
        ),
        Claim::lacking(
            "switching a skill off",
            "only in your own settings, for every project",
            READ,
        ),
        Claim::seen(
            "MCP servers",
            "`.mcp.json`, which it shares with Claude Code",
            VERIFIED,
        ),
        Claim::lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
            READ,
        ),
        Claim::seen(
            "subagents",
            "`.github/agents/`, with their lists of tools",
            VERIFIED,
        ),
        Claim::seen(
            "commands",
            "Claude Code's, or else an unlisted skill; as `/NAME`, in an interactive session",
            VERIFIED,
        ),
        Claim::seen(
            "hooks and permissions",
            "`.github/hooks/flicker.json`, at the top of a trusted repository; Claude \
             Code's hooks step aside",
            VERIFIED,
        ),
        Claim::read(
            "VS Code",
            "the same files; its Local agent also runs Claude Code's hooks, and so may \
             run one twice",
            READ,
        ),
    ],
    ..Declaration::EMPTY
};
