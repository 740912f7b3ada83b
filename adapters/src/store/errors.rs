//! Turning a database's errors into ones that a user can act on.

use flicker_domain::{Error, Result};
use sea_orm::{DbErr, RuntimeErr, sqlx};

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
                None => not_connected(inner),
            },
            DbErr::ConnectionAcquire(_) => not_answering(&error),
            other => refused("", &other.to_string()),
        })
    }
}

fn not_connected(error: &sqlx::Error) -> Error {
    let tls = match error {
        sqlx::Error::Configuration(reason) => {
            return Error::usage(format!("the database's URL cannot be used: {reason}"));
        }
        sqlx::Error::Tls(reason) => {
            return Error::failed(format!("TLS with the database failed: {reason}"))
                .hint("check `sslmode` in its URL, and that it has TLS turned on");
        }
        sqlx::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    let Some(tls): Option<&rustls::Error> = tls else {
        return not_answering(error);
    };
    Error::failed(format!("TLS with the database failed: {tls}"))
        .hint(crate::remote::CERTIFICATE_HINT)
        .hint("`sslrootcert=FILE` in the URL does the same as SSL_CERT_FILE")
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
        // These are PostgreSQL's codes for lost connections, shutdowns and too many clients.
        None if code.starts_with("08") || code.starts_with("57") || code == "53300" => {
            return not_answering(reason);
        }
        _ if sqlite == Some(FULL) || code == "53100" => {
            return Error::failed("the disk that holds the database is full")
                .hint("free some space, then run the command again");
        }
        None if code.starts_with("28") => {
            "check the user and the password in its URL, and that pg_hba.conf lets them in"
        }
        None if code == "3D000" => "create that database, or check its name in the URL",
        None if code == "42501" => "grant this user the right to create and change tables there",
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
