//! Showing a unified diff.

pub(super) struct DiffLine {
    pub(super) class: &'static str,
    pub(super) text: String,
}

/// Splits a unified diff into lines, each with the class that colours it.
pub(super) fn diff_lines(diff: &str) -> Vec<DiffLine> {
    let lines: Vec<&str> = diff.lines().collect();
    // A changed line can itself start with `---` or `+++`, so a file's header is known as a whole.
    let starts_header = |at: usize| match lines[at..] {
        [old, new, hunk, ..] => {
            old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@")
        }
        _ => false,
    };
    let class = |at: usize| match lines[at].as_bytes() {
        _ if starts_header(at) || starts_header(at.saturating_sub(1)) => "at",
        [b'@' | b'#', ..] => "at",
        [b'+', ..] => "added",
        [b'-', ..] => "removed",
        _ => "same",
    };
    (0..lines.len())
        .map(|at| DiffLine {
            class: class(at),
            text: lines[at].to_owned(),
        })
        .collect()
}

#[test]
fn a_changed_line_is_never_shown_as_a_header() {
    let lines = diff_lines("--- a\n+++ b\n@@ -1 +1 @@\n--- old\n+++ new\n");
    let classes: Vec<_> = lines.iter().map(|line| line.class).collect();
    assert_eq!(classes, ["at", "at", "at", "removed", "added"]);
}
