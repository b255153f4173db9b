//! How a sentence refers to a player, to a cell and to a time.

use std::{fmt, time::Duration};

use super::printer::Viewer;
use crate::{
    game::{
        Cell, Mark, Move, Variant,
        ultimate::{Cells, Square},
    },
    protocol::{Cause, Name, Seated, Style},
};

const CELL_WORDS: [&str; 9] = [
    " (top left)",
    " (top middle)",
    " (top right)",
    " (middle left)",
    " (centre)",
    " (middle right)",
    " (bottom left)",
    " (bottom middle)",
    " (bottom right)",
];

/// The subject of a sentence: `You`, `O`, or `alice (O)`.
pub struct Who<'a> {
    pub mark: Mark,
    pub name: &'a Name,
    pub viewer: Viewer,
}

impl Who<'_> {
    /// The whole phrase, if it has no name in it.
    pub fn word(&self) -> Option<&'static str> {
        match self.name {
            _ if self.viewer.you == Some(self.mark) => Some("You"),
            Name::Guest(_) => Some(self.mark.letter()),
            name => self.viewer.hides(self.mark, name).then(|| self.mark.letter()),
        }
    }
}

impl fmt::Display for Who<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.word() {
            Some(word) => f.write_str(word),
            None => write!(f, "{} ({})", self.name, self.mark),
        }
    }
}

/// A player's name, where the sentence has their mark already or does not need it.
pub struct Called<'a>(pub Mark, pub &'a Name, pub Viewer);

impl fmt::Display for Called<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Called(mark, name, viewer) = *self;
        if viewer.hides(mark, name) { f.write_str(mark.letter()) } else { name.fmt(f) }
    }
}

/// What a player has done to drop out of a game.
pub fn did(cause: Cause) -> &'static str {
    match cause {
        Cause::Resigned => "resigned",
        Cause::Timeout => "ran out of time",
        Cause::Left => "left",
        Cause::Absent => "did not come back in time",
        Cause::Away => "made no first move",
    }
}

impl Seated {
    /// The player's name, with their mark if the opponent's name looks the same.
    pub(super) fn label(&self, viewer: Viewer) -> String {
        match self.has_namesake && !viewer.hides(self.mark, &self.name) {
            true => format!("{} ({})", self.name, self.mark),
            false => Called(self.mark, &self.name, viewer).to_string(),
        }
    }
}

/// What a variant counts. In ultimate, "move 45" would read as board 4, cell 5.
pub fn unit(variant: Variant) -> &'static str {
    match variant {
        Variant::Standard => "move",
        Variant::Ultimate => "turn",
    }
}

/// A cell as the viewer would type it.
pub fn coordinates(cell: Cell, style: Style) -> &'static str {
    let names = match style {
        Style::Grid => &["1 1", "1 2", "1 3", "2 1", "2 2", "2 3", "3 1", "3 2", "3 3"],
        _ => &["1", "2", "3", "4", "5", "6", "7", "8", "9"],
    };
    names[cell.index()]
}

/// `5 (centre)`, or `1, 3 or 7`.
pub fn choices(cells: &[Cell], style: Style) -> String {
    match cells {
        [only] => CellName(*only, style).to_string(),
        _ => one_of(cells, style),
    }
}

/// `board 5`, `board 1, 3 or 7`, or `any board`.
pub fn boards(boards: Cells) -> String {
    match boards {
        Cells::ALL => "any board".to_owned(),
        _ => format!("board {}", one_of(boards.members(), Style::Classic)),
    }
}

/// `5`, or `1, 3 or 7`.
pub fn one_of(cells: &[Cell], style: Style) -> String {
    either(cells.iter().map(|&cell| coordinates(cell, style)))
}

/// `a`, or `a, b or c`.
pub fn either(all: impl Iterator<Item = impl ToString>) -> String {
    let names = Vec::from_iter(all.map(|it| it.to_string()));
    match &names[..] {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// A cell as the viewer would type it, and in words for those who hear the board: `5 (centre)`.
pub struct CellName(pub Cell, pub Style);

impl CellName {
    pub fn parts(&self) -> [&'static str; 2] {
        [coordinates(self.0, self.1), CELL_WORDS[self.0.index()]]
    }
}

impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().into_iter().try_for_each(|part| f.write_str(part))
    }
}

/// A square of ultimate, as typed and in words: `53 (centre board, top right)`.
pub struct SquareName(pub Square);

impl fmt::Display for SquareName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [board, cell] = [self.0.board, self.0.cell]
            .map(|it| CELL_WORDS[it.index()].trim_matches([' ', '(', ')']));
        write!(f, "{} ({board} board, {cell})", Move::from(self.0))
    }
}

/// `1 room`, or `2 rooms`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whole seconds from ten up, and hundredths below, which hides the time that news took to arrive.
pub fn duration(exact: Duration) -> String {
    const DAY_MS: u64 = 24 * 60 * 60 * 1000;
    let unit = if exact.as_secs() >= 10 { 1000 } else { 10 };
    let millis = (exact.as_millis() as u64).next_multiple_of(unit);
    // The library would write `7days`, and count months of 30.44 days.
    let rest = humantime::format_duration(Duration::from_millis(millis % DAY_MS));
    let days = match millis / DAY_MS {
        0 => return rest.to_string(),
        1 => "1 day".to_owned(),
        count => format!("{count} days"),
    };
    if rest.get_ref().is_zero() { days } else { format!("{days} {rest}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_rounded_up_and_its_days_are_spelled_out() {
        for (exact, shown) in [
            ("495ms", "500ms"),
            ("1m 59s 990ms", "2m"),
            ("23h 59m 59s 990ms", "1 day"),
            ("36h", "1 day 12h"),
            ("6days 23h 59m 59s 990ms", "7 days"),
            ("45days 30m", "45 days 30m"),
        ] {
            assert_eq!(duration(humantime::parse_duration(exact).unwrap()), shown);
        }
    }
}
