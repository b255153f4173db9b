//! The open tables, as the lobby knows them: by their mailboxes.

use std::{collections::HashMap, sync::Arc};

use tokio::time::Instant;

use crate::{
    game::{ByMark, Computer, Mark},
    net::Player,
    protocol::{Challenge, Venue},
    server::{
        context::Context,
        directory::TableId,
        mail::{LobbyMail, LobbyMailbox, TableMail, TableMailbox},
        secrets::IssuedKey,
        table::{ComputerPlayer, Kind, Seat, Table},
    },
    session::Update,
};

pub struct Tables {
    /// Every table whose last mail has yet to come.
    mailboxes: HashMap<TableId, TableMailbox>,
    opened: TableId,
    lobby: LobbyMailbox,
    context: Arc<Context>,
}

impl Tables {
    pub fn new(lobby: LobbyMailbox, context: Arc<Context>) -> Tables {
        Tables { mailboxes: HashMap::new(), opened: 0, lobby, context }
    }

    /// `keys` are those that the players were given while they waited in a room.
    pub fn open_for_two(
        &mut self,
        ByMark { x, o }: ByMark<Box<Player>>,
        keys: ByMark<Option<IssuedKey>>,
        venue: &Venue,
    ) -> TableId {
        let (mut seats, now) = (ByMark { x: Seat::Person(x), o: Seat::Person(o) }, Instant::now());
        Mark::BOTH.into_iter().for_each(|mark| seats[mark].tell(Update::Paired(now)));
        self.open(Kind::People(venue.clone()), seats, keys)
    }

    pub fn open_against_computer(&mut self, mut player: Box<Player>, challenge: Challenge) {
        let (Challenge { level, side, opening }, config) = (challenge, &self.context.config);
        let earlier = player.session.profile().computers_met();
        player.session.tell(Update::PairedWithComputer);
        let computer = Computer::new(level, config.search_budget, config.seed, earlier);
        let computer = ComputerPlayer::new(computer, player.searches().clone());
        let mut seats = ByMark { x: Seat::Person(player), o: Seat::Computer(computer) };
        if side == Mark::O {
            seats.swap();
        }
        self.open(Kind::Computer { opening, side: side.other() }, seats, ByMark::default());
    }

    fn open(
        &mut self,
        kind: Kind,
        seats: ByMark<Seat>,
        keys: ByMark<Option<IssuedKey>>,
    ) -> TableId {
        self.opened += 1;
        let mailbox =
            Table::spawn(self.opened, kind, seats, keys, self.lobby.clone(), &self.context);
        self.mailboxes.insert(self.opened, mailbox);
        self.opened
    }

    /// A visitor to a table that has just closed enters the lobby again, behind the news of that.
    pub fn send(&self, table: TableId, mail: TableMail) {
        if let Some(mailbox) = self.mailboxes.get(&table)
            && let Err(undelivered) = mailbox.unbounded_send(mail)
            && let TableMail::Visit(player, purpose) = undelivered.into_inner()
        {
            self.lobby.send(LobbyMail::Enter(player, purpose));
        }
    }

    pub fn stop_all(&self, deadline: Instant) {
        self.mailboxes.keys().for_each(|&table| self.send(table, TableMail::Stop { deadline }));
    }

    pub fn remove(&mut self, table: TableId) {
        self.mailboxes.remove(&table);
    }

    pub fn contains(&self, table: TableId) -> bool {
        self.mailboxes.contains_key(&table)
    }

    pub fn is_empty(&self) -> bool {
        self.mailboxes.is_empty()
    }
}
