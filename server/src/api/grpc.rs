//! The gRPC service.

use axum::routing::{MethodRouter, post_service};
use flicker_domain::library::Library;
use flicker_domain::{Error, Result};
use flicker_proto::Wire;
use flicker_proto::v1::fleet_service_server::{self, FleetService, FleetServiceServer};
use flicker_proto::v1::library_service_server::{LibraryService, LibraryServiceServer};
use flicker_proto::v1::mandate_service_server::{MandateService, MandateServiceServer};
use flicker_proto::v1::note_service_server::NoteServiceServer;
use flicker_proto::v1::sign_in_service_server::SignInServiceServer;
use flicker_proto::v1::*;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tonic::{Request, Response, Status, Streaming};

use super::{Api, SERVICE_NAME, admission_of, openapi, sign_in::SignIn};
use crate::app::App;
use crate::limits::{BodyLimit, LARGEST_MESSAGE};
use crate::refusal::status;
use crate::routes::{Route, Rule};

pub(super) struct Grpc(App);

type Answer<T> = Result<Response<T>, Status>;

/// The route of each RPC, with its handler.
pub(crate) fn rpcs(app: &App) -> Vec<(Route, MethodRouter<App>)> {
    let library =
        LibraryServiceServer::new(Grpc(app.clone())).max_decoding_message_size(LARGEST_MESSAGE);
    let mandates =
        MandateServiceServer::new(Grpc(app.clone())).max_decoding_message_size(LARGEST_MESSAGE);
    let fleet =
        FleetServiceServer::new(Grpc(app.clone())).max_decoding_message_size(LARGEST_MESSAGE);
    let notes = NoteServiceServer::new(Grpc(app.clone()));
    let sign_in = SignInServiceServer::new(SignIn(app.clone())).max_decoding_message_size(4 << 10);
    let mut rpcs = Vec::new();
    for service in openapi::descriptors()
        .file
        .iter()
        .flat_map(|file| &file.service)
    {
        let name = format!("flicker.v1.{}", service.name());
        let (rule, handler) = match name.as_str() {
            SERVICE_NAME => (Rule::KeyOrToken, post_service(library.clone())),
            fleet_service_server::SERVICE_NAME => (Rule::KeyOrToken, post_service(fleet.clone())),
            note_service_server::SERVICE_NAME => (Rule::KeyOrToken, post_service(notes.clone())),
            sign_in_service_server::SERVICE_NAME => (Rule::Anyone, post_service(sign_in.clone())),
            _ => (Rule::KeyOrToken, post_service(mandates.clone())),
        };
        for method in &service.method {
            let route = Route {
                method: http::Method::POST,
                path: format!("/{name}/{}", method.name()),
                rule,
                body: if method.client_streaming() {
                    BodyLimit::Write
                } else {
                    BodyLimit::Message
                },
            };
            rpcs.push((route, handler.clone()));
        }
    }
    rpcs
}

/// Why a message of a write could not be read.
fn unreadable(status: Status) -> Error {
    match status.code() {
        tonic::Code::OutOfRange => BodyLimit::Message.error(),
        _ => Error::invalid(status.message()),
    }
}

impl Grpc {
    pub(super) fn split_request<M>(&self, request: Request<M>) -> Result<(Api, M), Status> {
        let (metadata, extensions, message) = request.into_parts();
        Ok((
            Api::new(&self.0, metadata.as_ref(), &extensions).map_err(status)?,
            message,
        ))
    }
}

/// Implements a service. Each unary call in the braces goes to the method of [`Api`] that has its
/// name, and the items after the braces are taken as they are.
macro_rules! service {
    ($service:ident { $($call:ident($request:ty) -> $response:ty;)* } $($others:tt)*) => {
        #[tonic::async_trait]
        impl $service for Grpc {
            $(async fn $call(&self, request: Request<$request>) -> Answer<$response> {
                let (api, message) = self.split_request(request)?;
                api.$call(message).await.map(Response::new).map_err(status)
            })*

            $($others)*
        }
    };
}

service! {
    LibraryService {
        who_am_i(ViewRequest) -> Identity;
        list_harnesses(ViewRequest) -> ListHarnessesResponse;
        list_projects(ViewRequest) -> ListProjectsResponse;
        list_entries(ListEntriesRequest) -> ListEntriesResponse;
        get_histories(GetHistoriesRequest) -> GetHistoriesResponse;
        list_assignments(ListAssignmentsRequest) -> ListAssignmentsResponse;
        get_snapshot(GetSnapshotRequest) -> GetSnapshotResponse;
        get_effective(GetEffectiveRequest) -> GetEffectiveResponse;
        project_checkout(ProjectCheckoutRequest) -> ProjectCheckoutResponse;
        list_events(PageRequest) -> ListEventsResponse;
        list_notes(ListNotesRequest) -> ListNotesResponse;
        list_proposals(PageRequest) -> ListProposalsResponse;
        get_proposal(GetProposalRequest) -> Proposal;
        decide_proposal(DecideProposalRequest) -> Applied;
    }

    type ReadContentsStream = BoxStream<'static, Result<ReadContentsResponse, Status>>;
    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;

    async fn read_contents(
        &self,
        request: Request<ReadContentsRequest>,
    ) -> Answer<Self::ReadContentsStream> {
        let (api, message) = self.split_request(request)?;
        let contents = api.read_contents(message).await.map_err(status)?;
        Ok(Response::new(contents.map_err(status).boxed()))
    }

    async fn watch(&self, request: Request<WatchRequest>) -> Answer<Self::WatchStream> {
        let admission = admission_of(request.extensions()).map_err(status)?.clone();
        let (api, message) = self.split_request(request)?;
        let revisions = api.watch(message, admission).map_err(status)?;
        Ok(Response::new(revisions.map_err(status).boxed()))
    }

    async fn apply(&self, request: Request<Streaming<ApplyRequest>>) -> Answer<Applied> {
        let (api, messages) = self.split_request(request)?;
        let messages = messages.map_err(unreadable).boxed();
        let (owner, changes) = api.receive_write(messages).await.map_err(status)?;
        let applied = api.library.apply(owner, changes).await.map_err(status)?;
        Ok(Response::new(applied.to_wire()))
    }
}

service! {
    MandateService {
        get_mandates(GetMandatesRequest) -> Mandates;
        change_mandates(ChangeMandatesRequest) -> Applied;
    }
}

service! {
    FleetService {
        list_project_details(ProjectRequest) -> ListProjectDetailsResponse;
        list_indirect_assignments(ProjectRequest) -> ListIndirectAssignmentsResponse;
        get_fleet_status(GetFleetStatusRequest) -> GetFleetStatusResponse;
        record_sightings(RecordSightingsRequest) -> RecordSightingsResponse;
        get_folder_record(GetFolderRecordRequest) -> FolderRecord;
    }

    async fn submit(&self, request: Request<Streaming<SubmitRequest>>) -> Answer<Applied> {
        let (api, messages) = self.split_request(request)?;
        let messages = messages.map_err(unreadable).boxed();
        api.submit(messages).await.map(Response::new).map_err(status)
    }
}
