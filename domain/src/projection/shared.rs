//! The layers that are written whole: the org's in a project, and a person's in their own folders.

use super::builder::Builder;
use super::{Context, Effective, GapKind, Holder, Projection, rules, skills};
use crate::harness::{Load, RepoFacts, Scope};
use crate::library::OrgRows;
use crate::model::{Kind, Name, Row};
use crate::record::Locked;
use crate::{Result, document};

/// What a harness's start-up hook runs.
pub(crate) const HOOK_COMMAND: &str = "flicker hook";

/// Output that is safe to commit. Only [`shared_layer`] makes one, from rows that hold nothing personal.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SharedLayer(Projection);

/// Whose AGENTS.md is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ownership {
    #[default]
    Absent,
    Ours,
    HandWritten,
}

/// What a project asks for beside its entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wishes {
    pub(crate) document: Ownership,
    /// The harnesses whose skills the generated document lists.
    pub(crate) skill_index: Vec<Name>,
    pub(crate) guide: bool,
    pub(crate) hook: bool,
}

impl Ownership {
    /// Judges AGENTS.md by its marker alone.
    pub(crate) fn of(facts: &RepoFacts) -> Self {
        match facts.files.get(&document::path()) {
            None => Self::Absent,
            Some(file) if file.text.as_deref().is_some_and(document::is_generated) => Self::Ours,
            Some(_) => Self::HandWritten,
        }
    }
}

impl std::ops::Deref for SharedLayer {
    type Target = Projection;

    fn deref(&self) -> &Projection {
        &self.0
    }
}

/// Projects what the org's config adds to `committed`, which stays as it is.
/// It sees no ignored file and nothing of the machine, so everyone gets the same bytes.
pub(crate) fn shared_layer(
    rows: &OrgRows,
    committed: &[Locked],
    wishes: &Wishes,
    cx: Context<'_>,
) -> Result<SharedLayer> {
    let facts = cx.facts.shared();
    let cx = Context { facts: &facts, ..cx };
    let mut builder = Builder::new(cx, Scope::Shared);
    let mut effective = Effective::new(rows.rows().iter(), cx.known, cx.surface);
    leave_committed(&mut builder, &mut effective, committed);

    let copies = skills::project(&mut builder, &effective, |row| row.key().name.clone())?;
    let document_bytes = rules::project(&mut builder, &effective, &copies, wishes)?;
    builder.servers(&effective, &Effective::default())?;
    builder.agents(&effective)?;
    for harness in cx.enabled.iter() {
        let load = Load { skills: effective.of_kind(harness.id(), Kind::Skill).count(), document_bytes };
        let hook = harness.start_hook(HOOK_COMMAND).ok().filter(|_| wishes.hook);
        // A setting whose file is tracked is left to the project, and `doctor` reports what that costs.
        for outputs in [harness.settings(&load, Scope::Shared)].into_iter().chain(hook) {
            let _ = builder.place(&Holder::Settings(harness.id().clone()), Ok(outputs));
        }
    }
    Ok(SharedLayer(builder.finish()))
}

/// Projects the skills, servers and agents of rows that apply everywhere into the user's own folders.
pub(crate) fn user_layer<'a>(rows: impl Iterator<Item = &'a Row> + Clone, cx: Context<'_>) -> Result<Projection> {
    let mut builder = Builder::new(cx, Scope::User);
    let effective = Effective::new(rows, cx.known, cx.surface);
    skills::project(&mut builder, &effective, |row| row.key().name.clone())?;
    builder.servers(&effective, &Effective::default())?;
    builder.agents(&effective)?;
    for harness in cx.enabled.iter() {
        let load = Load { skills: effective.of_kind(harness.id(), Kind::Skill).count(), document_bytes: 0 };
        let _ = builder.place(&Holder::Settings(harness.id().clone()), Ok(harness.settings(&load, Scope::User)));
    }
    Ok(builder.finish())
}

fn leave_committed(builder: &mut Builder<'_>, effective: &mut Effective<'_>, committed: &[Locked]) {
    let mut held = std::collections::BTreeSet::new();
    for locked in committed {
        for harness in &locked.harnesses {
            held.insert((harness, &locked.key));
            match effective.get(harness, &locked.key) {
                None => {
                    let reason = format!("it is committed, and does not apply to the {} surface", builder.cx.surface);
                    builder.gap(GapKind::Leak, &locked.key, harness, reason);
                }
                // The personal layer's routes can say that one version of a rule replaces another.
                Some(row) if row.version.number != locked.version && locked.key.kind != Kind::Rule => {
                    let reason = format!(
                        "v{} is committed in its place, and an overlay changes no tracked file",
                        locked.version
                    );
                    builder.gap(GapKind::Unprojected, &locked.key, harness, reason);
                }
                Some(_) => {}
            }
        }
    }
    if !held.is_empty() {
        effective.retain(|harness, row| !held.contains(&(harness, row.key())));
    }
}
