//! The match task. A table owns its two players through their rematches, feeds what they do to
//! the [`Rules`], and hands them back to the lobby when either moves on.

mod announce;
mod away;
mod claims;
mod closing;
mod opponent;
mod requests;
mod rules;
mod seat;
mod variants;
mod visitors;

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::{FutureExt, StreamExt, channel::mpsc};
use tokio::time::Instant;
use tracing::{Instrument, debug_span};

use self::{
    claims::Claims,
    rules::{Change, Rules},
};
pub use self::{opponent::Opponent, rules::Kind, seat::Seat};
use super::{
    chat_budget::ChatBudget,
    context::Context,
    deserted::Deserted,
    directory::TableId,
    mail::{LobbyMailbox, Purpose, TableMail, TableMailbox},
};
use crate::{
    game::{ByMark, Mark},
    net::{Player, Timer},
    protocol::{GameNumber, Notice},
};

pub struct Table {
    id: TableId,
    seats: ByMark<Seat>,
    claims: Claims,
    /// Somebody has come to watch, at some time.
    is_watched: bool,
    /// In this game, one player has been told that the other would like ultimate.
    has_proposed: bool,
    chat: ChatBudget,
    rules: Rules,
    /// The number of the current game, and when it began.
    number: GameNumber,
    began: Instant,
    /// Kept while both seats are held.
    deserted: Option<Box<Deserted>>,
    /// Players who have got up, and go to the lobby with the news that the table has closed.
    leaving: Vec<(Box<Player>, Purpose)>,
    mail: mpsc::UnboundedReceiver<TableMail>,
    lobby: LobbyMailbox,
    context: Arc<Context>,
}

impl Table {
    /// Starts a match in a task of its own.
    pub fn spawn(
        id: TableId,
        kind: Kind,
        seats: ByMark<Seat>,
        lobby: LobbyMailbox,
        context: &Arc<Context>,
    ) -> TableMailbox {
        let span = debug_span!(parent: None, "match", table = id, kind = kind.name());
        let ((mailbox, mail), now) = (mpsc::unbounded(), Instant::now());
        let variant = variants::agreed([seats.x.variant(), seats.o.variant()]);
        let table = Box::new(Table {
            id,
            seats,
            claims: Claims::default(),
            is_watched: false,
            has_proposed: false,
            chat: ChatBudget::default(),
            rules: Rules::new(kind, variant, &context.config, now),
            number: 0,
            began: now,
            deserted: None,
            leaving: Vec::new(),
            mail,
            lobby,
            context: context.clone(),
        });
        context.tasks.spawn(table.run().instrument(span));
        mailbox
    }

    async fn run(mut self: Box<Table>) {
        // The table lives outside the future that may panic, so its players can still be told.
        if AssertUnwindSafe(self.play()).catch_unwind().await.is_err() {
            self.close_after_panic();
        }
    }

    async fn play(&mut self) {
        let mut timer = Timer::default();
        if self.rules.kind().room().is_some() {
            for mark in Mark::BOTH {
                self.issue_key(mark, self.seats[mark].name());
            }
        }
        self.announce_start();
        loop {
            if let Some(after_game) = self.rules.after_game() {
                return self.close(&after_game);
            }
            // The player on turn goes first, so a queued move is played before its opponent's next
            // line is read. Neither can starve the other, since each soon has to queue for a turn.
            let turn = self.rules.game().next_mark();
            let (on_turn, off_turn) = self.seats.starting_with(turn);
            tokio::select! {
                biased;
                mail = self.mail.next() => self.read_mail(mail),
                () = timer.until(self.rules.deadline()) => self.apply(Rules::tick),
                request = on_turn.request(self.rules.running_game()) => self.serve(turn, request),
                request = off_turn.request(None) => self.serve(turn.other(), request),
            }
        }
    }

    fn apply(&mut self, rule: impl FnOnce(&mut Rules, Instant) -> Option<Change>) {
        if let Some(change) = rule(&mut self.rules, Instant::now()) {
            self.announce(change);
        }
    }

    fn read_mail(&mut self, mail: Option<TableMail>) {
        let now = Instant::now();
        match mail {
            Some(TableMail::Visit(player, purpose)) => self.receive_visitor(player, purpose),
            Some(TableMail::MakeWay) => self.make_way(),
            Some(TableMail::Stop { deadline }) => {
                self.rules.stop_at(deadline);
                if self.rules.running_game().is_some() && deadline > now {
                    self.tell_all(Notice::Stopping(deadline - now).into());
                }
            }
            // The lobby is gone.
            None => {
                self.rules.stop_at(now);
                self.apply(|rules, _| rules.abort());
            }
        }
    }
}
