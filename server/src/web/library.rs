//! The lists of the org's entries and packs.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::{Carried, EntryQuery, IndirectAssignment, Listed, Outline};
use flicker_domain::model::{EntryKind, KindSet, Name, Owner};

use super::page::{Page, Pager};

#[derive(Template)]
#[template(path = "library.html")]
struct Library<'a> {
    page: &'a Page,
    entries: Vec<Listed>,
    is_filtered: bool,
    pack: Option<Name>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "packs.html")]
struct Packs<'a> {
    page: &'a Page,
    outline: &'a Outline,
    packs: Vec<(&'a Name, &'a u64)>,
    pager: Pager,
}

pub(super) async fn show(mut page: Page) -> Result<Response> {
    let query = match filters(&page).await {
        Ok(query) => query,
        Err(error) => {
            page.refusal = Some(error);
            EntryQuery::default()
        }
    };
    let found = page
        .service()
        .search(Owner::Org, query.clone(), page.paging())
        .await?;
    page.render(Library {
        page: &page,
        entries: found.items,
        is_filtered: query != EntryQuery::default(),
        pack: query.pack.filter(|_| found.total > 0),
        pager: page.pager(found.total),
    })
}

pub(super) async fn packs(page: Page) -> Result<Response> {
    let outline = page.outline().await?;
    page.render(Packs {
        page: &page,
        outline: &outline,
        packs: page.one_page(&outline.packs),
        pager: page.pager(outline.packs.len() as u64),
    })
}

async fn filters(page: &Page) -> Result<EntryQuery> {
    let mut query = EntryQuery::default();
    query.kinds = page.optional::<EntryKind>("kind")?.map(KindSet::from);
    query.state = page.optional("state")?;
    query.pack = page.optional("pack")?;
    if query.pack.is_some() {
        let known = page
            .outline()
            .await?
            .pack_named(page.field("pack"))
            .cloned();
        query.pack = known.or(query.pack);
    }
    query.search = page.field("q").to_owned();
    Ok(query)
}

impl Packs<'_> {
    fn live(&self, pack: &Name) -> Vec<&IndirectAssignment> {
        let carried = Carried::Pack(pack.clone());
        let all = self.outline.indirect.iter();
        all.filter(|one| one.carried == carried).collect()
    }
}
