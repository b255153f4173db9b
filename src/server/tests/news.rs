//! What a client with a screen is told as data, so that it never has to read a notice.

use serde_json::{Value, json};

use super::harness::*;
use crate::{protocol::Motd, server::Advertised};

fn status(code: &str) -> Value {
    json!({"type": "status", "code": code})
}

fn advertising(urls: &[&str]) -> Config {
    let advertised = Advertised::parse(&Vec::from_iter(urls.iter().map(|it| it.to_string())));
    Config { advertised: advertised.unwrap(), menu_port: Some(3334), ..Config::DEFAULT }
}

#[tokio::test(start_paused = true)]
async fn info_has_the_players_name_and_the_hosts_settings() {
    let motd = Motd::parse("Hello\nall").unwrap();
    let world = World::with(Config { motd, has_chat: false, once: true, ..advertising(&[]) });
    let mut player = world.menu("style json\nname Ann\nbot").await;
    assert_eq!(player.news().await, [json!({"type": "name", "name": "Ann"})]);
    let answer = objects_in(&player.ask(" INFO ").await);
    let info = json!({
        "type": "info", "name": "Ann", "variant": "standard", "motd": "Hello\nall", "chat": false,
        "rematch": false, "coach": true, "members_only": false, "page": null, "host": null, "port": 3334,
        "version": env!("CARGO_PKG_VERSION"), "instance": answer[0]["instance"],
    });
    assert_eq!(answer, [info]);
    let version = format!("build_info{{version=\"{}\"}}", env!("CARGO_PKG_VERSION"));
    assert_eq!(world.metric(&version), 1);
}

#[tokio::test(start_paused = true)]
async fn the_instance_in_info_is_the_same_for_all_of_one_server_and_differs_for_another() {
    let (one, another) = (World::json(), World::json());
    let instance =
        async |world: &World| world.menu("info").await.objects().await[0]["instance"].take();
    assert_eq!(instance(&one).await, instance(&one).await);
    assert_ne!(instance(&one).await, instance(&another).await);
}

#[tokio::test(start_paused = true)]
async fn ping_is_answered_but_shows_nobody_to_be_there_and_is_no_word_in_text() {
    let world = World::new();
    let mut page = world.browser("ping").await;
    assert_eq!(page.objects().await, [json!({"type": "pong"})]);
    world.menu("ping").await.sees(&["That is not a command"]).await;
    wait(14 * 60).await;
    page.send("ping\ninfo").await;
    wait(60).await;
    page.is_closed_after(&["\"reason\":\"idle\""]).await;

    let (mut x, mut o) = (world.browser("play").await, world.browser("play").await);
    wait(20).await;
    x.send("ping").await;
    wait(10).await;
    assert_eq!(o.news().await.pop(), Some(status("away")));
    world.browser(&["ping"; 300].join("\n")).await.is_closed_after(&["flood"]).await;
}

#[tokio::test(start_paused = true)]
async fn an_invitation_names_what_is_advertised_and_escapes_the_room() {
    let world = World::with(advertising(&["https://example.org/ttt", "telnet://example.net"]));
    let link = "https://example.org/ttt/#room=K%C3%BCche%20%231%2E";
    let text = "* This room is new. Ask a friend to type these two lines:\r\n\
        *   nc example.net 23\r\n*   room Küche #1.\r\n* Or send a link for a browser:\r\n";
    world.menu("room Küche #1.").await.sees(&[&format!("{text}*   {link}\r\n")]).await;
    let invitation = json!({
        "type": "invitation", "room": "den", "link": "https://example.org/ttt/#room=den",
        "host": "example.net", "port": 23,
    });
    assert_eq!(world.browser("room den").await.news().await, [invitation]);
}

#[tokio::test(start_paused = true)]
async fn the_opponents_comings_and_goings_and_the_rematch_are_statuses() {
    let world = World::new();
    let (mut x, mut o) = (world.browser("room den").await, world.menu("room den").await);
    let back = o.back_command().await;
    play(&mut x, &mut o, "1425").await;
    x.read().await;
    x.send("say there?").await;
    drop(o);
    let cut_off = json!({"type": "status", "code": "cut_off", "mark": "O", "seconds": 900});
    assert_eq!(x.news().await, [cut_off]);
    wait(60).await;
    assert_eq!(x.news().await.pop(), Some(status("claim_open")));
    x.send("style json").await;
    assert_eq!(x.facts().await[0]["cut_off"], json!(["O"]));

    let mut o = world.menu(&format!("{back}\nname Bob")).await;
    let news = x.news().await;
    assert_eq!(news[0], json!({"type": "status", "code": "back", "mark": "O"}));
    let renamed = json!({
        "type": "update", "game": 1, "x": "guest1", "o": "Bob", "seconds_left": 840, "paused": false,
    });
    assert_eq!(news.last(), Some(&renamed));

    x.send("3\nrematch").await;
    let open = json!({"type": "status", "code": "rematch_open", "level": null});
    assert_eq!(x.news().await, [open, status("rematch_asked")]);
    o.send("no\nrematch").await;
    x.send("no").await;
    o.send("quit").await;
    let gone = json!({"type": "status", "code": "gone", "mark": "O"});
    assert_eq!(x.news().await, [status("rematch_declined"), gone]);
}

#[tokio::test(start_paused = true)]
async fn the_list_of_games_and_a_spectators_lot_are_data() {
    let world = World::new();
    let (mut x, _o) = world.ultimate_game("55").await;
    let mut page = world.browser("games\nwatch 1").await;
    let game = json!({"game": 1, "variant": "ultimate", "x": "guest1", "o": "guest2"});
    assert_eq!(page.news().await, [json!({"type": "games", "games": [game], "total": 1})]);
    x.send("quit").await;
    assert_eq!(page.news().await, [status("players_left")]);

    let _room = world.room_game("").await;
    assert_eq!(world.browser("room den").await.news().await, [status("seats_taken")]);
}

#[tokio::test(start_paused = true)]
async fn ultimate_has_its_winning_boards_and_a_review_has_the_boards_of_each_position() {
    let config = Config { search_budget: crate::game::SearchBudget::SMALL, ..Config::DEFAULT };
    let world = World::with(Config { seed: Some(1), ..config });
    let mut page = world.browser("bot ultimate 3").await;
    let mut seen = Vec::new();
    let end = loop {
        let mut facts = page.facts().await;
        seen.extend(facts.iter().filter(|it| it["boards"].is_string()).cloned());
        match facts.pop().unwrap() {
            end if end["type"] == "end" => break end,
            state => page.send(&state["legal"][0].to_string()).await,
        }
    };
    let boards = end["boards"].as_str().unwrap();
    let line = Vec::from_iter(end["line"].as_array().unwrap().iter().filter_map(Value::as_u64));
    assert!(line.len() >= 3 && line.iter().all(|&it| boards[it as usize - 1..].starts_with('O')));

    page.send("review").await;
    let review = page.facts().await.pop().unwrap();
    assert_eq!(review["boards"], Value::from_iter(seen.iter().map(|it| it["boards"].clone())));
    assert_eq!(review["board"], end["board"]);
}

#[tokio::test(start_paused = true)]
async fn renaming_cannot_fill_the_outbox_of_a_slow_reader() {
    let world = World::json();
    let mut slow = world.slow_reader("room den").await;
    let mut other = world.menu("room den").await;
    slow.fall_behind().await;
    other.send(&["name Bob"; 100].join("\n")).await;
    assert_eq!(slow.news().await, [] as [Value; 0]);
}
