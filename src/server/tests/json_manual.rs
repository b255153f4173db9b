//! The manual's reference for the `json` style, against what the server sends.

use std::collections::BTreeSet;

use serde_json::Value;

use super::harness::*;
use crate::{
    protocol::{ChatText, Notice},
    server::sweep::{Order, Sweep},
};

const MANUAL: &str =
    concat!(include_str!("../../../docs/json.md"), include_str!("../../../docs/coach-json.md"));

/// At least one message of each type, in each variant where their fields differ.
async fn messages() -> Vec<Value> {
    let world = World::with(JSON.with_short_searches());
    let mut all = Vec::new();
    // The answer to `games` needs a game to list.
    let _public_game = world.game("5").await;
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    // X's second move is an error, since 1 is taken.
    play(&mut x, &mut o, "141").await;
    let back = o.back_command().await;
    drop(o);
    settle().await;
    x.send("name Ann\nsay hello\nundo\nresign").await;
    let mut o = world.menu(&format!("{back}\nrematch")).await;
    x.send("board\nleave\ngames\ninfo\nping\npeek room attic").await;
    for (variant, moves) in [("standard", "15937"), ("ultimate", "55,51,15,52,25")] {
        for command in ["analyze", "moves", "review", "bot 1"] {
            x.send(&format!("{command} {variant} from {moves}")).await;
            wait(5).await;
            all.extend(whole(&mut x).await);
        }
        x.send("hint").await;
        wait(5).await;
        x.send("resign").await;
    }
    let ((mut cy, key), mut di) = (world.register("Cy").await, world.register("Di").await.0);
    cy.send(&format!("{key}\nnewkey\nchallenge Di 30s")).await;
    di.send("decline\nchallenge Cy 30s").await;
    cy.send("resume\nsay hi\nname Cy\nblock Di\ngames\nwho\nstandings\nhistory").await;
    all.extend(whole(&mut cy).await.into_iter().chain(whole(&mut di).await));
    let announcement = Notice::Announcement(ChatText::parse("Hello").unwrap());
    Sweep::run(&world.mailbox, |_| true, Some(Order::Tell(announcement.into()))).await;
    x.send("quit").await;
    [all, whole(&mut x).await, whole(&mut o).await].concat()
}

async fn whole(client: &mut Client) -> Vec<Value> {
    whole_objects_in(&client.read().await)
}

fn examples(text: &str) -> impl Iterator<Item = Value> {
    text.lines().filter(|it| it.starts_with('{')).map(|it| serde_json::from_str(it).unwrap())
}

/// The words in the first column of the tables in `text`.
fn rows(text: &str) -> BTreeSet<&str> {
    text.lines().filter_map(|it| Some(it.strip_prefix("| `")?.split_once("` |")?.0)).collect()
}

/// The manual's text under the heading for one type of message.
fn section(kind: &str) -> &'static str {
    let rest = MANUAL.split_once(&format!("## `{kind}`\n")).expect(kind).1;
    rest.split("\n#").next().unwrap()
}

fn fields(message: &Value) -> BTreeSet<&str> {
    message.as_object().unwrap().keys().map(String::as_str).filter(|&it| it != "type").collect()
}

#[tokio::test(start_paused = true)]
async fn each_field_has_a_row_and_each_example_is_whole() {
    let messages = messages().await;
    for message in &messages {
        let kind = message["type"].as_str().unwrap();
        assert!(examples(section(kind)).any(|it| it["type"] == kind), "no example of {kind}");
        let documented = rows(section(if kind == "recap" { "end" } else { kind }));
        assert!(fields(message).is_subset(&documented), "{message}");
    }
    for example in examples(MANUAL) {
        let is_like = |it: &Value| it["type"] == example["type"] && fields(it) == fields(&example);
        assert!(messages.iter().any(is_like), "{example}");
    }
}

#[test]
fn each_refusal_has_a_row() {
    let source = include_str!("../../protocol/output/json/error.rs");
    let words = source.lines().filter_map(|it| it.split_once("=> \"")?.1.strip_suffix("\","));
    let reasons = MANUAL.split_once("## Find out why a command was refused").unwrap().1;
    let documented = &rows(reasons.split("\n#").next().unwrap()) | &rows(section("error"));
    let field_names_and_refused = BTreeSet::from(["code", "text", "reason", "refused"]);
    assert_eq!(words.collect::<BTreeSet<_>>(), &documented - &field_names_and_refused);
}
