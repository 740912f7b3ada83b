//! The lines of a format 2 lock that say what the org assigns, and not what was written.

use std::fmt;

use super::format::{malformed, number};
use crate::model::{
    AssignedVersion, Assignment, Digest, EntryId, EntryKey, Name, Owner, Reach, Target, Terms,
};
use crate::{Result, text};

/// One of the org's assignments, with the version that it gave.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LockedAssignment {
    pub(crate) key: EntryKey,
    pub(crate) is_everywhere: bool,
    pub(crate) target: Target,
    pub(crate) terms: Terms,
    pub(crate) position: u32,
    /// Only a label, since numbers are used again after an entry is deleted.
    pub(crate) version: u32,
    /// The digest of the content. A project that follows the library does not record it.
    pub(crate) content: Option<Digest>,
    pub(crate) text: Option<RuleText>,
}

/// What it takes to find a rule in a generated file, and to render it again, without the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RuleText {
    /// The digest of the text with LF line ends and no byte-order mark.
    pub(crate) digest: Digest,
    /// The size of that same text.
    pub(crate) size: usize,
    pub(crate) abuts_next: bool,
    pub(crate) has_crlf: bool,
    pub(crate) has_bom: bool,
}

impl RuleText {
    pub(crate) fn of(rule: &str, abuts_next: bool) -> Self {
        let plain = text::with_lf(rule.trim_start_matches(text::BOM));
        Self {
            digest: Digest::of(plain.as_bytes()),
            size: plain.len(),
            abuts_next,
            has_crlf: text::line_end(rule) != "\n",
            has_bom: rule.starts_with(text::BOM),
        }
    }

    /// Gives the text that has the digest its own line ends and byte-order mark back.
    pub(crate) fn restore(&self, plain: &str) -> String {
        let mark = if self.has_bom { text::BOM } else { "" };
        let line_end = if self.has_crlf { "\r\n" } else { "\n" };
        format!("{mark}{}", text::with_line_end(plain, line_end))
    }
}

impl LockedAssignment {
    /// An assignment to this project, for every harness and with no terms.
    pub(crate) fn new(key: EntryKey, version: u32) -> Self {
        Self {
            key,
            is_everywhere: false,
            target: Target::default(),
            terms: Terms::default(),
            position: 0,
            version,
            content: None,
            text: None,
        }
    }

    pub(crate) fn of(assigned: &AssignedVersion) -> Self {
        Self::with_content(
            &assigned.assignment,
            assigned.version.number,
            assigned.version.content.digest(),
        )
    }

    pub(crate) fn with_content(assignment: &Assignment, version: u32, content: Digest) -> Self {
        Self {
            is_everywhere: assignment.reach == Reach::Everywhere,
            target: assignment.target.clone(),
            terms: assignment.terms,
            position: assignment.position,
            content: Some(content),
            ..Self::new(assignment.entry.key.clone(), version)
        }
    }

    pub(crate) fn assignment(&self, project: &Name) -> Assignment {
        let reach = if self.is_everywhere {
            Reach::Everywhere
        } else {
            Reach::Project(project.clone())
        };
        Assignment {
            owner: Owner::Org,
            reach,
            entry: EntryId {
                owner: Owner::Org,
                key: self.key.clone(),
            },
            target: self.target.clone(),
            terms: self.terms,
            position: self.position,
        }
    }

    /// What no two assignments of one project share.
    pub(crate) fn id(&self) -> (&EntryKey, bool, &Target) {
        (&self.key, self.is_everywhere, &self.target)
    }

    /// All that it means for a project, apart from order. Version numbers are no part of that.
    pub(crate) fn effect(&self) -> impl Ord + use<'_> {
        (
            self.id(),
            self.terms.enforced,
            self.terms.off,
            self.delivered(),
        )
    }

    /// The digest of the content, unless the assignment switches the entry off.
    pub(crate) fn delivered(&self) -> Option<Digest> {
        if self.terms.off { None } else { self.content }
    }

    pub(super) fn parse(key: &str, reach: &str, version: &str, details: &[&str]) -> Result<Self> {
        let mut locked = Self::new(key.parse()?, number(version)?);
        locked.is_everywhere = reach == "org";
        for detail in details {
            match (detail.split_once('='), *detail, &mut locked.text) {
                (Some(("content", digest)), ..) => locked.content = Some(digest.parse()?),
                (Some(("position", position)), ..) => locked.position = number(position)?,
                (Some(("harness", name)), ..) => locked.target.harness = Some(name.parse()?),
                (Some(("surface", word)), ..) => {
                    locked.target.surface = Some(word.parse().map_err(|_| malformed())?)
                }
                (Some(("pin", pin)), ..) => locked.terms.pin = Some(number(pin)?),
                (Some(("text", value)), _, text) => {
                    let (digest, size) = value.split_once('+').ok_or_else(malformed)?;
                    *text = Some(RuleText {
                        digest: digest.parse()?,
                        size: number(size)?,
                        abuts_next: false,
                        has_crlf: false,
                        has_bom: false,
                    });
                }
                (_, "enforced", _) => locked.terms.enforced = true,
                (_, "off", _) => locked.terms.off = true,
                (_, "abuts", Some(text)) => text.abuts_next = true,
                (_, "crlf", Some(text)) => text.has_crlf = true,
                (_, "bom", Some(text)) => text.has_bom = true,
                _ => return Err(malformed()),
            }
        }
        Ok(locked)
    }
}

impl fmt::Display for LockedAssignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reach = if self.is_everywhere { "org" } else { "project" };
        write!(f, "{} assigned {reach} version {}", self.key, self.version)?;
        if let Some(harness) = &self.target.harness {
            write!(f, " harness={harness}")?;
        }
        if let Some(surface) = self.target.surface {
            write!(f, " surface={surface}")?;
        }
        if let Some(pin) = self.terms.pin {
            write!(f, " pin={pin}")?;
        }
        write_flags(
            f,
            &[("enforced", self.terms.enforced), ("off", self.terms.off)],
        )?;
        if self.position != 0 {
            write!(f, " position={}", self.position)?;
        }
        if let Some(content) = self.content {
            write!(f, " content={content}")?;
        }
        if let Some(text) = self.text {
            write!(f, " text={}+{}", text.digest, text.size)?;
            write_flags(
                f,
                &[
                    ("abuts", text.abuts_next),
                    ("crlf", text.has_crlf),
                    ("bom", text.has_bom),
                ],
            )?;
        }
        Ok(())
    }
}

fn write_flags(f: &mut fmt::Formatter<'_>, flags: &[(&str, bool)]) -> fmt::Result {
    for (word, is_set) in flags {
        if *is_set {
            write!(f, " {word}")?;
        }
    }
    Ok(())
}
