//! Clients that misbehave. Errors are ignored here, since being thrown out is what they are for.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpStream},
    thread,
    time::Duration,
};

use fastrand::Rng;

use super::Soak;
use crate::support::*;

const DEAF_CROWD: usize = 2000;

impl Soak {
    pub fn misbehave(&self, rng: &mut Rng) {
        let mut client = self.connect(self.server.addresses[rng.usize(..2)]);
        let stream = &mut client.stream;
        let pause = |millis| thread::sleep(Duration::from_millis(millis));
        let opening = ["", "", "watch\n", "room shared\n", "bot\n", "play\n5\n1\n"];
        let _ = stream.write_all(rng.choice(opening).unwrap().as_bytes());
        match rng.u8(..12) {
            0 => {}
            1 => {
                let _ = stream.write_all(b"1\n2\n3\n4\n5\n6");
                let _ = stream.shutdown(Shutdown::Write);
                pause(5);
            }
            // Reads nothing, and now and then asks for more than every buffer takes. The moves earn
            // back the other lines, so that it is not closed as a flood first.
            2 => {
                let (games, millis) = if rng.u8(..20) == 0 { (200, 200) } else { (2, 20) };
                let _ = stream.write_all(&b"bot hard\n1\n2\n4\n?\n?\n".repeat(games));
                pause(millis);
            }
            3 => {
                for byte in b"\xff\xfd\x01say hi\r\n9\r\n" {
                    let _ = stream.write_all(&[*byte]);
                    pause(1);
                }
            }
            flood @ (4 | 5 | 7) => {
                let bytes = match flood {
                    4 => b"junk\n".repeat(1000),
                    5 => b"x".repeat(70_000),
                    _ => ("a\x08".repeat(32_000) + "\n").repeat(7).into(),
                };
                let _ = stream.write_all(&bytes).and_then(|()| stream.read_to_end(&mut Vec::new()));
            }
            6 => {
                let _ = stream.write_all(&[&[b'5'; 2000][..], b"\n"].concat());
                pause(2);
            }
            8 => {
                let games = b"1\n2\n4\nrematch\n5\n1\nresign\nrematch\n".repeat(20);
                let _ = stream.write_all(&[&b"bot hard\n"[..], &games, b"\x03"].concat());
                let _ = stream.read_to_end(&mut Vec::new());
            }
            // Deserts a room, and leaves an idle connection at the metrics port meanwhile.
            9 => {
                let _idle = TcpStream::connect(self.server.metrics_address());
                let (mut other, room) = (self.connect(self.menu()), rng.u64(..));
                let _ = stream.write_all(format!("room {room}\n5\n").as_bytes());
                other.send(&format!("room {room}\n1"));
                pause(5);
            }
            _ => {
                let mut noise = vec![0; rng.usize(..4096)];
                rng.fill(&mut noise);
                let _ = stream.write_all(&noise);
                pause(2);
            }
        }
        if rng.bool() {
            client.reset();
        }
    }

    /// A spectator who says more than they may, and is gone before their allowance matters.
    pub fn heckle(&self, room: &str) {
        let mut heckler = self.connect(self.menu());
        heckler.send(&format!("{room}{}", format!("\nsay {}", "🙂".repeat(200)).repeat(6)));
        heckler.until("Not sent");
    }

    /// Clients who ask for much, stop sending, and never read.
    pub fn deaf_crowd(&self) -> Vec<Client> {
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        let ask = |number: usize| {
            let mut client = Client::with_tiny_buffer(self.menu());
            client.write(&b"? all\n".repeat(4 + number % 196));
            client.end_input();
            client
        };
        (0..DEAF_CROWD).map(ask).collect()
    }
}
