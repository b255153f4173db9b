//! Servers with a real store. Paused time stands still while a blocking task runs, so that is where
//! these wait for the store's thread.

use std::{
    cell::RefCell,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use rusqlite::Connection;
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use super::harness::*;
use crate::server::{Listeners, Location, Opening, Service, context::Context};

pub const INVITATION: &str = "room otter-lamp-mango-kite-pond-42";

/// X and O of a game in the room that `join` leads to, and the commands that bring them back.
pub async fn seated(world: &World, join: &str, moves: &str) -> ([Client; 2], [String; 2]) {
    let (mut x, mut o) = (world.menu(join).await, world.menu(join).await);
    let backs = [x.back_command().await, o.back_command().await];
    play(&mut x, &mut o, moves).await;
    ([x, o], backs)
}

thread_local! {
    /// Each test has a thread of its own, which outlasts its runtime and so its servers.
    static FOLDERS: RefCell<Vec<Folder>> = const { RefCell::new(Vec::new()) };
}

struct Folder(TempDir);

/// The store's thread would write its file again if that were deleted before its last commit.
impl Drop for Folder {
    fn drop(&mut self) {
        let began = Instant::now();
        while !is_unlocked(self.0.path()) && began.elapsed() < PATIENCE {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

fn is_unlocked(folder: &Path) -> bool {
    File::create(folder.join("rooms-0.lock")).unwrap().try_lock().is_ok()
}

/// One store, and the servers that have it in turn.
pub struct Disk(Location);

impl Disk {
    pub fn new() -> Disk {
        let folder = TempDir::new().unwrap();
        let location = Location::new(folder.path(), 0);
        FOLDERS.with_borrow_mut(|folders| folders.push(Folder(folder)));
        Disk(location)
    }

    pub fn location(&self) -> &Location {
        &self.0
    }

    pub fn path(&self) -> PathBuf {
        self.0.path()
    }

    /// Starts a server, once the last has let go of the store.
    pub async fn start(&self, config: Config) -> World {
        self.until_closed().await;
        let opened = Opening::begin(&self.0, false).unwrap().finish().await.unwrap();
        let mut service = Service::start(config, Listeners::default());
        service.start_store(opened).unwrap();
        let world = World::around(service);
        settle().await;
        world
    }

    pub async fn until_closed(&self) {
        let folder = self.0.folder().to_owned();
        eventually(move || is_unlocked(&folder)).await;
    }

    pub async fn restart(&self, mut world: World) -> World {
        world.signal();
        self.start(world.context.config.clone()).await
    }

    /// The file, as its host would open it.
    pub fn connect(&self) -> Connection {
        Connection::open(self.path()).unwrap()
    }

    pub fn rows(&self) -> u32 {
        self.connect().query_row("SELECT count(*) FROM rooms", [], |row| row.get(0)).unwrap()
    }
}

impl World {
    /// Waits until the store's thread has made `condition` true.
    pub async fn until(&self, condition: impl Fn(&Context) -> bool + Send + 'static) {
        settle().await;
        let context = self.context.clone();
        eventually(move || condition(&context)).await;
        settle().await;
    }

    /// The server's result. Its clients must have gone, since no time passes for their goodbyes.
    pub async fn until_stopped(self) -> io::Result<()> {
        let task = self.server.abort_handle();
        self.until(move |_| task.is_finished()).await;
        self.server.await.unwrap()
    }

    pub async fn until_saved(&self) {
        self.until(|it| it.metrics.rooms_unsaved.load(Relaxed) == 0).await;
    }
}

impl Client {
    /// Reads up to something that the store's thread brings about.
    pub async fn waits_for(&mut self, part: &str) -> String {
        let (mut text, began) = (self.read().await, Instant::now());
        while !text.contains(part) {
            assert!(began.elapsed() < PATIENCE, "no {part:?} in:\n{text}");
            spawn_blocking(|| std::thread::sleep(POLL_INTERVAL)).await.unwrap();
            text += &self.take();
        }
        text
    }
}

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

async fn eventually(has_happened: impl Fn() -> bool + Send + 'static) {
    let began = Instant::now();
    let waiting = spawn_blocking(move || {
        while !has_happened() {
            assert!(began.elapsed() < PATIENCE, "gave up waiting for the store");
            std::thread::sleep(POLL_INTERVAL);
        }
    });
    waiting.await.unwrap();
}
