//! Links that go down, made by a socket filter that drops all that a client is sent.

use std::{
    thread::{scope, sleep},
    time::{Duration, Instant},
};

use socket2::{SockFilter, SockRef};

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);
/// Just short of the first keepalive probe, which is the worst time for a link to go down.
const QUIET: Duration = Duration::from_millis(9500);

fn cut_off(client: &Client) {
    const RETURN: u16 = 0x06;
    SockRef::from(&client.stream).attach_filter(&[SockFilter::new(RETURN, 0, 0, 0)]).unwrap();
}

/// `move_after` is when X moves, which puts output for O in flight.
fn outage_of_45_seconds((mut x, mut o): (Client, Client), move_after: u32) {
    sleep(QUIET);
    cut_off(&o);
    sleep(move_after.min(45) * SECOND);
    if move_after < 45 {
        x.send("9");
        sleep((45 - move_after) * SECOND);
    }
    SockRef::from(&o.stream).detach_filter().unwrap();
    if move_after >= 45 {
        sleep((move_after - 45) * SECOND);
        x.send("9");
    }
    o.stream.set_read_timeout(Some(60 * SECOND)).unwrap();
    o.until("X played 9");
    o.send("3");
    x.until("O played 3");
}

fn dead_link((mut x, o): (Client, Client), move_after: Option<u32>) {
    let died = Instant::now();
    cut_off(&o);
    if let Some(seconds) = move_after {
        sleep(seconds * SECOND);
        x.send("9");
    }
    x.stream.set_read_timeout(Some(200 * SECOND - died.elapsed())).unwrap();
    x.until("O left");
}

#[test]
#[ignore = "takes three minutes, since the kernel's timers cannot be paused"]
fn an_outage_costs_nothing_and_a_dead_link_is_noticed_with_or_without_output_in_flight() {
    let server = Server::start("--turn-timeout 0");
    let game = || {
        let (x, mut o) = server.game("51");
        // A filter drops only what comes in, so O must have nothing left to send again.
        o.until("You played 1");
        (x, o)
    };
    let outages = [0, 20, 80].map(|move_after| (game(), move_after));
    let dead_links = [Some(0), Some(90), None].map(|move_after| (game(), move_after));
    scope(|threads| {
        for (game, move_after) in outages {
            threads.spawn(move || outage_of_45_seconds(game, move_after));
        }
        for (game, move_after) in dead_links {
            threads.spawn(move || dead_link(game, move_after));
        }
    });
}
