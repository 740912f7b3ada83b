//! The calls that stream: content out, writes in, and revisions as they change.

use bytes::Bytes;
use flicker_domain::accounts::Admission;
use flicker_domain::library::{Change, Revision};
use flicker_domain::model::Digest;
use flicker_domain::model::Owner;
use flicker_domain::{Error, Result};
use flicker_proto::{DIGESTS_PER_READ, Upload, Wire, part_messages, v1};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};

use super::Api;
use crate::watchers::Latest;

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
        let parts = self.content_parts(view, &digests).await?;
        let messages = parts.map_ok(|parts| stream::iter(part_messages(parts)).map(Ok));
        Ok(messages.try_flatten().boxed())
    }

    /// Streams contents as the client takes them. The first are read now, so that an error becomes
    /// the call's own status before anything is sent.
    pub(super) async fn content_parts(
        &self,
        view: Owner,
        digests: &[Digest],
    ) -> Result<BoxStream<'static, Result<Vec<(Digest, Bytes)>>>> {
        let mut reader = self.library.content_reader(view, digests).await?;
        let first = reader.next().await?;
        let rest = stream::try_unfold(reader, |mut reader| async move {
            let parts = reader.next().await?;
            Ok((!parts.is_empty()).then_some((parts, reader)))
        });
        Ok(stream::iter([Ok(first)]).chain(rest).boxed())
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

    /// Reads a whole write.
    pub(super) async fn receive_write(
        &self,
        mut messages: impl Stream<Item = Result<v1::ApplyRequest>> + Unpin,
    ) -> Result<(Owner, Vec<Change>)> {
        let mut owner = None;
        let mut upload = Upload::default();
        while let Some(mut message) = messages.try_next().await? {
            if owner.is_none() {
                let view = self.view(message.view.take())?;
                self.library.caller().may_write(view)?;
                owner = Some(view);
            }
            upload.add(message)?;
        }

        let owner = match owner {
            Some(owner) => owner,
            None => self.view(None)?,
        };
        Ok((owner, upload.into_changes()))
    }
}
