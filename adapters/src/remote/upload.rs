//! Cutting a write into messages that any gRPC peer takes.

use flicker_domain::library::Change;
use flicker_domain::model::Owner;
use flicker_proto::{PIECE_BYTES, Wire, v1};
use prost::Message;

pub(super) fn messages(owner: Owner, changes: Vec<Change>) -> Vec<v1::ApplyRequest> {
    let mut batches = Batches {
        done: Vec::new(),
        open: v1::ApplyRequest { view: Some(owner.to_wire()), ..Default::default() },
        bytes: 0,
    };
    for mut change in changes {
        let files = match &mut change {
            Change::Publish(publish) if publish.size() > PIECE_BYTES / 2 || publish.files.len() > 100 => {
                std::mem::take(&mut publish.files)
            }
            _ => Vec::new(),
        };
        let change = change.to_wire();
        // Pieces belong to the last change of their message.
        batches.make_room(change.encoded_len(), !batches.open.pieces.is_empty()).changes.push(change);
        for file in files {
            for start in (0..file.bytes.len().max(1)).step_by(PIECE_BYTES) {
                let content = file.bytes.slice(start..file.bytes.len().min(start + PIECE_BYTES));
                let piece = v1::File { path: file.path.to_string(), content, executable: file.executable };
                batches.make_room(piece.encoded_len(), false).pieces.push(piece);
            }
        }
    }
    batches.done.into_iter().chain([batches.open]).collect()
}

struct Batches {
    done: Vec<v1::ApplyRequest>,
    open: v1::ApplyRequest,
    bytes: usize,
}

impl Batches {
    fn make_room(&mut self, bytes: usize, start_anew: bool) -> &mut v1::ApplyRequest {
        if start_anew || self.bytes + bytes > PIECE_BYTES {
            self.done.push(std::mem::take(&mut self.open));
            self.bytes = 0;
        }
        self.bytes += bytes;
        &mut self.open
    }
}
