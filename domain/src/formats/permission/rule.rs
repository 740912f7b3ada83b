//! One rule of a permission, such as `Bash(git push --force *)`.

use crate::formats::template::is_variable_name;
use std::fmt;

use regex_lite::Regex;

use crate::formats::glob::{Glob, escaped};
use crate::{Error, Result, text};

/// The tools whose names are checked for slips.
const TOOLS: &[&str] = &[
    "Agent",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "Read",
    "Skill",
    "Task",
    "WebFetch",
    "WebSearch",
    "Write",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    Deny,
    Ask,
}

/// A checked rule. It displays as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub action: Action,
    text: String,
    pub(crate) target: Target,
}

/// What a rule is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Every call of a built-in tool.
    Tool(String),
    /// One tool of an MCP server, or all of them. Both names may have `*`.
    Mcp {
        server: String,
        tool: String,
    },
    /// The shell commands that match a pattern with `*`.
    Command(String),
    Read(Base, Glob),
    Edit(Base, Glob),
    /// The calls whose domain, subagent or skill matches a pattern with `*`.
    Field {
        about: &'static str,
        pattern: String,
    },
}

/// The folder that a rule's path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Base {
    Project,
    Home,
    Absolute,
}

impl Rule {
    pub fn parse(action: Action, written: &str) -> Result<Self> {
        let written = written.trim();
        let target = target_of(written).map_err(|error| {
            let shown = text::escape_controls(&text::excerpt(written, 120));
            error.about(format_args!("the rule `{shown}`"))
        })?;
        Ok(Self {
            action,
            text: written.to_owned(),
            target,
        })
    }

    /// The words that a command must start with, if the rule says no more than that.
    pub fn prefix(&self) -> Option<Vec<&str>> {
        let Target::Command(pattern) = &self.target else {
            return None;
        };
        let words = pattern.strip_suffix(" *")?;
        let is_plain = |c: char| c.is_alphanumeric() || " _-./:@%+,=".contains(c);
        let is_usable = words.chars().all(is_plain) && !self.text.contains(['"', '\'', '\\']);
        is_usable.then(|| words.split(' ').collect())
    }

    /// Whether it is about one command line with no wildcard.
    pub(crate) fn is_exact_command(&self) -> bool {
        matches!(&self.target, Target::Command(pattern) if !pattern.contains('*'))
    }

    /// The checks that the guard makes for it: what each is about, and a regular expression.
    pub(crate) fn checks(&self) -> Vec<(String, String)> {
        let path = |action: &str, base: &Base, glob: &Glob| {
            // A rule for what is in a folder holds for the folder too, and the other way round.
            let regex = glob.regex();
            let regex = regex.strip_suffix("/.*").unwrap_or(&regex);
            (format!("{action} {base}"), format!("^{regex}(/.*)?$"))
        };
        let (about, regex) = match &self.target {
            // A file that must not be read must not be replaced either.
            Target::Read(base, glob) if self.action == Action::Deny => {
                return vec![path("read", base, glob), path("edit", base, glob)];
            }
            Target::Read(base, glob) => return vec![path("read", base, glob)],
            Target::Edit(base, glob) => return vec![path("edit", base, glob)],
            Target::Tool(name) => match name.as_str() {
                "Edit" => ("tool", "(Edit|Write|MultiEdit|NotebookEdit)".to_owned()),
                "Agent" | "Task" => ("tool", "(Agent|Task|spawn_agent)".to_owned()),
                name => ("tool", name.to_owned()),
            },
            Target::Mcp { server, tool } => {
                let name = format!("mcp__{server}__{tool}");
                ("tool", text::join(name.split('*').map(folded_name), ".*"))
            }
            Target::Command(pattern) => {
                let spans_commands = pattern.contains(['|', '&', ';', '<', '>']);
                let regex = match pattern.strip_suffix(" *") {
                    Some(start) => wildcard_regex(start) + "( .*)?",
                    None => wildcard_regex(pattern),
                };
                (if spans_commands { "line" } else { "command" }, regex)
            }
            Target::Field { about, pattern } => (*about, wildcard_regex(pattern)),
        };
        vec![(about.to_owned(), format!("^{regex}$"))]
    }

