//! Players who have walked away from their first move, and those who wait for them.

use super::harness::*;
use crate::protocol::Style;

const OFFER: &str = "seems to be away. Type play";
const LEFT_QUEUE: &str = "you left the queue. Type play";

#[tokio::test(start_paused = true)]
async fn whoever_waits_gets_the_opponent_of_an_idler_after_a_quarter_of_the_clock() {
    for moves in ["", "5"] {
        for newcomer_is_early in [true, false] {
            let world = World::new();
            let (x, o) = world.game(moves).await;
            let (mut idler, mut opponent) = if moves.is_empty() { (x, o) } else { (o, x) };
            wait(29).await;
            let early = if newcomer_is_early { Some(world.connect().await) } else { None };
            assert_eq!(opponent.read().await, "");
            wait(1).await;
            let mut newcomer = match early {
                Some(newcomer) => newcomer,
                None => world.connect().await,
            };
            opponent
                .sees(&[OFFER, "made no first move, so the game is cancelled", "you are X"])
                .await;
            newcomer.sees(&["you are O"]).await;
            idler.sees(&["cancelled", LEFT_QUEUE]).await;
            world.connect().await.sees(&["Waiting for an opponent"]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn play_leaves_an_idler_only_once_it_is_offered_and_keeps_the_place_and_the_queued_lines() {
    let world = World::new();
    let (mut idler, mut o) = world.game("").await;
    o.is_told("5\nplay", &["in a public game already"]).await;
    wait(30).await;
    o.is_told("play", &["cancelled", "Waiting for an opponent"]).await;
    idler.sees(&[LEFT_QUEUE]).await;
    idler.send("play").await;
    wait_ms(250).await;
    idler.sees(&["you are O", "X played 5"]).await;
}

#[tokio::test(start_paused = true)]
async fn with_nobody_else_about_a_slow_first_move_has_the_whole_clock() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    let _elsewhere = (world.menu("room den").await, world.menu("bot").await);
    wait(119).await;
    x.send("5").await;
    let _too_late = world.connect().await;
    assert_eq!(o.sees(&[OFFER, "X played 5"]).await.matches(OFFER).count(), 1);
    o.is_told("1", &["You played 1"]).await;
}

#[tokio::test(start_paused = true)]
async fn any_line_starts_the_count_again() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    wait(40).await;
    x.send("help").await;
    o.is_told("play", &["in a public game already"]).await;
    let _newcomer = world.connect().await;
    wait(29).await;
    assert_eq!(o.read().await, "");
    wait(1).await;
    o.sees(&["cancelled", "you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn two_people_who_keep_leaving_an_idler_meet_once_it_has_owed_them_enough() {
    let world = World::new();
    let mut idler = world.connect_from(1).await;
    // Time in the queue is owed to nobody.
    wait(100).await;
    let mut people = [world.connect_from(2).await, world.connect_from(3).await];
    for turn in 0..4 {
        wait(7).await;
        assert!(people[turn % 2].read().await.contains("against guest1"));
        people[turn % 2].send("resign\nplay").await;
    }
    wait(3).await;
    idler.sees(&[LEFT_QUEUE]).await;
    people[0].sees(&["cancelled", "against guest3"]).await;
}

#[tokio::test(start_paused = true)]
async fn whoever_gives_up_on_an_idler_is_not_to_blame_and_does_not_pass_it_on() {
    let world = World::new();
    let (mut idler, mut o) = world.game("").await;
    wait(30).await;
    o.is_told("resign\nplay", &["Waiting for an opponent"]).await;
    idler.sees(&[LEFT_QUEUE]).await;
    let _newcomer = world.connect().await;
    o.sees(&["you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_public_rematch_makes_way_too() {
    let world = World::new();
    let (mut ann, mut bob) = world.game("14253").await;
    ann.send("rematch").await;
    bob.send("rematch").await;
    wait(30).await;
    let _newcomer = world.connect().await;
    ann.sees(&[OFFER, "cancelled", "you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn nobody_is_away_in_a_room_in_a_game_under_way_or_without_a_clock() {
    let no_clock = World::with(Config::DEFAULT.with_turn_timeout(0));
    let (world, other) = (World::new(), World::new());
    let mut games = [world.room_game("").await, other.game("51").await, no_clock.game("").await];
    let _newcomers = (world.connect().await, other.connect().await, no_clock.connect().await);
    wait(119).await;
    for (_x, o) in &mut games {
        assert_eq!(o.read().await, "");
    }
}

#[tokio::test(start_paused = true)]
async fn the_bell_rings_in_text_for_whoever_has_waited_over_ten_seconds() {
    for (style, millis, bells) in [
        (Style::Classic, 9_900, 0),
        (Style::Classic, 10_100, 1),
        (Style::Grid, 10_100, 1),
        (Style::Json, 10_100, 0),
    ] {
        for venue in ["play", "room den"] {
            let world = World::with(Config { style, ..Config::DEFAULT });
            let mut waiter = world.menu("").await;
            wait(60).await;
            waiter.send(venue).await;
            wait_ms(millis).await;
            waiter.send("games").await;
            let newcomer = world.menu(venue).await.read().await;
            let text = waiter.read().await.replace("\\u0007", "\x07");
            assert_eq!(text.matches('\x07').count(), bells, "{text}");
            assert!(text.lines().all(|line| line.starts_with("* ") || !line.contains('\x07')));
            assert!(!newcomer.contains('\x07'));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn waiting_for_an_idler_counts_towards_the_bell() {
    let world = World::new();
    let (_idler, mut o) = world.game("").await;
    wait(30).await;
    let _newcomer = world.connect().await;
    o.sees(&["\x07", "you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn two_people_who_are_each_held_by_an_idler_get_each_other() {
    let world = World::new();
    let (_idler, mut ann) = world.game("").await;
    let (_other_idler, mut bob) = world.game("").await;
    wait(30).await;
    ann.sees(&[OFFER, "cancelled", "against guest4"]).await;
    bob.sees(&[OFFER, "cancelled", "against guest2"]).await;
}

#[tokio::test(start_paused = true)]
async fn an_idler_who_has_come_back_costs_no_other_game_its_clock() {
    let world = World::new();
    let (mut returned, _o) = world.game("").await;
    wait(15).await;
    let (_idler, mut waiter) = world.game("").await;
    wait(20).await;
    returned.send("help").await;
    wait(15).await;
    assert!(!waiter.sees(&[OFFER]).await.contains("cancelled"));
}

#[tokio::test(start_paused = true)]
async fn whoever_changes_variant_after_their_opponent_went_away_meets_those_who_want_that() {
    for fan_is_early in [true, false] {
        let world = World::new();
        let (_idler, mut o) = world.game("").await;
        let join = || world.menu("variant ultimate\nplay");
        let _early = if fan_is_early { Some(join().await) } else { None };
        wait(31).await;
        o.send("variant ultimate").await;
        let _late = if fan_is_early { None } else { Some(join().await) };
        let text = o.sees(&[OFFER, "cancelled", "X to play in any board"]).await;
        assert_eq!(text.matches(OFFER).count(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn whoever_keeps_a_stranger_waiting_is_warned_once_before_they_are_away() {
    const WARNING: &str = "Move within 10s, or the game may be cancelled.";
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    let (mut friend, _other) = world.room_game("").await;
    for _ in 0..2 {
        wait(19).await;
        assert_eq!(x.read().await, "");
        wait(1).await;
        x.sees(&[WARNING, PROMPT]).await;
        wait(9).await;
        assert_eq!(x.read().await, "");
        x.ask("rules").await;
    }
    assert_eq!([o.read().await, friend.read().await], ["", ""]);
}
