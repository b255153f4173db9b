//! Health checks, scanners and worse, which get games only to cancel them.

use tokio::time::Instant;

use super::harness::*;
use crate::server::port::Port;

const WAITER: u32 = 1;
const OTHER: u32 = 2;

fn world(max_per_ip: Option<usize>) -> World {
    World::with(Config { max_per_ip, idle_timeout: None, ..Config::DEFAULT })
}

/// Connects from `address`, and returns once paired, with how many quarter seconds that took.
async fn paired(world: &World, address: u32) -> (Client, u128) {
    let (mut client, began) = (world.connect_from(address).await, Instant::now());
    while !client.take().contains("you are") {
        assert!(began.elapsed().as_secs() < 70, "never paired");
        wait_ms(10).await;
    }
    (client, (began.elapsed().as_millis() + 125) / 250)
}

#[tokio::test(start_paused = true)]
async fn a_health_check_costs_a_waiter_one_game_for_as_long_as_it_runs() {
    // The slower check is still there when the next one comes.
    for (address, lives_for_checks) in [(OTHER, 0), (WAITER, 0), (OTHER, 1), (WAITER, 1)] {
        let world = world(Some(64));
        let mut waiter = world.connect_from(WAITER).await;
        let mut checks = std::collections::VecDeque::new();
        // For longer than anyone stays on record.
        for _ in 0..6 * 60 * 10 {
            checks.push_front(world.connect_from(address).await);
            assert!(checks[0].take().contains("WELCOME"));
            checks.truncate(lives_for_checks);
            wait_ms(99).await;
        }
        drop(checks);
        assert_eq!(waiter.read().await.matches("cancelled").count(), 1);
        let (_player, quarters) = paired(&world, address).await;
        assert_eq!(quarters, 1);
        waiter.sees(&["you are X"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_address_is_avoided_only_after_five_games_of_another_and_if_addresses_are_limited() {
    for (max_per_ip, address, sixth) in
        [(Some(64), OTHER, 240), (Some(64), WAITER, 1), (None, OTHER, 1)]
    {
        let world = world(max_per_ip);
        let _waiter = world.connect_from(WAITER).await;
        for quarters in [0, 1, 1, 1, 1, sixth] {
            assert_eq!(paired(&world, address).await.1, quarters);
            settle().await;
        }
        wait(5 * 60).await;
        assert_eq!(paired(&world, address).await.1, 0, "it is forgotten");
    }
}

#[tokio::test(start_paused = true)]
async fn a_crowd_from_one_address_waits_side_by_side_and_keeps_its_order() {
    let world = world(Some(64)).at_one_address();
    drop(world.game("").await);
    settle().await;
    let mut crowd: Vec<_> = (0..60).map(|_| world.enter(Port::Game, 4096)).collect();
    wait_ms(251).await;
    for (place, player) in crowd.iter_mut().enumerate() {
        let text = player.sees(&[["you are X", "you are O"][place % 2]]).await;
        assert_eq!(text.matches("Waiting for an opponent").count(), 1);
    }
}

/// How an address uses one of its connections, given what that has just been sent.
type Trouble = fn(&World, &mut Client, &str);

fn reconnect(world: &World, client: &mut Client) {
    *client = world.enter_from(OTHER, Port::Game, 1 << 20);
}

const TROUBLES: [Trouble; 4] = [
    |_, client, text| {
        if text.contains("you are") {
            client.write(b"resign\nplay\n");
        }
    },
    |world, client, text| {
        if text.contains("you are") || client.is_closed {
            reconnect(world, client);
        }
    },
    // Keeps games among its own connections, and cancels those to get ahead in the queue.
    |_, client, text| {
        if text.contains("against Ann") || fastrand::u8(..200) == 0 {
            client.write(b"bot\nplay\n");
        }
    },
    // Sits silent, and comes again when it is put out.
    |world, client, text| {
        if text.contains("Type play to") || text.contains("Type play for a") {
            reconnect(world, client);
        }
    },
];

#[tokio::test(start_paused = true)]
async fn one_address_spoils_ten_games_and_then_one_a_minute_whatever_it_does() {
    for trouble in TROUBLES {
        fastrand::seed(1);
        let (world, began) = (world(Some(64)), Instant::now());
        let mut waiter = world.connect_from(WAITER).await;
        waiter.send("name Ann").await;
        let mut clients = Vec::new();
        for _ in 0..64 {
            clients.push(world.connect_from(OTHER).await);
        }
        let mut spoiled = 0;
        while began.elapsed().as_secs() < 20 * 60 {
            for client in &mut clients {
                let text = client.take();
                trouble(&world, client, &text);
            }
            wait_ms(200).await;
            let text = waiter.take();
            if text.ends_with(PROMPT) {
                waiter.write(b"5\n");
            }
            spoiled += text.matches("cancelled").count() as u64;
            assert!(
                spoiled <= 10 + began.elapsed().as_secs() / 60,
                "{spoiled} in {:?}",
                began.elapsed()
            );
        }
        assert!(spoiled >= 8, "only {spoiled}: this trouble tests nothing");
    }
}

#[tokio::test(start_paused = true)]
async fn two_people_meet_beside_an_abusive_address_whatever_it_does() {
    for (kind, trouble) in TROUBLES.into_iter().enumerate() {
        for connections in [1, 63, 64] {
            fastrand::seed(1);
            let (world, began) = (world(Some(64)), Instant::now());
            let mut clients = Vec::new();
            for _ in 0..connections {
                clients.push(world.connect_from(OTHER).await);
            }
            let mut people = vec![world.menu_from(WAITER, "name Ann\nplay").await];
            let (mut have_met, mut cancelled) = (false, 0);
            while !have_met && began.elapsed().as_secs() < 40 {
                for client in &mut clients {
                    let text = client.take();
                    trouble(&world, client, &text);
                }
                wait_ms(200).await;
                if people.len() == 1 && began.elapsed().as_secs() >= 10 {
                    people.push(world.menu_from(3, "name Ann\nplay").await);
                }
                for person in &mut people {
                    let text = person.take();
                    have_met |= text.contains("(Ann), against Ann");
                    cancelled += text.matches("cancelled").count();
                    if text.ends_with(PROMPT) {
                        person.write(b"5\n");
                    }
                }
            }
            assert!(have_met && cancelled <= 6, "{kind}, {connections}: {cancelled} cancelled");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_wait_is_explained_and_holds_up_neither_rooms_nor_the_computer_nor_others() {
    let world = world(Some(64));
    let mut waiter = world.connect_from(WAITER).await;
    for _ in 0..5 {
        paired(&world, OTHER).await;
    }
    let (mut held, mut friend) =
        (world.connect_from(OTHER).await, world.menu_from(OTHER, "").await);
    held.is_told("5\nplay", &["Queued", "waiting there already"]).await;
    wait(1).await;
    held.sees(&["cancelled from your address, so you may wait 60s"]).await;
    assert_eq!(paired(&world, 3).await.1, 0);
    waiter.sees(&["you are X"]).await;
    held.is_told("bot\nroom den", &["against bot"]).await;
    friend.is_told("room den", &["you are O"]).await;
}

#[tokio::test(start_paused = true)]
async fn whoever_is_cancelled_on_keeps_their_place_even_if_their_address_has_a_record() {
    let world = world(Some(64));
    let mut first = world.connect_from(WAITER).await;
    for _ in 0..5 {
        paired(&world, OTHER).await;
    }
    let (mut on_record, _) = paired(&world, OTHER).await;
    let _latecomer = world.connect_from(3).await;
    first.send("quit").await;
    on_record.sees(&["cancelled", "you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_classroom_that_has_cancelled_games_plays_among_itself_within_a_quarter_of_a_second() {
    let world = world(Some(64));
    let mut outsider = world.connect_from(WAITER).await;
    let mut class = Vec::new();
    for _ in 0..16 {
        let mut pupil = world.connect_from(OTHER).await;
        wait(2).await;
        pupil.send("bot").await;
        class.push(pupil);
    }
    assert!(outsider.read().await.matches("cancelled").count() >= 5);
    for pair in class.chunks_mut(2) {
        for pupil in &mut *pair {
            pupil.ask("play").await;
        }
        wait_ms(250).await;
        for pupil in pair {
            pupil.sees(&["against guest"]).await;
        }
    }
    assert_eq!(outsider.read().await, "");
}

#[tokio::test(start_paused = true)]
async fn someone_whose_address_is_avoided_meets_its_other_players_wherever_they_wait() {
    for is_kept_waiting in [false, true] {
        let world = world(Some(64));
        let waiter = world.connect_from(WAITER).await;
        for _ in 0..9 {
            paired(&world, OTHER).await;
        }
        let (mut first, _) = paired(&world, OTHER).await;
        let _idler = Some(waiter).filter(|_| is_kept_waiting);
        wait(30).await;
        let (_second, quarters) = paired(&world, OTHER).await;
        assert_eq!(quarters, 1);
        first.sees(&["cancelled", "you are X"]).await;
    }
}
