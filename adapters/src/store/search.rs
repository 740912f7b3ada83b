//! Finding the entries that match a query.

use flicker_domain::Result;
use flicker_domain::library::{EntryQuery, Listed, Page, Paging};
use flicker_domain::model::{EntryKind, KindSet, Owner};
use sea_orm::sea_query::{Expr, ExprTrait, LikeExpr};
use sea_orm::{
    ColumnTrait, EntityTrait, JoinType, PaginatorTrait, QueryFilter, QueryOrder, QuerySelect,
    QueryTrait, Select,
};

use super::records::{Link, Scoped, to_versions};
use super::tables::{entry, version};
use super::{Stored, mapping};

impl<L: Link> Scoped<L> {
    pub(super) async fn find_entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        let matches = self.entries_matching(view, query);
        let page = in_order(matches.clone(), query)
            .offset(paging.offset)
            .limit(paging.limit);
        if query.search.is_empty() {
            return Ok(Page {
                total: matches.count(self.db()).await.stored()?,
                items: self.with_latest(page).await?,
            });
        }
        // No index helps a search, so one pass over the entries finds the page and counts.
        let found = page
            .select_only()
            .column(entry::Column::Id)
            .expr(Expr::cust("COUNT(*) OVER ()"));
        let found: Vec<(i64, i64)> = found.into_tuple().all(self.db()).await.stored()?;
        let total = match found.first() {
            Some((_, total)) => *total as u64,
            None if paging.offset == 0 && paging.limit > 0 => 0,
            None => matches.count(self.db()).await.stored()?,
        };
        let ids = found.iter().map(|(id, _)| *id);
        let page = entry::Entity::find().filter(entry::Column::Id.is_in(ids));
        let items = self.with_latest(in_order(page, query)).await?;
        Ok(Page { items, total })
    }

    /// Reads the selected entries, each with its latest version.
    pub(super) async fn with_latest(&self, entries: Select<entry::Entity>) -> Result<Vec<Listed>> {
        let is_latest = Expr::col((version::Entity, version::Column::Number))
            .equals((entry::Entity, entry::Column::Latest));
        let select = entries
            .join(JoinType::InnerJoin, to_versions())
            .filter(is_latest)
            .select_two_required(version::Entity);
        let mut listed = Vec::new();
        for (entry, version) in select.all(self.db()).await.stored()? {
            listed.push(Listed {
                entry: entry.read()?,
                version: mapping::version(&version.body)?,
            });
        }
        Ok(listed)
    }

    pub(super) fn entries_matching(
        &self,
        view: Owner,
        query: &EntryQuery,
    ) -> Select<entry::Entity> {
        self.matching(self.visible_entries(view), query)
    }

    /// Narrows a query that has the table of entries in it.
    pub(super) fn matching<E: EntityTrait>(
        &self,
        select: Select<E>,
        query: &EntryQuery,
    ) -> Select<E> {
        let mut select = select
            .apply_if(query.owner, |select, owner| {
                select.filter(entry::Column::OwnerId.eq(self.owner_id(owner)))
            })
            .apply_if(query.kind, |select, kind| {
                select.filter(entry::Column::Kind.eq(kind.to_string()))
            })
            .apply_if(query.kinds.as_ref(), of_kinds)
            .apply_if(query.state, |select, state| {
                select.filter(entry::Column::State.eq(state.to_string()))
            })
            .apply_if(query.pack.as_ref(), |select, pack| {
                select.filter(entry::Column::Pack.eq(pack.as_str()))
            });
        for word in query
            .search
            .to_lowercase()
            .replace('\0', " ")
            .split_whitespace()
            .take(32)
        {
            select = select.filter(search_is_like("%", word, "%"));
        }
        select
    }
}

fn in_order(mut select: Select<entry::Entity>, query: &EntryQuery) -> Select<entry::Entity> {
    if query.ranks_names() {
        let name = query.search.to_lowercase().replace('\0', "");
        select = select.order_by_desc(search_is_like("", &name, " %"));
    }
    select
        .order_by_asc(entry::Column::Kind)
        .order_by_asc(entry::Column::Name)
        .order_by_asc(entry::Column::OwnerId)
}

/// Matches an entry's name and description against a text between two patterns.
fn search_is_like(before: &str, text: &str, after: &str) -> Expr {
    let literal = text
        .replace('!', "!!")
        .replace('%', "!%")
        .replace('_', "!_");
    Expr::col((entry::Entity, entry::Column::Search))
        .like(LikeExpr::new(format!("{before}{literal}{after}")).escape('!'))
}

pub(super) fn of_kinds<S: QueryFilter>(select: S, kinds: &KindSet) -> S {
    select.filter(entry::Column::Kind.is_in(kinds.iter().map(EntryKind::word)))
}
