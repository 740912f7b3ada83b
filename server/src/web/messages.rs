//! Showing the domain's messages on a page, and carrying them across a redirect.

use askama::Template;
use flicker_domain::library::Applied;
use flicker_domain::text;

/// A browser keeps 4 KiB of a cookie, and percent-encoding can triple a text.
const NOTICE_BYTES: usize = 1_200;
const SHOWN_CHANGES: usize = 3;
/// A message that starts with any other word may start with a name, whose case must not change.
const ORDINARY_STARTS: &str = "a an ask check choose each entries every go if in it its keys \
    make no one only open or pick pinned proposal put send sign someone that the their there \
    these they this tick to try turning untick upload use verify wait write you your";

/// What a form did, and what to beware of.
#[derive(Default)]
pub(super) struct Notice {
    pub(super) message: String,
    pub(super) warnings: Vec<String>,
}

/// A message, with each part between backticks as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<span{% if is_capitalized %} class="sentence"{% endif %}>
        {%- for part in parts -%}
        {% if loop.index % 2 == 0 %}<code>{{ part }}</code>{% else %}{{ part }}{% endif %}
        {%- endfor -%}
    </span>"#
)]
pub(super) struct Sentence<'a> {
    parts: Vec<&'a str>,
    is_capitalized: bool,
}

impl Sentence<'_> {
    /// For a message that goes on from other words.
    pub(super) fn uncapitalized(self) -> Self {
        Self {
            is_capitalized: false,
            ..self
        }
    }
}

impl askama::filters::HtmlSafe for Sentence<'_> {}

pub(super) fn sentence(message: &str) -> Sentence<'_> {
    let mut parts: Vec<&str> = message.split('`').collect();
    if parts.len().is_multiple_of(2) {
        parts = vec![message];
    }
    let first = message.split(' ').next().unwrap_or_default();
    Sentence {
        parts,
        is_capitalized: ORDINARY_STARTS.split(' ').any(|word| word == first),
    }
}

impl Notice {
    /// The form in which a cookie holds it: the message, and a warning on each further line.
    pub(super) fn to_cookie(&self) -> String {
        let mut lines = shortened(&self.message, NOTICE_BYTES / 2);
        for (shown, warning) in self.warnings.iter().enumerate() {
            let warning = shortened(warning, NOTICE_BYTES / 2 - 1);
            if lines.len() + warning.len() >= NOTICE_BYTES {
                let rest = text::count(self.warnings.len() - shown, "more warning");
                return format!("{lines}\nAnd {rest}");
            }
            lines = format!("{lines}\n{warning}");
        }
        lines
    }

    pub(super) fn from_cookie(value: &str) -> Self {
        let mut lines = value.lines().map(str::to_owned);
        Self {
            message: lines.next().unwrap_or_default(),
            warnings: lines.collect(),
        }
    }
}

impl From<String> for Notice {
    fn from(message: String) -> Self {
        let warnings = Vec::new();
        Self { message, warnings }
    }
}

impl From<Applied> for Notice {
    fn from(applied: Applied) -> Self {
        let has_changed = applied.outcomes.iter().any(|outcome| outcome.changed);
        let told = applied
            .outcomes
            .iter()
            .filter(|one| one.changed || !has_changed);
        let mut messages: Vec<String> = told.map(|one| one.message.clone()).collect();
        if messages.len() > SHOWN_CHANGES + 1 {
            let rest = messages.split_off(SHOWN_CHANGES);
            messages.push(format!("And {}", text::count(rest.len(), "more change")));
        }
        let warnings = applied.outcomes.iter().flat_map(|one| one.plain_warnings());
        let mut warnings: Vec<String> = warnings.map(str::to_owned).collect();
        warnings.dedup();
        let message = messages.join(". ");
        Self { message, warnings }
    }
}

/// Puts a text on one line, and cuts it after a whole word if it is too long.
fn shortened(text: &str, most_bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if line.len() + word.len() + " …".len() > most_bytes {
            return line + "…";
        }
        line = line + word + " ";
    }
    line.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::{Notice, sentence};

    #[test]
    fn a_long_notice_loses_whole_words_and_whole_warnings() {
        let notice = Notice {
            message: "word ".repeat(500),
            warnings: vec!["a warning".repeat(20); 10],
        };
        let kept = Notice::from_cookie(&notice.to_cookie());
        assert!(kept.message.ends_with("word …"));
        assert_eq!(kept.warnings[0], notice.warnings[0]);
        assert_eq!(kept.warnings.last().unwrap(), "And 7 more warnings");
    }

    #[test]
    fn what_was_typed_keeps_its_case_and_backticks_become_code() {
        let html = |message| sentence(message).to_string();
        assert_eq!(
            html("mcp/m1: `<b>`"),
            "<span>mcp/m1: <code>&#60;b&#62;</code></span>"
        );
        assert_eq!(
            html("the ` sign"),
            "<span class=\"sentence\">the ` sign</span>"
        );
    }
}
