//! The files that Cursor's documentation says it reads. None of this could be measured.

use flicker_domain::harness::DeclaredPath::Project;
use flicker_domain::harness::{
    AgentFolders, Claim, ConfigFile, Declaration, DeclaredPath, OtherConfig, Overlap, Route, Scope,
    SkillFolders, Syntax,
};
use flicker_domain::model::EntryKind;

pub(crate) const RULES: &str = ".cursor/rules/flicker.mdc";
pub(crate) const PERSONAL_RULES: &str = ".cursor/rules/flicker-personal.mdc";
pub(crate) const OWN_DOCUMENT: &str = ".cursorrules";
const DOCUMENTS: &[&str] = &["CLAUDE.md", OWN_DOCUMENT];

/// The date on which its documentation was read, and the newest version that it names.
const READ: (&str, &str) = ("2026-12-29", "3.5");

const fn home(path: &'static str) -> DeclaredPath {
    DeclaredPath::home(path)
}

const fn lacking(capability: &'static str, detail: &'static str) -> Claim {
    Claim {
        supported: false,
        ..Claim::read(capability, detail, READ)
    }
}

pub(crate) const SCOPED_RULES: Route =
    Route::new(EntryKind::RULE, Project(".cursor/rules"), ".mdc").with_prefix("flicker.");
pub(crate) const COMMANDS: Route = Route::new(EntryKind::COMMAND, Project(".cursor/skills"), "");
pub(crate) const USER_COMMANDS: Route = Route::new(EntryKind::COMMAND, home(".cursor/skills"), "");
/// Skills have taken the place of these, so they are adopted and never written.
pub(crate) const OLD_COMMANDS: Route =
    Route::new(EntryKind::COMMAND, Project(".cursor/commands"), ".md");

pub(crate) static SERVERS: ConfigFile = ConfigFile {
    address: Project(".cursor/mcp.json"),
    syntax: Syntax::Jsonc,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["mcpServers", "*"]],
    servers: Some("mcpServers"),
};
pub(crate) static USER_SERVERS: ConfigFile = ConfigFile {
    address: home(".cursor/mcp.json"),
    scopes: &[Scope::User],
    ..SERVERS
};
pub(crate) static HOOKS: ConfigFile = ConfigFile {
    address: Project(".cursor/hooks.json"),
    seed: "{\n  \"version\": 1\n}\n",
    keys: &[&["hooks", "*"]],
    servers: None,
    ..SERVERS
};
pub(crate) static USER_HOOKS: ConfigFile = ConfigFile {
    address: home(".cursor/hooks.json"),
    scopes: &[Scope::Personal],
    ..HOOKS
};

pub(crate) static OVERLAP: Overlap = {
    let mut overlap = Overlap::NONE;
    overlap.paths = &[
        (EntryKind::COMMAND, Project(".codex/skills")),
        (EntryKind::COMMAND, home(".codex/skills")),
        (EntryKind::AGENT, Project(".claude/agents")),
        (EntryKind::AGENT, Project(".codex/agents")),
        (EntryKind::AGENT, home(".claude/agents")),
        (EntryKind::AGENT, home(".codex/agents")),
        (EntryKind::HOOK, Project(".claude/settings.json")),
        (EntryKind::HOOK, Project(".claude/settings.local.json")),
    ];
    overlap.prefers_own = &[EntryKind::AGENT];
    overlap.documents = DOCUMENTS;
    overlap
};

pub(crate) const OTHER_CONFIG: &[OtherConfig] = &[
    OtherConfig::new(".cursor/rules", "rule files that do not end in .mdc"),
    OtherConfig::new(".cursor/cli.json", "its own permissions"),
    OtherConfig::new(".cursor/permissions.json", "its own permissions"),
];

pub(crate) static DECLARATION: Declaration = Declaration {
    id: "cursor",
    title: "Cursor",
    // Its CLI is called `agent`, which is too common a name to be a sign of it.
    program: "cursor",
    signs: &[
        home(".cursor/cli-config.json"),
        home(".cursor/projects"),
        home(".cursor/extensions"),
    ],
    shared_files: &[RULES],
    personal_files: &[PERSONAL_RULES],
    configs: &[&SERVERS, &USER_SERVERS, &HOOKS, &USER_HOOKS],
    inspects: DOCUMENTS,
    project_skills: SkillFolders {
        common: Project(".agents/skills"),
        own: Project(".cursor/skills"),
        also_reads: &[Project(".claude/skills"), Project(".codex/skills")],
    },
    user_skills: SkillFolders {
        common: home(".agents/skills"),
        own: home(".cursor/skills"),
        also_reads: &[home(".claude/skills"), home(".codex/skills")],
    },
    unlisted_by: Some(("SKILL.md", "disable-model-invocation: true")),
    agents: Some(AgentFolders {
        project: Project(".cursor/agents"),
        user: home(".cursor/agents"),
        also_reads: &[],
        extension: ".md",
        syntax: None,
    }),
    claims: &[
        Claim::read(
            "AGENTS.md",
            "at the root and in subfolders; its CLI reads CLAUDE.md too",
            READ,
        ),
        Claim::read(
            "targeted and personal rules",
            "`.cursor/rules/`; it does not say whether it loads a file that git ignores",
            READ,
        ),
        Claim::read("scoped rules", "`.cursor/rules/`, on demand", READ),
        Claim::read(
            "skills",
            "`.agents/skills/` or `.cursor/skills/`; it reads Claude Code's and Codex's too",
            READ,
        ),
        lacking("switching a skill off", "no setting is documented"),
        Claim::read(
            "MCP servers",
            "`.cursor/mcp.json`, with `${env:NAME}` and no defaults",
            READ,
        ),
        lacking(
            "personal MCP servers",
            "no file for one person and project; `sync --user` reaches it",
        ),
        Claim::read(
            "subagents",
            "`.cursor/agents/`, with no list of tools",
            READ,
        ),
        Claim::read("commands", "an unlisted skill, as `/NAME`", READ),
        Claim::read(
            "hooks and permissions",
            "`.cursor/hooks.json`; it cannot ask, and does not name an MCP call's server",
            READ,
        ),
    ],
    ..Declaration::EMPTY
};
