//! The scope of a rule that applies to some files only.
//!
//! A version is scoped only if it has a scope file beside its text. Frontmatter alone does not make
//! it so, because a rule that was always loaded must not go out of sight through an edit.

use serde_json::{Value, json};

use crate::formats::frontmatter::Document;
use crate::formats::glob::Glob;
use crate::formats::{Blobs, json};
use crate::model::{AssignedVersion, Content, EntryKey, EntryKind, File, RelPath};
use crate::{Error, Result, limits, text};

const SCOPE_FILE: &str = "scope.json";

/// The words around a rule that is always loaded, and those that a pointer starts with.
const STATED_START: &str = "The following applies only to files that match ";
const STATED_END: &str = "(This ends the rule for those files.)";
const POINTER_START: &str = "Before you work on files that match ";

/// The keys with which the frontmatter of different tools names a rule's files.
const PATH_KEYS: &[&str] = &["paths", "globs", "applyTo"];

/// The files that a rule is for. It is empty for a rule that is for all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleScope {
    pub(crate) paths: Vec<String>,
    /// The folder whose AGENTS.md the rule is, if it is one.
    pub(crate) folder: Option<RelPath>,
}

pub(crate) fn is_scope_file(key: &EntryKey, file: &File) -> bool {
    key.is(EntryKind::RULE) && file.path.as_str() == SCOPE_FILE
}

pub(crate) fn is_scoped(assigned: &AssignedVersion) -> bool {
    assigned.key().is(EntryKind::RULE) && has_scope(&assigned.version.content)
}

pub(crate) fn has_scope(content: &Content) -> bool {
    content
        .files
        .iter()
        .any(|file| file.path.as_str() == SCOPE_FILE)
}

/// Returns the files of a rule with these globs as its scope. With none, it applies to all files,
/// whatever its frontmatter or its last version says.
pub fn with_paths(files: Vec<File>, paths: &[String]) -> Result<Vec<File>> {
    let paths = paths.iter().flat_map(|paths| split_globs(paths)).collect();
    Ok(RuleScope::of_paths(paths)?.added_to(files))
}

/// Gives a rule that is about to be published the scope that it should have. `earlier` has the
/// files of its latest version, unless the entry is new.
pub(crate) fn with_scope(
    key: &EntryKey,
    files: Vec<File>,
    earlier: Option<&[File]>,
) -> Result<Vec<File>> {
    if !key.is(EntryKind::RULE) || RuleScope::of_files(&files)?.is_some() {
        return Ok(files);
    }
    let scope = match earlier {
        None => RuleScope::of_frontmatter(&main_text(&files))?,
        Some(earlier) => match RuleScope::of_files(earlier)? {
            Some(scope) if !scope.is_empty() => {
                let declared = RuleScope::of_frontmatter(&main_text(&files))?;
                let is_unchanged =
                    RuleScope::of_frontmatter(&main_text(earlier)).is_ok_and(|old| old == declared);
                if declared.is_empty() || is_unchanged {
                    scope
                } else {
                    declared
                }
            }
            _ => RuleScope::default(),
        },
    };
    Ok(if scope.is_empty() {
        files
    } else {
        scope.added_to(files)
    })
}

/// Marks a section of AGENTS.md as being for all files, if its frontmatter could say otherwise.
pub(crate) fn kept_unscoped(files: Vec<File>) -> Vec<File> {
    match RuleScope::of_frontmatter(&main_text(&files)) {
        Ok(scope) if scope.is_empty() => files,
        _ => RuleScope::default().added_to(files),
    }
}

/// The line on which the frontmatter of an unscoped rule names paths, if it does.
pub(crate) fn unused_paths_line(files: &[File]) -> Option<usize> {
    let source = main_text(files);
    let is_unused = RuleScope::of_files(files).ok()?.is_none()
        && !RuleScope::of_frontmatter(&source).ok()?.is_empty();
    let document = Document::parse(&source).ok().filter(|_| is_unused)?;
    PATH_KEYS.iter().find_map(|key| document.line_of(key))
}

