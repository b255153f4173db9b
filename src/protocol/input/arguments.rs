//! The parsers of the commands that take an argument. Each gets the rest of its line with the
//! spaces, since in a board those are cells.

use super::{
    challenge::Challenge,
    choice::one_of,
    command::{Command, Destination},
};
use crate::{
    game::Variant,
    protocol::{
        ChatText, Name, Passphrase, Refusal, RoomName, Style, board_text, trim::trim, variant_name,
    },
};

pub fn play(rest: &str) -> Result<Command, Refusal> {
    let Some(word) = given(rest) else { return Ok(Command::Go(Destination::Queue)) };
    let variant = one_of(Variant::ALL, variant_name, word);
    variant.map(Command::PlayVariant).ok_or(Refusal::TakesNoArgument("play"))
}

pub fn room(rest: &str) -> Result<Command, Refusal> {
    let room = given(rest).map(RoomName::parse).transpose()?;
    Ok(Command::Go(Destination::Room(room)))
}

pub fn back(rest: &str) -> Result<Command, Refusal> {
    let key = Passphrase::parse(given(rest).ok_or(Refusal::NoKey)?).ok_or(Refusal::WrongKey)?;
    Ok(Command::Go(Destination::Seat(key)))
}

pub fn bot(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    Ok(Command::Go(Destination::Computer(Challenge::parse(rest, variant)?)))
}

pub fn watch(rest: &str) -> Result<Command, Refusal> {
    let number = given(rest).map(str::parse).transpose().map_err(|_| Refusal::BadGameNumber)?;
    Ok(Command::Go(Destination::Watch(number)))
}

pub fn name(rest: &str) -> Result<Command, Refusal> {
    Name::parse(trim(rest)).map(Command::Name)
}

pub fn say(rest: &str) -> Result<Command, Refusal> {
    ChatText::parse(trim(rest)).map(Command::Say)
}

pub fn style(rest: &str) -> Result<Command, Refusal> {
    one_of(Style::ALL, Style::name, trim(rest)).map(Command::Style).ok_or(Refusal::BadStyle)
}

pub fn color(rest: &str) -> Result<Command, Refusal> {
    let name = |on| if on { "on" } else { "off" };
    one_of([true, false], name, trim(rest)).map(Command::Color).ok_or(Refusal::BadColor)
}

pub fn variant(rest: &str) -> Result<Command, Refusal> {
    one_of(Variant::ALL, variant_name, trim(rest)).map(Command::Variant).ok_or(Refusal::BadVariant)
}

pub fn analyze(rest: &str) -> Result<Command, Refusal> {
    board_text::parse(rest).map(Command::Analyze).map_err(Refusal::BadBoard)
}

/// The argument, if there is one.
pub fn given(rest: &str) -> Option<&str> {
    Some(trim(rest)).filter(|argument| !argument.is_empty())
}
