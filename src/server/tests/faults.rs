//! Panics, set off from inside whichever task reads a certain byte.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::io::{AsyncRead, DuplexStream, Join, ReadBuf, ReadHalf, WriteHalf, join, split};

use super::harness::*;
use crate::{net::Transport, server::accept::Entrance};

struct Tripwire(ReadHalf<DuplexStream>);

impl AsyncRead for Tripwire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buf: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.0).poll_read(cx, buf);
        assert!(!buf.filled().contains(&b'!'), "a planted fault");
        read
    }
}

type Faulty = Join<Tripwire, WriteHalf<DuplexStream>>;

impl Transport for Faulty {
    fn poll_reset(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}

fn faulty(pipe: DuplexStream) -> Faulty {
    let (read, write) = split(pipe);
    join(Tripwire(read), write)
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_one_match_tells_its_players_and_leaks_nothing() {
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut trigger = world.enter(Entrance::Menu, 1 << 16, faulty);
    trigger.send("room den").await;
    let (opponent, mut spectator) = (world.menu("room den").await, world.menu("room den").await);
    trigger.send("!").await;
    for mut player in [trigger, opponent] {
        player.is_closed_after(&["cancel this game", "hit a fault"]).await;
    }
    spectator.sees(&["cancel this game", "no more to watch"]).await;
    assert_eq!((world.metric("connections"), world.metric("games_active")), (3, 1));
    spectator.is_told("room den", &["This room is new"]).await;
    x.send("3").await;
    o.sees(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn the_server_fails_if_the_lobby_dies() {
    let world = World::new();
    world.enter(Entrance::Game, 1 << 16, faulty).send("!").await;
    assert_eq!(world.server.await.unwrap().unwrap_err().to_string(), "the lobby task died");
}
