//! Putting the rules of one scope in order.

use askama::Template;
use axum::response::Response;
use flicker_domain::Result;
use flicker_domain::library::Audience;
use flicker_domain::model::{Name, Owner};

use super::page::{Done, Page, Pager};

#[derive(Template)]
#[template(path = "order.html")]
struct Order<'a> {
    page: &'a Page,
    owner: Owner,
    audience: Audience,
    rules: Vec<Row<'a>>,
    pager: Pager,
    may_change: bool,
}

struct Row<'a> {
    number: usize,
    name: &'a Name,
    above: Option<&'a Name>,
    below: Option<&'a Name>,
}

fn scope_of(page: &Page) -> Result<(Owner, Audience)> {
    let owner = page.optional("whose")?.unwrap_or(Owner::Org);
    Ok((owner, page.optional("in")?.unwrap_or(Audience::Everywhere)))
}

pub(super) async fn show(page: Page) -> Result<Response> {
    let (owner, audience) = scope_of(&page)?;
    let names = page.service().rule_order(owner, &audience).await?;
    let rows = names.iter().enumerate().map(|(at, name)| Row {
        number: at + 1,
        name,
        above: names[..at].last(),
        below: names.get(at + 1),
    });
    let is_members = owner == Owner::Personal || matches!(audience, Audience::Project(_));
    page.render(Order {
        page: &page,
        owner,
        may_change: is_members || page.caller().is_manager(),
        audience,
        rules: page.one_page(rows),
        pager: page.pager(names.len() as u64),
    })
}

/// Puts two rules in the order that the form gives. No other rule moves, whatever has changed since
/// the page was shown.
pub(super) async fn swap(page: &mut Page) -> Result<Done> {
    let (owner, audience) = scope_of(page)?;
    let rules = page.field("order").split(' ').map(str::parse);
    let rules = rules.collect::<Result<Vec<Name>>>()?;
    page.apply(owner, vec![audience.arrange(rules)]).await
}
