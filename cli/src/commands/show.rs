//! The commands that look at one entry.

use clap::Args;
use flicker_domain::library::Origins;
use flicker_domain::model::{Owner, Selector, Surface};
use flicker_domain::{ErrorKind, Result, text};

use crate::args::word;
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Show {
    /// NAME, or KIND/NAME
    pub(super) name: Selector,
    /// This version instead of the latest
    #[arg(long = "version", value_name = "N")]
    number: Option<u32>,
}

#[derive(Args)]
pub(crate) struct Why {
    /// NAME, or KIND/NAME
    name: Selector,
    /// For this harness alone
    #[arg(long)]
    harness: Option<String>,
    /// On this surface
    #[arg(long, value_parser = word::<Surface>())]
    surface: Option<Surface>,
}

impl Show {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.library().await?;
        let history = library.history(cx.owner(), &self.name).await?;
        let entry = &history.entry;
        let version = history.version(self.number.unwrap_or(history.entry.latest))?;
        let (key, content) = (&entry.id.key, &version.content);
        let files: Vec<_> = content
            .files
            .iter()
            .map(|file| file.path.as_str())
            .collect();
        let indirect = library
            .fleet()
            .indirect_assignments(cx.owner(), None)
            .await?;
        let indirect = indirect
            .iter()
            .filter(|one| one.names(entry))
            .map(|one| format!("({one})"));
        let direct = history.assignments.iter().map(|one| format!("({one})"));
        let assignments: Vec<_> = direct.chain(indirect).collect();
        let source = if self.number.is_some() {
            &version.source
        } else {
            &entry.source
        };
        let tokens = content.always_loaded_tokens(key);
        let report = Report::new(format!("{key} v{}", version.number))
            .facts(
                ["kind", "name", "owner", "state", "version"],
                cells![%key.entry_kind(), %key.name, %entry.id.owner, %entry.state, version.number],
            )
            .facts(
                ["description", "described_by", "tokens"],
                cells![content.description, %version.described_by, tokens],
            )
            .facts(
                ["pack", "project_only", "tier", "requires"],
                cells![?entry.pack, entry.project_only, content.tier, content.requires],
            )
            .facts(
                ["source", "files", "assignments"],
                cells![?source, files, assignments],
            );
        let mandates = match library.mandates(cx.owner(), &[]).await?.of(key) {
            Some(mandates) if entry.id.owner == Owner::Org => mandates.descriptions(),
            _ => Vec::new(),
        };
        let report = report.fact("mandates", mandates);
        let body = library
            .file_text(cx.owner(), content, key.entry_kind().main_file())
            .await?;
        Ok(report
            .showing_facts()
            .body("body", body)
            .or_try(cx.suggest(format_args!("harness history {key}")))
            .or_try(cx.suggest(format_args!("harness why {key}"))))
    }
}

pub(super) async fn history(name: &Selector, cx: &Context) -> Result<Report> {
    let history = cx.library().await?.history(cx.owner(), name).await?;
    let (key, latest) = (&history.entry.id.key, history.entry.latest);
    let rows = history.versions.iter().rev().map(|version| {
        let content = &version.content;
        cells![
            version.number, text::timestamp(version.created_at), version.author, version.note,
            %version.described_by, ?version.source, content.description, %content.digest()
        ]
    });
    let table = Table::new(
        "versions",
        &[
            "version",
            "date",
            "author",
            "note",
            "described_by",
            "source",
            "description",
            "digest",
        ],
        rows,
    )
    .showing(6);
    let compare = (latest > 1).then(|| {
        cx.suggest(format_args!(
            "harness diff {key} --from {} --to {latest}",
            latest - 1
        ))
    });
    Ok(Report::new(format!(
        "{key} has {}, and is {}",
        text::count(history.versions.len(), "version"),
        history.entry.state
    ))
    .listing(table)
    .or_try(compare))
}

impl Why {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let (checkout, library) = (cx.checkout()?, cx.project_library(Access::Use).await?);
        let project = checkout.project()?;

