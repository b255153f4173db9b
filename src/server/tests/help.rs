//! `help` offers what works, wherever it is typed.

use super::harness::*;
use crate::protocol::COMMANDS;

/// The commands that are of use everywhere.
const ALWAYS: &str =
    "variant rules games name mute screen style color bell analyze leave help quit";

/// The commands that a guest is offered, unless they are playing.
const NOT_PLAYING: &str = "invite register login who standings";

/// A situation, the first client's way there, and the other commands that are of use in it.
const SITUATIONS: &[(&str, &str)] = &[
    ("", "play room bot watch back"),
    ("a play", "room bot watch back"),
    ("a room den|a 5", "cancel say play room bot watch back"),
    ("a play|b play", "say board time resign room bot watch back moves"),
    ("a room den|b room den", "say board time resign play room bot watch back moves"),
    ("a play|b play|a 5|b 1|a 2|a 3", "cancel say board time resign moves"),
    ("a bot", "hint board time resign play room bot watch back moves"),
    ("a bot hard|a 1", "hint board time resign moves undo"),
    ("a bot hard|a 1|a 2|a 4", "rematch review retry board play room bot watch back moves"),
    ("a bot hard|a 1|a 2|a 4|a play", "review retry room bot watch back moves"),
    ("a play|b play|a 5|b 1|b resign", "rematch review say board play room bot watch back moves"),
    ("a play|b play|a 5|b 1|b resign|a rematch", "review say board play room bot watch back moves"),
    ("a play|b play|a 5|b 1|b quit", "review board play room bot watch back moves"),
    ("a room x|b room x|a 5|b 1|b quit", "rematch review say board play room bot watch back moves"),
    ("b play|c play|a watch", "say board time play room bot watch back moves"),
    ("b play|c play|a watch|b 5|c 1|b resign", "review say board play room bot watch back moves"),
    ("b room x|c room x|b 5|c 1|b resign|a room x", "say play room bot watch back"),
    ("b play|c play|a watch|b 5|c 1|b quit", "review board play room bot watch back moves"),
];

/// Each step is a client's letter and a line. Beside them, there is a game to watch.
async fn reach(steps: &str) -> (World, Vec<Client>) {
    let world = World::new();
    let (x, o) = world.game("51").await;
    let mut clients = vec![world.menu("").await, world.menu("").await, world.menu("").await, x, o];
    for (who, line) in steps.split('|').filter_map(|step| step.split_once(' ')) {
        clients["abc".find(who).unwrap()].send(line).await;
    }
    (world, clients)
}

/// The commands that have a row, or are named in the lines that follow the rows.
fn offered(help: &str) -> Vec<&'static str> {
    let is_offered = |word: &&str| {
        help.lines().any(|line| match line.starts_with("* Also") || line.starts_with("* Type") {
            true => line.split([' ', ',', '.']).any(|it| it == *word),
            false => line.starts_with(&format!("* {word} ")),
        })
    };
    COMMANDS.iter().map(|it| it.word()).filter(is_offered).collect()
}

#[tokio::test(start_paused = true)]
async fn help_offers_what_is_of_use_in_ten_lines() {
    for (steps, of_use) in SITUATIONS {
        let (_world, mut clients) = reach(steps).await;
        let help = clients[0].ask("help").await;
        let mut expected: Vec<_> = of_use.split(' ').chain(ALWAYS.split(' ')).collect();
        expected.extend(NOT_PLAYING.split(' ').filter(|_| !of_use.contains("resign")));
        let mut offered = offered(&help);
        expected.sort();
        offered.sort();
        assert_eq!(offered, expected, "{steps}");
        let fits = help.matches('\n').count() <= 10 && help.lines().all(|it| it.len() <= 80);
        assert!(fits, "{steps}:\n{help}");
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_that_help_offers_is_refused() {
    for (steps, of_use) in SITUATIONS {
        // `back` would need a key, and a waiting script's `rematch` is refused where a person's is
        // not.
        for word in of_use.split(' ').filter(|&word| word != "back") {
            let (_world, mut clients) = reach(steps).await;
            let line = match word {
                "say" => "say hi",
                "watch" => "watch 1",
                "rematch" => {
                    assert!(!clients[0].ask(word).await.contains("nobody"), "{steps}");
                    continue;
                }
                _ => word,
            };
            clients[0].ask("style json").await;
            let answer = clients[0].ask(line).await;
            assert!(!answer.is_empty() && !answer.contains("refused"), "{steps}|{line}: {answer}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn help_all_has_every_command_and_help_with_one_has_only_that() {
    let (mut x, _o) = World::new().game("51").await;
    let all = x.ask("help all").await;
    for command in COMMANDS {
        let mut usages =
            all.lines().flat_map(|row| row[2..].split("  ").next().unwrap().split(", "));
        let has_row = usages.any(|usage| usage == command.usage);
        assert!(
            if command.word() == "quit" { all.contains("type quit") } else { has_row },
            "{all}"
        );
        for word in command.words() {
            assert_eq!(offered(&x.ask(&format!("help {word}")).await), [command.word()]);
        }
    }
    x.is_told("help bot", &["bot hard O", "bot from 1425", PROMPT]).await;
    x.is_told("help me", &["no such command", PROMPT]).await;
}
