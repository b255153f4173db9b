//! Who watches which room, and which of them is told the news next.
//!
//! A table sends each update once, and a `broadcast` channel holds it until all of the room's
//! spectators have had it. Audiences are served round-robin, and so are each one's spectators, so a
//! crowd in one room holds up no other.

use std::{
    collections::{BTreeMap, VecDeque},
    future::pending,
    sync::{Arc, OnceLock},
};

use tokio::sync::broadcast::{self, error::TryRecvError};

use crate::{
    net::Player,
    protocol::{Change, Phase, PlayerId, Snapshot},
    server::{chat::ChatLimit, mail::AudienceId},
    session::Update,
};

/// A spectator who is more than this many updates behind skips to the present.
const CAPACITY: usize = 64;

/// Where the ending of a running game will be put. It lives for as long as a spectator needs it.
type EndingSlot = Arc<OnceLock<Update>>;

#[derive(Default)]
pub struct Audiences {
    by_id: BTreeMap<AudienceId, Audience>,
    of_spectators: BTreeMap<PlayerId, AudienceId>,
    /// The audiences where somebody may have news to get, in the order of their turns.
    due: VecDeque<AudienceId>,
}

struct Audience {
    /// Each update, with the slot of the game that is running after it.
    news: broadcast::Sender<(Update, Option<EndingSlot>)>,
    latest: Arc<Snapshot>,
    ending: Option<EndingSlot>,
    spectators: BTreeMap<PlayerId, Spectator>,
    last_served: PlayerId,
    chat: ChatLimit,
    is_due: bool,
    /// No more news will come.
    is_closed: bool,
}

struct Spectator {
    news: broadcast::Receiver<(Update, Option<EndingSlot>)>,
    /// The slot of the game that is running, as far as this spectator knows.
    ending: Option<EndingSlot>,
    /// The spectator gets no turn until they have read some of their output.
    is_behind: bool,
}

impl Audiences {
    /// Adds a spectator who has been shown the room as it is `now`.
    pub fn join(&mut self, id: PlayerId, audience: AudienceId, now: Arc<Snapshot>) {
        self.of_spectators.insert(id, audience.clone());
        let audience = self.by_id.entry(audience).or_insert_with(|| Audience::new(id, now));
        let (news, ending) = (audience.news.subscribe(), audience.ending.clone());
        audience.spectators.insert(id, Spectator { news, ending, is_behind: false });
    }

    /// Removes a player from their audience, if they are in one.
    pub fn leave(&mut self, id: PlayerId) {
        let Some((key, audience)) = self.of(id) else { return };
        audience.spectators.remove(&id);
        if audience.spectators.is_empty() {
            self.by_id.remove(&key);
        }
        self.of_spectators.remove(&id);
    }

    pub fn is_watching(&self, id: PlayerId) -> bool {
        self.of_spectators.contains_key(&id)
    }

    pub fn contains(&self, audience: &AudienceId) -> bool {
        self.by_id.contains_key(audience)
    }

    /// The audience of a spectator, and the limit on its chat.
    pub fn chat_of(&mut self, id: PlayerId) -> Option<(AudienceId, &mut ChatLimit)> {
        self.of(id).map(|(key, audience)| (key, &mut audience.chat))
    }

    pub fn tell(&mut self, audience: &AudienceId, update: Update) {
        if let Some(audience) = self.wake(audience) {
            audience.tell(update);
        }
    }

    pub fn close(&mut self, audience: &AudienceId) {
        if let Some(audience) = self.wake(audience) {
            audience.is_closed = true;
        }
    }

    pub fn close_where(&mut self, has_ended: impl Fn(&AudienceId) -> bool) {
        let ended = Vec::from_iter(self.by_id.keys().filter(|it| has_ended(it)).cloned());
        ended.iter().for_each(|audience| self.close(audience));
    }

    /// A spectator has caught up with their output.
    pub fn resume(&mut self, id: PlayerId) {
        let Some(audience) = self.of_spectators.get(&id).cloned() else { return };
        if let Some(spectator) = self.wake(&audience).and_then(|it| it.spectators.get_mut(&id)) {
            spectator.is_behind = false;
        }
    }

