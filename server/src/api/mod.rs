//! Translating between the API's messages and the use cases. gRPC and HTTP share this code.

mod checkout;
mod fleet;
mod grpc;
mod http;
mod notes;
mod openapi;
mod sign_in;
mod streams;

use ::http::{Extensions, HeaderMap};
use flicker_domain::accounts::Admission;
use flicker_domain::library::{AssignmentQuery, EntryQuery, Library, Paging, Service, Verdict};
use flicker_domain::model::{EntryKind, KindSet, Name, Owner, Reach, Selector, Surface};
use flicker_domain::view::{ProjectView, Standing};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};

pub(crate) use self::grpc::rpcs;
pub(crate) use self::http::add_http;
pub use openapi::openapi;
pub(crate) use v1::library_service_server::SERVICE_NAME;

use crate::app::App;
use crate::headers;
use crate::refusal::not_authenticated;

const MOST_NAMES: usize = 20_000;

/// One caller's request.
#[derive(Clone)]
struct Api {
    app: App,
    library: Service,
}

impl Api {
    fn new(app: &App, headers: &HeaderMap, extensions: &Extensions) -> Result<Self> {
        let caller = admission_of(extensions)?.caller();
        Ok(Self {
            app: app.clone(),
            library: app.library(caller.clone(), headers::kinds(headers)),
        })
    }

    /// Parses the view that a request names, or returns the caller's default. The use case decides
    /// whether the caller may have it.
    fn view(&self, named: Option<String>) -> Result<Owner> {
        Ok(Option::<Owner>::from_wire(named)?.unwrap_or(self.library.caller().natural_owner()))
    }

    async fn who_am_i(&self, request: v1::ViewRequest) -> Result<v1::Identity> {
        Ok(self
            .library
            .whoami(self.view(request.view)?)
            .await?
            .to_wire())
    }

    async fn list_projects(&self, request: v1::ViewRequest) -> Result<v1::ListProjectsResponse> {
        Ok(v1::ListProjectsResponse {
            projects: self
                .library
                .projects(self.view(request.view)?)
                .await?
                .to_wire(),
        })
    }

    async fn list_entries(
        &self,
        request: v1::ListEntriesRequest,
    ) -> Result<v1::ListEntriesResponse> {
        let mut query = EntryQuery::default();
        query.owner = Wire::from_wire(request.owner)?;
        query.kinds = Option::<EntryKind>::from_wire(request.kind)?.map(KindSet::from);
        query.state = Wire::from_wire(request.state)?;
        query.pack = Wire::from_wire(request.pack)?;
        query.search = request.search;
        let page = self
            .library
            .entries(
                self.view(request.view)?,
                &query,
                paging(request.offset, request.limit),
            )
            .await?;
        Ok(v1::ListEntriesResponse {
            entries: page.items.to_wire(),
            total: page.total.to_wire(),
        })
    }

    async fn get_histories(
        &self,
        request: v1::GetHistoriesRequest,
    ) -> Result<v1::GetHistoriesResponse> {
        let selectors: Vec<Selector> = Wire::from_wire(within_name_limit(request.entries)?)?;
        Ok(v1::GetHistoriesResponse {
            histories: self
                .library
                .histories(self.view(request.view)?, &selectors)
                .await?
                .to_wire(),
        })
    }

    async fn list_assignments(
        &self,
        request: v1::ListAssignmentsRequest,
    ) -> Result<v1::ListAssignmentsResponse> {
        let mut query = AssignmentQuery::named(Wire::from_wire(within_name_limit(request.names)?)?);
        query.owner = Wire::from_wire(request.owner)?;
        query.reach = Option::<Name>::from_wire(request.project)?
            .map(Reach::Project)
            .or(request.everywhere.then_some(Reach::Everywhere));
        let page = self
            .library
            .assignments(
                self.view(request.view)?,
                &query,
                paging(request.offset, request.limit),
            )
            .await?;
        Ok(v1::ListAssignmentsResponse {
            assignments: page.items.to_wire(),
            total: page.total.to_wire(),
        })
    }

