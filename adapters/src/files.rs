//! Reading and writing single files, with errors that name them.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use bytes::Bytes;
use flicker_domain::limits::Limit;
use flicker_domain::model::{File, RelPath};
use flicker_domain::{Error, ErrorKind, Result};

/// Converts an I/O error into one that a user can act on.
pub(crate) trait Failure<T> {
    /// Says what could not be done, and to which path.
    fn cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Failure<T> for Result<T, E> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let (kind, hint) = match error.kind() {
                io::ErrorKind::NotFound => (ErrorKind::NotFound, "check the path"),
                io::ErrorKind::StorageFull => (ErrorKind::Failed, "free some space"),
                _ => (ErrorKind::Failed, "check the path and its permissions"),
            };
            Error::new(kind, format!("cannot {verb} {}: {error}", path.display()))
                .hint(format!("{hint}, then run the command again"))
        })
    }
}

/// Reads a file that the user names, or standard input for `-`. It stops just past the limit.
pub fn read_file(path: &Path, limit: Limit) -> Result<Bytes> {
    if path == Path::new("-") {
        read_limited(io::stdin().lock(), 0, path, limit)
    } else {
        let file = fs::File::open(path).cannot("read", path)?;
        read_limited(
            &file,
            file.metadata().cannot("read", path)?.len(),
            path,
            limit,
        )
    }
}

/// Reads `source` to its end, or fails past `limit`. `size` is the expected length, or 0 if that is
/// unknown.
pub(crate) fn read_limited(
    source: impl Read,
    size: u64,
    path: &Path,
    limit: Limit,
) -> Result<Bytes> {
    limit.check(path.display(), size)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source
        .take(limit.max + 1)
        .read_to_end(&mut bytes)
        .cannot("read", path)?;
    limit.check(path.display(), bytes.len())?;
    Ok(bytes.into())
}

/// Writes files below a folder. It refuses, writing nothing, if one would replace something else.
pub fn write_new_files(folder: &Path, files: &[File]) -> Result<()> {
    let mut missing = Vec::new();
    for file in files {
        let path = folder.join(file.path.as_str());
        if path.symlink_metadata().is_err() {
            missing.push((path, file));
        } else if !fs::read(&path).is_ok_and(|bytes| bytes == file.bytes) {
            return Err(Error::conflict(format!(
                "{} exists, and holds something else",
                path.display()
            ))
            .hint("choose another folder, or move that file"));
        }
    }
    for (path, file) in missing {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .cannot("create the folder of", &path)?;
        create(
            &path,
            &file.bytes,
            if file.executable { 0o777 } else { 0o666 },
        )
        .cannot("write", &path)?;
    }
    Ok(())
}

/// Creates a file that does not exist. The umask applies to `mode`.
pub(crate) fn create(path: &Path, bytes: &[u8], mode: u32) -> io::Result<fs::File> {
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Replaces a file in one step with one that only its owner can read.
pub(crate) fn write_private(path: &Path, bytes: &[u8], flush: bool) -> Result<()> {
    let folder = private_folder_of(path)?;
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        if flush {
            file.as_file().sync_all()?;
        }
        file.persist(path)?;
        Ok(())
    };
    write().cannot("write", path)
}

/// The folder that holds `path`. If it has to be made, only its owner can enter it.
pub(crate) fn private_folder_of(path: &Path) -> Result<&Path> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
        .cannot("create", folder)?;
    Ok(folder)
}

/// Locks a folder until the returned handle is dropped. There is no lock file, so a killed process
/// leaves nothing behind.
pub(crate) fn lock_folder(folder: &Path, exclusive: bool) -> Result<fs::File> {
    let handle = fs::File::open(folder).cannot("open", folder)?;
    let locked = if exclusive {
        handle.lock()
    } else {
        handle.lock_shared()
    };
    locked.cannot("lock", folder)?;
    Ok(handle)
}

/// Returns `path` as seen from `root`, or `None` if it is not below it or is no valid `RelPath`.
pub(crate) fn relative(path: &Path, root: &Path) -> Option<RelPath> {
    path.strip_prefix(root).ok()?.to_str()?.parse().ok()
}

/// A temporary folder that only its owner can enter, since it holds copies of private files.
pub(crate) fn private_scratch() -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("flicker-")
        .permissions(fs::Permissions::from_mode(0o700));
    builder.tempdir().cannot("write in", &std::env::temp_dir())
}
