//! The commands about accounts, and the parsers of their arguments.

use super::{
    arguments::given,
    command::{Command, Route},
    link,
    options::Options,
};
use crate::{
    game::Variant,
    protocol::{AccountRefusal, Key, Name, Refusal, RoomName, trim::trim, variant_named},
};

/// What a player asks of the server's accounts without going anywhere. A number is that of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountCommand {
    /// Even a guest has to ask, since the name may be an account's.
    Rename(Name),
    Register(Name),
    NewKey,
    /// The player has confirmed it.
    Unregister,
    /// Makes the seat of this key the account's, without taking it.
    Adopt(Key),
    Decline(Option<WhichGame>),
    Block(Name),
    Unblock(Name),
    Who(usize),
    History(usize),
    Standings(Variant, usize),
}

/// One of an account's games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhichGame {
    /// As `games` has last numbered them.
    Number(usize),
    Against(Name),
    In(RoomName),
}

/// The game that `invite` or `challenge` asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proposal {
    ToAnyone(Options),
    /// A name may have spaces, so these are all the ways to split the line into a name and options,
    /// the shortest name first. Only the server knows which of the names exist.
    ToAccount(Vec<(Name, Result<Options, Refusal>)>),
}

pub fn register(rest: &str) -> Result<Command, Refusal> {
    let name = Name::parse(given(rest).ok_or(AccountRefusal::NoName("register"))?)?;
    Ok(Command::Account(AccountCommand::Register(name)))
}

pub fn login(rest: &str) -> Result<Command, Refusal> {
    let key = link::key(given(rest).ok_or(AccountRefusal::NoKey)?).ok_or(Refusal::WrongKey)?;
    Ok(Command::Go(Route::Return(key)))
}

pub fn invite(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    let options = given(rest).map(|text| Options::parse(text, variant)).transpose()?;
    Ok(Command::Go(
        options.map_or(Route::Invite, |it| Route::Propose(Proposal::ToAnyone(it).into())),
    ))
}

pub fn challenge(rest: &str, variant: Variant) -> Result<Command, Refusal> {
    let text = given(rest).ok_or(AccountRefusal::NoName("challenge"))?;
    let splits = match text.split_once(Name::ACCOUNT_SIGN) {
        Some(split) => vec![split],
        None => {
            let ends = text.match_indices(char::is_whitespace).map(|(at, _)| at);
            ends.chain([text.len()]).take(Name::MAX).map(|at| text.split_at(at)).collect()
        }
    };
    let reading = |(name, rest)| Some((Name::parse(name).ok()?, Options::parse(rest, variant)));
    let readings = splits.into_iter().filter_map(reading).collect();
    Ok(Command::Go(Route::Propose(Proposal::ToAccount(readings).into())))
}

pub fn resume(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Go(Route::Resume(which_game(rest)?)))
}

pub fn decline(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Account(AccountCommand::Decline(which_game(rest)?)))
}

pub fn block(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Account(AccountCommand::Block(account_name("block", rest)?)))
}

pub fn unblock(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Account(AccountCommand::Unblock(account_name("unblock", rest)?)))
}

pub fn games(rest: &str) -> Result<Command, Refusal> {
    page("games", rest).map(Command::Games)
}

pub fn who(rest: &str) -> Result<Command, Refusal> {
    page("who", rest).map(AccountCommand::Who).map(Command::Account)
}

pub fn history(rest: &str) -> Result<Command, Refusal> {
    page("history", rest).map(AccountCommand::History).map(Command::Account)
}

pub fn standings(rest: &str, chosen: Variant) -> Result<Command, Refusal> {
    let variant = rest.split_whitespace().find_map(variant_named);
    let others = Vec::from_iter(rest.split_whitespace().filter(|it| variant_named(it).is_none()));
    let page = page("standings", &others.join(" "))?;
    Ok(Command::Account(AccountCommand::Standings(variant.unwrap_or(chosen), page)))
}

fn page(command: &'static str, rest: &str) -> Result<usize, Refusal> {
    given(rest).map_or(Ok(1), str::parse).or(Err(Refusal::TakesNoArgument(command)))
}

/// A name may be typed with the sign that it is shown with.
fn account_name(command: &'static str, rest: &str) -> Result<Name, Refusal> {
    let text = given(rest).ok_or(AccountRefusal::NoName(command))?;
    Name::parse_signed(text)
}

fn which_game(rest: &str) -> Result<Option<WhichGame>, Refusal> {
    let Some(text) = given(rest) else { return Ok(None) };
    Ok(Some(match (trim(text.trim_end_matches('.')).parse(), link::room_alone(text)) {
        (Ok(number), _) => WhichGame::Number(number),
        (_, Some(room)) => WhichGame::In(room?),
        _ => WhichGame::Against(account_name("resume", text)?),
    }))
}
