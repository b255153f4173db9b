//! Random commands, moves, disconnects, clock ticks and signals, with several clients at once.
//!
//! The clients speak `json`. All is checked from what they are told, and from the metrics.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    panic,
    sync::Once,
};

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{RngSeed, TestRunner},
};
use serde_json::Value;

use super::harness::*;
use crate::{
    game::{SearchBudget, Variant},
    protocol::{Ending, Refusal, Style, variant_name},
    server::port::Port,
};

const CLIENTS: usize = 6;
const ADDRESSES: u32 = 3;
/// Small enough for a client to fall behind.
const PIPE: usize = 512;
/// Typed besides each command's word: arguments, typos, and more of what gets games going.
const MORE_LINES: &[&str] = &[
    "play",
    "play",
    "rematch",
    "rematch",
    "rematch",
    "room a",
    "room a",
    "room a",
    "room A",
    "room b",
    "bot hard",
    "watch",
    "watch 2",
    "name Ann",
    "say hi",
    "color on",
    "junk",
    "hlep",
    "",
    "bot O",
    "bot from 1425",
    "undo",
    "yes",
    "no",
];

/// Typed besides those, in the runs that have both variants.
const ULTIMATE_LINES: &[&str] = &[
    "variant ultimate",
    "variant ultimate",
    "variant ultimate",
    "variant standard",
    "bot 4 from 55,53",
    "bot ultimate 4 O",
    "play ultimate",
    "standard\nwatch 1\nwatch 2\nwatch 3",
    "bot ultimate 1\n55\n1\n2\nundo\nresign\nreview\nreview",
    "hint",
    "watch 1",
    "review\nreview",
    "retry",
    "review from 55,51,15,52\nreview 2\nretry 3",
    "analyze ultimate from 55\nmoves",
    "bot\nhint\nresign",
    "resign\nreview",
    "bot easy\n55\n1\n2\n3\nresign\nreview",
    "55",
    "5 1",
];

/// What is said in the states that are hardest to reach. The runs together must see each.
const RARE_STATES: &[&str] = &[
    "opponent seems to be away",
    "you left the queue",
    "lost the connection",
    "came back to this seat",
    "ended on",
    "key is wrong",
    "A seat is free",
    "was skipped",
    "stale",
    "recap",
];

/// Typed besides those of both variants, in the runs that have pages.
const PEOPLES_LINES: &[&str] =
    &["room a", "room a", "room a", "room a", "claim", "claim", "rematch"];

const RARE_STATES_OF_PEOPLE: &[&str] = &[
    "type claim",
    "Try again in",
    "gets their seat",
    "would like one board",
    "recap",
    "is thinking",
];

const RARE_STATES_OF_ULTIMATE: &[&str] = &[
    "would like nine boards",
    "not_chosen",
    "wrong_board",
    "would play",
    "The largest, marked",
    "still at work",
    "before your question",
];

#[derive(Clone, Debug)]
enum Action {
    /// Connects first if need be, to the game port or else the menu port.
    Type {
        client: usize,
        line: String,
        game_port: bool,
    },
    /// Types `back` and a key that some client has been given, counted from the newest.
    Back {
        client: usize,
        age: usize,
    },
    /// Sends a move that is tied to the last position that the client was told.
    Tagged {
        client: usize,
        position: u8,
    },
    /// Some connections from this address come and go, and may cancel games.
    Churn(u32),
    /// Asks for more than its pipe takes, and reads none of it until the next check.
    FallBehind(usize),
    HangUp(usize),
    EndInput(usize),
    Wait(u64),
    Signal,
    /// Until this, the server does not run, so the actions before it reach the server together.
    Check,
}

