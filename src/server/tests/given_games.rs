//! Games that are given by their moves or their link, and `retry` from any turn.

use serde_json::json;

use super::{
    harness::*,
    searches::{WELL_PLAYED, kinds},
    ultimate::{X_WINS, first},
};
use crate::server::advertised::Advertised;

fn with_a_page() -> World {
    let advertised = Advertised::parse(&["https://example.org/ttt".to_owned()]).unwrap();
    World::with(Config { advertised, ..Config::DEFAULT })
}

#[tokio::test(start_paused = true)]
async fn a_given_game_is_reviewed_shown_and_retried_until_another_ends() {
    let mut player = World::new().menu("").await;
    player.is_told("review 2", &["no finished game"]).await;
    let summary =
        ["Move 2: O played 4", "Move 5: X played 9", "largest mistake was move 5", "try move 2"];
    player.is_told("review from 1. 1 4 2. 2 5 3. 9 6 0-1", &summary).await;
    player
        .is_told("review 3", &["Move 3: X played 2", "no mistake", "X wins", "before move 3"])
        .await;
    for line in ["review 7", "review 0", "retry 7"] {
        player.is_told(line, &["only moves 1 to 6"]).await;
    }
    player
        .is_told(
            "review from 1421\nreview from\nretry soon",
            &["Move 4 is illegal", "no moves", "retry 5"],
        )
        .await;
    player.is_told("retry", &["you are O", "bot:hard", "from the moves 1."]).await;
    player.is_told("review 5", &["Move 5: X played 9", PROMPT]).await;
    player.is_told("resign\nretry 5", &["cancelled", "you are X", "from the moves 1425."]).await;
    assert!(!player.is_told("3\nreview", &["Move 2: O played 4"]).await.contains("Move 5"));
}

#[tokio::test(start_paused = true)]
async fn the_link_of_a_game_gives_its_review_to_anyone_and_to_its_player_as_their_own() {
    let world = with_a_page();
    let (mut x, mut o) = world.game("14253").await;
    let link = "https://example.org/ttt/#standard=14253";
    x.is_told("moves", &["bot from 1425\r\n", &format!("*   {link}\r\n")]).await;
    o.is_told(&format!("review from 5\n{link}"), &["stopped early", "Move 2: you played 4"]).await;
    World::new().menu(&format!("*   {link}")).await.sees(&["Move 2: O played 4"]).await;

    let link = format!("https://example.org/ttt/#ultimate={}", X_WINS.replace(' ', ""));
    x.is_told(&format!("moves from {X_WINS} 1-0"), &[&format!("*   {link}\r\n")]).await;
    x.is_told(&link, &["The largest, marked >"]).await;
    World::new().menu("moves from 55,53").await.sees(&["*   review ultimate from 55,53\r\n"]).await;
}

#[tokio::test(start_paused = true)]
async fn moves_gives_a_program_every_position_of_a_game() {
    let mut program = World::json().menu("moves from 14253").await;
    let legal = json!([
        [1, 2, 3, 4, 5, 6, 7, 8, 9],
        [2, 3, 4, 5, 6, 7, 8, 9],
        [2, 3, 5, 6, 7, 8, 9],
        [3, 5, 6, 7, 8, 9],
        [3, 6, 7, 8, 9],
        []
    ]);
    let expected = json!({
        "type": "moves", "variant": "standard", "moves": [1, 4, 2, 5, 3], "link": null,
        "board": "XXXOO____", "legal": legal, "line": [1, 2, 3],
    });
    assert_eq!(program.facts().await, [expected]);
    program.send(&format!("moves from {X_WINS}")).await;
    let record = program.facts().await.remove(0);
    assert_eq!([&record["boards"][0], &record["boards"][25]], ["_________", "___XXX___"]);
    assert_eq!((&record["legal"][1][0], &record["line"]), (&json!(71), &json!([4, 5, 6])));
}

#[tokio::test(start_paused = true)]
async fn the_moves_that_a_game_of_ultimate_started_from_are_reviewed_like_the_others() {
    let world = World::with(JSON.with_short_searches());
    let mut player = world.menu(&format!("bot ultimate 1 from {}\n68", first(24, X_WINS))).await;
    player.read().await;
    player.send("review").await;
    let own = player.facts().await.remove(0);
    let given = world.menu(&format!("review from {X_WINS}")).await.facts().await.remove(0);
    assert!(own["mistakes"][0]["number"].as_u64().is_some_and(|it| it <= 24), "{own}");
    assert_eq!(
        (&own["mistakes"], &own["game"], &given["game"]),
        (&given["mistakes"], &json!(1), &json!(null))
    );
}

