//! The references that are made from the code, so that they cannot go stale.

use std::path::PathBuf;

use flicker_domain::text::{join, single_spaced};
use prost::Message;
use prost_types::{FileDescriptorProto, FileDescriptorSet};

const NOTICE: &str = "<!-- Written by `cargo xtask docs`. -->";

pub(crate) fn pages() -> [(PathBuf, String); 3] {
    [
        ("cli.md", cli()),
        ("api.md", api()),
        ("capabilities.md", capabilities()),
    ]
    .map(|(name, text)| {
        (
            crate::shell::root().join("docs/reference").join(name),
            format!("{NOTICE}\n{text}"),
        )
    })
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!(
            "| {} |\n",
            join(cells.iter().map(|cell| cell.replace('|', "\\|")), " | ")
        )
    };
    let rows: String = rows.into_iter().map(line).collect();
    if rows.is_empty() {
        rows
    } else {
        format!(
            "\n| {} |\n|{}\n{rows}",
            header.join(" | "),
            "---|".repeat(header.len())
        )
    }
}

fn cli() -> String {
    let root = flicker::command();
    let mut page = format!(
        "# Commands\n\nThese options work on every command. [Output](agents.md#output) has the \
         formats and exit codes.\n{}",
        arguments(&root)
    );
    for command in root.get_subcommands() {
        describe(command, "flicker", &mut page);
    }
    page
}

fn describe(command: &clap::Command, above: &str, page: &mut String) {
    let path = format!("{above} {}", command.get_name());
    if !command.is_hide_set()
        && (!command.has_subcommands() || command.get_arguments().next().is_some())
    {
        *page += &format!(
            "\n## {path}\n\n{}.\n{}",
            command.get_about().unwrap_or_default(),
            arguments(command)
        );
    }
    for inner in command.get_subcommands() {
        describe(inner, &path, page);
    }
}

fn arguments(command: &clap::Command) -> String {
    let row = |argument: &clap::Arg| {
        let words: Vec<_> = argument
            .get_possible_values()
            .iter()
            .map(|word| word.get_name().to_owned())
            .collect();
        let named = argument
            .get_value_names()
            .and_then(|names| names.first())
            .map_or(
                argument.get_id().to_string().to_uppercase(),
                ToString::to_string,
            );
        let value = if words.is_empty() || words.len() > 5 {
            named
        } else {
            words.join("|")
        };
        let spelled = match argument.get_long() {
            Some(flag) if argument.get_action().takes_values() => format!("--{flag} {value}"),
            Some(flag) => format!("--{flag}"),
            None => value,
        };
        let default = match argument.get_default_values().first() {
            Some(value) if argument.get_action().takes_values() => {
                format!(" (default `{}`)", value.display())
            }
            _ => String::new(),
        };
        let variable = argument
            .get_env()
            .map(|name| format!(" (or `{}`)", name.display()))
            .unwrap_or_default();
        vec![
            format!("`{spelled}`"),
            format!(
                "{}{default}{variable}",
                argument.get_help().unwrap_or_default()
            ),
        ]
    };
    // A command's arguments exist only once it is built.
    let mut built = command
        .clone()
        .disable_help_flag(true)
        .disable_version_flag(true);
    built.build();
    table(&["Argument", "Meaning"], built.get_arguments().map(row))
}

fn api() -> String {
    let files = FileDescriptorSet::decode(flicker_proto::DESCRIPTORS)
        .expect("the generated descriptors are valid")
        .file;
    let mut page =
        "# API\n\nThe [`.proto` files](../../proto/flicker/v1) describe every field. Reflection \
         and `grpc.health.v1` need no credential.\n"
            .to_owned();
    let short = |name: &str, streams: bool| {
        format!(
            "{}`{}`",
            if streams { "stream of " } else { "" },
            name.rsplit('.').next().unwrap_or_default()
        )
    };
    for (file, service) in files
        .iter()
        .flat_map(|file| file.service.iter().map(move |service| (file, service)))
    {
        let calls = (0..).zip(&service.method).map(|(at, call)| {
            let takes = short(call.input_type(), call.client_streaming());
            let gives = short(call.output_type(), call.server_streaming());
            vec![
                format!("`{}`", call.name()),
                takes,
                gives,
                single_spaced(comment(file, &[6, 0, 2, at])),
            ]
        });
        page += &format!("\n## gRPC: `flicker.v1.{}`\n\n", service.name());
        page += &join(comment(file, &[6, 0]).lines().map(str::trim), "\n");
        page += &format!("\n{}", table(&["Call", "Takes", "Gives", "Meaning"], calls));
    }
    let description = flicker_server::openapi();
    let routes = description["paths"]
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(path, item)| {
            let operations = item.as_object().into_iter().flatten();
            operations.map(move |(method, about)| {
                vec![
                    format!("`{} {path}`", method.to_uppercase()),
                    about["summary"].as_str().unwrap_or_default().to_owned(),
                ]
            })
        });
    page + "\n## JSON over HTTP\n\nIt has the same messages and credentials. `GET /openapi.json` \
         describes every field.\n"
        + &table(&["Route", "Meaning"], routes)
}

fn comment<'a>(file: &'a FileDescriptorProto, path: &[i32]) -> &'a str {
    file.source_code_info
        .iter()
        .flat_map(|info| &info.location)
        .find(|location| location.path == path)
        .map_or("", |location| location.leading_comments())
}

fn capabilities() -> String {
    let mut page =
        "# What each harness takes\n\nThese are the projectors' own claims, as `flicker harness \
         capabilities` prints them.\n"
            .to_owned();
    for harness in flicker::harnesses().iter() {
        let rows = harness.declaration().claims.iter().map(|claim| {
            let how = format!(
                "{}{}",
                if claim.supported { "" } else { "No: " },
                claim.detail
            );
            let verified = format!("{} on {}", claim.version, claim.date);
            vec![
                claim.capability.to_owned(),
                how,
                verified,
                claim.source.to_owned(),
            ]
        });
        page += &format!(
            "\n## {} (`{}`)\n{}",
            harness.title(),
            harness.id(),
            table(&["Capability", "How", "Verified", "Against"], rows)
        );
    }
    page
}

#[test]
fn the_generated_docs_are_fresh() {
    for (path, text) in pages() {
        assert!(
            std::fs::read_to_string(&path).is_ok_and(|written| written == text),
            "{} is stale: run `cargo xtask docs`",
            path.display()
        );
    }
}
