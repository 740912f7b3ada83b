//! Errors cross the network with their kind and hints.

use flicker_domain::{Error, ErrorKind, NextStep, Remedy};
use serde_json::{Value, json};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// A status travels in a header, which peers limit to 8 or 16 KiB.
const MESSAGE_BYTES: usize = 1_500;

pub fn status_of(error: Error) -> Status {
    let code = match error.kind {
        ErrorKind::Usage | ErrorKind::Invalid => Code::InvalidArgument,
        ErrorKind::TooLarge | ErrorKind::RateLimited => Code::ResourceExhausted,
        ErrorKind::NotFound => Code::NotFound,
        ErrorKind::Conflict => Code::FailedPrecondition,
        ErrorKind::Busy => Code::Aborted,
        ErrorKind::Unauthenticated => Code::Unauthenticated,
        ErrorKind::Denied => Code::PermissionDenied,
        ErrorKind::Unreachable => Code::Unavailable,
        _ => Code::Internal,
    };
    let cut = |text: &str| text[..text.floor_char_boundary(MESSAGE_BYTES)].to_owned();
    // A list that was cut short would not parse, so one that is too long is left out. The hints
    // still say it.
    let remedies = Some(remedies_as_json(&error).to_string())
        .filter(|json| json.len() <= MESSAGE_BYTES)
        .unwrap_or_default();
    let details = ErrorDetails::with_error_info(
        error.kind.to_string(),
        "flicker",
        [
            ("hints".to_owned(), cut(&error.hints.join("\n"))),
            ("remedies".to_owned(), remedies),
        ],
    );
    Status::with_error_details(code, cut(&error.message), details)
}

/// A status that Flicker did not send comes from the network, or from whatever stands in front of
/// the server.
pub fn error_of(status: &Status) -> Error {
    let Some(info) = status.get_details_error_info() else {
        let kind = match status.code() {
            Code::Unauthenticated => ErrorKind::Unauthenticated,
            Code::PermissionDenied => ErrorKind::Denied,
            Code::Unimplemented => {
                return Error::failed("the server does not have this call")
                    .hint("check its address, or upgrade it");
            }
            Code::OutOfRange => ErrorKind::TooLarge,
            _ => ErrorKind::Unreachable,
        };
        return Error::new(kind, status.message());
    };
    let hints = info
        .metadata
        .get("hints")
        .into_iter()
        .flat_map(|hints| hints.lines());
    let mut error = hints.fold(
        Error::new(
            info.reason.parse().unwrap_or(ErrorKind::Failed),
            status.message(),
        ),
        Error::hint,
    );
    let remedies = info
        .metadata
        .get("remedies")
        .and_then(|json| serde_json::from_str::<Vec<Value>>(json).ok());
    error.remedies = remedies
        .iter()
        .flatten()
        .filter_map(remedy_from_json)
        .collect();
    error
}

/// An error's remedies, as gRPC and HTTP callers get them.
pub fn remedies_as_json(error: &Error) -> Value {
    let as_json = |remedy: &Remedy| {
        json!({
            "step": remedy.step.to_string(),
            "subject": remedy.subject,
            "detail": remedy.detail,
            "personal": remedy.is_personal,
            "lead": remedy.lead,
            "tail": remedy.tail,
        })
    };
    error.remedies.iter().map(as_json).collect()
}

/// `None` for a step that only a later release knows.
fn remedy_from_json(json: &Value) -> Option<Remedy> {
    let text = |field: &str| json[field].as_str().unwrap_or_default();
    let step: NextStep = text("step").parse().ok()?;
    Some(
        step.on(text("subject"))
            .with(text("detail"))
            .personal(json["personal"] == true)
            .lead(text("lead"))
            .tail(text("tail")),
    )
}

#[test]
fn a_lost_race_is_aborted_and_keeps_its_kind() {
    let status = status_of(Error::new(ErrorKind::Busy, "the library has changed"));
    assert_eq!(status.code(), Code::Aborted);
    assert_eq!(error_of(&status).kind, ErrorKind::Busy);
}
