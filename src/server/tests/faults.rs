//! Panics, set off from inside whichever task reads a certain byte.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::io::{AsyncRead, DuplexStream, Join, ReadBuf, ReadHalf, WriteHalf, join, split};

use super::{harness::*, stored::*};
use crate::{net::Socket, server::port::Port};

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

impl Socket for Faulty {}

fn enter_faulty(world: &World, port: Port) -> Client {
    let faulty = |pipe| {
        let (read, write) = split(pipe);
        join(Tripwire(read), write)
    };
    world.enter_over(faulty, world.next_address(), port, 1 << 16)
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_one_match_tells_its_players_and_leaks_nothing() {
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut trigger = enter_faulty(&world, Port::Menu);
    trigger.send("room den").await;
    let (opponent, mut spectator) = (world.menu("room den").await, world.menu("room den").await);
    trigger.send("!").await;
    for mut player in [trigger, opponent] {
        player.is_closed_after(&["cancel this game", "hit a fault"]).await;
    }
    spectator.sees(&["cancel this game"]).await;
    assert_eq!((world.metric("connections"), world.metric("games_active")), (3, 1));
    spectator.is_told("room den", &["This room is new"]).await;
    x.send("3").await;
    o.sees(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn after_a_panic_a_stored_room_has_its_last_saved_state_here_and_at_the_next_server() {
    let disk = Disk::new();
    let world = disk.start(Config::DEFAULT).await;
    let ([_x, mut o], [back_x, back_o]) = seated(&world, INVITATION, "14").await;
    let mut spectator = world.menu(INVITATION).await;
    let mut trigger = enter_faulty(&world, Port::Menu);
    trigger.send(&format!("{back_x}\n2")).await;
    trigger.send("!").await;
    for player in [&mut trigger, &mut o] {
        let text = player.is_closed_after(&["kept as it was last saved", "hit a fault"]).await;
        assert!(!text.contains("cancel"), "{text}");
    }
    assert_eq!((world.metric("games_active"), world.games_ended("cancelled")), (0, 0));
    world.menu(&format!("{back_o}\n5")).await.sees(&["You played 5"]).await;
    spectator.sees(&["The players have left", "played 5"]).await;
    let world = disk.restart(world).await;
    world.menu(&format!("{back_x}\n3")).await.sees(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_the_lobby_costs_one_player_whether_they_arrive_rest_wait_or_watch() {
    let mut world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut bystander = world.menu("room attic").await;
    for lines in [None, Some(""), Some("play"), Some("room den"), Some("watch")] {
        let mut trigger = enter_faulty(&world, lines.map_or(Port::Game, |_| Port::Menu));
        if let Some(lines) = lines {
            trigger.send(lines).await;
        }
        trigger.send("!").await;
        trigger.is_closed_after(&["hit a fault"]).await;
    }
    settle().await;
    assert_eq!((world.metric("connections"), world.metric("games_active")), (3, 1));
    bystander.is_told("room den", &["This room is new"]).await;
    bystander.is_told("play", &["Waiting for an opponent"]).await;
    x.send("3").await;
    o.sees(&[X_WINS]).await;
    world.signal();
    world.server.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_panic_while_a_waiter_is_being_paired_does_not_cost_the_newcomer() {
    let world = World::new();
    let mut waiter = enter_faulty(&world, Port::Game);
    waiter.sees(&["Waiting for an opponent"]).await;
    // The lobby reads its mail first, so it comes upon the byte while it looks for a partner.
    waiter.write(b"!");
    let mut newcomer = world.connect().await;
    waiter.is_closed_after(&["hit a fault"]).await;
    newcomer.sees(&["Waiting for an opponent"]).await;
    let _o = world.connect().await;
    newcomer.sees(&["you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_server_fails_if_the_lobby_dies() {
    let world = World::new();
    world.lobby.abort();
    assert_eq!(world.server.await.unwrap().unwrap_err().to_string(), "the lobby task died");
}

#[tokio::test(start_paused = true)]
async fn a_game_is_cancelled_at_once_if_the_lobby_dies() {
    let world = World::new();
    let (x, o) = world.game("51").await;
    // Timers round up to a millisecond. Between two, as in real time, one set for now is not yet
    // due.
    tokio::time::advance(std::time::Duration::from_micros(500)).await;
    world.lobby.abort();
    for mut player in [x, o] {
        player.is_closed_after(&["cancel this game", "stopping"]).await;
    }
}
