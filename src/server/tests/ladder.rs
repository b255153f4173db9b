//! The computer's numbered levels, and which one is offered after a game.

use super::harness::*;

const PLAIN: &str = "play for a new opponent";

#[tokio::test(start_paused = true)]
async fn a_level_is_called_as_it_was_asked_for() {
    let mut player = World::new().menu("").await;
    for level in ["1", "3", "8", "easy", "medium", "hard"] {
        player.is_told(&format!("bot {level}"), &[&format!("against bot:{level}.")]).await;
    }
    player.is_told("bot 9", &["bot 1 to bot 8"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_win_brings_the_offer_of_the_next_level_if_there_is_one() {
    let mut player = World::new().menu("").await;
    for (level, offer) in
        [("1", "bot 2 for the next level"), ("medium", "bot 4 for the next level"), ("8", PLAIN)]
    {
        player.is_told(&format!("bot {level} from 1425\n3"), &[X_WINS, offer]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn two_losses_to_one_level_since_the_last_win_bring_the_offer_of_the_one_below() {
    let (lose, win) = ("from 1425 O", "from 1425\n3");
    let mut player = World::new().menu("").await;
    for (level, game, offer) in [
        ("4", lose, PLAIN),
        ("3", lose, PLAIN),
        ("medium", lose, "bot 2 for an easier level"),
        ("3", win, "bot 4 for the next level"),
        ("3", lose, PLAIN),
        ("3", "from 57198264\n3", PLAIN),
        ("3", lose, "bot 2 for an easier level"),
        // O has one move left, and X then wins.
        ("1", "from 1259746\n8", PLAIN),
        ("1", "from 1259746\n8", PLAIN),
    ] {
        player.is_told(&format!("bot {level} {game}"), &[offer]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn no_level_is_offered_after_a_later_game_against_a_person() {
    let world = World::new();
    let mut x = world.menu("bot 1 from 1425\n3\nplay").await;
    let mut o = world.connect().await;
    play(&mut x, &mut o, "1425").await;
    x.is_told("3", &[X_WINS, PLAIN]).await;
}
