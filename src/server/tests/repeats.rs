//! No command, and no pair of them, sends others more for being repeated.

use super::harness::*;

/// Commands that need an argument to do anything.
const WITH_ARGUMENTS: &str = "variant ultimate|variant standard|name Ann|name Bob|say hi|room den|\
    style json|style grid|color on|watch 1|5";
const REPEATS: usize = 100;

/// The opponent's lines, the lines of the one who repeats, and moves that they then play.
const SITUATIONS: [(&str, &str, &str); 7] = [
    ("play", "play", ""),
    ("play", "play", "14253"),
    ("room den", "room den", ""),
    ("room den", "room den", "51"),
    ("room den", "room den", "14253"),
    ("variant ultimate\nroom den", "variant standard\nroom den", ""),
    ("variant ultimate\nroom den", "variant standard\nroom den", "51"),
];

#[tokio::test(start_paused = true)]
async fn what_the_opponent_and_spectators_are_sent_stays_bounded() {
    let commands = Vec::from_iter(command_words().chain(WITH_ARGUMENTS.split('|')));
    let pairs = commands.iter().enumerate().flat_map(|(index, first)| {
        commands[index..].iter().map(move |second| format!("{first}\n{second}\n"))
    });
    for pair in pairs {
        for (opponents_lines, own_lines, moves) in SITUATIONS {
            let world = World::new();
            let mut opponent = world.menu(opponents_lines).await;
            let mut repeater = world.menu(own_lines).await;
            let mut spectator =
                world.menu(if own_lines == "play" { "watch" } else { "room den" }).await;
            play(&mut opponent, &mut repeater, moves).await;
            // This makes the opponent wait for whoever comes back to the room.
            opponent.send("rematch").await;
            opponent.take();
            spectator.take();
            repeater.write(pair.repeat(REPEATS).as_bytes());
            wait(1).await;
            for other in [&mut opponent, &mut spectator] {
                let text = other.take();
                assert!(text.lines().count() < REPEATS, "{pair:?} after {moves:?}:\n{text}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn someone_who_keeps_cancelling_in_a_room_still_gets_each_game_a_moment_later() {
    let world = World::new();
    let (_x, mut o) = world.room_game("").await;
    for cancellations in 1..6 {
        let text = o.ask("resign\nroom den").await;
        assert_eq!(text.contains("you are O"), cancellations < 3, "{text}");
        wait_ms(250).await;
        assert!(!text.contains("room is new") && (text + &o.read().await).contains("you are O"));
    }
}
