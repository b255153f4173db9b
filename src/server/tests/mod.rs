//! Scenarios for the real lobby and matches, over in-memory pipes and in paused time.
//! What needs real sockets or a real process is under `tests/`.

mod away;
mod browsers;
mod chaos;
mod clock;
mod coach;
mod commands;
mod computer;
mod faults;
#[path = "../../../tests/support/frames.rs"]
mod frames;
mod given_games;
mod harness;
mod held_seats;
mod help;
mod house_rules;
mod invitations;
mod json;
mod keys;
mod ladder;
mod leaving;
mod limits;
mod names;
mod neighbours;
mod news;
mod peeks;
mod programs;
mod proxied;
mod rematch;
mod repeats;
#[cfg(feature = "store")]
mod restarts;
mod room_limit;
mod room_model;
mod room_variants;
mod rooms;
mod screen;
mod searches;
mod slow_readers;
mod snapshots;
mod spectators;
mod spoilers;
mod stopping;
#[cfg(feature = "store")]
mod store_formats;
#[cfg(feature = "store")]
mod store_trouble;
#[cfg(feature = "store")]
mod stored;
mod transports;
mod typing_ahead;
mod typos;
mod ultimate;
mod undo;
mod variants;
#[cfg(feature = "web")]
mod web_port;
#[cfg(feature = "web")]
mod websockets;
mod words;
