//! Writing files atomically, so that a kill or a full disk leaves no partial file where git or a
//! harness would find it.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flicker_domain::checkout::{NewFile, WorkTree, local_folder, local_ignore_file, local_scratch};
use flicker_domain::harness::FilePath;
use flicker_domain::{Error, Result};

use super::Folder;
use crate::files::{self, Failure};
use crate::parallel;

const IGNORE_ALL: &[u8] = b"*\n";

/// Runs just before a draft is renamed to its target. An error cancels the write.
type FinalCheck<'a> = &'a dyn Fn(&NewFile) -> Result<()>;

/// A file, with the temporary path that it is written to before it is renamed.
struct Draft<'a> {
    file: &'a NewFile,
    target: PathBuf,
    draft: PathBuf,
    /// It lies in a new folder, which is renamed whole.
    in_new_folder: bool,
}

impl Folder {
    /// Writes drafts in the scratch folder, then renames them to their targets. A new folder is
    /// built there and renamed whole, so that a harness never sees half a skill.
    pub(super) fn write_files(
        &self,
        files: &[&NewFile],
        final_check: FinalCheck<'_>,
    ) -> Result<()> {
        let (inside, outside): (Vec<&NewFile>, Vec<_>) = files
            .iter()
            .partition(|file| file.place.in_project().is_some());
        outside
            .into_iter()
            .try_for_each(|file| write_beside(file, &self.absolute(&file.place), final_check))?;
        if inside.is_empty() {
            return Ok(());
        }
        let scratch = self.scratch()?;
        // This maps each folder that does not exist yet to its draft.
        let mut new_folders: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        let mut drafts = Vec::with_capacity(inside.len());
        for (index, file) in inside.into_iter().enumerate() {
            let target = self.absolute(&file.place);
            let mut draft = scratch.path().join(index.to_string());
            let known = new_folders
                .range(..target.clone())
                .next_back()
                .map(|(folder, _)| folder.clone())
                .filter(|folder| target.starts_with(folder));
            let new_folder = known.or_else(|| {
                target
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| !folder.exists())
                    .last()
                    .map(Path::to_owned)
            });
            if let Some(folder) = &new_folder {
                draft = new_folders
                    .entry(folder.clone())
                    .or_insert(draft)
                    .join(target.strip_prefix(folder).unwrap_or(&target));
            }
            drafts.push(Draft {
                file,
                target,
                draft,
                in_new_folder: new_folder.is_some(),
            });
        }
        parallel::in_chunks(&drafts, |drafts| drafts.iter().try_for_each(Draft::write))
            .into_iter()
            .collect::<Result<()>>()?;

        let folders = new_folders
            .iter()
            .map(|(target, draft)| (target, draft, None));
        let single = drafts.iter().filter(|draft| !draft.in_new_folder);
        for (target, draft, file) in
            folders.chain(single.map(|draft| (&draft.target, &draft.draft, Some(draft.file))))
        {
            // A new folder needs no check, since a rename never replaces a folder that has content.
            if let Some(file) = file {
                final_check(file)?;
            }
            match rename(draft, target) {
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                    let mut moved = drafts
                        .iter()
                        .filter(|draft| draft.target.starts_with(target));
                    moved.try_for_each(|draft| {
                        write_beside(draft.file, &draft.target, final_check)
                    })?;
                }
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::NotADirectory
                    ) =>
                {
                    return Err(Error::changed_meanwhile(target.display()));
                }
                renamed => renamed.cannot("write", target)?,
            }
        }
        Ok(())
    }

    /// Removes the scratch folder, and the local folder too if only its `.gitignore` is left.
    pub(super) fn clear_scratch(&self) -> Result<()> {
        let Ok(scratch) = self.scratch_folder() else {
            return Ok(());
        };
        let local = self.absolute(&FilePath::from(local_folder()));
        if !local.is_dir() {
            self.prune(&[&local_folder().into()]);
            return Ok(());
        }
        if scratch.symlink_metadata().is_ok() {
            fs::remove_dir_all(&scratch).cannot("remove", &scratch)?;
        }
        let ignore_file = local_ignore_file();
        if fs::read_dir(&local)
            .cannot("read", &local)?
            .flatten()
            .any(|entry| entry.file_name() != ignore_file.file_name())
        {
            return self.ensure_gitignore();
        }
        self.remove(&[&FilePath::from(ignore_file)])
    }

    /// Returns the checkout's scratch folder. It fails if that is behind a link.
    fn scratch_folder(&self) -> Result<PathBuf> {
        let scratch = FilePath::from(local_scratch());
        if self.resolve(&scratch)? == scratch {
            Ok(self.absolute(&scratch))
        } else {
            Err(
                Error::conflict(format!("{scratch} is reached through a link"))
                    .hint("remove the link, then run the command again"),
            )
        }
    }

    fn scratch(&self) -> Result<tempfile::TempDir> {
        let scratch = self.scratch_folder()?;
        fs::create_dir_all(&scratch).cannot("create", &scratch)?;
        self.ensure_gitignore()?;
        tempfile::tempdir_in(&scratch).cannot("write in", &scratch)
    }

    fn ensure_gitignore(&self) -> Result<()> {
        let path = self.absolute(&FilePath::from(local_ignore_file()));
        if path.is_symlink() || !fs::read(&path).is_ok_and(|bytes| bytes.starts_with(IGNORE_ALL)) {
            let _ = fs::remove_file(&path);
            files::create(&path, IGNORE_ALL, 0o666).cannot("write", &path)?;
        }
        Ok(())
    }
}

