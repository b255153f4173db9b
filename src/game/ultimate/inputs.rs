//! The network's inputs: facts about a position, each of which is true or false.
//!
//! Most say what the marks amount to, such as a threat. A network this small would not learn that
//! from the marks alone.

use super::{Cells, Position};
use crate::game::{Cell, Mark};

/// There is a group for each small board, one for each side, and one for the turn.
pub const GROUPS: usize = 12;
const OWN_SIDE: usize = 9;
const OTHER_SIDE: usize = 10;
const TURN: usize = 11;
pub const INPUTS: usize = 9 * PER_SMALL_BOARD + 2 * PER_SIDE + PER_TURN;
const PER_SMALL_BOARD: usize = 4 * 9 + 1;
const PER_SIDE: usize = 7 * 9;
const PER_TURN: usize = 4 * 9;

/// Inputs that change together, one to a bit.
#[derive(Clone, Copy)]
pub struct Group {
    pub index: usize,
    pub bits: u64,
}

impl Group {
    /// The numbers of the inputs that are true.
    pub fn inputs(self) -> impl Iterator<Item = usize> {
        let first = self.index.min(9) * PER_SMALL_BOARD + self.index.saturating_sub(9) * PER_SIDE;
        let mut rest = self.bits;
        std::iter::from_fn(move || {
            let bit = rest.trailing_zeros() as usize;
            rest &= rest.checked_sub(1)?;
            Some(first + bit)
        })
    }

    fn of<const N: usize>(index: usize, sets: [Cells; N]) -> Group {
        Group { index, bits: sets.iter().rfold(0, |bits, set| bits << 9 | u64::from(set.bits())) }
    }
}

/// Every group but that of the [`turn`], with the side `own` taken as the one to move.
pub fn of_marks(position: &Position, own: Mark) -> [Group; GROUPS - 1] {
    std::array::from_fn(|index| match Cell::ALL.get(index) {
        Some(&board) => small_board(position, board, own),
        None => side(position, index, if index == OWN_SIDE { own } else { own.other() }),
    })
}

/// The groups that a move in `board` may have changed, on the way to `position`.
pub fn changed(position: &Position, board: Cell) -> [Group; 4] {
    let own = position.next_mark();
    let (small, turn) = (small_board(position, board, own), turn(position));
    [small, side(position, OWN_SIDE, own), side(position, OTHER_SIDE, own.other()), turn]
}

/// Where the next move may be, and what it can do there.
pub fn turn(position: &Position) -> Group {
    let (own, allowed) = (position.next_mark(), position.allowed());
    let (won_now, closed) = (allowed & position.threats(own), !position.open());
    let &[board] = allowed.members() else { return Group::of(TURN, [won_now]) };
    let (moves, threats) = (position.empty_cells(board), position.threats(own.other()));
    let deciding = threats & position.won(own.other()).completions();
    // A move to a closed board gives a free choice, and so gives any deciding board too.
    let losing = if deciding.is_empty() { deciding } else { deciding | closed };
    let safe = (moves & !losing).members().len();
    Group::of(TURN, [won_now, allowed, moves & (threats | closed), one_hot(safe)])
}

/// Each side's marks, and the cells with which it would win the board. A closed board has no input.
fn small_board(position: &Position, board: Cell, own: Mark) -> Group {
    let [own, other] = [own, own.other()].map(|mark| position.marks(board, mark));
    let [own_wins, other_wins] = [own, other].map(|it| it.completions() & !(own | other));
    let is_open = one_hot(0);
    let group = Group::of(board.index(), [own, other, own_wins, other_wins, is_open]);
    Group { bits: group.bits * u64::from(position.open().contains(board)), ..group }
}

/// How `mark` stands on the large board.
fn side(position: &Position, index: usize, mark: Mark) -> Group {
    let (won, threats, started) =
        (position.won(mark), position.threats(mark), position.started(mark));
    let (deciding, possible) = (won.completions() & position.open(), won | position.winnable(mark));
    // Each byte of `marks` is one line of boards, and counts how many of the nine marks that it
    // needs are there.
    let marks = won.per_line() + (won | threats).per_line() + (won | started).per_line();
    // Each possible board adds 16, so only a line with three of them is left above 0.
    let best_line = (marks + 16 * possible.per_line()).to_le_bytes().into_iter().fold(0, u8::max);
    let progress = one_hot(best_line.saturating_sub(3 * 16).into());
    let (unstarted, useless) = (position.open() & !started, !possible.in_lines());
    Group::of(index, [won, threats, unstarted, deciding, deciding & threats, useless, progress])
}

/// A number as nine inputs, of which one is true. Numbers past 8 count as 8.
fn one_hot(number: usize) -> Cells {
    Cells::of(Cell::ALL[number.min(8)])
}
