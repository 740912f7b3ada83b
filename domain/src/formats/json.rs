//! Reading JSON as people paste it, with the line of each value for messages.

use std::collections::BTreeSet;
use std::fmt::Display;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

use crate::{Error, Result};

/// One value of a JSON text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    source: &'a str,
    value: &'a ast::Value<'a>,
}

/// Parses JSON that may have comments, trailing commas and a Markdown fence around it.
pub(super) fn syntax_tree(source: &str) -> Result<Option<ast::Value<'_>>, ParseError> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let json = without_fence(source);
    Ok(jsonc_parser::parse_to_ast(json, &CollectOptions::default(), &options)?.value)
}

/// Parses the text, and hands its top value to `read`.
pub(crate) fn read<T>(source: &str, read: impl FnOnce(Node<'_>) -> Result<T>) -> Result<T> {
    let tree = syntax_tree(source)
        .map_err(|error| Error::invalid(format!("it is not valid JSON: {error}")))?;
    read(Node {
        source: without_fence(source),
        value: &tree.ok_or_else(|| Error::invalid("it is empty"))?,
    })
}

/// Returns the JSON text with this `description`.
pub(crate) fn with_description(source: &str, description: &str) -> Result<String> {
    read(source, |top| {
        top.fields("it")?;
        let mut value = top.to_value();
        value["description"] = description.into();
        Ok(format!("{value:#}\n"))
    })
}

fn without_fence(source: &str) -> &str {
    let fenced = source
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    // The rest of the fence's first line names the language. Its line break stays, so that line
    // numbers hold.
    fenced.map_or(source, |inner| {
        inner.trim_start_matches(|c: char| c != '\n')
    })
}

impl<'a> Node<'a> {
    pub(crate) fn line(self) -> usize {
        crate::text::line_at(self.source, self.value.start())
    }

    pub(crate) fn error(self, problem: impl Display) -> Error {
        self.locate(Error::invalid(problem))
    }

    /// Puts this value's line in front of an error.
    pub(crate) fn locate(self, error: Error) -> Error {
        error.about(format_args!("line {}", self.line()))
    }

    pub(crate) fn to_value(self) -> Value {
        self.value.clone().into()
    }

    /// The members of an object. A repeated key is refused, since a parser would silently drop all
    /// but one of its values.
    pub(crate) fn fields(self, subject: impl Display) -> Result<Vec<(&'a str, Self)>> {
        let ast::Value::Object(object) = self.value else {
            return Err(self.error(format_args!("{subject} must be an object")));
        };
        let mut seen = BTreeSet::new();
        let mut fields = Vec::new();
        for property in &object.properties {
            let (key, node) = (property.name.as_str(), self.with(&property.value));
            if !seen.insert(key) {
                return Err(node
                    .error(format_args!("`{key}` is set a second time"))
                    .hint("join the two into one"));
            }
            fields.push((key, node));
        }
        Ok(fields)
    }

    pub(crate) fn items(self, subject: impl Display) -> Result<Vec<Self>> {
        match self.value {
            ast::Value::Array(array) => {
                Ok(array.elements.iter().map(|item| self.with(item)).collect())
            }
            _ => Err(self.error(format_args!("{subject} must be a list"))),
        }
    }

    pub(crate) fn text(self, subject: impl Display) -> Result<&'a str> {
        match self.value {
            ast::Value::StringLit(text) if !text.value.contains('\0') => Ok(&text.value),
            _ => Err(self.error(format_args!("{subject} must be text"))),
        }
    }

    /// The error for a key that is none of the `known` ones.
    pub(crate) fn unknown_key(self, key: &str, known: &str) -> Error {
        self.error(format_args!("`{key}` is not a key here"))
            .hint(format!("the keys are {known}"))
    }

    fn with(self, value: &'a ast::Value<'a>) -> Self {
        Self { value, ..self }
    }
}
