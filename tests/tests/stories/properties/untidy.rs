//! Generated repositories with hand-made config, links, nested folders and foreign files.

use flicker_tests::Sandbox;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::SERVER_FILES;

/// A tool as Claude Code names it, and the opencode permission for it.
pub(super) const TOOLS: [(&str, &str); 4] = [
    ("Bash", "bash"),
    ("Read", "read"),
    ("Grep", "grep"),
    ("WebFetch", "webfetch"),
];

const NAMES: [&str; 3] = ["alpha", "beta", "gamma"];
const SKILL_FOLDERS: [&str; 6] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".pi/skills",
    ".opencode/skills",
    ".opencode/skill",
];
const DOCUMENTS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// Files that some harness loads, and that are no entry of any kind.
const OTHER_CONFIG: [&str; 9] = [
    ".claude/CLAUDE.md",
    ".claude/rules/api.md",
    ".claude/commands/team/ship.md",
    ".opencode/commands/ship.md",
    ".pi/prompts/ship.md",
    ".pi/APPEND_SYSTEM.md",
    "AGENTS.override.md",
    "services/api/AGENTS.md",
    "services/api/.claude/skills/inner/SKILL.md",
];

/// Files that no harness loads, some of them in folders that a sync writes to.
const FOREIGN_FILES: [&str; 4] = [
    "docs/notes.md",
    ".claude/notes.txt",
    ".agents/skills/README.txt",
    ".codex/skills/old.txt",
];

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Document {
        path: &'static str,
        is_linked: bool,
    },
    /// Skills of one name and variant are identical copies.
    Skill {
        folder: &'static str,
        name: &'static str,
        variant: u8,
        shape: Shape,
    },
    Server {
        file: &'static str,
        name: &'static str,
        limit: Option<ServerLimit>,
    },
    Agent {
        name: &'static str,
        has_other_file_name: bool,
        dialect: Dialect,
        withheld: Vec<(&'static str, &'static str)>,
    },
    OtherConfig(&'static str),
    Foreign(&'static str),
    /// `.claude/skills` is a link to `.agents/skills`.
    LinkedSkillsFolder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Plain,
    Nested,
    Linked,
    NamesItsPath,
    HasIgnoredFile,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ServerLimit {
    SwitchedOff,
    SomeTools,
}

/// The ways in which a subagent's file withholds tools.
#[derive(Clone, Copy, Debug)]
pub(super) enum Dialect {
    ClaudeAllowList,
    ClaudeDenyList,
    OpencodeSwitches,
    OpencodeDenyThenAllow,
    /// The last rule wins, so this withholds every tool.
    OpencodeAllowThenDeny,
}

/// A piece as it stands in a repository.
pub(super) struct Planted {
    pub(super) piece: Piece,
    /// The file or, for a skill, the folder.
    pub(super) path: String,
    /// Text that only this piece and its identical copies hold.
    pub(super) word: String,
}

pub(super) fn pieces() -> impl Strategy<Value = Vec<Piece>> {
    let name = || select(&NAMES[..]);
    let shape = select(
        &[
            Shape::Plain,
            Shape::Nested,
            Shape::Linked,
            Shape::NamesItsPath,
            Shape::HasIgnoredFile,
        ][..],
    );
    let limit = proptest::option::of(select(
        &[ServerLimit::SwitchedOff, ServerLimit::SomeTools][..],
    ));
    let dialect = select(vec![
        Dialect::ClaudeAllowList,
        Dialect::ClaudeDenyList,
        Dialect::OpencodeSwitches,
        Dialect::OpencodeDenyThenAllow,
        Dialect::OpencodeAllowThenDeny,
    ]);
    let piece = prop_oneof![
        3 => (select(&DOCUMENTS[..]), any::<bool>()).prop_map(|(path, is_linked)| Piece::Document { path, is_linked }),
        6 => (select(&SKILL_FOLDERS[..]), name(), 0..2u8, shape)
            .prop_map(|(folder, name, variant, shape)| Piece::Skill { folder, name, variant, shape }),
        4 => (select(&SERVER_FILES[..]), name(), limit).prop_map(|(file, name, limit)| Piece::Server { file, name, limit }),
        4 => (name(), any::<bool>(), dialect, subsequence(&TOOLS[..], 0..4)).prop_map(
            |(name, has_other_file_name, dialect, withheld)| Piece::Agent { name, has_other_file_name, dialect, withheld }
        ),
        2 => select(&OTHER_CONFIG[..]).prop_map(Piece::OtherConfig),
        2 => select(&FOREIGN_FILES[..]).prop_map(Piece::Foreign),
        1 => Just(Piece::LinkedSkillsFolder),
    ];
    proptest::collection::vec(piece, 1..10)
}

/// Writes each piece whose place is still free.
pub(super) fn plant(repo: &Sandbox, pieces: Vec<Piece>) -> Vec<Planted> {
    repo.write("flicker.toml", "project = \"shop\"\n");
    repo.write(".gitignore", "*.cache\n");
    let mut planted = Vec::new();
    for (number, piece) in pieces.into_iter().enumerate() {
        let word = match piece {
            Piece::Skill { name, variant, .. } => format!("planted-{name}-{variant}-word"),
            _ => format!("planted-{number}-word"),
        };
        if let Some(path) = plant_one(repo, &piece, number, &word) {
            planted.push(Planted { piece, path, word });
        }
    }
    planted
}

fn plant_one(repo: &Sandbox, piece: &Piece, number: usize, word: &str) -> Option<String> {
    let free = |path: String| (!repo.has(&path)).then_some(path);
    match *piece {
        Piece::Document { path, is_linked } => {
            let path = free(path.to_owned())?;
            let real = if is_linked {
                format!("sources/{number}.md")
            } else {
                path.clone()
            };
            repo.write(
                &real,
                format!("# Shop\n\n## Build\n\nRun {word}.\n\n## Review\n\nTwo approvals.\n"),
            );
            if is_linked {
                repo.link(&path, &real);
            }
            Some(path)
        }
        Piece::Skill {
            folder,
            name,
            shape,
            ..
        } => {
            let path = free(format!("{folder}/{name}"))?;
            plant_skill(repo, &path, shape, number, word);
            Some(path)
        }
        Piece::Server { file, name, limit } => {
            if repo.has(file) && repo.read(file).contains(name) {
                return None;
            }
            plant_server(repo, file, name, limit, word);
            Some(file.to_owned())
        }
        Piece::Agent {
            name,
            has_other_file_name,
            dialect,
            ref withheld,
        } => {
            let (folder, limits) = agent_limits(dialect, withheld);
            let path = free(format!(
                "{folder}/{}{name}.md",
                if has_other_file_name { "my-" } else { "" }
            ))?;
            repo.write(
                &path,
                format!("---\nname: {name}\ndescription: Helps.\n{limits}---\nSay {word}.\n"),
            );
            Some(path)
        }
        Piece::OtherConfig(path) | Piece::Foreign(path) => {
            let path = free(path.to_owned())?;
            repo.write(&path, format!("{word}\n"));
            Some(path)
        }
        Piece::LinkedSkillsFolder => {
            let path = free(".claude/skills".to_owned())?;
            repo.at(".agents/skills");
            repo.link(&path, "../.agents/skills");
            None
        }
    }
}

fn plant_skill(repo: &Sandbox, path: &str, shape: Shape, number: usize, word: &str) {
    let name = path.rsplit('/').next().unwrap();
    let real = if shape == Shape::Linked {
        format!("sources/{number}/{name}")
    } else {
        path.to_owned()
    };
    let command = if shape == Shape::NamesItsPath {
        format!("Run `sh {path}/scripts/run.sh`.\n")
    } else {
        String::new()
    };
    repo.write(
        &format!("{real}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Use when asked.\n---\nSay {word}.\n{command}"),
    );
    match shape {
        Shape::Plain => {}
        Shape::Nested | Shape::NamesItsPath => {
            repo.write(&format!("{real}/scripts/run.sh"), format!("echo {word}\n"))
        }
        Shape::Linked => repo.link(path, &format!("../../{real}")),
        Shape::HasIgnoredFile => repo.write(
            &format!("{real}/state.cache"),
            format!("planted-{number}-word\n"),
        ),
    }
}

fn plant_server(repo: &Sandbox, file: &str, name: &str, limit: Option<ServerLimit>, word: &str) {
    let set = |file: &str, change: &dyn Fn(&mut Value)| {
        let mut config = if repo.has(file) {
            repo.read_json(file)
        } else {
            json!({})
        };
        change(&mut config);
        repo.write(file, format!("{config:#}\n"));
    };
    let add_setting = |pointer: &[&str], item: String| {
        set(".claude/settings.json", &|settings| {
            let list = pointer.iter().fold(settings, |table, key| &mut table[key]);
            *list = list
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([item.as_str().into()])
                .collect();
        });
    };
    match file {
        ".mcp.json" => {
            set(file, &|config| {
                config["mcpServers"][name] = json!({"command": word})
            });
            match limit {
                Some(ServerLimit::SwitchedOff) => {
                    add_setting(&["disabledMcpjsonServers"], name.to_owned())
                }
                Some(ServerLimit::SomeTools) => {
                    add_setting(&["permissions", "deny"], format!("mcp__{name}__drop"))
                }
                None => {}
            }
        }
        ".codex/config.toml" => {
            let limit = match limit {
                Some(ServerLimit::SwitchedOff) => "enabled = false\n",
                Some(ServerLimit::SomeTools) => "disabled_tools = [\"drop\"]\n",
                None => "",
            };
            let earlier = if repo.has(file) {
                repo.read(file)
            } else {
                String::new()
            };
            repo.write(
                file,
                format!("{earlier}[mcp_servers.{name}]\ncommand = \"{word}\"\n{limit}\n"),
            );
        }
        ".pi/mcp.json" => set(file, &|config| {
            config["mcpServers"][name] = json!({"command": word});
            match limit {
                Some(ServerLimit::SwitchedOff) => {
                    config["mcpServers"][name]["enabled"] = false.into()
                }
                Some(ServerLimit::SomeTools) => {
                    config["mcpServers"][name]["toolExposure"] = json!({"drop": "hidden"})
                }
                None => {}
            }
        }),
        _ => set(file, &|config| {
            config["mcp"][name] = json!({"type": "local", "command": [word]});
            match limit {
                Some(ServerLimit::SwitchedOff) => config["mcp"][name]["enabled"] = false.into(),
                Some(ServerLimit::SomeTools) => {
                    config["permission"][format!("{name}_drop")] = "deny".into()
                }
                None => {}
            }
        }),
    }
}

/// The harness's folder, and the frontmatter that withholds these tools there.
fn agent_limits(dialect: Dialect, withheld: &[(&str, &str)]) -> (&'static str, String) {
    let granted: Vec<(&str, &str)> = TOOLS
        .into_iter()
        .filter(|tool| !withheld.contains(tool))
        .collect();
    let list = |tools: &[(&str, &str)]| {
        tools
            .iter()
            .map(|(tool, _)| *tool)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let rules = |tools: &[(&str, &str)], action: &str| {
        tools
            .iter()
            .map(|(_, permission)| format!("  {permission}: {action}\n"))
            .collect::<String>()
    };
    let opencode = |limits: String| (".opencode/agents", format!("mode: subagent\n{limits}"));
    match dialect {
        Dialect::ClaudeAllowList => (".claude/agents", format!("tools: {}\n", list(&granted))),
        Dialect::ClaudeDenyList => (
            ".claude/agents",
            format!("disallowedTools: [{}]\n", list(withheld)),
        ),
        Dialect::OpencodeSwitches => opencode(format!("tools:\n{}", rules(withheld, "false"))),
        Dialect::OpencodeDenyThenAllow => opencode(format!(
            "permission:\n  \"*\": deny\n{}",
            rules(&granted, "allow")
        )),
        Dialect::OpencodeAllowThenDeny => opencode(format!(
            "permission:\n{}  \"*\": deny\n",
            rules(&granted, "allow")
        )),
    }
}