#[tokio::test(start_paused = true)]
async fn analyze_rates_every_legal_move_best_first() {
    let (world, analyze) = (
        World::with(Config::DEFAULT.with_short_searches()),
        format!("analyze ultimate from {}", first(24, X_WINS)),
    );
    let mut player = world.menu("").await;
    player.is_told(&analyze, &["[O]", "X's moves, best first", "* 68 win "]).await;
    player.is_told(&format!("analyze from {X_WINS}"), &["X has won."]).await;
    let results = ["A win for X: 3.", "A draw for X: 6.", "A loss for X: 7, 8 or 9."];
    player.is_told("analyze from 1425", &results).await;

    player.ask("style json").await;
    player.send("analyze ultimate from 55").await;
    let analysis = player.facts().await.remove(0);
    let field = |name: &str| {
        Vec::from_iter(
            analysis["candidates"].as_array().unwrap().iter().map(|it| it[name].as_u64().unwrap()),
        )
    };
    let (mut moves, chances) = (field("move"), field("chance"));
    moves.sort();
    assert_eq!(moves, [51, 52, 53, 54, 56, 57, 58, 59]);
    assert!(
        chances.iter().rev().is_sorted() && chances.iter().all(|it| (25..60).contains(it)),
        "{analysis}"
    );
}

#[tokio::test(start_paused = true)]
async fn nobody_gets_advice_while_they_play_a_person() {
    let world = World::json();
    let busy = world.context.searches.occupy().await;
    let mut x = world.menu("review from 12\nanalyze ultimate from 55\nplay").await;
    let _o = world.menu("play").await;
    x.read().await;
    drop(busy);
    settle().await;
    x.send("analyze ultimate from 55\nanalyze from 5").await;
    let facts = x.facts().await;
    assert_eq!(kinds(&facts), ["analyze"; 3]);
    assert!(facts.iter().all(|it| it.get("candidates").is_none()), "{facts:?}");
    for line in ["review", "review 1", "review from 5", "a/#standard=5"] {
        x.is_told(line, &["\"reason\":\"no_advice\""]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn retry_keeps_the_level_and_the_side_and_its_rematch_starts_on_an_empty_board() {
    let mut player = World::new().menu("bot 7 from 1425\n9").await;
    player
        .is_told("review", &["Type retry to try move 5 again, against the computer at level 7."])
        .await;
    player.is_told("retry", &["you are X", "against bot:7", "from the moves 1425."]).await;
    player.is_told("9\nretry 4", &["you are X", "from the moves 142.", "bot:7 (O) played 3"]).await;
    let rematch =
        player.is_told("9\nresign\nrematch", &["resigned", "you are O", "bot:7 (X) played"]).await;
    assert!(!rematch.contains("It starts at"), "{rematch}");

    let mut player = World::new().menu(&WELL_PLAYED.replace("hard", "2")).await;
    player.is_told("27\nresign\nretry 3", &["against bot:2", "It starts at turn 3."]).await;
}

#[tokio::test(start_paused = true)]
async fn a_review_begins_with_the_variant_the_moves_and_the_end() {
    let (mut x, mut o) = World::new().game("1425").await;
    x.send("resign").await;
    for (line, heading) in [
        ("review", "Standard game, 4 moves: X resigned."),
        ("review from 142", "Standard game, 3 moves: unfinished."),
        ("review from 142 1-0", "3 moves: unfinished, but the record says that X won."),
        ("review standard 1,1 1,2 2,1 1,3 3,1", "Standard game, 5 moves: X won."),
        ("a/#ultimate=55,51,15", "Ultimate game, 3 moves: unfinished."),
    ] {
        o.is_told(line, &[heading]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_record_of_several_lines_that_is_pasted_in_the_queue_is_not_played() {
    for first in ["review from 1. 1 4", "review", "review [Event \"x\"]", "review from 1 1"] {
        let world = World::new();
        let mut reader = world.connect().await;
        let text = reader.is_told(&format!("{first}\n2. 2 5\n3"), &["left the queue"]).await;
        assert_eq!(text.to_lowercase().matches("not kept").count(), 2, "{text}");
        world.connect().await.sees(&["Waiting for an opponent"]).await;
    }
    World::new().menu("review from 14\n2").await.sees(&["all of its moves on one line"]).await;

    let world = World::json();
    let mut program = world.menu("play\nreview from 14").await;
    let _opponent = world.connect().await;
    program.sees(&["\"review\"", "\"start\""]).await;
}
