//! What a game looks like, and how it is played.

use super::{tty::*, *};

#[tokio::test(start_paused = true)]
async fn a_game_shows_the_board_the_names_the_score_the_clock_the_chat_and_what_to_type() {
    let (mut ann, mut bob) = World::new().screen_game(Kind::Nc, (80, 24), "standard", "5 1").await;
    bob.send("say good luck").await;
    ann.read().await;
    ann.shows(&["Game 1", "> X Ann (you)", "[  OO   OO  ]", "O Bob"]);
    ann.shows(&["Score: X 0, O 0, drawn 0", "<Bob> good luck", "15:00  Your turn. Last move: 1."]);
    ann.shows(&["Type a position from 1 to 9.  say TEXT  resign  help\n>"]);
    wait(61).await;
    ann.read().await;
    ann.shows(&["13:59  Your turn."]);
}

#[tokio::test(start_paused = true)]
async fn all_of_ultimate_fits_40_by_20() {
    let (ann, _bob) = World::new().screen_game(Kind::Telnet, (40, 20), "ultimate", LONG_GAME).await;
    let expected = "\
+-- 1 --+-- 2 --+-- 3 --+ Game 1
| O X O | . X O | X O . | > X Ann (you)
| X . . | X X . | . . X |   O Bob
| X . O | O O X | . . . | Score:
+== 4 ==+-- 5 --+-- 6 --+ X 0, O 0
| O O 3 | . O X | . . . | drawn 0
| 4>5<O |[O]X . | X O . |
| O O 9 | . . O | . . . |
+-- 7 --+- 8:X -+-- 9 --+
| X . . |  X X  | X O . |
| X . . |   X   | X . . |
| . O X |  X X  | . O . |
+-------+-------+-------+
15:00  Your turn, in board 4.



Arrows and Enter, or type a move.  help
>
";
    assert_eq!(ann.text(), expected);
}

#[tokio::test(start_paused = true)]
async fn the_board_follows_the_window_and_one_that_is_too_small_is_told_so() {
    let (mut ann, _bob) = World::new().screen_game(Kind::Telnet, (80, 24), "ultimate", "").await;
    ann.shows(&["+===== 1 =====+"]);
    ann.resize(120, 40).await;
    ann.shows(&["+======== 1 ========+"]);
    ann.resize(39, 20).await;
    ann.shows(&["The screen needs 40x20, and has 39x20.", "style classic"]);
    // Enter must not play a cell that cannot be seen.
    ann.enter("").await;
    ann.resize(40, 20).await;
    ann.shows(&["+== 1 ==+", "Your turn, in any board."]);
}

#[tokio::test(start_paused = true)]
async fn the_arrows_move_over_the_legal_cells_and_enter_plays() {
    let (mut ann, mut bob) = World::new().screen_game(Kind::Telnet, (80, 24), "standard", "").await;
    ann.shows(&["> 5 <"]);
    ann.press(&[UP, LEFT].concat()).await;
    ann.shows(&["> 1 <"]);
    ann.enter("").await;
    bob.is_told("2", &["| X | O | 3 |"]).await;
    ann.read().await;
    // The cell above 5 is taken, so Up goes to the nearest free one.
    ann.press(&[UP, "\n"].concat()).await;
    bob.sees(&["| X | O | X |"]).await;
    // Out of turn, Enter queues nothing.
    ann.enter("").await;
    bob.send("5").await;
    ann.read().await;
    ann.shows(&["Your turn. Last move: 5."]);
}

