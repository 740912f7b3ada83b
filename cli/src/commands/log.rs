//! `flicker harness log`: the audit trail.

use flicker_domain::{Result, text};

use super::paged::Paged;
use crate::context::Context;
use crate::output::{Report, Table, cells};

pub(super) async fn log(paged: &Paged, cx: &Context) -> Result<Report> {
    let page = cx.library().await?.log(cx.owner(), paged.paging()).await?;
    let rows = page.items.iter().map(|event| {
        cells![
            text::timestamp(event.at),
            event.actor,
            event.action,
            event.detail
        ]
    });
    Ok(paged
        .report(page.items.len(), page.total, "event", "harness log", cx)
        .table(Table::new(
            "events",
            &["date", "actor", "action", "detail"],
            rows,
        )))
}
