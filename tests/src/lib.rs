//! What the stories, the end-to-end tests and adapter authors share.

pub mod conformance;
pub mod contract;
mod hand_made;
mod issuer;
pub mod manual;
pub mod released;
mod remote;
mod sandbox;
mod team;

pub use hand_made::write_hand_made_config;
pub use issuer::{SigningKey, StandInIssuer};
pub use remote::GitRemote;
pub use sandbox::{Run, Said, Sandbox, built, repository_file};
pub use team::{Answer, Served, Team, request};
