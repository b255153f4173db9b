use super::harness::*;

#[tokio::test(start_paused = true)]
async fn someone_alone_gets_a_game_loses_it_and_learns_why() {
    let mut player = World::new().connect().await;
    player.is_told("bot hard", &["you are X (guest1), against bot:hard", PROMPT]).await;
    // Every answer is forced: the centre, a block, and then the win.
    player.is_told("1\n2\n4", &[O_WINS, "Type review"]).await;
    assert_eq!(
        player.ask("review").await,
        "* Move 5: you played 4 (middle left), which turned a draw into a loss.\r\n\
         *   Playing 7 (bottom left) would have held the draw.\r\n"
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
