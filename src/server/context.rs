//! What all of one server's tasks share. No player and no game state is in here.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use futures::FutureExt;
use tokio_util::task::TaskTracker;

use super::{
    addresses::AddressBook,
    config::Config,
    directory::Directory,
    monitoring::{GameLog, Metrics},
    room::Room,
    secrets::Keys,
};
use crate::{
    game::Mark,
    net::Player,
    protocol::{
        Ending, Endpoints, Event, GameNumber, Goodbye, Info, Name, Notice, PlayerId, RoomKind,
    },
    scheduler::SearchScheduler,
    session::Lookup,
};

pub struct Context {
    pub config: Config,
    pub addresses: AddressBook,
    pub directory: Directory,
    pub keys: Keys,
    pub searches: SearchScheduler,
    pub metrics: Arc<Metrics>,
    pub game_log: GameLog,
    /// The tables and goodbyes that stopping waits for.
    pub tasks: TaskTracker,
    instance: u64,
    games_started: AtomicU64,
    guests_admitted: AtomicU64,
}

impl Context {
    pub fn new(config: Config) -> Context {
        let metrics = Arc::new(Metrics::new());
        Context {
            addresses: AddressBook::new(&config),
            config,
            directory: Directory::default(),
            keys: Keys::default(),
            searches: SearchScheduler::default(),
            game_log: GameLog::new(metrics.clone()),
            metrics,
            tasks: TaskTracker::new(),
            instance: fastrand::u64(..),
            games_started: AtomicU64::new(0),
            guests_admitted: AtomicU64::new(0),
        }
    }

    pub fn next_game_number(&self) -> GameNumber {
        self.games_started.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn next_guest(&self) -> PlayerId {
        self.guests_admitted.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Keeps later games and guests from getting the numbers that a restored room shows.
    pub fn skip_numbers_of(&self, room: &Room) {
        self.games_started.fetch_max(room.game_number(), Ordering::Relaxed);
        for mark in Mark::BOTH {
            if let Name::Guest(id) = room.names[mark] {
                self.guests_admitted.fetch_max(id, Ordering::Relaxed);
            }
        }
    }

    /// How a friend of `player` can reach the server.
    pub fn endpoints(&self, player: &mut Player) -> Endpoints {
        let Config { advertised, game_port, menu_port, web_port, .. } = &self.config;
        let page = advertised.page.clone().or_else(|| player.page(*web_port));
        let telnet = advertised.telnet.clone();
        Endpoints { page, telnet, menu_port: *menu_port, game_port: *game_port }
    }

    /// Answers a lookup, which is the same in the lobby and at a table.
    pub fn answer(&self, player: &mut Player, lookup: Lookup) {
        let notice = match lookup {
            Lookup::Games => self.directory.newest(),
            Lookup::Info => Notice::Info(Box::new(Info {
                name: player.session.profile().name().clone(),
                variant: player.session.profile().variant(),
                motd: self.config.motd.clone(),
                has_chat: self.config.has_chat,
                has_rematch: !self.config.once,
                endpoints: self.endpoints(player),
                instance: self.instance,
            })),
            Lookup::Moves(game) => Notice::Moves {
                link: self.endpoints(player).link_to_game(&game),
                chosen: player.session.profile().variant(),
                game,
            },
        };
        player.session.tell(notice);
    }

    /// Ends the running game of `room`, if any, and returns the event that tells so.
    pub fn end_game(&self, room: &mut Room, ending: Ending) -> Option<Event> {
        let age = room.end(ending)?.began.elapsed();
        let view = room.view();
        if view.kind == RoomKind::Public {
            self.directory.unlist(&view);
        }
        self.metrics.game_ended(ending);
        self.game_log.record(&view, room.guests(), ending, age);
        Some(Event::End(view.into(), ending))
    }

    /// Closes a player's connection without making the caller wait. A task is spawned only if
    /// closing cannot finish at once.
    pub fn dismiss(&self, player: Box<Player>, goodbye: Goodbye) {
        let mut closing = Box::pin(player.close(goodbye));
        if closing.as_mut().now_or_never().is_none() {
            self.tasks.spawn(closing);
        }
    }

    /// Closes a player's connection after a panic, with the last `news` of their game. The player
    /// may be what caused the panic, and so is touched only in a task of its own.
    pub fn dismiss_after_panic(&self, mut player: Box<Player>, news: Option<Event>) {
        self.tasks.spawn(async move {
            if let Some(news) = news {
                player.session.tell(news);
            }
            player.close(Goodbye::Fault).await;
        });
    }
}
