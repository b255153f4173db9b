//! Any text is a command, a move, a board or a refusal, and whatever of it comes back on a screen
//! is a harmless notice or valid JSON.

#![no_main]

#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/protocol/mod.rs"]
mod protocol;

use game::{Board, Cell, Mark};
use protocol::{
    Command, Destination, Entry, Event, Line, Name, Notice, Screen, Speaker, Style, board_text,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Ok(board) = board_text::parse(&text) {
        assert_eq!(board_text::parse(&board.to_string()), Ok(board));
    }
    let board = Board::default().with(Cell::ALL[4], Mark::X);
    for style in Style::ALL {
        if let Ok(cell) = Entry::parse(&text).cell(style) {
            assert_eq!(board.place(cell, Mark::O).is_err(), cell == Cell::ALL[4]);
        }
    }
    let event = match Line::parse(&text) {
        Line::Command(Err(refusal)) => refusal.into(),
        Line::Command(Ok(Command::Analyze(board))) => {
            Notice::Analysis { board, may_advise: true }.into()
        }
        Line::Command(Ok(Command::Name(name))) => Notice::Named(name).into(),
        Line::Command(Ok(Command::Say(text))) => {
            Event::Chat { id: 1, from: Speaker::Spectator(Name::Guest(1)), text }
        }
        Line::Command(Ok(Command::Go(Destination::Room(Some(room))))) => {
            Notice::OfferRoom(room).into()
        }
        Line::Command(Ok(Command::Go(Destination::Seat(key)))) => Notice::Key(key).into(),
        Line::Command(Ok(Command::Go(Destination::Computer(challenge)))) => {
            return assert_eq!(challenge.opening.outcome(), None);
        }
        // The network and the console must agree on what a move is.
        Line::Move(entry) => return assert_eq!(entry, Entry::parse(&text)),
        Line::Command(Ok(_)) | Line::Mistyped | Line::NearMiss(_) | Line::Empty => {
            return assert_eq!(Entry::parse(&text), Entry::Junk);
        }
    };
    for style in Style::ALL {
        let mut screen = Screen::new(style);
        screen.show(&event, None);
        let lines: Vec<_> =
            std::str::from_utf8(screen.output()).unwrap().split_terminator("\r\n").collect();
        let is_marked_chat = matches!(lines[..], [_, "* (End of chat from guest1.)"]);
        let is_analysis = matches!(event, Event::Notice(Notice::Analysis { .. }));
        assert!(lines.len() == 1 || is_marked_chat || is_analysis);
        for line in lines {
            assert!(
                !line.contains(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}'))
            );
            match style {
                Style::Json => drop(serde_json::from_str::<serde_json::Value>(line).unwrap()),
                Style::Classic | Style::Grid => assert!(line.starts_with("* ")),
            }
        }
    }
});