    /// The next spectator with news to get. With none, this waits until it is dropped.
    pub async fn next_due(&mut self) -> PlayerId {
        while let Some(key) = self.due.pop_front() {
            if let Some(id) = self.by_id.get_mut(&key).and_then(Audience::next_due) {
                self.due.push_back(key);
                return id;
            }
        }
        pending().await
    }

    /// Tells a spectator as much as they have room for. Returns whether their audience has closed,
    /// and they have had all of its news.
    pub fn pass_on(&mut self, player: &mut Player) -> bool {
        self.of(player.id()).is_some_and(|(_, audience)| audience.pass_on(player))
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty() && self.of_spectators.is_empty()
    }

    fn of(&mut self, id: PlayerId) -> Option<(AudienceId, &mut Audience)> {
        let key = self.of_spectators.get(&id)?;
        Some((key.clone(), self.by_id.get_mut(key)?))
    }

    /// Gets an audience, and gives it a turn.
    fn wake(&mut self, key: &AudienceId) -> Option<&mut Audience> {
        let audience = self.by_id.get_mut(key)?;
        if !audience.is_due {
            audience.is_due = true;
            self.due.push_back(key.clone());
        }
        Some(audience)
    }
}

impl Audience {
    fn new(first_spectator: PlayerId, latest: Arc<Snapshot>) -> Audience {
        Audience {
            news: broadcast::Sender::new(CAPACITY),
            ending: (latest.phase == Phase::Playing).then(EndingSlot::default),
            latest,
            spectators: BTreeMap::new(),
            last_served: 0,
            chat: ChatLimit::for_spectators(first_spectator),
            is_due: false,
            is_closed: false,
        }
    }

    fn tell(&mut self, update: Update) {
        if let Update::Changed(now, _, change) = &update {
            if let (Change::Ended(_), Some(slot)) = (change, &self.ending) {
                slot.get_or_init(|| update.clone());
            }
            let slot = self.ending.take().filter(|_| now.number == self.latest.number);
            self.ending = (now.phase == Phase::Playing).then(|| slot.unwrap_or_default());
            self.latest = now.clone();
        }
        // This fails only with no receiver, and an audience always has a spectator.
        let _ = self.news.send((update, self.ending.clone()));
    }

    fn next_due(&mut self) -> Option<PlayerId> {
        let later = self.spectators.range(self.last_served + 1..);
        let mut in_order = later.chain(self.spectators.range(..=self.last_served));
        let next = in_order.find(|(_, it)| self.is_closed || !it.is_behind && !it.news.is_empty());
        self.is_due = next.is_some();
        self.last_served = *next?.0;
        Some(self.last_served)
    }

    fn pass_on(&mut self, player: &mut Player) -> bool {
        let Some(spectator) = self.spectators.get_mut(&player.id()) else { return false };
        spectator.is_behind = player.session.status().is_behind;
        // A closed audience does not wait for a slow reader, since a stopping server would wait
        // too.
        let mut must_skip = self.is_closed && spectator.is_behind && !spectator.news.is_empty();
        while !must_skip && !player.session.outbox().is_half_full() {
            match spectator.news.try_recv() {
                Ok((update, ending)) => {
                    spectator.ending = ending;
                    player.tell(update);
                }
                Err(TryRecvError::Lagged(_)) => must_skip = true,
                Err(TryRecvError::Empty | TryRecvError::Closed) => break,
            }
        }
        if must_skip {
            // They still get the ending of the game that they were watching.
            if let Some(ending) = spectator.ending.as_ref().and_then(|slot| slot.get()) {
                player.tell(ending.clone());
            }
            player.tell(Update::Changed(self.latest.clone(), None, Change::Skipped));
            (spectator.news, spectator.ending) = (self.news.subscribe(), self.ending.clone());
        }
        self.is_closed && spectator.news.is_empty()
    }
}
