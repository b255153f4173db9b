use super::harness::*;
use crate::server::port::Port;

#[tokio::test(start_paused = true)]
async fn a_ghost_is_never_paired_even_if_the_next_player_is_right_behind() {
    let world = World::new();
    let mut with_moves = world.connect().await;
    with_moves.send("1\n2").await;
    drop(with_moves);
    settle().await;
    drop(world.enter(Port::Game, 4096));
    let text = world.connect().await.sees(&["Waiting for an opponent"]).await;
    assert!(!text.contains("Game"), "{text}");
}

#[tokio::test(start_paused = true)]
async fn every_way_of_leaving_loses_the_game_once_both_have_moved() {
    for way_out in
        [&b"quit\n"[..], b"/EXIT\r\n", b"\x03", b"\x04", b"\xff\xec", b"\xff\xf4\xff\xfd\x06"]
    {
        let (mut x, mut o) = World::new().game("51").await;
        o.write(way_out);
        x.sees(&["\r\n~~~", X_WINS, "* O left, which loses the game.", "Type play"]).await;
        o.is_closed_after(&["Goodbye"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_goodbye_for_ctrl_c_follows_the_timing_mark_even_if_that_comes_late() {
    let (mut x, _o) = World::new().game("51").await;
    x.write(b"\xff\xf4");
    assert_eq!(x.read().await, "");
    x.write(b"\xff\xfd\x06");
    let text = x.is_closed_after(&[O_WINS, "Goodbye"]).await;
    assert!(text.starts_with("\\xff\\xfc\x06"), "{text:?}");
}

#[tokio::test(start_paused = true)]
async fn leaving_early_cancels_and_the_other_keeps_their_place() {
    let world = World::new();
    let (x, mut o) = world.game("5").await;
    let mut latecomer = world.connect().await;
    drop(x);
    let text = o.sees(&["X left, so the game is cancelled", "you are X"]).await;
    assert!(!text.contains("FINAL"), "{text}");
    latecomer.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn two_players_whose_games_are_cancelled_meet_in_their_order_of_arrival() {
    let world = World::new();
    let ((mut first, scan_1), (mut second, scan_2)) = (world.game("").await, world.game("").await);
    drop(scan_1);
    settle().await;
    drop(scan_2);
    first.sees(&["you are X"]).await;
    second.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn resigning_loses_but_keeps_the_connection_and_the_opponent() {
    let (mut x, mut o) = World::new().game("51").await;
    x.is_told("resign", &[O_WINS, "You resigned", "review", "rematch"]).await;
    x.is_told("resign", &["The game is over"]).await;
    o.sees(&[O_WINS, "X resigned"]).await;
}

#[tokio::test(start_paused = true)]
async fn resigning_early_cancels_and_leaves_the_queue() {
    let (mut x, mut o) = World::new().game("").await;
    x.is_told("resign", &["cancelled", "Type play"]).await;
    o.sees(&["cancelled", "Waiting for an opponent"]).await;
    x.send("play").await;
    wait_ms(250).await;
    x.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_that_stops_sending_is_lost_only_when_it_must_move() {
    let (mut x, mut o) = World::new().game("519").await;
    x.end_input();
    assert_eq!(o.read().await, "");
    o.is_told("2", &[O_WINS, "X left"]).await;
    x.is_closed_after(&[O_WINS, "input ended"]).await;
}

#[tokio::test(start_paused = true)]
async fn once_closes_both_after_an_ending_but_not_after_a_cancelled_game() {
    let world = World::with(Config { once: true, ..Config::DEFAULT });
    let (mut x, scanner) = world.game("").await;
    drop(scanner);
    x.sees(&["cancelled", "Waiting for an opponent"]).await;
    let mut o = world.connect().await;
    play(&mut x, &mut o, "14253").await;
    for player in [&mut x, &mut o] {
        assert!(!player.is_closed_after(&[X_WINS, "Goodbye"]).await.contains("Type re"));
    }
}
