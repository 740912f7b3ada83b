use std::time::{Duration, Instant};

use flicker_adapters::Database;
use flicker_domain::ErrorKind;
use flicker_domain::library::Library;
use flicker_domain::model::Owner::Org;
use flicker_tests::contract::{self, publish};
use flicker_tests::{Run, Sandbox, Team};
use futures_util::future::join_all;

fn new_database(name: &str) -> String {
    let server = crate::provided("FLICKER_E2E_POSTGRES");
    Run::of(std::process::Command::new("psql").args([
        &format!("{server}/postgres"),
        "-c",
        &format!("CREATE DATABASE {name}"),
    ]))
    .exits(0);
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
    repo.ok(&format!("admin backup ../second --database {url}"));
    let other = repo.on_another_machine();
    other.ok("admin restore ../second");
    other.remove(".claude");
    other.ok("harness sync").says("wrote 2 items");
}
