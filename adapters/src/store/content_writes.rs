//! Storing and deleting contents. An org keeps each once, with a holding for each entry that uses
//! it.

use std::collections::BTreeSet;

use flicker_domain::Result;
use flicker_domain::content::Blobs;
use flicker_domain::model::{Digest, EntryId};
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict, Query};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter};

use super::records::{BATCH, Scoped};
use super::tables::{content, holding};
use super::{Stored, WriteTx};

impl Scoped<WriteTx> {
    /// Stores the contents that are new, damaged or gone. Returns whether there were any.
    pub(super) async fn add_contents(
        &self,
        entry: &EntryId,
        entry_id: i64,
        blobs: &Blobs,
    ) -> Result<bool> {
        let all: Vec<_> = blobs
            .iter()
            .map(|(digest, bytes)| (digest.to_string(), bytes))
            .collect();
        let mut has_stored = false;
        for batch in all.chunks(BATCH) {
            let known = content::Entity::find()
                .filter(content::Column::OrgId.eq(self.org))
                .filter(content::Column::Digest.is_in(batch.iter().map(|(digest, _)| digest)));
            let mut intact = BTreeSet::new();
            for row in known.all(self.db()).await.stored()? {
                if row.is_intact() {
                    intact.insert(row.digest);
                } else {
                    content::Entity::delete_by_id((row.org_id, row.digest))
                        .exec(self.db())
                        .await
                        .stored()?;
                }
            }
            let new: Vec<_> = batch
                .iter()
                .filter(|(digest, _)| !intact.contains(digest))
                .collect();
            has_stored |= !new.is_empty();
            // A statement is copied several times before it is sent, so a file of 1 MiB or more
            // gets its own.
            for files in new.chunk_by(|(_, a), (_, b)| a.len().max(b.len()) < 1 << 20) {
                let rows = files.iter().map(|(digest, bytes)| content::Model {
                    org_id: self.org,
                    digest: digest.clone(),
                    bytes: bytes.to_vec(),
                });
                content::Entity::insert_many(rows.map(IntoActiveModel::into_active_model))
                    .exec_without_returning(self.db())
                    .await
                    .stored()?;
            }
            let (org_id, owner_id) = (self.org, self.owner_id(entry.owner));
            let rows = batch.iter().map(|(digest, _)| {
                holding::Model {
                    digest: digest.clone(),
                    entry_id,
                    org_id,
                    owner_id,
                }
                .into_active_model()
            });
            let skip_existing =
                OnConflict::columns([holding::Column::Digest, holding::Column::EntryId])
                    .do_nothing()
                    .to_owned();
            holding::Entity::insert_many(rows)
                .on_conflict(skip_existing)
                .exec_without_returning(self.db())
                .await
                .stored()?;
        }
        Ok(has_stored)
    }

    /// Deletes an entry's holdings, and those of its contents that no other entry uses.
    pub(super) async fn remove_contents(&self, entry_id: i64) -> Result<()> {
        let digests = || {
            Query::select()
                .column(holding::Column::Digest)
                .from(holding::Entity)
                .to_owned()
        };
        let mut by_others = digests();
        by_others
            .and_where(
                Expr::col((holding::Entity, holding::Column::Digest))
                    .equals((content::Entity, content::Column::Digest)),
            )
            .and_where(holding::Column::OrgId.eq(self.org))
            .and_where(holding::Column::EntryId.ne(entry_id));
        let own = content::Column::Digest.in_subquery(
            digests()
                .and_where(holding::Column::EntryId.eq(entry_id))
                .to_owned(),
        );
        content::Entity::delete_many()
            .filter(content::Column::OrgId.eq(self.org))
            .filter(own)
            .filter(Expr::exists(by_others).not())
            .exec(self.db())
            .await
            .stored()?;
        holding::Entity::delete_many()
            .filter(holding::Column::EntryId.eq(entry_id))
            .exec(self.db())
            .await
            .stored()
            .map(drop)
    }
}

impl content::Model {
    /// Whether the bytes are still those that were stored.
    pub(super) fn is_intact(&self) -> bool {
        Digest::of(&self.bytes).to_string() == self.digest
    }
}
