//! Scenarios for the real lobby and matches, over in-memory pipes and in paused time.
//! What needs real sockets or a real process is under `tests/`.

mod away;
mod chaos;
mod clock;
mod coach;
mod commands;
mod computer;
mod faults;
mod following;
mod harness;
mod held_seats;
mod help;
mod house_rules;
mod json;
mod keys;
mod leaving;
mod limits;
mod names;
mod neighbours;
mod programs;
mod proxied;
mod rematch;
mod repeats;
mod rooms;
mod screen;
mod searches;
mod slow_readers;
mod spectators;
mod spoilers;
mod stopping;
mod transports;
mod typing_ahead;
mod typos;
mod ultimate;
mod variants;
