//! Rendering Markdown that anyone may have written.
//!
//! It is safe by what it leaves out: HTML is shown as text, an image is never loaded, and only a
//! link to the web or to an email address stays a link.

use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html,
};

const LINK_STARTS: [&str; 3] = ["https://", "http://", "mailto:"];
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub(super) struct Rendered(String);

impl std::fmt::Display for Rendered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl askama::filters::HtmlSafe for Rendered {}

pub(super) fn render(source: &str) -> Rendered {
    let code = || Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
    // What ends each link or image that is open.
    let mut ends = Vec::new();
    let mut events = Vec::new();
    for event in Parser::new_ext(source, OPTIONS) {
        events.push(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            // An agent reads these too, so they must not be hidden from a reviewer.
            Event::Start(Tag::HtmlBlock | Tag::MetadataBlock(_) | Tag::CodeBlock(_)) => code(),
            Event::End(TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => {
                Event::End(TagEnd::CodeBlock)
            }
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) if LINK_STARTS.iter().any(|start| dest_url.starts_with(start)) => {
                ends.push(Event::End(TagEnd::Link));
                Event::Start(Tag::Link {
                    link_type,
                    dest_url,
                    title,
                    id,
                })
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                ends.push(Event::Text(format!(" ({dest_url})").into()));
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => match ends.pop() {
                Some(end) => end,
                None => continue,
            },
            Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
                level: below_the_pages(level),
                id: None,
                classes: Vec::new(),
                attrs: Vec::new(),
            }),
            Event::End(TagEnd::Heading(level)) => {
                Event::End(TagEnd::Heading(below_the_pages(level)))
            }
            // An alignment would be an inline style, which the content security policy forbids.
            Event::Start(Tag::Table(columns)) => {
                Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
            }
            other => other,
        });
    }
    for text in link_definitions(source) {
        let end = Event::End(TagEnd::CodeBlock);
        events.extend([code(), Event::Text(text.into()), end]);
    }
    let mut rendered = String::new();
    html::push_html(&mut rendered, events.into_iter());
    Rendered(rendered)
}

/// Returns the source of the link definitions, which people also use for comments: `[//]: # (…)`.
///
/// The parser has no event for them, and its own list keeps only the first of each label. So they
/// are found in the gaps between its events.
fn link_definitions(source: &str) -> Vec<&str> {
    let mut gaps = Vec::new();
    let mut covered = 0;
    for (event, range) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        gaps.extend(source.get(covered..range.start));
        let end = match event {
            // A definition can be inside one of these.
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) | Event::End(_) => {
                range.start
            }
            _ => range.end,
        };
        covered = covered.max(end);
    }
    gaps.extend(source.get(covered..));
    // The other gaps hold only space, and the marks of lists and quotations.
    gaps.retain(|gap| gap.contains("]:"));
    gaps.into_iter().map(str::trim).collect()
}

/// The page has the first two levels.
fn below_the_pages(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 2).unwrap_or(HeadingLevel::H6)
}

#[test]
fn only_text_and_plain_links_get_through() {
    let source = "---\nname: x\n---\n# Title\n\n<script>a</script>\n\n<!-- hidden -->\n\n\
                  [a](javascript:b) [c](JaVaScript:d) <vbscript:e> [f](//g) [h](/sign-out) \
                  ![i](https://j/k.png) <img src=l onerror=m> [n](https://o/\"p)\n\n\
                  ```q\" onclick=\"r\ns\n```\n\n| t |\n|:-:|\n| u |\n";
    let html = render(source).0;
    for unsafe_part in ["<script", "<img", "<!--", "style=", "class=", "onclick"] {
        assert!(!html.contains(unsafe_part), "{unsafe_part} in {html}");
    }
    assert_eq!(html.matches("<a ").count(), 1, "{html}");
    for shown in [
        "href=\"https://o/%22p\"",
        "<h3>Title",
        "name: x",
        "hidden",
        "j/k.png",
    ] {
        assert!(html.contains(shown), "no {shown} in {html}");
    }
}

#[test]
fn every_link_definition_is_shown() {
    let source = "[//]: # (first)\n\nText.\n\n> [//]: # (quoted)\n\n\
                  - [//]: # (listed)\n- item\n\n[//]: # (<last>)\n";
    let html = render(source).0;
    for shown in ["(first)", "(quoted)", "(listed)", "(&lt;last&gt;)"] {
        assert_eq!(html.matches(shown).count(), 1, "{shown} in {html}");
    }
    assert!(link_definitions("- one\n- `[a]: b`\n\n> two\n\n```\n[c]: d\n```\n").is_empty());
}
