//! The `screen` style, as a person sees it in a terminal.

mod accounts;
mod bad_input;
mod clients;
mod picture;
mod playing;
mod reading;
mod redraw;
mod tty;

use self::tty::{Kind, Tty};
use super::harness::*;

/// Forty moves of ultimate, after which X is to play in board 4.
const LONG_GAME: &str = "53 32 25 52 29 98 88 87 74 42 24 41 17 78 85 59 91 19 94 48 82 27 71 \
                         13 31 11 12 28 14 46 64 47 79 92 22 23 36 65 55 54";

impl World {
    /// A screen of 80 by 24 on the menu port, on which `lines` have been typed.
    async fn screen(&self, kind: Kind, lines: &str) -> Tty {
        self.screen_of(kind, (80, 24), lines).await
    }

    async fn screen_of(&self, kind: Kind, (columns, rows): (u16, u16), lines: &str) -> Tty {
        let mut tty = Tty::new(kind, self.menu("").await, columns, rows);
        match kind {
            Kind::Nc => tty.enter(&format!("screen {columns}x{rows}")).await,
            Kind::Telnet => tty.enter("screen").await,
        };
        for line in lines.lines() {
            tty.enter(line).await;
        }
        tty
    }

    /// Ann, who is X and has a screen, and Bob, who has none, after `moves` in the room `den`.
    async fn screen_game(
        &self,
        kind: Kind,
        size: (u16, u16),
        variant: &str,
        moves: &str,
    ) -> (Tty, Client) {
        let mut ann = self.screen_of(kind, size, &format!("name Ann\n{variant}\nroom den")).await;
        let mut bob = self.menu(&format!("name Bob\n{variant}\nroom den")).await;
        play_both(&mut ann, &mut bob, moves).await;
        (ann, bob)
    }
}

/// Plays `moves`, which have spaces between them.
async fn play_both(x: &mut Tty, o: &mut Client, moves: &str) {
    for (ply, line) in moves.split_whitespace().enumerate() {
        if ply % 2 == 0 { _ = x.enter(line).await } else { o.send(line).await }
    }
    x.read().await;
}
