//! The nine places on a board.

/// One of the nine places on a board. Positions, rows and columns count from 1, at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// Every cell, row by row.
    pub const ALL: [Cell; 9] = {
        let mut cells = [Cell(0); 9];
        let mut index = 0;
        while index < 9 {
            cells[index] = Cell(index as u8);
            index += 1;
        }
        cells
    };

    /// The cell at a position from 1 to 9.
    pub fn from_position(position: u8) -> Option<Cell> {
        matches!(position, 1..=9).then(|| Cell(position - 1))
    }

    /// The cell at a row and a column, each from 1 to 3.
    pub fn from_row_column(row: u8, column: u8) -> Option<Cell> {
        matches!((row, column), (1..=3, 1..=3)).then(|| Cell(3 * (row - 1) + column - 1))
    }

    /// The position, from 1 to 9.
    pub const fn position(self) -> u8 {
        self.0 + 1
    }

    /// The row, from 1 to 3.
    pub const fn row(self) -> u8 {
        self.0 / 3 + 1
    }

    /// The column, from 1 to 3.
    pub const fn column(self) -> u8 {
        self.0 % 3 + 1
    }

    /// The index, from 0 to 8.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn bit(self) -> u16 {
        1 << self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_and_coordinates_name_the_same_cells() {
        assert_eq!(Cell::from_row_column(3, 1), Cell::from_position(7));
        for cell in Cell::ALL {
            assert_eq!(Cell::from_position(cell.position()), Some(cell));
            assert_eq!(Cell::from_row_column(cell.row(), cell.column()), Some(cell));
        }
    }

    #[test]
    fn no_cell_lies_off_the_board() {
        for position in [0, 10, 255] {
            assert_eq!(Cell::from_position(position), None);
        }
        for (row, column) in [(0, 1), (1, 0), (4, 1), (1, 4), (255, 255)] {
            assert_eq!(Cell::from_row_column(row, column), None);
        }
    }
}
