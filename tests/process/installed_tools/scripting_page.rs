//! The examples on the scripting page, as they stand. Its Rust test runs with the doc tests.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{Shutdown, TcpListener},
    thread,
};

use serde_json::Value;

use super::{block_in, shell, with_the_program};
use crate::support::*;

fn block_with(part: &str) -> &'static str {
    block_in(include_str!("../../../docs/scripting.md"), part)
}

fn aimed_at(port: u16, block: &str) -> String {
    assert_eq!(block.matches("3333").count(), 1);
    block.replace("3333", &port.to_string())
}

/// For each of the page's players, the command that runs it and a part of its text.
const PLAYERS: [(&str, &str); 2] =
    [("python3 -", "random.choice"), ("node --input-type=module", "Math.random")];

fn json_player((command, part): (&str, &str), port: u16) -> Value {
    let program = aimed_at(port, block_with(part));
    let end: Value = serde_json::from_str(&shell(command, &program)).unwrap();
    assert!(end["reason"] == "line" || end["reason"] == "draw", "{end}");
    end
}

#[test]
#[ignore = "needs netcat-openbsd"]
fn the_one_liner_plays_a_game() {
    let server = Server::start("");
    let output = shell(&aimed_at(server.port(), block_with("printf")), "");
    assert!(output.contains(O_WINS) && output.contains("would have held the draw"), "{output}");
}

#[test]
#[ignore = "needs python3 and nodejs"]
fn the_two_json_players_agree_on_their_game() {
    for (variant, cells) in [("standard", 9), ("ultimate", 81)] {
        let server = Server::start(&format!("--variant {variant}"));
        let port = server.port();
        let ends = thread::scope(|scope| {
            PLAYERS
                .map(|player| scope.spawn(move || json_player(player, port)))
                .map(|it| it.join().unwrap())
        });
        assert_eq!((&ends[0], ends[0]["board"].as_str().unwrap().len()), (&ends[1], cells));
    }
}

#[test]
#[ignore = "needs python3 and nodejs"]
fn each_json_player_moves_again_after_an_error() {
    PLAYERS.into_iter().for_each(plays_on_after_three_bad_moves);
}

fn plays_on_after_three_bad_moves(player: (&str, &str)) {
    let (server, relay) = (Server::start(""), TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, to_server) = (relay.local_addr().unwrap().port(), server.connect().stream);
    // The relay asks for the computer, and spoils the first three moves.
    let relaying = thread::spawn(move || {
        let to_player = relay.accept().unwrap().0;
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &to_server, &mut &to_player));
            let mut swaps = ["style json\nbot O from 5", "junk", "0", "5"].into_iter();
            for line in BufReader::new(&to_player).lines().map_while(Result::ok) {
                writeln!(&to_server, "{}", swaps.next().unwrap_or(&line)).unwrap();
            }
            let _ = to_server.shutdown(Shutdown::Both);
            swaps.count()
        })
    });
    assert_eq!(json_player(player, port)["moves"][0], 5);
    assert_eq!(relaying.join().unwrap(), 0);
}

#[test]
#[ignore = "needs python3-pytest"]
fn the_pytest_example_passes() {
    let file = format!("{}/test_example.py", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, block_with("pytest.fixture")).unwrap();
    let output = with_the_program(&format!("pytest-3 -p no:cacheprovider '{file}'"));
    assert!(output.contains("1 passed"), "{output}");
}

#[test]
#[ignore = "needs python3"]
fn the_round_robin_prints_the_table_on_the_page() {
    let table = block_with("round_robin.py").split_once('\n').unwrap().1;
    assert_eq!(shell(&format!("python3 docs/round_robin.py '{PROGRAM}' | tail -n 7"), ""), table);
}

#[test]
#[ignore = "needs python3"]
fn the_round_robin_plays_whole_games_of_ultimate() {
    let output = shell(&format!("python3 docs/round_robin.py '{PROGRAM}' ultimate"), "");
    let row = |player| -> Vec<u8> {
        let row = output.lines().rev().find_map(|row| row.strip_prefix(player)).unwrap();
        row.split_whitespace().map(|count| count.parse().unwrap()).collect()
    };
    for honest in ["first_empty", "centre_first"].map(row) {
        assert!(honest[0] >= 12 && honest[..3].iter().sum::<u8>() == 18, "{output}");
        assert_eq!(honest[3..], [0, 0], "{output}");
    }
    assert_eq!(output.matches("/#ultimate=").count(), 36, "{output}");
}

#[test]
#[ignore = "needs python3"]
fn the_round_robin_charges_faults_in_mid_game_too() {
    let program = "
import round_robin
from round_robin import first_empty
def spinner(state):
    while len(state['moves']) >= 5: pass
    return first_empty(state)
def crasher(state):
    return first_empty(state) if len(state['moves']) < 3 else 1 / 0
round_robin.OPENINGS['standard'] = ['5']
round_robin.PLAYERS = [crasher, spinner, first_empty]
if __name__ == '__main__':
    round_robin.main()
";
    let file = format!("{}/faulty_players.py", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, program).unwrap();
    let output = with_the_program(&format!("PYTHONPATH=docs python3 -B '{file}'"));
    let rows: Vec<_> =
        output.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect();
    assert_eq!(rows[7..], ["first_empty 4 0 0 0 0", "spinner 2 0 2 0 2", "crasher 0 0 4 4 0"]);
}
