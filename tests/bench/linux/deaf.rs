//! The worst case for memory: a full server of clients that ask for much and never read.

use std::{io::Write, time::Duration};

use socket2::{Domain, Socket, Type};

use super::{
    ROUND,
    load::{Plan, connect_from, next_address},
    process::{Server, tcp_buffer_bytes},
};

const UNIT: &str = include_str!("../../../docs/tictactoe.service");
const MIB: usize = 1 << 20;
/// The part of the unit's memory that the process gets here. The rest is the kernel's.
const PROCESS_CAP: usize = 128 * MIB;
/// What the kernel keeps for a socket with empty buffers.
const SOCKET: usize = 4096;

fn setting(name: &str) -> usize {
    let line = UNIT.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.trim_matches(['=', 'M']).parse().unwrap()
}

pub fn fill_the_unit(our_open_files: usize) {
    let open_files = setting("LimitNOFILE").min(our_open_files);
    let server = Server::confined(open_files, PROCESS_CAP / 1024);
    // The server keeps 64 descriptors to itself, and the last four are for two honest games.
    let (count, before) = (open_files - 64 - 4, tcp_buffer_bytes());
    // A game, more answers than any buffer takes, and more input behind the questions.
    let lines = format!("bot\n{}{}", "? all\n".repeat(195), "x".repeat(12_000));
    let open = |_| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(1024).unwrap();
        let mut socket = connect_from(next_address(), server.menu_port, socket);
        socket.write_all(lines.as_bytes()).unwrap();
        socket
    };
    let _crowd: Vec<_> = (0..count).map(open).collect();
    let sample = |_| {
        std::thread::sleep(Duration::from_millis(100));
        [server.resident_bytes(), tcp_buffer_bytes().saturating_sub(before) + count * SOCKET]
    };
    let [process, kernel] = (0..20).map(sample).max_by_key(|[one, other]| one + other).unwrap();
    assert_eq!(server.play(Plan { players: 2, games: 2, ..ROUND }).0.games, 2);
    println!("\n{count} clients that do not read, in MiB");
    println!("  the process, capped at {}: {}", PROCESS_CAP / MIB, process / MIB);
    println!("  the kernel, with the clients' own buffers: {}", kernel / MIB);
    println!("  in all: {}, of the unit's {}", (process + kernel) / MIB, setting("MemoryMax"));
}
