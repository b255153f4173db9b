//! The one list of commands, which the parser, `help` and the tests all read.

use std::iter;

use super::{
    account_commands::{self as account, AccountCommand},
    arguments::{self, given},
    command::{Action, Command, Route, Topic},
};
use crate::{
    game::Variant,
    protocol::{Refusal, fold::fold, rules_text::RULES, variant_name, variant_named},
};

/// One command, as it is typed and as `help` explains it.
#[derive(Debug)]
pub struct Definition {
    /// The command's word, then its argument.
    pub usage: &'static str,
    pub summary: &'static str,
    /// What `help COMMAND` adds.
    pub details: &'static str,
    pub requirement: Requirement,
    /// `help all` has no room for a row each, so this command joins the row of the one before it.
    pub shares_a_row: bool,
    alias: Option<&'static str>,
    parser: Parser,
}

/// What a player must have, for a command to be of use just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    Nothing,
    /// The `classic` or the `grid` style.
    ScrollingText,
    Screen,
    GameToShow,
    RunningGame,
    OwnGame,
    GameToClaim,
    /// A game against the computer, and the coach.
    GameForHints,
    MoveToUndo,
    /// A game, running or finished.
    AnyGame,
    ChatPartner,
    QueuedLines,
    /// An opponent who can be asked for a rematch.
    LastOpponent,
    FinishedGame,
    OwnMistake,
    Coach,
    /// The player is in no game that leaving would lose.
    FreeToLeave,
    /// The player is free to leave, and not in the public queue or a public game already.
    FreeToQueue,
    /// During a game, `help` has no room for these.
    NotPlaying,
    Guest,
    GuestNotPlaying,
    Account,
    /// The player has an account, and is free to leave.
    AccountFreeToLeave,
}

#[derive(Debug)]
enum Parser {
    Alone(Command),
    Argument(fn(&str) -> Result<Command, Refusal>),
    /// The argument has moves in it, which each variant writes in its own way.
    Moves(fn(&str, Variant) -> Result<Command, Refusal>),
}

