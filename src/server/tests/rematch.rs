use super::harness::*;

#[tokio::test(start_paused = true)]
async fn a_rematch_swaps_marks_and_keeps_the_score() {
    let (mut ann, mut bob) = World::new().game("14253").await;
    ann.is_told("name Ann\nrematch\nrematch", &["You asked", "asked already"]).await;
    assert_eq!(bob.read().await, "* Ann would like another game. Type rematch to accept.\r\n");
    bob.is_told("rematch", &["Score: guest2 0, Ann 1, drawn 0.", "Game 2: you are X", PROMPT])
        .await;
    play(&mut bob, &mut ann, "571982643").await;
    ann.sees(&["you are O", "DRAW", "Score: guest2 0, Ann 1, drawn 1."]).await;
}

#[tokio::test(start_paused = true)]
async fn lines_typed_while_waiting_for_a_rematch_are_played_in_it() {
    let (mut x, mut o) = World::new().game("14253").await;
    o.is_told("rematch\n9", &["Queued"]).await;
    x.is_told("rematch", &["X played 9", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn an_offer_lapses_when_its_sender_leaves_or_moves_on() {
    for way_out in ["quit", "play", "bot", "room den"] {
        let (mut x, mut o) = World::new().game("14253").await;
        x.send(&format!("rematch\n{way_out}")).await;
        o.sees(&["another game", "has left, so there is no rematch"]).await;
        o.is_told("rematch", &["nobody to play again"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_lapsed_offer_takes_its_queued_lines_with_it() {
    let (mut x, o) = World::new().game("14253").await;
    x.send("rematch\n9").await;
    drop(o);
    x.sees(&["has left", "Dropped 1"]).await;
    assert!(!x.ask("bot").await.contains("played"));
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_rematch_leads_nowhere() {
    let world = World::new();
    let (mut x, mut o) = world.game("14253").await;
    x.send("rematch").await;
    o.send("rematch\nquit").await;
    x.sees(&["cancelled", "Type play"]).await;
    world.connect().await.sees(&["Waiting for an opponent"]).await;
}

/// The ways to leave between games.
async fn leave(mut player: Client, how: &str) {
    match how {
        "quit" | "leave" | "bot" => player.send(how).await,
        _ => drop(player),
    }
    wait(if how == "lost long ago" { 100 } else { 1 }).await;
}

#[tokio::test(start_paused = true)]
async fn in_a_room_whoever_stays_meets_the_one_who_comes_back_by_its_name() {
    for how in ["quit", "leave", "bot", "lost", "lost long ago"] {
        for asks_first in [true, false] {
            let world = World::new();
            let (mut x, o) = world.room_game("14253").await;
            if asks_first {
                x.send("rematch\n5").await;
            }
            leave(o, how).await;
            x.sees(&["guest2 has left"]).await;
            if !asks_first {
                x.is_told("rematch\n5", &["not here", "Queued"]).await;
            }
            world.menu("room den").await.sees(&["you are O", "X played 5"]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_programs_rematch_is_refused_once_the_opponent_has_left_and_room_waits() {
    for how in ["quit", "lost", "lost long ago"] {
        let world = World::json();
        let (mut x, o) = world.room_game("14253").await;
        x.send("rematch").await;
        leave(o, how).await;
        x.send("rematch\nroom den").await;
        let kinds: Vec<_> = x.facts().await.iter().map(|it| it["type"].clone()).collect();
        assert_eq!(kinds, ["error", "waiting"], "{how}");
        let _o = world.menu("room den").await;
        assert_eq!(x.facts().await[0]["you"], "X");
    }
}

#[tokio::test(start_paused = true)]
async fn in_a_named_room_an_offer_waits_for_an_absent_opponent_but_not_for_its_absent_maker() {
    let world = World::new();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    let back = o.back_command().await;
    play(&mut x, &mut o, "14253").await;
    o.send("rematch").await;
    drop(o);
    assert!(!x.ask("rematch").await.contains("Game 2"));
    world
        .menu(&format!("{back}\nrematch"))
        .await
        .sees(&["would like another game", "Game 2"])
        .await;
}

#[tokio::test(start_paused = true)]
async fn the_offer_of_a_browser_stands_for_as_long_as_it_has_to_reconnect() {
    for venue in ["play", "room den"] {
        for (absence, stands) in [(29, true), (31, false)] {
            let world = World::new();
            let (mut x, mut o) = (world.browser(venue).await, world.browser(venue).await);
            let back = format!("back {}", x.snapshot().await["key"].as_str().unwrap());
            play(&mut x, &mut o, "14253").await;
            x.send("rematch").await;
            drop(x);
            settle().await;
            wait(absence).await;
            let _x = world.browser(&back).await;
            assert_eq!(o.snapshot().await["rematch_offer"].is_object(), stands, "{venue}");
        }
    }
}
