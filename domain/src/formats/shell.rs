//! Writing text into shell commands.

/// The text as one word of a POSIX shell. Unlike [`crate::text::shell_word`], the result never
/// depends on a crate's version, because a harness approves a hook by the bytes of its command.
pub(crate) fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Shell code that sets `$d` to the nearest folder, from `$d` upwards, that holds the path in `$0`.
pub(crate) const FIND_UPWARDS: &str =
    r#"while [ "$d" != "${d%/*}" ] && [ ! -e "$d/$0" ]; do d=${d%/*}; done"#;

/// The length of the reference to a variable that the text starts with, if it starts with one.
pub(crate) fn reference_length(text: &str, variable: &str) -> Option<usize> {
    let rest = text.strip_prefix('$')?;
    if let Some(inner) = rest.strip_prefix('{') {
        let is_closed = inner.strip_prefix(variable)?.starts_with('}');
        return is_closed.then_some(variable.len() + 3);
    }
    let goes_on = rest
        .strip_prefix(variable)?
        .starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    (!goes_on).then_some(variable.len() + 1)
}

/// Puts each reference to the variable in double quotes, so that it is expanded, and stays one word
/// in a path with spaces.
pub(crate) fn with_variable_quoted(command: &str, variable: &str) -> String {
    let mut result = String::new();
    // Each `$(` starts afresh, so there is one open quote for each level.
    let (mut quote, mut outer_quotes) = (None, Vec::new());
    let mut rest = command;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match (reference_length(rest, variable), quote) {
            (Some(reference), None) => {
                result += &format!("\"${{{variable}}}\"");
                rest = &rest[reference..];
                continue;
            }
            // In the text for an inner shell, the variable is left for that shell to expand.
            (Some(reference), Some('\'')) if result.ends_with('\'') && !result.ends_with("c '") => {
                result += &format!("'\"${{{variable}}}\"'");
                rest = &rest[reference..];
                continue;
            }
            (_, Some(open)) if c == open => quote = None,
            (_, Some('\'')) => {}
            _ if c == '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            _ if rest.starts_with("$(") => outer_quotes.push(quote.take()),
            (_, None) if c == ')' => quote = outer_quotes.pop().flatten(),
            (_, None) if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        result += &rest[..length];
        rest = &rest[length..];
    }
    result
}

#[test]
fn a_variable_ends_up_in_double_quotes_wherever_it_stands() {
    for (command, expected) in [
        ("${V}/a $V/b $VW", r#""${V}"/a "${V}"/b $VW"#),
        (r#""${V}/a" "$V"/b"#, r#""${V}/a" "$V"/b"#),
        ("'${V}/a'", r#"''"${V}"'/a'"#),
        ("sh -c '$V/a \"$V\"'", "sh -c '$V/a \"$V\"'"),
        (r#""it's $(cat $V/a) $V""#, r#""it's $(cat "${V}"/a) $V""#),
        (r#"\" \$V $V"#, r#"\" \$V "${V}""#),
    ] {
        assert_eq!(with_variable_quoted(command, "V"), expected);
    }
}

/// What every generated hook says after the name of its runner, if that does not take over.
pub(crate) const RUNNER_IS_MISSING: &str = " is missing or damaged";
