//! The file of the socket for `tictactoe admin`. It is beside the store, and belongs to the server
//! that holds the store's lock.

use std::{
    fs,
    io::{self, ErrorKind},
    mem,
    path::PathBuf,
};

use tokio::sync::mpsc::UnboundedSender;
use tracing::warn;

use super::file_id::FileId;
use crate::platform::local_socket::{Listener, listen};

pub struct SocketFile {
    path: PathBuf,
    id: Option<FileId>,
    listeners: UnboundedSender<Listener>,
    has_warned: bool,
}

impl SocketFile {
    /// Each listener that is bound to `path` goes to `listeners`. Needs a runtime.
    pub fn new(path: PathBuf, listeners: UnboundedSender<Listener>) -> SocketFile {
        let mut file = SocketFile { path, id: None, listeners, has_warned: false };
        file.renew();
        file
    }

    /// Listens anew unless the file is in place. A failure does not stop the server.
    pub fn renew(&mut self) {
        if !self.is_in_place()
            && let Err(error) = self.bind()
            && error.kind() != ErrorKind::Unsupported
            && !mem::replace(&mut self.has_warned, true)
        {
            warn!(socket = ?self.path, %error, "tictactoe admin cannot reach this server");
        }
    }

    fn bind(&mut self) -> io::Result<()> {
        let listener = listen(&self.path)?;
        self.id = Some(FileId::of(&fs::metadata(&self.path)?));
        let _ = self.listeners.send(listener);
        Ok(())
    }

    fn is_in_place(&self) -> bool {
        self.id.as_ref().is_some_and(|id| id.is_at(&self.path))
    }
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
