use super::{standard::explain, *};
use crate::game::{
    AnyGame, Computer, Game, Mark, SearchBudget,
    review::mistakes,
    ultimate::{Review as SearchedReview, candidates as search_candidates, estimate},
};
use crate::protocol::Style;

fn viewer(style: Style, you: Mark) -> Viewer {
    Viewer { style, you: Some(you), ..Viewer::default() }
}

/// The answer to `review`, or with a `turn` to `review N`, after a game against `hard`.
fn answer(review: &Review, turn: Option<usize>, viewer: Viewer) -> String {
    let retry = review.move_to_retry(viewer.you);
    let conclusion = Conclusion::Recorded(None);
    ReviewAnswer {
        review: review.clone(),
        number: Some(1),
        conclusion,
        turn,
        retry,
        level: Level::HARD,
    }
    .text(viewer)
}

fn review(game: &Game, viewer: Viewer) -> String {
    answer(&Review::Solved(*game), None, viewer)
}

#[track_caller]
fn assert_fits(text: &str, rows: usize) {
    assert!(text.lines().count() <= rows && text.lines().all(|it| it.len() <= 78), "{text}");
}

fn seeded_game(variant: Variant, level: Level, seed: u64) -> AnyGame {
    let (mut computer, mut game) =
        (Computer::new(level, SearchBudget::SMALL, Some(seed), 0), AnyGame::new(variant));
    while let Some(chosen) = computer.choose(&game).finish() {
        game.play(chosen).unwrap();
    }
    game
}

fn hint_after(positions: &str) -> String {
    let game = Game::after(positions);
    standard::hint(game, viewer(Style::Classic, game.next_mark()))
}

#[test]
fn review_names_the_losing_move_in_the_players_own_coordinates() {
    assert_eq!(
        review(&Game::after("12539"), viewer(Style::Classic, Mark::O)),
        "Standard game, 5 moves: X won.\n\
         Move 2: you played 2 (top middle), which turned a draw into a loss.\n  \
         It allowed a fork: X could play 4, forcing you to block at 7,\n  \
         then play 5 and win at either 6 or 9.\n  \
         Playing 5 (centre) would have held the draw.\n\
         The board before move 2:\n  | X | 2 | 3 |\n  | 4 | 5 | 6 |\n  | 7 | 8 | 9 |\n\
         Type retry to try move 2 again, against the computer at level 8."
    );
    assert_eq!(
        review(&Game::after("52139"), viewer(Style::Grid, Mark::X)),
        "Standard game, 5 moves: you won.\n\
         Move 2: O played 1 2 (top middle), which turned a draw into a loss.\n  \
         It allowed a fork: you could play 1 1, forcing O to block at 3 3,\n  \
         then play 2 1 and win at either 2 3 or 3 1.\n  \
         Playing 1 1, 1 3, 3 1 or 3 3 would have held the draw.\n\
         The board before move 2:\n  \
         ---------\n  | _ _ _ |\n  | _ X _ |\n  | _ _ _ |\n  ---------"
    );
}

#[test]
fn review_has_words_for_each_kind_of_mistake() {
    for (positions, reasons) in [
        ("15234", "It left a threat unblocked: O could win at 7 (bottom left)."),
        ("1593", "It allowed a fork: you could play 7 and then win at either 4 or 8."),
        ("12593", "It missed a fork: you could play 4 and then win at either 6 or 7."),
        ("123", "It missed a fork: you could play 4, forcing O to block at 7,"),
        ("2164", "you could block at 7,\n  then make two threats by playing 3, 5, 8 or 9."),
        (
            "14259",
            "It missed a win: you could win at 3 (top right).\n  \
             It left a threat unblocked: O could win at 6 (middle right).",
        ),
    ] {
        let text = review(&Game::after(positions), viewer(Style::Classic, Mark::X));
        assert!(text.contains(reasons), "{positions}:\n{text}");
    }
}

