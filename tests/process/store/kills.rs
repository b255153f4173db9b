//! A server that is killed at random points of many games. `KILL_SEED` changes the run.

use fastrand::Rng;
use serde_json::Value;

use super::stored;
use crate::support::*;

const ROOMS: usize = 24;
const KILLS: usize = 12;

struct Game {
    keys: [String; 2],
    players: [Client; 2],
    /// Every move that has been sent.
    moves: Vec<Value>,
    legal: Vec<Value>,
    /// How many of the moves the server has said are on disk.
    committed: usize,
}

impl Game {
    fn open(server: &Server) -> Game {
        let (players, keys) = server.invitation("ultimate", &[]);
        Game { keys, players, moves: Vec::new(), legal: vec![55.into()], committed: 0 }
    }

    /// Sends a move, if the game is not over.
    fn send(&mut self, rng: &mut Rng) -> bool {
        let Some(chosen) = rng.choice(&self.legal) else { return false };
        self.players[self.moves.len() % 2].send(&chosen.to_string());
        self.moves.push(chosen.clone());
        true
    }

    fn play(&mut self, rng: &mut Rng) {
        if self.send(rng) {
            for player in &mut self.players {
                self.legal = loop {
                    let snapshot = player.next("snapshot");
                    if list(&snapshot["moves"]) == self.moves {
                        break list(&snapshot["legal"]);
                    }
                };
            }
        }
    }

    /// Returns how many moves were lost.
    fn resume(&mut self, server: &Server) -> usize {
        let [(x, seat), (o, other)] =
            self.keys.each_ref().map(|key| server.visit(&format!("back {key}")));
        assert_eq!([&seat["you"], &other["you"]], ["X", "O"]);
        let moves = list(&seat["moves"]);
        assert!(self.moves.starts_with(&moves), "{moves:?} is not from {:?}", self.moves);
        assert!(moves.len() >= self.committed, "{moves:?} lacks some of {}", self.committed);
        let lost = self.moves.len() - moves.len();
        (self.players, self.legal, self.committed) = ([x, o], list(&seat["legal"]), moves.len());
        self.moves = moves;
        lost
    }
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap().clone()
}

#[test]
fn after_every_kill_each_room_has_a_position_that_it_passed_through_and_all_that_was_committed() {
    let seed = std::env::var("KILL_SEED").map_or(1, |it| it.parse().unwrap());
    let (mut rng, mut server) = (Rng::with_seed(seed), Server::spawn(&mut stored("")));
    let mut games = Vec::from_iter((0..ROOMS).map(|_| Game::open(&server)));
    let mut lost = 0;
    for _ in 0..KILLS {
        (0..rng.usize(..60)).for_each(|_| games[rng.usize(..ROOMS)].play(&mut rng));
        server.until_saved();
        games.iter_mut().for_each(|game| game.committed = game.moves.len());
        (0..rng.usize(..200)).for_each(|_| games[rng.usize(..ROOMS)].play(&mut rng));
        // The kill meets these on their way through the server.
        games.iter_mut().for_each(|game| _ = game.send(&mut rng));
        drop(server);
        server = Server::spawn(&mut stored(""));
        assert_eq!(server.metric("rooms_stored"), ROOMS as u64);
        lost += games.iter_mut().map(|game| game.resume(&server)).sum::<usize>();
    }
    assert!(lost > 0, "no kill came between a move and its commit");
    assert!(games.iter().all(|game| game.moves.len() > 4));
}