        let mut options = cx.sync_options();
        options.surface = self.surface.unwrap_or_default();
        options.add_harnesses.extend(self.harness.clone());
        let survey = checkout.survey(library, &options).await?;
        // A lock can hold an entry that the library has deleted, and a repository has entries of
        // its own.
        let history = library.history(cx.owner(), &self.name).await;
        let is_assigned =
            history
                .iter()
                .flat_map(|history| &history.assignments)
                .any(|assignment| {
                    assignment
                        .reach
                        .project()
                        .is_none_or(|name| *name == project)
                });
        let key = match history {
            Err(error) if error.kind == ErrorKind::NotFound => {
                survey.entry_named(&self.name).map_err(|_| error)?
            }
            history => history?.entry.id.key,
        };
        let asked = self
            .harness
            .map_or(Ok(survey.harnesses().clone()), |name| {
                cx.harnesses.select([name])
            })?
            .ids();
        let origins = Origins::fetch(library, cx.owner(), &project).await?;
        let (mut rows, mut receiving) = (Vec::new(), Vec::new());
        for (harness, standing) in survey
            .standings_of(&key, cx.owner())
            .iter()
            .filter(|(id, _)| asked.contains(id))
        {
            if standing.effective().is_some() && standing.unprojected.is_none() {
                receiving.push(harness.clone());
            }
            if let Some(winner) = &standing.winner {
                let version = winner.version.number;
                let reason = if winner.assignment.terms.off {
                    "it switches the entry off".into()
                } else if winner.is_in_repo() {
                    "it is the repository's own".into()
                } else {
                    format!("it gives v{version}")
                };
                rows.push(cells![%harness, "wins", origins.of(winner), reason, "wins", version]);
            }
            for (loser, loss) in &standing.losers {
                let code = <&str>::from(loss);
                let version = loser.version.number;
                rows.push(cells![%harness, "loses", origins.of(loser), %loss, code, version]);
            }
            let competing = standing
                .winner
                .iter()
                .chain(standing.losers.iter().map(|(loser, _)| loser));
            let mut listed: Vec<_> = competing
                .clone()
                .map(|assigned| origins.of(assigned))
                .collect();
            for (origin, loss) in
                competing.flat_map(|assigned| origins.beaten_by(assigned, harness, options.surface))
            {
                if !listed.contains(&origin) {
                    rows.push(
                        cells![%harness, "loses", origin, %loss, <&str>::from(loss), None::<u32>],
                    );
                    listed.push(origin);
                }
            }
        }
        let gaps = survey
            .gaps
            .iter()
            .filter(|gap| gap.key == key && asked.contains(&gap.harness));

        let findings = survey
            .lock_findings()
            .iter()
            .filter(|finding| finding.key == key);
        let is_behind = findings.clone().count() > 0;
        let mandates = library.mandates(cx.owner(), &[]).await?;
        let revocation = mandates
            .of(&key)
            .and_then(|mandates| mandates.revocations.last())
            .filter(|_| is_assigned && rows.is_empty());
        let summary = match (rows.is_empty(), receiving.is_empty()) {
            _ if !is_behind && let Some(revocation) = revocation => format!(
                "{key} does not apply to {project}: v{} is revoked: {}",
                revocation.version.number, revocation.reason
            ),
            (true, _) if is_behind => {
                format!("{key} does not apply to {project}: it is not in flicker.lock")
            }
            (true, _) => format!(
                "{key} does not apply to {project}: it is not assigned there, or everywhere"
            ),
            (_, true) => format!("{key} does not apply to {project}"),
            _ => format!(
                "{key} applies to {project} in {}",
                text::join(&receiving, ", ")
            ),
        };
        let assign = (receiving.is_empty()
            && !is_behind
            && revocation.is_none()
            && gaps.clone().count() == 0)
            .then(|| cx.suggest(format_args!("harness assign {key}")));
        let table = Table::new(
            "rows",
            &["harness", "result", "row", "reason", "code", "version"],
            rows,
        )
        .showing(4);
        Ok(Report::new(summary)
            .facts(["entry", "applies"], cells![%key, !receiving.is_empty()])
            .listing(table)
            .warn(gaps)
            .warn(findings)
            .then(
                revocation
                    .map(|_| cx.suggest(format_args!("harness publish {key} --from-version N"))),
            )
            .or_try(assign))
    }
}
