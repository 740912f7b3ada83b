//! Rendering Markdown that anyone may have written.
//!
//! It is safe by what it leaves out: HTML is shown as text, an image is never loaded, and only a
//! link to the web or to an email address stays a link.

use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html,
};

const LINK_STARTS: [&str; 3] = ["https://", "http://", "mailto:"];

pub(super) struct Rendered(String);

impl std::fmt::Display for Rendered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl askama::filters::HtmlSafe for Rendered {}

pub(super) fn render(source: &str) -> Rendered {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let code = || Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
    // What ends each link or image that is open.
    let mut ends = Vec::new();
    let mut events = Vec::new();
    for event in Parser::new_ext(source, options) {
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
    let mut rendered = String::new();
    html::push_html(&mut rendered, events.into_iter());
    Rendered(rendered)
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
