//! The flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use flicker_domain::content::rule;
use flicker_domain::library::{NewAssignment, Publish};
use flicker_domain::model::{DescribedBy, EntryKind, Name, Reach, Surface, Target, Terms};
use flicker_domain::sources::{Collected, Collection};
use flicker_domain::{Error, Result, lint};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Use this org's library; `local` is the embedded one
    #[arg(long, global = true, value_name = "SLUG")]
    pub(crate) org: Option<String>,
    /// Use this project instead of the one in flicker.toml
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) project: Option<Name>,
    /// Act on your own config, which stays out of git
    #[arg(long, global = true)]
    pub(crate) personal: bool,
    /// Make a proposal for a manager, in place of a change to the org's config
    #[arg(long, global = true)]
    pub(crate) propose: bool,

    /// How to print the result
    #[arg(long, global = true, env = "FLICKER_FORMAT", hide_env_values = true)]
    pub(crate) format: Option<Format>,
    /// Short for `--format json`
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Print these fields, whole
    #[arg(long, global = true, value_name = "A,B", value_delimiter = ',')]
    pub(crate) fields: Vec<String>,
    /// Print every row and field, and cut no text
    #[arg(long, global = true)]
    pub(crate) full: bool,
    /// Allow plain HTTP to a server that is not on this machine
    #[arg(long, global = true)]
    pub(crate) insecure: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Toon,
}

#[derive(Args)]
pub(crate) struct PublishFlags {
    /// Put the entry in this pack
    #[arg(long)]
    pub(crate) pack: Option<Name>,
    /// A remark for the history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Keep a new entry from being projected until `publish NAME`
    #[arg(long)]
    draft: bool,
    /// Mark it as one that should never apply everywhere
    #[arg(long)]
    project_only: bool,
    /// Who wrote the description
    #[arg(long, value_name = "WHO", value_parser = word::<DescribedBy>())]
    description_by: Option<DescribedBy>,
    /// Let an org's MCP spec or hook hold what looks like a credential
    #[arg(long)]
    allow_literal: bool,
    #[command(flatten)]
    pub(crate) lint: LintFlags,
}

#[derive(Args)]
pub(crate) struct PathFlags {
    /// Apply the rule only to files that match this glob
    #[arg(long, value_name = "GLOB")]
    paths: Vec<String>,
    /// Apply the rule to all files, whatever its frontmatter or its last version says
    #[arg(long, conflicts_with = "paths")]
    no_paths: bool,
}

#[derive(Args, Default)]
pub(crate) struct LintFlags {
    /// Switch these lint checks off
    #[arg(
        long,
        value_name = "CHECK",
        value_delimiter = ',',
        value_parser = word::<lint::Check>(),
        hide_possible_values = true
    )]
    pub(crate) lint_off: Vec<lint::Check>,
}

#[derive(Args)]
pub(crate) struct ScopeFlags {
    /// Every project of the org or, with `--personal`, all of yours
    #[arg(long, visible_alias = "everywhere")]
    pub(crate) org_wide: bool,
    /// Every project in this group
    #[arg(long, conflicts_with = "org_wide")]
    pub(crate) group: Option<Name>,

    /// This harness alone
    #[arg(long)]
    harness: Option<Name>,
    /// This surface alone
    #[arg(long, value_parser = word::<Surface>())]
    surface: Option<Surface>,
}

#[derive(Args)]
pub(crate) struct AssignmentFlags {
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    /// Personal assignments cannot override it
    #[arg(long)]
    enforced: bool,
    /// The day (YYYY-MM-DD, UTC) from which locked projects must have it; by default in 14 days
    #[arg(long, value_name = "DATE", requires = "enforced")]
    by: Option<flicker_domain::model::Date>,
    /// Keep this version instead of following the latest
    #[arg(long, value_name = "N")]
    pin: Option<u32>,
    /// Switch the entry off
    #[arg(long)]
    off: bool,
    /// Put a rule in front of this one
    #[arg(long, value_name = "NAME")]
    before: Option<flicker_domain::model::Selector>,
}

/// Parses one of an enum's words, and lets help and completions list them.
pub(crate) fn word<T>() -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = strum::ParseError>
        + strum::VariantNames
        + Clone
        + Send
        + Sync
        + 'static,
{
    PossibleValuesParser::new(T::VARIANTS.iter().copied()).try_map(|word| word.parse::<T>())
}

/// Parses a kind of entry, and lets help and completions list them.
pub(crate) fn entry_kind() -> impl TypedValueParser<Value = EntryKind> {
    PossibleValuesParser::new(EntryKind::all().map(EntryKind::word))
        .try_map(|word| word.parse::<EntryKind>())
}

/// The flags that are set, each after a space, to go at the end of a suggested command.
pub(crate) fn set_flags(flags: &[(bool, &str)]) -> String {
    flags
        .iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, flag)| format!(" {flag}"))
        .collect()
}

impl PublishFlags {
    pub(crate) fn apply_to(&self, publish: &mut Publish) {
        // A plugin's entries come with their pack, by which an update knows them.
        if publish.pack.is_none() {
            publish.pack.clone_from(&self.pack);
        }
        publish.note = self.note.clone().unwrap_or_default();
        publish.draft = self.draft;
        publish.project_only = self.project_only.then_some(true);
        publish.described_by = self.description_by.unwrap_or(publish.described_by);
        publish.allow_literal = self.allow_literal;
    }
}

impl PathFlags {
    pub(crate) fn apply_to(&self, collection: &mut Collection) -> Result<()> {
        if self.paths.is_empty() && !self.no_paths {
            return Ok(());
        }
        for Collected { publish, .. } in &mut collection.collected {
            if !publish.key.is(EntryKind::RULE) {
                return Err(Error::usage("only a rule can be scoped to paths"));
            }
            publish.files = rule::with_paths(std::mem::take(&mut publish.files), &self.paths)?;
        }
        Ok(())
    }
}

impl ScopeFlags {
    pub(crate) fn target(&self) -> Target {
        Target {
            harness: self.harness.clone(),
            surface: self.surface,
        }
    }
}

impl AssignmentFlags {
    /// Builds the assignment. If no flag sets a term, an existing assignment keeps its terms.
    pub(crate) fn assignment(&self, reach: Reach) -> NewAssignment {
        let terms = Terms {
            pin: self.pin,
            enforced: self.enforced,
            off: self.off,
        };
        let mut assign = NewAssignment::new(reach);
        assign.target = self.scope.target();
        assign.group.clone_from(&self.scope.group);
        assign.by = self.by;
        assign.terms = Some(terms).filter(|terms| *terms != Terms::default());
        assign.before = self.before.as_ref().map(|rule| rule.name.clone());
        assign
    }
}
