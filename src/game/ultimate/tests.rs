use std::{collections::HashSet, sync::Arc};

use fastrand::Rng;

use super::{
    inputs::Group,
    network::{Accumulator, Network},
    *,
};
use crate::game::{
    AnyGame, Board, BoardError, ByMark, Cell, Computer, Illegal, Level, Mark, Move, Outcome,
    Variant,
};

/// Every position of `count` random games, the final ones too.
pub fn random_games(count: usize) -> Vec<Game> {
    let mut rng = Rng::with_seed(1);
    let mut next = |game: &Game| {
        let (mut game, moves) = (game.clone(), Vec::from_iter(game.position().legal_moves()));
        game.play(rng.choice(moves)?.into()).unwrap();
        Some(game)
    };
    let mut games = Vec::new();
    (0..count).for_each(|_| games.extend(std::iter::successors(Some(Game::new()), &mut next)));
    games
}

fn estimate(game: &Game, work: u32) -> Estimate {
    super::estimate(game.position(), work, &|| true).unwrap()
}

#[test]
fn the_sequences_of_up_to_seven_moves_have_the_known_counts() {
    fn count(position: Position, counts: &mut [usize]) {
        let [here, deeper @ ..] = counts else { return };
        let boards = position.allowed().members().iter();
        *here += boards.map(|&it| position.empty_cells(it).members().len()).sum::<usize>();
        if !deeper.is_empty() {
            position.legal_moves().for_each(|square| count(position.then(square), deeper));
        }
    }
    let mut counts = [0; 7];
    count(Position::new(), &mut counts);
    assert_eq!(counts, [81, 720, 6_336, 55_080, 473_256, 4_020_960, 33_782_544]);
}

/// Seven moves fill no board and end no game, so the rest is checked against nine plain boards.
#[test]
fn whole_games_follow_the_rules_as_they_are_written() {
    let line = |board: Board| Mark::find(|mark| board.has_line(mark));
    let (mut outcomes, mut full_boards) = (Vec::new(), 0);
    for game in random_games(60) {
        let mut boards = [Board::default(); 9];
        for (Square { board, cell }, mark) in game.moves().iter().zip(Mark::BOTH.iter().cycle()) {
            boards[board.index()] = boards[board.index()].with(*cell, *mark);
        }
        let small = |at: Cell| {
            let board = boards[at.index()];
            line(board).map(Outcome::Win).or(board.is_full().then_some(Outcome::Draw))
        };
        let large = Cell::ALL.into_iter().fold(Board::default(), |large, at| match small(at) {
            Some(Outcome::Win(mark)) => large.with(at, mark),
            _ => large,
        });
        let is_filled = Cell::ALL.into_iter().all(|at| small(at).is_some());
        let outcome = line(large).map(Outcome::Win).or(is_filled.then_some(Outcome::Draw));
        assert_eq!(game.position().outcome(), outcome, "{game:?}");
        assert_eq!(Cell::ALL.map(|at| game.position().outcome_of(at)), Cell::ALL.map(small));

        let sent_to = game.moves().last().map(|it| it.cell).filter(|&at| small(at).is_none());
        let judge = |Square { board, cell }| match boards[board.index()].get(cell) {
            _ if outcome.is_some() => Err(Illegal::GameOver),
            _ if small(board).is_some() => Err(Illegal::Board(BoardError::Closed(board))),
            _ if sent_to.is_some_and(|it| it != board) => {
                Err(Illegal::Board(BoardError::Wrong(board)))
            }
            Some(_) => Err(Illegal::Taken),
            None => Ok(()),
        };
        for square in Square::all() {
            let mut next = game.clone();
            assert_eq!(next.play(square.into()), judge(square), "{square:?} in {game:?}");
            assert_eq!(next == game, judge(square).is_err());
        }
        assert!(game.position().legal_moves().eq(Square::all().filter(|&it| judge(it).is_ok())));
        outcomes.extend(outcome);
        full_boards += usize::from(Cell::ALL.map(small).contains(&Some(Outcome::Draw)));
    }
    let all = [Outcome::Win(Mark::X), Outcome::Win(Mark::O), Outcome::Draw];
    assert!(full_boards > 0 && all.iter().all(|it| outcomes.contains(it)));
}

