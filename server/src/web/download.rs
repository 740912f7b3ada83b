//! Downloading one of an entry's files.

use axum::response::{IntoResponse, Response};
use flicker_domain::Result;
use flicker_domain::library::Library;
use flicker_domain::model::KindSet;
use http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};

use super::entry;
use super::links::part;
use super::page::Page;

/// A browser saves it whatever it holds, and never shows it as a page of this site.
pub(super) async fn file(page: Page) -> Result<Response> {
    let history = entry::find(&page).await?;
    let version = history.version(page.optional("version")?.unwrap_or(history.entry.latest))?;
    let file = entry::file_in(&version.content, page.field("file"))?;
    // The pages' own library would give revoked content, which may be read but not handed out.
    let library = page.app.library(page.caller().clone(), KindSet::all());
    let digest = file.print.exact;
    let blobs = library.contents(history.entry.id.owner, &[digest]).await?;
    let name = part(file.path.file_name())
        .replace('+', "%20")
        .replace('*', "%2A");
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            CONTENT_DISPOSITION,
            format!("attachment; filename*=UTF-8''{name}"),
        ),
    ];
    Ok((headers, blobs.get(&digest)?.clone()).into_response())
}
