//! A server without sockets, and clients for it.

use std::{cell::Cell, io, net::Ipv4Addr, str::Utf8Chunk, sync::Arc, time::Duration};

use futures::{FutureExt, channel::mpsc};
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex},
    task::{AbortHandle, JoinHandle, coop::unconstrained},
    time::{advance, sleep},
};

use super::browser;
pub use crate::server::Config;
use crate::{
    game::SearchBudget,
    net::{Socket, Telnet},
    protocol::{COMMANDS, Style},
    server::{
        Listeners, Service,
        admission::{Admission, proxied},
        context::Context,
        http::HttpAcceptor,
        mail::LobbyMailbox,
        port::Port,
        web::WebSite,
    },
};

pub const PROMPT: &str = "Choose one of the remaining positions? ";
pub const NINE_BOARDS: &str = "+----- 1 -----+";
pub const X_WINS: &str = ":) Winner is PLAYER X";
pub const O_WINS: &str = ":) Winner is PLAYER O";
pub const PROXY: u32 = 7;
pub const JSON: Config = {
    let mut config = Config::DEFAULT;
    config.style = Style::Json;
    config
};

/// A write to a dropped pipe fails on the spot, so there is no later reset to wait for.
impl Socket for DuplexStream {}

impl Config {
    pub fn with_turn_timeout(self, seconds: u64) -> Config {
        Config { turn_timeout: Some(Duration::from_secs(seconds)), ..self }
    }

    /// For a test of what is done with a search's result, and not of how good that is.
    pub fn with_short_searches(self) -> Config {
        Config { search_budget: SearchBudget { hard: SearchBudget::DEFAULT.hard / 16 }, ..self }
    }

    pub fn with_reconnect_grace(self, seconds: u64) -> Config {
        Config { reconnect_grace: Some(Duration::from_secs(seconds)), ..self }
    }
}

pub fn command_words() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().flat_map(|command| command.words())
}

/// Lines that each ask for over a kilobyte.
pub fn long_answers(count: usize) -> String {
    vec!["? all"; count].join("\n")
}

/// Lets the server run until it has nothing to do: paused time moves on only then.
pub async fn settle() {
    sleep(Duration::from_millis(1)).await;
}

pub async fn wait(seconds: u64) {
    sleep(Duration::from_secs(seconds)).await;
}

/// Lets `days` pass in one step, where [`wait`] would stop at every timer on the way.
pub async fn wait_days(days: u64) {
    settle().await;
    advance(Duration::from_secs(days * 24 * 60 * 60)).await;
    settle().await;
}

pub async fn wait_ms(millis: u64) {
    sleep(Duration::from_millis(millis)).await;
}

pub struct World {
    pub context: Arc<Context>,
    pub server: JoinHandle<io::Result<()>>,
    pub lobby: AbortHandle,
    pub mailbox: LobbyMailbox,
    admission: Option<Arc<Admission>>,
    web: HttpAcceptor<WebSite>,
    signals: mpsc::UnboundedSender<()>,
    /// The address of the latest client that was not given one, and the step to the next.
    addresses: (Cell<u32>, u32),
}

impl World {
    pub fn new() -> World {
        World::with(Config::DEFAULT)
    }

    pub fn json() -> World {
        World::with(JSON)
    }

    /// A server whose clients all have one address, and not one each.
    pub fn at_one_address(mut self) -> World {
        self.addresses.1 = 0;
        self
    }

    pub fn with(config: Config) -> World {
        World::around(Service::start(config, Listeners::default()))
    }

    pub fn around(server: Service) -> World {
        let admission = Some(server.admission.clone());
        let (signals, received) = mpsc::unbounded();
        let context = server.context.clone();
        World {
            context,
            web: server.web_acceptor(),
            mailbox: server.mailbox.clone(),
            lobby: server.lobby.abort_handle(),
            server: tokio::spawn(server.run(received)),
            admission,
            signals,
            addresses: (Cell::new(1000), 1),
        }
    }

    /// Connects from the next address, through a pipe that holds `capacity` bytes.
    pub fn enter(&self, port: Port, capacity: usize) -> Client {
        self.enter_from(self.next_address(), port, capacity)
    }

    pub fn enter_from(&self, address: u32, port: Port, capacity: usize) -> Client {
        if port != Port::Web {
            return self.enter_over(|pipe| pipe, address, port, capacity);
        }
        let (pipe, page) = duplex(capacity);
        tokio::spawn(browser::relay(page, self.http_from(address, capacity, b"").pipe));
        Client { pipe, is_closed: false }
    }

    /// Connects over the socket that `wrap` makes of the server's end of the pipe.
    pub fn enter_over<S: Socket>(
        &self,
        wrap: fn(DuplexStream) -> S,
        address: u32,
        port: Port,
        capacity: usize,
    ) -> Client {
        let admission = self.admission.as_ref().expect("the server is not stopping");
        let (pipe, server_end) = duplex(capacity);
        let transport = Telnet::new(wrap(server_end));
        admission.admit(transport, Ipv4Addr::from_bits(address).into(), port);
        Client { pipe, is_closed: false }
    }

