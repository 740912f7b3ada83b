//! A `Library` that was written against the first release, and so has none of the later methods.

use async_trait::async_trait;
use flicker_adapters::Remote;
use flicker_domain::Result;
use flicker_domain::content::Blobs;
use flicker_domain::library::*;
use flicker_domain::model::*;
use flicker_tests::{Team, contract};

#[tokio::test]
async fn a_library_with_only_the_released_methods_passes_the_contract() {
    let team = Team::on_sqlite();
    let [own, other] = [Team::MANAGER, Team::MEMBER].map(|email| team.token(email));
    let url = &team.server.url;
    contract::check(
        &Forwarding(Team::client(url, Some(&team.key), Some(&own))),
        &Forwarding(Team::client(url, None, Some(&other))),
    )
    .await;
}

struct Forwarding(Remote);

#[async_trait]
impl Library for Forwarding {
    async fn whoami(&self, view: Owner) -> Result<Identity> {
        self.0.whoami(view).await
    }

    async fn projects(&self, view: Owner) -> Result<Vec<Name>> {
        self.0.projects(view).await
    }

    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        self.0.entries(view, query, paging).await
    }

    async fn histories(&self, view: Owner, selectors: &[Selector]) -> Result<Vec<History>> {
        self.0.histories(view, selectors).await
    }

    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>> {
        self.0.assignments(view, query, paging).await
    }

    async fn snapshot(&self, view: Owner, project: Option<&Name>) -> Result<Snapshot> {
        self.0.snapshot(view, project).await
    }

    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        self.0.contents(view, digests).await
    }

    async fn apply(&self, owner: Owner, changes: Vec<Change>) -> Result<Applied> {
        self.0.apply(owner, changes).await
    }

    async fn changed(&self, view: Owner, since: &Revision) -> Result<Revision> {
        self.0.changed(view, since).await
    }

    async fn log(&self, owner: Owner, paging: Paging) -> Result<Page<Event>> {
        self.0.log(owner, paging).await
    }

    async fn notes(&self, view: Owner, entry: Option<&Selector>) -> Result<Vec<Note>> {
        self.0.notes(view, entry).await
    }

    async fn proposals(&self, paging: Paging) -> Result<Page<Proposal>> {
        self.0.proposals(paging).await
    }

    async fn proposal(&self, id: u64) -> Result<Proposal> {
        self.0.proposal(id).await
    }

    async fn decide(&self, id: u64, verdict: Verdict) -> Result<Applied> {
        self.0.decide(id, verdict).await
    }
}
