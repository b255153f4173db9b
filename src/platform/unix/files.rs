//! Files and folders: their owner, their identity and their locks.

use std::{
    fs::{DirBuilder, File, Metadata},
    io::{
        self,
        ErrorKind::{InvalidInput, PermissionDenied, Unsupported},
    },
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, lchown},
    path::Path,
};

/// Two numbers that no other file has at the same time.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// Makes a folder and those above it, as far as they are missing. Only their owner can read them.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a file for writing. If it is missing, this makes one that only its owner can read.
pub fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).mode(0o600).open(path)
}

pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Makes the names in a folder outlast a loss of power.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    match open_folder(path).and_then(|folder| folder.sync_all()) {
        // Some file systems cannot sync a folder, and a folder may allow only writing.
        Err(it) if matches!(it.kind(), InvalidInput | Unsupported | PermissionDenied) => Ok(()),
        result => result,
    }
}

/// Gives `path` the owner of `model`, if this user may. Only root may.
pub fn copy_owner(model: &Metadata, path: &Path) {
    let _ = lchown(path, Some(model.uid()), Some(model.gid()));
}

/// Locks one byte of a folder until `folder` is closed. Returns `false` if someone else has that
/// byte. A file system with no such locks never objects.
#[cfg(target_os = "linux")]
pub fn lock_byte(folder: &File, byte: i32) -> bool {
    use nix::{
        fcntl::{FcntlArg, fcntl},
        libc,
    };

    let lock = |kind| libc::flock {
        l_type: kind as _,
        l_whence: libc::SEEK_SET as _,
        l_start: byte.into(),
        l_len: 1,
        l_pid: 0,
    };
    // A folder takes only shared locks. So this takes one, and then asks whether anyone else's lock
    // would be in the way of an exclusive one.
    let mut rival = lock(libc::F_WRLCK);
    let asked = fcntl(folder, FcntlArg::F_OFD_SETLK(&lock(libc::F_RDLCK)))
        .and_then(|_| fcntl(folder, FcntlArg::F_OFD_GETLK(&mut rival)));
    asked.is_err() || rival.l_type == libc::F_UNLCK as libc::c_short
}

#[cfg(not(target_os = "linux"))]
pub fn lock_byte(_: &File, _: i32) -> bool {
    true
}
