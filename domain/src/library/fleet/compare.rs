//! Compares each project's last sighting with what the library gives it.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Catalog;
use super::holdings::Holdings;
use super::overview::{Overview, Spreads};
use super::unprojected::Takers;
use super::{AssignmentTime, EntryStatus, FleetQuery, FleetState, ProjectStatus, Sighting};
use crate::Result;
use crate::harness::Harnesses;
use crate::library::expand::Members;
use crate::library::{Audience, Carried, Project, Records, enforcement_deadline};
use crate::lockfile::compare::{newest, of_entry};
use crate::lockfile::{LockedAssignment, SummaryReader};
use crate::model::{Date, EntryId, EntryKey, Name, Owner, Reach, Target};

struct Comparer<'a> {
    catalog: &'a Catalog,
    members: Members<'a>,
    /// The entries that were asked about. Empty is all.
    asked: BTreeSet<EntryKey>,
    /// The entries that are required, or enforced for more than one project.
    insisted: BTreeSet<EntryKey>,
    /// Whether a revocation or a requirement binds. Any project may go against one.
    is_any_due: bool,
}

pub(in crate::library) async fn overview(
    records: &dyn Records,
    harnesses: &Harnesses,
) -> Result<Overview> {
    let projects = records.fleet().all_projects().await?;
    let sightings = records.fleet().sightings(None).await?.into_iter();
    let sightings = sightings.map(|one| (one.project.clone(), one)).collect();
    let (query, mut spreads) = (FleetQuery::default(), Spreads::default());
    let all = statuses(
        records,
        harnesses,
        projects,
        &sightings,
        &query,
        Some(&mut spreads),
    )
    .await?;
    Ok(Overview::new(all, spreads))
}

/// If `spreads` is given, it is told what each project has of every entry.
pub(in crate::library) async fn statuses(
    records: &dyn Records,
    harnesses: &Harnesses,
    projects: Vec<Project>,
    sightings: &BTreeMap<Name, Sighting>,
    query: &FleetQuery,
    mut spreads: Option<&mut Spreads>,
) -> Result<Vec<ProjectStatus>> {
    let mut reader = SummaryReader::default();
    let mut locks = Vec::with_capacity(projects.len());
    for project in &projects {
        let sighting = sightings
            .get(&project.name)
            .filter(|sighting| !sighting.lock.is_empty());
        locks.push(
            sighting
                .map(|sighting| reader.read(&sighting.lock))
                .transpose()?,
        );
    }
    let asked = query.entries.iter().map(|selector| selector.name.clone());
    let catalog = Catalog::read(records, reader.names().chain(asked).collect()).await?;
    let comparer = Comparer::new(&catalog, query)?;
    let takers = Takers::read(
        records,
        harnesses,
        &comparer.members,
        locks.iter().flatten(),
    )
    .await?;

    let mut by_groups: BTreeMap<Vec<Name>, Vec<LockedAssignment>> = BTreeMap::new();
    let mut statuses = Vec::with_capacity(projects.len());
    for (project, lock) in projects.into_iter().zip(locks) {
        let shared = by_groups
            .entry(project.groups.clone())
            .or_insert_with(|| comparer.shared(&project));
        let offered = comparer.offered(&project, shared);
        let sighting = sightings.get(&project.name);
        if let Some(spreads) = spreads.as_deref_mut() {
            spreads
                .harnesses
                .push(lock.as_ref().map(|lock| lock.harnesses.clone()));
        }
        let holdings = lock.zip(sighting).map(|(lock, sighting)| {
            Holdings::new(lock, sighting.seen_at, &offered, &catalog, &takers)
        });
        if let Some(spreads) = spreads.as_deref_mut() {
            for entry in comparer.every_entry(&project, holdings.as_ref(), &offered) {
                let offered = of_entry(&offered, &entry.key);
                let follows = offered
                    .iter()
                    .any(|one| !one.terms.off && one.terms.pin.is_none());
                spreads.add(statuses.len(), entry, follows);
            }
        }
        statuses.push(comparer.status(project, sighting, holdings, offered));
    }
    let has_problem = |status: &ProjectStatus| {
        status
            .sighting
            .as_ref()
            .is_some_and(|sighting| !sighting.problem.is_empty())
    };
    statuses.retain(|status| {
        query.entries.is_empty()
            || !status.entries.is_empty()
            || status.fails
            || has_problem(status)
    });
    comparer
        .add_assignment_times(records, &mut statuses)
        .await?;
    Ok(statuses)
}