/// One file from which [`with_scope`] makes the same rule again.
pub(crate) fn source_text(files: &[File]) -> Result<String> {
    let source = main_text(files);
    let scope = RuleScope::of_files(files)?.unwrap_or_default();
    Ok(match RuleScope::of_frontmatter(&source) {
        Ok(declared) if declared == scope => source,
        _ if scope.is_empty() => body_of(&source),
        _ => scope.with_frontmatter(&body_of(&source)),
    })
}

/// A scoped rule's text without its frontmatter.
pub(crate) fn body_of(source: &str) -> String {
    match Document::parse(source) {
        Ok(document) if document.keys().next().is_some() => {
            let body = document.body();
            let body = body
                .strip_prefix('\n')
                .or(body.strip_prefix("\r\n"))
                .unwrap_or(body);
            body.to_owned()
        }
        _ => source.to_owned(),
    }
}

/// A harness's generated rules, without the scoped ones among them.
pub(crate) fn without_scoped(rules: &str) -> String {
    let (mut kept, mut is_inside) = (String::new(), false);
    for line in rules.split_inclusive('\n') {
        is_inside |= line.starts_with(STATED_START);
        if !is_inside && !line.starts_with(POINTER_START) {
            kept += line;
        }
        is_inside &= line.trim_end() != STATED_END;
    }
    if kept.len() == rules.len() {
        return kept;
    }
    format!("{}\n", kept.trim_end())
}

/// The globs that a rule's files scope it to. There are none for a rule that applies to all files.
pub fn paths_of(files: &[File]) -> Result<Vec<String>> {
    Ok(RuleScope::of_files(files)?.unwrap_or_default().paths)
}

/// The author's text among a rule's files. A fault in it is reported when the rule is prepared.
pub(super) fn main_text(files: &[File]) -> String {
    let main = files.iter().find(|file| file.path.as_str() != SCOPE_FILE);
    main.and_then(|main| Some(text::decode("", &main.bytes).ok()?.into_owned()))
        .unwrap_or_default()
}

impl RuleScope {
    pub(crate) fn of_folder(folder: RelPath) -> Self {
        let mut glob = String::new();
        for c in folder.as_str().chars() {
            if "[]{}?".contains(c) {
                glob.push('\\');
            }
            glob.push(c);
        }
        Self {
            paths: vec![format!("{glob}/**")],
            folder: Some(folder),
        }
    }

    /// The scope and the body of a scoped version.
    pub(crate) fn of_version(content: &Content, blobs: &Blobs) -> Result<(Self, String)> {
        let files = blobs.files(&content.files)?;
        Ok((
            Self::of_files(&files)?.unwrap_or_default(),
            body_of(&main_text(&files)),
        ))
    }

    /// Reads the scope file, if there is one.
    pub(crate) fn of_files(files: &[File]) -> Result<Option<Self>> {
        let Some(file) = files.iter().find(|file| file.path.as_str() == SCOPE_FILE) else {
            return Ok(None);
        };
        let data = json::read(&text::decode(SCOPE_FILE, &file.bytes)?, |top| {
            Ok(top.to_value())
        })?;
        match data["folder"].as_str() {
            Some(folder) => Ok(Some(Self::of_folder(folder.parse()?))),
            None => Self::of_paths(globs_in(&data["paths"])).map(Some),
        }
    }

