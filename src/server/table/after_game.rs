//! What becomes of a table's players when their game has ended.

use super::Table;
use crate::{
    game::Mark,
    protocol::{Ending, Goodbye, Phase, Tenure},
};

#[derive(Clone, Copy, PartialEq)]
pub enum AfterGame {
    /// The players keep their seats, and may have a rematch.
    Stay,
    /// This side has cancelled the first game, and the other waits in the room again.
    WaitAgain(Mark),
    /// The room ends, and its players go back to the lobby.
    BreakUp(Ending),
    Disconnect(Goodbye),
}

impl AfterGame {
    /// `None` while a game runs, or is awaited.
    pub fn at(Table { room, timers, context, .. }: &Table) -> Option<AfterGame> {
        let ending = match room.phase() {
            Phase::Playing => return None,
            _ if timers.is_stopping() => return Some(AfterGame::Disconnect(Goodbye::Stopping)),
            Phase::Waiting => return None,
            Phase::Over(ending) => ending,
        };
        let (is_full, once) = (room.members.is_full(), context.config.once);
        Some(match (room.rules.tenure, ending) {
            _ if once && ending.outcome().is_some() => AfterGame::Disconnect(Goodbye::GameOver),
            (Tenure::OneMatch, _) if ending.is_cancellation() || !is_full => {
                AfterGame::BreakUp(ending)
            }
            (Tenure::Permanent, _) if is_full => AfterGame::Stay,
            (_, Ending::Cancelled(by, _)) if room.score().games() == 0 => AfterGame::WaitAgain(by),
            _ => AfterGame::Stay,
        })
    }
}
