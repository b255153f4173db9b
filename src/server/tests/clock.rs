use super::harness::*;

#[tokio::test(start_paused = true)]
async fn the_clock_warns_at_three_quarters_and_only_a_move_resets_it() {
    let (mut x, mut o) = World::new().game("51").await;
    wait(89).await;
    assert!(!x.ask("0\nhelp\nboard").await.contains("left to move"));
    wait(1).await;
    assert_eq!(x.read().await, format!("\r\n* You have 30s left to move.\r\n{PROMPT}"));
    wait(29).await;
    assert_eq!(o.read().await, "");
    wait(1).await;
    o.sees(&[O_WINS, "X ran out of time"]).await;
    x.sees(&[O_WINS, "You ran out of time"]).await;
    x.is_told("play", &["Waiting for an opponent"]).await;
}

#[tokio::test(start_paused = true)]
async fn each_move_gets_the_whole_time() {
    let (mut x, mut o) = World::new().game("").await;
    for moves in ["14", "25"] {
        wait(119).await;
        x.send(&moves[..1]).await;
        wait(119).await;
        o.send(&moves[1..]).await;
    }
    x.is_told("3", &[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_moves_is_unqueued_and_its_opponent_gets_another() {
    let world = World::new();
    let (mut silent, mut o) = world.game("").await;
    wait(120).await;
    o.sees(&["X ran out of time, so the game is cancelled", "Waiting for an opponent"]).await;
    silent.sees(&["cancelled", "Type play"]).await;
    let _newcomer = world.connect().await;
    o.sees(&["you are X"]).await;
    assert_eq!((silent.read().await.as_str(), silent.is_closed), ("", false));
}

#[tokio::test(start_paused = true)]
async fn without_a_timeout_a_game_waits_for_ever() {
    let (mut x, _o) =
        World::with(Config { turn_timeout: None, ..Config::DEFAULT }).game("51").await;
    wait(1_000_000).await;
    x.is_told("9", &["You played 9"]).await;
}
