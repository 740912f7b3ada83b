//! The calls on groups, live packs, sightings and folders.

use flicker_domain::Result;
use flicker_domain::library::{Fleet, Revision, Submission};
use flicker_domain::model::{Name, Owner};
use flicker_proto::{Upload, Wire, v1};
use futures_util::{Stream, TryStreamExt};

use super::Api;

impl Api {
    pub(super) async fn list_project_details(
        &self,
        request: v1::ProjectRequest,
    ) -> Result<v1::ListProjectDetailsResponse> {
        let name = Option::<Name>::from_wire(request.project)?;
        let projects = self
            .library
            .project_details(self.view(request.view)?, name.as_ref())
            .await?;
        Ok(v1::ListProjectDetailsResponse {
            projects: projects.to_wire(),
        })
    }

    pub(super) async fn list_indirect_assignments(
        &self,
        request: v1::ProjectRequest,
    ) -> Result<v1::ListIndirectAssignmentsResponse> {
        let project = Option::<Name>::from_wire(request.project)?;
        let assignments = self
            .library
            .indirect_assignments(self.view(request.view)?, project.as_ref())
            .await?;
        Ok(v1::ListIndirectAssignmentsResponse {
            assignments: assignments.to_wire(),
        })
    }

    pub(super) async fn submit(
        &self,
        mut messages: impl Stream<Item = Result<v1::SubmitRequest>> + Unpin,
    ) -> Result<v1::Applied> {
        self.library.caller().may_write(Owner::Org)?;
        let mut submission = Submission::default();
        let mut upload = Upload::default();
        while let Some(mut message) = messages.try_next().await? {
            submission.propose |= message.propose;
            submission.expected = submission
                .expected
                .or(message.expected_revision.take().map(Revision));
            upload.add_submitted(message)?;
        }
        submission.changes = upload.into_changes();
        Ok(self.library.submit(submission).await?.to_wire())
    }

    pub(super) async fn get_fleet_status(
        &self,
        request: v1::GetFleetStatusRequest,
    ) -> Result<v1::GetFleetStatusResponse> {
        let projects = self.library.status(&Wire::from_wire(request)?).await?;
        Ok(v1::GetFleetStatusResponse {
            projects: projects.to_wire(),
        })
    }

    pub(super) async fn record_sightings(
        &self,
        request: v1::RecordSightingsRequest,
    ) -> Result<v1::RecordSightingsResponse> {
        let left_out = self
            .library
            .record_sightings(Wire::from_wire(request.sightings)?)
            .await?;
        Ok(v1::RecordSightingsResponse { left_out })
    }

    pub(super) async fn get_folder_record(
        &self,
        request: v1::GetFolderRecordRequest,
    ) -> Result<v1::FolderRecord> {
        // An empty id is reported only to a caller who may ask at all.
        self.library.caller().may_review(Owner::Org)?;
        let id = request.id.parse()?;
        Ok(self.library.folder_record(&id).await?.to_wire())
    }
}