impl Draft<'_> {
    fn write(&self) -> Result<()> {
        let old = if self.in_new_folder {
            None
        } else {
            fs::metadata(&self.target).ok()
        };
        let write = || write_draft(self.file, &self.draft, old.as_ref());
        let written = write().or_else(|error| match self.draft.parent() {
            Some(folder) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(folder).and_then(|()| write())
            }
            _ => Err(error),
        });
        written.cannot("write", &self.target)
    }
}

/// Writes through a draft next to the target, for a path that the scratch folder cannot be renamed
/// to. If a kill leaves the draft behind, the next write of that file removes it.
fn write_beside(file: &NewFile, target: &Path, final_check: FinalCheck<'_>) -> Result<()> {
    let draft = target.with_file_name(format!(
        ".flicker-{:?}.tmp",
        flicker_domain::model::Digest::of(file.place.as_str().as_bytes())
    ));
    let write = || {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        let _ = fs::remove_file(&draft);
        write_draft(file, &draft, fs::metadata(target).ok().as_ref())
    };
    let written = write()
        .cannot("write", target)
        .and_then(|()| final_check(file));
    let renamed = written.and_then(|()| rename(&draft, target).cannot("write", target));
    if renamed.is_err() {
        let _ = fs::remove_file(&draft);
    }
    renamed
}

/// Creates the draft, with the permissions of the file that it will replace, if there is one.
fn write_draft(file: &NewFile, draft: &Path, old: Option<&fs::Metadata>) -> io::Result<()> {
    let old = old
        .filter(|old| old.is_file())
        .map(fs::Metadata::permissions);
    let mode = match file.executable {
        Some(true) if file.private => 0o700,
        _ if file.private || old.is_some() => 0o600,
        Some(true) => 0o777,
        _ => 0o666,
    };
    let written = files::create(draft, &file.bytes, mode)?;
    if let Some(old) = old {
        written.set_permissions(file.executable.map_or(old.clone(), |executable| {
            with_exec_bit(old.mode(), executable)
        }))?;
    }
    if file.precious {
        written.sync_all()
    } else {
        Ok(())
    }
}

/// Renames a draft. If the target is a tree of empty folders, that is removed first.
fn rename(draft: &Path, target: &Path) -> io::Result<()> {
    fs::rename(draft, target).or_else(|error| {
        if error.kind() != io::ErrorKind::IsADirectory {
            return Err(error);
        }
        walkdir::WalkDir::new(target)
            .contents_first(true)
            .into_iter()
            .try_for_each(|entry| fs::remove_dir(entry?.path()))?;
        fs::rename(draft, target)
    })
}

/// Sets the execute bit for the owner and for whoever may read the file, or clears it for all.
pub(super) fn with_exec_bit(mode: u32, executable: bool) -> Permissions {
    Permissions::from_mode(if executable {
        mode | 0o100 | (mode & 0o044) >> 2
    } else {
        mode & !0o111
    })
}
