//! Turns what `nc` and telnet clients send into lines, and for a screen also into keys.
//!
//! Three small state machines run in a row on each byte: telnet commands are taken out first, then
//! line ends are found, then the [`Editor`] gets the rest. All state is kept here, so it makes no
//! difference where the input is cut, except for a screen's Escape key.

mod editor;
mod options;

use std::mem;

use bytes::Buf;

pub use self::options::TIMING_MARK_REPLY;
use self::{
    editor::Editor,
    options::{Options, WINDOW_SIZE},
};
use crate::protocol::{Input, ScreenInput, WindowSize};

/// How much may come without a line end, telnet commands included.
const MAX_UNENDED: u32 = 64 * 1024;

/// How every TLS hello begins: a handshake record, of major version 3.
const TLS_HELLO: [u8; 2] = [0x16, 0x03];

const IAC: u8 = 0xff;
const SUBNEGOTIATION: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const ARE_YOU_THERE: u8 = 0xf6;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION_END: u8 = 0xf0;
const END_OF_FILE: u8 = 0xec;

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;

#[derive(Default)]
pub struct TelnetCodec {
    opening: Opening,
    telnet: Telnet,
    options: Options,
    after_cr: bool,
    editor: Editor,
    /// The line or the mode has changed, and the screen has yet to be told.
    owes_echo: bool,
    unended: u32,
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
    /// Awaits the option for this verb.
    Option(u8),
    /// Holds the last five bytes, which in a window size are the option, the width and the height.
    Subnegotiation([u8; 5]),
    SubnegotiationCommand([u8; 5]),
    /// End of file has ended a line, and is the next item.
    EndOfFile,
}

impl TelnetCodec {
    /// Starts or stops reporting [`ScreenInput`], and returns the commands that tell the client.
    pub fn set_screen(&mut self, is_on: bool) -> Vec<u8> {
        if is_on { self.options.request() } else { self.options.withdraw() }
    }

    /// Takes from `bytes` up to the end of the next item, or all of them if none is complete.
    pub fn decode(&mut self, bytes: &mut impl Buf) -> Option<Input> {
        if self.telnet == Telnet::EndOfFile {
            self.telnet = Telnet::Data;
            return Some(Input::EndOfFile);
        } else if self.owes_echo {
            return self.take_echo();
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
        if self.options.are_wanted() {
            self.editor.pause();
        }
        self.take_echo()
    }

    /// Whether [`TelnetCodec::decode`] has an item that needs no more bytes.
    pub fn has_item(&self) -> bool {
        self.telnet == Telnet::EndOfFile || self.owes_echo
    }

    pub fn is_mid_line(&self) -> bool {
        self.editor.is_mid_line()
    }

    /// Ends the line that is being typed, if any. The last line of all needs no line end, but in
    /// character mode that would send what the player has not finished.
    pub fn unfinished_line(&mut self) -> Option<Input> {
        (self.is_mid_line() && !self.options.is_character_mode()).then(|| self.end_line())
    }

    fn push(&mut self, byte: u8) -> Option<Input> {
        self.opening = match self.opening {
            Opening::NoByte if byte == TLS_HELLO[0] => Opening::HalfTlsHello,
            Opening::HalfTlsHello if byte == TLS_HELLO[1] => return Some(Input::Foreign),
            _ => Opening::Over,
        };
        // Keys and resizes need no line end, and only their rate is limited.
        self.unended += u32::from(!self.options.is_character_mode());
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
            (Telnet::Option(verb), _) => return self.negotiate(verb, byte),
            (Telnet::Subnegotiation(last), IAC) => {
                self.telnet = Telnet::SubnegotiationCommand(last)
            }
            (Telnet::SubnegotiationCommand([WINDOW_SIZE, a, b, c, d]), SUBNEGOTIATION_END) => {
                let size =
                    WindowSize::clamped(u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
                return self.for_screen(ScreenInput::Resize(size));
            }
            (Telnet::SubnegotiationCommand(_), SUBNEGOTIATION_END) => {}
            (
                Telnet::Subnegotiation([_, a, b, c, d])
                | Telnet::SubnegotiationCommand([_, a, b, c, d]),
                _,
            ) => {
                self.telnet = Telnet::Subnegotiation([a, b, c, d, byte]);
            }
        }
        None
    }

    fn command(&mut self, byte: u8) -> Option<Input> {
        match byte {
            _ if Options::is_verb(byte) => self.telnet = Telnet::Option(byte),
            SUBNEGOTIATION => self.telnet = Telnet::Subnegotiation([0; 5]),
            ERASE_CHARACTER => self.edit().erase_character(),
            ERASE_LINE => self.edit().erase_line(),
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

    fn negotiate(&mut self, verb: u8, option: u8) -> Option<Input> {
        let was_character_mode = self.options.is_character_mode();
        let reply = self.options.answer(verb, option);
        self.owes_echo |= was_character_mode != self.options.is_character_mode();
        reply.map(Input::Reply).or_else(|| self.take_echo())
    }

    fn data_byte(&mut self, byte: u8) -> Option<Input> {
        let after_cr = mem::replace(&mut self.after_cr, byte == b'\r');
        match byte {
            b'\n' | b'\0' if after_cr => self.unended = self.unended.saturating_sub(1),
            b'\n' | b'\r' => return Some(self.end_line()),
            CTRL_C => return Some(Input::CtrlC),
            CTRL_D => return Some(Input::CtrlD),
            _ => {
                let has_screen = self.options.are_wanted();
                let key = self.edit().push(byte, has_screen)?;
                return self.for_screen(ScreenInput::Key(key));
            }
        }
        None
    }

    fn edit(&mut self) -> &mut Editor {
        self.owes_echo |= self.options.is_character_mode();
        &mut self.editor
    }

    fn end_line(&mut self) -> Input {
        (self.unended, self.owes_echo) = (0, false);
        self.editor.end_line()
    }

    fn take_echo(&mut self) -> Option<Input> {
        if !mem::take(&mut self.owes_echo) {
            return None;
        }
        self.for_screen(ScreenInput::Echo(
            self.options.is_character_mode().then(|| self.editor.text()),
        ))
    }

    fn for_screen(&self, input: ScreenInput) -> Option<Input> {
        self.options.are_wanted().then_some(Input::Screen(input))
    }
}

#[cfg(test)]
mod tests;
