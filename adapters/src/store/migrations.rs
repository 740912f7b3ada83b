//! The schema migrations. A migration that was released must never change.

use sea_orm::sea_query::{ColumnDef, Index, IndexCreateStatement, Table};
use sea_orm::{ConnectionTrait, DatabaseTransaction, DbBackend, DbErr, EntityTrait};

use super::tables::setting;

/// The number of migrations, which the `format` setting holds.
pub(super) const FORMAT: u32 = 4;

/// Runs the migrations that the database lacks. Each one ends by setting the format.
///
/// sea-orm-migration would do this too, but it turns on all of sea-orm's default features, and so
/// slows the build.
pub(super) async fn run(tx: &DatabaseTransaction) -> Result<(), DbErr> {
    let mut settings = Table::create().table("settings").if_not_exists().take();
    tx.execute(
        settings
            .col(sortable_text(tx, "name"))
            .col(text("value"))
            .primary_key(&mut index(&["name"])),
    )
    .await?;
    // Another process may have migrated it while this one waited for its turn.
    let format = setting::Entity::find_by_id("format").one(tx).await?;
    if format.is_none() {
        create_library(tx).await?;
    }
    let format = format.map_or(Ok(1), |format| format.value.parse::<u32>());
    let format = format.map_err(|error| DbErr::Migration(error.to_string()))?;
    if format < 2 {
        add_mandates(tx).await?;
    }
    if format < 3 {
        add_fleet(tx).await?;
    }
    if format < 4 {
        add_access(tx).await?;
    }
    Ok(())
}

async fn add_access(tx: &DatabaseTransaction) -> Result<(), DbErr> {
    for (table, column) in [
        ("credentials", number_null("expires_at")),
        ("credentials", text("created_by").default("").take()),
        ("members", boolean("is_unverified").default(false).take()),
        ("tickets", text_null("issued_by")),
        ("tickets", boolean("is_reset").default(false).take()),
        ("tickets", text("method").default("password").take()),
        ("tickets", text("matched").default("").take()),
        ("proposals", text_null("seal")),
    ] {
        tx.execute(Table::alter().table(table).add_column(column))
            .await?;
    }
    let name = |column| sortable_text(tx, column);
    #[rustfmt::skip]
    let tables = [
        ("sign_in_policies", vec![
            number("org_id").primary_key().take(), boolean("refuses_passwords"), text("domains"),
        ]),
        ("bindings", vec![name("email").primary_key().take(), name("issuer"), name("subject")]),
        ("device_requests", vec![
            name("digest").primary_key().take(), name("code").unique_key().take(), text("label"),
            text("origin"), text_null("wanted_org"), number("token_seconds"), number("expires_at"),
            number_null("org_id"), number_null("member_id"),
        ]),
        ("trusts", vec![
            number("id").auto_increment().primary_key().take(), number("org_id"), name("issuer"),
            text("audience"), text("claims"), boolean("may_write"),
        ]),
    ];
    for (name, columns) in tables {
        let mut table = Table::create().table(name).take();
        for column in columns {
            table.col(column);
        }
        tx.execute(&table).await?;
    }
    // Only the audit trail says who made a key or an invitation. An invitation lasts 604,800
    // seconds, and its event may be from the second after it was made.
    for statement in [
        "CREATE UNIQUE INDEX bindings_by_issuer_subject ON bindings (issuer, subject)",
        "CREATE INDEX entries_by_org_id_kind_name_owner_id
         ON entries (org_id, kind, name, owner_id)",
        "UPDATE credentials SET created_by = events.actor FROM events
         WHERE events.org_id = credentials.org_id
           AND events.action IN ('create_key', 'create_token')
           AND events.detail = 'Created ' || credentials.prefix",
        "UPDATE tickets SET issued_by = events.actor FROM events
         WHERE tickets.purpose = 'invitation'
           AND events.org_id = tickets.org_id
           AND events.action = 'invite'
           AND events.detail = 'Invited ' || tickets.email || ' as a ' || tickets.role
           AND tickets.expires_at - events.at IN (604799, 604800)",
        "UPDATE settings SET value = '4' WHERE name = 'format'",
    ] {
        tx.execute_unprepared(statement).await?;
    }
    Ok(())
}

async fn add_fleet(tx: &DatabaseTransaction) -> Result<(), DbErr> {
    // SQLite adds only one column in a statement.
    for column in [
        text("groups").default("").take(),
        text("former_names").default("").take(),
        text_null("remote"),
        text_null("path"),
    ] {
        tx.execute(Table::alter().table("projects").add_column(column))
            .await?;
    }
    // Each table has a name, the texts that follow `org_id` in its primary key, and its other
    // columns.
    let tables: [(&str, &[&str], Vec<ColumnDef>); 4] = [
        (
            "indirect_assignments",
            &["carried", "audience", "harness", "surface"],
            vec![number("position"), blob("body")],
        ),
        (
            "assignment_times",
            &["subject", "audience"],
            vec![number("at")],
        ),
        ("sightings", &["project"], vec![blob("body")]),
        ("folders", &["name"], vec![blob("body")]),
    ];
    for (name, key, others) in tables {
        let mut table = Table::create().table(name).col(number("org_id")).take();
        for column in key
            .iter()
            .map(|column| sortable_text(tx, column))
            .chain(others)
        {
            table.col(column);
        }
        tx.execute(table.primary_key(&mut index(&[&["org_id"], key].concat())))
            .await?;
    }
    let lookups: [(&str, &[&str]); 2] = [
        ("indirect_assignments", &["org_id", "audience", "position"]),
        ("entries", &["org_id", "pack"]),
    ];
    for (table, columns) in lookups {
        tx.execute(
            index(columns)
                .name(format!("{table}_by_{}", columns.join("_")))
                .table(table),
        )
        .await?;
    }
    tx.execute_unprepared("UPDATE settings SET value = '3' WHERE name = 'format'")
        .await?;
    Ok(())
}

