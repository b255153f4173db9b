//! Random registering, logins, new keys, challenges, blocks, games, kills and expiry.
//!
//! The model knows only what the clients were told: the keys, and the games that they saw end.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{results::whole_history, *};
use crate::server::tests::stored::Disk;

const CLIENTS: usize = 6;
const STEPS: usize = 800;

struct Tracked {
    client: Client,
    account: Option<String>,
    /// The key that the client has last typed after `back`.
    seat_key: Value,
    snapshot: Value,
}

/// A game between two accounts, with the name of its winner.
struct Counted {
    players: [String; 2],
    winner: Option<String>,
}

struct Model {
    rng: Rng,
    disk: Disk,
    world: World,
    clients: Vec<Tracked>,
    /// The key of each account that exists. No name is used twice.
    keys: BTreeMap<String, String>,
    dead_keys: Vec<String>,
    seat_keys: Vec<String>,
    rooms: Vec<String>,
    /// By the room, or the server's start, and the game's number.
    games: BTreeMap<(String, u64), Counted>,
    /// For each game's number, after how many kills such a game was last seen running.
    starts: BTreeMap<u64, usize>,
    registered: usize,
    kills: usize,
}

impl Model {
    async fn new(seed: u64) -> Model {
        let disk = Disk::new();
        let (world, rng) = (disk.start(JSON).await, Rng::with_seed(seed));
        let (clients, keys, dead_keys, seat_keys, rooms, games, starts, registered, kills) =
            Default::default();
        Model {
            rng,
            disk,
            world,
            clients,
            keys,
            dead_keys,
            seat_keys,
            rooms,
            games,
            starts,
            registered,
            kills,
        }
    }

    async fn step(&mut self) {
        while self.clients.len() < CLIENTS {
            let client = self.world.menu("").await;
            let (account, seat_key, snapshot) = Default::default();
            self.clients.push(Tracked { client, account, seat_key, snapshot });
        }
        let index = self.rng.usize(..CLIENTS);
        match self.rng.u32(..200) {
            0..4 => drop(self.clients.swap_remove(index)),
            4 => wait(100).await,
            5 => self.kill().await,
            6 if self.rng.bool() => self.expire().await,
            7..13 => self.check().await,
            13..90 => self.play().await,
            _ => {
                let line = self.line(index);
                println!("{index}, {:?}: {line:?}", self.clients[index].account);
                self.clients[index].client.send(&line).await;
            }
        }
        self.follow().await;
    }

    fn line(&mut self, index: usize) -> String {
        let Model { rng, keys, .. } = self;
        let (name, key) = rng.choice(keys.clone()).unwrap_or_default();
        let options = rng.choice(["", "", "", "O", "30s", "from 15"]).unwrap();
        let is_guest = self.clients[index].account.is_none();
        match rng.u32(..40) {
            0..12 if is_guest && keys.len() < 4 => {
                self.registered += 1;
                format!("register P{}", self.registered)
            }
            0..24 if is_guest => format!("login {key}"),
            0..9 => format!("challenge {name} {options}"),
            9..20 => "resume".to_owned(),
            20..24 => "rematch".to_owned(),
            24 => format!(
                "{} {name}",
                rng.choice(["block", "unblock", "unblock", "decline"]).unwrap()
            ),
            25 => format!("login {}", rng.choice(&self.dead_keys).unwrap_or(&key)),
            26 | 27 => {
                let key = rng.choice(&self.seat_keys).unwrap_or(&key);
                self.clients[index].seat_key = key.as_str().into();
                format!("back {key}")
            }
            28..31 => format!("room {}", rng.choice(&self.rooms).map_or("den", |it| it)),
            31 => format!("invite {options}"),
            32 => rng.choice(["newkey", "unregister\nyes"]).unwrap().to_owned(),
            33..35 => "play".to_owned(),
            _ => {
                rng.choice(["leave", "logout", "resign", "decline", "room den"]).unwrap().to_owned()
            }
        }
    }

    /// Somebody who is on turn moves.
    async fn play(&mut self) {
        let is_on_turn = |it: &&mut Tracked| {
            it.snapshot["you"].is_string() && it.snapshot["you"] == it.snapshot["turn"]
        };
        let on_turn = Vec::from_iter(self.clients.iter_mut().filter(is_on_turn));
        if let Some(Tracked { client, snapshot, .. }) = self.rng.choice(on_turn) {
            let (game, moves) = (&snapshot["game"], snapshot["moves"].as_array().unwrap().len());
            client.send(&format!("@{game}.{moves} {}", snapshot["legal"][0])).await;
        }
    }

