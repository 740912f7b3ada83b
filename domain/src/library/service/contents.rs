//! Reading any amount of content with a bounded amount of memory.

use std::collections::VecDeque;

use bytes::Bytes;

use super::Service;
use crate::Result;
use crate::formats::missing_content;
use crate::library::{Records, revoked};
use crate::model::{Digest, Owner};

/// How much one read holds.
const READ_BYTES: u64 = 4 << 20;
/// What each content is counted as, if the store does not know sizes.
const GUESSED_BYTES: u64 = READ_BYTES / 64;

/// Gives contents a few MiB at a time.
pub struct ContentReader {
    records: Box<dyn Records>,
    view: Owner,
    /// What is left to read, each with its size.
    left: VecDeque<(Digest, u64)>,
    /// The part of the first that has been given, if it is too large for one read.
    given: blake3::Hasher,
}

#[doc(hidden)]
impl Service {
    /// Fails as [`crate::library::Library::contents`] does, except that damage shows only when the
    /// reader gets to it.
    pub async fn content_reader(&self, view: Owner, digests: &[Digest]) -> Result<ContentReader> {
        let records = self.records_with(view, digests).await?;
        let sizes = records.content_sizes(view, digests).await?;
        let mut left = VecDeque::new();
        for digest in digests {
            let size = match &sizes {
                Some(sizes) => *sizes.get(digest).ok_or_else(|| missing_content(digest))?,
                None => GUESSED_BYTES,
            };
            left.push_back((*digest, size));
        }
        Ok(ContentReader {
            records,
            view,
            left,
            given: blake3::Hasher::new(),
        })
    }

    /// The records from which the caller may read these contents.
    pub(super) async fn records_with(
        &self,
        view: Owner,
        digests: &[Digest],
    ) -> Result<Box<dyn Records>> {
        let records = self.records(view)?;
        if !self.shows_revoked {
            revoked::refuse_files(&*records, view, digests).await?;
        }
        Ok(records)
    }
}

impl ContentReader {
    /// The next whole contents, or the next part of a large one. It is empty at the end.
    pub async fn next(&mut self) -> Result<Vec<(Digest, Bytes)>> {
        let (mut digests, mut bytes) = (Vec::new(), 0);
        while let Some((digest, size)) = self
            .left
            .pop_front_if(|(_, size)| bytes + *size <= READ_BYTES)
        {
            digests.push(digest);
            bytes += size;
        }
        if digests.is_empty() {
            return Ok(self.next_part().await?.into_iter().collect());
        }
        let blobs = self.records.contents(self.view, &digests).await?;
        let with_bytes = |digest| Ok((digest, blobs.get(&digest)?.clone()));
        digests.into_iter().map(with_bytes).collect()
    }

    /// The last part is given only if the whole matches its digest.
    async fn next_part(&mut self) -> Result<Option<(Digest, Bytes)>> {
        let Some(&(digest, size)) = self.left.front() else {
            return Ok(None);
        };
        let start = self.given.count();
        let end = size.min(start + READ_BYTES);
        let part = self.records.content_slice(&digest, start..end).await?;
        self.given.update(&part);
        let is_last = end == size;
        let is_damaged = is_last && self.given.finalize().to_hex().as_str() != digest.to_string();
        if is_damaged || self.given.count() != end {
            return Err(missing_content(&digest));
        }
        if is_last {
            self.left.pop_front();
            self.given.reset();
        }
        Ok(Some((digest, part)))
    }
}