async fn add_mandates(tx: &DatabaseTransaction) -> Result<(), DbErr> {
    let mut table = Table::create().table("mandates").take();
    table
        .col(number("org_id"))
        .col(sortable_text(tx, "name"))
        .col(sortable_text(tx, "kind"))
        .col(boolean("in_force"))
        .col(blob("body"))
        .primary_key(&mut index(&["org_id", "name", "kind"]));
    tx.execute(&table).await?;
    tx.execute(
        index(&["org_id", "in_force"])
            .name("mandates_by_org_id_in_force")
            .table("mandates"),
    )
    .await?;
    tx.execute_unprepared("UPDATE settings SET value = '2' WHERE name = 'format'")
        .await?;
    Ok(())
}

async fn create_library(tx: &DatabaseTransaction) -> Result<(), DbErr> {
    let name = |column| sortable_text(tx, column);
    let id = || number("id").auto_increment().primary_key().take();
    // Each table has a name, the columns of its primary key (none if it has an `id`), and its
    // columns.
    #[rustfmt::skip]
    let tables: [(&str, &[&str], Vec<ColumnDef>); 15] = [
        ("orgs", &[], vec![
            id(), name("slug").unique_key().take(), text("library_id"), number("stamp"),
        ]),
        ("members", &[], vec![
            id(), number("org_id"), name("email"), text("role"), number("stamp"), boolean("local"),
            boolean("accepted"), boolean("departed"),
        ]),
        ("passwords", &["email"], vec![name("email"), text("hash")]),
        ("credentials", &["prefix"], vec![
            name("prefix"), text("digest"), number("org_id"), number_null("member_id"),
            text("label"), boolean("read_only"), text("stage"), number("created_at"),
            number_null("last_used_at"), boolean("revoked"),
        ]),
        ("tickets", &["digest"], vec![
            name("digest"), text("purpose"), number("org_id"), name("email"), text("role"),
            number("expires_at"),
        ]),
        ("projects", &["org_id", "name"], vec![number("org_id"), name("name")]),
        ("entries", &[], vec![
            id(), number("org_id"), number("owner_id"), name("kind"), name("name"), text("state"),
            text_null("pack"), boolean("project_only"), blob_null("source"), number("latest"),
            text("search"),
        ]),
        ("versions", &["entry_id", "number"], vec![
            number("entry_id"), number("number"), blob("body"),
        ]),
        ("contents", &["org_id", "digest"], vec![number("org_id"), name("digest"), blob("bytes")]),
        ("holdings", &["digest", "entry_id"], vec![
            name("digest"), number("entry_id"), number("org_id"), number("owner_id"),
        ]),
        ("assignments", &["org_id", "project", "owner_id", "entry_id", "harness", "surface"], vec![
            number("org_id"), name("project"), number("owner_id"), number("entry_id"),
            name("harness"), name("surface"), number_null("pin"), boolean("enforced"),
            boolean("off"), number("position"),
        ]),
        ("lapses", &[], vec![
            id(), number("owner_id"), name("project"), text("entry"), number("at"),
        ]),
        ("events", &[], vec![
            id(), number("org_id"), number("owner_id"), number("at"), text("actor"), text("action"),
            text("detail"),
        ]),
        ("notes", &[], vec![
            id(), number("entry_id"), text("kind"), text("body"), text("author"), number("at"),
        ]),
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
        tx.execute(&table).await?;
    }
    tx.execute(
        index(&["org_id", "name", "kind", "owner_id"])
            .name("entries_identity")
            .table("entries")
            .unique(),
    )
    .await?;
    let lookups: [(&str, &[&str]); 8] = [
        ("members", &["email"]),
        ("tickets", &["email"]),
        ("holdings", &["entry_id"]),
        ("assignments", &["entry_id"]),
        (
            "assignments",
            &["org_id", "project", "owner_id", "position"],
        ),
        ("lapses", &["owner_id"]),
        ("events", &["org_id", "owner_id", "id"]),
        ("notes", &["entry_id"]),
    ];
    for (table, columns) in lookups {
        tx.execute(
            index(columns)
                .name(format!("{table}_by_{}", columns.join("_")))
                .table(table),
        )
        .await?;
    }
    tx.execute_unprepared("INSERT INTO settings (name, value) VALUES ('format', '1')")
        .await?;
    Ok(())
}

/// Text that sorts by its bytes in both databases.
fn sortable_text(tx: &DatabaseTransaction, column: &'static str) -> ColumnDef {
    match tx.get_database_backend() {
        DbBackend::Postgres => ColumnDef::new(column)
            .custom(r#"text COLLATE "C""#)
            .not_null()
            .take(),
        _ => text(column),
    }
}

fn text(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).text().not_null().take()
}

fn text_null(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).text().null().take()
}

fn number(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).big_integer().not_null().take()
}

fn number_null(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).big_integer().null().take()
}

fn blob(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).blob().not_null().take()
}

fn blob_null(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).blob().null().take()
}

fn boolean(column: &'static str) -> ColumnDef {
    ColumnDef::new(column).boolean().not_null().take()
}

fn index(columns: &[&'static str]) -> IndexCreateStatement {
    columns.iter().fold(Index::create(), |mut index, column| {
        index.col(*column).take()
    })
}
