//! The bounds on rooms that are kept with nobody connected.

use super::harness::*;

/// Opens a room from `address` and leaves. Returns the way back, if the room is said to be kept.
async fn open_and_drop(world: &World, address: u32, line: &str) -> Result<String, String> {
    let text = world.menu_from(address, line).await.read().await;
    let key = text.split_once("type: back ").unwrap().1.lines().next().unwrap();
    settle().await;
    if text.contains("Too many rooms") {
        Err(format!("back {key}"))
    } else {
        Ok(format!("back {key}"))
    }
}

#[tokio::test(start_paused = true)]
async fn one_address_gets_a_twentieth_and_nothing_that_was_kept_makes_way() {
    let world = World::new();
    let first = open_and_drop(&world, 1, "room").await.unwrap();
    for room in 1..1000 {
        open_and_drop(&world, 1, &format!("room {room}")).await.unwrap();
        drop(world.browser("bot\n5").await);
    }
    let unkept = open_and_drop(&world, 1, "room").await.unwrap_err();
    assert_eq!(world.refusals("rooms_full"), 1);
    world.menu(&unkept).await.sees(&["That key is wrong"]).await;
    open_and_drop(&world, 2, "room").await.unwrap();
    world.menu(&first).await.sees(&["Waiting in room"]).await;
    wait(15 * 60).await;
    open_and_drop(&world, 1, "room").await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn past_the_total_a_room_still_plays_and_holds_a_seat_while_one_player_stays() {
    let world = World::with(Config { max_rooms: Some(2), ..Config::DEFAULT });
    let kept = [open_and_drop(&world, 1, "room").await, open_and_drop(&world, 2, "room").await];
    let (mut x, mut o) = (world.menu("room den").await, world.menu("style json\nroom den").await);
    let back = x.back_command().await;
    play(&mut x, &mut o, "1425").await;
    drop(x);
    assert_eq!(o.snapshot().await["kept"], false);
    world.menu(&format!("{back}\n3")).await.sees(&[X_WINS]).await;
    for back in kept {
        world.menu(&back.unwrap()).await.sees(&["Waiting in room"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn stale_keys_from_an_address_do_not_keep_a_good_one_out() {
    let world = World::new().at_one_address();
    let (_sender, _, back) = world.invite("").await;
    for _ in 0..6 {
        let answers = world.menu(&"back 7k2mq-9xd4h-fpt3w\n".repeat(100)).await.read().await;
        assert_eq!(answers.matches("That key is wrong").count(), 100);
    }
    world.menu(&back).await.sees(&["Waiting in room"]).await;
}
