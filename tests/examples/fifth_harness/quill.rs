//! A projector for Quill, a made-up harness. It reads AGENTS.md, `.quill/rules/`, `.agents/skills/`
//! and `.quill/config.json`.

use flicker_domain::content::mcp::Object;
use flicker_domain::harness::{
    CapturedRequest, Claim, ConfigFile, Declaration, DeclaredPath, HiddenSkill, Inexpressible,
    Launch, Output, Placement, Projector, RepoFacts, Rules, Scope, Server, SkillFolders, Syntax,
    dialect,
};
use serde_json::Value;

const RULES: &str = ".quill/rules/flicker.md";
const PERSONAL_RULES: &str = ".quill/rules/flicker-personal.md";

static CONFIG: ConfigFile = ConfigFile {
    address: DeclaredPath::Project(".quill/config.json"),
    syntax: Syntax::Json,
    seed: "{}\n",
    scopes: &[Scope::Shared],
    keys: &[&["servers", "*"]],
    servers: Some("servers"),
};

static DECLARATION: Declaration = Declaration {
    id: "quill",
    title: "Quill",
    program: "quill",
    shared_files: &[RULES],
    personal_files: &[PERSONAL_RULES],
    configs: &[&CONFIG],
    project_skills: SkillFolders {
        common: DeclaredPath::Project(".agents/skills"),
        own: DeclaredPath::Project(".quill/skills"),
        also_reads: &[],
    },
    claims: &[Claim {
        source: "this example",
        ..Claim::seen("targeted rules", "`.quill/rules/`", ("2026-12-26", "1.0.0"))
    }],
    ..Declaration::EMPTY
};

pub(crate) struct Quill;

impl Projector for Quill {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        Ok(vec![Output::file(
            if scope == Scope::Personal {
                PERSONAL_RULES
            } else {
                RULES
            },
            rules.text,
        )])
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it cannot hide a skill".into())
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match scope {
            Scope::Shared => {
                Ok(vec![CONFIG.set(
                    &["servers", server.name.as_str()],
                    server.spec.server(),
                )])
            }
            _ => Err("it reads servers from the project's config alone".into()),
        }
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        Ok(entry.clone())
    }

    fn launch(&self, model_url: &str, _: &str) -> Launch {
        Launch::new(&["--once", "hi"], &[("QUILL_MODEL_URL", model_url)])
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        dialect::chat_completions_reply(path)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        CapturedRequest::new(request, ("", "_")).with_skill_elements()
    }
}
