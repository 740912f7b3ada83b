//! The use cases on groups, live packs and sightings, each with its authorization.

use std::collections::BTreeMap;

use async_trait::async_trait;

use super::Service;
use crate::library::fleet::statuses;
use crate::library::write::find_project;
use crate::library::{
    Applied, Audience, Carried, Fleet, FleetQuery, FolderRecord, IndirectAssignment, Project,
    ProjectStatus, SeenBy, Sighting, Stage, Submission,
};
use crate::model::{Name, Owner};
use crate::{Error, NextStep, Result, limits, text};

#[async_trait]
impl Fleet for Service {
    async fn project_details(&self, view: Owner, name: Option<&Name>) -> Result<Vec<Project>> {
        let records = self.records(view)?;
        let mut projects = match name {
            Some(name) => Vec::from_iter(records.fleet().project(name).await?),
            None => records.fleet().all_projects().await?,
        };
        if self.caller.may_review(Owner::Org).is_err() {
            for project in &mut projects {
                (project.remote, project.path) = (None, None);
            }
        }
        Ok(projects)
    }

    async fn indirect_assignments(
        &self,
        view: Owner,
        project: Option<&Name>,
    ) -> Result<Vec<IndirectAssignment>> {
        let records = self.records(view)?;
        let mut audiences = None;
        if let Some(name) = project {
            let project = records.fleet().project(name).await?;
            audiences = Some(
                project
                    .as_ref()
                    .map_or(vec![Audience::Everywhere], Audience::all_of),
            );
        }
        let mut assignments = records.fleet().indirect_for(audiences.as_deref()).await?;
        assignments.retain(|assignment| match &assignment.carried {
            Carried::Entry(key) => self.kinds.has_kind_of(key),
            Carried::Pack(_) => true,
        });
        for assignment in &mut assignments {
            assignment
                .later
                .retain(|later| self.kinds.has_kind_of(&later.key));
        }
        Ok(assignments)
    }

    async fn submit(&self, submission: Submission) -> Result<Applied> {
        limits::SUBMITTED_CHANGES.check("this write", submission.changes.len())?;
        self.write(Owner::Org, submission).await
    }

    async fn status(&self, query: &FleetQuery) -> Result<Vec<ProjectStatus>> {
        self.caller.may_review(Owner::Org)?;
        let records = self.records(Owner::Org)?;
        let mut projects = records.fleet().all_projects().await?;
        if let Some(group) = &query.group {
            if !projects
                .iter()
                .any(|project| project.groups.contains(group))
            {
                return Err(no_group(group, &projects));
            }
            projects.retain(|project| project.groups.contains(group));
        }
        let stored = records.fleet().sightings(None).await?;
        let mut sightings: BTreeMap<_, _> = stored
            .into_iter()
            .map(|sighting| (sighting.project.clone(), sighting))
            .collect();
        for sighting in &query.unrecorded {
            let earlier = sightings.get(&sighting.project).cloned();
            let now = records.fleet().time();
            if let Some(next) =
                sighting
                    .clone()
                    .following(earlier, &self.caller.org.library_id, now)?
            {
                sightings.insert(next.project.clone(), next);
            }
        }
        let mut statuses = statuses(
            &*records,
            &self.harnesses,
            projects,
            &sightings,
            query,
            None,
        )
        .await?;
        for status in &mut statuses {
            status
                .entries
                .retain(|entry| self.kinds.has_kind_of(&entry.key));
        }
        Ok(statuses)
    }

    async fn record_sightings(&self, sightings: Vec<Sighting>) -> Result<Vec<String>> {
        limits::BATCH_CHANGES.check("this write", sightings.len())?;
        self.caller.may_review(Owner::Org)?;
        if sightings
            .iter()
            .any(|sighting| sighting.seen_by != SeenBy::Report)
        {
            self.caller.may_write(Owner::Org)?;
            self.must_be_autonomous("record a scan")?;
        }
        if self.caller.member().is_some() {
            self.caller.must_manage("record what a project has")?;
        }
        let tx = self.store.write(&self.caller).await?;
        let mut left_out = Vec::new();
        for mut sighting in sightings {
            sighting.project = find_project(&*tx, &sighting.project).await?.name;
            let name = sighting.project.clone();
            let earlier = tx.fleet().sightings(Some(&name)).await?.pop();
            let next = sighting.following(earlier, &self.caller.org.library_id, tx.now());
            match next.map_err(|error| error.about(&name))? {
                _ if self.caller.stage() == Stage::Shadow => left_out.push(format!(
                    "{name} is not recorded, since this key is in the shadow stage"
                )),
                Some(next) => tx.fleet_writes().put_sighting(&next).await?,
                None => left_out.push(format!("{name} has been seen at a newer commit")),
            }
        }
        tx.fleet_writes().touch_sightings().await?;
        tx.commit().await?;
        Ok(left_out)
    }

    async fn folder_record(&self, id: &Name) -> Result<FolderRecord> {
        self.caller.may_review(Owner::Org)?;
        let record = self.records(Owner::Org)?.fleet().folder(id).await?;
        Ok(record.unwrap_or_else(|| FolderRecord::new(id.clone())))
    }
}

fn no_group(group: &Name, projects: &[Project]) -> Error {
    let error = Error::not_found(format!("no project is in a group named `{group}`"));
    match text::nearest(
        group.as_str(),
        projects.iter().flat_map(|project| &project.groups),
    ) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error.remedy(NextStep::ListProjects.tail(" to see the groups")),
    }
}
