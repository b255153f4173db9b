//! A refusal as data.

use std::borrow::Cow;

use serde::Serialize;

use crate::{
    game::BoardError,
    protocol::{self, AccountRefusal, MoveError, Refusal, Viewer},
};

#[derive(Serialize)]
pub struct Error {
    code: &'static str,
    text: Cow<'static, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

impl Error {
    pub fn of(refusal: &Refusal, viewer: Viewer) -> Error {
        let word = word(refusal);
        let (code, reason) = match refusal {
            Refusal::Move(_) | Refusal::Stale => (word, None),
            _ => ("refused", Some(word)),
        };
        Error { code, text: refusal.text(viewer), reason }
    }
}

/// The words are spelt out, so that renaming a refusal breaks no client.
fn word(refusal: &Refusal) -> &'static str {
    use Refusal::*;
    match refusal {
        Move(MoveError::NotAMove | MoveError::Board(BoardError::Missing)) => "not_a_move",
        Move(MoveError::OutOfRange) => "out_of_range",
        Move(MoveError::Taken) => "taken",
        Move(MoveError::Board(_)) => "wrong_board",
        Stale => "stale",
        NotYourTurn => "not_your_turn",
        TakesNoArgument(_) => "takes_no_argument",
        NoSuchTopic => "no_such_topic",
        BadStyle => "bad_style",
        OnlyJson => "only_json",
        LineEndInside => "line_end_inside",
        BadColor => "bad_color",
        BadBell => "bad_bell",
        BadSize => "bad_size",
        NoScreen => "no_screen",
        BadVariant => "bad_variant",
        BadComputerGame => "bad_challenge",
        BadOptions => "bad_options",
        BadClock => "bad_clock",
        BadOpening { .. } => "bad_opening",
        BadRecord(_) => "bad_record",
        NoMoves => "no_moves",
        BadRetry => "bad_retry",
        NoSuchTurn(..) => "no_such_turn",
        BadGameNumber => "bad_game_number",
        BadName | BadCharacter(_) => "bad_name",
        BadRoomName => "bad_room_name",
        NotUtf8 => "not_utf8",
        BadBoard(_) => "bad_board",
        ChatIsOff => "chat_is_off",
        NothingToSay => "nothing_to_say",
        ChatTooLong => "chat_too_long",
        ChatTooFast => "chat_too_fast",
        ChatTooBusy => "chat_too_busy",
        NobodyToHear => "nobody_to_hear",
        QueueFull => "queue_full",
        Typo { typo: protocol::Typo::TooLong, .. } => "long_line",
        Typo { .. } => "not_a_command",
        Quitting => "quitting",
        NoGame => "no_game",
        NoRunningGame => "no_running_game",
        NotPlaying | NotKept { .. } => "not_playing",
        NothingToClaim => "nothing_to_claim",
        ClaimTooEarly(_) => "claim_too_early",
        GameRunning => "game_running",
        GameUnderWay => "game_under_way",
        GameOver => "game_over",
        NoOpponent | OpponentAbsent => "no_opponent",
        AlreadyOffered => "already_offered",
        Declined => "declined",
        AlreadyInRoom => "already_in_room",
        NoKey => "no_key",
        WrongKey => "wrong_key",
        OwnSeat => "own_seat",
        BadPeek => "bad_peek",
        NotAtMenu => "not_at_menu",
        NoHint => "no_hint",
        NoAdvice => "no_advice",
        CoachIsOff => "coach_is_off",
        NoUndo => "no_undo",
        NothingToUndo => "nothing_to_undo",
        NoFinishedGame => "no_finished_game",
        NoMistake => "no_mistake",
        StillThinking => "still_thinking",
        EndedMeanwhile => "ended_meanwhile",
        MovedMeanwhile => "moved_meanwhile",
        NothingToWatch => "nothing_to_watch",
        OnlyOtherVariants => "only_other_variants",
        NoSuchGame(_) => "no_such_game",
        NotChosen => "not_chosen",
        OwnGame => "own_game",
        Stopping => "stopping",
        Account(refusal) => account_word(*refusal),
    }
}

fn account_word(refusal: AccountRefusal) -> &'static str {
    use AccountRefusal::*;
    match refusal {
        NotLoggedIn => "not_logged_in",
        LoggedIn => "logged_in",
        MembersOnly => "members_only",
        NoAccountsKey => "wrong_key",
        Banned => "banned",
        NoName(_) | GuestsName => "bad_name",
        NoKey => "no_key",
        NameTaken => "name_taken",
        SeatIsRegistered => "seat_is_registered",
        ShowsAKey => "shows_a_key",
        TooManyAccounts | TooManyToday | TooManyFromAddress => "too_many_accounts",
        NoSuchAccount => "no_such_account",
        OwnAccount => "own_account",
        AlreadyChallenged => "already_challenged",
        TooManyChallenges => "too_many_challenges",
        Blocked => "blocked",
        TooManyBlocked => "too_many_blocked",
        NothingToResume => "nothing_to_resume",
        NothingToDecline => "nothing_to_decline",
        NothingToAdopt => "nothing_to_adopt",
        NoSuchPage(_) => "no_such_page",
        HistoryUnreadable => "history_unreadable",
    }
}
