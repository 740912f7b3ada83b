//! Starts a real harness in a copy of a project, with a stand-in model that calls its tools.

use std::collections::BTreeMap;

use flicker_adapters::ThrowawaySandbox;
use flicker_domain::checkout::{Sandbox as _, Trial};
use flicker_domain::harness::{Call, Harnesses};
use flicker_domain::model::{File, Name};
use flicker_tests::Sandbox;
use serde_json::Value;

pub(crate) struct Session {
    sandbox: ThrowawaySandbox,
    harnesses: Harnesses,
    files: Vec<File>,
    id: &'static str,
}

/// What the model was sent, and what became of the project.
pub(crate) struct Acted {
    id: &'static str,
    requests: Vec<String>,
    pub(crate) changed: BTreeMap<String, String>,
}

impl Session {
    pub(crate) fn new(repo: &Sandbox, id: &'static str) -> Self {
        let environment = repo.environment();
        let harnesses = flicker::harnesses();
        let file = |(path, bytes): (String, Vec<u8>)| File {
            executable: repo.mode(&path) & 0o100 != 0,
            path: path.parse().unwrap(),
            bytes: bytes.into(),
        };
        Self {
            sandbox: ThrowawaySandbox::new(environment, &harnesses, Box::new(|_| ())).unwrap(),
            harnesses,
            files: repo.files().into_iter().map(file).collect(),
            id,
        }
    }

    /// The absolute path that a file of the project has while the harness runs.
    pub(crate) fn path(&self, path: &str) -> String {
        format!("{}/{path}", self.sandbox.trial_root().unwrap())
    }

    /// Types the command with one argument, and has the model make the calls.
    pub(crate) fn act(&self, command: &str, calls: &[Call]) -> Acted {
        let command: Name = command.parse().unwrap();
        let mut trial = Trial::new(
            self.harnesses.find(self.id).unwrap(),
            self.files.clone(),
            calls,
        );
        trial.command = Some(&command);
        trial.text = "ARGUMENT-X";
        for call in calls {
            if let Call::Mcp { server, .. } = call {
                trial.servers.push(server.parse().unwrap());
            }
        }
        let record = self.sandbox.run_trial(&trial).unwrap();
        assert_eq!(record.requests.len(), calls.len() + 1, "{}", self.id);
        let changed = record.changed.into_iter();
        Acted {
            id: self.id,
            requests: record.requests.iter().map(Value::to_string).collect(),
            changed: changed
                .map(|(path, text)| (path.to_string(), text))
                .collect(),
        }
    }
}

impl Acted {
    /// How often the word is in the request that follows this many calls.
    pub(crate) fn count(&self, word: &str, calls: usize) -> usize {
        self.requests[calls].matches(word).count()
    }

    /// Whether the word came back from the call at this index.
    pub(crate) fn answers(&self, index: usize, word: &str) -> bool {
        self.count(word, index + 1) > self.count(word, index)
    }

    #[track_caller]
    pub(crate) fn check(&self, index: usize, word: &str) {
        let request = &self.requests[index + 1];
        let end = &request[request.floor_char_boundary(request.len().saturating_sub(3_000))..];
        assert!(
            self.answers(index, word),
            "{}: no {word:?} after call {index}: {end}",
            self.id
        );
    }
}
