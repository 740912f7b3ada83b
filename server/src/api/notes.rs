//! The call that reads notes in pages.

use flicker_proto::v1::note_service_server::NoteService;
use flicker_proto::v1::{ListNotesRequest, PageNotesRequest, PageNotesResponse};
use prost::Message;
use tonic::{Request, Response, Status};

use super::grpc::Grpc;
use crate::refusal::status;

/// A stock gRPC client takes a message of 4 MiB.
const PAGE_BYTES: usize = 3 << 20;
/// What a list adds to each of its items, at most.
const ITEM_BYTES: usize = 8;

#[tonic::async_trait]
impl NoteService for Grpc {
    async fn page_notes(
        &self,
        request: Request<PageNotesRequest>,
    ) -> Result<Response<PageNotesResponse>, Status> {
        let (api, request) = self.split_request(request)?;
        let all = ListNotesRequest {
            view: request.view,
            entry: request.entry,
        };
        let all = api.list_notes(all).await.map_err(status)?.notes;
        let (mut page, mut bytes) = (PageNotesResponse::default(), 0);
        for (offset, note) in (0..).zip(all).skip(request.offset as usize) {
            bytes += note.encoded_len() + ITEM_BYTES;
            if bytes > PAGE_BYTES && !page.notes.is_empty() {
                page.next_offset = Some(offset);
                break;
            }
            page.notes.push(note);
        }
        Ok(Response::new(page))
    }
}
