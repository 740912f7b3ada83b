//! Splicing JSON and JSONC, so that adding a key and removing it again gives back the same bytes in
//! any layout.

use std::collections::BTreeSet;
use std::ops::Range;

use flicker_domain::checkout::Edit;
use flicker_domain::{Error, Result, text};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::{Value, json};

use super::scaffold;

const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Formatters keep a list of plain values on one line up to this width.
const LINE_WIDTH: usize = 80;

/// An object or an array: where it is, and where each of its members is.
struct Container {
    range: Range<usize>,
    members: Vec<Range<usize>>,
}

struct Editor<'a> {
    text: String,
    scaffolds: &'a mut BTreeSet<String>,
    /// Whether the file ends its top level with a comma. Its formatter then wants one at each
    /// level.
    uses_trailing_commas: bool,
}

pub(super) fn parse_with_comments(text: &str) -> Result<Value> {
    Ok(syntax_tree(text)?.map_or(json!({}), Value::from))
}

/// Returns the text of each comment, in order.
pub(super) fn comments(text: &str) -> Vec<String> {
    let mut scanner = jsonc_parser::Scanner::new(text, &jsonc_parser::ScannerOptions::default());
    let mut comments = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            comments.push(
                text[scanner.token_start()..scanner.token_end()]
                    .trim_end()
                    .to_owned(),
            );
        }
    }
    comments
}

/// Applies the edits to `text`, and records in `scaffolds` what it had to add around the keys.
pub(super) fn edit(
    text: &str,
    edits: &[Edit<'_>],
    scaffolds: &mut BTreeSet<String>,
) -> Result<String> {
    let mut editor = Editor {
        text: text.to_owned(),
        scaffolds,
        uses_trailing_commas: false,
    };
    if let Some(ast::Value::Object(root)) = syntax_tree(text)?
        && let Some(last) = root.properties.last()
    {
        editor.uses_trailing_commas = editor.comma_after(last.end()).is_some();
    }
    let empty = format!(
        "{}{{}}\n",
        if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        }
    );
    if syntax_tree(text)?.is_none() {
        editor.text += &empty;
        editor.scaffolds.insert(scaffold("made", &[]));
    }
    // Each edit parses the text again, so the items for one list are added together.
    let is_same_list = |a: &Edit<'_>, b: &Edit<'_>| match (a, b) {
        (Edit::Append(a, _), Edit::Append(b, _)) => a == b,
        _ => false,
    };
    for edits in edits.chunk_by(is_same_list) {
        match edits[0] {
            Edit::Set(key, value) => editor.put(key, value, false)?,
            Edit::Append(key, value) => {
                editor.put(key, value, true)?;
                editor.append_more(key, &edits[1..])?;
            }
            Edit::Remove(key) => editor.remove(key, None)?,
            Edit::RemoveItem(key, value) => editor.remove(key, Some(value))?,
        }
        if let Edit::Append(key, _) | Edit::RemoveItem(key, _) = edits[0] {
            editor.lay_out_own_list(key)?;
        }
    }
    match editor.text.strip_suffix("{}\n") {
        Some(rest) if editor.scaffolds.remove(&scaffold("made", &[])) => Ok(rest.to_owned()),
        _ => Ok(editor.text),
    }
}

/// Replaces items of the list at `key`, and keeps every other byte. The indexes must ascend.
pub(super) fn replace_items(
    text: &str,
    key: &[String],
    items: &[(usize, &Value)],
) -> Result<String> {
    let list = Container::of(&descend(text, key)?.0)?;
    let mut editor = Editor {
        text: text.to_owned(),
        scaffolds: &mut BTreeSet::new(),
        uses_trailing_commas: false,
    };
    let indent = editor.member_layout(&list, false, false).indent;
    for (index, item) in items.iter().rev() {
        let range = list
            .members
            .get(*index)
            .ok_or_else(|| Error::invalid("a list has changed"))?;
        let new = editor.render(item, indent.as_deref(), 0);
        editor.text.replace_range(range.clone(), &new);
    }
    Ok(editor.text)
}

