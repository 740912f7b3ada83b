//! The `Library` port, implemented as gRPC calls to a server.

use std::collections::BTreeSet;

use async_trait::async_trait;
use bytes::BytesMut;
use flicker_domain::content::Blobs;
use flicker_domain::library::{
    Applied, AssignmentQuery, Change, EntryQuery, Event, Fleet, History, Identity, Library, Listed,
    MandateChange, Mandates, Note, Page, Paging, Proposal, Revision, Snapshot, Submission, Verdict,
};
use flicker_domain::model::{Assignment, Digest, KindSet, Name, Owner, Reach, Selector};
use flicker_domain::{Error, NextStep, Result, limits};
use flicker_proto::{DIGESTS_PER_READ, Wire, v1};
use futures_util::{FutureExt, StreamExt};
use prost::Message;

use super::{ANSWER_TIME, Remote, WRITE_TIME};

/// One unary call, with the credential that the view needs.
macro_rules! call {
    ($remote:ident.$method:ident($view:expr, $message:expr)) => {
        $remote
            .answer(
                $remote
                    .client
                    .clone()
                    .$method($remote.request($view, $message)?),
            )
            .await?
    };
}

fn wire_view(view: Owner) -> Option<String> {
    Some(view.to_wire())
}

fn page_request(view: Owner, paging: Paging) -> v1::PageRequest {
    v1::PageRequest {
        view: wire_view(view),
        offset: paging.offset.to_wire(),
        limit: Some(paging.limit.to_wire()),
    }
}

fn page<M, T: Wire<M>>(items: Vec<M>, total: u32) -> Result<Page<T>> {
    Ok(Page {
        items: Wire::from_wire(items)?,
        total: total.into(),
    })
}

impl Remote {
    /// Downloads contents into `blobs` and the cache, checking each against its digest.
    async fn download(&self, view: Owner, digests: &[Digest], blobs: &mut Blobs) -> Result<()> {
        let request = v1::ReadContentsRequest {
            view: wire_view(view),
            digests: digests.to_vec().to_wire(),
        };
        let mut stream = call!(self.read_contents(view, request));
        let mut awaited: BTreeSet<&Digest> = digests.iter().collect();
        let (mut name, mut content) = (String::new(), BytesMut::new());
        let mut finish = |name: &str, content: &mut BytesMut| {
            let bytes = content.split().freeze();
            let digest = blobs.insert(bytes.clone());
            if digest.to_string() != name || !awaited.remove(&digest) {
                return Err(Error::failed(format!(
                    "{} sent content that does not match its digest",
                    self.login.server
                ))
                .hint("try again"));
            }
            if let Some(cache) = &self.cache {
                cache.keep_content(&digest, &bytes);
            }
            Ok(())
        };
        while let Some(message) = self.within(ANSWER_TIME, stream.message()).await? {
            if let Some(progress) = &self.progress {
                progress("Downloading", message.encoded_len() as u64);
            }
            for piece in message.pieces {
                if piece.digest != name && !name.is_empty() {
                    finish(&name, &mut content)?;
                }
                limits::SKILL_FILE_BYTES
                    .check("what the server sent", content.len() + piece.content.len())?;
                content.extend_from_slice(&piece.content);
                name = piece.digest;
            }
        }
        finish(&name, &mut content)?;
        // `get` fails for any content that the server left out.
        for digest in digests {
            blobs.get(digest)?;
        }
        Ok(())
    }
}

#[async_trait]
impl Library for Remote {
    fn kinds(&self) -> KindSet {
        self.kinds.clone()
    }

    fn fleet(&self) -> &dyn Fleet {
        self
    }

    async fn whoami(&self, view: Owner) -> Result<Identity> {
        Wire::from_wire(call!(self.who_am_i(
            view,
            v1::ViewRequest {
                view: wire_view(view)
            }
        )))
    }

