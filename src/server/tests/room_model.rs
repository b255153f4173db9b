//! Arrivals, drops, keys, visitors, moves and time in one room, in seeded random order, checked
//! against a small model of who may sit where and for how long.

use std::{
    collections::{HashMap, HashSet},
    thread,
    time::Duration,
};

use fastrand::Rng;
use serde_json::Value;
use tokio::time::{Instant, advance};

use super::{harness::*, stored::Disk};

const MINUTE: u64 = 60;
const DAY: u64 = 24 * 60 * MINUTE;

struct Kind {
    name: &'static str,
    is_invitation: bool,
    keep: u64,
    waits: &'static [u64],
}

/// A room as the model has it: the keys that work, and since when nobody has been connected.
#[derive(Default)]
struct Seats {
    keys: Vec<String>,
    /// In an invitation, the key of a friend who has never moved.
    unmoved_friend: Option<String>,
    empty_since: Option<Instant>,
}

struct Player {
    client: Client,
    room: usize,
    /// The last snapshot.
    screen: Value,
}

struct Run {
    world: World,
    kind: &'static Kind,
    rooms: Vec<Seats>,
    /// The room that the name leads to.
    named: Option<usize>,
    players: Vec<Player>,
    /// A spectator who sees everything, and their last snapshot.
    projector: (Client, Value),
    every_key: Vec<String>,
    /// For each game, the longest list of moves that anyone has seen, and each mark's key.
    games: HashMap<u64, (Vec<Value>, HashMap<String, String>)>,
    /// How often each outcome of an arrival came up.
    outcomes: HashMap<&'static str, usize>,
}

/// A snapshot without what depends on the moment at which it was sent.
fn screen(snapshot: &Value) -> Value {
    let mut screen = snapshot.clone();
    screen
        .as_object_mut()
        .unwrap()
        .retain(|field, _| !matches!(&**field, "seconds_left" | "seconds_held" | "chat"));
    screen
}

fn last_snapshot(objects: &[Value]) -> Option<Value> {
    objects.iter().rfind(|it| it["type"] == "snapshot").map(screen)
}

fn key_in(screen: &Value) -> String {
    screen["key"].as_str().unwrap().to_owned()
}

impl Run {
    async fn new(world: World, kind: &'static Kind) -> Run {
        let projector = (world.menu(&format!("watch {}", kind.name)).await, Value::Null);
        let (rooms, named, players, every_key, games, outcomes) = Default::default();
        Run { world, kind, rooms, named, players, projector, every_key, games, outcomes }
    }

    /// Restarts the server. Whoever was connected comes back, X first, to the screen that they had.
    async fn restart(&mut self, disk: &Disk) {
        self.world.signal();
        self.world = disk.start(self.world.context.config.clone()).await;
        self.projector.0 = self.world.menu(&format!("watch {}", self.kind.name)).await;
        let mut before = std::mem::take(&mut self.players);
        before.sort_by_key(|it| it.screen["you"] != "X");
        for player in &before {
            self.come_back(key_in(&player.screen), false).await;
        }
        self.follow().await;
        // The numbers of the other games are free again.
        self.games.retain(|&game, _| self.projector.1["game"] == game);
        for (mut before, after) in before.into_iter().zip(&self.players) {
            // An absence starts anew.
            before.screen["may_claim"] = false.into();
            assert_eq!(before.screen, after.screen);
        }
    }

    async fn step(&mut self, rng: &mut Rng) {
        let player = rng.choice(0..self.players.len());
        match (rng.u8(..20), player) {
            (0..3, _) => self.join(rng.bool()).await,
            (3..6, _) if !self.every_key.is_empty() => {
                let key = self.every_key.iter().rev().take(3).nth(rng.usize(..3));
                self.come_back(key.unwrap_or(&self.every_key[0]).clone(), rng.bool()).await;
            }
            (6..8, _) => self.pass_time(*rng.choice(self.kind.waits).unwrap()).await,
            (8..10, Some(index)) => drop(self.players.remove(index)),
            (10, Some(index)) => {
                let mut player = self.players.remove(index);
                player.client.send(rng.choice(["leave", "quit"]).unwrap()).await;
                let key = key_in(&player.screen);
                self.rooms[player.room].keys.retain(|it| self.kind.is_invitation || *it != key);
            }
            (11..14, Some(index)) => {
                // With no offer to answer, `no` is queued as a move.
                let (no, yes) = ("no\ncancel", "rematch");
                let lines = ["resign", yes, yes, yes, no, "claim", "name Ann", "say hi"];
                self.players[index].client.send(rng.choice(lines).unwrap()).await;
            }
            (_, Some(_)) => {
                let is_on_turn = |it: &&mut Player| it.screen["turn"] == it.screen["you"];
                if let Some(Player { client, screen, room }) =
                    self.players.iter_mut().find(is_on_turn)
                {
                    self.rooms[*room].unmoved_friend.take_if(|key| *key == key_in(screen));
                    let chosen = rng.choice(screen["legal"].as_array().unwrap()).unwrap();
                    let mut moves = screen["moves"].as_array().unwrap().clone();
                    moves.push(chosen.clone());
                    self.games.entry(screen["game"].as_u64().unwrap()).or_default().0 = moves;
                    client.send(&chosen.to_string()).await;
                }
            }
            _ => {}
        }
        // A game that follows many cancelled ones starts this much later.
        advance(Duration::from_millis(250)).await;
        self.follow().await;
        self.check_screens().await;
    }

