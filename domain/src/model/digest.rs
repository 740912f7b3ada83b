//! Hashes that identify content.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use crate::{Error, Result};

/// The BLAKE3 hash of some content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

impl FromStr for Digest {
    type Err = Error;

    fn from_str(hex: &str) -> Result<Self> {
        let bytes = if hex.len() == 64 {
            const_hex::decode_to_array(hex).ok()
        } else {
            None
        };
        bytes
            .map(Self)
            .ok_or_else(|| Error::invalid("a digest is 64 hexadecimal digits"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(const_hex::Buffer::<32>::new().format(&self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:.12}")
    }
}

/// Identifies content exactly, and also up to its line ends, which git may convert at checkout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub exact: Digest,
    /// The digest with each CRLF read as LF. It equals `exact` for binary content.
    pub folded: Digest,
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        let exact = Digest::of(bytes);
        if memchr::memchr(b'\r', bytes).is_none() || memchr::memchr(0, bytes).is_some() {
            return Self {
                exact,
                folded: exact,
            };
        }
        let mut hasher = blake3::Hasher::new();
        let mut from = 0;
        for at in memchr::memmem::find_iter(bytes, b"\r\n") {
            hasher.update(&bytes[from..at]);
            from = at + 1;
        }
        Self {
            exact,
            folded: Digest(hasher.update(&bytes[from..]).finalize().into()),
        }
    }

    /// Identifies a config value whatever its layout and the order of its keys.
    pub fn of_value(value: &Value) -> Self {
        let mut sorted = value.clone();
        sorted.sort_all_objects();
        let digest = Digest::of(sorted.to_string().replace("\\r\\n", "\\n").as_bytes());
        Self {
            exact: digest,
            folded: digest,
        }
    }

    /// Whether both identify the same content, apart from line ends.
    pub fn matches(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}
