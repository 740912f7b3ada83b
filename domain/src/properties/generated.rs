//! Checks the parsers' properties on generated input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::FilePath;
use crate::lockfile::Lockfile;
use crate::model::{Digest, Fingerprint, Name};
use crate::projection::{Destination, InDocument, LockedEntry, Written};

fn made_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(prop_oneof![9 => select(pieces).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)], 0..24)
        .prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
const MARKDOWN: &[&str] = &[
    "\n", "\n", "\r\n", "## ", "## A\n", "# ", "```\n", "~~~", "> ", "- ", "    ", "---\n", "测试", "text",
    "<!-- t:start -->\n", "<!-- t:end -->\n", "<a-b>\n", "</a-b>\n",
];
#[rustfmt::skip]
const YAML: &[&str] = &[
    "\n", "\n", "\r\n", "name: x\n", "description: ", "description: d\n", "k: ", ": ", " #", "\"", "'", "[", "]",
    "{", ">", "|", "  ", "\t", "- ", "&a ", "*a", "word", "1", "no",
];
const JSON: &[&str] = &[
    "${", "}", "A", ":-", "env:", "$", "!", "\"", "\\", "\n", " ",
];
#[rustfmt::skip]
const LOCK: &[&str] = &[
    "\n", " ", "harnesses a", "rule/x version 1", " enforced", " for=a,b", " org=1+2", "\nskill/x file a/b ",
    "\nmcp/x key f a/b%2F ", "\nrules item f k ", "\nscaffold f x", "%20", "..", "/", "<<<<<<<", " executable",
    "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
];

const HARNESSES: &[&str] = &["a", "b", "c"];
const KEYS: &[&str] = &["rule/x", "skill/x", "mcp/y", "agent/z"];
const GROUPS: &[&str] = &["rules", "rules:a", "skill/x", "off:mcp/y", "settings:b"];
/// Words with the characters that the lock must escape.
const AWKWARD: &[&str] = &["a", "a b", "100%", "%20", "测试", "#", "<<<<<<<", "="];

fn harnesses() -> impl Strategy<Value = Vec<Name>> {
    proptest::sample::subsequence(HARNESSES, 0..=3)
        .prop_map(|names| names.iter().map(|name| name.parse().unwrap()).collect())
}

fn path() -> impl Strategy<Value = FilePath> {
    (vec(select(AWKWARD), 1..4), any::<bool>()).prop_map(|(parts, is_in_home)| {
        if is_in_home {
            FilePath::User(format!("/{}", parts.join("/")).into())
        } else {
            FilePath::Project(parts.join("/").parse().unwrap())
        }
    })
}

fn entry() -> impl Strategy<Value = LockedEntry> {
    let in_document = proptest::option::of(any::<(bool, u32, usize)>());
    (select(KEYS), any::<(u32, bool)>(), harnesses(), in_document).prop_map(
        |(key, (version, enforced), harnesses, in_document)| LockedEntry {
            key: key.parse().unwrap(),
            version,
            enforced,
            is_in_repo: version == 0,
            harnesses,
            in_document: in_document.map(|(appendix, position, size)| InDocument {
                appendix,
                position,
                size,
            }),
        },
    )
}

/// A file, a key or an element of a list.
fn written() -> impl Strategy<Value = Written> {
    let key = vec(
        select(&["a", "a/b", "a b", "%2F"][..]).prop_map(str::to_owned),
        0..3,
    );
    let content = select(&["one\n", "one\r\n", "two"][..]);
    (select(GROUPS), path(), key, content, any::<bool>()).prop_map(
        |(group, place, key, content, flag)| {
            let exact = Digest::of(content.as_bytes());
            let mut written = Written {
                group: group.parse().unwrap(),
                destination: Destination {
                    place,
                    key,
                    item: None,
                },
                fingerprint: Fingerprint {
                    exact,
                    folded: exact,
                },
                executable: false,
            };
            if written.destination.is_file() {
                written.fingerprint = Fingerprint::of(content.as_bytes());
                written.executable = flag;
            } else if flag {
                written.destination.item = Some(exact);
            }
            written
        },
    )
}

fn lockfile() -> impl Strategy<Value = Lockfile> {
    let scaffolds = vec((path(), select(AWKWARD).prop_map(str::to_owned)), 0..3);
    (
        harnesses(),
        vec(entry(), 0..5),
        vec(written(), 1..6),
        scaffolds,
    )
        .prop_map(|(harnesses, entries, written, scaffolds)| Lockfile {
            library_id: "library".into(),
            harnesses,
            entries,
            written,
            scaffolds: scaffolds.into_iter().collect(),
            ..Lockfile::default()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sections(old in made_of(MARKDOWN), new in made_of(MARKDOWN)) {
        super::sections(&format!("{old}\0{new}"));
    }

    #[test]
    fn frontmatter(yaml in made_of(YAML)) {
        super::frontmatter(&format!("---\n{yaml}\n---\nBody.\n"));
    }

    #[test]
    fn lock(lines in made_of(LOCK)) {
        super::lock(&format!("format 1\nlibrary l\n{lines}"));
    }

    #[test]
    fn a_lockfile_is_read_back_as_it_was_written(lockfile in lockfile()) {
        let again = Lockfile::parse(&lockfile.to_string()).unwrap();
        prop_assert!(again.says_the_same(&lockfile), "{again:?}");
    }

    #[test]
    fn spec(command in made_of(JSON), value in made_of(JSON)) {
        super::spec(&serde_json::json!({"command": command, "args": [value], "env": {"K": value}}).to_string());
    }
}