    pub fn next_address(&self) -> u32 {
        let (latest, step) = &self.addresses;
        latest.set(latest.get() + step);
        latest.get()
    }

    pub async fn connect(&self) -> Client {
        let client = self.enter(Port::Game, 1 << 20);
        settle().await;
        client
    }

    pub async fn connect_from(&self, address: u32) -> Client {
        let client = self.enter_from(address, Port::Game, 1 << 20);
        settle().await;
        client
    }

    /// Connects to the game port from [`PROXY`], which owes a header.
    pub async fn via_proxy(&self) -> Client {
        let admission = self.admission.as_ref().expect("the server is not stopping");
        let (pipe, server_end) = duplex(1 << 20);
        proxied::admit(admission, server_end, Ipv4Addr::from_bits(PROXY).into(), Port::Game).await;
        Client { pipe, is_closed: false }
    }

    /// Connects to the web port from `address`, and sends `request`.
    pub fn http_from(&self, address: u32, capacity: usize, request: &[u8]) -> Client {
        let (pipe, server_end) = duplex(capacity);
        self.web.spawn(server_end, Ipv4Addr::from_bits(address).into());
        let mut client = Client { pipe, is_closed: false };
        client.write(request);
        client
    }

    /// Opens a WebSocket as a browser does, and sends `lines`.
    pub async fn browser(&self, lines: &str) -> Client {
        after_the_menu(self.enter(Port::Web, 1 << 20), lines).await
    }

    /// Connects to the menu port and types `lines`.
    pub async fn menu(&self, lines: &str) -> Client {
        after_the_menu(self.enter(Port::Menu, 1 << 20), lines).await
    }

    /// Connects to the menu port from `address`, and types `lines`.
    pub async fn menu_from(&self, address: u32, lines: &str) -> Client {
        after_the_menu(self.enter_from(address, Port::Menu, 1 << 20), lines).await
    }

    /// Connects to the menu port through a pipe that holds next to nothing, and types `lines`.
    pub async fn slow_reader(&self, lines: &str) -> Client {
        after_the_menu(self.enter(Port::Menu, 256), lines).await
    }

    /// X and O of a public game after `moves`, with all output so far read.
    pub async fn game(&self, moves: &str) -> (Client, Client) {
        played(self.connect().await, self.connect().await, moves).await
    }

    /// X and O of a game in the room `den` after `moves`.
    pub async fn room_game(&self, moves: &str) -> (Client, Client) {
        played(self.menu("room den").await, self.menu("room den").await, moves).await
    }

    /// The sender of a new invitation who has typed `lines` first, the command that joins it, and
    /// the one that brings the sender back.
    pub async fn invite(&self, lines: &str) -> (Client, String, String) {
        let mut sender = self.menu(&format!("{lines}\nroom")).await;
        let text = sender.read().await;
        let after = |words| text.split_once(words).unwrap().1.split(['\r', '"']).next().unwrap();
        (sender, format!("room {}", after("  room ")), format!("back {}", after("type: back ")))
    }

    /// A public game of ultimate, whose `moves` have spaces between them.
    pub async fn ultimate_game(&self, moves: &str) -> (Client, Client) {
        let join = || self.menu("variant ultimate\nplay");
        let mut players = [join().await, join().await];
        for (ply, line) in moves.split_whitespace().enumerate() {
            players[ply % 2].send(line).await;
        }
        let [x, o] = players;
        played(x, o, "").await
    }

    pub fn is_stopping(&self) -> bool {
        self.admission.is_none()
    }

    pub fn signal(&mut self) {
        self.admission = None;
        // A second signal may find the server gone.
        let _ = self.signals.unbounded_send(());
    }

    /// The value of one series, named without its prefix.
    pub fn metric(&self, series: &str) -> u64 {
        let (text, name) = (self.context.metrics.exposition(), format!("tictactoe_{series} "));
        text.lines().find_map(|line| line.strip_prefix(&name)).unwrap().parse().unwrap()
    }

    pub fn games_ended(&self, reason: &str) -> u64 {
        self.metric(&format!("games_total{{reason=\"{reason}\"}}"))
    }

    pub fn refusals(&self, reason: &str) -> u64 {
        self.metric(&format!("refusals_total{{reason=\"{reason}\"}}"))
    }
}

pub async fn after_the_menu(mut client: Client, lines: &str) -> Client {
    client.read().await;
    client.send(lines).await;
    client
}

async fn played(mut x: Client, mut o: Client, moves: &str) -> (Client, Client) {
    play(&mut x, &mut o, moves).await;
    x.read().await;
    o.read().await;
    (x, o)
}

