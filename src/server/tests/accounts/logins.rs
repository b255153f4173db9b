//! Keys, names and seats.

use serde_json::json;

use super::*;
use crate::server::tests::stored::INVITATION;

#[tokio::test(start_paused = true)]
async fn one_line_shows_what_waits_and_resume_goes_there() {
    let world = World::new();
    let ((mut ann, key), [mut bob, mut cat]) =
        (world.register("Ann").await, world.accounts(["Bob", "Cat"]).await);
    duel(&mut bob, &mut ann, "Ann", "", "").await;
    drop(ann);
    bob.send("5").await;
    cat.send("challenge ann ultimate").await;
    let link = format!("https://example.org/#login={key}");
    let spaced = key.replace('-', " ").to_uppercase();
    let lines = [format!("login {spaced}"), format!("back {key}"), format!("login {link}"), link];
    for line in lines.iter().chain([&key]) {
        let waiting = "Your turn against Bob. Cat challenges you to ultimate.\r\n";
        world.menu(line).await.sees(&["logged in as Ann.", waiting, "Type resume"]).await;
    }
    let mut ann = world.menu(&key).await;
    ann.is_told("resume", &["you are O (Ann*), against Bob*.", PROMPT]).await;
    ann.is_told("resume", &["against Cat*.", NINE_BOARDS]).await;
    ann.is_told("games", &[" 1. Your turn against Bob.", " 2. Waiting for Cat to move. Ultimate."])
        .await;
    ann.is_told("resume 2", &["in that seat already"]).await;
    ann.is_told("resume 3", &["No such game"]).await;
    ann.is_told("resume BOB", &["against Bob*."]).await;
}