    /// Reads what every client has been told.
    async fn follow(&mut self) {
        let (mut ended, mut unconfirmed) = (Vec::new(), Vec::new());
        for index in 0..self.clients.len() {
            for object in self.clients[index].client.objects().await {
                match object["type"].as_str().unwrap() {
                    "end" => {
                        println!("{index}: {object}");
                        // A player who loses by leaving gets no further snapshot.
                        let mut last = self.clients[index].snapshot.clone();
                        if last["game"] == object["game"] {
                            last["result"] = object;
                            unconfirmed.push(last);
                        }
                    }
                    "account" => self.note_account(index, &object),
                    "snapshot" => {
                        self.note_snapshot(index, &object);
                        ended.push(object);
                    }
                    "notice"
                        if object["text"]
                            .as_str()
                            .unwrap()
                            .starts_with("Your account is deleted") =>
                    {
                        let name = self.clients[index].account.as_ref().unwrap();
                        self.dead_keys.extend(self.keys.remove(name));
                    }
                    "status" if object["code"] == "menu" || object["code"] == "challenge_ended" => {
                        self.clients[index].snapshot = Value::Null;
                    }
                    _ => {}
                }
            }
        }
        self.clients.retain(|it| !it.client.is_closed);
        ended.iter().chain(&unconfirmed).for_each(|it| self.note_result(it));
        for Tracked { account, .. } in &self.clients {
            assert!(
                account.as_ref().is_none_or(|it| self.keys.contains_key(it)),
                "{account:?} is still on"
            );
        }
    }

    fn note_account(&mut self, index: usize, object: &Value) {
        let name = object["name"].as_str().map(str::to_owned);
        if let Some((name, key)) = name.clone().zip(object["key"].as_str()) {
            self.dead_keys.extend(self.keys.insert(name, key.to_owned()));
        }
        self.clients[index].account = name;
    }

    fn note_snapshot(&mut self, index: usize, snapshot: &Value) {
        let Tracked { account, seat_key, snapshot: before, .. } = &mut self.clients[index];
        if let Some(you) = snapshot["you"].as_str() {
            let is_new_seat = before["key"] != snapshot["key"];
            let owner = registered(snapshot, you);
            let may_sit = owner.is_none() || owner == *account || snapshot["key"] == *seat_key;
            assert!(may_sit || !is_new_seat, "{account:?} has taken {snapshot}");
            let is_full_room = snapshot["room"].is_string() && snapshot["free"][0].is_null();
            assert!(
                !is_full_room || owner.is_none() || snapshot["x"] != snapshot["o"],
                "{snapshot}"
            );
        }
        *before = snapshot.clone();
        for (field, all) in [("key", &mut self.seat_keys), ("room", &mut self.rooms)] {
            all.extend(snapshot[field].as_str().map(str::to_owned).filter(|it| !all.contains(it)));
            all.drain(..all.len().saturating_sub(6));
        }
    }

    /// A result is counted when it is first seen, since a seat may join an account afterwards.
    fn note_result(&mut self, snapshot: &Value) {
        let (result, number) = (&snapshot["result"], snapshot["game"].as_u64().unwrap_or_default());
        if snapshot["phase"] == "playing" {
            self.starts.insert(number, self.kills);
        }
        if result.is_null() || result["reason"] == "cancelled" {
            return;
        }
        // After a kill, numbers are used again. Only a made-up name tells such games apart.
        let room = snapshot["room"].as_str().filter(|&it| it != "den");
        let place = room.map_or_else(|| self.starts[&number].to_string(), str::to_owned);
        let alive = |mark| registered(snapshot, mark).filter(|it| self.keys.contains_key(it));
        let players = alive("X").zip(alive("O")).filter(|(x, o)| x != o).unwrap_or_default().into();
        let winner = result["winner"].as_str().and_then(alive);
        self.games.entry((place, number)).or_insert(Counted { players, winner });
    }

    /// Starts another server on a copy of the file, which may lack one last move.
    async fn kill(&mut self) {
        self.world.until_saved().await;
        let before = Vec::from_iter(self.games.keys().cloned());
        self.play().await;
        self.follow().await;
        if self.rng.bool() {
            self.world.until_saved().await;
        }
        let copy = Disk::new();
        self.disk.connect().execute("VACUUM INTO ?", [copy.path().to_str()]).unwrap();
        self.clients.clear();
        self.world.signal();
        (self.world, self.disk, self.kills) = (copy.start(JSON).await, copy, self.kills + 1);
        // X's standing tells whether that move was saved. All else has to agree with it.
        if let Some(last) = self.games.keys().find(|it| !before.contains(it)).cloned() {
            let x = self.games[&last].players[0].clone();
            if self.standings().await.get(&x) != self.expected_standings().get(&x) {
                self.games.remove(&last);
            }
        }
        self.check().await;
    }

