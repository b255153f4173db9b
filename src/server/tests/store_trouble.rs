//! Commits that fail, and rows that cannot be read.

use serde_json::json;

use super::{harness::*, stored::*};

const REFUSE_WRITES: &str =
    "CREATE TRIGGER refuse BEFORE INSERT ON rooms BEGIN SELECT RAISE(FAIL, 'no space'); END";
const ALLOW_WRITES: &str = "DROP TRIGGER refuse";

#[tokio::test(start_paused = true)]
async fn players_are_told_when_saving_fails_and_resumes_and_nothing_is_lost() {
    let disk = Disk::new();
    let world = disk.start(JSON).await;
    let ([mut x, mut o], [back, _]) = seated(&world, INVITATION, "14").await;
    world.until_saved().await;
    disk.connect().execute_batch(REFUSE_WRITES).unwrap();
    x.send("2").await;
    assert_in_order(&o.waits_for("\"saved\":false").await, &["cannot save", "not_saved"]);
    o.send("5").await;
    // Rooms that come and go meanwhile do not pile up.
    for number in 0..50 {
        world.menu(&format!("room r{number}\nleave")).await.sees(&["not_saved"]).await;
    }
    assert!(world.metric("store_errors_total") > 0 && world.metric("rooms_unsaved") <= 4);

    disk.connect().execute_batch(ALLOW_WRITES).unwrap();
    assert_in_order(&o.waits_for("\"saved\":true").await, &["being saved again"]);
    let world = disk.restart(world).await;
    assert_eq!(world.menu(&back).await.snapshot().await["moves"], json!([1, 4, 2, 5]));
}

#[tokio::test(start_paused = true)]
async fn a_stop_that_cannot_save_gives_the_grace_tells_the_truth_and_fails() {
    let disk = Disk::new();
    let mut world = disk.start(JSON).await;
    let ([mut x, o], [back, _]) = seated(&world, "room den", "14").await;
    world.until_saved().await;
    disk.connect().execute_batch(REFUSE_WRITES).unwrap();
    x.send("2").await;
    x.waits_for("not_saved").await;
    world.signal();
    x.sees(&["30s to finish"]).await;
    wait(30).await;
    assert_in_order(&x.waits_for("\"bye\"").await, &["latest moves may be lost", &back]);
    drop((x, o));
    let error = world.until_stopped().await.unwrap_err().to_string();
    assert!(error.contains("rooms-0.sqlite") && error.contains("no space"), "{error}");

    let world = disk.start(JSON).await;
    assert_eq!(world.menu(&back).await.snapshot().await["moves"], json!([1, 4]));
}

#[tokio::test(start_paused = true)]
async fn a_room_that_cannot_be_read_costs_no_other_and_stays_in_the_file() {
    let disk = Disk::new();
    let mut world = disk.start(JSON).await;
    let (_players, [back, _]) = seated(&world, INVITATION, "14").await;
    world.signal();
    disk.until_closed().await;
    let faults = [
        "'{'",
        "x'ff00'",
        "7",
        "json_set(room, '$.game.moves', json('[1,1]'))",
        "json_set(room, '$.game.moves', json('[1,4,2,5,3]'))",
        "json_set(room, '$.game.moves', json('[200]'))",
        "json_set(room, '$.game.ending', 'played')",
        "json_set(room, '$.o.key', NULL)",
        "json_set(room, '$.x.name', '* X wins')",
        "json_set(room, '$.kind', 'public')",
    ];
    let host = disk.connect();
    for (id, fault) in (2..).zip(faults).chain([(-1, "room")]) {
        let copy = format!("INSERT INTO rooms SELECT {id}, {fault} FROM rooms WHERE id = 1");
        host.execute_batch(&copy).unwrap();
    }
    let unreadable = || -> String {
        let all = "SELECT group_concat(hex(room)) FROM rooms WHERE id != 1 AND id < 12";
        disk.connect().query_row(all, [], |row| row.get(0)).unwrap()
    };
    let before = unreadable();

    let world = disk.start(JSON).await;
    assert_eq!(world.menu(&back).await.snapshot().await["moves"], json!([1, 4]));
    world.invite("").await;
    wait_days(31).await;
    world.until_saved().await;
    assert_eq!((unreadable(), disk.rows()), (before.clone(), 11));

    std::fs::remove_file(disk.path()).unwrap();
    let _next = disk.restart(world).await;
    assert_eq!((unreadable(), disk.rows()), (before, 11));
}
