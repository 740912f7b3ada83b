//! A stand-in for the parts of GitHub's and GitLab's REST APIs that a rollout uses. It lists two
//! pull requests on a page, and limits the rate when it is told to.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "dummy-token";
const PAGE: usize = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct PullRequest {
    pub(crate) branch: String,
    pub(crate) title: String,
    pub(crate) body: String,
    pub(crate) is_closed: bool,
}

#[derive(Default)]
pub(crate) struct Data {
    pub(crate) pull_requests: Vec<PullRequest>,
    pub(crate) writes: usize,
    /// The seconds that the next call is told to wait.
    pub(crate) limit: Option<i64>,
}

pub(crate) struct Forge {
    pub(crate) address: String,
    pub(crate) data: Arc<Mutex<Data>>,
    _runtime: tokio::runtime::Runtime,
}

impl Forge {
    pub(crate) fn start() -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let (address, data) = (listener.local_addr().unwrap().to_string(), Arc::default());
        runtime.spawn(
            axum::serve(
                listener,
                Router::new().fallback(answer).with_state(Arc::clone(&data)),
            )
            .into_future(),
        );
        Self {
            address,
            data,
            _runtime: runtime,
        }
    }
}

async fn answer(
    State(data): State<Arc<Mutex<Data>>>,
    method: Method,
    uri: Uri,
    Query(query): Query<BTreeMap<String, String>>,
    headers: HeaderMap,
    body: String,
) -> Response {
    let refusal =
        |status, message: &str| (status, Json(json!({"message": message}))).into_response();
    let github = uri.path().strip_prefix("/repos/acme/shop/pulls");
    let Some(rest) = github.or(uri
        .path()
        .strip_prefix("/api/v4/projects/acme%2Fshop/merge_requests"))
    else {
        return refusal(StatusCode::NOT_FOUND, "Not Found");
    };
    let is_github = github.is_some();
    if !headers
        .values()
        .any(|value| value.as_bytes().ends_with(TOKEN.as_bytes()))
    {
        return refusal(StatusCode::UNAUTHORIZED, "Bad credentials");
    }
    let mut data = data.lock().unwrap();
    match data.limit.take() {
        Some(seconds) if is_github => {
            let reset = (flicker_adapters::now() + seconds).to_string();
            let headers = [
                ("x-ratelimit-remaining", "0"),
                ("x-ratelimit-reset", &reset),
            ];
            return (
                headers,
                refusal(StatusCode::FORBIDDEN, "API rate limit exceeded"),
            )
                .into_response();
        }
        Some(seconds) => {
            return (
                StatusCode::TOO_MANY_REQUESTS,
                [("retry-after", seconds.to_string())],
                "Retry later\n",
            )
                .into_response();
        }
        None => {}
    }
    if method == Method::GET {
        assert_eq!(query["state"], "all");
        let branch = if is_github {
            query["head"].strip_prefix("acme:").unwrap()
        } else {
            &query["source_branch"]
        };
        let all = data
            .pull_requests
            .iter()
            .enumerate()
            .filter(|(_, one)| one.branch == branch);
        let all: Vec<_> = all.map(|(at, one)| shown(at, one, is_github)).collect();
        let page: usize = query["page"].parse().unwrap();
        let next = (all.len() > page * PAGE)
            .then(|| [("link", format!("<{uri}&page={}>; rel=\"next\"", page + 1))]);
        return (
            next,
            Json(all.chunks(PAGE).nth(page - 1).unwrap_or_default().to_vec()),
        )
            .into_response();
    }

    assert!(
        headers["content-type"]
            .to_str()
            .unwrap()
            .starts_with("application/json")
    );
    let request: Value = body.parse().unwrap();
    let text = |[github, gitlab]: [&str; 2]| {
        request[if is_github { github } else { gitlab }]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    let (at, status) = if method == Method::POST {
        let branch = text(["head", "source_branch"]);
        assert_eq!(text(["base", "target_branch"]), "main");
        if data
            .pull_requests
            .iter()
            .any(|one| one.branch == branch && !one.is_closed)
        {
            return refusal(
                if is_github {
                    StatusCode::UNPROCESSABLE_ENTITY
                } else {
                    StatusCode::CONFLICT
                },
                "One is open already",
            );
        }
        data.pull_requests.push(PullRequest {
            branch,
            ..PullRequest::default()
        });
        (data.pull_requests.len() - 1, StatusCode::CREATED)
    } else {
        assert_eq!(
            method,
            if is_github {
                Method::PATCH
            } else {
                Method::PUT
            }
        );
        (rest[1..].parse::<usize>().unwrap() - 1, StatusCode::OK)
    };
    data.writes += 1;
    let one = &mut data.pull_requests[at];
    (one.title, one.body) = (text(["title", "title"]), text(["body", "description"]));
    one.is_closed |= text(["state", "state_event"]) == if is_github { "closed" } else { "close" };
    (status, Json(shown(at, one, is_github))).into_response()
}

fn shown(at: usize, one: &PullRequest, is_github: bool) -> Value {
    let (number, url) = (at + 1, format!("https://forge.example/{}", at + 1));
    if is_github {
        let state = if one.is_closed { "closed" } else { "open" };
        json!({
            "number": number,
            "html_url": url,
            "state": state,
            "merged_at": null,
            "title": one.title,
            "body": one.body,
        })
    } else {
        let state = if one.is_closed { "closed" } else { "opened" };
        json!({
            "iid": number, "web_url": url, "state": state, "merged_at": null, "title": one.title,
            "description": one.body, "source_project_id": 7, "target_project_id": 7,
        })
    }
}
