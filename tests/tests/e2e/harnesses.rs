//! The real harnesses. Their requests are searched for planted words, so these tests do not lean on
//! `verify`'s reading.

use std::collections::BTreeMap;
use std::sync::Mutex;

use flicker_adapters::{LibraryChoice, ThrowawaySandbox};
use flicker_domain::Result;
use flicker_domain::checkout::{self, Arrival, Delivery, HarnessRun, SyncOptions, Verdict};
use flicker_domain::harness::Declaration;
use flicker_domain::plan::GapKind;
use flicker_tests::{Sandbox, built, repository_file};
use serde_json::{Value, json};

const ALL: [&str; 4] = ["cc", "codex", "pi", "opencode"];

struct Recording(ThrowawaySandbox, Mutex<BTreeMap<String, String>>);

impl checkout::Sandbox for Recording {
    fn is_installed(&self, harness: &Declaration) -> bool {
        self.0.is_installed(harness)
    }

    fn root(&self) -> String {
        self.0.root()
    }

    fn rehearse(&self, rehearsal: &HarnessRun<'_>) -> Result<Vec<Value>> {
        let requests = self.0.rehearse(rehearsal)?;
        let longest = requests
            .iter()
            .map(Value::to_string)
            .max_by_key(String::len);
        self.1
            .lock()
            .unwrap()
            .insert(rehearsal.harness.id().to_string(), longest.unwrap());
        Ok(requests)
    }
}

/// Each harness's request. `verify` must pass them all, and leave the repository and the home as
/// they were.
struct Heard(BTreeMap<String, String>);

impl Heard {
    async fn from(repo: &Sandbox) -> Self {
        let before = repo.at("..").files();
        let environment = repo.environment();
        let harnesses = flicker::harnesses();
        let rig = Recording(
            ThrowawaySandbox::new(environment.clone(), &harnesses, Box::new(|_| ())).unwrap(),
            Mutex::default(),
        );
        let library = environment
            .connect(&harnesses, &LibraryChoice::default())
            .await
            .unwrap();
        let (survey, all) = environment
            .checkout(&harnesses)
            .unwrap()
            .verify(&*library, &SyncOptions::default(), None, &rig)
            .await
            .unwrap();
        library.close().await;
        for verified in all {
            let is_reported = |delivery: &Delivery| {
                let mut leaks = survey.gaps.iter().filter(|gap| gap.kind == GapKind::Leak);
                leaks.any(|gap| gap.key == delivery.key && gap.harness == verified.harness)
            };
            let is_fine = |arrival| {
                matches!(
                    arrival,
                    Arrival::Delivered | Arrival::Unprojected | Arrival::Unlisted
                )
            };
            // Cursor has no package, so it is not installed and cannot be heard.
            assert!(
                (verified.verdict == Verdict::Passed || verified.harness == *"cursor")
                    && verified
                        .deliveries
                        .iter()
                        .all(|one| is_fine(one.arrival) || is_reported(one)),
                "{verified:#?}"
            );
        }
        assert!(repo.at("..").files() == before);
        Self(rig.1.into_inner().unwrap())
    }

    #[track_caller]
    fn once_in(&self, word: &str, harnesses: &[&str]) {
        assert_eq!(
            ALL.map(|id| (id, self.0[id].matches(word).count())),
            ALL.map(|id| (id, usize::from(harnesses.contains(&id)))),
            "{word}"
        );
    }
}

fn project_for(ids: &[&str]) -> Sandbox {
    let repo = Sandbox::project()
        .with_real_path()
        .with("SECRET", "canary-value");
    repo.set_harnesses(ids);
    repo
}

fn project() -> Sandbox {
    project_for(&ALL)
}

fn server() -> String {
    json!({
        "command": repository_file("tests/data/mcp-server.sh"),
        "env": {"SECRET": "${SECRET}"},
        "harness": {"pi": {"exposure": "direct"}},
    })
    .to_string()
}

