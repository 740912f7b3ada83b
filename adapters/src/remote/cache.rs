//! What a client has fetched before. It can be deleted at any time, and a file that is damaged
//! counts as absent.

use std::path::PathBuf;

use bytes::Bytes;
use flicker_domain::model::Digest;
use flicker_proto::v1::GetSnapshotResponse;
use prost::Message;

use crate::files;

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    writable: bool,
}

impl Cache {
    pub(crate) fn new(folder: PathBuf, writable: bool) -> Self {
        Self { folder, writable }
    }

    /// Narrows the cache to one server's subfolder.
    pub(super) fn of_server(self, server: &str) -> Self {
        Self {
            folder: self
                .folder
                .join(format!("v1-{:?}", Digest::of(server.as_bytes()))),
            ..self
        }
    }

    /// Returns cached content. The caller must check it against the digest.
    pub(super) fn content(&self, digest: &Digest) -> Option<Bytes> {
        std::fs::read(self.folder.join(digest.to_string()))
            .ok()
            .map(Bytes::from)
    }

    pub(super) fn keep_content(&self, digest: &Digest, bytes: &[u8]) {
        self.keep(&digest.to_string(), bytes);
    }

    /// Returns a cached snapshot. Its file holds the body's digest in hex, followed by the body.
    pub(super) fn snapshot(&self, name: &Digest) -> Option<GetSnapshotResponse> {
        let bytes = std::fs::read(self.folder.join(format!("{name}.rows"))).ok()?;
        let (checksum, body) = bytes.split_at_checked(64)?;
        if checksum != Digest::of(body).to_string().as_bytes() {
            return None;
        }
        GetSnapshotResponse::decode(body).ok()
    }

    pub(super) fn keep_snapshot(&self, name: &Digest, snapshot: &GetSnapshotResponse) {
        let body = snapshot.encode_to_vec();
        self.keep(
            &format!("{name}.rows"),
            &[Digest::of(&body).to_string().as_bytes(), &body].concat(),
        );
    }

    /// Writes a cache file. A failure is ignored, since it only means another download later.
    fn keep(&self, name: &str, bytes: &[u8]) {
        if self.writable {
            let _ = files::write_private(&self.folder.join(name), bytes, false);
        }
    }
}
