use std::collections::HashSet;

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn someone_alone_gets_a_game_loses_it_and_learns_why() {
    let mut player = World::new().connect().await;
    player.is_told("bot hard", &["you are X (guest1), against bot:hard", PROMPT]).await;
    // Every answer is forced: the centre, a block, and then the win.
    player.is_told("1\n2\n4", &[O_WINS, "Type review"]).await;
    assert_eq!(
        player.ask("review").await,
        "* Standard game, 6 moves: O won.\r\n\
         * Move 5: you played 4 (middle left), which turned a draw into a loss.\r\n\
         *   It left a threat unblocked: O could win at 7 (bottom left).\r\n\
         *   Playing 7 (bottom left) would have held the draw.\r\n\
         * The board before move 5:\r\n\
         *   | X | X | O |\r\n\
         *   | 4 | O | 6 |\r\n\
         *   | 7 | 8 | 9 |\r\n\
         * Type retry to try move 5 again, against the computer at level 8.\r\n"
    );
    player.is_told("style grid\nreview", &["played 2 1", "Playing 3 1"]).await;
}

#[tokio::test(start_paused = true)]
async fn hints_are_for_games_against_the_computer() {
    let world = World::new();
    world.menu("bot hard\n1\n2").await.is_told("hint", &["Best: 7 (bottom left).", "a draw"]).await;
    let (mut x, _o) = world.game("").await;
    x.is_told("hint", &["only for a running game against the computer"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_computer_takes_every_rematch_and_then_opens() {
    let mut player = World::new().menu("bot hard\n1\n2\n4").await;
    player.is_told("rematch", &["you are O", "bot:hard (X) played", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_game_does_not_replace_the_one_to_review() {
    let world = World::new();
    let mut player = world.menu("bot hard\n1\n2\n4\nplay").await;
    drop(world.connect().await);
    player.sees(&["cancelled"]).await;
    player.is_told("review", &["Move 5: you played 4"]).await;
}

#[tokio::test(start_paused = true)]
async fn against_o_the_computer_opens() {
    let mut player = World::new().connect().await;
    player.is_told("bot hard O", &["you are O", "bot:hard (X) played", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn a_game_from_a_position_and_its_rematches_start_there_with_sides_swapped() {
    let mut player = World::new().connect().await;
    let start = ["you are X", "from the moves 1425.", "| X | X | 3 |", "| O | O | 6 |", PROMPT];
    assert!(!player.is_told("bot from 1425", &start).await.contains("played"));
    player.is_told("3", &[X_WINS]).await;
    let lost = ["you are O", "1425", "bot:medium (X) played 3", "Score: bot:medium 1, guest1 1"];
    player.is_told("rematch", &lost).await;
    player.is_told("rematch", &start).await;
}

#[tokio::test(start_paused = true)]
async fn given_moves_do_not_make_a_game_count_but_are_reviewed() {
    let mut player = World::new().menu("bot from 1425").await;
    player.is_told("bot hard from 12", &["cancelled", "from the moves 12."]).await;
    player.is_told("5\nbot", &["bot:hard (O) played 9", "You have both moved"]).await;
    player.is_told("resign\nreview", &[O_WINS, "Move 2: O played 2"]).await;
    player.is_told("bot hard from 1425\n9\nreview", &["Move 2: O", "Move 5: you played 9"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_bad_sequence_names_its_move_and_cancels_nothing() {
    let (mut x, mut o) = World::new().game("").await;
    x.is_told("bot from 14a", &["* Move 3 is not a position", PROMPT]).await;
    x.is_told("bot from 1424", &["* Move 4 is illegal: position 4 is taken", PROMPT]).await;
    x.is_told("bot O from 142536", &["* Move 5, position 3, ends the game.", PROMPT]).await;
    assert_eq!(o.read().await, "");
}

fn seeded(seed: u64) -> World {
    World::with(Config { seed: Some(seed), ..Config::DEFAULT })
}

/// What the computer plays in four games of one connection, with `bystanders` playing it meanwhile.
async fn choices(world: &World, bystanders: usize) -> Vec<String> {
    let mut player = world.connect().await;
    let mut games = Vec::new();
    for opening in ["bot easy", "rematch", "bot easy", "bot easy"] {
        player.send(opening).await;
        for _ in 0..bystanders {
            drop((world.menu("bot easy\n5\n1").await, world.menu("room").await));
        }
        let text = player.ask("1\n2\n3\n4\n5\n6\n7\n8\n9").await;
        let played = text.lines().filter(|line| line.starts_with("* bot:easy"));
        games.push(played.collect());
    }
    games
}

#[tokio::test(start_paused = true)]
async fn with_a_seed_the_computer_repeats_itself_whatever_others_do() {
    let expected = choices(&seeded(7), 0).await;
    assert_eq!(expected.iter().collect::<HashSet<_>>().len(), 4, "each game is a new one");
    let world = seeded(7);
    let _stranger = world.connect().await;
    for bystanders in [3, 1] {
        assert_eq!(choices(&world, bystanders).await, expected);
    }
    assert_ne!(choices(&seeded(8), 0).await, expected);
}

#[tokio::test(start_paused = true)]
async fn without_a_seed_connections_get_different_games() {
    fastrand::seed(1);
    let world = World::new();
    assert_ne!(choices(&world, 0).await, choices(&world, 0).await);
}

#[tokio::test(start_paused = true)]
async fn a_seed_repeats_no_key_and_no_room_name() {
    let secrets = async || {
        let world = seeded(7);
        let (mut x, _o) = (world.menu("room den").await, world.menu("room den").await);
        (x.back_command().await, world.menu("room").await.read().await)
    };
    let (first, second) = (secrets().await, secrets().await);
    assert!(first.0 != second.0 && first.1 != second.1, "{first:?}");
}
