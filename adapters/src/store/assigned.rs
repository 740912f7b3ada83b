//! The one query behind every sync: a project's assignments, each with its entry and version.
//!
//! The database answers with a single JSON array. The driver spends more on handing over each row
//! and each column than the database does on finding them.

use flicker_domain::Result;
use flicker_domain::model::{AssignedVersion, Name, Owner};
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use sea_orm::{ColumnTrait, ConnectionTrait, DbBackend, JoinType, QueryFilter, QuerySelect};
use serde::Deserialize;

use super::mapping::damaged;
use super::records::{Link, Scoped, project_column_values, to_versions};
use super::tables::{assignment, entry, version};
use super::{Stored, mapping};

/// One element of the array, in the order of [`as_array`]. Bytes are in hex, and flags are 0 or 1.
#[derive(Deserialize)]
struct Columns<'a> {
    project: String,
    assignment_owner_id: i64,
    harness: String,
    surface: String,
    pin: Option<i64>,
    enforced: u8,
    off: u8,
    position: i64,
    entry_owner_id: i64,
    kind: String,
    name: String,
    state: String,
    pack: Option<String>,
    project_only: u8,
    source: Option<&'a str>,
    latest: i64,
    body: &'a str,
}

impl<L: Link> Scoped<L> {
    /// Returns the assignments for this project and for everywhere, before precedence is applied.
    /// Each has its pinned version, or else the latest.
    pub(super) async fn competing_assignments(
        &self,
        view: Owner,
        project: Option<&Name>,
    ) -> Result<Vec<AssignedVersion>> {
        let wanted = Func::coalesce([
            column(assignment::Column::Pin),
            column(entry::Column::Latest),
        ]);
        let select = self
            .visible_assignments(view)
            .filter(assignment::Column::Project.is_in(project_column_values(project)))
            .join(JoinType::InnerJoin, to_versions())
            .filter(column(version::Column::Number).eq(wanted))
            .select_only()
            .expr(as_array(self.db().get_database_backend()));
        let array = select
            .into_tuple::<Option<String>>()
            .one(self.db())
            .await
            .stored()?
            .flatten();
        let found: Vec<Columns<'_>> =
            serde_json::from_str(array.as_deref().unwrap_or("[]")).map_err(damaged)?;
        let mut assignments = found
            .into_iter()
            .map(Columns::read)
            .collect::<Result<Vec<_>>>()?;
        assignments.sort_by_cached_key(|assigned| assigned.assignment.clone());
        Ok(assignments)
    }
}

/// Builds the SQL aggregate that returns all rows as one JSON array of arrays.
fn as_array(backend: DbBackend) -> Expr {
    use {assignment::Column as A, entry::Column as E};
    let is_sqlite = backend == DbBackend::Sqlite;

    let flag = |flag: Expr| flag.cast_as("integer");
    let hex = |bytes: Expr| {
        if is_sqlite {
            Func::cust("hex").arg(bytes).into()
        } else {
            Func::cust("encode")
                .args([bytes, Expr::cust("'hex'")])
                .into()
        }
    };
    let columns = [
        column(A::Project),
        column(A::OwnerId),
        column(A::Harness),
        column(A::Surface),
        column(A::Pin),
        flag(column(A::Enforced)),
        flag(column(A::Off)),
        column(A::Position),
        column(E::OwnerId),
        column(E::Kind),
        column(E::Name),
        column(E::State),
        column(E::Pack),
        flag(column(E::ProjectOnly)),
        hex(column(E::Source)),
        column(E::Latest),
        hex(column(version::Column::Body)),
    ];
    json_rows(backend, columns)
}

/// The aggregate that returns these columns of all rows as one JSON array of arrays.
pub(super) fn json_rows(backend: DbBackend, columns: impl IntoIterator<Item = Expr>) -> Expr {
    let (aggregate, row_to_array) = if backend == DbBackend::Sqlite {
        ("json_group_array", "json_array")
    } else {
        ("json_agg", "json_build_array")
    };
    Func::cust(aggregate)
        .arg(Func::cust(row_to_array).args(columns))
        .cast_as("text")
}

pub(super) fn column(column: impl ColumnTrait) -> Expr {
    Expr::col(column.as_column_ref())
}

impl Columns<'_> {
    /// Converts the row to domain values. Database ids are not selected, so they are left at 0.
    fn read(self) -> Result<AssignedVersion> {
        let bytes = |hex: &str| const_hex::decode(hex).map_err(damaged);
        let entry = entry::Model {
            id: 0,
            org_id: 0,
            search: String::new(),
            owner_id: self.entry_owner_id,
            kind: self.kind,
            name: self.name,
            state: self.state,
            pack: self.pack,
            project_only: self.project_only != 0,
            // SQLite's hex of NULL is empty.
            source: self
                .source
                .filter(|hex| !hex.is_empty())
                .map(bytes)
                .transpose()?,
            latest: self.latest,
        };
        let row = assignment::Model {
            org_id: 0,
            entry_id: 0,
            project: self.project,
            owner_id: self.assignment_owner_id,
            harness: self.harness,
            surface: self.surface,
            pin: self.pin,
            enforced: self.enforced != 0,
            off: self.off != 0,
            position: self.position,
        };
        let entry = entry.read()?;
        Ok(AssignedVersion {
            assignment: row.read(entry.id.clone())?,
            entry,
            version: mapping::version(&bytes(self.body)?)?,
        })
    }
}
