//! The parsers of the commands that take an argument. Each gets the rest of its line with the
//! spaces, since in a board those are cells.

use super::{
    account_commands::AccountCommand,
    choice::one_of,
    command::{Action, Command, Route},
    given_game, link,
    options::ComputerGame,
    typed_move::TypedMove,
};
use crate::{
    game::{AnyGame, Variant},
    protocol::{ChatText, Name, Refusal, Style, WindowSize, board_text, trim::trim, variant_named},
};

pub fn play(rest: &str) -> Result<Command, Refusal> {
    let Some(word) = given(rest) else { return Ok(Command::Go(Route::Queue)) };
    let variant = variant_named(word);
    variant.map(Command::PlayVariant).ok_or(Refusal::TakesNoArgument("play"))
}

pub fn room(rest: &str) -> Result<Command, Refusal> {
    let room = given(rest).map(link::room).transpose()?;
    Ok(Command::Go(room.map_or(Route::Invite, Route::Join)))
}

pub fn back(rest: &str) -> Result<Command, Refusal> {
    let key = link::key(given(rest).ok_or(Refusal::NoKey)?).ok_or(Refusal::WrongKey)?;
    Ok(Command::Go(Route::Return(key)))
}

pub fn bot(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    Ok(Command::Go(Route::Computer(ComputerGame::parse(rest, variant)?)))
}

pub fn watch(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Go(match given(rest) {
        None => Route::WatchGame(None),
        Some(digits) if digits.bytes().all(|it| it.is_ascii_digit()) => {
            Route::WatchGame(Some(digits.parse().map_err(|_| Refusal::BadGameNumber)?))
        }
        Some(room) => Route::WatchRoom(link::room(room)?),
    }))
}

pub fn board(rest: &str) -> Result<Command, Refusal> {
    let number = |text| TypedMove::parse(text).cell(Style::Classic);
    given(rest)
        .map(number)
        .transpose()
        .map(Command::Board)
        .or(Err(Refusal::TakesNoArgument("board")))
}

pub fn name(rest: &str) -> Result<Command, Refusal> {
    Name::parse(trim(rest)).map(AccountCommand::Rename).map(Command::Account)
}

pub fn say(rest: &str) -> Result<Command, Refusal> {
    ChatText::parse(trim(rest)).map(Action::Say).map(Command::Play)
}

pub fn style(rest: &str) -> Result<Command, Refusal> {
    let (word, size) = trim(rest).split_once(' ').unwrap_or((trim(rest), ""));
    match (one_of(Style::ALL, Style::name, word), size) {
        (Some(Style::Screen), _) => screen(size),
        (Some(style), "") => Ok(Command::Style(style)),
        _ => Err(Refusal::BadStyle),
    }
}

pub fn screen(rest: &str) -> Result<Command, Refusal> {
    given(rest)
        .map(|it| WindowSize::parse(it).ok_or(Refusal::BadSize))
        .transpose()
        .map(Command::Screen)
}

pub fn color(rest: &str) -> Result<Command, Refusal> {
    on_or_off(rest).map(Command::Color).ok_or(Refusal::BadColor)
}

pub fn bell(rest: &str) -> Result<Command, Refusal> {
    on_or_off(rest).map(Command::Bell).ok_or(Refusal::BadBell)
}

fn on_or_off(rest: &str) -> Option<bool> {
    one_of([true, false], |on| if on { "on" } else { "off" }, trim(rest))
}

pub fn variant(rest: &str) -> Result<Command, Refusal> {
    variant_named(trim(rest)).map(Command::Variant).ok_or(Refusal::BadVariant)
}

pub fn analyze(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    let error = match board_text::parse(rest) {
        Ok(board) => return Ok(Command::Analyze(board)),
        Err(error) => Refusal::BadBoard(error),
    };
    match given(rest).map(|text| given_game::parse(text, variant)) {
        None | Some(Err(Refusal::NoMoves)) => Err(error),
        // A text with no cell's number in it was meant as a board.
        Some(Err(Refusal::BadRecord(_))) if !rest.contains(|c| matches!(c, '1'..='9')) => {
            Err(error)
        }
        Some(given) => Ok(match given?.game {
            AnyGame::Standard(game) => Command::Analyze(game.board()),
            AnyGame::Ultimate(game) => Command::AnalyzeUltimate(game),
        }),
    }
}

pub fn moves(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    given(rest)
        .map(|text| Ok(given_game::parse(text, variant)?.game))
        .transpose()
        .map(Command::Moves)
}

pub fn review(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    if let Some(turn) = turn(rest) {
        return Ok(Command::Review { game: None, turn: Some(turn) });
    }
    let game = given(rest).map(|text| given_game::parse(text, variant));
    Ok(Command::Review { game, turn: None })
}

pub fn retry(rest: &str) -> Result<Command, Refusal> {
    given(rest).map(|text| turn(text).ok_or(Refusal::BadRetry)).transpose().map(Command::Retry)
}

/// `17`, `turn 17` or `move 17`. More digits are a list of moves.
fn turn(text: &str) -> Option<u8> {
    let is_unit = |word: &&str| ["turn", "move"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let [number] = Vec::from_iter(text.split_whitespace().skip_while(is_unit))[..] else {
        return None;
    };
    let TypedMove::One(turn @ ..100) = TypedMove::parse(number) else { return None };
    Some(turn)
}

/// The argument, if there is one.
pub fn given(rest: &str) -> Option<&str> {
    Some(trim(rest)).filter(|argument| !argument.is_empty())
}
