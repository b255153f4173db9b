use super::harness::*;

#[tokio::test(start_paused = true)]
async fn friends_meet_in_a_room_while_a_stranger_keeps_their_place() {
    let world = World::new();
    let mut stranger = world.connect().await;
    let mut ann = world.connect().await;
    ann.is_told("room Den", &["cancelled", "This room is new", "room Den"]).await;
    let mut bob = world.connect().await;
    bob.is_told("room dEN", &["cancelled", "you are O (guest3), against guest2"]).await;
    ann.sees(&["you are X (guest2), against guest3"]).await;
    let _next = world.connect().await;
    stranger.sees(&["cancelled", "cancelled", "you are X (guest1), against guest4"]).await;
}

#[tokio::test(start_paused = true)]
async fn names_that_look_the_same_are_one_room_and_bad_utf8_is_none() {
    let world = World::new();
    let _x = world.menu("room Bob’s cafe\u{301}１").await;
    world.menu("room bob's CAFÉ1").await.sees(&["you are O"]).await;
    for line in [&b"room caf\xe9\n"[..], b"room \xec\xee\xff\r\n", b"name Zo\xeb\n"] {
        let mut latin1 = world.menu("").await;
        latin1.write(line);
        latin1.sees(&["not UTF-8"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_made_up_name_comes_with_an_invitation_that_works() {
    let world = World::with(Config { menu_port: Some(3334), ..Config::DEFAULT });
    let mut host = world.menu("room").await;
    let invitation = host.sees(&["connect to port 3334"]).await;
    let command = invitation.lines().last().unwrap().trim_start_matches(['*', ' ']);
    host.is_told(command, &["waiting there already"]).await;
    world.menu(command).await.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_menu_port_queues_nobody() {
    let world = World::new();
    let mut stranger = world.connect().await;
    stranger.read().await;
    let mut visitor = world.menu("").await;
    assert_eq!(stranger.read().await, "");
    visitor.is_told("play", &["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_room_is_not_listed_and_a_third_person_watches() {
    let world = World::new();
    let (mut x, _o) = world.room_game("51").await;
    let mut third = world.menu("games\nwatch\nwatch 1\nroom den").await;
    third
        .sees(&["No public game is", "no public game to watch", "No public game 1", "watching"])
        .await;
    x.send("9").await;
    third.sees(&["X played 9"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_game_leaves_the_other_in_the_room() {
    let world = World::new();
    let (x, mut o) = world.room_game("5").await;
    drop(x);
    assert!(!o.sees(&["cancelled", "Waiting in room den"]).await.contains("new"));
    world.menu("room den").await.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_player_comes_back_to_their_seat_and_score_and_finishes() {
    let world = World::new();
    let (mut ann, mut bob) = (world.menu("room den").await, world.menu("room den").await);
    let back = ann.back_command().await;
    play(&mut ann, &mut bob, "14253").await;
    ann.send("name Ann\nrematch").await;
    bob.send("rematch").await;
    play(&mut bob, &mut ann, "1425").await;
    drop(ann);
    bob.sees(&["Ann (O) lost the connection, and has 15m to come back"]).await;
    bob.send("9").await;
    wait(59).await;
    let mut ann = world.connect().await;
    ann.is_told(&back, &["Score: guest2 0, Ann 1", "you are O", "| 7 | 8 | X |", PROMPT]).await;
    bob.sees(&["Ann (O) came back"]).await;
    wait(30).await;
    ann.is_told("6", &[O_WINS, "Score: guest2 0, Ann 2"]).await;
}

#[tokio::test(start_paused = true)]
async fn leave_gives_up_the_game_and_the_seat_and_goes_back_to_the_menu() {
    let world = World::new();
    for (mut x, mut o) in [world.room_game("51").await, world.game("51").await] {
        x.is_told("leave", &[O_WINS, "You left", "Type one of these"]).await;
        o.sees(&[O_WINS, "X left"]).await;
    }
    for lines in ["", "play", "bot", "room attic", "watch attic"] {
        let mut player = world.menu(lines).await;
        player.is_told("leave\n5", &["Type one of these", "not kept"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_that_nobody_retakes_is_forfeited() {
    let world = World::new();
    let (x, mut o) = world.room_game("519").await;
    drop(x);
    wait(60).await;
    o.send("3").await;
    wait(14 * 60 - 1).await;
    assert!(!o.read().await.contains("FINAL"));
    wait(1).await;
    o.sees(&[O_WINS, "X did not come back"]).await;
    world.menu("room den").await.sees(&["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_clock_runs_on_while_a_seat_is_held() {
    let (x, mut o) = World::new().room_game("51").await;
    wait(15 * 60 - 20).await;
    drop(x);
    wait(20).await;
    o.sees(&["lost the connection", "X ran out of time"]).await;
}

#[tokio::test(start_paused = true)]
async fn no_seat_is_held_after_quit_in_public_or_without_a_grace() {
    let (mut x, mut o) = World::new().room_game("51").await;
    x.send("quit").await;
    o.sees(&[O_WINS]).await;
    let no_grace = World::with(Config::DEFAULT.with_reconnect_grace(0));
    for (x, mut o) in [World::new().game("51").await, no_grace.room_game("51").await] {
        drop(x);
        o.sees(&[O_WINS]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn ctrl_c_is_a_lost_connection_and_ctrl_d_is_quit() {
    for (bytes, news) in [
        (&b"\x03"[..], "lost the connection"),
        (b"\xff\xf4\xff\xfd\x06", "lost the connection"),
        (b"\x04", O_WINS),
    ] {
        let (mut x, mut o) = World::new().room_game("51").await;
        x.write(bytes);
        o.sees(&[news]).await;
        assert_eq!(x.is_closed_after(&["Goodbye"]).await.contains("type: back"), news != O_WINS);
    }
}

#[tokio::test(start_paused = true)]
async fn someone_who_leaves_one_room_for_another_that_is_closing_is_not_lost_on_the_way() {
    let world = World::new();
    let (mut x, mut o) = world.room_game("").await;
    let mut visitor = world.menu("bot").await;
    // The visitor is in the lobby's mail ahead of the news that the room's table has closed.
    visitor.write(b"room den\n");
    x.write(b"quit\n");
    o.sees(&["cancelled", "you are X (guest2), against guest3"]).await;
    assert!(!visitor.sees(&["you are O"]).await.contains("room is new"));
}

#[tokio::test(start_paused = true)]
async fn whoever_watches_a_room_is_told_when_its_name_gives_a_seat() {
    let world = World::new();
    let (x, mut o) = world.room_game("51").await;
    let mut spectator = world.menu("room den").await;
    spectator.sees(&["watching", "If one is yours, type back and your key"]).await;
    drop(x);
    assert!(!spectator.sees(&["lost the connection"]).await.contains("free"));
    o.send("resign").await;
    spectator.sees(&["A seat is free. To take it, type: room den"]).await;
    spectator.is_told("room den", &["you are O"]).await;
}
