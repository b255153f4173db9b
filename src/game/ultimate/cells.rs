//! A set of cells or of small boards, as nine bits.

use std::ops::{BitAnd, BitOr, Not};

use crate::game::{Cell, board::LINES};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u16);

/// What the search asks about a set, worked out for all 512 when the program is compiled.
/// Aligned, so that finding one takes only a shift.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lookup {
    members: [Cell; 9],
    count: u8,
    completions: Cells,
    in_lines: Cells,
    per_line: u64,
}

static LOOKUP: [Lookup; 512] = {
    let mut all = [Lookup::of(0); 512];
    let mut bits = 0;
    while bits < all.len() {
        all[bits] = Lookup::of(bits as u16);
        bits += 1;
    }
    all
};

impl Lookup {
    const fn of(bits: u16) -> Lookup {
        let (completions, in_lines) = (Cells::NONE, Cells::NONE);
        let mut lookup =
            Lookup { members: Cell::ALL, count: 0, completions, in_lines, per_line: 0 };
        let mut index = 0;
        while index < Cell::ALL.len() {
            if bits & Cell::ALL[index].bit() != 0 {
                lookup.members[lookup.count as usize] = Cell::ALL[index];
                lookup.count += 1;
            }
            index += 1;
        }
        let mut index = 0;
        while index < LINES.len() {
            let missing = LINES[index] & !bits;
            match missing.count_ones() {
                0 => lookup.in_lines.0 |= LINES[index],
                1 => lookup.completions.0 |= missing,
                _ => {}
            }
            lookup.per_line |= ((LINES[index] & bits).count_ones() as u64) << (8 * index);
            index += 1;
        }
        lookup
    }
}

impl Cells {
    pub const NONE: Cells = Cells(0);
    pub const ALL: Cells = Cells(0o777);

    pub fn of(cell: Cell) -> Cells {
        Cells(cell.bit())
    }

    /// This set with `cell` in it or not.
    pub fn with(self, cell: Cell, is_member: bool) -> Cells {
        Cells(self.0 & !cell.bit() | u16::from(is_member) << cell.index())
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.meets(Cells::of(cell))
    }

    pub fn meets(self, other: Cells) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Cells::NONE
    }

    /// The cells of the set, row by row.
    pub fn members(self) -> &'static [Cell] {
        let lookup = self.lookup();
        &lookup.members[..lookup.count.into()]
    }

    pub fn bits(self) -> u16 {
        self.0
    }

    pub fn has_line(self) -> bool {
        !self.in_lines().is_empty()
    }

    /// The members that make a line with two others.
    pub fn in_lines(self) -> Cells {
        self.lookup().in_lines
    }

    /// How many members each of the eight lines has, one line to a byte.
    pub fn per_line(self) -> u64 {
        self.lookup().per_line
    }

    /// The cells that would each make a line with two of these.
    pub fn completions(self) -> Cells {
        self.lookup().completions
    }

    fn lookup(self) -> &'static Lookup {
        &LOOKUP[usize::from(self.0 & Cells::ALL.0)]
    }
}

impl BitAnd for Cells {
    type Output = Cells;

    fn bitand(self, other: Cells) -> Cells {
        Cells(self.0 & other.0)
    }
}

impl BitOr for Cells {
    type Output = Cells;

    fn bitor(self, other: Cells) -> Cells {
        Cells(self.0 | other.0)
    }
}

impl Not for Cells {
    type Output = Cells;

    fn not(self) -> Cells {
        Cells(self.0 ^ Cells::ALL.0)
    }
}
