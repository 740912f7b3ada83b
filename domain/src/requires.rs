//! Parsing an entry's requirements, which say what it needs from the machine and the project. An
//! unmet requirement is reported, but never stops a projection.

use strum::{Display, EnumString, VariantNames};

/// One item of an entry's `requires` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Requirement<'a> {
    /// `bin:NAME` or `cli:NAME`: a program that must be installed.
    Program(&'a str),
    /// `env:NAME`: an environment variable that must be set.
    Variable(&'a str),
    /// `file:PATH`: a file that must exist.
    File(&'a str),
    /// `dep:NAME`: a dependency of the project.
    Dependency(&'a str),
    /// `plug:TEXT`: text that must occur in the project's code.
    Mention(&'a str),
    /// `mcp:NAME`: an MCP server, or a pack with one, that must apply in the project.
    Server(&'a str),
    Cluster,
    GitHub,
    Web,
    /// An item in no known form, which cannot be checked.
    Unknown,
}

/// How much of a team's infrastructure a machine can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Profile {
    /// The machine has no cluster and no shared MCP servers.
    Portable,
    /// The machine can reach all of it.
    Platform,
}

impl<'a> Requirement<'a> {
    pub(crate) fn parse(part: &'a str) -> Self {
        match part
            .split_once(':')
            .map(|(kind, value)| (kind.trim(), value.trim()))
        {
            None if part == "cluster" => Self::Cluster,
            None | Some((_, "")) => Self::Unknown,
            Some(("bin" | "cli", name)) => Self::Program(name),
            Some(("env", name)) => Self::Variable(name),
            Some(("file", path)) => Self::File(path),
            Some(("dep", name)) => Self::Dependency(name),
            Some(("plug", text)) => Self::Mention(text),
            Some(("mcp", name)) => Self::Server(name),
            Some(("external", "github")) => Self::GitHub,
            Some(("external", "web")) => Self::Web,
            Some(_) => Self::Unknown,
        }
    }

    /// Whether the answer can differ from one machine to the next.
    pub(crate) fn is_machine_local(self) -> bool {
        !matches!(
            self,
            Self::Dependency(_) | Self::Mention(_) | Self::Server(_) | Self::Unknown
        )
    }
}

impl Profile {
    /// Whether a machine with this profile can use an entry with these requirements.
    pub fn meets(self, requires: &[String]) -> bool {
        let needs_platform = |part: &String| {
            matches!(
                Requirement::parse(part),
                Requirement::Cluster | Requirement::Server(_)
            )
        };
        self == Self::Platform || !requires.iter().any(needs_platform)
    }
}
