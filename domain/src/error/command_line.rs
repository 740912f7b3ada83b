//! Wording remedies for the command line. This is the only file of the domain that names commands
//! and flags to a user.
//!
//! It is here, and not in the CLI, because released fields and released clients expect these
//! sentences.

use std::fmt;

use super::{NextStep, Remedy};

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.lead, instruction(self), self.tail)
    }
}

fn instruction(remedy: &Remedy) -> String {
    let Remedy {
        subject, detail, ..
    } = remedy;
    let (kind, name) = subject.split_once('/').unwrap_or_default();
    let personal = if remedy.is_personal {
        " --personal"
    } else {
        ""
    };
    let user = if remedy.is_for_user_folders {
        " --user"
    } else {
        ""
    };
    let run = |arguments: &str| format!("run `flicker {arguments}`");
    let optional = |flag: &str| {
        if detail.is_empty() {
            String::new()
        } else {
            format!(" {flag} {detail}")
        }
    };
    match remedy.step {
        NextStep::ListEntries => run("harness list --library"),
        NextStep::ListApplying => run("harness list"),
        NextStep::ShowHistory => run(&format!("harness history {subject}{personal}")),
        NextStep::ExplainEntry => run(&format!("harness why {subject}")),
        NextStep::StartSkill => run("harness skill new NAME"),
        NextStep::PublishFile => run(&format!("harness {kind} add {name} {detail}{personal}")),
        NextStep::PublishUnassignedFile => run(&format!(
            "harness {kind} add {name} {detail} --no-assign{personal}"
        )),
        NextStep::Install => run(&format!("harness install {subject} {detail}{personal}")),
        NextStep::MakeLive => run(&format!("harness publish {subject}{personal}")),
        NextStep::Deprecate => run(&format!("harness deprecate {subject}")),
        NextStep::Assign => run(&format!("harness assign {subject}")),
        NextStep::MovePin => run(&format!(
            "harness assign {subject} --pin {detail}{personal}"
        )),
        NextStep::UnassignHere => run(&format!("harness unassign {subject}")),
        NextStep::UnassignPack => run(&format!("harness unassign --pack {subject}")),
        NextStep::Update => run(&format!("harness update {subject}")),
        NextStep::Downgrade => run(&format!("harness update {subject} --allow-downgrade")),
        NextStep::ListProposals => run("harness proposal list"),
        NextStep::RejectProposal => run(&format!("harness proposal reject {subject}")),
        NextStep::ListProjects => run("project list"),
        NextStep::UseProject => run(&format!("project use {subject}")),
        NextStep::Sync => run(&format!("harness sync{user}{personal}")),
        NextStep::ForceSync => run(&format!("harness sync{user}{personal} --force")),
        NextStep::StartOverlay => run("harness sync --overlay"),
        NextStep::EndOverlay => run(&format!("harness sync{personal} --no-overlay")),
        NextStep::AddHarness => run(&format!("harness sync{user} --add-harness {subject}")),
        NextStep::CheckOffline => run("harness sync --check --offline"),
        NextStep::Import => run("harness import"),
        NextStep::ImportAll => run("harness import --all"),
        NextStep::Rebind => run("harness import --all --rebind"),
        NextStep::ProbeServers => run("harness doctor --probe"),
        NextStep::Verify => run(&format!("harness verify --harness {subject}")),
        NextStep::StoreKey => run("auth login KEY"),
        NextStep::StoreToken => run("auth user TOKEN"),
        NextStep::CreateOrg => run(&format!("admin org create {subject}")),
        NextStep::AddMember => run(&format!("admin member add {subject} {detail}")),
        NextStep::ClaimLocalConfig => run("admin member add local EMAIL --claim-local"),
        NextStep::ListKeys => run("admin key list ORG"),
        NextStep::ShowEntry => run(&format!("harness show {subject}{}", optional("--org"))),
        NextStep::PublishSkill => run(&format!(
            "harness skill publish {subject}{}{personal}",
            optional("--path")
        )),
        NextStep::Unassign if detail.is_empty() => {
            run(&format!("harness unassign {subject} --org-wide{personal}"))
        }
        NextStep::Unassign => run(&format!(
            "harness unassign {subject} --project {detail}{personal}"
        )),
        NextStep::Upgrade => run(format!("harness upgrade {subject}").trim_end()),
        NextStep::LiftRevocation => run(&format!("harness revoke {subject} --lift")),
        NextStep::FollowLock => run(&format!("project use {subject} --locked")),
        NextStep::SyncOffline => run("harness sync --offline"),
        NextStep::UnassignGroup => run(&format!("harness unassign {subject} --group {detail}")),
        NextStep::ForceDeleteProject => run(&format!("project delete {subject} --force")),
        NextStep::JoinGroup => run(&format!("project set {subject} --group {detail}")),
        NextStep::SetRemote => run(&format!("project set {subject} --remote URL")),
        NextStep::SignInOnWeb => run("auth login --web"),
        NextStep::ResetPassword => run(&format!(
            "admin member add {subject} {detail} --reset-password"
        )),
        NextStep::Unbind => run(&format!("admin member unbind {subject}")),
        NextStep::ListTrusts => run("admin trust list ORG"),
        NextStep::NameOrg => "pass `--org SLUG`".into(),
        NextStep::CheckIssuer => format!("try again when {subject} answers"),
        NextStep::Force => "add `--force`".into(),
        NextStep::Prune => "add `--prune`".into(),
        NextStep::ExportLibrary => run("library export DIR"),
        NextStep::PutInLibrary => "leave out `--in-repo`".into(),
        NextStep::ActAsOrg => "leave out `--personal`".into(),
        NextStep::ActAsPerson => "add `--personal`".into(),
        NextStep::DoNotEnforce => "leave out `--enforced`".into(),
        NextStep::DoNotDraft => "leave out `--draft`".into(),
        NextStep::AllowLiteral => "pass `--allow-literal`".into(),
        NextStep::UseWritableKey => "use a key that was made without `--read-only`".into(),
        NextStep::NameEntry => "pass `--name NAME`".into(),
        NextStep::DoNotNameEntry => "leave out `--name`".into(),
        NextStep::NameProject => "pass `--project NAME`".into(),
        NextStep::ChooseSkills => "add `--all`, or `--skill NAME`".into(),
        NextStep::ChooseFolder => "pick a folder with `--path`".into(),
        NextStep::StayInProject => "leave out `--personal` and `--user`".into(),
        NextStep::ScopeRule => "add the rule again with `--paths GLOB`".into(),
        NextStep::ChoosePlugin => "add `--plugin NAME`".into(),
        NextStep::RunHooks => "add `--run-hooks`".into(),
        NextStep::ImportDocumentAlone => "import without `--all`".into(),
    }
}
