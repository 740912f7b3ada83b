//! The files that Claude Code reads, and the capabilities that were verified for it.

use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, Listing, OtherConfig, Route, Scope,
    Shedding, SkillFolders, Syntax,
};

use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".claude/rules/flicker.md";
pub(crate) const PERSONAL_RULES: &str = ".claude/rules/flicker-personal.md";
pub(crate) const DOCUMENT_COPY: &str = ".claude/rules/flicker-agents.md";
pub(crate) const IGNORED_DOCUMENT_COPY: &str = ".claude/rules/flicker-agents-local.md";
/// Any of these, unless it is blank, keeps AGENTS.md from loading.
pub(crate) const CLAUDE_FILES: &[&str] = &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/// The date on which the claims were verified, and the version of the harness.
const VERIFIED: (&str, &str) = ("2026-12-29", "2.1.358");

pub(crate) const fn user(path: &'static str) -> DeclaredPath {
    DeclaredPath::User {
        variable: Some("CLAUDE_CONFIG_DIR"),
        default: ".claude",
        path,
    }
}

pub(crate) const DENY: &[&str] = &["permissions", "deny"];
pub(crate) const ASK: &[&str] = &["permissions", "ask"];

pub(crate) const SCOPED_RULES: Route = Route::new(
    EntryKind::RULE,
    DeclaredPath::Project(".claude/rules"),
    ".md",
)
.with_prefix("flicker.");
pub(crate) const COMMANDS: Route = Route::new(
    EntryKind::COMMAND,
    DeclaredPath::Project(".claude/commands"),
    ".md",
);
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, user("commands"), ".md");

pub(crate) static SERVERS: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".mcp.json"),
    syntax: Syntax::Json,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["mcpServers", "*"]],
    servers: Some("mcpServers"),
};

pub(crate) static SETTINGS: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".claude/settings.json"),
    keys: &[&["hooks", "*"], &["disabledMcpjsonServers"], DENY, ASK],
    servers: None,
    ..SERVERS
};

pub(crate) static LOCAL_SETTINGS: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".claude/settings.local.json"),
    scopes: &[Scope::Personal],
    keys: &[
        &["skillOverrides", "*"],
        &["disabledMcpjsonServers"],
        &["hooks", "*"],
        DENY,
        ASK,
    ],
    ..SETTINGS
};

pub(crate) static USER_STATE: ConfigFile = ConfigFile {
    address: DeclaredPath::User {
        variable: Some("CLAUDE_CONFIG_DIR"),
        default: "",
        path: ".claude.json",
    },
    scopes: &[Scope::Personal, Scope::User],
    keys: &[&["mcpServers", "*"], &["projects", "*", "mcpServers", "*"]],
    ..SERVERS
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new("CLAUDE.md", "instructions beside AGENTS.md"),
    OtherConfig::new("CLAUDE.local.md", "instructions beside AGENTS.md"),
    OtherConfig::new(".claude/CLAUDE.md", "instructions beside AGENTS.md"),
    OtherConfig::new(".claude/AGENTS.md", "instructions beside AGENTS.md"),
    OtherConfig::new(".claude/rules", "rule files that are not Markdown"),
    OtherConfig::new(".claude/commands", "slash commands"),
    OtherConfig::new(".claude/output-styles", "output styles"),
    OtherConfig::new(".claude/hooks", "the scripts that hooks have no copy of"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "cc",
    aliases: &["claude"],
    title: "Claude Code",
    program: "claude",
    signs: &[user("projects")],
    package: "@anthropic-ai/claude-code",
    shared_files: &[RULES, DOCUMENT_COPY],
    personal_files: &[PERSONAL_RULES, IGNORED_DOCUMENT_COPY],
    configs: &[&SERVERS, &SETTINGS, &LOCAL_SETTINGS, &USER_STATE],
    inspects: CLAUDE_FILES,
    project_skills: SkillFolders::only(DeclaredPath::Project(".claude/skills")),
    user_skills: SkillFolders::only(user("skills")),
    user_skill_can_win: true,
    // The limit is 30,000 characters with the default model, and the built-in skills take about
    // 6,500.
    listing: Some(Listing {
        chars: 23_500,
        description_chars: 1_536,
        overhead_chars: 5,
        shedding: Shedding::LastDescriptions,
    }),
    unlisted_by: Some(("SKILL.md", "disable-model-invocation: true")),
    agents: Some(AgentFolders {
        project: DeclaredPath::Project(".claude/agents"),
        user: user("agents"),
        also_reads: &[],
        extension: ".md",
        syntax: None,
    }),
    claims: &[
        Claim::seen(
            "AGENTS.md",
            "unless a CLAUDE file hides it; then a copy goes in `.claude/rules/`",
            VERIFIED,
        ),
        Claim::seen("targeted rules", "`.claude/rules/`", VERIFIED),
        Claim::seen(
            "personal rules",
            "an ignored file in `.claude/rules/`",
            VERIFIED,
        ),
        Claim::seen("skills", "`.claude/skills/`", VERIFIED),
        Claim::seen(
            "switching a skill off",
            "`skillOverrides` in `.claude/settings.local.json`",
            VERIFIED,
        ),
        Claim::seen("MCP servers", "`.mcp.json`", VERIFIED),
        Claim::seen(
            "personal MCP servers",
            "the project's key in `~/.claude.json`",
            VERIFIED,
        ),
        Claim::seen("subagents", "`.claude/agents/`", VERIFIED),
        Claim::seen(
            "start-up hook",
            "`.claude/settings.json`, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "scoped rules",
            "on demand, from `.claude/rules/` or a nested AGENTS.md",
            VERIFIED,
        ),
        Claim::seen("commands", "`.claude/commands/`, as `/NAME`", VERIFIED),
        Claim::seen(
            "hooks",
            "`.claude/settings.json`, when started at the project's root",
            VERIFIED,
        ),
        Claim::seen(
            "permissions",
            "its own rules and a hook, when started at the project's root",
            VERIFIED,
        ),
    ],
    ..Declaration::EMPTY
};
