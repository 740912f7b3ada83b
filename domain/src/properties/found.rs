//! Input with which fuzzing has broken a promise.

use super::{frontmatter, sections, spec};

#[test]
fn a_key_that_yaml_reads_as_null() {
    frontmatter("---\nnull:\n---");
}

#[test]
fn two_byte_order_marks() {
    sections("\u{feff}\u{feff}Text");
}

#[test]
fn a_server_that_has_a_key_named_like_its_wrapper() {
    spec(r#"{"x": {"mcpServers": {}, "url": "http://host"}}"#);
}