fn action(lines: &[&'static str]) -> impl Strategy<Value = Action> + use<> {
    // The checks read JSON, which `screen` would end. Accounts have a model of their own.
    let left_out = "screen resume challenge decline invite register login logout newkey unregister \
        who standings history block unblock";
    let words = command_words().filter(|&word| left_out.split(' ').all(|it| it != word));
    let commands: Vec<_> = words.chain(lines.iter().copied()).collect();
    let line = prop_oneof![
        3 => (1..=9u8).prop_map(|position| position.to_string()),
        1 => select(commands).prop_map(str::to_owned),
    ];
    prop_oneof![
        60 => (0..CLIENTS, line, any::<bool>())
            .prop_map(|(client, line, game_port)| Action::Type { client, line, game_port }),
        4 => (0..CLIENTS, 0..4usize).prop_map(|(client, age)| Action::Back { client, age }),
        10 => (0..CLIENTS, 1..=9u8).prop_map(|(client, position)| Action::Tagged { client, position }),
        1 => (0..ADDRESSES).prop_map(Action::Churn),
        4 => (0..CLIENTS).prop_map(Action::FallBehind),
        2 => (0..CLIENTS).prop_map(Action::HangUp),
        1 => (0..CLIENTS).prop_map(Action::EndInput),
        1 => select(&[1, 45, 100, 1000][..]).prop_map(Action::Wait),
        20 => Just(Action::Check),
    ]
}

/// Two clients try to get a game going in a room. One is then cut off, and the other claims it.
fn claiming() -> impl Strategy<Value = Vec<Action>> {
    (0..CLIENTS, 1..CLIENTS, select(&[30, 100][..])).prop_map(|(first, offset, seconds)| {
        let second = (first + offset) % CLIENTS;
        let say = |client, line: &str| Action::Type { client, line: line.into(), game_port: false };
        vec![
            say(first, "room c\n5"),
            say(second, "room c\n1"),
            Action::Check,
            Action::HangUp(second),
            Action::Wait(seconds),
            say(first, "claim"),
        ]
    })
}

/// The last actions of a run that stops the server among its clients. There may be a second signal.
fn stopping(lines: &[&'static str]) -> impl Strategy<Value = Vec<Action>> + use<> {
    let action = prop_oneof![40 => action(lines), 1 => Just(Action::Signal)];
    prop::collection::vec(action, 0..40).prop_map(|rest| [vec![Action::Signal], rest].concat())
}

/// Where a client has been told that it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Location {
    #[default]
    Resting,
    Waiting(Option<String>),
    Playing(u64, String),
    Watching(u64),
}

struct Tracked {
    client: Client,
    location: Location,
    /// What they would like next. A key brings a choice along, which they are not told.
    variant: Option<Variant>,
    is_sending: bool,
    may_get_ultimate: bool,
    /// The last `state` that they were sent.
    state: Value,
}

#[derive(Default)]
struct History {
    newest_game: u64,
    endings: HashMap<u64, Value>,
    keys: Vec<String>,
    reached: HashSet<&'static str>,
}

impl Tracked {
    /// A program is never seated in ultimate unless it has asked for that at some time.
    fn check_variant(&mut self, object: &Value) {
        let text = object["text"].as_str().unwrap_or_default();
        for variant in Variant::ALL {
            if text.starts_with(&format!("You have chosen {}", variant_name(variant))) {
                self.variant = Some(variant).filter(|_| self.variant.is_some());
                self.may_get_ultimate |= variant == Variant::Ultimate;
            }
        }
        let is_seated = object["you"].is_string() && object["variant"] == "ultimate";
        assert!(!is_seated || self.may_get_ultimate, "{object}");
    }

    /// Where no other client may be, if that is known.
    fn spot(&self) -> Option<(Location, Option<Variant>)> {
        match self.location {
            Location::Waiting(None) => Some((self.location.clone(), Some(self.variant?))),
            Location::Playing(..) => Some((self.location.clone(), None)),
            Location::Waiting(_) | Location::Resting | Location::Watching(_) => None,
        }
    }

    async fn follow(&mut self, history: &mut History) -> Vec<Value> {
        let mut text = self.client.read().await;
        if self.client.is_closed {
            // A goodbye that was not read in time may be cut anywhere.
            text.truncate(text.rfind('\n').unwrap_or(0));
        }
        let objects = objects_in(&text);
        for object in &objects {
            let text = object["text"].as_str().unwrap_or_default();
            let states =
                RARE_STATES.iter().chain(RARE_STATES_OF_ULTIMATE).chain(RARE_STATES_OF_PEOPLE);
            let is_in = |it: &str| {
                text.contains(it)
                    || object["code"] == it
                    || object["type"] == it
                    || object["reason"] == it
            };
            history.reached.extend(states.filter(|it| is_in(it)));
            self.check_variant(object);
            let game = object["game"].as_u64().unwrap_or_default();
            let is_there = matches!(self.location, Location::Playing(at, _) | Location::Watching(at) if at == game);
            let kind = object["type"].as_str().unwrap();
            if matches!(kind, "start" | "waiting") {
                assert!(
                    !matches!(self.location, Location::Playing(..)),
                    "{object} in {:?}",
                    self.location
                );
            }
            if let Some(key) =
                object["key"].as_str().filter(|&key| history.keys.iter().all(|it| it != key))
            {
                history.keys.push(key.to_owned());
            }
            match (kind, object["you"].as_str()) {
                ("start", Some(you)) => self.location = Location::Playing(game, you.to_owned()),
                ("start", None) => self.location = Location::Watching(game),
                ("waiting", _) => {
                    self.location =
                        Location::Waiting(object["room"].as_str().map(str::to_lowercase))
                }
                ("state", _) => {
                    assert!(is_there, "{object} in {:?}", self.location);
                    assert!(object["seconds_left"].as_u64() <= Some(15 * 60), "{object}");
                    self.state = object.clone();
                }
                ("recap", _) => {
                    let mut end = object.clone();
                    end["type"] = "end".into();
                    assert_eq!(*history.endings.entry(game).or_insert(end.clone()), end);
                    self.location = Location::Resting;
                }
                ("end", _) => {
                    assert!(is_there, "{object} in {:?}", self.location);
                    assert_eq!(history.endings.entry(game).or_insert(object.clone()), object);
                    self.location = Location::Resting;
                }
                ("bye", _) if object["reason"] == "stopping" => {
                    assert!(
                        !matches!(self.location, Location::Playing(..)),
                        "no end: {:?}",
                        self.location
                    );
                }
                // A visit to a table that is between games, or has just closed.
                ("error", _) if object["reason"] == "not_chosen" => {
                    self.location = Location::Resting
                }
                ("notice", _)
                    if [
                        "between games",
                        "No game is running",
                        "Type one of these",
                        "no more to watch",
                        "ended on",
                        "key is wrong",
                    ]
                    .iter()
                    .any(|it| object.to_string().contains(it)) =>
                {
                    self.location = Location::Resting;
                }
                _ => {}
            }
            history.newest_game = history.newest_game.max(game);
        }
        objects
    }
}

async fn follow_all(clients: &mut [Option<Tracked>], history: &mut History) {
    for slot in clients {
        let Some(tracked) = slot else { continue };
        tracked.follow(history).await;
        if tracked.client.is_closed {
            *slot = None;
        }
    }
}

async fn check(clients: &mut [Option<Tracked>], history: &mut History) {
    follow_all(clients, history).await;
    // Two may wait for a public game while the queue delays one of them, but not for long.
    for doublings in 0..11 {
        if clients.iter().flatten().filter(|it| it.location == Location::Waiting(None)).count() > 1
        {
            wait_ms(250 << doublings).await;
            follow_all(clients, history).await;
        }
    }
    let mut taken = HashSet::new();
    for tracked in clients.iter_mut().flatten() {
        // Whoever holds the player answers this. One answer means one holder that is polling it.
        if tracked.is_sending {
            tracked.client.write(b"games\n");
            let answers = tracked.follow(history).await;
            let is_last_line = |object: &&Value| {
                ["Type watch and a number", "No public game is"]
                    .iter()
                    .any(|it| object.to_string().contains(it))
            };
            let count = answers.iter().filter(is_last_line).count();
            assert!(count == 1 || tracked.client.is_closed, "{answers:?}");
        }
        if let Some(spot) = tracked.spot().filter(|_| !tracked.client.is_closed) {
            assert!(taken.insert(spot), "two players in {:?}", tracked.location);
        }
    }
}

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn run(
    actions: Vec<Action>,
    variant: Variant,
    has_both: bool,
    are_programs: bool,
) -> HashSet<&'static str> {
    let config = Config {
        style: Style::Json,
        variant,
        search_budget: SearchBudget::SMALL,
        ..Config::DEFAULT
    };
    let mut world = World::with(config);
    // Searches wait for the next check, so that all kinds of things happen to them meanwhile.
    let searches = world.context.searches.clone();
    let mut busy = searches.occupy().await;
    let mut clients: [Option<Tracked>; CLIENTS] = Default::default();
    let mut history = History::default();
    for action in actions {
        let action = match action {
            Action::Back { client, age } => {
                let key = history.keys.iter().nth_back(age).map_or("", String::as_str);
                Action::Type { client, line: format!("back {key}"), game_port: false }
            }
            Action::Tagged { client, position } => {
                let state = clients[client].as_ref().map_or(&Value::Null, |it| &it.state);
                let count = state["moves"].as_array().map_or(0, Vec::len);
                let line = format!("@{}.{count} {position}", state["game"].as_u64().unwrap_or(0));
                Action::Type { client, line, game_port: false }
            }
            action => action,
        };
        match action {
            Action::Back { .. } | Action::Tagged { .. } => unreachable!(),
            Action::Type { client, .. } if clients[client].is_none() && world.is_stopping() => {}
            Action::Type { client, line, game_port } => {
                let menu = if are_programs || client % 2 == 0 { Port::Menu } else { Port::Web };
                let port = if game_port { Port::Game } else { menu };
                let tracked = clients[client].get_or_insert_with(|| Tracked {
                    client: world.enter_from(client as u32 % ADDRESSES, port, PIPE),
                    location: Location::Resting,
                    variant: Some(variant),
                    is_sending: true,
                    may_get_ultimate: port == Port::Web || variant == Variant::Ultimate,
                    state: Value::Null,
                });
                tracked.variant.take_if(|_| has_both && line.starts_with("back "));
                tracked.may_get_ultimate |=
                    line.starts_with("back ") || line.starts_with("review from 55");
                tracked.client.write(format!("{line}\n").as_bytes());
            }
            Action::Churn(_) if world.is_stopping() => {}
            Action::Churn(address) => {
                for _ in 0..4 {
                    let _passing = world.connect_from(address).await;
                    wait(1).await;
                }
            }
            Action::FallBehind(client) => {
                if let Some(tracked) = &mut clients[client] {
                    tracked.client.send(&long_answers(2)).await;
                }
            }
            Action::HangUp(client) => clients[client] = None,
            Action::EndInput(client) => {
                if let Some(tracked) = &mut clients[client] {
                    tracked.client.end_input();
                    tracked.is_sending = false;
                }
            }
            Action::Wait(seconds) => wait(seconds).await,
            Action::Signal => world.signal(),
            Action::Check => {
                settle().await;
                drop(busy);
                check(&mut clients, &mut history).await;
                busy = searches.occupy().await;
            }
        }
    }
    drop(busy);
    check(&mut clients, &mut history).await;

    if world.is_stopping() {
        wait(Config::DEFAULT.shutdown_grace.as_secs() + 2).await;
        assert!(world.server.is_finished(), "the server outlived its grace");
        check(&mut clients, &mut history).await;
        assert!(clients.iter().all(Option::is_none), "a client outlived the server");
    }
    drop(clients);
    // A pipe cannot wake the server when a client that had stopped sending goes, so timeouts must.
    wait(50 * 60).await;
    // An invitation has no timeout, and a pipe has no keepalive. `back` closes the old connection.
    if world.metric("connections") > 0 {
        for key in &history.keys {
            world.menu(&format!("back {key}")).await;
        }
    }
    wait_days(30).await;
    assert_eq!((world.metric("connections"), world.metric("games_active")), (0, 0));
    assert!(
        world.context.tasks.count() == 0
            && world.context.directory.find(None, Variant::Standard, None)
                == Err(Refusal::NothingToWatch)
    );
    assert!(world.context.keys.is_empty() && world.context.searches.is_idle());
    let ended: u64 = Ending::REASONS.into_iter().map(|reason| world.games_ended(reason)).sum();
    assert!(ended >= history.newest_game);
    assert_eq!(world.context.numbers.next_game(), ended + 1, "every game ended exactly once");
    // On its way out, the lobby checks that its own tables are empty.
    world.signal();
    world.server.await.unwrap().unwrap();
    history.reached
}

