//! The one query behind every sync: a project's rows, each with its entry and version.

use flicker_domain::Result;
use flicker_domain::model::{Name, Owner, Row};
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use sea_orm::{ColumnTrait, ConnectionTrait, DbErr, JoinType, QueryFilter, QueryResult, QuerySelect, QueryTrait};

use super::records::{Link, Scoped, reaches, to_versions};
use super::tables::{assignment, entry, version};
use super::{Stored, mapping};

impl<L: Link> Scoped<L> {
    pub(super) async fn competing_rows(&self, view: Owner, project: Option<&Name>) -> Result<Vec<Row>> {
        use {assignment::Column as A, entry::Column as E};
        let wanted = Func::coalesce([Expr::col((assignment::Entity, A::Pin)), Expr::col((entry::Entity, E::Latest))]);
        let select = (self.visible_rows(view).filter(A::Project.is_in(reaches(project))))
            .join(JoinType::InnerJoin, to_versions())
            .filter(Expr::col((version::Entity, version::Column::Number)).eq(wanted))
            .select_only()
            .columns([A::Project, A::OwnerId, A::Harness, A::Surface, A::Pin, A::Enforced, A::Off, A::Position])
            .columns([E::OwnerId, E::Kind, E::Name, E::State, E::Pack, E::ProjectOnly, E::Source, E::Latest])
            .column(version::Column::Body);
        let found = self.db().query_all(&select.into_query()).await.stored()?;
        let mut rows = Vec::with_capacity(found.len());
        for columns in found {
            let (row, entry, body) = models(&columns).stored()?;
            let entry = entry.read()?;
            rows.push(Row { assignment: row.read(entry.id.clone())?, entry, version: mapping::version(&body)? });
        }
        rows.sort_by_cached_key(|row| row.assignment.clone());
        Ok(rows)
    }
}

/// Columns are read by position, which costs far less than by name. The ids are not needed, and not selected.
fn models(columns: &QueryResult) -> Result<(assignment::Model, entry::Model, Vec<u8>), DbErr> {
    let row = assignment::Model {
        org_id: 0,
        entry_id: 0,
        project: columns.try_get_by_index(0)?,
        owner_id: columns.try_get_by_index(1)?,
        harness: columns.try_get_by_index(2)?,
        surface: columns.try_get_by_index(3)?,
        pin: columns.try_get_by_index(4)?,
        enforced: columns.try_get_by_index(5)?,
        off: columns.try_get_by_index(6)?,
        position: columns.try_get_by_index(7)?,
    };
    let entry = entry::Model {
        id: 0,
        org_id: 0,
        search: String::new(),
        owner_id: columns.try_get_by_index(8)?,
        kind: columns.try_get_by_index(9)?,
        name: columns.try_get_by_index(10)?,
        state: columns.try_get_by_index(11)?,
        pack: columns.try_get_by_index(12)?,
        project_only: columns.try_get_by_index(13)?,
        source: columns.try_get_by_index(14)?,
        latest: columns.try_get_by_index(15)?,
    };
    Ok((row, entry, columns.try_get_by_index(16)?))
}
