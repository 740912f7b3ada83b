//! A permission: what an agent must not do, or must ask about first.

mod rule;

use serde_json::json;

use super::json::{self, Node};
use crate::{Error, Result, text};

pub use rule::{Action, Rule};
pub(crate) use rule::{Base, Target, folded_name};

const KEYS: &str = "`deny`, `ask`, `reason`, `mcp` and `description`";

/// The content of a permission entry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Permission {
    pub rules: Vec<Rule>,
    /// What the model is told when a rule stops it.
    pub reason: Option<String>,
    pub description: Option<String>,
    /// Whether only the MCP servers that the org assigned may be used.
    pub is_managed_only: bool,
}

impl Permission {
    pub fn parse(source: &str) -> Result<Self> {
        let mut permission = Self::default();
        json::read(source, |top| permission.read_fields(top))?;
        if permission.rules.is_empty() && !permission.is_managed_only {
            return Err(Error::invalid("it denies nothing, and asks about nothing")
                .hint(r#"write it as {"deny": ["Read(.env)"]} or {"mcp": "managed-only"}"#));
        }
        Ok(permission)
    }

    /// The file of a permission with these rules, laid out as JSON formatters leave it.
    pub fn file_of(deny: &[String], ask: &[String], reason: Option<&str>) -> Result<String> {
        Self::file_with(
            deny,
            ask,
            reason.map(|reason| ("reason", reason)).as_slice(),
        )
    }

    /// Like [`Self::file_of`], with any of the keys that hold a text, such as `description`.
    #[doc(hidden)]
    pub fn file_with(deny: &[String], ask: &[String], texts: &[(&str, &str)]) -> Result<String> {
        let mut lines = Vec::new();
        for (action, rules) in [(Action::Deny, deny), (Action::Ask, ask)] {
            for rule in rules {
                Rule::parse(action, rule)?;
            }
            let items = || rules.iter().map(|rule| json!(rule.trim()));
            let line = format!("  \"{action}\": [{}]", text::join(items(), ", "));
            let is_last = texts.is_empty() && (action == Action::Ask || ask.is_empty());
            if line.chars().count() + usize::from(!is_last) > 80 {
                let items = text::join(items(), ",\n    ");
                lines.push(format!("  \"{action}\": [\n    {items}\n  ]"));
            } else if !rules.is_empty() {
                lines.push(line);
            }
        }
        lines.extend(
            texts
                .iter()
                .map(|(key, text)| format!("  {}: {}", json!(key), json!(text))),
        );
        Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
    }

    /// One line that says what it does.
    pub(crate) fn summary(&self) -> String {
        let mut parts = Vec::new();
        for (action, verb) in [(Action::Deny, "denies"), (Action::Ask, "asks before")] {
            let own = self.rules.iter().filter(|rule| rule.action == action);
            let rules = text::some_of(own);
            if !rules.is_empty() {
                parts.push(format!("{verb} {rules}"));
            }
        }
        if self.is_managed_only {
            parts.push("approves only the org's MCP servers".to_owned());
        }
        parts.join("; ")
    }

    /// What the model is told when one of its rules applies. `name` is the entry's.
    pub fn message(&self, name: &str, rule: &Rule) -> String {
        let verb = match rule.action {
            Action::Deny => "denies",
            Action::Ask => "needs approval for",
        };
        self.with_reason(format!("{}{verb} {rule}.", Self::message_start(name)))
    }

    /// How each of a permission's messages starts. An import finds the permission by it.
    pub(crate) fn message_start(name: impl std::fmt::Display) -> String {
        format!("The permission {name} ")
    }

    pub(crate) fn with_reason(&self, message: String) -> String {
        match &self.reason {
            Some(reason) => format!("{message} {reason}"),
            None => message,
        }
    }

    fn read_fields(&mut self, object: Node<'_>) -> Result<()> {
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        for (key, node) in object.fields("a permission")? {
            match key {
                "deny" => self.read_rules(Action::Deny, node)?,
                "ask" => self.read_rules(Action::Ask, node)?,
                "reason" => self.reason = filled(node.text("`reason`")?),
                "description" => self.description = filled(node.text("`description`")?),
                "mcp" if node.to_value() == "managed-only" => self.is_managed_only = true,
                "mcp" => return Err(node.error(r#"`mcp` can only be "managed-only""#)),
                // This is how a settings file holds the same lists.
                "permissions" => self.read_fields(node)?,
                "$schema" => {}
                "allow" if node.to_value() == json!([]) => {}
                "allow" => {
                    return Err(node
                        .error("there is no `allow`, since Flicker only ever narrows")
                        .hint("keep those rules in the harness's own settings"));
                }
                _ => return Err(node.unknown_key(key, KEYS)),
            }
        }
        Ok(())
    }

    fn read_rules(&mut self, action: Action, list: Node<'_>) -> Result<()> {
        for node in list.items(format_args!("`{action}`"))? {
            let rule = Rule::parse(action, node.text("a rule")?);
            let rule = rule.map_err(|error| node.locate(error))?;
            crate::limits::PERMISSION_RULES.check("it", self.rules.len() + 1)?;
            if !self.rules.contains(&rule) {
                self.rules.push(rule);
            }
        }
        Ok(())
    }
}
