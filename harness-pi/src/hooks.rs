//! Pi has neither hooks nor permission rules, so a generated extension runs both.

use flicker_domain::harness::{
    Asking, Bridge, DeclaredPath, HookObstacle, HookSupport, Output, Situation, dialect,
};
use wildmatch::WildMatch;

use crate::declaration::EXTENSIONS;

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
];
const SETTINGS: &str = ".pi/settings.json";

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Any);
    support.missing_tools = &[
        "WebFetch",
        "WebSearch",
        "Agent",
        "Task",
        "Skill",
        "NotebookEdit",
    ];
    support
}

pub(crate) fn bridge(bridge: &Bridge<'_>) -> Vec<Output> {
    bridge.javascript(EXTENSIONS, include_str!("extension.js"))
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let mut obstacles = Vec::new();
    if !crate::is_trusted(situation) {
        obstacles.push(HookObstacle::new(
            "the project is not trusted, so Pi skips its extensions",
            "run `pi` here once, and trust the folder",
        ));
    }
    if situation.in_subfolder {
        obstacles.push(HookObstacle::new(
            "Pi skips the project's extensions when it starts in a subfolder such as this one",
            "start Pi at the project's root",
        ));
    }
    let settings = situation.json(&DeclaredPath::Project(SETTINGS));
    for pattern in dialect::strings(&settings["extensions"]) {
        if excludes_ours(pattern) {
            obstacles.push(HookObstacle::setting(
                format!("`{pattern}` in {SETTINGS} switches the generated extension off"),
                format!("remove it from `extensions` in {SETTINGS}"),
            ));
        }
    }
    obstacles
}

fn excludes_ours(pattern: &str) -> bool {
    let Some(pattern) = pattern.strip_prefix(['-', '!']) else {
        return false;
    };
    let name = WildMatch::new(pattern.rsplit('/').next().unwrap_or_default());
    EXTENSIONS
        .iter()
        .any(|path| name.matches(path.rsplit('/').next().unwrap_or_default()))
}
