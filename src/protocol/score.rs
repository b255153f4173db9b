//! The results of one pair of players, through their rematches.

use crate::game::{ByMark, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: ByMark<u32>,
    pub draws: u32,
}

impl Score {
    pub fn games(&self) -> u32 {
        self.wins.x.saturating_add(self.wins.o).saturating_add(self.draws)
    }

    pub fn count(&mut self, outcome: Outcome) {
        let count = match outcome {
            Outcome::Win(mark) => &mut self.wins[mark],
            Outcome::Draw => &mut self.draws,
        };
        *count = count.saturating_add(1);
    }
}
