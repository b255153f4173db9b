//! The message of the day, and a server without chat.

use serde_json::json;

use super::harness::*;
use crate::{
    protocol::{Motd, Style},
    server::port::Port,
};

fn with_motd(text: &str, style: Style) -> World {
    World::with(Config { motd: Motd::parse(text).unwrap(), style, ..Config::DEFAULT })
}

#[tokio::test(start_paused = true)]
async fn the_message_follows_the_opening_as_one_notice_for_each_line_however_it_was_saved() {
    let plain = World::new().connect().await.read().await;
    let expected = plain.replace("* Waiting", "*  Hello\r\n* \r\n* Be kind\r\n* Waiting");
    for text in [" Hello\n\nBe kind", "\u{feff} Hello\r\n\r\nBe kind\r\n", " Hello\r\rBe kind\r\r"]
    {
        assert_eq!(with_motd(text, Style::Classic).connect().await.read().await, expected);
    }
    assert_eq!(with_motd(" \n", Style::Classic).connect().await.read().await, plain);
}

#[tokio::test(start_paused = true)]
async fn the_message_comes_before_the_menu_and_stays_text_in_json() {
    let world = with_motd("\"a\"\n\x1b[1mb", Style::Json);
    let objects = world.enter(Port::Menu, 1 << 20).objects().await;
    let texts = ["\"a\"", "\x1b[1mb", "Type one of these:"];
    assert_eq!(objects[..3], texts.map(|text| json!({"type": "notice", "text": text})));
}

#[tokio::test(start_paused = true)]
async fn the_longest_message_holds_up_no_game_and_a_longer_one_is_refused() {
    let longest = vec!["x".repeat(82); 24].join("\n") + "123456789";
    let world = with_motd(&longest, Style::Classic);
    let (mut x, _o) = world.game("1425").await;
    x.is_told("3", &[X_WINS]).await;
    assert!(Motd::parse(&(longest + "0")).is_err() && Motd::parse(&"x\n".repeat(25)).is_err());
}

#[tokio::test(start_paused = true)]
async fn without_chat_nobody_is_heard_and_help_does_not_offer_it() {
    let world = World::with(Config { has_chat: false, ..Config::DEFAULT });
    let (mut x, mut o) = world.game("51").await;
    let mut spectator = world.menu("watch").await;
    for line in ["say hello".into(), "say".into(), format!("say {}", "x".repeat(300))] {
        x.is_told(&line, &["Chat is off", PROMPT]).await;
        spectator.is_told(&line, &["Chat is off"]).await;
    }
    assert_eq!(o.read().await, "");
    assert!(!o.is_told("help", &["mute"]).await.contains("say"));
    assert!(!o.is_told("help all", &["mute"]).await.contains("say"));
    o.is_told("help say", &["Chat is off"]).await;
    assert_eq!(world.refusals("chat"), 0);
}