/// Every command, in the order of `help`, which has room to explain only the first few that are of
/// use.
pub const COMMANDS: &[Definition] = &[
    alone("hint", Command::Hint, "what to play against the computer")
        .requires(Requirement::GameForHints),
    alone("undo", Command::Play(Action::Undo), "take back your last move")
        .requires(Requirement::MoveToUndo)
        .in_the_same_row()
        .details("It works only against the computer, whose answer is taken back too."),
    alone("cancel", Command::Cancel, "drop what you typed ahead")
        .requires(Requirement::QueuedLines)
        .details("Before your turn, any line that is not a command is queued as a move."),
    alone("rematch", Command::Play(Action::Rematch), "the same opponent again")
        .requires(Requirement::LastOpponent)
        .in_the_same_row()
        .details("The marks are swapped. If you have been asked, you may also answer yes or no."),
    with_moves("review", arguments::review, "what went wrong in the last game")
        .requires(Requirement::FinishedGame)
        .details(
            "review 17 shows turn 17 with its board.\n\
             review from 14253 and review ultimate from 55,53,37 take any game.\n\
             So does pasting a game's link.",
        ),
    parsed("retry", arguments::retry, "try again from your mistake")
        .requires(Requirement::OwnMistake)
        .in_the_same_row()
        .details(
            "retry 17 plays on from before turn 17 of the game that review shows.\n\
             The computer plays at that game's level, or at 8 if it was between people.",
        ),
    parsed("screen", arguments::screen, "a board that stays in place")
        .requires(Requirement::ScrollingText)
        .details(
            "With telnet, the arrows and Enter then play. style classic goes back.\n\
             With nc, give your size if it is not 80x24, as in: screen 40x20",
        ),
    alone("next", Command::Step { is_forward: true }, "step on")
        .requires(Requirement::Screen)
        .in_the_same_row()
        .details("On the screen, it shows the next turn of a review, or more of a long answer."),
    alone("prev", Command::Step { is_forward: false }, "step back")
        .requires(Requirement::Screen)
        .in_the_same_row()
        .details("On the screen, it shows the turn before in a review, or else earlier text."),
    parsed("say TEXT", arguments::say, "chat")
        .requires(Requirement::ChatPartner)
        .details("Spectators hear the players, and players never hear spectators."),
    parsed("board", arguments::board, "show the game again")
        .requires(Requirement::GameToShow)
        .in_the_same_row()
        .details("In ultimate, board 5 reads that one board in words."),
    alone("time", Command::Time, "the time left")
        .requires(Requirement::RunningGame)
        .in_the_same_row(),
    alone("resign", Command::Play(Action::Resign), "give up this game")
        .requires(Requirement::OwnGame)
        .details("Until you have both moved, that cancels the game and nobody loses."),
    alone("claim", Command::Play(Action::Claim), "win if your friend stays cut off")
        .requires(Requirement::GameToClaim)
        .in_the_same_row()
        .details("A named room offers it once the other seat has been empty for a minute."),
    parsed("resume [WHICH]", account::resume, "go to one of your games")
        .requires(Requirement::AccountFreeToLeave)
        .details(
            "WHICH is a number that games has listed, or your opponent's name.\n\
             Left out, it is the game that has waited longest. It also accepts a challenge.",
        ),
    with_moves("challenge NAME", account::challenge, "play that account")
        .requires(Requirement::AccountFreeToLeave)
        .in_the_same_row()
        .details("It takes the options of invite, as in: challenge Bob ultimate O 30s"),
    parsed("decline [WHICH]", account::decline, "turn a challenge down")
        .requires(Requirement::Account)
        .in_the_same_row()
        .details("It also takes back a challenge of your own. WHICH is a number or a name."),
    parsed("play", arguments::play, "a game against anyone")
        .requires(Requirement::FreeToQueue)
        .details("play ultimate and play standard choose the variant first."),
    parsed("room [NAME]", arguments::room, "a private game with whoever types that name")
        .requires(Requirement::FreeToLeave)
        .or("join")
        .details(
            "Without a name, it makes an invitation, which has no clock and lasts 30 days.\n\
             A link works in place of a name. Anyone who comes third watches.",
        ),
    with_moves("invite [OPTIONS]", account::invite, "a link for a game, as in: invite O 30s")
        .requires(Requirement::NotPlaying)
        .in_the_same_row()
        .details(
            "The options are a variant, your side, a time for each move, and moves to start\n\
             from, in any order: invite ultimate O 30s from 55,51\n\
             A game with a clock starts when you are both connected.",
        ),
    with_moves(
        "bot [LEVEL]",
        arguments::bot,
        "play the computer, as in: bot 2, bot hard O, bot from 1425",
    )
    .requires(Requirement::FreeToLeave)
    .details(
        "LEVEL is 1 to 8, or easy (1), medium (3) or hard (8). Left out, it is medium.\n\
         bot ultimate 2 chooses the variant too.\n\
         O lets the computer move first.\n\
         from 1425 starts with X on positions 1 and 2, and O on 4 and 5.\n\
         In ultimate, put commas between the moves: from 55,53,37.",
    ),
    parsed("variant NAME", arguments::variant, "standard, or ultimate with nine boards")
        .details("The name alone does the same. To learn ultimate, see rules."),
    alone("rules", Command::Help(Topic::Command("rules")), "how to play")
        .in_the_same_row()
        .details(RULES),
    parsed(
        "watch [WHAT]",
        arguments::watch,
        "watch a game by its number, a room by its name, or any game",
    )
    .requires(Requirement::FreeToLeave)
    .details("It never takes a seat. Without a number or a name, it picks your variant."),
    parsed("games", account::games, "list the games")
        .details("If you are logged in, your own come first, and then the public ones."),
    with_moves("moves", arguments::moves, "this or the last game's moves and link")
        .requires(Requirement::AnyGame)
        .in_the_same_row()
        .details("moves from 14253 gives the link of any game."),
    parsed("back KEY", arguments::back, "return to your seat in a room")
        .requires(Requirement::FreeToLeave)
        .details("You are given the key when you enter the room."),
    alone("leave", Command::Go(Route::Menu), "go back to the menu")
        .in_the_same_row()
        .details("That loses a game in which you have both moved, except in an invitation."),
    parsed("register NAME", account::register, "keep your name and games")
        .requires(Requirement::GuestNotPlaying)
        .details("You get one key, and no password. An account's name is shown with a star."),
    parsed("login KEY", account::login, "come back to your account")
        .requires(Requirement::GuestNotPlaying)
        .in_the_same_row()
        .details("The key alone on a line does the same, and so does its link."),
    alone("logout", Command::Go(Route::LogOut), "play on as a guest")
        .requires(Requirement::AccountFreeToLeave)
        .in_the_same_row(),
    alone("newkey", Command::Account(AccountCommand::NewKey), "replace your account's key")
        .requires(Requirement::Account)
        .in_the_same_row()
        .details("The old key stops working, and your other connections are closed."),
    alone("unregister", Command::Unregister, "delete your account")
        .requires(Requirement::Account)
        .in_the_same_row()
        .details("It asks first."),
    parsed("who", account::who, "who is on").requires(Requirement::NotPlaying),
    with_moves("standings", account::standings, "results and ratings")
        .requires(Requirement::NotPlaying)
        .in_the_same_row()
        .details("standings ultimate chooses the variant, and standings 2 the second page."),
    parsed("history", account::history, "your last games against people")
        .requires(Requirement::Account)
        .in_the_same_row(),
    parsed("block NAME", account::block, "no challenges or chat from that account")
        .requires(Requirement::Account)
        .in_the_same_row(),
    parsed("unblock NAME", account::unblock, "undo block")
        .requires(Requirement::Account)
        .in_the_same_row(),
    parsed("name NAME", arguments::name, "what others call you").requires(Requirement::Guest),
    alone("mute", Command::Mute, "hide or show chat and names").in_the_same_row(),
    parsed(
        "style STYLE",
        arguments::style,
        "classic, grid, screen, json, or words for a screen reader",
    )
    .details("A move is 1 to 9, or in grid a row and a column. In ultimate it is like 53."),
    parsed("color on|off", arguments::color, "coloured marks"),
    parsed("bell on|off", arguments::bell, "a ring after a wait").in_the_same_row(),
    with_moves(
        "analyze BOARD",
        arguments::analyze,
        "judge a board such as X___O___X, and give its best moves",
    )
    .requires(Requirement::Coach)
    .details(
        "Write the rows one after the other, with _ for an empty cell.\n\
         analyze from 159 and analyze ultimate from 55,53 rate every legal move.",
    ),
    parsed("help [all]", help, "what you can type now, this list, or one command: help bot")
        .or("?"),
    alone("quit", Command::Quit, "disconnect").or("exit"),
];

