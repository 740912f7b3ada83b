//! What the stories, the end-to-end tests and adapter authors share.

pub mod conformance;
pub mod contract;
mod hand_made;
mod issuer;
#[doc(hidden)]
pub mod manual;
#[doc(hidden)]
pub mod released;
mod remote;
mod sandbox;
mod team;

#[doc(hidden)]
pub use hand_made::write_hand_made_config;
#[doc(hidden)]
pub use issuer::{SigningKey, StandInIssuer};
#[doc(hidden)]
pub use remote::GitRemote;
#[doc(hidden)]
pub use sandbox::built_example;
pub use sandbox::{Run, Said, Sandbox, built, repository_file};
pub use team::{Answer, Served, Team, request};
