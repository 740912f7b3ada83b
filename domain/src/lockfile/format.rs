//! Parses and prints a lockfile. Its lines are sorted, independent and free of timestamps, so that
//! it diffs and merges well.

use std::borrow::Cow;
use std::fmt;
use std::fmt::Write;
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{LockedAssignment, LockedSource, Lockfile, NEWEST_FORMAT, too_new};
use crate::harness::FilePath;
use crate::model::{Fingerprint, Name, RelPath};
use crate::projection::{Destination, InDocument, LockedEntry, OutputGroup, Written};
use crate::{Error, ErrorKind, Result, text};

/// The characters that are percent-encoded in a word of a line.
const IN_WORD: &AsciiSet = &CONTROLS.add(b' ').add(b'%');
/// The characters that are percent-encoded in one segment of a config key.
const IN_KEY_PART: &AsciiSet = &IN_WORD.add(b'/');

impl Lockfile {
    /// Parses a lockfile. One with merge conflict markers is read as the union of both sides.
    pub(crate) fn parse(source: &str) -> Result<Self> {
        let mut lockfile = Self::default();
        let mut harnesses = Vec::new();
        let mut has_format = false;
        let mut words = Vec::new();
        for (number, line) in (1..).zip(source.lines()) {
            words.clear();
            words.extend(line.split_ascii_whitespace());
            let read = match words[..] {
                [] => Ok(()),
                [first, ..] if first.starts_with('#') => Ok(()),
                ["<<<<<<<" | "|||||||" | "=======" | ">>>>>>>", ..] => {
                    lockfile.merged = true;
                    Ok(())
                }
                ["format", format @ ("1" | "2")] => {
                    has_format = true;
                    lockfile.needs_format_2 |= format == "2";
                    Ok(())
                }
                ["format", format] => {
                    return Err(Error::newer_format(
                        "it",
                        text::excerpt(format, 20),
                        NEWEST_FORMAT,
                    ));
                }
                _ if !has_format => Err(Error::invalid("`format` must come first")),
                ["library", id] => lockfile.set_library(id),
                ["harnesses", ref names @ ..] => {
                    names_of(names.iter().copied()).map(|names| harnesses.extend(names))
                }
                _ => lockfile.read_line(&words, &harnesses),
            };
            // A usage error here can only mean an unknown kind of entry, which a newer release must
            // have written.
            let read = read.map_err(|error| {
                if error.kind == ErrorKind::Usage {
                    too_new(&error)
                } else {
                    error
                }
            });
            read.map_err(|error| error.about(format_args!("line {number}")))?;
        }
        if lockfile.library_id.is_empty() {
            return Err(Error::invalid("it names no library"));
        }
        lockfile.assignments.sort();
        for name in harnesses {
            if !lockfile.harnesses.contains(&name) {
                lockfile.harnesses.push(name);
            }
        }
        Ok(lockfile)
    }

    fn set_library(&mut self, id: &str) -> Result<()> {
        if !self.library_id.is_empty() && self.library_id != id {
            return Err(Error::invalid("it names two libraries"));
        }
        self.library_id = id.parse::<Name>()?.to_string();
        Ok(())
    }

    pub(super) fn read_line(&mut self, words: &[&str], harnesses: &[Name]) -> Result<()> {
        match *words {
            ["follow", "lock", project] => self.locked_project = Some(project.parse()?),
            [
                key,
                "assigned",
                reach @ ("org" | "project"),
                "version",
                version,
                ref details @ ..,
            ] => {
                self.assignments
                    .push(LockedAssignment::parse(key, reach, version, details)?);
            }
            [key, "source", at, digest] => self.sources.push(LockedSource {
                key: key.parse()?,
                path: decode(at)?.parse()?,
                digest: digest.parse()?,
            }),
            ["scaffold", at, what] => {
                self.scaffolds
                    .insert((parse_path(at)?, decode(what)?.into()));
            }
            ["rules", "block", block, digest] => self
                .blocks
                .push((block.parse().map_err(|_| malformed())?, digest.parse()?)),
            [key, "version", version, ref details @ ..] => self
                .entries
                .push(parse_entry(key, version, details, harnesses)?),
            [group, "file", at, digest, ref details @ ..] => {
                self.written.push(parse_written(
                    group,
                    Destination::file(parse_path(at)?),
                    digest,
                    details,
                )?);
            }
            [group, shape @ ("key" | "item"), at, key, digest] => {
                let item = (shape == "item").then(|| digest.parse()).transpose()?;
                let destination = Destination {
                    place: parse_path(at)?,
                    key: key
                        .split('/')
                        .map(|part| Ok(decode(part)?.into()))
                        .collect::<Result<_>>()?,
                    item,
                };
                self.written
                    .push(parse_written(group, destination, digest, &[])?);
            }
            _ => return Err(malformed()),
        }
        Ok(())
    }
}