    async fn arrive(&self, line: &str, is_web: bool) -> (Client, Option<Value>) {
        let mut client =
            if is_web { self.world.browser(line).await } else { self.world.menu(line).await };
        let screen = last_snapshot(&client.objects().await);
        (client, screen)
    }

    async fn join(&mut self, is_web: bool) {
        let here = Vec::from_iter(self.players.iter().filter(|it| Some(it.room) == self.named));
        let present = here.first().map(|it| (key_in(&it.screen), it.screen["phase"] == "playing"));
        let members = self.named.map_or(0, |room| self.rooms[room].keys.len());
        let friend = self.named.and_then(|room| self.rooms[room].unmoved_friend.clone());
        let absent_friend = friend.filter(|key| here.iter().all(|it| key_in(&it.screen) != *key));
        let outcome = match (members, here.len(), self.kind.is_invitation) {
            (0, ..) | (2, 0, false) => "new room",
            (1, ..) => "free seat",
            (2, 1, false) if present.as_ref().is_some_and(|(_, is_playing)| !is_playing) => {
                "replaces"
            }
            (2, _, true) if absent_friend.is_some() => "replaces the friend",
            _ => "view",
        };
        *self.outcomes.entry(outcome).or_default() += 1;
        let (client, screen) = self.arrive(&format!("room {}", self.kind.name), is_web).await;
        let screen = screen.unwrap();
        assert_eq!(screen["you"].is_null(), outcome == "view", "{outcome}: {screen}");
        match outcome {
            "view" => return,
            "new room" => {
                self.named = Some(self.rooms.len());
                self.rooms.push(Seats::default());
            }
            "replaces" => self.rooms[self.named.unwrap()].keys = vec![present.unwrap().0],
            "replaces the friend" => {
                let is_kept = |key: &String| Some(key) != absent_friend.as_ref();
                self.rooms[self.named.unwrap()].keys.retain(is_kept);
                self.games.values_mut().for_each(|(_, keys)| keys.retain(|_, key| is_kept(key)));
            }
            _ => {}
        }
        assert_eq!(screen["score"], serde_json::json!({"x": 0, "o": 0, "draws": 0}));
        let room = self.named.unwrap();
        self.rooms[room].keys.push(key_in(&screen));
        if self.kind.is_invitation && members > 0 {
            self.rooms[room].unmoved_friend = Some(key_in(&screen));
        }
        self.every_key.push(key_in(&screen));
        self.players.push(Player { client, room, screen });
    }

    async fn come_back(&mut self, key: String, is_web: bool) {
        let room = self.rooms.iter().position(|room| room.keys.contains(&key));
        *self.outcomes.entry(room.map_or("wrong key", |_| "key")).or_default() += 1;
        let (client, screen) = self.arrive(&format!("back {key}"), is_web).await;
        assert_eq!(screen.is_some(), room.is_some(), "{screen:?}");
        let Some((room, screen)) = room.zip(screen) else { return };
        if let Some(index) = self.players.iter().position(|it| key_in(&it.screen) == key) {
            let mut replaced = self.players.remove(index);
            replaced.client.is_closed_after(&["replaced"]).await;
            assert_eq!(screen, replaced.screen);
        }
        if self.players.iter().all(|it| it.room != room) {
            self.named.get_or_insert(room);
        }
        self.players.push(Player { client, room, screen });
    }

    /// A minute at a time while that can matter, so that the model sees who is closed, and when.
    async fn pass_time(&mut self, seconds: u64) {
        let step = if self.kind.is_invitation { seconds } else { seconds.min(MINUTE) };
        for _ in 0..seconds / step {
            advance(Duration::from_secs(step)).await;
            self.follow().await;
        }
    }

