//! Claude Code's hooks and permission rules.

use flicker_domain::content::permission::{Action, Permission};
use flicker_domain::harness::{
    Asking, ConfigFile, FoundRule, Hook, HookObstacle, HookSupport, Placement, RepoFacts, Scope,
    Situation, dialect,
};
use serde_json::Value;

use crate::declaration::{ASK, DENY, LOCAL_SETTINGS, SETTINGS, user};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "Setup",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "PreToolUse",
    "PermissionRequest",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "TaskCreated",
    "TaskCompleted",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "InstructionsLoaded",
    "ConfigChange",
    "CwdChanged",
    "FileChanged",
    "WorktreeCreate",
    "WorktreeRemove",
    "PreCompact",
    "PostCompact",
    "Elicitation",
    "ElicitationResult",
    "MessageDisplay",
    "DirectoryAdded",
    "PreModelSwitch",
    "PostModelSwitch",
];

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Any);
    support.start_variable = Some("CLAUDE_PROJECT_DIR");
    support.is_native = true;
    support
}

pub(crate) fn place_hook(hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
    Ok(vec![
        settings(scope, facts).append(&["hooks", &hook.event], hook.group()),
    ])
}

/// A deny beats an allow in any of its files, so adding rules can only narrow.
pub(crate) fn place_permission(source: &str, scope: Scope, facts: &RepoFacts) -> Placement {
    let mut outputs = Vec::new();
    for rule in Permission::parse(source)?.rules {
        let list = if rule.action == Action::Ask {
            ASK
        } else {
            DENY
        };
        outputs.push(settings(scope, facts).append_default(list, rule.to_string()));
    }
    Ok(outputs)
}

pub(crate) fn settings(scope: Scope, facts: &RepoFacts) -> &'static ConfigFile {
    if scope == Scope::Personal || facts.overlay {
        &LOCAL_SETTINGS
    } else {
        &SETTINGS
    }
}

pub(crate) fn read_permissions(data: &Value) -> Vec<FoundRule> {
    let mut found = Vec::new();
    for (action, list) in [(Action::Deny, DENY), (Action::Ask, ASK)] {
        for text in dialect::strings(&data[list[0]][list[1]]) {
            let mut rule = FoundRule::new(action, text);
            rule.list = Some(list);
            found.push(rule);
        }
    }
    found
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let files = [
        LOCAL_SETTINGS.address,
        SETTINGS.address,
        user("settings.json"),
    ];
    let mut obstacles = Vec::from_iter(situation.disabled_hooks(&files));
    if situation.in_subfolder && situation.wrote(&[".claude/settings.json"]) {
        obstacles.push(HookObstacle::new(
            "Claude Code skips .claude/settings.json when it starts in a subfolder such \
             as this one",
            "start Claude Code at the project's root",
        ));
    }
    obstacles
}
