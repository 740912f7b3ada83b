//! What an entry needs from the machine and the project. It is checked, and never stops a
//! projection.

use strum::{Display, EnumString, VariantNames};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Requirement<'a> {
    Program(&'a str),
    Variable(&'a str),
    File(&'a str),
    Dependency(&'a str),
    Mention(&'a str),
    Server(&'a str),
    Cluster,
    GitHub,
    Web,
    Unknown,
}

/// How much of a team's infrastructure a machine can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Profile {
    /// No cluster, and no shared MCP servers.
    Portable,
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
