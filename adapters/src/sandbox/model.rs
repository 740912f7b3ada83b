//! A stand-in for a harness's model, on loopback.

use std::net::TcpListener;
use std::sync::mpsc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use flicker_domain::Result;
use flicker_domain::harness::Harness;
use http::header::CONTENT_TYPE;
use http::{StatusCode, Uri};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::files::failed;

/// A mock model server that records each request. It serves until it is dropped.
pub(super) struct StandInModel {
    url: String,
    requests: mpsc::Receiver<Value>,
    _running: oneshot::Sender<()>,
}

impl StandInModel {
    /// Starts the server on its own thread, since the caller blocks while the harness runs.
    pub(super) fn start(harness: Harness) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let url = format!("http://{}", listener.local_addr().map_err(failed)?);
        let (sender, requests) = mpsc::channel();
        let answer = async move |uri: Uri, body: Bytes| {
            let (Some(reply), Ok(request)) = (
                harness.model_reply(uri.path()),
                serde_json::from_slice(&body),
            ) else {
                return Err(StatusCode::NOT_FOUND);
            };
            let _ = sender.send(request);
            Ok(([(CONTENT_TYPE, "text/event-stream")], reply))
        };
        let router = Router::new()
            .fallback(answer)
            .layer(DefaultBodyLimit::disable());

        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(failed)?;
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

    /// Stops the server, and returns the requests that it received.
    pub(super) fn stop(self) -> Vec<Value> {
        self.requests.try_iter().collect()
    }
}
