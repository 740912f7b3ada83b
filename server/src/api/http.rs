//! JSON over HTTP. One table makes both the routes and their OpenAPI description.

use axum::Json;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Query, Request};
use axum::response::IntoResponse;
use axum::routing::{MethodFilter, MethodRouter, on};
use flicker_domain::library::{Change, Library};
use flicker_domain::model::{DescribedBy, Digest, EntryKey, EntryKind, Owner, Selector};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use http::request::Parts;
use http::{Method, StatusCode, header};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Api;

use crate::app::App;
use crate::refusal::Refusal;
use crate::routes::{Routes, Rule};

/// A rule of 8 MiB, with room for its escapes.
const LARGEST_BODY: usize = 12 << 20;

pub(super) struct Operation {
    pub(super) method: Method,
    pub(super) path: &'static str,
    pub(super) summary: &'static str,
    /// The schema names of its query, body and response. An empty name means that there is none or,
    /// for the response, that it is raw bytes.
    pub(super) shapes: [&'static str; 3],
    handler: MethodRouter<App>,
}

/// The body of `POST /agent-config/entries`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewEntry {
    kind: String,
    name: String,
    body: Value,
    pack: Option<String>,
    #[serde(default)]
    note: String,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    allow_literal: bool,
    base: Option<u32>,
}

type Answer<T> = Result<Json<T>, Refusal>;

pub(crate) fn add_http(routes: &mut Routes) {
    for operation in operations() {
        routes.mount(
            operation.method,
            operation.path,
            Rule::KeyOrToken,
            operation.handler.layer(DefaultBodyLimit::max(LARGEST_BODY)),
        );
    }
}

pub(super) fn operations() -> Vec<Operation> {
    macro_rules! operation {
        ($method:ident $path:literal, $summary:literal, $shapes:expr, $handler:expr) => {
            Operation {
                method: Method::$method,
                path: $path,
                summary: $summary,
                shapes: $shapes,
                handler: on(MethodFilter::$method, $handler),
            }
        };
    }
    macro_rules! like_rpc {
        ($call:ident) => {
            async |api: Api, QueryString(request)| -> Answer<_> {
                Ok(Json(api.$call(request).await?))
            }
        };
    }
    vec![
        operation!(
            GET "/whoami",
            "Who the credential is",
            ["ViewRequest", "", "Identity"],
            like_rpc!(who_am_i)
        ),
        operation!(
            GET "/agent-config/projects",
            "The org's projects",
            ["ViewRequest", "", "ListProjectsResponse"],
            like_rpc!(list_projects)
        ),
        operation!(
            GET "/agent-config/entries",
            "Entries, each with its latest version",
            ["ListEntriesRequest", "", "ListEntriesResponse"],
            like_rpc!(list_entries)
        ),
        operation!(
            POST "/agent-config/entries",
            "Publish an entry's main file, such as a rule or a skill's SKILL.md",
            ["ViewRequest", "NewEntry", "Applied"],
            publish
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}",
            "An entry, with its versions and assignments",
            ["ViewRequest", "", "History"],
            entry
        ),
        operation!(
            DELETE "/agent-config/entries/{kind}/{name}",
            "Delete an entry that is not assigned",
            ["ViewRequest", "", "Applied"],
            delete
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}/versions",
            "The same as the entry itself",
            ["ViewRequest", "", "History"],
            entry
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}/versions/{number}",
            "One version",
            ["ViewRequest", "", "Version"],
            version
        ),
        operation!(
            GET "/agent-config/contents/{digest}",
            "The bytes of a version's file",
            ["ViewRequest", "", ""],
            content
        ),
        operation!(
            GET "/agent-config/assignments",
            "Assignments",
            ["ListAssignmentsRequest", "", "ListAssignmentsResponse"],
            like_rpc!(list_assignments)
        ),
        operation!(
            POST "/agent-config/assignments",
            "Add or change an assignment",
            ["ViewRequest", "Assign", "Applied"],
            async |api: Api, View(owner), JsonBody::<v1::Assign>(assign)| {
                api.change(owner, Change::Assign(Wire::from_wire(assign)?)).await
            }
        ),
        operation!(
            DELETE "/agent-config/assignments",
            "Remove assignments",
            ["ViewRequest", "Unassign", "Applied"],
            async |api: Api, View(owner), JsonBody::<v1::Unassign>(unassign)| {
                api.change(owner, Change::Unassign(Wire::from_wire(unassign)?)).await
            }
        ),
        operation!(
            GET "/agent-config/mandates",
            "The dates, requirements and revocations that are in force",
            ["ViewRequest", "", "Mandates"],
            like_rpc!(get_mandates)
        ),
        operation!(
            POST "/agent-config/mandates",
            "Set dates, requirements and revocations, all or none",
            ["", "ChangeMandatesRequest", "Applied"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.change_mandates(request).await?))
            }
        ),
        operation!(
            GET "/fleet/projects",
            "Projects, with their groups and remotes",
            ["ProjectRequest", "", "ListProjectDetailsResponse"],
            like_rpc!(list_project_details)
        ),
        operation!(
            GET "/fleet/assignments",
            "The assignments of groups and live packs",
            ["ProjectRequest", "", "ListIndirectAssignmentsResponse"],
            like_rpc!(list_indirect_assignments)
        ),
        operation!(
            POST "/fleet/changes",
            "Make or propose any changes to the org's config, all or none",
            ["", "SubmitRequest", "Applied"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.submit(futures_util::stream::iter([Ok(request)])).await?))
            }
        ),
        operation!(
            GET "/fleet/status",
            "How each project stands against the library",
            ["GetFleetStatusRequest", "", "GetFleetStatusResponse"],
            like_rpc!(get_fleet_status)
        ),
        operation!(
            POST "/fleet/sightings",
            "Record what projects' default branches hold",
            ["", "RecordSightingsRequest", "RecordSightingsResponse"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.record_sightings(request).await?))
            }
        ),
        operation!(
            GET "/fleet/folders/{id}",
            "What a folder of the library as code last held",
            ["", "", "FolderRecord"],
            async |api: Api, Path(id)| -> Answer<_> {
                Ok(Json(api.get_folder_record(v1::GetFolderRecordRequest { id }).await?))
            }
        ),
        operation!(
            GET "/agent-config/effective",
            "What a project gets in one harness, with what lost and why",
            ["GetEffectiveRequest", "", "GetEffectiveResponse"],
            like_rpc!(get_effective)
        ),
        operation!(
            POST "/agent-config/changes",
            "Make any changes, all or none",
            ["ViewRequest", "ApplyRequest", "Applied"],
            changes
        ),
    ]
}

