//! Helpers for decoding, comparing and formatting text.

use std::borrow::Cow;
use std::fmt::Display;

use crate::{Error, Result};
use unicode_normalization::UnicodeNormalization;

pub const BOM: &str = "\u{feff}";

/// Reads UTF-8, or UTF-16 with a byte-order mark, and drops the mark.
pub fn decode(subject: impl Display, bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    let (problem, remedy) = match text {
        // Harnesses read such a file as one line.
        Some(text) if text.contains('\r') && !text.contains('\n') => {
            ("ends its lines with CR alone", "with LF line ends")
        }
        Some(text) if !text.contains('\0') => return Ok(text),
        _ => ("is not UTF-8 text", "as UTF-8"),
    };
    Err(Error::invalid(format!("{subject} {problem}"))
        .hint(format!("save it {remedy}, then run the command again")))
}

/// Like [`decode`], but UTF-8's mark stays, so that the file can be written back with it.
pub(crate) fn decode_with_bom(subject: impl Display, bytes: &[u8]) -> Result<String> {
    let mark = if bytes.starts_with(BOM.as_bytes()) {
        BOM
    } else {
        ""
    };
    Ok(format!("{mark}{}", decode(subject, bytes)?))
}

/// The number of the line that holds the byte at `offset`, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// The line end that a text uses, judged by its first line.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains("\r\n") {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

pub fn with_line_end(text: &str, line_end: &str) -> String {
    with_lf(text).replace('\n', line_end)
}

/// Estimates the tokens in a text of this many UTF-8 bytes, at four bytes for each.
pub fn tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

/// The text on one line, with one space between its words.
#[doc(hidden)]
pub fn single_spaced(text: &str) -> String {
    join(text.split_whitespace(), " ")
}

/// The text on one line, cut to `max` characters with an ellipsis.
pub fn excerpt(text: &str, max: usize) -> String {
    let mut flat = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1);
    let head: String = flat.by_ref().take(max).collect();
    if flat.next().is_some() {
        format!("{}…", head.trim_end())
    } else {
        head
    }
}

/// Whether a character acts on a display instead of showing: a control, a line separator or a
/// change of direction.
#[doc(hidden)]
pub fn is_display_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes each character for which [`is_display_control`] holds as its escape, so the result is one
/// line.
#[doc(hidden)]
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_display_control(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Seconds since the Unix epoch as RFC 3339, in UTC.
pub fn timestamp(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_string()
}

/// Formats an amount with its noun, as in `1 file` or `2 files`.
pub fn count(amount: usize, noun: &str) -> String {
    match (amount, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{amount} {stem}ries"),
        (_, None) if noun.ends_with('s') => format!("{amount} {noun}es"),
        (_, None) => format!("{amount} {noun}s"),
    }
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

/// The first few items, and how many more there are.
pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let shown = join(items.by_ref().take(5), ", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The text with its accents composed, as keyboards and git write them. macOS may list a name with
/// them decomposed.
pub(crate) fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// A form that is the same for all the names which macOS and Windows take for one file.
pub(crate) fn folded_name(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        composed(&name.to_uppercase().to_lowercase())
    }
}

/// The choice that `typed` is most likely a slip for, if one is near enough.
pub(crate) fn nearest<T: Display>(typed: &str, choices: impl IntoIterator<Item = T>) -> Option<T> {
    let lower = typed.to_lowercase();
    let distance = |choice: &T| strsim::osa_distance(&choice.to_string().to_lowercase(), &lower);
    let nearest = choices.into_iter().min_by_key(distance)?;
    (distance(&nearest) <= (typed.len() / 3).min(2)).then_some(nearest)
}

/// One word of a shell command, so that a hint can be pasted whatever a path holds.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), Cow::into_owned)
}

/// A unified diff, or a one-line notice when either side is not text.
pub(crate) fn unified_diff(path: impl Display, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let label = |side: Option<&[u8]>, prefix| {
        side.map_or("/dev/null".to_owned(), |_| format!("{prefix}/{path}"))
    };
    match (
        decode("", old.unwrap_or_default()),
        decode("", new.unwrap_or_default()),
    ) {
        (Ok(before), Ok(after)) => {
            similar::TextDiff::from_lines(&*with_lf(&before), &*with_lf(&after))
                .unified_diff()
                .header(&label(old, "a"), &label(new, "b"))
                .to_string()
        }
        _ => format!("Binary file {path} differs\n"),
    }
}

/// The two sides of a text that holds git's conflict markers.
pub(crate) fn merge_sides(text: &str) -> Option<[String; 2]> {
    enum Within {
        Both,
        Ours,
        Base,
        Theirs,
    }
    if !text.contains("<<<<<<<") {
        return None;
    }
    let mut sides = [String::new(), String::new()];
    let (mut within, mut conflicts) = (Within::Both, 0);
    for line in text.split_inclusive('\n') {
        match (
            &within,
            line.split_whitespace()
                .next()
                .filter(|word| line.starts_with(word)),
        ) {
            (Within::Both, Some("<<<<<<<")) => within = Within::Ours,
            (Within::Ours, Some("|||||||")) => within = Within::Base,
            (Within::Ours | Within::Base, Some("=======")) => within = Within::Theirs,
            (Within::Theirs, Some(">>>>>>>")) => {
                (within, conflicts) = (Within::Both, conflicts + 1)
            }
            (Within::Both, _) => sides.iter_mut().for_each(|side| side.push_str(line)),
            (Within::Ours, _) => sides[0].push_str(line),
            (Within::Theirs, _) => sides[1].push_str(line),
            (Within::Base, _) => {}
        }
    }
    (conflicts > 0 && matches!(within, Within::Both)).then_some(sides)
}
