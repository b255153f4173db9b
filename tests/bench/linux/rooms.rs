//! What rooms cost while nobody is connected to them.

use super::{
    ROUNDS, alternate,
    client::Client,
    heading,
    load::{json_client, next_address},
    process::Server,
    row,
};

const RETURNS: usize = 200;
const STANDARD: Game = Game { variant: "standard", moves: &[5, 1, 9, 3] };
pub const ULTIMATE: Game = Game {
    variant: "ultimate",
    moves: &[
        53, 32, 25, 52, 29, 98, 88, 87, 74, 42, 24, 41, 17, 78, 85, 59, 91, 19, 94, 48, 82, 27, 71,
        13, 31, 11, 12, 28, 14, 46, 64, 47, 79, 92, 22, 23, 36, 65, 55, 54,
    ],
};

/// A game that is well under way.
pub struct Game {
    variant: &'static str,
    pub moves: &'static [u8],
}

/// A server with invitations whose players have left in mid-game, and one key to each.
struct KeptRooms {
    server: Server,
    keys: Vec<String>,
}

pub fn measure() {
    println!("\nBytes per empty room");
    let [few, many] = [2_000, 20_000].map(|count| KeptRooms::fill(count, &STANDARD, 0));
    KeptRooms::fill(20_000, &ULTIMATE, 0);
    KeptRooms::fill(20_000, &STANDARD, 2);
    heading("Empty rooms", "2,000", "20,000");
    let pairs = alternate(ROUNDS, [&few, &many], KeptRooms::cpu_per_return);
    row("CPU per `back` and `leave`, µs", &pairs, |cpu| *cpu);
}

impl KeptRooms {
    /// Each player says `lines` lines of 500 bytes, so two from each fill a room's chat.
    fn fill(count: usize, game: &Game, lines: usize) -> KeptRooms {
        let server = Server::real();
        let chat = format!("say {}\n", "😀".repeat(125)).repeat(lines);
        let open = |_| game.play_and_leave(&server, &chat);
        // The first rooms leave what is set up only once out of the figure.
        let mut keys: Vec<_> = (0..10).map(open).collect();
        let before = server.resident_bytes();
        keys.extend((10..count).map(open));
        let bytes = (server.resident_bytes() - before) / (count - 10);
        println!("  at {count}, {}, with {} bytes of chat: {bytes}", game.variant, 1000 * lines);
        KeptRooms { server, keys }
    }

    fn cpu_per_return(&self) -> f64 {
        let ((), cpu) = self.server.cpu_us_during(|| {
            for _ in 0..RETURNS {
                let key = fastrand::choice(&self.keys).unwrap();
                let mut client = visit(&self.server, &format!("back {key}"));
                assert_eq!(client.next("snapshot")["key"], **key);
                leave(client, "");
            }
        });
        cpu / RETURNS as f64
    }
}

impl Game {
    /// Two players with names open a room, play the moves, and leave. Returns X's key.
    pub fn play_and_leave(&self, server: &Server, chat: &str) -> String {
        let Game { variant, moves } = self;
        let [x_moves, o_moves] = [0, 1].map(|first| -> String {
            moves[first..].iter().step_by(2).map(|it| format!("\n{it}")).collect()
        });
        let mut x = visit(server, &format!("name Mary Ann\n{variant}\nroom{x_moves}"));
        let seat = x.next("snapshot");
        let [room, key] = ["room", "key"].map(|field| seat[field].as_str().unwrap().to_owned());
        let mut o = visit(server, &format!("name Christopher\n{variant}\nroom {room}{o_moves}"));
        for client in [&mut x, &mut o] {
            client.until(format!("{moves:?}").replace(' ', ""));
        }
        leave(o, chat);
        leave(x, chat);
        key
    }
}

pub fn visit(server: &Server, commands: &str) -> Client {
    json_client(next_address(), server.menu_port, commands)
}

fn leave(mut client: Client, chat: &str) {
    client.send(&format!("{chat}leave"));
    client.line_with(r#""code":"menu""#);
    client.reset();
}
