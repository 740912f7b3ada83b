//! The long lists of commands in the help, grouped by job. clap has one heading for them all.

use clap::Command;

type Groups = &'static [(&'static str, &'static str)];

const TOP: Groups = &[
    ("In a repository", "init sync status upgrade doctor verify"),
    ("Config", "harness project skill ui"),
    ("With a team", "auth org fleet library"),
    ("Running a server", "serve admin"),
    ("Your shell", "completions"),
];

const HARNESS: Groups = &[
    (
        "Add config",
        "install rule skill mcp agent command hook permission import",
    ),
    ("Choose where it applies", "assign unassign require revoke"),
    ("Write it into the harnesses", "sync upgrade diff"),
    ("Check it", "doctor verify lint capabilities"),
    ("Look things up", "list show history why log"),
    (
        "Look after the library",
        "publish outdated update deprecate delete proposal note",
    ),
    ("Leave", "export eject"),
];

pub(crate) fn group(root: Command) -> Command {
    // `mut_subcommand` would move the command to the end of the list.
    grouped(root, TOP).mut_subcommands(|command| match command.get_name() {
        "harness" => grouped(command, HARNESS),
        _ => command,
    })
}

fn grouped(command: Command, groups: Groups) -> Command {
    let heading = *command.get_styles().get_header();
    let literal = *command.get_styles().get_literal();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in groups {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for inner in names
            .split(' ')
            .filter_map(|name| command.find_subcommand(name))
        {
            let (name, about) = (inner.get_name(), inner.get_about().unwrap_or_default());
            template += &format!("  {literal}{name:12}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[test]
fn every_command_is_in_one_group() {
    let root = crate::command();
    for (command, groups) in [
        (&root, TOP),
        (root.find_subcommand("harness").unwrap(), HARNESS),
    ] {
        let mut listed: Vec<_> = groups
            .iter()
            .flat_map(|(_, names)| names.split(' '))
            .collect();
        let shown = command
            .get_subcommands()
            .filter(|inner| !inner.is_hide_set());
        let mut all: Vec<_> = shown.map(Command::get_name).collect();
        listed.sort_unstable();
        all.sort_unstable();
        assert_eq!(listed, all);
    }
}
