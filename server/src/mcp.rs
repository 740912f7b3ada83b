//! `/mcp`, for agents with no workstation. It keeps no session, so any replica can answer.

use std::sync::Arc;

use axum::extract::{Extension, Request, State};
use axum::response::{IntoResponse, Response};
use flicker_domain::library::{Applied, Caller, Change, EntryQuery, Library, NewNote, Paging, Service};
use flicker_domain::model::{DescribedBy, EntryKey, Owner, Selector, Surface};
use flicker_domain::view::ProjectView;
use flicker_domain::{Error, Result, parse_word, text};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::advice;
use crate::{App, refusal};

const PAGE: u64 = 25;

#[derive(Clone)]
struct Tools {
    app: App,
    library: Service,
}

struct Arguments(JsonObject);

pub(crate) async fn handle(State(app): State<App>, Extension(caller): Extension<Caller>, request: Request) -> Response {
    let tools = Tools { library: app.library(caller), app };
    // The host check guards servers that take no credential against DNS rebinding. This one always needs a key.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let service = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(NeverSessionManager::default()),
        config.with_max_request_body_bytes(12 << 20),
    );
    service.handle(request).await.into_response()
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("flicker", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools()
            .into_iter()
            .find(|tool| tool.name == request.name)
            .ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?;
        let result =
            match self.call(&tool, Arguments(request.arguments.unwrap_or_default())).await.map_err(refusal::public) {
                Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer.to_string())]),
                Err(error) => CallToolResult::error(vec![ContentBlock::text(refusal::as_json(&error).to_string())]),
            };
        Ok(result.into())
    }
}

fn tools() -> Vec<Tool> {
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    let (kind, entry) = (
        json!({"enum": ["rule", "skill", "mcp", "agent"]}),
        json!({"type": "string", "description": "NAME or KIND/NAME"}),
    );
    let tool = |name: &'static str, description: &'static str, required: &[&str], properties: Value| {
        let schema = json!({"type": "object", "properties": properties, "required": required});
        Tool::new(name, description, Arc::new(schema.as_object().cloned().unwrap_or_default()))
    };
    vec![
        tool(
            "search",
            "Find the org's rules, skills, MCP servers and subagents by words in their name or description.",
            &[],
            json!({"query": text, "kind": kind, "offset": number}),
        ),
        tool(
            "read",
            "Read an entry's text, or another of a skill's files, with its notes.",
            &["entry"],
            json!({"entry": entry, "version": number, "file": text}),
        ),
        tool(
            "effective",
            "List what a project gets, after precedence.",
            &["project"],
            json!({"project": text, "harness": text, "surface": {"enum": ["operator", "runtime"]}}),
        ),
        tool(
            "publish",
            "Publish a version: a rule's Markdown, a SKILL.md, an MCP spec's JSON or a subagent. It assigns nothing. \
            Pass the version that you read as base. The key's stage may make it a proposal.",
            &["kind", "name", "body"],
            json!({"kind": kind, "name": text, "body": text, "note": text, "base": number}),
        ),
        tool(
            "add_note",
            "Record why an entry exists, how to operate it, or what happened. Notes are never projected.",
            &["entry", "kind", "body"],
            json!({"entry": entry, "kind": {"enum": ["research", "runbook", "agent-run"]}, "body": text}),
        ),
    ]
}

impl Tools {
    async fn call(&self, tool: &Tool, given: Arguments) -> Result<Value> {
        if let Some(unknown) = given.0.keys().find(|name| tool.input_schema["properties"].get(name).is_none()) {
            return Err(Error::invalid(format!("{} takes no `{}`", tool.name, text::excerpt(unknown, 40))));
        }
        let library: &dyn Library = &self.library;
        let change = match &*tool.name {
            "search" => return self.search(&given).await,
            "read" => return self.read(&given).await,
            "effective" => return self.effective(&given).await,
            "publish" => {
                let key =
                    EntryKey { kind: parse_word("kind", given.needed("kind")?)?, name: given.needed("name")?.parse()? };
                let mut publish =
                    library.rewrite(Owner::Org, key, given.needed("body")?.to_owned(), DescribedBy::Ai).await?;
                (publish.note, publish.base) =
                    (given.text("note")?.unwrap_or_default().to_owned(), given.number("base")?);
                Change::Publish(publish)
            }
            _ => {
                let kind = parse_word("kind of note", given.needed("kind")?)?;
                Change::AddNote(NewNote {
                    entry: given.needed("entry")?.parse()?,
                    kind,
                    body: given.needed("body")?.to_owned(),
                })
            }
        };
        let Applied { effect, outcomes } = advice::apply(library, &self.app.harnesses, Owner::Org, change).await?;
        let outcome = outcomes.first().map(
            |outcome| json!({"message": outcome.message, "version": outcome.version, "warnings": outcome.warnings}),
        );
        Ok(json!({"effect": effect.to_string(), "proposal": effect.proposal(), "outcome": outcome}))
    }

