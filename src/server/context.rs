//! What all of one server's tasks share. No player and no game state is in here.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use futures::FutureExt;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use super::{config::Config, directory::Directory, monitoring::Metrics, secrets::Keys};
use crate::{
    net::Player,
    protocol::{Event, GameNumber, Goodbye},
    session::Patience,
};

/// How many rooms may hold both seats at once. No connection counts against those, so without
/// a limit of their own they could be piled up without end.
const MAX_DESERTED_ROOMS: usize = 1024;

pub struct Context {
    pub config: Config,
    pub patience: Arc<Patience>,
    pub directory: Directory,
    pub keys: Keys,
    pub metrics: Arc<Metrics>,
    pub deserted_rooms: Arc<Semaphore>,
    /// The tables and goodbyes that stopping waits for.
    pub tasks: TaskTracker,
    games_started: AtomicU64,
}

impl Context {
    pub fn new(config: Config) -> Context {
        let first_move = config.turn_timeout.map(|turn| turn / 4);
        Context {
            patience: Arc::new(Patience { idle: config.idle_timeout, first_move }),
            config,
            directory: Directory::default(),
            keys: Keys::default(),
            metrics: Arc::new(Metrics::new()),
            deserted_rooms: Arc::new(Semaphore::new(MAX_DESERTED_ROOMS)),
            tasks: TaskTracker::new(),
            games_started: AtomicU64::new(0),
        }
    }

    pub fn next_game_number(&self) -> GameNumber {
        self.games_started.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Closes a player's connection without making the caller wait.
    pub fn dismiss(&self, player: Box<Player>, goodbye: Goodbye) {
        // Most clients have hung up first, and closing them needs no task.
        let mut closing = Box::pin(player.close(goodbye));
        if closing.as_mut().now_or_never().is_none() {
            self.tasks.spawn(closing);
        }
    }

    /// The same after a panic, with the `end` of their game. The player may be what caused it, and
    /// so is touched only in a task of its own.
    pub fn dismiss_after_panic(&self, mut player: Box<Player>, end: Option<Event>) {
        self.tasks.spawn(async move {
            if let Some(end) = end {
                player.session.tell(end);
            }
            player.close(Goodbye::Fault).await;
        });
    }
}
