//! A room with a made-up name, where two friends come and go for weeks.

use super::harness::*;

/// Ann as X and Bob as O after `moves`, each with the command that brings them back, and the
/// command that joins their room.
async fn game(world: &World, moves: &str) -> ([(Client, String); 2], String) {
    let (mut ann, join, anns_back) = world.invite("name Ann").await;
    let mut bob = world.menu(&format!("name Bob\n{join}")).await;
    let bobs_back = bob.back_command().await;
    play(&mut ann, &mut bob, moves).await;
    ann.read().await;
    bob.read().await;
    ([(ann, anns_back), (bob, bobs_back)], join)
}

#[tokio::test(start_paused = true)]
async fn a_game_is_played_with_weeks_between_moves_and_the_friend_who_comes_alone_begins() {
    let world = World::new();
    let (ann, join, anns_back) = world.invite("name Ann").await;
    drop(ann);
    wait_days(29).await;
    let mut bob = world.menu(&join).await;
    let bobs_back = bob.back_command().await;
    bob.is_told("1\nquit", &["You played 1", "Your seat is kept", &bobs_back]).await;
    for (back, line) in [(&anns_back, "4"), (&bobs_back, "2"), (&anns_back, "5")] {
        wait_days(29).await;
        let mut player = world.menu(back).await;
        player.sees(&["Game 1", "is not here now", PROMPT]).await;
        player.is_told(&format!("time\n{line}"), &["no clock", "You played"]).await;
    }
    world.menu(&format!("{bobs_back}\n3")).await.sees(&["against Ann", X_WINS]).await;
    world.menu(&anns_back).await.sees(&[X_WINS, "Score: guest2 1, Ann 0"]).await;
}

#[tokio::test(start_paused = true)]
async fn it_ends_30_days_after_a_members_last_visit_whoever_else_has_looked() {
    let world = World::new();
    let ([(ann, back), (bob, _)], join) = game(&world, "51").await;
    drop((ann, bob));
    wait_days(29).await;
    let mut visitor = world.menu(&join).await;
    visitor.sees(&["You are watching"]).await;
    assert_eq!(world.games_ended("cancelled"), 0);
    wait_days(1).await;
    visitor.sees(&["cancel this game"]).await;
    world.menu(&back).await.sees(&["That key is wrong"]).await;
    assert!(world.context.keys.is_empty() && world.games_ended("cancelled") == 1);
}

