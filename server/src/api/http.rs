//! JSON over HTTP. One table makes both the routes and their OpenAPI description.

use axum::Json;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Query, Request};
use axum::response::IntoResponse;
use axum::routing::{MethodFilter, MethodRouter, on};
use flicker_domain::library::{Change, Library};
use flicker_domain::model::{DescribedBy, Digest, EntryKey, EntryKind, Owner, Selector};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use futures_util::TryStreamExt;
use http::request::Parts;
use http::{Method, header};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Api;

use crate::app::App;
use crate::refusal::Refusal;
use crate::routes::{Routes, Rule};

pub(super) struct Operation {
    pub(super) method: Method,
    pub(super) path: &'static str,
    /// Generated clients name their functions by it, so it must never change.
    pub(super) id: &'static str,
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

/// The layer that spools a body also limits its size.
pub(crate) fn add_http(routes: &mut Routes) {
    for operation in operations() {
        routes.mount(
            operation.method,
            operation.path,
            Rule::KeyOrToken,
            operation.handler.layer(DefaultBodyLimit::disable()),
        );
    }
}

pub(super) fn operations() -> Vec<Operation> {
    macro_rules! operation {
        ($method:ident $path:literal as $id:ident, $summary:literal, $shapes:expr, $handler:expr) => {
            Operation {
                method: Method::$method,
                path: $path,
                id: stringify!($id),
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
            GET "/whoami" as whoAmI,
            "Who the credential is",
            ["ViewRequest", "", "Identity"],
            like_rpc!(who_am_i)
        ),
        operation!(
            GET "/agent-config/projects" as listProjects,
            "The org's projects",
            ["ViewRequest", "", "ListProjectsResponse"],
            like_rpc!(list_projects)
        ),
        operation!(
            GET "/agent-config/entries" as listEntries,
            "Entries, each with its latest version",
            ["ListEntriesRequest", "", "ListEntriesResponse"],
            like_rpc!(list_entries)
        ),
        operation!(
            POST "/agent-config/entries" as publishEntry,
            "Publish an entry's main file, such as a rule or a skill's SKILL.md",
            ["ViewRequest", "NewEntry", "Applied"],
            publish
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}" as getEntry,
            "An entry, with its versions and assignments",
            ["ViewRequest", "", "History"],
            entry
        ),
        operation!(
            DELETE "/agent-config/entries/{kind}/{name}" as deleteEntry,
            "Delete an entry that is not assigned",
            ["ViewRequest", "", "Applied"],
            delete
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}/versions" as listVersions,
            "The same as the entry itself",
            ["ViewRequest", "", "History"],
            entry
        ),
        operation!(
            GET "/agent-config/entries/{kind}/{name}/versions/{number}" as getVersion,
            "One version",
            ["ViewRequest", "", "Version"],
            version
        ),
        operation!(
            GET "/agent-config/contents/{digest}" as getContent,
            "The bytes of a version's file",
            ["ViewRequest", "", ""],
            content
        ),
        operation!(
            GET "/agent-config/assignments" as listAssignments,
            "Assignments",
            ["ListAssignmentsRequest", "", "ListAssignmentsResponse"],
            like_rpc!(list_assignments)
        ),
        operation!(
            POST "/agent-config/assignments" as assign,
            "Add or change an assignment",
            ["ViewRequest", "Assign", "Applied"],
            async |api: Api, View(owner), JsonBody::<v1::Assign>(assign)| {
                api.change(owner, Change::Assign(Wire::from_wire(assign)?)).await
            }
        ),
        operation!(
            DELETE "/agent-config/assignments" as unassign,
            "Remove assignments",
            ["ViewRequest", "Unassign", "Applied"],
            async |api: Api, View(owner), JsonBody::<v1::Unassign>(unassign)| {
                api.change(owner, Change::Unassign(Wire::from_wire(unassign)?)).await
            }
        ),
        operation!(
            GET "/agent-config/mandates" as getMandates,
            "The dates, requirements and revocations that are in force",
            ["ViewRequest", "", "Mandates"],
            like_rpc!(get_mandates)
        ),
        operation!(
            POST "/agent-config/mandates" as changeMandates,
            "Set dates, requirements and revocations, all or none",
            ["", "ChangeMandatesRequest", "Applied"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.change_mandates(request).await?))
            }
        ),
        operation!(
            GET "/fleet/projects" as listProjectDetails,
            "Projects, with their groups and remotes",
            ["ProjectRequest", "", "ListProjectDetailsResponse"],
            like_rpc!(list_project_details)
        ),
        operation!(
            GET "/fleet/assignments" as listIndirectAssignments,
            "The assignments of groups and live packs",
            ["ProjectRequest", "", "ListIndirectAssignmentsResponse"],
            like_rpc!(list_indirect_assignments)
        ),
        operation!(
            POST "/fleet/changes" as submitChanges,
            "Make or propose any changes to the org's config, all or none",
            ["", "SubmitRequest", "Applied"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.submit(futures_util::stream::iter([Ok(request)])).await?))
            }
        ),
        operation!(
            GET "/fleet/status" as getFleetStatus,
            "How each project stands against the library",
            ["GetFleetStatusRequest", "", "GetFleetStatusResponse"],
            like_rpc!(get_fleet_status)
        ),
        operation!(
            POST "/fleet/sightings" as recordSightings,
            "Record what projects' default branches hold",
            ["", "RecordSightingsRequest", "RecordSightingsResponse"],
            async |api: Api, JsonBody(request)| -> Answer<_> {
                Ok(Json(api.record_sightings(request).await?))
            }
        ),
        operation!(
            GET "/fleet/folders/{id}" as getFolderRecord,
            "What a folder of the library as code last held",
            ["", "", "FolderRecord"],
            async |api: Api, Path(id)| -> Answer<_> {
                Ok(Json(api.get_folder_record(v1::GetFolderRecordRequest { id }).await?))
            }
        ),
        operation!(
            GET "/agent-config/effective" as getEffective,
            "What a project gets in one harness, with what lost and why",
            ["GetEffectiveRequest", "", "GetEffectiveResponse"],
            like_rpc!(get_effective)
        ),
        operation!(
            POST "/agent-config/changes" as applyChanges,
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
    let (owner, changes) = api
        .receive_write(futures_util::stream::iter([Ok(request)]))
        .await?;
    Ok(Json(api.library.apply(owner, changes).await?.to_wire()))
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
    let parts = api.content_parts(view, &[digest]).await?;
    let bytes = parts.map_ok(|mut parts| parts.pop().map(|(_, bytes)| bytes).unwrap_or_default());
    Ok((headers, Body::from_stream(bytes)))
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
            self.library.apply(owner, vec![change]).await?.to_wire(),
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
            .map_err(|rejection| Error::invalid(rejection.body_text()))?;
        Ok(Self(serde_json::from_slice(&bytes).map_err(|error| {
            Error::invalid(format!("the body is not what this route takes: {error}"))
        })?))
    }
}
