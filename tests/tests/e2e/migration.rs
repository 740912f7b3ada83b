//! Migrating what the first release stored, with a kill in the middle.

use std::time::Duration;

use flicker_adapters::Database;
use flicker_tests::released::check_team;
use flicker_tests::{Run, Sandbox, repository_file};

use crate::postgres::{new_database, sql};

const RELEASE: &str = "tests/data/released/1";

/// Starts a command that migrates, and kills it once `is_halfway` holds.
fn kill_halfway(sandbox: &Sandbox, database: &str, is_halfway: impl Fn() -> bool) {
    let mut command = sandbox.command(&format!("admin member list acme --database {database}"));
    let mut child = command.spawn().unwrap();
    let has_got_there = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        is_halfway()
    });
    child.kill().unwrap();
    assert!(child.wait().unwrap().code().is_none() && has_got_there);
}

#[tokio::test]
async fn on_postgresql_a_killed_migration_loses_nothing() {
    let (sandbox, url) = (Sandbox::unbound(), new_database("released"));
    let dump = std::fs::read_to_string(repository_file(RELEASE).join("team.sql"));
    sql(&url, &dump.unwrap());
    // The last statement of the last migration then never ends.
    sql(
        &url,
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
         CREATE TRIGGER stall BEFORE UPDATE ON settings FOR EACH ROW WHEN (NEW.value = '4')
         EXECUTE FUNCTION stall();
         ALTER DATABASE released SET client_connection_check_interval = 100",
    );
    let sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    kill_halfway(&sandbox, &url, || sql(&url, sleeping) == "1");

    sql(&url, "DROP TRIGGER stall ON settings");
    assert_eq!(
        sql(&url, "SELECT value FROM settings WHERE name = 'format'"),
        "1"
    );
    check_team(Database::open(&url).await.unwrap(), "postgres", true).await;
}

#[tokio::test]
async fn on_sqlite_a_killed_migration_loses_nothing() {
    let sandbox = Sandbox::unbound();
    let stored = std::fs::read(repository_file(RELEASE).join("team.db"));
    sandbox.write("team.db", stored.unwrap());
    let sql = |statement: &str| {
        let program = "import sqlite3, sys\n\
                       print(sqlite3.connect('team.db', timeout=0).execute(sys.argv[1]).fetchall())";
        let mut python = sandbox.program(crate::provided("FLICKER_E2E_PYTHON"), "-c");
        Run::of(python.args([program, statement]))
    };
    // The last statement of the last migration then writes without end, until that spills to disk.
    sql(
        "CREATE TRIGGER stall BEFORE UPDATE ON settings WHEN NEW.value = '4' BEGIN
         INSERT INTO lapses (owner_id, project, entry, at)
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5000000)
         SELECT 0, '', '', i FROM n; END",
    )
    .exits(0);
    let log = sandbox.root.join("team.db-wal");
    let has_spilled = || log.metadata().is_ok_and(|log| log.len() > 1 << 20);
    kill_halfway(&sandbox, "team.db", has_spilled);

    sql("DROP TRIGGER stall").exits(0);
    sql("SELECT value FROM settings WHERE name = 'format'")
        .exits(0)
        .says("'1'");
    let database = Database::open(sandbox.root.join("team.db").to_str().unwrap()).await;
    check_team(database.unwrap(), "sqlite", true).await;
}

#[tokio::test]
async fn the_releases_backup_goes_to_postgresql() {
    let database = Database::open(&new_database("restored")).await.unwrap();
    let backup = repository_file(RELEASE).join("team.backup");
    database.restore(&backup).await.unwrap();
    check_team(database, "sqlite", false).await;
}
