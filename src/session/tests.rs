//! A session on its own, with no runtime.

use std::time::Duration;

use super::*;
use crate::{
    game::{AnyGame, ByMark, Cell, Mark, SearchBudget, Variant},
    protocol::{
        Action, Cause, Change, ChatLine, ChatText, Ending, Input, Name, OwnSeat, Phase, Presence,
        Snapshot, Speaker, Style, rules,
    },
};

const MINUTE: Duration = Duration::from_secs(60);
const O_LEFT: Change = Change::Ended(Ending::Cancelled(Mark::O, Cause::Left));
const QUEUE: Place = Place::Queue { key: None };

pub fn config(style: Style) -> Arc<SessionConfig> {
    Arc::new(SessionConfig {
        style,
        variant: Variant::Standard,
        is_web: false,
        has_chat: true,
        has_coach: true,
        is_members_only: false,
        idle_timeout: Some(MINUTE),
        away_timeout: Some(MINUTE / 2),
        search_budget: SearchBudget::DEFAULT,
    })
}

fn public_game(moves: &str, phase: Phase) -> Arc<Snapshot> {
    let vacant = crate::server::vacant_snapshot(&rules::PUBLIC);
    Arc::new(Snapshot {
        names: ByMark { x: Name::Guest(1), o: Name::Guest(2) },
        seats: ByMark::from_fn(|_| Presence::Present),
        phase,
        game: AnyGame::after(moves),
        counts: moves.len() >= 2,
        ..vacant
    })
}

pub fn in_game(moves: &str, side: Option<Mark>) -> Place {
    let seat = side.map(|mark| OwnSeat { mark, key: None });
    Place::Room { now: public_game(moves, Phase::Playing), seat }
}

fn move_to(position: u8) -> Option<Request> {
    Cell::from_position(position).map(|cell| Request::Play(Action::Move(cell.into())))
}

impl Session {
    fn at_the_menu() -> Session {
        Session::new(1, &config(Style::Classic), Instant::now())
    }

    /// X, whose game was cancelled after its first move, 5, and who is X again in the next.
    fn after_a_cancelled_game(queued: &[&str]) -> Session {
        let mut session = Session::at_the_menu();
        session.play(Mark::X, "", Change::Started);
        assert_eq!(session.type_line("5"), move_to(5));
        session.play(Mark::X, "5", Change::Moved);
        queued.iter().for_each(|line| assert_eq!(session.type_line(line), None));
        session.play(Mark::X, "5", O_LEFT);
        session.hear(QUEUE);
        session.play(Mark::X, "", Change::Started);
        session
    }

    fn hear(&mut self, update: impl Into<Update>) {
        self.tell(update.into(), self.display.time);
    }

    fn play(&mut self, mark: Mark, moves: &str, change: Change) {
        let phase = if let Change::Ended(it) = change { Phase::Over(it) } else { Phase::Playing };
        let seat = Some(OwnSeat { mark, key: None });
        self.hear(Update::Changed(public_game(moves, phase), seat, change));
    }

    fn step(&mut self) -> Option<Request> {
        self.advance(self.display.time)
    }

    fn tick_at(&mut self, now: Instant) -> Result<Option<Instant>, Goodbye> {
        self.advance(now);
        self.tick()
    }

    fn input(&mut self, input: Input) -> Option<Request> {
        self.receive(
            Received { input: Some(input), bytes: 0, is_mid_line: false },
            self.display.time,
        )
    }

    fn type_line(&mut self, line: &str) -> Option<Request> {
        self.input(Input::Line(line.into()))
    }

    fn answer_to(&mut self, line: &str) -> String {
        *self.outbox() = Outbox::default();
        self.type_line(line);
        String::from_utf8(self.outbox().unsent().to_vec()).unwrap()
    }
}

#[test]
fn the_idle_deadline_runs_from_the_last_input_and_not_while_watching() {
    let (mut session, start) = (Session::at_the_menu(), Instant::now());
    assert_eq!(session.tick_at(start), Ok(Some(start + MINUTE)));
    session.hear(QUEUE);
    assert_eq!(session.tick_at(start + MINUTE / 2), Ok(Some(start + MINUTE)));

    session.hear(in_game("", None));
    assert_eq!(session.tick_at(start + 9 * MINUTE), Ok(None));
    session.hear(Place::Menu);
    session.tick_at(start + 10 * MINUTE).unwrap();
    session.input(Input::AreYouThere);
    assert_eq!(session.tick_at(start + 11 * MINUTE), Ok(Some(start + 12 * MINUTE)));
    assert_eq!(session.tick_at(start + 12 * MINUTE), Err(Goodbye::Limit(Limit::Idle)));
}

#[test]
fn a_move_is_played_on_turn_queued_before_it_and_refused_with_no_game_to_come() {
    for (place, request, queued) in [
        (in_game("", Some(Mark::X)), move_to(5), 0),
        (in_game("", Some(Mark::O)), None, 1),
        (Place::Menu, None, 0),
    ] {
        let mut session = Session { place, ..Session::at_the_menu() };
        assert_eq!((session.type_line("5"), session.queue.len()), (request, queued));
    }
}

#[test]
fn a_muted_player_is_shown_only_their_own_chat() {
    let mut session = Session::at_the_menu();
    session.type_line("mute");
    *session.outbox() = Outbox::default();
    for id in [1, 2] {
        let (from, text) = (Speaker::Spectator(Name::Guest(id)), ChatText::parse("hi").unwrap());
        session.hear(Update::Chat(ChatLine { id, from, text }));
    }
    assert_eq!(session.outbox().unsent(), b"* (spectator) <guest1> hi\r\n");
}

#[test]
fn a_finished_game_is_shown_from_the_side_that_the_player_had_in_it() {
    let mut session = Session::at_the_menu();
    session.play(Mark::O, "52", Change::Started);
    session.play(Mark::O, "52", Change::Ended(Ending::Forfeited(Mark::O, Cause::Resigned)));
    session.play(Mark::X, "", Change::Started);
    session.play(Mark::X, "", O_LEFT);
    assert!(session.answer_to("board").contains("You resigned"));
    assert!(session.answer_to("review").contains("Move 2: you played 2"));
}

#[test]
fn quit_stays_the_reason_for_leaving_when_the_input_ends_behind_it() {
    let mut session = Session::at_the_menu();
    session.hear(QUEUE);
    assert_eq!((session.type_line("5"), session.type_line("quit")), (None, None));
    session.input(Input::Ended);
    assert_eq!(session.step(), None);
    session.hear(Place::Menu);
    assert_eq!(session.step(), Some(Request::Leave(Goodbye::Quit)));
}

#[test]
fn a_first_move_is_replayed_ahead_of_a_queued_one() {
    assert_eq!(Session::after_a_cancelled_game(&["1"]).step(), move_to(5));
}

#[test]
fn a_move_that_was_waiting_to_be_read_counts_as_queued_even_behind_a_command() {
    let mut session = Session::after_a_cancelled_game(&[]);
    for line in ["mute", "", "1"] {
        assert_eq!((session.step(), session.type_line(line)), (None, None));
    }
    assert_eq!((session.step(), session.step()), (move_to(5), move_to(1)));
}

#[test]
fn a_move_that_comes_after_a_pause_is_the_players_new_choice() {
    let mut session = Session::after_a_cancelled_game(&[]);
    session.outbox().note_flushed(true);
    assert_eq!((session.type_line("1"), session.step()), (move_to(1), None));
}
