//! The parsers' promises, on text that is made of their own syntax.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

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
    fn spec(command in made_of(JSON), value in made_of(JSON)) {
        super::spec(&serde_json::json!({"command": command, "args": [value], "env": {"K": value}}).to_string());
    }
}
