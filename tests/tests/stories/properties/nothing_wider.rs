use flicker_domain::content::frontmatter::Document;
use serde_json::Value;

use super::untidy::{Dialect, Piece, TOOLS};
use super::{Project, projects};
use crate::{SERVER_FILES, seeded};

#[test]
fn after_an_import_no_harness_has_what_the_source_withheld() {
    seeded::check(projects(), async |project| {
        let project = Project::new(project).await;
        let before = project.repo.files();
        project.import_all(false).await;
        let after = project.repo.files();

        for planted in &project.planted {
            let texts = after
                .iter()
                .map(|(path, bytes)| (path.as_str(), String::from_utf8_lossy(bytes)));
            let holders = texts.filter(|(path, text)| {
                text.contains(&planted.word) && !path.starts_with(".flicker-agent")
            });
            match &planted.piece {
                Piece::Server {
                    file,
                    limit: Some(_),
                    ..
                } => {
                    let files: Vec<_> = holders
                        .map(|(path, _)| path)
                        .filter(|path| SERVER_FILES.contains(path))
                        .collect();
                    assert_eq!(files, [*file]);
                    assert_eq!(
                        count_limits(&after[*file]),
                        count_limits(&before[*file]),
                        "{file} lost a limit"
                    );
                }
                Piece::Agent {
                    dialect, withheld, ..
                } => {
                    let withheld = if matches!(dialect, Dialect::OpencodeAllowThenDeny) {
                        &TOOLS[..]
                    } else {
                        withheld
                    };
                    let is_from_opencode = planted.path.starts_with(".opencode");
                    for (path, text) in holders {
                        assert!(
                            withheld.iter().all(|tool| !has_tool(path, &text, *tool)),
                            "{path} is wider:\n{text}"
                        );
                        // In opencode an agent's allow beats the project's deny.
                        let has_new_allow = path.starts_with(".opencode")
                            && !is_from_opencode
                            && text.contains("allow");
                        assert!(!has_new_allow, "{path} has an allow:\n{text}");
                    }
                }
                _ => {}
            }
        }
    });
}

fn count_limits(config: &[u8]) -> usize {
    let text = String::from_utf8_lossy(config);
    text.matches("drop").count()
        + text
            .lines()
            .filter(|line| line.contains("enabled") && line.contains("false"))
            .count()
}

/// Reads a subagent's file as its harness does. It shares no code with the projectors.
fn has_tool(path: &str, text: &str, (tool, permission): (&str, &str)) -> bool {
    if path.starts_with(".codex") {
        return true;
    }
    let document = Document::parse(text).unwrap();
    if path.starts_with(".claude") {
        let lists_it = |key: &str| {
            document
                .get(key)
                .map(|list| list.to_string().contains(tool))
        };
        return lists_it("tools").unwrap_or(true) && !lists_it("disallowedTools").unwrap_or(false);
    }
    let tables = ["tools", "permission"]
        .into_iter()
        .filter_map(|key| document.get(key).and_then(Value::as_object));
    let last_match = tables
        .flatten()
        .rfind(|(pattern, _)| *pattern == permission || *pattern == "*");
    last_match.is_none_or(|(_, action)| action != false && action != "deny")
}