    async fn get_snapshot(
        &self,
        request: v1::GetSnapshotRequest,
    ) -> Result<v1::GetSnapshotResponse> {
        let view = self.view(request.view)?;
        let caller = self.library.caller();
        // Authentication has read the revision already, so "nothing changed" costs no query of its
        // own.
        if caller.revision(view)?.0 == request.known_revision {
            let library_id = caller.org.library_id.clone();
            return Ok(v1::GetSnapshotResponse {
                library_id,
                revision: request.known_revision,
                unchanged: true,
                ..Default::default()
            });
        }
        let snapshot = self
            .library
            .snapshot(view, Option::<Name>::from_wire(request.project)?.as_ref())
            .await?;
        let rows = snapshot.rows().cloned().map(Wire::to_wire).collect();
        let lapses = snapshot
            .personal
            .map(|personal| personal.lapses)
            .unwrap_or_default()
            .to_wire();
        Ok(v1::GetSnapshotResponse {
            library_id: snapshot.library_id,
            revision: snapshot.revision.0,
            unchanged: false,
            rows,
            lapses,
        })
    }

    async fn get_effective(
        &self,
        request: v1::GetEffectiveRequest,
    ) -> Result<v1::GetEffectiveResponse> {
        let project = Option::<Name>::from_wire(request.project)?;
        let surface = Option::<Surface>::from_wire(request.surface)?;
        let view = ProjectView::fetch(
            &self.library,
            &self.app.harnesses,
            self.view(request.view)?,
            project.as_ref(),
        )
        .await?;
        let standing = |standing: Standing| v1::Standing {
            key: standing.key.to_string(),
            applies: standing.effective().is_some(),
            winner: standing.winner.to_wire(),
            losers: (standing.losers.into_iter())
                .map(|(assigned, loss)| v1::Loser {
                    assignment: assigned.assignment.to_wire(),
                    code: <&str>::from(loss).into(),
                    reason: loss.to_string(),
                })
                .collect(),
            unprojected: standing.unprojected,
        };
        Ok(v1::GetEffectiveResponse {
            entries: view
                .standings(request.harness.as_deref(), surface.unwrap_or_default())?
                .into_iter()
                .map(standing)
                .collect(),
        })
    }

    async fn get_mandates(&self, request: v1::GetMandatesRequest) -> Result<v1::Mandates> {
        let names: Vec<Name> = Wire::from_wire(within_name_limit(request.names)?)?;
        Ok(self
            .library
            .mandates(self.view(request.view)?, &names)
            .await?
            .to_wire())
    }

    async fn change_mandates(&self, request: v1::ChangeMandatesRequest) -> Result<v1::Applied> {
        Ok(self
            .library
            .change_mandates(Wire::from_wire(request.changes)?)
            .await?
            .to_wire())
    }

    async fn list_events(&self, request: v1::PageRequest) -> Result<v1::ListEventsResponse> {
        let page = self
            .library
            .log(
                self.view(request.view)?,
                paging(request.offset, request.limit),
            )
            .await?;
        Ok(v1::ListEventsResponse {
            events: page.items.to_wire(),
            total: page.total.to_wire(),
        })
    }

    async fn list_notes(&self, request: v1::ListNotesRequest) -> Result<v1::ListNotesResponse> {
        let entry = Option::<Selector>::from_wire(request.entry)?;
        Ok(v1::ListNotesResponse {
            notes: self
                .library
                .notes(self.view(request.view)?, entry.as_ref())
                .await?
                .to_wire(),
        })
    }

    async fn list_proposals(&self, request: v1::PageRequest) -> Result<v1::ListProposalsResponse> {
        let page = self
            .library
            .proposals(paging(request.offset, request.limit))
            .await?;
        Ok(v1::ListProposalsResponse {
            proposals: page.items.to_wire(),
            total: page.total.to_wire(),
        })
    }

    async fn get_proposal(&self, request: v1::GetProposalRequest) -> Result<v1::Proposal> {
        Ok(self.library.proposal(request.id.into()).await?.to_wire())
    }

    async fn decide_proposal(&self, request: v1::DecideProposalRequest) -> Result<v1::Applied> {
        Ok(self
            .library
            .decide(
                request.id.into(),
                if request.approve {
                    Verdict::Approve
                } else {
                    Verdict::Reject
                },
            )
            .await?
            .to_wire())
    }
}

/// The admission that the authentication layer has put in a request's extensions.
fn admission_of(extensions: &Extensions) -> Result<&Admission> {
    extensions.get().ok_or_else(not_authenticated)
}

fn within_name_limit(names: Vec<String>) -> Result<Vec<String>> {
    if names.len() <= MOST_NAMES {
        Ok(names)
    } else {
        Err(Error::too_large(
            "the request is past the limit of 20,000 names",
        ))
    }
}

fn paging(offset: u32, limit: Option<u32>) -> Paging {
    Paging {
        offset: offset.into(),
        limit: limit.unwrap_or(100).into(),
    }
}
