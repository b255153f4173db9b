//! Every room: the mailbox of its table while somebody is connected, and otherwise the room itself.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use tokio::time::Instant;

use crate::{
    game::{ByMark, Computer, Mark},
    net::{Player, Timer},
    protocol::{ComputerGame, Name, Notice, Peek, RoomName, Tenure, rules},
    server::{
        context::Context,
        directory::RoomId,
        mail::{AccountChange, AudienceId, LobbyMailbox, Report, TableMail, TableMailbox},
        room::{Restored, Room},
        secrets::{IssuedKey, KeyTarget},
        store::Store,
        table::{self, ComputerPlayer, LobbyLink, Seat, Table, snapshot},
    },
};

pub struct Rooms {
    slots: BTreeMap<RoomId, Slot>,
    names: HashMap<RoomName, RoomId>,
    /// The empty rooms, the first to expire first.
    expiries: BTreeSet<(Instant, RoomId)>,
    timer: Timer,
    opened: RoomId,
    /// `None` with no store, and once the server is stopping.
    store: Option<Store>,
    lobby: LobbyMailbox,
    context: Arc<Context>,
}

enum Slot {
    /// The room has a table, whose last mail has yet to come.
    Open(TableMailbox),
    Empty(Box<Room>),
}

impl Rooms {
    pub fn new(lobby: LobbyMailbox, context: Arc<Context>) -> Rooms {
        let (slots, names, expiries, timer) = Default::default();
        Rooms { slots, names, expiries, timer, opened: 0, store: None, lobby, context }
    }

    /// Takes in the rooms that the store had, all of them empty.
    pub fn restore(&mut self, store: Store, mut rooms: Vec<Restored>) {
        // Several rooms may have had one name. It goes to the last in this order: one with a free
        // seat if there is any, and otherwise the one that was visited last.
        rooms.sort_by_key(|it| (!it.room.members.is_full(), it.room.retention.last_visit));
        for restored in rooms {
            let (id, was_in_use) = (self.next_id(), restored.was_in_use);
            let Context { keys, addresses, .. } = &*self.context;
            let mut room = restored.activate(KeyTarget::Room(id), keys, addresses);
            self.context.numbers.skip_those_of(&room);
            self.names.extend(room.name.clone().map(|name| (name, id)));
            // The room's time runs from now, and must not start afresh at the next restart.
            if was_in_use {
                store.save(&mut room, false);
            }
            self.keep(id, room);
        }
        self.store = Some(store);
    }

    /// Each player comes with the key that they had in the queue, if any.
    pub fn open_public(&mut self, mut pair: ByMark<(Box<Player>, Option<IssuedKey>)>) {
        let variant = pair.x.0.session.profile.variant();
        let (id, mut room) = (self.next_id(), Box::new(Room::new(&rules::PUBLIC, variant)));
        for mark in Mark::BOTH {
            let (player, key) = &mut pair[mark];
            let key = key.take().inspect(|key| key.retarget(KeyTarget::Room(id)));
            let profile = &player.session.profile;
            room.seat(mark, profile.name().clone(), key, Some(profile.id()));
        }
        let seats = ByMark { x: Seat::Person(pair.x.0), o: Seat::Person(pair.o.0) };
        self.open_table(id, room, seats, false);
    }

    pub fn open_against_computer(&mut self, mut player: Box<Player>, setup: ComputerGame) {
        let ComputerGame { level, side, .. } = setup;
        let mut room = Box::new(Room::new(&rules::COMPUTER, setup.opening.variant()));
        let (id, profile, config) =
            (self.next_id(), &mut player.session.profile, &self.context.config);
        room.seat(side, profile.name().clone(), None, Some(profile.id()));
        room.seat(side.other(), Name::Computer(level), None, None);
        let computer =
            Computer::new(level, config.search_budget, config.seed, profile.meet_computer());
        let computer = ComputerPlayer::new(computer, setup, player.permit.searches());
        let mut seats = ByMark { x: Seat::Person(player), o: Seat::Computer(computer.into()) };
        if side == Mark::O {
            seats.swap();
        }
        self.open_table(id, room, seats, false);
    }

    /// The room that `name` leads to.
    pub fn find(&self, name: &RoomName) -> Option<RoomId> {
        self.names.get(name).copied()
    }

    /// Like [`Rooms::find`], but with no such room this adds one, which must be visited next.
    pub fn find_or_add(&mut self, name: &RoomName, wants_a_seat: bool) -> RoomId {
        // Others may want a typed name too. So if both members are absent, a newcomer gets a new
        // room, and the old one can be reached only by its keys.
        let gives_up_name = |id| match self.slots.get(&id) {
            Some(Slot::Empty(room)) => {
                room.rules.tenure == Tenure::UntilReplaced
                    && room.members.is_full()
                    && !room.has_terms()
            }
            _ => false,
        };
        if let Some(id) = self.find(name).filter(|&id| !(wants_a_seat && gives_up_name(id))) {
            return id;
        }
        let id = self.next_id();
        self.names.insert(name.clone(), id);
        self.slots.insert(id, Slot::Empty(Room::named(name.clone()).into()));
        id
    }

    pub fn contains(&self, id: RoomId) -> bool {
        self.slots.contains_key(&id)
    }

