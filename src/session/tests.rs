//! A session on its own, with no runtime.

use std::time::Duration;

use super::*;
use crate::{
    game::{AnyGame, ByMark, Cell, SearchBudget, Variant},
    protocol::{Cause, Name, Style},
};

const MINUTE: Duration = Duration::from_secs(60);

pub fn config(style: Style) -> Arc<SessionConfig> {
    Arc::new(SessionConfig {
        style,
        variant: Variant::Standard,
        is_web: false,
        has_chat: true,
        idle_timeout: Some(MINUTE),
        away_timeout: Some(MINUTE / 2),
        search_budget: SearchBudget::DEFAULT,
    })
}

pub fn view(positions: &str) -> Arc<View> {
    let names = ByMark { x: Name::Guest(1), o: Name::Guest(2) };
    let game = AnyGame::after(positions);
    let (may_be_cancelled, clock) = (positions.len() < 2, Default::default());
    Arc::new(View {
        kind: RoomKind::Public,
        number: 1,
        game,
        given: 0,
        undos: None,
        names,
        may_be_cancelled,
        may_be_claimed: false,
        is_absent: ByMark::default(),
        clock,
        score: Default::default(),
    })
}

fn move_to(position: u8) -> Option<Request> {
    Cell::from_position(position).map(|cell| Request::Move(cell.into()))
}

impl Session {
    fn idle(now: Instant) -> Session {
        Session::new(1, &config(Style::Classic), now)
    }

    /// X, whose game was cancelled after its first move, 5, and who is X again in the next.
    fn after_a_cancelled_game(queued: &[&str]) -> Session {
        let mut session = Session::idle(Instant::now());
        session.tell(Event::Start { view: view(""), you: Some(Mark::X), key: None });
        assert_eq!(session.type_line("5"), move_to(5));
        session.tell(Event::Moved(view("5")));
        queued.iter().for_each(|line| assert_eq!(session.type_line(line), None));
        session.tell(Event::End(view("5"), Ending::Cancelled(Mark::O, Cause::Left)));
        session.tell(Update::Requeued);
        session.tell(Event::Start { view: view(""), you: Some(Mark::X), key: None });
        session
    }

    fn type_line(&mut self, line: &str) -> Option<Request> {
        self.receive(Some(Input::Line(line.into())), 0, Instant::now())
    }

    fn answer_to(&mut self, line: &str) -> String {
        *self.outbox() = Outbox::default();
        self.type_line(line);
        String::from_utf8(self.outbox().unsent().to_vec()).unwrap()
    }
}

#[test]
fn the_idle_deadline_runs_from_the_last_input_and_not_during_a_game() {
    let start = Instant::now();
    let mut session = Session::idle(start);
    assert_eq!(session.pause(start), Ok(Some(start + MINUTE)));
    session.tell(Event::Waiting { room: None, key: None });
    assert_eq!(session.pause(start + MINUTE / 2), Ok(Some(start + MINUTE)));

    session.tell(Event::Start { view: view(""), you: None, key: None });
    assert_eq!(session.pause(start + 9 * MINUTE), Ok(None));
    session.tell(Update::Left);
    session.pause(start + 10 * MINUTE).unwrap();
    session.receive(Some(Input::AreYouThere), 0, start + 11 * MINUTE);
    assert_eq!(session.pause(start + 11 * MINUTE), Ok(Some(start + 12 * MINUTE)));
    assert_eq!(session.pause(start + 12 * MINUTE), Err(Goodbye::Limit(Limit::Idle)));
}

#[test]
fn a_notice_changes_no_state() {
    let mut session = Session::idle(Instant::now());
    session.tell(Notice::RematchAsked);
    assert!(session.answer_to("5").contains("not kept"));
    session.tell(Update::RematchAsked);
    assert!(session.answer_to("5").contains("Queued"));
}

#[test]
fn a_finished_game_is_shown_from_the_side_that_the_player_had_in_it() {
    let mut session = Session::idle(Instant::now());
    session.tell(Event::Start { view: view("52"), you: Some(Mark::O), key: None });
    session.tell(Event::End(view("52"), Ending::Forfeited(Mark::O, Cause::Resigned)));
    session.tell(Event::Start { view: view(""), you: Some(Mark::X), key: None });
    session.tell(Event::End(view(""), Ending::Cancelled(Mark::O, Cause::Left)));
    assert!(session.answer_to("board").contains("You resigned"));
    assert!(session.answer_to("review").contains("Move 2: you played 2"));
}

#[test]
fn quit_stays_the_reason_for_leaving_when_the_input_ends_behind_it() {
    let mut session = Session::idle(Instant::now());
    session.tell(Event::Waiting { room: None, key: None });
    assert_eq!((session.type_line("5"), session.type_line("quit")), (None, None));
    session.receive(Some(Input::Ended), 0, Instant::now());
    assert_eq!(session.advance(), None);
    session.tell(Update::Left);
    assert_eq!(session.advance(), Some(Request::Leave(Goodbye::Quit)));
}

#[test]
fn a_first_move_is_replayed_ahead_of_a_queued_one() {
    assert_eq!(Session::after_a_cancelled_game(&["1"]).advance(), move_to(5));
}

#[test]
fn a_move_that_was_waiting_to_be_read_counts_as_queued_even_behind_a_command() {
    let mut session = Session::after_a_cancelled_game(&[]);
    for line in ["mute", "", "1"] {
        assert_eq!((session.advance(), session.type_line(line)), (None, None));
    }
    assert_eq!((session.advance(), session.advance()), (move_to(5), move_to(1)));
}

#[test]
fn a_move_that_comes_after_a_pause_is_the_players_new_choice() {
    let mut session = Session::after_a_cancelled_game(&[]);
    session.pause(Instant::now()).unwrap();
    assert_eq!((session.type_line("1"), session.advance()), (move_to(1), None));
}
