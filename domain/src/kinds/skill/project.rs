//! Which folders a skill goes in, and what to do about the harnesses that read each other's.

use std::collections::BTreeSet;

use super::files;
use crate::Result;
use crate::document::IndexLine;
use crate::formats::Blobs;
use crate::formats::frontmatter::Document;
use crate::harness::{FilePath, Harness, HiddenSkill, Inexpressible, Placement, Scope};
use crate::lookup::Lookup;
use crate::model::{AssignedVersion, Content, EntryKind, Kind, Name, RelPath};
use crate::projection::{
    Body, Builder, Destination, Effective, GapKind, OutputGroup, PersonalDifference, Wanted,
};

/// One folder that a skill is written to.
pub(crate) struct SkillCopy<'a> {
    pub(crate) assigned: &'a AssignedVersion,
    pub(crate) name: Name,
    pub(crate) folder: FilePath,
    /// The skills folder that it is in, with links followed.
    real_parent: FilePath,
    pub(crate) harnesses: Vec<Name>,
    /// The length that its description must be cut to, if it is too long for its harness.
    longest_description: Option<usize>,
}

/// Writes each enabled harness's skills, and returns the copies. A skill goes in a common folder
/// only if all harnesses with that folder get the same version. `name_of` names each copy's folder.
pub(crate) fn project<'a>(
    builder: &mut Builder<'_>,
    effective: &Effective<'a>,
    name_of: impl Fn(&AssignedVersion) -> Name,
) -> Result<Vec<SkillCopy<'a>>> {
    let (cx, scope) = (builder.cx, builder.scope);
    let mut copies: Lookup<FilePath, SkillCopy<'a>> = Lookup::default();
    for harness in cx.enabled.iter() {
        let folders = harness.declaration().skills(scope);
        let peers: Vec<_> = cx
            .known
            .iter()
            .filter(|peer| peer.declaration().skills(scope).common == folders.common)
            .collect();
        let [common, own] =
            [folders.common, folders.own].map(|folder| cx.facts.homes.place(&folder));
        for assigned in effective.of_kind(harness.id(), EntryKind::SKILL) {
            let longest_description = exceeded_limit(harness, &assigned.version.content);
            let parent = if longest_description.is_none()
                && peers
                    .iter()
                    .all(|peer| effective.gives(peer.id(), assigned))
            {
                &common
            } else {
                &own
            };
            let name = name_of(assigned);
            let folder = parent.child(&name, "");
            let placed = builder.writable(&folder);
            if placed.is_ok() {
                let new = || SkillCopy {
                    assigned,
                    name,
                    folder: folder.clone(),
                    real_parent: cx.facts.real_path(parent),
                    harnesses: vec![],
                    longest_description,
                };
                copies
                    .entry(folder.clone())
                    .or_insert_with(new)
                    .harnesses
                    .push(harness.id().clone());
            }
            builder.deliver(assigned, harness.id(), placed);
        }
    }
    copies.sort_keys();
    let copies: Vec<SkillCopy<'a>> = copies.into_values().collect();
    copies.iter().try_for_each(|copy| write(builder, copy))?;
    for harness in cx.enabled.iter() {
        let reads = folders_read(builder, harness);
        for copy in copies
            .iter()
            .filter(|copy| reads.contains(&copy.real_parent))
        {
            hide_or_report_leak(builder, effective, harness, copy);
            if effective.gives(harness.id(), copy.assigned) && is_unlisted(copy.assigned, cx.blobs)
            {
                unlist(builder, harness, copy);
            }
        }
    }
    Ok(copies)
}

/// The harness's limit on descriptions, if this skill's is longer.
pub(super) fn exceeded_limit(harness: &Harness, content: &Content) -> Option<usize> {
    let is_exceeded = |limit: &usize| {
        content.description.len() > *limit && content.description.encode_utf16().count() > *limit
    };
    harness.longest_description().filter(is_exceeded)
}

/// The skills folders that a harness reads, with links followed.
pub(crate) fn folders_read(builder: &Builder<'_>, harness: &Harness) -> Vec<FilePath> {
    let facts = builder.cx.facts;
    harness
        .declaration()
        .skills(builder.scope)
        .read()
        .map(|folder| facts.real_path(&facts.homes.place(&folder)))
        .collect()
}

fn write(builder: &mut Builder<'_>, copy: &SkillCopy<'_>) -> Result<()> {
    let (key, content) = (copy.assigned.key(), &copy.assigned.version.content);
    for file in content.projected() {
        let group = OutputGroup::Entry(key.clone());
        let path = copy.folder.join(&file.path);
        let is_rewritten = copy.name != key.name || copy.longest_description.is_some();
        let wanted = if is_rewritten && file.path.as_str() == Kind::Skill.main_file() {
            let mut main = Document::parse(builder.cx.blobs.main_text(Kind::Skill, content)?)?;
            if copy.name != key.name {
                main = main.with("name", copy.name.as_str());
            }
            if let Some(limit) = copy.longest_description {
                let units: Vec<u16> = content.description.encode_utf16().take(limit - 1).collect();
                let start = String::from_utf16_lossy(&units);
                main = main.with(
                    "description",
                    format!("{}…", start.trim_end_matches(['\u{fffd}', ' '])),
                );
            }
            Wanted::file(group, path, main.to_string())
        } else {
            Wanted {
                holder: group,
                spot: Destination::file(path),
                body: Body::Stored,
                print: file.print,
                executable: false,
            }
        };
        builder.push(Wanted {
            executable: file.executable,
            ..wanted
        });
    }
    Ok(())
}