#[test]
fn the_board_is_that_of_the_last_mistake_and_the_offer_is_for_the_viewers_first() {
    let text = review(&Game::after("142596"), viewer(Style::Classic, Mark::O));
    let end = "The board before move 5:\n  | X | X | 3 |\n  | O | O | 6 |\n  | 7 | 8 | 9 |\n\
               The largest mistake was move 5.\n\
               To see any move with its board, type its number, as in: review 5\n\
               Type retry to try move 2 again, against the computer at level 8.";
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn review_says_so_when_nobody_slipped_or_the_game_stopped_early() {
    let viewer = viewer(Style::Classic, Mark::X);
    assert_eq!(
        review(&Game::after("571982643"), viewer),
        "Standard game, 9 moves: it was a draw.\nNobody made a mistake: every move kept the draw."
    );
    assert!(review(&Game::after("12"), viewer).ends_with("from there, you would have won."));
}

#[test]
fn a_hint_gives_the_moves_the_reason_and_the_result() {
    assert_eq!(
        hint_after("1425"),
        "Best: 3 (top right).\n  That wins at once, with three in a row.\nWith best play you win."
    );
    assert_eq!(
        hint_after("159"),
        "Best: 2, 4, 6 or 8.\n  \
         That stops a fork, which any other move allows. If you played 3,\n  \
         X could play 7 and then win at either 4 or 8.\n\
         With best play it is a draw."
    );
    for (positions, part) in [
        ("5", "Best: 1, 3, 7 or 9."),
        ("152", "Best: 3 (top right).\n  That blocks X, who threatens to win there.\nWith"),
        ("1259", "That makes a fork: you could play 4 and then win at either 6 or 7."),
        ("12", "That leads to a fork: you could play 4, forcing O to block at 7,"),
        ("125", "A fork cannot be stopped. If you played 9,\n  X could play 4"),
        (
            "12594",
            "X has a fork, and can win at 6 or 7. Only one can be blocked.\nWith best play you lose.",
        ),
        ("57198264", "Only 3 (top right) is left."),
    ] {
        assert!(hint_after(positions).contains(part), "{positions}:\n{}", hint_after(positions));
    }
}

#[test]
fn a_hint_lists_no_moves_when_all_are_as_good() {
    assert_eq!(hint_after(""), "Every move is as good as any other.\nWith best play it is a draw.");
}

#[test]
fn all_that_the_coach_can_say_fits_80_columns() {
    // The grid style has the longer coordinates.
    let viewers = Mark::BOTH.map(|you| viewer(Style::Grid, you));
    for game in Game::every_unfinished() {
        let mut texts = vec![standard::hint(game, viewer(Style::Grid, game.next_mark()))];
        texts.push(analysis(game.board(), true, viewers[0]));
        for mistake in game.successors().filter_map(|(_, next)| mistakes(&next).pop()) {
            texts.extend(viewers.map(|viewer| explain(&mistake, viewer)));
        }
        for line in texts.iter().flat_map(|text| text.lines()) {
            assert!("* ".len() + line.len() <= 80, "{line}");
        }
    }
}

#[test]
fn a_review_of_the_standard_game_names_every_mistake_on_one_screen() {
    let mut shortened = 0;
    for seed in 0..3000 {
        let game = seeded_game(Variant::Standard, Level::EASY, seed);
        let game = game.rewound(game.move_count() - seed as usize % 2);
        let (review, viewer) =
            (Review::of(&game, SearchBudget::SMALL).finish(), viewer(Style::Grid, Mark::X));
        let text = answer(&review, None, viewer);
        assert_fits(&text, 23);
        assert_eq!(text.matches("would have held").count(), review.mistakes().len());
        shortened += usize::from(text.contains("turned") && !text.contains("  It "));
        (1..=game.move_count())
            .for_each(|turn| assert_fits(&answer(&review, Some(turn), viewer), 23));
    }
    assert!(shortened > 0);
}

#[test]
fn hints_and_candidates_of_ultimate_fit_the_screen_and_a_drawback_is_called_one() {
    let budget = SearchBudget::SMALL;
    for game in (0..20).map(|seed| seeded_game(Variant::Ultimate, Level::MEDIUM, seed)) {
        for position in (0..game.move_count()).map(|count| game.rewound(count)) {
            let text = hint(
                &Hint::of(&position, budget).finish(),
                viewer(Style::Classic, position.next_mark()),
            );
            // A hint comes below the board, its two notices and the prompt.
            assert_fits(&text, 7);
            for line in text.lines() {
                let gives = line.contains("free choice of board") || line.contains(" lets ");
                assert_eq!(
                    line.contains("drawback"),
                    gives && !line.contains("next best"),
                    "{line}"
                );
            }
            let AnyGame::Ultimate(position) = position else { unreachable!() };
            let all = search_candidates(*position.position(), budget).finish();
            assert_fits(&candidates(&position, Some(&all), Viewer::default()), 23);
        }
    }
}

#[test]
fn a_review_of_ultimate_names_every_mistake_on_one_screen_and_so_does_each_turn() {
    let mut shortened = 0;
    for seed in 0..60 {
        let game =
            seeded_game(Variant::Ultimate, [Level::EASY, Level::MEDIUM][seed as usize % 2], seed);
        let review = Review::of(&game, SearchBudget::SMALL).finish();
        for viewer in Mark::BOTH.map(|you| viewer(Style::Classic, you)) {
            let text = answer(&review, None, viewer);
            assert_fits(&text, 23);
            let in_rows = text.lines().filter_map(|it| it[1..4].trim().parse().ok());
            let smaller = text.lines().filter_map(|it| it.strip_prefix("Smaller: "));
            let smaller =
                smaller.flat_map(|it| it.split([' ', ',', '.'])).filter_map(|it| it.parse().ok());
            let mut named: Vec<usize> = in_rows.chain(smaller).collect();
            named.sort();
            assert_eq!(named, review.mistakes(), "{text}");
            assert!(text.contains(&format!("\n>{:3} ", review.mistakes_by_size()[0])), "{text}");
            shortened += usize::from(text.contains("Smaller"));
            for turn in 1..=game.move_count() {
                let text = answer(&review, Some(turn), viewer);
                assert_fits(&text, 23);
                assert_eq!(text.contains("Better was"), named.contains(&turn), "{text}");
            }
        }
    }
    assert!(shortened > 0);
}

#[test]
fn nine_in_ten_hints_and_mistakes_of_ultimate_have_a_reason() {
    let (mut hints, mut mistakes) = (Vec::new(), Vec::new());
    let has_reason =
        |all: [Vec<Explanation>; 2]| all.iter().flatten().all(|it| it.code != "no_simple_reason");
    for seed in 0..30 {
        let level = Level::numbered(3 + seed as u8 % 3).unwrap();
        let AnyGame::Ultimate(game) = seeded_game(Variant::Ultimate, level, seed) else { panic!() };
        for game in (0..game.moves().len()).map(|count| game.rewound(count)) {
            let estimate = estimate(game.position(), 20_000, &|| true).unwrap();
            hints.push(has_reason(why_best(&game, &estimate)));
        }
        let review = SearchedReview::of(game, SearchBudget { hard: 400_000 }).finish();
        mistakes.extend(review.mistakes().iter().map(|it| has_reason(why_worse(it))));
    }
    for all in [hints, mistakes] {
        let without = all.iter().filter(|&&it| !it).count();
        assert!(all.len() > 100 && 10 * without <= all.len(), "{without} of {}", all.len());
    }
}
