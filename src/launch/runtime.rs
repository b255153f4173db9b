//! The runtime of a server that has one to itself.

use std::io;

use tokio::runtime::{Builder, Runtime};

use crate::game::SearchKind;

pub fn runtime() -> io::Result<Runtime> {
    // Keys need the generator, and so do tokio's hash maps, which would panic without it.
    getrandom::u32()
        .map_err(|it| io::Error::other(format!("the system gives no randomness: {it}")))?;
    // Most of a game's cost is in the kernel, and a second thread would only add wake-ups to it.
    // Each kind of search needs one blocking thread. There are no more, since the allocator keeps
    // a search's memory for each thread.
    Builder::new_current_thread().enable_all().max_blocking_threads(SearchKind::ALL.len()).build()
}
