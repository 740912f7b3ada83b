//! Reading a form's body.

use std::collections::BTreeMap;

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use bytes::{Bytes, BytesMut};
use flicker_domain::{Error, Result, limits};
use http::StatusCode;
use http::header::CONTENT_TYPE;

use crate::limits::{BodyLimit, IDLE_TIME};

#[derive(Default)]
pub(super) struct Form {
    pub(super) fields: BTreeMap<String, String>,
    pub(super) uploads: Vec<(String, Bytes)>,
}

impl Form {
    pub(super) async fn read(request: Request) -> Result<Self> {
        let mut form = Self::default();
        if !request
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"))
        {
            let body = Bytes::from_request(request, &())
                .await
                .map_err(|error| read_error(error.status(), error.body_text()))?;
            form.fields
                .extend(url::form_urlencoded::parse(&body).into_owned());
            return Ok(form);
        }
        let mut parts = Multipart::from_request(request, &())
            .await
            .map_err(|error| read_error(error.status(), error.body_text()))?;
        while let Some(mut field) = unless_stalled(parts.next_field()).await? {
            let mut bytes = BytesMut::new();
            while let Some(chunk) = unless_stalled(field.chunk()).await? {
                bytes.extend_from_slice(&chunk);
            }
            let name = field.name().unwrap_or_default().to_owned();
            match field.file_name() {
                None => {
                    form.fields
                        .insert(name, String::from_utf8_lossy(&bytes).into_owned());
                }
                Some("") => {}
                Some(file) => form.uploads.push((file.to_owned(), bytes.freeze())),
            }
            limits::SKILL_FILES.check("the upload", form.uploads.len())?;
        }
        Ok(form)
    }
}

async fn unless_stalled<T>(next: impl Future<Output = Result<T, MultipartError>>) -> Result<T> {
    let read = tokio::time::timeout(IDLE_TIME, next)
        .await
        .map_err(|_| Error::invalid("the upload stalled"))?;
    read.map_err(|error| read_error(error.status(), error.body_text()))
}

fn read_error(status: StatusCode, message: String) -> Error {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => BodyLimit::Form.error(),
        _ => Error::invalid(message),
    }
}
