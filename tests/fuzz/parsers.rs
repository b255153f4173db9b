//! Any text is a command, a move, a board or a refusal, and whatever of it comes back on a screen
//! is a harmless notice or valid JSON.

#![no_main]

#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/protocol/mod.rs"]
mod protocol;

use std::time::Instant;

use game::{AnyGame, Board, ByMark, Cell, Mark, Variant};
use protocol::{
    AccountCommand, Action, ChatLine, Command, Ending, Event, Line, LineView, Name, NextMove,
    Notice, Phase, Presence, Refusal, Route, Snapshot, Speaker, Style, TypedMove, Viewer,
    board_text, rules,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Ok(board) = board_text::parse(&text) {
        assert_eq!(board_text::parse(&board.to_string()), Ok(board));
    }
    let board = Board::default().with(Cell::ALL[4], Mark::X);
    for style in Style::ALL {
        if let Ok(cell) = TypedMove::parse(&text).cell(style) {
            assert_eq!(board.place(cell, Mark::O).is_err(), cell == Cell::ALL[4]);
        }
    }
    for variant in Variant::ALL {
        play(AnyGame::new(variant), &text);
        answer(&text, variant);
    }
});

/// Takes what `;` separates as moves, and shows what comes of it.
fn play(mut game: AnyGame, text: &str) {
    for (word, style) in text.split(';').zip(Style::ALL.into_iter().cycle()).take(100) {
        let (before, next) = (game.clone(), NextMove::of(&game));
        let chosen = TypedMove::parse(word).to_move(style, game.variant()).map_err(Refusal::Move);
        let played = chosen.and_then(|chosen| Ok(game.play(chosen)?));
        let now = snapshot_of(&game);
        let event = match played {
            Ok(()) => match now.phase {
                Phase::Over(ending) => Event::End(&now, ending),
                _ => Event::Moved(&now),
            },
            Err(refusal) => {
                assert_eq!(game, before);
                refusal.into()
            }
        };
        for line in shown(&event, style, next) {
            assert!(line.is_ascii() && (style == Style::Json || line.len() <= 80), "{line}");
        }
    }
}

fn snapshot_of(game: &AnyGame) -> Snapshot {
    Snapshot {
        rules: &rules::PUBLIC,
        room: None,
        is_kept: false,
        kept_for: Default::default(),
        is_saved: None,
        names: ByMark { x: Name::Guest(1), o: Name::Guest(2) },
        seats: ByMark::from_fn(|_| Presence::Present),
        open_seat: None,
        is_open_challenge: false,
        held_until: None,
        score: Default::default(),
        chat: Default::default(),
        phase: game.outcome().map_or(Phase::Playing, |it| Phase::Over(Ending::Played(it))),
        number: 1,
        game: game.clone(),
        given: 0,
        undos: 0,
        counts: true,
        clock: Default::default(),
        may_claim: false,
        may_rematch: false,
        rematch_offer: None,
        rematch_variant: None,
        variant_offer: None,
    }
}

fn answer(text: &str, variant: Variant) {
    let chat;
    let event = match Line::parse(text, variant) {
        Line::Command(Err(refusal)) => refusal.into(),
        Line::Command(Ok(Command::Analyze(board))) => {
            Notice::Analysis { board, may_advise: true }.into()
        }
        Line::Command(Ok(Command::Account(AccountCommand::Rename(name)))) => {
            Notice::Named(name).into()
        }
        Line::Command(Ok(Command::Play(Action::Say(text)))) => {
            chat = ChatLine { id: 1, from: Speaker::Spectator(Name::Guest(1)), text };
            Event::Chat(&chat)
        }
        Line::Command(Ok(Command::Go(Route::Join(room) | Route::WatchRoom(room)))) => {
            Notice::OfferRoom(room).into()
        }
        Line::Command(Ok(Command::Go(Route::Return(key)))) => Notice::Key(key).into(),
        Line::Command(Ok(Command::Go(Route::Computer(challenge)))) => {
            assert_eq!(challenge.opening.outcome(), None);
            return play(challenge.opening, "5;55;1;11;9");
        }
        // The network and the console must agree on what a move is.
        Line::Move(typed) => return assert_eq!(typed, TypedMove::parse(text)),
        Line::Command(Ok(_))
        | Line::TaggedMove(..)
        | Line::Typo(_)
        | Line::Answer(_)
        | Line::Empty => {
            return assert_eq!(TypedMove::parse(text), TypedMove::Junk);
        }
    };
    for style in Style::ALL {
        let lines = shown(&event, style, NextMove::first_in(variant));
        let is_marked_chat =
            matches!(&lines[..], [_, end] if end.ends_with("(End of chat from guest1.)"));
        let may_be_long =
            matches!(event, Event::Notice(Notice::Analysis { .. }) | Event::Refused(_));
        let has_data = style == Style::Json
            && matches!(event, Event::Notice(Notice::Named(_) | Notice::OfferRoom(_)));
        assert!(lines.len() == 1 + usize::from(has_data) || is_marked_chat || may_be_long);
        assert!(!style.repeats_the_board() || lines.iter().all(|line| line.starts_with("* ")));
    }
}

/// The lines of `event`, which have to be harmless, and valid in `json`.
fn shown(event: &Event, style: Style, next: NextMove) -> Vec<String> {
    let mut output = Vec::new();
    let viewer = Viewer { style, next, ..Viewer::default() };
    LineView::default().show(&mut output, event, viewer, Instant::now());
    let lines = std::str::from_utf8(&output).unwrap().split_terminator("\r\n");
    let check = |line: &&str| {
        assert!(!line.contains(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}')));
        assert!(style != Style::Json || serde_json::from_str::<serde_json::Value>(line).is_ok());
    };
    lines.inspect(check).map(str::to_owned).collect()
}
