//! Patterns for paths, as `.gitignore` has them, with `{a,b}` too.

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Literal(char),
    /// `?`
    AnyCharacter,
    /// `*`
    AnyName,
    /// `**/`
    AnyFolders,
    /// `**` at the end.
    AnyPath,
    /// What stands between `[` and `]`.
    Class(String),
    Alternatives(Vec<Vec<Piece>>),
}

/// A checked pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Glob(Vec<Piece>);

const MAX_BYTES: usize = 1024;
const MAX_DEPTH: usize = 4;

impl Glob {
    pub(crate) fn parse(pattern: &str) -> Result<Self> {
        let problem = if pattern.trim().is_empty() {
            "it is empty"
        } else if pattern.len() > MAX_BYTES {
            "it is past the limit of 1,024 bytes"
        } else if pattern.contains(char::is_control) {
            "it holds a line break or another control character"
        } else if pattern.split('/').any(|part| part == "..") {
            "`..` leads out of its folder"
        } else {
            match read_pieces(&mut &*pattern, 0) {
                Ok(pieces) => return Ok(Self(pieces)),
                Err(problem) => problem,
            }
        };
        let shown = crate::text::excerpt(pattern, 80);
        Err(Error::invalid(format!(
            "`{shown}` is not a valid glob: {problem}"
        )))
    }

    /// A POSIX extended regular expression for the same paths, without anchors.
    pub(crate) fn regex(&self) -> String {
        regex_of(&self.0)
    }

    /// A path that it matches, with `filler` in place of each wildcard.
    pub(crate) fn example(&self, filler: &str) -> String {
        example_of(&self.0, filler)
    }
}

/// Reads pieces up to the end of the text or, inside braces, up to a comma or the closing brace.
fn read_pieces(rest: &mut &str, depth: usize) -> Result<Vec<Piece>, &'static str> {
    let mut pieces = Vec::new();
    while let Some(c) = rest.chars().next() {
        if depth > 0 && matches!(c, ',' | '}') {
            break;
        }
        *rest = &rest[c.len_utf8()..];
        pieces.push(match c {
            '*' => read_stars(rest),
            '?' => Piece::AnyCharacter,
            '[' => read_class(rest)?,
            '{' if depth == MAX_DEPTH => return Err("its braces are nested too deeply"),
            '{' => read_alternatives(rest, depth + 1)?,
            '}' => return Err("a `}` has no `{` before it"),
            '\\' => {
                let escaped = rest.chars().next().filter(|c| "[]{}()?, ".contains(*c));
                let escaped = escaped.ok_or("folders are separated by `/`, not by `\\`")?;
                *rest = &rest[1..];
                Piece::Literal(escaped)
            }
            _ => Piece::Literal(c),
        });
    }
    Ok(pieces)
}

fn read_stars(rest: &mut &str) -> Piece {
    let is_double = rest.starts_with('*');
    *rest = rest.trim_start_matches('*');
    match rest.strip_prefix('/') {
        Some(after) if is_double => {
            *rest = after;
            Piece::AnyFolders
        }
        _ if is_double => Piece::AnyPath,
        _ => Piece::AnyName,
    }
}

fn read_class(rest: &mut &str) -> Result<Piece, &'static str> {
    let (class, after) = rest.split_once(']').ok_or("a `[` is never closed")?;
    let members = class.strip_prefix(['!', '^']).unwrap_or(class).as_bytes();
    let is_member = |c: &u8| c.is_ascii_alphanumeric() || b"._-".contains(c);
    if members.is_empty() || !members.iter().all(is_member) {
        return Err("`[…]` may hold only letters, digits, `.`, `_` and `-`");
    }
    let is_reversed = |range: &[u8]| range[1] == b'-' && range[0] > range[2];
    let chains_ranges = |range: &[u8]| range[0] == b'-' && range[1..].contains(&b'-');
    if members.windows(3).any(is_reversed) || members.windows(3).any(chains_ranges) {
        return Err("a range in `[…]` must go from a lower character to a higher one");
    }
    *rest = after;
    Ok(Piece::Class(class.replace('!', "^")))
}

fn read_alternatives(rest: &mut &str, depth: usize) -> Result<Piece, &'static str> {
    let mut alternatives = Vec::new();
    loop {
        alternatives.push(read_pieces(rest, depth)?);
        let separator = rest.chars().next().ok_or("a `{` is never closed")?;
        *rest = &rest[1..];
        if separator == '}' {
            return Ok(Piece::Alternatives(alternatives));
        }
    }
}

fn regex_of(pieces: &[Piece]) -> String {
    let regex = |piece: &Piece| match piece {
        Piece::Literal(c) => escaped(&c.to_string()),
        Piece::AnyCharacter => "[^/]".to_owned(),
        Piece::AnyName => "[^/]*".to_owned(),
        Piece::AnyFolders => "(.*/)?".to_owned(),
        Piece::AnyPath => ".*".to_owned(),
        Piece::Class(class) => format!("[{class}]"),
        Piece::Alternatives(all) => {
            // Not every awk takes an empty alternative.
            let mut filled: Vec<String> = all.iter().map(|pieces| regex_of(pieces)).collect();
            filled.retain(|regex| !regex.is_empty());
            match filled.len() {
                0 => String::new(),
                count if count < all.len() => format!("({})?", filled.join("|")),
                _ => format!("({})", filled.join("|")),
            }
        }
    };
    pieces.iter().map(regex).collect()
}

fn example_of(pieces: &[Piece], filler: &str) -> String {
    let example = |piece: &Piece| match piece {
        Piece::Literal(c) => c.to_string(),
        Piece::AnyName | Piece::AnyPath => filler.to_owned(),
        Piece::AnyFolders => String::new(),
        Piece::AnyCharacter => "x".to_owned(),
        Piece::Class(class) if class.starts_with('^') => "+".to_owned(),
        Piece::Class(class) => class[..1].to_owned(),
        Piece::Alternatives(all) => example_of(&all[0], filler),
    };
    pieces.iter().map(example).collect()
}

/// A POSIX extended regular expression that matches just this text.
pub(crate) fn escaped(text: &str) -> String {
    let mut regex = String::new();
    for c in text.chars() {
        match c {
            '{' | '}' => regex.extend(['[', c, ']']),
            _ if r"\.[()*+?|^$".contains(c) => regex.extend(['\\', c]),
            _ => regex.push(c),
        }
    }
    regex
}

#[test]
fn a_glob_matches_its_own_example_and_not_its_neighbours() {
    for (pattern, example, other) in [
        ("lib/**/*.{ts,tsx}", "lib/n.ts", "lib/a.js"),
        ("a?[0-9]{,.bak}", "ax0", "a/0"),
        (r"app/\[id\]/(a+b)/**", "app/[id]/(a+b)/n", "app/i/aab/n"),
        ("*.sh", "n.sh", "a/b.sh"),
    ] {
        let glob = Glob::parse(pattern).unwrap();
        let regex = regex_lite::Regex::new(&format!("^{}$", glob.regex())).unwrap();
        assert_eq!(glob.example("n"), example);
        assert!(regex.is_match(example) && !regex.is_match(other), "{regex}");
    }
    for pattern in [
        "",
        "a{b",
        "a}",
        "[a",
        "[z-a]",
        "[]",
        r"src\*.rs",
        "../a",
        "a\nb",
    ] {
        assert!(Glob::parse(pattern).is_err(), "{pattern}");
    }
}
