//! Rooms across a stop and a restart.

use serde_json::json;

use super::{harness::*, stored::*};

#[tokio::test(start_paused = true)]
async fn a_stop_saves_a_room_at_once_while_a_public_game_gets_its_grace() {
    let disk = Disk::new();
    let mut old = disk.start(Config::DEFAULT).await;
    let ([mut x, _o], [back_x, back_o]) = seated(&old, "room den", "1425").await;
    let mut spectator = old.menu("watch den").await;
    let (mut stranger, _other) = old.game("51").await;
    old.signal();
    let saved = format!("Your room is saved. Once the server is back, type: {back_x}");
    let farewell = x.waits_for("The server is stopping. Please connect again").await;
    assert!(farewell.contains(&saved) && !farewell.contains("to finish"), "{farewell}");
    spectator.is_closed_after(&["stopping"]).await;

    let new = disk.start(Config::DEFAULT).await;
    stranger.sees(&["30s to finish"]).await;
    assert!(!stranger.is_closed && old.games_ended("cancelled") == 0);
    let (mut x, mut o) = (new.menu(&back_x).await, new.menu(&back_o).await);
    x.is_told("3", &[X_WINS]).await;
    o.sees(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn with_no_store_players_are_told_that_their_room_ends() {
    let mut world = World::new();
    let (mut x, _o) = world.room_game("51").await;
    world.signal();
    wait(30).await;
    x.is_closed_after(&["30s to finish", "This room is not saved", "stopping"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_room_past_the_limit_is_not_stored_and_does_not_hold_up_the_next_server() {
    let disk = Disk::new();
    let mut old = disk.start(Config { max_rooms: Some(1), ..JSON }).await;
    let (_kept, _) = seated(&old, INVITATION, "51").await;
    let ([mut x, _o], _) = seated(&old, "room den", "51").await;
    assert_eq!(x.snapshot().await["saved"], json!(null));
    old.signal();
    let _new = disk.start(JSON).await;
    x.sees(&["30s to finish"]).await;
    assert_eq!((disk.rows(), x.is_closed), (1, false));
}

#[tokio::test(start_paused = true)]
async fn stored_rooms_count_against_a_lower_limit_and_none_is_dropped() {
    let disk = Disk::new();
    let mut old = disk.start(JSON).await;
    let backs = [old.invite("").await.2, old.invite("").await.2];
    old.signal();
    let new = disk.start(Config { max_rooms: Some(1), ..JSON }).await;
    for back in backs {
        assert_eq!(new.menu(&back).await.snapshot().await["saved"], true);
    }
    assert_eq!(new.menu("room").await.snapshot().await["kept"], false);
}

#[tokio::test(start_paused = true)]
async fn an_address_gets_its_share_back_as_its_stored_rooms_end() {
    let disk = Disk::new();
    let world = disk.start(Config { max_rooms: Some(20), ..JSON }).await;
    let is_kept =
        async |world: &World, line| world.menu_from(1, line).await.snapshot().await["kept"] == true;
    assert!(is_kept(&world, "room den").await);
    let world = disk.restart(world).await;
    assert!(!is_kept(&world, "room").await);
    wait(15 * 60).await;
    assert!(is_kept(&world, "room").await);
}

#[tokio::test(start_paused = true)]
async fn a_room_ages_only_while_a_server_runs_and_is_then_deleted() {
    for is_connected_at_the_stop in [false, true] {
        let disk = Disk::new();
        let mut world = disk.start(JSON).await;
        let (players, [back, _]) = seated(&world, INVITATION, "51").await;
        let _players = is_connected_at_the_stop.then_some(players);
        for days_up in [0, 15, 14] {
            wait_days(days_up).await;
            world.signal();
            disk.until_closed().await;
            wait_days(100).await;
            world = disk.start(JSON).await;
        }
        // A spectator is no member, and so renews nothing.
        let mut spectator = world.menu(&INVITATION.replace("room", "watch")).await;
        assert_eq!(spectator.snapshot().await["moves"], json!([5, 1]));
        wait_days(2).await;
        world.menu(&back).await.sees(&["wrong_key"]).await;
        world.until_saved().await;
        assert_eq!((disk.rows(), world.metric("rooms_stored")), (0, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn whoever_is_back_first_after_a_restart_does_not_win_by_a_short_grace() {
    let disk = Disk::new();
    let world = disk.start(JSON.with_reconnect_grace(0)).await;
    let (_players, [back_x, back_o]) = seated(&world, "room den", "51").await;
    let world = disk.restart(world).await;
    let mut x = world.menu(&back_x).await;
    wait(14 * 60).await;
    let mut o = world.menu(&back_o).await;
    assert_eq!(o.snapshot().await["phase"], "playing");
    drop(o);
    assert_eq!(x.snapshot().await["result"]["reason"], "left");
}

#[tokio::test(start_paused = true)]
async fn after_a_restart_a_variant_still_takes_both_and_no_number_is_given_twice() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let (_players, [back_x, _]) = seated(&world, INVITATION, "").await;
    let world = disk.restart(world).await;
    let mut x = world.menu(&format!("{back_x}\nvariant ultimate")).await;
    let room = x.snapshot().await;
    assert_eq!((&room["variant"], &room["variant_offer"]["by"]), (&json!("standard"), &json!("X")));
    assert_eq!((&room["game"], &room["o"]), (&json!(1), &json!("guest2")));
    let other = world.menu("bot").await.snapshot().await;
    assert_eq!((&other["game"], &other["x"]), (&json!(2), &json!("guest4")));
}

#[tokio::test(start_paused = true)]
async fn a_name_still_leads_to_the_room_that_waits_and_not_to_an_older_full_one() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let (_, [back, _]) = seated(&world, "room den", "51").await;
    settle().await;
    let _waiter = world.menu("name Ann\nroom den").await;
    wait(5).await;
    let _returned = world.menu(&back).await;
    let world = disk.restart(world).await;
    let joined = world.menu("room den").await.snapshot().await;
    assert_eq!((&joined["o"], &joined["phase"]), (&json!("Ann"), &json!("waiting")));
    assert_eq!(world.menu(&back).await.snapshot().await["moves"], json!([5, 1]));
}

#[tokio::test(start_paused = true)]
async fn rooms_that_are_left_are_deleted_and_their_rows_used_again() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    for number in 0..20 {
        world.menu(&format!("room r{number}\nleave")).await;
    }
    let _last = world.menu("room den").await;
    world.until_saved().await;
    let highest: u32 =
        disk.connect().query_row("SELECT max(id) FROM rooms", [], |row| row.get(0)).unwrap();
    assert_eq!((disk.rows(), highest), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn public_games_and_those_against_the_computer_write_nothing() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let _kept = world.menu("room").await;
    world.until_saved().await;
    let host = disk.connect();
    let changes = || host.query_row("PRAGMA data_version", [], |row| row.get::<_, u32>(0)).unwrap();
    let before = changes();
    wait(5).await;
    world.game("14253").await;
    // Two pages that drop leave their public game kept, for a while.
    drop((world.browser("play\n5").await, world.browser("play\n1").await));
    world.menu("bot\n5").await;
    world.until_saved().await;
    assert_eq!((changes(), world.metric("rooms_stored")), (before, 1));
}

#[tokio::test(start_paused = true)]
async fn a_room_is_saved_if_the_lobby_dies() {
    let disk = Disk::new();
    let old = disk.start(Config::DEFAULT).await;
    let ([mut x, _o], [back_x, back_o]) = seated(&old, "room den", "1425").await;
    old.lobby.abort();
    x.waits_for("Your room is saved").await;
    let new = disk.start(Config::DEFAULT).await;
    let (mut x, _o) = (new.menu(&back_x).await, new.menu(&back_o).await);
    x.is_told("3", &[X_WINS]).await;
}