async fn everything_arrives_once_and_only_where_aimed(repo: &Sandbox) -> Heard {
    for (name, flags) in [("org", ""), ("wide", "--org-wide"), ("own", "--personal")] {
        repo.add(
            "rule",
            name,
            &format!("## {name}\n\nRULE-{name}-X\n"),
            flags,
        );
        repo.skill(name, &format!("SKILL-{name}-X"), flags);
    }
    for id in ALL {
        repo.add(
            "rule",
            id,
            &format!("RULE-{id}-X\n"),
            &format!("--harness {id}"),
        );
        repo.skill(id, &format!("SKILL-{id}-X"), &format!("--harness {id}"));
    }
    repo.add("mcp", "my-server", &server(), "");
    repo.skill("replaced", "SKILL-theirs-X", "");
    repo.skill("replaced", "SKILL-mine-X", "--personal");
    let heard = Heard::from(repo).await;
    for kind in ["RULE", "SKILL"] {
        for name in ["org", "wide", "own"] {
            heard.once_in(&format!("{kind}-{name}-X"), &ALL);
        }
        for id in ALL {
            heard.once_in(&format!("{kind}-{id}-X"), &[id]);
        }
    }
    heard.once_in("SKILL-mine-X", &ALL);
    heard.once_in("SKILL-theirs-X", &[]);
    heard.once_in("Knows canary-value", &ALL);
    assert!(!repo.at("..").all_text().contains("canary-value"));
    heard
}

#[tokio::test]
async fn with_an_adopted_document_and_then_an_enforced_skill() {
    let repo = project();
    repo.write(
        "AGENTS.md",
        format!(
            "# Shop\n\n<!-- aside -->\n\n## Long\n\n{}\nBY-HAND\n",
            "A line of a long rule.\n".repeat(2_000)
        ),
    );
    repo.ok("harness import");
    everything_arrives_once_and_only_where_aimed(&repo)
        .await
        .once_in("BY-HAND", &ALL);
    repo.ok("harness assign replaced --enforced");
    repo.add(
        "mcp",
        "own-server",
        &server().replace("${SECRET}", "personal-server"),
        "--personal",
    );
    repo.ok("harness sync --personal");
    let heard = Heard::from(&repo).await;
    heard.once_in("SKILL-theirs-X", &ALL);
    heard.once_in("SKILL-mine-X", &[]);
    heard.once_in("Knows personal-server", &["cc", "opencode"]);
}

#[tokio::test]
async fn beside_a_hand_written_document() {
    let repo = project();
    repo.write("AGENTS.md", "BY-HAND\n");
    everything_arrives_once_and_only_where_aimed(&repo)
        .await
        .once_in("BY-HAND", &ALL);
}

#[tokio::test]
async fn beside_a_hand_written_claude_file() {
    let repo = project();
    repo.write("CLAUDE.md", "BY-HAND\n");
    everything_arrives_once_and_only_where_aimed(&repo)
        .await
        .once_in("BY-HAND", &ALL);
}

#[tokio::test]
async fn as_an_overlay() {
    let repo = project();
    repo.write("AGENTS.md", "BY-HAND\n");
    repo.git("add AGENTS.md");
    repo.git("commit -qm first");
    repo.ok("harness sync --overlay");
    everything_arrives_once_and_only_where_aimed(&repo)
        .await
        .once_in("BY-HAND", &ALL);
    assert_eq!(repo.git("status --porcelain"), "");
}

#[tokio::test]
async fn after_adopting_a_repository_that_was_set_up_by_hand() {
    let repo = project();
    let command = repository_file("tests/data/mcp-server.sh");
    repo.write("CLAUDE.md", "## Build\n\nBY-HAND\n");
    repo.write(
        ".mcp.json",
        json!({"mcpServers": {"tools": {"command": command, "env": {"SECRET": "${SECRET}"}}}})
            .to_string(),
    );
    repo.write(
        ".codex/config.toml",
        format!("[mcp_servers.tools]\ncommand = {command:?}\nenv_vars = [\"SECRET\"]\n"),
    );
    repo.write(
        ".pi/mcp.json",
        json!({"mcpServers": {"tools": {"command": command, "env": {"SECRET": "$SECRET"}}}})
            .to_string(),
    );
    repo.write(
        "opencode.json",
        json!({
            "mcp": {"tools": {"type": "local", "command": [command], "environment": {"SECRET": "{env:SECRET}"}}},
        })
            .to_string(),
    );
    repo.write(
        ".pi/skills/old/SKILL.md",
        "---\nname: old\ndescription: SKILL-old-X\n---\nSteps.\n",
    );
    repo.write(
        ".claude/agents/reader.md",
        "---\nname: reader\ndescription: AGENT-reader-X\ntools: Read, Grep\n---\nRead.\n",
    );
    repo.write(
        ".codex/agents/fixer.toml",
        "name = \"fixer\"\ndescription = \"AGENT-fixer-X\"\ndeveloper_instructions = \"Fix.\"\n",
    );
    repo.write(
        ".opencode/agents/docs.md",
        "---\ndescription: AGENT-docs-X\nmode: subagent\n---\nWrite.\n",
    );
    repo.ok("harness import --all").omits("not imported");
    repo.ok(&format!(
        "harness install skill {} --all",
        repository_file("tests/data/awkward/skills").display()
    ));
    let heard = Heard::from(&repo).await;
    for word in ["BY-HAND", "SKILL-old-X"] {
        heard.once_in(word, &ALL);
    }
    for word in ["AGENT-fixer-X", "AGENT-docs-X"] {
        heard.once_in(word, &["cc", "codex", "opencode"]);
    }
    heard.once_in("AGENT-reader-X", &["cc", "opencode"]);
}

