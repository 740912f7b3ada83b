//! Reading a form's body.

use std::collections::BTreeMap;

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use bytes::Bytes;
use flicker_domain::{Error, Result, limits};
use http::StatusCode;
use http::header::CONTENT_TYPE;

use crate::limits::{BodyLimit, CutShort, IDLE_TIME};

#[derive(Default)]
pub(super) struct Form {
    pub(super) fields: BTreeMap<String, String>,
    pub(super) uploads: Vec<(String, Bytes)>,
    /// Whether files were picked, even if they could not be read.
    has_files: bool,
    /// Why only a part could be read. The fields of that part are kept, to be shown again.
    pub(super) error: Option<Error>,
}

impl Form {
    pub(super) async fn read(request: Request) -> Self {
        let is_cut = request.extensions().get::<CutShort>().is_some();
        let kind = request.headers().get(CONTENT_TYPE);
        let is_multipart = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
        let mut form = Self::default();
        let read = if is_multipart {
            form.read_parts(request).await
        } else {
            form.read_pairs(request).await
        };
        form.error = if is_cut {
            Some(BodyLimit::Form.error())
        } else {
            read.err()
        };
        // A page cannot give picked files back, so a form that is shown again asks for them.
        if form.has_files {
            form.fields.insert("needs_files".into(), "on".into());
        }
        form
    }

    async fn read_pairs(&mut self, request: Request) -> Result<()> {
        let body = Bytes::from_request(request, &())
            .await
            .map_err(|error| read_error(error.status(), error.body_text()))?;
        self.fields
            .extend(url::form_urlencoded::parse(&body).into_owned());
        Ok(())
    }

    async fn read_parts(&mut self, request: Request) -> Result<()> {
        let mut parts = Multipart::from_request(request, &())
            .await
            .map_err(|error| read_error(error.status(), error.body_text()))?;
        while let Some(field) = unless_stalled(parts.next_field()).await? {
            let name = field.name().unwrap_or_default().to_owned();
            // A browser writes a quotation mark in a file's name so, and escapes no percent sign.
            let file = field.file_name().map(|file| file.replace("%22", "\""));
            self.has_files |= file.as_ref().is_some_and(|file| !file.is_empty());
            let bytes = unless_stalled(field.bytes()).await?;
            match file {
                None => drop(
                    self.fields
                        .insert(name, String::from_utf8_lossy(&bytes).into_owned()),
                ),
                Some(file) if file.is_empty() => {}
                Some(file) => self.uploads.push((file, bytes)),
            }
            limits::SKILL_FILES.check("the upload", self.uploads.len())?;
        }
        Ok(())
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
