//! Reading a page's form and sending it, as a browser would.

use std::collections::BTreeMap;

use flicker_tests::{Answer, request};
use regex_lite::Regex;

use crate::web::Browser;

/// These tell the editor's form and the form that assigns from the others on a page.
pub(crate) const EDITOR: &str = "id=\"editor\"";
pub(crate) const ASSIGN: &str = "value=\"assign\"";

#[derive(Clone)]
pub(crate) struct Form {
    url: String,
    cookie: [(&'static str, String); 1],
    pub(crate) fields: BTreeMap<String, String>,
    files: Vec<(String, Vec<u8>)>,
}

fn unescaped(html: &str) -> String {
    let entities = [
        ("&#34;", "\""),
        ("&#39;", "'"),
        ("&#60;", "<"),
        ("&#62;", ">"),
        ("&#38;", "&"),
    ];
    let replace = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
    entities.iter().fold(html.replace("&amp;", "&"), replace)
}

fn captures(pattern: &str, text: &str) -> Vec<Vec<String>> {
    let groups = |found: regex_lite::Captures<'_>| {
        let texts = found
            .iter()
            .skip(1)
            .map(|group| group.map_or("", |group| group.as_str()));
        texts.map(str::to_owned).collect()
    };
    Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(groups)
        .collect()
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    let found = captures(&format!(r#" {name}="([^"]*)""#), tag).pop()?;
    Some(unescaped(&found[0]))
}

/// The words that a page shows, with single spaces between them.
pub(crate) fn text_of(answer: &Answer) -> String {
    let main = answer.text.split_once("<main").map_or("", |(_, main)| main);
    let bare = Regex::new("<[^>]*>").unwrap().replace_all(main, " ");
    unescaped(&bare)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

impl Browser {
    /// The first form of a page that holds this text.
    #[track_caller]
    pub(crate) fn form(&self, path: &str, marker: &str) -> Form {
        self.form_in(path, &self.get(path), marker)
    }

    #[track_caller]
    pub(crate) fn form_in(&self, path: &str, page: &Answer, marker: &str) -> Form {
        let forms = captures(r"(?s)(<form.*?</form>)", &page.text).concat();
        let found = forms.iter().find(|form| form.contains(marker));
        let html = found.unwrap_or_else(|| panic!("no form with {marker} in {}", page.text));
        let mut fields = BTreeMap::new();
        for tag in captures("(<input[^>]*>)", html).concat() {
            let value = match attribute(&tag, "type").as_deref() {
                Some("checkbox") => tag.contains(" checked").then(|| "on".to_owned()),
                Some("file") => None,
                _ => Some(attribute(&tag, "value").unwrap_or_default()),
            };
            fields.extend(attribute(&tag, "name").zip(value));
        }
        for area in captures(r"(?s)(<textarea[^>]*>)\n(.*?)</textarea>", html) {
            let text = unescaped(&area[1])
                .replace("\r\n", "\n")
                .replace('\n', "\r\n");
            fields.insert(attribute(&area[0], "name").unwrap(), text);
        }
        for select in captures(r"(?s)(<select[^>]*>)(.*?)</select>", html) {
            let options = captures("(<option[^>]*>)", &select[1]).concat();
            let chosen = options.iter().find(|option| option.contains(" selected"));
            let value = attribute(chosen.unwrap_or(&options[0]), "value").unwrap_or_default();
            fields.insert(attribute(&select[0], "name").unwrap(), value);
        }
        Form {
            url: format!("{}{}", self.url, path.split('#').next().unwrap()),
            cookie: self.headers(),
            fields,
            files: Vec::new(),
        }
    }

    /// The address of a page's first link that holds this text.
    #[track_caller]
    pub(crate) fn link(&self, path: &str, marker: &str) -> String {
        let page = self.get(path).text;
        let links = captures("(?s)(<a .*?</a>)", &page).concat();
        let found = links.iter().find(|link| link.contains(marker));
        let link = found.unwrap_or_else(|| panic!("no link with {marker} in {page}"));
        attribute(link, "href")
            .unwrap()
            .split('#')
            .next()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    pub(crate) fn text(&self, path: &str) -> String {
        let page = self.get(path);
        page.is(200, "");
        text_of(&page)
    }
}

impl Form {
    pub(crate) fn with(mut self, name: &str, value: &str) -> Self {
        self.fields.insert(name.into(), value.into());
        self
    }

    pub(crate) fn unticked(mut self, name: &str) -> Self {
        self.fields.remove(name).expect("it was ticked");
        self
    }

    pub(crate) fn with_file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.replace('"', "%22"), bytes.into()));
        self
    }

    pub(crate) fn send(&self) -> Answer {
        let start = "--edge\r\nContent-Disposition: form-data; name=";
        let mut body = String::new();
        for (name, value) in &self.fields {
            body += &format!("{start}\"{name}\"\r\n\r\n{value}\r\n");
        }
        for (path, bytes) in &self.files {
            let text = std::str::from_utf8(bytes).unwrap();
            body += &format!("{start}\"folder\"; filename=\"{path}\"\r\n\r\n{text}\r\n");
        }
        let kind = (
            "content-type",
            "multipart/form-data; boundary=edge".to_owned(),
        );
        let headers = [self.cookie[0].clone(), kind];
        request("POST", &self.url, &headers, &(body + "--edge--\r\n"))
    }

    /// Sends a form that must work, and returns the page that it leads to, with its notice.
    #[track_caller]
    pub(crate) fn submit(&self) -> Answer {
        let answer = self.send();
        answer.is(303, "");
        let location = answer.headers["location"].to_str().unwrap();
        let notice = answer.cookie();
        let next = url::Url::parse(&self.url).unwrap().join(location).unwrap();
        let cookie = ("cookie", format!("{}; {notice}", self.cookie[0].1));
        request("GET", next.as_str(), &[cookie], "")
    }
}
