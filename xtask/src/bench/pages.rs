//! How long each web page takes in a large library, against a small one.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flicker_adapters::Remote;
use flicker_domain::library::{Assign, Change, Library, Publish, SetProject, Submission};
use flicker_domain::model::{EntryKey, Name, Owner, Reach};

use super::served::{Database, Served};
use super::{percentile, sightings_of_group};
use crate::postgres::Postgres;
use crate::shell;

const PAGES: &str = "/ /search?q=r1 /library /library?q=r1 /packs /proposals /projects /groups \
    /projects?state=behind /projects/p0/agents /projects/p0/guardrails /projects/p0/status \
    /projects/p0/settings /entries/org/rule/r0 /entries/org/rule/r0/edit /new/org/rule /order \
    /mandates /settings/agents /settings/agents?q=r1 /settings/my-agents /settings/members \
    /settings/keys /settings/audit /account/tokens /account/sign-in";
/// How many rules are assigned org-wide, and how many to each group.
const SHARED_RULES: usize = 20;

/// A library, and a manager who is signed in to it.
struct Site {
    served: Served,
    agent: ureq::Agent,
    cookie: String,
}

pub(super) async fn run(flicker: &Path) -> Result<()> {
    let postgres = Postgres::start()?;
    let small = Site::new(flicker, &postgres, "small", [100, 10, 2]).await?;
    let large = Site::new(flicker, &postgres, "large", [10_000, 5_000, 50]).await?;
    let library = Remote::new(&large.served.login)?;
    println!(
        "{:34} small, large, ratio, and large right after a write (ms)",
        "page"
    );
    for (number, path) in PAGES.split_whitespace().enumerate() {
        library.apply(Owner::Org, vec![publish(0, number)?]).await?;
        let first = large.time(path)?.as_secs_f64() * 1e3;
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..41 {
            times[0].push(small.time(path)?);
            times[1].push(large.time(path)?);
        }
        let [small, large] = times.map(|mut times| percentile(&mut times, 50));
        println!(
            "{path:34} {small:6.1} {large:6.1} {:5.1} {first:7.1}",
            large / small
        );
    }
    Ok(())
}

fn rule(number: usize) -> Result<EntryKey> {
    Ok(format!("rule/r{number}").parse()?)
}

fn publish(number: usize, edition: usize) -> Result<Change> {
    let mut publish = Publish::text(rule(number)?, format!("## Rule {number}\n\n{edition}\n"));
    publish.pack = Some(format!("k{}", number / 50).parse()?);
    Ok(Change::Publish(publish))
}

/// Each project has the org-wide rules, its group's, and two of its own.
fn changes([entries, projects, groups]: [usize; 3]) -> Result<[Vec<Change>; 2]> {
    let mut shared = (0..entries)
        .map(|number| publish(number, 99))
        .collect::<Result<Vec<_>>>()?;
    for number in 0..SHARED_RULES * (groups + 1) {
        let mut assign = Assign::new(&rule(number)?, Reach::Everywhere);
        let group = (number / SHARED_RULES).checked_sub(1);
        assign.group = group.map(|group| format!("g{group}").parse()).transpose()?;
        shared.push(Change::Assign(assign));
    }
    let guardrail: EntryKey = "permission/no-env".parse()?;
    shared.push(Change::Publish(Publish::text(
        guardrail.clone(),
        r#"{"deny": ["Read(.env)"]}"#,
    )));
    shared.push(Change::Assign(Assign::new(&guardrail, Reach::Everywhere)));
    let mut own = Vec::new();
    for project in 0..projects {
        let name: Name = format!("p{project}").parse()?;
        let mut set = SetProject::new(name.clone());
        set.add_groups
            .push(format!("g{}", project % groups).parse()?);
        shared.push(Change::SetProject(set));
        for number in [entries - 1 - project * 2, entries - 2 - project * 2] {
            own.push(Change::Assign(Assign::new(
                &rule(number)?,
                Reach::Project(name.clone()),
            )));
        }
    }
    Ok([shared, own])
}

impl Site {
    /// `sizes` are the numbers of entries, projects and groups.
    async fn new(
        flicker: &Path,
        postgres: &Postgres,
        name: &str,
        sizes: [usize; 3],
    ) -> Result<Self> {
        let database = Database::create(flicker, postgres, name)?;
        let served = database.serve(&database.add_org("bench")?)?;
        let library = Remote::new(&served.login)?;
        let submit = async |changes: Vec<Change>| {
            for batch in changes.chunks(1_000) {
                let mut submission = Submission::default();
                submission.changes = batch.to_vec();
                library.fleet().submit(submission).await?;
                database.sql("ANALYZE")?;
            }
            anyhow::Ok(())
        };
        let [shared, own] = changes(sizes)?;
        submit(shared).await?;
        // The projects of a group have the same lock until they are assigned rules of their own.
        let [_, projects, groups] = sizes;
        for group in 0..groups {
            let folder = tempfile::tempdir()?;
            let settings = format!("project = \"p{group}\"\nfollow = \"lock\"\n");
            shell::read(&mut served.sync_command(flicker, folder.path(), &settings)?)?;
            let lock = std::fs::read_to_string(folder.path().join("project/flicker.lock"))?;
            let sightings = sightings_of_group(&lock, group, groups, projects)?;
            library.fleet().record_sightings(sightings).await?;
        }
        submit(own).await?;
        database.sql("VACUUM ANALYZE")?;

        let server = &served.login.server;
        let invite =
            format!("admin member add bench a@example.com --role manager --server {server}");
        let said = shell::read(&mut database.command(&invite))?;
        let link = said
            .split_whitespace()
            .find(|word| word.contains("/invite/"));
        let config = ureq::Agent::config_builder().max_redirects(0).proxy(None);
        let agent: ureq::Agent = config.build().into();
        let joined = agent
            .post(link.context("no link")?)
            .send("password=a+long+password")?;
        let cookie = joined.headers()["set-cookie"].to_str()?.split(';').next();
        let cookie = cookie.unwrap_or_default().to_owned();
        Ok(Self {
            served,
            agent,
            cookie,
        })
    }

    fn time(&self, path: &str) -> Result<Duration> {
        let started = Instant::now();
        let request = self
            .agent
            .get(format!("{}{path}", self.served.login.server));
        let mut answer = request.header("cookie", &self.cookie).call()?;
        anyhow::ensure!(
            answer.status() == 200,
            "{path} answered {}",
            answer.status()
        );
        answer.body_mut().read_to_vec()?;
        Ok(started.elapsed())
    }
}
