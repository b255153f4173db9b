//! The runtime of a server that has one to itself.

use std::io;

use tokio::runtime::{Builder, Runtime};

pub fn runtime() -> io::Result<Runtime> {
    // Most of a game's cost is in the kernel, and a second thread would only add wake-ups to it.
    // Searches get one blocking thread, since the allocator keeps a search's memory for each
    // thread.
    Builder::new_current_thread().enable_all().max_blocking_threads(1).build()
}
