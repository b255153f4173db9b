//! What tells a file from another that later has the same name.

use std::{
    fs::{self, Metadata},
    path::Path,
};

use crate::platform::files::identity;

#[derive(PartialEq)]
pub struct FileId((u64, u64));

impl FileId {
    pub fn of(metadata: &Metadata) -> FileId {
        FileId(identity(metadata))
    }

    pub fn is_at(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|it| FileId::of(&it) == *self)
    }
}