#[tokio::test(start_paused = true)]
async fn words_and_numbers_of_a_keys_length_are_no_key() {
    let (mut x, _o) = World::new().game("").await;
    for line in ["hello there world", "123456789012345", "congratulations"] {
        assert!(!x.is_told(line, &["Incorrect input"]).await.contains("key"), "{line}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_login_leaves_the_queue_or_a_game_that_has_just_begun_and_a_wrong_key_does_not() {
    let world = World::new();
    let (_, key) = world.register("Ann").await;
    let mut ann = world.connect().await;
    ann.is_told("login aaaaa-bbbbb-ccccc", &["That key is wrong"]).await;
    let mut stranger = world.connect().await;
    stranger.sees(&["Game 1"]).await;
    ann.is_told(&key, &["cancelled", "logged in as Ann"]).await;
    stranger.is_told(&format!("login {key}"), &["logged in as Ann"]).await;
    assert!(!world.connect().await.read().await.contains("Game"));
}

#[tokio::test(start_paused = true)]
async fn a_login_brings_back_the_settings_but_a_program_keeps_json() {
    let world = World::new();
    let (mut ann, key) = world.register("Ann").await;
    ann.send("style grid\ncolor on\nultimate").await;
    let mut program = world.menu(&format!("style json\nlogin {key}")).await;
    assert_eq!(program.object("info", "info").await["variant"], "ultimate");
    program.send("standard").await;
    let mut again = world.menu(&key).await;
    again.is_told("bot\n2 2", &["(Ann*)", "type row, column", "\x1b["]).await;
}

#[tokio::test(start_paused = true)]
async fn a_registered_name_and_its_look_alikes_are_its_owners_and_a_guests_seat_keeps_it() {
    let world = World::json();
    let (mut early, join, back) = world.invite("name Bob").await;
    let mut bob = world.register("Bob").await.0;
    let mut guest = world.menu("").await;
    for name in ["Bob", "BOB", "B0b", "Вob", "Bob★"] {
        for command in ["name", "register"] {
            assert_eq!(guest.refusal(&format!("{command} {name}")).await, "name_taken", "{name}");
        }
    }
    for line in ["register guest7", "register Bob*", "register"] {
        assert_eq!(guest.refusal(line).await, "bad_name");
    }
    assert_eq!(bob.refusal("name Rob").await, "logged_in");
    assert_eq!(bob.object("name bob", "name").await["name"], "Bob");
    let start = bob.object(&join, "start").await;
    assert_eq!(
        [&start["x"], &start["o"], &start["registered"]],
        [&json!("Bob"), &json!("Bob"), &json!(["O"])]
    );
    early.send("style classic").await;
    bob.send("say hi").await;
    early.is_told("say hello", &["<Bob> hello"]).await;
    bob.is_told("style classic\nsay hi\ngames", &["<Bob*> hi", "Waiting for Bob (guest) to move."])
        .await;
    assert_eq!(guest.object(&back, "start").await["x"], "Bob");
    assert_ne!(guest.object("info", "info").await["name"], "Bob");
}

#[tokio::test(start_paused = true)]
async fn a_seat_joins_the_account_and_only_its_two_keys_take_it() {
    let world = World::json();
    let (mut host, join, _) = world.invite("").await;
    let mut ann = world.menu(&join).await;
    let back = ann.back_command().await;
    let key = key_in(&ann.ask("register Ann").await);
    assert_eq!(host.snapshot().await["registered"], json!(["O"]));
    // A guest who had never moved could be replaced now, and their connection could come back.
    ann.send("logout").await;
    assert_eq!(ann.object(&join, "snapshot").await["you"], json!(null));
    assert_eq!(world.menu(&format!("{key}\n{join}")).await.snapshot().await["you"], "O");

    assert_eq!(ann.object(&back, "snapshot").await["o"], "Ann");
    assert_eq!(ann.refusal("name Eve").await, "seat_is_registered");
    assert_eq!(ann.refusal("history").await, "not_logged_in");
    assert_eq!(ann.object("bot", "start").await["x"], "guest2");
}

#[tokio::test(start_paused = true)]
async fn an_account_never_gets_the_other_seat_of_its_room() {
    let world = World::json();
    for join in [INVITATION, "room den"] {
        let (mut terminal, key) = world.register(&join[..8]).await;
        terminal.send(join).await;
        let phone = world.menu(&format!("{key}\n{join}")).await.snapshot().await;
        assert_eq!([&phone["you"], &phone["free"]], [&json!("X"), &json!(["O"])]);
        terminal.is_closed_after(&["replaced"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_guest_who_logs_in_keeps_their_seat_unless_the_other_is_the_accounts() {
    let world = World::json();
    let (_ann, key) = world.register("Ann").await;
    let (_host, join, _) = world.invite("").await;
    assert_eq!(world.menu(&format!("{join}\n{key}")).await.snapshot().await["o"], "Ann");

    let mut sender = world.menu(&key).await;
    let join =
        format!("room {}", sender.object("invite", "invitation").await["room"].as_str().unwrap());
    let mut mistaken = world.menu(&format!("{join}\n{key}")).await;
    let peek = mistaken.object(&format!("peek {join}"), "peek").await;
    assert_eq!(peek["snapshot"]["free"], json!(["O"]));
}

#[tokio::test(start_paused = true)]
async fn adopt_brings_a_seat_along_without_disturbing_it() {
    let world = World::json();
    let (mut seated, _, back) = world.invite("").await;
    let (_, _, back_to_empty) = world.invite("").await;
    let mut ann = world.register("Ann").await.0;
    for back in [&back, &back_to_empty] {
        ann.send(&back.replace("back", "adopt")).await;
    }
    assert_eq!(ann.statuses().await, ["waiting", "waiting"]);
    assert!(seated.snapshot().await["x"] == "Ann" && !seated.is_closed);
    let mut eve = world.register("Eve").await.0;
    eve.send(&back.replace("back", "adopt")).await;
    assert!(eve.statuses().await.is_empty());
    assert_eq!(eve.refusal("adopt aaaaa-bbbbb-ccccc").await, "nothing_to_adopt");
}

#[tokio::test(start_paused = true)]
async fn a_new_key_ends_the_old_one_and_the_other_connections() {
    let world = World::new();
    let (mut ann, old) = world.register("Ann").await;
    let mut thief = world.menu(&format!("{old}\nbot")).await;
    let new = key_in(&ann.ask("newkey").await);
    thief.is_closed_after(&["has a new key"]).await;
    world.menu(&old).await.sees(&["That key is wrong"]).await;
    world.menu(&new).await.sees(&["logged in as Ann"]).await;
    ann.is_told("who", &["Logged in:", "Ann\r\n"]).await;
}

#[tokio::test(start_paused = true)]
async fn unregister_asks_first_and_then_frees_the_name_and_the_opponents() {
    let world = World::new();
    let ((mut ann, key), [mut bob, mut cat]) =
        (world.register("Ann").await, world.accounts(["Bob", "Cat"]).await);
    for other in ["no", "help", "who\nyes"] {
        ann.is_told(&format!("unregister\n{other}"), &["Type yes", "Your account is kept."]).await;
    }
    duel(&mut ann, &mut bob, "Bob", "", "51").await;
    cat.send("challenge Ann").await;
    ann.is_told("leave\nunregister\nyes", &["Your account is deleted"]).await;
    bob.sees(&[O_WINS, "The account Ann has been deleted, so this room ends."]).await;
    cat.sees(&["The account Ann has been deleted"]).await;
    bob.is_told("games\nstandings", &["no games of your own", "no standings"]).await;
    world.menu(&key).await.sees(&["That key is wrong"]).await;
    cat.is_told("logout\nregister Ann", &["logged out", "The name Ann is now yours."]).await;
}

#[tokio::test(start_paused = true)]
async fn who_has_the_accounts_the_guests_and_the_queue_also_at_a_table() {
    let world = World::json();
    let [mut bob, mut ann] = world.accounts(["bob", "Ann"]).await;
    let _guest = world.menu("name Cy\nplay ultimate").await;
    ann.send("bot").await;
    let expected = json!({
        "type": "who", "accounts": [{"name": "Ann", "playing": true}, {"name": "bob", "playing": false}],
        "guests": 1, "waiting": [{"name": "Cy", "registered": false, "variant": "ultimate"}],
        "page": 1, "pages": 1,
    });
    assert_eq!(ann.object("who", "who").await, expected);
    ann.is_told("who\nping", &["\"who\"", "pong"]).await;
    drop(ann);
    wait(3600).await;
    assert_eq!(column(&bob.object("who", "who").await["accounts"], "name"), ["bob"]);
}

#[tokio::test(start_paused = true)]
async fn all_that_an_account_is_told_fits_80_columns() {
    let (world, [first, second]) = (World::new(), ["W", "M"].map(|it| it.repeat(16)));
    let mut clients = [world.menu("").await, world.menu("").await];
    let script = "0 register FIRST|1 register SECOND|0 challenge SECOND 100ms from 5|0 leave|\
        1 games|1 resume|0 games|0 decline SECOND|0 challenge SECOND ultimate|1 decline|\
        0 challenge SECOND|1 resume|0 5|1 1|1 leave|0 say hi|0 say hi|0 9|1 games|1 help|0 resign|\
        0 history|0 who|0 block SECOND|1 challenge FIRST|0 newkey|0 name A|0 challenge SECOND|\
        0 challenge SECOND|1 unregister|1 yes|0 invite 1s|0 games|0 logout";
    for step in script.replace("FIRST", &first).replace("SECOND", &second).split('|') {
        clients[usize::from(step.starts_with('1'))].send(&step[2..]).await;
        for client in &mut clients {
            let text = client.read().await;
            assert!(text.lines().all(|line| line.len() <= 80), "{step}:\n{text}");
        }
    }
}
