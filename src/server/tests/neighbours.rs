//! What one address, or one crowd, can take from everybody else.
//!
//! Paused time does not move while there is work, so waits are counted in rounds of the runtime.

use tokio::task::yield_now;

use super::harness::*;
use crate::server::port::Port;

const NEIGHBOUR: u32 = 1;
const LOST_GAME: &str = "bot hard\n1\n2\n4\n";

fn sharing_addresses() -> World {
    World::with(Config { max_per_ip: None, ..Config::DEFAULT })
}

impl Client {
    /// Lets the server run round by round until `wanted` has come. Returns how many that took.
    async fn rounds_until(&mut self, wanted: &str) -> usize {
        let mut text = String::new();
        for rounds in 0..10_000 {
            text += &self.take();
            if text.contains(wanted) {
                return rounds;
            }
            yield_now().await;
        }
        panic!("no {wanted:?} in:\n{text}");
    }
}

async fn hogs(world: &World) -> Vec<Client> {
    let hog = |_| world.enter_from(NEIGHBOUR, Port::Menu, 1 << 20);
    let hogs = (0..60).map(hog).collect();
    settle().await;
    hogs
}

#[tokio::test(start_paused = true)]
async fn a_move_waits_for_few_piped_games_and_all_of_those_get_played() {
    for world in [sharing_addresses(), World::new()] {
        let ((mut x, mut o), mut hogs) = (world.game("14").await, hogs(&world).await);
        hogs.iter_mut().for_each(|hog| hog.write(LOST_GAME.repeat(20).as_bytes()));
        while world.games_ended("line") < 200 {
            yield_now().await;
        }
        let before = world.games_ended("line");
        x.write(b"2\n");
        o.rounds_until("played 2").await;
        assert!(world.games_ended("line") - before <= 4);
        settle().await;
        assert_eq!((world.games_ended("line"), world.metric("connections")), (1200, 62));
    }
}

#[tokio::test(start_paused = true)]
async fn an_address_gains_nothing_by_spreading_its_lines_over_its_connections() {
    let world = World::new();
    let ((mut x, mut o), mut hogs) = (world.game("14").await, hogs(&world).await);
    hogs.iter_mut().for_each(|hog| hog.write(LOST_GAME.as_bytes()));
    yield_now().await;
    x.write(b"2\n");
    o.rounds_until("played 2").await;
    assert!(world.games_ended("line") <= 8);
    settle().await;
    assert_eq!(world.games_ended("line"), 60);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_pipes_commands_does_not_hold_up_their_opponents_output() {
    let (mut x, mut o) = World::new().game("14").await;
    x.write(format!("say hello\n{}", "cancel\n".repeat(150)).as_bytes());
    o.rounds_until("hello").await;
    assert!(x.take().matches("Nothing is queued").count() <= 24);
}

#[tokio::test(start_paused = true)]
async fn a_crowd_of_spectators_holds_up_no_newcomer_no_player_and_no_other_table() {
    let world = World::new();
    let (mut x, mut o) = world.game("14").await;
    let mut crowd = Vec::new();
    for _ in 0..500 {
        crowd.push(world.menu("watch 1").await);
    }
    let ((mut other_x, _other_o), mut few) = (world.game("14").await, world.menu("watch 2").await);
    x.write(b"2\n");
    let mut rounds = o.rounds_until("played 2").await;
    let mut newcomer = world.enter(Port::Menu, 1 << 16);
    newcomer.write(b"games\n");
    rounds += newcomer.rounds_until("Type watch and a number").await;
    other_x.write(b"3\n");
    rounds += few.rounds_until("played 3").await;
    let has_move = |spectator: &mut Client| spectator.take().contains("played 2");
    let early = crowd.iter_mut().map(has_move).filter(|&it| it).count();
    assert!(rounds < 20 && early < 40, "{early} spectators went first, in {rounds} rounds");
    settle().await;
    assert_eq!(early + crowd.iter_mut().map(has_move).filter(|&it| it).count(), 500);
}

#[tokio::test(start_paused = true)]
async fn spectators_say_twenty_lines_in_ten_seconds_and_one_address_half_of_them() {
    let world = World::new();
    let (mut x, _o) = world.game("14").await;
    let mut listener = world.menu("watch").await;
    let five_lines = format!("watch{}", "\nsay hi".repeat(5));
    for (address, heard) in [(1, 5), (1, 5), (1, 0), (2, 5), (3, 5), (4, 0)] {
        let told = world.menu_from(address, &five_lines).await.read().await;
        assert_eq!(listener.read().await.matches("> hi").count(), heard);
        assert_eq!(told.matches("so much is being said").count(), 5 - heard);
    }
    x.send("say the players have their own").await;
    wait(10).await;
    world.menu_from(1, "watch\nsay again").await;
    listener.sees(&["their own", "> again"]).await;
    assert_eq!(world.refusals("chat"), 10);
}

#[tokio::test(start_paused = true)]
async fn coming_back_again_and_again_renews_no_chat_and_hides_no_board() {
    let world = World::new();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    let again = o.back_command().await + &"\nsay hi".repeat(5);
    play(&mut x, &mut o, "14").await;
    for _ in 0..40 {
        drop(world.menu_from(NEIGHBOUR, &again).await);
    }
    let screen = x.read().await;
    assert_eq!(screen.matches("> hi").count(), 10);
    assert!(screen.lines().rev().take(24).any(|line| line == "Tic-Tac-Toe board:"), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn only_twenty_games_against_the_computer_are_logged_in_ten_seconds() {
    let world = World::new();
    let mut player = world.menu(&LOST_GAME.repeat(30)).await;
    let (mut x, mut o) = world.game("142").await;
    play(&mut o, &mut x, "53").await;
    assert_eq!((world.games_ended("line"), world.metric("games_unlogged_total")), (31, 10));
    wait(10).await;
    player.send(&LOST_GAME.repeat(21)).await;
    assert_eq!(world.metric("games_unlogged_total"), 11);
}
