//! Finding invisible characters, which can hide instructions from a reader.

/// England, Scotland and Wales: the only emoji that are spelled with tag characters.
const FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Returns the first invisible character of the line. Joiners, variation selectors and tags are
/// allowed where emoji and scripts need them.
pub(crate) fn hidden_character(line: &str) -> Option<char> {
    if line.is_ascii() {
        return None;
    }
    let is_selector = |c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let mut previous = ' ';
    let without_flags = FLAGS
        .iter()
        .fold(line.to_owned(), |line, flag| line.replace(flag, ""));
    for c in without_flags.chars() {
        let hidden = match c {
            '\u{e0000}'..='\u{e007f}' => true,
            '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' => true,
            '\u{200c}' | '\u{200d}' => {
                previous.is_ascii() || matches!(previous, '\u{200c}' | '\u{200d}')
            }
            _ => is_selector(c) && (is_selector(previous) || previous.is_ascii_alphabetic()),
        };
        if hidden {
            return Some(c);
        }
        previous = c;
    }
    None
}
