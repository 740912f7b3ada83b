//! Turning an error's hints and remedies into advice with links, for a web page.

use flicker_domain::model::{EntryId, Owner};
use flicker_domain::{Error, NextStep, Remedy};

use super::links::{assignments_path, entry_path, link, part, project_path};

/// One line of advice below an error. Its link, if it has one, stands between `lead` and `tail`.
pub(super) struct Advice {
    pub(super) lead: String,
    pub(super) label: &'static str,
    pub(super) link: Option<String>,
    pub(super) tail: String,
}

/// An error's hints, and those of its remedies that can be taken in a browser.
pub(super) fn advice(error: &Error) -> Vec<Advice> {
    let plain = error.plain_hints().map(|hint| Advice {
        lead: hint.clone(),
        label: "",
        link: None,
        tail: String::new(),
    });
    let remedies = error.remedies.iter().filter_map(|remedy| {
        let (label, link) = on_a_page(remedy)?;
        Some(Advice {
            lead: remedy.lead.clone(),
            label,
            link,
            tail: remedy.tail.clone(),
        })
    });
    plain.chain(remedies).collect()
}

/// The words for a step, and the page on which to take it. A step on the present page has no link.
fn on_a_page(remedy: &Remedy) -> Option<(&'static str, Option<String>)> {
    let owner = if remedy.is_personal {
        Owner::Personal
    } else {
        Owner::Org
    };
    let entry = || {
        let key = remedy.subject.parse().ok()?;
        Some(entry_path(&EntryId { owner, key }))
    };
    let (label, address) = match remedy.step {
        NextStep::ListEntries => ("open the library", "/library".to_owned()),
        NextStep::ShowEntry | NextStep::ShowHistory => ("open the entry", entry()?),
        NextStep::MakeLive => ("publish it on its page", entry()?),
        NextStep::Deprecate => ("deprecate it on its page", entry()?),
        NextStep::PublishFile => ("edit it", entry()? + "/edit"),
        NextStep::StartSkill => ("open the editor", format!("/new/{owner}/skill")),
        NextStep::Unassign => ("remove the assignment", assignments_page(owner, remedy)),
        NextStep::ListProjects | NextStep::UseProject => {
            ("open the projects", "/projects".to_owned())
        }
        NextStep::ListProposals => ("open the proposals", "/proposals".to_owned()),
        NextStep::RejectProposal => ("reject it", format!("/proposals/{}", part(&remedy.subject))),
        NextStep::UnassignGroup => (
            "remove the assignment",
            link(assignments_path(&Owner::Org), &[("q", &remedy.subject)]),
        ),
        NextStep::UnassignPack => (
            "open their assignments",
            link(
                assignments_path(&Owner::Org),
                &[("q", &format!("pack/{}", remedy.subject))],
            ),
        ),
        NextStep::LiftRevocation => ("lift the revocation", "/mandates".to_owned()),
        NextStep::ForceDeleteProject => return Some(("confirm it below", None)),
        NextStep::ListKeys => ("open the keys", "/settings/keys".to_owned()),
        NextStep::CheckIssuer => return Some(("try again in a while", None)),
        NextStep::AllowLiteral => {
            return Some(("tick “What looks like a credential in it is not one”", None));
        }
        NextStep::DoNotDraft => return Some(("untick the draft box", None)),
        NextStep::DoNotEnforce => return Some(("untick the enforced box", None)),
        _ => return None,
    };
    Some((label, Some(address)))
}

fn assignments_page(owner: Owner, remedy: &Remedy) -> String {
    if owner == Owner::Org && !remedy.detail.is_empty() {
        project_path(&remedy.detail, "agents")
    } else {
        assignments_path(&owner).to_owned()
    }
}

#[test]
fn the_box_that_the_advice_quotes_is_in_the_editor() {
    let (words, _) = on_a_page(&NextStep::AllowLiteral.on("")).unwrap();
    let label = words.split(['“', '”']).nth(1).unwrap();
    let editor = include_str!("../../templates/editor.html");
    assert!(editor.contains(&format!("\"literal\", \"{label}\"")));
}
