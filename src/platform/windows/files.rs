//! Files and folders. Each has the access rights of its parent, which in a profile is private.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}
