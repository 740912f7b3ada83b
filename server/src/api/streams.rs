//! The calls that stream: content out, writes in, and revisions as they change.

use std::time::Duration;

use flicker_domain::accounts::Admission;
use flicker_domain::library::{Change, Library, Revision};
use flicker_domain::model::Digest;
use flicker_domain::model::Owner;
use flicker_domain::{Error, Result};
use flicker_proto::{DIGESTS_PER_READ, PIECE_BYTES, Upload, Wire, content_messages, v1};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use tokio::sync::SemaphorePermit;

use super::Api;
use crate::watchers::Latest;

/// How many contents are in memory at once.
const DIGESTS_PER_QUERY: usize = 64;
const PIECE_TIME: Duration = Duration::from_secs(30);

impl Api {
    pub(super) async fn read_contents(
        self,
        request: v1::ReadContentsRequest,
    ) -> Result<BoxStream<'static, Result<v1::ReadContentsResponse>>> {
        if request.digests.len() > DIGESTS_PER_READ {
            return Err(Error::too_large(
                "the request is past the limit of 10,000 digests",
            ));
        }
        let view = self.view(request.view)?;
        let mut digests = Vec::<Digest>::from_wire(request.digests)?;
        digests.sort_unstable();
        digests.dedup();
        let mut batches: Vec<Vec<Digest>> = digests
            .chunks(DIGESTS_PER_QUERY)
            .map(<[_]>::to_vec)
            .collect();
        // The first batch is read now, so that an error becomes the call's own status before
        // anything is streamed.
        let first = self
            .library
            .contents(view, &batches.pop().unwrap_or_default())
            .await?;
        let rest = stream::iter(batches).then(move |digests| {
            let library = self.library.clone();
            async move { library.contents(view, &digests).await }
        });
        Ok(stream::iter([Ok(first)])
            .chain(rest)
            .map_ok(|blobs| stream::iter(content_messages(&blobs)).map(Ok))
            .try_flatten()
            .boxed())
    }

    /// Streams each new revision, until the credential is revoked or expires.
    pub(super) fn watch(
        self,
        request: v1::WatchRequest,
        admission: Admission,
    ) -> Result<BoxStream<'static, Result<v1::WatchResponse>>> {
        let latest = self.app.watchers.add(admission, self.view(request.view)?)?;
        let next = move |(mut latest, known): (Latest, String)| {
            let mut stopping = self.app.stopping.subscribe();
            async move {
                let is_news = |now: &Result<Revision>| !matches!(now, Ok(now) if now.0 == known);
                let news = async { latest.wait_for(is_news).await.ok().map(|now| now.clone()) };
                let stopped = async { stopping.wait_for(|stopping| *stopping).await.map(drop) };
                let Some(revision) = (tokio::select! { news = news => news, _ = stopped => None })
                else {
                    return Ok(None);
                };
                let revision = revision?.0;
                let response = v1::WatchResponse {
                    revision: revision.clone(),
                };
                Ok(Some((response, (latest, revision))))
            }
        };
        Ok(stream::try_unfold((latest, request.known_revision), next).boxed())
    }

    /// Reads a whole write. A large one also takes a permit, which the caller must hold until the
    /// write is applied. A credential that may not write is refused at its first message.
    pub(super) async fn receive_write(
        &self,
        mut messages: impl Stream<Item = Result<v1::ApplyRequest>> + Unpin,
    ) -> Result<(Owner, Vec<Change>, Option<SemaphorePermit<'_>>)> {
        let mut owner = None;
        let mut upload = Upload::default();
        let mut permit = None;
        while let Some(mut message) = next_message(&mut messages).await? {
            if owner.is_none() {
                let view = self.view(message.view.take())?;
                self.library.caller().may_write(view)?;
                owner = Some(view);
            }
            upload.add(message)?;
            self.permit_if_large(&upload, &mut permit).await;
        }

        let owner = match owner {
            Some(owner) => owner,
            None => self.view(None)?,
        };
        Ok((owner, upload.into_changes(), permit))
    }

    pub(super) async fn permit_if_large<'a>(
        &'a self,
        upload: &Upload,
        permit: &mut Option<SemaphorePermit<'a>>,
    ) {
        if upload.bytes() > 2 * PIECE_BYTES && permit.is_none() {
            *permit = self.app.large_writes.acquire().await.ok();
        }
    }
}

pub(super) async fn next_message<M>(
    messages: &mut (impl Stream<Item = Result<M>> + Unpin),
) -> Result<Option<M>> {
    let stalled = |_| Error::invalid("the write stopped before its end");
    tokio::time::timeout(PIECE_TIME, messages.try_next())
        .await
        .map_err(stalled)?
}
