//! Writes `library.toml`.

use std::collections::{BTreeMap, BTreeSet};

use super::FORMAT;
use super::manifest::{EntryOptions, RuleForm};
use super::setup::Setup;
use crate::library::{Audience, Carried, IndirectAssignment};
use crate::model::{EntryKey, Name, State};
use crate::text;

const HEADER: &str = "\
# The org's projects, groups and assignments. The entries are the files beside this one.
# In each `assign`, rules apply in the order that they are listed, and a `pack` is live.
";

pub(super) fn render(
    id: &Name,
    export: u32,
    setup: &Setup,
    entries: &BTreeMap<EntryKey, EntryOptions>,
) -> String {
    let mut assigned: BTreeMap<&Audience, Vec<String>> = BTreeMap::new();
    for declared in &setup.assignments {
        assigned
            .entry(&declared.assignment.audience)
            .or_default()
            .push(assignment(&declared.assignment));
    }
    let assign = |audience: &Audience| {
        let items = assigned
            .get(audience)?
            .iter()
            .map(|item| format!("  {item},\n"));
        Some(format!("assign = [\n{}]", items.collect::<String>()))
    };

    let mut text = format!("{HEADER}format = {FORMAT}\nid = {}\n", quoted(id));
    if export > 0 {
        text += &format!("export = {export}\n");
    }
    let mut add_table = |name: String, lines: Vec<String>| {
        text += &format!("\n[{name}]\n");
        text.extend(lines.iter().map(|line| format!("{line}\n")));
    };
    add_table(
        "org".to_owned(),
        vec![assign(&Audience::Everywhere).unwrap_or("assign = []".to_owned())],
    );
    let mut groups: BTreeSet<&Name> = setup
        .projects
        .values()
        .flat_map(|project| &project.groups)
        .collect();
    groups.extend(assigned.keys().filter_map(|audience| audience.group()));
    for group in groups {
        add_table(
            format!("groups.{}", key(group)),
            Vec::from_iter(assign(&Audience::Group(group.clone()))),
        );
    }
    for project in setup.projects.values() {
        let lines = [
            (!project.groups.is_empty()).then(|| format!("groups = {}", list(&project.groups))),
            field("remote", project.remote.as_ref()),
            field("path", project.path.as_ref()),
            assign(&Audience::Project(project.name.clone())),
        ];
        add_table(
            format!("projects.{}", key(&project.name)),
            lines.into_iter().flatten().collect(),
        );
    }
    for (entry, options) in entries
        .iter()
        .filter(|(_, options)| **options != EntryOptions::default())
    {
        let settings = &options.settings;
        let lines = [
            field(
                "state",
                Some(settings.state).filter(|state| *state != State::Live),
            ),
            field("pack", settings.pack.as_ref()),
            flag("project_only", settings.project_only),
            flag("allow_literal", options.allow_literal),
        ];
        let versions = options.versions.iter().map(|(number, form)| {
            format!("versions.{number} = {{ {} }}", rule_form(form).join(", "))
        });
        let lines = lines
            .into_iter()
            .flatten()
            .chain(rule_form(&options.form))
            .chain(versions);
        add_table(format!("entries.{}", quoted(entry)), lines.collect());
    }
    text
}

fn assignment(assignment: &IndirectAssignment) -> String {
    let IndirectAssignment {
        carried,
        profile,
        target,
        terms,
        ..
    } = assignment;
    let details = [
        field("profile", *profile),
        field("harness", target.harness.as_ref()),
        field("surface", target.surface),
        terms.pin.map(|pin| format!("pin = {pin}")),
        flag("enforced", terms.enforced),
        flag("off", terms.off),
    ];
    let details: String = details
        .iter()
        .flatten()
        .map(|detail| format!(", {detail}"))
        .collect();
    match carried {
        Carried::Entry(entry) if details.is_empty() => quoted(entry),
        Carried::Entry(entry) => format!("{{ entry = {}{details} }}", quoted(entry)),
        Carried::Pack(pack) => format!("{{ pack = {}{details} }}", quoted(pack)),
    }
}

fn rule_form(form: &RuleForm) -> Vec<String> {
    let scope = form.scope.as_ref().map(|scope| {
        field("folder", scope.folder.as_ref())
            .unwrap_or_else(|| format!("paths = {}", list(&scope.paths)))
    });
    scope
        .into_iter()
        .chain(flag("abuts_next", form.abuts_next))
        .collect()
}

fn field(name: &str, value: Option<impl ToString>) -> Option<String> {
    value.map(|value| format!("{name} = {}", quoted(&value)))
}

fn flag(name: &str, is_set: bool) -> Option<String> {
    is_set.then(|| format!("{name} = true"))
}

fn list(items: &[impl ToString]) -> String {
    format!("[{}]", text::join(items.iter().map(quoted), ", "))
}

fn quoted(value: &impl ToString) -> String {
    toml::Value::String(value.to_string()).to_string()
}

fn key(name: &Name) -> String {
    if name.as_str().is_ascii() && !name.as_str().contains('.') {
        name.to_string()
    } else {
        quoted(name)
    }
}
