use tokio::task::yield_now;

use super::*;
use crate::{protocol::Motd, server::port::Port};

const KICKED: &str = "The host has closed your connection.";

#[tokio::test(start_paused = true)]
async fn who_has_each_connection_with_its_name_its_address_and_what_it_does() {
    let (disk, world) = start(Config::DEFAULT).await;
    let [login] = disk.add(["Ann"]).await;
    let _playing = world.game("5").await;
    let _ann = world.menu_from(SCHOOL, &login).await;
    let mut others = Vec::new();
    for lines in ["play", "watch 1", "name Bob\nroom den", "bot\n1\nresign"] {
        others.push(world.browser(lines).await);
    }
    let who = disk.does("who", "7 connections.").await;
    assert_eq!(who.column("number"), json!([1, 2, 3, 4, 5, 6, 7]));
    let doing = ["playing", "playing", "menu", "queue", "watching", "waiting", "finished"];
    assert_eq!(who.column("doing"), json!(doing));
    assert_eq!(who.column("game"), json!([1, 1, null, null, 1, null, 2]));
    let [ann, bob] = [2, 5].map(|row| ["name", "account"].map(|it| &who.rows[row][it]));
    assert_eq!(json!([ann, bob]), json!([["Ann", true], ["Bob", false]]));
    assert_eq!(who.rows[2]["address"], "192.0.2.1");
}

#[tokio::test(start_paused = true)]
async fn an_announcement_reaches_everyone_once_while_they_change_places() {
    let (disk, world) = start(Config::DEFAULT).await;
    let mut random = fastrand::Rng::with_seed(50);
    let mut pick = |number| {
        let room = format!("room r{}", number % 60);
        ["leave", "bot", "play", &room, "watch r1"][random.usize(..5)].to_owned()
    };
    let mut clients = Vec::new();
    for number in 0..200 {
        clients.push(world.menu(&pick(number)).await);
    }
    let mut texts = vec![String::new(); clients.len()];
    let wander = async {
        while !texts.iter().any(|it| it.contains("Lunch")) {
            yield_now().await;
            texts.iter_mut().zip(&mut clients).for_each(|(text, it)| *text += &it.take());
        }
        for step in 0..600 {
            clients[step * 7 % 200].write(format!("leave\n{}\n", pick(step)).as_bytes());
            if step % 4 == 0 {
                yield_now().await;
            }
        }
    };
    tokio::join!(disk.does("announce Lunch at \x1b[2Jnoon", "Told 200 connections."), wander);
    for (text, client) in texts.into_iter().zip(&mut clients) {
        let text = text + &client.read().await;
        assert_eq!(text.matches("* The host says: Lunch at [2Jnoon\r\n").count(), 1, "{text}");
    }
    disk.refuses(&format!("announce {}", "x".repeat(201)), "at most 200").await;
    let [login] = disk.add(["Ann"]).await;
    disk.refuses(&format!("announce Ann, type {login}"), "key").await;
}

#[tokio::test(start_paused = true)]
async fn kick_takes_a_number_or_a_name_in_any_case_and_the_opponent_wins() {
    let (disk, world) = start(Config::DEFAULT).await;
    let (mut x, mut o) = world.game("51").await;
    x.send("name Mallory").await;
    disk.does("kick mALLORY", "Closed 1 connection.").await;
    x.is_closed_after(&[KICKED]).await;
    o.sees(&[O_WINS]).await;
    let mut page = world.browser("").await;
    disk.does("kick 3", "Closed 1 connection.").await;
    page.is_closed_after(&[r#""type":"bye""#, "kicked"]).await;
    disk.refuses("kick 3", "no connection has").await;
    disk.does("kick guest2", "Closed 1 connection.").await;
    o.is_closed_after(&[KICKED]).await;
}

#[tokio::test(start_paused = true)]
async fn a_name_that_fits_several_people_lists_them_and_an_accounts_connections_are_one() {
    let (disk, world) = start(Config::DEFAULT).await;
    // The second has a Cyrillic letter.
    let mut guests = [world.menu("name Ann").await, world.menu("name Аnn").await];
    for command in ["kick ann", "ban ann"] {
        assert_eq!(disk.refuses(command, "several people").await.column("number"), json!([1, 2]));
    }
    disk.does("kick 2", "Closed 1").await;
    let [login] = disk.add(["Ann"]).await;
    disk.refuses("ban ann", "or 'Ann*' for the account").await;
    let mut own = [world.menu(&login).await, world.browser(&format!("{login}\nbot")).await];
    assert_eq!(disk.refuses("kick ann", "several").await.column("number"), json!([1, 3, 4]));
    disk.does("kick ann*", "Closed 2 connections.").await;
    for client in &mut own {
        client.is_closed_after(&[KICKED]).await;
    }
    guests[0].read().await;
    assert!(!guests[0].is_closed);
    world.menu(&login).await.sees(&["logged in as Ann"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_greeting_changes_at_once_and_lasts_until_the_flag_changes() {
    let with_flag = |text| Config { motd: Motd::parse(text).unwrap(), ..Config::DEFAULT };
    let (disk, mut world) = start(with_flag("First")).await;
    let greeting = async |world: &World| {
        let info = world.browser("").await.object("info", "info").await;
        let text = world.enter(Port::Menu, 1 << 20).read().await;
        assert_eq!(
            info["motd"].as_str().is_some_and(|it| text.contains(it)),
            info["motd"].is_string()
        );
        info["motd"].clone()
    };
    disk.does("motd Round two", "changed").await;
    assert_eq!(greeting(&world).await, "Round two");
    assert_eq!(disk.admin("motd").await.column("greeting"), json!(["Round two"]));
    for (flag, shown) in [("First", "Round two"), ("Second", "Second"), ("First", "First")] {
        world.signal();
        world = disk.start(with_flag(flag)).await;
        assert_eq!(greeting(&world).await, shown);
    }
    disk.does("motd ", "no greeting").await;
    assert_eq!(greeting(&disk.restart(world).await).await, json!(null));
}
