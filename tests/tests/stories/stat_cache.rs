//! The stat cache answers where it can, and never differs from reading everything.

use std::fs::File;
use std::time::Duration;

use flicker_tests::{Run, Sandbox, Team};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::locked::locked;
use crate::{SERVER, seeded};

const STAGED: &str = "sync --check --offline --staged";
const SKILL: &str = ".agents/skills/review/SKILL.md";

/// Whether the command gave its result without reading the project's files for a plan.
#[track_caller]
fn is_cached(repo: &Sandbox, line: &str) -> bool {
    let log = repo.with("FLICKER_LOG", "flicker_domain=debug,flicker_adapters=debug");
    let run = log.run(line);
    run.err.contains("compare_tree")
        && !run.err.contains("flicker_domain")
        && !run.err.contains("copy")
}

/// Lets the clock move on, so that the next sync trusts the files' times.
fn settle() {
    std::thread::sleep(Duration::from_millis(30));
}

fn fill(repo: &Sandbox) {
    repo.skill("review", "asked", "");
    repo.add(
        "rule",
        "style",
        "## Style\n\nBe brief. See @docs/more.md\n",
        "",
    );
    repo.add("mcp", "tracker", SERVER, "");
    repo.add("rule", "api", "---\nfolder: api\n---\nVersion it.\n", "");
    repo.ok("harness permission add no-env --deny 'Read(.env)'");
    repo.ok("sync");
    repo.commit();
    forget(repo);
    settle();
    repo.ok("sync");
}

fn caches(repo: &Sandbox) -> Vec<std::path::PathBuf> {
    let all = walkdir::WalkDir::new(repo.root.join(".git/flicker"))
        .into_iter()
        .flatten();
    let own = all.filter(|file| file.file_name().to_string_lossy().starts_with("stat-cache"));
    own.map(walkdir::DirEntry::into_path).collect()
}

fn forget(repo: &Sandbox) {
    caches(repo)
        .iter()
        .for_each(|path| std::fs::remove_file(path).unwrap());
}

/// Changes one byte, and keeps the size, the inode and the modification time.
fn edit_quietly(repo: &Sandbox, path: &str) {
    let path = repo.root.join(path);
    let (Ok(mut bytes), Ok(before)) = (std::fs::read(&path), path.metadata()) else {
        return;
    };
    if let Some(last) = bytes.iter_mut().rfind(|byte| byte.is_ascii_lowercase()) {
        *last = last.to_ascii_uppercase();
    }
    std::fs::write(&path, bytes).unwrap();
    File::open(&path)
        .unwrap()
        .set_modified(before.modified().unwrap())
        .unwrap();
}

#[test]
fn a_sync_that_wrote_leaves_a_cache_that_outlasts_other_commits() {
    let repo = Sandbox::project();
    fill(&repo);
    repo.add("rule", "tests", "## Tests\n\nRun them.\n", "");
    assert!(!is_cached(&repo, "sync"));
    assert!(!is_cached(&repo, STAGED), "what it wrote is not staged yet");
    repo.write("src/main.rs", "fn main() {}\n");
    repo.commit();
    for line in [
        "sync --check",
        "harness sync",
        STAGED,
        "hook",
        "sync --check --recursive",
    ] {
        assert!(is_cached(&repo, line), "{line}");
    }
    assert!(is_cached(&repo.at("src"), "sync --check"));
    for line in ["doctor", "sync --check --personal", "sync --dry-run"] {
        assert!(!is_cached(&repo, line), "{line}");
    }
    repo.ok("harness eject");
    assert!(!repo.has(".git/flicker"));
}

#[test]
fn init_and_upgrade_leave_a_cache_and_a_personal_sync_serves_the_staged_check() {
    let repo = Sandbox::unbound();
    repo.ok("init --org local");
    assert!(is_cached(&repo, "sync --check"));
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("upgrade");
    repo.commit();
    assert!(is_cached(&repo, "sync --check") && is_cached(&repo, STAGED));
    repo.add("rule", "mine", "My habit.\n", "--personal");
    repo.ok("sync --personal");
    assert!(is_cached(&repo, STAGED));
}

