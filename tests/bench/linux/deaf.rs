//! The worst case for memory: a full server of clients that ask for much and never read.

use std::time::Duration;

use socket2::{Domain, Socket, Type};

use super::{
    ROUND,
    load::{Plan, connect_from, next_address},
    process::{Server, tcp_buffer_bytes},
    websocket::Wire,
};

const UNIT: &str = include_str!("../../../docs/tictactoe.service");
const MIB: usize = 1 << 20;
/// What the kernel keeps for a socket with empty buffers.
const SOCKET: usize = 4096;
/// A long game of ultimate. In colour, its boards are the most output that moves can cause.
const GAME: &str = "21 13 37 76 64 44 49 96 61 18 89 97 78 88 82 28 86 67 73 31 16 62 27 79 92 25 \
    56 65 57 72 26 69 94 43 38 81 19 98 85 51 14 48 87 71 12 22 63 36 68 83 33 32 53 39 91 17 77 \
    74 45 54 42 93 34 47 75 55 58 84 46 66 35 59 99 95 11 15";

fn setting(name: &str) -> usize {
    let line = UNIT.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.trim_matches(['=', 'M']).parse().unwrap()
}

pub fn fill_the_unit(our_open_files: usize) {
    let open_files = setting("LimitNOFILE").min(our_open_files);
    measure("ask for help", Wire::Tcp, open_files, |_| {
        format!("bot\n{}", again_and_again("? all"))
    });
    measure("pipe coloured games of ultimate", Wire::Tcp, open_files, one_side_of_a_game);
    measure("pipe those and ask for the board", Wire::Tcp, open_files, |client| {
        one_side_of_a_game(client) + &again_and_again("board")
    });
    measure("ask for help over WebSockets", Wire::WebSocket, open_files, |_| {
        // The longest message leaves the largest input buffer.
        let longest = "x".repeat(2048) + "\n";
        format!("{longest}bot\n{}{}", "? all\n".repeat(150), longest.repeat(6))
    });
}

/// Asks for more answers than any buffer takes, with more input behind the questions.
fn again_and_again(question: &str) -> String {
    format!("{question}\n").repeat(150) + &"x".repeat(12_000)
}

/// Each pair of clients shares a room, where the first is X.
fn one_side_of_a_game(client: usize) -> String {
    let moves: Vec<_> = GAME.split(' ').skip(client % 2).step_by(2).collect();
    format!("variant ultimate\ncolor on\nroom r{}\n{}\n", client / 2, moves.join("\n"))
}

/// Fills a server with clients that never read. Client number `n` sends `lines(n)`.
fn measure(what: &str, wire: Wire, open_files: usize, lines: impl Fn(usize) -> String) {
    // The part of the unit's memory that the process gets here. The rest is the kernel's.
    let cap = match wire {
        Wire::Tcp => 192 * MIB,
        Wire::WebSocket => 256 * MIB,
    };
    let server = Server::confined(open_files, cap / 1024);
    // The server keeps 64 descriptors to itself and 768 for HTTP. Four are for two honest games.
    let (count, before) = (open_files - 64 - 768 - 4, tcp_buffer_bytes());
    let open = |_| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(1024).unwrap();
        wire.open(connect_from(next_address(), server.port_for(wire), socket))
    };
    let mut crowd: Vec<_> = (0..count).map(open).collect();
    for (number, client) in crowd.iter_mut().enumerate() {
        client.write(&wire.encode(&lines(number)));
    }
    let sample = |_| {
        std::thread::sleep(Duration::from_millis(100));
        [server.resident_bytes(), tcp_buffer_bytes().saturating_sub(before) + count * SOCKET]
    };
    // The peak comes after five seconds, when those who have stalled are closed.
    let [process, kernel] = (0..80).map(sample).fold([0, 0], |[a, b], [c, d]| [a.max(c), b.max(d)]);
    assert_eq!(server.play(Plan { players: 2, games: 2, ..ROUND }).0.games, 2);
    println!("\n{count} clients that {what} and do not read, in MiB");
    println!("  the process, capped at {}: {}", cap / MIB, process / MIB);
    println!("  the kernel, with the clients' own buffers: {}", kernel / MIB);
    println!("  in all: {}, of the unit's {}", (process + kernel) / MIB, setting("MemoryMax"));
}