/// Counts this thread's panics, since the server survives those in a match.
fn panics() -> usize {
    thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANICS.set(PANICS.get() + 1);
            report(info);
        }));
    });
    PANICS.get()
}

/// Returns the rare states that were reached. Each run's default is one of `variants`.
fn run_many(
    lines: &[&'static str],
    variants: &'static [Variant],
    are_programs: bool,
) -> HashSet<&'static str> {
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let runs = (
        prop::collection::vec(action(lines), 0..300),
        claiming(),
        prop::collection::vec(action(lines), 0..40),
        prop::option::of(stopping(lines)),
        select(variants),
    );
    let reached = RefCell::new(HashSet::new());
    let result = runner.run(&runs, |(before, claiming, after, stopping, variant)| {
        fastrand::seed(1);
        let panics_before = panics();
        let actions = [before, claiming, after, stopping.unwrap_or_default()].concat();
        let states = run(actions, variant, variants.len() > 1, are_programs);
        reached.borrow_mut().extend(states);
        prop_assert_eq!(panics(), panics_before);
        Ok(())
    });
    result.unwrap();
    reached.take()
}

#[track_caller]
fn assert_all_reached(states: &[&'static str], reached: &HashSet<&'static str>) {
    let missed = Vec::from_iter(states.iter().filter(|it| !reached.contains(*it)));
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn everyone_is_in_one_place_and_every_game_ends_once() {
    let reached = run_many(MORE_LINES, &[Variant::Standard], true);
    assert_all_reached(RARE_STATES, &reached);
}

#[test]
fn with_both_variants_everyone_is_in_one_place_and_nobody_gets_one_that_they_have_not_chosen() {
    let lines = [MORE_LINES, ULTIMATE_LINES, ULTIMATE_LINES, ULTIMATE_LINES].concat();
    let reached = run_many(&lines, &Variant::ALL, true);
    assert_all_reached(RARE_STATES_OF_ULTIMATE, &reached);
}

#[test]
fn with_pages_and_claims_everyone_is_in_one_place_too() {
    let lines = [MORE_LINES, ULTIMATE_LINES, PEOPLES_LINES, PEOPLES_LINES, PEOPLES_LINES].concat();
    let reached = run_many(&lines, &Variant::ALL, false);
    assert_all_reached(RARE_STATES_OF_PEOPLE, &reached);
}