/// Handles a copy in a folder that the harness reads. If the copy is not meant for the harness,
/// this hides it, or reports a leak where that cannot be done.
fn hide_or_report_leak(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    harness: &Harness,
    copy: &SkillCopy<'_>,
) {
    let key = copy.assigned.key();
    let closed = match effective.get(harness.id(), key) {
        Some(own) if own.same_content(copy.assigned) || harness.prefers_own(EntryKind::SKILL) => {
            Ok(())
        }
        Some(_) => Err(Inexpressible(
            "it picks at random between that version and its own".into(),
        )),
        None => {
            let placement = harness.hide_skill(&copy.as_hidden(), builder.scope, builder.cx.facts);
            builder.place(&OutputGroup::Entry(key.clone()), placement)
        }
    };
    if let Err(Inexpressible(reason)) = closed {
        builder.gap(
            GapKind::Leak,
            key,
            harness.id(),
            format!("it reads {} too, and {reason}", copy.folder),
        );
    }
}

/// Whether the assignment's skill is for people to call, and is not to be offered to the model.
pub(crate) fn is_unlisted(assigned: &AssignedVersion, blobs: &Blobs) -> bool {
    let content = &assigned.version.content;
    content.repaired.is_some()
        && blobs
            .main_text(Kind::Skill, content)
            .and_then(Document::parse)
            .is_ok_and(|main| files::asks_to_be_unlisted(&main))
}

/// Keeps the skill off the list that the harness gives its model, or reports that it cannot.
fn unlist(builder: &mut Builder<'_>, harness: &Harness, copy: &SkillCopy<'_>) {
    let key = copy.assigned.key();
    let files = &copy.assigned.version.content.files;
    let switch = harness
        .declaration()
        .unlisted_by
        .filter(|(path, _)| *path != Kind::Skill.main_file());
    let own_switch = switch.and_then(|(path, line)| {
        Some((files.iter().find(|file| file.path.as_str() == path)?, line))
    });
    let unlisted = match own_switch {
        None => {
            let placement =
                harness.unlist_skill(&copy.as_hidden(), builder.scope, builder.cx.facts);
            builder.place(&OutputGroup::Entry(key.clone()), placement)
        }
        Some((file, line)) => match builder.cx.blobs.get(&file.print.exact) {
            Ok(bytes) if String::from_utf8_lossy(bytes).contains(line) => Ok(()),
            _ => Err(format!("the skill's own {} lacks `{line}`", file.path).into()),
        },
    };
    if let Err(Inexpressible(reason)) = unlisted {
        builder.gap(
            GapKind::Leak,
            key,
            harness.id(),
            format!("it lists the skill, which asks not to be: {reason}"),
        );
    }
}

impl SkillCopy<'_> {
    fn as_hidden(&self) -> HiddenSkill<'_> {
        let declared = if self.name == self.assigned.key().name {
            self.assigned.version.content.declared_name.as_deref()
        } else {
            None
        };
        HiddenSkill {
            name: &self.name,
            listed_as: declared.unwrap_or(self.name.as_str()),
            folder: &self.folder,
        }
    }
}

/// The line that lists a copy in the generated document, and the harnesses that get the copy.
pub(super) fn index_line(copy: &SkillCopy<'_>) -> (IndexLine, Vec<Name>) {
    let line = IndexLine {
        name: copy.name.to_string(),
        description: copy.assigned.version.content.description.clone(),
        path: format!("{}/{}", copy.folder, Kind::Skill.main_file()),
    };
    (line, copy.harnesses.clone())
}

/// Hides each committed copy of a skill that the harness reads.
pub(super) fn hide_committed(
    builder: &Builder<'_>,
    difference: &PersonalDifference<'_>,
    harness: &Harness,
    assigned: &AssignedVersion,
) -> Placement {
    let (key, facts) = (assigned.key(), builder.cx.facts);
    let main = key.main_suffix();
    let paths = difference
        .committed_output(key)
        .filter_map(|destination| destination.place.in_project());
    let folders: BTreeSet<RelPath> = paths
        .filter(|path| path.as_str().ends_with(&main))
        .filter_map(RelPath::parent)
        .collect();

    let reads = folders_read(builder, harness);
    let listed_as = assigned
        .version
        .content
        .declared_name
        .as_deref()
        .unwrap_or(key.name.as_str());
    let mut outputs = Vec::new();
    for folder in folders {
        if folder
            .parent()
            .is_some_and(|parent| reads.contains(&facts.real(&parent).into()))
        {
            let skill = HiddenSkill {
                name: &key.name,
                listed_as,
                folder: &folder.into(),
            };
            outputs.extend(harness.hide_skill(&skill, Scope::Personal, facts)?);
        }
    }
    Ok(outputs)
}
