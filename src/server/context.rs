//! What all of one server's tasks share. No player and no game state is in here.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::FutureExt;
use tokio_util::task::TaskTracker;

use super::{Config, directory::Directory, gate::Gate, metrics::Metrics};
use crate::{net::Player, protocol::Goodbye};

pub struct Context {
    pub config: Config,
    pub gate: Arc<Gate>,
    pub directory: Directory,
    pub metrics: Arc<Metrics>,
    /// The tasks that stopping waits for.
    pub tasks: TaskTracker,
}

impl Context {
    pub fn new(config: Config) -> Context {
        let metrics = Arc::new(Metrics::new());
        Context {
            gate: Arc::new(Gate::new(&config, metrics.clone())),
            config,
            directory: Directory::default(),
            metrics,
            tasks: TaskTracker::new(),
        }
    }

    /// Closes a player's connection without making the caller wait.
    pub fn dismiss(&self, player: Box<Player>, goodbye: Goodbye) {
        // Most clients have hung up first, and closing them needs no task.
        let mut closing = Box::pin(player.close(goodbye));
        if closing.as_mut().now_or_never().is_none() {
            self.tasks.spawn(closing);
        }
    }
}

/// Locks even after a panic elsewhere, which must end no more than its own match. Our locks guard
/// only counts and lists, and no update can be left half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
