//! Advice for authors. A warning never stops a publish.

mod citations;
mod fields;
mod markdown;
mod paths;
mod prose;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use strum::{Display, EnumString, VariantArray, VariantNames};

pub(crate) use citations::{CitedText, citations_of, stale_citations};

use crate::content::secrets;
use crate::harness::Harnesses;
use crate::model::{Citation, File, Kind, RelPath};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Check {
    /// The Agent Skills specification.
    Spec,
    BrokenLink,
    HiddenUnicode,
    Secret,
    WhenToUse,
    Tier,
    Requires,
    AgentsKey,
    HarnessClaim,
    Prohibition,
    Citation,
    /// A path that holds only where one harness keeps the skill.
    HarnessPath,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    pub check: Check,
    pub file: RelPath,
    pub line: usize,
    pub message: String,
    pub fix: String,
}

/// An entry's files, and what is known around them.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub kind: Kind,
    pub files: &'a [File],
    /// The name of a skill's folder, if it is in one.
    pub folder: Option<&'a str>,
    /// What its citations pointed at when it was last published.
    pub citations: &'a [Citation],
    /// `None` with no checkout at hand, where citations go unchecked.
    pub(crate) cited: Option<CitedText<'a>>,
    pub(crate) harnesses: &'a Harnesses,
    /// Days since the Unix epoch.
    pub(crate) today: i64,
}

impl<'a> Subject<'a> {
    /// `now` is in seconds since the Unix epoch.
    pub fn new(kind: Kind, files: &'a [File], harnesses: &'a Harnesses, now: i64) -> Self {
        Self { kind, files, folder: None, citations: &[], cited: None, harnesses, today: now / (24 * 60 * 60) }
    }
}

/// The warnings of every check that is not in `off`, in the order of the checks.
pub fn lint(subject: &Subject<'_>, off: &[Check]) -> Vec<Warning> {
    let mut warnings =
        subject.cited.map(|cited| stale_citations(subject.files, subject.citations, cited)).unwrap_or_default();
    let mut claims = Vec::new();
    for file in subject.files {
        let Ok(source) = text::decode("", &file.bytes) else { continue };
        let mut sheet = Sheet { file: &file.path, warnings: &mut warnings };
        for (number, line) in (1..).zip(source.lines()) {
            if let Some(hidden) = hidden_character(line) {
                let message = format!(
                    "U+{:04X} is invisible, and can carry instructions that a reader does not see",
                    u32::from(hidden)
                );
                sheet.warn(Check::HiddenUnicode, number, message, "delete the character");
            }
            if secrets::in_text(line) {
                sheet.warn(
                    Check::Secret,
                    number,
                    "this looks like a credential",
                    "revoke it, and name a variable in its place",
                );
            }
        }
        match subject.kind {
            Kind::Skill => paths::check(&source, subject.harnesses, &mut sheet),
            Kind::Mcp => escaped_controls(&source, &mut sheet),
            _ => {}
        }
        if is_markdown(&file.path) {
            let page = markdown::Page::read(&source);
            if subject.kind != Kind::Rule && file.path.as_str().eq_ignore_ascii_case(subject.kind.main_file()) {
                fields::check(subject, &source, &mut sheet);
            }
            if subject.kind == Kind::Skill {
                markdown::broken_links(&page, subject.files, &mut sheet);
            }
            prose::prohibitions(&page, &mut sheet);
            claims.extend(prose::claims(&page, subject, &file.path));
        }
    }
    // A stale "cannot" keeps an agent from ever trying, so those come first.
    claims.sort_by_key(|(negative, _)| !negative);
    warnings.extend(claims.into_iter().map(|(_, warning)| warning));
    warnings.retain(|warning| !off.contains(&warning.check));
    warnings.sort_by_key(|warning| warning.check);
    warnings
}

pub(crate) fn is_markdown(path: &RelPath) -> bool {
    path.as_str().rsplit_once('.').is_some_and(|(_, extension)| {
        ["md", "mdx", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Collects the warnings of one file.
struct Sheet<'a> {
    file: &'a RelPath,
    warnings: &'a mut Vec<Warning>,
}

impl Sheet<'_> {
    fn warn(&mut self, check: Check, line: usize, message: impl Into<String>, fix: impl Into<String>) {
        self.warnings.push(Warning { check, file: self.file.clone(), line, message: message.into(), fix: fix.into() });
    }
}

/// JSON writes a control character as an escape, so it takes parsing each string to see one.
fn escaped_controls(spec: &str, sheet: &mut Sheet<'_>) {
    let mut scanner = Scanner::new(spec, &ScannerOptions::default());
    let mut is_prose = false;
    while let Ok(Some(token)) = scanner.scan() {
        let Token::String(value) = token else { continue };
        let line = spec[..scanner.token_start()].matches('\n').count() + 1;
        let is_escaped = |c: &char| text::is_display_control(*c) && (c.is_control() || !spec.contains(*c));
        if let Some(control) = value.chars().find(is_escaped).filter(|_| !is_prose) {
            let message = format!("U+{:04X} in a value can disguise what the server runs", u32::from(control));
            sheet.warn(Check::HiddenUnicode, line, message, "delete the character");
        }
        is_prose = value == "description";
    }
}

/// England, Scotland and Wales: the only emoji that are spelled with tag characters.
const FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Joiners, selectors and tags are fine where emoji and scripts need them.
fn hidden_character(line: &str) -> Option<char> {
    if line.is_ascii() {
        return None;
    }
    let is_selector = |c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let mut previous = ' ';
    FLAGS.iter().fold(line.to_owned(), |line, flag| line.replace(flag, "")).chars().find(|&c| {
        let hidden = match c {
            '\u{e0000}'..='\u{e007f}' => true,
            '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' => true,
            '\u{200c}' | '\u{200d}' => previous.is_ascii() || matches!(previous, '\u{200c}' | '\u{200d}'),
            _ => is_selector(c) && (is_selector(previous) || previous.is_ascii_alphabetic()),
        };
        previous = c;
        hidden
    })
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {} [{}]; {}", self.file, self.line, self.message, self.check, self.fix)
    }
}
