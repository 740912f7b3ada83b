//! Spooling the body of a request whose caller is known.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use flicker_domain::accounts::Admission;

use super::Refused;
use crate::app::App;
use crate::cookies::SignedIn;
use crate::limits::{BodyLimit, CutShort};
use crate::refusal::not_authenticated;

pub(super) async fn receive_whole(
    State((app, limit)): State<(App, BodyLimit)>,
    request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let (mut head, body) = request.into_parts();
    let with_credential = head.extensions.get().map(Admission::caller);
    let with_session = head
        .extensions
        .get()
        .map(|visitor: &SignedIn| &visitor.caller);
    let caller = with_credential
        .or(with_session)
        .ok_or_else(not_authenticated)?;
    // A read-only key is told so before it has sent everything.
    if limit == BodyLimit::Write {
        caller.may_write(caller.natural_owner())?;
    }
    let mut received = app.large_bodies.receive(caller.org.id, body, limit).await?;
    if received.is_cut {
        head.extensions.insert(CutShort);
    }
    let body = std::mem::take(&mut received.body);
    Ok(next.run(Request::from_parts(head, body)).await)
}