#[tokio::test(start_paused = true)]
async fn no_member_is_closed_as_idle_until_they_leave() {
    let world = World::new();
    let (mut waiter, ..) = world.invite("").await;
    let ([(mut after_a_game, _), _bob], _) = game(&world, "14253").await;
    wait_days(2).await;
    for player in [&mut waiter, &mut after_a_game] {
        assert_eq!((player.read().await.as_str(), player.is_closed), ("", false));
        player.send("leave").await;
        wait(15 * 60).await;
        player.is_closed_after(&["idle"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn every_way_of_going_costs_nothing_and_the_name_then_gives_only_a_view() {
    for moves in ["", "51", "14253"] {
        for way_out in ["quit", "leave", "bot", "play", "room den", "\x03", ""] {
            let world = World::new();
            let ([(mut ann, back), (mut bob, _)], join) = game(&world, moves).await;
            ann.send(way_out).await;
            drop(ann);
            wait_days(1).await;
            let mut stranger = world.menu(&join).await;
            stranger.sees(&["Both seats are taken"]).await;
            stranger.is_told("resign", &["not playing"]).await;
            assert!(!bob.sees(&["Ann"]).await.contains("FINAL"), "{moves} {way_out}");
            bob.is_told("claim", &["no game to claim"]).await;
            let seat = if moves == "14253" { "Score: Ann 1, Bob 0" } else { "you are X (Ann)" };
            world.menu(&back).await.sees(&[seat]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_has_left_gets_its_own_seat_back_by_the_name() {
    let world = World::new();
    let (mut sender, join, _) = world.invite("").await;
    sender.is_told(&format!("leave\n{join}"), &["Type one of these", "Waiting in room"]).await;
    let ([(mut ann, _), (mut bob, _)], join) = game(&world, "14253").await;
    ann.is_told(&format!("leave\n{join}\nrematch"), &[X_WINS, "You asked"]).await;
    bob.is_told("rematch", &["Score: Bob 0, Ann 1", "you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_sender_who_joins_their_own_invitation_frees_the_friends_seat_with_their_key() {
    for is_noticed in [true, false] {
        let world = World::new();
        let (old, join, back) = world.invite("name Ann").await;
        let _old = Some(old).filter(|_| !is_noticed);
        let mut ann = world.menu(&join).await;
        ann.is_told(&back, &["cancelled", "Waiting in room"]).await;
        world.menu(&join).await.sees(&["you are O", "against Ann"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_sender_who_uses_the_friends_key_keeps_their_own_seat() {
    let world = World::new();
    let ([(mut ann, anns_back), (_bob, bobs_back)], _) = game(&world, "").await;
    ann.is_told(&bobs_back, &["you are O"]).await;
    world.menu(&anns_back).await.sees(&["you are X (Ann)"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_friend_who_waits_out_their_own_dead_link_is_told_when_the_seat_is_open() {
    let world = World::new();
    let ([_ann, (dead, _)], join) = game(&world, "5").await;
    let mut bob = world.menu(&join).await;
    bob.sees(&["Both seats are taken"]).await;
    drop(dead);
    bob.sees(&["A seat is free", &join]).await;
    bob.is_told(&format!("{join}\n1"), &["you are O", "You played 1"]).await;
}

#[tokio::test(start_paused = true)]
async fn whoever_takes_the_friends_seat_gets_the_senders_chat_and_offer_and_none_of_the_last() {
    let world = World::new();
    let ([(mut ann, _), (mut mistaken, _)], join) = game(&world, "").await;
    ann.send("say hello\nvariant ultimate").await;
    mistaken.send("say oops\nquit").await;
    let mut friend = world.menu(&format!("variant ultimate\n{join}")).await;
    let text = friend.sees(&["Game 2", NINE_BOARDS, "<Ann> hello"]).await;
    assert!(!text.contains("oops"), "{text}");
}

#[tokio::test(start_paused = true)]
async fn it_keeps_its_senders_variant_and_the_rules_fit_the_friends_screen() {
    let world = World::new();
    let (sender, join, _) = world.invite("variant ultimate").await;
    drop(sender);
    let text = world.menu(&join).await.sees(&[NINE_BOARDS, "A move is a board and a cell"]).await;
    assert!(text.lines().count() <= 24 && text.lines().all(|it| it.len() <= 80), "{text}");
}

#[tokio::test(start_paused = true)]
async fn the_friends_key_is_still_on_the_screen_below_a_greeting_in_ultimate() {
    let world = World::new();
    let (mut sender, join, _) = world.invite("variant ultimate").await;
    sender.send("say hello\nquit").await;
    let text = world.menu(&join).await.sees(&["<guest1> hello"]).await;
    assert!(text.lines().rev().take(24).any(|it| it.contains("type: back")), "{text}");
}

#[tokio::test(start_paused = true)]
async fn a_rematch_offer_stands_while_its_maker_is_absent_and_arriving_does_not_accept_it() {
    let world = World::new();
    let ([(mut ann, anns_back), (bob, bobs_back)], _) = game(&world, "14253").await;
    drop(bob);
    ann.send("rematch\nquit").await;
    wait_days(3).await;
    let mut bob = world.menu(&bobs_back).await;
    assert!(!bob.sees(&["Ann would like another game"]).await.contains("Game 2"));
    bob.is_told("yes\n5", &["Game 2: you are X", "You played 5"]).await;
    world.menu(&anns_back).await.sees(&["Score: Bob 0, Ann 1", "you are O", "played 5"]).await;
}

#[tokio::test(start_paused = true)]
async fn resigning_early_cancels_the_game_and_costs_nobody_their_seat() {
    let ([(mut ann, _), (mut bob, _)], _) = game(&World::new(), "5").await;
    bob.is_told("resign\nrematch", &["cancelled", "You asked"]).await;
    ann.is_told("rematch", &["Game 2: you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn chat_waits_for_an_absent_friend_who_is_shown_it_once() {
    let world = World::new();
    let (mut ann, join, anns_back) = world.invite("name Ann").await;
    ann.is_told("say hello", &["<Ann> hello", "will see that when they come"]).await;
    drop(ann);
    let mut bob = world.menu(&format!("name Bob\n{join}\nsay hi")).await;
    bob.sees(&["<Ann> hello", "<Bob> hi", "will see that"]).await;
    let text = world.menu(&anns_back).await.sees(&["<Bob> hi"]).await;
    assert!(!text.contains("hello"), "{text}");
    settle().await;
    assert!(!world.menu(&anns_back).await.read().await.contains("<Bob>"));
    assert!(!world.menu(&join).await.read().await.contains("<Bob>"), "nor is a spectator");
}

#[tokio::test(start_paused = true)]
async fn chat_that_went_to_a_dead_link_is_shown_again() {
    let world = World::new();
    let ([(_dead, back), (mut bob, _)], _) = game(&world, "").await;
    bob.send("say there?").await;
    world.menu(&back).await.sees(&["<Bob> there?"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_piped_move_does_not_wait_for_an_absent_friend() {
    let world = World::new();
    let ([(ann, back), (bob, _)], _) = game(&world, "51").await;
    drop((ann, bob));
    let mut piped = world.menu(&format!("{back}\n9")).await;
    piped.end_input();
    piped.is_closed_after(&["You played 9"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_hosts_times_hold_here_too() {
    for (config, ending) in [
        (Config::DEFAULT.with_turn_timeout(60), "ran out of time"),
        (Config::DEFAULT.with_reconnect_grace(60), "did not come back in time, which loses"),
    ] {
        let ([(ann, _), (mut bob, _)], _) = game(&World::with(config), "51").await;
        drop(ann);
        wait(59).await;
        assert!(!bob.read().await.contains(ending));
        wait(1).await;
        bob.sees(&[ending]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn its_name_may_be_said_aloud_or_come_as_a_link_in_any_shape() {
    for shape in ["join NAME", "NAME", "room SPACED.", "(HTTP://A/#ROOM=NAME?utm_source=b)."] {
        let world = World::new();
        let (_sender, join, _) = world.invite("").await;
        let name = join.strip_prefix("room ").unwrap();
        let line = shape.replace("NAME", name).replace("SPACED", &name.replace('-', " "));
        world.menu(&line).await.sees(&["you are O"]).await;
    }
}
