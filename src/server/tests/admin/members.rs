use super::*;
use crate::server::Advertised;

const CLOSED: &str = "Your account has a new key, or has been deleted.";

/// X challenges O, who is called `name`, and they play `moves`.
async fn duel(x: &mut Client, o: &mut Client, name: &str, moves: &str) {
    x.send(&format!("leave\nchallenge {name} X")).await;
    o.send("leave\nresume").await;
    play(x, o, moves).await;
}

#[tokio::test(start_paused = true)]
async fn add_makes_all_or_none_and_names_each_fault() {
    let advertised = Advertised::parse(&["https://example.org/club".into()]).unwrap();
    let (disk, world) =
        start(Config { max_accounts: Some(3), advertised, ..Config::DEFAULT }).await;
    let ann = &disk.does("add Ann", "Added 1 account.").await.rows[0];
    let key = ann["key"].as_str().unwrap();
    assert_eq!(ann["link"], format!("https://example.org/club/#login={key}"));
    let faults = disk.admin("add Bob ANN Cy(2) guest7 bob Wolfeschlegelsteinhausen").await.outcome;
    let reasons =
        ["ANN", "an account \"Ann\"", "Cy(2)", "cannot have", "guest7", "bob", "has \"Bob\"", "16"];
    assert_in_order(&faults.unwrap_err(), &reasons);
    disk.refuses("add Bob Cy Di", "leaves room for 2").await;
    disk.does("accounts", "1 account.").await;

    // An account that a player has made lasts 30 days without a game.
    wait_days(400).await;
    disk.restart(world).await.menu(key).await.sees(&["logged in as Ann"]).await;
}

#[tokio::test(start_paused = true)]
async fn newkey_and_remove_close_the_members_connections_at_once() {
    let (disk, world) = start(Config::DEFAULT).await;
    let [old, bob] = disk.add(["Ann", "Bob"]).await;
    let (mut ann, mut bob) = (world.menu(&old).await, world.menu(&bob).await);
    duel(&mut ann, &mut bob, "Bob", "51").await;
    let new = disk.does("newkey ann", "The old key of Ann").await.rows[0]["key"].take();
    ann.is_closed_after(&[CLOSED]).await;
    assert!(!world.menu(&old).await.read().await.contains("logged in"));
    let mut ann = world.menu(&format!("{}\nresume\n9", new.as_str().unwrap())).await;
    bob.sees(&["played 9"]).await;

    disk.does("remove BOB", "Removed Bob.").await;
    bob.is_closed_after(&[CLOSED]).await;
    ann.sees(&[X_WINS]).await;
    for command in ["remove bob", "newkey bob", "rename bob Rob"] {
        disk.refuses(command, "no account is named \"bob\"").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_name_shows_everywhere_and_frees_the_old_one() {
    let (disk, world) = start(JSON).await;
    let logins = disk.add(["Rude", "Bob"]).await;
    let (mut rude, mut bob) = (world.menu(&logins[0]).await, world.menu(&logins[1]).await);
    duel(&mut rude, &mut bob, "Bob", "14253").await;
    duel(&mut bob, &mut rude, "Rude", "51").await;
    bob.send("leave").await;
    rude.send("leave\nplay").await;
    let mut stranger = world.connect().await;
    disk.refuses("rename rude BOB", "an account \"Bob\"").await;
    disk.does("rename rude RUDE", "Rude is now RUDE.").await;
    disk.does("rename rude Ann", "RUDE is now Ann.").await;
    rude.sees(&[r#"{"type":"name","name":"Ann"}"#]).await;
    assert_eq!(stranger.snapshot().await["x"], "Ann");

    let check = async |bob: &mut Client| {
        for list in ["games", "standings", "history"] {
            let answer = bob.object(list, list).await.to_string();
            assert!(answer.contains("Ann") && !answer.contains("Rude"), "{answer}");
        }
    };
    check(&mut bob).await;
    assert_eq!(bob.object("who", "who").await["accounts"][0]["name"], "Ann");
    assert_eq!(disk.admin("results").await.column("winner"), json!(["Ann"]));
    check(&mut disk.restart(world).await.menu(&logins[1]).await).await;
    disk.does("add Rude", "Added").await;
}

#[tokio::test(start_paused = true)]
async fn results_has_each_game_once_also_when_games_are_alike_or_an_account_has_gone() {
    let (disk, world) = start(Config::DEFAULT).await;
    let mut players = Vec::new();
    for login in disk.add(["Ann", "Bob", "Cy"]).await {
        players.push(world.menu(&login).await);
    }
    let [ann, bob, cy] = &mut players[..] else { unreachable!() };
    for _ in 0..3 {
        duel(ann, bob, "Bob", "14253").await;
    }
    duel(bob, cy, "Cy", "519328746").await;
    ann.send("leave\nplay").await;
    let mut guest = world.menu("name Di\nplay").await;
    play(ann, &mut guest, "51").await;
    ann.send("resign").await;
    let _guests_alone = world.game("14253").await;
    let accounts = disk.admin("accounts").await;
    let bob = accounts.rows.iter().find(|it| it["name"] == "Bob").unwrap();
    let record = ["won", "drawn", "lost", "ultimate", "online"].map(|it| &bob[it]);
    assert_eq!(json!(record), json!([0, 1, 3, null, true]));

    for _ in 0..2 {
        let games = disk.does("results", "5 games.").await.rows;
        let fields = ["x", "o", "result", "winner", "reason", "o_account", "moves"];
        let mut games = Vec::from_iter(games.iter().map(|game| json!(fields.map(|it| &game[it]))));
        games.sort_by_key(Value::to_string);
        let win = json!(["Ann", "Bob", "X", "Ann", "line", true, "1 4 2 5 3"]);
        let resigned = json!(["Ann", "Di", "O", "Di", "resigned", false, "5 1"]);
        let draw = json!(["Bob", "Cy", "draw", null, "draw", true, "5 1 9 3 2 8 7 4 6"]);
        assert_eq!(games, [win.clone(), win.clone(), win, resigned, draw]);
        disk.admin("remove Bob").await;
    }
}
