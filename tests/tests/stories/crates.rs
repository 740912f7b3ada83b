//! Why three pieces of plumbing are written by hand. Each test shows where the usual crate falls
//! short. If one fails after an upgrade, the crate can take over.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use etcetera::BaseStrategy;
use flicker_adapters::Environment;
use jsonc_parser::cst::CstRootNode;
use process_wrap::std::{CommandWrap, ProcessGroup};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};

#[test]
fn jsonc_parsers_editor_does_not_give_a_one_line_file_back() {
    let original = r#"{"theme":"dark"}"#;
    let root = CstRootNode::parse(original, &Default::default()).unwrap();
    root.object_value_or_set()
        .append("added", true.into())
        .remove();
    assert_ne!(root.to_string(), original);
}

/// A program that embeds the sync gives each `Environment` its own variables.
#[test]
fn etcetera_reads_only_the_variables_of_its_own_process() {
    let variables = [("XDG_DATA_HOME".to_owned(), "/elsewhere".to_owned())];
    let environment = Environment::new("/".into(), variables);
    assert!(
        environment
            .library_path()
            .unwrap()
            .starts_with("/elsewhere")
    );
    assert!(
        !etcetera::choose_base_strategy()
            .unwrap()
            .data_dir()
            .starts_with("/elsewhere")
    );
}

/// An interrupt or a timeout drops the child, and all that it started must end with it.
#[test]
fn process_wrap_leaves_a_group_running_when_its_child_is_dropped() {
    let mut command = CommandWrap::with_new("sh", |command| {
        command
            .args(["-c", "sleep 60 & echo $!"])
            .stdout(Stdio::piped());
    });
    let mut child = command.wrap(ProcessGroup::leader()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout().take().unwrap())
        .read_line(&mut line)
        .unwrap();
    let grandchild = Pid::from_raw(line.trim().parse().unwrap()).unwrap();
    drop(child);
    assert!(test_kill_process(grandchild).is_ok());
    kill_process(grandchild, Signal::KILL).unwrap();
}
