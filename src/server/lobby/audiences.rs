//! Who watches which table, and which of them is told the news next.
//!
//! A table sends each event once, whatever its audience. Tables are served round-robin, and so are
//! each one's spectators, so a crowd at one table holds up no other.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Bound::{Excluded, Unbounded},
};

use super::feed::{Cursor, Feed};
use crate::{
    protocol::{Event, PlayerId, View},
    server::{addresses::Conversation, chat::ChatLimit, directory::TableId},
    session::Session,
};

#[derive(Default)]
pub struct Audiences {
    by_table: HashMap<TableId, Audience>,
    tables: HashMap<PlayerId, TableId>,
    /// The tables where somebody may have news to get.
    due: BTreeSet<TableId>,
    last_served: TableId,
}

struct Audience {
    feed: Feed,
    ready: BTreeMap<PlayerId, Cursor>,
    /// The spectators with no room for output. They cost nothing until they have read some.
    full: BTreeMap<PlayerId, Cursor>,
    last_served: PlayerId,
    chat: ChatLimit,
    table_has_closed: bool,
}

impl Audiences {
    pub fn join(&mut self, id: PlayerId, table: TableId) {
        let audience = self.by_table.entry(table).or_insert_with(|| Audience::new(table));
        audience.ready.insert(id, audience.feed.present());
        self.tables.insert(id, table);
    }

    /// Removes `id` from its audience, if it is in one.
    pub fn leave(&mut self, id: PlayerId) {
        let Some((table, audience)) = self.of(id) else { return };
        audience.ready.remove(&id);
        audience.full.remove(&id);
        if audience.ready.is_empty() && audience.full.is_empty() {
            self.by_table.remove(&table);
            self.due.remove(&table);
        }
        self.tables.remove(&id);
    }

    pub fn is_watching(&self, id: PlayerId) -> bool {
        self.tables.contains_key(&id)
    }

    /// The table that `id` watches, and how much its spectators have said.
    pub fn chat_of(&mut self, id: PlayerId) -> Option<(TableId, &mut ChatLimit)> {
        self.of(id).map(|(table, audience)| (table, &mut audience.chat))
    }

    pub fn tell(&mut self, table: TableId, event: Event) {
        if let Some(audience) = self.by_table.get_mut(&table) {
            audience.feed.tell(event);
            self.due.insert(table);
        }
    }

    pub fn table_closed(&mut self, table: TableId) {
        if let Some(audience) = self.by_table.get_mut(&table) {
            audience.table_has_closed = true;
            audience.ready.append(&mut audience.full);
            self.due.insert(table);
        }
    }

    /// `id` has room for output again.
    pub fn resume(&mut self, id: PlayerId) {
        if let Some((table, audience)) = self.of(id)
            && let Some(cursor) = audience.full.remove(&id)
        {
            audience.ready.insert(id, cursor);
            self.due.insert(table);
        }
    }

    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// The next spectator with news to get, if the next table has one.
    pub fn next_due(&mut self) -> Option<PlayerId> {
        let later = self.due.range((Excluded(self.last_served), Unbounded));
        self.last_served = *later.chain(&self.due).next()?;
        let next = self.by_table.get_mut(&self.last_served).and_then(Audience::next_due);
        if next.is_none() {
            self.due.remove(&self.last_served);
        }
        next
    }

    /// Tells a spectator as much as they have room for. Returns whether their table has closed, and
    /// they have had all of its news.
    pub fn pass_on(&mut self, session: &mut Session) -> bool {
        self.of(session.profile().id()).is_some_and(|(_, audience)| audience.pass_on(session))
    }

    pub fn is_empty(&self) -> bool {
        self.by_table.is_empty() && self.tables.is_empty()
    }

    fn of(&mut self, id: PlayerId) -> Option<(TableId, &mut Audience)> {
        let table = *self.tables.get(&id)?;
        Some((table, self.by_table.get_mut(&table)?))
    }
}

impl Audience {
    fn new(table: TableId) -> Audience {
        Audience {
            feed: Feed::default(),
            ready: BTreeMap::new(),
            full: BTreeMap::new(),
            last_served: 0,
            chat: ChatLimit::new(Conversation::Spectators(table)),
            table_has_closed: false,
        }
    }

    fn next_due(&mut self) -> Option<PlayerId> {
        let later = self.ready.range((Excluded(self.last_served), Unbounded));
        let mut in_order = later.chain(self.ready.range(..=self.last_served));
        let next = in_order.find(|(_, cursor)| self.table_has_closed || self.feed.has_news(cursor));
        match next {
            Some((&id, _)) => self.last_served = id,
            None => self.feed.forget(),
        }
        next.map(|(&id, _)| id)
    }

    fn pass_on(&mut self, session: &mut Session) -> bool {
        let id = session.profile().id();
        let Some(cursor) = self.ready.get_mut(&id) else { return false };
        while self.feed.has_news(cursor) && !session.outbox().is_full() {
            self.feed.step(cursor, |event| tell_spectator(session, event));
        }
        if self.feed.has_news(cursor) {
            session.outbox().note_held_back();
        }
        if self.table_has_closed {
            // There is no waiting for a slow reader now: a stopping server would wait with them.
            if session.outbox().is_behind() {
                self.feed.skip(cursor, |event| tell_spectator(session, event));
            }
            return !self.feed.has_news(cursor);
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
        if !session.profile().may_watch(view.game.variant()) {
            return;
        }
        // A start says whose turn it is, so it needs a board that is not finished.
        let game = view.game.unfinished();
        session.tell(Event::start_watching(View { game, ..view.clone() }));
        if !matches!(event, Event::End(..)) {
            return;
        }
    }
    session.tell(event);
}