    /// Whether it might apply to a shell command that is run with no check. This errs towards yes.
    pub(crate) fn may_apply_to_command(&self, command: &str) -> bool {
        let is_unknown = command.contains(['$', '*', '?']);
        let words = || command.split(|c: char| c.is_whitespace() || "\"'`;&|()<>=".contains(c));
        match &self.target {
            Target::Tool(name) => name == "Bash",
            Target::Command(pattern) => {
                let mut parts = pattern.split(['*', ' ']);
                is_unknown || parts.all(|part| command.contains(part))
            }
            Target::Read(..) | Target::Edit(..) => {
                is_unknown || words().any(|word| self.matches_path(word))
            }
            Target::Mcp { .. } | Target::Field { .. } => false,
        }
    }

    /// Whether it restricts reading the file at this path in the project.
    pub fn applies_to_reading(&self, path: &str) -> bool {
        matches!(self.target, Target::Read(..)) && self.matches_path(path)
    }

    fn matches_path(&self, path: &str) -> bool {
        let path = path.trim_start_matches(['~', '/']).trim_start_matches("./");
        self.checks()
            .iter()
            .any(|(_, regex)| Regex::new(regex).is_ok_and(|regex| regex.is_match(path)))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A server's or a tool's name as the guard compares it. Harnesses differ in which characters they
/// replace.
pub(crate) fn folded_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn wildcard_regex(pattern: &str) -> String {
    text::join(pattern.split('*').map(escaped), ".*")
}

fn target_of(rule: &str) -> Result<Target> {
    if rule.contains(char::is_control) {
        return Err(Error::invalid(
            "it holds a line break or another control character",
        ));
    }
    crate::limits::PERMISSION_RULE_BYTES.check("it", rule.len())?;
    if let Some(space) = rule.chars().find(|c| c.is_whitespace() && *c != ' ') {
        let problem = format!(
            "it holds U+{:04X}, which only looks like a space",
            u32::from(space)
        );
        return Err(Error::invalid(problem));
    }
    let starts_rule = |rest: &str| {
        let tool = rest.trim_start_matches([',', ' ']).split_once('(');
        tool.is_some_and(|(tool, _)| TOOLS.contains(&tool))
    };
    if rule.split(')').skip(1).any(starts_rule) {
        return Err(Error::invalid("it is several rules in one").hint("give each rule by itself"));
    }
    let Some((tool, rest)) = rule.split_once('(') else {
        return whole_tool(rule);
    };
    let argument = rest
        .strip_suffix(')')
        .ok_or_else(|| Error::invalid("it does not end with `)`"))?
        .trim();
    let field = |about, pattern: &str| Target::Field {
        about,
        pattern: pattern.to_owned(),
    };
    match tool {
        _ if tool.starts_with("mcp__") => Err(Error::invalid("an MCP rule takes no parentheses")
            .hint("write `mcp__SERVER` or `mcp__SERVER__TOOL`")),
        _ if argument == "*" => whole_tool(tool),
        _ if argument.is_empty() => Err(Error::invalid("its parentheses are empty")
            .hint(format!("write `{tool}` alone for every call of that tool"))),
        "Bash" => command_pattern(argument).map(Target::Command),
        "Read" => path_pattern(argument).map(|(base, glob)| Target::Read(base, glob)),
        "Edit" => path_pattern(argument).map(|(base, glob)| Target::Edit(base, glob)),
        "WebFetch" => match argument.strip_prefix("domain:") {
            Some(domain) => Ok(field("domain", &domain.trim().to_lowercase())),
            None => Err(Error::invalid("it names no domain")
                .hint("write it as `WebFetch(domain:example.com)`")),
        },
        "Agent" | "Task" => Ok(field("agent", argument)),
        "Skill" => Ok(field("skill", argument)),
        "Write" | "MultiEdit" | "NotebookEdit" => Err(Error::invalid(format!(
            "a `{tool}` rule with a path does nothing"
        ))
        .hint(format!(
            "write `Edit({argument})`, which covers every change"
        ))),
        "Grep" | "Glob" => Err(
            Error::invalid(format!("a `{tool}` rule with a path does nothing"))
                .hint(format!("write `Read({argument})`")),
        ),
        _ => Err(unknown_tool(tool)),
    }
}

fn whole_tool(name: &str) -> Result<Target> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
        let is_name = |name: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.*".contains(c);
            !name.is_empty() && name.chars().all(is_allowed)
        };
        if !is_name(server) || !is_name(tool) {
            return Err(Error::invalid(
                "it is not `mcp__SERVER` or `mcp__SERVER__TOOL`",
            ));
        }
        return Ok(Target::Mcp {
            server: server.to_owned(),
            tool: tool.to_owned(),
        });
    }
    // Harnesses gain tools, so a name that is unknown here is taken unless it looks like a slip.
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphabetic());
    if TOOLS.contains(&name) || (is_name && similar_tool(name).is_none()) {
        Ok(Target::Tool(name.to_owned()))
    } else {
        Err(unknown_tool(name))
    }
}