    pub(crate) fn of_frontmatter(source: &str) -> Result<Self> {
        let document = match Document::parse(source) {
            Ok(document) => document,
            // A rule may start with `---` and have no frontmatter at all.
            Err(error) => {
                let mut head = source.lines().take(20);
                let names_paths = head.any(|line| {
                    PATH_KEYS
                        .iter()
                        .any(|key| line.starts_with(&format!("{key}:")))
                });
                return if names_paths {
                    Err(error)
                } else {
                    Ok(Self::default())
                };
            }
        };
        let at_line = |key: &str, error: Error| {
            error.about(format_args!("line {}", document.line_of(key).unwrap_or(1)))
        };
        if let Some(folder) = document.text("folder") {
            let folder = folder
                .trim_matches('/')
                .parse()
                .map_err(|error| at_line("folder", error))?;
            return Ok(Self::of_folder(folder));
        }
        let found = PATH_KEYS
            .iter()
            .find_map(|key| Some((*key, document.get(key)?)));
        let Some((key, value)) =
            found.filter(|_| document.get("alwaysApply") != Some(&json!(true)))
        else {
            return Ok(Self::default());
        };
        let paths = globs_in(value);
        if paths
            .iter()
            .any(|path| matches!(path.as_str(), "**" | "**/*"))
        {
            return Ok(Self::default());
        }
        Self::of_paths(paths).map_err(|error| at_line(key, error))
    }

    pub(crate) fn of_paths(paths: Vec<String>) -> Result<Self> {
        limits::RULE_PATHS.check("its scope", paths.len())?;
        let mut scope = Self::default();
        for path in paths {
            let path = path.trim_start_matches("./").to_owned();
            Glob::parse(&path)?;
            if !scope.paths.contains(&path) {
                scope.paths.push(path);
            }
        }
        Ok(scope)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn file(&self) -> File {
        let (key, value) = self.field();
        File {
            path: RelPath::fixed(SCOPE_FILE),
            bytes: format!("{:#}\n", json!({key: value})).into(),
            executable: false,
        }
    }

    /// The body below frontmatter that states this scope.
    pub(crate) fn with_frontmatter(&self, body: &str) -> String {
        let (key, value) = self.field();
        let body = format!("{}{body}", text::line_end(body));
        Document::from_body(&body).with(key, value).to_string()
    }

    /// The body between two sentences that say which files it is for.
    pub(crate) fn stated(&self, body: &str) -> String {
        let body = text::with_lf(body.trim_start_matches(text::BOM));
        format!(
            "{STATED_START}{}:\n\n{}\n\n{STATED_END}\n",
            self.shown(),
            body.trim_matches('\n').trim_end()
        )
    }

    /// One sentence that tells the model where the rule is.
    pub(crate) fn pointer(&self, file: &RelPath) -> String {
        format!("{}`{file}` and follow it.\n", self.pointer_start())
    }

    pub(super) fn pointer_start(&self) -> String {
        format!("{POINTER_START}{}, read ", self.shown())
    }

    fn shown(&self) -> String {
        text::join(self.paths.iter().map(|path| format!("`{path}`")), " or ")
    }

    fn field(&self) -> (&'static str, Value) {
        match &self.folder {
            Some(folder) => ("folder", json!(folder.as_str())),
            None => ("paths", json!(self.paths)),
        }
    }

    pub(crate) fn added_to(&self, mut files: Vec<File>) -> Vec<File> {
        files.retain(|file| file.path.as_str() != SCOPE_FILE);
        files.push(self.file());
        files
    }
}

/// Reads a list of globs. Unquoted globs are often not valid YAML, and then come as the text that
/// was typed, with its dashes or brackets.
fn globs_in(value: &Value) -> Vec<String> {
    let typed = match value {
        Value::Array(items) => return items.iter().flat_map(globs_in).collect(),
        Value::Null => return Vec::new(),
        Value::String(typed) => typed.trim().to_owned(),
        other => other.to_string(),
    };
    let in_brackets = typed
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let items: Vec<&str> = match typed.strip_prefix("- ") {
        Some(list) => list.split(" - ").collect(),
        None => vec![
            in_brackets
                .filter(|inner| !inner.contains(']'))
                .unwrap_or(&typed),
        ],
    };
    let globs = items.into_iter().flat_map(split_globs);
    globs
        .map(|glob| glob.trim_matches(['"', '\'']).to_owned())
        .filter(|glob| !glob.is_empty())
        .collect()
}

/// Splits at each comma that is outside braces.
fn split_globs(text: &str) -> Vec<String> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    parts.map(|part| part.trim().to_owned()).collect()
}
