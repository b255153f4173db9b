//! The computer in ultimate, whose moves, hints and reviews take a while.

use serde_json::{Value, json};

use super::{
    harness::*,
    ultimate::{X_WINS, first},
};
use crate::game::SearchKind;

/// The player is X, and can win with 68.
fn on_the_brink() -> String {
    format!("variant ultimate\nbot hard from {}", first(24, X_WINS))
}

/// The player is X, has made no mistake so far, and can win with 35.
pub const WELL_PLAYED: &str = "bot ultimate hard from 55,58,87,77,73,31,19,95,59,99,91,17,72,25,51,14,\
    48,86,68,85,71,12,24,43,38,83,32,22,21,11";

pub fn kinds(facts: &[Value]) -> Vec<&str> {
    facts.iter().map(|it| it["type"].as_str().unwrap()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_hint_gives_a_move_and_says_whether_the_result_is_proved() {
    let world = World::new();
    let mut player = world.menu("variant ultimate\nbot").await;
    player.is_told("hint", &["would play", "No result is proved", "%", "X to play"]).await;
    let mut player = world.menu(&on_the_brink()).await;
    player.is_told("hint", &["would play 68 (", "you win. That is proved.", "X to play"]).await;
    player.ask("style json").await;
    player.send("hint").await;
    let hint = &player.facts().await[0];
    assert_eq!(
        [&hint["best"], &hint["forecast"], &hint["chance"]],
        [&json!([68]), &json!("X"), &json!(100)]
    );
    let (mut x, _o) = world.ultimate_game("").await;
    x.is_told("hint", &["only for a running game against the computer"]).await;
}

#[tokio::test(start_paused = true)]
async fn hints_and_moves_that_are_piped_in_keep_their_order_and_all_get_their_answers() {
    let world = World::with(JSON.with_short_searches());
    let mut player = world.menu("").await;
    player.write(b"variant ultimate\nbot hard\nhint\n55\nhint\nhint\n");
    player.end_input();
    let facts = player.facts().await;
    assert_eq!(kinds(&facts).join(" "), "start state hint state state hint hint end bye");
    assert_eq!((&facts[2]["board"], &facts[2]["forecast"]), (&facts[1]["board"], &Value::Null));
    assert!(facts[4]["legal"].as_array().unwrap().contains(&facts[5]["best"][0]));
    assert_eq!(facts[5], facts[6]);
}

#[tokio::test(start_paused = true)]
async fn review_lists_the_mistake_shows_its_turn_and_retry_starts_there() {
    let world = World::with(Config::DEFAULT.with_short_searches());
    for lines in [&["review\nreview 31\nretry"][..], &["review", "review 31", "retry"]] {
        let mut player = world.menu(WELL_PLAYED).await;
        player.send("27").await;
        player.is_told("resign", &["Type review"]).await;
        for line in lines {
            player.send(line).await;
        }
        let review = [
            "> 31  you 27  100% to ",
            " 35      35 wins the game.",
            "Type retry to try turn 31 again, against the computer at level 8.",
            "Turn 31: you played 27 (",
            "That cut your chances from 100% to ",
            "27 gives O a free choice of board.",
            "27 lets O win board 8, with 84.",
            "O is expected to reply 89 (",
            "Better was 35 (",
            "35 wins the game.",
        ];
        let retry =
            ["The board before turn 31", "Type retry 31", "bot:hard", "It starts at turn 31."];
        player.sees(&[&review[..], &retry].concat()).await;
        player.is_told("35", &["\nX wins"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_review_fits_the_screen_follows_its_player_and_is_there_for_spectators_and_programs() {
    let world = World::with(Config::DEFAULT.with_short_searches());
    let (mut x, mut o) = world.ultimate_game(&first(24, X_WINS)).await;
    let mut spectator = world.menu("watch 1").await;
    x.send("68").await;
    let text =
        spectator.is_told("review", &["their player's estimated chances", "The largest"]).await;
    let fits = text.lines().count() < 24 && text.lines().all(|line| line.len() <= 80);
    assert!(fits && !text.contains("retry"), "{text}");

    let busy = world.context.searches.occupy().await;
    o.ask("style json").await;
    o.send("review\nreview\nplay").await;
    assert_eq!(kinds(&o.facts().await), ["error", "waiting"]);
    drop(busy);
    let review = &o.facts().await[0];
    let [mistakes, chances] = ["mistakes", "chances"].map(|it| review[it].as_array().unwrap());
    for mistake in mistakes {
        let number = mistake["number"].as_u64().unwrap() as usize;
        assert_eq!(
            (&mistake["mark"], &mistake["played"]),
            (&json!(["O", "X"][number % 2]), &review["moves"][number - 1])
        );
        assert!(mistake["chance_before"].as_u64() > mistake["chance_after"].as_u64());
        let of_x = [number - 1, number].map(|it| chances[it].as_u64().unwrap());
        let own = of_x.map(|it| json!([100 - it, it][number % 2]));
        assert_eq!(own, ["chance_before", "chance_after"].map(|it| mistake[it].clone()));
    }
    assert!(mistakes.iter().any(|it| it["number"] == review["largest"]), "{review}");
    assert_eq!((chances.len(), &chances[25]), (26, &json!(100)));
}

#[tokio::test(start_paused = true)]
async fn a_small_fall_is_blamed_on_no_turn_and_retry_says_where_it_starts() {
    let mut player = World::new().menu("bot ultimate hard from 55,54,45,52,25,58\n85").await;
    player.ask("resign").await;
    let review = ["No single turn of yours decided the game.", "retry to try turn 7 again"];
    assert!(!player.is_told("review", &review).await.contains("  you "));
    player.ask("style json").await;
    player.send("review").await;
    let review = &player.facts().await[0];
    assert!(review["mistakes"].as_array().unwrap().iter().all(|it| it["mark"] == "O"));
    assert!(review["chances"][6].as_u64() > review["chances"][7].as_u64());
    player.ask("style classic").await;
    World::new().menu("review from 55").await.sees(&["No single turn decided the game."]).await;
    player.is_told("retry", &["No single turn", "began to fall", "It starts at turn 7."]).await;
}

#[tokio::test(start_paused = true)]
async fn a_hint_has_reasons_and_names_the_reply_that_it_expects() {
    let world = World::json();
    let hint = async |start: &str| {
        let mut player = world.menu(start).await;
        player.read().await;
        player.send("hint").await;
        player.facts().await.remove(0)
    };
    let first = hint("bot ultimate").await;
    assert_eq!(first["reasons"][0]["code"], "leads_to_threat");
    let second = hint("bot ultimate from 59").await;
    let text = "91, 92, 93, 94, 96, 97 or 98 is about as good as 99.";
    assert_eq!(second["reasons"], json!([{"code": "about_equal", "text": text}]));
    assert_eq!(first["reply"].as_u64().unwrap() / 10, first["best"][0].as_u64().unwrap() % 10);
    let last = hint(&on_the_brink()).await;
    let reason =
        json!({"code": "wins_game", "text": "68 wins the game. That is three boards in a row."});
    assert_eq!((&last["reasons"], &last["reply"]), (&json!([reason]), &Value::Null));
}

#[tokio::test(start_paused = true)]
async fn a_search_is_dropped_when_its_player_leaves_or_its_game_ends() {
    let world = World::new();
    let _busy = world.context.searches.occupy().await;
    let over = format!("{}\n68\nreview", on_the_brink());
    for (asking, leaving) in [
        ("variant ultimate\nbot 4 O", "quit"),
        ("variant ultimate\nbot 4 O", "resign"),
        ("variant ultimate\nbot 4 O", "variant standard"),
        ("variant ultimate\nbot 4 O", ""),
        ("variant ultimate\nbot\nhint", "room"),
        ("variant ultimate\nbot\nhint", "\x03"),
        (&over, "quit\nquit"),
        (&over, ""),
    ] {
        let mut player = Some(world.menu(asking).await);
        assert!(!world.context.searches.is_idle(), "{asking}");
        match player.as_mut().filter(|_| !leaving.is_empty()) {
            Some(player) => player.send(leaving).await,
            None => drop(player.take()),
        }
        settle().await;
        assert!(world.context.searches.is_idle(), "{asking}, then {leaving:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_computer_holds_up_nothing_else_and_does_not_lose_on_time() {
    let world = World::new();
    let busy = world.context.searches.occupy().await;
    let mut player = world.menu("variant ultimate\nbot hard\n55").await;
    player.is_told("board", &["Waiting for O"]).await;
    world.menu("bot hard\n5").await.sees(&["bot:hard (O) played"]).await;
    wait(10 * 60).await;
    drop(busy);
    player.sees(&["bot:hard (O) played 5"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_seed_repeats_the_games_whatever_is_asked_meanwhile() {
    let game = async |seed, aside: &str| {
        let world = World::with(Config { seed: Some(seed), ..JSON.with_short_searches() });
        let mut player = world.menu("variant ultimate\nbot 4 O").await;
        loop {
            let last = player.facts().await.into_iter().rfind(|it| it["moves"].is_array()).unwrap();
            if last["type"] == "end" {
                return last["moves"].clone();
            }
            player.send(&format!("{aside}{}", last["legal"][0])).await;
        }
    };
    let moves = game(1, "").await;
    assert_eq!(game(1, "hint\n").await, moves);
    assert_ne!(game(2, "").await, moves);
}

#[tokio::test(start_paused = true)]
async fn a_retry_that_waits_for_its_search_gives_way_to_what_is_typed_later() {
    for (lines, expected) in [
        ("retry\nroom den", "waiting"),
        ("review\nretry\nroom den", "waiting review"),
        ("room den\nretry", "waiting start state"),
    ] {
        let world = World::with(JSON.with_short_searches());
        let mut player = world.menu(&format!("{WELL_PLAYED}\n28")).await;
        player.ask("resign").await;
        let busy = world.context.searches.occupy().await;
        player.send(lines).await;
        drop(busy);
        assert_eq!(kinds(&player.facts().await).join(" "), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_low_level_does_not_wait_behind_a_queue_of_hard_searches() {
    let world = World::json().at_one_address();
    let _busy = world.context.searches.occupy_kind(SearchKind::Position).await;
    let mut players = Vec::new();
    for level in ["hard"; 30].into_iter().chain(["4"]) {
        players.push(world.menu(&format!("variant ultimate\nbot {level} O")).await);
    }
    let has_moved = |player: &mut Client| player.take().contains("\"turn\":\"O\"");
    assert_eq!(players.iter_mut().position(has_moved), Some(30));
}

#[tokio::test(start_paused = true)]
async fn nothing_else_waits_behind_a_crowd_that_asks_for_reviews_from_any_addresses() {
    let config = Config::DEFAULT.with_short_searches();
    for world in [World::with(config.clone()), World::with(config).at_one_address()] {
        let _busy = world.context.searches.occupy_kind(SearchKind::Review).await;
        let mut crowd = Vec::new();
        for _ in 0..30 {
            crowd.push(world.menu("review from 55,53").await);
        }
        let mut player = world.menu("bot ultimate hard O\nhint").await;
        player.sees(&["bot:hard (X) played", "would play"]).await;
        player.is_told("analyze ultimate from 55", &["best first"]).await;
        assert!(crowd.iter_mut().all(|it| !it.take().contains("chances")));
    }
}

#[tokio::test(start_paused = true)]
async fn a_class_gets_its_reviews_in_the_order_of_asking() {
    let world = World::with(Config::DEFAULT.with_short_searches()).at_one_address();
    let mut busy = world.context.searches.occupy_kind(SearchKind::Review).await;
    let mut class = Vec::new();
    for _ in 0..5 {
        class.push(world.menu("review from 55,53").await);
    }
    for next in 0..class.len() {
        // This takes the thread again after one review.
        drop(busy);
        busy = world.context.searches.occupy_kind(SearchKind::Review).await;
        settle().await;
        let answered = Vec::from_iter(class.iter_mut().map(|it| it.take().contains("chances")));
        assert!((0..answered.len()).all(|it| answered[it] == (it == next)), "{answered:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_someone_who_has_waited_a_second_is_told_that_the_coach_is_busy() {
    let world = World::with(Config::DEFAULT.with_short_searches());
    for question in ["review from 55,53", "analyze ultimate from 55"] {
        let answer = world.menu(question).await.sees(&["chances"]).await;
        assert!(!answer.contains("busy"), "{answer}");

        let busy = world.context.searches.occupy().await;
        let mut player = world.menu(question).await;
        wait(5).await;
        assert_eq!(player.read().await.matches("The computer is busy.").count(), 1);
        drop(busy);
        player.sees(&["chances"]).await;
    }
}
