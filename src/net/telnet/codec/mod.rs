//! Turns what `nc` and telnet clients send into lines.
//!
//! Three small state machines run in a row on each byte: telnet commands are taken out first, then
//! line ends are found, then editing keys are applied. All state is kept here, so it makes no
//! difference where the input is cut.

use std::mem;

use bytes::Buf;
use smallvec::SmallVec;

use crate::protocol::{Input, MAX_LINE};

/// How much may come without a line end, telnet commands included.
const MAX_UNENDED: usize = 64 * 1024;

/// How every TLS hello begins: a handshake record, of major version 3.
const TLS_HELLO: [u8; 2] = [0x16, 0x03];

const IAC: u8 = 0xff;
const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;
const SUBNEGOTIATION: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const ARE_YOU_THERE: u8 = 0xf6;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION_END: u8 = 0xf0;
const END_OF_FILE: u8 = 0xec;

/// The answer to DO TIMING-MARK. A telnet client that has asked discards all output up to it.
pub const TIMING_MARK_REPLY: [u8; 3] = [IAC, WONT, 0x06];

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESC: u8 = 0x1b;
const DELETE: u8 = 0x7f;

#[derive(Default)]
pub struct TelnetCodec {
    opening: Opening,
    telnet: Telnet,
    escape: Escape,
    after_cr: bool,
    /// A move fits inline, and so needs no allocation here.
    line: SmallVec<[u8; 16]>,
    too_long: bool,
    unended: usize,
}

/// How many of the connection's first two bytes have come, which may be a TLS hello.
#[derive(Clone, Copy, Default, PartialEq)]
enum Opening {
    #[default]
    NoByte,
    HalfTlsHello,
    Over,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Telnet {
    #[default]
    Data,
    Command,
    /// Awaits an option, and will refuse it with this verb, if any.
    Option(Option<u8>),
    Subnegotiation,
    SubnegotiationCommand,
    /// End of file has ended a line, and is the next item.
    EndOfFile,
}

#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    None,
    Started,
    /// After `ESC [` or `ESC O`, which is how arrow and function keys start.
    Sequence,
    /// After `ESC ]` and its like, up to a bell or another `ESC`.
    Text,
}

impl TelnetCodec {
    /// Takes from `bytes` up to the end of the next item, or all of them if none is complete.
    pub fn decode(&mut self, bytes: &mut impl Buf) -> Option<Input> {
        if self.has_item() {
            self.telnet = Telnet::Data;
            return Some(Input::EndOfFile);
        }
        while let Ok(byte) = bytes.try_get_u8() {
            if let Some(input) = self.push(byte) {
                // Take the rest of a CR LF along, so that it is not mistaken for more input.
                if self.after_cr && self.telnet == Telnet::Data && bytes.chunk().starts_with(b"\n")
                {
                    self.push(bytes.get_u8());
                }
                return Some(input);
            }
        }
        None
    }

    /// Whether [`TelnetCodec::decode`] has an item that needs no more bytes.
    pub fn has_item(&self) -> bool {
        self.telnet == Telnet::EndOfFile
    }

    pub fn is_mid_line(&self) -> bool {
        !self.line.is_empty() || self.too_long
    }

    /// Ends the line that is being typed, if any. The last line of all needs no line end.
    pub fn unfinished_line(&mut self) -> Option<Input> {
        self.is_mid_line().then(|| self.end_line())
    }

    fn push(&mut self, byte: u8) -> Option<Input> {
        self.opening = match self.opening {
            Opening::NoByte if byte == TLS_HELLO[0] => Opening::HalfTlsHello,
            Opening::HalfTlsHello if byte == TLS_HELLO[1] => return Some(Input::Foreign),
            _ => Opening::Over,
        };
        self.unended += 1;
        let input = self.telnet_byte(byte);
        if self.unended > MAX_UNENDED {
            self.unended = 0;
            return Some(Input::Endless);
        }
        input
    }

