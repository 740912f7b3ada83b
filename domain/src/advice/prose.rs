//! Checks on prose: claims about a harness that may be out of date, and prohibitions that offer no
//! alternative.

use super::markdown::Passage;
use super::{Check, FileWarnings, MarkdownPage, Subject, Warning};
use crate::model::RelPath;
use crate::text;

/// A claim that was verified more than this many days ago gets a warning.
const FRESH_DAYS: i64 = 90;
/// Phrases that, after a harness's name, claim that it lacks something.
const CANNOT: &[&str] = &[
    "cannot",
    "can't",
    "can not",
    "does not support",
    "doesn't support",
    "does not read",
    "doesn't read",
    "does not load",
    "doesn't load",
    "does not have",
    "doesn't have",
    "has no",
    "lacks",
    "ignores",
    "never reads",
    "never loads",
    "is unable to",
    "only supports",
    "only reads",
];
/// Phrases that, after a harness's name, claim that it does something.
const CAN: &[&str] = &[
    "supports",
    "now supports",
    "can only",
    "natively supports",
    "automatically loads",
    "reads",
    "loads",
    "can load",
    "can read",
    "can run",
];
const BANS: &[&str] = &[
    "never",
    "do not",
    "don't",
    "avoid",
    "must not",
    "you must not",
    "don'ts",
];
const BAD_HEADINGS: &[&str] = &["what not to", "anti-pattern", "things to avoid"];
/// Words which suggest that a clause says what to do.
const ALTERNATIVE_WORDS: &[&str] = &[
    "instead", "rather", "prefer", "use", "always", "only", "unless", "until", "without", "first",
    "better", "good", "correct", "right", "fix", "keep", "write", "run", "ask", "let", "say",
    "put", "add", "make", "call", "return", "leave", "replace",
];
/// Words and word stems that name a harm. A prohibition with one of them needs no alternative.
const HAZARDS: &[&str] = &[
    "secret",
    "credential",
    "password",
    "token",
    "key",
    "privat",
    "personal",
    "pii",
    "customer",
    "production",
    "force",
    "delet",
    "destruct",
    "rm",
    "drop",
    "security",
    "unsafe",
    "danger",
    "irreversible",
    "leak",
    "inject",
    "untrusted",
    "fabricat",
    "invent",
    "sudo",
];

/// Returns a warning for each undated or old claim about a harness. The `bool` is `true` for a
/// negative claim, one that says what the harness cannot do.
pub(crate) fn claims(
    page: &MarkdownPage,
    subject: &Subject<'_>,
    file: &RelPath,
) -> Vec<(bool, Warning)> {
    let titles = subject.harnesses.iter().map(|harness| harness.title());
    let titles: Vec<String> = titles
        .map(|title| format!(" {} ", title.to_lowercase()))
        .collect();
    let mut found = Vec::new();
    for (index, passage) in page
        .passages
        .iter()
        .enumerate()
        .filter(|(_, passage)| passage.heading.is_none())
    {
        let spaced = spaced(&passage.text);
        let follows = |verbs: &[&str]| {
            titles.iter().any(|title| {
                verbs
                    .iter()
                    .any(|verb| spaced.contains(&format!("{title}{verb} ")))
            })
        };
        let denied = titles.iter().any(|title| {
            ["not supported by", "not supported in", "not available in"]
                .iter()
                .any(|lead| spaced.contains(&format!("{lead}{title}")))
        });
        let negative = denied || follows(CANNOT);
        if !negative && !follows(CAN) {
            continue;
        }
        let note = page.passages.get(index + 1).filter(|next| {
            next.text
                .trim_start_matches('(')
                .to_lowercase()
                .starts_with("verified")
        });
        let kind = if negative { "negative claim" } else { "claim" };
        let message = match verified_on(&passage.text).or_else(|| verified_on(&note?.text)) {
            None => format!("this {kind} about a harness does not say when it was verified"),
            Some(day) if subject.today - day > FRESH_DAYS => {
                format!(
                    "this {kind} about a harness was verified {} days ago",
                    subject.today - day
                )
            }
            Some(_) => continue,
        };
        let fix = "check it, and write \"verified YYYY-MM-DD against SOURCE\" beside it".into();
        found.push((
            negative,
            Warning {
                check: Check::HarnessClaim,
                file: file.clone(),
                line: passage.line,
                message,
                fix,
            },
        ));
    }
    found
}

