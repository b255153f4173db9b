use super::*;
use crate::{
    game::{Cell, Variant},
    protocol::{MoveError, RoomName},
    server::config::{Config, Times},
};

const MINUTE: Duration = Duration::from_secs(60);
const TERMS: Terms = Terms {
    variant: Variant::Standard,
    basis: Basis::Agreed,
    times: Times { turn_timeout: Some(Duration::from_secs(240)), reconnect_grace: Some(MINUTE) },
    is_friendly: true,
};

fn den() -> Venue {
    Venue::Room(RoomName::parse("den").unwrap())
}

fn after(positions: &str, now: Instant) -> Rules {
    after_at(Kind::People(den()), Config::DEFAULT, positions, now)
}

fn after_at(kind: Kind, config: Config, positions: &str, now: Instant) -> Rules {
    let mut rules = Rules::new(kind, TERMS, config.once, now);
    for cell in AnyGame::after(positions).moves() {
        rules.play(rules.game.next_mark(), cell, now).unwrap();
    }
    rules
}

#[test]
fn dropping_out_cancels_until_both_have_moved_and_then_loses() {
    let ending = |positions| after(positions, Instant::now()).drop_out(Mark::X, Cause::Left);
    assert_eq!(ending("5"), Some(Change::Ended(Ending::Cancelled(Mark::X, Cause::Left))));
    assert_eq!(ending("51"), Some(Change::Ended(Ending::Forfeited(Mark::X, Cause::Left))));
    assert_eq!(ending("14253"), None);
}

#[test]
fn an_illegal_move_changes_neither_the_game_nor_the_clock() {
    let now = Instant::now();
    let mut rules = after("5", now);
    assert_eq!(rules.play(Mark::X, Cell::ALL[0].into(), now + MINUTE), Err(Refusal::NotYourTurn));
    assert_eq!(
        rules.play(Mark::O, Cell::ALL[4].into(), now + MINUTE),
        Err(Refusal::Move(MoveError::Taken))
    );
    assert_eq!((rules.game(), rules.deadline()), (&AnyGame::after("5"), Some(now + 3 * MINUTE)));
}

#[test]
fn a_late_tick_still_fires_the_timers_in_order() {
    let now = Instant::now();
    let mut rules = after("51", now);
    assert_eq!(rules.tick(now + 2 * MINUTE), None);
    let ticks: Vec<_> = std::iter::from_fn(|| rules.tick(now + 60 * MINUTE)).collect();
    let timeout = Ending::Forfeited(Mark::X, Cause::Timeout);
    assert_eq!(ticks, [Change::Hurry(MINUTE), Change::Ended(timeout)]);
}

#[test]
fn with_two_seats_held_a_known_name_gets_its_own_and_anyone_else_the_oldest() {
    let now = Instant::now();
    let both_lost = || {
        let mut rules = after("51", now);
        rules.lose_connection(Mark::O, false, now);
        rules.lose_connection(Mark::X, false, now + MINUTE / 2);
        rules
    };
    assert_eq!(both_lost().retake_seat(|mark| mark == Mark::X), Some(Mark::X));
    let mut rules = both_lost();
    let taken: Vec<_> = std::iter::from_fn(|| rules.retake_seat(|_| false)).collect();
    assert_eq!(taken, [Mark::O, Mark::X]);
}

#[test]
fn a_move_after_the_end_is_refused() {
    let now = Instant::now();
    assert_eq!(after("14253", now).play(Mark::O, Cell::ALL[8].into(), now), Err(Refusal::GameOver));
}

#[test]
fn a_cancelled_game_gives_a_place_back_only_if_it_came_from_one() {
    let now = Instant::now();
    let cancelled = |mut rules: Rules| {
        rules.drop_out(Mark::X, Cause::Timeout);
        rules.after_game()
    };
    assert_eq!(cancelled(after("5", now)), Some(AfterGame::Rejoin(Mark::O, den())));
    let against_computer = after_at(
        Kind::Computer { opening: AnyGame::after(""), side: Mark::O },
        Config::DEFAULT,
        "",
        now,
    );
    assert_eq!(cancelled(against_computer), Some(AfterGame::Idle));
    let mut rematch = after("14253", now);
    for mark in Mark::BOTH {
        rematch.ask_rematch(mark, TERMS, now).unwrap();
    }
    assert_eq!(cancelled(rematch), Some(AfterGame::Idle));
}

#[test]
fn the_players_stay_after_a_game_unless_one_has_gone() {
    let now = Instant::now();
    let left = |forfeited| Some(AfterGame::OpponentLeft { forfeited });
    for (positions, cause, expected) in [
        ("51", Cause::Resigned, None),
        ("51", Cause::Timeout, None),
        ("51", Cause::Left, left(true)),
        ("14253", Cause::Resigned, None),
        ("14253", Cause::Left, left(false)),
    ] {
        let mut rules = after(positions, now);
        rules.drop_out(Mark::X, cause);
        assert_eq!(rules.after_game(), expected, "{positions} {cause:?}");
    }
    let mut rules = after("1425", now);
    rules.lose_connection(Mark::O, false, now);
    assert_eq!(rules.after_game(), None);
    rules.play(Mark::X, Cell::ALL[2].into(), now).unwrap();
    assert_eq!((rules.after_game(), rules.tick(now + MINUTE)), (None, None));
    assert_eq!(rules.after_game(), left(false));
}

#[test]
fn once_and_stopping_disconnect_the_players_but_only_after_their_game() {
    let now = Instant::now();
    let config = Config { once: true, ..Config::DEFAULT };
    let mut rules = after_at(Kind::People(Venue::Public), config, "1425", now);
    assert_eq!(rules.after_game(), None);
    rules.play(Mark::X, Cell::ALL[2].into(), now).unwrap();
    assert_eq!(rules.after_game(), Some(AfterGame::Disconnect(Goodbye::GameOver)));

    let mut rules = after("1425", now);
    rules.stop_at(now + MINUTE);
    assert_eq!(rules.after_game(), None);
    assert_eq!(rules.tick(now + MINUTE), Some(Change::Ended(Ending::Aborted)));
    assert_eq!(rules.after_game(), Some(AfterGame::Disconnect(Goodbye::Stopping)));
}
