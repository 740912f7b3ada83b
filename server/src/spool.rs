//! Receiving a request's whole body before its handler runs. A large one waits in a temporary file,
//! so a slow or unfinished upload holds neither memory nor anyone's turn.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, BodyDataStream};
use bytes::{Bytes, BytesMut};
use flicker_domain::{Error, ErrorKind, Result};
use futures_util::TryStreamExt;
use tokio::fs::File;
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio_util::io::ReaderStream;

use crate::limits::{BodyLimit, IDLE_TIME};

/// A body up to this size stays in memory, and waits for nothing.
const SMALL_BYTES: usize = 256 << 10;
/// How many bytes of large bodies may be with their handlers at once.
const MEMORY_BYTES: usize = 192 << 20;
/// How many bytes one org may have in temporary files.
const DISK_BYTES: usize = 1 << 30;

pub(crate) struct LargeBodies {
    memory: Arc<Semaphore>,
    by_org: Mutex<BTreeMap<i64, Share>>,
}

/// An org's large bodies take turns, so that it cannot fill the queue for memory.
#[derive(Clone)]
struct Share {
    disk: Arc<Semaphore>,
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// What a large body holds until its handler has answered.
struct Held {
    _disk: OwnedSemaphorePermit,
    _turn: OwnedMutexGuard<()>,
    _memory: OwnedSemaphorePermit,
}

/// A body that is arriving.
struct Incoming {
    chunks: BodyDataStream,
    limit: BodyLimit,
    most_bytes: usize,
    size: usize,
    is_cut: bool,
}

/// A request's body, as its handler gets it.
pub(crate) struct Received {
    pub(crate) body: Body,
    /// Whether this is only the start of a form that was too large. Its text can still be shown.
    pub(crate) is_cut: bool,
    _held: Option<Held>,
}

impl LargeBodies {
    pub(crate) fn new() -> Self {
        Self {
            memory: Arc::new(Semaphore::new(MEMORY_BYTES)),
            by_org: Mutex::default(),
        }
    }

    /// Returns the same bytes, once they have all arrived and there is memory to handle them.
    pub(crate) async fn receive(&self, org: i64, body: Body, limit: BodyLimit) -> Result<Received> {
        let mut incoming = Incoming::new(body, limit, limit.bytes());
        let mut start = BytesMut::new();
        while start.len() <= SMALL_BYTES {
            match incoming.next().await? {
                Some(chunk) => start.extend_from_slice(&chunk),
                None => return Ok(incoming.into_received(start.freeze().into(), None)),
            }
        }

        let share = self.share_of(org);
        let cannot_spool = |error| Error::failed(format!("cannot use a temporary file: {error}"));
        let mut file = File::from_std(tempfile::tempfile().map_err(cannot_spool)?);
        let mut disk = share.take_disk(0)?;
        let mut next = Some(start.freeze());
        while let Some(chunk) = next {
            disk.merge(share.take_disk(chunk.len())?);
            file.write_all(&chunk).await.map_err(cannot_spool)?;
            drop(chunk);
            next = incoming.next().await?;
        }
        file.flush().await.map_err(cannot_spool)?;
        file.rewind().await.map_err(cannot_spool)?;

        let turn = share.turn.lock_owned().await;
        let memory = self.memory.clone().acquire_many_owned(incoming.size as u32);
        let held = Held {
            _disk: disk,
            _turn: turn,
            _memory: memory.await.map_err(Error::failed)?,
        };
        let body = Body::from_stream(ReaderStream::with_capacity(file, SMALL_BYTES));
        Ok(incoming.into_received(body, Some(held)))
    }

    fn share_of(&self, org: i64) -> Share {
        let mut by_org = self.by_org.lock().unwrap_or_else(PoisonError::into_inner);
        let share = by_org.entry(org).or_insert_with(|| Share {
            disk: Arc::new(Semaphore::new(DISK_BYTES)),
            turn: Arc::default(),
        });
        share.clone()
    }
}

impl Share {
    fn take_disk(&self, bytes: usize) -> Result<OwnedSemaphorePermit> {
        let taken = self.disk.clone().try_acquire_many_owned(bytes as u32);
        taken.map_err(|_| {
            let message = "this org's unfinished uploads are past the limit of 1 GiB";
            Error::new(ErrorKind::RateLimited, message).hint("try again when they have ended")
        })
    }
}

/// Receives the start of a form from someone who is not signed in.
pub(crate) async fn start_of_form(body: Body, most_bytes: usize) -> Result<Received> {
    let mut incoming = Incoming::new(body, BodyLimit::Form, most_bytes);
    let mut start = BytesMut::new();
    while let Some(chunk) = incoming.next().await? {
        start.extend_from_slice(&chunk);
    }
    Ok(incoming.into_received(start.freeze().into(), None))
}

impl Incoming {
    fn new(body: Body, limit: BodyLimit, most_bytes: usize) -> Self {
        Self {
            chunks: body.into_data_stream(),
            limit,
            most_bytes,
            size: 0,
            is_cut: false,
        }
    }

    async fn next(&mut self) -> Result<Option<Bytes>> {
        loop {
            let Ok(Ok(chunk)) = tokio::time::timeout(IDLE_TIME, self.chunks.try_next()).await
            else {
                return Err(Error::invalid("the request stopped before its end"));
            };
            let Some(mut chunk) = chunk else {
                return Ok(None);
            };
            let room = self.most_bytes - self.size;
            if chunk.len() > room {
                if self.limit != BodyLimit::Form {
                    return Err(self.limit.error());
                }
                // A browser shows no answer until it has sent everything, so the rest is dropped.
                self.is_cut = true;
                chunk.truncate(room);
            }
            self.size += chunk.len();
            if !chunk.is_empty() {
                return Ok(Some(chunk));
            }
        }
    }

    fn into_received(self, body: Body, held: Option<Held>) -> Received {
        Received {
            body,
            is_cut: self.is_cut,
            _held: held,
        }
    }
}
