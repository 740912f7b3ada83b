//! Precedence, against a naive model.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::model::*;
use crate::precedence::{Candidates, Loss, Resolution};

fn assigned() -> impl Strategy<Value = AssignedVersion> {
    let target = (
        select(&[None, Some("a"), Some("b")][..]),
        select(&[None, Some(Surface::Operator), Some(Surface::Runtime)][..]),
    );
    (
        any::<[bool; 5]>(),
        target,
        select(&[State::Live, State::Live, State::Draft, State::Deprecated][..]),
    )
        .prop_map(|(flags, (harness, surface), state)| {
            let [personal, project, enforced, off, second] = flags;
            let id = EntryId {
                owner: if personal {
                    Owner::Personal
                } else {
                    Owner::Org
                },
                key: if second { "rule/y" } else { "rule/x" }.parse().unwrap(),
            };
            let target = Target {
                harness: harness.map(|name| name.parse().unwrap()),
                surface,
            };
            let terms = Terms {
                pin: None,
                enforced: enforced && !personal,
                off,
            };
            let (note, author) = Default::default();
            AssignedVersion {
                assignment: Assignment {
                    owner: id.owner,
                    reach: project.then(|| "p".parse().unwrap()).into(),
                    entry: id.clone(),
                    target,
                    terms,
                    position: 0,
                },
                entry: Entry {
                    id,
                    state,
                    pack: None,
                    project_only: false,
                    source: None,
                    latest: 1,
                },
                version: Version {
                    number: 1,
                    content: Content::default(),
                    described_by: DescribedBy::Human,
                    source: None,
                    citations: vec![],
                    note,
                    author,
                    created_at: 0,
                },
            }
        })
}

/// A scope holds one assignment for each entry and target.
fn assignments() -> impl Strategy<Value = Vec<AssignedVersion>> {
    vec(assigned(), 0..16).prop_map(|mut assignments| {
        let mut scopes = std::collections::BTreeSet::new();
        assignments.retain(|assigned| {
            let Assignment {
                reach,
                entry,
                target,
                ..
            } = assigned.assignment.clone();
            scopes.insert((reach, entry, target))
        });
        assignments
    })
}

fn resolutions(assignments: &[AssignedVersion]) -> Vec<Resolution<'_>> {
    Candidates::new(assignments)
        .resolve(&"a".parse().unwrap(), Surface::Operator)
        .collect()
}

fn winner(assignments: &[AssignedVersion]) -> Option<&AssignedVersion> {
    resolutions(assignments)
        .iter()
        .find(|resolution| resolution.key.name == *"x")?
        .winner
}

/// The manual's rules, as a list of scopes to try in turn.
fn naive(assignments: &[AssignedVersion], owner: Owner) -> Option<&AssignedVersion> {
    let targets = [
        (Some("a"), Some(Surface::Operator)),
        (Some("a"), None),
        (None, Some(Surface::Operator)),
        (None, None),
    ];
    [true, false]
        .into_iter()
        .flat_map(|project| targets.map(|target| (project, target)))
        .find_map(|scope| {
            assignments
                .iter()
                .filter(|assigned| {
                    assigned.entry.state == State::Live
                        && assigned.key().name == *"x"
                        && assigned.assignment.owner == owner
                })
                .find(|assigned| {
                    let Assignment { reach, target, .. } = &assigned.assignment;
                    (
                        reach.project().is_some(),
                        (target.harness.as_ref().map(Name::as_str), target.surface),
                    ) == scope
                })
        })
}

/// Why an assignment of `rule/x` that did not win lost, by the manual's rules.
fn naive_loss(assignments: &[AssignedVersion], loser: &AssignedVersion) -> Loss {
    let Assignment {
        owner,
        reach,
        target,
        ..
    } = &loser.assignment;
    if target
        .harness
        .as_ref()
        .is_some_and(|harness| *harness == *"b")
    {
        return Loss::OtherHarness;
    }
    if target.surface == Some(Surface::Runtime) {
        return Loss::OtherSurface;
    }
    if loser.entry.state != State::Live {
        return Loss::NotLive;
    }
    let best = naive(assignments, *owner).unwrap();
    if best.assignment.reach != *reach {
        Loss::ProjectRow
    } else if best != loser {
        Loss::TargetedRow
    } else if *owner == Owner::Org {
        Loss::PersonalRow
    } else {
        Loss::Enforced
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn precedence_agrees_with_a_naive_model(assignments in assignments()) {
        let org = naive(&assignments, Owner::Org);
        let own = naive(&assignments, Owner::Personal);
        let enforced = org.filter(|assigned| assigned.assignment.terms.enforced);
        prop_assert_eq!(winner(&assignments), enforced.or(own).or(org));
    }

    #[test]
    fn every_other_assignment_loses_for_the_manuals_reason(assignments in assignments()) {
        let resolutions = resolutions(&assignments);
        let losers: Vec<_> = resolutions.iter().flat_map(|resolution| &resolution.losers).collect();
        for assigned in assignments.iter().filter(|assigned| assigned.key().name == *"x") {
            let found = losers.iter().find(|(loser, _)| *loser == assigned).map(|(_, loss)| *loss);
            let has_won = winner(&assignments) == Some(assigned);
            prop_assert_eq!(found, (!has_won).then(|| naive_loss(&assignments, assigned)));
        }
    }

    #[test]
    fn input_order_never_matters(
        (assignments, shuffled) in assignments()
            .prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        prop_assert_eq!(resolutions(&assignments), resolutions(&shuffled));
    }

    #[test]
    fn a_draft_or_an_assignment_for_another_harness_changes_nothing(
        assignments in assignments(),
        mut extra in assigned(),
        as_draft: bool,
    ) {
        if as_draft {
            extra.entry.state = State::Draft;
        } else {
            extra.assignment.target.harness = "b".parse().ok();
        }
        let more = [assignments.clone(), vec![extra]].concat();
        prop_assert_eq!(winner(&assignments), winner(&more));
    }

    #[test]
    fn an_enforced_winner_survives_any_personal_assignments(assignments in assignments()) {
        let org: Vec<AssignedVersion> = assignments
            .iter()
            .filter(|assigned| assigned.assignment.owner == Owner::Org)
            .cloned()
            .collect();
        let enforced = winner(&org).filter(|assigned| assigned.assignment.terms.enforced);
        prop_assert!(enforced.is_none() || enforced == winner(&assignments));
    }
}
