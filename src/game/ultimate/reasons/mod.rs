//! What a move does, as far as the rules alone can confirm it.

#[cfg(test)]
mod tests;

use super::{Cells, Position, Square};
use crate::game::{Cell, Mark, Outcome};

/// A reason for or against a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    WinsGame,
    WinsBoard(Cell),
    /// The player now has two boards in a line, which each of these would complete.
    MakesLine(Cells),
    /// This board would have completed a line for the opponent, who can never win it now.
    StopsLine(Cell),
    /// The opponent had a move that would win this board, and has none now.
    BlocksBoard(Cell),
    /// The player now has a move that would win this board.
    ThreatensBoard(Cell),
    GivesFreeChoice,
    /// This reply wins a board.
    GivesBoard(Square),
    /// This reply wins the game.
    GivesGame(Square),
    OnlyMove,
    /// After any other move, the opponent wins the game at once.
    OnlyDefence,
    /// The opponent is sent to this board and cannot win it at once, while after some other move
    /// they could win one.
    GivesNothing(Cell),
}

impl Reason {
    pub fn is_drawback(&self) -> bool {
        matches!(self, Reason::GivesFreeChoice | Reason::GivesBoard(_) | Reason::GivesGame(_))
    }
}

/// What the legal move `square` does by itself, with the drawbacks last.
pub fn effects(before: &Position, square: Square) -> Vec<Reason> {
    let (after, board) = (before.then(square), square.board);
    let (mover, opponent) = (before.next_mark(), after.next_mark());
    if after.outcome() == Some(Outcome::Win(mover)) {
        return vec![Reason::WinsGame];
    }
    let wins = after.won(mover).contains(board);
    let made = deciding_boards(&after, mover) & !deciding_boards(before, mover);
    let stopped = deciding_boards(before, opponent) & !deciding_boards(&after, opponent);
    let blocks = before.threats(opponent).meets(!after.threats(opponent));
    let threatens = after.threats(mover).meets(!before.threats(mover));
    let found = [
        wins.then_some(Reason::WinsBoard(board)),
        (!made.is_empty()).then_some(Reason::MakesLine(made)),
        (!stopped.is_empty()).then_some(Reason::StopsLine(board)),
        (blocks && !wins && stopped.is_empty()).then_some(Reason::BlocksBoard(board)),
        threatens.then_some(Reason::ThreatensBoard(board)),
        (after.allowed().members().len() > 1).then_some(Reason::GivesFreeChoice),
        concession(&after),
    ];
    found.into_iter().flatten().collect()
}

/// The [`effects`] of the legal move `square`, after how it compares with the other moves.
pub fn reasons(before: &Position, square: Square) -> Vec<Reason> {
    let (after, mut found) = (before.then(square), effects(before, square));
    let others = before.legal_moves().filter(|&it| it != square);
    let others: Vec<_> = others.map(|it| before.then(it)).collect();
    if others.is_empty() {
        found.insert(0, Reason::OnlyMove);
    } else if !after.has_win_in_one() && others.iter().all(Position::has_win_in_one) {
        found.insert(0, Reason::OnlyDefence);
    } else if let (&[board], None) = (after.allowed().members(), concession(&after))
        && others.iter().any(|it| concession(it).is_some())
    {
        found.push(Reason::GivesNothing(board));
    }
    found
}

/// The most that the side to move can win at once, as a drawback of the move before.
fn concession(position: &Position) -> Option<Reason> {
    let mark = position.next_mark();
    let wins_a_board = |&it: &Square| position.then(it).won(mark).contains(it.board);
    let wins_the_game = |it: &Square| position.won(mark).completions().contains(it.board);
    let replies = || position.legal_moves().filter(wins_a_board);
    let game = replies().find(wins_the_game).map(Reason::GivesGame);
    game.or_else(|| replies().next().map(Reason::GivesBoard))
}

/// The boards that would complete a line for `mark`, and that still have room for one of its own.
fn deciding_boards(position: &Position, mark: Mark) -> Cells {
    position.won(mark).completions() & position.winnable(mark)
}
