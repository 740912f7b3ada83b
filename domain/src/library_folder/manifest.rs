//! Parses `library.toml`. Every error names its line and, for a slip, the name that was meant.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use strum::VariantNames;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::setup::EntrySettings;
use super::{FORMAT, manifest_path};
use crate::harness::Harnesses;
use crate::kinds::rule::RuleScope;
use crate::library::{Audience, Project, SetProject};
use crate::model::{Name, Selector, State, Target, Terms};
use crate::requires::Profile;
use crate::{Error, Result, text};

type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Manifest {
    pub(super) id: Name,
    /// Counts the exports that have changed the folder, by which an older copy of it is known.
    pub(super) export: u32,
    pub(super) groups: Vec<AtLine<Name>>,
    pub(super) projects: Vec<AtLine<Project>>,
    pub(super) assignments: Vec<AtLine<Written>>,
    pub(super) entries: Vec<AtLine<(Selector, EntryOptions)>>,
}

pub(super) struct AtLine<T> {
    pub(super) line: usize,
    pub(super) value: T,
}

/// An assignment whose names have not been looked up yet.
pub(super) struct Written {
    pub(super) audience: Audience,
    pub(super) subject: WrittenSubject,
    pub(super) target: Target,
    pub(super) terms: Terms,
}

pub(super) enum WrittenSubject {
    Entry(Selector),
    Pack(Name, Option<Profile>),
}

/// What an entry's files cannot say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct EntryOptions {
    pub(super) settings: EntrySettings,
    pub(super) allow_literal: bool,
    pub(super) form: RuleForm,
    /// The form of each pinned version that has another than the default.
    pub(super) versions: BTreeMap<u32, RuleForm>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RuleForm {
    /// `None` leaves the scope to the rule's frontmatter.
    pub(super) scope: Option<RuleScope>,
    pub(super) abuts_next: bool,
}

const FORM_KEYS: [&str; 3] = ["paths", "folder", "abuts_next"];

pub(super) fn at_line(line: usize, error: Error) -> Error {
    // A slip in a file is no fault of the command's arguments.
    error
        .as_invalid()
        .about(format_args!("{}:{line}", manifest_path()))
}

/// The error for a name that is none of the choices.
pub(super) fn unknown<T: Display>(
    what: &str,
    typed: &str,
    choices: impl IntoIterator<Item = T>,
) -> Error {
    let typed = text::excerpt(typed, 200);
    match text::nearest(&typed, choices) {
        Some(near) => Error::invalid(format!(
            "there is no {what} `{typed}`; did you mean `{near}`?"
        )),
        None => Error::invalid(format!("there is no {what} `{typed}`")),
    }
}

struct Parser<'a> {
    /// The offset of each line's start.
    lines: Vec<usize>,
    harnesses: &'a Harnesses,
}

/// The values of a table whose keys are all known.
struct Fields<'v, 'a>(BTreeMap<&'v str, &'v Value<'a>>);

impl<'v, 'a> Fields<'v, 'a> {
    fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'v Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.0.get(key).copied().map(read).transpose()
    }
}

impl Manifest {
    pub(super) fn parse(bytes: &[u8], harnesses: &Harnesses) -> Result<Self> {
        let source = text::decode(manifest_path(), bytes)?;
        let ends = source.match_indices('\n').map(|(at, _)| at + 1);
        let parser = Parser {
            lines: [0].into_iter().chain(ends).collect(),
            harnesses,
        };
        let top = DeTable::parse(&source).map_err(|error| {
            let line = parser.line_at(error.span().unwrap_or_default().start);
            at_line(line, Error::invalid(error.message()))
        })?;
        parser.manifest(&Spanned::new(0..0, DeValue::Table(top.into_inner())))
    }
}

