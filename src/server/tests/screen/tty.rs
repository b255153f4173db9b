//! A terminal with `nc` or telnet in it.

use std::num::NonZeroU16;

use crate::server::tests::harness::*;

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const PAGE_UP: &str = "\x1b[5~";
pub const CTRL_L: &str = "\x0c";

const IAC: u8 = 0xff;
const WILL: u8 = 0xfb;
const WONT: u8 = 0xfc;
const DO: u8 = 0xfd;
const DONT: u8 = 0xfe;
const ECHO: u8 = 0x01;
const WINDOW_SIZE: u8 = 0x1f;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Stays in line mode, and prints telnet's commands as garbage.
    Nc,
    /// Agrees to every option.
    Telnet,
}

pub struct Tty {
    pub client: Client,
    /// Whether the client leaves the echo to the server.
    pub is_character_mode: bool,
    kind: Kind,
    terminal: vt100::Parser<Bells>,
    /// The line that has been echoed in line mode, and not yet sent.
    held: String,
}

#[derive(Default)]
struct Bells(usize);

impl vt100::Callbacks for Bells {
    fn audible_bell(&mut self, _: &mut vt100::Screen) {
        self.0 += 1;
    }
}

impl Tty {
    pub fn new(kind: Kind, client: Client, columns: u16, rows: u16) -> Tty {
        let [rows, columns] = [rows, columns].map(|it| NonZeroU16::new(it).unwrap());
        let terminal = vt100::Parser::new_with_callbacks(rows, columns, 0, Bells::default());
        Tty { client, is_character_mode: false, kind, terminal, held: String::new() }
    }

    /// Types `keys`, and returns how many bytes came back.
    pub async fn press(&mut self, keys: &str) -> usize {
        if self.is_character_mode {
            self.client.write(keys.replace('\n', "\r\0").as_bytes());
        } else {
            self.terminal.process(keys.replace('\x1b', "^[").replace('\n', "\r\n").as_bytes());
            self.held += keys;
            let complete = self.held.rfind('\n').map_or(0, |at| at + 1);
            self.client.write(self.held.drain(..complete).as_str().as_bytes());
        }
        self.read().await
    }

    pub async fn enter(&mut self, line: &str) -> usize {
        self.press(&format!("{line}\n")).await
    }

    pub async fn resize(&mut self, columns: u16, rows: u16) {
        let [rows, columns] = [rows, columns].map(|it| NonZeroU16::new(it).unwrap());
        self.terminal.set_size(rows, columns);
        self.send_size();
        self.read().await;
    }

    /// Lets something other than the server write on the terminal.
    pub fn scribble(&mut self, text: &str) {
        self.terminal.process(text.as_bytes());
    }

    /// Shows what has come, with any full redraw that is due, and returns how many bytes it was.
    pub async fn read(&mut self) -> usize {
        let mut count = 0;
        for pause in [0, 60] {
            wait_ms(pause).await;
            count += self.read_now().await;
        }
        count
    }

    pub async fn read_now(&mut self) -> usize {
        let bytes = self.client.read_bytes().await;
        let (mut rest, mut text) = (&bytes[..], Vec::new());
        while let [byte, after @ ..] = rest {
            rest = match (self.kind, *byte, after) {
                (Kind::Telnet, IAC, &[verb, option, ref after @ ..]) => {
                    self.agree(verb, option);
                    after
                }
                _ => {
                    text.push(*byte);
                    after
                }
            };
        }
        self.terminal.process(&text);
        self.assert_usable(&text);
        bytes.len()
    }

    /// The connection may be lost at any time, so no output may leave a mode or a colour set.
    fn assert_usable(&self, text: &[u8]) {
        for sequence in text.split(|&byte| byte == 0x1b).skip(1) {
            let command = match sequence {
                [b'[', rest @ ..] => rest.iter().find(|it| !b"0123456789;".contains(it)),
                _ => sequence.first(),
            };
            assert!(b"78CHJKm".contains(command.unwrap()), "{}", sequence.escape_ascii());
        }
        let screen = self.screen();
        assert!(screen.fgcolor() == vt100::Color::Default && !screen.bold() && !screen.inverse());
    }

    fn agree(&mut self, verb: u8, option: u8) {
        let answer = [(WILL, DO), (WONT, DONT), (DO, WILL), (DONT, WONT)];
        self.client.write(&[IAC, answer.iter().find(|it| it.0 == verb).unwrap().1, option]);
        match (verb, option) {
            (_, ECHO) => self.is_character_mode = verb == WILL,
            (DO, WINDOW_SIZE) => self.send_size(),
            _ => {}
        }
    }

    fn send_size(&mut self) {
        let (rows, columns) = self.screen().size();
        let size = [columns.get().to_be_bytes(), rows.get().to_be_bytes()].concat();
        self.client.write(&[&[IAC, 0xfa, WINDOW_SIZE], &size[..], &[IAC, 0xf0]].concat());
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    pub fn bells(&self) -> usize {
        self.terminal.callbacks().0
    }

    /// Without the spaces at their ends.
    pub fn rows(&self) -> Vec<String> {
        let rows = self.screen().rows(0, self.screen().size().1.get());
        rows.map(|it| it.trim_end().to_owned()).collect()
    }

    pub fn text(&self) -> String {
        self.rows().join("\n")
    }

    /// The row that the cursor is in.
    pub fn input_line(&self) -> String {
        self.rows().swap_remove(self.screen().cursor_position().0.into())
    }

    /// Every cell's text and any paint that shows, a row on each line.
    pub fn cells(&self) -> String {
        let (rows, columns) = self.screen().size();
        let cell = |row, column| {
            let cell = self.screen().cell(row, column).unwrap();
            let text = if cell.has_contents() { cell.contents() } else { " " };
            match (cell.fgcolor(), cell.bold(), cell.inverse()) {
                (vt100::Color::Default, false, false) => text.to_owned(),
                (.., false) if text == " " => text.to_owned(),
                paint => format!("{text}{paint:?}"),
            }
        };
        let row = |row| (0..columns.get()).map(|column| cell(row, column)).collect::<String>();
        Vec::from_iter((0..rows.get()).map(row)).join("\n")
    }

    #[track_caller]
    pub fn shows(&self, parts: &[&str]) {
        assert_in_order(&self.text(), parts);
    }

    #[track_caller]
    pub fn lacks(&self, part: &str) {
        assert!(!self.text().contains(part), "{part:?} is in:\n{}", self.text());
    }
}
