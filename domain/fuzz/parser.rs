//! Fuzzes the parser that `PARSER` names.

#![no_main]

use std::sync::LazyLock;

use flicker_domain::properties;

static PROPERTY: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("frontmatter") => properties::frontmatter,
    Ok("sections") => properties::sections,
    Ok("lock") => properties::lock,
    Ok("spec") => properties::spec,
    _ => panic!("set PARSER to frontmatter, sections, lock or spec"),
});

libfuzzer_sys::fuzz_target!(|text: &str| PROPERTY(text));
