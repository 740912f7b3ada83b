//! The `Fleet` port, implemented as gRPC calls to a server.

use async_trait::async_trait;
use flicker_domain::library::{
    Applied, Fleet, FleetQuery, FolderRecord, IndirectAssignment, Project, ProjectStatus, Sighting,
    Submission,
};
use flicker_domain::model::{Name, Owner};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use futures_util::FutureExt;
use tonic::{Response, Status};

use super::{ANSWER_TIME, Remote, WRITE_TIME};

impl Remote {
    async fn must_serve<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T> {
        let answer = self.answer_if_served(WRITE_TIME, call).await?;
        answer.ok_or_else(|| {
            Error::failed(format!(
                "{} runs a flicker that is too old for this",
                self.login.server
            ))
            .hint("upgrade the server")
        })
    }

    fn project_request(
        &self,
        view: Owner,
        project: Option<&Name>,
    ) -> Result<tonic::Request<v1::ProjectRequest>> {
        self.request(
            view,
            v1::ProjectRequest {
                view: Some(view.to_wire()),
                project: project.cloned().to_wire(),
            },
        )
    }
}

#[async_trait]
impl Fleet for Remote {
    async fn project_details(&self, view: Owner, name: Option<&Name>) -> Result<Vec<Project>> {
        let mut client = self.fleet_client.clone();
        let call = client.list_project_details(self.project_request(view, name)?);
        let answer = self.answer_if_served(ANSWER_TIME, call).await?;
        Wire::from_wire(answer.unwrap_or_default().projects)
    }

    async fn indirect_assignments(
        &self,
        view: Owner,
        project: Option<&Name>,
    ) -> Result<Vec<IndirectAssignment>> {
        let mut client = self.fleet_client.clone();
        let call = client.list_indirect_assignments(self.project_request(view, project)?);
        let answer = self.answer_if_served(ANSWER_TIME, call).await?;
        Wire::from_wire(answer.unwrap_or_default().assignments)
    }

    async fn submit(&self, mut submission: Submission) -> Result<Applied> {
        submission.propose |= self.proposes;
        let request = self.request(
            Owner::Org,
            futures_util::stream::iter(flicker_proto::submit_messages(submission)),
        )?;
        Wire::from_wire(
            self.must_serve(self.fleet_client.clone().submit(request).boxed())
                .await?,
        )
    }

    async fn status(&self, query: &FleetQuery) -> Result<Vec<ProjectStatus>> {
        let request = self.request(Owner::Org, query.clone().to_wire())?;
        Wire::from_wire(
            self.must_serve(self.fleet_client.clone().get_fleet_status(request))
                .await?
                .projects,
        )
    }

    async fn record_sightings(&self, sightings: Vec<Sighting>) -> Result<Vec<String>> {
        let request = self.request(
            Owner::Org,
            v1::RecordSightingsRequest {
                sightings: sightings.to_wire(),
            },
        )?;
        Ok(self
            .must_serve(self.fleet_client.clone().record_sightings(request))
            .await?
            .left_out)
    }

    async fn folder_record(&self, id: &Name) -> Result<FolderRecord> {
        let request = self.request(
            Owner::Org,
            v1::GetFolderRecordRequest { id: id.to_string() },
        )?;
        Wire::from_wire(
            self.must_serve(self.fleet_client.clone().get_folder_record(request))
                .await?,
        )
    }
}
