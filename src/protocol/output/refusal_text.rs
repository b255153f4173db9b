//! The words for each refusal, which say what to type instead.

use std::borrow::Cow;

use super::{
    game_text,
    goodbye::Goodbye,
    help,
    phrases::{duration, unit},
    printer::{Printer, Viewer},
};
use crate::{
    game::Variant,
    protocol::{
        ACCOUNTS_PER_DAY, AccountRefusal, CHAT_LINES, CHAT_WINDOW, CLOCKS, ChatText, Form,
        MAX_BLOCKED, MAX_CHALLENGES, Name, OpeningError, RecordError, Refusal, RoomName,
        max_queued,
    },
};

impl Refusal {
    /// In a text style, the error for a move is the game's own text, and any other is a notice.
    pub fn write(&self, out: &mut Printer) {
        match self {
            Refusal::Move(_) => _ = out.line(&self.text(out.viewer)),
            _ => out.notices(&self.text(out.viewer)),
        }
    }

    pub fn text(&self, viewer: Viewer) -> Cow<'static, str> {
        use Refusal::*;
        match self {
            Move(error) => game_text::error(*error, viewer),
            NotYourTurn => "It is not your turn. Type board to see the game.".into(),
            Stale => "Not played: you are not to move in that position. Type board.".into(),
            TakesNoArgument("play") => {
                "Type play with nothing after it, or play ultimate or play standard.".into()
            }
            TakesNoArgument("board") => {
                "Type board with nothing after it. In ultimate, it also takes one of 1 to 9.".into()
            }
            TakesNoArgument("standings") => {
                "Type standings, and if you like a variant and a page: standings ultimate 2".into()
            }
            TakesNoArgument(command @ ("games" | "who" | "history")) => {
                format!("Type {command} with nothing after it, or with the number of a page.")
                    .into()
            }
            TakesNoArgument(command) => format!("Type {command} with nothing after it.").into(),
            NoSuchTopic => "There is no such command. Type just help, or help all.".into(),
            BadStyle => "Type style and one of classic, grid, screen, words and json.".into(),
            OnlyJson => "A WebSocket has only the json style.".into(),
            LineEndInside => "That message has a line end inside. Send one line in each.".into(),
            BadColor => "Type color on or color off.".into(),
            BadBell => "Type bell on or bell off.".into(),
            BadSize => {
                "Type screen, or screen and your columns and rows, as in: screen 40x20".into()
            }
            NoScreen => "That works only after you type screen.".into(),
            BadVariant => "Type variant ultimate or variant standard.".into(),
            BadComputerGame => {
                "Type bot easy, bot hard, bot 1 to bot 8, or more, as in: bot 3 O from 1425".into()
            }
            BadOptions => {
                "The options are a variant, a side, a time and moves: ultimate O 30s from 55,51"
                    .into()
            }
            BadClock => {
                let [least, most] = [CLOCKS.start(), CLOCKS.end()].map(|it| duration(*it));
                format!("The time for each move is from {least} to {most}, as in: 30s").into()
            }
            BadOpening { variant, number, error } => {
                let which = match variant {
                    Variant::Standard => format!("Move {number}"),
                    Variant::Ultimate => format!("Turn {number}"),
                };
                match error {
                    OpeningError::NotAPosition => {
                        format!("{which} is not a position from 1 to 9. Example: 1425")
                    }
                    OpeningError::NotARowAndColumn => {
                        format!("{which} is not a row and a column from 1 to 3. Example: 1,1 2,2")
                    }
                    OpeningError::NotABoardAndCell => {
                        format!("{which} is not a board and a cell. Example: 55,53,37")
                    }
                    OpeningError::WrongBoard(chosen, sent_to) => {
                        format!("{which} is illegal: {chosen} is in the wrong board. It had to be in board {sent_to}.")
                    }
                    OpeningError::ClosedBoard(board) => {
                        format!("{which} is illegal: board {board} is won or full by then.")
                    }
                    OpeningError::AfterTheEnd => {
                        format!("{which} is illegal: the game is over by then.")
                    }
                    OpeningError::Taken(cell) => {
                        format!("{which} is illegal: position {cell} is taken by then.")
                    }
                    OpeningError::EndsTheGame(cell) => {
                        format!("{which}, position {cell}, ends the game. Stop before that move.")
                    }
                }
                .into()
            }
            BadRecord(error) => error.text().into(),
            NoMoves => {
                "That names no moves. Write them like 14253, or in ultimate 55,53,37.".into()
            }
            BadRetry => "Type retry, or retry and the number of a turn, as in: retry 5".into(),
            NoSuchTurn(variant, last) => {
                format!("That game has only {}s 1 to {last}.", unit(*variant)).into()
            }
            BadGameNumber => "Type watch and a number that games lists, or just watch.".into(),
            BadName => format!("A name has 1 to {} characters.", Name::MAX).into(),
            BadCharacter(c) => {
                let is_visible = c.is_ascii() || c.escape_debug().len() == 1;
                let shown = if is_visible {
                    format!("\"{c}\"")
                } else {
                    format!("U+{:04X}", u32::from(*c))
                };
                format!("A name cannot have {shown} in it, which could pass for the server's text.")
                    .into()
            }
            BadRoomName => format!(
                "A room's name has 1 to {} characters. Check the name or the link.",
                RoomName::MAX
            )
            .into(),
            NotUtf8 => "That name is not UTF-8. Set your terminal to UTF-8, or keep to a-z.".into(),
            BadBoard(error) => error.to_string().into(),
            ChatIsOff => "Chat is off on this server, so nothing is sent.".into(),
            CoachIsOff => "Hints, reviews and analyses are off on this server.".into(),
            NothingToSay => "Type say and your message, as in: say good game".into(),
            ChatTooLong => format!("Not sent. Say it in {} characters.", ChatText::MAX).into(),
            ChatTooFast => {
                let seconds = CHAT_WINDOW.as_secs();
                format!("Not sent. Wait a little: {CHAT_LINES} lines in {seconds} seconds at most.")
                    .into()
            }
            ChatTooBusy => "Not sent, as so much is being said here. Wait a few seconds.".into(),
            NobodyToHear => {
                "Nobody is here to read that. Chat opens in a game with a person.".into()
            }
            QueueFull => {
                let most = max_queued(viewer.next.variant());
                format!("Not kept: {most} lines are queued. Type cancel to drop them.").into()
            }
            Quitting => "Not kept, as you typed quit. Type cancel to stay.".into(),
            NotKept { follows_a_record: true } => {
                "Not kept. To review a game, give all of its moves on one line.".into()
            }
            NotKept { .. } => {
                "You are not playing, so that was not kept. Type play, bot or help.".into()
            }
            Typo { typo, may_chat, may_rematch } => {
                help::typo(*typo, *may_chat, *may_rematch, viewer).into()
            }
            NoGame => "There is no game to show. Type play, bot or watch.".into(),
            NotPlaying => "You are not playing a game. Type help for your choices.".into(),
            NoRunningGame => "No game is running. Type play, bot or watch.".into(),
            NothingToClaim => {
                "There is no game to claim. That is for when a friend stays cut off.".into()
            }
            ClaimTooEarly(wait) => {
                format!("Your opponent may yet come back. Try again in {}.", duration(*wait)).into()
            }
            GameRunning => "The game is not over yet. Try again after its end.".into(),
            GameUnderWay => "You have both moved. Finish this game first, or type resign.".into(),
            GameOver => "The game is over. Type rematch for another.".into(),
            NoOpponent => "There is nobody to play again. Type play, room or bot.".into(),
            OpponentAbsent => "Your opponent is not here, so there is no rematch for now.".into(),
            AlreadyOffered => "You have asked already. Wait, or type play for someone else.".into(),
            Declined => "Your opponent has said no. Type play for a new opponent, or quit.".into(),
            AlreadyInRoom => "You are in that room already. Type help for your choices.".into(),
            NoKey => "Type back and the key that you were given when you entered a room.".into(),
            WrongKey => {
                "That key is wrong, or no longer works. Check it, or type room NAME.".into()
            }
            OwnSeat => "You are in that seat already. Type board to see the game.".into(),
            BadPeek => {
                "Type peek and a key, peek room and a name, or peek game and a number.".into()
            }
            NotAtMenu => "That works only at the menu. Type leave first.".into(),
            NoHint => "Hints are only for a running game against the computer. Type bot.".into(),
            NoAdvice => "The coach gives no advice while you are playing a person.".into(),
            NoUndo => {
                "A move can be taken back only in a running game against the computer.".into()
            }
            NothingToUndo => "There is no move of yours to take back in this game.".into(),
            NoFinishedGame => {
                "There is no finished game yet. Type bot, or review from and a game's moves.".into()
            }
            NoMistake => {
                "That game has no mistake of yours to retry. To pick a turn, type: retry 1".into()
            }
            StillThinking => "The computer is still at work on your last question.".into(),
            EndedMeanwhile => "A game has ended before your question was answered.".into(),
            MovedMeanwhile => "You have moved before the hint was ready.".into(),
            OnlyOtherVariants => {
                "No public game of your variant is running. Type games for the others.".into()
            }
            NotChosen => {
                "That room plays ultimate. To sit there, first type: variant ultimate".into()
            }
            NothingToWatch => "There is no public game to watch just now. Type play or bot.".into(),
            NoSuchGame(number) => {
                format!("No public game {number} is running. Type games for a list.").into()
            }
            OwnGame => "That is your own game. Type board to see it.".into(),
            Stopping => "This server is stopping. Connect again for that.".into(),
            Account(refusal) => refusal.text(),
        }
    }
}