    /// Reads what everyone has been sent, and brings the model up to date.
    async fn follow(&mut self) {
        // The model sees a departure some milliseconds late, so it steps over the moment of expiry.
        let is_near = |since: Instant| since.elapsed().as_secs().abs_diff(self.kind.keep) <= 1;
        while self.rooms.iter().any(|room| room.empty_since.is_some_and(is_near)) {
            advance(Duration::from_secs(1)).await;
        }
        for mut player in std::mem::take(&mut self.players) {
            let objects = player.client.objects().await;
            player.screen = last_snapshot(&objects).unwrap_or(player.screen);
            if objects.iter().any(|it| it.to_string().contains("To wait here again")) {
                self.rooms[player.room].keys.retain(|it| *it != key_in(&player.screen));
            } else if !player.client.is_closed {
                self.players.push(player);
            }
        }
        let (client, screen) = &mut self.projector;
        *screen = last_snapshot(&client.objects().await).unwrap_or(screen.take());
        for (index, room) in self.rooms.iter_mut().enumerate() {
            let is_empty = self.players.iter().all(|it| it.room != index);
            room.empty_since = is_empty.then(|| room.empty_since.unwrap_or_else(Instant::now));
            let kept_for = Duration::from_secs(self.kind.keep);
            room.keys.retain(|_| room.empty_since.is_none_or(|it| it.elapsed() < kept_for));
            self.named.take_if(|&mut named| named == index && room.keys.is_empty());
        }
    }

    async fn check_screens(&mut self) {
        let (_, fresh) = self.arrive(&format!("watch {}", self.kind.name), false).await;
        assert_eq!(fresh.as_ref(), Some(&self.projector.1));
        for screen in self.players.iter().map(|it| &it.screen).chain([&self.projector.1]) {
            let Some(game) = screen["game"].as_u64() else { continue };
            let (moves, keys) = self.games.entry(game).or_default();
            assert_eq!(screen["moves"].as_array(), Some(&*moves), "an accepted move is lost");
            if let Some(mark) = screen["you"].as_str() {
                assert_eq!(*keys.entry(mark.to_owned()).or_insert(key_in(screen)), key_in(screen));
            }
        }
    }
}

const NAMED: Kind = Kind {
    name: "den",
    is_invitation: false,
    keep: 15 * MINUTE,
    waits: &[7, 40, MINUTE, 8 * MINUTE],
};
const INVITATION: Kind = Kind {
    name: "otter-lamp-mango-kite-pond-42",
    is_invitation: true,
    keep: 30 * DAY,
    waits: &[40, DAY, 29 * DAY, 30 * DAY],
};

async fn run(kind: &'static Kind, expected: &[&str]) {
    let mut outcomes = HashMap::new();
    for seed in 0..25 {
        let (mut run, mut rng) = (Run::new(World::json(), kind).await, Rng::with_seed(seed));
        run.outcomes = outcomes;
        for _ in 0..200 {
            run.step(&mut rng).await;
        }
        outcomes = run.outcomes;
    }
    assert!(expected.iter().all(|it| outcomes.get(it) > Some(&20)), "{outcomes:?}");
}

#[tokio::test(start_paused = true)]
async fn a_named_room_keeps_its_seats_moves_and_screen() {
    run(&NAMED, &["new room", "free seat", "replaces", "view", "key", "wrong key"]).await;
}

#[tokio::test(start_paused = true)]
async fn an_invitation_keeps_its_seats_moves_and_screen() {
    run(&INVITATION, &["new room", "free seat", "replaces the friend", "view", "key", "wrong key"])
        .await;
}

/// Returns the phases in which the server was restarted.
#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn run_with_restarts(kind: &'static Kind, seed: u64) -> Vec<String> {
    let (disk, mut rng, mut phases) = (Disk::new(), Rng::with_seed(seed), Vec::new());
    let mut run = Run::new(disk.start(JSON).await, kind).await;
    for _ in 0..200 {
        run.step(&mut rng).await;
        // The model does not say which of two rooms has their name after a restart.
        let rooms = run.rooms.iter().filter(|it| !it.keys.is_empty()).count();
        if rooms == 1 && run.named.is_some() && rng.u8(..8) == 0 {
            run.restart(&disk).await;
            phases.extend(run.players.iter().map(|it| it.screen["phase"].to_string()));
        }
    }
    phases
}

#[test]
fn a_room_is_the_same_after_a_restart_at_any_point() {
    // Side by side, since most of the time goes on waiting for the store.
    let spawn = |(seed, kind)| thread::spawn(move || run_with_restarts(kind, seed));
    let runs = Vec::from_iter((0..6).zip([&NAMED, &INVITATION].into_iter().cycle()).map(spawn));
    let phases: HashSet<_> = runs.into_iter().flat_map(|it| it.join().unwrap()).collect();
    assert_eq!(phases.len(), 3);
}
