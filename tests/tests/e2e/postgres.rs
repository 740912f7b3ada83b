use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use flicker_adapters::Database;
use flicker_domain::ErrorKind;
use flicker_domain::library::Library;
use flicker_domain::model::Owner::Org;
use flicker_tests::contract::{self, publish};
use flicker_tests::{Run, Sandbox, Team};
use futures_util::future::join_all;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus::{NotServing, Serving};
use tonic_health::pb::health_client::HealthClient;

/// Runs statements, and returns the rows of the last.
pub(crate) fn sql(url: &str, statements: &str) -> String {
    let mut psql = std::process::Command::new("psql");
    Run::of(psql.args([url, "-qAt", "-c", statements]))
        .exits(0)
        .out()
}

pub(crate) fn new_database(name: &str) -> String {
    let server = crate::provided("FLICKER_E2E_POSTGRES");
    sql(
        &format!("{server}/postgres"),
        &format!("CREATE DATABASE {name}"),
    );
    format!("{server}/{name}")
}

#[tokio::test]
async fn the_contract_holds_on_postgresql() {
    let url = new_database("contract");
    let mut opened = join_all((0..4).map(|_| Database::open(&url)))
        .await
        .into_iter()
        .map(Result::unwrap)
        .collect::<Vec<_>>();
    contract::check_database(opened.remove(0)).await;
}

#[tokio::test]
async fn two_replicas_act_as_one() {
    let mut team = Team::on(&new_database("replicas"));
    let second = Team::serve(&team.admin, "");
    let clients =
        [&team.server.url, &second.url].map(|url| Team::client(url, Some(&team.key), None));
    let write = async |writer: usize, round: usize| {
        let text = format!("{writer}/{round}");
        clients[writer % 2]
            .apply(Org, vec![publish("rule/a", &text)])
            .await
            .map(|applied| (applied.outcomes[0].version.unwrap(), text))
    };
    let acknowledged = |rounds: std::ops::Range<usize>| {
        join_all((0..16).map(move |writer| {
            let rounds = rounds.clone();
            async move {
                let mut done = Vec::new();
                for round in rounds {
                    done.extend(write(writer, round).await.ok());
                }
                done
            }
        }))
    };
    let mut written = acknowledged(0..5).await.concat();
    assert_eq!(written.len(), 80);

    let revision = clients[1].snapshot(Org, None).await.unwrap().revision;
    let change = async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        written.push(write(0, 5).await.unwrap());
        Instant::now()
    };
    let (heard_at, changed_at) = tokio::join!(
        async {
            clients[1]
                .changed(Org, &revision)
                .await
                .map(|_| Instant::now())
                .unwrap()
        },
        change
    );
    assert!(heard_at.saturating_duration_since(changed_at) < Duration::from_secs(1));

    let doomed = team.admin.ok("admin key create acme").out();
    let holders = [&team.server.url, &second.url].map(|url| Team::client(url, Some(&doomed), None));
    assert!(
        join_all(holders.iter().map(|holder| holder.whoami(Org)))
            .await
            .iter()
            .all(Result::is_ok)
    );
    team.admin.ok(&format!("admin revoke {doomed}"));
    for holder in &holders {
        assert_eq!(
            holder.whoami(Org).await.unwrap_err().kind,
            ErrorKind::Unauthenticated
        );
    }

    let kill = async {
        clients[1]
            .changed(Org, &clients[1].snapshot(Org, None).await.unwrap().revision)
            .await
            .unwrap();
        team.server.child.kill().unwrap();
    };
    let late = tokio::join!(acknowledged(6..26), kill).0.concat();
    assert!(
        (160..320).contains(&late.len()),
        "the kill must land among the writes"
    );
    let history = (&clients[1] as &dyn Library)
        .history(Org, &"a".parse().unwrap())
        .await
        .unwrap();
    assert!(
        history
            .versions
            .iter()
            .map(|version| version.number)
            .eq(1..=history.entry.latest)
    );
    for (number, text) in written.into_iter().chain(late) {
        assert_eq!(
            history.version(number).unwrap().content.files[0]
                .print
                .exact,
            flicker_domain::model::Digest::of(text.as_bytes())
        );
    }
}

