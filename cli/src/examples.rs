//! The examples in each command's help. A test runs each through the parser.

const EXAMPLES: &[&str] = &[
    "init",
    "init --dry-run",
    "init --org acme --project shop",
    "sync",
    "sync --check",
    "sync --personal",
    "status",
    "upgrade",
    "upgrade security --dry-run",
    "doctor",
    "verify",
    "project use shop",
    "project use shop --locked",
    "project list",
    "project set shop --group backend --remote https://git.example/acme/shop.git",
    "project rename shop store",
    "project delete store --force",
    "fleet status --scan",
    "fleet status --entry security --group backend",
    "fleet report",
    "fleet upgrade --pr",
    "fleet upgrade security --group backend --dry-run",
    "library export agent-config",
    "library plan agent-config --check",
    "library apply agent-config --prune",
    "harness install skill ./release-notes",
    "harness install skill OWNER/REPO --all --pack tools",
    "harness install plugin OWNER/REPO --plugin review",
    "harness install skill npm:PACKAGE --skill review --personal",
    "harness skill new release-notes",
    "harness skill publish ./release-notes --pack writing",
    "harness rule add testing testing.md",
    "harness rule add security security.md --org-wide --enforced",
    "harness rule add testing testing.md --in-repo",
    "harness mcp add tracker tracker.json",
    "harness agent add reviewer reviewer.md",
    "harness command add review review.md",
    "harness hook add check ./check",
    "harness permission add secrets --deny mcp__vault --reason off-limits",
    "harness permission add approved-servers managed.json --org-wide --enforced",
    "harness assign release-notes --pin 2",
    "harness assign --pack writing --live --group backend",
    "harness assign release-notes --off --personal",
    "harness unassign release-notes",
    "harness publish release-notes --from-version 1",
    "harness deprecate release-notes",
    "harness delete skill/release-notes",
    "harness list",
    "harness list --library --kind skill",
    "harness show release-notes",
    "harness history release-notes",
    "harness why release-notes --personal",
    "harness import",
    "harness import --all --dry-run",
    "harness sync",
    "harness sync --personal",
    "harness sync --check --offline",
    "harness sync --offline",
    "harness sync --check --recursive",
    "harness upgrade",
    "harness upgrade security --dry-run",
    "harness require security --by 2027-03-01",
    "harness revoke tracker --version 2 --reason leaks-tokens",
    "harness diff",
    "harness diff release-notes --from 1 --to 2",
    "harness doctor --probe",
    "harness verify",
    "harness capabilities",
    "harness outdated",
    "harness update release-notes",
    "harness lint ./release-notes",
    "harness export --out exported",
    "harness eject",
    "harness proposal list",
    "harness proposal show 3",
    "harness proposal approve 3",
    "harness proposal reject 3",
    "harness note add release-notes why.md --kind research",
    "harness note list release-notes",
    "harness log --limit 20",
    "skill install --hook",
    "skill uninstall",
    "auth login - --server https://flicker.example",
    "auth login --web --server https://flicker.example",
    "auth user -",
    "auth list",
    "auth whoami --personal",
    "auth logout",
    "org set acme",
    "serve --listen 0.0.0.0:7457 --tls-cert cert.pem --tls-key key.pem",
    "ui --no-open",
    "admin org create acme",
    "admin org rename local acme",
    "admin org passwords acme off",
    "admin org domain add acme example.com",
    "admin org domain remove acme example.com",
    "admin org domain list acme",
    "admin member add acme manager@example.com --role manager",
    "admin member remove acme member@example.com",
    "admin member list acme",
    "admin member invitations acme",
    "admin member uninvite acme member@example.com",
    "admin member unbind member@example.com",
    "admin key create acme --read-only --expires 90d",
    "admin key stage flk_live_1a2b3c4d draft",
    "admin key list acme",
    "admin token create acme member@example.com",
    "admin trust add acme --issuer https://gitlab.com --audience flicker --claim namespace_path=acme",
    "admin trust list acme",
    "admin trust remove acme 1",
    "admin revoke flk_usr_1a2b3c4d",
    "admin backup flicker.backup",
    "admin restore flicker.backup --database postgres://localhost/flicker",
    "completions zsh",
];

const FIRST_STEPS: &str = "Examples:
  flicker init
  flicker harness install skill ./release-notes
  flicker sync --check";

pub(crate) fn add(root: clap::Command) -> clap::Command {
    root.after_help(FIRST_STEPS)
        .mut_subcommands(|command| add_below(command, ""))
}

/// Adds up to three examples to the help of a command and of each subcommand. `above` holds the
/// words before the command's name.
fn add_below(command: clap::Command, above: &str) -> clap::Command {
    let path = format!("{above}{} ", command.get_name());
    let own = EXAMPLES
        .iter()
        .filter(|example| format!("{example} ").starts_with(&path))
        .take(3);
    let help = own.fold("Examples:".to_owned(), |help, example| {
        format!("{help}\n  flicker {example}")
    });
    command
        .after_help(help)
        .mut_subcommands(|command| add_below(command, &path))
}
