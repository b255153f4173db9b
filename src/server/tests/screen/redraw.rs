//! Whatever happens, the updates add up to the same screen as a full redraw.

use fastrand::Rng;

use super::{tty::*, *};
use crate::game::SearchBudget;

const LINES: &str = "rematch|rematch|room den|room den|resign|review|next|prev|retry|hint|help|\
    help all|rules|moves|room|bot|bot ultimate 1|ultimate|standard|watch|leave|play|color off|\
    color on|mute|name 山田|name Zoe\u{308}|say hi|say 😀 שלום é|junk|undo|board 5|games|time";
const KEYS: [&str; 12] =
    [UP, DOWN, LEFT, RIGHT, PAGE_UP, "\x1b[6~", "\n", "\n", "\n", "say 山", "\x7f", "\x15"];

#[tokio::test(start_paused = true)]
async fn after_any_run_of_moves_chat_keys_and_resizes() {
    for seed in 0..40 {
        let (mut rng, variant) =
            (Rng::with_seed(seed), ["standard", "ultimate"][seed as usize % 2]);
        let config =
            Config { search_budget: SearchBudget::SMALL, seed: Some(seed), ..Config::DEFAULT };
        let (world, lines) = (World::with(config), format!("{variant}\nroom den"));
        let mut ttys = [
            world.screen(Kind::Telnet, &lines).await,
            world.screen(Kind::Telnet, &lines).await,
            world.screen_of(Kind::Nc, (rng.u16(40..110), rng.u16(20..35)), &lines).await,
        ];
        for step in 0..200 {
            let tty = &mut ttys[rng.usize(..3)];
            act(tty, &mut rng).await;
            if step % 10 == 9 {
                assert_same_as_a_redraw(tty, seed).await;
            }
        }
    }
}

async fn act(tty: &mut Tty, rng: &mut Rng) {
    match rng.u8(..20) {
        0 if tty.is_character_mode => tty.resize(rng.u16(30..120), rng.u16(17..40)).await,
        1 => wait_ms(rng.u64(..5000)).await,
        2 => _ = tty.enter(&format!("say {}", "long 山 ".repeat(rng.usize(..25)))).await,
        3..8 => _ = tty.enter(rng.choice(Vec::from_iter(LINES.split('|'))).unwrap()).await,
        // Enter at the menu could choose `quit`.
        _ if tty.is_character_mode && !tty.text().contains("> quit") => {
            tty.press(rng.choice(KEYS).unwrap()).await;
        }
        _ => _ = tty.enter(&rng.u8(1..10).to_string()).await,
    }
}

async fn assert_same_as_a_redraw(tty: &mut Tty, seed: u64) {
    // Starts just after a tick, so that the next cannot come between the two.
    tty.read().await;
    for _ in 0..20 {
        if tty.read().await > 0 {
            break;
        }
    }
    let (updated, cursor) = (tty.cells(), tty.screen().cursor_position());
    // The server never redraws the input line of `nc`.
    tty.scribble(if tty.is_character_mode { "\x1b[2J" } else { "\x1b7\x1b[A\x1b[1J\x1b[K\x1b8" });
    tty.client.write(CTRL_L.as_bytes());
    tty.read().await;
    assert!(updated == tty.cells(), "seed {seed}:\n{updated}\n{}", tty.cells());
    assert_eq!(cursor, tty.screen().cursor_position());
}
