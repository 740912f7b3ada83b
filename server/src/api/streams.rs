//! The calls that stream: content out, writes in, and revisions as they change.

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use flicker_domain::content::Blobs;
use flicker_domain::library::{Change, Library};
use flicker_domain::model::{Digest, File};
use flicker_domain::{Error, Result, limits};
use flicker_proto::{DIGESTS_PER_READ, PIECE_BYTES, Wire, v1};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use prost::Message;

use super::Api;

/// How many contents are in memory at once.
const DIGESTS_PER_QUERY: usize = 64;
const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const PIECE_TIME: Duration = Duration::from_secs(30);

impl Api {
    pub(super) async fn read_contents(
        self,
        request: v1::ReadContentsRequest,
    ) -> Result<BoxStream<'static, Result<v1::ReadContentsResponse>>> {
        if request.digests.len() > DIGESTS_PER_READ {
            return Err(Error::too_large("the request is past the limit of 10,000 digests"));
        }
        let (view, mut digests) = (self.view(request.view)?, Vec::<Digest>::from_wire(request.digests)?);
        digests.sort_unstable();
        digests.dedup();
        let mut batches: Vec<Vec<Digest>> = digests.chunks(DIGESTS_PER_QUERY).map(<[_]>::to_vec).collect();
        // A refusal is then the call's own status, before anything is streamed.
        let first = self.library.contents(view, &batches.pop().unwrap_or_default()).await?;
        let rest = stream::iter(batches).then(move |digests| {
            let library = self.library.clone();
            async move { library.contents(view, &digests).await }
        });
        Ok(stream::iter([Ok(first)])
            .chain(rest)
            .map_ok(|blobs| stream::iter(pieces(&blobs)).map(Ok))
            .try_flatten()
            .boxed())
    }

    /// Each look authenticates afresh, which both reads the revision and ends the stream of a revoked credential.
    pub(super) fn watch(
        self,
        request: v1::WatchRequest,
        secret: String,
    ) -> Result<BoxStream<'static, Result<v1::WatchResponse>>> {
        let view = self.view(request.view)?;
        self.library.caller().revision(view)?;
        let next = move |known: String| {
            let (app, secret) = (self.app.clone(), secret.clone());
            async move {
                while !*app.stopping.borrow() {
                    let revision = app.accounts.authenticate(&secret).await?.revision(view)?.0;
                    if revision != known {
                        return Ok(Some((v1::WatchResponse { revision: revision.clone() }, revision)));
                    }
                    tokio::time::sleep(WATCH_INTERVAL).await;
                }
                Ok(None)
            }
        };
        Ok(stream::try_unfold(request.known_revision, next).boxed())
    }

    /// Limits are checked as the pieces come, so that a write past one is refused before the rest is read.
    pub(super) async fn apply(
        &self,
        mut messages: impl Stream<Item = Result<v1::ApplyRequest>> + Unpin,
    ) -> Result<v1::Applied> {
        let (mut owner, mut upload, mut turn) = (None, Upload::default(), None);
        let stalled = |_| Error::invalid("the write stopped before its end");
        while let Some(mut message) = tokio::time::timeout(PIECE_TIME, messages.try_next()).await.map_err(stalled)?? {
            if owner.is_none() {
                self.library.caller().may_write(*owner.insert(self.view(message.view.take())?))?;
            }
            upload.add(message)?;
            if upload.bytes > 2 * PIECE_BYTES && turn.is_none() {
                turn = Some(self.app.large_writes.acquire().await);
            }
        }
        upload.close_file();
        Ok(self.library.apply(owner.map_or_else(|| self.view(None), Ok)?, upload.changes).await?.to_wire())
    }
}

fn pieces(blobs: &Blobs) -> Vec<v1::ReadContentsResponse> {
    let (mut messages, mut room) = (Vec::<v1::ReadContentsResponse>::new(), 0);
    for (digest, bytes) in blobs.iter() {
        for start in (0..bytes.len().max(1)).step_by(PIECE_BYTES) {
            let piece = v1::Piece {
                digest: digest.to_string(),
                content: bytes.slice(start..bytes.len().min(start + PIECE_BYTES)),
            };
            match messages.last_mut().filter(|_| piece.content.len() <= room) {
                Some(message) => message.pieces.push(piece.clone()),
                None => {
                    messages.push(v1::ReadContentsResponse { pieces: vec![piece.clone()] });
                    room = PIECE_BYTES;
                }
            }
            room -= piece.content.len();
        }
    }
    messages
}

#[derive(Default)]
struct Upload {
    changes: Vec<Change>,
    bytes: usize,
    /// The pieces so far of the last file of the last change, and all that change's bytes.
    open_file: Option<BytesMut>,
    change_bytes: usize,
}

impl Upload {
    fn add(&mut self, message: v1::ApplyRequest) -> Result<()> {
        self.bytes += message.encoded_len();
        limits::BATCH_BYTES.check("this write", self.bytes)?;
        limits::BATCH_CHANGES.check("this write", self.changes.len() + message.changes.len())?;
        if !message.changes.is_empty() {
            self.close_file();
            self.change_bytes = 0;
            self.changes.extend(Vec::<Change>::from_wire(message.changes)?);
        }
        message.pieces.into_iter().try_for_each(|piece| self.add_piece(File::from_wire(piece)?))
    }

    fn add_piece(&mut self, piece: File) -> Result<()> {
        if self.open_file.is_none() || self.files()?.last().is_none_or(|last| last.path != piece.path) {
            self.close_file();
            let files = self.files()?;
            files.push(File { bytes: Bytes::new(), ..piece.clone() });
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
        if let (Some(bytes), Some(file)) = (self.open_file.take(), self.files().ok().and_then(|files| files.last_mut()))
        {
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