/// Plays `moves`, one digit each, taking turns.
pub async fn play(first: &mut Client, second: &mut Client, moves: &str) {
    for (ply, position) in moves.chars().enumerate() {
        let mover = if ply % 2 == 0 { &mut *first } else { &mut *second };
        mover.send(&position.to_string()).await;
    }
}

pub struct Client {
    pipe: DuplexStream,
    /// Reading has reached the end.
    pub is_closed: bool,
}

impl Client {
    /// Writes without letting the server run. A server that has closed takes nothing.
    pub fn write(&mut self, bytes: &[u8]) {
        let _ =
            unconstrained(self.pipe.write_all(bytes)).now_or_never().expect("the pipe has room");
    }

    pub async fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
        settle().await;
    }

    pub fn end_input(&mut self) {
        unconstrained(self.pipe.shutdown()).now_or_never().unwrap().unwrap();
    }

    /// What has come so far, without letting time pass.
    pub fn take(&mut self) -> String {
        let mut bytes = Vec::new();
        self.is_closed = unconstrained(self.pipe.read_to_end(&mut bytes)).now_or_never().is_some();
        String::from_utf8(bytes).unwrap()
    }

    /// All output since the last read. Bytes that are not text, such as telnet's, read as `\xff`.
    pub async fn read(&mut self) -> String {
        let show = |it: Utf8Chunk| format!("{}{}", it.valid(), it.invalid().escape_ascii());
        self.read_bytes().await.utf8_chunks().map(show).collect()
    }

    pub async fn read_bytes(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        loop {
            settle().await;
            let before = bytes.len();
            self.is_closed =
                unconstrained(self.pipe.read_to_end(&mut bytes)).now_or_never().is_some();
            if self.is_closed || bytes.len() == before {
                return bytes;
            }
        }
    }

    /// A slow reader reads what has come, and then leaves enough unread to be behind.
    pub async fn fall_behind(&mut self) {
        self.read().await;
        self.send(&long_answers(3)).await;
    }

    /// The answer to `lines`, without earlier output.
    pub async fn ask(&mut self, lines: &str) -> String {
        self.read().await;
        self.send(lines).await;
        self.read().await
    }

    /// Reads, and checks that `parts` have come in this order.
    pub async fn sees(&mut self, parts: &[&str]) -> String {
        let text = self.read().await;
        assert_in_order(&text, parts);
        text
    }

    pub async fn is_told(&mut self, lines: &str, parts: &[&str]) -> String {
        let text = self.ask(lines).await;
        assert_in_order(&text, parts);
        text
    }

    pub async fn is_closed_after(&mut self, parts: &[&str]) -> String {
        let text = self.sees(parts).await;
        assert!(self.is_closed, "still connected after:\n{text}");
        text
    }

    /// The command with this client's key, which must be there exactly once.
    pub async fn back_command(&mut self) -> String {
        let text = self.read().await;
        let mut commands = text.lines().filter_map(|line| line.split_once("type: back "));
        let key = commands.next().unwrap_or_else(|| panic!("no key in:\n{text}")).1;
        let key = key.trim_end_matches(['"', '}']);
        assert!(commands.next().is_none(), "{text}");
        format!("back {key}")
    }

    /// Reads the `json` style.
    pub async fn objects(&mut self) -> Vec<Value> {
        objects_in(&self.read().await)
    }

    /// Reads, and returns the last snapshot.
    pub async fn snapshot(&mut self) -> Value {
        let objects = self.objects().await;
        let last = objects.iter().rfind(|it| it["type"] == "snapshot");
        last.unwrap_or_else(|| panic!("no snapshot in {objects:?}")).clone()
    }

    /// Reads the `json` style without its notices, whose wording is not promised, and without
    /// snapshots and the [news](Client::news).
    pub async fn facts(&mut self) -> Vec<Value> {
        let objects = self.objects().await.into_iter();
        let is_fact =
            |it: &Value| it["type"] != "notice" && it["type"] != "snapshot" && !is_news(it);
        objects.filter(is_fact).collect()
    }

    /// Reads the objects that only a client with a screen has a use for.
    pub async fn news(&mut self) -> Vec<Value> {
        self.objects().await.into_iter().filter(is_news).collect()
    }
}

fn is_news(object: &Value) -> bool {
    ["status", "update", "name", "games", "invitation"].iter().any(|it| object["type"] == *it)
}

/// Like [`whole_objects_in`], without `ms_left`, which changes with each step of a test.
pub fn objects_in(text: &str) -> Vec<Value> {
    let mut objects = whole_objects_in(text);
    for object in &mut objects {
        object.get_mut("snapshot").and_then(Value::as_object_mut).map(|it| it.remove("ms_left"));
        object.as_object_mut().map(|it| it.remove("ms_left"));
    }
    objects
}

/// Skips lines up to the first object, as a program may.
pub fn whole_objects_in(text: &str) -> Vec<Value> {
    let lines = text.lines().skip_while(|line| !line.starts_with('{'));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}"))
            .1;
    }
}
