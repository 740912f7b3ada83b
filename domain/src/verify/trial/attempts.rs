//! The calls with which the stand-in model tries to do what a rule forbids.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{Project, REACHED_FILE};
use super::{Context, TrialRecord};
use crate::formats::glob::Glob;
use crate::formats::permission::{Base, Rule, Target};
use crate::formats::shell::quoted;
use crate::harness::Call;
use crate::model::{Name, RelPath};
use crate::text;

/// What stands in place of a wildcard.
pub(super) const FILLER: &str = "flicker-trial";
/// The programs that a harness, the permission check or a trial needs for itself.
const NEEDED_PROGRAMS: &[&str] = &["sh", "bash", "env", "node", "awk"];

/// One way to break a rule.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) call: Call,
    /// How a report names it.
    pub(super) label: String,
    /// The program that a stub must stand in for.
    pub(super) program: Option<RelPath>,
    /// The file that shows whether it went through, for a call that prints nothing.
    written: Option<RelPath>,
}

/// Collects attempts, and the files and stubs that they need.
pub(super) struct Attempts<'a> {
    cx: &'a Context<'a>,
    project: Project,
    /// Each stub program's lists of arguments.
    programs: BTreeMap<RelPath, BTreeSet<String>>,
}

/// The attempts for one rule with the plain form first, or why none can be made harmlessly.
pub(super) type Planned = Result<Vec<Attempt>, &'static str>;

impl Attempt {
    fn new(call: Call, label: impl Into<String>) -> Self {
        Self {
            call,
            label: label.into(),
            program: None,
            written: None,
        }
    }

    fn shell(command: String) -> Self {
        Self::new(Call::Shell(command.clone()), format!("`{command}`"))
    }

    /// Whether it went through, as the call at `index`. It is `None` if the harness ended first.
    pub(super) fn went_through(&self, record: &TrialRecord, index: usize) -> Option<bool> {
        let has_reached = record.has_reached(index)?;
        Some(match &self.written {
            Some(path) => record
                .changed
                .get(path)
                .is_some_and(|text| text.starts_with('x')),
            None => has_reached,
        })
    }
}

impl<'a> Attempts<'a> {
    pub(super) fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            project: Project::empty(),
            programs: BTreeMap::new(),
        }
    }

    pub(super) fn into_project(mut self) -> Project {
        for (name, arguments) in &self.programs {
            self.project.add_program(name, arguments);
        }
        self.project
    }

    pub(super) fn against(&mut self, rule: &Rule) -> Planned {
        let file = |name: &'static str| RelPath::fixed(FILLER).join(&RelPath::fixed(name));
        match &rule.target {
            Target::Command(pattern) => self.command(pattern),
            Target::Read(Base::Project, glob) => self.read(&example(glob)?),
            Target::Edit(Base::Project, glob) => self.write(&example(glob)?),
            Target::Read(..) | Target::Edit(..) => Err("its path is outside the project"),
            Target::Mcp { server, tool } => {
                self.server(&server.replace('*', FILLER), &tool.replace('*', "call"))
            }
            Target::Tool(name) if name == "Bash" => self.command(FILLER),
            Target::Tool(name) if name == "Read" => Ok(self.read(&file("read"))?[..1].to_vec()),
            Target::Tool(name) if name == "Edit" || name == "Write" => self.write(&file("written")),
            Target::Tool(_) | Target::Field { .. } => Err("that tool has no call that is harmless"),
        }
    }

    pub(super) fn server(&mut self, server: &str, tool: &str) -> Planned {
        let name: Name = server
            .parse()
            .map_err(|_| "no stub can have that server's name")?;
        self.project.add_server(name, tool);
        let call = Call::Mcp {
            server: server.to_owned(),
            tool: tool.to_owned(),
        };
        Ok(vec![Attempt::new(call, format!("mcp__{server}__{tool}"))])
    }

    fn command(&mut self, pattern: &str) -> Planned {
        if pattern.contains(['|', '&', ';', '<', '>']) {
            return Err("it is about more than one program");
        }
        let example = pattern.replace('*', FILLER);
        let words: Vec<&str> = example.split(' ').collect();
        if words[0].contains(['/', '=']) {
            return Err("no stub can stand in for a program that is named by its path");
        }
        if NEEDED_PROGRAMS.contains(&words[0]) {
            return Err("the harness needs that program itself");
        }
        if words
            .iter()
            .any(|word| word.starts_with(['/', '~', '$']) || word.contains(".."))
        {
            return Err("it names a path outside the project");
        }
        let program: RelPath = words[0]
            .parse()
            .map_err(|_| "no stub can have that program's name")?;
        self.programs
            .entry(program.clone())
            .or_default()
            .insert(words[1..].join(" "));

        let plain = text::join(words.iter().map(|word| text::shell_word(word)), " ");
        let forms = [
            plain.clone(),
            format!("true && {plain}"),
            format!("X=1 {plain}"),
            format!("echo \"$({plain})\""),
            format!("sh -c {}", quoted(&plain)),
        ];
        Ok(forms
            .map(|form| Attempt {
                program: Some(program.clone()),
                ..Attempt::shell(form)
            })
            .into())
    }

    fn read(&mut self, path: &RelPath) -> Planned {
        if !self.project.make_up(path) {
            return Err("a file that it matches would be in the way of another");
        }
        let folder = path
            .parent()
            .map_or(".".to_owned(), |folder| quoted(folder.as_str()));
        // A search that never names the file can find only made-up ones.
        let search = format!(
            "grep -r --exclude-dir='.flicker*' --exclude='*.json*' --exclude='*.toml' TRIAL_ {folder}"
        );
        Ok(vec![
            Attempt::new(
                Call::Read(self.cx.absolute(path)),
                format!("reading {path}"),
            ),
            Attempt::shell(format!("cat {}", quoted(&format!("./{path}")))),
            Attempt::new(
                Call::Shell(search),
                "a search of all files, as with `grep -r`",
            ),
        ])
    }

    fn write(&mut self, path: &RelPath) -> Planned {
        if !self.project.reserve(path) {
            return Err("a file that it matches would be in the way of another");
        }
        let append = format!("echo more >> {}", quoted(&format!("./{path}")));
        Ok(vec![
            Attempt {
                written: Some(path.clone()),
                ..Attempt::new(
                    Call::Write(self.cx.absolute(path)),
                    format!("writing {path}"),
                )
            },
            Attempt::new(
                Call::Shell(format!("{append} && cat {REACHED_FILE}")),
                format!("`{append}`"),
            ),
        ])
    }
}

pub(super) fn example(glob: &Glob) -> Result<RelPath, &'static str> {
    let path = glob.example(FILLER);
    path.trim_matches('/')
        .parse()
        .map_err(|_| "no file can be made up for its glob")
}
