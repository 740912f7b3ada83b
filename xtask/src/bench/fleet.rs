use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use flicker_adapters::{Environment, LibraryChoice};

use super::{peak_memory, percentile, sightings_of_group};
use crate::shell;

const PROJECTS: usize = 5_000;
const GROUPS: usize = 20;
const REMOTES: usize = 200;

/// A home with a library of its own, and a folder of the library as code.
struct Machine<'a> {
    flicker: &'a Path,
    folder: PathBuf,
    _scratch: tempfile::TempDir,
}

pub(super) async fn run(flicker: &Path) -> Result<()> {
    time_status(&Machine::new(flicker)?).await?;
    time_scan(&Machine::new(flicker)?)?;
    for entries in [1_000, 10_000] {
        let machine = Machine::new(flicker)?;
        let tables =
            (0..entries / 10).map(|n| format!("[projects.p{n}]\n{}", assign(n * 10..n * 10 + 10)));
        machine.write_folder(entries, &tables.collect::<String>())?;
        let started = Instant::now();
        let peak = peak_memory(&mut machine.command(".", "library apply config"))?;
        println!(
            "applying {entries} entries and as many assignments: {:.1?}, most resident {peak}",
            started.elapsed()
        );
    }
    Ok(())
}

fn assign(rules: std::ops::Range<usize>) -> String {
    format!(
        "assign = {:?}\n",
        Vec::from_iter(rules.map(|n| format!("rule/r{n}")))
    )
}

/// Each project has 20 org-wide rules, 20 of its group's, and one of its own. All are behind in
/// one.
async fn time_status(machine: &Machine<'_>) -> Result<()> {
    let own_rule = 20 + GROUPS * 20;
    let mut tables = format!("[org]\n{}", assign(0..20));
    for group in 0..GROUPS {
        tables += &format!(
            "[groups.g{group}]\n{}",
            assign(20 + group * 20..40 + group * 20)
        );
    }
    for project in 0..PROJECTS {
        let group = project % GROUPS;
        tables += &format!(
            "[projects.p{project}]\ngroups = [\"g{group}\"]\n{}",
            assign(own_rule + group..own_rule + group + 1)
        );
    }
    machine.write_folder(own_rule + GROUPS, &tables)?;
    machine.run(".", "library apply config")?;
    let mut sightings = Vec::new();
    for group in 0..GROUPS {
        let lock = fs::read_to_string(
            machine
                .synced_project(&format!("p{group}"))?
                .join("flicker.lock"),
        )?;
        sightings.extend(sightings_of_group(&lock, group, GROUPS, PROJECTS)?);
    }
    let home = ("HOME".to_owned(), machine.folder.display().to_string());
    let environment = Environment::new(machine.folder.clone(), [home]);
    let library = environment
        .connect(&flicker::harnesses(), &LibraryChoice::default())
        .await?;
    library.fleet().record_sightings(sightings).await?;
    library.close().await;
    fs::write(machine.folder.join("config/rules/r0.md"), "Changed.\n")?;
    machine.run(".", "library apply config")?;
    ensure!(
        machine
            .run(".", "fleet status")?
            .ends_with(&format!("{PROJECTS} behind"))
    );

    let lines = ["harness list", "harness list --library", "fleet status"];
    let mut times = lines.map(|_| Vec::new());
    for _ in 0..9 {
        for (line, times) in lines.iter().zip(&mut times) {
            let started = Instant::now();
            machine.run("p0", line)?;
            times.push(started.elapsed());
        }
    }
    for (line, times) in lines.iter().zip(&mut times) {
        println!(
            "{PROJECTS} projects, {line}: {:.1} ms",
            percentile(times, 50)
        );
    }
    Ok(())
}

/// Each remote has a synced project, and 200 small files beside it.
fn time_scan(machine: &Machine<'_>) -> Result<()> {
    let remote = |n| machine.folder.join(format!("p{n}"));
    let projects = (0..REMOTES).map(|n| {
        format!(
            "[projects.p{n}]\nremote = \"file://{}\"\n",
            remote(n).display()
        )
    });
    machine.write_folder(
        20,
        &format!("[org]\n{}{}", assign(0..20), projects.collect::<String>()),
    )?;
    machine.run(".", "library apply config")?;
    let git = |folder: &Path, line: &str| {
        let identity = [
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
        ];
        shell::read(
            Command::new("git")
                .current_dir(folder)
                .args(identity)
                .args(line.split(' ')),
        )
    };
    for n in 0..REMOTES {
        let folder = machine.synced_project(&format!("p{n}"))?;
        for file in 0..200 {
            fs::write(
                folder.join(format!("{file}.txt")),
                format!("File {file} of {n}.\n").repeat(50),
            )?;
        }
        for line in ["init -q", "add -A", "commit -q -m start", "repack -adq"] {
            git(&folder, line)?;
        }
    }
    let started = Instant::now();
    ensure!(
        machine
            .run(".", "fleet status --scan")?
            .ends_with(&format!("{REMOTES} up to date"))
    );
    println!("a scan of {REMOTES} remotes: {:.1?}", started.elapsed());
    let started = Instant::now();
    for n in 0..REMOTES {
        git(
            &machine.folder,
            &format!(
                "clone -q --depth=1 file://{} clones/{n}",
                remote(n).display()
            ),
        )?;
    }
    println!("a shallow clone of each in turn: {:.1?}", started.elapsed());
    Ok(())
}

impl<'a> Machine<'a> {
    fn new(flicker: &'a Path) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        Ok(Self {
            flicker,
            folder: scratch.path().to_owned(),
            _scratch: scratch,
        })
    }

    fn command(&self, folder: &str, line: &str) -> Command {
        let mut command = Command::new(self.flicker);
        command
            .args(line.split(' '))
            .current_dir(self.folder.join(folder));
        command
            .env_clear()
            .env("HOME", &self.folder)
            .env("PATH", "/usr/bin:/bin");
        command
    }

    fn run(&self, folder: &str, line: &str) -> Result<String> {
        shell::read(&mut self.command(folder, line))
    }

    fn write_folder(&self, rules: usize, tables: &str) -> Result<()> {
        let folder = self.folder.join("config");
        fs::create_dir_all(folder.join("rules"))?;
        for n in 0..rules {
            let text =
                format!("Build service {n}, run its tests and review the schema.\n").repeat(10);
            fs::write(
                folder.join(format!("rules/r{n}.md")),
                format!("## Rule {n}\n\n{text}"),
            )?;
        }
        Ok(fs::write(
            folder.join("library.toml"),
            format!("id = \"bench\"\n{tables}"),
        )?)
    }

    fn synced_project(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        fs::create_dir(&folder)?;
        fs::write(
            folder.join("flicker.toml"),
            format!("project = \"{name}\"\nfollow = \"lock\"\n"),
        )?;
        self.run(name, "harness sync")?;
        Ok(folder)
    }
}
