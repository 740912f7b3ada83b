//! Hashing what is on disk. Every byte is read, since an edit can keep a file's size and time.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;

use flicker_domain::checkout::WorkTree;
use flicker_domain::harness::FilePath;
use flicker_domain::limits::SKILL_BYTES;
use flicker_domain::model::Fingerprint;
use flicker_domain::plan::{Node, Seen};
use rustix::fs::{Mode, OFlags};

use super::Folder;
use crate::files::relative;
use crate::parallel;

/// The flags for opening a file. `NONBLOCK` keeps a named pipe from blocking the sync.
const TO_READ: OFlags = OFlags::RDONLY
    .union(OFlags::NONBLOCK)
    .union(OFlags::CLOEXEC);

impl Folder {
    pub(super) fn look_at(&self, paths: &[&FilePath]) -> Vec<Seen> {
        let chunks = parallel::in_chunks(paths, |paths| {
            let (root, mut buffer) = (File::open(&self.root).ok(), Vec::new());
            paths
                .iter()
                .map(|path| self.inspect(path, root.as_ref(), &mut buffer))
                .collect::<Vec<_>>()
        });
        chunks.into_iter().flatten().collect()
    }

    fn inspect(&self, path: &FilePath, root: Option<&File>, buffer: &mut Vec<u8>) -> Seen {
        let (real, opened) = match root.and_then(|root| open_without_links(root, path)) {
            Some(opened) => (path.clone(), opened),
            None => match self.resolve(path) {
                Ok(real) => (
                    real.clone(),
                    rustix::fs::open(self.absolute(&real), TO_READ, Mode::empty())
                        .map(File::from)
                        .map_err(Into::into),
                ),
                Err(error) => {
                    return Seen {
                        real: path.clone(),
                        node: Node::Unusable(error.message),
                    };
                }
            },
        };
        let node = match opened.and_then(|file| self.node_of(&real, file, buffer)) {
            Ok(node) => node,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Node::Missing,
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => {
                Node::Obstructed(self.file_above(&real).into_iter().collect())
            }
            Err(error) => Node::Unusable(format!("{path} cannot be read: {error}")),
        };
        Seen { real, node }
    }

    fn node_of(&self, real: &FilePath, mut file: File, buffer: &mut Vec<u8>) -> io::Result<Node> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            let inside = walkdir::WalkDir::new(self.absolute(real))
                .into_iter()
                .flatten()
                .filter(|entry| !entry.file_type().is_dir());
            return Ok(Node::Obstructed(
                inside
                    .map(|entry| self.same_variant_as(real, entry.path()))
                    .take(20_000)
                    .collect(),
            ));
        }
        if !metadata.is_file() || metadata.len() > SKILL_BYTES.max {
            return Ok(Node::Unusable(format!(
                "{real} is not an ordinary file of up to 64 MiB"
            )));
        }
        let size = metadata.len() as usize;
        buffer.resize(buffer.len().max(size), 0);
        file.read_exact(&mut buffer[..size])?;
        Ok(Node::File {
            print: Fingerprint::of(&buffer[..size]),
            executable: metadata.permissions().mode() & 0o100 != 0,
        })
    }

    /// Returns the nearest existing ancestor, which is the file that blocks a path's folder.
    fn file_above(&self, real: &FilePath) -> Option<FilePath> {
        self.absolute(real)
            .ancestors()
            .find(|above| above.exists())
            .map(|file| self.same_variant_as(real, file))
    }

    /// Converts `path` to a project path if `other` is one, and to a user path otherwise.
    fn same_variant_as(&self, other: &FilePath, path: &std::path::Path) -> FilePath {
        let below = other.in_project().and_then(|_| relative(path, &self.root));
        below.map_or_else(
            || FilePath::User(path.to_string_lossy().into()),
            FilePath::Project,
        )
    }
}

/// Opens a file and proves that its path has no links, in one system call. Returns `None` if the
/// caller has to resolve the path itself.
#[cfg(target_os = "linux")]
fn open_without_links(root: &File, path: &FilePath) -> Option<io::Result<File>> {
    match rustix::fs::openat2(
        root,
        path.as_str(),
        TO_READ,
        Mode::empty(),
        rustix::fs::ResolveFlags::NO_SYMLINKS,
    ) {
        Ok(opened) => Some(Ok(opened.into())),
        Err(error) => (error == rustix::io::Errno::NOENT).then(|| Err(error.into())),
    }
}

#[cfg(not(target_os = "linux"))]
fn open_without_links(_: &File, _: &FilePath) -> Option<io::Result<File>> {
    None
}