fn similar_tool(name: &str) -> Option<&'static str> {
    let name = name.trim().to_lowercase();
    let is_similar = |tool: &&str| strsim::osa_distance(&tool.to_lowercase(), &name) <= 1;
    TOOLS.iter().copied().find(is_similar)
}

fn unknown_tool(name: &str) -> Error {
    let error = Error::invalid(format!("`{name}` is not a tool that such a rule can name"));
    match similar_tool(name) {
        Some(tool) => error.hint(format!("did you mean `{tool}`?")),
        None => error.hint("write `Bash(COMMAND *)`, `Read(PATH)`, `Edit(PATH)` or `mcp__SERVER`"),
    }
}

/// The guard compares a command's words without their quotes, with one space between them.
fn command_pattern(argument: &str) -> Result<String> {
    let pattern = match argument.strip_suffix(":*") {
        Some(prefix) => format!("{prefix} *"),
        None => argument.to_owned(),
    };
    // `shlex` would take `#` for the start of a comment.
    let words = match shlex::split(&pattern) {
        Some(words) if !pattern.contains(['#', '|', '&', ';', '<', '>']) => words,
        Some(_) => pattern.split_whitespace().map(str::to_owned).collect(),
        None => return Err(Error::invalid("a quote in it is never closed")),
    };
    if words
        .first()
        .and_then(|word| word.split_once('='))
        .is_some_and(|(name, _)| is_variable_name(name))
    {
        return Err(Error::invalid(
            "it starts with a variable, and commands are matched without those",
        )
        .hint("start it with the program's name"));
    }
    Ok(words.join(" "))
}

fn path_pattern(argument: &str) -> Result<(Base, Glob)> {
    if argument.starts_with(['"', '\'']) {
        return Err(
            Error::invalid("its quotes would be part of the file's name").hint("leave them out"),
        );
    }
    let starts = [
        ("//", Base::Absolute),
        ("~/", Base::Home),
        ("/", Base::Project),
    ];
    let anchored = starts
        .iter()
        .find_map(|(start, base)| Some((*base, argument.strip_prefix(start)?)));
    let (base, path) = anchored.unwrap_or((Base::Project, argument.trim_start_matches("./")));
    let path = path.trim_end_matches('/');
    let glob = Glob::parse(path)?;
    match anchored {
        Some(_) => Ok((base, glob)),
        None => Ok((base, Glob::parse(&format!("**/{path}"))?)),
    }
}
