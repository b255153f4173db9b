//! The notices about accounts, as data.

use serde::Serialize;

use super::{
    game::{Names, registered},
    notation::{board, numbers},
};
use crate::{
    game::{Mark, Variant},
    protocol::{
        AccountId, AccountNotice, Endpoints, GameStatus, Keeping, Key, Name, NewKey, OwnGame,
        Paged, PlayedGame, RoomName, Standing,
    },
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AccountMessage<'a> {
    Account {
        name: Option<String>,
        #[serde(flatten)]
        key: Option<KeyFields<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        waiting: Option<Vec<OwnListing<'a>>>,
    },
    News {
        games: Vec<OwnListing<'a>>,
    },
    Declined {
        room: &'a RoomName,
    },
    Blocked {
        name: String,
        blocked: bool,
    },
    Who {
        accounts: Vec<Connected>,
        guests: usize,
        waiting: Vec<Seeker>,
        #[serde(flatten)]
        page: Page,
    },
    Standings {
        variant: Variant,
        rows: Vec<Row>,
        own: Option<Row>,
        #[serde(flatten)]
        page: Page,
    },
    History {
        games: Vec<Played>,
        #[serde(flatten)]
        page: Page,
    },
}

#[derive(Serialize)]
pub struct KeyFields<'a> {
    key: Key,
    link: Option<&'a str>,
    saved: Option<bool>,
}

#[derive(Serialize)]
pub struct Page {
    page: usize,
    pages: usize,
}

/// The part of `games` that only an account gets.
#[derive(Serialize)]
pub struct Mine<'a> {
    mine: Vec<OwnListing<'a>>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize)]
pub struct OwnListing<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    room: &'a RoomName,
    kind: &'static str,
    status: GameStatus,
    you: Mark,
    opponent: Option<String>,
    registered: bool,
    variant: Variant,
    board: String,
    ms_per_move: Option<u64>,
    unread: u8,
}

#[derive(Serialize)]
pub struct Connected {
    name: String,
    playing: bool,
}

#[derive(Serialize)]
pub struct Seeker {
    name: String,
    registered: bool,
    variant: Variant,
}

#[derive(Serialize)]
pub struct Row {
    name: String,
    won: u32,
    drawn: u32,
    lost: u32,
    rating: i32,
    place: usize,
}

#[derive(Serialize)]
pub struct Played {
    ended: String,
    variant: Variant,
    #[serde(flatten)]
    names: Names,
    you: Mark,
    winner: Option<Mark>,
    reason: &'static str,
    by: Option<Mark>,
    given: u8,
    board: String,
    moves: Vec<u8>,
    link: Option<String>,
    registered: Vec<Mark>,
}

impl AccountMessage<'_> {
    pub fn of(notice: &AccountNotice) -> Option<AccountMessage<'_>> {
        use AccountNotice::*;
        Some(match notice {
            Registered(NewKey { name, key, link, keeping })
            | KeyReplaced(NewKey { name, key, link, keeping }) => {
                let saved =
                    (*keeping != Keeping::UntilRestart).then_some(*keeping == Keeping::Saved);
                let key = Some(KeyFields { key: *key, link: link.as_deref(), saved });
                AccountMessage::Account { name: Some(name.plain()), key, waiting: None }
            }
            LoggedIn(name, games) => {
                let waiting = Some(OwnListing::all(games));
                AccountMessage::Account { name: Some(name.plain()), key: None, waiting }
            }
            LoggedOut | Unregistered => {
                AccountMessage::Account { name: None, key: None, waiting: None }
            }
            News(games) => AccountMessage::News { games: OwnListing::all(games) },
            Declined(game) => AccountMessage::Declined { room: &game.room },
            Blocked { name, is_blocked } => {
                AccountMessage::Blocked { name: name.plain(), blocked: *is_blocked }
            }
            Who(who) => AccountMessage::Who {
                accounts: (who.accounts.items.iter())
                    .map(|it| Connected { name: it.name.plain(), playing: it.is_playing })
                    .collect(),
                guests: who.guests,
                waiting: who.waiting.iter().map(Seeker::of).collect(),
                page: Page::of(&who.accounts),
            },
            Standings { variant, rows, own } => AccountMessage::Standings {
                variant: *variant,
                rows: rows.numbered().map(|(place, it)| Row::of(place, it)).collect(),
                own: own.as_ref().map(|(place, it)| Row::of(*place, it)),
                page: Page::of(rows),
            },
            History { of, games, endpoints } => AccountMessage::History {
                games: games.items.iter().map(|it| Played::of(it, *of, endpoints)).collect(),
                page: Page::of(games),
            },
            _ => return None,
        })
    }
}

impl Page {
    fn of<T>(paged: &Paged<T>) -> Page {
        Page { page: paged.number, pages: paged.pages }
    }
}

impl Mine<'_> {
    pub fn of(games: &Paged<OwnGame>) -> Mine<'_> {
        let mine = games.numbered().map(|(number, it)| OwnListing::of(Some(number), it)).collect();
        Mine { mine, page: Page::of(games) }
    }
}

impl OwnListing<'_> {
    fn all(games: &[OwnGame]) -> Vec<OwnListing<'_>> {
        games.iter().map(|it| OwnListing::of(None, it)).collect()
    }

    fn of(number: Option<usize>, own: &OwnGame) -> OwnListing<'_> {
        OwnListing {
            number,
            room: &own.room,
            kind: own.rules.kind,
            status: own.status,
            you: own.you,
            opponent: own.opponent.as_ref().map(Name::plain),
            registered: own.opponent.as_ref().and_then(Name::account).is_some(),
            variant: own.game.variant(),
            board: board(&own.game),
            ms_per_move: own.clock.map(|it| it.as_millis() as u64),
            unread: own.unread,
        }
    }
}

impl Seeker {
    fn of((name, variant): &(Name, Variant)) -> Seeker {
        Seeker { name: name.plain(), registered: name.account().is_some(), variant: *variant }
    }
}

impl Row {
    fn of(place: usize, &Standing { ref name, won, drawn, lost, rating }: &Standing) -> Row {
        Row { name: name.plain(), won, drawn, lost, rating, place }
    }
}

impl Played {
    fn of(played: &PlayedGame, account: AccountId, endpoints: &Endpoints) -> Played {
        let PlayedGame { ended, names, game, given, ending } = played;
        Played {
            ended: humantime::format_rfc3339_seconds(*ended).to_string(),
            variant: game.variant(),
            names: Names::of(names),
            you: played.side_of(account),
            winner: ending.winner(),
            reason: ending.reason(),
            by: ending.dropout(),
            given: *given,
            board: board(game),
            moves: numbers(game.moves()),
            link: endpoints.link_to_game(game),
            registered: registered(names),
        }
    }
}
