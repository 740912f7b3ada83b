//! Reading and repairing YAML frontmatter. Fields that parse keep their bytes, and the rest are
//! read as the text that was typed.

mod field;

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Map, Value};

use crate::{Error, Result, limits, text};
use field::{Field, split_fields};

/// A Markdown file with frontmatter. It displays as a file that every YAML parser reads the same
/// way.
#[derive(Clone, Debug)]
pub struct Document {
    fields: Vec<Field>,
    /// Comments that stood above the frontmatter, where they hide it from harnesses. They move
    /// below it.
    preamble: String,
    body: String,
    line_end: &'static str,
    /// What had to change for the frontmatter to be read.
    pub repairs: Vec<String>,
    /// The lines that a repair has made part of the field above them, with their numbers.
    joined_lines: Vec<(usize, String)>,
}

impl Document {
    pub fn parse(source: &str) -> Result<Self> {
        let line_end = text::line_end(source);
        let mut document = Self {
            fields: vec![],
            preamble: String::new(),
            body: source.into(),
            line_end,
            repairs: vec![],
            joined_lines: vec![],
        };
        let start = skip_comments(source);
        let (preamble, rest) = source.split_at(start);
        let Some(opener) = rest
            .split_inclusive('\n')
            .next()
            .filter(|line| line.trim_end() == "---")
        else {
            return Ok(document);
        };
        let (yaml, body) = split_at_closing_line(&rest[opener.len()..])?;
        if start > 0 {
            document
                .repairs
                .push("text stood above the opening `---`".into());
            document.preamble = if preamble.trim().is_empty() {
                String::new()
            } else {
                preamble.into()
            };
        }
        document.body = body.into();
        document.read_fields(yaml, preamble.lines().count() + 2)?;
        Ok(document)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key)
            .map(|field| &field.value)
            .filter(|value| !value.is_null())
    }

    /// A field's text, unless it is blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    /// A field of our own, which the Agent Skills specification wants under `metadata`.
    pub fn extension(&self, key: &str) -> Option<&Value> {
        self.get(key).or_else(|| self.get("metadata")?.get(key))
    }

    pub(crate) fn requires(&self) -> Vec<String> {
        self.extension("requires").map(list).unwrap_or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(|field| field.key.as_deref())
    }

    pub(crate) fn line_of(&self, key: &str) -> Option<usize> {
        self.field(key).map(|field| field.line)
    }

    /// The line that seems meant to set a key, if a repair has made it part of another field.
    pub(crate) fn mistyped_line_of(&self, key: &str) -> Option<usize> {
        let sets_key = |line: &str| {
            line.split_once(':')
                .is_some_and(|(start, _)| start.trim_end() == key)
        };
        self.joined_lines
            .iter()
            .find(|(_, line)| sets_key(line))
            .map(|(number, _)| *number)
    }

    pub fn body(&self) -> &str {
        &self.body
    }

    /// Whether both have the same fields and body, however they are laid out.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let values = |document: &Self| -> Map<String, Value> {
            document
                .fields
                .iter()
                .filter_map(|field| Some((field.key.clone()?, field.value.clone())))
                .collect()
        };
        values(self) == values(other)
            && text::with_lf(self.body.trim()) == text::with_lf(other.body.trim())
    }

    /// The first line of the body that says something, without heading marks.
    pub(crate) fn first_body_line(&self) -> Option<&str> {
        let body = &self.body[skip_comments(&self.body)..];
        body.lines()
            .map(|line| line.trim_start_matches(['#', ' ']).trim())
            .find(|line| !line.is_empty())
    }

    /// A document with no fields yet.
    pub fn from_body(body: &str) -> Self {
        Self {
            fields: vec![],
            preamble: String::new(),
            body: body.into(),
            line_end: text::line_end(body),
            repairs: vec![],
            joined_lines: vec![],
        }
    }

    /// Puts a blank line before the body if there is none, as Markdown formatters do.
    #[must_use]
    pub fn spaced(mut self) -> Self {
        if self.preamble.is_empty() && !self.body.starts_with(['\r', '\n']) {
            self.preamble = self.line_end.to_owned();
        }
        self
    }

    /// Sets a field. An existing field keeps its position, a new `name` goes first, and any other
    /// goes last.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let new = Field::written(key, value.into(), self.line_end, 1);
        match self
            .fields
            .iter_mut()
            .find(|field| field.key.as_deref() == Some(key))
        {
            Some(field) => {
                *field = Field {
                    line: field.line,
                    ..new
                }
            }
            None if key == "name" => self.fields.insert(0, new),
            None => self.fields.push(new),
        }
        if !self.round_trips() {
            self.rewrite_all_fields();
        }
        self
    }

    #[must_use]
    pub fn without(mut self, key: &str) -> Self {
        self.fields
            .retain(|field| field.key.as_deref() != Some(key));
        self
    }

    fn field(&self, key: &str) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| field.key.as_deref() == Some(key))
    }

    fn read_fields(&mut self, yaml: &str, first_line: usize) -> Result<()> {
        // A YAML anchor can span fields, so the frontmatter is parsed whole before it is parsed
        // field by field.
        let chunks = split_fields(yaml, first_line);
        let whole = if !chunks.iter().any(|chunk| chunk.runs_on) {
            parse_yaml(yaml)
        } else {
            None
        };
        if let Some(values) = &whole
            && !chunks
                .iter()
                .filter_map(|chunk| chunk.key.as_ref())
                .eq(values.keys())
        {
            let rewritten = values
                .iter()
                .map(|(key, value)| Field::written(key, value.clone(), self.line_end, first_line));
            self.fields = rewritten.collect();
            return Ok(());
        }
        for mut field in chunks {
            if let Some(key) = field.key.clone() {
                let parsed = whole.as_ref().map_or_else(
                    || parse_yaml(&field.source)?.remove(&key),
                    |all| all.get(&key).cloned(),
                );
                match field.misreading(&key, parsed.as_ref()) {
                    Some(cause) => {
                        self.repairs
                            .push(format!("`{key}` on line {} {cause}", field.line));
                        let lines = field.source.lines().map(|line| line.trim().to_owned());
                        self.joined_lines.extend((field.line..).zip(lines).skip(1));
                        field = Field::written(
                            &key,
                            field.as_typed().into(),
                            self.line_end,
                            field.line,
                        );
                    }
                    None => field.value = parsed.unwrap_or_default(),
                }
            } else if field.source.lines().any(|line| !is_comment(line)) {
                return Err(Error::invalid(format!(
                    "line {} of the frontmatter is not `key: value`",
                    field.line
                ))
                .hint("start each field as `name: …` or `description: …`"));
            }
            self.fields.push(field);
        }
        self.drop_duplicate_keys()?;
        // The fault may lie between two fields, and then only rewriting all of them fixes it.
        if (whole.is_none() || !self.repairs.is_empty()) && !self.round_trips() {
            self.rewrite_all_fields();
        }
        if whole.is_none() && self.repairs.is_empty() {
            self.repairs
                .push("the frontmatter is not valid YAML".into());
        }
        Ok(())
    }

    /// Whether parsing the fields' text as YAML gives the values that are stored for them.
    fn round_trips(&self) -> bool {
        let values = self
            .fields
            .iter()
            .filter_map(|field| Some((field.key.clone()?, field.value.clone())));
        parse_yaml(
            &self
                .fields
                .iter()
                .map(|field| field.source.as_str())
                .collect::<String>(),
        ) == Some(values.collect())
    }

    fn rewrite_all_fields(&mut self) {
        let rewrite = |field: &Field| {
            Some(Field::written(
                field.key.as_ref()?,
                field.value.clone(),
                self.line_end,
                field.line,
            ))
        };
        self.fields = self.fields.iter().filter_map(rewrite).collect();
    }

    /// Keeps the first field of each key. Fails if a later one has a different value.
    fn drop_duplicate_keys(&mut self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for field in &self.fields {
            let Some(key) = &field.key else { continue };
            if seen.insert(key.clone()) {
                continue;
            }
            if self
                .field(key)
                .is_some_and(|first| first.value != field.value)
            {
                return Err(Error::invalid(format!(
                    "`{key}` is set a second time, differently, on line {}",
                    field.line
                ))
                .hint("keep one of the two"));
            }
            self.repairs
                .push(format!("`{key}` is repeated on line {}", field.line));
        }
        self.fields
            .retain(|field| field.key.as_ref().is_none_or(|key| seen.remove(key)));
        Ok(())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "---{}", self.line_end)?;
        self.fields
            .iter()
            .try_for_each(|field| f.write_str(&field.source))?;
        write!(f, "---{}{}{}", self.line_end, self.preamble, self.body)
    }
}

