//! The marks on the nine boards, and which moves they allow.

use super::Cells;
use crate::game::{ByMark, Cell, Mark, Outcome};

/// One of the 81 places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub board: Cell,
    pub cell: Cell,
}

impl Square {
    /// Every square, board by board.
    pub fn all() -> impl Iterator<Item = Square> {
        Cell::ALL.into_iter().flat_map(|board| Cell::ALL.map(|cell| Square { board, cell }))
    }
}

/// All that matters for the rest of a game, small enough to be copied for every move that is rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    marks: [ByMark<Cells>; 9],
    /// The side to move, and the other. Swapping them is faster than looking them up by mark.
    mover: Side,
    waiter: Side,
    /// The boards that are neither won nor full.
    open: Cells,
    /// The boards in which the next move may be. There are none once the game is over.
    allowed: Cells,
    next_mark: Mark,
}

/// Sets of boards. Apart from `won`, their bits for closed boards are stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Side {
    won: Cells,
    /// An empty cell makes a line.
    threats: Cells,
    /// Some line has a mark of this side, and none of the other.
    started: Cells,
    /// Every line has a mark of the other side.
    blocked: Cells,
}

impl Position {
    pub fn new() -> Position {
        Position {
            marks: Default::default(),
            mover: Side::default(),
            waiter: Side::default(),
            open: Cells::ALL,
            allowed: Cells::ALL,
            next_mark: Mark::X,
        }
    }

    pub fn get(&self, Square { board, cell }: Square) -> Option<Mark> {
        Mark::find(|mark| self.marks[board.index()][mark].contains(cell))
    }

    /// How a small board has come out, if it is closed.
    pub fn outcome_of(&self, board: Cell) -> Option<Outcome> {
        let winner = Mark::find(|mark| self.won(mark).contains(board));
        (!self.open.contains(board)).then(|| winner.map_or(Outcome::Draw, Outcome::Win))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.allowed.is_empty().then(|| match self.waiter.won.has_line() {
            true => Outcome::Win(self.next_mark.other()),
            false => Outcome::Draw,
        })
    }

    pub fn next_mark(&self) -> Mark {
        self.next_mark
    }

    pub fn won(&self, mark: Mark) -> Cells {
        self.side(mark).won
    }

    /// Whether `board` is one of three won boards in a row.
    pub fn is_in_line(&self, board: Cell) -> bool {
        self.waiter.won.in_lines().contains(board)
    }

    pub fn allowed(&self) -> Cells {
        self.allowed
    }

    /// The boards that are neither won nor full.
    pub(super) fn open(&self) -> Cells {
        self.open
    }

    pub(super) fn marks(&self, board: Cell, mark: Mark) -> Cells {
        self.marks[board.index()][mark]
    }

    pub fn empty_cells(&self, board: Cell) -> Cells {
        let ByMark { x, o } = self.marks[board.index()];
        !(x | o)
    }

    /// The legal moves, board by board.
    pub fn legal_moves(&self) -> impl Iterator<Item = Square> {
        self.allowed.members().iter().flat_map(|&board| {
            self.empty_cells(board).members().iter().map(move |&cell| Square { board, cell })
        })
    }

    /// The open boards that `mark` could win with one move there.
    pub(super) fn threats(&self, mark: Mark) -> Cells {
        self.side(mark).threats & self.open
    }

    /// The open boards that have a line with no mark of the other side in it.
    pub(super) fn winnable(&self, mark: Mark) -> Cells {
        !self.side(mark).blocked & self.open
    }

    /// The open boards that have a line with a mark of this side, and none of the other.
    pub(super) fn started(&self, mark: Mark) -> Cells {
        self.side(mark).started & self.open
    }

    /// Whether the side to move can win the game with its move.
    pub(super) fn has_win_in_one(&self) -> bool {
        self.allowed.meets(self.mover.threats & self.mover.won.completions())
    }

    /// Makes a move, which has to be legal.
    #[inline(always)]
    pub(super) fn play(&mut self, Square { board, cell }: Square) {
        let empty = self.empty_cells(board).with(cell, false);
        let (own, others) = self.marks[board.index()].starting_with(self.next_mark);
        *own = own.with(cell, true);
        let (mut mover, mut waiter, is_won) = (self.mover, self.waiter, own.has_line());
        mover.threats = mover.threats.with(board, own.completions().meets(empty));
        waiter.threats = waiter.threats.with(board, others.completions().meets(empty));
        let (own_room, others_room) = ((!*others).in_lines(), (!*own).in_lines());
        mover.started = mover.started.with(board, own_room.meets(*own));
        waiter.started = waiter.started.with(board, others_room.meets(*others));
        waiter.blocked = waiter.blocked.with(board, others_room.is_empty());
        mover.won = mover.won.with(board, is_won);
        self.open = self.open.with(board, !is_won & !empty.is_empty());
        self.allowed = match self.open.contains(cell) {
            _ if mover.won.has_line() => Cells::NONE,
            true => Cells::of(cell),
            false => self.open,
        };
        (self.mover, self.waiter, self.next_mark) = (waiter, mover, self.next_mark.other());
    }

    /// The position after a legal move.
    #[inline(always)]
    pub fn then(mut self, square: Square) -> Position {
        self.play(square);
        self
    }

    fn side(&self, mark: Mark) -> Side {
        if mark == self.next_mark { self.mover } else { self.waiter }
    }
}
