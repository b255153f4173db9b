use std::process::{Command, Stdio};

use crate::{
    support::{PATIENCE, PROGRAM, PROMPT, Server},
    transcript::{self, Part},
};

const TRANSCRIPTS: [(&str, &str); 11] = [
    ("analyze-1", "analyze"),
    ("analyze-2", "analyze"),
    ("analyze-blank", "analyze --blank"),
    ("classic-draw", "play"),
    ("classic-win", "play --style classic"),
    ("grid-win", "play --style grid"),
    ("move-1", "move"),
    ("move-2", "move"),
    ("show-1", "show"),
    ("show-2", "show"),
    ("show-plain", "show --plain"),
];

/// The exit status, standard output and standard error.
pub fn run(arguments: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let mut command = assert_cmd::Command::new(PROGRAM);
    command.args(arguments.split_whitespace()).write_stdin(input).timeout(PATIENCE);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The input, and the output with those prompts that `is_shown`.
fn split(name: &str, is_shown: fn(&str) -> bool) -> (String, String) {
    let (mut input, mut output) = (String::new(), String::new());
    for part in transcript::read(name) {
        match part {
            Part::Shown(line) => output += &format!("{line}\n"),
            Part::Typed { prompt, line } => {
                input += &format!("{line}\n");
                output += if is_shown(prompt) { prompt } else { "" };
            }
        }
    }
    (input, output)
}

#[test]
fn every_transcript_is_reproduced_to_the_byte_from_a_pipe() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/transcripts"));
    assert_eq!(files.unwrap().count(), TRANSCRIPTS.len());
    for (name, arguments) in TRANSCRIPTS {
        let (input, output) = split(name, |prompt| prompt == PROMPT);
        assert_eq!(run(arguments, input), (0, output, String::new()), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn every_transcript_is_reproduced_with_its_prompts_on_a_terminal() {
    for (name, arguments) in TRANSCRIPTS {
        let (input, mut output) = split(name, |_| true);
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split(' '));
        let patience = Some(PATIENCE.as_millis() as u64);
        let mut terminal = rexpect::session::spawn_command(command, patience).unwrap();
        // By the first prompt, the terminal's echo has been turned off.
        let prompt = if name.starts_with("classic") { PROMPT } else { "> " };
        let opening = terminal.exp_string(prompt).unwrap() + prompt;
        terminal.send(&input).unwrap();
        terminal.flush().unwrap();
        if name.starts_with("analyze") {
            terminal.send_control('d').unwrap();
            output += "> \n";
        }
        assert_eq!(
            (opening + &terminal.exp_eof().unwrap()).replace("\r\n", "\n"),
            output,
            "{name}"
        );
    }
}

#[test]
fn a_board_may_be_the_argument() {
    assert_eq!(run("show O_OXXO_XX", ""), run("show", "O_OXXO_XX"));
    assert_eq!(run("analyze xxxoo..o.", "ignored"), run("analyze", "XXXOO__O_"));
    assert_eq!(run("move X_X_O____", "3 1"), run("move", "X_X_O____\n3 1\n"));
}

#[test]
fn a_file_of_boards_reads_the_same_however_it_was_saved() {
    let expected = run("analyze", "XXXOO__O_\n_________\nXOOOXOXXO\n");
    assert_eq!(expected.1.lines().count(), 18);
    for file in [
        "\u{feff}XXXOO__O_\r\n_________\r\nXOOOXOXXO\r\n",
        "\u{feff}\n\nxxxoo  o \n \t\n         \n\nxoooxoxxo",
        "XXXOO__O_\r.........\rXOOOXOXXO \r",
    ] {
        assert_eq!(run("analyze", file), expected, "{file:?}");
    }
}

#[test]
fn analyze_names_each_bad_line_and_goes_on() {
    let input = [&b"XO\n\nXXXOO__O?\n\xff\n"[..], &[b'X'; 5000], b"\nXXXOO__O_"].concat();
    let (status, output, errors) = run("analyze", input);
    assert_eq!((status, output), (2, run("analyze XXXOO__O_", "").1));
    let causes = [(1, "not 2."), (3, "not '?'"), (4, "not 1."), (5, "not 5000.")];
    assert_eq!(errors.lines().count(), causes.len());
    for (error, (line, cause)) in errors.lines().zip(causes) {
        assert!(error.contains(&format!("line {line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn bad_boards_exit_with_2_and_input_that_ends_early_with_1() {
    for (arguments, input, status, cause) in [
        ("show XOX", "", 2, "not 3"),
        ("show", "", 2, "not 0"),
        ("move XOXOXOXO1", "", 2, "not '1'"),
        ("move XOXOXOOXO", "1 1", 2, "full"),
        ("move _________", "0 0\n", 1, "input ended"),
        ("play", "1\n2\n", 1, "input ended"),
    ] {
        let (actual, _, error) = run(arguments, input);
        assert!(actual == status && error.contains(cause), "{arguments}: {actual}, {error}");
    }
}

#[test]
fn input_after_the_last_move_is_ignored() {
    assert_eq!(run("play", "1\n4\n2\n5\n3\n6\njunk\n"), run("play", "1\n4\n2\n5\n3"));
}

#[test]
fn the_hard_computer_punishes_a_mistake() {
    let (status, output, _) = run("play --bot hard", "1\n2\n4\n");
    assert_eq!(status, 0);
    assert!(output.contains("* The computer played 5 (centre).\n"));
    assert!(output.contains(":) Winner is PLAYER O") && !output.contains("PLAYER O, Its"));
}

#[test]
fn a_seed_gives_the_same_game_at_the_keyboard_and_on_a_server() {
    const MOVES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
    let boards = |text: &str| -> Vec<String> {
        text.lines().filter(|line| line.contains('|')).map(str::to_owned).collect()
    };
    let games = [0, 1, u64::MAX].map(|seed| {
        let server = Server::start(&format!("--seed {seed}"));
        let mut client = server.connect();
        client.send(&format!("bot easy\n{MOVES}quit"));
        let game = boards(&run(&format!("play --bot easy --seed {seed}"), MOVES).1);
        assert_eq!(boards(&client.rest()), game);
        game
    });
    assert!(games[0] != games[1] && games[1] != games[2]);
}

#[test]
fn a_closed_output_pipe_is_no_error() {
    for arguments in ["play", "show _________", "analyze _________", "man", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PROGRAM);
        let output =
            command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(writer).output();
        let output = output.unwrap();
        // A process that another test is starting may hold the pipe open for a moment.
        let is_quiet =
            output.stderr.is_empty() || output.stderr.ends_with(b"before the game did\n");
        assert!(is_quiet && output.status.code() <= Some(1), "{arguments}: {output:?}");
    }
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}"), "").1.contains("turn-timeout"), "{shell}");
    }
    let manual = run("man", "").1;
    for part in [".TH tictactoe 1", r"\-\-turn\-timeout", "TICTACTOE_MAX_PER_IP", r"\-\-blank"] {
        assert!(manual.contains(part), "{part}");
    }
}

#[test]
fn ultimate_is_played_to_its_end_with_errors_that_name_the_board() {
    let rest = "36 69 95 57 75 51 15 53 31 13 34 46 65 54 44 49 99 91 17 71 16 68";
    let input = "5\n67\n55\n7 4\n3\n".to_owned() + &rest.replace(' ', "\n");
    let (status, output, _) = run("play --variant ultimate", input);
    for part in [
        "* Win three small boards in a row.",
        "X to play in any board: Type a board and a cell, as in 53. Play in any board.\n",
        "O to play in board 7: You were not sent to board 5. Play in board 7.\n",
        "+- 4: X won --+- 5: X won --+- 6: X won --+\n",
    ] {
        assert!(output.contains(part), "{part}\n{output}");
    }
    assert!(status == 0 && output.ends_with("+\nX wins\n"), "{output}");
}

#[test]
fn the_computer_plays_ultimate_at_the_console_as_it_does_on_a_server_with_that_seed() {
    let (status, output, _) = run("play --variant ultimate --bot medium --seed 3", "55\n");
    let played = output.split_once("* The computer played ").unwrap().1.split_once('.').unwrap().0;
    assert!(status == 1 && played.starts_with('5'), "{output}");
    let server = Server::start("--variant ultimate --seed 3");
    let mut client = server.connect();
    client.send("bot medium\n55");
    client.until(format!("bot:medium (O) played {played}."));
}

#[test]
fn the_console_takes_a_numbered_level_and_explains_the_numbering_of_ultimate() {
    let (_, output, _) = run("play --variant ultimate --bot 5", "e5\n5-3\n");
    assert!(output.contains("not row 5, column 3") && output.contains("played 3"), "{output}");
    assert_eq!(run("play --bot 9", "").0, 2);
}

#[test]
fn review_takes_a_game_as_arguments_or_as_a_saved_file() {
    let (status, summary, errors) = run("review 14253", "");
    let start = "Standard game, 5 moves: X won.\nMove 2: O played 4 (middle left)";
    assert!(summary.starts_with(start), "{summary}");
    assert_eq!((status, errors.as_str()), (0, ""));
    for (arguments, input) in [
        ("review standard from 1 4 2 5 3 1-0", ""),
        ("review http://example.org/#standard=14253", ""),
        ("review", "\u{feff}1. 1 4\r\n2. 2 5\r\n3. 3 1-0\r\n"),
    ] {
        assert_eq!(run(arguments, input), (0, summary.clone(), String::new()), "{arguments}");
    }
    let (_, turn, _) = run("review --turn 2 55,53 ½-½", "");
    let start = "Ultimate game, 2 moves: unfinished, but the record says that it was a draw.\nTurn 2: O played 53";
    assert!(turn.starts_with(start) && turn.contains("[X]"), "{turn}");
}

#[test]
fn review_names_what_is_wrong_with_its_input() {
    for (arguments, input, cause) in [
        ("review 55,53,11", "", "Turn 3 is illegal: 11 is in the wrong board."),
        ("review --turn 6 14253", "", "only moves 1 to 5"),
        ("review", "", "no moves"),
        (
            "review",
            "[4, 1, 3, 2, 5] 1-0",
            "do not give that result.\nRead as cells counted from 0, they would.",
        ),
        ("review 1,1 1,2 2,1 1,3 3,1", "", "Put standard or ultimate in front"),
        ("review game.txt", "", "name of a file.\nPaste the moves that are in it, or run"),
        ("review", "1\u{0}4\u{0}2\0\r\0\n\0", "UTF-16.\nSave it as UTF-8."),
        ("review", &"55,".repeat(30_000), "too long"),
    ] {
        let (status, output, errors) = run(arguments, input);
        assert!((status, output.as_str()) == (2, "") && errors.contains(cause), "{errors}");
    }
}
