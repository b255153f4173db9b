//! How the arrows move a cursor over the legal moves.

use crate::{
    game::{Cell, Move},
    protocol::KeyPress,
};

/// Where the cursor starts: as near as it can to the centre of a board, and then of the game.
pub fn start(legal: &[Move]) -> Option<Move> {
    let off_centre = |cell: Cell| cell.row().abs_diff(2) + cell.column().abs_diff(2);
    legal.iter().copied().min_by_key(|it| (off_centre(it.cell), it.board.map(off_centre)))
}

/// Left and Right go round in reading order, so they reach every cell. Up and Down keep to the
/// column if they can.
pub fn step(from: Move, key: KeyPress, legal: &[Move]) -> Move {
    let (row, column) = place(from);
    let cost = |to: Move| {
        let (down, right) = (place(to).0 - row, place(to).1 - column);
        let (ahead, forward) = (if key == KeyPress::Up { -down } else { down }, 9 * down + right);
        match key {
            KeyPress::Right => Some(forward.rem_euclid(81)),
            KeyPress::Left => Some((-forward).rem_euclid(81)),
            _ => (ahead > 0).then_some(if right == 0 { ahead } else { 9 * ahead + right.abs() }),
        }
    };
    let others = legal.iter().filter(|&&to| to != from).filter_map(|&to| Some((cost(to)?, to)));
    others.min_by_key(|(cost, _)| *cost).map_or(from, |(_, to)| to)
}

/// The row and the column, among all nine of each.
fn place(Move { board, cell }: Move) -> (i32, i32) {
    let along = |axis: fn(Cell) -> u8| i32::from(3 * board.map_or(0, axis) + axis(cell));
    (along(Cell::row), along(Cell::column))
}

#[cfg(test)]
mod tests {
    use super::{KeyPress::*, *};

    #[test]
    fn the_arrows_skip_taken_cells_cross_boards_and_reach_a_cell_that_is_in_no_line_with_another() {
        for (legal, from, key, to) in [
            (&[2, 4, 8][..], 2, Down, 8),
            (&[2, 4], 2, Down, 4),
            (&[2, 4], 2, Up, 2),
            (&[1, 3, 5, 7, 9], 3, Right, 5),
            (&[1, 3, 5, 7, 9], 1, Left, 9),
            (&[13, 14, 21, 43], 13, Right, 21),
            (&[13, 14, 21, 43], 43, Up, 13),
        ] {
            let legal = Vec::from_iter(legal.iter().filter_map(|&it| Move::from_number(it)));
            assert_eq!(step(Move::from_number(from).unwrap(), key, &legal).number(), to);
        }
    }
}
