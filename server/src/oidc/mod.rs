//! OpenID Connect: signing people in through a provider, and checking the tokens of CI jobs.

mod http;
mod issuers;
mod sign_in;

pub(crate) use issuers::Issuers;
pub(crate) use sign_in::{Flow, Provider};
