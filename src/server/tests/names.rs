//! Telling people apart, and not hearing of them.

use serde_json::json;

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn two_players_under_one_name_are_told_apart_by_their_marks() {
    for (ours, theirs) in [("Ann", "Ann"), ("Ann", "ａn\u{200d}n"), ("guest1", "Guest1")] {
        let (mut x, mut o) = World::new().game("14253").await;
        if ours != "guest1" {
            x.send(&format!("name {ours}")).await;
        }
        x.send("say one").await;
        o.send(&format!("name {theirs}\nsay two\nrematch")).await;
        x.send("say three\nrematch").await;
        x.sees(&[
            &format!("* <{ours}> one"),
            &format!("* (O) <{theirs}> two"),
            &format!("* {theirs} (O) would like"),
            &format!("* (X) <{ours}> three"),
            &format!("Score: {theirs} (X) 0, {ours} (O) 1"),
        ])
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_spectator_cannot_pass_for_a_player_or_for_another_spectator() {
    let world = World::new();
    let (mut x, _o) = world.game("").await;
    let (mut text, mut json) = (world.menu("watch").await, world.menu("style json\nwatch").await);
    json.read().await;
    for speaker in [&mut x, &mut text, &mut json] {
        speaker.send("name Ann\nsay hi").await;
    }
    text.sees(&["* <Ann> hi", "* (spectator 3) <Ann> hi", "* (spectator 4) <Ann> hi"]).await;
    let chat = |mark| json!({"type": "chat", "from": "Ann", "mark": mark, "text": "hi"});
    assert_eq!(json.facts().await, [chat(Some("X")), chat(None), chat(None)]);
}

#[tokio::test(start_paused = true)]
async fn whoever_has_muted_is_shown_no_name_that_another_chose() {
    let world = World::new();
    let mut ann = world.menu("name Ann\nmute\nplay").await;
    let mut rude = world.menu("name RUDE\nplay").await;
    let mut spectator = world.menu("mute\ngames\nwatch").await;
    ann.send("games").await;
    play(&mut ann, &mut rude, "14253").await;
    rude.send("rematch").await;
    ann.send("rematch").await;
    play(&mut rude, &mut ann, "14253").await;
    rude.send("quit").await;
    let parts = ["(Ann), against O", "O played 4", "O would like", "X 1, Ann 1", "X has left"];
    let seen = ann.sees(&parts).await + &spectator.sees(&["Game 1", "Game 2", "Score"]).await;
    assert!(!seen.contains("RUDE"), "{seen}");
}
