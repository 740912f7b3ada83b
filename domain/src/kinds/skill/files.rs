//! A skill's files: which belong to it, and what the library keeps about them.

use std::collections::BTreeSet;

use bytes::Bytes;
use serde_json::{Value, json};

use crate::formats::frontmatter::Document;
use crate::formats::{Blobs, Prepared};
use crate::model::{Content, File, Kind, Name, RelPath};
use crate::{Error, NextStep, Result, limits, text};

const MAIN: &str = "SKILL.md";

/// The first line of a file that a projector adds to a skill's folder.
pub const ADDED_FILE_MARKER: &str =
    "# Added by Flicker for one harness. It is no part of the skill.\n";

/// A skill is named by its frontmatter, slugged, else by its folder.
pub fn name_of(files: &[File], folder: &str) -> Result<Name> {
    let document = read(&files[main_index(files)?])?;
    let name = document
        .text("name")
        .and_then(Name::slug)
        .or_else(|| Name::slug(folder));
    name.ok_or_else(|| {
        Error::invalid("the skill has no usable name")
            .hint("add `name: my-skill` to its frontmatter")
    })
}

/// The SKILL.md that `skill new` starts from. It is a draft until it has a description.
pub fn scaffold(name: &Name) -> Result<String> {
    limits::SKILL_NAME_CHARS.check("the name", name.as_str().chars().count())?;
    let body = format!("\n# {name}\n\nWrite the steps that the agent should follow.\n");
    let guide = "# Say what the skill does and when to use it: this is all that the model sees until it \
         opens the skill.";
    let head = Document::from_body(&body)
        .with("name", name.as_str())
        .with("description", "")
        .to_string();
    Ok(head.replacen("description:", &format!("{guide}\ndescription:"), 1))
}

pub fn is_main(file_name: &str) -> bool {
    file_name.eq_ignore_ascii_case(MAIN)
}

/// Whether the skill is for people to call, and is not to be offered to the model.
pub(crate) fn asks_to_be_unlisted(main: &Document) -> bool {
    main.get("disable-model-invocation")
        .is_some_and(|switch| *switch == true || switch == "true")
}

/// Whether a file was left in a skill's folder by a file manager, an interpreter or a projector,
/// and so is not part of the skill.
pub fn is_litter(path: &RelPath, bytes: &[u8]) -> bool {
    path.as_str()
        .split('/')
        .any(|part| matches!(part, ".DS_Store" | "__pycache__"))
        || (path.as_str() == ".ignore" && bytes == b"*\n")
        || bytes.starts_with(ADDED_FILE_MARKER.trim_end().as_bytes())
}

/// Whether this is a `.env` file, which often holds credentials. Templates such as `.env.example`
/// do not count.
pub fn is_env_file(file_name: &str) -> bool {
    let is_template = [".example", ".sample", ".template"]
        .iter()
        .any(|ending| file_name.ends_with(ending));
    file_name == ".env" || (file_name.starts_with(".env.") && !is_template)
}

pub(crate) fn main_index(files: &[File]) -> Result<usize> {
    files
        .iter()
        .position(|file| is_main(file.path.as_str()))
        .ok_or_else(|| {
            Error::invalid("there is no SKILL.md")
                .remedy(NextStep::StartSkill.tail(" to start a skill"))
        })
}

pub(super) fn prepare(name: &Name, files: &[File]) -> Result<Prepared> {
    check_folder(files)?;
    limits::SKILL_NAME_CHARS.check("the name", name.as_str().chars().count())?;
    let main_at = main_index(files)?;
    let main = File {
        path: RelPath::fixed(MAIN),
        ..files[main_at].clone()
    };
    let mut document = read(&main)?;
    let mut warnings = Vec::new();

    let mut repairs = document.repairs.clone();
    if !std::str::from_utf8(&main.bytes).is_ok_and(|text| !text.starts_with(text::BOM)) {
        repairs.push("it starts with a byte-order mark".into());
    }
    let declared = document.text("name").map(str::to_owned);
    let slug = declared.as_deref().and_then(Name::slug);
    if slug.as_ref().unwrap_or(name) != name || Name::slug(name.as_str()).as_ref() != Some(name) {
        let expected = slug
            .or_else(|| Name::slug(name.as_str()))
            .map(|slug| slug.to_string())
            .unwrap_or_default();
        return Err(
            Error::invalid(format!("this skill's name is `{expected}`, not `{name}`")).hint(
                "a skill is named by the `name` in its frontmatter, in lower case with hyphens",
            ),
        );
    }
    let usable = |declared: &String| {
        slug.is_some() && declared.chars().count() as u64 <= limits::SKILL_NAME_CHARS.max
    };
    let declared = declared.filter(usable);
    match &declared {
        None => {
            repairs.push("it has no usable `name`".into());
            document = document.with("name", name.as_str());
        }
        Some(declared) if *name != **declared => {
            warnings.push(format!(
                "the name {declared:?} is not lower case with hyphens; the entry is `{name}`"
            ));
        }
        Some(_) => {}
    }

    if let Some((metadata, repair)) = repaired_metadata(&document) {
        repairs.push(repair.into());
        document = document.with("metadata", metadata);
    }

    let written = document.text("description").map(str::to_owned);
    let described = written.is_some();
    let first_line = || {
        document
            .first_body_line()
            .map(|line| text::excerpt(line, 1_000))
    };
    let description = written
        .or_else(first_line)
        .unwrap_or_else(|| name.to_string());
    if !described {
        document = document.with("description", description.as_str());
    }
    if !repairs.is_empty() {
        warnings.push(format!(
            "SKILL.md is repaired where it is projected: {}",
            repairs.join("; ")
        ));
    }
    if files[main_at].path != main.path {
        warnings.push(format!(
            "{} is projected as SKILL.md, the only spelling that harnesses read",
            files[main_at].path
        ));
    }
    for nested in files
        .iter()
        .filter(|file| file.path.depth() > 1 && file.path.file_name() == MAIN)
    {
        warnings.push(format!(
            "some harnesses list {} as a skill of its own",
            nested.path
        ));
    }

    let mut blobs = Blobs::default();
    let with_main = files
        .iter()
        .enumerate()
        .map(|(at, file)| if at == main_at { &main } else { file });
    let references = blobs.add_all(with_main);
    let repaired = if !repairs.is_empty() || !described {
        Some(File {
            bytes: document.to_string().into(),
            ..main
        })
    } else {
        // A sync reads SKILL.md only if `repaired` is set, and it must see
        // `disable-model-invocation` to translate it. So the unchanged file is recorded.
        asks_to_be_unlisted(&document).then_some(main)
    };
    let content = Content {
        files: references,
        repaired: repaired.map(|file| blobs.add(&file)),
        abuts_next: false,
        description,
        described,
        declared_name: declared.filter(|declared| *name != **declared),
        requires: document.requires(),
        tier: document
            .extension("tier")
            .and_then(|tier| tier.as_str())
            .map(str::to_owned),
    };
    let mut prepared = Prepared {
        content,
        blobs,
        warnings,
    };
    prepared.check_description()?;
    Ok(prepared)
}

