//! The line that is being typed: its text, its editing keys, and the escape sequences in between.

use std::mem;

use smallvec::SmallVec;

use crate::protocol::{Input, KeyPress, MAX_LINE};

const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const CTRL_L: u8 = 0x0c;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const ESC: u8 = 0x1b;
const DELETE: u8 = 0x7f;

#[derive(Default)]
pub struct Editor {
    escape: Escape,
    /// A move fits inline, and so needs no allocation here.
    line: SmallVec<[u8; 16]>,
    too_long: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Escape {
    #[default]
    None,
    Started,
    /// The input has paused after `ESC`, which may have been the Escape key.
    Paused,
    /// After `ESC (` and its like, up to a final byte.
    Intermediate,
    /// After `ESC [` or `ESC O`, which is how arrow and function keys start.
    Sequence(Parameters),
    /// After `ESC ]` and its like, up to a bell or another `ESC`.
    Text,
}

#[derive(Clone, Copy, PartialEq)]
enum Parameters {
    None,
    One(u8),
    Several,
}

impl Editor {
    /// Takes any byte but a line end, and returns the key that it completes. If `escape_is_a_key`,
    /// a letter or digit after `ESC` is text, and not a sequence of two bytes.
    pub fn push(&mut self, byte: u8, escape_is_a_key: bool) -> Option<KeyPress> {
        // Only an escape sequence's own bytes keep it open.
        match (mem::take(&mut self.escape), byte) {
            (_, BACKSPACE | DELETE) => self.erase_character(),
            (_, CTRL_U) => self.erase_line(),
            (_, CTRL_W) => self.erase_word(),
            (_, CTRL_L) => return Some(KeyPress::Redraw),
            (_, ESC) => self.escape = Escape::Started,
            (Escape::Text, BELL) => {}
            (Escape::Text, _) | (Escape::Started, b']' | b'P' | b'X' | b'^' | b'_') => {
                self.escape = Escape::Text;
            }
            (Escape::Started, b'O') | (Escape::Started | Escape::Paused, b'[') => {
                self.escape = Escape::Sequence(Parameters::None);
            }
            // The Linux console starts its function keys with `ESC [ [`.
            (Escape::Sequence(Parameters::None), b' '..=b'?' | b'[') => {
                self.escape = Escape::Sequence(Parameters::One(byte));
            }
            (Escape::Sequence(_), b' '..=b'?') => {
                self.escape = Escape::Sequence(Parameters::Several)
            }
            (Escape::Sequence(parameters), b'@'..=b'~') => return key(parameters, byte),
            (Escape::Started | Escape::Intermediate, b' '..=b'/') => {
                self.escape = Escape::Intermediate;
            }
            (Escape::Intermediate, b'0'..=b'~') => {}
            (Escape::Started, b'0'..=b'~') if !escape_is_a_key => {}
            (_, b'\t') => self.keep(b' '),
            (_, ..b' ') => {}
            _ => self.keep(byte),
        }
        None
    }

    /// Notes that no more bytes have come for now.
    pub fn pause(&mut self) {
        if self.escape == Escape::Started {
            self.escape = Escape::Paused;
        }
    }

    pub fn is_mid_line(&self) -> bool {
        !self.line.is_empty() || self.too_long
    }

    pub fn text(&self) -> String {
        let mut text = String::from_utf8_lossy(&self.line).into_owned();
        // The C1 controls are two bytes long, and so show only now.
        text.retain(|c| !c.is_control());
        text
    }

    /// Ends the line, and with it any escape sequence, so that none can swallow a line end.
    pub fn end_line(&mut self) -> Input {
        let line = mem::take(self);
        if line.too_long { Input::TooLong(line.text()) } else { Input::Line(line.text()) }
    }

    /// Erases what shows as one character: a whole UTF-8 sequence, or a broken one.
    pub fn erase_character(&mut self) {
        let tail = &self.line[self.line.len().saturating_sub(4)..];
        let length = tail.utf8_chunks().last().map_or(0, |chunk| match chunk.invalid() {
            [] => chunk.valid().chars().next_back().map_or(0, char::len_utf8),
            broken => broken.len(),
        });
        self.line.truncate(self.line.len() - length);
    }

    pub fn erase_line(&mut self) {
        self.line.clear();
        self.too_long = false;
    }

    fn erase_word(&mut self) {
        let space = self.line.trim_ascii_end().iter().rposition(|&byte| byte == b' ');
        self.line.truncate(space.map_or(0, |at| at + 1));
        self.too_long &= !self.line.is_empty();
    }

    fn keep(&mut self, byte: u8) {
        if self.line.len() < MAX_LINE {
            self.line.push(byte);
        } else {
            self.too_long = true;
        }
    }
}

fn key(parameters: Parameters, last: u8) -> Option<KeyPress> {
    Some(match (parameters, last) {
        (Parameters::None, b'A') => KeyPress::Up,
        (Parameters::None, b'B') => KeyPress::Down,
        (Parameters::None, b'C') => KeyPress::Right,
        (Parameters::None, b'D') => KeyPress::Left,
        (Parameters::One(b'5'), b'~') => KeyPress::PageUp,
        (Parameters::One(b'6'), b'~') => KeyPress::PageDown,
        _ => return None,
    })
}
