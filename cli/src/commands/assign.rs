//! `flicker harness assign` and `unassign`: choosing where an entry applies.

use clap::Args;
use flicker_domain::library::{self, Change, Subject};
use flicker_domain::model::{Name, Selector};
use flicker_domain::requires::Profile;
use flicker_domain::{Error, Result};

use super::{project, writes};
use crate::args::{AssignmentFlags, ScopeFlags, word};
use crate::context::Context;
use crate::output::Report;

#[derive(Args)]
pub(crate) struct Assign {
    #[command(flatten)]
    subject: SubjectFlags,
    /// Only those of the pack's entries whose prerequisites this profile meets
    #[arg(long, value_parser = word::<Profile>(), conflicts_with = "name")]
    profile: Option<Profile>,
    /// Follow the pack: entries that join it apply, and those that leave stop
    #[arg(long, conflicts_with_all = ["name", "pin", "before"])]
    live: bool,

    #[command(flatten)]
    terms: AssignmentFlags,
}

#[derive(Args)]
pub(crate) struct Unassign {
    #[command(flatten)]
    subject: SubjectFlags,
    #[command(flatten)]
    scope: ScopeFlags,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct SubjectFlags {
    /// NAME, or KIND/NAME
    name: Option<Selector>,
    /// Every entry of this pack
    #[arg(long)]
    pack: Option<Name>,
}

impl SubjectFlags {
    fn subject(self, profile: Option<Profile>) -> Result<Subject> {
        let pack = self.pack.map(|pack| Subject::Pack(pack, profile));
        self.name
            .map(Subject::Entry)
            .or(pack)
            .ok_or_else(|| Error::usage("name an entry or a pack"))
    }
}

impl Assign {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let assignment = self.terms.assignment(cx.reach(&self.terms.scope)?);
        let mut assign = assignment.of(self.subject.subject(self.profile)?);
        // The flags replace all of the terms, so leaving `--pin` out unpins the entry. Only
        // `--before` with no other term keeps the existing ones.
        if assign.before.is_none() {
            assign.terms.get_or_insert_default();
        }
        project::create_for_person(&assignment.reach, cx).await?;
        assign.live = self.live;
        writes::apply(cx, vec![Change::Assign(assign)]).await
    }
}

impl Unassign {
    pub(super) fn name(&self) -> Option<&Selector> {
        self.subject.name.as_ref()
    }

    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let mut unassign =
            library::Unassign::new(self.subject.subject(None)?, cx.reach(&self.scope)?);
        unassign.target = self.scope.target();
        unassign.group = self.scope.group;
        writes::apply(cx, vec![Change::Unassign(unassign)]).await
    }
}
