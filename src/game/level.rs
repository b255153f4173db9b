//! How well the computer plays.

/// A number from 1 to 8, and whether it was asked for by its name, which it then keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    number: u8,
    is_named: bool,
}

impl Level {
    pub const EASY: Level = Level { number: 1, is_named: true };
    pub const MEDIUM: Level = Level { number: 3, is_named: true };
    pub const HARD: Level = Level { number: 8, is_named: true };

    /// The named levels, and then the numbered ones.
    pub fn all() -> impl Iterator<Item = Level> + Clone {
        [Level::EASY, Level::MEDIUM, Level::HARD]
            .into_iter()
            .chain((1..).map_while(Level::numbered))
    }

    pub fn numbered(number: u8) -> Option<Level> {
        let numbers = Level::EASY.number..=Level::HARD.number;
        numbers.contains(&number).then_some(Level { number, is_named: false })
    }

    pub fn number(self) -> u8 {
        self.number
    }

    pub fn above(self) -> Option<Level> {
        Level::numbered(self.number + 1)
    }

    pub fn below(self) -> Option<Level> {
        Level::numbered(self.number - 1)
    }
}