#[test]
fn no_level_misses_a_win_in_one() {
    let mut chances = 0;
    for game in random_games(300) {
        let (position, win) = (*game.position(), Outcome::Win(game.position().next_mark()));
        let can_win = position.legal_moves().any(|it| position.then(it).outcome() == Some(win));
        assert_eq!(position.has_win_in_one(), can_win, "{game:?}");
        for level in Level::all().filter(|_| can_win) {
            let mut game = AnyGame::Ultimate(Arc::new(game.clone()));
            let chosen = Computer::new(level, SearchBudget::DEFAULT, Some(chances), 0)
                .choose(&game)
                .finish();
            game.play(chosen.unwrap()).unwrap();
            assert_eq!(game.outcome(), Some(win), "{level:?} in {game:?}");
            chances += 1;
        }
    }
    assert!(chances > 1000);
}

/// The share of the points that `first` takes from `second`, with sides alternating.
fn duel(first: Level, second: Level, budget: SearchBudget, games: u32) -> f32 {
    let play = |number: u32| {
        let [x, o] = [first, second].map(|level| Computer::new(level, budget, Some(1), number));
        let (mut players, side) = (ByMark { x, o }, Mark::BOTH[number as usize % 2]);
        if side == Mark::O {
            players.swap();
        }
        let mut game = AnyGame::new(Variant::Ultimate);
        while let Some(chosen) = players[game.next_mark()].choose(&game).finish() {
            game.play(chosen).unwrap();
        }
        f32::from(game.outcome().unwrap().chance_of(side)) / 100.0
    };
    (0..games).map(play).sum::<f32>() / games as f32
}

#[test]
fn medium_clearly_beats_easy() {
    assert!(duel(Level::MEDIUM, Level::EASY, SearchBudget::DEFAULT, 40) >= 0.9);
}

#[test]
fn hard_clearly_beats_medium_even_on_a_small_budget() {
    assert!(duel(Level::HARD, Level::MEDIUM, SearchBudget::SMALL, 30) >= 0.8);
}

#[test]
fn each_of_the_lower_levels_beats_the_one_below() {
    for level in (1..=4).filter_map(Level::numbered) {
        let score = duel(level.above().unwrap(), level, SearchBudget::DEFAULT, 100);
        assert!((0.7..=0.92).contains(&score), "{level:?}: {score}");
    }
}

#[test]
fn the_expected_reply_is_legal_and_takes_a_win_that_is_there() {
    for game in random_games(10).iter().filter(|it| it.position().outcome().is_none()) {
        let estimate = estimate(game, 2_000);
        let (best, reply) = (estimate.best(), estimate.reply());
        let after = game.position().then(best);
        assert_eq!(after.legal_moves().any(|it| Some(it) == reply), after.outcome().is_none());
        let wins = reply
            .is_some_and(|it| after.then(it).outcome() == Some(Outcome::Win(after.next_mark())));
        assert_eq!(wins, after.has_win_in_one(), "{game:?}");
    }
}

#[test]
fn what_the_search_calls_proved_is_what_trying_every_move_finds() {
    /// For the side to move, from -1 to 1.
    fn value(position: Position) -> i8 {
        let mut best = match position.outcome() {
            Some(Outcome::Draw) => 0,
            _ => -1,
        };
        for square in position.legal_moves() {
            best = if best == 1 { break } else { best.max(-value(position.then(square))) };
        }
        best
    }
    let mut values = Vec::new();
    for game in random_games(100) {
        let position = *game.position();
        let open = Cell::ALL.into_iter().filter(|&it| position.outcome_of(it).is_none());
        let left: usize = open.map(|it| position.empty_cells(it).members().len()).sum();
        if position.outcome().is_none() && left <= 9 {
            let (Estimate { line, chance, proved, .. }, expected) =
                (estimate(&game, u32::MAX), value(position));
            let mark = position.next_mark();
            let outcomes = [Outcome::Win(mark.other()), Outcome::Draw, Outcome::Win(mark)];
            let index = (expected + 1) as usize;
            assert_eq!((proved, chance), (Some(outcomes[index]), [0, 50, 100][index]), "{game:?}");
            assert_eq!(-value(position.then(line[0])), expected, "{game:?}");
            values.push(expected);

            let all = candidates(position, SearchBudget::DEFAULT).finish();
            assert_eq!(all.len(), position.legal_moves().count());
            assert!(all.is_sorted_by(|one, next| one.chance >= next.chance), "{game:?}");
            for candidate in all {
                let mut after = game.clone();
                after.play(candidate.chosen).unwrap();
                let index = (1 - value(*after.position())) as usize;
                assert_eq!(
                    (candidate.proved, candidate.chance),
                    (Some(outcomes[index]), [0, 50, 100][index])
                );
            }
        }
    }
    assert!([-1, 0, 1].iter().all(|it| values.contains(it)));
    assert_eq!(estimate(&Game::new(), SearchBudget::DEFAULT.hard).proved, None);
}