pub(crate) fn with_description(source: &str, description: &str) -> Result<String> {
    Ok(Document::parse(source)?
        .with("description", description)
        .to_string())
}

/// Reads a value as a list of strings. Text is split at commas or, if that gives only one item, at
/// spaces. A separator inside parentheses does not count.
pub fn list(value: &Value) -> Vec<String> {
    let Value::String(text) = value else {
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        return items
            .iter()
            .map(|item| {
                item.as_str()
                    .map_or_else(|| item.to_string(), str::to_owned)
            })
            .collect();
    };
    let split = |separator: char| {
        let mut depth = 0;
        let parts = text.trim().trim_matches(['[', ']']).split(move |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == separator && depth == 0
        });
        parts
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let by_comma = split(',');
    if by_comma.len() > 1 {
        by_comma
    } else {
        split(' ')
    }
}

fn parse_yaml(yaml: &str) -> Option<Map<String, Value>> {
    match serde_saphyr::from_str_with_options(
        yaml,
        serde_saphyr::options! { strict_booleans: true },
    )
    .ok()?
    {
        Value::Object(map) => Some(map),
        Value::Null => Some(Map::new()),
        _ => None,
    }
}

fn is_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// The offset of the first line that is neither blank nor part of an HTML comment.
fn skip_comments(source: &str) -> usize {
    let mut rest = source.trim_start();
    while let Some((_, after)) = rest
        .strip_prefix("<!--")
        .and_then(|comment| comment.split_once("-->"))
    {
        rest = after.trim_start();
    }
    source.len() - rest.len()
}

/// Returns the YAML before the closing `---`, and the body after it.
fn split_at_closing_line(rest: &str) -> Result<(&str, &str)> {
    let mut offset = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == "---" {
            limits::FRONTMATTER_BYTES.check("the frontmatter", offset)?;
            return Ok((&rest[..offset], &rest[offset + line.len()..]));
        }
        offset += line.len();
    }
    Err(
        Error::invalid("the frontmatter opens with `---` and never closes")
            .hint("add a `---` line after its last field"),
    )
}