/// Returns a valid `metadata` and what was wrong, if it needs repair. A harness drops a skill whose
/// `metadata` is not a map, or whose short description is not text.
fn repaired_metadata(document: &Document) -> Option<(Value, &'static str)> {
    let metadata = document.get("metadata")?;
    if !metadata.is_object() {
        return Some((json!({"value": metadata}), "`metadata` is not a map"));
    }
    let short = metadata
        .get("short-description")
        .filter(|short| !short.is_string() && !short.is_null())?;
    let mut repaired = metadata.clone();
    repaired["short-description"] = short.to_string().into();
    Some((repaired, "`metadata.short-description` is not text"))
}

fn read(main: &File) -> Result<Document> {
    limits::SKILL_MAIN_BYTES.check(&main.path, main.bytes.len())?;
    let source = text::decode(&main.path, &main.bytes)?;
    if source.trim().is_empty() {
        return Err(Error::invalid(format!("{} is empty", main.path))
            .hint("give it a description and its steps"));
    }
    Document::parse(&source).map_err(|error| error.about(Kind::Skill.main_file()))
}

pub(crate) fn check_folder(files: &[File]) -> Result<()> {
    limits::SKILL_FILES.check("the folder", files.len())?;
    limits::SKILL_BYTES.check(
        "the folder",
        files.iter().map(|file| file.bytes.len()).sum::<usize>(),
    )?;
    let mut paths = BTreeSet::new();
    for file in files {
        limits::SKILL_FILE_BYTES.check(&file.path, file.bytes.len())?;
        limits::SKILL_DEPTH.check(&file.path, file.path.depth())?;
        if !paths.insert(text::folded_name(file.path.as_str())) {
            return Err(Error::invalid(format!(
                "two files are named {}, apart from case or Unicode form",
                file.path
            ))
            .hint("rename one: they would overwrite each other on macOS and Windows"));
        }
    }
    let is_folder_too = |path: &&String| {
        path.match_indices('/')
            .any(|(at, _)| paths.contains(&path[..at]))
    };
    match paths.iter().find(is_folder_too) {
        Some(path) => Err(Error::invalid(format!(
            "{path} lies in a folder that has the name of a file"
        ))),
        None => Ok(()),
    }
}

/// The folder name and files of a skill that a browser has uploaded. `earlier` is its latest
/// version, if it has one.
///
/// A browser gives each path from the folder's own name on, and sends no exec bit.
pub fn from_upload(
    uploads: &[(String, Bytes)],
    earlier: &Content,
) -> Result<(Option<String>, Vec<File>)> {
    let top = uploads
        .first()
        .and_then(|(path, _)| path.split_once('/'))
        .map(|(top, _)| format!("{top}/"));
    let top = top.filter(|top| uploads.iter().all(|(path, _)| path.starts_with(top)));
    let mut files = Vec::new();
    for (path, bytes) in uploads {
        if path.split('/').any(|part| part == ".git") {
            continue;
        }
        let path: RelPath = path[top.as_ref().map_or(0, String::len)..].parse()?;
        // The file has already been uploaded, so its owner gets an error instead of a silent
        // omission.
        if is_env_file(path.file_name()) {
            return Err(Error::invalid(format!(
                "{path} usually holds credentials, which everyone would get"
            ))
            .hint("upload the folder without it"));
        }
        if !is_litter(&path, bytes) {
            let earlier_file = earlier.files.iter().find(|file| file.path == path);
            let executable = earlier_file.map_or(bytes.starts_with(b"#!"), |file| file.executable);
            files.push(File {
                path,
                bytes: bytes.clone(),
                executable,
            });
        }
    }
    Ok((top, files))
}
