//! Playing ultimate: its screen, its errors and its JSON.

use serde_json::json;

use super::harness::*;

/// X wins boards 5, 4 and 6.
pub const X_WINS: &str =
    "67 74 43 36 69 95 57 75 51 15 53 31 13 34 46 65 54 44 49 99 91 17 71 16 68";
/// Board 1 fills up, and each side takes four others.
const DRAW: &str = "24 46 62 25 52 28 82 21 19 97 74 42 26 69 91 17 76 65 51 16 67 71 13 38 89 93 \
    35 59 95 56 66 61 14 47 73 37 78 85 55 54 44 49 98 88 86 81 18 87 75 57 11 12 23 34 41 15 58 \
    84 48 32 22 27 94 43 39 92 29 99 96 36 33 31";

pub fn first(count: usize, moves: &str) -> String {
    moves.split(' ').take(count).collect::<Vec<_>>().join(" ")
}

/// All that X or O types for [`DRAW`].
fn typed_ahead(side: usize) -> String {
    let moves = DRAW.split(' ').skip(side).step_by(2);
    moves.fold("variant ultimate\nplay".to_owned(), |lines, line| lines + "\n" + line)
}

#[tokio::test(start_paused = true)]
async fn the_screen_in_the_manual_is_the_real_one() {
    let (mut x, _o) = World::new().ultimate_game(&first(56, DRAW)).await;
    let screen = x.ask("board").await.replace('\r', "");
    let shown = format!("```text\n{}\n```", screen.trim_end());
    assert!(include_str!("../../../docs/ultimate.md").contains(&shown), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn every_screen_of_a_game_fits_80_by_24_in_ascii_and_the_rules_come_once() {
    let world = World::new();
    let join = async |name: &str, style| {
        world.menu(&format!("name {}\nvariant ultimate\nstyle {style}", name.repeat(16))).await
    };
    let mut players = [join("X", "classic").await, join("O", "grid").await];
    players[0].ask("room den").await;
    let mut screens = vec![players[1].ask("room den").await, players[0].read().await];
    for (ply, line) in DRAW.split(' ').chain(["rematch", "rematch"]).enumerate() {
        for typo in ["help", "hello", "0", "Ec"].into_iter().filter(|_| ply == 0 || ply == 56) {
            screens.push(players[0].ask("board").await + "\n" + &players[0].ask(typo).await);
        }
        players[ply % 2].send(line).await;
        for player in &mut players {
            screens.push(player.read().await);
        }
    }
    for (number, screen) in screens.iter().enumerate() {
        let fits = screen.lines().count() <= 24 && screen.lines().all(|line| line.len() <= 80);
        assert!(fits && screen.is_ascii(), "{screen}");
        assert_eq!(screen.contains("Win three small boards"), number < 2, "{screen}");
    }
}

#[tokio::test(start_paused = true)]
async fn each_move_is_said_in_words_with_what_it_did() {
    let (mut x, mut o) = World::new().ultimate_game(&first(10, X_WINS)).await;
    let said = "* You played 53 (centre board, top right).\r\n* Waiting for O, in board 3.\r\n";
    x.is_told("5 3", &[said]).await;
    for line in X_WINS.split(' ').skip(11).take(5) {
        o.send(line).await;
        std::mem::swap(&mut x, &mut o);
    }
    let (mut x, mut o) = (o, x);
    x.send("4").await;
    o.sees(&[
        "* X played 54 (centre board, middle left).\r\n* That wins board 5. Your turn, in board 4.",
    ])
    .await;

    let (mut x, _o) = World::new().ultimate_game(&first(24, X_WINS)).await;
    x.is_told("68", &["6: X won", "\nX wins\r\n", "three boards in a row", "rematch"]).await;
    let (_x, mut o) = World::new().ultimate_game(&first(71, DRAW)).await;
    o.is_told("1", &["\nDraw\r\n", "nobody has three in a row"]).await;
}

#[tokio::test(start_paused = true)]
async fn an_error_names_where_to_play_and_has_a_code() {
    for (count, line, code, text) in [
        (0, "5", "not_a_move", "Type a board and a cell, as in 53. Play in any board."),
        (2, "x4", "not_a_move", "Type a board and a cell, as in 53. Play in board 6."),
        (2, "60", "out_of_range", "Boards and cells go from 1 to 9. Play in board 6."),
        (2, "55", "wrong_board", "You were not sent to board 5. Play in board 6."),
        (56, "2", "taken", "That cell is taken. Play in board 5."),
        (56, "66", "wrong_board", "Board 6 is closed. Play in board 5."),
    ] {
        let (mut x, mut o) = World::new().ultimate_game(&first(count, DRAW)).await;
        let answer = x.ask(line).await;
        let explained =
            if line == "x4" || line == "60" { "* Boards and cells are" } else { "X to play in " };
        assert!(answer.starts_with(&format!("{text}\r\n{explained}")), "{answer}");
        x.ask("style json").await;
        x.send(line).await;
        assert_eq!(x.facts().await, [json!({"type": "error", "code": code, "text": text})]);
        assert_eq!(o.read().await, "");
    }
}

#[tokio::test(start_paused = true)]
async fn json_has_the_cells_the_boards_and_the_legal_moves() {
    let (mut x, mut o) = World::json().ultimate_game("55").await;
    o.send("3").await;
    let board = format!("{}__O_X____{}", "_".repeat(36), "_".repeat(36));
    let state = json!({
        "type": "state", "game": 1, "board": board, "turn": "X", "you": "X", "moves": [55, 53],
        "boards": "_________", "legal": [31, 32, 33, 34, 35, 36, 37, 38, 39], "seconds_left": 120,
        "counts": true, "may_undo": false,
    });
    assert_eq!(x.facts().await, [state]);

    let (mut x, mut o) = World::json().ultimate_game(&first(71, DRAW)).await;
    o.send("31").await;
    let end = &x.facts().await[0];
    assert_eq!((&end["reason"], &end["boards"]), (&json!("draw"), &json!("=XOOXOXOX")));
    assert_eq!((end["moves"].as_array().unwrap().len(), end.get("legal")), (72, None));
}

#[tokio::test(start_paused = true)]
async fn both_sides_of_a_long_game_can_be_typed_ahead() {
    let world = World::new();
    for mut side in [world.menu(&typed_ahead(0)).await, world.menu(&typed_ahead(1)).await] {
        side.sees(&["\nDraw\r\n"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_that_was_typed_ahead_goes_on_as_it_is_read() {
    let world = World::new();
    let mut slow = world.slow_reader(&typed_ahead(0)).await;
    slow.read().await;
    let mut other = world.menu(&typed_ahead(1)).await;
    assert!(other.read().await.matches(" played ").count() < 20);
    assert_eq!(slow.sees(&["\nDraw\r\n"]).await.matches(" played ").count(), 72);
}

#[tokio::test(start_paused = true)]
async fn what_piles_up_for_a_client_that_pipes_a_game_is_bounded_in_bytes_in_every_style() {
    for style in ["color on", "style grid", "style json"] {
        let world = World::new();
        let mut slow = world.slow_reader(&format!("{style}\n{}", typed_ahead(0))).await;
        slow.read().await;
        let mut other = world.menu(&typed_ahead(1)).await;
        // An ending stops the game from going on as it is read.
        other.send("resign").await;
        let piled_up = slow.read().await.len();
        // The limit may be passed by a move, its answer and the ending.
        assert!(piled_up < 8 * 1024 + 3 * 1600, "{style}: {piled_up}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_queued_line_is_judged_as_a_move_of_ultimate_and_the_clock_runs() {
    let (mut x, mut o) = World::new().ultimate_game("55 51").await;
    o.is_told("style grid\n50\n99", &["a board and a cell, each 1 to 9", "Queued for your turn"])
        .await;
    x.send("2").await;
    o.sees(&["go from 1 to 9", "had queued", "not sent to board 9", "had queued"]).await;
    wait(120).await;
    x.sees(&["\nX wins", "O ran out of time"]).await;
}

#[tokio::test(start_paused = true)]
async fn colour_marks_the_last_move_and_the_winning_boards_and_changes_no_text() {
    let (mut x, mut o) = World::new().ultimate_game(&first(24, X_WINS)).await;
    let text = o.ask("color on").await;
    assert_eq!((text.matches("\x1b[4m").count(), text.matches("\x1b[7m").count()), (1, 0));
    let (plain, colored) = (x.ask("68").await, o.read().await);
    assert_eq!(colored.matches("\x1b[7m").count(), 3 * 3);
    let stripped: String =
        colored.split('\x1b').filter_map(|it| Some(it.split_once('m')?.1)).collect();
    assert!(stripped.contains(&plain[plain.find("XX").unwrap()..plain.find("X wins").unwrap()]));
}

#[tokio::test(start_paused = true)]
async fn chat_never_pushes_the_board_off_the_screen() {
    let (mut x, mut o) = World::new().ultimate_game("55 51").await;
    let mut screen = x.ask("board").await;
    for _ in 0..10 {
        o.send("say hi").await;
        screen += &x.read().await;
        assert!(screen[screen.rfind("+----- 1").unwrap()..].lines().count() <= 24, "{screen}");
        wait(3).await;
    }
}

#[tokio::test(start_paused = true)]
async fn from_takes_boards_and_cells_and_names_the_first_bad_one() {
    let mut player = World::new().menu("variant ultimate").await;
    for (moves, answer) in [
        ("55,53,37", "O to play in board 7: "),
        ("[55, 53]", "It starts at turn 3."),
        ("14", "O to play in board 4: "),
        ("55,3", "Turn 2 is not a board and a cell"),
        ("555337", "O to play in board 7: "),
        ("1425", "Turn 2 is illegal: 25 is in the wrong board. It had to be in board 4."),
        ("55,13", "Turn 2 is illegal: 13 is in the wrong board"),
        ("55,55", "Turn 2 is illegal: position 55 is taken"),
        (X_WINS, "Turn 25, position 68, ends the game"),
    ] {
        player.is_told(&format!("bot from {moves}"), &[answer]).await;
    }
}
