//! The one error type. It crosses the network unchanged, so an embedded library and a server give a
//! command the same errors.

mod command_line;
mod remedy;

use std::fmt::Display;

pub use remedy::{NextStep, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal or a failure, with what to run next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// Advice for the user. It includes each of the remedies, worded for the command line.
    pub hints: Vec<String>,
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request contradicts itself, whatever the library holds.
    Usage,
    Invalid,
    TooLarge,
    NotFound,
    /// The request is valid, but cannot be carried out in the current state.
    Conflict,
    Unauthenticated,
    Denied,
    RateLimited,
    /// The library did not answer. Trying again may work.
    Unreachable,
    Failed,
    /// Someone else changed a file, or the library, while the command ran. Trying again may work.
    Busy,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            hints: Vec::new(),
            remedies: Vec::new(),
        }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn conflict(message: impl Display) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    pub fn unauthenticated(message: impl Display) -> Self {
        Self::new(ErrorKind::Unauthenticated, message)
    }

    pub fn denied(message: impl Display) -> Self {
        Self::new(ErrorKind::Denied, message)
    }

    pub fn unreachable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unreachable, message)
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The error for a file that changed after the command read it.
    pub fn changed_meanwhile(file: impl Display) -> Self {
        Self::new(
            ErrorKind::Busy,
            format!("another program changed {file} while this command ran, so it was left alone"),
        )
        .hint("run the command again")
    }

    /// The error for a stored format that a later release wrote.
    pub fn newer_format(what: impl Display, found: impl Display, known: impl Display) -> Self {
        Self::invalid(format!(
            "{what} has format {found}, and this flicker reads up to format {known}"
        ))
        .hint("upgrade flicker")
    }

    /// Adds a next step, both as data and as a hint.
    #[must_use]
    pub fn remedy(mut self, remedy: impl Into<Remedy>) -> Self {
        let remedy = remedy.into();
        self.hints.push(remedy.to_string());
        self.remedies.push(remedy);
        self
    }

    /// The hints that do not come from a remedy, and so suit any user interface.
    pub fn plain_hints(&self) -> impl Iterator<Item = &String> {
        self.hints.iter().filter(|hint| {
            !self
                .remedies
                .iter()
                .any(|remedy| remedy.to_string() == **hint)
        })
    }

    /// Adds advice that names no command, flag or page.
    #[must_use]
    pub fn hint(mut self, hint: impl Display) -> Self {
        self.hints.push(hint.to_string());
        self
    }

    /// Names the file or entry that the error is about.
    #[must_use]
    pub fn about(mut self, subject: impl Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    #[doc(hidden)]
    pub fn has_remedy(&self, step: NextStep) -> bool {
        self.remedies.iter().any(|remedy| remedy.step == step)
    }

    /// The same problem in a file that a person wrote, where no option of a command can help.
    pub(crate) fn as_invalid(&self) -> Self {
        self.plain_hints()
            .fold(Self::invalid(&self.message), Self::hint)
    }
}

/// Parses one of an enum's words, naming the choices when it is none of them.
pub fn parse_word<T>(what: &str, word: &str) -> Result<T>
where
    T: std::str::FromStr + strum::VariantNames,
{
    word.parse().map_err(|_| {
        Error::usage(format!(
            "`{word}` is not a {what}; use one of: {}",
            T::VARIANTS.join(", ")
        ))
    })
}
