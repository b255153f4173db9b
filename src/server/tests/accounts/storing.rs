//! Accounts in the store, and their expiry.

use std::fs;

use serde_json::json;

use super::{
    results::{series, whole_history},
    *,
};
use crate::server::{Opening, tests::stored::Disk};

#[tokio::test(start_paused = true)]
async fn a_restart_keeps_results_histories_challenges_and_blocks_and_the_file_has_no_key() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let (mut ann, mut bob, key) = series(&world, 103).await;
    let mut eve = world.register("Eve").await.0;
    ann.send("block Eve").await;
    bob.send("challenge Ann ultimate 30s O from 55").await;
    let before = (whole_history(&mut ann).await, eve.object("standings", "standings").await);
    assert_eq!(before.0.len(), 100);
    let eves_key = key_in(&eve.ask("newkey").await);
    drop((ann, bob, eve));

    let world = disk.restart(world).await;
    let (mut ann, mut eve) = (world.menu(&key).await, world.menu(&eves_key).await);
    ann.sees(&["Bob challenges you to ultimate, 30s a move, unrated."]).await;
    assert_eq!((whole_history(&mut ann).await, eve.object("standings", "standings").await), before);
    assert_eq!(eve.refusal("challenge Ann").await, "blocked");
    assert_eq!(ann.object("resume", "snapshot").await["you"], "X");
    let count = "SELECT count(*) FROM history";
    assert_eq!(disk.connect().query_row(count, [], |row| row.get(0)), Ok(200));
    let file = String::from_utf8_lossy(&fs::read(disk.path()).unwrap()).replace('-', "");
    assert!(file.contains("Ann") && !file.contains(&key.replace('-', "")));

    ann.send("unregister\nyes").await;
    world.until_saved().await;
    assert_eq!(disk.connect().query_row(count, [], |row| row.get(0)), Ok(100));
}

#[tokio::test(start_paused = true)]
async fn a_short_clock_waits_for_a_player_who_is_not_back_after_a_restart() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let [(mut ann, anns), (mut bob, bobs)] =
        [world.register("Ann").await, world.register("Bob").await];
    duel(&mut ann, &mut bob, "Bob", "1s from 14", "25").await;
    let world = disk.restart(world).await;
    let _bob = world.menu(&format!("{bobs}\nresume")).await;
    wait(600).await;
    let mut ann = world.menu(&anns).await;
    assert_eq!(ann.object("resume", "state").await["ms_left"], 1000);
    ann.send("3").await;
    assert_eq!(ann.object("standings", "standings").await["own"]["rating"], 1500);
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_deleted_file_is_written_again_with_its_histories() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let (mut ann, mut bob, key) = series(&world, 2).await;
    world.until_saved().await;
    fs::remove_file(disk.path()).unwrap();
    duel(&mut ann, &mut bob, "Bob", "", "14253").await;
    drop((ann, bob));
    let world = disk.restart(world).await;
    assert_eq!(whole_history(&mut world.menu(&key).await).await.len(), 3);
}

#[tokio::test(start_paused = true)]
async fn an_account_expires_after_30_days_unplayed_or_else_two_years_unless_it_is_connected() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let (_ann, bob, _) = series(&world, 1).await;
    let [cat, mut dan] = world.accounts(["Cat", "Dan"]).await;
    dan.send("bot hard\n1\n2\n4").await;
    drop((bob, cat, dan));
    let mut eve = world.register("Eve").await.0;
    eve.send("challenge Cat").await;
    for (days, expected) in [(29, "ABCD"), (2, "ABD"), (698, "ABD"), (2, "A")] {
        wait_days(days).await;
        let mut taken = String::new();
        for name in ["Ann", "Bob", "Cat", "Dan"] {
            if world.menu(&format!("name {name}")).await.read().await.contains("name_taken") {
                taken += &name[..1];
            }
        }
        assert_eq!(taken, expected);
    }
    eve.sees(&["The account Cat has been deleted"]).await;
}

#[tokio::test(start_paused = true)]
async fn register_says_whether_the_account_outlasts_the_server() {
    World::new().menu("register Ann").await.sees(&["stores nothing"]).await;
    let world = Disk::new().start(JSON).await;
    assert_eq!(world.menu("").await.object("register Ann", "account").await["saved"], json!(true));
}

#[tokio::test(start_paused = true)]
async fn a_migration_that_fails_leaves_the_file_as_it_was() {
    let disk = Disk::new();
    fs::write(disk.path(), include_bytes!("../../../../tests/stores/version-2.sqlite")).unwrap();
    // The migration's last statement now fails, after its first has worked.
    disk.connect().execute("CREATE TABLE history (x)", []).unwrap();
    let before = fs::read(disk.path()).unwrap();
    assert!(Opening::begin(disk.location(), false).is_err());
    assert_eq!(fs::read(disk.path()).unwrap(), before);
    disk.connect().execute("DROP TABLE history", []).unwrap();
    let world = disk.start(JSON).await;
    assert_eq!(world.menu("back f5hfz-hhe40-77kz1").await.snapshot().await["x"], "Ann");
}

#[tokio::test(start_paused = true)]
async fn an_account_that_cannot_be_read_stops_the_start_and_is_named() {
    let disk = Disk::new();
    let mut world = disk.start(JSON).await;
    world.register("Ann").await;
    world.signal();
    disk.until_closed().await;
    disk.connect().execute("UPDATE accounts SET id = 7, account = '{}'", []).unwrap();
    let error = Opening::begin(disk.location(), false).err().unwrap();
    assert_eq!(error.to_string(), "the file is damaged (account 7 cannot be read)");
}
