//! Clients that keep to the limits. Each fails the run if it misses anything, or is closed.

use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use tictactoe::game::{Cell, Game, Mark, Outcome};

use super::Soak;
use crate::support::*;

impl Soak {
    /// A random game in a room. Now and then X's connection is reset halfway.
    pub fn honest_game(&self, rng: &mut Rng) {
        let mut players = self.meet(&format!("style json\nroom {}", rng.u64(..)));
        let (mut game, reset_after) = (Game::new(), rng.usize(2..40));
        while let Some(mark) = game.turn() {
            let mover = &mut players[usize::from(mark == Mark::O)];
            mover.until(format!("\"board\":\"{}\",\"turn\"", board(&game)));
            if game.moves().len() == reset_after {
                let [x, mut o] = players;
                x.reset();
                return self.expect_end(&mut o, &game, Some("O"), "left");
            }
            let cell = rng.choice(Vec::from_iter(game.board().empty_cells())).unwrap();
            mover.send(&cell.position().to_string());
            game.play(cell).unwrap();
        }
        let (winner, reason) = match game.outcome() {
            Some(Outcome::Win(mark)) => (Some(letter(mark)), "line"),
            _ => (None, "draw"),
        };
        let [x, o] = &mut players;
        assert_eq!(x.next("end")["board"], board(&game));
        is_still_connected(x);
        self.expect_end(o, &game, winner, reason);
    }

    fn expect_end(&self, player: &mut Client, game: &Game, winner: Option<&str>, reason: &str) {
        let end = player.next("end");
        let actual = (end["board"].as_str(), end["winner"].as_str(), end["reason"].as_str());
        assert_eq!(actual, (Some(&*board(game)), winner, Some(reason)));
        is_still_connected(player);
        self.honest_games.fetch_add(1, Relaxed);
    }

    /// Rematches at full speed. A spectator reads none of it until the end, and others heckle.
    pub fn honest_programs_before_hecklers(&self) {
        const GAMES: usize = 400;
        let room = format!("style json\nroom {}", fastrand::u64(..));
        let mut players = self.meet(&room);
        let mut spectator = Client::with_tiny_buffer(self.menu());
        spectator.send(&room);
        spectator.until("Both seats are taken");
        for game in 1..=GAMES {
            if game % 40 == 0 {
                self.heckle(&room);
            }
            play_one_game(&mut players, if game < GAMES { "14253" } else { "74859" });
            if game < GAMES {
                players.iter_mut().for_each(|player| player.send("rematch"));
                players.swap(0, 1);
            }
        }
        spectator.until("\"board\":\"___OO_XXX\",\"winner\"");
        let seen = String::from_utf8_lossy(&spectator.received).into_owned();
        let count = |kind| seen.matches(&format!("{{\"type\":\"{kind}\"")).count();
        assert!(count("start") == count("end") && count("end") < GAMES, "{}", count("end"));
        players.iter_mut().chain([&mut spectator]).for_each(is_still_connected);
        self.honest_games.fetch_add(GAMES as u64, Relaxed);
    }

    fn meet(&self, room: &str) -> [Client; 2] {
        ["waiting", "start"].map(|answer| {
            let mut player = self.connect(self.menu());
            player.send(room);
            player.next(answer);
            player
        })
    }
}

fn is_still_connected(client: &mut Client) {
    client.send("cancel");
    client.until("Nothing is queued");
}

fn letter(mark: Mark) -> &'static str {
    if mark == Mark::X { "X" } else { "O" }
}

fn board(game: &Game) -> String {
    Cell::ALL.map(|cell| game.board().get(cell).map_or("_", letter)).concat()
}