    async fn expire(&mut self) {
        // Clocks run out first, so that no game ends in the same instant as its account.
        wait(2 * 60 * 60).await;
        self.follow().await;
        let connected = Vec::from_iter(self.clients.iter().filter_map(|it| it.account.clone()));
        let days = if self.rng.bool() { 31 } else { 800 };
        wait_days(days).await;
        for (name, key) in self.keys.clone() {
            let exists = self.world.menu(&key).await.read().await.contains("logged in");
            let has_played = self.games.values().any(|it| it.players.contains(&name));
            let must_stay = connected.contains(&name) || days == 31 && has_played;
            assert!(exists == must_stay || exists && days == 31, "{name} after {days} days");
            if !exists {
                self.dead_keys.extend(self.keys.remove(&name));
            }
        }
    }

    async fn check(&mut self) {
        assert_eq!(self.standings().await, self.expected_standings());
        for key in self.dead_keys.iter().rev().take(2) {
            self.world.menu(key).await.sees(&["wrong_key"]).await;
        }
        for (name, key) in &self.keys {
            let mut client = self.world.menu(key).await;
            let history = whole_history(&mut client).await;
            for other in self.keys.keys().filter(|&it| it != name) {
                let is_theirs = |it: &&Value| {
                    ["X", "O"].iter().any(|mark| registered(it, mark).as_ref() == Some(other))
                };
                let expected = self
                    .games
                    .values()
                    .filter(|it| it.players.contains(name) && it.players.contains(other));
                assert_eq!(
                    history.iter().filter(is_theirs).count(),
                    expected.count(),
                    "{name}, {other}"
                );
            }
            for game in client.object("games", "games").await["mine"].as_array().unwrap() {
                let is_over =
                    ["won", "lost", "drawn", "cancelled"].iter().any(|it| game["status"] == *it);
                let is_gone = game["registered"] == true
                    && !self.keys.contains_key(game["opponent"].as_str().unwrap());
                assert!(is_over || !is_gone, "{name} waits in {game}");
            }
        }
    }

    /// Won, drawn and lost, by name.
    async fn standings(&self) -> BTreeMap<String, [u64; 3]> {
        let answer = self.world.menu("").await.object("standings", "standings").await;
        let row = |it: &Value| {
            (
                it["name"].as_str().unwrap().to_owned(),
                ["won", "drawn", "lost"].map(|field| it[field].as_u64().unwrap()),
            )
        };
        answer["rows"].as_array().unwrap().iter().map(row).collect()
    }

    fn expected_standings(&self) -> BTreeMap<String, [u64; 3]> {
        let mut rows = BTreeMap::<_, [u64; 3]>::new();
        for Counted { players, winner } in self.games.values() {
            for name in players.iter().filter(|it| self.keys.contains_key(*it)) {
                let column = winner.as_ref().map_or(1, |it| if it == name { 0 } else { 2 });
                rows.entry(name.clone()).or_default()[column] += 1;
            }
        }
        rows
    }
}

/// The name of the account that has the side `mark` in a snapshot or a game of a history.
fn registered(object: &Value, mark: &str) -> Option<String> {
    let is_registered = object["registered"].as_array()?.contains(&mark.into());
    is_registered.then(|| object[mark.to_lowercase()].as_str().unwrap().to_owned())
}

/// `ACCOUNT_SEEDS` asks for more runs.
#[tokio::test(start_paused = true)]
async fn seats_results_and_standings_hold_through_anything() {
    let seeds = std::env::var("ACCOUNT_SEEDS").map_or(8, |it| it.parse().unwrap());
    let (mut counted, mut kills, mut dead_keys) = (0, 0, 0);
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut model = Model::new(seed).await;
        for _ in 0..STEPS {
            model.step().await;
        }
        model.check().await;
        model.world.signal();
        counted += model.games.values().filter(|it| !it.players[0].is_empty()).count();
        (kills, dead_keys) = (kills + model.kills, dead_keys + model.dead_keys.len());
    }
    assert!(counted >= 40 && kills >= 8 && dead_keys >= 16, "{counted}, {kills}, {dead_keys}");
}