    async fn search(&self, given: &Arguments) -> Result<Value> {
        let mut query = EntryQuery::default();
        query.search = given.text("query")?.unwrap_or_default().to_owned();
        query.kind = given.text("kind")?.map(|kind| parse_word("kind", kind)).transpose()?;
        let page = self
            .library
            .entries(Owner::Org, &query, Paging { offset: given.number("offset")?.unwrap_or(0).into(), limit: PAGE })
            .await?;
        let entries = page.items.iter().map(|item| {
            let description = text::excerpt(&item.version.content.description, 200);
            json!({"entry": item.entry.id.key.to_string(), "version": item.entry.latest, "state": item.entry.state.to_string(), "description": description})
        });
        Ok(json!({"total": page.total, "entries": entries.collect::<Vec<_>>()}))
    }

    async fn read(&self, given: &Arguments) -> Result<Value> {
        let library: &dyn Library = &self.library;
        let history = library.history(Owner::Org, &given.needed("entry")?.parse()?).await?;
        let (key, version) =
            (&history.entry.id.key, history.version(given.number("version")?.unwrap_or(history.entry.latest))?);
        let body = library
            .file_text(Owner::Org, &version.content, given.text("file")?.unwrap_or(key.kind.main_file()))
            .await?;
        let notes = library.notes(Owner::Org, Some(&Selector::from(key))).await?;
        let notes = notes.iter().rev().take(10).map(|note| json!({"kind": note.kind.to_string(), "author": note.author, "body": text::excerpt(&note.body, 2_000)}));
        let files = version.content.files.iter().take(200).map(|file| file.path.as_str());
        Ok(json!({
            "entry": key.to_string(), "version": version.number, "state": history.entry.state.to_string(),
            "files": files.collect::<Vec<_>>(), "body": body, "notes": notes.collect::<Vec<_>>(),
        }))
    }

    async fn effective(&self, given: &Arguments) -> Result<Value> {
        let surface = given.text("surface")?.map_or(Ok(Surface::Operator), |word| parse_word("surface", word))?;
        let view = ProjectView::fetch(
            &self.library,
            &self.app.harnesses,
            Owner::Org,
            Some(&given.needed("project")?.parse()?),
        )
        .await?;
        let standings = view.standings(given.text("harness")?, surface)?;
        let entries = standings.iter().filter_map(|standing| {
            let row = standing.effective()?;
            Some(json!({
                "entry": standing.key.to_string(), "version": row.version.number, "assigned": row.assignment.to_string(),
                "description": text::excerpt(&row.version.content.description, 200), "unprojected": standing.unprojected,
            }))
        });
        let entries: Vec<_> = entries.collect();
        Ok(json!({"total": entries.len(), "entries": entries}))
    }
}

impl Arguments {
    fn text(&self, name: &str) -> Result<Option<&str>> {
        self.typed(name, "a string", Value::as_str)
    }

    fn needed(&self, name: &str) -> Result<&str> {
        self.text(name)?.ok_or_else(|| Error::invalid(format!("`{name}` is missing")))
    }

    fn number(&self, name: &str) -> Result<Option<u32>> {
        self.typed(name, "a whole number", |value| value.as_u64()?.try_into().ok())
    }

    fn typed<'a, T>(&'a self, name: &str, expected: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<Option<T>> {
        let given = self.0.get(name).filter(|value| !value.is_null());
        given.map(|value| read(value).ok_or_else(|| Error::invalid(format!("`{name}` must be {expected}")))).transpose()
    }
}
