//! Servers with a real store. Paused time stands still while a blocking task runs, so that is where
//! these wait for the store's thread.

use std::{
    fs::File,
    io,
    path::PathBuf,
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use rusqlite::Connection;
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use super::harness::*;
use crate::server::{Service, StoreFile, Writer, context::Context};

pub const INVITATION: &str = "room otter-lamp-mango-kite-pond-42";

/// X and O of a game in the room that `join` leads to, and the commands that bring them back.
pub async fn seated(world: &World, join: &str, moves: &str) -> ([Client; 2], [String; 2]) {
    let (mut x, mut o) = (world.menu(join).await, world.menu(join).await);
    let backs = [x.back_command().await, o.back_command().await];
    play(&mut x, &mut o, moves).await;
    ([x, o], backs)
}

/// One store, and the servers that have it in turn.
pub struct Disk(TempDir);

impl Disk {
    pub fn new() -> Disk {
        Disk(TempDir::new().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        StoreFile::path(self.0.path(), 0)
    }

    /// Starts a server, once the last has let go of the store.
    pub async fn start(&self, config: Config) -> World {
        self.until_closed().await;
        with_store(config, Writer::open(&self.path(), false).unwrap()).await
    }

    pub async fn until_closed(&self) {
        let path = self.path().with_extension("lock");
        eventually(move || File::create(&path).unwrap().try_lock().is_ok()).await;
    }

    /// Starts a server while another has the store, as `--reuse-port` does.
    pub async fn start_beside(&self, config: Config) -> World {
        with_store(config, Writer::open(&self.path(), true).unwrap()).await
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

async fn with_store(config: Config, writer: Writer) -> World {
    let mut service = Service::start(config);
    service.start_store(writer).unwrap();
    let world = World::around(service);
    settle().await;
    world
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