/// Parses a `KEY version N` line. The entry goes to all of `harnesses` unless it has `for=`.
fn parse_entry(
    key: &str,
    version: &str,
    details: &[&str],
    harnesses: &[Name],
) -> Result<LockedEntry> {
    let mut locked = LockedEntry {
        key: key.parse()?,
        version: number(version)?,
        enforced: false,
        is_in_repo: false,
        harnesses: harnesses.to_vec(),
        in_document: None,
    };
    for detail in details {
        match detail.split_once('=') {
            None if *detail == "enforced" => locked.enforced = true,
            None if *detail == "in-repo" => locked.is_in_repo = true,
            Some(("for", names)) => {
                locked.harnesses = names_of(names.split(',').filter(|name| !name.is_empty()))?
            }
            Some((section @ ("project" | "org"), at)) => {
                let (position, size) = at.split_once('+').ok_or_else(malformed)?;
                locked.in_document = Some(InDocument {
                    appendix: section == "org",
                    position: number(position)?,
                    size: number(size)?,
                });
            }
            _ => return Err(malformed()),
        }
    }
    Ok(locked)
}

fn parse_written(
    group: &str,
    destination: Destination,
    digest: &str,
    details: &[&str],
) -> Result<Written> {
    let exact = digest.parse()?;
    let mut written = Written {
        group: group.parse()?,
        destination,
        fingerprint: Fingerprint {
            exact,
            folded: exact,
        },
        executable: false,
    };
    for detail in details {
        match detail.split_once('=') {
            None if *detail == "executable" => written.executable = true,
            Some(("lf", digest)) => written.fingerprint.folded = digest.parse()?,
            _ => return Err(malformed()),
        }
    }
    Ok(written)
}

fn names_of<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<Name>> {
    names.map(str::parse).collect()
}

pub(super) fn number<T: std::str::FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| malformed())
}

/// Parses a path, which is in the user's folders if it is absolute and in the project otherwise.
fn parse_path(word: &str) -> Result<FilePath> {
    let path = decode(word)?;
    match path.strip_prefix('/') {
        Some(below_root) => Ok(FilePath::User(
            format!("/{}", below_root.parse::<RelPath>()?).into(),
        )),
        None => Ok(FilePath::Project(path.parse()?)),
    }
}

fn decode(word: &str) -> Result<Cow<'_, str>> {
    if word.contains('%') {
        percent_decode_str(word)
            .decode_utf8()
            .map_err(|_| malformed())
    } else {
        Ok(word.into())
    }
}

pub(super) fn malformed() -> Error {
    Error::invalid("this is not a line that Flicker writes")
}

impl fmt::Display for Lockfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text| utf8_percent_encode(text, IN_WORD);
        let mut lines = Vec::with_capacity(self.entries.len() + self.written.len());
        for locked in &self.entries {
            let mut line = format!("{} version {}", locked.key, locked.version);
            if locked.is_in_repo {
                line += " in-repo";
            }
            if locked.enforced {
                line += " enforced";
            }
            if locked.harnesses != self.harnesses {
                write!(line, " for={}", text::join(&locked.harnesses, ","))?;
            }
            if let Some(InDocument {
                appendix,
                position,
                size,
            }) = locked.in_document
            {
                write!(
                    line,
                    " {}={position}+{size}",
                    if appendix { "org" } else { "project" }
                )?;
            }
            lines.push(line);
        }
        for Written {
            group,
            destination,
            fingerprint,
            executable,
        } in &self.written
        {
            let mut line = String::with_capacity(192);
            let shape = if destination.is_file() {
                "file"
            } else if destination.item.is_some() {
                "item"
            } else {
                "key"
            };
            write!(line, "{group} {shape} {}", word(destination.place.as_str()))?;
            if !destination.is_file() {
                write!(
                    line,
                    " {}",
                    text::join(
                        destination
                            .key
                            .iter()
                            .map(|part| utf8_percent_encode(part, IN_KEY_PART)),
                        "/"
                    )
                )?;
            }
            write!(line, " {}", fingerprint.exact)?;
            if fingerprint.folded != fingerprint.exact {
                write!(line, " lf={}", fingerprint.folded)?;
            }
            if *executable {
                line += " executable";
            }
            lines.push(line);
        }
        lines.extend(
            self.blocks
                .iter()
                .map(|(block, digest)| format!("{} block {block} {digest}", OutputGroup::Document)),
        );
        lines.extend(
            self.scaffolds
                .iter()
                .map(|(path, what)| format!("scaffold {} {}", word(path.as_str()), word(what))),
        );
        lines.extend(self.assignments.iter().map(ToString::to_string));
        for LockedSource { key, path, digest } in &self.sources {
            lines.push(format!("{key} source {} {digest}", word(path.as_str())));
        }
        lines.sort();
        lines.dedup();

        writeln!(
            f,
            "# What flicker last wrote. After a merge conflict here, run `flicker harness sync`."
        )?;
        writeln!(
            f,
            "format {}\nlibrary {}\nharnesses {}",
            self.format(),
            self.library_id,
            text::join(&self.harnesses, " ")
        )?;
        if let Some(project) = &self.locked_project {
            writeln!(f, "follow lock {project}")?;
        }
        writeln!(f)?;
        lines
            .iter()
            .try_for_each(|line| f.write_str(line).and_then(|()| f.write_char('\n')))
    }
}

impl FromStr for OutputGroup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once(':') {
            None if text == "rules" => Self::Document,
            Some(("rules", harness)) => Self::Rules(harness.parse()?),
            None if text == "runtime" => Self::Runtime(None),
            Some(("runtime", harness)) => Self::Runtime(Some(harness.parse()?)),
            Some(("off", key)) => Self::Switch(key.parse()?),
            Some(("settings", harness)) => Self::Settings(harness.parse()?),
            _ => Self::Entry(text.parse()?),
        })
    }
}
