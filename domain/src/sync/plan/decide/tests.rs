//! The decision for one file, from what is wanted, what was last written and what is on disk.

use super::{Decision, gather};
use crate::harness::FilePath;
use crate::model::{Fingerprint, RelPath};
use crate::ports::{Node, Seen};
use crate::projection::{Destination, OutputGroup, Wanted, Written};
use crate::sync::plan::{Cause, Disk, Drift, Exceptions, Layer, States};

/// The text of the file in each state. `None` is no file.
#[derive(Clone, Copy, Debug, Default)]
struct Case {
    wanted: Option<&'static str>,
    written: Option<&'static str>,
    intended: Option<&'static str>,
    on_disk: Option<&'static str>,
    force: bool,
}

fn path() -> FilePath {
    RelPath::fixed("file.md").into()
}

fn recorded(text: &str) -> Written {
    Written {
        group: OutputGroup::Document,
        destination: Destination::file(path()),
        fingerprint: Fingerprint::of(text.as_bytes()),
        executable: false,
    }
}

fn decide(case: Case) -> Decision {
    let wanted = case
        .wanted
        .map(|text| Wanted::file(OutputGroup::Document, path(), text));
    let written = case.written.map(recorded);
    let intended = case.intended.map(recorded);
    let node = match case.on_disk {
        Some(text) => Node::File {
            print: Fingerprint::of(text.as_bytes()),
            executable: false,
        },
        None => Node::Missing,
    };
    let mut disk = Disk::default();
    disk.files.insert(path(), Seen { real: path(), node });
    let states = States {
        layer: Layer::Shared,
        wanted: wanted.as_slice(),
        written: written.as_slice(),
        intended: intended.as_slice(),
    };
    let exceptions = Exceptions {
        force: case.force,
        ..Exceptions::default()
    };
    gather(&[states], &disk)[0].decide(&exceptions)
}

#[test]
fn each_combination_of_the_three_states_has_its_decision() {
    use Decision::{Change, Forget, Keep, Refuse};
    let [new, old, theirs] = ["new\n", "old\n", "theirs\n"].map(Some);
    let cases = [
        (new, None, None, Change(Drift::New)),
        (new, None, new, Keep),
        (new, None, theirs, Refuse(Cause::NotOurs)),
        (new, old, None, Change(Drift::Missing)),
        (new, old, new, Keep),
        (new, old, old, Change(Drift::OutOfDate)),
        (new, old, theirs, Refuse(Cause::Edited)),
        (new, new, Some("new\r\n"), Keep),
        (None, old, None, Forget),
        (None, old, old, Change(Drift::NoLongerAssigned)),
        (None, old, theirs, Refuse(Cause::Edited)),
    ];
    for (wanted, written, on_disk, expected) in cases {
        let case = Case {
            wanted,
            written,
            on_disk,
            ..Case::default()
        };
        assert_eq!(decide(case), expected, "{case:?}");
    }
}

#[test]
fn force_overwrites_an_edit_and_never_a_file_that_was_not_ours() {
    let not_ours = Case {
        wanted: Some("new"),
        on_disk: Some("theirs"),
        force: true,
        ..Case::default()
    };
    assert_eq!(decide(not_ours), Decision::Refuse(Cause::NotOurs));
    assert_eq!(
        decide(Case {
            written: Some("old"),
            ..not_ours
        }),
        Decision::Change(Drift::Edited)
    );
}

#[test]
fn what_an_interrupted_sync_intended_is_ours_only_if_it_is_on_disk() {
    let case = Case {
        wanted: Some("new"),
        intended: Some("half"),
        on_disk: Some("half"),
        ..Case::default()
    };
    assert_eq!(decide(case), Decision::Change(Drift::OutOfDate));
    assert_eq!(
        decide(Case {
            on_disk: Some("theirs"),
            ..case
        }),
        Decision::Refuse(Cause::NotOurs)
    );
}
