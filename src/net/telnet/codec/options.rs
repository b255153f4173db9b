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

#[derive(Default)]
pub enum Options {
    #[default]
    NeverRequested,
    /// The state of each of [`WANTED`]. Only a change of state is answered, so no loop can start.
    Wanted([State; WANTED.len()]),
    /// The screen that wanted them has closed.
    Withdrawn,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Requested,
    On,
    Refused,
}

impl Options {
    pub fn is_verb(byte: u8) -> bool {
        matches!(byte, WILL..=DONT)
    }

    /// Returns the commands that ask for the wanted options.
    pub fn request(&mut self) -> Vec<u8> {
        *self = Options::Wanted([State::Requested; WANTED.len()]);
        WANTED.into_iter().flat_map(|(verb, option)| [IAC, verb, option]).collect()
    }

    /// Returns the commands that end the options that are on. `nc` would print them, and gets none.
    pub fn withdraw(&mut self) -> Vec<u8> {
        let Options::Wanted(states) = mem::replace(self, Options::Withdrawn) else {
            return Vec::new();
        };
        let on = WANTED.into_iter().zip(states).filter(|(_, state)| *state == State::On);
        on.flat_map(|((verb, option), _)| [IAC, negated(verb), option]).collect()
    }

    /// Takes a command of the client, and returns the reply if it needs one.
    pub fn answer(&mut self, verb: u8, option: u8) -> Option<[u8; 3]> {
        let is_on = matches!(verb, DO | WILL);
        let yes = if let DO | DONT = verb { WILL } else { DO };
        let (agreement, refusal) = ([IAC, yes, option], [IAC, negated(yes), option]);
        match (self, WANTED.iter().position(|&it| it == (yes, option))) {
            (Options::Wanted(states), Some(index)) => {
                let state = if is_on { State::On } else { State::Refused };
                match (mem::replace(&mut states[index], state), state) {
                    (State::Refused, State::On) => Some(agreement),
                    (State::On, State::Refused) => Some(refusal),
                    _ => None,
                }
            }
            // BusyBox offers its size again after each refusal, so a reply would start a loop.
            (Options::Withdrawn, _) if option == WINDOW_SIZE => None,
            _ => is_on.then_some(refusal),
        }
    }

    pub fn are_wanted(&self) -> bool {
        matches!(self, Options::Wanted(_))
    }

    /// Whether the client leaves the echo to the server.
    pub fn is_character_mode(&self) -> bool {
        matches!(self, Options::Wanted([State::On, ..]))
    }
}

fn negated(verb: u8) -> u8 {
    if verb == WILL { WONT } else { DONT }
}