#[test]
fn a_backup_goes_to_postgresql_and_back() {
    let (repo, url) = (Sandbox::project(), new_database("moved"));
    repo.skill("review", "asked", "");
    repo.ok("admin backup ../first");
    repo.ok(&format!("admin restore ../first --database {url}"));
    repo.ok(&format!("admin org create more --database {url}"));
    for line in [
        "org domain add more example.com",
        "org passwords more off",
        "trust add more --issuer https://ci.example --audience a --claim repository=more/*",
        "key create more --expires 90d",
    ] {
        repo.ok(&format!("admin {line} --database {url}"));
    }
    repo.ok(&format!("admin backup ../second --database {url}"));
    let other = repo.on_another_machine();
    other.ok("admin restore ../second");
    other.ok("admin org domain list more").says("example.com");
    other.ok("admin org passwords more").says("off");
    other.ok("admin trust list more").says("more/*");
    assert!(other.json("admin key list more")["credentials"][0]["expires"].is_string());
    other.remove(".claude");
    other.ok("harness sync").says("wrote 2 items");
}

#[tokio::test]
async fn writers_that_wait_hold_no_connection_that_another_org_needs() {
    let url = new_database("neighbours");
    let team = Team::on(&url);
    team.admin.ok("admin org create rival");
    let rival = team.admin.ok("admin key create rival").out();
    let [busy, quiet] =
        [&team.key, &rival].map(|key| Team::client(&team.server.url, Some(key), None));
    // This holds the org's lock, as a long write on another replica would.
    let mut holder = std::process::Command::new("psql");
    let mut holder = holder
        .arg(&url)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lock = b"BEGIN; SELECT 'locked' FROM orgs WHERE slug = 'acme' FOR UPDATE;\n";
    holder.stdin.as_mut().unwrap().write_all(lock).unwrap();
    let mut lines = BufReader::new(holder.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("locked")));

    let write = |number| busy.apply(Org, vec![publish(&format!("rule/r{number}"), "Text.")]);
    let neighbour = async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        quiet
            .apply(Org, vec![publish("rule/own", "Text.")])
            .await
            .unwrap();
        let waiting = "SELECT count(*) FROM pg_stat_activity \
                       WHERE datname = 'neighbours' AND wait_event_type = 'Lock'";
        assert_eq!(sql(&url, waiting), "1");
        holder.wait().unwrap();
    };
    let (written, ()) = tokio::join!(join_all((0..20).map(write)), neighbour);
    assert!(written.iter().all(Result::is_ok));
}

#[tokio::test]
async fn a_server_without_its_database_is_alive_and_not_ready() {
    let url = new_database("readiness");
    let team = Team::on(&url);
    let mut health = HealthClient::new(team.channel());
    let service = "flicker.v1.LibraryService".into();
    let mut states = health
        .watch(HealthCheckRequest { service })
        .await
        .unwrap()
        .into_inner();
    let allow = |is_allowed: bool| {
        let statements = format!(
            "ALTER DATABASE readiness ALLOW_CONNECTIONS {is_allowed}; SELECT \
             pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'readiness'"
        );
        sql(&url.replace("/readiness", "/postgres"), &statements);
    };
    for (is_up, state) in [(true, Serving), (false, NotServing), (true, Serving)] {
        let next = tokio::time::timeout(Duration::from_secs(30), states.message());
        assert_eq!(next.await.unwrap().unwrap().unwrap().status(), state);
        team.http("GET", "/readyz", "", "")
            .is(if is_up { 200 } else { 503 }, "");
        team.http("GET", "/healthz", "", "").is(200, "ok");
        allow(!is_up);
    }
}

#[test]
fn a_failed_connection_names_its_cause() {
    let (operator, url) = (Sandbox::unbound(), new_database("causes"));
    let certificate = crate::provided("FLICKER_E2E_POSTGRES_CERTIFICATE");
    let trusting = operator.with("SSL_CERT_FILE", &certificate);
    let create = |url: &str| format!("admin org create acme --database {url}");
    let verified = create(&format!("{url}?sslmode=verify-full"));
    trusting.ok(&verified);
    operator.ok(&create(&format!(
        "{url}?sslmode=verify-full&sslrootcert={certificate}"
    )));
    operator.ok(&create(&format!("{url}?sslmode=require")));
    sql(&url, "CREATE ROLE with_password LOGIN PASSWORD 'right'");
    for (refused, cause) in [
        (operator.fails(&verified), "sslrootcert"),
        (
            trusting.fails(&verified.replace("127.0.0.1", "localhost")),
            "not valid for",
        ),
        (
            operator.fails(&create(&url.replace("flicker@", "with_password:secret@"))),
            "password",
        ),
        (
            operator.fails(&create(&format!("{url}_missing"))),
            "create that database",
        ),
        (
            operator.fails(&create(&url.replace("flicker@", "with_password:right@"))),
            "grant",
        ),
    ] {
        refused
            .says(cause)
            .omits("restore")
            .omits("try again")
            .omits("secret");
    }
}
