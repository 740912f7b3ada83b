//! A stand-in for a harness's model, on loopback.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use flicker_domain::harness::{Call, Harness};
use flicker_domain::{Error, Result};
use http::header::CONTENT_TYPE;
use http::{StatusCode, Uri};
use serde_json::Value;
use tokio::sync::oneshot;

/// A mock model server that records each request. It serves until it is dropped.
pub(super) struct StandInModel {
    url: String,
    requests: Arc<Mutex<Vec<Value>>>,
    _running: oneshot::Sender<()>,
}

impl StandInModel {
    /// Starts the server on its own thread, since the caller blocks while the harness runs. It
    /// makes the calls in turn. If there are any, it records one request for each, and one after.
    pub(super) fn start(harness: Harness, calls: Vec<Call>) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").map_err(Error::failed)?;
        listener.set_nonblocking(true).map_err(Error::failed)?;
        let url = format!("http://{}", listener.local_addr().map_err(Error::failed)?);
        let requests = Arc::<Mutex<Vec<Value>>>::default();
        let (recorded, calls) = (requests.clone(), Arc::new(calls));
        let answer = async move |uri: Uri, body: Bytes| {
            let (Some(text_reply), Ok(request)) = (
                harness.model_reply(uri.path()),
                serde_json::from_slice(&body),
            ) else {
                return Err(StatusCode::NOT_FOUND);
            };
            let mut recorded = recorded.lock().unwrap_or_else(PoisonError::into_inner);
            let reply = record(&harness, &calls, request, &mut recorded).unwrap_or(text_reply);
            Ok(([(CONTENT_TYPE, "text/event-stream")], reply))
        };
        let router = Router::new()
            .fallback(answer)
            .layer(DefaultBodyLimit::disable());

        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Error::failed)?;
        let (running, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            runtime.spawn(async {
                axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
            });
            runtime.block_on(stopped)
        });
        Ok(Self {
            url,
            requests,
            _running: running,
        })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) fn request_count(&self) -> usize {
        self.requests
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .len()
    }

    /// Stops the server, and returns the requests that it recorded.
    pub(super) fn stop(self) -> Vec<Value> {
        std::mem::take(&mut self.requests.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Records a request, and returns the reply that makes the next call if one is due.
fn record(
    harness: &Harness,
    calls: &[Call],
    request: Value,
    recorded: &mut Vec<Value>,
) -> Option<String> {
    let id = |index: usize| format!("call_{index}_of_trial");
    let index = recorded.len();
    if !calls.is_empty() {
        // A harness may also ask for a title or a summary, with no tools or without the last call.
        let has_tools = harness.trials()?.offers_tools(&request);
        let follows_last_call = index == 0 || request.to_string().contains(&id(index - 1));
        if !has_tools || !follows_last_call || index > calls.len() {
            return None;
        }
    }
    recorded.push(request);
    let trials = harness.trials()?;
    Some(trials.reply(
        &id(index),
        &trials.tool_call(calls.get(index)?, &recorded[index])?,
    ))
}