#[tokio::test(start_paused = true)]
async fn the_arrows_choose_from_the_menu_and_after_a_game_but_never_resign() {
    let mut ann = World::new().screen(Kind::Telnet, "").await;
    ann.shows(&["> play", "  bot"]);
    ann.press(DOWN).await;
    ann.shows(&["  play", "> bot"]);
    ann.enter("").await;
    ann.shows(&["Game 1", "O bot:medium"]);
    ann.enter("5").await;
    ann.enter("resign").await;
    ann.press(RIGHT).await;
    ann.shows(&["O won.", ">rematch<"]);
    ann.enter("").await;
    ann.shows(&["Game 2", "O guest1 (you)"]);

    let (mut ann, _bob) = World::new().screen_game(Kind::Telnet, (80, 24), "standard", "5").await;
    for key in [RIGHT, DOWN, LEFT, UP] {
        ann.press(&[key, "\n"].concat()).await;
        ann.shows(&["O to play."]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_last_move_a_hint_and_the_winning_line_stand_out_with_and_without_colour() {
    for (setting, has_color) in [("color on", true), ("color off", false)] {
        let lines = format!("{setting}\nbot hard from 1524");
        let mut ann = World::new().screen(Kind::Nc, &format!("{lines}\nhint")).await;
        ann.shows(&["* 3 *", "[  OO   OO  ]"]);
        assert_eq!(ann.cells().contains("Idx(28), false, true"), has_color);
        ann.enter("3").await;
        ann.shows(&["|:::::XXX:::::|", "[::::XXX::::]", "You won."]);
        assert_eq!(ann.cells().contains("Idx"), has_color);
    }
}

#[tokio::test(start_paused = true)]
async fn the_queue_an_invitation_and_watching_have_a_screen_too() {
    let world = World::new();
    let mut ann = world.screen(Kind::Nc, "room").await;
    ann.shows(&["Waiting in room ", "type: back "]);
    ann.enter("play").await;
    ann.shows(&["Waiting for an opponent"]);
    let mut bob = world.connect().await;
    let mut fan = world.screen(Kind::Telnet, "watch").await;
    ann.enter("5").await;
    bob.send("say hi").await;
    fan.read().await;
    fan.shows(&["X guest1\n", "> O guest2", "<guest2> hi", "O to play. Last move: 5."]);
}

#[tokio::test(start_paused = true)]
async fn a_game_that_is_under_way_keeps_its_chat_when_the_screen_opens() {
    let (mut x, mut o) = World::new().room_game("51").await;
    o.send("say hello").await;
    x.read().await;
    let mut ann = Tty::new(Kind::Nc, x, 80, 24);
    ann.enter("style screen").await;
    ann.shows(&["<guest2> hello", "Your turn. Last move: 1."]);
}

#[tokio::test(start_paused = true)]
async fn the_bell_rings_once_after_a_wait_unless_it_is_off() {
    let world = World::new();
    let mut ann = world.screen(Kind::Nc, "play").await;
    wait(11).await;
    let mut bob = world.connect().await;
    ann.read().await;
    assert_eq!(ann.bells(), 1);
    for (lines, seconds, reply, bells) in
        [("5", 2, "1", 1), ("2", 11, "8", 2), ("bell off\n7", 11, "3", 2)]
    {
        ann.enter(lines).await;
        wait(seconds).await;
        bob.send(reply).await;
        wait(15).await;
        ann.read().await;
        ann.shows(&[&format!("Your turn. Last move: {reply}.")]);
        assert_eq!(ann.bells(), bells, "{lines}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_move_of_ultimate_takes_at_most_400_bytes_and_a_tick_60() {
    let (mut ann, mut bob) = World::new().screen_game(Kind::Telnet, (80, 24), "ultimate", "").await;
    for (ply, line) in LONG_GAME.split_whitespace().enumerate() {
        if ply % 2 == 0 {
            ann.client.send(line).await
        } else {
            bob.send(line).await
        }
        let bytes = ann.read_now().await;
        assert!((1..=400).contains(&bytes), "{bytes} for {line}");
    }
    for _ in 0..61 {
        wait_ms(998).await;
        let bytes = ann.read_now().await;
        assert!(bytes <= 60, "{bytes}");
    }
    ann.shows(&["13:59  Your turn"]);
}
