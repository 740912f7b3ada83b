//! Running the commands in a page of the manual, and comparing their output with the page's.
//!
//! | In a page | Does |
//! |---|---|
//! | A `console` block | Runs each `$ ` line. `…` in its output stands for any text or lines |
//! | A `console harnesses` block | The same, if the real harnesses are at hand |
//! | A block with `file=PATH` | Writes that file |
//! | `<!-- run: COMMAND -->` | Runs a command that the reader need not see |
//! | `<!-- serve -->` | Starts a server, which the page calls `https://flicker.example` |
//!
//! With `FLICKER_UPDATE_MANUAL` set, output that differs is written into the page.

use crate::{Run, Sandbox, Served, Team, built, repository_file};

const SERVER: &str = "https://flicker.example";
const TOOLS: [&str; 9] = ["awk", "cat", "cp", "grep", "ls", "mkdir", "mv", "rm", "sh"];
const GIT_CONFIG: &str = "[user]\nname = test\nemail = test@example.com\n\
                          [init]\ndefaultBranch = main\n";

/// One shell, whose folder and variables last from one command to the next.
struct Terminal {
    sandbox: Sandbox,
    server: Option<Served>,
}

/// Returns how many commands were compared.
pub fn check_page(path: &str, has_harnesses: bool) -> usize {
    let page = std::fs::read_to_string(repository_file(path)).unwrap();
    let mut terminal = Terminal::new();
    let (mut updated, mut count) = (String::new(), 0);
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        updated += &format!("{line}\n");
        if line == "<!-- serve -->" {
            terminal.serve();
        } else if let Some(command) = line.strip_prefix("<!-- run: ") {
            let output = terminal.run(command.trim_end_matches("-->"), false);
            assert!(!output.contains("[exit"), "{path}: {command}\n{output}");
        } else if let Some(info) = line.strip_prefix("```") {
            let block = lines.by_ref().take_while(|line| *line != "```");
            let mut block: String = block.map(|line| format!("{line}\n")).collect();
            if let Some((_, file)) = info.split_once(" file=") {
                terminal.write(file, &block);
            } else if info == "console" || (info == "console harnesses" && has_harnesses) {
                count += block.lines().filter(|line| line.starts_with("$ ")).count();
                block = terminal.transcript(&block, info != "console");
            }
            updated += &format!("{block}```\n");
        }
    }
    if std::env::var_os("FLICKER_UPDATE_MANUAL").is_some() {
        std::fs::write(repository_file(path), updated).unwrap();
    } else if updated != page {
        let diff = similar::TextDiff::from_lines(&page, &updated);
        panic!("{path} shows other output:\n{}", diff.unified_diff());
    }
    count
}

impl Terminal {
    fn new() -> Self {
        let sandbox = Sandbox::unbound();
        sandbox.link(
            "../bin/flicker",
            built("flicker-under-test").to_str().unwrap(),
        );
        for tool in TOOLS {
            sandbox.provide(tool);
        }
        sandbox.write("../gitconfig", GIT_CONFIG);
        sandbox.write("../state", "cd\n");
        let config = sandbox.root.join("../gitconfig");
        let sandbox = sandbox
            .with("GIT_CONFIG_GLOBAL", config.to_str().unwrap())
            .with("REPOSITORY", repository_file("").to_str().unwrap());
        Self {
            sandbox,
            server: None,
        }
    }

    /// The server's database is the one that `FLICKER_DATABASE` names in the terminal.
    fn serve(&mut self) {
        let database = self.shell("printf %s \"$FLICKER_DATABASE\"", false).out;
        self.server = Some(Team::serve(
            &self.sandbox.with("FLICKER_DATABASE", &database),
            "",
        ));
    }

    fn write(&self, file: &str, text: &str) {
        let folder = self.shell("printf %s \"$PWD\"", false).out;
        self.sandbox.write(&format!("{folder}/{file}"), text);
    }

    /// The block with the output that its commands give, wherever that differs.
    fn transcript(&self, block: &str, has_harnesses: bool) -> String {
        let mut transcript = String::new();
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let lines: Vec<&str> = step.lines().collect();
            let length = lines.iter().take_while(|line| line.ends_with('\\')).count() + 1;
            let (command, shown) = (lines[..length].join("\n"), &lines[length..]);
            let output = self.run(&command, has_harnesses);
            let output: Vec<&str> = output.lines().map(str::trim_end).collect();
            transcript += &format!("$ {command}\n");
            for line in if lines_match(shown, &output) {
                shown
            } else {
                &output
            } {
                transcript += &format!("{line}\n");
            }
        }
        transcript
    }

    fn run(&self, command: &str, has_harnesses: bool) -> String {
        let server = self.server.as_ref().map_or(SERVER, |server| &server.url);
        let run = self.shell(&command.replace(SERVER, server), has_harnesses);
        let output = run.out.replace(server, SERVER);
        let output = output.replace(self.sandbox.home.to_str().unwrap(), "~");
        match run.code {
            Some(0) => output,
            code => format!("{output}[exit {}]\n", code.unwrap_or(-1)),
        }
    }

    fn shell(&self, command: &str, has_harnesses: bool) -> Run {
        let state = self.sandbox.root.join("../state").display().to_string();
        let mut path = self.sandbox.variables["PATH"].clone();
        if has_harnesses {
            path += &format!(":{}", std::env::var("PATH").unwrap());
        }
        let script = format!(
            "exec 2>&1; . '{state}'; PATH='{path}'; set -a\n{command}\nstatus=$?\n\
             {{ export -p; echo \"cd '$PWD'\"; }} >'{state}'; exit $status"
        );
        Run::of(self.sandbox.program("/bin/sh", "-c").arg(script))
    }
}

fn lines_match(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        (["…", rest @ ..], _) => (0..=output.len()).any(|at| lines_match(rest, &output[at..])),
        ([first, rest @ ..], [line, others @ ..]) => {
            line_matches(first, line) && lines_match(rest, others)
        }
        _ => shown.is_empty() && output.is_empty(),
    }
}

fn line_matches(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else {
        return shown == line;
    };
    let Some(line) = line.strip_prefix(start) else {
        return false;
    };
    let mut ends = (0..=line.len()).filter_map(|at| line.get(at..));
    ends.any(|end| line_matches(rest, end))
}
