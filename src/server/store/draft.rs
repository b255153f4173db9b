//! A file that gets its name only once it is whole and on disk.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::platform::files::sync_folder;

/// A temporary file beside its target, which only its owner can read. Dropping it deletes it.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// `target` is an absolute path.
    pub fn write(target: &Path, bytes: &[u8]) -> io::Result<Draft> {
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix("tictactoe-").suffix(".part").tempfile_in(folder_of(target))?;
        file.as_file().write_all(bytes)?;
        Ok(Draft { file, target: target.to_owned() })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Replaces the target. `before_rename` runs once the disk has the whole draft.
    pub fn publish<T>(self, before_rename: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        self.file.as_file().sync_all()?;
        let result = before_rename()?;
        self.file.persist(&self.target)?;
        sync_folder(folder_of(&self.target))?;
        Ok(result)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