fn syntax_tree(text: &str) -> Result<Option<ast::Value<'_>>> {
    Ok(
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &JSONC)
            .map_err(Error::invalid)?
            .value,
    )
}

/// The deepest value on the way to `key`, and how many of the key's parts lead to it.
fn descend<'a>(text: &'a str, key: &[String]) -> Result<(ast::Value<'a>, usize)> {
    let mut value = syntax_tree(text)?.ok_or_else(|| Error::invalid("it is empty"))?;
    for (depth, part) in key.iter().enumerate() {
        let ast::Value::Object(object) = &mut value else {
            return Err(Error::invalid(format!(
                "`{}` is not an object",
                key[..depth].join(".")
            )));
        };
        let Some(at) = object
            .properties
            .iter()
            .rposition(|property| property.name.as_str() == part)
        else {
            return Ok((value, depth));
        };
        value = object.properties.swap_remove(at).value;
    }
    Ok((value, key.len()))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// How a container lays out its members.
struct MemberLayout {
    /// The members' indentation, or `None` where they share a line.
    indent: Option<String>,
    /// The space after a key's colon.
    space: &'static str,
    /// The whitespace before a new member.
    gap: String,
    /// The whitespace after a new member, if it spreads an empty `{}` or `[]` over several lines.
    closing: Option<String>,
}

impl Container {
    fn of(value: &ast::Value<'_>) -> Result<Self> {
        let members = match value {
            ast::Value::Object(object) => object.properties.iter().map(span).collect(),
            ast::Value::Array(array) => array.elements.iter().map(span).collect(),
            _ => return Err(Error::invalid("a value is neither an object nor a list")),
        };
        Ok(Self {
            range: span(value),
            members,
        })
    }

    /// Returns the range between the brackets.
    fn inside(&self) -> Range<usize> {
        self.range.start + 1..self.range.end - 1
    }
}

impl Editor<'_> {
    /// Sets `key` to `value` or, with `as_item`, appends `value` to the list at `key`. Missing
    /// parents are created.
    fn put(&mut self, key: &[String], value: &Value, as_item: bool) -> Result<()> {
        let (found, depth) = descend(&self.text, key)?;
        if depth == key.len() && !as_item {
            let range = span(&found);
            let indent = self.text[range.clone()]
                .contains('\n')
                .then(|| self.indent_at(range.start));
            let new = self.render(value, indent.as_deref(), 0);
            self.text.replace_range(range, &new);
            return Ok(());
        }
        let container = Container::of(&found)?;
        let Some((name, below)) = key[depth..].split_first() else {
            self.insert(&container, key, None, value);
            return Ok(());
        };
        let innermost = if as_item {
            json!([value])
        } else {
            value.clone()
        };
        let nested = below
            .iter()
            .rev()
            .fold(innermost, |inner, part| json!({ part: inner }));
        self.scaffolds.extend(
            (depth + 1..key.len() + usize::from(as_item))
                .map(|length| scaffold("made", &key[..length])),
        );
        self.insert(&container, &key[..depth], Some(name), &nested);
        Ok(())
    }

    /// Adds the items of these edits to a list that is not empty.
    fn append_more(&mut self, key: &[String], edits: &[Edit<'_>]) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let list = Container::of(&descend(&self.text, key)?.0)?;
        let MemberLayout { indent, gap, .. } = self.member_layout(&list, false, false);
        let mut more = String::new();
        for edit in edits {
            if let Edit::Append(_, item) = edit {
                more += &format!(",{gap}{}", self.render(item, indent.as_deref(), 0));
            }
        }
        let end = list
            .members
            .last()
            .map_or(list.inside().start, |last| last.end);
        self.text.insert_str(end, &more);
        Ok(())
    }

    /// Adds a member after the last one, laid out like the existing members.
    fn insert(&mut self, container: &Container, at: &[String], name: Option<&str>, value: &Value) {
        let MemberLayout {
            indent,
            space,
            gap,
            closing,
        } = self.member_layout(
            container,
            at.is_empty(),
            name.is_some() || value.is_object(),
        );
        let label = name
            .map(|name| format!("{}:{space}", json!(name)))
            .unwrap_or_default();
        let last_end = container.members.last().map(|last| last.end);
        let has_trailing_comma = last_end.is_some_and(|end| self.comma_after(end).is_some());
        let ends_with_comma =
            has_trailing_comma || (closing.is_some() && self.uses_trailing_commas);
        let comma = if ends_with_comma { "," } else { "" };
        let ending = format!("{comma}{}", closing.as_deref().unwrap_or_default());
        let member = format!(
            "{gap}{label}{}{ending}",
            self.render(value, indent.as_deref(), label.len())
        );

        if closing.is_some() {
            self.scaffolds.insert(scaffold("opened", at));
        }
        let inside = container.inside();
        self.text
            .insert_str(inside.start + self.text[inside].trim_end().len(), &member);
        if !has_trailing_comma && let Some(end) = last_end {
            self.text.insert(end, ',');
        }
    }

    /// Works out the layout of a new member. `may_open` allows an empty container to be spread over
    /// several lines.
    fn member_layout(&self, container: &Container, is_root: bool, may_open: bool) -> MemberLayout {
        let line_end = text::line_end(&self.text);
        let outer = self.indent_at(container.range.start);
        let has_lines = self.text[container.inside()].contains('\n');
        let opens = may_open
            && container.members.is_empty()
            && !has_lines
            && (is_root || self.text.trim().contains('\n'));
        let own_line = container
            .members
            .last()
            .map(|last| self.indent_at(last.start))
            .filter(|indent| indent.len() > outer.len());
        let indent = (has_lines || opens)
            .then(|| own_line.unwrap_or_else(|| outer.clone() + &self.indent_unit()));
        let space = if indent.is_some() || self.text.contains("\": ") {
            " "
        } else {
            ""
        };
        let gap = match &indent {
            Some(indent) => format!("{line_end}{indent}"),
            None if container.members.is_empty() => String::new(),
            None => space.to_owned(),
        };
        MemberLayout {
            indent,
            space,
            gap,
            closing: opens.then(|| format!("{line_end}{outer}")),
        }
    }

    /// Removes `key` or, given `item`, the last equal element of the list at `key`.
    fn remove(&mut self, key: &[String], item: Option<&Value>) -> Result<()> {
        let parent = &key[..key.len() - usize::from(item.is_none())];
        let (found, depth) = descend(&self.text, parent)?;
        let index = match &found {
            _ if depth < parent.len() => None,
            ast::Value::Object(object) => object
                .properties
                .iter()
                .rposition(|property| item.is_none() && property.name.as_str() == key[depth]),
            ast::Value::Array(array) => array
                .elements
                .iter()
                .rposition(|element| Some(&Value::from(element.clone())) == item),
            _ => None,
        };
        let Some(index) = index else { return Ok(()) };
        let container = Container::of(&found)?;
        let member = container.members[index].clone();
        let from = self.text[..member.start].trim_end().len();
        let own_comma = self.comma_after(member.end);
        let comma = own_comma
            .or_else(|| self.comma_after(container.members.get(index.checked_sub(1)?)?.end));
        let mut cuts = Vec::new();
        if let Some(at) = comma {
            cuts.push(at..at + 1);
        }
        cuts.push(from..member.end);
        // Cutting from the end keeps the earlier offsets valid.
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
        for cut in cuts {
            self.text.replace_range(cut, "");
        }
        if container.members.len() == 1 {
            self.undo_scaffolds(parent)
        } else {
            Ok(())
        }
    }

    /// Undoes what was done to make room in a container that is empty again.
    fn undo_scaffolds(&mut self, key: &[String]) -> Result<()> {
        let container = Container::of(&descend(&self.text, key)?.0)?;
        let inside = container.inside();
        let from = inside.start + self.text[inside.clone()].trim_end().len();
        let opening = format!(
            "{}{}",
            text::line_end(&self.text),
            self.indent_at(container.range.start)
        );
        if self.scaffolds.remove(&scaffold("opened", key))
            && self.text[from..].starts_with(&opening)
        {
            self.text.replace_range(from..from + opening.len(), "");
        }
        if from == inside.start && !key.is_empty() && self.scaffolds.remove(&scaffold("made", key))
        {
            self.remove(key, None)
        } else {
            Ok(())
        }
    }

    /// Reformats a list that Flicker created, unless someone has put a comment in it.
    fn lay_out_own_list(&mut self, key: &[String]) -> Result<()> {
        if !self.scaffolds.contains(&scaffold("made", key)) {
            return Ok(());
        }
        let (list, depth) = descend(&self.text, key)?;
        let (range, indent) = (span(&list), self.indent_at(list.start()));
        let label = self.text[..range.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start();
        let has_own_line = !indent.is_empty() && !label.contains(['{', ',']);
        if depth == key.len() && has_own_line && comments(&self.text[range.clone()]).is_empty() {
            let beside = label.len() + usize::from(self.comma_after(range.end).is_some());
            let new = self.render(&Value::from(list), Some(&indent), beside);
            self.text.replace_range(range, &new);
        }
        Ok(())
    }

    /// Formats a value over several lines at `indent`, or on one line if that is `None`. `beside`
    /// is the width of the other text on its line.
    fn render(&self, value: &Value, indent: Option<&str>, beside: usize) -> String {
        let Some(indent) = indent else {
            return value.to_string();
        };
        let (members, [open, close]): (Vec<(String, &Value)>, _) = match value {
            Value::Object(table) if !table.is_empty() => (
                table
                    .iter()
                    .map(|(name, value)| (format!("{}: ", json!(name)), value))
                    .collect(),
                ['{', '}'],
            ),
            Value::Array(items) if !items.is_empty() => {
                let line = format!("[{}]", text::join(items, ", "));
                let is_flat = !items.iter().any(|item| item.is_object() || item.is_array());
                if is_flat && indent.len() + beside + line.chars().count() <= LINE_WIDTH {
                    return line;
                }
                (
                    items.iter().map(|item| (String::new(), item)).collect(),
                    ['[', ']'],
                )
            }
            _ => return value.to_string(),
        };
        let line_end = text::line_end(&self.text);
        let inner = format!("{indent}{}", self.indent_unit());
        let mut text = String::from(open);
        for (index, (label, member)) in members.iter().enumerate() {
            let has_comma = index + 1 < members.len() || self.uses_trailing_commas;
            let comma = if has_comma { "," } else { "" };
            let member = self.render(member, Some(&inner), label.chars().count() + comma.len());
            text += &format!("{line_end}{inner}{label}{member}{comma}");
        }
        format!("{text}{line_end}{indent}{close}")
    }

    /// One level of the file's indentation.
    fn indent_unit(&self) -> String {
        let indents = self
            .text
            .lines()
            .filter(|line| line.trim_start().starts_with('"'))
            .map(leading_space);
        indents
            .into_iter()
            .find(|indent| !indent.is_empty())
            .unwrap_or("  ")
            .to_owned()
    }

    fn indent_at(&self, offset: usize) -> String {
        leading_space(self.text[..offset].rsplit('\n').next().unwrap_or_default()).to_owned()
    }

    /// Returns the offset of the next token if it is a comma. Comments are skipped.
    fn comma_after(&self, offset: usize) -> Option<usize> {
        let mut scanner = jsonc_parser::Scanner::new(
            &self.text[offset..],
            &jsonc_parser::ScannerOptions::default(),
        );
        loop {
            match scanner.scan().ok()?? {
                Token::Comma => return Some(offset + scanner.token_start()),
                Token::CommentLine(_) | Token::CommentBlock(_) => {}
                _ => return None,
            }
        }
    }
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
