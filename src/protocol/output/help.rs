//! What to type: the answers to `help`, and to a line that could be no move.

use super::printer::{COLUMNS, Viewer};
use crate::{
    game::Variant,
    protocol::{
        Definition, MAX_LINE, Style, Typo,
        rules_text::{EXAMPLE, EXAMPLE_IN_WORDS},
    },
};

pub const MENU: &str = "\
Type one of these:
  play       a game against anyone
  room       an invitation to pass to a friend
  room NAME  join a friend
  bot        a game against the computer
  ultimate   nine boards in one, for your next game
  watch      watch a game
  screen     a board that stays in place
  help all   every command";

pub const LOGIN: &str = "\
This server is for members only. Within a minute, type one of these:
  login KEY  with the key that the host gave you
  quit       disconnect";

pub const NUMBERING: &str = "\
Boards and cells are both numbered 1 2 3 on top, then 4 5 6, then 7 8 9.
So 53 is the top right cell of the centre board, and not row 5, column 3.";

/// What a line may have after its `* `.
const WIDTH: usize = COLUMNS - 2;

/// Explains as many of `commands` as there is room for, and names the rest.
pub fn short(commands: &[&Definition], expects_a_turn: bool, viewer: Viewer) -> String {
    const LAST: &str = "Type help all for every command, help COMMAND for one, or quit to leave.";
    // With this many lines of help, the board and its prompt are still on a screen of 24 rows.
    let most = match viewer.next.variant() {
        Variant::Standard => 10,
        Variant::Ultimate => 7,
    };
    let mut lines = Vec::from_iter(expects_a_turn.then(|| how_to_move(viewer).to_owned()));
    let commands =
        Vec::from_iter(commands.iter().copied().filter(|it| !matches!(it.word(), "help" | "quit")));
    let room = most - 1 - lines.len();
    let fits = |&own: &usize| own + named(&commands[own..]).len() <= room;
    let (explained, others) = commands.split_at((0..=commands.len()).rfind(fits).unwrap_or(0));
    lines.extend(explained.iter().map(|it| row(&[it])).chain(named(others)));
    lines.join("\n") + "\n" + LAST
}

/// The lines that only name `commands`.
fn named(commands: &[&Definition]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in commands.iter().map(|it| it.word()) {
        match lines.last_mut().filter(|line| line.len() + word.len() + 2 <= WIDTH) {
            Some(line) => line.insert_str(line.len() - 1, &format!(", {word}")),
            None => lines.push(format!("Also: {word}.")),
        }
    }
    lines
}

/// Every command. `quit` is named in the first line, since another row would not fit the screen.
pub fn all(commands: &[&Definition], viewer: Viewer) -> String {
    let first = format!("{} To leave, type quit.", how_to_move(viewer));
    let rows = commands.chunk_by(|_, next| next.shares_a_row);
    rows.filter(|it| it[0].word() != "quit").fold(first, |text, it| text + "\n" + &row(it))
}

pub fn one(command: &Definition, viewer: Viewer) -> String {
    let text = format!("{}\n{}", row(&[command]), command.details);
    match (command.word(), viewer.style) {
        ("rules", Style::Words) => format!("{text}\n{EXAMPLE_IN_WORDS}"),
        ("rules", _) => format!("{text}\n\n{EXAMPLE}"),
        _ => text,
    }
}

/// Names `commands`, and explains as many of them as fit.
fn row(commands: &[&Definition]) -> String {
    let (usages, summaries): (Vec<_>, Vec<_>) =
        commands.iter().map(|it| (it.usage, it.summary)).unzip();
    let with =
        |count: usize| format!("{:15}  {}", usages.join(", "), summaries[..count].join("; "));
    let mut rows = (1..=commands.len()).rev().map(with);
    rows.find(|row| row.len() <= WIDTH).unwrap_or_else(|| usages.join(", "))
}

pub fn how_to_move(viewer: Viewer) -> &'static str {
    match (viewer.next.variant(), viewer.style) {
        (Variant::Ultimate, _) => "To move, type a board and a cell, as in 53.",
        (_, Style::Grid) => "To move, type a row and a column: 1 3 is top right.",
        _ => "To move, type a position from 1 to 9.",
    }
}

/// The notice for a typo that has been refused as a move, or that was not kept.
pub fn typo(typo: Typo, may_chat: bool, may_rematch: bool, viewer: Viewer) -> String {
    match typo {
        Typo::Notation if viewer.next.variant() == Variant::Ultimate => NUMBERING.to_owned(),
        Typo::Words | Typo::Letters => {
            let next = if may_rematch { "rematch to play again" } else { "help for your choices" };
            let chat = if may_chat { ", or say TEXT to chat" } else { "" };
            format!("That is not a command. Type {next}{chat}.")
        }
        Typo::NearMiss(word) => format!("That is not a command. Did you mean {word}?"),
        Typo::Notation => how_to_move(viewer).to_owned(),
        Typo::TooLong => format!("That line was too long: the limit is {MAX_LINE} bytes."),
    }
}

/// The notice for a typo before the player's turn. It is queued, since a script expects its error.
pub fn queued_typo(typo: Typo, may_chat: bool, viewer: Viewer) -> String {
    let what = match (typo, viewer.style) {
        (Typo::Words | Typo::Letters, _) if may_chat => {
            "Queued as a move. To chat, type say and your message."
        }
        (Typo::Words | Typo::Letters, _) => {
            "Queued as a move, since it is not a command (see help)."
        }
        (Typo::NearMiss(word), _) => &format!("Queued as a move. Did you mean {word}?"),
        (Typo::Notation, _) if viewer.next.variant() == Variant::Ultimate => {
            "Queued, but a move is a board and a cell, each 1 to 9."
        }
        (Typo::Notation, Style::Grid) => "Queued, but a move is a row and a column, each 1 to 3.",
        (Typo::Notation, _) => "Queued, but a move is one position from 1 to 9.",
        (Typo::TooLong, _) => &format!("Queued, but too long: the limit is {MAX_LINE} bytes."),
    };
    format!("{what} Type cancel to undo.")
}
