//! Whatever comes in is checked as it becomes a domain value, so a peer cannot send a path or a
//! name that is unsafe.

mod change;
mod fleet;
mod mandate;
mod model;
mod reply;

use flicker_domain::library::{
    Action, Audience, Carried, FleetState, NoteKind, ProposalState, Role, SeenBy, Stage,
};
use flicker_domain::model::{
    Date, DescribedBy, Digest, EntryKey, EntryKind, Kind, Name, Owner, Reach, RelPath, Selector,
    State, Surface,
};
use flicker_domain::requires::Profile;
use flicker_domain::{Error, Result, parse_word, text};

/// A domain value that travels as `M`.
pub trait Wire<M>: Sized {
    fn to_wire(self) -> M;
    fn from_wire(message: M) -> Result<Self>;
}

fn unknown_change() -> Error {
    Error::invalid("a change is empty, or of a kind that this flicker does not know")
}

macro_rules! plain {
    ($($value:ty),*) => {$(
        impl Wire<$value> for $value {
            fn to_wire(self) -> Self { self }
            fn from_wire(value: Self) -> Result<Self> { Ok(value) }
        }
    )*};
}

macro_rules! spelled {
    ($($value:ty: $read:expr),* $(,)?) => {$(
        impl Wire<String> for $value {
            fn to_wire(self) -> String { self.to_string() }
            fn from_wire(text: String) -> Result<Self> { $read(text.as_str()) }
        }
    )*};
}

/// A message that must be there, although proto3 lets a peer leave any out.
macro_rules! required {
    ($($value:ident),*) => {$(
        impl Wire<Option<v1::$value>> for $value {
            fn to_wire(self) -> Option<v1::$value> { Some(Wire::<v1::$value>::to_wire(self)) }
            fn from_wire(message: Option<v1::$value>) -> Result<Self> {
                Wire::<v1::$value>::from_wire(message.unwrap_or_default())
            }
        }
    )*};
}

/// A struct and a message with the same fields. `a as b` is a field that the message calls `b`.
/// After `=>` comes a value to start from, for a struct that may gain fields.
macro_rules! mirrored {
    ($value:ident { $($field:ident $(as $renamed:ident)?),* $(,)? }) => {
        mirrored!(@impl $value, message, { $($field $(as $renamed)?),* }, {
            Self { $($field: Wire::from_wire(mirrored!(@get message $($renamed)? $field))?),* }
        });
    };
    ($value:ident { $($field:ident $(as $renamed:ident)?),* $(,)? } => |$message:ident| $start:expr) => {
        mirrored!(@impl $value, $message, { $($field $(as $renamed)?),* }, {
            let mut value = $start;
            $(value.$field = Wire::from_wire(mirrored!(@get $message $($renamed)? $field))?;)*
            value
        });
    };
    (@get $message:ident $name:ident $($_unused:ident)?) => { $message.$name };
    (@impl $value:ident, $message:ident, { $($field:ident $(as $renamed:ident)?),* }, $read:block) => {
        impl Wire<v1::$value> for $value {
            fn to_wire(self) -> v1::$value {
                let mut message = v1::$value::default();
                $(mirrored!(@get message $($renamed)? $field) = self.$field.to_wire();)*
                message
            }
            fn from_wire($message: v1::$value) -> Result<Self> { Ok($read) }
        }
    };
}

use {mirrored, required};

plain!(bool, u32, i64, String, bytes::Bytes);

spelled! {
    Name: str::parse,
    RelPath: str::parse,
    Date: str::parse,
    Digest: str::parse,
    EntryKey: str::parse,
    EntryKind: str::parse,
    Selector: str::parse,
    Owner: |word| parse_word("owner", word),
    Kind: |word| parse_word("kind", word),
    State: |word| parse_word("state", word),
    Surface: |word| parse_word("surface", word),
    DescribedBy: |word| parse_word("describer", word),
    NoteKind: |word| parse_word("kind of note", word),
    Profile: |word| parse_word("profile", word),
    Role: |word| parse_word("role", word),
    Stage: |word| parse_word("stage", word),
    Action: |word| Ok(known(word).unwrap_or(Action::Other)),
    ProposalState: known,
    Audience: str::parse, Carried: str::parse, SeenBy: |word| parse_word("way to be seen", word), FleetState: known,
}

fn known<T: std::str::FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| {
        Error::invalid(format!(
            "this flicker does not know {:?}",
            text::excerpt(word, 40)
        ))
        .hint("upgrade flicker")
    })
}

/// Counts and sizes are 32 bits on the wire, so that JSON has them as numbers.
impl Wire<u32> for u64 {
    fn to_wire(self) -> u32 {
        self.try_into().unwrap_or(u32::MAX)
    }

    fn from_wire(number: u32) -> Result<Self> {
        Ok(number.into())
    }
}

impl Wire<Option<String>> for Reach {
    fn to_wire(self) -> Option<String> {
        self.project().map(Name::to_string)
    }

    fn from_wire(project: Option<String>) -> Result<Self> {
        Option::<Name>::from_wire(project).map(Self::from)
    }
}

impl Wire<Option<String>> for DescribedBy {
    fn to_wire(self) -> Option<String> {
        Some(self.to_string())
    }

    fn from_wire(word: Option<String>) -> Result<Self> {
        word.map_or(Ok(Self::Human), Wire::<String>::from_wire)
    }
}

impl<M, T: Wire<M>> Wire<Option<M>> for Option<T> {
    fn to_wire(self) -> Option<M> {
        self.map(T::to_wire)
    }

    fn from_wire(message: Option<M>) -> Result<Self> {
        message.map(T::from_wire).transpose()
    }
}

impl<M, T: Wire<M>> Wire<Vec<M>> for Vec<T> {
    fn to_wire(self) -> Vec<M> {
        self.into_iter().map(T::to_wire).collect()
    }

    fn from_wire(messages: Vec<M>) -> Result<Self> {
        messages.into_iter().map(T::from_wire).collect()
    }
}