impl AccountRefusal {
    fn text(self) -> Cow<'static, str> {
        use AccountRefusal::*;
        match self {
            NotLoggedIn => "That needs an account. Type register NAME, or login KEY.".into(),
            LoggedIn => "You are logged in, and have your account's name. Type logout first.".into(),
            NoName(command) => format!("Type {command} and a name, as in: {command} Ann").into(),
            MembersOnly => "This server is for members only. Type login and your key.".into(),
            NoAccountsKey => {
                "That is not the key of an account here. Check it, or ask the host for one.".into()
            }
            Banned => Goodbye::AccountBanned.text().into(),
            NoKey => "Type login and the key that you were given for your account.".into(),
            NameTaken => {
                "An account has that name, or one like it. Choose another, or type login KEY.".into()
            }
            GuestsName => "Names like that are for guests. Choose another.".into(),
            SeatIsRegistered => "This seat is an account's, and keeps its name.".into(),
            ShowsAKey => "That has a key in it, which nobody else may see. Leave it out.".into(),
            TooManyAccounts => {
                "This server has no room for more accounts. You can play as a guest.".into()
            }
            TooManyToday => format!(
                "Your address has made {ACCOUNTS_PER_DAY} accounts today. Play as a guest until tomorrow."
            )
            .into(),
            TooManyFromAddress => {
                "Too many accounts were made from your address. You can play as a guest.".into()
            }
            NoSuchAccount => "No account has that name. Type who for those that are on.".into(),
            OwnAccount => "That is your own account. Type who for the others that are on.".into(),
            AlreadyChallenged => {
                "You have challenged them already. To undo that, type decline and the name."
                    .into()
            }
            TooManyChallenges => format!(
                "You have {MAX_CHALLENGES} challenges open. To take one back, type decline and its name."
            )
            .into(),
            Blocked => "That account takes no challenges from you. Type who for others.".into(),
            TooManyBlocked => {
                format!("You can block {MAX_BLOCKED} accounts. Type unblock and a name first.").into()
            }
            NothingToResume => "No such game waits for you. Type games for a list.".into(),
            NothingToDecline => "No such challenge is open. Type games for a list.".into(),
            NothingToAdopt => "Type adopt and the key to a seat in a room.".into(),
            NoSuchPage(1) => "That list has only one page.".into(),
            NoSuchPage(pages) => format!("That list has only pages 1 to {pages}.").into(),
            HistoryUnreadable => "The server cannot read your history just now. Try later.".into(),
        }
    }
}

