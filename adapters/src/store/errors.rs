//! Turning a database's errors into ones that a user can act on.

use flicker_domain::{Error, Result};
use sea_orm::{DbErr, RuntimeErr};

pub(super) trait Stored<T> {
    fn stored(self) -> Result<T>;
}

impl<T> Stored<T> for Result<T, DbErr> {
    fn stored(self) -> Result<T> {
        self.map_err(|error| match &error {
            DbErr::Conn(RuntimeErr::SqlxError(inner))
            | DbErr::Exec(RuntimeErr::SqlxError(inner))
            | DbErr::Query(RuntimeErr::SqlxError(inner)) => match inner.as_database_error() {
                Some(refusal) => refused(&refusal.code().unwrap_or_default(), refusal.message()),
                None => not_answering(inner),
            },
            DbErr::ConnectionAcquire(_) => not_answering(&error),
            other => refused("", &other.to_string()),
        })
    }
}

fn not_answering(reason: impl std::fmt::Display) -> Error {
    Error::unreachable(format!("the database does not answer: {reason}")).hint("try again")
}

/// Classifies an error by the database's code. PostgreSQL's codes have five characters, and
/// SQLite's are shorter.
fn refused(code: &str, reason: &str) -> Error {
    const BUSY: u32 = 5;
    const READ_ONLY: u32 = 8;
    const IO_ERROR: u32 = 10;
    const FULL: u32 = 13;
    const CANNOT_OPEN: u32 = 14;
    // The low byte of an SQLite code is its class.
    let sqlite = if code.len() < 5 {
        code.parse::<u32>().ok().map(|code| code & 0xff)
    } else {
        None
    };
    let hint = match sqlite {
        Some(BUSY) => return not_answering(reason),
        // These are PostgreSQL's classes for lost connections and for shutdowns.
        None if code.starts_with("08") || code.starts_with("57") => {
            return not_answering(reason);
        }
        _ if sqlite == Some(FULL) || code == "53100" => {
            return Error::failed("the disk that holds the database is full")
                .hint("free some space, then run the command again");
        }
        Some(IO_ERROR | CANNOT_OPEN | READ_ONLY) => {
            "check that its disk has free space, and that you may write in its folder"
        }
        _ => "if it is damaged, run `flicker admin restore FILE` on a new one",
    };
    Error::failed(format!("the database failed: {reason}")).hint(hint)
}

#[cfg(test)]
mod tests {
    use super::refused;

    #[test]
    fn a_full_disk_is_not_called_damage() {
        for code in ["13", "53100"] {
            assert_eq!(
                refused(code, "no space").message,
                "the disk that holds the database is full"
            );
        }
    }
}
