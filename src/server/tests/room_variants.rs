//! A room has its opener's variant, and a different choice is an offer.

use super::harness::*;
use crate::game::Variant;

const ONE_BOARD: &str = "Tic-Tac-Toe board:";

#[tokio::test(start_paused = true)]
async fn the_opener_sets_it_before_or_after_opening_and_whoever_joins_plays_it() {
    for (lines, board) in [
        ("variant ultimate\nroom den", NINE_BOARDS),
        ("room den\nvariant ultimate", NINE_BOARDS),
        ("variant ultimate\nroom den\nvariant standard", ONE_BOARD),
    ] {
        let world = World::new();
        let _opener = world.menu(lines).await;
        world.menu("room den").await.sees(&[board]).await;
        assert_eq!(world.games_ended("cancelled"), 0);
    }
    let world = World::with(Config { variant: Variant::Ultimate, ..Config::DEFAULT });
    let _opener = world.menu("room den").await;
    world.menu("room den").await.sees(&[NINE_BOARDS]).await;
}

#[tokio::test(start_paused = true)]
async fn another_choice_is_shown_once_and_changes_the_game_only_when_it_is_shared() {
    for (own, other, board) in
        [("standard", "ultimate", NINE_BOARDS), ("ultimate", "standard", ONE_BOARD)]
    {
        let world = World::new();
        let mut opener = world.menu(&format!("variant {own}\nroom den")).await;
        let toggles = format!("variant {own}\nvariant {other}\n").repeat(5);
        let _friend = world.menu(&format!("variant {other}\nroom den\n{toggles}")).await;
        assert_eq!(opener.read().await.matches(&format!("type: variant {other}")).count(), 1);
        assert_eq!(world.games_ended("cancelled"), 0);
        opener.is_told(&format!("variant {other}"), &["makes way", board]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_first_move_turns_the_offer_down() {
    let world = World::new();
    let mut x = world.menu("room den").await;
    let mut o = world.menu("variant ultimate\nroom den").await;
    play(&mut x, &mut o, "14253").await;
    o.send("rematch").await;
    x.is_told("rematch", &[ONE_BOARD]).await;
}

#[tokio::test(start_paused = true)]
async fn a_later_choice_is_offered_with_the_rematch_which_accepts_it() {
    let (mut fan, mut friend) = World::new().room_game("14253").await;
    fan.send("variant ultimate\nrematch").await;
    friend.sees(&["guest1 would like ultimate next. Type rematch"]).await;
    friend.is_told("rematch\n55", &[NINE_BOARDS]).await;
    fan.send("51\nresign\nrematch").await;
    friend.sees(&["would like another game"]).await;
    friend.is_told("rematch", &[NINE_BOARDS]).await;
    fan.send("55").await;
    friend.send("51\nresign\nvariant standard\nrematch").await;
    fan.sees(&["guest2 would like a standard game next"]).await;
    fan.is_told("variant ultimate\nrematch", &[NINE_BOARDS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_program_gets_no_seat_and_no_rematch_in_ultimate_until_it_has_chosen_that() {
    let world = World::new();
    let mut fan = world.menu("variant ultimate\nroom den").await;
    let mut program = world.menu("style json\nroom den").await;
    assert!(matches!(&program.facts().await[..], [it] if it["reason"] == "not_chosen"));
    assert!(!fan.read().await.contains("Game"));
    program.is_told("variant ultimate\nroom den", &["\"you\":\"O\"", "\"legal\":[11,"]).await;

    let (mut fan, mut program) = World::json().room_game("14253").await;
    fan.send("variant ultimate\nrematch").await;
    program.send("rematch").await;
    let facts = program.facts().await;
    assert_eq!((facts[0].get("variant"), &facts[1]["variant"]), (None, &"standard".into()));
}

#[tokio::test(start_paused = true)]
async fn the_same_lines_give_the_same_game_in_one_packet_or_in_several() {
    let scripts =
        ["room den\n5\n1", "room den\nname Bob", "room den\nstyle json", "room den\nultimate"];
    for (opener, script) in
        ["room den", "ultimate\nroom den"].into_iter().flat_map(|it| scripts.map(|s| (it, s)))
    {
        let mut seen = Vec::new();
        for packets in [vec![script], script.lines().collect()] {
            let world = World::new();
            let mut first = world.menu(opener).await;
            first.read().await;
            let mut second = world.menu("").await;
            for packet in packets {
                second.send(packet).await;
            }
            let text = first.read().await;
            seen.push((text.contains(NINE_BOARDS), text.contains(ONE_BOARD)));
        }
        assert_eq!(seen, [(opener != "room den", opener == "room den"); 2], "{script}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_that_is_named_after_a_variant_plays_it() {
    let world = World::new();
    let _first = world.menu("room Ultimate").await;
    world.menu("room ultimate").await.sees(&[NINE_BOARDS]).await;
    let mut first = world.menu("variant ultimate\nroom standard").await;
    let _second = world.menu("room standard").await;
    assert!(!first.sees(&[PROMPT]).await.contains(NINE_BOARDS));
}
