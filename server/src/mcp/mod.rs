//! `/mcp`, for agents with no workstation. It keeps no session, so any replica can answer.

mod arguments;

use std::sync::Arc;

use axum::extract::{Extension, Request, State};
use axum::response::{IntoResponse, Response};
use flicker_domain::library::{Applied, Change, EntryQuery, Library, NewNote, Paging, Service};
use flicker_domain::model::{DescribedBy, EntryKey, EntryKind, KindSet, Owner, Selector, Surface};
use flicker_domain::view::ProjectView;
use flicker_domain::{Error, Result, parse_word, text};
use rmcp::model::{
    CallToolResult, ContentBlock, Implementation, JsonObject, ServerCapabilities, ServerConfig,
};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde_json::{Value, json};

use crate::app::App;
use crate::headers;
use crate::limits::BodyLimit;
use crate::refusal::{self, Refusal};
use arguments::{parse, schema};
use flicker_domain::accounts::Admission;

const PAGE: u64 = 25;

#[derive(Clone)]
struct Tools {
    app: App,
    library: Service,
}

pub(crate) async fn handle(
    State(app): State<App>,
    Extension(admission): Extension<Admission>,
    request: Request,
) -> Response {
    if headers::has_foreign_origin(&request, app.options.public_url.as_deref()) {
        return Refusal(Error::denied("this request was sent from another site")).into_response();
    }
    let tools = Tools {
        library: app.library(admission.caller().clone(), KindSet::all()),
        app,
    };
    // The host check guards servers that take no credential against DNS rebinding. This one always
    // needs a key.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(BodyLimit::Json.bytes());
    let service = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    service.handle(request).await.into_response()
}

#[tool_handler(router = Self::tool_router())]
impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("flicker", env!("CARGO_PKG_VERSION")))
    }
}

// Each tool parses its own arguments, so that a wrong one is a refusal of the same shape as any
// other. None is destructive, since a write only adds a version or a note.
#[tool_router]
impl Tools {
    /// Find the org's rules, skills and other entries by words in their name or description.
    #[tool(
        input_schema = schema::<arguments::Search>(),
        annotations(read_only_hint = true, open_world_hint = false)
    )]
    async fn search(&self, given: JsonObject) -> CallToolResult {
        answer(self.find_entries(given).await)
    }

    /// Read an entry's text, or another of a skill's files, with its notes.
    #[tool(
        input_schema = schema::<arguments::Read>(),
        annotations(read_only_hint = true, open_world_hint = false)
    )]
    async fn read(&self, given: JsonObject) -> CallToolResult {
        answer(self.read_entry(given).await)
    }

    /// List what a project gets, after precedence.
    #[tool(
        input_schema = schema::<arguments::Effective>(),
        annotations(read_only_hint = true, open_world_hint = false)
    )]
    async fn effective(&self, given: JsonObject) -> CallToolResult {
        answer(self.list_effective(given).await)
    }

    /// Publish a version: the Markdown of a rule, skill, subagent or command, or the JSON of an MCP
    /// spec, hook or permission. It assigns nothing. Pass the version that you read as base. The
    /// key's stage may make it a proposal.
    #[tool(
        input_schema = schema::<arguments::Publish>(),
        annotations(read_only_hint = false, destructive_hint = false, open_world_hint = false)
    )]
    async fn publish(&self, given: JsonObject) -> CallToolResult {
        answer(self.publish_version(given).await)
    }

    /// Record why an entry exists, how to operate it, or what happened. Notes are never projected.
    #[tool(
        input_schema = schema::<arguments::AddNote>(),
        annotations(read_only_hint = false, destructive_hint = false, open_world_hint = false)
    )]
    async fn add_note(&self, given: JsonObject) -> CallToolResult {
        answer(self.write_note(given).await)
    }
}

impl Tools {
    fn library(&self) -> &dyn Library {
        &self.library
    }

