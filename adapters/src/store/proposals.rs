//! The queries on proposals.

use flicker_domain::Result;
use flicker_domain::library::{Change, Page, Paging, Proposal, ProposalState};
use flicker_domain::model::Digest;
use flicker_proto::{Wire, v1};
use sea_orm::{
    ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
};

use super::Stored;
use super::mapping::decode;
use super::records::{Link, Scoped};
use super::tables::proposal;

impl<L: Link> Scoped<L> {
    pub(super) async fn read_proposals(
        &self,
        id: Option<u64>,
        paging: Paging,
    ) -> Result<Page<Proposal>> {
        use proposal::Column;
        let select = proposal::Entity::find()
            .filter(Column::OrgId.eq(self.org))
            .apply_if(id, |select, id| select.filter(Column::Number.eq(id as i64)));
        let total = select.clone().count(self.db()).await.stored()?;
        let page = select
            .select_only()
            .columns([Column::Number, Column::State, Column::Body])
            .order_by_desc(Column::Number);
        let page: Vec<(i64, String, Vec<u8>)> = page
            .offset(paging.offset)
            .limit(paging.limit)
            .into_tuple()
            .all(self.db())
            .await
            .stored()?;
        let items = page.into_iter().map(|(id, state, body)| {
            Proposal::from_wire(v1::Proposal {
                id: id as u32,
                state,
                ..decode(&body)?
            })
        });
        Ok(Page {
            items: items.collect::<Result<_>>()?,
            total,
        })
    }

    pub(super) async fn read_seal(&self, id: u64) -> Result<Option<Digest>> {
        let select = proposal::Entity::find_by_id((self.org, id as i64))
            .select_only()
            .column(proposal::Column::Seal);
        let seal: Option<Option<String>> = select.into_tuple().one(self.db()).await.stored()?;
        seal.flatten().map(|seal| seal.parse()).transpose()
    }

    pub(super) async fn read_open_proposals(&self, seal: Option<&Digest>) -> Result<Vec<u64>> {
        let select = proposal::Entity::find()
            .filter(proposal::Column::OrgId.eq(self.org))
            .filter(proposal::Column::State.eq(ProposalState::Open.to_string()))
            .apply_if(seal, |select, seal| {
                select.filter(proposal::Column::Seal.eq(seal.to_string()))
            })
            .order_by_asc(proposal::Column::Number)
            .select_only()
            .column(proposal::Column::Number);
        let ids: Vec<i64> = select.into_tuple().all(self.db()).await.stored()?;
        Ok(ids.into_iter().map(|id| id as u64).collect())
    }

    pub(super) async fn read_proposed_changes(&self, id: u64) -> Result<Vec<Change>> {
        let found = proposal::Entity::find_by_id((self.org, id as i64))
            .one(self.db())
            .await
            .stored()?;
        let stored = found.map(|proposal| proposal.changes).unwrap_or_default();
        // Each of the two messages ignores the other's changes.
        let mut changes: Vec<Change> =
            Wire::from_wire(decode::<v1::ApplyRequest>(&stored)?.changes)?;
        changes.extend(Vec::<Change>::from_wire(
            decode::<v1::SubmitRequest>(&stored)?.changes,
        )?);
        Ok(changes)
    }
}
