//! The two sides.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mark {
    /// Moves first.
    X,
    /// Moves second.
    O,
}

impl Mark {
    pub(crate) const BOTH: [Mark; 2] = [Mark::X, Mark::O];

    /// The first side that `matches`.
    pub(crate) fn find(matches: impl Fn(Mark) -> bool) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| matches(mark))
    }

    /// The side that makes the move with this number, counting both sides' moves from 1.
    pub(crate) fn of_move(number: usize) -> Mark {
        if number % 2 == 1 { Mark::X } else { Mark::O }
    }

    /// The opposing side.
    pub const fn other(self) -> Mark {
        match self {
            Mark::X => Mark::O,
            Mark::O => Mark::X,
        }
    }
}

/// One value for each side, indexed by [`Mark`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ByMark<T> {
    pub x: T,
    pub o: T,
}

impl<T> ByMark<T> {
    pub fn from_fn(mut value: impl FnMut(Mark) -> T) -> ByMark<T> {
        ByMark { x: value(Mark::X), o: value(Mark::O) }
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.x, &mut self.o);
    }

    /// The value of `mark`, then that of its opponent.
    pub fn starting_with(&mut self, mark: Mark) -> (&mut T, &mut T) {
        match mark {
            Mark::X => (&mut self.x, &mut self.o),
            Mark::O => (&mut self.o, &mut self.x),
        }
    }
}

impl<T> Index<Mark> for ByMark<T> {
    type Output = T;

    fn index(&self, mark: Mark) -> &T {
        match mark {
            Mark::X => &self.x,
            Mark::O => &self.o,
        }
    }
}

impl<T> IndexMut<Mark> for ByMark<T> {
    fn index_mut(&mut self, mark: Mark) -> &mut T {
        self.starting_with(mark).0
    }
}
