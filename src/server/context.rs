//! What all of one server's tasks share. No player and no game state is in here.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use futures::FutureExt;
use tokio_util::task::TaskTracker;

use super::{
    config::Config,
    deserted::DesertedRooms,
    directory::Directory,
    guesses::Guesses,
    monitoring::{GameLog, Metrics},
    secrets::Keys,
    thinker::Thinker,
};
use crate::{
    net::Player,
    protocol::{Event, GameNumber, Goodbye},
    session::Terms,
};

pub struct Context {
    pub config: Config,
    pub terms: Arc<Terms>,
    pub directory: Directory,
    pub keys: Keys,
    pub thinker: Thinker,
    pub guesses: Guesses,
    pub metrics: Arc<Metrics>,
    pub game_log: GameLog,
    pub deserted_rooms: DesertedRooms,
    /// The tables and goodbyes that stopping waits for.
    pub tasks: TaskTracker,
    games_started: AtomicU64,
}

impl Context {
    pub fn new(config: Config) -> Context {
        let first_move = config.turn_timeout.map(|turn| turn / 4);
        let metrics = Arc::new(Metrics::new());
        Context {
            terms: Arc::new(Terms {
                idle: config.idle_timeout,
                first_move,
                has_chat: config.has_chat,
                variant: config.variant,
                search_budget: config.search_budget,
            }),
            deserted_rooms: DesertedRooms::new(config.max_per_ip),
            guesses: Guesses::new(config.max_per_ip.is_some()),
            config,
            directory: Directory::default(),
            keys: Keys::default(),
            thinker: Thinker::default(),
            game_log: GameLog::new(metrics.clone()),
            metrics,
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