#[test]
fn a_search_ends_when_it_is_no_longer_wanted() {
    let asked = std::cell::Cell::new(0);
    let is_wanted = || asked.replace(asked.get() + 1) < 2;
    let found = super::estimate(&Position::new(), u32::MAX, &is_wanted).unwrap();
    assert!(asked.get() == 3 && found.moves_rated < 15_000);
}

#[test]
fn a_review_finds_the_move_that_threw_a_won_game_away() {
    // The player could win at once, and lets the opponent do so.
    let blunder = |game: &Game| {
        let position = *game.position();
        let played = position.legal_moves().find(|&it| position.then(it).has_win_in_one());
        Some((game.clone(), played.filter(|_| position.has_win_in_one())?))
    };
    let blunders: Vec<_> = random_games(40).iter().filter_map(blunder).take(5).collect();
    assert_eq!(blunders.len(), 5);
    for (before, played) in blunders {
        let (mut game, mark) = (before.clone(), before.position().next_mark());
        game.play(played.into()).unwrap();
        let review = Review::of(Arc::new(game), SearchBudget::SMALL).finish();
        let fall = if mark == Mark::X { [100, 0] } else { [0, 100] };
        assert_eq!(review.chances[before.moves().len()..], fall);
        let mistake = review.mistakes().pop().unwrap();
        assert_eq!((mistake.before, mistake.after, &mistake.game), (100, 0, &before));
        let instead = before.position().then(mistake.instead());
        assert_eq!((mistake.played(), instead.outcome()), (played, Some(Outcome::Win(mark))));
    }
}

#[test]
fn a_review_lists_each_fall_of_ten_points_for_either_side() {
    for game in random_games(20).into_iter().filter(|it| it.position().outcome().is_some()) {
        let review = Review::of(Arc::new(game), SearchBudget::SMALL).finish();
        let falls =
            (1..).zip(review.chances.windows(2)).filter(|(_, it)| it[0].abs_diff(it[1]) >= 10);
        assert!(falls.map(|(number, _)| number).eq(review.mistakes().iter().map(Mistake::number)));
    }
}

#[test]
fn the_search_of_a_game_keeps_to_its_budget_and_a_short_game_gets_less() {
    let games = random_games(1);
    for (game, budget) in [(games.last().unwrap(), 180_000), (&games[2], 30_000)] {
        let work = game_search::GameSearch::run(game, 180_000, &|| true).work();
        // A search ends with a whole visit, which may rate 81 moves.
        assert!((budget..budget + 300).contains(&work), "{work}");
    }
}

#[test]
fn a_rating_does_not_depend_on_what_was_rated_before() {
    let mut used = Accumulator::new(Network::trained());
    for position in random_games(20).iter().map(Game::position) {
        let mut fresh = Accumulator::new(Network::trained());
        used.prepare(position);
        fresh.prepare(position);
        for square in position.legal_moves().filter(|&it| position.then(it).outcome().is_none()) {
            let next = position.then(square);
            assert_eq!(used.rate(&next, square.board), fresh.rate(&next, square.board));
        }
    }
}

/// The search updates the inputs move by move, and the trainer works them out whole.
#[test]
fn a_move_changes_only_the_inputs_that_the_search_updates() {
    let mut seen = HashSet::new();
    for game in random_games(100).iter().filter(|it| it.position().outcome().is_none()) {
        let Some(last) = game.moves().last() else { continue };
        let (before, after) = (*game.rewound(game.moves().len() - 1).position(), game.position());
        let [mut updated, whole] = [&before, after]
            .map(|it| [&inputs::of_marks(it, after.next_mark())[..], &[inputs::turn(it)]].concat());
        inputs::changed(after, last.board).into_iter().for_each(|it| updated[it.index] = it);
        let [updated, whole] =
            [updated, whole].map(|all| Vec::from_iter(all.into_iter().flat_map(Group::inputs)));
        assert!(updated == whole && whole.is_sorted_by(|one, next| one < next), "{game:?}");
        seen.extend(whole);
    }
    assert!(seen.len() > 480 && seen.iter().all(|&it| it < inputs::INPUTS), "{}", seen.len());
}

#[test]
fn the_search_finds_the_same_on_every_machine() {
    let Estimate { line, chance, moves_rated, .. } = estimate(&Game::new(), 100_000);
    let line = Vec::from_iter(line.into_iter().map(|it| Move::from(it).number()));
    assert_eq!((line, chance, moves_rated), (vec![55, 59, 99, 94, 44, 48, 88], 62, 28_549));
}