    async fn projects(&self, view: Owner) -> Result<Vec<Name>> {
        Wire::from_wire(
            call!(self.list_projects(
                view,
                v1::ViewRequest {
                    view: wire_view(view)
                }
            ))
            .projects,
        )
    }

    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        let v1::PageRequest { offset, limit, .. } = page_request(view, paging);
        let query = query.clone();
        let owner = query.owner.to_wire();
        let kind = query.kind.to_wire();
        let state = query.state.to_wire();
        let pack = query.pack.to_wire();
        let request = v1::ListEntriesRequest {
            view: wire_view(view),
            offset,
            limit,
            owner,
            kind,
            state,
            pack,
            search: query.search,
        };
        let request =
            self.request_for(&self.kinds.limited_to(query.kinds.as_ref()), view, request)?;
        let answer = self
            .answer(self.client.clone().list_entries(request))
            .await?;
        page(answer.entries, answer.total)
    }

    async fn histories(&self, view: Owner, selectors: &[Selector]) -> Result<Vec<History>> {
        let request = v1::GetHistoriesRequest {
            view: wire_view(view),
            entries: selectors.to_vec().to_wire(),
        };
        Wire::from_wire(call!(self.get_histories(view, request)).histories)
    }

    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>> {
        let v1::PageRequest { offset, limit, .. } = page_request(view, paging);
        let query = query.clone();
        let everywhere = query.reach == Some(Reach::Everywhere);
        let project = query.reach.and_then(Wire::to_wire);
        let request = v1::ListAssignmentsRequest {
            view: wire_view(view),
            offset,
            limit,
            owner: query.owner.to_wire(),
            project,
            everywhere,
            names: query.names.to_wire(),
        };
        let request =
            self.request_for(&self.kinds.limited_to(query.kinds.as_ref()), view, request)?;
        let answer = self
            .answer(self.client.clone().list_assignments(request))
            .await?;
        page(answer.assignments, answer.total)
    }

    async fn snapshot(&self, view: Owner, project: Option<&Name>) -> Result<Snapshot> {
        let secret = self.secret(view)?;
        let org = self.login.org.as_deref().unwrap_or_default();
        let name =
            Digest::of(format!("{secret}{org} {view} {project:?} {}", self.kinds).as_bytes());
        let known = self.cache.as_ref().and_then(|cache| cache.snapshot(&name));
        let known_revision = known
            .as_ref()
            .map(|known| known.revision.clone())
            .unwrap_or_default();
        let fresh = call!(self.get_snapshot(
            view,
            v1::GetSnapshotRequest {
                view: wire_view(view),
                project: project.cloned().to_wire(),
                known_revision
            }
        ));
        let answer = match (fresh.unchanged, known) {
            (true, Some(known)) => known,
            (true, None) => {
                return Err(Error::failed(format!(
                    "{} sent no assignments",
                    self.login.server
                )));
            }
            (false, _) => {
                if let Some(cache) = &self.cache {
                    cache.keep_snapshot(&name, &fresh);
                }
                fresh
            }
        };
        let library_id = answer.library_id.parse::<Name>()?.to_string();
        Ok(Snapshot::new(
            library_id,
            Revision(answer.revision),
            view,
            Wire::from_wire(answer.rows)?,
            Wire::from_wire(answer.lapses)?,
        ))
    }

    async fn is_at(&self, view: Owner, revision: &Revision) -> Result<bool> {
        let request = v1::GetSnapshotRequest {
            view: wire_view(view),
            project: None,
            known_revision: revision.0.clone(),
        };
        Ok(call!(self.get_snapshot(view, request)).unchanged)
    }

    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        let mut blobs = Blobs::default();
        let mut missing = Vec::new();
        for digest in BTreeSet::from_iter(digests) {
            let cached = self.cache.as_ref().and_then(|cache| cache.content(digest));
            let cached_digest = cached.map(|bytes| blobs.insert(bytes));
            if cached_digest != Some(*digest) {
                missing.push(*digest);
            }
        }
        for digests in missing.chunks(DIGESTS_PER_READ) {
            self.download(view, digests, &mut blobs).await?;
        }
        Ok(blobs)
    }

    async fn apply(&self, owner: Owner, changes: Vec<Change>) -> Result<Applied> {
        if self.proposes || !changes.iter().all(Change::is_released) {
            if owner == Owner::Personal {
                return Err(Error::usage(
                    "only the org has groups, live packs, dates and proposals",
                )
                .remedy(NextStep::ActAsOrg));
            }
            let mut submission = Submission::default();
            submission.changes = changes;
            return self.submit(submission).await;
        }
        let progress = self.progress.clone();
        let report = move |message: &v1::ApplyRequest| {
            if let Some(progress) = &progress {
                progress("Uploading", message.encoded_len() as u64);
            }
        };
        let request = self.request(
            owner,
            futures_util::stream::iter(flicker_proto::upload_messages(owner, changes))
                .inspect(report),
        )?;
        let mut client = self.client.clone();
        let answer = self
            .within(WRITE_TIME, client.apply(request).boxed())
            .await?;
        Wire::from_wire(self.message_of(answer))
    }

    async fn changed(&self, view: Owner, since: &Revision) -> Result<Revision> {
        let mut stream = call!(self.watch(
            view,
            v1::WatchRequest {
                view: wire_view(view),
                known_revision: since.0.clone()
            }
        ));
        let next = stream
            .message()
            .await
            .and_then(|next| next.ok_or_else(|| tonic::Status::unavailable("it ended the watch")));
        Ok(Revision(
            next.map_err(|status| self.error_of(&status))?.revision,
        ))
    }

    async fn log(&self, owner: Owner, paging: Paging) -> Result<Page<Event>> {
        let answer = call!(self.list_events(owner, page_request(owner, paging)));
        page(answer.events, answer.total)
    }

    async fn notes(&self, view: Owner, entry: Option<&Selector>) -> Result<Vec<Note>> {
        Wire::from_wire(
            call!(self.list_notes(
                view,
                v1::ListNotesRequest {
                    view: wire_view(view),
                    entry: entry.cloned().to_wire()
                }
            ))
            .notes,
        )
    }

    async fn proposals(&self, paging: Paging) -> Result<Page<Proposal>> {
        let answer = call!(self.list_proposals(Owner::Org, page_request(Owner::Org, paging)));
        page(answer.proposals, answer.total)
    }

    async fn proposal(&self, id: u64) -> Result<Proposal> {
        Wire::from_wire(call!(
            self.get_proposal(Owner::Org, v1::GetProposalRequest { id: id.to_wire() })
        ))
    }

    async fn mandates(&self, view: Owner, names: &[Name]) -> Result<Mandates> {
        let request = self.request(
            view,
            v1::GetMandatesRequest {
                view: wire_view(view),
                names: names.to_vec().to_wire(),
            },
        )?;
        let mut client = self.mandate_client.clone();
        self.answer_if_served(ANSWER_TIME, client.get_mandates(request))
            .await?
            .map_or(Ok(Mandates::none()), Wire::from_wire)
    }

    async fn change_mandates(&self, changes: Vec<MandateChange>) -> Result<Applied> {
        if self.proposes {
            return self
                .apply(
                    Owner::Org,
                    changes.into_iter().map(Change::Mandate).collect(),
                )
                .await;
        }
        let request = self.request(
            Owner::Org,
            v1::ChangeMandatesRequest {
                changes: changes.to_wire(),
            },
        )?;
        Wire::from_wire(
            self.answer(self.mandate_client.clone().change_mandates(request))
                .await?,
        )
    }

    async fn decide(&self, id: u64, verdict: Verdict) -> Result<Applied> {
        if self.proposes {
            return Err(Error::usage(
                "a decision on a proposal cannot itself be proposed",
            ));
        }
        let request = v1::DecideProposalRequest {
            id: id.to_wire(),
            approve: verdict == Verdict::Approve,
        };
        Wire::from_wire(call!(self.decide_proposal(Owner::Org, request)))
    }
}
