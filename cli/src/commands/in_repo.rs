//! What a command about a library entry says when the repository has an entry of that name.

use flicker_domain::model::Selector;
use flicker_domain::{Error, ErrorKind, Result};

use crate::context::Context;
use crate::output::Report;

/// Runs a command about the library's entry, and points to the repository's source if there is one.
pub(super) async fn naming_source(
    name: &Selector,
    cx: &Context,
    command: impl Future<Output = Result<Report>>,
) -> Result<Report> {
    let source = cx
        .checkout()
        .ok()
        .and_then(|checkout| checkout.source_of(name));
    let Some(source) = source else {
        return command.await;
    };
    let not_in_library = || {
        Error::not_found(format!(
            "`{name}` is this repository's own, and is not in the library"
        ))
        .hint(format!(
            "read, edit or remove {source}; git has its history"
        ))
    };
    if cx.has_no_library()? {
        return Err(not_in_library());
    }
    match command.await {
        Err(error) if error.kind == ErrorKind::NotFound && is_absent(name, cx).await => {
            Err(not_in_library())
        }
        result => Ok(result?.warn([format!(
            "this is about the library; the repository has its own `{name}`, in {source}"
        )])),
    }
}

async fn is_absent(name: &Selector, cx: &Context) -> bool {
    match cx.library().await {
        Ok(library) => library.history(cx.owner(), name).await.is_err(),
        Err(_) => false,
    }
}
