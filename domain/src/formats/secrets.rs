//! Detecting literal credentials. Findings say where one is, never what it is.

use serde_json::Value;

use super::template::{Part, Template};
use crate::{Error, NextStep};

const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "flk_live_",
    "flk_usr_",
    "npm_",
    "pypi-",
    "hf_",
    "eyJ",
    "sntrys_",
    "sntryu_",
    "lin_api_",
    "ntn_",
    "sbp_",
    "figd_",
    "dop_v1_",
];
const SECRET_WORDS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "pass",
    "pwd",
    "key",
    "apikey",
    "auth",
    "authorization",
    "credential",
    "credentials",
    "cookie",
    "pat",
];
/// A name that ends in one of these is about a secret, and does not hold it.
const HARMLESS_ENDINGS: &[&str] = &[
    "file", "path", "dir", "url", "uri", "id", "name", "type", "mode", "method", "var", "vars",
    "header", "provider",
];

/// The dotted path of each value in a server object that looks like a credential.
pub(crate) fn in_spec(spec: &Value) -> Vec<String> {
    let mut found = Vec::new();
    visit(spec, "", "", &mut found);
    found
}

/// Whether a line of prose or code holds something shaped like a well-known provider's token.
pub(crate) fn in_text(line: &str) -> bool {
    let in_token = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    line.contains("PRIVATE KEY-----") || line.split(|c| !in_token(c)).any(is_known_token)
}

/// The error for a field or a line that seems to hold one.
pub(crate) fn refusal(subject: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "{subject} looks like a literal credential, which everyone would get"
    ))
    .remedy(
        NextStep::AllowLiteral
            .lead("write `${SOME_VARIABLE}` in its place, or ")
            .tail(" if it is no secret"),
    )
}

/// Adds the path of each likely credential in `value` to `found`. `label` is the key or the
/// command-line flag that the value belongs to.
fn visit(value: &Value, path: &str, label: &str, found: &mut Vec<String>) {
    let below = |key: &str| {
        if path.is_empty() {
            key.to_owned()
        } else {
            format!("{path}.{key}")
        }
    };
    match value {
        Value::Object(object) => {
            // The values of an `env_*` table are names of variables, so its keys do not label
            // secrets.
            let holds_variable_names = label.starts_with("env_");
            for (key, value) in object.iter() {
                visit(
                    value,
                    &below(key),
                    if holds_variable_names { "" } else { key },
                    found,
                );
            }
        }
        Value::Array(items) => {
            let mut previous_flag = "";
            for (index, item) in items.iter().enumerate() {
                visit(item, &below(&index.to_string()), previous_flag, found);
                previous_flag = item
                    .as_str()
                    .filter(|flag| flag.starts_with('-') && !flag.contains('='))
                    .unwrap_or_default();
            }
        }
        Value::String(text) if holds_secret(label, text) => found.push(path.to_owned()),
        _ => {}
    }
}

fn holds_secret(label: &str, text: &str) -> bool {
    // A reference is not a secret, but its default may be one. A reference with no default becomes
    // NUL, which the checks below look for.
    let literal = Template::parse(text).and_then(|template| {
        template.translate(|part| match part {
            Part::Text(text)
            | Part::Variable {
                default: Some(text),
                ..
            } => Ok(text.clone()),
            Part::Variable { .. } => Ok("\0".to_owned()),
        })
    });
    let literal = literal.unwrap_or_else(|_| text.to_owned());
    let labelled =
        |(label, value): (&str, &str)| is_secret_label(label) && looks_like_secret_value(value);
    in_text(&literal)
        || has_url_password(&literal)
        || labelled((label, &literal))
        || literal
            .split_once(": ")
            .or_else(|| literal.split_once(':'))
            .is_some_and(labelled)
        || literal
            .split(['?', '&', ';', ' '])
            .filter_map(|pair| pair.split_once('='))
            .any(labelled)
}

fn is_known_token(word: &str) -> bool {
    TOKEN_PREFIXES
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix))
        .any(|rest| {
            let random = rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
            rest.len() >= 16 && random && !is_placeholder(rest)
        })
}

fn is_secret_label(label: &str) -> bool {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in label.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    let words: Vec<&str> = spaced.split(|c: char| !c.is_alphanumeric()).collect();
    let secret = |word: &&str| {
        SECRET_WORDS.contains(word) || word.ends_with("password") || word.ends_with("token")
    };
    label.len() <= 64
        && words.iter().any(secret)
        && !words
            .last()
            .is_some_and(|last| HARMLESS_ENDINGS.contains(last))
}

fn looks_like_secret_value(value: &str) -> bool {
    let value = ["Bearer ", "bearer ", "Basic ", "Token ", "token "]
        .iter()
        .find_map(|s| value.strip_prefix(s))
        .unwrap_or(value);
    let plain_word = value.len() < 12 && value.chars().all(|c| c.is_ascii_lowercase());
    value.len() >= 6
        && !plain_word
        && !value.contains(['\0', ' '])
        && !value.contains("://")
        && !value.starts_with(['/', '.', '~', '$', '-'])
        && !is_placeholder(value)
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    lower.starts_with('<')
        || ["your", "xxxx", "placeholder", "...", "changeme"]
            .iter()
            .any(|word| lower.contains(word))
}

fn has_url_password(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ']).next().unwrap_or_default();
        let password = authority
            .rsplit_once('@')
            .and_then(|(user, _)| user.split_once(':'));
        password.is_some_and(|(_, password)| {
            !password.is_empty() && !password.contains('\0') && !is_placeholder(password)
        })
    })
}
