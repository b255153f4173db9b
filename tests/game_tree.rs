//! The whole game, counted through the public API and compared with the known totals.

use std::collections::{HashMap, HashSet};

use tictactoe::game::{Board, Cell, Game, IllegalMove, Mark, Outcome, ParseError, Verdict};

fn walk(game: Game, positions: &mut HashSet<Board>, games: &mut HashMap<Outcome, u32>) {
    positions.insert(game.board());
    if let Some(outcome) = game.outcome() {
        *games.entry(outcome).or_default() += 1;
        return;
    }
    for cell in game.board().empty_cells() {
        let mut next = game;
        next.play(cell).unwrap();
        walk(next, positions, games);
    }
}

#[test]
fn the_tree_has_5478_positions_and_255168_games() {
    let (mut positions, mut games) = Default::default();
    walk(Game::new(), &mut positions, &mut games);
    assert_eq!(positions.len(), 5_478);
    assert_eq!(games[&Outcome::Win(Mark::X)], 131_184);
    assert_eq!(games[&Outcome::Win(Mark::O)], 77_904);
    assert_eq!(games[&Outcome::Draw], 46_080);
}

#[test]
fn the_verdicts_on_all_19683_boards_add_up() {
    let mut boards = vec![Board::default()];
    for cell in Cell::ALL {
        let fill = |board: Board| [board, board.with(cell, Mark::X), board.with(cell, Mark::O)];
        boards = boards.into_iter().flat_map(fill).collect();
    }
    assert!(boards.iter().all(|board| board.to_string().parse() == Ok(*board)));
    let count = |verdict| boards.iter().filter(|board| board.verdict() == verdict).count();
    assert_eq!(count(Verdict::Impossible), 10_958);
    assert_eq!(count(Verdict::Unfinished), 6_617);
    assert_eq!(count(Verdict::Win(Mark::X)), 1_038);
    assert_eq!(count(Verdict::Win(Mark::O)), 1_038);
    assert_eq!(count(Verdict::Draw), 32);
}

#[test]
fn marks_cells_and_boards_are_written_and_read_as_the_server_does() {
    let (cell, mark) = ("7".parse::<Cell>().unwrap(), "o".parse::<Mark>().unwrap());
    assert_eq!((cell.row(), cell.column(), mark), (3, 1, Mark::O));
    let board = "x........".parse::<Board>().unwrap().with(cell, mark);
    assert_eq!(format!("{mark:2}{cell} {board:>10}"), "O 7  X_____O__");

    for text in ["", "0", "10", "263", "-1", "x"] {
        assert_eq!(text.parse::<Cell>(), Err(ParseError::NotACell), "{text}");
    }
    for text in ["", "0", "XO", "_"] {
        assert_eq!(text.parse::<Mark>(), Err(ParseError::NotAMark), "{text}");
    }
    assert_eq!("XOé".parse::<Board>(), Err(ParseError::Length(3)));
    assert_eq!("X0_______".parse::<Board>(), Err(ParseError::Character('0')));
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = Game::new();
    for index in [0, 3, 1, 4, 2] {
        game.play(Cell::ALL[index]).unwrap();
        let before = game;
        let why = if game.turn().is_some() { IllegalMove::Taken } else { IllegalMove::GameOver };
        assert_eq!(game.play(Cell::ALL[index]), Err(why));
        assert_eq!(game, before);
    }
    assert_eq!(game.play(Cell::ALL[8]), Err(IllegalMove::GameOver));
}
