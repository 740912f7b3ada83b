//! Names that git cannot check out as they are on every system.

use super::{Check, FileWarnings};
use crate::text;

/// Warns of each part of a path, or of an entry's name, that another system cannot take.
pub(crate) fn check_name(name: &str, warnings: &mut FileWarnings<'_>) {
    for part in name.split('/') {
        if let Some(reason) = windows_refusal(part) {
            let message = format!("Windows cannot check out {part:?}, since {reason}");
            warnings.warn(Check::FileName, 1, message, "rename it");
        } else if !part.is_ascii() && text::composed(part) != part {
            let message =
                format!("git on macOS renames {part:?}, since its accents are decomposed");
            warnings.warn(Check::FileName, 1, message, "type its name again");
        }
    }
}

fn windows_refusal(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next()?.trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port =
        port.is_some_and(|rest| rest.chars().count() == 1 && "123456789¹²³".contains(rest));
    if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()) {
        Some("that is the name of a device")
    } else if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("it holds one of < > : \" | ? *")
    } else if name.ends_with(['.', ' ']) {
        Some("it ends in a dot or a space")
    } else {
        None
    }
}

#[test]
fn windows_refuses_devices_some_characters_and_some_endings() {
    for name in [
        "aux",
        "Nul.tar.gz",
        "com1.md",
        "LPT²",
        "con .txt",
        "a:b",
        "why?",
        "v1.",
        "end ",
    ] {
        assert!(windows_refusal(name).is_some(), "{name}");
    }
    for name in [
        "auxiliary.md",
        "com",
        "com10",
        "com12",
        "my.con",
        ".env",
        "café.md",
    ] {
        assert_eq!(windows_refusal(name), None, "{name}");
    }
}
