//! The ways in which numbers can name moves, and what a record gives when it is read in one.

use super::{record::Record, typed_move::TypedMove};
use crate::{
    game::{AnyGame, BoardError, Cell, Illegal, Mark, Move, Variant},
    protocol::{Form, OpeningError, RecordError, Refusal},
};

#[derive(Clone, Copy, PartialEq)]
pub struct Notation {
    scheme: Scheme,
    /// What the first cell, row or board is called.
    first: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Cell,
    RowAndColumn,
    BoardAndCell,
    /// A row and a column of all 81 cells.
    Grid,
    IndexByBoards,
    IndexByRows,
}

/// A record, played up to its first move that is wrong.
#[derive(Clone)]
pub struct Replay {
    pub notation: Notation,
    pub game: AnyGame,
    pub error: Option<OpeningError>,
    has_right_marks: bool,
}

impl Notation {
    pub const ROWS_AND_COLUMNS: Notation = Notation { scheme: Scheme::RowAndColumn, first: 1 };

    /// The notations that we read.
    pub const ACCEPTED: [Notation; 3] = [
        Notation::own(Variant::Standard),
        Notation::own(Variant::Ultimate),
        Notation::ROWS_AND_COLUMNS,
    ];

    /// The notations of other programs, each with what a refusal calls it.
    pub const FOREIGN: [(Notation, Form); 7] = [
        (Notation { scheme: Scheme::Cell, first: 0 }, Form::CountedFromZero),
        (Notation { scheme: Scheme::RowAndColumn, first: 0 }, Form::CountedFromZero),
        (Notation { scheme: Scheme::BoardAndCell, first: 0 }, Form::CountedFromZero),
        (Notation { scheme: Scheme::IndexByBoards, first: 0 }, Form::Indexes),
        (Notation { scheme: Scheme::IndexByRows, first: 0 }, Form::Indexes),
        (Notation { scheme: Scheme::Grid, first: 0 }, Form::WholeGrid),
        (Notation { scheme: Scheme::Grid, first: 1 }, Form::WholeGrid),
    ];

    /// The notation in which we write `variant`.
    pub const fn own(variant: Variant) -> Notation {
        match variant {
            Variant::Standard => Notation { scheme: Scheme::Cell, first: 1 },
            Variant::Ultimate => Notation { scheme: Scheme::BoardAndCell, first: 1 },
        }
    }

    /// Nobody writes rows and columns as one run of digits, so `1122` is a mistyped list of cells.
    pub fn may_fit(self, record: &Record, named: Option<Variant>) -> bool {
        let needs_words = self.scheme == Scheme::RowAndColumn || self.scheme == Scheme::Grid;
        named.is_none_or(|it| it == self.variant()) && !(record.is_one_word && needs_words)
    }

    pub fn replay(self, record: &Record) -> Replay {
        // The commas and spaces that parted the words may also be within the moves: `5,5 5,1`.
        let is_pair =
            matches!(self.scheme, Scheme::RowAndColumn | Scheme::BoardAndCell | Scheme::Grid);
        let are_halves = is_pair && record.moves.iter().all(|it| it.chars().count() == 1);
        let words = record.moves.chunks(if are_halves { 2 } else { 1 });
        let mut moves = words.map(|words| match words.join(" ") {
            half if is_pair && half.chars().count() == 1 => TypedMove::Junk,
            whole => TypedMove::parse(&whole),
        });
        let mut game = AnyGame::new(self.variant());
        let error = moves.try_for_each(|it| play(&mut game, self.read(it)?)).err();
        let in_turn = (1..=game.move_count()).map(Mark::of_move);
        let has_right_marks = record.marks.is_empty() || in_turn.eq(record.marks.iter().copied());
        Replay { notation: self, game, error, has_right_marks }
    }

    fn variant(self) -> Variant {
        match self.scheme {
            Scheme::Cell | Scheme::RowAndColumn => Variant::Standard,
            _ => Variant::Ultimate,
        }
    }

    fn read(self, typed: TypedMove) -> Result<Move, OpeningError> {
        self.to_move(typed).ok_or(match self.scheme {
            Scheme::Cell => OpeningError::NotAPosition,
            Scheme::RowAndColumn => OpeningError::NotARowAndColumn,
            _ => OpeningError::NotABoardAndCell,
        })
    }

    fn to_move(self, typed: TypedMove) -> Option<Move> {
        let index = |number: u8, count| number.checked_sub(self.first).filter(|&it| it < count);
        let one = |count| if let TypedMove::One(it) = typed { index(it, count) } else { None };
        let two = |count| match typed {
            TypedMove::One(both) => index(both / 10, count).zip(index(both % 10, count)),
            TypedMove::Two(a, b) | TypedMove::Marked(a, b) => index(a, count).zip(index(b, count)),
            TypedMove::Junk => None,
        };
        let cell = |index: u8| Cell::ALL[usize::from(index)];
        let square = |(board, index)| Move { board: Some(cell(board)), cell: cell(index) };
        let of_grid =
            |(row, column): (u8, u8)| (row / 3 * 3 + column / 3, row % 3 * 3 + column % 3);
        match self.scheme {
            Scheme::Cell => one(9).map(|it| cell(it).into()),
            Scheme::RowAndColumn => two(3).map(|(row, column)| cell(row * 3 + column).into()),
            Scheme::BoardAndCell => two(9).map(square),
            Scheme::Grid => two(9).map(of_grid).map(square),
            Scheme::IndexByBoards => one(81).map(|it| square((it / 9, it % 9))),
            Scheme::IndexByRows => one(81).map(|it| square(of_grid((it / 9, it % 9)))),
        }
    }
}

impl Replay {
    /// How well the record fits the notation, for comparing with another.
    pub fn fit(&self) -> usize {
        self.error.map_or(usize::MAX, |_| self.game.move_count())
    }

    /// The game, if every move is legal.
    pub fn legal_game(&self) -> Option<&AnyGame> {
        self.error.is_none().then_some(&self.game)
    }

    /// The game, which may be over.
    pub fn into_game(self) -> Result<AnyGame, Refusal> {
        match self.error {
            Some(error) => Err(self.refusal(self.game.move_count() + 1, error)),
            None if self.has_right_marks => Ok(self.game),
            None => Err(Refusal::BadRecord(RecordError::WrongMarks)),
        }
    }

    /// The game, which has to go on.
    pub fn into_opening(self) -> Result<AnyGame, Refusal> {
        match self.game.outcome().and(self.game.last_move()) {
            Some(last) => {
                Err(self.refusal(self.game.move_count(), OpeningError::EndsTheGame(last)))
            }
            None => self.into_game(),
        }
    }

    fn refusal(&self, number: usize, error: OpeningError) -> Refusal {
        Refusal::BadOpening { variant: self.game.variant(), number: number as u8, error }
    }
}

fn play(game: &mut AnyGame, chosen: Move) -> Result<(), OpeningError> {
    let sent_to = game.last_move().unwrap_or(chosen).cell;
    game.play(chosen).map_err(|illegal| match illegal {
        Illegal::Taken => OpeningError::Taken(chosen),
        Illegal::Board(BoardError::Closed(board)) => OpeningError::ClosedBoard(board),
        Illegal::Board(_) => OpeningError::WrongBoard(chosen, sent_to),
        Illegal::GameOver => OpeningError::AfterTheEnd,
    })
}
