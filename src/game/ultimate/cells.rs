//! A set of cells or of small boards, as nine bits.

use std::ops::{BitAnd, BitOr, Not};

use crate::game::{Cell, board::LINES};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u16);

/// What the search asks about a set, worked out for all 512 when the program is compiled.
/// Aligned, so that finding one takes only a shift.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Lookup {
    members: [Cell; 9],
    count: u8,
    has_line: bool,
    completions: Cells,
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
        let mut lookup =
            Lookup { members: Cell::ALL, count: 0, has_line: false, completions: Cells::NONE };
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
            lookup.has_line |= missing == 0;
            if missing.is_power_of_two() {
                lookup.completions.0 |= missing;
            }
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

    /// This set with `cell` in it or not. Random games defeat branch prediction, so it has no
    /// branch.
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

    /// The member that `random` falls on, of a set that is not empty.
    pub fn pick(self, random: u32) -> Cell {
        let lookup = self.lookup();
        lookup.members[((u64::from(random) * u64::from(lookup.count)) >> 32) as usize]
    }

    pub fn has_line(self) -> bool {
        self.lookup().has_line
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
