//! Slips that must cost nobody a seat, and what players are promised about theirs.

use std::process::Stdio;

use serde_json::json;

use crate::{store::stored, support::*};

/// Opens an invitation as Ann. Returns her, her key, and the command that joins it.
fn invite(server: &Server) -> (Client, String, String) {
    let (ann, seat) = server.visit("name Ann\nroom");
    let [key, room] = ["key", "room"].map(|it| seat[it].as_str().unwrap().to_owned());
    (ann, key, format!("room {room}"))
}

fn quit(mut client: Client) -> String {
    client.send("quit");
    client.rest()
}

#[test]
fn a_friend_who_missed_their_key_gets_the_seat_by_the_link_until_they_have_moved() {
    let server = Server::spawn(&mut stored(""));
    let (mut ann, anns_key, join) = invite(&server);
    let (bob, first) = server.visit(&join);
    ann.send("5");
    ann.until("[5]");
    bob.reset();
    ann.until("cut_off");
    quit(ann);
    server.until_saved();
    drop(server);

    let server = Server::spawn(&mut stored(""));
    let (mut bob, second) = server.visit(&format!("name Bob\n{join}"));
    assert_eq!((&second["you"], &second["moves"]), (&json!("O"), &json!([5])));
    let mut stale = Client::connect(server.addresses[1]);
    stale.send(&format!("back {}", first["key"].as_str().unwrap()));
    stale.until("wrong_key");
    bob.send("1");
    assert!(quit(bob).contains("Your seat is kept. To return"));
    assert!(server.visit(&join).1["you"].is_null());
    assert_eq!(server.moves_of(&anns_key), json!([5, 1]));
}

#[test]
fn a_sender_who_comes_without_their_key_is_told_so_and_the_friend_still_gets_in() {
    let server = Server::spawn(&mut stored(""));
    let (ann, anns_key, join) = invite(&server);
    quit(ann);
    let mut mistaken = Client::connect(server.addresses[1]);
    mistaken.send(&join);
    mistaken.until("This is the invitation of Ann");
    mistaken.until("type back and the key");
    assert!(quit(mistaken).contains("unless someone else joins"));

    let (mut bob, seat) = server.visit(&format!("name Bob\n{join}"));
    assert_eq!([&seat["you"], &seat["x"], &seat["o"]], ["X", "Bob", "Ann"]);
    bob.send("5");
    bob.until("[5]");
    assert_eq!(server.moves_of(&anns_key), json!([5]));
}

#[test]
fn an_address_that_has_used_its_share_of_rooms_gets_no_more_from_a_restart() {
    let is_kept = |server: &Server| server.visit("room").1["kept"] == true;
    let mut server = Server::spawn(&mut stored("--max-rooms 60"));
    assert_eq!([(); 4].map(|()| is_kept(&server)), [true, true, true, false]);
    for _ in 0..2 {
        server.until_saved();
        drop(server);
        server = Server::spawn(&mut stored("--max-rooms 60"));
        assert!(!is_kept(&server));
    }
}

#[test]
fn in_a_room_that_is_not_kept_nobody_is_promised_that_it_waits() {
    let server = Server::spawn(&mut stored("--max-rooms 1"));
    let _kept = invite(&server);
    let ([x, mut o], _) = server.invitation("standard", &[5, 1]);
    assert!(quit(x).contains("ends as soon as your opponent goes too"));
    o.until("cut_off");
    o.send("say there?");
    let text = quit(o);
    assert!(text.contains("may miss that") && text.contains("it ends now"), "{text}");
    assert!(!text.contains("will see that") && !text.contains("seat is kept"), "{text}");
}

#[test]
fn with_no_store_every_promise_ends_at_a_restart() {
    let mut command = Server::command("", "--menu-port 0 --no-store");
    let server = Server::spawn(command.stderr(Stdio::null()));
    let mut ann = Client::connect(server.addresses[1]);
    ann.send("room\nsay hello\nquit");
    ann.until("30 days, or until a restart");
    ann.until("unless the server restarts first");
    ann.until("Your seat is kept, unless the server restarts");
}

#[test]
fn in_a_named_room_nobody_is_promised_a_rematch_and_a_newcomer_is_announced() {
    let server = Server::spawn(&mut stored(""));
    let mut players = ["Ann", "Bob"].map(|it| server.visit(&format!("name {it}\nroom den")).0);
    let (mut cy, _) = server.visit("name Cy\nroom den");
    for (ply, moves) in ["[1]", "[1,4]", "[1,4,2]", "[1,4,2,5]", "[1,4,2,5,3]"].iter().enumerate() {
        players[ply % 2].send(&"14253"[ply..=ply]);
        players[1 - ply % 2].until(moves);
    }
    let [mut ann, mut bob] = players;
    // Ctrl-C in telnet.
    bob.write(b"\x03");
    bob.until("unless someone else joins and takes it");
    cy.until("seat_free");
    cy.send("room den");
    let text = ann.until("Cy has joined, and takes the absent player's seat");
    assert!(text.contains("Whoever joins this room gets") && !text.contains("can wait"), "{text}");
    assert_eq!(ann.next("status"), json!({"type": "status", "code": "newcomer", "mark": "O"}));
    assert_eq!(ann.next("start")["o"], "Cy");
}

#[test]
fn an_invitation_that_the_server_does_not_have_is_said_to_have_expired() {
    let server = Server::spawn(&mut stored(""));
    for (line, has_expired) in [
        ("room otter-lamp-mango-kite-pond-42", true),
        ("watch otter-lamp-mango-kite-pond-43", true),
        ("room", false),
        ("room den", false),
    ] {
        let mut client = Client::connect(server.addresses[1]);
        client.send(line);
        let text = client.until("snapshot");
        assert_eq!(text.contains("it has expired"), has_expired, "{text}");
        assert_eq!(text.contains("This room is new"), !has_expired, "{text}");
    }
}
