//! Telnet's options. All are refused, except the three that a screen asks for.

use std::mem;

use super::IAC;

pub const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
pub const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;

const ECHO: u8 = 0x01;
const SUPPRESS_GO_AHEAD: u8 = 0x03;
pub const WINDOW_SIZE: u8 = 0x1f;

/// The answer to DO TIMING-MARK. A telnet client that has asked discards all output up to it.
pub const TIMING_MARK_REPLY: [u8; 3] = [IAC, WONT, 0x06];

/// The first two put a client in character mode.
const WANTED: [(u8, u8); 3] = [(WILL, ECHO), (WILL, SUPPRESS_GO_AHEAD), (DO, WINDOW_SIZE)];

/// The state of each wanted option. Only a change of state is answered, so no loop can start.
#[derive(Default)]
pub struct Options([State; WANTED.len()]);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unwanted,
    Requested,
    On,
    Refused,
    /// Was wanted by a screen that has closed.
    Withdrawn,
}

impl Options {
    pub fn is_verb(byte: u8) -> bool {
        matches!(byte, WILL..=DONT)
    }

    /// Returns the commands that ask for the wanted options.
    pub fn request(&mut self) -> Vec<u8> {
        self.0.fill(State::Requested);
        WANTED.into_iter().flat_map(|(verb, option)| [IAC, verb, option]).collect()
    }

    /// Returns the commands that end the options that are on. `nc` would print them, and gets none.
    pub fn withdraw(&mut self) -> Vec<u8> {
        let states = WANTED.into_iter().zip(mem::replace(&mut self.0, [State::Withdrawn; 3]));
        let on = states.filter(|(_, state)| *state == State::On);
        on.flat_map(|((verb, option), _)| [IAC, negated(verb), option]).collect()
    }

    /// Takes a command of the client, and returns the reply if it needs one.
    pub fn answer(&mut self, verb: u8, option: u8) -> Option<[u8; 3]> {
        let (is_on, yes) =
            (matches!(verb, DO | WILL), if let DO | DONT = verb { WILL } else { DO });
        let index = WANTED.iter().position(|&it| it == (yes, option));
        let Some(index) = index.filter(|_| self.are_wanted()) else {
            // BusyBox offers its size again each time that it is told not to.
            let would_loop = option == WINDOW_SIZE && self.0[0] == State::Withdrawn;
            return (is_on && !would_loop).then_some([IAC, negated(yes), option]);
        };
        match (
            mem::replace(&mut self.0[index], if is_on { State::On } else { State::Refused }),
            is_on,
        ) {
            (State::Refused, true) => Some([IAC, yes, option]),
            (State::On, false) => Some([IAC, negated(yes), option]),
            _ => None,
        }
    }

    pub fn are_wanted(&self) -> bool {
        !matches!(self.0[0], State::Unwanted | State::Withdrawn)
    }

    /// Whether the client leaves the echo to the server.
    pub fn is_character_mode(&self) -> bool {
        self.0[0] == State::On
    }
}

fn negated(verb: u8) -> u8 {
    if verb == WILL { WONT } else { DONT }
}