impl Parser<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|start| *start <= offset)
    }

    fn line<T>(&self, spanned: &Spanned<T>) -> usize {
        self.line_at(spanned.span().start)
    }

    fn manifest(&self, top: &Value<'_>) -> Result<Manifest> {
        // A later format may have other keys, so it is refused before they are.
        if let Some(format) = top.get_ref().get("format") {
            let format = self.number(format)?;
            if format != FORMAT {
                return Err(Error::newer_format(manifest_path(), format, FORMAT));
            }
        }
        let top = self.fields(
            top,
            &[
                "format", "id", "export", "org", "groups", "projects", "entries",
            ],
        )?;
        let id = top.read("id", |id| self.parsed(id))?.ok_or_else(|| {
            let hint = "add a line such as `id = \"agent-config\"` at the top, with a name that \
                        no other folder has";
            at_line(1, Error::invalid("there is no `id`").hint(hint))
        })?;
        let mut manifest = Manifest {
            id,
            export: top
                .read("export", |export| self.number(export))?
                .unwrap_or(0),
            groups: Vec::new(),
            projects: Vec::new(),
            assignments: Vec::new(),
            entries: Vec::new(),
        };
        if let Some(org) = top.read("org", |org| self.fields(org, &["assign"]))? {
            manifest
                .assignments
                .extend(self.assignments(&org, &Audience::Everywhere)?);
        }
        for (name, table) in top
            .read("groups", |groups| self.named::<Name>(groups))?
            .unwrap_or_default()
        {
            let fields = self.fields(table, &["assign"])?;
            manifest
                .assignments
                .extend(self.assignments(&fields, &Audience::Group(name.value.clone()))?);
            manifest.groups.push(name);
        }
        for (name, table) in top
            .read("projects", |projects| self.named::<Name>(projects))?
            .unwrap_or_default()
        {
            let fields = self.fields(table, &["groups", "remote", "path", "assign"])?;
            manifest
                .assignments
                .extend(self.assignments(&fields, &Audience::Project(name.value.clone()))?);
            let line = fields
                .0
                .get("groups")
                .map_or(name.line, |groups| self.line(groups));
            manifest.projects.push(AtLine {
                line,
                value: self.project(name.value, &fields)?,
            });
        }
        for (name, table) in top
            .read("entries", |entries| self.named::<String>(entries))?
            .unwrap_or_default()
        {
            let selector = selector(&name.value).map_err(|error| at_line(name.line, error))?;
            manifest.entries.push(AtLine {
                line: name.line,
                value: (selector, self.entry_options(table)?),
            });
        }
        Ok(manifest)
    }

    fn project(&self, name: Name, fields: &Fields<'_, '_>) -> Result<Project> {
        let mut project = Project::new(name.clone());
        for (key, value) in &fields.0 {
            let mut set = SetProject::new(name.clone());
            match *key {
                "groups" => set.add_groups = self.list(value, |group| self.parsed(group))?,
                "remote" => set.remote = Some(self.text(value)?.to_owned()),
                "path" => set.path = Some(self.text(value)?.to_owned()),
                _ => continue,
            }
            project = set
                .applied_to(project)
                .map_err(|error| at_line(self.line(value), error))?;
        }
        Ok(project)
    }

    fn assignments(
        &self,
        fields: &Fields<'_, '_>,
        audience: &Audience,
    ) -> Result<Vec<AtLine<Written>>> {
        let one = |item: &Value<'_>| {
            Ok(AtLine {
                line: self.line(item),
                value: self.assignment(item, audience.clone())?,
            })
        };
        Ok(fields
            .read("assign", |items| self.list(items, one))?
            .unwrap_or_default())
    }

    fn assignment(&self, item: &Value<'_>, audience: Audience) -> Result<Written> {
        let entry = |value: &Value<'_>| {
            selector(self.text(value)?).map_err(|error| at_line(self.line(value), error))
        };
        if item.get_ref().is_str() {
            return Ok(Written {
                audience,
                subject: WrittenSubject::Entry(entry(item)?),
                target: Target::default(),
                terms: Terms::default(),
            });
        }
        let fields = self.fields(
            item,
            &[
                "entry", "pack", "profile", "harness", "surface", "pin", "enforced", "off",
            ],
        )?;
        let harness = |value: &Value<'_>| {
            let typed = self.text(value)?;
            let found = self
                .harnesses
                .find(typed)
                .map_err(|_| unknown("harness", typed, self.harnesses.ids()));
            Ok(found
                .map_err(|error| at_line(self.line(value), error))?
                .id()
                .clone())
        };
        let target = Target {
            harness: fields.read("harness", harness)?,
            surface: fields.read("surface", |value| self.word("surface", value))?,
        };
        let terms = Terms {
            pin: fields.read("pin", |value| self.number(value))?,
            enforced: self.flag(&fields, "enforced")?,
            off: self.flag(&fields, "off")?,
        };
        let profile = fields.read("profile", |value| self.word("profile", value))?;
        let subject = match (
            fields.read("entry", entry)?,
            fields.read("pack", |value| self.parsed(value))?,
        ) {
            (Some(entry), None) if profile.is_none() => WrittenSubject::Entry(entry),
            (None, Some(pack)) if terms.pin.is_none() => WrittenSubject::Pack(pack, profile),
            _ => {
                let problem = "an assignment has either `entry`, which may have a `pin`, or \
                               `pack`, which may have a `profile`";
                return Err(at_line(self.line(item), Error::invalid(problem)));
            }
        };
        Ok(Written {
            audience,
            subject,
            target,
            terms,
        })
    }

    fn entry_options(&self, table: &Value<'_>) -> Result<EntryOptions> {
        let keys = ["state", "pack", "project_only", "allow_literal", "versions"];
        let fields = self.fields(table, &[&keys[..], &FORM_KEYS].concat())?;
        let mut versions = BTreeMap::new();
        for (number, form) in fields
            .read("versions", |table| self.named::<u32>(table))?
            .unwrap_or_default()
        {
            versions.insert(
                number.value,
                self.rule_form(&self.fields(form, &FORM_KEYS)?)?,
            );
        }
        Ok(EntryOptions {
            settings: EntrySettings {
                state: fields
                    .read("state", |value| self.word("state", value))?
                    .unwrap_or(State::Live),
                pack: fields.read("pack", |value| self.parsed(value))?,
                project_only: self.flag(&fields, "project_only")?,
            },
            allow_literal: self.flag(&fields, "allow_literal")?,
            form: self.rule_form(&fields)?,
            versions,
        })
    }

    fn rule_form(&self, fields: &Fields<'_, '_>) -> Result<RuleForm> {
        let paths = |value: &Value<'_>| {
            let globs = self.list(value, |glob| Ok(self.text(glob)?.to_owned()))?;
            RuleScope::of_paths(globs).map_err(|error| at_line(self.line(value), error))
        };
        let folder = fields
            .read("folder", |value| self.parsed(value))?
            .map(RuleScope::of_folder);
        Ok(RuleForm {
            scope: folder.or(fields.read("paths", paths)?),
            abuts_next: self.flag(fields, "abuts_next")?,
        })
    }

    fn table<'v, 'a>(&self, value: &'v Value<'a>) -> Result<&'v DeTable<'a>> {
        value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.expected("a table", value))
    }

    fn fields<'v, 'a>(&self, value: &'v Value<'a>, known: &[&str]) -> Result<Fields<'v, 'a>> {
        let mut fields = BTreeMap::new();
        for (key, value) in self.table(value)? {
            let name: &str = key.get_ref();
            if !known.contains(&name) {
                let hint = format!(
                    "the keys here are {}; put quotes around a name that has a dot",
                    known.join(", ")
                );
                return Err(at_line(
                    self.line(key),
                    unknown("key", name, known).hint(hint),
                ));
            }
            fields.insert(name, value);
        }
        Ok(Fields(fields))
    }

    /// The values of a table whose keys are names.
    fn named<'v, 'a, T: FromStr<Err: Display>>(
        &self,
        value: &'v Value<'a>,
    ) -> Result<Vec<(AtLine<T>, &'v Value<'a>)>> {
        let mut named = Vec::new();
        for (key, value) in self.table(value)? {
            let line = self.line(key);
            let name = key
                .get_ref()
                .parse()
                .map_err(|error| at_line(line, Error::invalid(error)))?;
            named.push((AtLine { line, value: name }, value));
        }
        Ok(named)
    }

    fn list<T>(&self, value: &Value<'_>, read: impl Fn(&Value<'_>) -> Result<T>) -> Result<Vec<T>> {
        let items = value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.expected("a list in brackets", value))?;
        items.iter().map(read).collect()
    }

    fn text<'v>(&self, value: &'v Value<'_>) -> Result<&'v str> {
        value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.expected("a text in quotes", value))
    }

    fn parsed<T: FromStr<Err = Error>>(&self, value: &Value<'_>) -> Result<T> {
        self.text(value)?
            .parse()
            .map_err(|error: Error| at_line(self.line(value), error))
    }

    fn word<T: FromStr + VariantNames>(&self, what: &str, value: &Value<'_>) -> Result<T> {
        let typed = self.text(value)?;
        let error = || {
            unknown(what, typed, T::VARIANTS)
                .hint(format!("use one of: {}", T::VARIANTS.join(", ")))
        };
        typed
            .parse()
            .map_err(|_| at_line(self.line(value), error()))
    }

    fn number(&self, value: &Value<'_>) -> Result<u32> {
        let number = value
            .get_ref()
            .as_integer()
            .and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok());
        number.ok_or_else(|| self.expected("a whole number", value))
    }

    fn flag(&self, fields: &Fields<'_, '_>, key: &str) -> Result<bool> {
        let read = |value: &Value<'_>| {
            value
                .get_ref()
                .as_bool()
                .ok_or_else(|| self.expected("true or false", value))
        };
        Ok(fields.read(key, read)?.unwrap_or(false))
    }

    fn expected(&self, what: &str, value: &Value<'_>) -> Error {
        at_line(
            self.line(value),
            Error::invalid(format!("this must be {what}")),
        )
    }
}

fn selector(typed: &str) -> Result<Selector> {
    let kinds = || crate::model::EntryKind::all().map(|kind| kind.word());
    match typed.split_once('/') {
        Some((kind, _)) if !kinds().any(|known| known == kind) => {
            Err(unknown("kind", kind, kinds()))
        }
        _ => typed.parse(),
    }
}
