//! Standings and histories.

use serde_json::json;

use super::*;

#[tokio::test(start_paused = true)]
async fn standings_count_games_between_accounts_and_a_history_has_guests_too() {
    let world = World::with(Config { advertised: advertised(), ..JSON });
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    duel(&mut bob, &mut ann, "Ann", "", "").await;
    bob.send("resign").await;
    duel(&mut bob, &mut ann, "Ann", "", "152937").await;
    ann.send("bot hard\n5\nresign\nplay").await;
    let mut guest = world.connect().await;
    play(&mut ann, &mut guest, "51").await;
    ann.send("resign").await;

    let rows = guest.object("standings", "standings").await["rows"].take();
    let expected = json!([
        {"name": "Bob", "won": 1, "drawn": 0, "lost": 0, "rating": 1662, "place": 1},
        {"name": "Ann", "won": 0, "drawn": 0, "lost": 1, "rating": 1338, "place": 2},
    ]);
    assert_eq!(rows, expected);
    assert_eq!(guest.object("standings ultimate", "standings").await["rows"], json!([]));
    let games = ann.object("history", "history").await["games"].take();
    assert_eq!(column(&games, "moves"), [json!([5, 1]), json!([1, 5, 2, 9, 3])]);
    assert_eq!(games[1]["link"], "https://example.org/#standard=15293");
    let text = ["Lost as X against guest3. X resigned.", "#standard=51", "Lost as O against Bob."];
    ann.is_told("style classic\nhistory", &text).await;
    ann.is_told("standings", &["    1   1662     1     0     0  Bob"]).await;
}

fn advertised() -> crate::server::Advertised {
    crate::server::Advertised::parse(&["https://example.org".to_owned()]).unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_game_from_given_moves_counts_and_is_not_rated() {
    let world = World::json();
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    duel(&mut bob, &mut ann, "Ann", "from 1425", "3").await;
    let rows = ann.object("standings", "standings").await["rows"].take();
    assert_eq!([column(&rows, "won"), column(&rows, "rating")], [[1, 0], [1500, 1500]]);
}

#[tokio::test(start_paused = true)]
async fn an_account_that_meets_itself_in_the_queue_gets_no_result() {
    let world = World::json();
    let (mut x, key) = world.register("Ann").await;
    x.send("play").await;
    play(&mut x, &mut world.menu(&format!("{key}\nplay")).await, "14253").await;
    assert_eq!(x.object("standings", "standings").await["rows"], json!([]));
}

/// Ann and Bob, after `count` games that X has won.
pub async fn series(world: &World, count: usize) -> (Client, Client, String) {
    let ((mut ann, key), [mut bob]) = (world.register("Ann").await, world.accounts(["Bob"]).await);
    duel(&mut ann, &mut bob, "Bob", "", "14253").await;
    let mut players = [&mut ann, &mut bob];
    for _ in 1..count {
        players.reverse();
        let [x, o] = &mut players;
        x.ask("rematch").await;
        o.ask("rematch").await;
        play(x, o, "14253").await;
    }
    (ann, bob, key)
}

/// The games of the history, through all its pages.
pub async fn whole_history(client: &mut Client) -> Vec<Value> {
    let mut games = Vec::new();
    for page in 1.. {
        let answer = client.object(&format!("history {page}"), "history").await;
        games.extend(answer["games"].as_array().unwrap().clone());
        if answer["pages"] == page {
            break;
        }
    }
    games
}

#[tokio::test(start_paused = true)]
async fn a_history_keeps_100_games_in_pages_and_the_totals_stay() {
    let world = World::json();
    let (mut ann, ..) = series(&world, 103).await;
    let games = whole_history(&mut ann).await;
    assert_eq!((games.len(), &games[0]["x"], &games[99]["x"]), (100, &json!("Ann"), &json!("Bob")));
    assert_eq!(ann.object("standings", "standings").await["own"]["won"], 52);
    for line in ["history 6", "history 0", "who 2", "standings 2", "games 99999999999"] {
        assert_eq!(ann.refusal(line).await, "no_such_page");
    }
    let text = ann.ask("style classic\nhistory").await;
    assert!(
        text.ends_with("For the next, type: history 2\r\n") && text.lines().count() <= 24,
        "{text}"
    );
}