impl<'a> Comparer<'a> {
    fn new(catalog: &'a Catalog, query: &FleetQuery) -> Result<Self> {
        let mut asked = BTreeSet::new();
        for selector in &query.entries {
            let ids = catalog.keys().map(|key| EntryId {
                owner: Owner::Org,
                key: key.clone(),
            });
            asked.insert(selector.pick(ids, |id| id)?.key);
        }
        let members = Members::new(&catalog.entries);
        let org_wide = catalog
            .direct
            .get(&Reach::Everywhere)
            .into_iter()
            .flatten()
            .cloned();
        let carried = members
            .claims(catalog.indirect.values().flatten())
            .into_iter()
            .map(|claim| claim.assignment);
        let enforced = org_wide
            .chain(carried)
            .filter(|assignment| assignment.terms.enforced);
        let mut insisted: BTreeSet<_> = enforced.map(|assignment| assignment.entry.key).collect();
        let mut is_any_due = false;
        for (key, mandates) in &catalog.mandates {
            insisted.extend(mandates.required.as_ref().map(|_| key.clone()));
            let is_due = !mandates.revocations.is_empty()
                || mandates
                    .required
                    .as_ref()
                    .is_some_and(|required| required.by <= catalog.today);
            is_any_due |= is_due && (asked.is_empty() || asked.contains(key));
        }
        Ok(Self {
            catalog,
            members,
            asked,
            insisted,
            is_any_due,
        })
    }

    fn is_asked(&self, key: &EntryKey) -> bool {
        self.asked.is_empty() || self.asked.contains(key)
    }

    /// What every project with the same groups is offered.
    fn shared(&self, project: &Project) -> Vec<LockedAssignment> {
        let mut audiences = Audience::all_of(project);
        audiences.retain(|audience| audience.reach() == Reach::Everywhere);
        let mut shared = self
            .catalog
            .offered(&self.members, &Reach::Everywhere, &audiences);
        shared.sort();
        shared
    }

    /// The assignments that the project's lock would hold today, sorted.
    fn offered(&self, project: &Project, shared: &[LockedAssignment]) -> Vec<LockedAssignment> {
        let audience = Audience::Project(project.name.clone());
        let mut own = self
            .catalog
            .offered(&self.members, &audience.reach(), &[audience]);
        own.sort();
        let can_win = |wide: &&LockedAssignment| {
            of_entry(&own, &wide.key)
                .iter()
                .all(|own| !own.target.covers(&wide.target))
        };
        let mut offered: Vec<_> = shared.iter().filter(can_win).cloned().collect();
        offered.extend(own);
        offered.sort();
        offered
    }

