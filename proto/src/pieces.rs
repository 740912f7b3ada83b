//! Cutting content into messages that any gRPC peer takes, and putting an upload together again.

use bytes::{Bytes, BytesMut};
use flicker_domain::library::{Change, Submission};
use flicker_domain::model::{Digest, File, Owner};
use flicker_domain::{Error, Result, limits};
use prost::Message;

use crate::{Wire, v1};

/// Content travels in pieces of at most this size, well within gRPC's usual limit for a message.
pub const PIECE_BYTES: usize = 1 << 20;

/// A publish with more files than this sends them as pieces.
const MOST_INLINE_FILES: usize = 100;

/// Messages that are filled one after another, each up to [`PIECE_BYTES`].
struct Messages<M> {
    done: Vec<M>,
    open: M,
    open_bytes: usize,
}

/// Some changes of a write, and pieces of files for the last change so far.
struct Part<C> {
    changes: Vec<C>,
    pieces: Vec<v1::File>,
}

impl<C> Default for Part<C> {
    fn default() -> Self {
        Self {
            changes: Vec::new(),
            pieces: Vec::new(),
        }
    }
}

/// The messages of one write.
pub fn upload_messages(owner: Owner, changes: Vec<Change>) -> Vec<v1::ApplyRequest> {
    let mut view = Some(owner.to_wire());
    let message = |Part { changes, pieces }| v1::ApplyRequest {
        view: view.take(),
        changes,
        pieces,
    };
    parts(changes).into_iter().map(message).collect()
}

/// The messages of one write that may have any kind of change.
pub fn submit_messages(submission: Submission) -> Vec<v1::SubmitRequest> {
    let mut expected = submission.expected.map(|revision| revision.0);
    let message = |Part { changes, pieces }| v1::SubmitRequest {
        changes,
        pieces,
        propose: submission.propose,
        expected_revision: expected.take(),
    };
    parts(submission.changes).into_iter().map(message).collect()
}

fn parts<C: Message>(changes: Vec<Change>) -> Vec<Part<C>>
where
    Change: Wire<C>,
{
    let mut messages = Messages::starting_with(Part::default());
    for mut change in changes {
        let files = match &mut change {
            Change::Publish(publish)
                if publish.size() > PIECE_BYTES / 2 || publish.files.len() > MOST_INLINE_FILES =>
            {
                std::mem::take(&mut publish.files)
            }
            _ => Vec::new(),
        };
        // Pieces belong to the last change of their message, so no change may follow them in it.
        if !messages.open.pieces.is_empty() {
            messages.start_next();
        }
        let change: C = change.to_wire();
        messages
            .with_room_for(change.encoded_len())
            .changes
            .push(change);
        for file in files {
            for content in pieces_of(&file.bytes) {
                let piece = v1::File {
                    path: file.path.to_string(),
                    content,
                    executable: file.executable,
                };
                messages
                    .with_room_for(piece.encoded_len())
                    .pieces
                    .push(piece);
            }
        }
    }
    messages.finish()
}

/// The messages that answer a request for contents, or for consecutive parts of them.
pub fn part_messages(
    parts: impl IntoIterator<Item = (Digest, Bytes)>,
) -> Vec<v1::ReadContentsResponse> {
    let mut messages = Messages::starting_with(v1::ReadContentsResponse::default());
    for (digest, bytes) in parts {
        for content in pieces_of(&bytes) {
            messages
                .with_room_for(content.len())
                .pieces
                .push(v1::Piece {
                    digest: digest.to_string(),
                    content,
                });
        }
    }
    messages
        .finish()
        .into_iter()
        .filter(|message| !message.pieces.is_empty())
        .collect()
}

/// Empty content is one empty piece.
fn pieces_of(bytes: &Bytes) -> impl Iterator<Item = Bytes> {
    (0..bytes.len().max(1))
        .step_by(PIECE_BYTES)
        .map(|start| bytes.slice(start..bytes.len().min(start + PIECE_BYTES)))
}

impl<M: Default> Messages<M> {
    fn starting_with(open: M) -> Self {
        Self {
            done: Vec::new(),
            open,
            open_bytes: 0,
        }
    }

    fn with_room_for(&mut self, bytes: usize) -> &mut M {
        if self.open_bytes + bytes > PIECE_BYTES {
            self.start_next();
        }
        self.open_bytes += bytes;
        &mut self.open
    }

    fn start_next(&mut self) {
        self.done.push(std::mem::take(&mut self.open));
        self.open_bytes = 0;
    }

    fn finish(mut self) -> Vec<M> {
        self.start_next();
        self.done
    }
}

/// A write whose messages are still arriving.
#[derive(Default)]
pub struct Upload {
    changes: Vec<Change>,
    bytes: usize,
    /// The pieces so far of the last file of the last change, and all that change's bytes.
    open_file: Option<BytesMut>,
    change_bytes: usize,
}

impl Upload {
    /// Limits are checked as the pieces come, so that a write past one is refused before the rest
    /// is read.
    pub fn add(&mut self, message: v1::ApplyRequest) -> Result<()> {
        self.bytes += message.encoded_len();
        self.add_part(
            Part {
                changes: message.changes,
                pieces: message.pieces,
            },
            limits::BATCH_CHANGES,
        )
    }

    /// Like [`Self::add`], for a write that may have any kind of change.
    pub fn add_submitted(&mut self, message: v1::SubmitRequest) -> Result<()> {
        self.bytes += message.encoded_len();
        self.add_part(
            Part {
                changes: message.changes,
                pieces: message.pieces,
            },
            limits::SUBMITTED_CHANGES,
        )
    }

    fn add_part<C>(&mut self, message: Part<C>, most_changes: limits::Limit) -> Result<()>
    where
        Change: Wire<C>,
    {
        limits::BATCH_BYTES.check("this write", self.bytes)?;
        most_changes.check("this write", self.changes.len() + message.changes.len())?;
        if !message.changes.is_empty() {
            self.close_file();
            self.change_bytes = 0;
            self.changes
                .extend(Vec::<Change>::from_wire(message.changes)?);
        }
        message
            .pieces
            .into_iter()
            .try_for_each(|piece| self.add_piece(File::from_wire(piece)?))
    }

    pub fn into_changes(mut self) -> Vec<Change> {
        self.close_file();
        self.changes
    }

    fn add_piece(&mut self, piece: File) -> Result<()> {
        if self.open_file.is_none()
            || self
                .files()?
                .last()
                .is_none_or(|last| last.path != piece.path)
        {
            self.close_file();
            let files = self.files()?;
            files.push(File {
                bytes: Bytes::new(),
                ..piece.clone()
            });
            limits::SKILL_FILES.check("the folder", files.len())?;
        }
        let open = self.open_file.get_or_insert_default();
        self.change_bytes += piece.bytes.len();
        limits::SKILL_FILE_BYTES.check(&piece.path, open.len() + piece.bytes.len())?;
        limits::SKILL_BYTES.check("the folder", self.change_bytes)?;
        open.extend_from_slice(&piece.bytes);
        Ok(())
    }

    fn close_file(&mut self) {
        if let (Some(bytes), Some(file)) = (
            self.open_file.take(),
            self.files().ok().and_then(|files| files.last_mut()),
        ) {
            file.bytes = bytes.freeze();
        }
    }

    fn files(&mut self) -> Result<&mut Vec<File>> {
        match self.changes.last_mut() {
            Some(Change::Publish(publish)) => Ok(&mut publish.files),
            _ => Err(Error::invalid("pieces of a file must follow a `publish`")),
        }
    }
}
