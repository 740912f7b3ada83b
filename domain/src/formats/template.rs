//! Text with `${VAR}` references. Nothing here can read a variable's value.

use std::fmt;

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Variable {
        name: String,
        default: Option<String>,
    },
}

impl Template {
    pub fn parse(source: &str) -> Result<Self> {
        let mut parts = Vec::new();
        let mut pieces = source.split("${");
        let mut literal = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece
                .split_once('}')
                .map(|(inner, rest)| (variable(inner), rest))
            {
                Some((Err(error), _)) => return Err(error),
                Some((Ok(Some(variable)), rest)) => {
                    let before = std::mem::replace(&mut literal, rest.to_owned());
                    parts.extend([Part::Text(before), variable]);
                }
                _ => literal.extend(["${", piece]),
            }
        }
        parts.push(Part::Text(literal));
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Ok(Self(parts))
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// The text, if it holds no reference.
    pub fn literal(&self) -> Option<&str> {
        match self.parts() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The variables that must be set: those with no default.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Variable {
                name,
                default: None,
            } => Some(name.as_str()),
            _ => None,
        })
    }

    /// Renders each part with `render` and joins the results, or returns the first error.
    pub fn translate<E>(&self, render: impl Fn(&Part) -> Result<String, E>) -> Result<String, E> {
        self.0.iter().map(render).collect()
    }
}

/// Parses the text between `${` and `}`. Returns `None` if it is not a variable reference.
fn variable(inner: &str) -> Result<Option<Part>> {
    if let Some((dialect @ ("env" | "input"), name)) = inner
        .split_once(':')
        .filter(|(_, rest)| !rest.starts_with('-'))
    {
        let plain = name.replace('-', "_").to_uppercase();
        return Err(Error::invalid(format!(
            "`${{{dialect}:{name}}}` is an editor's syntax, which no harness expands"
        ))
        .hint(format!(
            "write `${{{plain}}}`, and set that variable where the harness runs"
        )));
    }
    let (name, default) = inner
        .split_once(":-")
        .map_or((inner, None), |(name, default)| {
            (name, Some(default.into()))
        });
    Ok(is_variable_name(name).then(|| Part::Variable {
        name: name.into(),
        default,
    }))
}

pub(crate) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| part.fmt(f))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Variable {
                name,
                default: None,
            } => write!(f, "${{{name}}}"),
            Self::Variable {
                name,
                default: Some(default),
            } => write!(f, "${{{name}:-{default}}}"),
        }
    }
}
