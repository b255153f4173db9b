//! An account's menu.

use super::{tty::*, *};

#[tokio::test(start_paused = true)]
async fn the_menu_has_the_accounts_games_and_who_is_on_and_the_arrows_reach_them() {
    let world = World::new();
    let mut ann = world.screen(Kind::Telnet, "register Ann").await;
    ann.shows(&["  login ", "Write it down now"]);
    let (mut bob, _cat) = (world.register("Bob").await.0, world.register("Cat").await);
    bob.send("challenge Ann ultimate").await;
    wait(2).await;
    ann.read().await;
    ann.shows(&[
        "> resume 1   Bob challenges you to ultimate.",
        "challenge Cat* (on now)",
        "play ",
    ]);
    ann.press(&format!("{DOWN}{DOWN}\r\n")).await;
    ann.shows(&["The game starts when Cat comes."]);
    ann.enter("leave").await;
    ann.press("\r\n").await;
    ann.shows(&["X Bob*", "O Ann* (you)"]);
}

#[tokio::test(start_paused = true)]
async fn a_login_opens_the_screen_that_the_account_had() {
    let world = World::new();
    let (mut ann, key) = world.register("Ann").await;
    ann.send("screen").await;
    let mut again = Tty::new(Kind::Nc, world.menu("").await, 80, 24);
    again.enter(&key).await;
    again.shows(&["standings  results and ratings", "You are logged in as Ann."]);
    again.enter("logout").await;
    again.lacks("standings");
}

#[tokio::test(start_paused = true)]
async fn on_a_server_for_members_the_menu_asks_for_a_key_and_enter_alone_sends_none() {
    let world = World::with(Config { is_members_only: true, ..Config::DEFAULT });
    let mut guest = world.screen(Kind::Telnet, "").await;
    guest.press("\r\n").await;
    guest.shows(&["  login KEY", "  quit", "Type one of these."]);
    guest.lacks("not the key");
    guest.lacks("play");
}
