//! `flicker harness list`: listing what applies here, or the whole library.

use clap::Args;
use flicker_domain::library::{EntryQuery, Listed, Origins};
use flicker_domain::model::{Entry, EntryKind, Name, State, Surface, Version};
use flicker_domain::requires::Profile;
use flicker_domain::{Result, text};

use crate::args::{entry_kind, word};
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct List {
    /// List every entry, whether or not it applies here
    #[arg(long)]
    library: bool,
    /// Only this kind
    #[arg(long, value_parser = entry_kind())]
    kind: Option<EntryKind>,
    /// Only this pack
    #[arg(long)]
    pack: Option<Name>,
    /// Only entries whose prerequisites this profile meets
    #[arg(long, value_parser = word::<Profile>())]
    profile: Option<Profile>,
    /// Only skills of this tier
    #[arg(long, value_parser = ["concept", "subject"])]
    tier: Option<String>,
    /// Only entries in this state
    #[arg(long, value_parser = word::<State>(), requires = "library")]
    state: Option<State>,
    /// Only entries whose name or description holds these words
    #[arg(long, value_name = "WORDS", requires = "library")]
    search: Option<String>,
    /// Only entries that have the same content as another, in groups
    #[arg(long, requires = "library")]
    duplicates: bool,
    /// Only what this harness gets
    #[arg(long, conflicts_with = "library")]
    harness: Option<String>,
    /// What applies on this surface
    #[arg(long, value_parser = word::<Surface>(), conflicts_with = "library")]
    surface: Option<Surface>,
}

impl List {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if self.library {
            self.whole_library(cx).await
        } else {
            self.applying(cx).await
        }
    }

    async fn whole_library(&self, cx: &Context) -> Result<Report> {
        let mut query = EntryQuery::default();
        query.state = self.state;
        query.search = self.search.clone().unwrap_or_default();
        let mut listed = cx.library().await?.all_entries(cx.owner(), &query).await?;
        listed.retain(|item| self.matches_filters(&item.entry, &item.version));
        if self.duplicates {
            return duplicates(&listed, cx).await;
        }
        let rows = listed.iter().map(|item| {
            let Entry {
                id,
                state,
                pack,
                project_only,
                source,
                latest,
            } = &item.entry;
            let content = &item.version.content;
            let tokens = content.always_loaded_tokens(&id.key);
            cells![
                %id.key.entry_kind(), %id.key.name, latest, %state, %id.owner, ?pack, content.tier,
                content.description, tokens, project_only, content.requires, ?source
            ]
        });
        let columns = &[
            "kind",
            "name",
            "version",
            "state",
            "owner",
            "pack",
            "tier",
            "description",
            "tokens",
            "project_only",
            "requires",
            "source",
        ];
        let summary = if listed.is_empty() {
            "No entry in the library matches".into()
        } else {
            format!("{} in the library", text::count(listed.len(), "entry"))
        };
        let next = listed
            .first()
            .map_or("harness install skill SOURCE".to_owned(), |item| {
                format!("harness show {}", item.entry.id.key)
            });
        Ok(Report::new(summary)
            .listing(Table::new("entries", columns, rows).showing(8))
            .or_try(cx.suggest(next)))
    }

    async fn applying(&self, cx: &Context) -> Result<Report> {
        let checkout = cx.checkout()?;
        let project = checkout.project().map_err(|error| {
            error.hint("run `flicker harness list --library` to see every entry")
        })?;
        let harness = self
            .harness
            .as_deref()
            .map(|name| cx.harnesses.find(name))
            .transpose()?
            .map(|harness| harness.id());
        let mut options = cx.sync_options();
        options.surface = self.surface.unwrap_or_default();
        options.add_harnesses.extend(harness.map(Name::to_string));
        let library = cx.project_library(Access::Sync).await?;
        let survey = checkout.survey(library, &options).await?;
        let origins = Origins::fetch(library, cx.owner(), &project).await?;
        let mut applying = survey.applying_in(cx.owner());
        applying.retain(|item| {
            self.matches_filters(&item.row.entry, &item.row.version)
                && harness.is_none_or(|harness| item.harnesses.contains(harness))
        });
        let rows = applying.iter().map(|item| {
            let assignment = &item.row.assignment;
            let key = item.row.key();
            let content = &item.row.version.content;
            let tokens = content.always_loaded_tokens(key);
            let harnesses = item.harnesses.iter().map(Name::as_str).collect::<Vec<_>>();
            let (version, owner) = if item.row.is_in_repo() {
                (None, "repository".to_owned())
            } else {
                (Some(item.row.version.number), assignment.owner.to_string())
            };
            cells![
                %key.entry_kind(), %key.name, version, origins.of(item.row), tokens,
                harnesses, content.tier, owner, assignment.terms.enforced,
                assignment.terms.pin.is_some(), ?item.row.entry.pack, content.requires,
                content.description
            ]
        });
        let columns = &[
            "kind",
            "name",
            "version",
            "assigned",
            "tokens",
            "harnesses",
            "tier",
            "owner",
            "enforced",
            "pinned",
            "pack",
            "requires",
            "description",
        ];
        let budget = checkout.budget(&survey);
        let (index, rules) = (budget.index_tokens(), budget.rule_tokens());
        let summary = match applying.len() {
            0 => format!("Nothing applies to {project}"),
            count => format!(
                "{} for {project}. Estimated tokens in each request: {index} of {} for skill \
                 descriptions, {rules} for rules",
                text::count(count, "entry"),
                budget.limit
            ),
        };
        let next = applying
            .first()
            .map_or("harness list --library".to_owned(), |item| {
                format!("harness why {}", item.row.key())
            });
        let report = Report::new(summary).facts(
            [
                "project",
                "description_tokens",
                "budget_tokens",
                "rule_tokens",
            ],
            cells![%project, index, budget.limit, rules],
        );
        Ok(report
            .listing(Table::new("entries", columns, rows).showing(7))
            .warn(&survey.gaps)
            .warn(survey.behind())
            .warn(budget.warnings())
            .or_try(cx.suggest(next)))
    }

    fn matches_filters(&self, entry: &Entry, version: &Version) -> bool {
        self.kind
            .is_none_or(|kind| kind == entry.id.key.entry_kind())
            && (self.pack.is_none() || self.pack == entry.pack)
            && (self.tier.is_none() || self.tier == version.content.tier)
            && self
                .profile
                .is_none_or(|profile| profile.meets(&version.content.requires))
    }
}

async fn duplicates(listed: &[Listed], cx: &Context) -> Result<Report> {
    let groups =
        flicker_domain::checkout::duplicates(cx.library().await?, cx.owner(), listed).await?;
    let mut rows = Vec::new();
    for (group, entries) in (1..).zip(&groups) {
        for Listed { entry, version } in entries {
            let key = &entry.id.key;
            rows.push(cells![
                group,
                %key.entry_kind(),
                %key.name,
                version.number,
                %entry.id.owner,
                version.content.description
            ]);
        }
    }
    let summary = match groups.len() {
        0 => "No two entries have the same content".to_owned(),
        count => format!(
            "{} of entries with the same content",
            text::count(count, "group")
        ),
    };
    let next = groups
        .first()
        .map(|group| cx.suggest(format_args!("harness show {}", group[0].entry.id.key)));
    Ok(Report::new(summary)
        .listing(Table::new(
            "entries",
            &["group", "kind", "name", "version", "owner", "description"],
            rows,
        ))
        .or_try(next))
}
