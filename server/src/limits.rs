//! How large and how slow a request's body may be.

use std::time::Duration;

use flicker_domain::Error;

/// How long a client may send nothing in the middle of a request.
pub(crate) const IDLE_TIME: Duration = Duration::from_secs(30);
/// `ProjectCheckout` carries a few documents of up to 8 MiB. Other messages are far smaller.
pub(crate) const LARGEST_MESSAGE: usize = 16 << 20;

/// What a route's body is, which decides how large it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyLimit {
    Json,
    Form,
    /// One gRPC message.
    Message,
    /// The gRPC messages of one write.
    Write,
}

impl BodyLimit {
    pub(crate) const fn bytes(self) -> usize {
        match self {
            // A rule of 8 MiB, with room for its escapes.
            Self::Json => 12 << 20,
            // A skill of 64 MiB, with room for the names of its files.
            Self::Form => 70 << 20,
            // gRPC puts five bytes before a message.
            Self::Message => LARGEST_MESSAGE + 5,
            // 96 MiB of content, with room for what describes it.
            Self::Write => 128 << 20,
        }
    }

    pub(crate) fn error(self) -> Error {
        match self {
            Self::Json => Error::too_large("the body is past the limit of 12 MiB")
                .hint("send a large skill through gRPC"),
            Self::Form => {
                Error::too_large("the form is past its size limit, which is 64 MiB for a skill")
            }
            Self::Message => Error::too_large("a message is past the limit of 16 MiB"),
            Self::Write => Error::too_large(
                "the write is past the limits of 64 MiB for a skill and 96 MiB in all",
            ),
        }
    }
}
/// Marks a request whose body is only the start of a form that was too large.
#[derive(Clone)]
pub(crate) struct CutShort;