    fn status(
        &self,
        project: Project,
        sighting: Option<&Sighting>,
        holdings: Option<Holdings>,
        offered: Vec<LockedAssignment>,
    ) -> ProjectStatus {
        let mut status = ProjectStatus::new(project);
        let project = &status.project;
        if let Some(holdings) = holdings {
            let exceptions = offered
                .iter()
                .filter(|locked| locked.terms.off || locked.terms.pin.is_some());
            let mut keys: BTreeSet<&EntryKey> = holdings.behind.iter().chain(&self.asked).collect();
            keys.extend(
                exceptions
                    .map(|locked| &locked.key)
                    .filter(|key| self.insisted.contains(key)),
            );
            keys.retain(|key| self.is_asked(key));
            let entries = keys
                .into_iter()
                .filter_map(|key| self.entry_status(project, key, &holdings, &offered));
            status.entries = entries.collect();
            status.state = status
                .entries
                .iter()
                .map(|entry| entry.state)
                .max()
                .unwrap_or(FleetState::UpToDate);
        } else {
            status.entries = self
                .asked
                .iter()
                .filter_map(|key| unseen(key, &offered))
                .collect();
        }
        if sighting.is_some_and(|sighting| sighting.is_unreached) {
            status.state = status.state.max(FleetState::NotReached);
        }
        let binds = |locked: &LockedAssignment| {
            locked.terms.enforced
                && self.is_asked(&locked.key)
                && self.deadline(project, locked) <= Some(self.catalog.today)
        };
        status.fails = match status.state {
            FleetState::Overdue => true,
            FleetState::NeverSeen | FleetState::NotReached => {
                self.is_any_due || offered.iter().any(binds)
            }
            _ => false,
        };
        status.sighting = sighting.map(|sighting| Sighting {
            project: sighting.project.clone(),
            commit: sighting.commit.clone(),
            problem: sighting.problem.clone(),
            ancestors: Vec::new(),
            lock: String::new(),
            ..*sighting
        });
        status
    }

    /// The status of each entry that the project has, or should have.
    fn every_entry(
        &self,
        project: &Project,
        holdings: Option<&Holdings>,
        offered: &[LockedAssignment],
    ) -> Vec<EntryStatus> {
        let held = holdings.iter().flat_map(|holdings| &holdings.held);
        let mut keys: Vec<&EntryKey> = offered.iter().chain(held).map(|one| &one.key).collect();
        keys.sort();
        keys.dedup();
        let status = |key| match holdings {
            Some(holdings) => self.entry_status(project, key, holdings, offered),
            None => unseen(key, offered),
        };
        keys.into_iter().filter_map(status).collect()
    }

    /// Returns `None` if the entry has nothing to do with the project.
    fn entry_status(
        &self,
        project: &Project,
        key: &EntryKey,
        holdings: &Holdings,
        offered: &[LockedAssignment],
    ) -> Option<EntryStatus> {
        let (held, wanted, offered) = (
            of_entry(&holdings.held, key),
            of_entry(&holdings.wanted, key),
            of_entry(offered, key),
        );
        if held.is_empty() && offered.is_empty() {
            return None;
        }
        let mut status = EntryStatus::new(key.clone());
        status.held = newest(held).map(|locked| locked.version);
        status.wanted = newest(wanted).map(|locked| locked.version);
        if !holdings.behind.contains(key) {
            let latest = self.members.get(key).map(|listed| listed.entry.latest);
            let is_exception = |locked: &LockedAssignment| {
                !locked.terms.enforced
                    && (locked.terms.off || locked.terms.pin.is_some_and(|pin| Some(pin) != latest))
            };
            if offered.iter().any(is_exception) {
                status.state = FleetState::Exempt;
            }
            return Some(status);
        }

        // A later version may have the same content, and then its number is not what differs.
        if newest(held)
            .zip(newest(wanted))
            .is_some_and(|(held, wanted)| held.content == wanted.content)
        {
            status.wanted = status.held;
        }
        let mut deadlines = Vec::new();
        for enforced in offered.iter().filter(|locked| locked.terms.enforced) {
            if holdings.unmet.contains(key) || (!meets(held, enforced) && meets(wanted, enforced)) {
                deadlines.push(self.deadline(project, enforced));
            }
        }
        let required = self
            .catalog
            .mandates
            .get(key)
            .and_then(|mandates| mandates.required.as_ref());
        let ordinal = |locked: &LockedAssignment| self.catalog.ordinal(locked);
        if let Some(required) =
            required.filter(|required| !required.is_met(&project.name, held, wanted, ordinal))
        {
            deadlines.push(Some(required.by));
        }
        let deadline = deadlines.into_iter().min();
        status.due = deadline.flatten();
        status.is_revoked = held.iter().any(|locked| self.catalog.is_revoked(locked));
        let is_overdue =
            status.is_revoked || deadline.is_some_and(|by| by <= Some(self.catalog.today));
        status.state = if is_overdue {
            FleetState::Overdue
        } else {
            FleetState::Behind
        };
        if let Some((held, wanted)) = newest(held).zip(newest(wanted))
            && wanted.terms.pin.is_none()
            && held.content != wanted.content
        {
            let next = self.catalog.past(key).get(ordinal(held) as usize);
            status.since = next.and_then(|version| version.created_at);
        }
        Some(status)
    }

