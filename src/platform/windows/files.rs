//! Files and folders. Each has the access rights of its parent, which in a profile is private.

use std::{
    fs::{self, File, Metadata},
    io,
    os::windows::fs::{MetadataExt, OpenOptionsExt},
    path::Path,
};

/// The time of creation, since a file's number cannot be had without `unsafe`.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    (0, metadata.creation_time())
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

pub fn open_folder(path: &Path) -> io::Result<File> {
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn copy_owner(_: &Metadata, _: &Path) {}

pub fn lock_byte(_: &File, _: i32) -> bool {
    true
}