    /// Answers `peek` for an empty or missing room. `None` if the room has a table to ask instead.
    pub fn answer_peek(&self, id: Option<RoomId>, peek: &Peek) -> Option<Notice> {
        let room = match id.and_then(|id| self.slots.get(&id)) {
            Some(Slot::Open(_)) => return None,
            Some(Slot::Empty(room)) => Some(&**room),
            None => None,
        };
        let (store, config) = (self.store.as_ref(), &self.context.config);
        let found = room.map(|room| (room, snapshot::build(room, None, store, config)));
        Some(snapshot::answer_peek(peek.clone(), found))
    }

    /// Sends a visitor or an account change to a room's table, which is opened if there is none.
    pub fn visit(&mut self, id: RoomId, mail: TableMail, is_watched: impl Fn(&AudienceId) -> bool) {
        if let Some(room) = self.take_if_empty(id) {
            // A room that has lost its name gets it back once that is free.
            if let Some(name) = &room.name {
                self.names.entry(name.clone()).or_insert(id);
            }
            let (is_watched, now) = (is_watched(&self.audience_of(id, &room)), Instant::now());
            self.open_table(id, room, ByMark::from_fn(|_| Seat::empty(now)), is_watched);
        }
        self.send(id, mail);
    }

    /// If the table has just closed, a visitor or an account change is mailed back to the lobby,
    /// which reads [`Report::TableClosed`] first and so does not try that table again.
    pub fn send(&self, id: RoomId, mail: TableMail) {
        if let Some(Slot::Open(mailbox)) = self.slots.get(&id)
            && let Err(undelivered) = mailbox.unbounded_send(mail)
            && let Some(mail) = undelivered.into_inner().returned(id)
        {
            self.lobby.send(mail);
        }
    }

    /// Keeps the room of a table that has closed.
    pub fn keep(&mut self, id: RoomId, room: Box<Room>) {
        if room.name.is_some() {
            let (mut accounts, since) = (self.context.accounts.lock(), room.retention.last_visit);
            if accounts.follow_room(id, &room, ByMark::default(), since).is_some() {
                self.lobby.send(Report::AccountChange(id, AccountChange::Left));
            }
        }
        self.expiries.insert((self.expiry(&room), id));
        self.slots.insert(id, Slot::Empty(room));
    }

    pub fn remove(&mut self, id: RoomId, audience: &AudienceId) {
        self.slots.remove(&id);
        if let AudienceId::Name(name) = audience {
            self.names.remove(name);
        }
    }

    /// Waits until an empty room has expired. Cancel-safe.
    pub async fn expired(&mut self) {
        self.timer.until(self.expiries.first().map(|&(at, _)| at)).await;
    }

    /// Takes out the empty room that is the first to expire.
    pub fn take_oldest(&mut self) -> Option<(RoomId, AudienceId, Box<Room>)> {
        let &(_, id) = self.expiries.first()?;
        let room = self.take_if_empty(id)?;
        Some((id, self.audience_of(id, &room), room))
    }

    /// Takes a room that has expired out of the store.
    pub fn delete_from_store(&self, room: &mut Room) {
        if let Some(store) = &self.store {
            store.delete(room);
        }
    }

    pub fn has_room_watched_by(&self, audience: &AudienceId) -> bool {
        match audience {
            AudienceId::Room(id) => self.contains(*id),
            AudienceId::Name(name) => self.names.contains_key(name),
        }
    }

    /// The rooms from `first` on that have a table.
    pub fn tables_from(&self, first: RoomId) -> impl Iterator<Item = RoomId> {
        self.slots.range(first..).filter(|(_, it)| matches!(it, Slot::Open(_))).map(|(&id, _)| id)
    }

    pub fn tell_tables(&self, mail: impl Fn() -> TableMail) {
        self.slots.keys().for_each(|&id| self.send(id, mail()));
    }

    /// Lets go of the store, which closes once the tables have too.
    pub fn close_store(&mut self) {
        self.store = None;
    }

    pub fn mailbox(&self) -> &LobbyMailbox {
        &self.lobby
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    fn open_table(&mut self, id: RoomId, room: Box<Room>, seats: ByMark<Seat>, is_watched: bool) {
        let audience = self.audience_of(id, &room);
        let (link, mailbox) = LobbyLink::new(id, audience, is_watched, self.lobby.clone());
        let store = room.name.as_ref().and_then(|_| self.store.clone());
        table::spawn(Table::new(room, seats, link, store, self.context.clone()));
        self.slots.insert(id, Slot::Open(mailbox));
    }

    fn take_if_empty(&mut self, id: RoomId) -> Option<Box<Room>> {
        self.slots.get(&id).filter(|slot| matches!(slot, Slot::Empty(_)))?;
        let Slot::Empty(room) = self.slots.remove(&id)? else { return None };
        self.expiries.remove(&(self.expiry(&room), id));
        Some(room)
    }

    fn audience_of(&self, id: RoomId, room: &Room) -> AudienceId {
        let name = room.name.as_ref().filter(|&name| self.names.get(name) == Some(&id));
        name.cloned().map_or(AudienceId::Room(id), AudienceId::Name)
    }

    fn expiry(&self, room: &Room) -> Instant {
        let keep_time = self.context.config.keep_time(room.rules);
        room.retention.last_visit + room.short_keep_time().map_or(keep_time, |it| it.min(keep_time))
    }

    fn next_id(&mut self) -> RoomId {
        self.opened += 1;
        self.opened
    }
}