#[test]
fn verify_fails_when_delivery_is_broken() {
    let repo = project();
    repo.add(
        "rule",
        "style",
        &format!("## Style\n\n{}", "Be brief.\n".repeat(20)),
        "",
    );
    repo.skill("review", "asked", "");
    repo.write("CLAUDE.md", "It hides AGENTS.md until the next sync.\n");
    repo.write(".codex/config.toml", "project_doc_max_bytes = 150\n");
    repo.remove(".agents/skills/review");
    for (harness, entry, result) in [
        ("cc", "rule/style", "missing"),
        ("codex", "rule/style", "cut short"),
        ("pi", "skill/review", "missing"),
    ] {
        let report: Value = repo
            .fails(&format!("harness verify --harness {harness} --json"))
            .out()
            .parse()
            .unwrap();
        assert!(
            report["entries"]
                .as_array()
                .unwrap()
                .iter()
                .any(|one| one["entry"] == entry && one["result"] == result),
            "{report:#}"
        );
    }
    repo.ok("harness sync");
    repo.ok("harness verify --harness cc").says("cc: passed");
}

#[test]
fn the_start_up_hook_reaches_the_model() {
    let repo = project();
    repo.link(
        "../bin/flicker",
        built("flicker-under-test").to_str().unwrap(),
    );
    let repo = repo.with(
        "PATH",
        &format!(
            "{}:{}",
            repo.at("../bin").root.display(),
            repo.variables["PATH"]
        ),
    );
    repo.ok("skill install --hook");
    repo.remove(".agents/skills/flicker");
    repo.edit("flicker.toml", &format!("{ALL:?}"), "[\"cc\"]");
    let heard = tokio::runtime::Runtime::new()
        .unwrap()
        .block_on(Heard::from(&repo));
    assert!(heard.0["cc"].contains("agent config is stale: skill/flicker"));
}

#[tokio::test]
async fn each_but_cursor_gets_an_entry_once_and_no_other_but_the_reported_leaks() {
    let added = ["copilot", "gemini", "qwen"];
    let all = [&ALL[..], &added, &["cursor"]].concat();
    let alone = added.map(|id| vec![id]);
    for ids in [all].into_iter().chain(alone) {
        let repo = project_for(&ids);
        let aims = ids.iter().map(|id| (*id, format!("--harness {id}")));
        let aims: Vec<_> = aims
            .chain([("org", String::new()), ("own", "--personal".into())])
            .collect();
        for (name, flags) in &aims {
            repo.add("rule", name, &format!("rule/{name}-X\n"), flags);
            if *name != "own" {
                repo.add(
                    "mcp",
                    name,
                    &server().replace(
                        "${SECRET}\"",
                        &format!("${{SECRET}}\", \"ENTRY\": \"mcp/{name}-X\""),
                    ),
                    flags,
                );
            }
            repo.skill(name, &format!("skill/{name}-X"), flags);
        }
        let gaps = repo.json("harness sync --personal --full")["gaps"].clone();
        for (id, request) in Heard::from(&repo).await.0 {
            for (kind, name) in aims
                .iter()
                .flat_map(|(name, _)| ["rule", "skill", "mcp"].map(|kind| (kind, *name)))
            {
                let entry = format!("{kind}/{name}");
                let leaks = gaps.as_array().unwrap().iter().any(|gap| {
                    gap["entry"] == entry && gap["harness"] == id && gap["kind"] == "leak"
                });
                let is_meant = name == id || name == "org" || (name == "own" && kind != "mcp");
                let word = if kind == "mcp" {
                    format!("Knows canary-value{entry}-X")
                } else {
                    format!("{entry}-X")
                };
                assert_eq!(
                    request.matches(&word).count(),
                    usize::from(is_meant || leaks),
                    "{entry} in {id}, of {ids:?}"
                );
            }
        }
    }
}
