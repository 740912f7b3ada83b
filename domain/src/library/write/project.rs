//! Creating, changing, renaming and deleting projects.

use super::Writer;
use crate::library::{
    Action, AssignmentQuery, AssignmentTime, Audience, IndirectAssignment, Outcome, Page, Project,
    Records, SeenBy, SetProject, Sighting,
};
use crate::model::{Name, Owner, Reach};
use crate::{Error, NextStep, Result, text};

impl Writer<'_> {
    pub(super) async fn add_project(&self, name: &Name) -> Result<Outcome> {
        let exists = |message| Ok(Outcome::new(Action::AddProject, false, message));
        if self.tx.has_project(name).await? {
            return exists(format!("Project {name} exists"));
        }
        if let Some(project) = self.tx.fleet().project(name).await? {
            return exists(format!(
                "Project {name} exists, and is now named {}",
                project.name
            ));
        }
        if self.owner == Owner::Personal {
            return Err(Error::denied("projects belong to the org")
                .remedy(NextStep::ActAsOrg.tail(" to create one")));
        }
        check_name(name)?;
        self.tx.add_project(name).await?;
        Ok(Outcome::new(
            Action::AddProject,
            true,
            format!("Created project {name}"),
        ))
    }

    pub(super) async fn set_project(&self, set: &SetProject) -> Result<Vec<Outcome>> {
        self.must_manage_org("set a project's groups or remote")?;
        let mut outcomes = vec![self.add_project(&set.name).await?];
        outcomes.retain(|outcome| outcome.changed);
        let old = find_project(&*self.tx, &set.name).await?;
        let new = set.applied_to(old.clone())?;
        let message = format!("Project {} has {}", new.name, new.settings());
        let mut outcome = Outcome::new(Action::SetProject, new != old, message);
        if new != old {
            self.tx.fleet_writes().put_project(&new).await?;
        }
        if (&new.remote, &new.path) != (&old.remote, &old.path) {
            // What went wrong at the old address says nothing of the new one.
            let seen = self.tx.fleet().sightings(Some(&new.name)).await?;
            if seen.iter().any(|sighting| !sighting.problem.is_empty()) {
                let unseen = Sighting::new(new.name.clone(), SeenBy::Scan);
                self.tx.fleet_writes().put_sighting(&unseen).await?;
            }
        }
        if new.groups != old.groups {
            self.note_time(Audience::Project(new.name.clone()), AssignmentTime::GROUPS)
                .await?;
            outcome.warnings = self.disagreements_in(&new).await?;
        }
        for group in set
            .remove_groups
            .iter()
            .filter(|group| !old.groups.contains(group))
        {
            outcome
                .warnings
                .push(format!("{} was not in group {group}", new.name));
        }
        outcomes.push(outcome);
        Ok(outcomes)
    }

    pub(super) async fn rename_project(&self, old: &Name, new: &Name) -> Result<Outcome> {
        self.must_manage_org("rename a project")?;
        let mut project = find_project(&*self.tx, old).await?;
        if project.name == *new {
            return Ok(Outcome::new(
                Action::RenameProject,
                false,
                format!("The project is already named {new}"),
            ));
        }
        check_name(new)?;
        if let Some(other) = self
            .tx
            .fleet()
            .project(new)
            .await?
            .filter(|other| other.name != project.name)
        {
            return Err(Error::conflict(format!(
                "the name {new} already leads to project {}",
                other.name
            )));
        }
        let old = std::mem::replace(&mut project.name, new.clone());
        project.former_names.retain(|name| name != new);
        project.former_names.push(old.clone());
        let writes = self.tx.fleet_writes();
        writes.rename_project(&old, new).await?;
        writes.put_project(&project).await?;
        for mut assignment in self.live_packs_of(&old).await? {
            writes.remove_indirect(&assignment).await?;
            assignment.audience = Audience::Project(new.clone());
            writes.put_indirect(&assignment).await?;
        }
        self.move_mandates(&old, Some(new)).await?;
        let message =
            format!("Renamed project {old} to {new}; checkouts that name {old} go on working");
        Ok(Outcome::new(Action::RenameProject, true, message))
    }

    pub(super) async fn delete_project(&self, name: &Name, force: bool) -> Result<Outcome> {
        self.must_manage_org("delete a project")?;
        let Some(project) = self.tx.fleet().project(name).await? else {
            return Ok(Outcome::new(
                Action::DeleteProject,
                false,
                format!("There is no project named {name} to delete"),
            ));
        };
        if project.name != *name {
            return Err(Error::conflict(format!(
                "{name} is a former name of project {}",
                project.name
            ))
            .hint("to delete that project, give its present name"));
        }
        let live_packs = self.live_packs_of(name).await?;
        let belongings = self.belongings(&project, &live_packs).await?.join("; ");
        if !belongings.is_empty() && !force {
            return Err(Error::conflict(format!(
                "these would go with project {name}: {belongings}"
            ))
            .remedy(
                NextStep::ForceDeleteProject
                    .on(name)
                    .tail(" to delete them too"),
            ));
        }
        for assignment in &live_packs {
            self.tx.fleet_writes().remove_indirect(assignment).await?;
        }
        self.tx.fleet_writes().delete_project(name).await?;
        self.move_mandates(name, None).await?;
        let message = match belongings.as_str() {
            "" => format!("Deleted project {name}"),
            _ => format!("Deleted project {name}, with {belongings}"),
        };
        Ok(Outcome::new(Action::DeleteProject, true, message))
    }

    /// One phrase for each kind of thing that is deleted with the project.
    async fn belongings(
        &self,
        project: &Project,
        live_packs: &[IndirectAssignment],
    ) -> Result<Vec<String>> {
        let query = AssignmentQuery::in_scope(Owner::Org, Reach::Project(project.name.clone()));
        let assignments =
            Page::all(|paging| self.tx.assignments(Owner::Org, &query, paging)).await?;
        let entries = assignments
            .iter()
            .map(|assignment| assignment.entry.key.to_string());
        let assigned: Vec<_> = entries
            .chain(live_packs.iter().map(|live| live.carried.to_string()))
            .collect();
        let personal = self
            .tx
            .fleet()
            .personal_assignment_count(&project.name)
            .await?;
        let mut phrases = Vec::new();
        if !assigned.is_empty() {
            phrases.push(format!(
                "{} ({})",
                text::count(assigned.len(), "assignment"),
                text::some_of(&assigned)
            ));
        }
        if personal > 0 {
            phrases.push(text::count(personal as usize, "personal assignment"));
        }
        if !project.groups.is_empty() || project.remote.is_some() {
            phrases.push(format!("its settings ({})", project.settings()));
        }
        if !project.former_names.is_empty() {
            phrases.push(format!(
                "its former names ({})",
                text::some_of(&project.former_names)
            ));
        }
        Ok(phrases)
    }

    async fn live_packs_of(&self, project: &Name) -> Result<Vec<IndirectAssignment>> {
        self.tx
            .fleet()
            .indirect_for(Some(&[Audience::Project(project.clone())]))
            .await
    }

    /// Makes the mandates that name a project use its new name or, with `None`, forget it.
    async fn move_mandates(&self, old: &Name, new: Option<&Name>) -> Result<()> {
        for before in self.tx.mandates_in_force().await?.entries {
            let mut after = before.clone();
            let own: Vec<_> = after
                .deadlines
                .extract_if(.., |deadline| deadline.reach.project() == Some(old))
                .collect();
            if let Some(new) = new {
                for mut deadline in own {
                    deadline.reach = Reach::Project(new.clone());
                    after.deadlines.push(deadline);
                }
            }
            if let Some(required) = after
                .required
                .as_mut()
                .filter(|required| required.exceptions.contains(old))
            {
                required.exceptions.retain(|name| name != old);
                required.exceptions.extend(new.cloned());
            }
            if after != before {
                self.tx.put_mandates(&after).await?;
            }
        }
        Ok(())
    }
}

fn check_name(name: &Name) -> Result<()> {
    if name.as_str().len() > 100 {
        return Err(Error::too_large(
            "the name is past the limit of 100 bytes for a project",
        ));
    }
    Ok(())
}

/// Finds the project that has or had this name. If there is none, it suggests a similar name.
pub(in crate::library) async fn find_project(
    records: &dyn Records,
    name: &Name,
) -> Result<Project> {
    if let Some(project) = records.fleet().project(name).await? {
        return Ok(project);
    }
    if records.has_project(name).await? {
        return Ok(Project::new(name.clone()));
    }
    let remedy = match text::nearest(name.as_str(), records.projects().await?) {
        Some(near) => NextStep::UseProject
            .on(&near)
            .lead(format!("did you mean `{near}`? If so, ")),
        None => NextStep::UseProject.on(name).tail(" to create it"),
    };
    Err(
        Error::not_found(format!("the library has no project named `{name}`"))
            .remedy(remedy)
            .remedy(NextStep::ListProjects.tail(" to see the projects")),
    )
}
