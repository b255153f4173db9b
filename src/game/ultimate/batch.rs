//! Searching many positions, in steps so short that the computer's moves hardly wait for them.

use fastrand::Rng;

use super::{Estimate, Position, SearchBudget, search};
use crate::game::{IsWanted, SearchJob};

/// This many steps do the work of one hard move.
const STEPS_PER_HARD_MOVE: u32 = 3;
/// A step is charged this many times its work, so that moves get more of the thread than advice.
const CHARGE: u32 = 2;

/// How much work a batch does, and how it is divided.
pub struct Effort {
    /// The work for all positions together, in hard moves.
    pub hard_moves: u32,
    /// A position gets the work that is left, divided by the number of positions that are left or
    /// by this, whichever is less. So a low number gives the first positions more.
    pub max_divisor: usize,
}

/// What a search has found out about a position, which may be the end of a game.
pub struct Evaluation {
    /// As in [`Estimate::chance`].
    pub chance: u8,
    /// `None` if the game is over.
    pub estimate: Option<Estimate>,
}

struct Batch {
    positions: Vec<Position>,
    found: Vec<Evaluation>,
    max_divisor: usize,
    work_per_step: u32,
    total_work: u32,
    work_done: u32,
}

/// Evaluates each of `positions`, in their order. None gets more than the work of one step.
pub fn evaluate_each(
    positions: Vec<Position>,
    effort: Effort,
    budget: SearchBudget,
) -> SearchJob<Vec<Evaluation>> {
    let work_per_step = budget.hard / STEPS_PER_HARD_MOVE;
    let steps = (effort.hard_moves * STEPS_PER_HARD_MOVE).min(positions.len() as u32);
    let (max_divisor, total_work) = (effort.max_divisor, steps * work_per_step);
    Batch { positions, found: Vec::new(), max_divisor, work_per_step, total_work, work_done: 0 }
        .into_job()
}

impl Batch {
    fn into_job(self) -> SearchJob<Vec<Evaluation>> {
        if self.next_share().is_none() {
            return SearchJob::Done(self.found);
        }
        SearchJob::Step {
            work: CHARGE * self.work_per_step,
            progress: (100 * u64::from(self.work_done) / u64::from(self.total_work)) as u8,
            run: Box::new(|is_wanted| self.after_a_step(is_wanted).into_job()),
        }
    }

    fn after_a_step(mut self, is_wanted: IsWanted) -> Batch {
        // A step starts no search once it has done half its work, since the last search runs on.
        let enough = self.work_done + self.work_per_step / 2;
        while let Some(work) = self.next_share().filter(|_| self.work_done < enough) {
            let position = &self.positions[self.found.len()];
            // With one seed, the same question always gets the same answer.
            let estimate = search(position, work, &mut Rng::with_seed(0), is_wanted);
            let result = position.outcome().map(|it| it.chance_of(position.next_mark()));
            let chance = result.or(estimate.as_ref().map(|it| it.chance));
            let chance = chance.expect("a game that goes on has an estimate");
            self.work_done += estimate.as_ref().map_or(0, |it| it.work);
            self.found.push(Evaluation { chance, estimate });
        }
        self
    }

    /// The work for the next position, if there is one. A proof ends a search early, and so leaves
    /// more for the others.
    fn next_share(&self) -> Option<u32> {
        let shares = (self.positions.len() - self.found.len()).min(self.max_divisor);
        let share = self.total_work.saturating_sub(self.work_done).checked_div(shares as u32)?;
        Some(share.min(self.work_per_step))
    }
}
