//! Whole games over real sockets, and the mishaps that only real sockets have. On Windows, the
//! server does not see a reset that follows the end of input.

use socket2::SockRef;

use crate::{
    support::*,
    transcript::{GAMES, NetworkGame, game_text},
};

fn prompt(style: &str) -> &'static str {
    if style == "grid" { "> " } else { PROMPT }
}

fn assert_shown(game: &NetworkGame, players: &mut [Client; 2], style: &str) {
    for (player, shown) in players.iter_mut().zip(&game.shown) {
        player.rest();
        assert_eq!(&game_text(&player.received, prompt(style)), shown);
    }
}

#[test]
fn the_transcripts_are_reproduced_turn_by_turn() {
    for (name, style) in GAMES {
        let (game, server) =
            (NetworkGame::read(name), Server::start(&format!("--once --style {style}")));
        let mut players = [server.waiting(), server.connect()];
        for (who, line) in &game.typed {
            players[*who].until(prompt(style));
            players[*who].send(&format!("{line}\r"));
        }
        assert_shown(&game, &mut players, style);
    }
}

#[test]
fn the_transcripts_are_reproduced_with_all_lines_piped_in_advance() {
    for (name, style) in GAMES {
        let (game, server) = (NetworkGame::read(name), Server::start(&format!("--style {style}")));
        let mut players = [0, 1].map(|side| {
            let mut player = server.connect();
            let lines = game.typed.iter().filter(|(who, _)| *who == side).map(|(_, line)| &**line);
            player.write(lines.collect::<Vec<_>>().join("\n").as_bytes());
            player.end_input();
            player
        });
        assert_shown(&game, &mut players, style);
    }
}

#[test]
#[cfg(unix)]
fn someone_who_leaves_while_waiting_is_not_paired() {
    for queued in ["", "1\n2\n"] {
        let server = Server::start("");
        let mut ghost = server.waiting();
        ghost.send(&format!("{queued}games"));
        ghost.until("Type play to start one.\r\n");
        drop(ghost);
        eventually("the ghost is noticed", || server.metric("connections") == 0);
        assert!(!server.connect().until("Waiting for an opponent").contains("Game"));
    }
}

/// With no clock running, only noticing the drop can end these games.
#[test]
#[cfg(unix)]
fn a_dropped_player_is_noticed_on_turn_and_off_turn_with_or_without_queued_lines() {
    let server = Server::start("--turn-timeout 0");
    for way_out in [drop, Client::reset] {
        let (x, mut o) = server.game("51");
        way_out(x);
        o.until(O_WINS);
        for queued in ["", "2\n3\n"] {
            let (mut x, mut o) = server.game("51");
            // With all output read, closing sends no reset, and looks just like a half-close.
            o.send(&format!("{queued}games"));
            o.until("Type watch and a number.\r\n");
            way_out(o);
            x.until(X_WINS);
            x.until("O left");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_client_that_half_closes_and_dies_later_is_noticed_at_the_next_write() {
    let server = Server::start("--turn-timeout 0");
    let (mut x, mut o) = server.game("51");
    o.send("2");
    o.end_input();
    o.until("until a move is needed from you.\r\n");
    drop(o);
    x.send("say still there?");
    x.until("O left");
}

#[test]
fn two_hundred_games_run_at_once_without_mixing_and_a_silent_client_holds_up_none() {
    let server = Server::start("--max-per-ip 0 --style json");
    let connect = || {
        let mut players = [server.connect(), server.connect()];
        let numbers = players.each_mut().map(|player| player.next("start")["game"].clone());
        assert_eq!(numbers[0], numbers[1]);
        (players, numbers[0].clone())
    };
    let (mut silent, _) = connect();
    silent[0].write(b"5");
    // The first three moves spell out which game this is, and then X resigns.
    let openings =
        (0..729).map(|n| [n / 81, n / 9 % 9, n % 9]).filter(|[a, b, c]| a != b && b != c && a < c);
    let mut games: Vec<_> = openings.take(200).map(|cells| (cells, connect())).collect();
    assert_eq!(server.metric("games_active"), 201);
    for ply in 0..3 {
        for (cells, (players, _)) in &mut games {
            players[ply % 2].send(&(cells[ply] + 1).to_string());
        }
    }
    for (cells, (players, number)) in &mut games {
        let mut board = ["_"; 9];
        (board[cells[0]], board[cells[1]], board[cells[2]]) = ("X", "O", "X");
        players[0].until(board.concat());
        players[0].send("resign");
        for end in players.each_mut().map(|player| player.next("end")) {
            assert_eq!((&end["game"], end["board"].as_str()), (&*number, Some(&*board.concat())));
        }
    }
}

#[test]
#[cfg(unix)]
fn a_telnet_synch_leaves_nothing_in_the_line() {
    let server = Server::start("");
    let (mut x, _o) = server.game("");
    // The pieces pile up, so the server's first read stops at the urgent byte.
    server.while_frozen(|| {
        x.write(b"5\r\n");
        SockRef::from(&x.stream).send_out_of_band(b"\xff").unwrap();
        x.write(b"\xf2");
    });
    x.until("You played 5");
    x.send("cancel");
    x.until("Nothing is queued");
}

#[test]
fn last_words_arrive_even_with_input_unread() {
    let server = Server::start("");
    let mut client = server.waiting();
    client.write(format!("quit\n{}", "junk\n".repeat(5000)).as_bytes());
    assert!(client.rest().ends_with("* Goodbye!\r\n"));
}

#[test]
fn bad_bytes_cost_one_error_and_never_the_connection() {
    let server = Server::start("");
    let (mut x, _o) = server.game("");
    for line in
        [&b"\xc3\x28\n"[..], b"\xff\xff\xfe\n", b"\0\x01\n", &[&[b'7'; 9000][..], b"\n"].concat()]
    {
        x.write(line);
        assert_eq!(x.until(PROMPT).matches("Incorrect input").count(), 1);
    }
    x.send("５");
    x.until("You played 5");
}
