//! One account, which the store holds as a JSON object. The names of these fields are the file's
//! format, which every later release must read.

use std::{ops::Range, time::Duration};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};

use crate::{
    game::{ByMark, Mark, Variant},
    protocol::{AccountId, HISTORY_LENGTH, Key, Name, Settings, Standing},
    server::{addresses::AddressHash, stored_name::StoredName},
};

const DAY: u64 = 24 * 60 * 60;
/// How long an account is kept without a visit.
const KEEP_TIME: Duration = Duration::from_secs(2 * 365 * DAY);
const KEEP_TIME_UNPLAYED: Duration = Duration::from_secs(30 * DAY);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub(super) name: StoredName,
    pub(super) key_hash: KeyHash,
    pub(super) settings: Settings,
    standard: Results,
    ultimate: Results,
    pub(super) blocked: Vec<AccountId>,
    /// How many games the account's history has ever had.
    pub(super) games: u32,
    /// A game against the computer counts for this too.
    pub(super) has_finished_a_game: bool,
    /// In seconds of [`Uptime`](crate::server::uptime::Uptime).
    pub(super) last_visit: u32,
    /// Of the address that made the account. `None` if the host did.
    pub(super) address_hash: Option<AddressHash>,
}

/// The first half of a key's SHA-256. A key is random, so a salt or a slow hash would add nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct KeyHash([u32; 4]);

/// An account's games against other accounts in one variant, and its Glicko-2 rating.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Results {
    won: u32,
    drawn: u32,
    lost: u32,
    rating: f64,
    deviation: f64,
    volatility: f64,
}

impl Account {
    pub(super) fn new(
        name: Name,
        key: Key,
        settings: Settings,
        address_hash: Option<AddressHash>,
    ) -> Account {
        let Glicko2Rating { rating, deviation, volatility } = Glicko2Rating::new();
        let results = Results { won: 0, drawn: 0, lost: 0, rating, deviation, volatility };
        Account {
            name: StoredName(name),
            key_hash: KeyHash::of(key),
            settings,
            standard: results,
            ultimate: results,
            blocked: Vec::new(),
            games: 0,
            has_finished_a_game: false,
            last_visit: 0,
            address_hash,
        }
    }

    pub fn name(&self) -> &Name {
        &self.name.0
    }

    /// The numbers of the games that the account's history still has.
    pub fn history_numbers(&self) -> Range<u32> {
        self.games.saturating_sub(HISTORY_LENGTH)..self.games
    }

    pub(super) fn results(&self, variant: Variant) -> Results {
        if variant == Variant::Ultimate { self.ultimate } else { self.standard }
    }

    pub(super) fn set_results(&mut self, variant: Variant, results: Results) {
        *if variant == Variant::Ultimate { &mut self.ultimate } else { &mut self.standard } =
            results;
    }

    /// `None` until the account has played another in `variant`.
    pub fn standing(&self, variant: Variant) -> Option<Standing> {
        let Results { won, drawn, lost, rating, .. } = self.results(variant);
        let (name, rating) = (self.name().clone(), rating.round() as i32);
        ((won, drawn, lost) != (0, 0, 0)).then_some(Standing { name, won, drawn, lost, rating })
    }

    pub(super) fn has_expired(&self, now: u32) -> bool {
        let is_from_host = self.address_hash.is_none();
        let keep_time =
            if self.has_finished_a_game || is_from_host { KEEP_TIME } else { KEEP_TIME_UNPLAYED };
        u64::from(now.saturating_sub(self.last_visit)) >= keep_time.as_secs()
    }
}

impl KeyHash {
    pub fn of(key: Key) -> KeyHash {
        let hash = Sha256::digest(key.as_bytes());
        let (words, _) = hash.as_chunks();
        KeyHash([0, 1, 2, 3].map(|index| u32::from_be_bytes(words[index])))
    }
}

impl Results {
    /// The results of both sides after one more game.
    pub fn after(before: ByMark<Results>, winner: Option<Mark>, is_rated: bool) -> ByMark<Results> {
        let outcome = match winner {
            Some(Mark::X) => Outcomes::WIN,
            Some(Mark::O) => Outcomes::LOSS,
            None => Outcomes::DRAW,
        };
        let old = ByMark::from_fn(|mark| {
            let Results { rating, deviation, volatility, .. } = before[mark];
            Glicko2Rating { rating, deviation, volatility }
        });
        let (x, o) = glicko2(&old.x, &old.o, &outcome, &Glicko2Config::new());
        let ratings = if is_rated { ByMark { x, o } } else { old };
        ByMark::from_fn(|mark| {
            let Glicko2Rating { rating, deviation, volatility } = ratings[mark];
            let mut results = Results { rating, deviation, volatility, ..before[mark] };
            let count = match winner {
                Some(winner) if winner == mark => &mut results.won,
                Some(_) => &mut results.lost,
                None => &mut results.drawn,
            };
            *count = count.saturating_add(1);
            results
        })
    }
}
