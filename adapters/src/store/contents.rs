//! Reading stored contents: whole, by size, or in slices.

use std::collections::BTreeMap;
use std::ops::Range;

use bytes::Bytes;
use flicker_domain::Result;
use flicker_domain::content::Blobs;
use flicker_domain::model::{Digest, Owner};
use sea_orm::sea_query::{Expr, ExprTrait, Func, Query};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Select};

use super::Stored;
use super::records::{BATCH, Link, Scoped};
use super::tables::{content, holding};

impl<L: Link> Scoped<L> {
    pub(super) async fn read_contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        let mut blobs = Blobs::default();
        for digests in digests.chunks(BATCH) {
            let select = self
                .visible_contents(view, digests)
                .column(content::Column::Bytes);
            for bytes in select
                .into_tuple::<Vec<u8>>()
                .all(self.db())
                .await
                .stored()?
            {
                blobs.insert(bytes.into());
            }
        }
        Ok(blobs)
    }

    pub(super) async fn read_sizes(
        &self,
        view: Owner,
        digests: &[Digest],
    ) -> Result<BTreeMap<Digest, u64>> {
        let mut sizes = BTreeMap::new();
        for digests in digests.chunks(BATCH) {
            let select = self
                .visible_contents(view, digests)
                .column(content::Column::Digest)
                .expr(Func::cust("length").arg(Expr::col(content::Column::Bytes)));
            let rows: Vec<(String, i32)> = select.into_tuple().all(self.db()).await.stored()?;
            for (digest, size) in rows {
                sizes.insert(digest.parse()?, size as u64);
            }
        }
        Ok(sizes)
    }

    pub(super) async fn read_slice(&self, digest: &Digest, range: Range<u64>) -> Result<Bytes> {
        // SQL counts from 1.
        let slice = Func::cust("substr")
            .arg(Expr::col(content::Column::Bytes))
            .arg(range.start as i32 + 1)
            .arg((range.end - range.start) as i32);
        let select = content::Entity::find_by_id((self.org, digest.to_string()))
            .select_only()
            .expr(slice);
        let bytes: Option<Vec<u8>> = select.into_tuple().one(self.db()).await.stored()?;
        Ok(bytes.unwrap_or_default().into())
    }

    /// Selects no column of those contents that an entry which the caller can see uses.
    fn visible_contents(&self, view: Owner, digests: &[Digest]) -> Select<content::Entity> {
        let mut visible_holding = Query::select();
        visible_holding
            .expr(Expr::val(1))
            .from(holding::Entity)
            .and_where(
                Expr::col((holding::Entity, holding::Column::Digest))
                    .equals((content::Entity, content::Column::Digest)),
            )
            .and_where(holding::Column::OrgId.eq(self.org))
            .and_where(holding::Column::OwnerId.is_in(self.owners(view)));
        content::Entity::find()
            .filter(content::Column::OrgId.eq(self.org))
            .filter(content::Column::Digest.is_in(digests.iter().map(Digest::to_string)))
            .filter(Expr::exists(visible_holding))
            .select_only()
    }
}
