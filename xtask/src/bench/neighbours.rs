//! What one org's load costs the server and the other orgs.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use flicker_adapters::Remote;
use flicker_domain::library::{Assign, Change, Library, Publish};
use flicker_domain::model::{EntryKey, File, Owner::Org, Reach};
use futures_util::future::try_join_all;
use tokio::time::sleep;

use super::served::Database;
use super::{peak_memory, peak_of, percentile};
use crate::postgres::Postgres;

const IDLE_TIME: Duration = Duration::from_secs(20);
const WATCHING_ORGS: usize = 10;
const STREAMS_PER_CONNECTION: usize = 50;

pub(super) async fn run(flicker: &Path, postgres: &Postgres) -> Result<()> {
    large_write(&Database::create(flicker, postgres, "writes")?).await?;
    large_syncs(flicker, &Database::create(flicker, postgres, "syncs")?).await?;
    watchers(&Database::create(flicker, postgres, "watchers")?).await
}

fn rule(name: impl std::fmt::Display, text: impl ToString) -> Result<Change> {
    let key = format!("rule/r{name}").parse()?;
    Ok(Change::Publish(Publish::text(key, text.to_string())))
}

async fn large_write(database: &Database<'_>) -> Result<()> {
    let served = database.serve(&database.add_org("busy")?)?;
    let mut login = served.login.clone();
    login.key = Some(database.add_org("quiet")?);
    let (busy, quiet) = (Remote::new(&served.login)?, Remote::new(&login)?);
    // The quiet org reads 200 times a second, and writes ten times.
    let use_quietly = async |is_over: &dyn Fn() -> bool| {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        while !is_over() {
            sleep(Duration::from_millis(5)).await;
            let started = Instant::now();
            quiet.whoami(Org).await?;
            reads.push(started.elapsed());
            if reads.len() % 20 == 0 {
                let started = Instant::now();
                quiet.apply(Org, vec![rule(0, reads.len())?]).await?;
                writes.push(started.elapsed());
            }
        }
        anyhow::Ok([percentile(&mut reads, 99), percentile(&mut writes, 99)])
    };
    let started = Instant::now();
    let idle = use_quietly(&|| started.elapsed() > IDLE_TIME).await?;

    let changes = (0..12_000).map(|number| rule(number, number));
    let changes = changes.collect::<Result<Vec<_>>>()?;
    let small = (0..20).map(|number| rule(format!("small{number}"), number));
    let small = small.collect::<Result<Vec<_>>>()?;
    let started = Instant::now();
    let writing = tokio::spawn(async move {
        let behind = async {
            sleep(Duration::from_millis(500)).await;
            try_join_all(small.into_iter().map(|one| busy.apply(Org, vec![one]))).await
        };
        tokio::try_join!(busy.apply(Org, changes), behind).map(drop)
    });
    let loaded = use_quietly(&|| writing.is_finished()).await?;
    writing.await??;
    println!(
        "beside 12,000 changes and 20 writes ({:.1} s), another org has no errors; p99 of a read \
         {:.2} ms (idle {:.2}), of a write {:.1} ms (idle {:.1})",
        started.elapsed().as_secs_f64(),
        loaded[0],
        idle[0],
        loaded[1],
        idle[1]
    );
    Ok(())
}

async fn large_syncs(flicker: &Path, database: &Database<'_>) -> Result<()> {
    let key = database.add_org("large")?;
    let filling = database.serve(&key)?;
    let library = Remote::new(&filling.login)?;
    library
        .apply(Org, vec![Change::AddProject("shop".parse()?)])
        .await?;
    for number in 0..12 {
        let mut data = vec![0; 30_000_000];
        std::fs::File::open("/dev/urandom")?.read_exact(&mut data)?;
        let main = format!("---\nname: s{number}\ndescription: Use when asked.\n---\nSteps.\n");
        let mut files = Vec::new();
        for (path, bytes) in [("SKILL.md", main.into_bytes()), ("data.bin", data)] {
            files.push(File {
                path: path.parse()?,
                bytes: bytes.into(),
                executable: false,
            });
        }
        let skill: EntryKey = format!("skill/s{number}").parse()?;
        let assign = Change::Assign(Assign::new(&skill, Reach::Everywhere));
        let publish = Change::Publish(Publish::new(skill, files));
        library.apply(Org, vec![publish, assign]).await?;
    }
    let peak = peak_of(filling.process.0.id()).context("the server has ended")?;
    println!("publishing 12 skills of 30 MB: the server peaks at {peak}");

    // A new process has its own peak.
    let served = database.serve(&key)?;
    let sync = || {
        let folder = tempfile::tempdir()?;
        let mut sync = served.sync_command(flicker, folder.path(), "project = \"shop\"\n")?;
        peak_memory(&mut sync)
    };
    let started = Instant::now();
    let peaks = std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(sync));
        let peaks = threads.map(|thread| thread.join().expect("a sync does not panic"));
        peaks.into_iter().collect::<Result<Vec<_>>>()
    })?;
    println!(
        "four cold syncs of them ({:.1} s): the server peaks at {}, the clients at {}",
        started.elapsed().as_secs_f64(),
        peak_of(served.process.0.id()).context("the server has ended")?,
        peaks.join(", ")
    );
    Ok(())
}

async fn watchers(database: &Database<'_>) -> Result<()> {
    let keys = (0..WATCHING_ORGS).map(|number| database.add_org(&format!("org{number}")));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    let replicas = [database.serve(&keys[0])?, database.serve(&keys[0])?];
    let (mut writers, mut streams) = (Vec::new(), Vec::new());
    for (number, key) in keys.iter().enumerate() {
        for (side, replica) in replicas.iter().enumerate() {
            let mut login = replica.login.clone();
            login.key = Some(key.clone());
            if side == number % 2 {
                writers.push(Remote::new(&login)?);
            }
            let remote = Remote::new(&login)?;
            let revision = remote.snapshot(Org, None).await?.revision;
            streams.push(tokio::spawn(async move {
                let hear =
                    |_| async { remote.changed(Org, &revision).await.map(|_| Instant::now()) };
                try_join_all((0..STREAMS_PER_CONNECTION).map(hear)).await
            }));
        }
    }
    let transactions = || {
        let count = "SELECT xact_commit + xact_rollback FROM pg_stat_database \
                     WHERE datname = current_database()";
        anyhow::Ok(database.sql(count)?.parse::<f64>()?)
    };
    // A connection reports its counts within ten seconds, and those of opening the streams must not
    // be counted.
    sleep(Duration::from_secs(12)).await;
    let before = transactions()?;
    sleep(IDLE_TIME).await;
    let rate = (transactions()? - before) / IDLE_TIME.as_secs_f64();
    ensure!(
        streams.iter().all(|stream| !stream.is_finished()),
        "a stream has ended"
    );

    let (changed, change) = (Instant::now(), rule(0, "New.")?);
    try_join_all(
        writers
            .iter()
            .map(|writer| writer.apply(Org, vec![change.clone()])),
    )
    .await?;
    let mut heard = Vec::new();
    for stream in streams {
        heard.extend(stream.await??);
    }
    let last = heard.iter().max().context("there are no streams")?;
    println!(
        "{} idle streams on two replicas: {rate:.1} transactions a second; the last hears of a \
         change after {:.2} s",
        heard.len(),
        last.duration_since(changed).as_secs_f64()
    );
    Ok(())
}
