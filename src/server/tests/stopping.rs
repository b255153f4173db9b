use super::harness::*;

#[tokio::test(start_paused = true)]
async fn a_running_game_finishes_for_its_players_and_spectators_and_all_others_are_closed() {
    let mut world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.menu("watch").await;
    let (done_x, done_o) = world.room_game("14253").await;
    let others = [done_x, done_o, world.connect().await, world.menu("").await];
    world.signal();
    for mut other in others {
        other.is_closed_after(&["The server is stopping"]).await;
    }
    spectator.sees(&["This game has 30s to finish"]).await;
    spectator.is_told("bot", &["This server is stopping"]).await;
    wait(29).await;
    assert!(!world.server.is_finished());
    x.send("3").await;
    x.is_closed_after(&["30s to finish", X_WINS, "stopping"]).await;
    o.is_closed_after(&[X_WINS, "stopping"]).await;
    spectator.is_closed_after(&[X_WINS, "stopping"]).await;
    world.server.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_game_is_cancelled_when_the_grace_runs_out_or_a_second_signal_comes() {
    for second_signal in [false, true] {
        let mut world = World::new();
        let (mut x, _o) = world.game("51").await;
        world.signal();
        x.sees(&["30s to finish"]).await;
        if second_signal {
            world.signal()
        } else {
            wait(30).await
        }
        assert!(!x.is_closed_after(&["cancel this game", "stopping"]).await.contains("FINAL"));
        world.server.await.unwrap().unwrap();
    }
}