    fn telnet_byte(&mut self, byte: u8) -> Option<Input> {
        match (mem::take(&mut self.telnet), byte) {
            (Telnet::Data | Telnet::EndOfFile, IAC) => self.telnet = Telnet::Command,
            (Telnet::Data | Telnet::EndOfFile, _) | (Telnet::Command, IAC) => {
                return self.data_byte(byte);
            }
            // No telnet command is a line end. This is `ÿ` or `я`, from nc on an 8-bit terminal.
            (Telnet::Command, b'\r' | b'\n') => {
                self.data_byte(IAC);
                return self.data_byte(byte);
            }
            (Telnet::Command, _) => return self.command(byte),
            (Telnet::Option(verb), _) => return verb.map(|verb| Input::Reply([IAC, verb, byte])),
            (Telnet::Subnegotiation, IAC) => self.telnet = Telnet::SubnegotiationCommand,
            (Telnet::SubnegotiationCommand, SUBNEGOTIATION_END) => {}
            (Telnet::Subnegotiation | Telnet::SubnegotiationCommand, _) => {
                self.telnet = Telnet::Subnegotiation;
            }
        }
        None
    }

    fn command(&mut self, byte: u8) -> Option<Input> {
        match byte {
            // Every option is refused, so that clients stay in line mode and echo locally.
            DO => self.telnet = Telnet::Option(Some(WONT)),
            WILL => self.telnet = Telnet::Option(Some(DONT)),
            // Answering a refusal could start a loop.
            DONT | WONT => self.telnet = Telnet::Option(None),
            SUBNEGOTIATION => self.telnet = Telnet::Subnegotiation,
            ERASE_CHARACTER => self.erase_character(),
            ERASE_LINE => self.erase_line(),
            ARE_YOU_THERE => return Some(Input::AreYouThere),
            INTERRUPT => return Some(Input::Interrupt),
            END_OF_FILE => {
                let line = self.unfinished_line();
                if line.is_some() {
                    self.telnet = Telnet::EndOfFile;
                }
                return line.or(Some(Input::EndOfFile));
            }
            _ => {}
        }
        None
    }

    fn data_byte(&mut self, byte: u8) -> Option<Input> {
        let after_cr = mem::replace(&mut self.after_cr, byte == b'\r');
        // Only an escape sequence's own bytes keep it open, so none can swallow a line end.
        let escape = mem::take(&mut self.escape);
        match byte {
            b'\n' | b'\0' if after_cr => self.unended = self.unended.saturating_sub(1),
            b'\n' | b'\r' => return Some(self.end_line()),
            CTRL_C => return Some(Input::CtrlC),
            CTRL_D => return Some(Input::CtrlD),
            BACKSPACE | DELETE => self.erase_character(),
            CTRL_U => self.erase_line(),
            ESC => self.escape = Escape::Started,
            _ => self.text_byte(escape, byte),
        }
        None
    }

    fn text_byte(&mut self, escape: Escape, byte: u8) {
        match (escape, byte) {
            (Escape::Text, BELL) => {}
            (Escape::Text, _) | (Escape::Started, b']' | b'P' | b'X' | b'^' | b'_') => {
                self.escape = Escape::Text;
            }
            (Escape::Started, b'[' | b'O') | (Escape::Sequence, b' '..=b'?') => {
                self.escape = Escape::Sequence;
            }
            (Escape::Started, b' '..=b'/') => self.escape = Escape::Started,
            (Escape::Started | Escape::Sequence, b'0'..=b'~') => {}
            (_, b'\t') => self.keep(b' '),
            (_, ..b' ') => {}
            _ => self.keep(byte),
        }
    }

    fn keep(&mut self, byte: u8) {
        if self.line.len() < MAX_LINE {
            self.line.push(byte);
        } else {
            self.too_long = true;
        }
    }

    /// Erases what shows as one character: a whole UTF-8 sequence, or a broken one.
    fn erase_character(&mut self) {
        let tail = &self.line[self.line.len().saturating_sub(4)..];
        let length = tail.utf8_chunks().last().map_or(0, |chunk| match chunk.invalid() {
            [] => chunk.valid().chars().next_back().map_or(0, char::len_utf8),
            broken => broken.len(),
        });
        self.line.truncate(self.line.len() - length);
    }

    fn erase_line(&mut self) {
        self.line.clear();
        self.too_long = false;
    }

    fn end_line(&mut self) -> Input {
        self.unended = 0;
        let (bytes, too_long) = (mem::take(&mut self.line), mem::take(&mut self.too_long));
        let mut line = String::from_utf8_lossy(&bytes).into_owned();
        // The C1 controls are two bytes long, and so show only now.
        line.retain(|c| !c.is_control());
        if too_long { Input::TooLong(line) } else { Input::Line(line) }
    }
}

#[cfg(test)]
mod tests;
