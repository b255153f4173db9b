//! One game of a room: its position, and what a position does not say.

use tokio::time::Instant;

use crate::{
    game::{AnyGame, Mark, Move},
    protocol::{GameNumber, Refusal},
};

pub struct Game {
    pub number: GameNumber,
    pub began: Instant,
    pub position: AnyGame,
    /// How many of the moves were given with `from`, and not played.
    pub given: u8,
    pub undos: u32,
    /// Whether both sides have moved, which an undo does not change. Until then, leaving cancels a
    /// game and does not lose it, since a newcomer may be paired before they can type a command.
    pub counts: bool,
}

impl Game {
    pub fn new(number: GameNumber, position: AnyGame, began: Instant) -> Game {
        let given = position.move_count() as u8;
        Game { number, began, position, given, undos: 0, counts: false }
    }

    pub fn is_unplayed(&self) -> bool {
        !self.counts && self.position.move_count() == usize::from(self.given)
    }

    /// A refused move changes nothing.
    pub fn play(&mut self, mark: Mark, chosen: Move) -> Result<(), Refusal> {
        if self.position.next_mark() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.position.play(chosen)?;
        self.counts |= self.position.move_count() >= usize::from(self.given) + 2;
        Ok(())
    }

    /// Goes back to just before the last move of `mark`, and returns that move.
    pub fn undo(&mut self, mark: Mark) -> Result<Move, Refusal> {
        let own = self.position.moves().enumerate().filter(|(it, _)| Mark::of_move(it + 1) == mark);
        let (index, undone) = own.last().ok_or(Refusal::NothingToUndo)?;
        self.position = self.position.rewound(index);
        (self.given, self.undos) = (self.given.min(index as u8), self.undos.saturating_add(1));
        Ok(undone)
    }
}