/// Warns of each heading or bold phrase that forbids something with no alternative near it.
pub(crate) fn prohibitions(page: &MarkdownPage, warnings: &mut FileWarnings<'_>) {
    for (index, passage) in page.passages.iter().enumerate() {
        let before = &page.passages[..index];
        let after = &page.passages[index + 1..];
        let found = match passage.heading {
            Some(level) => heading_ban(passage, level, before, after),
            None => bold_ban(passage, after),
        };
        let Some((ban, near)) = found else { continue };
        let warns_of_harm = names_a_hazard(passage)
            || (passage.heading.is_some() && near.iter().any(names_a_hazard));
        if !warns_of_harm
            && ![passage]
                .into_iter()
                .chain(near)
                .any(|passage| offers_an_alternative(&passage.text))
        {
            let message = format!(
                "\"{}\" says what not to do, and nothing near it says what to do",
                text::excerpt(ban, 60)
            );
            warnings.warn(
                Check::Prohibition,
                passage.line,
                message,
                "add what the agent should do instead",
            );
        }
    }
}

/// What is forbidden, and the passages after it that may say what to do instead.
type Ban<'a> = Option<(&'a str, &'a [Passage])>;

/// Returns the ban in a negative heading, unless a positive heading is next to it.
fn heading_ban<'a>(
    heading: &'a Passage,
    level: usize,
    before: &[Passage],
    after: &'a [Passage],
) -> Ban<'a> {
    let is_negative = is_ban(&heading.text)
        || BAD_HEADINGS
            .iter()
            .any(|bad| heading.text.to_lowercase().contains(bad));
    // "Avoid this when" helps to choose, and bans nothing.
    if !is_negative || spaced(&heading.text).ends_with(" when ") {
        return None;
    }
    let is_peer = |other: &Passage| other.heading.is_some_and(|other| other <= level);
    let end = after.iter().position(is_peer).unwrap_or(after.len());
    let is_positive = |peer: &Passage| {
        let words = [
            " do ", " dos ", " always ", " prefer ", " correct", " good ", " better ", " choose ",
            " use ",
        ];
        words.iter().any(|word| spaced(&peer.text).contains(word)) && !is_ban(&peer.text)
    };
    let mut peers = before
        .iter()
        .rfind(|other| is_peer(other))
        .into_iter()
        .chain(after.get(end));
    (!peers.any(is_positive)).then_some((&heading.text, &after[..end]))
}

/// Returns the ban in a passage's bold text, with the next passage unless that is a heading.
fn bold_ban<'a>(passage: &'a Passage, after: &'a [Passage]) -> Ban<'a> {
    let next = usize::from(after.first().is_some_and(|next| next.heading.is_none()));
    Some((
        passage.bold.iter().find(|bold| is_ban(bold))?,
        &after[..next],
    ))
}

fn is_ban(text: &str) -> bool {
    BANS.iter()
        .any(|ban| spaced(text).starts_with(&format!(" {ban} ")))
}

fn names_a_hazard(passage: &Passage) -> bool {
    let is_hazard = |word: &str| {
        word == "keys"
            || HAZARDS
                .iter()
                .any(|hazard| word == *hazard || (hazard.len() > 3 && word.starts_with(hazard)))
    };
    spaced(&passage.text).split(' ').any(is_hazard)
}

/// Whether some clause that is not itself a ban points to something to do.
fn offers_an_alternative(text: &str) -> bool {
    text.split(['.', ';', ':', '—', '–', '|', '!', ',', '('])
        .flat_map(|clause| clause.split(" - "))
        .map(spaced)
        .any(|clause| {
            let banned = BANS.iter().any(|ban| clause.contains(&format!(" {ban} ")));
            let counts = |word: &&str| {
                !banned || ["instead", "rather", "unless", "until", "without"].contains(word)
            };
            clause == " do "
                || clause
                    .split(' ')
                    .filter(counts)
                    .any(|word| ALTERNATIVE_WORDS.contains(&word))
        })
}

/// Returns the words in lower case with a space around each, so that `contains` can match whole
/// words.
fn spaced(text: &str) -> String {
    let lower = text.to_lowercase().replace('’', "'");
    format!(
        " {} ",
        text::join(
            lower
                .split(|c: char| !c.is_alphanumeric() && c != '\'')
                .filter(|word| !word.is_empty()),
            " "
        )
    )
}

/// Reads "verified DATE against SOURCE", and returns the date in days since the Unix epoch.
fn verified_on(text: &str) -> Option<i64> {
    let lower = text.to_lowercase();
    let (date, source) = lower.split_once("verified")?.1.split_once("against")?;
    let date: jiff::civil::Date = date
        .split_whitespace()
        .last()?
        .trim_matches(|c: char| !c.is_ascii_digit())
        .parse()
        .ok()?;
    source.contains(char::is_alphanumeric).then(|| {
        date.duration_since(jiff::civil::date(1970, 1, 1))
            .as_hours()
            / 24
    })
}
