use serde_json::{Value, json};

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn style_json_is_answered_on_a_fresh_line_with_where_the_player_stands() {
    let world = World::new();
    let mut x = world.connect().await;
    assert_eq!(
        x.ask("style json").await,
        "\r\n{\"type\":\"waiting\",\"room\":null,\"key\":null}\r\n"
    );
    x.send("style classic").await;
    let _o = world.connect().await;
    x.send("name Ann\nstyle json").await;
    let expected = [
        json!({"type": "start", "game": 1, "you": "X", "x": "Ann", "o": "guest2", "key": null, "variant": "standard", "level": null, "score": {"x": 0, "o": 0, "draws": 0}, "cut_off": []}),
        json!({"type": "state", "game": 1, "board": "_________", "turn": "X", "you": "X", "moves": [], "seconds_left": 120, "legal": [1, 2, 3, 4, 5, 6, 7, 8, 9], "counts": false, "may_undo": false}),
    ];
    assert_eq!(x.facts().await, expected);
    x.send("style json\nboard").await;
    assert_eq!(x.facts().await, [&expected[..], &expected[1..]].concat());

    let mut visitor = world.menu("style json").await;
    assert_eq!(visitor.objects().await[0]["type"], "notice");
    visitor.send("room Den").await;
    let facts = visitor.facts().await;
    let key = facts[0]["key"].as_str().unwrap();
    assert_eq!(facts, [json!({"type": "waiting", "room": "Den", "key": key})]);
}

#[tokio::test(start_paused = true)]
async fn errors_have_codes() {
    let (mut x, mut o) = World::json().game("51").await;
    x.send("a\n12\n5\nbot").await;
    o.send(&["9"; 33].join("\n")).await;
    let errors = [x.facts().await, o.facts().await].concat();
    let codes: Vec<_> = errors.iter().map(|error| error["code"].as_str().unwrap()).collect();
    assert_eq!(codes, ["not_a_move", "out_of_range", "taken", "refused", "refused"]);
    assert!(errors.iter().all(|error| error["type"] == "error" && error["text"].is_string()));
}

#[tokio::test(start_paused = true)]
async fn every_ending_has_its_reason_and_is_counted_under_it() {
    for (moves, last, board, winner, reason, by) in [
        ("1425", "3", "XXXOO____", Some("X"), "line", None),
        ("57198264", "3", "XOXOXXOXO", None, "draw", None),
        ("51", "resign", "O___X____", Some("O"), "resigned", Some("X")),
        ("51", "", "O___X____", Some("O"), "timeout", Some("X")),
        ("51", "quit", "O___X____", Some("O"), "left", Some("X")),
        ("5", "quit", "____X____", None, "cancelled", Some("X")),
        ("5", "resign", "____X____", None, "cancelled", Some("X")),
        ("", "", "_________", None, "cancelled", Some("X")),
        ("5", "", "____X____", None, "cancelled", Some("O")),
    ] {
        let world = World::json();
        let (mut x, mut o) = world.game(moves).await;
        x.send(last).await;
        wait(120).await;
        let moves: Vec<_> =
            moves.chars().chain(last.chars()).filter_map(|c| c.to_digit(10)).collect();
        let line = if reason == "line" { &[1, 2, 3][..] } else { &[] };
        let [x, o_wins, draws] =
            [winner == Some("X"), winner == Some("O"), reason == "draw"].map(u8::from);
        let end = json!({
            "type": "end", "game": 1, "board": board, "winner": winner, "reason": reason,
            "moves": moves, "by": by, "line": line, "score": {"x": x, "o": o_wins, "draws": draws},
        });
        assert_eq!(o.facts().await[0], end);
        assert_eq!(world.games_ended(reason), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn offers_chat_and_goodbyes_are_objects_and_an_ending_comes_once() {
    let (mut x, mut o) = World::json().game("14253").await;
    x.send("rematch\nsay \"}\\").await;
    o.send("board\nquit").await;
    let expected = [
        json!({"type": "rematch_offer", "from": "guest1"}),
        json!({"type": "chat", "from": "guest1", "mark": "X", "text": "\"}\\"}),
        json!({"type": "bye", "reason": "quit", "text": "Goodbye!"}),
    ];
    assert_eq!(o.facts().await, expected);
}

#[tokio::test(start_paused = true)]
async fn play_in_the_queue_or_a_public_game_does_nothing_and_is_no_error() {
    let world = World::json();
    let (x, _o) = world.game("51").await;
    for mut player in [x, world.connect().await] {
        player.read().await;
        player.send("play").await;
        assert!(matches!(&player.objects().await[..], [only] if only["type"] == "notice"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_that_the_server_cancels_is_nobodys_fault() {
    let mut world = World::json();
    let (mut x, _o) = world.game("51").await;
    world.signal();
    wait(30).await;
    let end = &x.facts().await[0];
    assert_eq!((&end["reason"], end.get("by")), (&json!("cancelled"), Some(&Value::Null)));
}

#[tokio::test(start_paused = true)]
async fn hint_review_and_analyze_end_their_notices_with_one_object() {
    let mut player = World::json().menu("bot hard from 14").await;
    assert_eq!(player.facts().await[1]["moves"], json!([1, 4]));
    let mut answer_to = async |earlier: &str, command: &str| {
        player.write(earlier.as_bytes());
        let mut objects = objects_in(&player.ask(command).await);
        let last = objects.pop().unwrap();
        assert!(!objects.is_empty() && objects.iter().all(|it| it["type"] == "notice"));
        last
    };
    let plan = "you could play 2, forcing O to block at 3, then play 5 and win at either 8 or 9.";
    assert_eq!(
        answer_to("", "hint").await,
        json!({
            "type": "hint", "game": 1, "board": "X__O_____", "best": [2, 3, 5], "forecast": "X",
            "reasons": [{"code": "leads_to_fork", "text": format!("That leads to a fork: {plan}")}],
        })
    );
    let mistake = json!({
        "number": 3, "mark": "X", "played": 9, "before": "X", "after": "draw", "instead": [2, 3, 5],
        "reasons": [{"code": "missed_fork", "text": format!("It missed a fork: {plan}")}],
    });
    let mut review = answer_to("9\nresign\n", "review").await;
    assert_eq!(review["mistakes"].as_array_mut().unwrap().remove(0)["number"], 2);
    assert_eq!(
        review,
        json!({
            "type": "review", "game": 1, "moves": [1, 4, 9, 5], "mistakes": [mistake],
            "forecast": "draw", "chances": [50, 50, 100, 50, 50], "board": "X__OO___X", "largest": 3,
        })
    );
    for (command, board, verdict) in [
        ("analyze xxxoo....", "XXXOO____", "X"),
        ("analyze XX_OOOX__", "XX_OOOX__", "O"),
        ("analyze XOXOXXOXO", "XOXOXXOXO", "draw"),
        ("analyze O________", "O________", "unfinished"),
        ("analyze XX_______", "XX_______", "impossible"),
    ] {
        let expected = json!({"type": "analyze", "board": board, "verdict": verdict});
        assert_eq!(answer_to("", command).await, expected);
    }
    let mut candidates = vec![json!({"move": 5, "chance": 50, "forecast": "draw"})];
    candidates
        .extend([2, 3, 4, 6, 7, 8, 9].map(|it| json!({"move": it, "chance": 0, "forecast": "X"})));
    let expected = json!({
        "type": "analyze", "board": "X________", "verdict": "unfinished",
        "best": [5], "forecast": "draw", "candidates": candidates,
    });
    for command in ["analyze X________", "analyze from 1"] {
        assert_eq!(answer_to("", command).await, expected);
    }
}