impl RecordError {
    fn text(self) -> String {
        const WRONG_RESULT: &str = "Those moves do not give that result.";
        match self {
            RecordError::FitsBothVariants => {
                "Those moves fit both games. Put standard or ultimate in front of them.".to_owned()
            }
            RecordError::WrongResult(None) => {
                format!("{WRONG_RESULT} Check them, or leave it out.")
            }
            RecordError::WrongResult(Some(form)) => {
                format!(
                    "{WRONG_RESULT}\nRead as {}, they would.\n{}\nIf the moves are right as they are, leave the result out.",
                    form.name(),
                    form.advice()
                )
            }
            RecordError::WrongMarks => {
                "X moves first, and the marks must alternate, one for each move: X5 O1 X9"
                    .to_owned()
            }
            RecordError::LooksLike(form) => {
                format!("That looks like {}.\n{}", form.name(), form.advice())
            }
        }
    }
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Form::CountedFromZero => "cells counted from 0",
            Form::WholeGrid => "rows and columns of the whole grid",
            Form::Indexes => "indexes from 0 to 80",
            Form::Letters => "cells named by letters",
            Form::Position => "a position, which does not tell the order of the moves",
            Form::FileName => "the name of a file",
            Form::OtherLink => "a link, but not one of ours with a game in it",
            Form::Utf16 => "UTF-16",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Form::CountedFromZero => "Here they count from 1, so add 1 to each digit.",
            Form::FileName => "Paste the moves that are in it, or run: tictactoe review < FILE",
            Form::Utf16 => "Save it as UTF-8.",
            _ => "Write cells from 1 to 9, like 14253, or in ultimate board and cell: 55,53,37",
        }
    }
}
