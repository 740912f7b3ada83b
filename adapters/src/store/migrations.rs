//! How a database gets to today's tables. A migration that was released never changes.

use sea_orm::DbBackend;
use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::{
    big_integer, big_integer_null, big_pk_auto, blob, blob_null, boolean, text, text_null,
};

/// The number of migrations, which the `format` setting holds.
pub(super) const FORMAT: u32 = 1;

pub(super) struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![Box::new(CreateLibrary)]
    }
}

struct CreateLibrary;

impl MigrationName for CreateLibrary {
    fn name(&self) -> &str {
        "m0001_create_library"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for CreateLibrary {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        // Names sort by their bytes in both databases.
        let name = |column: &'static str| match manager.get_database_backend() {
            DbBackend::Postgres => ColumnDef::new(column).custom(r#"text COLLATE "C""#).not_null().take(),
            _ => text(column),
        };
        let (id, number) = (|| big_pk_auto("id"), big_integer::<&str>);
        #[rustfmt::skip]
        let tables: [(&str, &[&str], Vec<ColumnDef>); 16] = [
            ("settings", &["name"], vec![name("name"), text("value")]),
            ("orgs", &[], vec![id(), name("slug").unique_key().take(), text("library_id"), number("stamp")]),
            ("members", &[], vec![
                id(), number("org_id"), name("email"), text("role"), number("stamp"), boolean("local"),
                boolean("accepted"), boolean("departed"),
            ]),
            ("passwords", &["email"], vec![name("email"), text("hash")]),
            ("credentials", &["prefix"], vec![
                name("prefix"), text("digest"), number("org_id"), big_integer_null("member_id"), text("label"),
                boolean("read_only"), text("stage"), number("created_at"), big_integer_null("last_used_at"),
                boolean("revoked"),
            ]),
            ("tickets", &["digest"], vec![
                name("digest"), text("purpose"), number("org_id"), name("email"), text("role"), number("expires_at"),
            ]),
            ("projects", &["org_id", "name"], vec![number("org_id"), name("name")]),
            ("entries", &[], vec![
                id(), number("org_id"), number("owner_id"), name("kind"), name("name"), text("state"),
                text_null("pack"), boolean("project_only"), blob_null("source"), number("latest"), text("search"),
            ]),
            ("versions", &["entry_id", "number"], vec![number("entry_id"), number("number"), blob("body")]),
            ("contents", &["org_id", "digest"], vec![number("org_id"), name("digest"), blob("bytes")]),
            ("holdings", &["digest", "entry_id"], vec![
                name("digest"), number("entry_id"), number("org_id"), number("owner_id"),
            ]),
            ("assignments", &["org_id", "project", "owner_id", "entry_id", "harness", "surface"], vec![
                number("org_id"), name("project"), number("owner_id"), number("entry_id"), name("harness"),
                name("surface"), big_integer_null("pin"), boolean("enforced"), boolean("off"), number("position"),
            ]),
            ("lapses", &[], vec![id(), number("owner_id"), name("project"), text("entry"), number("at")]),
            ("events", &[], vec![
                id(), number("org_id"), number("owner_id"), number("at"), text("actor"), text("action"), text("detail"),
            ]),
            ("notes", &[], vec![id(), number("entry_id"), text("kind"), text("body"), text("author"), number("at")]),
            ("proposals", &["org_id", "number"], vec![
                number("org_id"), number("number"), text("state"), blob("body"), blob("changes"),
            ]),
        ];
        for (name, key, columns) in tables {
            let mut table = Table::create().table(name).take();
            for column in columns {
                table.col(column);
            }
            if !key.is_empty() {
                table.primary_key(&mut index(key));
            }
            manager.create_table(table).await?;
        }
        manager
            .create_index(
                index(&["org_id", "name", "kind", "owner_id"])
                    .name("entries_identity")
                    .table("entries")
                    .unique()
                    .take(),
            )
            .await?;
        let lookups: [(&str, &[&str]); 8] = [
            ("members", &["email"]),
            ("tickets", &["email"]),
            ("holdings", &["entry_id"]),
            ("assignments", &["entry_id"]),
            ("assignments", &["org_id", "project", "owner_id", "position"]),
            ("lapses", &["owner_id"]),
            ("events", &["org_id", "owner_id", "id"]),
            ("notes", &["entry_id"]),
        ];
        for (table, columns) in lookups {
            manager
                .create_index(index(columns).name(format!("{table}_by_{}", columns.join("_"))).table(table).take())
                .await?;
        }
        manager
            .get_connection()
            .execute_unprepared("INSERT INTO settings (name, value) VALUES ('format', '1')")
            .await
            .map(drop)
    }
}

fn index(columns: &[&'static str]) -> IndexCreateStatement {
    columns.iter().fold(Index::create(), |mut index, column| index.col(*column).take())
}