impl Command {
    /// The command that `word` names, if any, or why the `rest` of its line will not do.
    pub(super) fn parse(
        word: &str,
        rest: &str,
        variant: Variant,
    ) -> Option<Result<Command, Refusal>> {
        if let Some(variant) = variant_named(word) {
            let refusal = given(rest).map(|_| Refusal::TakesNoArgument(variant_name(variant)));
            return Some(refusal.map_or(Ok(Command::Variant(variant)), Err));
        }
        words().find(|(ours, _)| ours.eq_ignore_ascii_case(word)).map(|(word, it)| {
            match &it.parser {
                Parser::Argument(parse) => parse(rest),
                Parser::Moves(parse) => parse(rest, variant),
                Parser::Alone(command) if given(rest).is_none() => Ok(command.clone()),
                Parser::Alone(_) => Err(Refusal::TakesNoArgument(word)),
            }
        })
    }
}

/// The command word that `typed` is closest to, within one edit for every three of its letters.
pub(super) fn nearest_word(typed: &str) -> Option<&'static str> {
    // Comparing takes time, and nothing this long is close.
    let typed = fold(Some(typed).filter(|it| it.len() <= 32)?).to_lowercase();
    let words = words().map(|(word, _)| word).chain(Variant::ALL.map(variant_name));
    let distances = words.map(|word| (strsim::osa_distance(&typed, word), word));
    distances.filter(|(edits, word)| *edits <= word.len() / 3).min_by_key(|it| it.0).map(|it| it.1)
}

fn words() -> impl Iterator<Item = (&'static str, &'static Definition)> {
    COMMANDS.iter().flat_map(|it| it.words().map(move |word| (word, it)))
}

fn help(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Help(match rest.split_whitespace().next() {
        None => Topic::Now,
        Some(word) if word.eq_ignore_ascii_case("all") => Topic::All,
        Some(word) => match nearest_word(word).ok_or(Refusal::NoSuchTopic)? {
            "standard" | "ultimate" => Topic::Command("rules"),
            word => Topic::Command(word),
        },
    }))
}

impl Definition {
    pub fn word(&self) -> &'static str {
        self.usage.split_once(' ').map_or(self.usage, |(word, _)| word)
    }

    /// The command's word and its alias.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        iter::once(self.word()).chain(self.alias)
    }

    const fn new(usage: &'static str, parser: Parser, summary: &'static str) -> Definition {
        Definition {
            usage,
            summary,
            details: "",
            requirement: Requirement::Nothing,
            shares_a_row: false,
            alias: None,
            parser,
        }
    }

    const fn requires(mut self, requirement: Requirement) -> Definition {
        self.requirement = requirement;
        self
    }

    const fn details(mut self, details: &'static str) -> Definition {
        self.details = details;
        self
    }

    const fn in_the_same_row(mut self) -> Definition {
        self.shares_a_row = true;
        self
    }

    const fn or(mut self, alias: &'static str) -> Definition {
        self.alias = Some(alias);
        self
    }
}

const fn alone(usage: &'static str, command: Command, summary: &'static str) -> Definition {
    Definition::new(usage, Parser::Alone(command), summary)
}

const fn parsed(
    usage: &'static str,
    parse: fn(&str) -> Result<Command, Refusal>,
    summary: &'static str,
) -> Definition {
    Definition::new(usage, Parser::Argument(parse), summary)
}

const fn with_moves(
    usage: &'static str,
    parse: fn(&str, Variant) -> Result<Command, Refusal>,
    summary: &'static str,
) -> Definition {
    Definition::new(usage, Parser::Moves(parse), summary)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_word_names_one_command_and_is_in_the_manual() {
        let (manual, mut words) = (include_str!("../../../docs/playing.md"), HashSet::new());
        let rows: String =
            manual.lines().filter_map(|row| row.split(" | ").next()?.strip_prefix('|')).collect();
        for word in COMMANDS.iter().flat_map(Definition::words) {
            assert!(words.insert(word), "{word} is in the table twice");
            assert!(rows.split(['`', ' ']).any(|it| it == word), "{word} has no row");
        }
    }
}
