//! In a room, a person who has not chosen a variant follows the one who has.

use super::harness::*;
use crate::game::Variant;

const FOLLOWS: &str = "has chosen ultimate. For one board, type: variant standard";
const NINE_BOARDS: &str = "+----- 1 -----+";
const ONE_BOARD: &str = "Tic-Tac-Toe board:";

#[tokio::test(start_paused = true)]
async fn a_friend_gets_the_game_that_was_chosen_and_its_rules_on_one_screen() {
    for fan_is_first in [true, false] {
        let world = World::new();
        let join = || world.menu("variant ultimate\nroom den");
        let _early = if fan_is_first { Some(join().await) } else { None };
        let mut friend = world.menu("").await;
        // Telnet may end a line with CR NUL.
        friend.write(b"room den\r\0");
        settle().await;
        let _late = if fan_is_first { None } else { Some(join().await) };
        let text = friend.sees(&[FOLLOWS, NINE_BOARDS, "A move is a board and a cell"]).await;
        let screen = &text[text.find(FOLLOWS).unwrap()..];
        assert!(screen.lines().count() <= 24 && !text.contains(ONE_BOARD), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_rematch_follows_too_and_its_offer_names_a_change_of_game() {
    let world = World::new();
    let (mut fan, mut friend) = world.room_game("14253").await;
    fan.send("variant ultimate\nrematch").await;
    friend.sees(&[FOLLOWS, "guest1 would like ultimate next. Type rematch"]).await;
    friend.is_told("rematch", &[NINE_BOARDS, "X to play in any board"]).await;
    friend.send("55").await;
    fan.send("51\nresign\nrematch").await;
    friend.sees(&["would like another game"]).await;
    friend.is_told("rematch", &[NINE_BOARDS]).await;
    fan.send("55").await;
    friend.send("51\nresign\nvariant standard\nrematch").await;
    fan.sees(&["guest2 would like a standard game next"]).await;
    fan.is_told("style json\nrematch", &["\"variant\":\"standard\""]).await;

    let (mut fan, mut friend) = World::json_for_people().room_game("14253").await;
    fan.send("variant ultimate\nrematch").await;
    assert_eq!(friend.facts().await[0]["variant"], "ultimate");
}

#[tokio::test(start_paused = true)]
async fn a_program_or_a_piped_script_never_sees_ultimate_however_its_lines_arrive() {
    for lines in ["style json\nroom den", "room den\nstyle json", "room den\nmute\n5\n1"] {
        for fan_is_first in [true, false] {
            let world = World::new();
            let join = || world.menu("variant ultimate\nroom den");
            let _early = if fan_is_first { Some(join().await) } else { None };
            let mut script = world.menu(lines).await;
            let _late = if fan_is_first { None } else { Some(join().await) };
            let text = script.sees(&["would like nine boards"]).await;
            assert!(!text.contains(NINE_BOARDS) && !text.contains("\"boards\""), "{text}");
            assert_eq!(world.games_ended("cancelled"), 0);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_follower_gets_the_standard_game_by_asking_or_by_turning_out_to_be_a_script() {
    for line in ["variant standard", "style json\nstyle classic\nvariant standard", "5", ""] {
        let world = World::new();
        let mut fan = world.menu("variant ultimate\nroom den").await;
        let mut friend = world.menu("room den").await;
        match line {
            "" => friend.end_input(),
            _ => friend.send(line).await,
        }
        let text = fan.sees(&[NINE_BOARDS, "makes way", ONE_BOARD]).await;
        assert!(text.ends_with(PROMPT), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_person_still_follows_after_a_typo_pasted_commands_or_a_move_of_ultimate() {
    let world = World::new();
    let mut chatty = world.menu("room attic\nhello?").await;
    let _fan = world.menu("variant ultimate\nroom attic").await;
    assert!(!chatty.sees(&[NINE_BOARDS]).await.contains(ONE_BOARD));

    let mut fan = world.menu("variant ultimate\nroom den").await;
    let mut friend = world.menu("room den\nname Bob").await;
    friend.sees(&[FOLLOWS, NINE_BOARDS]).await;
    friend.send("51").await;
    fan.is_told("55", &["Bob (O) played 51"]).await;
}

#[tokio::test(start_paused = true)]
async fn following_restarts_a_game_once_and_only_in_a_room() {
    let toggles = ["variant ultimate\nvariant standard"; 20].join("\n");
    let (room, public) = (World::new(), World::new());
    for (world, (mut x, _o), restarts) in
        [(&room, room.room_game("").await, 1), (&public, public.game("").await, 0)]
    {
        x.send(&toggles).await;
        assert_eq!(world.games_ended("cancelled"), restarts);
    }
}

#[tokio::test(start_paused = true)]
async fn where_ultimate_is_the_default_a_person_follows_to_the_standard_game() {
    let world = World::with(Config { variant: Variant::Ultimate, ..Config::DEFAULT });
    let (mut x, mut o) = world.room_game("").await;
    x.send("variant standard").await;
    o.sees(&["guest1 has chosen the standard game", ONE_BOARD]).await;
}

#[tokio::test(start_paused = true)]
async fn a_rooms_name_takes_a_person_back_to_their_ultimate_game_and_its_rematches() {
    for first in ["", "variant standard"] {
        let world = World::new();
        let mut x = world.menu("variant ultimate\nroom den\n55").await;
        let mut o = world.menu("room den").await;
        o.send("51").await;
        x.read().await;
        drop(x);
        let mut x = world.menu(&format!("{first}\nroom den")).await;
        x.sees(&["you are X", "X to play in board 1: "]).await;
        x.send("resign\nrematch").await;
        o.is_told("rematch", &[if first.is_empty() { NINE_BOARDS } else { ONE_BOARD }]).await;
    }
}