    /// The day from which an enforced assignment binds, or `None` if it always has.
    fn deadline(&self, project: &Project, enforced: &LockedAssignment) -> Option<Date> {
        let (assignment, audiences) = (
            enforced.assignment(&project.name),
            Audience::all_of(project),
        );
        enforcement_deadline(
            &assignment,
            &self.members.get(&enforced.key)?.entry,
            self.catalog
                .direct
                .get(&assignment.reach)
                .into_iter()
                .flatten(),
            self.catalog.indirect_for(&audiences),
            self.catalog.mandates.get(&enforced.key),
        )
    }

    /// Dates the differences that come from an assignment, and not from a new version.
    async fn add_assignment_times(
        &self,
        records: &dyn Records,
        statuses: &mut [ProjectStatus],
    ) -> Result<()> {
        let subjects_of = |key: &EntryKey| match self.members.get(key) {
            Some(listed) => Carried::all_of(&listed.entry),
            None => vec![Carried::Entry(key.clone())],
        };
        let undated = statuses
            .iter()
            .flat_map(ProjectStatus::behind)
            .filter(|entry| entry.since.is_none());
        let keys: BTreeSet<&EntryKey> = undated.map(|entry| &entry.key).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let mut subjects: Vec<String> = keys
            .into_iter()
            .flat_map(subjects_of)
            .map(|carried| carried.to_string())
            .collect();
        subjects.push(AssignmentTime::GROUPS.to_owned());
        let mut times: BTreeMap<String, BTreeMap<Audience, i64>> = BTreeMap::new();
        for time in records.fleet().assignment_times(&subjects).await? {
            times
                .entry(time.subject)
                .or_default()
                .insert(time.audience, time.at);
        }
        for status in statuses {
            let audiences = Audience::all_of(&status.project);
            let latest = |subject: &str| {
                audiences
                    .iter()
                    .filter_map(|audience| times.get(subject)?.get(audience))
                    .max()
                    .copied()
            };
            let is_undated =
                |entry: &&mut EntryStatus| entry.since.is_none() && entry.state.is_behind();
            for entry in status.entries.iter_mut().filter(is_undated) {
                for subject in subjects_of(&entry.key).iter().map(ToString::to_string) {
                    entry.since = entry.since.max(latest(&subject));
                    let mut assigned_to = times.get(&subject).into_iter().flat_map(BTreeMap::keys);
                    if assigned_to.any(|audience| audience.group().is_some()) {
                        entry.since = entry.since.max(latest(AssignmentTime::GROUPS));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The status of an entry in a project whose lock is not known, if it is offered there.
fn unseen(key: &EntryKey, offered: &[LockedAssignment]) -> Option<EntryStatus> {
    let offered = of_entry(offered, key);
    (!offered.is_empty()).then(|| EntryStatus {
        state: FleetState::NeverSeen,
        wanted: newest(offered).map(|locked| locked.version),
        ..EntryStatus::new(key.clone())
    })
}

/// Whether one entry's assignments give all that an enforced one asks for, in whichever version.
fn meets(assignments: &[LockedAssignment], enforced: &LockedAssignment) -> bool {
    let mut targets = assignments
        .iter()
        .filter(|locked| !locked.terms.off)
        .map(|locked| &locked.target);
    if enforced.terms.off {
        !targets.any(|target: &Target| target.overlaps(&enforced.target))
    } else {
        targets.any(|target| target.covers(&enforced.target))
    }
}