#[test]
fn the_staged_check_reads_every_locked_file_and_what_git_converts() {
    let repo = Sandbox::project();
    fill(&repo);
    repo.with("FLICKER_NO_STAT_CACHE", "1").ok(STAGED);
    repo.write(".gitattributes", "*.md filter=upper\n");
    repo.git("config filter.upper.clean '/usr/bin/env -i PATH=/usr/bin:/bin tr a-z A-Z'");
    repo.git("add --renormalize .");
    repo.fails(STAGED);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_found() {
    let repo = Sandbox::project();
    fill(&repo);
    edit_quietly(&repo, SKILL);
    repo.fails("sync --check").says(SKILL);
}

#[test]
fn a_check_writes_no_cache_and_one_that_is_copied_or_damaged_is_ignored() {
    let repo = Sandbox::project();
    fill(&repo);
    let [cache] = &caches(&repo)[..] else {
        panic!("there is one cache");
    };
    let bytes = std::fs::read(cache).unwrap();
    std::fs::write(cache, &bytes[..bytes.len() / 2]).unwrap();
    assert!(!is_cached(&repo, "sync --check"));
    std::fs::write(cache, &bytes).unwrap();
    assert!(is_cached(&repo, "sync --check"));

    std::fs::rename(cache, repo.home.join("moved")).unwrap();
    repo.ok("sync --check");
    assert_eq!(caches(&repo).len(), 0);
    std::fs::write(cache, &bytes).unwrap();
    assert!(!is_cached(&repo, "sync --check"));
}

#[test]
fn a_server_is_still_asked_for_its_revision_and_about_the_credential() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    fill(&repo);
    assert!(is_cached(&repo, "sync --check"));
    team.checkout()
        .add("rule", "tests", "## Tests\n\nRun them.\n", "");
    repo.fails("sync --check").says("AGENTS.md");
    repo.ok("sync");
    assert!(is_cached(&repo, "sync --check"));
    team.admin.ok(&format!("admin revoke {}", &team.key[..17]));
    repo.fails("sync --check").omits("Fresh");
}

#[tokio::test]
async fn the_embedded_library_is_asked_for_its_revision_while_its_log_holds_writes() {
    let repo = Sandbox::project();
    let opens_library = || {
        let log = repo.with("FLICKER_LOG", "sea_orm=trace");
        log.run("sync --check").err.contains("sqlite:library")
    };
    fill(&repo);
    assert!(is_cached(&repo, "sync --check") && !opens_library());

    // While one connection is open, SQLite keeps the others' writes in the log.
    let (harnesses, environment) = (flicker::harnesses(), repo.environment());
    let _open = environment
        .connect(&harnesses, &Default::default())
        .await
        .unwrap();
    repo.add("rule", "tests", "## Tests\n\nRun them.\n", "");
    settle();
    repo.ok("sync");
    assert!(is_cached(&repo, "sync --check") && opens_library());
}

#[test]
fn a_cache_is_not_used_once_a_due_date_is_near() {
    let repo = locked();
    fill(&repo);
    repo.add("rule", "tests", "## Tests\n\nRun them.\n", "");
    for (days, is_far) in [(30, true), (1, false)] {
        let day = flicker_domain::model::Date::at(flicker_adapters::now() + days * 24 * 60 * 60);
        repo.ok(&format!("harness require tests --by {day}"));
        repo.ok("sync");
        repo.ok("sync --check")
            .says(&format!("checks will fail from {day}"));
        assert_eq!(is_cached(&repo, "sync --check"), is_far);
    }
}

/// Files that a sync reads, or would read if they were there.
const OTHER_FILES: [&str; 12] = [
    "CLAUDE.md",
    "CLAUDE.local.md",
    "docs/more.md",
    "src/main.rs",
    ".claude/settings.json",
    ".claude/skills/mine/SKILL.md",
    ".agents/skills/review/extra.md",
    ".flicker-agent/source/rules/own.md",
    ".flicker-agent/local/tmp/left",
    ".flicker-agent/local/.gitignore",
    "../home/.claude/skills/big/SKILL.md",
    "../home/.gemini/settings.json",
];
const FOLDERS: [&str; 3] = [".agents", ".claude/skills", ".agents/skills/review/scripts"];
const IGNORE_FILES: [&str; 4] = [
    ".gitignore",
    ".claude/.gitignore",
    ".git/info/exclude",
    "../home/.config/git/ignore",
];
const COMMANDS: [&str; 6] = [
    "harness assign style --off",
    "harness assign style",
    "harness assign tracker --off --personal",
    "harness revoke review --reason harmful",
    "sync --personal",
    "sync --force",
];
const GIT: [&str; 5] = [
    "add -A",
    "commit -q -m change",
    "rm -rq --cached .agents",
    "checkout -q -- .",
    "update-index --chmod=-x .agents/skills/review/scripts/run.sh",
];

