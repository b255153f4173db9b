//! Who a sentence or a line of chat is about.

use super::{ChatText, Name, PlayerId};
use crate::game::{ByMark, Mark};

/// One of the two players, as a sentence refers to them.
#[derive(Clone, Debug)]
pub struct Seated {
    pub mark: Mark,
    pub name: Name,
    /// The opponent's name looks the same.
    pub has_namesake: bool,
}

impl Seated {
    pub fn at(mark: Mark, names: &ByMark<Name>) -> Seated {
        Seated { mark, name: names[mark].clone(), has_namesake: names.x.looks_like(&names.o) }
    }
}

#[derive(Clone, Debug)]
pub struct ChatLine {
    /// The speaker's connection.
    pub id: PlayerId,
    pub from: Speaker,
    pub text: ChatText,
}

/// Who a line of chat is from.
#[derive(Clone, Debug)]
pub enum Speaker {
    Player(Seated),
    Spectator(Name),
}

impl Speaker {
    pub fn name(&self) -> &Name {
        match self {
            Speaker::Player(Seated { name, .. }) | Speaker::Spectator(name) => name,
        }
    }
}
