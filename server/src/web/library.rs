//! The list of the org's entries.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{EntryQuery, Listed};
use flicker_domain::model::{EntryKind, KindSet, Owner};

use super::page::{Page, Pager};

#[derive(Template)]
#[template(path = "library.html")]
struct Library<'a> {
    page: &'a Page,
    entries: Vec<Listed>,
    is_filtered: bool,
    pager: Pager,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let query = match filters(&page) {
        Ok(query) => query,
        Err(error) => {
            page.refusal = Some(error);
            EntryQuery::default()
        }
    };
    let found = page
        .library()
        .entries(Owner::Org, &query, page.paging())
        .await?;
    page.render(Library {
        page: &page,
        entries: found.items,
        is_filtered: query != EntryQuery::default(),
        pager: page.pager(found.total),
    })
}

fn filters(page: &Page) -> Result<EntryQuery> {
    let mut query = EntryQuery::default();
    query.kinds = page.optional::<EntryKind>("kind")?.map(KindSet::from);
    query.state = page.optional("state")?;
    query.pack = page.optional("pack")?;
    query.search = page.field("q").to_owned();
    Ok(query)
}