#[derive(Clone, Debug)]
enum Event {
    EditQuietly(Index),
    Touch(Index),
    Delete(Index),
    ChangeMode(Index),
    Create(&'static str),
    MoveAndLink(&'static str),
    Ignore(&'static str, &'static str),
    Run(&'static str),
    Git(&'static str),
}

fn event() -> impl Strategy<Value = Event> {
    let pattern = select(&["skills/", "*.md", "flicker.lock", ""][..]);
    prop_oneof![
        2 => any::<Index>().prop_map(Event::EditQuietly),
        1 => any::<Index>().prop_map(Event::Touch),
        2 => any::<Index>().prop_map(Event::Delete),
        1 => any::<Index>().prop_map(Event::ChangeMode),
        4 => select(&OTHER_FILES[..]).prop_map(Event::Create),
        1 => select(&FOLDERS[..]).prop_map(Event::MoveAndLink),
        2 => (select(&IGNORE_FILES[..]), pattern)
            .prop_map(|(file, line)| Event::Ignore(file, line)),
        2 => select(&COMMANDS[..]).prop_map(Event::Run),
        3 => select(&GIT[..]).prop_map(Event::Git),
    ]
}

impl Event {
    fn happen(&self, repo: &Sandbox, number: usize) {
        let files = Vec::from_iter(repo.files().into_keys());
        let file = |at: &Index| files[at.index(files.len())].as_str();
        match self {
            Self::EditQuietly(at) => edit_quietly(repo, file(at)),
            Self::Touch(at) => repo.write(file(at), repo.files()[file(at)].clone()),
            Self::Delete(at) => repo.remove(file(at)),
            Self::ChangeMode(at) => repo.set_mode(file(at), repo.mode(file(at)) ^ 0o100),
            Self::Create(path) if path.ends_with(".json") => repo.write(path, "{}"),
            Self::Create(path) => {
                let long = "word ".repeat(3_000);
                repo.write(
                    path,
                    format!("---\ndescription: {long}\n---\nText {number}.\n"),
                );
            }
            Self::MoveAndLink(folder) => {
                let moved = repo.root.join(format!("../moved-{number}"));
                if std::fs::rename(repo.root.join(folder), &moved).is_ok() {
                    repo.link(folder, moved.to_str().unwrap());
                }
            }
            Self::Ignore(file, line) => repo.write(file, format!("{line}\n")),
            Self::Run(line) => drop(repo.run(line)),
            Self::Git(line) => drop(repo.try_git(line)),
        }
    }
}

fn said(run: Run) -> (Option<i32>, String, String) {
    (run.code, run.out, run.err)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded::config(12) })]

    #[test]
    fn the_cache_and_a_full_read_always_agree(
        settings in select(&["", "follow = \"lock\"\n", "library = \"none\"\n"][..]),
        events in proptest::collection::vec((event(), any::<bool>()), 4..8),
    ) {
        let repo = Sandbox::unbound();
        repo.write("flicker.toml", format!("project = \"shop\"\n{settings}"));
        repo.ok("project use shop");
        fill(&repo);
        prop_assert!(is_cached(&repo, "sync --check") && is_cached(&repo, STAGED));
        let full = repo.with("FLICKER_NO_STAT_CACHE", "1");
        for (number, (event, waits)) in events.iter().enumerate() {
            event.happen(&repo, number);
            for line in ["sync --check --json", "sync --check --personal", STAGED] {
                prop_assert_eq!(said(repo.run(line)), said(full.run(line)), "{}", line);
            }
            if *waits {
                settle();
            }
            // Whichever way this sync goes, it must leave a full one nothing to do or to add.
            let first = repo.json("sync");
            let files = repo.files();
            let second = full.json("sync");
            prop_assert_eq!(&repo.files(), &files);
            if first["changed"] == false && first["files"].as_array().is_some_and(Vec::is_empty) {
                prop_assert_eq!(first, second);
            }
        }
    }
}
