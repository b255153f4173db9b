use serde_json::json;

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn classic_grid_and_json_follow_the_same_game() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    o.send("style grid").await;
    let mut spectator = world.menu("style json\nwatch").await;
    for (classic, grid) in [("1", "2 1"), ("2", "2,2")] {
        x.send(classic).await;
        o.send(grid).await;
    }
    x.send("3").await;
    x.sees(&["O played 4 (middle left)", "X | X | X |\r\nO | O | 6 |", X_WINS]).await;
    o.sees(&["X played 1 2 (top middle)", "| X X X |\r\n| O O   |", "\r\nX wins\r\n"]).await;
    let moves = [1, 4, 2, 5, 3];
    let state = |board, turn, played| {
        let moves = &moves[..played];
        let legal = Vec::from_iter((1..=9).filter(|it| !moves.contains(it)));
        json!({"type": "state", "game": 1, "board": board, "turn": turn, "you": null, "moves": moves, "seconds_left": 120, "legal": legal, "counts": played >= 2, "may_undo": false})
    };
    let expected = [
        json!({"type": "start", "game": 1, "you": null, "x": "guest1", "o": "guest2", "key": null, "variant": "standard", "level": null, "score": {"x": 0, "o": 0, "draws": 0}, "cut_off": []}),
        state("_________", "X", 0),
        state("X________", "O", 1),
        state("X__O_____", "X", 2),
        state("XX_O_____", "O", 3),
        state("XX_OO____", "X", 4),
        json!({
            "type": "end", "game": 1, "board": "XXXOO____", "winner": "X", "reason": "line",
            "moves": moves, "by": null, "line": [1, 2, 3], "score": {"x": 1, "o": 0, "draws": 0},
        }),
    ];
    assert_eq!(spectator.facts().await, expected);
}

#[tokio::test(start_paused = true)]
async fn a_spectator_follows_rematches_and_is_told_when_the_players_go() {
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.menu("watch 1").await;
    spectator.is_told("5\nresign", &["not kept", "not playing"]).await;
    x.send("3\nrematch").await;
    o.send("rematch\n5\nquit").await;
    let parts = [X_WINS, "Game 2: guest2 is X", "played 5", "cancelled", "no more to watch"];
    assert!(!spectator.sees(&parts).await.contains(PROMPT));
}

#[tokio::test(start_paused = true)]
async fn spectators_hear_the_players_but_not_the_other_way_round() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    let (mut first, mut second) = (world.menu("watch").await, world.menu("watch").await);
    first.send("say take the centre").await;
    assert_eq!((x.read().await, o.read().await), Default::default());
    x.send("say hello").await;
    first.sees(&["<guest3> take the centre", "not the players", "<guest1> hello"]).await;
    second.sees(&["<guest3> take the centre", "<guest1> hello"]).await;
}

#[tokio::test(start_paused = true)]
async fn games_lists_the_newest_twenty_between_people() {
    let world = World::new();
    let mut games = Vec::new();
    for _ in 0..21 {
        games.push(world.game("").await);
    }
    let mut alone = world.menu("bot").await;
    games[20].0.send("name Ann").await;
    let list =
        alone.is_told("games", &["Game 21: Ann against guest42", "Game 2:", "newest of 21"]).await;
    assert_eq!(list.matches("against").count(), 20);
    games[20].1.is_told("watch", &["cancelled", "Game 20:", "watching"]).await;
    assert!(!alone.ask("games").await.contains("Game 21"));
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_has_stopped_sending_sees_the_game_out() {
    let world = World::new();
    let (mut x, mut o) = world.game("14").await;
    let mut spectator = world.menu("watch").await;
    spectator.end_input();
    play(&mut x, &mut o, "253").await;
    spectator.is_closed_after(&["played 2", X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_falls_behind_still_gets_the_last_ending() {
    let world = World::json();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.slow_reader("watch").await;
    x.send("3\nrematch").await;
    spectator.fall_behind().await;
    o.send(&format!("rematch\n5\n{}quit", "name Bob\n".repeat(100))).await;
    let [last] = &spectator.facts().await[..] else { panic!("one object was expected") };
    assert_eq!(
        [&last["type"], &last["game"], &last["board"]],
        [&json!("recap"), &json!(2), &json!("____X____")]
    );
}

#[tokio::test(start_paused = true)]
async fn a_projector_takes_no_seat_and_shows_whoever_plays_in_its_room_all_day() {
    let mut world = World::new();
    let mut projector = world.menu("watch Den").await;
    projector.sees(&["No game is running here"]).await;
    for _ in 0..2 {
        wait(3600).await;
        let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
        x.sees(&["This room is new", "you are X"]).await;
        play(&mut x, &mut o, "14253").await;
        drop((x, o));
        projector.sees(&["You are watching", X_WINS, "The players have left"]).await;
    }
    world.signal();
    projector.is_closed_after(&["stopping"]).await;
    world.server.await.unwrap().unwrap();
}
