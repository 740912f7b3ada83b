//! Fuzzes the parser that `PARSER` names.

#![no_main]

use std::sync::LazyLock;

use flicker_domain::promises;

static PROMISE: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("frontmatter") => promises::frontmatter,
    Ok("sections") => promises::sections,
    Ok("lock") => promises::lock,
    Ok("spec") => promises::spec,
    _ => panic!("set PARSER to frontmatter, sections, lock or spec"),
});

libfuzzer_sys::fuzz_target!(|text: &str| PROMISE(text));