async fn publish(
    api: Api,
    View(owner): View,
    JsonBody(new): JsonBody<NewEntry>,
) -> Answer<v1::Applied> {
    let kind: EntryKind = new.kind.parse()?;
    let key = EntryKey::new(kind, new.name.parse()?);
    let text = match new.body {
        Value::String(text) => text,
        spec if kind.is_json() => spec.to_string(),
        _ => return Err(Error::invalid(format!("the body of a {kind} is a string")).into()),
    };
    let mut publish = api
        .reader()
        .rewrite(owner, key, text, DescribedBy::Human)
        .await?;
    publish.pack = Wire::from_wire(new.pack)?;
    publish.note = new.note;
    publish.draft = new.draft;
    publish.allow_literal = new.allow_literal;
    publish.base = new.base;
    api.change(owner, Change::Publish(publish)).await
}

async fn changes(
    api: Api,
    QueryString(asked): QueryString<v1::ViewRequest>,
    JsonBody(mut request): JsonBody<v1::ApplyRequest>,
) -> Answer<v1::Applied> {
    if asked
        .view
        .as_ref()
        .zip(request.view.as_ref())
        .is_some_and(|(query, body)| query != body)
    {
        return Err(Error::usage("the query and the body name different views").into());
    }
    request.view = request.view.or(asked.view);
    let (owner, changes, _permit) = api
        .receive_write(futures_util::stream::iter([Ok(request)]))
        .await?;
    Ok(Json(
        api.app
            .apply_and_lint(&api.library, owner, changes)
            .await?
            .to_wire(),
    ))
}

async fn entry(
    api: Api,
    View(view): View,
    Path((kind, name)): Path<(String, String)>,
) -> Answer<v1::History> {
    Ok(Json(
        api.reader()
            .history(view, &selector(&kind, &name)?)
            .await?
            .to_wire(),
    ))
}

async fn delete(
    api: Api,
    View(owner): View,
    Path((kind, name)): Path<(String, String)>,
) -> Answer<v1::Applied> {
    api.change(owner, Change::Delete(selector(&kind, &name)?))
        .await
}

async fn version(
    api: Api,
    View(view): View,
    Path((kind, name, number)): Path<(String, String, String)>,
) -> Answer<v1::Version> {
    let number = number
        .parse()
        .map_err(|_| Error::invalid("a version is a whole number"))?;
    Ok(Json(
        api.reader()
            .history(view, &selector(&kind, &name)?)
            .await?
            .version(number)?
            .clone()
            .to_wire(),
    ))
}

async fn content(
    api: Api,
    View(view): View,
    Path(digest): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let digest: Digest = digest.parse()?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((
        headers,
        api.library
            .contents(view, &[digest])
            .await?
            .get(&digest)?
            .clone(),
    ))
}

fn selector(kind: &str, name: &str) -> Result<Selector> {
    Ok(Selector::from(&EntryKey::new(kind.parse()?, name.parse()?)))
}

impl Api {
    fn reader(&self) -> &dyn Library {
        &self.library
    }

    async fn change(&self, owner: Owner, change: Change) -> Answer<v1::Applied> {
        Ok(Json(
            self.app
                .apply_and_lint(&self.library, owner, vec![change])
                .await?
                .to_wire(),
        ))
    }
}

/// A query string, as a request message.
struct QueryString<T>(T);

/// A JSON body.
struct JsonBody<T>(T);

/// The `view` query parameter, or the caller's default view.
struct View(Owner);

impl FromRequestParts<App> for Api {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        Ok(Self::new(app, &parts.headers, &parts.extensions)?)
    }
}

impl<T: DeserializeOwned> FromRequestParts<App> for QueryString<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Refusal> {
        Ok(Self(
            Query::try_from_uri(&parts.uri)
                .map_err(|rejection| Error::invalid(rejection.body_text()))?
                .0,
        ))
    }
}

impl FromRequestParts<App> for View {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let QueryString(v1::ViewRequest { view }) =
            QueryString::from_request_parts(parts, app).await?;
        Ok(Self(Api::from_request_parts(parts, app).await?.view(view)?))
    }
}

impl<T: DeserializeOwned> FromRequest<App> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &App) -> Result<Self, Refusal> {
        let bytes = bytes::Bytes::from_request(request, app)
            .await
            .map_err(|rejection| match rejection.status() {
                StatusCode::PAYLOAD_TOO_LARGE => {
                    Error::too_large("the body is past the limit of 12 MiB")
                        .hint("send a large skill through gRPC")
                }
                _ => Error::invalid(rejection.body_text()),
            })?;
        Ok(Self(serde_json::from_slice(&bytes).map_err(|error| {
            Error::invalid(format!("the body is not what this route takes: {error}"))
        })?))
    }
}
