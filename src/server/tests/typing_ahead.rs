use super::harness::*;

#[tokio::test(start_paused = true)]
async fn a_move_out_of_turn_waits_for_the_turn() {
    let (mut x, mut o) = World::new().game("").await;
    assert_eq!(o.ask("\n1\n").await, "* Queued for your turn (1 in all). Type cancel to undo.\r\n");
    assert_eq!(x.read().await, "");
    x.is_told("5", &["| 4 | X | 6 |", "| O | 2 | 3 |", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn a_queued_move_is_judged_on_its_turn_in_the_style_of_that_moment() {
    let (mut x, mut o) = World::new().game("").await;
    o.ask("2 2\n1 1\nstyle grid").await;
    x.send("5").await;
    o.sees(&["> \r\nThis cell is occupied!", "> \r\n---------\r\n| O     |"]).await;
}

#[tokio::test(start_paused = true)]
async fn cancel_drops_queued_lines_and_a_queued_quit() {
    let (mut x, mut o) = World::new().game("").await;
    o.is_told("1\n2\nquit\n3\ncancel", &["You will leave", "Not kept", "Dropped 2"]).await;
    x.send("5").await;
    assert!(o.read().await.ends_with(PROMPT));
}

#[tokio::test(start_paused = true)]
async fn a_hundred_pasted_junk_lines_cost_an_error_each_on_turn() {
    let (mut x, mut o) = World::new().game("").await;
    let error = "Incorrect input. Must enter one of the INTEGERS BETWEEN 1 and 9.\r\n";
    assert_eq!(x.ask(&["#junk"; 100].join("\n")).await, format!("{error}{PROMPT}").repeat(100));
    assert_eq!(o.read().await, "");
    x.is_told("5", &["| 4 | X | 6 |"]).await;
}

#[tokio::test(start_paused = true)]
async fn of_a_hundred_lines_off_turn_32_are_queued() {
    let (mut x, mut o) = World::new().game("").await;
    let answers = o.ask(&["#junk"; 100].join("\n")).await;
    assert_eq!((answers.matches("Queued").count(), answers.matches("Not kept").count()), (32, 68));
    x.send("5").await;
    assert_eq!(o.read().await.matches("Incorrect input").count(), 32);
}

#[tokio::test(start_paused = true)]
async fn a_move_after_the_end_is_not_kept() {
    let (mut x, mut o) = World::new().game("14253").await;
    o.is_told("6", &["not kept"]).await;
    assert_eq!(x.read().await, "");
    x.send("rematch").await;
    assert!(o.ask("rematch").await.ends_with(PROMPT));
}

#[tokio::test(start_paused = true)]
async fn no_queued_line_fires_in_the_next_game() {
    let (mut x, mut o) = World::new().game("1425").await;
    o.send("6\n7").await;
    x.send("3\nrematch").await;
    o.sees(&[X_WINS, "Dropped 2"]).await;
    let next = o.is_told("rematch", &["you are X"]).await;
    assert!(next.ends_with(PROMPT) && !next.contains("played"), "{next}");
}

#[tokio::test(start_paused = true)]
async fn lines_queued_for_a_stranger_do_not_follow_the_player_elsewhere() {
    let mut player = World::new().connect().await;
    let answer = player.is_told("5\nbot", &["Dropped 1", "you are X"]).await;
    assert!(!answer.contains("played"), "{answer}");
}

#[tokio::test(start_paused = true)]
async fn quit_waits_behind_queued_lines_and_a_second_quit_does_not() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    x.send("1\n2\n3\nquit").await;
    o.send("4\n5").await;
    x.is_closed_after(&[X_WINS, "Goodbye"]).await;

    let (mut x, _o) = world.game("").await;
    x.send("1\n2\nquit\nquit").await;
    x.is_closed_after(&["Goodbye"]).await;
}

#[tokio::test(start_paused = true)]
async fn plinks_end_of_file_waits_behind_its_piped_lines() {
    let (mut x, mut o) = World::new().game("").await;
    x.write(b"1\n2\n3\xff\xec");
    o.send("4\n5").await;
    x.is_closed_after(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn port_scans_do_not_spoil_a_waiting_script() {
    let world = World::new();
    let mut script = world.connect().await;
    script.write(b"0\n1\n2\n3");
    script.end_input();
    for _ in 0..3 {
        drop(world.connect().await);
        script.sees(&["Incorrect", "played 1", "cancelled", "Waiting for an opponent"]).await;
    }
    world.connect().await.is_told("4\n5", &["| X | 2 | 3 |", X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_scan_that_ends_while_the_scripts_lines_are_being_read_does_not_spoil_it() {
    let world = World::new();
    let (mut script, scanner) = world.game("").await;
    script.write(b"1\n2\n3\n");
    drop(scanner);
    script.sees(&["cancelled"]).await;
    world.connect().await.is_told("4\n5", &["| X | 2 | 3 |", X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_persons_first_move_is_not_replayed_after_a_cancelled_game() {
    let world = World::new();
    let (mut x, o) = world.game("").await;
    x.send("5\r").await;
    drop(o);
    x.sees(&["cancelled"]).await;
    let _o = world.connect().await;
    assert!(x.read().await.ends_with(PROMPT));
}

#[tokio::test(start_paused = true)]
async fn a_first_move_is_not_replayed_for_a_half_typed_line_or_a_command_that_was_waiting_to_be_read()
 {
    for (read, unread) in [("sa", ""), ("", "sa"), ("", "mute\n"), ("", "\n")] {
        for next_opponent_waits in [false, true] {
            let world = World::new();
            let (mut x, o) = world.game("5").await;
            x.write(read.as_bytes());
            settle().await;
            let _waiter = if next_opponent_waits { Some(world.connect().await) } else { None };
            x.write(unread.as_bytes());
            drop(o);
            let mut text = x.sees(&["cancelled"]).await;
            let _newcomer = world.connect().await;
            text += &x.read().await;
            assert!(text.ends_with(PROMPT) && !text.contains("played"), "{text}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_script_survives_a_scan_when_its_next_opponent_is_waiting_already() {
    let world = World::new();
    let (mut script, scanner) = world.game("").await;
    let mut opponent = world.connect().await;
    script.write(b"1\n2\n3\n");
    drop(scanner);
    opponent.is_told("4\n5", &[X_WINS, "X played 3"]).await;
    script.sees(&["cancelled", "played 1", "played 2", "played 3"]).await;
}

#[tokio::test(start_paused = true)]
async fn whoever_cancels_a_game_is_told_only_of_lines_that_were_really_queued() {
    for way_out in ["bot", "room den", "resign"] {
        let (mut x, _o) = World::new().game("5").await;
        let answer = x.is_told(&format!("{way_out}\nhelp all"), &["cancelled", "this list"]).await;
        assert!(!answer.contains("Dropped"), "{answer}");
        let (mut x, _o) = World::new().game("5").await;
        x.is_told(&format!("1\n{way_out}"), &["cancelled", "Dropped 1 queued line."]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_farewell_does_not_hold_up_quit_and_a_piped_line_still_gets_its_error() {
    let (_x, mut o) = World::new().game("").await;
    o.send("bye for now").await;
    o.send("quit").await;
    o.is_closed_after(&["Dropped 1 queued line", "Goodbye"]).await;

    let (mut x, mut o) = World::new().game("").await;
    for line in ["1", "bye for now", "quit"] {
        o.send(line).await;
    }
    x.send("5").await;
    x.send("9").await;
    assert!(!o.is_closed_after(&["You played 1", "Goodbye"]).await.contains("Incorrect"));

    let (mut x, mut o) = World::new().game("").await;
    o.send("one one\nquit").await;
    x.send("5").await;
    o.is_closed_after(&["Incorrect input", "Goodbye"]).await;
}
