//! What the author of a projector can rely on.

use std::collections::BTreeMap;
use std::sync::Arc;

use flicker_adapters::ThrowawaySandbox;
use flicker_domain::checkout::{SyncOptions, Verdict};
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::{
    Declaration, DeclaredPath, Harnesses, HiddenSkill, Inexpressible, Output, Placement, Projector,
    RepoFacts, Rules, Scope, Server, SkillFolders,
};
use flicker_domain::library::{Assign, Change, Library, Service};
use flicker_domain::model::{Owner, Reach};
use flicker_tests::contract::{assign, key, publish};
use flicker_tests::{Sandbox, conformance};

const RULES: &str = ".small/rules.md";

/// It reads the folder that one of the four has for skills of its own.
static DECLARATION: Declaration = Declaration {
    id: "small",
    title: "Small",
    program: "sh",
    shared_files: &[RULES],
    project_skills: SkillFolders {
        common: DeclaredPath::Project(".agents/skills"),
        own: DeclaredPath::Project(".small/skills"),
        also_reads: &[DeclaredPath::Project(".pi/skills")],
    },
    ..Declaration::EMPTY
};

/// A projector with only the methods that are required.
struct Small {
    is_in_default_set: bool,
}

impl Projector for Small {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn is_in_default_set(&self) -> bool {
        self.is_in_default_set
    }

    fn rules(&self, rules: &Rules<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Ok(vec![Output::file(RULES, rules.text)])
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it cannot hide a skill".into())
    }

    fn server(&self, _: &Server<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it has no servers".into())
    }

    fn read_server(&self, _: &Object) -> Result<Object, Inexpressible> {
        Err("it has no servers".into())
    }
}

fn with_small(is_in_default_set: bool) -> Harnesses {
    flicker::harnesses().with(Arc::new(Small { is_in_default_set }))
}

/// A library with a skill, and a rule that is assigned to each of the four harnesses by name.
async fn library() -> Service {
    let library = conformance::new_library(&flicker::harnesses()).await;
    let mut changes = vec![
        publish(
            "skill/review",
            "---\nname: review\ndescription: Reviews.\n---\nSteps.\n",
        ),
        assign("skill/review"),
        publish("rule/style", "Be brief.\n"),
    ];
    for harness in flicker::harnesses().default_set().ids() {
        let mut targeted = Assign::new(&key("rule/style"), Reach::Everywhere);
        targeted.target.harness = Some(harness);
        changes.push(Change::Assign(targeted));
    }
    library.apply(Owner::Org, changes).await.unwrap();
    library
}

async fn synced_files(library: &Service, harnesses: Harnesses) -> BTreeMap<String, Vec<u8>> {
    let repo = Sandbox::unbound();
    repo.write("flicker.toml", "project = \"shop\"\n");
    let checkout = repo.environment().checkout(&harnesses).unwrap();
    checkout
        .sync(library, &SyncOptions::default())
        .await
        .unwrap();
    repo.files()
}

#[tokio::test]
async fn a_harness_outside_the_default_set_changes_no_committed_byte() {
    let library = library().await;
    let with_four = synced_files(&library, flicker::harnesses()).await;
    assert!(with_four.contains_key("AGENTS.md"));
    assert_eq!(synced_files(&library, with_small(false)).await, with_four);
    // The rule is not for a fifth harness, so it must then leave the file that they all read.
    assert!(
        !synced_files(&library, with_small(true))
            .await
            .contains_key("AGENTS.md")
    );
}

#[tokio::test]
async fn a_projector_that_cannot_start_its_harness_is_reported_as_not_checked() {
    let (library, harnesses, repo) = (library().await, with_small(false), Sandbox::unbound());
    repo.set_harnesses(&["small"]);
    let checkout = repo.environment().checkout(&harnesses).unwrap();
    let options = SyncOptions::default();
    checkout.sync(&library, &options).await.unwrap();
    assert!(repo.has(".agents/skills/review/SKILL.md"));

    let sandbox = ThrowawaySandbox::new(repo.environment(), &harnesses, Box::new(|_| {})).unwrap();
    let (_, verified) = checkout
        .verify(&library, &options, None, &sandbox)
        .await
        .unwrap();
    assert_eq!(verified[0].verdict, Verdict::NotChecked);
    assert!(
        verified[0]
            .not_checked_reason
            .unwrap()
            .contains("projector")
    );
}
