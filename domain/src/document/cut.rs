//! Splitting a generated document into its rules by their recorded sizes, without the library.

use super::render::{ENFORCED_LABEL, ORG_HEADING};
use super::{Block, Part, Revised, SplitDocument, without_markers};
use crate::text;

/// Splits an unedited document into its rules. For each rule, `sizes` says whether it is in the
/// org's block and how many bytes it has with LF line ends. Returns `None` if the sizes do not fit
/// the document.
pub(crate) fn cut(document: &SplitDocument, sizes: &[(bool, usize)]) -> Option<Vec<Revised>> {
    let line_end = text::line_end(&document.text);
    // The last rule of each part may have ended with a blank line, which rendering takes away.
    let project = format!(
        "{}\n",
        text::with_lf(document.text.trim_start_matches(text::BOM))
    );
    let org = format!("{}\n", document.org_rules());
    let mut remaining = [project.as_str(), org.as_str()];
    let mut rules = Vec::new();
    for &(appendix, size) in sizes {
        let rest = &mut remaining[usize::from(appendix)];
        let (body, after) = rest.split_at_checked(size)?;
        let gap = Part::plain(body).separator("\n");
        let abuts_next = !after.trim().is_empty() && !after.starts_with(&gap);
        *rest = after.strip_prefix(&gap).unwrap_or(after);
        let bom = if rules.is_empty() && document.text.starts_with(text::BOM) {
            text::BOM
        } else {
            ""
        };
        rules.push(Revised {
            rule: None,
            title: None,
            text: Some(format!("{bom}{}", text::with_line_end(body, line_end))),
            abuts_next,
        });
    }
    remaining
        .iter()
        .all(|rest| rest.trim().is_empty())
        .then_some(rules)
}

impl SplitDocument {
    /// The document with the org's rules as plain sections.
    pub(crate) fn with_org_rules(&self) -> Self {
        Self {
            text: format!("{}{}", self.text, self.org_rules()),
            ..Self::default()
        }
    }

    /// The text of the org's block, without its markers, heading and labels.
    fn org_rules(&self) -> String {
        let block = self
            .blocks
            .iter()
            .find(|(block, _)| *block == Block::Org)
            .map(|(_, text)| without_markers(text))
            .unwrap_or_default();
        block
            .replacen(&format!("{ORG_HEADING}\n\n"), "", 1)
            .replace(&format!("{ENFORCED_LABEL}\n\n"), "")
    }
}
