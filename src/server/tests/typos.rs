//! A line that can be no move gets one notice, and that leads to what its typist wanted.

use super::harness::*;

const INCORRECT: &str = "Incorrect input. Must enter one of the INTEGERS BETWEEN 1 and 9.";
const WAS_QUEUED: &str = "* That was the answer to a line that you had queued.";

impl Client {
    async fn gets_one_notice(&mut self, line: &str, parts: &[&str]) -> String {
        let text = self.is_told(line, parts).await;
        assert_eq!(text.lines().filter(|it| it.starts_with("* ")).count(), 1, "{line}:\n{text}");
        assert!(text.lines().all(|it| it.len() <= 80), "{text}");
        text
    }
}

#[tokio::test(start_paused = true)]
async fn off_turn_it_is_queued_and_the_notice_says_what_it_was_not() {
    let (mut x, mut o) = World::new().game("").await;
    let too_long = "5".repeat(2000);
    let typos = [
        ("hi there", "type say"),
        ("hello?", "type say"),
        ("hlep", "Did you mean help?"),
        ("2 2", "position from 1 to 9"),
        ("0", "position from 1 to 9"),
        (&too_long, "1024 bytes"),
    ];
    for (line, advice) in typos {
        o.gets_one_notice(line, &["Queued", advice, "cancel"]).await;
    }
    x.send("5").await;
    let refused = format!("{PROMPT}\r\n{INCORRECT}\r\n{WAS_QUEUED}\r\n").repeat(typos.len());
    assert!(o.read().await.ends_with(&format!("turn!\r\n{refused}{PROMPT}")));
}

#[tokio::test(start_paused = true)]
async fn say_is_offered_only_where_somebody_could_hear() {
    let world = World::new();
    let (mut x, _o) = world.game("").await;
    x.gets_one_notice("hi there", &[INCORRECT, "help", "say TEXT", PROMPT]).await;
    world.menu("watch").await.gets_one_notice("hi there", &["say TEXT"]).await;

    let silent = World::with(Config { has_chat: false, ..Config::DEFAULT });
    let (x, o) = silent.game("").await;
    for mut player in [x, o, world.menu("").await, world.menu("bot").await, world.connect().await] {
        let text = player.gets_one_notice("hi there", &["not a command", "help"]).await;
        assert!(!text.contains("say"), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_queued_move_that_is_taken_by_then_is_said_to_be_queued_and_a_typed_one_is_not() {
    let (mut x, mut o) = World::new().game("").await;
    o.send("5").await;
    x.send("5").await;
    o.sees(&["Position taken", WAS_QUEUED, PROMPT]).await;
    assert!(!o.is_told("5", &["Position taken"]).await.contains("* "));
}

#[tokio::test(start_paused = true)]
async fn any_other_answer_to_a_rematch_offer_is_pointed_to_rematch() {
    let (mut x, mut o) = World::new().game("14253").await;
    x.send("rematch").await;
    for line in ["ok", "sure", "yes please"] {
        o.gets_one_notice(line, &["Type rematch"]).await;
    }
    x.send("quit").await;
    assert!(!o.gets_one_notice("yes", &["help"]).await.contains("rematch"));
}

#[tokio::test(start_paused = true)]
async fn in_grid_another_notation_is_told_how_to_move() {
    let (mut x, mut o) = World::new().game("").await;
    x.send("style grid").await;
    o.send("style grid").await;
    for line in ["5", "22", "b2", "1 2 3"] {
        x.gets_one_notice(line, &["You should enter numbers!", "a row and a column", "\n> "]).await;
        o.gets_one_notice(line, &["Queued", "a row and a column", "cancel"]).await;
    }
    assert_eq!(x.ask("4 4").await, "Coordinates should be from 1 to 3!\r\n> ");
}

#[tokio::test(start_paused = true)]
async fn a_near_miss_is_named_and_not_obeyed() {
    let world = World::new();
    let (mut x, mut o) = world.game("51").await;
    x.gets_one_notice("resing", &[INCORRECT, "Did you mean resign?", PROMPT]).await;
    assert_eq!(o.read().await, "");
    world.menu("").await.gets_one_notice("hlep", &["Did you mean help?"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_typo_that_cannot_be_queued_is_told_only_that() {
    let (_x, mut o) = World::new().game("").await;
    o.send("1\nquit").await;
    o.gets_one_notice("hi there", &["Not kept"]).await;
}
