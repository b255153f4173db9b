use super::harness::*;

/// The arguments that make for the longest answers.
const WITH_ARGUMENTS: &str = "style grid|style classic|color off|analyze XXXOO__O_|\
    analyze XXXOO__O%|name WWWWWWWWWWWWWWWW|watch 18446744073709551615|quit now|hlep|hi there|help all|\
    bot medium from 57198264|bot from 0|bot from 11|bot from 14253|bot 0|help ultimate|ultimate|yes|\
    room WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW|room WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW";

#[tokio::test(start_paused = true)]
async fn every_command_is_answered_everywhere_within_80_by_24() {
    let each_word = command_words()
        .flat_map(|word| ["{}", "{} x", "{}x", "help {}"].map(|it| it.replace("{}", word)));
    let scrolling = each_word.filter(|it| it != "screen");
    for command in scrolling.chain(WITH_ARGUMENTS.split('|').map(str::to_owned)) {
        for situation in 0..8 {
            let world = World::with(Config { menu_port: Some(65535), ..Config::DEFAULT });
            let (mut x, mut o) = world.game("").await;
            x.send("name XXXXXXXXXXXXXXXX").await;
            o.send("name OOOOOOOOOOOOOOOO").await;
            play(&mut x, &mut o, ["", "", "18", "18", "18", "18", "18", "18273"][situation]).await;
            let (mut player, mut others) = match situation {
                0 | 2 | 7 => (x, vec![o]),
                1 => (o, vec![x]),
                _ => (world.menu(["", "play", "watch", "bot"][situation - 3]).await, vec![x, o]),
            };
            for other in &mut others {
                other.read().await;
            }
            let mut screens = vec![player.ask(&command).await];
            let is_answered =
                screens[0].contains("* ") || screens[0].starts_with("Tic-Tac-Toe board:");
            assert!(is_answered, "{command:?} in situation {situation}: {screens:?}");
            for other in &mut others {
                screens.push(other.read().await);
            }
            for screen in screens {
                let fits =
                    screen.lines().count() < 24 && screen.lines().all(|line| line.len() <= 80);
                assert!(fits, "{command:?} in situation {situation}:\n{screen}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_move_brings_the_board_and_one_notice() {
    let (mut x, mut o) = World::new().game("").await;
    let board = "Tic-Tac-Toe board:\r\n|---|---|---|\r\n| 1 | 2 | 3 |\r\n|---|---|---|\r\n\
                 | 4 | X | 6 |\r\n|---|---|---|\r\n| 7 | 8 | 9 |\r\n|---|---|---|\r\n";
    assert_eq!(x.ask("5").await, format!("{board}* You played 5 (centre). Waiting for O.\r\n"));
    let turn = "* X played 5 (centre). Your turn.\r\nPLAYER O, Its your turn!\r\n";
    assert_eq!(o.read().await, format!("\r\n{board}{turn}{PROMPT}"));
}

#[tokio::test(start_paused = true)]
async fn a_mistyped_command_gets_the_error_and_a_pointer_to_help() {
    let (mut x, _o) = World::new().game("").await;
    x.is_told("xyzzy", &["Incorrect input", "* That is not a command. Type help", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn analyze_answers_in_notices() {
    let grid =
        "* ---------\r\n* | X X X |\r\n* | O O _ |\r\n* | _ O _ |\r\n* ---------\r\n* X wins\r\n";
    assert_eq!(World::new().connect().await.ask("analyze xxxoo..o.").await, grid);
}

#[tokio::test(start_paused = true)]
async fn moving_on_is_refused_once_both_have_moved_and_a_bad_argument_cancels_nothing() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    for command in ["play", "watch", "watch 1", "watch 7", "bot y", "rematch", "review", "hint"] {
        assert!(x.ask(command).await.ends_with(PROMPT), "{command}");
    }
    assert_eq!(o.read().await, "");
    play(&mut x, &mut o, "51").await;
    for command in ["room", "room den", "bot", "watch"] {
        x.is_told(command, &["Finish this game first", PROMPT]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn board_shows_a_finished_game_again() {
    let (mut x, _o) = World::new().game("14253").await;
    x.is_told("board", &[X_WINS, "You played 3"]).await;
}

#[tokio::test(start_paused = true)]
async fn colour_marks_the_last_move_and_the_winning_line_for_whoever_asks() {
    let (mut x, mut o) = World::new().game("1425").await;
    let text = x.ask("color on").await;
    assert_eq!((text.matches("\x1b[4m").count(), text.matches("\x1b[7m").count()), (1, 0));
    assert_eq!(x.ask("3").await.matches("\x1b[7m").count(), 3);
    assert!(!o.read().await.contains('\x1b'));
    assert!(!x.ask("color off\nboard").await.contains('\x1b'));
}

#[tokio::test(start_paused = true)]
async fn chat_interrupts_the_prompt_and_mute_stops_it() {
    let (mut x, mut o) = World::new().game("").await;
    o.is_told("name Zoë\nsay good luck", &["* <Zoë> good luck\r\n"]).await;
    assert_eq!(x.read().await, format!("\r\n* <Zoë> good luck\r\n{PROMPT}"));
    x.is_told("mute\nsay shh", &["muted", "<guest1> shh"]).await;
    o.send("say hello?").await;
    assert_eq!(x.read().await, "");
    x.ask("mute\n5").await;
    o.send("say there\n1").await;
    x.sees(&["<Zoë> there", "Zoë (O) played 1"]).await;
}

#[tokio::test(start_paused = true)]
async fn names_and_chat_cannot_forge_anything_on_another_screen() {
    let (mut x, mut o) = World::new().game("5").await;
    o.write(b"name \x1b[31mev\x07il\nname a>\nname \xff\xff\xff\xfd\x01\n");
    o.write(b"say a\x1b[2Jb\x1b]0;title\x07c\xff\xff\xff\xfd\x01\n");
    o.send("say d\u{9b}\u{2028}* X resigned\u{85}\u{202e}\x0b\t:) Winner").await;
    assert_eq!(x.read().await, "* <evil> abc\u{fffd}\r\n* <evil> d * X resigned :) Winner\r\n");
}

#[tokio::test(start_paused = true)]
async fn chat_that_a_terminal_may_wrap_is_marked_where_it_ends() {
    let (mut x, mut o) = World::new().game("5").await;
    o.send("name Ann").await;
    let full_row = "a".repeat(80 - "* <Ann> ".len());
    o.send(&format!("say {full_row}")).await;
    assert_eq!(x.read().await, format!("* <Ann> {full_row}\r\n"));

    let wide_row = "山".repeat(full_row.len() / 2);
    for text in [format!("{full_row}*"), format!("{wide_row}* O resigned.")] {
        o.send(&format!("say {text}")).await;
        assert_eq!(x.read().await, format!("* <Ann> {text}\r\n* (End of chat from Ann.)\r\n"));
    }
}

#[tokio::test(start_paused = true)]
async fn telnet_options_are_refused_without_disturbing_the_prompt() {
    let (mut x, _o) = World::new().game("").await;
    x.write(b"\xff\xfd\x03");
    assert_eq!(x.read().await, "\\xff\\xfc\x03", "DO gets WONT");
    x.write(b"\xff\xfb\x18");
    assert_eq!(x.read().await, "\\xff\\xfe\x18", "WILL gets DONT");
    x.write(b"\xff\xf6");
    assert_eq!(x.read().await, format!("\r\n* Yes, the server is here.\r\n{PROMPT}"));
}

#[tokio::test(start_paused = true)]
async fn chat_never_pushes_the_board_off_an_80_by_24_screen() {
    // With the prompt these take 2 and 5 rows, so every 7th and every 3rd overflows the free 13.
    for (message, redraws) in [("hi".to_owned(), 20 / 7), ("x".repeat(200), 20 / 3)] {
        let (mut x, mut o) = World::new().room_game("").await;
        let mut screen = x.ask("board").await;
        for _ in 0..20 {
            o.send(&format!("say {message}")).await;
            screen += &x.read().await;
            let below = &screen[screen.rfind("Tic-Tac-Toe board:").unwrap()..];
            assert!(
                below.lines().map(|line| line.len().div_ceil(80)).sum::<usize>() <= 24,
                "{below}"
            );
            wait(3).await;
        }
        assert_eq!(screen.matches("Tic-Tac-Toe board:").count(), 1 + redraws, "{screen}");
    }
}
