//! Who watches which room, and which of them is told the news next.
//!
//! A table sends each event once, whatever its audience. Audiences are served round-robin, and so
//! are each one's spectators, so a crowd in one room holds up no other.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound::{Excluded, Unbounded},
};

use tokio::time::Instant;

use super::feed::{Cursor, Feed};
use crate::{
    protocol::{Event, PlayerId, Snapshot, View},
    server::{addresses::Conversation, chat::ChatLimit, mail::AudienceId},
    session::Session,
};

#[derive(Default)]
pub struct Audiences {
    by_id: BTreeMap<AudienceId, Audience>,
    of_spectators: BTreeMap<PlayerId, AudienceId>,
    /// The audiences where somebody may have news to get.
    due: BTreeSet<AudienceId>,
    last_served: Option<AudienceId>,
}

struct Audience {
    feed: Feed,
    ready: BTreeMap<PlayerId, Cursor>,
    /// The spectators with no room for output. They cost nothing until they have read some.
    full: BTreeMap<PlayerId, Cursor>,
    last_served: PlayerId,
    chat: ChatLimit,
    /// No more news will come.
    is_closed: bool,
}

impl Audiences {
    pub fn join(&mut self, spectator: PlayerId, id: AudienceId, snapshot: Box<Snapshot>) {
        let audience = self.by_id.entry(id.clone()).or_insert_with(|| Audience::new(spectator));
        audience.ready.insert(spectator, audience.feed.present());
        self.tell(&id, Event::Snapshot(snapshot, None));
        self.of_spectators.insert(spectator, id);
    }

    /// Removes `spectator` from their audience, if they are in one.
    pub fn leave(&mut self, spectator: PlayerId) {
        let Some((id, audience)) = self.of(spectator) else { return };
        audience.ready.remove(&spectator);
        audience.full.remove(&spectator);
        if audience.ready.is_empty() && audience.full.is_empty() {
            self.by_id.remove(&id);
            self.due.remove(&id);
        }
        self.of_spectators.remove(&spectator);
    }

    pub fn is_watching(&self, spectator: PlayerId) -> bool {
        self.of_spectators.contains_key(&spectator)
    }

    pub fn contains(&self, id: &AudienceId) -> bool {
        self.by_id.contains_key(id)
    }

    /// The audience of `spectator`, and how much it has said.
    pub fn chat_of(&mut self, spectator: PlayerId) -> Option<(AudienceId, &mut ChatLimit)> {
        self.of(spectator).map(|(id, audience)| (id, &mut audience.chat))
    }

    pub fn tell(&mut self, id: &AudienceId, event: Event) {
        if let Some(audience) = self.by_id.get_mut(id) {
            audience.feed.tell(event);
            self.due.insert(id.clone());
        }
    }

    pub fn close(&mut self, id: &AudienceId) {
        if let Some(audience) = self.by_id.get_mut(id) {
            audience.is_closed = true;
            audience.ready.append(&mut audience.full);
            self.due.insert(id.clone());
        }
    }

    pub fn close_where(&mut self, has_ended: impl Fn(&AudienceId) -> bool) {
        let ended = Vec::from_iter(self.by_id.keys().filter(|id| has_ended(id)).cloned());
        ended.iter().for_each(|id| self.close(id));
    }

    /// `spectator` has room for output again, or has asked for a snapshot.
    pub fn resume(&mut self, spectator: PlayerId) {
        if let Some((id, audience)) = self.of(spectator) {
            audience.ready.extend(audience.full.remove_entry(&spectator));
            if let Some(cursor) = audience.ready.get_mut(&spectator) {
                cursor.ask_for_snapshot();
            }
            self.due.insert(id);
        }
    }

    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// The next spectator with news to get, if the next audience has one.
    pub fn next_due(&mut self) -> Option<PlayerId> {
        let later =
            self.due.range((self.last_served.as_ref().map_or(Unbounded, Excluded), Unbounded));
        let id = later.chain(&self.due).next()?.clone();
        let next = self.by_id.get_mut(&id).and_then(Audience::next_due);
        if next.is_none() {
            self.due.remove(&id);
        }
        self.last_served = Some(id);
        next
    }

    /// Tells a spectator as much as they have room for. Returns whether their audience has closed,
    /// and they have had all of its news.
    pub fn pass_on(&mut self, session: &mut Session) -> bool {
        self.of(session.profile().id()).is_some_and(|(_, audience)| audience.pass_on(session))
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty() && self.of_spectators.is_empty()
    }

    fn of(&mut self, spectator: PlayerId) -> Option<(AudienceId, &mut Audience)> {
        let id = self.of_spectators.get(&spectator)?;
        Some((id.clone(), self.by_id.get_mut(id)?))
    }
}

impl Audience {
    fn new(first_spectator: PlayerId) -> Audience {
        Audience {
            feed: Feed::default(),
            ready: BTreeMap::new(),
            full: BTreeMap::new(),
            last_served: 0,
            chat: ChatLimit::new(Conversation::Spectators(first_spectator)),
            is_closed: false,
        }
    }

    fn next_due(&mut self) -> Option<PlayerId> {
        let later = self.ready.range((Excluded(self.last_served), Unbounded));
        let mut in_order = later.chain(self.ready.range(..=self.last_served));
        let next = in_order.find(|(_, cursor)| self.is_closed || self.feed.has_news(cursor));
        match next {
            Some((&id, _)) => self.last_served = id,
            None => self.feed.forget(),
        }
        next.map(|(&id, _)| id)
    }

    fn pass_on(&mut self, session: &mut Session) -> bool {
        let id = session.profile().id();
        let Some(cursor) = self.ready.get_mut(&id) else { return false };
        while self.feed.has_events(cursor) && !session.outbox().is_full() {
            self.feed.step(cursor, |event| tell_spectator(session, event));
        }
        if self.feed.has_events(cursor) {
            session.outbox().note_held_back();
        } else if let Some(snapshot) = self.feed.take_snapshot(cursor) {
            session.show_snapshot(snapshot, None, Instant::now());
        }
        if self.is_closed {
            // There is no waiting for a slow reader now: a stopping server would wait with them.
            if session.outbox().is_behind() {
                self.feed.skip(cursor, |event| tell_spectator(session, event));
            }
            return !self.feed.has_events(cursor);
        }
        if self.feed.has_news(cursor) {
            self.full.extend(self.ready.remove_entry(&id));
        }
        false
    }
}

/// A feed may skip events. Each carries the whole game, so only a missed start has to be made up
/// for.
fn tell_spectator(session: &mut Session, event: Event) {
    if let Event::Moved(view) | Event::Updated(view) | Event::End(view, _) = &event
        && session.activity().view().is_none_or(|shown| shown.number != view.number)
    {
        // A start says whose turn it is, so it needs a board that is not finished.
        let game = view.game.unfinished();
        session.tell(Event::start_watching(View { game, ..View::clone(view) }));
        if !matches!(event, Event::End(..)) {
            return;
        }
    }
    session.tell(event);
}
