use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use flicker_adapters::{Login, Remote};
use flicker_domain::library::{Assign, Change, Library, Publish};
use flicker_domain::model::{EntryKey, Name, Owner, Reach};
use flicker_proto::v1::library_service_client::LibraryServiceClient;
use flicker_proto::v1::{GetSnapshotRequest, ViewRequest};
use tonic::transport::Channel;

use super::percentile;
use super::served::{Database, Served};
use crate::postgres::Postgres;

const CLIENTS: usize = 64;
const ASSIGNMENTS_PER_PROJECT: usize = 50;
const LOAD_TIME: Duration = Duration::from_secs(5);

pub(super) async fn run(flicker: &Path) -> Result<()> {
    let postgres = Postgres::start()?;
    let large = serve(flicker, &postgres, "large", 1_000, 10_000).await?;
    let small = serve(flicker, &postgres, "small", 1, ASSIGNMENTS_PER_PROJECT).await?;
    let (clients, project): (_, Name) = (
        [Remote::new(&large.login)?, Remote::new(&small.login)?],
        "project-0".parse()?,
    );
    let revision = clients[0]
        .snapshot(Owner::Org, Some(&project))
        .await?
        .revision
        .0;
    for (name, revision) in [("whoami", None), ("freshness", Some(revision))] {
        let mut times = futures_util::future::try_join_all(
            (0..CLIENTS).map(|client| load(&large.login, client, revision.clone())),
        )
        .await?
        .concat();
        println!(
            "{name:10} {:6.0} a second, p99 {:.1} ms, no errors",
            times.len() as f64 / LOAD_TIME.as_secs_f64(),
            percentile(&mut times, 99)
        );
    }
    let mut times = [Vec::new(), Vec::new()];
    for (_, side) in (0..500).flat_map(|round| [(round, 0), (round, 1)]) {
        let started = Instant::now();
        ensure!(
            clients[side]
                .snapshot(Owner::Org, Some(&project))
                .await?
                .rows()
                .count()
                == ASSIGNMENTS_PER_PROJECT
        );
        times[side].push(started.elapsed());
    }
    println!(
        "resolving one project: {:.2} ms among 1,000, {:.2} ms alone",
        percentile(&mut times[0], 50),
        percentile(&mut times[1], 50)
    );
    drop((large, small));
    super::neighbours::run(flicker, &postgres).await
}

/// One client, on a connection of its own, asking again as soon as it has an answer.
async fn load(login: &Login, number: usize, revision: Option<String>) -> Result<Vec<Duration>> {
    let bearer: tonic::metadata::AsciiMetadataValue =
        format!("Bearer {}", login.key.as_deref().unwrap_or_default()).parse()?;
    let mut client = LibraryServiceClient::with_interceptor(
        Channel::from_shared(login.server.clone())?
            .connect()
            .await?,
        move |mut request: tonic::Request<()>| {
            request
                .metadata_mut()
                .insert("authorization", bearer.clone());
            Ok(request)
        },
    );
    let (until, mut times) = (Instant::now() + LOAD_TIME, Vec::new());
    while Instant::now() < until {
        let started = Instant::now();
        match revision.clone() {
            None => {
                client.who_am_i(ViewRequest::default()).await?;
            }
            Some(known_revision) => {
                let request = GetSnapshotRequest {
                    view: None,
                    project: Some(format!("project-{number}")),
                    known_revision,
                };
                ensure!(client.get_snapshot(request).await?.get_ref().unchanged);
            }
        }
        times.push(started.elapsed());
    }
    Ok(times)
}

async fn serve(
    flicker: &Path,
    postgres: &Postgres,
    name: &str,
    projects: usize,
    entries: usize,
) -> Result<Served> {
    let database = Database::create(flicker, postgres, name)?;
    let served = database.serve(&database.add_org("bench")?)?;

    let key = |n: usize| format!("rule/rule-{}", n % entries).parse::<EntryKey>();
    let mut changes = (0..entries)
        .map(|n| {
            Ok(Change::Publish(Publish::text(
                key(n)?,
                format!("## Rule {n}\n"),
            )))
        })
        .collect::<Result<Vec<_>>>()?;
    for project in 0..projects {
        let name: Name = format!("project-{project}").parse()?;
        changes.push(Change::AddProject(name.clone()));
        for n in 0..ASSIGNMENTS_PER_PROJECT {
            changes.push(Change::Assign(Assign::new(
                &key(project * ASSIGNMENTS_PER_PROJECT + n)?,
                Reach::Project(name.clone()),
            )));
        }
    }
    let library = Remote::new(&served.login)?;
    for (round, batch) in changes.chunks(1_000).enumerate() {
        library.apply(Owner::Org, batch.to_vec()).await?;
        // A library that grew over months has been analysed along the way.
        if round % 6 == 0 {
            database.sql("ANALYZE")?;
        }
    }
    Ok(served)
}