    async fn find_entries(&self, given: JsonObject) -> Result<Value> {
        let given: arguments::Search = parse(given)?;
        let mut query = EntryQuery::default();
        query.search = given.query.unwrap_or_default();
        query.kinds = given
            .kind
            .map(|word| word.parse::<EntryKind>())
            .transpose()?
            .map(KindSet::from);
        let paging = Paging {
            offset: given.offset.unwrap_or(0).into(),
            limit: PAGE,
        };
        let page = self.library.entries(Owner::Org, &query, paging).await?;
        let entries = page.items.iter().map(|item| {
            json!({
                "entry": item.entry.id.key.to_string(),
                "version": item.entry.latest,
                "state": item.entry.state.to_string(),
                "description": text::excerpt(&item.version.content.description, 200),
            })
        });
        Ok(json!({"total": page.total, "entries": entries.collect::<Vec<_>>()}))
    }

    async fn read_entry(&self, given: JsonObject) -> Result<Value> {
        let given: arguments::Read = parse(given)?;
        let history = self
            .library()
            .history(Owner::Org, &given.entry.parse()?)
            .await?;
        let key = &history.entry.id.key;
        let version = history.version(given.version.unwrap_or(history.entry.latest))?;
        let file = given
            .file
            .as_deref()
            .unwrap_or(key.entry_kind().main_file());
        let body = self
            .library()
            .file_text(Owner::Org, &version.content, file)
            .await?;
        let notes = self
            .library
            .notes(Owner::Org, Some(&Selector::from(key)))
            .await?;
        let notes = notes.iter().rev().take(10).map(|note| {
            json!({
                "kind": note.kind.to_string(),
                "author": note.author,
                "body": text::excerpt(&note.body, 2_000),
            })
        });
        let files = version
            .content
            .files
            .iter()
            .take(200)
            .map(|file| file.path.as_str());
        Ok(json!({
            "entry": key.to_string(),
            "version": version.number,
            "state": history.entry.state.to_string(),
            "files": files.collect::<Vec<_>>(),
            "body": body,
            "notes": notes.collect::<Vec<_>>(),
        }))
    }

    async fn list_effective(&self, given: JsonObject) -> Result<Value> {
        let given: arguments::Effective = parse(given)?;
        let surface = given
            .surface
            .map_or(Ok(Surface::Operator), |word| parse_word("surface", &word))?;
        let project = given.project.parse()?;
        let view = ProjectView::fetch(
            &self.library,
            &self.app.harnesses,
            Owner::Org,
            Some(&project),
        )
        .await?;
        let mut entries = Vec::new();
        for standing in view.standings(given.harness.as_deref(), surface)? {
            let Some(effective) = standing.effective() else {
                continue;
            };
            entries.push(json!({
                "entry": standing.key.to_string(),
                "version": effective.version.number,
                "assigned": effective.assignment.to_string(),
                "description": text::excerpt(&effective.version.content.description, 200),
                "unprojected": standing.unprojected,
            }));
        }
        Ok(json!({"total": entries.len(), "entries": entries}))
    }

    async fn publish_version(&self, given: JsonObject) -> Result<Value> {
        let given: arguments::Publish = parse(given)?;
        let key = EntryKey::new(given.kind.parse()?, given.name.parse()?);
        let mut publish = self
            .library()
            .rewrite(Owner::Org, key, given.body, DescribedBy::Ai)
            .await?;
        publish.note = given.note.unwrap_or_default();
        publish.base = given.base;
        self.apply(Change::Publish(publish)).await
    }

    async fn write_note(&self, given: JsonObject) -> Result<Value> {
        let given: arguments::AddNote = parse(given)?;
        let kind = parse_word("kind of note", &given.kind)?;
        self.apply(Change::AddNote(NewNote {
            entry: given.entry.parse()?,
            kind,
            body: given.body,
        }))
        .await
    }

    async fn apply(&self, change: Change) -> Result<Value> {
        let Applied { effect, outcomes } = self.library.apply(Owner::Org, vec![change]).await?;
        let outcome = outcomes.first().map(|outcome| {
            json!({
                "message": outcome.message,
                "version": outcome.version,
                "warnings": outcome.warnings,
            })
        });
        Ok(json!({"effect": effect.to_string(), "proposal": effect.proposal(), "outcome": outcome}))
    }
}

fn answer(result: Result<Value>) -> CallToolResult {
    match result {
        Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer.to_string())]),
        Err(error) => {
            let refusal = refusal::as_json(&refusal::public(error));
            CallToolResult::error(vec![ContentBlock::text(refusal.to_string())])
        }
    }
}
