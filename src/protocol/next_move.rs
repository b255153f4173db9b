//! What the next move has to be, for prompts, errors and help to speak of.

use crate::game::{AnyGame, Mark, Variant, ultimate::Cells};

#[derive(Clone, Copy, Debug, Default)]
pub enum NextMove {
    #[default]
    Standard,
    Ultimate {
        mark: Mark,
        boards: Cells,
    },
}

impl NextMove {
    pub fn of(game: &AnyGame) -> NextMove {
        match game {
            AnyGame::Standard(_) => NextMove::Standard,
            AnyGame::Ultimate(it) => {
                NextMove::Ultimate { mark: game.next_mark(), boards: it.position().allowed() }
            }
        }
    }

    pub fn first_in(variant: Variant) -> NextMove {
        match variant {
            Variant::Standard => NextMove::Standard,
            Variant::Ultimate => NextMove::Ultimate { mark: Mark::X, boards: Cells::ALL },
        }
    }

    pub fn variant(self) -> Variant {
        match self {
            NextMove::Standard => Variant::Standard,
            NextMove::Ultimate { .. } => Variant::Ultimate,
        }
    }
}
