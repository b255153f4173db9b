//! Taking a move back against the computer, and listing the moves.

use serde_json::{Value, json};

use super::{
    harness::*,
    ultimate::{self, first},
};

/// The last object, other than a notice, in answer to `lines`.
async fn answer(player: &mut Client, lines: &str) -> Value {
    player.read().await;
    player.send(lines).await;
    player.facts().await.pop().unwrap()
}

#[tokio::test(start_paused = true)]
async fn each_undo_takes_back_one_own_move_whether_it_was_played_or_given() {
    for (start, given) in [
        ("bot hard", 0),
        ("bot hard from 51", 1),
        ("bot ultimate 2 O", 0),
        ("bot ultimate 4 O from 55,53", 1),
    ] {
        let mut player = World::json().menu(start).await;
        let mut states = vec![player.facts().await.pop().unwrap()];
        for _ in 0..2 {
            let state = states.last().unwrap();
            let chosen = state["legal"][0].clone();
            states.push(answer(&mut player, &chosen.to_string()).await);
        }
        for state in states[..2].iter_mut().rev() {
            state["counts"] = true.into();
            assert_eq!(&answer(&mut player, "undo").await, state, "{start}");
        }
        for _ in 0..given {
            let (state, first) = (answer(&mut player, "undo").await, &states[0]["moves"]);
            let kept = first.as_array().unwrap().split_last_chunk::<2>().unwrap().0;
            assert_eq!((&state["moves"], &state["may_undo"]), (&json!(kept), &json!(false)));
        }
        assert_eq!(answer(&mut player, "undo").await["code"], "refused");
        let end = answer(&mut player, "resign").await;
        assert_eq!((&end["reason"], &end["undos"]), (&json!("resigned"), &json!(2 + given)));
        assert_eq!(answer(&mut player, "undo").await["code"], "refused");
        assert_eq!(answer(&mut player, "rematch\nresign").await["undos"], 0);
    }
}

#[tokio::test(start_paused = true)]
async fn undo_drops_the_computers_search_a_hint_and_queued_lines() {
    let world =
        World::with(Config { idle_timeout: None, ..Config::DEFAULT.with_turn_timeout(900) });
    let mut player = world.menu("bot ultimate 4").await;
    let busy = world.context.searches.occupy().await;
    let told = ["Dropped 2 queued lines", "You took back 55.", "X to play in any board: "];
    player.is_told("55\n1\nhint\nundo", &told).await;
    assert!(world.context.searches.is_idle());
    drop(busy);
    player.is_told("19", &["bot:4 (O) played 9"]).await;

    let busy = world.context.searches.occupy().await;
    player.is_told("hint\n1\nundo", &["Dropped 1", "You took back 19.", "any board: "]).await;
    assert!(world.context.searches.is_idle());
    drop(busy);
    assert_eq!(player.read().await, "");
    player.is_told("time", &["You have 15m left"]).await;
    wait(15 * 60).await;
    player.sees(&["You ran out of time, which loses the game."]).await;
}

#[tokio::test(start_paused = true)]
async fn undo_restarts_the_clock_and_leaves_a_game_counting_or_not_as_it_was() {
    let world = World::with(Config::DEFAULT.with_turn_timeout(900));
    let mut player = world.menu("style grid\nbot\n2 2").await;
    wait(14 * 60).await;
    player.is_told("undo\ntime", &["You took back 2 2.", "You have 15m left"]).await;
    player.is_told("play", &["Finish this game first"]).await;
    assert!(!player.ask("ultimate").await.contains("makes way"));

    let _busy = world.context.searches.occupy().await;
    let mut player = world.menu("bot ultimate 4\n55\nundo").await;
    player.is_told("resign", &["the game is cancelled"]).await;
}

#[tokio::test(start_paused = true)]
async fn undo_is_refused_against_a_person_and_to_those_who_are_not_playing() {
    let world = World::new();
    let (mut x, mut o) = world.game("51").await;
    for player in [&mut x, &mut world.menu("watch").await, &mut world.menu("").await] {
        player.is_told("undo", &["only in a running game against the computer"]).await;
    }
    assert_eq!(o.read().await, "");
    x.is_told("5", &["Position taken"]).await;
}

#[tokio::test(start_paused = true)]
async fn moves_gives_a_command_that_leads_to_the_position_whatever_variant_is_chosen() {
    let (before_the_end, all) = (first(24, ultimate::X_WINS), ultimate::X_WINS);
    for (moves, choice, expected, is_over) in [
        ("1425", "standard", "bot from 1425".to_owned(), false),
        ("14253", "ultimate", "bot standard from 1425".to_owned(), true),
        ("55 53", "standard", "bot ultimate from 55,53".to_owned(), false),
        (all, "ultimate", format!("bot from {}", before_the_end.replace(' ', ",")), true),
    ] {
        let world = World::new();
        let (mut x, _o) = match moves.contains(' ') {
            true => world.ultimate_game(moves).await,
            false => world.game(moves).await,
        };
        let text = x.is_told(&format!("{choice}\nmoves"), &[&format!("*   {expected}\r\n")]).await;
        assert_eq!(text.contains("ended the game"), is_over, "{text}");
        let mut other = world.menu(&format!("{choice}\n{expected}")).await;
        other.is_told("moves", &[&format!("{}\r\n", expected.rsplit(' ').next().unwrap())]).await;
    }
    World::new().menu("").await.is_told("moves\nbot\nmoves", &["no game", "has no moves"]).await;
}
